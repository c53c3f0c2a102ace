//! Kconfig.

pub(super) mod reader;

use std::cell::OnceCell;

use symtrail_frontend::{
    Document, FileName, Frontend, Profile, Resolution, Rules, Session, Site, SourceFile, TokenStream, WantedSites,
};
use symtrail_lang::paths::folder;
use symtrail_lang::{Language, TokenKind};
use symtrail_outline::{Builder, Import, ImportKind, Kind, MacroTable, Span, Symbol};

use super::options::symbols_named;
use crate::basic::syntax;
use crate::files;

pub(crate) static KCONFIG: KconfigFrontend = KconfigFrontend(Profile {
    version: 1,
    has_libraries: false,
    file_stems: &["kconfig"],
    claim: Some(claim),
    has_quoted_names: true,
    has_computed_names: true,
    ..Profile::new(&syntax::MAKE)
});

/// Buildroot and BusyBox call these files `Config.in` and `Config.src`.
fn claim(file: &FileName, text: &str) -> Option<Language> {
    let is_named_so = file.name == b"Config" || file.name.starts_with(b"Config.");
    let is_entry =
        |line: &str| line.strip_prefix("menu").unwrap_or(line).starts_with("config ") || line.starts_with("source \"");
    (is_named_so && text.lines().any(is_entry)).then_some(Language::Kconfig)
}

pub(crate) struct KconfigFrontend(Profile);

impl Frontend for KconfigFrontend {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn tokens<'a>(&self, text: &'a str) -> TokenStream<'a> {
        Box::new(reader::statements(text).flat_map(|statement| statement.tokens))
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        let mut entry = None;
        for statement in reader::statements(file.text) {
            let Some(first) = statement.tokens.first().filter(|it| it.kind != TokenKind::Comment || statement.is_help)
            else {
                continue;
            };
            let (keyword, line) = (&file.text[first.range.clone()], statement.span());
            let operand = statement.tokens.get(1).map(|it| (Span::from(it.range.clone()), it.kind));
            match (keyword, operand) {
                _ if statement.is_help || reader::is_property(keyword) => {
                    entry.into_iter().for_each(|id| builder.close(id, line.end))
                }
                ("config" | "menuconfig" | "choice", Some((name, TokenKind::Name))) => {
                    let symbol = Symbol::new(name.of(file.text), Kind::Config, name.start);
                    entry = Some(builder.add(Symbol { extent: line, signature: line, ..symbol }));
                }
                ("source" | "osource" | "rsource" | "orsource", Some((start, _))) => {
                    let (span, is_relative) = (Span::new(start.start, line.end), keyword.ends_with("rsource"));
                    let path = span.of(file.text).split(['"', ' ', '\t']).find(|it| !it.is_empty()).unwrap_or_default();
                    let kind = if is_relative { ImportKind::File } else { ImportKind::SystemFile };
                    builder.import(Import { kind, path, alias: "", span, parent: None });
                    entry = None;
                }
                _ => entry = None,
            }
        }
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(KconfigRules { session, document, symbols: OnceCell::new() }))
    }
}

struct KconfigRules<'a> {
    session: &'a Session<'a>,
    document: &'a Document,
    symbols: OnceCell<Vec<Span>>,
}

impl Rules for KconfigRules<'_> {
    /// A symbol may start with a digit.
    fn name_at(&self, offset: u32) -> Option<Span> {
        let symbols = self.symbols.get_or_init(|| reader::symbols(self.session.text(self.document)).collect());
        symbols.get(symbols.partition_point(|name| name.end <= offset)).copied().filter(|name| name.contains(offset))
    }

    fn resolve(&self, name: Span) -> Resolution {
        match self.name_at(name.start) {
            Some(name) => symbols_named(self.session, &self.document.path, name.of(self.session.text(self.document))),
            None => Resolution::none(),
        }
    }

    /// A `source` starts at the top of the tree, which may be any folder above the file.
    fn follow(&self, import: &Import) -> Resolution {
        let (session, from) = (self.session, self.document);
        if import.path.contains(['$', '*']) {
            return files::like(session, from, import.path);
        }
        let folders =
            Vec::from_iter(std::iter::successors(Some(folder(&from.path)), |it| (!it.is_empty()).then(|| folder(it))));
        let mut under_tops =
            folders.iter().rev().filter_map(|top| session.project.file_at(&files::join(top, import.path)?));
        let from_top = under_tops.find(|&file| import.kind == ImportKind::SystemFile && file != from.file);
        from_top.map_or_else(
            || files::find(session, from, import.path, &[""]),
            |file| Resolution::settled(Site::file(file)),
        )
    }

    /// Each entry of a symbol adds to the one symbol.
    fn redeclarations(&self, symbol: &Symbol, _wanted: WantedSites) -> Option<Vec<Site>> {
        let (own, all) = (self.document.site(symbol), symbols_named(self.session, &self.document.path, symbol.name));
        Some([own].into_iter().chain(all.sites.into_iter().filter(|&site| site != own)).collect())
    }
}
