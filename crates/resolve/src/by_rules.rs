//! What a position means by its language's rules alone, with no guess.

use symtrail_frontend::{Document, Resolution, Rules, Session, by_name};
use symtrail_lang::TokenKind;
use symtrail_outline::Span;

/// What the rules alone make of the import or the name at `offset`, if there is one.
pub(crate) fn by_rules(session: &Session, document: &Document, rules: &dyn Rules, offset: u32) -> Option<Resolution> {
    followed_import(document, rules, offset)
        .or_else(|| Some(resolve(document, rules, name_at(session, document, rules, offset)?)))
}

pub(crate) fn followed_import(document: &Document, rules: &dyn Rules, offset: u32) -> Option<Resolution> {
    let import = document.outline.imports().find(|import| import.span.contains(offset))?;
    Some(rules.follow(&import)).filter(|it| !it.sites.is_empty())
}

/// The name that holds the byte at `offset`.
pub(crate) fn name_at(session: &Session, document: &Document, rules: &dyn Rules, offset: u32) -> Option<Span> {
    let text = session.text(document);
    let of_symbol = || {
        let symbol = document.outline.enclosing(offset).filter(|symbol| symbol.is_named())?;
        let name = Span::new(symbol.offset, symbol.offset.saturating_add(symbol.name.len() as u32));
        // The type in `operator Pot` is a name of its own.
        let is_on_type = symbol.name.starts_with("operator ") && offset > name.start + "operator".len() as u32;
        (name.contains(offset) && name.of(text) == symbol.name && !is_on_type).then_some(name)
    };
    let of_scanner =
        || session.languages.scanner(document.language, text).reference_at(offset as usize).map(Span::from);
    of_symbol().or_else(|| rules.name_at(offset)).or_else(of_scanner)
}

/// What the rules alone make of a name.
pub(crate) fn resolve(document: &Document, rules: &dyn Rules, name: Span) -> Resolution {
    match document.outline.symbol_at(name.start).filter(by_name::stands_alone) {
        Some(symbol) => Resolution::settled(document.site(&symbol)),
        None => rules.resolve(name),
    }
}

/// Whether the name is called where it stands.
pub(crate) fn is_call(rules: &dyn Rules, text: &str, name: Span) -> bool {
    rules.is_call(name).unwrap_or_else(|| text[name.end as usize..].trim_start().starts_with('('))
}

/// The names in a part of a file that starts between two tokens.
pub(crate) fn names_in<'a>(
    session: &'a Session,
    document: &'a Document,
    part: Span,
) -> impl Iterator<Item = Span> + 'a {
    let (tokens, start) =
        (session.languages.tokens(document.language, part.of(session.text(document))), part.start as usize);
    let names = tokens.filter(|token| token.kind == TokenKind::Name);
    names.map(move |token| Span::from(start + token.range.start..start + token.range.end))
}
