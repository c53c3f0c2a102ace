//! Which back end a triple or a `-march` name selects, learnt from the tree.
//!
//! Each back end registers its names in `Target/NAME/TargetInfo`, and `Triple.cpp` lists their other spellings.

use foldhash::HashMap;
use symtrail_frontend::{FileId, Session, Site};
use symtrail_outline::{Kind, Span};

#[derive(Default)]
pub(super) struct Architectures {
    by_name: HashMap<String, Architecture>,
}

#[derive(Clone)]
pub(super) struct Architecture {
    /// The back end's folder.
    pub target: String,
    /// The name in the call that registers it.
    pub site: Site,
}

impl Architectures {
    pub fn learn(session: &Session) -> Self {
        let mut known = Architectures::default();
        for file in session.project.files_mentioning("RegisterTarget") {
            let path = String::from_utf8_lossy(&session.project.path(file)).into_owned();
            if let [_, "TargetInfo", target, "Target", ..] = path.rsplit('/').collect::<Vec<_>>()[..] {
                known.add_registrations(file, session.text(session.document(file)), target);
            }
        }
        if !known.by_name.is_empty() {
            for file in session.project.files_ending_with(b"Triple.cpp") {
                known.add_spellings(session.text(session.document(file)));
            }
        }
        known
    }

    /// Reads `RegisterTarget<Triple::ppc> X(get(), "ppc32", …)`.
    fn add_registrations(&mut self, file: FileId, text: &str, target: &str) {
        for (start, _) in text.match_indices("RegisterTarget") {
            let statement = text[start..].split(';').next().unwrap_or_default();
            let mut pieces = statement.split('"');
            let (Some(before), Some(name)) = (pieces.next(), pieces.next()) else { continue };
            let offset = start + before.len() + 1;
            let site = Site::local(file, Span::from(offset..offset + name.len()), Kind::Target);
            for name in [name].into_iter().chain(enumerator(before)) {
                self.by_name.entry(name.to_owned()).or_insert(Architecture { target: target.to_owned(), site });
            }
        }
    }

    /// Reads `.Cases("i386", "i686", Triple::x86)`.
    fn add_spellings(&mut self, text: &str) {
        for case in text.split(".Case").skip(1).filter_map(|rest| rest.split(')').next()) {
            let Some(architecture) = enumerator(case).and_then(|name| self.by_name.get(name)).cloned() else {
                continue;
            };
            for spelling in case.split('"').skip(1).step_by(2) {
                self.by_name.entry(spelling.to_owned()).or_insert_with(|| architecture.clone());
            }
        }
    }

    pub fn named(&self, name: &str) -> Option<&Architecture> {
        self.by_name.get(name)
    }

    /// A triple may add a version to the name, as `thumbv7m-none-eabi` does.
    pub fn of_triple(&self, triple: &str) -> Option<&Architecture> {
        let first = triple.split('-').next()?;
        (1..=first.len().min(32)).rev().find_map(|length| self.named(first.get(..length)?))
    }

    /// The back end that a folder of tests is named after.
    pub fn of_folder(&self, folder: &str) -> Option<&str> {
        let mut targets = self.by_name.values().map(|architecture| architecture.target.as_str());
        targets.find(|target| target.eq_ignore_ascii_case(folder))
    }
}

/// `x86` in the first `Triple::x86`.
fn enumerator(code: &str) -> Option<&str> {
    code.split_once("Triple::")?.1.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next()
}
