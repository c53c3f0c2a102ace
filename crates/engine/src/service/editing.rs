//! The requests that name a file or folder as an editor does, by its path on disk.

use std::ffi::OsString;
use std::path::Path;

use symtrail_protocol::{Error, Options, PathContent, Result, TargetFile};

use super::Call;
use crate::project_settings::FileRules;
use crate::resolver_input::read_from_disk;

impl Call<'_, '_> {
    pub(super) fn add_folder(&mut self, folder: &Path) -> Result<String> {
        self.local()?;
        let holder = |call: &Self| call.settings().map(|it| it.locate_on_disk(folder, &it.project_names()));
        if holder(self)?.is_none() {
            let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
            let is_too_wide = folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder));
            let plain = (folder.is_dir() && !is_too_wide).then(|| folder.to_owned());
            self.adopt(self.settings()?.unindexed_work_tree(folder).or(plain))?;
        }
        let refusal =
            || Error::NotFound(format!("{} is not indexed unless you run `symtrail index` on it", folder.display()));
        Ok(holder(self)?.ok_or_else(refusal)?.project)
    }

    pub(super) fn locate_file(&self, path: OsString) -> Result<TargetFile> {
        let settings = self.local().and_then(|_| self.settings())?;
        Ok(match settings.locate_file(Path::new(&path), &settings.project_names()) {
            Some(location) if self.view_at(&location)?.has_file(&location)? => TargetFile::Indexed(location),
            location => TargetFile::Outside { path, beside: location.map(|it| it.project) },
        })
    }

    pub(super) fn read_text(&self, path: OsString) -> Result<String> {
        let text = match self.locate_file(path.clone())? {
            TargetFile::Indexed(location) => match self.open(&(&location).into())?.content {
                PathContent::Text(file) => Some(file.text),
                _ => None,
            },
            _ => read_from_disk(Path::new(&path), &FileRules::new(&Options::default())?)
                .ok()
                .and_then(|(_, it)| Some(it?.text)),
        };
        text.ok_or_else(|| Error::NotFound(format!("{} is no text file", path.display())))
    }
}
