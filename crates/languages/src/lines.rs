//! The kit for languages whose definitions can be told a line at a time.

use symtrail_frontend::{BuildStep, Document, Frontend, Profile, Resolution, Rules, Session, SourceFile, hyphenated};
use symtrail_outline::{Builder, Import, ImportKind, Kind, MacroTable, Span, Symbol};

use crate::files;

/// The front end of such a language.
pub(crate) struct LineFrontend {
    pub profile: Profile,
    /// Writes the outline of a text.
    pub read: for<'a> fn(&'a str, &mut Builder<'a>),
    /// What an include may leave off the name of its file. `None` for a language without includes.
    pub include_endings: Option<&'static [&'static str]>,
    /// How it names the files that it builds, if not as it does those that it includes.
    pub builds: Option<Builds>,
}

/// What a build language knows about the files that it lists.
#[derive(Clone, Copy)]
pub(crate) struct Builds {
    /// Where an import leads, unless it is an include.
    pub follow: fn(&Session, &Document, &Import) -> Option<Resolution>,
    pub step: fn(&str, &Import) -> BuildStep,
}

impl Frontend for LineFrontend {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        (self.read)(file.text, builder);
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(IncludeRules { session, document, endings: self.include_endings?, builds: self.builds }))
    }
}

/// These languages have no scopes, so their rules say little more than that an include leads to its file.
struct IncludeRules<'a> {
    session: &'a Session<'a>,
    document: &'a Document,
    endings: &'static [&'static str],
    builds: Option<Builds>,
}

impl Rules for IncludeRules<'_> {
    fn resolve(&self, name: Span) -> Resolution {
        hyphenated::resolve(self.session, self.document, name).unwrap_or_else(Resolution::unknown)
    }

    fn follow(&self, import: &Import) -> Resolution {
        let built = self.builds.and_then(|builds| (builds.follow)(self.session, self.document, import));
        let is_pattern = import.path.split('/').skip_while(|part| part.contains('$')).any(|part| part.contains('$'));
        let matching = || {
            is_pattern.then(|| files::like(self.session, self.document, import.path)).filter(|it| !it.sites.is_empty())
        };
        built
            .or_else(matching)
            .unwrap_or_else(|| files::find(self.session, self.document, files::known_part(import.path), self.endings))
    }

    fn build_step(&self, import: &Import) -> BuildStep {
        self.builds.map(|builds| (builds.step)(self.session.text(self.document), import)).unwrap_or_default()
    }
}

/// Each line, without its end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    symtrail_lang::lines(text).map(|line| &text[line])
}

/// Where `part`, a slice of `text`, is.
pub(crate) fn span_in(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Span::from(start..start + part.len())
}

/// A symbol whose signature and extent are its line. Both `line` and `name` are slices of `text`.
pub(crate) fn on_line<'a>(text: &str, line: &str, name: &'a str, kind: Kind) -> Symbol<'a> {
    let line = span_in(text, line.trim_ascii());
    Symbol { extent: line, signature: line, ..Symbol::new(name, kind, span_in(text, name).start) }
}

/// An import of the file at `path`, a slice of `text`.
pub(crate) fn file_import<'a>(text: &str, path: &'a str) -> Import<'a> {
    Import { kind: ImportKind::File, path, alias: "", span: span_in(text, path), parent: None }
}

/// Splits after the leading letters, digits, `_` and bytes of `also`.
pub(crate) fn split_word<'a>(text: &'a str, also: &[u8]) -> (&'a str, &'a str) {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || also.contains(byte);
    text.split_at(text.bytes().take_while(is_in_word).count())
}
