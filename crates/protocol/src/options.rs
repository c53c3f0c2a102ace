//! The options that say which files a project has, and how they are read.

use std::path::Path;

use serde::{Deserialize, Serialize};
use symtrail_lang::{MacroRow, WriterRow};
use symtrail_query::{Globs, QueryError};

/// Which files a project has and how they are read. `None` leaves an option as it was remembered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Globs for what to leave out.
    pub exclude: Option<Vec<String>>,
    /// Globs for the only files to take.
    pub include: Option<Vec<String>>,
    /// `LABEL` or `GLOB=LABEL`.
    pub encoding: Option<Vec<String>>,
    /// Branches, tags, commits and globs, which are indexed in place of the folder.
    pub rev: Option<Vec<String>>,
    /// `GLOB=LANGUAGE`.
    pub types: Option<Vec<String>>,
    /// Macros that define names, besides the built-in ones.
    pub macros: Option<Vec<MacroRow>>,
    /// Macros and functions that write to an argument, besides the built-in ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writers: Option<Vec<WriterRow>>,
    /// The architecture whose definitions come first in code that belongs to none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arch: Option<String>,
    /// A build folder. Once they are remembered, this and the other paths are absolute.
    pub generated: Option<String>,
    /// Whether `generated` was set to empty, which also disables its default (the compilation database's folder).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refuses_build_folder: bool,
    /// A compilation database.
    pub compile_commands: Option<String>,
    /// Globs for the units of the database to parse. None means all.
    pub units: Option<Vec<String>>,
    /// A SCIP index.
    pub scip: Option<String>,
}

impl Options {
    /// The default is the compilation database's folder, unless the project's `root` lies in that.
    pub fn build_folder(&self, root: &Path) -> Option<&Path> {
        let default = self.database().and_then(Path::parent).filter(|folder| !root.starts_with(folder));
        path(&self.generated).or(default).filter(|_| !self.refuses_build_folder)
    }

    /// The compilation database, if one is set.
    pub fn database(&self) -> Option<&Path> {
        path(&self.compile_commands)
    }

    /// The SCIP index, if one is set.
    pub fn scip_index(&self) -> Option<&Path> {
        path(&self.scip)
    }

    /// Whether there is any source of compiler facts.
    pub fn names_compiler_input(&self) -> bool {
        self.database().or(self.scip_index()).is_some()
    }

    /// The compiled form of `units`.
    pub fn unit_globs(&self) -> Result<Globs, QueryError> {
        Globs::new(&given_values(&self.units))
    }

    /// The values of `rev`.
    pub fn revisions(&self) -> Vec<&str> {
        given_values(&self.rev)
    }

    /// What comes from a build is true of the checkout alone.
    pub fn for_a_revision(&self) -> Options {
        let Options { exclude, include, encoding, types, macros, writers, arch, .. } = self.clone();
        Options { exclude, include, encoding, types, macros, writers, arch, ..Options::default() }
    }

    /// Every option set to nothing.
    pub fn cleared() -> Options {
        let none = Some(Vec::new());
        Options {
            exclude: none.clone(),
            include: none.clone(),
            encoding: none.clone(),
            rev: none.clone(),
            types: none.clone(),
            macros: Some(Vec::new()),
            writers: Some(Vec::new()),
            arch: Some(String::new()),
            generated: Some(String::new()),
            refuses_build_folder: false,
            compile_commands: Some(String::new()),
            units: none,
            scip: Some(String::new()),
        }
    }

    /// Each option that `newer` gives takes the place of this one's.
    pub fn replaced_by(&self, newer: &Options) -> Options {
        self.combined(newer, false)
    }

    /// As [`Options::replaced_by`], but lists are joined.
    pub fn extended_by(&self, more: &Options) -> Options {
        self.combined(more, true)
    }

    fn combined(&self, newer: &Options, keeps_old: bool) -> Options {
        fn combine<T: Clone>(old: &Option<Vec<T>>, new: &Option<Vec<T>>, keeps_old: bool) -> Option<Vec<T>> {
            let lists = [old.as_ref().filter(|_| keeps_old || new.is_none()), new.as_ref()];
            lists.into_iter().flatten().cloned().reduce(|old, new| [old, new].concat())
        }
        Options {
            exclude: combine(&self.exclude, &newer.exclude, keeps_old),
            include: combine(&self.include, &newer.include, keeps_old),
            encoding: combine(&self.encoding, &newer.encoding, keeps_old),
            rev: combine(&self.rev, &newer.rev, keeps_old),
            types: combine(&self.types, &newer.types, keeps_old),
            macros: combine(&self.macros, &newer.macros, keeps_old),
            writers: combine(&self.writers, &newer.writers, keeps_old),
            arch: newer.arch.clone().or(self.arch.clone()),
            generated: newer.generated.clone().or(self.generated.clone()),
            refuses_build_folder: if newer.generated.is_some() { newer } else { self }.refuses_build_folder,
            compile_commands: newer.compile_commands.clone().or(self.compile_commands.clone()),
            units: combine(&self.units, &newer.units, keeps_old),
            scip: newer.scip.clone().or(self.scip.clone()),
        }
    }
}

/// The values of an option. An empty one stands for none, which is how the command line clears an option.
pub fn given_values(list: &Option<Vec<String>>) -> Vec<&str> {
    list.iter().flatten().map(String::as_str).filter(|value| !value.is_empty()).collect()
}

fn path(written: &Option<String>) -> Option<&Path> {
    written.as_deref().filter(|path| !path.is_empty()).map(Path::new)
}
