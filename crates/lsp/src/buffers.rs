//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use symtrail_protocol::{Error, Result, UnsavedFile};
use url::Url;

use crate::text::{Lines, Range, Unit, with_lf};

/// A buffer is analysed anew after each edit.
const MAX_BUFFER_BYTES: usize = 32 << 20;

#[derive(Clone)]
pub struct Buffer {
    /// As the editor spells it.
    pub uri: Url,
    /// `None` if it has been over the limit since the editor last sent all of it.
    text: Option<Arc<str>>,
}

#[derive(Deserialize)]
pub struct Change {
    /// With none, `text` is the whole buffer.
    pub range: Option<Range>,
    pub text: String,
}

/// By their paths, with links resolved.
#[derive(Clone, Default)]
pub struct Buffers(BTreeMap<PathBuf, Buffer>);

impl Buffers {
    pub fn change(&mut self, uri: Url, changes: Vec<Change>, unit: Unit) {
        let Ok(path) = real_path(&uri) else { return };
        let mut text = self.0.remove(&path).and_then(|buffer| buffer.text).map(|text| text.to_string());
        for Change { range, text: new } in changes {
            match (range, &mut text) {
                (None, _) => text = Some(with_lf(new)),
                (Some(Range { start, end }), Some(text)) => {
                    let lines = Lines::new(text, unit);
                    text.replace_range(lines.offset(start.min(end))..lines.offset(start.max(end)), &with_lf(new));
                }
                (Some(_), None) => {}
            }
        }
        self.0.insert(path, Buffer { uri, text: text.filter(|text| text.len() <= MAX_BUFFER_BYTES).map(Arc::from) });
    }

    pub fn close(&mut self, uri: &Url) {
        self.0.retain(|_, buffer| buffer.uri != *uri);
    }

    pub fn get(&self, path: &Path) -> Option<&Buffer> {
        self.0.get(path)
    }

    pub fn unsaved(&self) -> Vec<UnsavedFile> {
        self.0.iter().filter_map(|(path, it)| Some(UnsavedFile { path: path.into(), text: it.text.clone()? })).collect()
    }
}

impl Buffer {
    pub fn text(&self) -> Result<Arc<str>> {
        let refusal = || format!("the buffer is over the limit of {} MiB, or was never opened", MAX_BUFFER_BYTES >> 20);
        self.text.clone().ok_or_else(|| Error::Invalid(refusal()))
    }
}

/// The path as the index spells it. The file need not exist yet.
pub fn real_path(uri: &Url) -> Result<PathBuf> {
    let path = (uri.scheme() == "file").then(|| uri.to_file_path().ok()).flatten();
    let path = path.ok_or_else(|| Error::NotFound(format!("{uri} is not a file")))?;
    let in_real_folder = || Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    Ok(dunce::canonicalize(&path).ok().or_else(in_real_folder).unwrap_or(path))
}
