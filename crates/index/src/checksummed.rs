//! Small files that are replaced atomically: a header line with a checksum, then JSON.
//!
//! ```text
//! 6c2a09f1 symtrail 1        the CRC-32 of everything after it, in hex; then the format version
//! {"next_segment":3,…}
//! ```

use std::io::ErrorKind;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::WithPath;
use crate::{Damage, Error, FORMAT_VERSION, Result};

const CHECKSUM_DIGITS: usize = 8;

/// The bytes of a file that holds `value`, with a checksum and the format version.
pub fn seal(value: &impl Serialize) -> std::io::Result<Vec<u8>> {
    let body = format!(" symtrail {FORMAT_VERSION}\n{}\n", serde_json::to_string(value)?);
    Ok(format!("{:08x}{body}", crc32fast::hash(body.as_bytes())).into_bytes())
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    seal(value).and_then(|bytes| symtrail_platform::replace(path, &bytes)).with_path(path)
}

/// `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.with_path(path)?,
    };
    unseal(path, &bytes).map(Some)
}

/// The inverse of [`seal`]. `path` is only for errors.
pub fn unseal<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T> {
    let damage = |fault: &str| Damage::new(&path.file_name().unwrap_or_default().to_string_lossy(), fault);
    let (version, json) = verified_body(bytes).ok_or_else(|| damage("wrong checksum"))?;
    if version > FORMAT_VERSION {
        return Err(Error::NewerFormat { path: path.to_owned(), found: version });
    }
    Ok(serde_json::from_str(json).map_err(|error| damage(&error.to_string()))?)
}

fn verified_body(bytes: &[u8]) -> Option<(u32, &str)> {
    let (checksum, body) = str::from_utf8(bytes).ok()?.split_at_checked(CHECKSUM_DIGITS)?;
    let (version, json) = body.strip_prefix(" symtrail ")?.split_once('\n')?;
    (checksum == format!("{:08x}", crc32fast::hash(body.as_bytes()))).then_some((version.parse().ok()?, json))
}
