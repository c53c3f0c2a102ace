use std::io;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use encoding_rs::UTF_8;
use symtrail_lang::Language;
use symtrail_outline::Outline;
use symtrail_platform::{Folder, os_bytes};
use symtrail_protocol::{Location, TargetFile};

use crate::error::{Error, Result};
use crate::project_settings::FileRules;
use crate::source::{FileDecoder, LoadedText, load_text};
use crate::view::View;

/// A file that no project has, read as if it were in one.
pub struct OutsideFile {
    pub path: Vec<u8>,
    pub language: Language,
    pub text: Arc<str>,
    pub outline: Arc<Outline>,
}

impl OutsideFile {
    /// `None` for a file that a project has.
    pub fn of(view: &View, file: &TargetFile, project: &str) -> Result<Option<OutsideFile>> {
        let project = view.settings.project(project)?;
        let rules = || FileRules::new(&project.options);
        let (path, loaded) = match file {
            TargetFile::Indexed(_) => return Ok(None),
            TargetFile::Outside { .. } if !view.may_read_disk => {
                return Err(Error::Invalid("a server reads no file outside its projects".to_owned()));
            }
            TargetFile::Outside { path, .. } if let Some(unsaved) = view.unsaved.iter().find(|it| it.path == *path) => {
                let decoder = FileDecoder { path: &os_bytes(path), rules: &rules()?, encoding: UTF_8 };
                (decoder.path.to_vec(), decoder.load(unsaved.text.as_bytes()))
            }
            TargetFile::Outside { path: written, .. } => read_from_disk(written.as_ref(), &rules()?)?,
            TargetFile::Past(Location { path, .. }, bytes) => {
                (path.clone(), LoadedText::of_blob(bytes, path, &rules()?, &project.root))
            }
        };
        let LoadedText { text, language, outline, .. } =
            loaded.ok_or_else(|| Error::Invalid(format!("cannot read {}: it is not text", path.as_bstr())))?;
        Ok(Some(OutsideFile { path, language, text: text.into(), outline: Arc::new(outline) }))
    }
}

pub fn read_from_disk(written: &Path, rules: &FileRules) -> Result<(Vec<u8>, Option<LoadedText>)> {
    let read = || {
        let path = dunce::canonicalize(written)?;
        let name = os_bytes(path.file_name().unwrap_or_default());
        let loaded = load_text(&Folder::open(path.parent().unwrap_or(&path))?, &name, rules, &path)?;
        Ok((os_bytes(path.as_os_str()).into_owned(), loaded))
    };
    read().map_err(|error: io::Error| Error::Invalid(format!("cannot read {}: {error}", written.display())))
}
