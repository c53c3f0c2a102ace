//! Images, which are the only files that are served as what they are.

use axum::http::header;
use bstr::ByteSlice;

use crate::failure::{Failure, Reply};
use crate::request::Request;

pub const SVG: &str = "image/svg+xml";

/// An SVG that is opened by itself is a document. It then runs no script, loads nothing, and has no origin.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox";

pub fn image_type(path: &[u8]) -> Option<&'static str> {
    Some(match &path.rsplit_once_str(".")?.1.to_ascii_lowercase()[..] {
        b"avif" => "image/avif",
        b"bmp" => "image/bmp",
        b"gif" => "image/gif",
        b"ico" => "image/x-icon",
        b"jpeg" | b"jpg" => "image/jpeg",
        b"png" => "image/png",
        b"svg" => SVG,
        b"webp" => "image/webp",
        _ => return None,
    })
}

pub fn image(request: &Request) -> Reply {
    let location = request.location()?;
    let unknown = || Failure::not_found("only AVIF, BMP, GIF, ICO, JPEG, PNG, SVG and WebP files are shown as images");
    let content_type = image_type(&location.path).ok_or_else(unknown)?;
    let headers = [(header::CONTENT_TYPE, content_type), (header::CONTENT_SECURITY_POLICY, POLICY)];
    super::file_bytes(request, &location, headers)
}
