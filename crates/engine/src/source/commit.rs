//! The files of a commit, taken from the repository only where the index does not have them.
//!
//! An entry's stamp is a digest of its blob and of how that path is read, and a file's detail is its blob's id. Nothing
//! in an entry depends on the commit, so revisions have equal entries wherever they have equal files.

use std::collections::HashMap;
use std::io::{ErrorKind, Read};

use encoding_rs::Encoding;
use symtrail_cancel::Cancel;
use symtrail_git::{Blobs, Member, MemberKind, Repository};
use symtrail_index::{Change, Entry, Id, Record, SegmentWorker, Snapshot};
use symtrail_languages::LANGUAGES;
use symtrail_vcs::{NodeKind, ObjectId};

use super::attributes::{ATTRIBUTES_FILE, CommitAttributes};
use super::read::{FileDecoder, Loaded, READER_VERSION, hold_if_huge, read_text};
use crate::analysis::language_stamp;
use crate::decode::original_bytes;
use crate::error::{Error, Result};
use crate::file_info::{EntryKind, FileInfo};
use crate::paths::split_path;
use crate::project_settings::FileRules;

/// No system makes a link to a longer path.
const MAX_TARGET_BYTES: u64 = 32 << 10;

pub struct BlobToRead {
    member: Member,
    encoding: &'static Encoding,
    stamp: u64,
    pub size: u64,
    /// The same bytes, stored for another path or under other options.
    stored: Option<Id>,
}

impl BlobToRead {
    /// The whole stamp. It holds the version of the file's language, which is known only once the text has been read.
    fn stamp_of(&self, record: &Record) -> u64 {
        self.stamp ^ language_stamp(FileInfo::of(record).language)
    }

    fn id(&self) -> &[u8] {
        self.member.id.as_str().as_bytes()
    }
}

pub struct CommitFiles {
    /// The entries for which nothing need be read.
    pub known: Vec<Change>,
    pub to_read: Vec<BlobToRead>,
}

pub struct CommitReader<'a> {
    pub repository: &'a Repository,
    pub rules: &'a FileRules,
    pub snapshot: &'a Snapshot,
}

impl CommitReader<'_> {
    /// Lists `folder` in a commit, and takes what it can from the other `revisions`.
    pub fn list(&self, commit: &ObjectId, folder: &[u8], revisions: &[String]) -> Result<CommitFiles> {
        let cancel = &Cancel::NEVER;
        let members = self.repository.members(commit, folder, cancel)?;
        // Blobs are read as UTF-8 in any case, unless the options say otherwise.
        let attributes = self.rules.sets_encodings().then(|| self.attributes(commit, folder, &members)).transpose()?;
        let mut files = self.judge(members, &attributes.unwrap_or_default());
        self.take_known(&mut files, revisions)?;
        let sizes = self.repository.blob_sizes(files.to_read.iter().map(|blob| &blob.member.id), cancel)?;
        files.to_read.iter_mut().zip(sizes).for_each(|(blob, size)| blob.size = size);
        Ok(files)
    }

    /// Reads each `.gitattributes` that reaches `folder` or lies in it.
    fn attributes(&self, commit: &ObjectId, folder: &[u8], members: &[Member]) -> Result<CommitAttributes> {
        let (cancel, name) = (&Cancel::NEVER, ATTRIBUTES_FILE.as_bytes());
        let prefix = if folder.is_empty() { Vec::new() } else { [folder, b"/"].concat() };
        let mut files = Vec::new();
        for above in memchr::memchr_iter(b'/', &prefix).map(|slash| split_path(&prefix[..slash]).0) {
            let node = self.repository.node(commit, &[above, name].concat(), cancel)?;
            files.extend(node.filter(|node| node.kind == NodeKind::File).map(|node| (above.to_vec(), node.id)));
        }
        let within = members.iter().filter(|it| it.kind == MemberKind::File && split_path(&it.path).1 == name);
        files.extend(within.map(|it| ([&prefix, split_path(&it.path).0].concat(), it.id.clone())));
        let read = |(folder, id)| Ok((folder, self.repository.blob(&id, cancel)?));
        Ok(CommitAttributes::new(prefix, files.into_iter().map(read).collect::<Result<_>>()?))
    }

    fn judge(&self, members: Vec<Member>, attributes: &CommitAttributes) -> CommitFiles {
        let entry = |path: Vec<u8>, info: FileInfo| Change {
            path,
            detail: Vec::new(),
            record: Some(Record { attributes: info.bits(), ..Record::default() }),
        };
        let folder = FileInfo::new(EntryKind::Folder);
        let mut files = CommitFiles { known: vec![entry(Vec::new(), folder)], to_read: Vec::new() };
        let mut excluded_folder: Option<Vec<u8>> = None;
        for member in members {
            let is_folder = matches!(member.kind, MemberKind::Folder | MemberKind::Submodule);
            let as_folder = || [&member.path[..], b"/"].concat();
            if excluded_folder.as_ref().is_some_and(|excluded| split_path(&member.path).0.starts_with(excluded)) {
                continue;
            } else if self.rules.excludes(&member.path, is_folder) {
                excluded_folder = Some(as_folder());
                files.known.push(entry(member.path, FileInfo::new(EntryKind::Excluded)));
            } else if is_folder {
                files
                    .known
                    .push(entry(as_folder(), FileInfo { has_git: member.kind == MemberKind::Submodule, ..folder }));
            } else {
                let is_declared = || attributes.declared_encoding(&member.path).is_some();
                let encoding = FileDecoder::in_commit(&member.path, self.rules, is_declared).encoding;
                let stamp = self.stamp(&member, encoding);
                files.to_read.push(BlobToRead { stamp, encoding, member, size: 0, stored: None });
            }
        }
        files
    }

    fn stamp(&self, member: &Member, encoding: &'static Encoding) -> u64 {
        let language = self.rules.language(&member.path).map(|language| language.code());
        let digest = blake3::Hasher::new()
            .update(member.id.as_str().as_bytes())
            .update(self.rules.analyser().identity.as_bytes())
            .update(&[READER_VERSION, member.kind as u8, language.is_some().into(), language.unwrap_or(0)])
            .update(encoding.name().as_bytes())
            .finalize();
        let version = language_stamp(LANGUAGES.detect(&member.path, ""));
        u64::from_le_bytes(digest.as_bytes().as_chunks().0[0]) ^ version.rotate_left(32)
    }

    fn take_known(&self, files: &mut CommitFiles, revisions: &[String]) -> Result<()> {
        let blobs = std::mem::take(&mut files.to_read);
        let by_path: HashMap<&[u8], usize> = blobs.iter().map(|blob| &blob.member.path[..]).zip(0..).collect();
        let mut contents: HashMap<&[u8], Option<Id>> = blobs.iter().map(|blob| (blob.id(), None)).collect();
        let mut entries = vec![None; blobs.len()];
        self.snapshot.for_each_known_entry(revisions, |entry| {
            let is_same = |number: &usize| {
                let blob = &blobs[*number];
                entry.record.stamp == blob.stamp_of(&entry.record)
                    && (entry.record.content.is_none() || entry.detail == blob.id())
            };
            by_path.get(entry.path).copied().filter(is_same).inspect(|number| entries[*number] = Some(entry));
            if let Some(content) = contents.get_mut(entry.detail) {
                *content = content.or(entry.record.content);
            }
        })?;
        let stored: Vec<Option<Id>> = blobs.iter().map(|blob| contents[blob.id()]).collect();
        for ((blob, entry), stored) in blobs.into_iter().zip(entries).zip(stored) {
            match entry {
                Some(Entry { detail, record, .. }) => {
                    files.known.push(Change { path: blob.member.path, detail: detail.to_vec(), record: Some(record) })
                }
                None => files.to_read.push(BlobToRead { stored, ..blob }),
            }
        }
        Ok(())
    }

    /// Stores the blobs, and returns their entries.
    pub fn read(&self, blobs: &[BlobToRead], worker: &mut SegmentWorker) -> Result<Vec<Change>> {
        let unstored = blobs.iter().filter(|blob| blob.stored.is_none()).map(|blob| &blob.member.id);
        let mut from_git = self.repository.blobs(unstored, &Cancel::NEVER)?;
        blobs.iter().map(|blob| self.read_one(blob, &mut from_git, worker)).collect()
    }

    fn read_one(&self, blob: &BlobToRead, from_git: &mut Blobs, worker: &mut SegmentWorker) -> Result<Change> {
        let _alone = hold_if_huge(blob.size);
        let Member { path, kind, .. } = &blob.member;
        let decoder = FileDecoder { path, rules: self.rules, encoding: blob.encoding };
        let mut bytes = Vec::new();
        let outcome = match blob.stored {
            Some(content) => {
                bytes = original_bytes(&self.snapshot.content(content)?)?;
                Ok(())
            }
            None if *kind == MemberKind::Link => {
                from_git.next_blob()?.take(MAX_TARGET_BYTES).read_to_end(&mut bytes).map(drop)
            }
            None => read_text(from_git.next_blob()?, blob.size, decoder, &mut bytes),
        };
        // Only the size limit is a fact about the blob. Any other failure must not be stored for good.
        let outcome = match outcome {
            Err(error) if error.kind() != ErrorKind::FileTooLarge => {
                return Err(Error::from(symtrail_vcs::Error::from(error)));
            }
            outcome => outcome,
        };
        let record = Record { stamp: blob.stamp, ..Record::default() };
        if *kind == MemberKind::Link {
            let record = Record { attributes: FileInfo::new(EntryKind::Link).bits(), ..record };
            return Ok(Change { path: path.clone(), detail: bytes, record: Some(record) });
        }
        let loaded = Loaded { decoder, bytes: outcome.map(|()| &bytes[..]), is_built: false };
        let mut change = loaded.store(Record { size: blob.size, ..record }, blob.id(), worker)?;
        change.record.iter_mut().for_each(|record| record.stamp = blob.stamp_of(record));
        Ok(change)
    }
}
