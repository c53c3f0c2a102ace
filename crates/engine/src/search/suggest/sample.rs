//! Some words from a project's own source, for examples of the query language.

use symtrail_index::BlockCache;
use symtrail_lang::TokenKind;
use symtrail_languages::LANGUAGES;
use symtrail_outline::Kind;
use symtrail_protocol::SourceSample;
use symtrail_query::word_plan;

use super::vocabulary::is_plain_word;
use crate::candidates::Candidates;
use crate::decode::into_string;
use crate::error::Result;
use crate::indexed_file::File;
use crate::view::{Indexed, View};

/// How many places in the catalogue are tried, and how many files among them are opened.
const PLACES_TRIED: usize = 256;
const FILES_OPENED: usize = 12;
const MAX_FILE_BYTES: u64 = 64 << 10;

/// A name in this many files makes as good an example as a commoner one.
const ENOUGH_FILES: usize = 20;

/// A shorter name hardly looks like one.
const TELLING_NAME_BYTES: usize = 8;

impl View {
    /// From the first of `projects` that has a file to take it from.
    pub fn sample(&self, projects: &[String]) -> Result<Option<SourceSample>> {
        for name in projects {
            let Some(project) = self.indexed(name)? else { continue };
            let positions = project.catalogue.positions();
            let mut files = Vec::new();
            for position in positions.clone().step_by(positions.len() / PLACES_TRIED + 1) {
                let file = File::at(&project, position)?.filter(|file| file.entry.record.content.is_some());
                files.extend(file.filter(|file| file.entry.record.size <= MAX_FILE_BYTES));
            }
            files.sort_by_key(|file| (file.info.category(), std::cmp::Reverse(file.entry.record.size)));
            let mut samples = Vec::new();
            for file in files.iter().take(FILES_OPENED) {
                samples.extend(self.sample_of(&project, file)?);
            }
            let best = samples.into_iter().rev().max_by_key(|(it, files)| {
                (it.kind.is_some(), it.words.is_some(), it.name.len() >= TELLING_NAME_BYTES, *files)
            });
            if let Some((sample, _)) = best {
                return Ok(Some(sample));
            }
        }
        Ok(None)
    }

    /// Also says in how many files the name may be, as far as that matters.
    fn sample_of(&self, project: &Indexed, file: &File) -> Result<Option<(SourceSample, usize)>> {
        let Some(content) = file.entry.record.content else { return Ok(None) };
        let text = into_string(self.snapshot.content(content)?.text(&mut BlockCache::default())?);
        let outline = self.outline_of(project.analysis(&file.entry.record))?;
        let is_fit =
            |word: &str| is_plain_word(word) && (5..=20).contains(&word.len()) && word.starts_with(char::is_alphabetic);
        let symbols = outline.definitions().filter(|symbol| is_fit(symbol.name) && text.contains(symbol.name));
        let symbol =
            symbols.min_by_key(|symbol| (symbol.kind != Kind::Function, symbol.name.len() < TELLING_NAME_BYTES));
        let name = symbol.map(|symbol| symbol.name).or_else(|| text.split_whitespace().find(|word| is_fit(word)));
        let Some(name) = name else { return Ok(None) };

        let comments = LANGUAGES.tokens(file.info.language, &text).filter(|token| token.kind == TokenKind::Comment);
        // The first comment is often a licence.
        let words = comments.filter_map(|token| two_words(&text[token.range])).last().or_else(|| two_words(&text));
        let files = Candidates::find(self, &[*project], &word_plan(name), false)?.block_count().min(ENOUGH_FILES);
        let sample = SourceSample {
            project: project.name.to_owned(),
            path: file.entry.path.to_vec(),
            language: file.info.language,
            name: name.to_owned(),
            kind: symbol.map(|symbol| symbol.kind),
            words: words.map(|(first, second)| (first.to_owned(), second.to_owned())),
        };
        Ok(Some((sample, files)))
    }
}

fn two_words(text: &str) -> Option<(&str, &str)> {
    let is_fit = |word: &str| (5..=14).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase());
    text.split(' ').zip(text.split(' ').skip(1)).find(|(first, second)| is_fit(first) && is_fit(second))
}
