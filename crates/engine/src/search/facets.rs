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
        let shared_folder = shared_folder(self.0.iter().map(|file| split_path(file.path).0));
        let folders = self.count_by(|file| folder_within(shared_folder, file.path));
        let extension =
            |path: &'a [u8]| memchr::memrchr(b'.', split_path(path).1).map(|dot| &split_path(path).1[dot..]);
        let kinds = self.count_by(|file| Some((file.info.language.code(), extension(file.path).unwrap_or_default())));
        let kinds = Vec::from_iter(
            kinds.into_iter().map(|((code, ending), files)| ((Language::from_code(code), ending.to_vec()), files)),
        );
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
            languages: languages_of(&kinds),
            kinds,
            shared_folder: shared_folder.to_vec(),
            folders: folders.into_iter().map(|(path, files)| (path.to_vec(), files)).collect(),
        }
    }

    fn count_by<K: Ord>(&self, key: impl Fn(&Counted<'a>) -> Option<K>) -> Vec<(K, usize)> {
        totals(self.0.iter().filter_map(key).map(|key| (key, 1)))
    }
}

/// The facets of one search over several indexes.
pub fn merge_facets(mut all: Vec<Facets>) -> Facets {
    all.retain(|facets| !facets.projects.is_empty());
    let shared = shared_folder(all.iter().map(|facets| &facets.shared_folder[..]));
    let folders = all.iter().flat_map(|facets| match folder_within(shared, &facets.shared_folder) {
        Some(folder) => vec![(folder.to_vec(), facets.projects.iter().map(|(_, files)| files).sum())],
        None => facets.folders.clone(),
    });
    let kinds = all
        .iter()
        .flat_map(|facets| &facets.kinds)
        .map(|((language, ending), files)| ((language.code(), ending), *files));
    let kinds =
        totals(kinds).into_iter().map(|((code, ending), files)| ((Language::from_code(code), ending.clone()), files));
    let (kinds, mut categories) =
        (Vec::from_iter(kinds), totals(all.iter().flat_map(|facets| facets.categories.clone())));
    categories.sort();
    Facets {
        projects: totals(all.iter().flat_map(|facets| facets.projects.clone())),
        languages: languages_of(&kinds),
        folders: totals(folders),
        shared_folder: shared.to_vec(),
        kinds,
        categories,
    }
}

/// Which languages take a file depends only on its own and on its extension.
fn languages_of(kinds: &[((Language, Vec<u8>), usize)]) -> Vec<(Language, usize)> {
    let present = Language::ALL.iter().filter(|it| kinds.iter().any(|((language, _), _)| language == *it));
    let mut languages = Vec::from_iter(present.map(|&filter| {
        let taken = kinds
            .iter()
            .filter(|((own, ending), _)| LANGUAGES.filter_covers(filter, *own, &[b"a", &ending[..]].concat()));
        (filter, taken.map(|(_, files)| files).sum())
    }));
    languages.sort_by_key(|(_, files): &(_, usize)| Reverse(*files));
    languages
}

/// The deepest folder that holds all of these. Each ends in `/`, or is empty.
fn shared_folder<'p>(folders: impl Iterator<Item = &'p [u8]>) -> &'p [u8] {
    let widen = |mut shared: &'p [u8], folder: &'p [u8]| {
        while !folder.starts_with(shared) {
            shared = split_path(shared).0;
        }
        shared
    };
    folders.reduce(widen).unwrap_or_default()
}

/// The folder directly in `shared` on the way to `path`.
fn folder_within<'p>(shared: &[u8], path: &'p [u8]) -> Option<&'p [u8]> {
    Some(&path[..=shared.len() + memchr::memchr(b'/', &path[shared.len()..])?])
}

/// The sum for each key, the greatest first.
fn totals<K: Ord>(counts: impl Iterator<Item = (K, usize)>) -> Vec<(K, usize)> {
    let mut totals = BTreeMap::new();
    counts.for_each(|(key, files)| *totals.entry(key).or_default() += files);
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|(_, files)| Reverse(*files));
    totals
}
