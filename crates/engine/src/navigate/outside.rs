use std::sync::Arc;

use symtrail_lang::Language;
use symtrail_outline::Outline;
use symtrail_platform::{Folder, os_bytes};

use crate::projects::{FileRules, ProjectSettings};
use crate::source::load_text;
use crate::{Error, Result, TargetFile};

/// A file that no project has, read as if it were in one.
pub struct OutsideFile {
    pub path: Vec<u8>,
    pub language: Language,
    pub text: Arc<str>,
    pub outline: Arc<Outline>,
}

impl OutsideFile {
    /// `None` for a file that a project has.
    pub fn of(file: &TargetFile, project: &ProjectSettings) -> Result<Option<OutsideFile>> {
        let TargetFile::Outside(written) = file else { return Ok(None) };
        let fault =
            |cause: &dyn std::fmt::Display| Error::Invalid(format!("cannot read {}: {cause}", written.display()));
        let path = dunce::canonicalize(written).map_err(|error| fault(&error))?;
        let name = os_bytes(path.file_name().unwrap_or_default());
        let loaded = Folder::open(path.parent().unwrap_or(&path)).map_err(|error| fault(&error));
        let loaded = load_text(&loaded?, &name, &FileRules::new(&project.options)?).map_err(|error| fault(&error))?;
        let loaded = loaded.ok_or_else(|| fault(&"it is not text"))?;
        let path = os_bytes(path.as_os_str()).into_owned();
        Ok(Some(OutsideFile {
            path,
            language: loaded.language,
            text: loaded.text.into(),
            outline: Arc::new(loaded.outline),
        }))
    }
}
