//! Evaluated roots, which are made on first need and kept in the project's cache.

use std::sync::{Arc, OnceLock};

use symtrail_frontend::SessionMap;
use symtrail_frontend::{FileId, Session};
use symtrail_tablegen::{Alias, Card, Catalog, Limit, Limits, Sources, instructions_with_bit};

use super::records::Made;
use crate::include_graph::locate;

/// Threads that want the same root wait for one evaluation.
pub(super) type Roots = SessionMap<FileId, Box<OnceLock<Root>>>;

pub(crate) struct Root {
    pub file: FileId,
    pub path: Vec<u8>,
    pub catalog: Catalog,
}

pub(crate) fn root<'s>(session: &'s Session, file: FileId) -> &'s Root {
    let roots = &session.state::<super::TableGenState>().roots;
    roots.get(&file).unwrap_or_else(|| roots.insert(file, Box::default())).get_or_init(|| {
        let path = session.project.path(file).into_owned();
        let catalog = catalog(&Files { session, root: file, root_path: &path });
        Root { file, path, catalog }
    })
}

pub(crate) fn cut_short(session: &Session) -> Vec<String> {
    let mut files = session.state::<super::TableGenState>().roots.keys();
    files.sort_unstable();
    let roots = files.into_iter().map(|file| root(session, file));
    roots.filter(|root| root.catalog.limit_met().is_some()).flat_map(Root::notes).collect()
}

fn catalog(files: &Files) -> Catalog {
    let project = files.session.project;
    let evaluate = || {
        let catalog = Catalog::evaluate(files, files.root_path, limits(files.session));
        let is_late = catalog.limit_met() == Some(Limit::Time) && files.session.is_out_of_time();
        (catalog, is_late)
    };
    // A file from outside the project is asked about once.
    if project.file_at(files.root_path) != Some(files.root) {
        return evaluate().0;
    }
    let name = [format!("tablegen-{}:", Catalog::VERSION).as_bytes(), files.root_path].concat();
    project.cached(&name).and_then(Catalog::from_bytes).filter(|cached| cached.is_current(files)).unwrap_or_else(|| {
        let (catalog, is_late) = evaluate();
        // The next caller may have more time.
        if !is_late {
            project.cache(&name, catalog.as_bytes().to_vec());
        }
        catalog
    })
}

fn limits(session: &Session) -> Limits {
    Limits { cancel: session.cancel.clone(), ..Limits::default() }
}

impl Root {
    pub fn record(&self, name: &str) -> Option<Made<'_>> {
        self.catalog.record(name).map(|entry| Made { root: self, entry })
    }

    pub fn aliased(&self, alias: Alias, spelling: &str) -> Vec<Made<'_>> {
        self.catalog.aliased(alias, spelling).into_iter().map(|entry| Made { root: self, entry }).collect()
    }

    /// The records that have a name of this kind which `accept` takes.
    pub fn with_alias(&self, alias: Alias, accept: impl Fn(&str) -> bool) -> Vec<Made<'_>> {
        self.catalog
            .aliases(alias)
            .filter(|(name, _)| accept(name))
            .map(|(_, entry)| Made { root: self, entry })
            .collect()
    }

    /// Why some of its records may be missing, in words for the user.
    pub fn notes(&self) -> Vec<String> {
        let path = String::from_utf8_lossy(&self.path);
        let cut_short = self.catalog.limit_met().map(|limit| {
            format!("Evaluating {path} met the limit on {}, so some of its records may be missing.", limit.word())
        });
        let missing = self.catalog.missing_includes().next().map(|include| {
            format!("{path} needs {include}, which was not found, so some of its records may be missing.")
        });
        cut_short.into_iter().chain(missing).collect()
    }

    pub(super) fn card(&self, session: &Session, name: &str) -> Option<Card> {
        Card::evaluate(&self.files(session), &self.path, name, limits(session))
    }

    /// The instructions past which control never runs on.
    pub fn barriers(&self, session: &Session) -> Vec<String> {
        // A catalog holds the hashes of all its inputs.
        let key = [b"barriers:", &blake3::hash(self.catalog.as_bytes()).as_bytes()[..]].concat();
        let names = session.project.cached(&key).unwrap_or_else(|| {
            let names = instructions_with_bit(&self.files(session), &self.path, &self.catalog, "isBarrier").join("\n");
            session.project.cache(&key, names.clone().into_bytes());
            names.into_bytes()
        });
        String::from_utf8_lossy(&names).lines().map(str::to_owned).collect()
    }

    pub(super) fn file_at(&self, session: &Session, path: &[u8]) -> Option<FileId> {
        self.files(session).file_at(path)
    }

    fn files<'s>(&'s self, session: &'s Session) -> Files<'s> {
        Files { session, root: self.file, root_path: &self.path }
    }
}

/// The project as the evaluator sees it. The root may be a file that the project does not list.
struct Files<'s> {
    session: &'s Session<'s>,
    root: FileId,
    root_path: &'s [u8],
}

impl Files<'_> {
    fn file_at(&self, path: &[u8]) -> Option<FileId> {
        if path == self.root_path { Some(self.root) } else { self.session.project.file_at(path) }
    }
}

impl Sources for Files<'_> {
    fn locate(&self, includer: &[u8], written: &str) -> Option<Vec<u8>> {
        locate(self.session, includer, written).map(|file| self.session.project.path(file).into_owned())
    }

    fn text(&self, path: &[u8]) -> Option<Arc<str>> {
        self.session.project.text(self.file_at(path)?)
    }

    fn hash(&self, path: &[u8]) -> Option<[u8; 32]> {
        self.file_at(path).map(|file| self.session.project.content_hash(file))
    }
}
