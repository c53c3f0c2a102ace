use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use symtrail_engine::{Cancel, Error, ProgressReport, Result, Settings, View};

/// Where answers come from.
pub trait Source: Send + Sync {
    /// Holds only the projects that may be asked about.
    fn settings(&self) -> Result<Settings>;

    /// As [`Source::settings`], for a call that names these paths or targets.
    fn settings_for(&self, _paths: &[&str]) -> Result<Settings> {
        self.settings()
    }

    /// What a call covers if it names no project.
    fn usual_projects(&self, settings: &Settings) -> Vec<String> {
        settings.project_names()
    }

    /// A view that has every edit made to `projects` before this call.
    fn view(&self, settings: &Settings, projects: &[String], cancel: &Cancel) -> Result<Arc<View>>;

    /// Without one, no path is ever read as a path on disk.
    fn working_folder(&self) -> Option<&Path> {
        None
    }

    fn time_limit(&self) -> Duration;

    fn repair(&self) {}
}

pub fn not_ready(report: &ProgressReport) -> Error {
    let stage = report.summary();
    Error::Unavailable(format!("The index is not ready, so nothing was searched. {stage}. Make the same call again."))
}
