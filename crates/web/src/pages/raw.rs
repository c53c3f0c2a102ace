//! A file's own bytes. A browser never gets to run them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, IntoResponseParts};
use bstr::ByteSlice;
use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use symtrail_protocol::{Client, FileStat, Location, RawFile, ReadRaw, ReadRawPart, StatFile};

use super::past::{Past, path_version};
use crate::caching::{entity_tag, version_of};
use crate::failure::{Failure, Reply};
use crate::request::Request;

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
pub fn file_bytes(request: &Request, location: &Location, headers: impl IntoResponseParts) -> Reply {
    let date = request.parameter("r").is_none().then(|| LastModified::of(request, location)).transpose()?.flatten();
    let date_header = date.as_ref().map(|date| [(header::LAST_MODIFIED, httpdate::fmt_http_date(date.time))]);
    let since =
        request.headers.get(header::IF_MODIFIED_SINCE).filter(|_| !request.headers.contains_key(header::IF_NONE_MATCH));
    let since = since.and_then(|since| httpdate::parse_http_date(since.to_str().ok()?).ok());
    if date.is_some_and(|date| date.is_validator && since == Some(date.time)) {
        return Ok((StatusCode::NOT_MODIFIED, date_header, ()).into_response());
    }
    let (body, version) = body(request, location)?;
    Ok((headers, date_header, [(header::ETAG, entity_tag(&version))], body).into_response())
}

struct LastModified {
    time: SystemTime,
    /// Whether a client that got this date with the file must still have the right bytes.
    is_validator: bool,
}

impl LastModified {
    /// `None` if HTTP cannot write the file's date.
    fn of(request: &Request, location: &Location) -> Result<Option<LastModified>, Failure> {
        let FileStat { entry, unchanged_since } = request.ask(StatFile { location: location.clone() })?;
        // A date that proves nothing is set a second early, so that it is never mistaken for a later one that does.
        let seconds =
            unchanged_since.unwrap_or_else(|| entry.modified.min(Timestamp::now().as_second()).saturating_sub(1));
        let time = u64::try_from(seconds).ok().map(|seconds| UNIX_EPOCH + Duration::from_secs(seconds));
        Ok(time.map(|time| LastModified { time, is_validator: unchanged_since.is_some() }))
    }
}

/// The `Content-Disposition` that saves a reply under the last part of `path`.
pub fn attachment(path: &[u8]) -> String {
    let name = path.rsplit_str("/").next().unwrap_or_default().to_str_lossy();
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-+ ".contains(c), "_");
    let exact = percent_encode(name.as_bytes(), NON_ALPHANUMERIC);
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}")
}

/// The bytes, and a version that differs whenever they do.
fn body(request: &Request, location: &Location) -> Result<(Body, String), Failure> {
    let path = path_version(location, Past::of(request, location)?.as_ref());
    Ok(match request.ask(ReadRaw { path })? {
        RawFile::Whole(bytes) => {
            let version = version_of(&bytes);
            (bytes.into(), version)
        }
        RawFile::InParts { version } => {
            (Body::from_stream(futures_util::stream::try_unfold((request.client.clone(), 0), next_part)), version)
        }
    })
}

async fn next_part((client, offset): (Client, u64)) -> Result<Option<(Vec<u8>, (Client, u64))>, axum::BoxError> {
    let reader = client.clone();
    let part = tokio::task::spawn_blocking(move || reader.ask(ReadRawPart { offset })).await??;
    let end = offset + part.len() as u64;
    Ok((end > offset).then_some((part, (client, end))))
}
