use std::path::Path;
use std::sync::OnceLock;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use symtrail_lang::Language;
use symtrail_outline::MacroRow;
use symtrail_precise::scip::IndexFile;
use symtrail_query::Globs;

use super::register::expand_home;
use crate::analysis::Analyser;
use crate::source::DeclaredEncoding;
use crate::{Error, Result};

/// Which files a project has and how they are read. `None` leaves an option as it was remembered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub exclude: Option<Vec<String>>,
    pub include: Option<Vec<String>>,
    /// `LABEL` or `GLOB=LABEL`.
    pub encoding: Option<Vec<String>>,
    /// Branches, tags, commits and globs, which are indexed in place of the folder.
    pub rev: Option<Vec<String>>,
    /// `GLOB=LANGUAGE`.
    pub types: Option<Vec<String>>,
    /// Macros that define names, besides the built-in ones.
    pub macros: Option<Vec<MacroRow>>,
    /// A build folder. Once they are remembered, this and the other paths are absolute.
    pub generated: Option<String>,
    /// Whether the user gave an empty `generated`, which also turns off its default, the database's folder.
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
    pub(crate) fn build_folder(&self, root: &Path) -> Option<&Path> {
        let default = self.database().and_then(Path::parent).filter(|folder| !root.starts_with(folder));
        path(&self.generated).or(default).filter(|_| !self.refuses_build_folder)
    }

    pub(crate) fn database(&self) -> Option<&Path> {
        path(&self.compile_commands)
    }

    pub(crate) fn scip_index(&self) -> Option<&Path> {
        path(&self.scip)
    }

    pub(crate) fn names_compiler_input(&self) -> bool {
        self.database().or(self.scip_index()).is_some()
    }

    pub(crate) fn unit_globs(&self) -> Result<Globs> {
        Ok(Globs::new(&values(&self.units))?)
    }

    /// Refuses what a compiler could never use, so that it is not remembered.
    pub(crate) fn check_compiler_input(&self) -> Result<()> {
        self.unit_globs()?;
        if let Some(database) = self.database().filter(|database| !database.is_file()) {
            let cause = "it is not a file; name the compile_commands.json itself";
            return Err(Error::Invalid(format!("cannot use {}: {cause}", database.display())));
        }
        let scip = self.scip_index().map(|path| IndexFile::read(path)?.decode());
        scip.transpose().map(drop).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// The same options, with each path found from `folder` and made absolute.
    pub(crate) fn anchored(&self, folder: &Path) -> Result<Options> {
        let anchor = |written: &String| {
            let fault = |cause: &dyn std::fmt::Display| Error::Invalid(format!("cannot use {written}: {cause}"));
            let path = (!written.is_empty()).then(|| dunce::canonicalize(folder.join(expand_home(written.as_ref()))));
            let path = path.transpose().map_err(|error| fault(&error))?.unwrap_or_default();
            path.into_os_string().into_string().map_err(|_| fault(&"its path is not UTF-8"))
        };
        let [generated, compile_commands, scip] =
            [&self.generated, &self.compile_commands, &self.scip].map(|path| path.as_ref().map(anchor).transpose());
        let (generated, compile_commands, scip) = (generated?, compile_commands?, scip?);
        let refuses_build_folder = generated.as_deref() == Some("");
        Ok(Options { generated, refuses_build_folder, compile_commands, scip, ..self.clone() })
    }

    pub(crate) fn revisions(&self) -> Vec<&str> {
        values(&self.rev)
    }

    /// What comes from a build is true of the checkout alone.
    pub(crate) fn for_a_revision(&self) -> Options {
        let Options { exclude, include, encoding, types, macros, .. } = self.clone();
        Options { exclude, include, encoding, types, macros, ..Options::default() }
    }

    /// Every option set to nothing.
    pub(crate) fn cleared() -> Options {
        let none = Some(Vec::new());
        Options {
            exclude: none.clone(),
            include: none.clone(),
            encoding: none.clone(),
            rev: none.clone(),
            types: none.clone(),
            macros: Some(Vec::new()),
            generated: Some(String::new()),
            refuses_build_folder: false,
            compile_commands: Some(String::new()),
            units: none,
            scip: Some(String::new()),
        }
    }

    /// Each option that `newer` gives takes the place of this one's.
    pub(crate) fn replaced_by(&self, newer: &Options) -> Options {
        self.combined(newer, false)
    }

    pub(crate) fn extended_by(&self, more: &Options) -> Options {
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
            generated: newer.generated.clone().or(self.generated.clone()),
            refuses_build_folder: if newer.generated.is_some() { newer } else { self }.refuses_build_folder,
            compile_commands: newer.compile_commands.clone().or(self.compile_commands.clone()),
            units: combine(&self.units, &newer.units, keeps_old),
            scip: newer.scip.clone().or(self.scip.clone()),
        }
    }
}

type List = Option<Vec<String>>;

/// An empty value stands for none, which is how the command line clears an option.
fn values(list: &List) -> Vec<&str> {
    list.iter().flatten().map(String::as_str).filter(|value| !value.is_empty()).collect()
}

fn path(written: &Option<String>) -> Option<&Path> {
    written.as_deref().filter(|path| !path.is_empty()).map(Path::new)
}

/// [`Options`], ready to be asked about paths.
pub struct FileRules {
    exclude: Globs,
    include: Globs,
    encodings: Vec<(Option<Globs>, &'static Encoding)>,
    types: Vec<(Option<Globs>, Language)>,
    pub macros: Vec<MacroRow>,
    /// Made on first need, since most looks read no file.
    analyser: OnceLock<Analyser>,
}

impl FileRules {
    pub fn new(options: &Options) -> Result<FileRules> {
        let encoding = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                format!("`{label}` is not an encoding; use a WHATWG label such as latin1, gbk, shift_jis or utf-16le")
            })
        };
        let language = |name: &str| Language::from_name(name).ok_or_else(|| crate::search::unknown_language(name));
        Ok(FileRules {
            exclude: Globs::new(&values(&options.exclude))?,
            include: Globs::new(&values(&options.include))?,
            encodings: assignments(&options.encoding, encoding)?,
            types: assignments(&options.types, language)?,
            macros: options.macros.clone().unwrap_or_default(),
            analyser: OnceLock::new(),
        })
    }

    pub fn analyser(&self) -> &Analyser {
        self.analyser.get_or_init(|| Analyser::new(&self.macros))
    }

    pub fn may_exclude(&self) -> bool {
        !(self.exclude.is_empty() && self.include.is_empty())
    }

    /// Assumes that the folder which holds `path` is not excluded.
    pub fn excludes(&self, path: &[u8], is_folder: bool) -> bool {
        self.exclude.names(path, is_folder) || !(is_folder || self.include.is_empty() || self.include.covers(path))
    }

    /// What git's attributes declare for a file yields to a glob, and outranks an encoding for all other files.
    pub fn encoding(&self, path: &[u8], declared: DeclaredEncoding) -> &'static Encoding {
        assigned(&self.encodings, path, declared).unwrap_or(encoding_rs::UTF_8)
    }

    pub fn sets_encodings(&self) -> bool {
        !self.encodings.is_empty()
    }

    pub fn language(&self, path: &[u8]) -> Option<Language> {
        assigned(&self.types, path, None)
    }
}

fn assignments<T>(list: &List, parse: impl Fn(&str) -> Result<T, String>) -> Result<Vec<(Option<Globs>, T)>> {
    let parsed = values(list).into_iter().map(|assignment| {
        let (glob, value) = assignment.rsplit_once('=').map_or((None, assignment), |(glob, value)| (Some(glob), value));
        let glob = glob.map(|glob| Globs::new(&[glob.trim()])).transpose()?;
        Ok((glob, parse(value.trim()).map_err(Error::Invalid)?))
    });
    parsed.collect()
}

/// The last glob that covers the path wins, and then the file's `own` value. A value with no glob is for all other files.
fn assigned<T: Copy>(assignments: &[(Option<Globs>, T)], path: &[u8], own: Option<T>) -> Option<T> {
    let by_glob = assignments.iter().rfind(|(glob, _)| glob.as_ref().is_some_and(|glob| glob.covers(path)));
    let for_others = || assignments.iter().rfind(|(glob, _)| glob.is_none()).map(|(_, value)| *value);
    by_glob.map(|(_, value)| *value).or(own).or_else(for_others)
}
