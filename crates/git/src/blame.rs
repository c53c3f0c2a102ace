//! Finds the commit that last changed each line. Only committed files are blamed, since on a checked-out file git would
//! run the repository's clean filter.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::repository::read_at_most;
use crate::{BlamedLine, Cancel, LineOrigin, NodeKind, ObjectId, Repository, Result, Subcommand};

const IGNORE_FILE: &str = ".git-blame-ignore-revs";
const MAX_IGNORE_FILE_BYTES: u64 = 4 << 20;

impl Repository {
    /// Returns one entry for each line of the file. Changes by the `ignored` commits are attributed to earlier ones.
    pub fn blame(
        &self,
        commit: &ObjectId,
        path: &[u8],
        ignored: &[ObjectId],
        cancel: &Cancel,
    ) -> Result<Vec<BlamedLine>> {
        let output = self.cached(("blame", commit, path, ignored), &[], || {
            let mut command = self.git(Subcommand::Blame, cancel).arg("--incremental");
            // An id that a shallow clone lacks is skipped in `--ignore-revs-file`, but is an error in `--ignore-rev`.
            let mut list = (!ignored.is_empty()).then(tempfile::NamedTempFile::new).transpose()?;
            if let Some(list) = &mut list {
                list.write_all(&bstr::join("\n", ignored.iter().map(ObjectId::as_str)))?;
                command = command.arg("--ignore-revs-file").arg(list.path());
            }
            command.arg(commit.as_str()).path(path).output()
        })?;
        let lines = parse_blame(&output)
            .into_iter()
            .flat_map(|(numbers, origin)| numbers.map(move |number| BlamedLine { origin: origin.clone(), number }));
        Ok(lines.collect())
    }

    /// Returns the commits that `.git-blame-ignore-revs` lists. The file is read from the work tree if `in_work_tree`
    /// is set and there is one, and otherwise from `commit`.
    pub fn ignored_in_blame(&self, commit: &ObjectId, in_work_tree: bool, cancel: &Cancel) -> Result<Vec<ObjectId>> {
        let list = match self.work_tree().filter(|_| in_work_tree) {
            Some(top) => read_at_most(&top.join(IGNORE_FILE), MAX_IGNORE_FILE_BYTES).unwrap_or_default().into(),
            None => match self.node(commit, IGNORE_FILE.as_bytes(), cancel)? {
                Some(node) if node.kind == NodeKind::File => self.blob(&node.id, cancel)?,
                _ => Arc::default(),
            },
        };
        let ids = list.lines().filter_map(|line| ObjectId::parse(line.split_str("#").next()?.trim_ascii()));
        Ok(ids.filter(|id| id.as_str().len() == commit.as_str().len()).collect())
    }
}

/// Parses `git blame --incremental` into the file's runs of lines, in order. Each run has the line numbers that it had
/// in its own commit.
///
/// An entry is `ID OLD_LINE LINE COUNT`, followed by `KEY VALUE` lines, of which `filename` is the last. Entries come
/// in any order, and only the first entry of a commit has its author and summary.
pub fn parse_blame(output: &[u8]) -> Vec<(Range<u32>, Arc<LineOrigin>)> {
    let mut described: HashMap<&[u8], Arc<LineOrigin>> = HashMap::new();
    let mut lines = output.split_str("\n");
    let mut next_entry = || {
        let [id, old_line, line, count] = lines.next()?.split_str(" ").collect::<Vec<_>>()[..] else { return None };
        let [old_line, line, count] = [old_line, line, count].map(|digits| digits.to_str().ok()?.parse::<u32>().ok());
        let mut origin = match described.get(id) {
            Some(known) => LineOrigin { previous: None, ..LineOrigin::clone(known) },
            None => LineOrigin {
                commit: ObjectId::parse(id)?,
                author: String::new(),
                author_email: String::new(),
                time: 0,
                summary: String::new(),
                path: Vec::new(),
                previous: None,
            },
        };
        origin.path = loop {
            match lines.next()?.split_once_str(" ").unwrap_or_default() {
                (b"author", name) => origin.author = name.to_str_lossy().into_owned(),
                (b"author-mail", [b'<', email @ .., b'>']) => origin.author_email = email.to_str_lossy().into_owned(),
                (b"author-time", seconds) => origin.time = seconds.to_str_lossy().parse().unwrap_or(0),
                (b"summary", summary) => origin.summary = summary.to_str_lossy().into_owned(),
                (b"previous", place) => {
                    let (id, path) = place.split_once_str(" ")?;
                    origin.previous = Some((ObjectId::parse(id)?, unquoted(path)));
                }
                (b"filename", path) => break unquoted(path),
                _ => {}
            }
        };
        let origin = Arc::new(origin);
        described.insert(id, origin.clone());
        Some((line?, old_line?..old_line?.checked_add(count?)?, origin))
    };
    let mut entries: Vec<_> = std::iter::from_fn(&mut next_entry).collect();
    entries.sort_unstable_by_key(|(line, ..)| *line);
    entries.into_iter().map(|(_, numbers, origin)| (numbers, origin)).collect()
}

/// Undoes the C-style quoting that git applies to a path with unusual bytes.
pub(crate) fn unquoted(written: &[u8]) -> Vec<u8> {
    let [b'"', quoted @ .., b'"'] = written else { return written.to_vec() };
    let (mut rest, mut path) = (quoted, Vec::new());
    loop {
        let (byte, after) = match rest {
            [] => return path,
            [b'\\', high @ b'0'..=b'3', middle, low, after @ ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | low & 7, after)
            }
            [b'\\', letter, after @ ..] => (b"abtnvfr".find_byte(*letter).map_or(*letter, |at| 7 + at as u8), after),
            [byte, after @ ..] => (*byte, after),
        };
        path.push(byte);
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_past_the_last_line_number_ends_the_blame() {
        let entry = |numbers: &str| format!("{} {numbers}\nfilename a\n", "a".repeat(40));
        let runs = parse_blame((entry("7 1 2") + &entry("4294967295 3 1")).as_bytes());
        assert!(matches!(&runs[..], [(Range { start: 7, end: 9 }, _)]));
    }

    #[test]
    fn quoted_names_come_back_as_bytes() {
        assert_eq!(unquoted(b"plain name.c"), b"plain name.c");
        assert_eq!(unquoted(br#""a\tb\n\"c\"\\\001""#), b"a\tb\n\"c\"\\\x01");
    }
}
