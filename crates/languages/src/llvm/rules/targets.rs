//! Which back ends a test is for, and the step from there to their TableGen records.

use symtrail_frontend::Resolution;

use super::Source;
use super::architectures::{Architecture, Architectures};
use crate::llvm::lit::{Run, with_flags};
use crate::llvm::trail::{self, Sort};

impl<'a> Source<'a> {
    /// The records that make `spelling` in the file's back ends.
    pub(super) fn follow(&self, sort: Sort, spelling: &str) -> Resolution {
        self.follow_in(self.targets(), sort, spelling)
    }

    /// The records that make `spelling` in the first of `targets` that has any.
    pub(super) fn follow_in(&self, targets: &[&str], sort: Sort, spelling: &str) -> Resolution {
        let follow = |target| trail::follow(self.session, self.document, target, sort, spelling);
        if targets.is_empty() {
            return follow(None);
        }
        let mut answers = targets.iter().map(|&target| follow(Some(target)));
        answers.find(|answer| !answer.sites.is_empty()).unwrap_or_else(Resolution::unknown)
    }

    /// The back ends that the RUN lines select, or else the file's triple, or else its folder.
    pub(super) fn targets(&self) -> &[&'a str] {
        self.targets.get_or_init(|| self.targets_of(self.test().runs.iter(), || self.default_target()))
    }

    /// The back ends of some of the RUN lines.
    pub(super) fn targets_of_runs<'r>(&self, runs: impl Iterator<Item = &'r Run<'r>>) -> Vec<&'a str> {
        self.targets_of(runs, || self.default_target().or(self.targets().first().copied()))
    }

    fn targets_of<'r>(
        &self,
        runs: impl Iterator<Item = &'r Run<'r>>,
        default: impl FnOnce() -> Option<&'a str>,
    ) -> Vec<&'a str> {
        let mut targets = Vec::new();
        for architecture in runs.filter_map(|run| self.selected_by(run)) {
            if !targets.contains(&architecture.target.as_str()) {
                targets.push(architecture.target.as_str());
            }
        }
        if targets.is_empty() {
            targets.extend(default());
        }
        targets
    }

    /// `-march` overrides the triple, as it does in `llc`.
    fn selected_by(&self, run: &Run) -> Option<&'a Architecture> {
        let values = || run.commands().flat_map(with_flags).filter_map(|(value, flag)| Some((flag?, value.text)));
        let select = |(flag, value)| self.architecture(flag, value);
        values().filter(|(flag, _)| flag.ends_with("arch")).find_map(select).or_else(|| values().find_map(select))
    }

    /// What `-flag=value` selects.
    pub(super) fn architecture(&self, flag: &str, value: &str) -> Option<&'a Architecture> {
        match flag {
            "march" | "arch" => self.architectures().named(value),
            "mtriple" | "triple" | "target" => self.architectures().of_triple(value),
            _ => None,
        }
    }

    fn default_target(&self) -> Option<&'a str> {
        *self.default_target.get_or_init(|| {
            let of_triple = self.triple().and_then(|triple| self.architectures().of_triple(triple));
            of_triple.map(|architecture| architecture.target.as_str()).or_else(|| {
                let path = String::from_utf8_lossy(&self.document.path);
                path.rsplit('/').skip(1).find_map(|folder| self.architectures().of_folder(folder))
            })
        })
    }

    fn triple(&self) -> Option<&'a str> {
        let start = self.is_ir().then(|| memchr::memmem::find(self.text().as_bytes(), b"target triple"))??;
        self.text()[start..].lines().next()?.split('"').nth(1)
    }

    fn architectures(&self) -> &'a Architectures {
        self.session.state::<super::LlvmState>().architectures.get_or_init(|| Architectures::learn(self.session))
    }
}
