//! References under the other names that imports or a language's conventions give a symbol.

use foldhash::{HashMap, HashSet};
use symtrail_frontend::{AnswerRow, FileId, Precision, Project, Rules, Session, Site, by_name, rules_for};
use symtrail_lang::Language;
use symtrail_outline::{Import, ImportKind, Span, name_parts};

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
    for (user, alias) in words {
        let may_use = |file: &FileId| user.is_none_or(|user| session.project.language(*file) == user);
        for file in
            files_with(session, &owners, &alias).into_iter().filter(may_use).take_while(|_| !session.is_out_of_time())
        {
            let document = session.visit(file);
            let (text, rules) = (session.text(&document), rules_for(session, &document));
            let mut scanner = session.languages.scanner(document.language, text);
            for start in memchr::memmem::find_iter(text.as_bytes(), &alias) {
                let range = start..start + alias.len();
                let name = Span::from(range.clone());
                let is_reference = scanner.reference_at(start) == Some(range);
                let Some(suitability) = is_reference.then(|| suits(&*rules, text, name)).flatten() else { continue };
                let resolution = rules.resolve(name);
                if resolution.sites.iter().any(|site| sites.contains(site)) {
                    found.push(reference.used_at(
                        file,
                        name.start,
                        at_best.max(suitability).max(resolution.precision()),
                    ));
                }
            }
        }
    }
    found
}

/// The other names under which `sites` are imported. An alias may be exported, and renamed again.
fn aliases(session: &Session, sites: &HashSet<Site>, owners: &Owners, name: &str) -> HashSet<String> {
    let mut aliases = HashSet::default();
    let import_words: HashSet<String> = sites.iter().filter_map(|&site| import_word(session, site)).collect();
    let mut pending: Vec<String> = std::iter::once(name.to_owned()).chain(import_words).collect();
    while let Some(word) = pending.pop() {
        for file in files_with(session, owners, &word).into_iter().take_while(|_| !session.is_out_of_time()) {
            let document = session.visit(file);
            let rules = rules_for(session, &document);
            for import in document.outline.imports().filter(|it| !it.alias.is_empty() && it.alias != name) {
                if (import.renamed() == Some(&word)
                    || (is_default(&import) && rules.follow(&import).sites.iter().any(|it| sites.contains(it))))
                    && aliases.insert(import.alias.to_owned())
                {
                    pending.push(import.alias.to_owned());
                }
            }
        }
    }
    aliases
}

/// Finds the other names under which default exports are imported.
#[derive(Default)]
pub(crate) struct DefaultImports {
    /// The files with a default import whose path has the word. Many types share one, such as `types`.
    importers: HashMap<String, Vec<FileId>>,
}

impl DefaultImports {
    /// Each comes with the file that gives it.
    pub fn aliases<'a>(
        &mut self,
        session: &'a Session,
        projects: &[&dyn Project],
        site: Site,
    ) -> Vec<(&'a str, FileId)> {
        let (Some(word), Some((home, symbol))) = (import_word(session, site), session.symbol(site)) else {
            return Vec::new();
        };
        let may_lead_here =
            |import: &Import| is_default(import) && !import.alias.is_empty() && import.path.contains(&word);
        let files = self.importers.entry(word.clone()).or_insert_with(|| {
            let owners = Owners { languages: HashSet::from_iter([home.language]), projects: projects.to_vec() };
            let files = files_with(session, &owners, &word).into_iter().take_while(|_| !session.is_out_of_time());
            files.filter(|file| session.visit(*file).outline.imports().any(|it| may_lead_here(&it))).collect()
        });
        let mut aliases = Vec::new();
        for document in files.iter().take_while(|_| !session.is_out_of_time()).map(|file| session.document(*file)) {
            let renaming = document.outline.imports().filter(|it| may_lead_here(it) && it.alias != symbol.name);
            let leading_here = renaming.filter(|it| rules_for(session, document).follow(it).sites.contains(&site));
            aliases.extend(leading_here.map(|import| (import.alias, document.file)));
        }
        aliases
    }
}

fn is_default(import: &Import) -> bool {
    import.kind == ImportKind::File || name_parts(import.path).next_back() == Some("default")
}

fn import_word(session: &Session, site: Site) -> Option<String> {
    let (document, symbol) = session.symbol(site)?;
    session.languages.frontend(document.language).import_word(document, &symbol)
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
