//! Finds matches: the index admits blocks, and the stored text decides.
//!
//! `condition` compiles a query into a tree of `term`s, and a `tester` puts it to one file at a time: each term
//! becomes a `probe`, which a `reader` runs over the blocks that it needs. `rank_order` orders the files that pass,
//! and `grep` takes them in path order. `lines` turns matches into lines.

mod candidates;
mod condition;
mod deadline;
mod facets;
mod grep;
mod history;
mod lines;
mod locals;
mod name_lines;
mod ordered;
mod overview;
mod phrase;
mod probe;
mod rank_order;
mod ranked;
mod reader;
mod rows;
mod sorted;
mod suggest;
mod term;
mod tester;

use std::borrow::Cow;
use std::ops::ControlFlow;

use bstr::ByteSlice;
use symtrail_index::{Entry, Position};

pub use candidates::Candidates;
pub use condition::unknown_language;
pub use deadline::Deadline;
pub use facets::Facets;
pub use grep::{GrepOutput, GrepRequest};
pub use history::CACHES as HISTORY_CACHES;
pub use lines::{LineMatch, MAX_LINE_CHARS, note_enclosing};
pub use name_lines::{lines_in, lines_of_names};
pub use ordered::for_each_ordered;
pub use overview::{Evidence, Fit, Group, Overview};
pub use rank_order::Standing;
pub use ranked::{PageRequest, SearchPage};
pub use reader::{Reader, Stretch};
pub use rows::{FileRow, LineRow};
pub use sorted::Order;
pub use suggest::{FoundFile, FoundFiles, Sample, Suggestion, Suggestions, Wanted, kind_words};

use crate::file_info::FileInfo;
use crate::view::Indexed;
use crate::{Error, Result, View};

/// How many unread files an incomplete answer names.
const UNREAD_NAMED: usize = 5;

#[derive(Clone, Debug)]
pub struct FileMatch {
    pub project: String,
    pub path: Vec<u8>,
    /// In line order. There are none if the file matched by its path alone.
    pub lines: Vec<LineMatch>,
    /// How many more lines match.
    pub more_lines: usize,
}

/// Takes each file of an answer in order, and may end the search.
pub type SearchSink<'a> = dyn FnMut(FileMatch) -> ControlFlow<()> + 'a;

/// One file of one project.
#[derive(Clone, Copy)]
pub struct File<'a> {
    project: &'a Indexed<'a>,
    pub entry: Entry<'a>,
    pub info: FileInfo,
}

impl<'a> File<'a> {
    /// `None` for an entry that is not a file.
    pub fn at(project: &'a Indexed<'a>, position: Position) -> Result<Option<File<'a>>> {
        let file = project.catalogue.entry(position)?.map(|entry| File::new(project, entry));
        Ok(file.filter(|file| file.info.kind.is_file()))
    }

    pub fn new(project: &'a Indexed<'a>, entry: Entry<'a>) -> File<'a> {
        File { project, entry, info: FileInfo::of(&entry.record) }
    }

    fn with_lines(&self, lines: Vec<LineMatch>, more_lines: usize) -> FileMatch {
        let (project, path) = (self.project.name.to_owned(), self.entry.path.to_vec());
        FileMatch { project, path, lines, more_lines }
    }
}

/// The projects that a search can read, and in words what it cannot.
pub struct Coverage<'a> {
    pub projects: Vec<Indexed<'a>>,
    pub incomplete: Vec<String>,
}

impl<'a> Coverage<'a> {
    pub fn new(view: &'a View, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Coverage<'a>> {
        let mut coverage = Coverage { projects: Vec::new(), incomplete: Vec::new() };
        for name in names {
            let name = name.as_ref();
            let indexed = view.indexed(name)?;
            coverage.incomplete.extend(view.caveat(name, indexed.is_some()));
            coverage.projects.extend(indexed);
        }
        Ok(coverage)
    }

    /// For an answer that needs outlines.
    pub fn note_old_analyses(&mut self) {
        let old = self.projects.iter().filter(|project| !project.has_current_analyses);
        self.incomplete.extend(old.map(|project| {
            format!("the outlines of project {} are from another version; run `symtrail index`", project.name)
        }));
    }

    /// Names the files and folders that could not be read, where they might have held a match.
    pub fn note_unread(&mut self, might_match: impl Fn(&File) -> bool) -> Result<()> {
        let mut unread = Vec::new();
        for project in &self.projects {
            let files = project.catalogue.noted()?.into_iter().map(|entry| File::new(project, entry));
            // Only an empty answer mentions these, since trees keep such files as test data.
            let files = files.filter(|file| !file.info.may_be_wide_text);
            unread.extend(files.filter(&might_match).map(|File { entry, .. }| (project.name, entry)));
        }
        for (project, entry) in unread.iter().take(UNREAD_NAMED) {
            let fate = match FileInfo::of(&entry.record) {
                FileInfo { is_away: true, .. } => "may be out of date",
                FileInfo { has_unread_rules: true, .. } => "was not searched in full",
                _ => "was not searched",
            };
            self.incomplete.push(format!("{project}/{} {fate}: {}", entry.path.as_bstr(), entry.detail.as_bstr()));
        }
        if unread.len() > UNREAD_NAMED {
            let more = unread.len() - UNREAD_NAMED;
            self.incomplete.push(format!("{more} more files were not searched; `symtrail status --all` lists them"));
        }
        Ok(())
    }
}

/// Running out of time is no error: what was found stands, and the answer says that it is incomplete.
pub fn note_time_out(outcome: Result<()>, deadline: &Deadline, incomplete: &mut Vec<String>) -> Result<bool> {
    let is_timed_out = matches!(outcome, Err(Error::TimedOut));
    if is_timed_out {
        deadline.record_time_out();
        let seconds = deadline.limit.as_secs_f64();
        incomplete
            .push(format!("the search stopped at its time limit of {seconds} s, so some files were not searched"));
    } else {
        outcome?;
    }
    Ok(is_timed_out)
}

/// Stored text is UTF-8, so this only checks it.
fn as_str(text: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(text).0
}

pub fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| as_str(error.as_bytes()).into_owned())
}
