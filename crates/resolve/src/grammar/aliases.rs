//! References that a search for the name as one word would miss.

use foldhash::HashSet;
use symtrail_lang::{Language, Scanner};
use symtrail_outline::{ImportKind, Role, Span, name_parts};

use super::dialect::Dialect;
use super::hyphenated;
use crate::rules::{Site, rules_for};
use crate::session::Session;
use crate::{FileId, Occurrence, Precision, by_name};

/// The uses of `sites` under the names that imports give them, or under a hyphenated one.
/// Each is a copy of `reference`, moved to its place.
pub(crate) fn aliased_references(
    session: &Session,
    sites: impl Iterator<Item = Site>,
    reference: &Occurrence,
    at_best: Precision,
    calls_only: bool,
) -> Vec<Occurrence> {
    let mut found = hyphenated::references(session, reference);
    let is_ours = |site: &Site| Dialect::of(session.project.language(site.file)).is_some();
    let sites: HashSet<Site> = sites.filter(is_ours).filter(|&site| session.symbol(site).is_some()).collect();
    if sites.is_empty() {
        return found;
    }
    let owners: HashSet<Language> = sites.iter().map(|site| session.project.language(site.file)).collect();
    for alias in aliases(session, &sites, &owners, &reference.name) {
        for file in files_with(session, &owners, &alias) {
            let document = session.visit(file);
            let (text, rules) = (session.text(&document), rules_for(session, &document));
            let mut scanner = Scanner::new(document.language, text);
            for start in memchr::memmem::find_iter(text.as_bytes(), &alias) {
                let range = start..start + alias.len();
                let name = Span::from(range.clone());
                if scanner.reference_at(start) != Some(range) || (calls_only && rules.is_call(name) != Some(true)) {
                    continue;
                }
                let resolution = rules.resolve(name);
                if resolution.sites.iter().any(|site| sites.contains(site)) {
                    let precision = at_best.max(resolution.precision());
                    found.push(Occurrence {
                        file,
                        offset: name.start,
                        role: Role::Reference,
                        precision,
                        ..reference.clone()
                    });
                }
            }
        }
    }
    found
}

/// The other names under which `sites` are imported. An alias may be exported, and renamed again.
fn aliases(session: &Session, sites: &HashSet<Site>, owners: &HashSet<Language>, name: &str) -> HashSet<String> {
    let mut aliases = HashSet::default();
    let module_words: HashSet<String> = sites.iter().filter_map(|&site| module_word(session, site)).collect();
    let mut pending: Vec<String> = std::iter::once(name.to_owned()).chain(module_words).collect();
    while let Some(word) = pending.pop() {
        for file in files_with(session, owners, &word) {
            let document = session.visit(file);
            let rules = rules_for(session, &document);
            for import in document.outline.imports().filter(|it| !it.alias.is_empty() && it.alias != name) {
                let last_part = name_parts(import.path).next_back();
                let is_renaming = import.kind == ImportKind::Name && last_part == Some(&word);
                let is_default = import.kind == ImportKind::File || last_part == Some("default");
                if (is_renaming || (is_default && rules.follow(&import).sites.iter().any(|it| sites.contains(it))))
                    && aliases.insert(import.alias.to_owned())
                {
                    pending.push(import.alias.to_owned());
                }
            }
        }
    }
    aliases
}

/// A word in every import of a JavaScript module. Whoever imports its default export need not mention its name.
fn module_word(session: &Session, site: Site) -> Option<String> {
    let (document, symbol) = session.symbol(site)?;
    let is_javascript = matches!(document.language, Language::JavaScript | Language::TypeScript);
    let path = str::from_utf8(&document.path).ok().filter(|_| is_javascript && symbol.parent.is_none())?;
    let mut stems = path.rsplit('/').filter_map(|part| part.split(['.', '-']).next());
    stems.find(|&stem| stem != "index").map(str::to_owned)
}

fn files_with<'s>(
    session: &'s Session,
    owners: &'s HashSet<Language>,
    word: &str,
) -> impl Iterator<Item = FileId> + use<'s> {
    let files = session.project.files_mentioning(word).into_iter().take_while(|_| !session.is_out_of_time());
    files.filter(move |&file| {
        let language = session.project.language(file);
        Dialect::of(language).is_some() && owners.iter().any(|&owner| by_name::can_refer(language, owner))
    })
}
