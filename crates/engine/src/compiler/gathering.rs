//! Makes the table of a project's facts, against the text that the index holds.

use symtrail_index::{BlockCache, Id, ItemKey, NewFacts};
use symtrail_precise::table::{Dependencies, FactTableBuilder, Text};
use symtrail_precise::{ContentHash, FileFacts};
use symtrail_protocol::Language;

use super::report::FactsReport;
use crate::decode::{into_string, restore};
use crate::error::Result;
use crate::file_info::FileInfo;
use crate::progress::Progress;
use crate::view::{Indexed, View};

pub struct Gathering<'a> {
    pub view: &'a View,
    pub report: FactsReport,
    pub dependencies: Dependencies,
    indexed: &'a Indexed<'a>,
    progress: &'a Progress,
    builder: FactTableBuilder<'a>,
}

pub struct StoredFile {
    pub text: String,
    /// Of the bytes that the text was decoded from.
    pub content: ContentHash,
    pub has_byte_order_mark: bool,
    /// The index's key for the text.
    pub version: ItemKey,
    pub language: Language,
    pub analysis: Option<Id>,
    /// Whether a compiler counts its lines and columns as we do.
    is_verbatim: bool,
}

impl<'a> Gathering<'a> {
    pub fn new(
        view: &'a View,
        indexed: &'a Indexed,
        report: FactsReport,
        progress: &'a Progress,
        facts: &'a mut NewFacts,
    ) -> Gathering<'a> {
        let builder = FactTableBuilder::new(|key, record| facts.add(key, record));
        Gathering { view, report, dependencies: Dependencies::default(), indexed, progress, builder }
    }

    pub fn has(&self, path: &str) -> bool {
        self.view.version_of(self.indexed, path).is_ok_and(|version| version.is_some())
    }

    /// `None` if the project has no such text file.
    pub fn read(&self, path: &str) -> Result<Option<StoredFile>> {
        self.progress.advance(0)?;
        let record = self.indexed.catalogue.find(path.as_bytes())?.map(|(_, entry)| entry.record).unwrap_or_default();
        let Some(stored) = record.content.map(|id| self.view.snapshot.content(id)).transpose()? else {
            return Ok(None);
        };
        let (text, original) = (stored.text(&mut BlockCache::default())?, stored.original()?);
        let bytes = original.as_deref().map_or_else(|| restore(&text, stored.form()), Into::into);
        Ok(Some(StoredFile {
            content: blake3::hash(&bytes).into(),
            has_byte_order_mark: encoding_rs::Encoding::for_bom(&bytes).is_some(),
            version: *stored.key(),
            language: FileInfo::of(&record).language,
            analysis: self.indexed.analysis(&record),
            is_verbatim: original.is_none() && memchr::memchr(b'\r', &text).is_none(),
            text: into_string(text),
        }))
    }

    /// Adds a file's facts, which must describe exactly this text.
    pub fn add(&mut self, facts: FileFacts, file: &StoredFile) -> Result<()> {
        let outline = &self.view.outline_of(file.analysis.filter(|_| !facts.uncertain_lines.is_empty()))?;
        self.builder
            .add(facts, &Text { text: &file.text, version: file.version, is_verbatim: file.is_verbatim, outline });
        Ok(())
    }

    /// Notes a file that the project lacks, or has in another version than its facts describe.
    pub fn leave_out(&mut self, path: String) -> Result<()> {
        let version = self.view.version_of(self.indexed, &path)?;
        self.report.left_out.insert(path, version);
        Ok(())
    }

    pub fn finish(self) -> FactsReport {
        self.builder.finish(self.dependencies);
        self.report
    }
}
