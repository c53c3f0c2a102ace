use std::path::Path;
use std::sync::OnceLock;

use encoding_rs::Encoding;
use symtrail_lang::Language;
use symtrail_outline::MacroRow;
use symtrail_precise::scip::IndexFile;
use symtrail_protocol::{Options, given_values};
use symtrail_query::Globs;

use crate::analysis::Analyser;
use crate::decode::DeclaredEncoding;
use crate::error::{Error, Result};
use crate::paths::expand_home;

type List = Option<Vec<String>>;

/// [`Options`], ready to be asked about paths.
pub struct FileRules {
    exclude: Globs,
    include: Globs,
    encodings: Vec<(Option<Globs>, &'static Encoding)>,
    types: Vec<(Option<Globs>, Language)>,
    pub macros: Vec<MacroRow>,
    /// Made on first need, since most scans read no file.
    analyser: OnceLock<Analyser>,
}

impl FileRules {
    pub fn new(options: &Options) -> Result<FileRules> {
        let encoding = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                format!("`{label}` is not an encoding; use a WHATWG label such as latin1, gbk, shift_jis or utf-16le")
            })
        };
        let language = |name: &str| Language::from_name(name).ok_or_else(|| crate::error::unknown_language(name));
        Ok(FileRules {
            exclude: Globs::new(&given_values(&options.exclude))?,
            include: Globs::new(&given_values(&options.include))?,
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
    let parsed = given_values(list).into_iter().map(|assignment| {
        let (glob, value) = assignment.rsplit_once('=').map_or((None, assignment), |(glob, value)| (Some(glob), value));
        let glob = glob.map(|glob| Globs::new(&[glob.trim()])).transpose()?;
        Ok((glob, parse(value.trim()).map_err(Error::Invalid)?))
    });
    parsed.collect()
}

/// The last glob that covers the path wins, and then the file's `own` value. A value with no glob is for all other
/// files.
fn assigned<T: Copy>(assignments: &[(Option<Globs>, T)], path: &[u8], own: Option<T>) -> Option<T> {
    let by_glob = assignments.iter().rfind(|(glob, _)| glob.as_ref().is_some_and(|glob| glob.covers(path)));
    let for_others = || assignments.iter().rfind(|(glob, _)| glob.is_none()).map(|(_, value)| *value);
    by_glob.map(|(_, value)| *value).or(own).or_else(for_others)
}

/// Refuses what a compiler could never use, so that it is not remembered.
pub fn check_compiler_input(options: &Options) -> Result<()> {
    options.unit_globs()?;
    if let Some(database) = options.database().filter(|database| !database.is_file()) {
        let cause = "it is not a file; name the compile_commands.json itself";
        return Err(Error::Invalid(format!("cannot use {}: {cause}", database.display())));
    }
    let scip = options.scip_index().map(|path| IndexFile::read(path)?.decode());
    scip.transpose().map(drop).map_err(|error| Error::Invalid(error.to_string()))
}

/// The same options, with each path found from `folder` and made absolute.
pub fn anchored(options: &Options, folder: &Path) -> Result<Options> {
    let anchor = |written: &String| {
        let fault = |cause: &dyn std::fmt::Display| Error::Invalid(format!("cannot use {written}: {cause}"));
        let path = (!written.is_empty()).then(|| dunce::canonicalize(folder.join(expand_home(written.as_ref()))));
        let path = path.transpose().map_err(|error| fault(&error))?.unwrap_or_default();
        path.into_os_string().into_string().map_err(|_| fault(&"its path is not UTF-8"))
    };
    let [generated, compile_commands, scip] = [&options.generated, &options.compile_commands, &options.scip]
        .map(|path| path.as_ref().map(anchor).transpose());
    let (generated, compile_commands, scip) = (generated?, compile_commands?, scip?);
    let refuses_build_folder = generated.as_deref() == Some("");
    Ok(Options { generated, refuses_build_folder, compile_commands, scip, ..options.clone() })
}
