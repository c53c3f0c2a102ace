//! The files that one resolver has opened.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use parking_lot::Mutex;
use symtrail_cancel::Cancel;
use symtrail_lang::Language;
use symtrail_outline::{Key, Kind, Outline, Symbol};

use crate::rules::{Site, What};
use crate::{FileId, Project, QuestionSettings, Registry, SessionMap};

/// What is kept while one request is answered. Threads share it.
pub struct Session<'a> {
    /// The source tree that the questions are about.
    pub project: &'a dyn Project,
    /// The front ends of its languages.
    pub languages: &'static Registry,
    /// When long work must stop.
    pub cancel: Cancel,
    /// What the asker has said besides the target.
    pub settings: QuestionSettings,
    states: States,
    was_cut_short: AtomicBool,
    documents: SessionMap<FileId, Box<Document>>,
    files_by_key: SessionMap<Key, Vec<FileId>>,
    made_names: Mutex<IndexSet<MadeName>>,
}

/// A list that only grows, so that reading it takes no lock. It has one entry for each type of state in use.
#[derive(Default)]
struct States(OnceLock<(Box<dyn Any + Send + Sync>, Box<States>)>);

/// What there is to say about a name that is in no outline, and that the text at its site may not spell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MadeName {
    /// Its unqualified name.
    pub name: String,
    /// What sort of symbol it is.
    pub kind: Kind,
    /// The class or namespace that it is in.
    pub scope: String,
}

/// An open file. Its text is read on first use, through [`Session::text`].
pub struct Document {
    /// Its id in the project.
    pub file: FileId,
    /// Its path in the project.
    pub path: Box<[u8]>,
    /// The language that it is read as.
    pub language: Language,
    /// What it defines, declares and imports.
    pub outline: Arc<Outline>,
    text: OnceLock<Arc<str>>,
    parsed: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl<'a> Session<'a> {
    /// Opens nothing yet.
    pub fn new(project: &'a dyn Project, languages: &'static Registry, cancel: Cancel) -> Self {
        Session {
            project,
            languages,
            settings: QuestionSettings::default(),
            states: States::default(),
            cancel,
            was_cut_short: AtomicBool::new(false),
            documents: SessionMap::default(),
            files_by_key: SessionMap::default(),
            made_names: Mutex::default(),
        }
    }

    /// The session's one value of the type `T`, in which a front end keeps what it learns from file to file.
    pub fn state<T: Any + Default + Send + Sync>(&self) -> &T {
        let mut states = &self.states;
        loop {
            let (state, rest) = states.0.get_or_init(|| (Box::<T>::default(), Box::default()));
            match state.downcast_ref() {
                Some(state) => return state,
                None => states = rest,
            }
        }
    }

    /// The project that holds `file`, in which the paths that it writes are looked up.
    pub fn home(&self, file: FileId) -> &'a dyn Project {
        self.project.home(file).unwrap_or(self.project)
    }

    /// [`Project::files_with_key`], in order, and asked once for each key.
    pub fn files_with_key(&self, key: Key) -> &[FileId] {
        self.files_by_key.get(&key).unwrap_or_else(|| {
            let mut files = self.project.files_with_key(key);
            files.sort_unstable();
            self.files_by_key.insert(key, files)
        })
    }

    /// Opens a file for the rest of the session.
    pub fn document(&self, file: FileId) -> &Document {
        self.documents.get(&file).unwrap_or_else(|| self.documents.insert(file, Box::new(self.visit(file))))
    }

    /// Opens a file without keeping it, for work that passes over thousands.
    pub fn visit(&self, file: FileId) -> Document {
        let outline = self.project.outline(file).unwrap_or_default();
        let language = self.project.language(file);
        Document {
            file,
            path: self.project.path(file).into(),
            language: self
                .languages
                .profile(language)
                .superset
                .filter(|_| outline.is_in_superset())
                .unwrap_or(language),
            outline,
            text: OnceLock::new(),
            parsed: OnceLock::new(),
        }
    }

    /// The text of an open file.
    #[inline]
    pub fn text<'d>(&self, document: &'d Document) -> &'d str {
        self.shared_text(document)
    }

    /// The same, for keeping beyond the session.
    #[inline]
    pub fn shared_text<'d>(&self, document: &'d Document) -> &'d Arc<str> {
        document.text.get_or_init(|| self.project.text(document.file).unwrap_or_default())
    }

    /// The outline's entry for a site, if it has one.
    pub fn symbol(&self, site: Site) -> Option<(&Document, Symbol<'_>)> {
        let What::Symbol(id) = site.what else { return None };
        let document = self.document(site.file);
        Some((document, document.outline.symbol(id)?))
    }

    /// A site for a name that is in no outline. Equal names at one place give equal sites.
    pub fn made(&self, file: FileId, offset: u32, name: MadeName) -> Site {
        let (number, _) = self.made_names.lock().insert_full(name);
        Site { file, offset, what: What::Made(number as u32) }
    }

    /// The name that a [`What::Made`] site has under `number`.
    pub fn made_name(&self, number: u32) -> MadeName {
        self.made_names.lock()[number as usize].clone()
    }

    /// Ask before each piece of a long job, and skip the piece if the answer is yes.
    pub fn is_out_of_time(&self) -> bool {
        let is_late = self.cancel.is_cancelled();
        if is_late {
            self.was_cut_short.store(true, Ordering::Relaxed);
        }
        is_late
    }

    /// Whether any work has been skipped for lack of time.
    pub fn was_cut_short(&self) -> bool {
        self.was_cut_short.load(Ordering::Relaxed)
    }
}

impl Document {
    /// What `parse` makes of the file, worked out once. `None` if it has been parsed into another type.
    pub fn parsed<T: Any + Send + Sync>(&self, parse: impl FnOnce() -> T) -> Option<&T> {
        self.parsed.get_or_init(|| Box::new(parse())).downcast_ref()
    }

    /// The site of a symbol in this file.
    #[inline]
    pub fn site(&self, symbol: &Symbol) -> Site {
        Site { file: self.file, offset: symbol.offset, what: What::Symbol(symbol.id) }
    }
}
