//! `def` and `decls`, and the first step of every other question: what does the target mean?

use foldhash::HashSet;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, FileId, Precision, Resolution, ResolveTarget, Rules, Session, Site,
    WantedSites, What, by_name, describe, finish, preferring, redeclarations, rules_for, scope_of,
};
use symtrail_outline::{Kind, Role, Span};

use crate::by_rules::{followed_import, name_at, resolve};

/// Candidates further down the list are given as they were found, since matching up redeclarations reads their text.
const MAX_CANDIDATES_FOLLOWED: usize = 24;

pub(crate) fn def(session: &Session, target: ResolveTarget) -> Answer {
    list(session, target, meaning(session, target), WantedSites::Definitions, Role::Definition)
}

pub(crate) fn decls(session: &Session, target: ResolveTarget) -> Answer {
    list(session, target, meaning(session, target), WantedSites::All, Role::Declaration)
}

pub(crate) fn type_def(session: &Session, target: ResolveTarget) -> Answer {
    list(session, target, type_meant(session, target), WantedSites::Definitions, Role::Definition)
}

/// The types of what the target means. For a name, they are those of its first few definitions.
pub(crate) fn type_meant(session: &Session, target: ResolveTarget) -> Resolution {
    let type_at = |file, offset| {
        let document = session.document(file);
        let rules = rules_for(session, document);
        name_at(session, document, &*rules, offset).map_or_else(Resolution::unknown, |name| rules.type_of(name))
    };
    if let ResolveTarget::Position { file, offset } = target {
        return type_at(file, offset);
    }
    let mut all = meaning(session, target);
    for site in std::mem::take(&mut all.sites).into_iter().take(MAX_CANDIDATES_FOLLOWED) {
        let mut types = type_at(site.file, site.offset);
        types.sites.retain(|site| !all.sites.contains(site));
        all.sites.extend(types.sites);
        all.certainty = all.certainty.max(types.certainty);
    }
    all
}

/// Each import that leads to a file, with that file.
pub(crate) fn imported_files(session: &Session, file: FileId) -> Vec<(Span, FileId)> {
    let document = session.document(file);
    let (rules, imports) = (rules_for(session, document), document.outline.imports());
    let followed = imports.take_while(|_| !session.is_out_of_time()).filter_map(|import| {
        let site = *rules.follow(&import).sites.first()?;
        (site.what == What::File).then_some((import.span, site.file))
    });
    followed.collect()
}

pub(crate) fn outline(session: &Session, file: FileId) -> Vec<AnswerRow> {
    let document = session.visit(file);
    let rules = rules_for(session, &document);
    let definitions = document.outline.definitions().map(|symbol| AnswerRow {
        scope: scope_of(&document, &*rules, &symbol),
        ..AnswerRow::new(file, symbol.offset, symbol.name, Some(symbol.kind), symbol.role)
    });
    let mut definitions: Vec<AnswerRow> = definitions.collect();
    definitions.sort_by_key(|definition| definition.offset);
    definitions
}

pub(crate) fn function_around(session: &Session, file: FileId, offset: u32) -> Option<Site> {
    let document = session.document(file);
    let in_macro = || document.outline.enclosing(offset).filter(|symbol| symbol.kind == Kind::Macro);
    let innermost = document.outline.enclosing_function(offset).or_else(in_macro)?;
    let mut holders = [innermost].into_iter().chain(document.outline.ancestors(&innermost));
    let function = holders.find(|it| it.is_named() && (it.kind.is_callable() || it.kind == Kind::Macro))?;
    Some(document.site(&function))
}

fn list(session: &Session, target: ResolveTarget, meaning: Resolution, wanted: WantedSites, role: Role) -> Answer {
    let mut sites = Vec::new();
    if matches!(target, ResolveTarget::Name(_)) {
        // A search by name has found the redeclarations already.
        sites = preferring(session, role, meaning.sites.clone());
    } else {
        let mut seen = HashSet::default();
        for (rank, &site) in meaning.sites.iter().enumerate().take_while(|_| !session.is_out_of_time()) {
            if !seen.contains(&site) {
                let is_far_fetched = meaning.certainty != Certainty::Settled && rank >= MAX_CANDIDATES_FOLLOWED;
                let group = if is_far_fetched { vec![site] } else { redeclarations(session, site, wanted) };
                sites.extend(preferring(session, role, group.clone()).into_iter().filter(|site| !seen.contains(site)));
                seen.extend(group);
            }
        }
    }
    // One line may make many records that print the same mnemonic.
    sites.dedup_by_key(|site| (site.file, site.offset));
    let is_only_match = meaning.certainty == Certainty::OneOf && sites.len() == 1;
    let precision = if is_only_match { Precision::Scope } else { meaning.precision() };
    finish(session, sites.into_iter().map(|site| describe(session, site, precision)).collect(), meaning.notes)
}

/// What the target means by the rules, or failing that by its spelling.
pub(crate) fn meaning(session: &Session, target: ResolveTarget) -> Resolution {
    let layers = session.languages.layers.iter();
    layers.fold(own_meaning(session, target), |meaning, layer| layer.add_origins(session, meaning))
}

fn own_meaning(session: &Session, target: ResolveTarget) -> Resolution {
    let (document, offset) = match target {
        ResolveTarget::Name(written) => {
            let layers = session.languages.layers.iter();
            return layers
                .fold(by_name::look_up(session, written), |found, layer| layer.look_up(session, written, found));
        }
        ResolveTarget::Position { file, offset } => (session.document(file), offset),
    };
    let rules = rules_for(session, document);
    let by_name =
        || name_at(session, document, &*rules, offset).map(|name| resolve_or_guess(session, document, &*rules, name));
    let found = followed_import(document, &*rules, offset).or_else(by_name).unwrap_or_else(Resolution::unknown);
    session.languages.layers.iter().fold(found, |found, layer| layer.meaning_at(session, document, offset, found))
}

/// The definitions of what `site` declares, best first. With none, its declarations.
pub(crate) fn definitions_of(session: &Session, site: Site) -> Vec<Site> {
    preferring(session, Role::Definition, redeclarations(session, site, WantedSites::Definitions))
}

/// The name of a row with its scope, as the language of its file writes that.
pub(crate) fn qualified_name(session: &Session, row: &AnswerRow) -> String {
    match &*row.scope {
        "" => row.name.clone(),
        scope => [scope, symtrail_lang::scope_separator(session.project.language(row.file)), &row.name].concat(),
    }
}

pub(crate) fn resolve_or_guess(session: &Session, document: &Document, rules: &dyn Rules, name: Span) -> Resolution {
    let mut resolution = resolve(document, rules, name);
    if resolution.sites.is_empty() && resolution.certainty == Certainty::Guess {
        let spelling = name.of(session.text(document));
        let (mut candidates, has_more) = by_name::guesses(session, document, spelling);
        if candidates.is_empty() {
            candidates = crate::dependants::namesakes_in_dependencies(session, document, spelling);
        }
        rules.rank_guesses(name, &mut candidates);
        resolution.sites = candidates;
        if has_more {
            resolution.notes.push(format!("Only the nearest candidates are listed; ask for `{spelling}` to see all."));
        }
    }
    resolution
}
