//! `refs`, `writers` and the direct `callers`.
//!
//! The promise is that no true reference is lost: an occurrence is dropped only when the rules show that it names
//! something else.

use foldhash::{HashMap, HashSet};
use symtrail_frontend::{
    Access, Answer, AnswerRow, Document, FileId, Precision, Resolution, ResolveTarget, Rules, Session, Site, Uses,
    What, by_name, describe, finish, hyphenated, prefer, rules_for,
};
use symtrail_lang::{is_test, is_vendored};
use symtrail_outline::{Kind, Role, Span};

use crate::aliases;
use crate::by_rules::{is_call, name_at};
use crate::definitions::meaning;
use crate::reference_scan::{Enough, ReferenceScan, Scanned};
use crate::sought::Sought;

pub(crate) fn search(session: &Session, target: ResolveTarget, uses: Uses, enough: Option<Enough>) -> Answer {
    search_for(session, target, meaning(session, target), uses, enough)
}

/// The `uses` of what is declared at `site`, whether or not the text there spells its name.
pub(crate) fn of_site(session: &Session, site: Site, uses: Uses) -> Vec<AnswerRow> {
    let target = ResolveTarget::Position { file: site.file, offset: site.offset };
    search_for(session, target, Resolution::settled(site), uses, None).occurrences
}

fn search_for(
    session: &Session,
    target: ResolveTarget,
    mut meaning: Resolution,
    uses: Uses,
    enough: Option<Enough>,
) -> Answer {
    let layers = session.languages.layers;
    if let Some(answer) = layers.iter().find_map(|layer| layer.references(session, target, &meaning, uses)) {
        return answer;
    }
    if uses == Uses::Writes {
        // A field and its getter may share a name.
        prefer(&mut meaning.sites, |&site| session.symbol(site).is_none_or(|(_, it)| !it.kind.is_callable()));
    }
    let Some(sought) = Sought::new(session, target, &meaning) else {
        return finish(session, Vec::new(), meaning.notes);
    };
    let name = &sought.description.name;
    let is_implicit = name.starts_with('~')
        || name
            .strip_prefix("operator")
            .is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphanumeric() && c != '_'));
    let listed = listed_by_rules(session, &sought, target, uses);
    let mut files = if listed.is_some() {
        Vec::new()
    } else if is_implicit {
        meaning.notes.push(format!("`{name}` is called without being named, so only a compiler can list its uses."));
        Vec::new()
    } else if uses == Uses::Writes {
        sought.files_writing(session)
    } else {
        sought.files(session)
    };
    let is_prose = |file| session.languages.profile(session.project.language(file)).is_prose;
    files.retain(|&file| session.admits(file) && (uses == Uses::All || sought.best.is_none() || !is_prose(file)));
    let place_of = |file| {
        let path = session.project.path(file);
        (is_vendored(&path), is_test(&path), path)
    };
    // Where any symbol of that spelling counts, the files that may declare one hold the first rows.
    let mut declaring = if sought.best.is_none() { by_name::files_naming(session, name) } else { Vec::new() };
    let with_sites: HashSet<FileId> = sought.sites.keys().map(|(file, _)| *file).collect();
    declaring.retain(|file| !with_sites.contains(file));
    let is_declaring = |file: &FileId| declaring.binary_search(file).is_ok();
    files.sort_by_cached_key(|&file| (!is_declaring(&file), place_of(file), file));
    let Scanned { files: read, rows: mut occurrences } = ReferenceScan { session, target, uses, files: &files }.run(
        |file| occurrences_in(session, &sought, &session.visit(file), uses),
        enough,
        files.partition_point(is_declaring),
        |row| row.precision == sought.precision,
    );
    sought.drop_far_guesses(session, &mut occurrences);
    let sites = sought.sites.values().copied();
    let suits = |rules: &dyn Rules, text: &str, name| suitability(&sought, rules, text, name, uses);
    occurrences.extend(aliases::references(session, sites, &sought.description, sought.precision, suits));
    occurrences.extend(listed.into_iter().flatten());
    if uses != Uses::Writes {
        occurrences.extend(hyphenated::references(session, &sought.description));
    }
    if uses == Uses::Reads {
        occurrences.retain(|found| !sought.sites.contains_key(&(found.file, found.offset)));
    } else if uses == Uses::Writes {
        for row in &mut occurrences {
            if let Some(&site) = sought.sites.get(&(row.file, row.offset)) {
                *row = describe(session, site, sought.precision);
            }
        }
    } else if uses == Uses::All {
        for (layer, best) in layers.iter().filter_map(|layer| Some((layer, sought.best?))) {
            occurrences.extend(layer.computed_references(session, best, &occurrences));
        }
        // The text at a site may not spell its name, as when a macro made it.
        occurrences.retain(|found| !sought.sites.contains_key(&(found.file, found.offset)));
        occurrences.extend(sought.sites.values().map(|&site| describe(session, site, sought.precision)));
    }
    let mut places = HashMap::default();
    occurrences.iter().for_each(|row| _ = places.entry(row.file).or_insert_with(|| place_of(row.file)));
    occurrences.sort_by_cached_key(|row| (row.precision, row.role, &places[&row.file], row.offset));
    if let Some(unread) = files.get(read).map(|&file| place_of(file)) {
        let first_unknown = (sought.precision, Role::Reference, &unread);
        occurrences.retain(|row| (row.precision, row.role, &places[&row.file]) < first_unknown);
    }
    Answer { has_more: read < files.len(), ..finish(session, occurrences, meaning.notes) }
}

pub(crate) fn in_file(session: &Session, file: FileId, offset: u32) -> Vec<AnswerRow> {
    let target = ResolveTarget::Position { file, offset };
    let Some(sought) = Sought::new(session, target, &meaning(session, target)) else { return Vec::new() };
    let listed = listed_by_rules(session, &sought, target, Uses::All);
    let mut rows = listed.unwrap_or_else(|| occurrences_in(session, &sought, session.document(file), Uses::All));
    let own = sought.sites.values().filter(|site| site.file == file && site.what != What::File);
    rows.extend(own.map(|&site| describe(session, site, sought.precision)));
    rows.sort_by_key(|row| row.offset);
    rows.dedup_by_key(|row| row.offset);
    rows
}

/// Whether nothing can refer to the definition at `offset`. A name that very many files spell is taken to have uses.
pub(crate) fn has_none(session: &Session, file: FileId, offset: u32) -> bool {
    const MAX_FILES: usize = 40;
    let target = ResolveTarget::Position { file, offset };
    let Some(sought) = Sought::new(session, target, &meaning(session, target)) else { return false };
    let refers = |document: &Document| {
        let found = occurrences_in(session, &sought, document, Uses::All);
        found
            .iter()
            .any(|found| found.role == Role::Reference && !sought.sites.contains_key(&(found.file, found.offset)))
    };
    if refers(session.document(file)) {
        return false;
    }
    // The index also names the files that share a block with one that spells it.
    let candidates = sought.files(session).into_iter().take_while(|_| !session.is_out_of_time());
    let spells = |other: &FileId| session.project.text(*other).is_some_and(|it| it.contains(&sought.description.name));
    let files = Vec::from_iter(candidates.filter(spells).take(MAX_FILES + 1));
    files.len() <= MAX_FILES
        && !files.into_iter().any(|other| other != file && refers(session.document(other)))
        && !session.is_out_of_time()
}

/// The occurrences of something that only the asking file can name, if its rules list them.
fn listed_by_rules(session: &Session, sought: &Sought, target: ResolveTarget, uses: Uses) -> Option<Vec<AnswerRow>> {
    let ResolveTarget::Position { file, offset } = target else { return None };
    let document = session.document(file);
    let rules = rules_for(session, document);
    let mut names = rules.uses(name_at(session, document, &*rules, offset)?)?;
    names.retain(|&name| !sought.sites.contains_key(&(file, name.start)));
    let row = |name: Span| {
        let precision = suitability(sought, &*rules, session.text(document), name, uses)?;
        Some(sought.description.used_at(file, name.start, precision.max(sought.precision)))
    };
    Some(names.into_iter().filter_map(row).collect())
}

fn occurrences_in(session: &Session, sought: &Sought, document: &Document, uses: Uses) -> Vec<AnswerRow> {
    let (text, rules) = (session.text(document), rules_for(session, document));
    let pick = |name, is_declared: bool| {
        let is_wanted = !is_declared || matches!(uses, Uses::All | Uses::Writes);
        is_wanted.then(|| suitability(sought, &*rules, text, name, uses))?
    };
    let spelled = sought.mentions(session, document, &*rules, |_| true, pick);
    let spelled = spelled.into_iter().map(|(row, best)| AnswerRow { precision: row.precision.max(best), ..row });
    let unspelled = match (sought.best, sought.description.kind, uses) {
        (Some(best), Some(Kind::Method), Uses::All | Uses::Calls) => rules.unspelled_calls(best),
        (Some(best), Some(Kind::Field), Uses::Writes) => {
            rules.values().map(|values| values.positional_values(best)).unwrap_or_default()
        }
        _ => Vec::new(),
    };
    let row = |at: Span| sought.description.used_at(document.file, at.start, sought.precision);
    spelled.chain(unspelled.into_iter().map(row)).collect()
}

/// How surely the mention at `name` is one of `uses`, if it may be at all.
fn suitability(sought: &Sought, rules: &dyn Rules, text: &str, name: Span, uses: Uses) -> Option<Precision> {
    let kind = sought.description.kind;
    let access = || match rules.values() {
        _ if kind.is_some_and(|kind| kind.is_callable() || kind.is_type() || kind == Kind::Macro) => Access::Read,
        Some(values) => values.access(name, sought.best),
        None => Access::by_operator(&text[name.end as usize..]).unwrap_or(Access::Read),
    };
    let is_called = || match kind {
        _ if is_call(rules, text, name) => true,
        Some(kind) if kind == Kind::Method || kind.is_class_like() => rules.is_constructed(name),
        Some(Kind::Field | Kind::Variable | Kind::Parameter) => {
            rules.values().is_some_and(|it| it.destination(name).is_called)
        }
        _ => false,
    };
    match uses {
        Uses::All => Some(Precision::Scope),
        Uses::Calls => is_called().then_some(Precision::Scope),
        Uses::Reads => (access() != Access::Write).then_some(Precision::Scope),
        Uses::Writes => match access() {
            Access::Read => None,
            Access::Write | Access::Update => Some(Precision::Scope),
            Access::Exposure => Some(Precision::Name),
        },
    }
}
