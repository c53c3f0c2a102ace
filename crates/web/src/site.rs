use parking_lot::Mutex;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use symtrail_protocol::{CommitId, Connector};

use crate::gate::Gate;
use crate::monitoring::Metrics;

/// What a link escapes in a path.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'@');

pub struct Website {
    pub connect: Connector,
    pub gate: Gate,
    pub metrics: Metrics,
    /// Empty, or such as `/source`.
    pub base: String,
    config_problem: Mutex<Option<String>>,
}

impl Website {
    pub fn new(connect: Connector, base: String) -> Website {
        Website { connect, gate: Gate::new(), metrics: Metrics::new(), base, config_problem: Mutex::default() }
    }

    /// Why the changed config file has not been taken up.
    pub fn config_problem(&self) -> Option<String> {
        self.config_problem.lock().clone()
    }

    pub fn set_config_problem(&self, problem: Option<String>) {
        *self.config_problem.lock() = problem;
    }

    /// The address of a page, such as `xref`, for a file or folder. The bytes of a name survive even if they are not
    /// UTF-8.
    pub fn link(&self, page: &str, project: &str, path: &[u8]) -> String {
        format!("{}/{page}/{}/{}", self.base, escaped(project.as_bytes()), escaped(path))
    }

    pub fn link_at(&self, page: &str, project: &str, path: &[u8], commit: &CommitId) -> String {
        format!("{}?r={commit}", self.link(page, project, path))
    }
}

pub fn escaped(path: &[u8]) -> String {
    percent_encode(path, ESCAPED).to_string()
}

pub fn base_path(written: &str) -> Result<String, String> {
    let parts: Vec<&str> = written.split('/').filter(|part| !part.is_empty()).collect();
    if parts.iter().any(|part| escaped(part.as_bytes()) != *part || part.trim_matches('.').is_empty()) {
        return Err(format!("`{written}` cannot be a base path; use letters, digits, `-`, `_` and `/`, as in /source"));
    }
    Ok(parts.iter().map(|part| format!("/{part}")).collect())
}
