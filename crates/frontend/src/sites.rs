//! From the sites that rules find to the rows of an answer.

use symtrail_outline::{Kind, Role, Span, Symbol};

use crate::{Answer, AnswerRow, Document, Precision, Rules, Session, Site, WantedSites, What, rules_for};

/// The declarations and definitions of what `site` declares, itself included.
pub fn redeclarations(session: &Session, site: Site, wanted: WantedSites) -> Vec<Site> {
    let found = session
        .symbol(site)
        .and_then(|(document, symbol)| rules_for(session, document).redeclarations(&symbol, wanted));
    found.unwrap_or_else(|| vec![site])
}

/// The sites with the given role, or all of them if none has it.
pub fn preferring(session: &Session, role: Role, mut sites: Vec<Site>) -> Vec<Site> {
    let has_role = |&site: &Site| session.symbol(site).map_or(Role::Definition, |(_, symbol)| symbol.role) == role;
    prefer(&mut sites, has_role);
    sites
}

/// Keeps only the better items, if there are any.
pub fn prefer<T>(items: &mut Vec<T>, is_better: impl Fn(&T) -> bool) {
    if items.len() > 1 && items.iter().any(&is_better) {
        items.retain(is_better);
    }
}

/// The row that stands for a site in an answer.
pub fn describe(session: &Session, site: Site, precision: Precision) -> AnswerRow {
    let document = session.document(site.file);
    let (name, kind, scope, role) = match (site.what, session.symbol(site)) {
        (_, Some((_, symbol))) => {
            let scope = scope_of(document, &*rules_for(session, document), &symbol);
            (symbol.name.to_owned(), symbol.kind, scope, symbol.role)
        }
        (What::Made(number), _) => {
            let made = session.made_name(number);
            (made.name, made.kind, made.scope, Role::Definition)
        }
        (What::Local { length, kind }, _) => {
            let name = Span::new(site.offset, site.offset + length).of(session.text(document));
            let owner = document.outline.enclosing(site.offset).map_or("", |owner| owner.name);
            (name.to_owned(), kind, owner.to_owned(), Role::Definition)
        }
        _ => {
            let name = document.path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
            (String::from_utf8_lossy(name).into_owned(), Kind::File, String::new(), Role::Definition)
        }
    };
    AnswerRow { file: site.file, offset: site.offset, name, kind: Some(kind), scope, role, precision, via: None }
}

/// An answer with these rows and each of these notes once. It says whether the session ran out of time.
pub fn finish(session: &Session, occurrences: Vec<AnswerRow>, notes: Vec<String>) -> Answer {
    let mut answer = Answer { occurrences, is_cut_short: session.was_cut_short(), ..Answer::default() };
    notes.into_iter().for_each(|note| answer.note(note));
    answer
}

/// The qualified name of the scope that `symbol` is in.
pub fn scope_of(document: &Document, rules: &dyn Rules, symbol: &Symbol) -> String {
    rules.scope(symbol).unwrap_or_else(|| document.outline.scope(symbol, document.language))
}
