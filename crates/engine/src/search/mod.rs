//! Finds matches: the index admits blocks, and the stored text decides.
//!
//! `condition` compiles a query into a tree of `term`s, and a `tester` puts it to one file at a time: each term
//! becomes a `probe`, which a `reader` runs over the blocks that it needs. `rank_order` orders the files that pass,
//! and `grep` takes them in path order. `lines` turns matches into lines.

mod condition;
mod facets;
mod grep;
mod history;
mod lines;
mod locals;
mod name_lines;
mod ordered;
mod overview;
mod phrase;
mod places;
mod probe;
mod rank_order;
mod ranked;
mod reader;
mod shortlist;
mod sorted;
mod suggest;
mod term;
mod tester;

use bstr::ByteSlice;
use symtrail_protocol::{Cancel, Location, UNREAD_NAMED, Warning};

use crate::error::{Error, Result};
use crate::indexed_file::File;
use crate::view::{Indexed, View};

pub use facets::merge_facets;
pub use lines::note_enclosing;
pub use name_lines::{lines_in, lines_of_names};
pub use ordered::for_each_ordered;
pub use places::merge_places;
pub use reader::{Stretch, TextReader};
pub use suggest::slips_between;

use crate::file_info::FileInfo;

/// The projects that a search can read, and in words what it cannot.
pub struct Coverage<'a> {
    pub projects: Vec<Indexed<'a>>,
    pub incomplete: Vec<Warning>,
}

impl<'a> Coverage<'a> {
    pub fn new(view: &'a View, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Coverage<'a>> {
        let mut coverage = Coverage { projects: Vec::new(), incomplete: Vec::new() };
        for name in names {
            let name = name.as_ref();
            let indexed = view.indexed(name)?;
            coverage.incomplete.extend(view.warning_about(name, indexed.is_some()));
            coverage.projects.extend(indexed);
        }
        Ok(coverage)
    }

    /// For an answer that needs outlines.
    pub fn note_old_analyses(&mut self) {
        let old = self.projects.iter().filter(|project| !project.has_current_analyses);
        self.incomplete.extend(old.map(|project| Warning::OldOutlines(project.name.to_owned())));
    }

    /// Names the files and folders that could not be read, where they might have held a match.
    pub fn note_unread(&mut self, might_match: impl Fn(&File) -> bool) -> Result<()> {
        let mut unread = Vec::new();
        for project in &self.projects {
            let files = project.catalogue.with_read_errors()?.into_iter().map(|entry| File::new(project, entry));
            // Only an empty answer mentions these, since trees keep such files as test data.
            let files = files.filter(|file| !file.info.may_be_wide_text);
            unread.extend(files.filter(&might_match).map(|File { entry, .. }| (project.name, entry)));
        }
        for (project, entry) in unread.iter().take(UNREAD_NAMED) {
            let (location, cause) = (Location::new(project, entry.path), entry.detail.to_str_lossy().into_owned());
            self.incomplete.push(match FileInfo::of(&entry.record) {
                FileInfo { is_missing: true, .. } => Warning::FolderOutOfDate { location, cause },
                FileInfo { has_unread_rules: true, .. } => Warning::PartlyRead { location, cause },
                _ => Warning::Unread { location, cause },
            });
        }
        if unread.len() > UNREAD_NAMED {
            self.incomplete.push(Warning::MoreUnread(unread.len() - UNREAD_NAMED));
        }
        Ok(())
    }
}

/// Running out of time is no error: what was found stands, and the answer says that it is incomplete.
pub fn note_time_out(outcome: Result<()>, cancel: &Cancel, incomplete: &mut Vec<Warning>) -> Result<bool> {
    let is_timed_out = matches!(outcome, Err(Error::TimedOut));
    if is_timed_out {
        incomplete.push(Warning::SearchTimedOut(cancel.time_limit().unwrap_or_default()));
    } else {
        outcome?;
    }
    Ok(is_timed_out)
}
