//! The values that `lang:` and `kind:` can take.

use std::cmp::Reverse;

use symtrail_lang::Language;

use super::files::MAX_ENTRIES;
use crate::error::Result;
use crate::file_info::FileInfo;
use crate::search::Coverage;
use crate::view::View;

impl View {
    /// The languages that files of these projects are in, each with how many, the commonest first.
    pub fn languages(&self, projects: &[String]) -> Result<Vec<(Language, usize)>> {
        let projects = Coverage::new(self, projects)?.projects;
        let places = projects.iter().flat_map(|project| project.catalogue.positions().map(move |at| (project, at)));
        let mut files = [0; 256];
        for (project, position) in places.take(MAX_ENTRIES) {
            if let Some(info) = project.catalogue.record(position)?.as_ref().map(FileInfo::of) {
                files[usize::from(info.language.code())] += usize::from(info.kind.is_file());
            }
        }
        let mut languages = Vec::from_iter(Language::ALL.iter().map(|it| (*it, files[usize::from(it.code())])));
        languages.retain(|(_, files)| *files > 0);
        languages.sort_by_key(|(_, files)| Reverse(*files));
        Ok(languages)
    }
}
