//! What a navigation question is about.

use std::ffi::OsString;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::{Error, Location, Result};

const MAX_TARGET_BYTES: usize = 16 * 1024;

/// What a navigation question is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// `getOpcode` or `MachineInstr::getOpcode`. If it is the path of an indexed file, it stands for that file.
    Name(String),
    /// The name at a place.
    Position(Position),
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The file.
    pub file: TargetFile,
    /// From 1.
    pub line: usize,
    /// Where in the line.
    pub column: Column,
}

/// The file that a [`Position`] is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TargetFile {
    /// A file of a project, as it is now.
    Indexed(Location),
    /// A file on disk that no project has, such as a reduced test.
    Outside {
        /// Its path on disk.
        path: OsString,
        /// The project whose folder it lies in, if that project leaves it out.
        beside: Option<String>,
    },
    /// The bytes that a project's file once had. It is read beside the project's other files as they are now.
    Past(Location, Vec<u8>),
}

/// A place in a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Column {
    /// In bytes, from 1.
    Number(usize),
    /// Wherever the line first has this name.
    Name(String),
}

impl TargetFile {
    /// Its place in a project, if it has one.
    pub fn location(&self) -> Option<&Location> {
        if let TargetFile::Indexed(location) | TargetFile::Past(location, _) = self { Some(location) } else { None }
    }
}

impl Target {
    /// The file of a position.
    pub fn file(&self) -> Option<&TargetFile> {
        if let Target::Position(position) = self { Some(&position.file) } else { None }
    }

    /// A position in a project is put to that project, and any other target to all that are `covered`.
    pub fn projects_asked<'a>(&'a self, covered: &'a [String]) -> &'a [String] {
        self.file().and_then(TargetFile::location).map_or(covered, |own| std::slice::from_ref(&own.project))
    }

    /// A name, `PATH`, `PATH:LINE:COLUMN` or `PATH:LINE:NAME`. `locate` says which file `PATH` is.
    pub fn parse<E: From<Error>>(
        written: &str,
        locate: impl FnOnce(&str) -> Result<TargetFile, E>,
    ) -> Result<Target, E> {
        let written = written.trim();
        if written.is_empty() || written.len() > MAX_TARGET_BYTES {
            return Err(Error::Invalid(format!(
                "a target is a name or PATH:LINE:COLUMN, of 1 to {MAX_TARGET_BYTES} bytes"
            ))
            .into());
        }
        // A compiler's message ends a place with a colon. The path may hold colons too, as `C:\a.c` does.
        let place = written.strip_suffix(':').unwrap_or(written);
        let numbered = place.rmatch_indices(':').find_map(|(at, _)| {
            let (line, column) = place[at + 1..].split_once(':')?;
            Some((&place[..at], line.parse().ok()?, column)).filter(|_| at > 0)
        });
        let Some((path, line, column)) = numbered else {
            if place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<usize>().is_ok()) {
                return Err(Error::Invalid(format!(
                    "`{written}` lacks a column; write PATH:LINE:COLUMN or PATH:LINE:NAME"
                ))
                .into());
            }
            if is_path_from_caller(written)
                && let Ok(file) = locate(written)
            {
                let Some(Location { project, path }) = file.location() else {
                    let message = format!("`{written}` is a file that no project has; write PATH:LINE:NAME");
                    return Err(Error::Invalid(message).into());
                };
                return Ok(Target::Name(format!("{project}/{}", String::from_utf8_lossy(path))));
            }
            let name = written.strip_suffix("()").filter(|name| !name.is_empty() && !name.ends_with("operator"));
            let name = name.unwrap_or(written);
            // As IR writes a global, and Python or Java a decorator.
            let name = name
                .strip_prefix('@')
                .filter(|rest| rest.starts_with(is_name_char) && !rest.contains('/'))
                .unwrap_or(name);
            return Ok(Target::Name(name.to_owned()));
        };
        let column = column.parse().map_or_else(|_| Column::Name(column.to_owned()), Column::Number);
        Ok(Target::Position(Position { file: locate(path)?, line, column }))
    }
}

/// Whether it is absolute or starts with `./` or `../`, so that only the front end knows which file it is.
fn is_path_from_caller(written: &str) -> bool {
    let first = Path::new(written).components().next();
    !matches!(first, Some(Component::Normal(_))) && written.contains(is_name_char) && !written.starts_with('\\')
}

/// Whether the character can be part of a name.
pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each offset at which `text` has `name`, and not as a part of a longer one.
pub fn name_offsets(text: &str, name: &str) -> impl Iterator<Item = usize> {
    let is_whole =
        |at: &usize| !text[..*at].ends_with(is_name_char) && !text[at + name.len()..].starts_with(is_name_char);
    text.match_indices(name).map(|(at, _)| at).filter(is_whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_told_apart() {
        let parse = |written| {
            Target::parse(written, |path| Ok::<_, Error>(TargetFile::Outside { path: path.into(), beside: None }))
        };
        let at = |path: &str, line, column| {
            Target::Position(Position { file: TargetFile::Outside { path: path.into(), beside: None }, line, column })
        };
        for (written, expected) in [
            ("A::b", Target::Name("A::b".into())),
            ("run()", Target::Name("run".into())),
            ("@llvm.trap", Target::Name("llvm.trap".into())),
            ("A::operator()", Target::Name("A::operator()".into())),
            ("a.c:3:5", at("a.c", 3, Column::Number(5))),
            ("a.c:3:5:", at("a.c", 3, Column::Number(5))),
            (r"C:\a.c:3:5", at(r"C:\a.c", 3, Column::Number(5))),
            ("x:1:y.c:3:A::b", at("x:1:y.c", 3, Column::Name("A::b".into()))),
        ] {
            assert_eq!(parse(written).unwrap(), expected, "{written}");
        }
        assert!(parse("a.c:3").unwrap_err().to_string().contains("lacks a column"));
    }
}
