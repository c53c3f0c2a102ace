//! The files that one resolver has opened.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use elsa::sync::FrozenMap;
use indexmap::IndexSet;
use symtrail_lang::Language;
use symtrail_outline::{Kind, Outline, Symbol};

use crate::rules::{Site, What};
use crate::{FileId, Project};

pub(crate) struct Session<'a> {
    pub project: &'a dyn Project,
    pub c: crate::c::Shared,
    pub llvm: crate::llvm::Shared,
    pub tablegen: crate::tablegen::Shared,
    pub trail: crate::trail::Shared,
    pub deadline: Option<Instant>,
    was_cut_short: AtomicBool,
    documents: FrozenMap<FileId, Box<Document>>,
    made_names: Mutex<IndexSet<MadeName>>,
}

/// What there is to say about a name that is in no outline, and that the text at its site may not spell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct MadeName {
    pub name: String,
    pub kind: Kind,
    pub scope: String,
}

/// An open file. Its text is read on first use, through [`Session::text`].
pub(crate) struct Document {
    pub file: FileId,
    pub path: Box<[u8]>,
    pub language: Language,
    pub outline: Arc<Outline>,
    text: OnceLock<Arc<str>>,
}

impl<'a> Session<'a> {
    pub fn new(project: &'a dyn Project, deadline: Option<Instant>) -> Self {
        Session {
            project,
            c: Default::default(),
            llvm: Default::default(),
            tablegen: Default::default(),
            trail: Default::default(),
            deadline,
            was_cut_short: AtomicBool::new(false),
            documents: FrozenMap::new(),
            made_names: Mutex::default(),
        }
    }

    /// Opens a file for the rest of the session.
    pub fn document(&self, file: FileId) -> &Document {
        self.documents.get(&file).unwrap_or_else(|| self.documents.insert(file, Box::new(self.visit(file))))
    }

    /// Opens a file without keeping it, for work that passes over thousands.
    pub fn visit(&self, file: FileId) -> Document {
        let outline = self.project.outline(file).unwrap_or_default();
        Document {
            file,
            path: self.project.path(file).into(),
            language: if outline.holds_cpp() { Language::Cpp } else { self.project.language(file) },
            outline,
            text: OnceLock::new(),
        }
    }

    pub fn text<'d>(&self, document: &'d Document) -> &'d str {
        document.text.get_or_init(|| self.project.text(document.file).unwrap_or_default())
    }

    /// The outline's entry for a site, if it has one.
    pub fn symbol(&self, site: Site) -> Option<(&Document, Symbol<'_>)> {
        let What::Symbol(id) = site.what else { return None };
        let document = self.document(site.file);
        Some((document, document.outline.symbol(id)?))
    }

    pub fn made(&self, file: FileId, offset: u32, name: MadeName) -> Site {
        let (number, _) = self.made_names.lock().unwrap_or_else(PoisonError::into_inner).insert_full(name);
        Site { file, offset, what: What::Made(number as u32) }
    }

    pub fn made_name(&self, number: u32) -> MadeName {
        self.made_names.lock().unwrap_or_else(PoisonError::into_inner)[number as usize].clone()
    }

    /// Ask before each piece of a long job, and skip the piece if the answer is yes.
    pub fn is_out_of_time(&self) -> bool {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline) || self.project.is_abandoned();
        if is_late {
            self.was_cut_short.store(true, Ordering::Relaxed);
        }
        is_late
    }

    pub fn was_cut_short(&self) -> bool {
        self.was_cut_short.load(Ordering::Relaxed)
    }
}

impl Document {
    pub fn site(&self, symbol: &Symbol) -> Site {
        Site { file: self.file, offset: symbol.offset, what: What::Symbol(symbol.id) }
    }
}
