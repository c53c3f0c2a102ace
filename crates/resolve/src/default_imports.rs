//! Imports that spell neither the name of what they bring in nor, at times, that of its module.

use std::borrow::Cow;

use foldhash::HashMap;
use indexmap::IndexSet;
use symtrail_frontend::{Document, FileId, Project, Session, Site, rules_for};
use symtrail_outline::{Import, ImportKind, Key, module_word, name_parts};

/// The name under which a module exports its one main thing.
pub(crate) const DEFAULT: &str = "default";

type PathAndFile<'a> = (Cow<'a, [u8]>, FileId);

/// Finds the names that importers give to default exports.
pub(crate) struct DefaultImports<'a> {
    session: &'a Session<'a>,
    projects: Vec<&'a dyn Project>,
    /// The files with a default import whose path has the word. Many modules share one, such as `types`.
    importers: HashMap<&'a str, Vec<FileId>>,
    /// The files with a nameless import in the order of their paths, by the address of their project.
    nameless: HashMap<usize, Vec<PathAndFile<'a>>>,
}

impl<'a> DefaultImports<'a> {
    pub fn new(session: &'a Session<'a>, projects: &[&'a dyn Project]) -> Self {
        DefaultImports {
            session,
            projects: projects.to_vec(),
            importers: HashMap::default(),
            nameless: HashMap::default(),
        }
    }

    /// The other names of `site`, each with the file that gives it.
    pub fn aliases(&mut self, site: Site) -> Vec<(&'a str, FileId)> {
        let session = self.session;
        let symbol = session.symbol(site).map(|(_, symbol)| symbol).filter(|symbol| symbol.parent.is_none());
        let Some(symbol) = symbol.filter(|_| has_default_exports(session, site.file)) else { return Vec::new() };
        let (mut aliases, mut modules, mut next) = (Vec::new(), IndexSet::from([site.file]), 0);
        while let Some(module) = modules.get_index(next).map(|&file| session.document(file)) {
            next += 1;
            // A package is often named after what it exports, whatever its main file is called.
            let words = [word_of(module).map_or(symbol.name, |(word, _)| word), symbol.name];
            let mut files = IndexSet::<FileId>::from_iter(self.nameless_importers(module));
            words.iter().for_each(|word| files.extend(self.importers(word)));
            for document in files.into_iter().take_while(|_| !session.is_out_of_time()).map(|it| session.document(it)) {
                let passes_on = |import: &Import| import.alias == DEFAULT || stands_for_folder(document);
                let may_matter = |import: &Import| {
                    is_default(import)
                        && (import.alias != symbol.name || passes_on(import))
                        && (words.iter().any(|word| import.path.contains(word)) || module_word(import.path).is_none())
                };
                let leads_here = |import: &Import| rules_for(session, document).follow(import).sites.contains(&site);
                for import in document.outline.imports().filter(may_matter).filter(leads_here) {
                    modules.extend(passes_on(&import).then_some(document.file));
                    let is_new = ![symbol.name, DEFAULT].contains(&import.alias);
                    aliases.extend(is_new.then_some((import.alias, document.file)));
                }
            }
        }
        aliases
    }

    fn importers(&mut self, word: &'a str) -> &[FileId] {
        let session = self.session;
        self.importers.entry(word).or_insert_with(|| {
            let in_time =
                self.projects.iter().flat_map(|it| it.files_mentioning(word)).take_while(|_| !session.is_out_of_time());
            let imports_it =
                |file| session.visit(file).outline.imports().any(|it| is_default(&it) && it.path.contains(word));
            in_time.filter(|&file| has_default_exports(session, file) && imports_it(file)).collect()
        })
    }

    /// The files that may import `module` by a path such as `..`, which is possible only within the folder that it stands for.
    pub fn nameless_importers(&mut self, module: &Document) -> Vec<FileId> {
        let (session, home) = (self.session, self.session.home(module.file));
        if !has_default_exports(session, module.file) || !stands_for_folder(module) {
            return Vec::new();
        }
        let all = self.nameless.entry(std::ptr::from_ref(home).addr()).or_insert_with(|| {
            let files = home.files_with_key(Key::nameless_import()).into_iter();
            let scripts = files.filter(|&file| has_default_exports(session, file));
            let mut all = Vec::from_iter(scripts.map(|file| (session.project.path(file), file)));
            all.sort_unstable();
            all
        });
        let folder = word_of(module).map_or("", |(_, folder)| folder).as_bytes();
        let from_folder = all[all.partition_point(|(path, _)| **path < *folder)..].iter();
        from_folder.take_while(|(path, _)| path.starts_with(folder)).map(|(_, file)| *file).collect()
    }
}

fn word_of(module: &Document) -> Option<(&str, &str)> {
    module_word(str::from_utf8(&module.path).ok()?)
}

/// As `index.ts` does.
fn stands_for_folder(module: &Document) -> bool {
    word_of(module).is_none_or(|(_, path)| path.len() < module.path.len())
}

fn has_default_exports(session: &Session, file: FileId) -> bool {
    session.languages.frontend(session.project.language(file)).has_default_exports()
}

/// Whether it takes a default export in, or makes one of what it takes in.
pub(crate) fn is_default(import: &Import) -> bool {
    let takes_default = import.kind == ImportKind::File || name_parts(import.path).next_back() == Some(DEFAULT);
    import.alias == DEFAULT || (takes_default && !import.alias.is_empty())
}
