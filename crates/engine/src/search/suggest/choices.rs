//! The values that `lang:` and `kind:` can take.

use std::cmp::Reverse;

use symtrail_lang::Language;

use super::files::MAX_ENTRIES;
use crate::error::Result;
use crate::file_info::FileInfo;
use crate::search::Coverage;
use crate::view::View;

impl View {
    /// The languages that files of these projects are in, the commonest first.
    pub fn languages(&self, projects: &[String]) -> Result<Vec<Language>> {
        let projects = Coverage::new(self, projects)?.projects;
        let places = projects.iter().flat_map(|project| project.catalogue.positions().map(move |at| (project, at)));
        let mut files = [0; 256];
        for (project, position) in places.take(MAX_ENTRIES) {
            if let Some(info) = project.catalogue.record(position)?.as_ref().map(FileInfo::of) {
                files[usize::from(info.language.code())] += usize::from(info.kind.is_file());
            }
        }
        let files_in = |language: &Language| files[usize::from(language.code())];
        let mut languages: Vec<Language> = Language::ALL.iter().copied().filter(|it| files_in(it) > 0).collect();
        languages.sort_by_key(|language| Reverse(files_in(language)));
        Ok(languages)
    }
}
