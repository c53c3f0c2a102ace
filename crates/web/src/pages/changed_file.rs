//! One file of a commit, with its diff.

use askama::Template;
use bstr::ByteSlice;
use symtrail_protocol::{Change, ChangedFile, Focus, Location, PastPath, PathVersion};

use super::Link;
use super::diff::CONTEXT_LINES;
use crate::diff_markup::{DiffTable, Side};
use crate::request::Request;

/// A bigger one is a link away.
const MAX_SHOWN_DIFF_BYTES: usize = 1 << 20;

#[derive(Template)]
#[template(path = "changed_file.html")]
pub struct ChangedFileRow {
    pub file: Link,
    pub remarks: Vec<String>,
    comparison: Option<String>,
    diff: Option<String>,
}

impl ChangedFileRow {
    /// Without a diff, so that no file is read.
    pub fn listed(request: &Request, project: &str, file: &ChangedFile) -> ChangedFileRow {
        let PastPath { commit, path, .. } = file.latest();
        ChangedFileRow {
            file: Link {
                text: path.to_str_lossy().into_owned(),
                href: request.site.link_at("xref", project, path, commit),
            },
            remarks: Vec::from_iter(file.fate()),
            comparison: file.before.as_ref().filter(|_| file.is_edited).map(|before| {
                let from = before.path.to_str().map(|name| format!("/{project}/{name}@")).unwrap_or_default();
                let sides = [("r1", format!("{from}{}", before.commit)), ("r2", commit.to_string())];
                let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(sides).finish();
                format!("{}?{query}", request.site.link("diff", project, path))
            }),
            diff: None,
        }
    }

    /// A file that cannot be read says why, and does not fail the page.
    pub fn shown(request: &Request, repository: &Location, file: &ChangedFile, focus: Focus) -> ChangedFileRow {
        let mut row = ChangedFileRow::listed(request, &repository.project, file);
        let change = Change::read(&request.client, repository, file)
            .unwrap_or_else(|error| Change { texts: None, remarks: vec![error.to_string()] });
        row.remarks.extend(change.remarks.iter().cloned());
        let version = |side: &Option<PastPath>| {
            side.clone().map(|past| PathVersion { location: repository.clone(), past: Some(past) })
        };
        let sections = change.sections(CONTEXT_LINES, focus);
        if !sections.is_empty() {
            let rows = DiffTable::new(request, &sections, [&file.before, &file.after].map(version), None)
                .one_column(&[Side::Old, Side::New]);
            match rows.len() <= MAX_SHOWN_DIFF_BYTES {
                true => row.diff = Some(rows),
                false => row.remarks.push("too big to show here".to_owned()),
            }
        }
        row
    }
}
