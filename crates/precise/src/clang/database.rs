//! Reads `compile_commands.json` into units.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Deserialize;
use symtrail_platform::Stamp;

use super::directives::{directive, included_name};
use super::flags::Flags;
use super::mounts::Mounts;
use super::record::{self, Input};
use super::{Error, UnitKey};
use crate::table::trusted_stamp;

/// Bounds the work on response files that name each other.
const MAX_RESPONSE_FILES: usize = 64;

/// The units of a compilation database.
pub struct Database {
    /// Those that are wanted and in the C family of languages, in path order.
    pub units: Vec<Unit>,
    /// The file's stamp before it was read.
    pub stamp: Stamp,
}

/// One source file, compiled one way.
pub struct Unit {
    /// Its path in the project. A unit of a unity build has those of the sources that it includes. Never empty.
    pub sources: Vec<String>,
    pub file: PathBuf,
    pub flags: Flags,
    /// The flags of its command that are not given to libclang.
    pub dropped_flags: Vec<String>,
    pub response_files: Vec<Input>,
    /// Where its record is stored. It changes with the flags.
    pub key: UnitKey,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// Reads the database at `path`. `wants_unit` is asked about each source's path in the project.
pub fn read(path: &Path, mounts: &Mounts, wants_unit: &dyn Fn(&str) -> bool) -> Result<Database, Error> {
    let refuse = |reason: String| Error::Database { path: path.to_owned(), reason };
    let database = std::path::absolute(path).map_err(|error| refuse(error.to_string()))?;
    let stamp = trusted_stamp(&database, SystemTime::now());
    let bytes = fs::read(&database).map_err(|error| refuse(error.to_string()))?;
    let entries: Vec<Entry> = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .map_err(|error| refuse(format!("it is not a compilation database: {error}")))?;

    let mut units = Vec::new();
    for entry in entries {
        let directory = database.parent().unwrap_or(&database).join(entry.directory);
        let file = directory.join(entry.file);
        let mut sources = sources_of(&file, mounts);
        sources.retain(|path| wants_unit(path));
        let Some(path) = sources.first() else { continue };
        let Some(words) = entry.arguments.or_else(|| entry.command.as_deref().map(split_words)) else {
            return Err(refuse(format!("the entry for {path} has neither \"command\" nor \"arguments\"")));
        };
        let (words, response_files) = expand_response_files(words, &directory);
        if let Some((flags, dropped_flags)) = Flags::from_command(&words, directory, &file, mounts) {
            let key = record::key_of(&(&file, &flags, mounts));
            units.push(Unit { sources, file, flags, dropped_flags, response_files, key });
        }
    }
    units.sort_by(|a, b| (&a.sources[0], a.key).cmp(&(&b.sources[0], b.key)));
    units.dedup_by_key(|unit| unit.key);
    Ok(Database { units, stamp })
}

/// The files of the project that compiling `file` stands for.
///
/// In a unity build, CMake and Meson compile generated files that only include the real sources. Such a file is parsed
/// as a whole, as the compiler does, because its sources may rely on each other.
fn sources_of(file: &Path, mounts: &Mounts) -> Vec<String> {
    let may_be_unity = file.file_name().is_some_and(|name| name.to_string_lossy().contains("unity"));
    let text =
        if may_be_unity && file.is_file() { fs::read_to_string(file).unwrap_or_default() } else { String::new() };
    let included = text.lines().filter_map(directive).filter_map(included_name);
    let included = included.map(|(name, _)| file.parent().unwrap_or(file).join(name));
    let is_source =
        |path: &PathBuf| path.extension().is_some_and(|it| it.to_string_lossy().starts_with(['c', 'C', 'm']));
    let sources: Vec<String> = included.filter(is_source).filter_map(|path| mounts.project_path(&path)).collect();
    if sources.is_empty() { Vec::from_iter(mounts.project_path(file)) } else { sources }
}

/// Splits as a shell would, and expands nothing.
pub fn split_words(command: &str) -> Vec<String> {
    // On Windows a backslash parts folders, and escapes only a quote.
    let command = if cfg!(windows) { &command.replace('\\', r"\\").replace(r#"\\""#, r#"\""#) } else { command };
    shlex::Shlex::new(&command.replace("\r\n", "\n")).collect()
}

/// Returns the words and the response files that they name. A file that cannot be read stays as its `@` word, which is
/// no error, because build tools often make such files only while they compile.
fn expand_response_files(mut pending: Vec<String>, directory: &Path) -> (Vec<String>, Vec<Input>) {
    let (mut words, mut files) = (Vec::new(), Vec::new());
    pending.reverse();
    while let Some(word) = pending.pop() {
        match word.strip_prefix('@').map(|name| directory.join(name)) {
            Some(_) if files.len() >= MAX_RESPONSE_FILES => {}
            Some(file) => {
                files.push(Input::as_on_disk(&file));
                match file.is_file().then(|| fs::read_to_string(&file)) {
                    Some(Ok(text)) => {
                        pending.extend(split_words(text.trim_start_matches('\u{feff}')).into_iter().rev())
                    }
                    _ => words.push(word),
                }
            }
            None => words.push(word),
        }
    }
    (words, files)
}
