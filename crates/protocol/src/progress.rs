//! How far an update has come.

use serde::{Deserialize, Serialize};

/// What an update is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Nothing.
    #[default]
    Idle,
    /// Waiting for another writer, whose own phase is not known.
    Waiting,
    /// Verifying the index's checksums.
    Checking,
    /// Comparing a tree with the index.
    Listing,
    /// Reading and analysing files.
    Reading,
    /// Writing the tables for what was read.
    Writing,
    /// Merging segments.
    Compacting,
    /// Parsing translation units with clang.
    Compiling,
    /// Merging what clang found in each unit.
    Merging,
    /// Listing and fetching repositories from other machines.
    Fetching,
}

/// An update's progress at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgressReport {
    /// What is being done.
    pub phase: Phase,
    /// The projects that it is being done for.
    pub projects: Vec<String>,
    /// In translation units while compiling, and otherwise in bytes.
    pub done: u64,
    /// In the same measure as `done`.
    pub total: u64,
    /// Whether this is the progress of another writer, which the update is waiting for.
    pub is_of_other_writer: bool,
}

impl ProgressReport {
    /// How much of the phase is done, from 0 to 100.
    pub fn percent(&self) -> u64 {
        (self.done * 100).checked_div(self.total).unwrap_or(0).min(100)
    }

    /// The label, with a percentage where there is one: `Reading llvm, 40% done`.
    pub fn summary(&self) -> String {
        match self.phase {
            Phase::Reading => format!("{}, {}% done", self.label(), self.percent()),
            _ => self.label(),
        }
    }

    /// What is happening, such as `Reading llvm`.
    pub fn label(&self) -> String {
        let subject = match &self.projects[..] {
            [only] => only.clone(),
            several => format!("{} projects", several.len()),
        };
        let activity = match self.phase {
            // A label is asked for only while a project is out of date, so a scan is about to start.
            Phase::Idle => "Looking for changes".to_owned(),
            Phase::Waiting => "Waiting for another writer".to_owned(),
            Phase::Checking => "Checking the index".to_owned(),
            Phase::Listing => format!("Listing {subject}"),
            Phase::Reading => format!("Reading {subject}"),
            Phase::Writing => format!("Writing {subject}"),
            Phase::Fetching => "Fetching repositories".to_owned(),
            Phase::Compacting => "Compacting the index".to_owned(),
            Phase::Compiling => format!("Parsing {subject} with clang"),
            Phase::Merging => format!("Merging the compiler's facts about {subject}"),
        };
        if self.is_of_other_writer { activity + " (in another process)" } else { activity }
    }
}
