//! What the follower knows of one project.

use std::time::Instant;

use crate::project_settings::ProjectSettings;
use crate::source::Focus;

pub struct FollowedProject {
    pub settings: ProjectSettings,
    /// What to scan next.
    pub due: Option<Focus>,
    /// Where the changes lie that are only in memory. Each later scan must find them again.
    pub unstored: Option<Focus>,
    pub phase: FollowState,
    pub scan_error: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FollowState {
    /// Not watched yet, nor known to be current.
    New,
    Building,
    Following,
    /// Another writer has stored it, and may have found folders that are not watched yet.
    Overtaken,
    Resting(Instant),
}

impl FollowedProject {
    pub fn due_in(&mut self, folder: &[u8]) {
        self.scan_now(Focus::Folders([folder.to_vec()].into()));
    }

    pub fn scan_now(&mut self, focus: Focus) {
        match &mut self.due {
            Some(due) => due.widen(focus),
            due => *due = Some(focus),
        }
    }
}
