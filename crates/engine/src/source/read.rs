//! Reads files into a new segment.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8};
use parking_lot::{Mutex, MutexGuard};
use symtrail_index::{Change, NewContent, Record, SegmentWorker};
use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_outline::Outline;
use symtrail_platform::{Folder, Metadata, join_relative, read_ahead};

use super::{Lister, declared_encoding};
use crate::decode::{DeclaredEncoding, Decoded, NotText, decode_file};
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::notebook::{Cells, is_notebook};
use crate::paths::split_path;
use crate::project_settings::FileRules;

/// Raised when files that were called binary may now be text, or more is noted of them. They are then read again.
pub const READER_VERSION: u8 = 2;

/// A text file over this size is left out, and named.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Most binary files give themselves away within this many bytes, and the rest need not be read.
const SNIFFED_BYTES: u64 = 64 << 10;

/// How many files a thread has open. All threads together stay within the usual limit of 256 on macOS.
const FILES_AHEAD: usize = 8;

/// Files over this size are held in memory one at a time, however many threads there are.
const HUGE_FILE_BYTES: u64 = 32 << 20;
static HUGE_FILE: Mutex<()> = Mutex::new(());

pub struct FileToRead {
    pub path: Vec<u8>,
    pub size: u64,
    pub declared: DeclaredEncoding,
}

/// The detail of a file's entry, by which a later change to its attributes is noticed.
pub fn encoding_detail(declared: DeclaredEncoding) -> &'static [u8] {
    declared.map_or(b"", |encoding| encoding.name().as_bytes())
}

/// How one file's bytes become text.
#[derive(Clone, Copy)]
pub struct FileDecoder<'a> {
    pub path: &'a [u8],
    pub rules: &'a FileRules,
    pub encoding: &'static Encoding,
}

impl<'a> FileDecoder<'a> {
    pub fn on_disk(path: &'a [u8], rules: &'a FileRules, declared: DeclaredEncoding) -> FileDecoder<'a> {
        FileDecoder { path, rules, encoding: rules.encoding(path, declared) }
    }

    /// git stores a file as UTF-8 if it `is_declared` to have an encoding, whatever the options say of the checkout.
    pub fn in_commit(path: &'a [u8], rules: &'a FileRules, is_declared: impl FnOnce() -> bool) -> FileDecoder<'a> {
        let encoding = Some(rules.encoding(path, None)).filter(|encoding| *encoding != UTF_8 && !is_declared());
        FileDecoder { path, rules, encoding: encoding.unwrap_or(UTF_8) }
    }

    /// For an old version of a file of the project at `root`. Today's attributes decide.
    fn in_history(path: &'a [u8], rules: &'a FileRules, root: &Path) -> FileDecoder<'a> {
        FileDecoder::in_commit(path, rules, || declared_encoding(&join_relative(root, path)).is_some())
    }

    fn decode(self, bytes: &[u8]) -> Result<Decoded<'_>, NotText> {
        let decoded = decode_file(bytes, self.encoding, |text| {
            self.rules.language(self.path).is_some()
                || LANGUAGES.detect(self.path, text) != Language::Plain
                || self.path.ends_with(b".txt")
        })?;
        Ok(match self.reads_cells().then(|| Cells::of(&decoded.text)).flatten() {
            Some(cells) => Decoded { text: cells.text.into(), form: None, ..decoded },
            None => decoded,
        })
    }

    /// A notebook is read as JSON if the options give it a language.
    fn reads_cells(self) -> bool {
        is_notebook(self.path) && self.rules.language(self.path).is_none()
    }

    /// `None` if the bytes are binary.
    pub fn load(self, bytes: &[u8]) -> Option<LoadedText> {
        let Decoded { text, has_invalid_bytes, .. } = self.decode(bytes).ok()?;
        let language = self.rules.language(self.path).unwrap_or_else(|| LANGUAGES.detect(self.path, &text));
        let outline = self.rules.analyser().outline(language, self.path, &text).unwrap_or_default();
        Some(LoadedText { text: text.into_owned(), language, has_invalid_bytes, outline })
    }
}

/// Reads files that come in path order.
pub struct TreeReader<'a> {
    lister: &'a Lister<'a>,
    bytes: Vec<u8>,
}

pub struct OpenedFile<'a> {
    pub file: &'a FileToRead,
    /// A time from before its metadata was read.
    before: SystemTime,
    handle: io::Result<(File, Metadata)>,
}

impl<'a> TreeReader<'a> {
    pub fn new(lister: &'a Lister<'a>) -> TreeReader<'a> {
        TreeReader { lister, bytes: Vec::new() }
    }

    /// Opens each of `files` a little before its turn, so that a cold disk has time to fetch it.
    pub fn opened(lister: &'a Lister<'a>, files: &'a [FileToRead]) -> impl Iterator<Item = OpenedFile<'a>> {
        let (mut folder, mut files, mut ready) = (None, files.iter(), VecDeque::new());
        std::iter::from_fn(move || {
            for file in files.by_ref().take(FILES_AHEAD - ready.len()) {
                let (before, handle) = (SystemTime::now(), open(lister, &mut folder, &file.path));
                handle.iter().for_each(|(handle, _)| read_ahead(handle, file.size.min(4 * SNIFFED_BYTES)));
                ready.push_back(OpenedFile { file, before, handle });
            }
            ready.pop_front()
        })
    }

    /// Stores the file's content, and returns its new entry.
    pub fn read(
        &mut self,
        OpenedFile { file, before, handle }: OpenedFile,
        worker: &mut SegmentWorker,
    ) -> symtrail_index::Result<Change> {
        let _alone = hold_if_huge(file.size);
        let path = &file.path[..];
        let decoder = FileDecoder::on_disk(path, &self.lister.rules, file.declared);
        let mut record = Record::default();
        let outcome = handle.and_then(|(file, metadata)| {
            (record.size, record.modified) = (metadata.size, metadata.modified_seconds());
            let outcome = read_text(file, metadata.size, decoder, &mut self.bytes);
            if !outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::FileTooLarge) {
                record.stamp = metadata.stamp_seen_at(before).0;
            }
            outcome
        });
        let bytes = outcome.map(|()| &self.bytes[..]);
        let loaded = Loaded { decoder, bytes, is_built: self.lister.tree.is_built(path) };
        loaded.store(record, encoding_detail(file.declared), worker)
    }
}

/// `last` is the folder of the file before.
fn open<'a>(lister: &Lister, last: &mut Option<(&'a [u8], Folder)>, path: &'a [u8]) -> io::Result<(File, Metadata)> {
    let (parent, name) = split_path(path);
    let folder = match last.take() {
        Some((last, folder)) if last == parent => folder,
        _ => lister.tree.open(parent)?,
    };
    last.insert((parent, folder)).1.open_file(name)
}

pub fn hold_if_huge(size: u64) -> Option<MutexGuard<'static, ()>> {
    (size > HUGE_FILE_BYTES).then(|| HUGE_FILE.lock())
}

/// A file, as [`read_text`] gave it.
pub struct Loaded<'a> {
    pub decoder: FileDecoder<'a>,
    pub bytes: io::Result<&'a [u8]>,
    pub is_built: bool,
}

impl Loaded<'_> {
    /// Stores the text and its analysis, and completes `record`. A file that was not read has the cause as its detail.
    pub fn store(
        self,
        mut record: Record,
        detail: &[u8],
        worker: &mut SegmentWorker,
    ) -> symtrail_index::Result<Change> {
        let Loaded { decoder: decoder @ FileDecoder { path, rules, encoding }, bytes, is_built } = self;
        let decoded = bytes.as_ref().map_or(Err(NotText::Binary), |bytes| decoder.decode(bytes));
        let text = decoded.as_ref().map_or("", |decoded| &decoded.text);
        let set_language = rules.language(path);
        let mut info = FileInfo {
            language: set_language.unwrap_or_else(|| LANGUAGES.detect(path, text)),
            has_set_language: set_language.is_some(),
            is_test: symtrail_lang::is_test(path),
            is_vendored: symtrail_lang::is_vendored(path),
            is_generated: is_built || LANGUAGES.is_generated(path, text),
            ..FileInfo::new(EntryKind::Binary)
        };
        let mut detail = detail.to_vec();
        match (bytes, &decoded) {
            (Err(error), _) if error.kind() == ErrorKind::NotFound => {
                return Ok(Change { path: path.to_vec(), detail: Vec::new(), record: None });
            }
            (Err(error), _) => {
                (info.kind, record.has_read_error, detail) = (EntryKind::Unread, true, error.to_string().into())
            }
            (Ok(bytes), Err(NotText::Binary)) => info.has_early_nul = has_early_nul(bytes),
            (Ok(_), Err(NotText::MaybeWide)) => (info.may_be_wide_text, record.has_read_error) = (true, true),
            (Ok(bytes), Ok(decoded)) => {
                // The encoding counts only where it changed the text.
                let reading = if decoder.reads_cells() {
                    "cells"
                } else if decoded.form.is_some() {
                    UTF_8.name()
                } else {
                    encoding.name()
                };
                let key = content_key(bytes, reading);
                let original = decoded.form.is_none().then_some(bytes);
                let content = NewContent { text: text.as_bytes(), form: decoded.form.unwrap_or(0), original };
                record.content = Some(worker.add_content(&key, &content)?);
                let analyser = rules.analyser();
                let analyse = || analyser.analyse(info.language, path, text);
                record.analysis = Some(worker.add_analysis(&analyser.key(&key, info.language, path), analyse)?);
                (info.kind, info.has_invalid_bytes) = (EntryKind::Text, decoded.has_invalid_bytes);
            }
        }
        Ok(Change { path: path.to_vec(), detail, record: Some(Record { attributes: info.bits(), ..record }) })
    }
}

/// ripgrep reads three bytes to look for a byte-order mark, and then a block. It stops at a block that has a NUL.
fn has_early_nul(bytes: &[u8]) -> bool {
    let has = |byte, within: usize| bytes[..within.min(bytes.len())].contains(&byte);
    has(0, 32 << 10) && !has(b'\n', 3) && Encoding::for_bom(bytes).is_none()
}

/// A file that is read for one question, and not stored.
pub struct LoadedText {
    pub text: String,
    pub language: Language,
    pub has_invalid_bytes: bool,
    pub outline: Outline,
}

impl LoadedText {
    /// An old version of the file at `path` in the project at `root`. `None` if it is binary.
    pub fn of_blob(bytes: &[u8], path: &[u8], rules: &FileRules, root: &Path) -> Option<LoadedText> {
        FileDecoder::in_history(path, rules, root).load(bytes)
    }
}

/// As [`LoadedText::of_blob`], for the text alone.
pub fn decode_blob(bytes: &[u8], path: &[u8], rules: &FileRules, root: &Path) -> Option<String> {
    Some(FileDecoder::in_history(path, rules, root).decode(bytes).ok()?.text.into_owned())
}

/// Reads the last part of `path` in `folder`, which is the file `on_disk`. `None` if it is binary.
pub fn load_text(folder: &Folder, path: &[u8], rules: &FileRules, on_disk: &Path) -> io::Result<Option<LoadedText>> {
    let (file, metadata) = folder.open_file(split_path(path).1)?;
    let (decoder, mut bytes) = (FileDecoder::on_disk(path, rules, declared_encoding(on_disk)), Vec::new());
    read_text(file, metadata.size, decoder, &mut bytes)?;
    Ok(decoder.load(&bytes))
}

/// Fills `bytes` with the whole file, or with enough of it to show that it is binary.
pub fn read_text(mut file: impl Read, size: u64, decoder: FileDecoder, bytes: &mut Vec<u8>) -> io::Result<()> {
    let too_big =
        || io::Error::new(ErrorKind::FileTooLarge, format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
    bytes.clear();
    if size > 4 * SNIFFED_BYTES {
        file.by_ref().take(SNIFFED_BYTES).read_to_end(bytes)?;
        if decoder.decode(bytes).is_err() {
            return Ok(());
        }
    }
    if size > MAX_FILE_BYTES {
        return Err(too_big());
    }
    let start = bytes.len();
    // One byte more than the size lets a single call both read the file and see its end.
    bytes.resize((size as usize + 1).max(start), 0);
    let read = file.read(&mut bytes[start..])?;
    bytes.truncate(start + read);
    if bytes.len() as u64 != size {
        file.take(MAX_FILE_BYTES + 1 - bytes.len() as u64).read_to_end(bytes)?;
    }
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_big()) } else { Ok(()) }
}

fn content_key(bytes: &[u8], reading: &str) -> symtrail_index::ItemKey {
    let name = reading.as_bytes();
    blake3::Hasher::new().update(bytes).update(name).update(&[name.len() as u8]).finalize().into()
}
