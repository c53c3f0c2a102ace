//! References under the other names that imports or a language's conventions give a symbol.

use foldhash::HashSet;
use symtrail_frontend::{AnswerRow, FileId, Precision, Project, Rules, Session, Site, by_name, rules_for};
use symtrail_lang::Language;
use symtrail_outline::{Import, Span};

use crate::default_imports::{DEFAULT, DefaultImports, is_default};

/// The languages of some sites, and the projects that may import them.
struct Owners<'s> {
    languages: HashSet<Language>,
    projects: Vec<&'s dyn Project>,
}

/// The uses of `sites` under the names that imports give them, as far as each `suits`. Each is a copy of `reference`, moved to its place.
pub(crate) fn references(
    session: &Session,
    sites: impl Iterator<Item = Site>,
    reference: &AnswerRow,
    at_best: Precision,
    suits: impl Fn(&dyn Rules, &str, Span) -> Option<Precision>,
) -> Vec<AnswerRow> {
    let mut found = Vec::new();
    let may_be_renamed =
        |site: &Site| session.languages.frontend(session.project.language(site.file)).has_import_aliases();
    let sites: HashSet<Site> = sites.filter(may_be_renamed).filter(|&site| session.symbol(site).is_some()).collect();
    if sites.is_empty() {
        return found;
    }
    let owners: HashSet<Language> = sites.iter().map(|site| session.project.language(site.file)).collect();
    let projects =
        sites.iter().next().map(|&site| crate::dependants::projects_seeing(session, site)).unwrap_or_default();
    let owners = Owners { languages: owners, projects };
    let spellings = sites.iter().filter_map(|&site| session.symbol(site)).flat_map(|(document, symbol)| {
        session.languages.frontend(document.language).other_spellings(session, document, &symbol)
    });
    let mut words: HashSet<_> =
        spellings.filter(|(_, word)| *word != reference.name).map(|(user, word)| (Some(user), word)).collect();
    words.extend(aliases(session, &sites, &owners, &reference.name).into_iter().map(|alias| (None, alias)));
    let mentions = words.iter().flat_map(|(user, word)| {
        let may_use = move |file: &FileId| user.is_none_or(|user| session.project.language(*file) == user);
        files_with(session, &owners, word).into_iter().filter(may_use).map(|file| (word.as_str(), file))
    });
    for (alias, file) in mentions.take_while(|_| !session.is_out_of_time()) {
        let document = session.visit(file);
        let (text, rules) = (session.text(&document), rules_for(session, &document));
        let mut scanner = session.languages.scanner(document.language, text);
        for start in memchr::memmem::find_iter(text.as_bytes(), alias) {
            let range = start..start + alias.len();
            let name = Span::from(range.clone());
            let is_reference = scanner.reference_at(start) == Some(range);
            let Some(suitability) = is_reference.then(|| suits(&*rules, text, name)).flatten() else { continue };
            let resolution = rules.resolve(name);
            if resolution.sites.iter().any(|site| sites.contains(site)) {
                found.push(reference.used_at(file, name.start, at_best.max(suitability).max(resolution.precision())));
            }
        }
    }
    found
}

/// The other names under which `sites` are imported. An alias may be exported, and renamed again.
fn aliases(session: &Session, sites: &HashSet<Site>, owners: &Owners, name: &str) -> HashSet<String> {
    let mut default_imports = DefaultImports::new(session, &owners.projects);
    let mut aliases: HashSet<String> =
        sites.iter().flat_map(|&site| default_imports.aliases(site)).map(|(alias, _)| alias.to_owned()).collect();
    let mut pending: Vec<String> = aliases.iter().cloned().chain([name.to_owned()]).collect();
    while let Some(word) = pending.pop() {
        for file in files_with(session, owners, &word).into_iter().take_while(|_| !session.is_out_of_time()) {
            let document = session.visit(file);
            let rules = rules_for(session, &document);
            // A file that mentions the name is worth a look at each default import, whatever its path.
            let leads_here =
                |import: &Import| is_default(import) && rules.follow(import).sites.iter().any(|it| sites.contains(it));
            for import in document.outline.imports().filter(|it| ![name, DEFAULT].contains(&it.alias)) {
                if (import.renamed() == Some(&word) || leads_here(&import)) && aliases.insert(import.alias.to_owned()) {
                    pending.push(import.alias.to_owned());
                }
            }
        }
    }
    aliases
}

fn files_with(session: &Session, owners: &Owners, word: &str) -> Vec<FileId> {
    let files =
        owners.projects.iter().take_while(|_| !session.is_out_of_time()).flat_map(|it| it.files_mentioning(word));
    let may_import = |file: &FileId| {
        let language = session.project.language(*file);
        session.languages.frontend(language).has_import_aliases()
            && owners.languages.iter().any(|&owner| by_name::can_refer(session, language, owner))
    };
    files.filter(may_import).collect()
}
