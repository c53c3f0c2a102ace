//! The menu that leads from a file to the same file in other indexed revisions.

use symtrail_engine::{Counterpart, Location};

use super::Link;
use crate::request::Request;
use crate::site::escaped;

pub struct CounterpartRow {
    pub link: Link,
    /// `None` if the two are identical.
    pub comparison: Option<String>,
}

/// Damage to another revision must not take this file's page with it, so a failure gives no rows.
pub fn counterpart_rows(request: &Request, location: &Location) -> Vec<CounterpartRow> {
    let diff = request.site.link("diff", &location.project, &location.path);
    let row = |Counterpart { project, is_identical }| CounterpartRow {
        // With nothing after its `@`, a side of a diff is the file as that project has it.
        comparison: (!is_identical)
            .then(|| format!("{diff}?r1=/{}/{}@", escaped(project.as_bytes()), escaped(&location.path))),
        link: Link { href: request.site.link("xref", &project, &location.path), text: project },
    };
    request.view.counterparts(location).unwrap_or_default().into_iter().map(row).collect()
}
