//! Reads files into a new segment.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use encoding_rs::Encoding;
use symtrail_index::{Change, NewContent, Record, SegmentWorker};
use symtrail_lang::Language;
use symtrail_outline::Outline;
use symtrail_platform::{Folder, Metadata};

use super::{Lister, split_path};
use crate::decode::decode;
use crate::file_info::{EntryKind, FileInfo};
use crate::projects::FileRules;

/// A text file over this size is left out, and named.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Most binary files give themselves away within this many bytes, and the rest need not be read.
const SNIFFED_BYTES: u64 = 64 << 10;

/// Files over this size are held in memory one at a time, however many threads there are.
const HUGE_FILE_BYTES: u64 = 32 << 20;
static HUGE_FILE: Mutex<()> = Mutex::new(());

pub struct FileToRead {
    pub path: Vec<u8>,
    pub size: u64,
}

/// Reads files that come in path order.
pub struct TreeReader<'a> {
    lister: &'a Lister<'a>,
    /// The folder of the last file.
    folder: Option<(&'a [u8], Folder)>,
    bytes: Vec<u8>,
}

impl<'a> TreeReader<'a> {
    pub fn new(lister: &'a Lister<'a>) -> TreeReader<'a> {
        TreeReader { lister, folder: None, bytes: Vec::new() }
    }

    /// Stores the file's content, and returns its new entry.
    pub fn read(&mut self, file: &'a FileToRead, worker: &mut SegmentWorker) -> symtrail_index::Result<Change> {
        let _alone = hold_if_huge(file.size);
        let path = &file.path[..];
        let encoding = self.lister.rules.encoding(path);
        let before = SystemTime::now();
        let mut record = Record::default();
        let outcome = self.open(path).and_then(|(file, metadata)| {
            (record.size, record.modified) = (metadata.size, metadata.modified_seconds());
            let outcome = read_text(file, metadata.size, encoding, &mut self.bytes);
            if !outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::FileTooLarge) {
                record.stamp = metadata.stamp_seen_at(before).0;
            }
            outcome
        });
        let bytes = outcome.map(|()| &self.bytes[..]);
        Loaded { path, bytes, is_built: self.lister.tree.is_built(path) }.store(record, &self.lister.rules, worker)
    }

    fn open(&mut self, path: &'a [u8]) -> io::Result<(File, Metadata)> {
        let (parent, name) = split_path(path);
        let folder = match self.folder.take() {
            Some((last, folder)) if last == parent => folder,
            _ => self.lister.tree.open(parent)?,
        };
        self.folder.insert((parent, folder)).1.open_file(name)
    }
}

pub fn hold_if_huge(size: u64) -> Option<MutexGuard<'static, ()>> {
    (size > HUGE_FILE_BYTES).then(|| HUGE_FILE.lock().unwrap_or_else(PoisonError::into_inner))
}

/// A file, as [`read_text`] gave it.
pub struct Loaded<'a> {
    pub path: &'a [u8],
    pub bytes: io::Result<&'a [u8]>,
    pub is_built: bool,
}

impl Loaded<'_> {
    /// Stores the text and its analysis, and completes `record`.
    pub fn store(
        self,
        mut record: Record,
        rules: &FileRules,
        worker: &mut SegmentWorker,
    ) -> symtrail_index::Result<Change> {
        let Loaded { path, bytes, is_built } = self;
        let encoding = rules.encoding(path);
        let decoded = bytes.as_ref().ok().and_then(|bytes| decode(bytes, encoding));
        let text = decoded.as_ref().map_or("", |decoded| &decoded.text);
        let set_language = rules.language(path);
        let mut info = FileInfo {
            language: set_language.unwrap_or_else(|| Language::detect(path, text)),
            has_set_language: set_language.is_some(),
            is_test: symtrail_lang::is_test(path),
            is_generated: is_built || symtrail_lang::is_generated(path, text),
            ..FileInfo::new(EntryKind::Binary)
        };
        let mut detail = Vec::new();
        match (bytes, &decoded) {
            (Err(error), _) if error.kind() == ErrorKind::NotFound => {
                return Ok(Change { path: path.to_vec(), detail, record: None });
            }
            (Err(error), _) => {
                (info.kind, record.is_noted, detail) = (EntryKind::Unread, true, error.to_string().into())
            }
            (Ok(_), None) => {}
            (Ok(bytes), Some(decoded)) => {
                let key = content_key(bytes, if decoded.form.is_some() { encoding_rs::UTF_8 } else { encoding });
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

/// A file that is read for one question, and not stored.
pub struct LoadedText {
    pub text: String,
    pub language: Language,
    pub has_invalid_bytes: bool,
    pub outline: Outline,
}

impl LoadedText {
    /// `None` if the bytes are binary.
    pub fn of(bytes: &[u8], path: &[u8], rules: &FileRules) -> Option<LoadedText> {
        let decoded = decode(bytes, rules.encoding(path))?;
        let language = rules.language(path).unwrap_or_else(|| Language::detect(path, &decoded.text));
        let outline = rules.analyser().outline(language, path, &decoded.text).unwrap_or_default();
        Some(LoadedText {
            text: decoded.text.into_owned(),
            language,
            has_invalid_bytes: decoded.has_invalid_bytes,
            outline,
        })
    }
}

/// Reads the last part of `path` in `folder`. `None` if it is binary.
pub fn load_text(folder: &Folder, path: &[u8], rules: &FileRules) -> io::Result<Option<LoadedText>> {
    let (file, metadata) = folder.open_file(split_path(path).1)?;
    let mut bytes = Vec::new();
    read_text(file, metadata.size, rules.encoding(path), &mut bytes)?;
    Ok(LoadedText::of(&bytes, path, rules))
}

/// Fills `bytes` with the whole file, or with enough of it to show that it is binary.
pub fn read_text(mut file: impl Read, size: u64, encoding: &'static Encoding, bytes: &mut Vec<u8>) -> io::Result<()> {
    let too_big =
        || io::Error::new(ErrorKind::FileTooLarge, format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
    bytes.clear();
    if size > 4 * SNIFFED_BYTES {
        file.by_ref().take(SNIFFED_BYTES).read_to_end(bytes)?;
        if decode(bytes, encoding).is_none() {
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

/// The encoding counts only where it changed the text.
fn content_key(bytes: &[u8], encoding: &'static Encoding) -> symtrail_index::Key {
    let name = encoding.name().as_bytes();
    blake3::Hasher::new().update(bytes).update(name).update(&[name.len() as u8]).finalize().into()
}
