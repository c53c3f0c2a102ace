//! A file's own bytes. A browser never gets to run them.

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::IntoResponse;
use bstr::ByteSlice;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use symtrail_engine::{Location, RawFile};
use tokio_util::io::ReaderStream;

use super::past::Past;
use crate::failure::{Failure, Reply};
use crate::request::Request;

pub fn raw(request: &Request) -> Reply {
    Ok(([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], body(request, &request.location()?)?).into_response())
}

pub fn download(request: &Request) -> Reply {
    let location = request.location()?;
    let disposition = attachment(&location.path);
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, &disposition)];
    Ok((headers, body(request, &location)?).into_response())
}

/// The `Content-Disposition` that saves a reply under the last part of `path`.
pub fn attachment(path: &[u8]) -> String {
    let name = path.rsplit_str("/").next().unwrap_or_default().to_str_lossy();
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-+ ".contains(c), "_");
    let exact = percent_encode(name.as_bytes(), NON_ALPHANUMERIC);
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}")
}

fn body(request: &Request, location: &Location) -> Result<Body, Failure> {
    if let Some(Past { history, version }) = Past::of(request, location)? {
        return Ok(Bytes::from_owner(history.bytes(&version)?).into());
    }
    Ok(match request.view.raw(&location.project, &location.path)? {
        RawFile::Stored(bytes) => Body::from(bytes),
        RawFile::OnDisk(file) => {
            Body::from_stream(ReaderStream::with_capacity(tokio::fs::File::from_std(file), 1 << 16))
        }
    })
}
