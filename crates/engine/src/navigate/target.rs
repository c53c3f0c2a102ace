//! What a navigation question is about.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::{Error, Location, Result};

const MAX_TARGET_BYTES: usize = 16 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// `getOpcode` or `MachineInstr::getOpcode`. If it is the path of an indexed file, it stands for that file.
    Name(String),
    Position(Position),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: TargetFile,
    /// From 1.
    pub line: usize,
    pub column: Column,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetFile {
    Indexed(Location),
    /// A file on disk that no project has, such as a reduced test.
    Outside(PathBuf),
    /// The bytes that a project's file once had. It is read beside the project's other files as they are now.
    Past(Location, Arc<[u8]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// In bytes, from 1.
    Number(usize),
    /// Wherever the line first has this name.
    Name(String),
}

impl TargetFile {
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
    pub(super) fn projects_asked<'a>(&'a self, covered: &'a [String]) -> &'a [String] {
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
            return Ok(Target::Name(name.unwrap_or(written).to_owned()));
        };
        let column = column.parse().map_or_else(|_| Column::Name(column.to_owned()), Column::Number);
        Ok(Target::Position(Position { file: locate(path)?, line, column }))
    }
}

impl Position {
    pub(super) fn offset_in(&self, text: &str) -> Result<usize> {
        let Position { line: number, column, .. } = self;
        let mut starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        let start = number.checked_sub(1).and_then(|before| starts.nth(before)).filter(|start| *start < text.len());
        let start = start.ok_or_else(|| {
            Error::Invalid(format!("there is no line {number}; the file has {}, counted from 1", text.lines().count()))
        })?;
        let line = text[start..].split('\n').next().unwrap_or_default();
        match column {
            Column::Number(column) if (1..=line.len()).contains(column) => {
                Ok(start + line.floor_char_boundary(column - 1))
            }
            Column::Number(column) => Err(Error::Invalid(format!(
                "line {number} has no column {column}; it has {} bytes, counted from 1",
                line.len()
            ))),
            Column::Name(name) => {
                let is_whole = |at: &usize| {
                    !line[..*at].ends_with(is_name_char) && !line[at + name.len()..].starts_with(is_name_char)
                };
                let at = line.match_indices(name.as_str()).map(|(at, _)| at).find(is_whole);
                // Of `A::b` or `%b`, it is the `b` that is meant.
                let last = name.trim_end_matches(|c| !is_name_char(c));
                let last = name
                    .rfind("::")
                    .map_or(0, |at| at + 2)
                    .max(last.len() - last.trim_start_matches(|c| !is_name_char(c)).len());
                at.map(|at| start + at + last)
                    .ok_or_else(|| Error::Invalid(format!("line {number} does not have the name `{name}`")))
            }
        }
    }
}

/// Whether it is absolute or starts with `./` or `../`, so that only the front end knows which file it is.
fn is_path_from_caller(written: &str) -> bool {
    let first = Path::new(written).components().next();
    !matches!(first, Some(Component::Normal(_))) && written.contains(is_name_char) && !written.starts_with('\\')
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The run of name characters round `offset`.
pub fn word_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].trim_end_matches(is_name_char).len();
    &text[start..text.len() - text[offset..].trim_start_matches(is_name_char).len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_told_apart() {
        let parse = |written| Target::parse(written, |path| Ok::<_, Error>(TargetFile::Outside(path.into())));
        let at = |path: &str, line, column| {
            Target::Position(Position { file: TargetFile::Outside(path.into()), line, column })
        };
        for (written, expected) in [
            ("A::b", Target::Name("A::b".into())),
            ("run()", Target::Name("run".into())),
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
