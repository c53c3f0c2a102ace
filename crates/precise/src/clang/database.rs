//! Reads `compile_commands.json` into units.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::flags::Flags;
use super::mounts::Mounts;
use super::{Build, Error, Key, record};

/// Bounds the work on response files that name each other.
const MAX_RESPONSE_FILES: usize = 64;

/// One source file, compiled one way.
pub struct Unit {
    /// In the project.
    pub path: String,
    pub file: PathBuf,
    pub flags: Flags,
    /// Where its record is stored. It changes with the flags.
    pub key: Key,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The wanted units in the C family of languages, in path order.
pub fn read_units(build: &Build, mounts: &Mounts) -> Result<Vec<Unit>, Error> {
    let refuse = |reason: String| Error::Database { path: build.database.to_owned(), reason };
    let database = std::path::absolute(build.database).map_err(|error| refuse(error.to_string()))?;
    let bytes = fs::read(&database).map_err(|error| refuse(error.to_string()))?;
    let entries: Vec<Entry> = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .map_err(|error| refuse(format!("it is not a compilation database: {error}")))?;

    let mut units = Vec::new();
    for entry in entries {
        let directory = database.parent().unwrap_or(&database).join(entry.directory);
        let file = directory.join(entry.file);
        let Some(path) = mounts.project_path(&file).filter(|path| (build.wants_unit)(path)) else { continue };
        let Some(words) = entry.arguments.or_else(|| entry.command.as_deref().map(split_words)) else {
            return Err(refuse(format!("the entry for {path} has neither \"command\" nor \"arguments\"")));
        };
        let words = expand_response_files(words, &directory);
        if let Some(flags) = Flags::from_command(&words, directory, &file, mounts) {
            units.push(Unit { key: record::key_of(&(&file, &flags, mounts)), path, file, flags });
        }
    }
    units.sort_by(|a, b| (&a.path, a.key).cmp(&(&b.path, b.key)));
    units.dedup_by_key(|unit| unit.key);
    Ok(units)
}

/// Splits as a shell would, and expands nothing.
pub fn split_words(command: &str) -> Vec<String> {
    // On Windows a backslash parts folders, and escapes only a quote.
    let command = if cfg!(windows) { &command.replace('\\', r"\\").replace(r#"\\""#, r#"\""#) } else { command };
    shlex::Shlex::new(&command.replace("\r\n", "\n")).collect()
}

/// A response file that cannot be read counts as empty: build tools often make them only while they compile.
fn expand_response_files(mut pending: Vec<String>, directory: &Path) -> Vec<String> {
    let mut words = Vec::new();
    let mut files_read = 0;
    pending.reverse();
    while let Some(word) = pending.pop() {
        match word.strip_prefix('@').map(|name| directory.join(name)) {
            Some(file) if files_read < MAX_RESPONSE_FILES && file.is_file() => {
                files_read += 1;
                pending.extend(split_words(&fs::read_to_string(file).unwrap_or_default()).into_iter().rev());
            }
            Some(_) => {}
            None => words.push(word),
        }
    }
    words
}
