//! Which of a file's names lead to several definitions, and which of its definitions nothing refers to.

use foldhash::HashMap;
use symtrail_frontend::{
    Certainty, Document, FileId, Session, Site, WantedSites, by_name, preferring, redeclarations, rules_for,
};
use symtrail_lang::TokenKind;
use symtrail_outline::{Flags, Kind, Role, Span, Symbol};

use crate::by_rules::resolve;
use crate::references;

/// Byte offsets of names, in order. A name is listed only where that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Links {
    /// The offsets of the uses that have more than one definition.
    pub with_several_definitions: Vec<u32>,
    /// The offsets of the definitions that nothing refers to.
    pub unreferenced: Vec<u32>,
    /// Whether the deadline left some names unjudged.
    pub is_cut_short: bool,
}

pub(crate) fn links(session: &Session, file: FileId, part: Span) -> Links {
    let document = session.document(file);
    let (with_several_definitions, unreferenced) =
        rayon::join(|| with_several_definitions(session, document, part), || unreferenced(session, document, part));
    Links { with_several_definitions, unreferenced, is_cut_short: session.was_cut_short() }
}

fn with_several_definitions(session: &Session, document: &Document, part: Span) -> Vec<u32> {
    let (text, rules) = (session.text(document), rules_for(session, document));
    let roles: HashMap<u32, Role> = document.outline.symbols().map(|symbol| (symbol.offset, symbol.role)).collect();
    let (mut by_site, mut by_spelling) = (HashMap::<Site, Vec<Site>>::default(), HashMap::<&str, bool>::default());
    let mut has_several = |name: Span| {
        let resolution =
            if roles.contains_key(&name.start) { resolve(document, &*rules, name) } else { rules.resolve(name) };
        if resolution.sites.is_empty() && resolution.certainty == Certainty::Guess {
            let guessed =
                || preferring(session, Role::Definition, by_name::guesses(session, document, name.of(text)).0);
            return *by_spelling.entry(name.of(text)).or_insert_with(|| guessed().len() > 1);
        }
        let mut first = None;
        resolution.sites.into_iter().any(|site| {
            let definitions =
                || preferring(session, Role::Definition, redeclarations(session, site, WantedSites::Definitions));
            by_site.entry(site).or_insert_with(definitions).iter().any(|found| *first.get_or_insert(*found) != *found)
        })
    };
    let tokens =
        session.languages.tokens(document.language, text).take_while(|token| token.range.start < part.end as usize);
    let names = tokens.filter(|token| token.kind == TokenKind::Name && token.range.start >= part.start as usize);
    let mentions =
        names.map(|token| Span::from(token.range)).filter(|name| roles.get(&name.start) != Some(&Role::Definition));
    mentions
        .take_while(|_| !session.is_out_of_time())
        .filter(|name| has_several(*name))
        .map(|name| name.start)
        .collect()
}

fn unreferenced(session: &Session, document: &Document, part: Span) -> Vec<u32> {
    let definitions = document
        .outline
        .definitions()
        .filter(|symbol| part.contains(symbol.offset) && is_used_by_name(session, document, symbol));
    let in_time = definitions.take_while(|_| !session.is_out_of_time()).map(|symbol| symbol.offset);
    let mut offsets: Vec<u32> =
        in_time.filter(|offset| references::has_none(session, document.file, *offset)).collect();
    offsets.sort_unstable();
    offsets
}

/// False for what is used without being spelled: through a base, by the language, or under a name made elsewhere.
fn is_used_by_name(session: &Session, document: &Document, symbol: &Symbol) -> bool {
    let is_plain_name = symbol.name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let owner = document.outline.scopes_outward(symbol).next();
    is_plain_name
        && owner.is_none_or(|(owner, _)| owner != symbol.name)
        && !session.languages.profile(document.language).has_computed_names
        && !symbol.flags.intersects(Flags::VIRTUAL | Flags::MACRO_MADE)
        && !matches!(symbol.kind, Kind::Heading | Kind::Namespace | Kind::Module | Kind::Extension | Kind::Target)
}
