//! A file's own bytes. A browser never gets to run them.

use std::time::{Duration, UNIX_EPOCH};

use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, IntoResponseParts};
use bstr::ByteSlice;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use symtrail_engine::{Location, RawFile};
use tokio_util::io::ReaderStream;

use super::past::Past;
use crate::failure::{Failure, Reply};
use crate::request::Request;

/// The last second of the year 9999, past which HTTP has no dates.
const LAST_DATE: u64 = 253_402_300_799;

pub fn raw(request: &Request) -> Reply {
    file_bytes(request, &request.location()?, [(header::CONTENT_TYPE, "text/plain; charset=utf-8")])
}

pub fn download(request: &Request) -> Reply {
    let location = request.location()?;
    let disposition = attachment(&location.path);
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, &disposition)];
    file_bytes(request, &location, headers)
}

/// The file, or word that the client's copy is current. An ETag is surer than a date, so it decides if there is one.
/// The date must be the very same, since a file can be replaced by an older one.
pub fn file_bytes(request: &Request, location: &Location, headers: impl IntoResponseParts) -> Reply {
    let now = request.parameter("r").is_none().then(|| request.view.file_entry(location)).transpose()?;
    let seconds = now.and_then(|entry| u64::try_from(entry.modified).ok()).filter(|seconds| *seconds <= LAST_DATE);
    let Some(modified) = seconds.map(|seconds| UNIX_EPOCH + Duration::from_secs(seconds)) else {
        return Ok((headers, body(request, location)?).into_response());
    };
    let date = [(header::LAST_MODIFIED, httpdate::fmt_http_date(modified))];
    let since =
        request.headers.get(header::IF_MODIFIED_SINCE).filter(|_| !request.headers.contains_key(header::IF_NONE_MATCH));
    if since
        .and_then(|since| httpdate::parse_http_date(since.to_str().ok()?).ok())
        .is_some_and(|since| modified == since)
    {
        return Ok((StatusCode::NOT_MODIFIED, date).into_response());
    }
    Ok((headers, date, body(request, location)?).into_response())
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
