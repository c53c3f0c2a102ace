//! The one file that says which tables make up the index. Replacing it is what commits a change. It is a checksummed
//! JSON file with the fields below.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Notes;
use crate::compaction::SegmentUsage;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub next_segment: u32,
    pub segments: BTreeMap<u32, SegmentFiles>,
    pub projects: BTreeMap<String, ProjectFiles>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SegmentFiles {
    pub text: TableName,
    pub analyses: TableName,
    pub terms: TableName,
    /// Terms of another version are not read, and the next compaction makes them anew from the text.
    pub terms_version: u32,
    /// `None` until a compaction has counted it. Earlier releases did not write this field.
    #[serde(default)]
    pub usage: Option<SegmentUsage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProjectFiles {
    pub base: TableName,
    pub delta: Option<TableName>,
    pub facts: Option<TableName>,
    /// The segments that the project's files refer to.
    pub segments: Vec<u32>,
    /// Whatever the caller of [`Transaction::annotate`](crate::Transaction::annotate) keeps with the project.
    pub notes: Notes,
}

/// A file in `tables/`. No name is used twice.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TableName {
    pub name: String,
    pub len: u64,
}

impl Manifest {
    pub fn tables(&self) -> impl Iterator<Item = &TableName> {
        let of_segments = self.segments.values().flat_map(|files| [&files.text, &files.analyses, &files.terms]);
        let of_projects =
            self.projects.values().flat_map(|files| [&files.base].into_iter().chain(&files.delta).chain(&files.facts));
        of_segments.chain(of_projects)
    }
}
