//! What the follower knows of one project.

use std::time::Instant;

use crate::projects::ProjectSettings;
use crate::source::Focus;

pub struct Project {
    pub settings: ProjectSettings,
    /// Where to look next.
    pub due: Option<Focus>,
    /// Where the changes lie that are only in memory. Each later look must find them again.
    pub unstored: Option<Focus>,
    pub phase: Phase,
    pub obstacle: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Not watched yet, nor known to be current.
    New,
    Building,
    Following,
    /// Another writer has stored it, and may have found folders that are not watched yet.
    Overtaken,
    Resting(Instant),
}

impl Project {
    pub fn due_in(&mut self, folder: &[u8]) {
        self.look_at(Focus::Folders([folder.to_vec()].into()));
    }

    pub fn look_at(&mut self, focus: Focus) {
        match &mut self.due {
            Some(due) => due.widen(focus),
            due => *due = Some(focus),
        }
    }
}
