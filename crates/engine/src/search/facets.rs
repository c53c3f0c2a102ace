//! Counts matching files by project, language and folder.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_protocol::{Cancel, Facets, FileCategory};
use symtrail_query::Closeness;

use super::rank_order::candidates;
use super::tester::Tester;
use super::{TextReader, for_each_ordered};
use crate::error::Result;
use crate::file_info::FileInfo;
use crate::indexed_file::File;
use crate::paths::split_path;

/// A sample looks at the paths of this many candidates, and reads this many of those.
const PATHS_SAMPLED: usize = 4000;
const FILES_SAMPLED: usize = 200;

/// Files that are known to match.
#[derive(Default)]
pub struct Tally<'a>(Vec<Counted<'a>>);

struct Counted<'a> {
    project: &'a str,
    path: &'a [u8],
    info: FileInfo,
}

impl<'a> Tally<'a> {
    pub fn add(&mut self, file: &File<'a>) {
        self.0.push(Counted { project: file.project.name, path: file.entry.path, info: file.info });
    }

    /// Counting goes in path order, so a count that stops early has seen only the first projects and folders. This
    /// adds matches from all over the rest.
    pub fn add_sample(&mut self, tester: &Tester<'a>, closeness: Closeness, cancel: &'a Cancel) -> Result<()> {
        let known: HashSet<_> = self.0.iter().map(|file| (file.project, file.path)).collect();
        let share = |total: usize| total.div_ceil(tester.projects.len().max(1));
        let mut sample = Vec::new();
        for project in tester.projects {
            cancel.check()?;
            let (positions, mut files) = (candidates(tester, project, closeness, cancel)?, Vec::new());
            for position in positions.ones().step_by(positions.count_ones(..) / share(PATHS_SAMPLED) + 1) {
                let file =
                    File::at(project, position)?.filter(|file| !known.contains(&(project.name, file.entry.path)));
                files.extend(file.filter(|file| tester.root.without_text(file) != Some(false)));
            }
            sample.extend(files.iter().step_by(files.len() / (share(FILES_SAMPLED) + 1) + 1).copied());
        }
        let flow = for_each_ordered(
            &mut TextReader::new(tester.view, cancel),
            sample.into_iter().map(|file| Ok((file, ()))),
            |file, (), reader| Ok(tester.passes(tester.root, file, closeness, reader)?.then_some(*file)),
            |file, _| {
                self.add(&file);
                Ok(ControlFlow::Continue(()))
            },
        );
        flow.map(drop)
    }

    pub fn facets(&self) -> Facets {
        let projects = self.count_by(|file| Some(file.project));
        let shared = self.shared_folder().len();
        let folders = self.count_by(|file| Some(&file.path[..=shared + memchr::memchr(b'/', &file.path[shared..])?]));

        // Which languages take a file depends only on its own and on its extension.
        let extension =
            |path: &'a [u8]| memchr::memrchr(b'.', split_path(path).1).map(|dot| &split_path(path).1[dot..]);
        let kinds = self.count_by(|file| Some((file.info.language.code(), extension(file.path).unwrap_or_default())));
        let mut languages = Vec::new();
        for language in Language::ALL.iter().filter(|it| kinds.iter().any(|((code, _), _)| *code == it.code())) {
            let is_taken = |(code, ending): (u8, &[u8])| {
                LANGUAGES.filter_covers(*language, Language::from_code(code), &[b"a", ending].concat())
            };
            languages.push((*language, kinds.iter().filter(|(kind, _)| is_taken(*kind)).map(|(_, files)| files).sum()));
        }
        languages.sort_by_key(|(_, files)| Reverse(*files));
        let files_that = |test: fn(FileInfo) -> bool| self.0.iter().filter(|file| test(file.info)).count();
        let categories = [
            (FileCategory::Main, files_that(|info| info.category() == FileCategory::Main)),
            (FileCategory::Test, files_that(|info| info.is_test)),
            (FileCategory::Generated, files_that(|info| info.is_generated)),
            (FileCategory::Vendored, files_that(|info| info.is_vendored)),
        ];
        Facets {
            categories: categories.into_iter().filter(|(_, files)| *files > 0).collect(),
            projects: projects.into_iter().map(|(name, files)| (name.to_owned(), files)).collect(),
            languages,
            folders: folders.into_iter().map(|(path, files)| (path.to_vec(), files)).collect(),
        }
    }

    fn shared_folder(&self) -> &'a [u8] {
        let mut shared = self.0.first().map_or(&[][..], |file| split_path(file.path).0);
        for file in &self.0 {
            while !file.path.starts_with(shared) {
                shared = split_path(shared).0;
            }
        }
        shared
    }

    fn count_by<K: Ord>(&self, key: impl Fn(&Counted<'a>) -> Option<K>) -> Vec<(K, usize)> {
        let mut counts = BTreeMap::new();
        self.0.iter().filter_map(key).for_each(|key| *counts.entry(key).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, files)| Reverse(*files));
        counts
    }
}
