//! An index with every kind of table, and the resealing of its files.

use std::fs;
use std::path::PathBuf;

use symtrail_index::{Change, NewAnalysis, NewContent, NewFacts, Record, Result, Snapshot, Store, Transaction};
use tempfile::TempDir;

use crate::input::damaged;

pub const PROJECT: &str = "p";

/// Enough entries for one change to go to a delta.
const FILES: usize = 64;
const TEXTS: u8 = 6;

pub struct Sample {
    folder: TempDir,
    /// The manifest first, and then the tables in an order that their random names do not affect.
    paths: Vec<PathBuf>,
    sound: Vec<Vec<u8>>,
}

impl Sample {
    pub fn new() -> Sample {
        let folder = tempfile::tempdir().unwrap();
        write(&Store::new(folder.path().to_owned())).unwrap();
        let mut paths: Vec<_> = folder.path().join("tables").read_dir().unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort_by_key(|path| (path.extension().map(ToOwned::to_owned), path.metadata().unwrap().len()));
        paths.insert(0, folder.path().join("manifest"));
        let sound = paths.iter().map(|path| fs::read(path).unwrap()).collect();
        Sample { folder, paths, sound }
    }

    pub fn damaged(&self, edits: &[u8]) -> Store {
        for (number, mut bytes) in damaged(&self.sound, edits).into_iter().enumerate() {
            if number == 0 {
                reseal_manifest(&mut bytes);
            } else {
                reseal_table(&mut bytes, &self.sound[number]);
            }
            fs::write(&self.paths[number], bytes).unwrap();
        }
        Store::new(self.folder.path().to_owned())
    }
}

pub fn change(path: &str, record: Option<Record>) -> Change {
    Change { path: path.into(), detail: Vec::new(), record }
}

fn write(store: &Store) -> Result<()> {
    let mut transaction = Transaction::on_disk(store.lock()?, &Snapshot::default())?;
    let records = transaction.add_segment(&[()], 0, |(), worker| {
        let records = (0..TEXTS).map(|number| {
            let line = (0..8).map(|word| format!("name{number} -> file{number}{word} ")).collect::<String>() + "\n";
            let text = if number == 1 { (line + "long\n").repeat(250) } else { line };
            let (key, original) = ([number; 32], (number == 2).then_some(&b"original"[..]));
            let content = worker.add_content(&key, &NewContent { text: text.as_bytes(), form: 0, original })?;
            let analysis = NewAnalysis { head: vec![number], body: vec![number; 40], tags: vec![1, number.into()] };
            let analysis = Some(worker.add_analysis(&key, || analysis)?);
            Ok(Record { content: Some(content), analysis, has_read_error: number == 3, ..Record::default() })
        });
        records.collect::<Result<Vec<_>>>()
    })?;
    let folders = ["", "src/"].map(|path| change(path, Some(Record::default())));
    let files = records[0].iter().cycle().take(FILES).enumerate();
    let files = files.map(|(number, record)| change(&format!("src/{number:02}.c"), Some(*record)));
    transaction.change_project(PROJECT, &folders.into_iter().chain(files).collect::<Vec<_>>())?;
    transaction.change_project(PROJECT, &[change("src/03.c", Some(records[0][0])), change("src/09.c", None)])?;
    let mut facts = NewFacts::default();
    facts.add(1, b"a record");
    transaction.set_facts(PROJECT, Some(facts))?;
    transaction.commit().map(drop)
}

fn reseal_manifest(bytes: &mut [u8]) {
    let (checksum, body) = bytes.split_at_mut(8);
    checksum.copy_from_slice(format!("{:08x}", crc32fast::hash(body)).as_bytes());
}

/// The frame is described in the index crate's `table/mod.rs`. Its parts are taken to lie where they do in `sound`.
fn reseal_table(bytes: &mut [u8], sound: &[u8]) {
    let number_at = |at: usize| u32::from_le_bytes(*sound[at..].first_chunk().unwrap()) as usize;
    let footer = sound.len() - 16;
    let (directory, body_len) = (footer - 8 * number_at(footer), number_at(footer - 8));
    let (body, checksums) = bytes.split_at_mut(body_len);
    for (page, checksum) in body.chunks(4096).zip(checksums.as_chunks_mut().0) {
        *checksum = crc32fast::hash(page).to_le_bytes();
    }
    let checksum = crc32fast::hash(&bytes[directory..footer + 4]);
    bytes[footer + 4..footer + 8].copy_from_slice(&checksum.to_le_bytes());
}
