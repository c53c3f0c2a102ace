//! Device-tree sources. They go through the C preprocessor, so they include headers and use their macros.

mod outline;

use std::cell::OnceCell;

use symtrail_frontend::{
    Certainty, Document, FileName, Frontend, Profile, Resolution, Rules, Session, Site, SourceFile, by_name, prefer,
};
use symtrail_lang::bytes::{byte_at, byte_before, is_ascii_word, run_end, run_start};
use symtrail_lang::syntax::{DOUBLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax};
use symtrail_lang::{Language, TokenKind};
use symtrail_outline::{Builder, Import, Kind, MacroTable, Span};

use crate::include_graph::{is_adrift, locate, visible_among};

static SYNTAX: Syntax =
    Syntax::plain(&[SLASH_COMMENT, STAR_COMMENT, DOUBLE_QUOTED], "include define ifdef ifndef endif");

pub(crate) static DEVICE_TREE: DeviceTreeFrontend = DeviceTreeFrontend(Profile {
    version: 1,
    has_libraries: false,
    claim: Some(claim),
    preprocessed_by: Some(Language::C),
    has_computed_names: true,
    ..Profile::new(&SYNTAX)
});

/// Zephyr's overlays have an extension that other things have too.
fn claim(file: &FileName, text: &str) -> Option<Language> {
    (file.extension == b"overlay" && (text.is_empty() || text.contains("};"))).then_some(Language::DeviceTree)
}

pub(crate) struct DeviceTreeFrontend(Profile);

impl Frontend for DeviceTreeFrontend {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        outline::read(file.text, builder);
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(DeviceTreeRules { session, document, non_code: OnceCell::new() }))
    }
}

struct DeviceTreeRules<'a> {
    session: &'a Session<'a>,
    document: &'a Document,
    /// Its comments and strings.
    non_code: OnceCell<Vec<Span>>,
}

impl DeviceTreeRules<'_> {
    /// What the word at `name` can be: a label after `&`, or else a macro, unless it is part of a longer name.
    fn kind_at(&self, name: Span) -> Option<Kind> {
        let text = self.session.text(self.document);
        let (before, after) =
            (byte_before(text.as_bytes(), name.start as usize), byte_at(text.as_bytes(), name.end as usize));
        let non_code = self.non_code.get_or_init(|| {
            let tokens = symtrail_lang::tokens(&SYNTAX, text)
                .filter(|it| matches!(it.kind, TokenKind::Comment | TokenKind::String));
            tokens.map(|token| Span::from(token.range)).collect()
        });
        let nearest = non_code.get(non_code.partition_point(|it| it.end <= name.start));
        match () {
            () if nearest.is_some_and(|it| it.contains(name.start)) => None,
            () if before == b'&' => Some(Kind::Label),
            () if b"-,#@".contains(&before) && name.of(text).starts_with(char::is_lowercase) || after == b'@' => None,
            () => Some(Kind::Macro),
        }
    }
}

impl Rules for DeviceTreeRules<'_> {
    fn name_at(&self, offset: u32) -> Option<Span> {
        let text = self.session.text(self.document).as_bytes();
        let start = offset as usize + usize::from(byte_at(text, offset as usize) == b'&');
        Some(Span::from(run_start(text, start, is_ascii_word)..run_end(text, start, is_ascii_word)))
            .filter(|it| !it.is_empty())
    }

    /// A file sees what it includes, and what the files that include it do.
    fn resolve(&self, name: Span) -> Resolution {
        let (session, spelling) = (self.session, name.of(self.session.text(self.document)));
        let Some(kind) = self.kind_at(name) else { return Resolution::none() };
        let mut files = by_name::files_naming(session, spelling);
        files.retain(|&file| kind == Kind::Macro || session.project.language(file) == Language::DeviceTree);
        files.extend(
            Some(self.document.file)
                .filter(|own| !files.contains(own) && self.document.outline.named(spelling).next().is_some()),
        );
        let declares = |file: &_| session.document(*file).outline.named(spelling).any(|it| it.kind == kind);
        let mut visible = visible_among(session, self.document.file, &files);
        // The nearest file that spells the name may only add to the node.
        while !visible.is_empty() && !visible.iter().any(declares) {
            files.retain(|file| !visible.contains(file));
            visible = visible_among(session, self.document.file, &files);
        }
        prefer(&mut visible, |file| *file == self.document.file && declares(file));
        // A macro that is not in sight comes from a header that could not be followed, such as a symbolic link.
        let is_guess = visible.is_empty() && kind == Kind::Macro && spelling.starts_with(char::is_uppercase);
        if is_guess {
            visible = files;
        }
        let documents = visible.into_iter().map(|file| session.document(file));
        let sites = documents
            .flat_map(|it| it.outline.named(spelling).filter(|it| it.kind == kind).map(|symbol| it.site(&symbol)));
        match Vec::from_iter(sites) {
            sites if sites.is_empty() && kind == Kind::Macro && !spelling.starts_with(char::is_uppercase) => {
                Resolution::none()
            }
            sites if is_guess => Resolution::new(sites, Certainty::Guess),
            sites => Resolution::one_of(sites),
        }
    }

    fn follow(&self, import: &Import) -> Resolution {
        Resolution::one_of(Vec::from_iter(locate(self.session, &self.document.path, import.path).map(Site::file)))
    }

    fn rank_guesses(&self, name: Span, candidates: &mut Vec<Site>) {
        candidates.retain(|&site| self.session.symbol(site).map(|(_, symbol)| symbol.kind) == self.kind_at(name));
    }

    /// Only an overlay, or a file whose includes are missing, may mean what it cannot see.
    fn could_mean(&self, name: Span, site: Site) -> bool {
        let is_overlay =
            || self.session.text(self.document).contains("/plugin/") || self.document.path.ends_with(b".overlay");
        self.session.symbol(site).map(|(_, symbol)| symbol.kind) == self.kind_at(name)
            && (is_overlay() || is_adrift(self.session, self.document))
    }

    fn is_call(&self, _name: Span) -> Option<bool> {
        Some(false)
    }
}
