//! What a file's page offers besides its source.

use askama::Template;
use symtrail_engine::{ItemKind, Location};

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
    pub fn of(request: &Request, file: &Location, past: Option<&Past>, kind: &ItemKind) -> Option<Preview> {
        let link =
            |page| request.site.link(page, &file.project, &file.path) + &past.map(Past::query).unwrap_or_default();
        match (kind, image_type(&file.path)) {
            (ItemKind::Text, Some(SVG)) | (ItemKind::Binary, Some(_)) => Some(Preview::Image(link("image"))),
            (ItemKind::Text, _) => is_markdown(&file.path).then(|| Preview::Rendered(link("rendered"))),
            (ItemKind::Binary, None) => Some(Preview::Download(link("download"))),
            _ => None,
        }
    }
}
