//! What a file's page offers besides its source.

use askama::Template;
use symtrail_protocol::{FolderEntryKind, Location};

use super::image::{SVG, image_type};
use super::past::Past;
use super::readme::is_markdown;
use crate::request::Request;

/// Each holds an address.
#[derive(Template)]
#[template(path = "preview.html")]
pub enum Preview {
    Image(String),
    Rendered(String),
    Download(String),
}

impl Preview {
    /// Text under the name of a bitmap, as Git LFS leaves it, is no image.
    pub fn of(request: &Request, file: &Location, past: Option<&Past>, kind: &FolderEntryKind) -> Option<Preview> {
        let link =
            |page| request.site.link(page, &file.project, &file.path) + &past.map(Past::query).unwrap_or_default();
        match (kind, image_type(&file.path)) {
            (FolderEntryKind::Text, Some(SVG)) | (FolderEntryKind::Binary, Some(_)) => {
                Some(Preview::Image(link("image")))
            }
            (FolderEntryKind::Text, _) => is_markdown(&file.path).then(|| Preview::Rendered(link("rendered"))),
            (FolderEntryKind::Binary, None) => Some(Preview::Download(link("download"))),
            _ => None,
        }
    }
}
