//! Which commit last changed each line. git is only ever asked about a commit: on a checked-out file it would run the
//! repository's clean filter.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::repository::read_at_most;
use crate::{Cancel, NodeKind, ObjectId, Repository, Result, Subcommand};

const IGNORE_FILE: &str = ".git-blame-ignore-revs";
const MAX_IGNORE_FILE_BYTES: u64 = 4 << 20;

/// A commit, and the name that the file had in it.
#[derive(Clone, Debug)]
pub struct LineOrigin {
    pub commit: ObjectId,
    pub author: String,
    /// In seconds since 1970.
    pub time: i64,
    pub summary: String,
    pub path: Vec<u8>,
    /// The commit and the name of the file just before, unless the file began here.
    pub previous: Option<(ObjectId, Vec<u8>)>,
}

#[derive(Clone, Debug)]
pub struct BlamedLine {
    pub origin: Arc<LineOrigin>,
    /// Its number in that commit, from 1.
    pub number: u32,
}

impl Repository {
    /// One entry for each line of the file. What the `ignored` commits changed is put down to earlier ones.
    pub fn blame(
        &self,
        commit: &ObjectId,
        path: &[u8],
        ignored: &[ObjectId],
        cancel: &Cancel,
    ) -> Result<Vec<BlamedLine>> {
        let output = self.remembered(("blame", commit, path, ignored), &[], || {
            let mut command = self.git(Subcommand::Blame, cancel).arg("--incremental");
            // From a file, git passes over an id that a shallow clone lacks. As an argument, that is an error.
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

    /// The commits that `.git-blame-ignore-revs` lists: in the work tree if that is asked for and there is one, or
    /// else in `commit`.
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

/// Each entry is `ID OLD_LINE LINE COUNT`, then `KEY VALUE` lines that end with `filename`. Entries come in no order,
/// and only a commit's first one describes it. The result is the file's runs of lines in order, by their old numbers.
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
                time: 0,
                summary: String::new(),
                path: Vec::new(),
                previous: None,
            },
        };
        origin.path = loop {
            match lines.next()?.split_once_str(" ").unwrap_or_default() {
                (b"author", name) => origin.author = name.to_str_lossy().into_owned(),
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

/// git writes a name with odd bytes as a C string.
fn unquoted(written: &[u8]) -> Vec<u8> {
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
