//! The menu that leads from a file to the same file in other indexed revisions.

use symtrail_protocol::{ListOtherRevisions, Location, OtherRevision};

use super::Link;
use crate::request::Request;
use crate::site::escaped;

pub struct OtherRevisionRow {
    pub link: Link,
    /// `None` if the two are identical.
    pub comparison: Option<String>,
}

/// Damage to another revision must not take this file's page with it, so a failure gives no rows.
pub fn other_revision_rows(request: &Request, location: &Location) -> Vec<OtherRevisionRow> {
    let diff = request.site.link("diff", &location.project, &location.path);
    let row = |OtherRevision { project, is_identical }| OtherRevisionRow {
        // With nothing after its `@`, a side of a diff is the file as that project has it.
        comparison: (!is_identical)
            .then(|| format!("{diff}?r1=/{}/{}@", escaped(project.as_bytes()), escaped(&location.path))),
        link: Link { href: request.site.link("xref", &project, &location.path), text: project },
    };
    request.ask(ListOtherRevisions { location: location.clone() }).unwrap_or_default().into_iter().map(row).collect()
}
