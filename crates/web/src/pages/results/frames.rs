//! The places of a pasted trace, each with the line that it leads to.

use bstr::ByteSlice;
use symtrail_protocol::{FileMatch, Frame};

use super::RESULT_CHARS;
use crate::markup;
use crate::pages::Link;
use crate::request::Request;

pub struct FrameRow {
    /// The place as it was pasted.
    pub written: String,
    /// Each file that it may mean, with the markup of its line if it has one.
    pub files: Vec<(Link, String)>,
}

impl FrameRow {
    pub fn is_found(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn of(request: &Request, Frame { place, files }: &Frame) -> FrameRow {
        let row = |FileMatch { project, path, lines, .. }: &FileMatch| {
            let (href, mut lines) = (request.site.link("xref", project, path), lines.clone());
            lines.iter_mut().for_each(|line| line.clip(RESULT_CHARS));
            let rows = markup::rows(&href, lines.iter().map(|line| (line, line.remark())));
            let href = lines.first().map_or(href.clone(), |line| format!("{href}#{}", line.number));
            (Link { text: format!("/{project}/{}", path.as_bstr()), href }, rows)
        };
        FrameRow { written: format!("{}:{}", place.path, place.line), files: files.iter().map(row).collect() }
    }
}
