//! Reads files for references in the order of the answer, so that its start can be given before the rest is known.
//!
//! A process remembers how far its last few long scans came. A later page of the same answer goes on from there.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Mutex;
use std::time::Instant;

use rayon::prelude::*;
use symtrail_frontend::{AnswerRow, FileId, QuestionSettings, ResolveTarget, Session, Uses};

/// With no more files than this left, a scan goes on to its end, and a scan of no more is not remembered.
const FEW_FILES: usize = 64;

/// How many files are read between two looks at whether there are enough rows.
const WAVE_FILES: usize = 32;

const SCANS_REMEMBERED: usize = 8;
const MAX_ROWS_REMEMBERED: usize = 200_000;

static REMEMBERED: Mutex<VecDeque<(ScanKey, Scanned)>> = Mutex::new(VecDeque::new());

/// When the start of an answer will do.
#[derive(Clone, Copy, Debug)]
pub struct Enough {
    /// Once this many of the best rows are known.
    pub rows: usize,
    /// Or at this time, with those that are known.
    pub by: Option<Instant>,
}

/// The version of the project, the target, the uses that count, and a digest of the files and the settings.
#[derive(PartialEq)]
pub(crate) struct ScanKey([u8; 32], Result<(FileId, u32), String>, Uses, u64);

impl ScanKey {
    fn of(scan: &ReferenceScan) -> Option<ScanKey> {
        let ReferenceScan { session, target, uses, files } = *scan;
        let QuestionSettings { architecture, ported_file, writers, .. } = &session.settings;
        let digest = foldhash::fast::FixedState::default().hash_one((files, architecture, ported_file, writers));
        let target = match target {
            ResolveTarget::Position { file, offset } => Ok((file, offset)),
            ResolveTarget::Name(name) => Err(name.to_owned()),
        };
        Some(ScanKey(session.project.version()?, target, uses, digest))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Scanned {
    /// How many of the files have been read.
    pub files: usize,
    pub rows: Vec<AnswerRow>,
}

/// One question's pass over `files`, which must be the same for the same question and version.
pub(crate) struct ReferenceScan<'a> {
    pub session: &'a Session<'a>,
    pub target: ResolveTarget<'a>,
    pub uses: Uses,
    pub files: &'a [FileId],
}

impl ReferenceScan<'_> {
    /// Stops early if there are `enough` rows that `lead` the answer, and the first `needed` files have been read.
    pub fn run(
        &self,
        rows_in: impl Fn(FileId) -> Vec<AnswerRow> + Sync,
        enough: Option<Enough>,
        needed: usize,
        leads: impl Fn(&AnswerRow) -> bool,
    ) -> Scanned {
        let ReferenceScan { session, files, .. } = *self;
        let key = (files.len() > FEW_FILES).then(|| ScanKey::of(self)).flatten();
        let mut scanned = key.as_ref().and_then(recall).unwrap_or_default();
        let (known, mut leading) = (scanned.files, scanned.rows.iter().filter(|row| leads(row)).count());
        while let rest @ [_, ..] = &files[scanned.files..] {
            // A list of references starts with the definitions, and any other has nothing to show before a row is found.
            let has_row = leading > 0 || self.uses == Uses::All;
            let wave = match enough.filter(|_| rest.len() > FEW_FILES) {
                None => rest,
                Some(_) if scanned.files < needed => &rest[..needed - scanned.files],
                Some(it) if leading >= it.rows || (has_row && it.by.is_some_and(|by| by <= Instant::now())) => break,
                Some(_) => &rest[..WAVE_FILES.max(scanned.files / 16).min(rest.len())],
            };
            let in_time = wave.par_iter().filter(|_| !session.is_out_of_time());
            let rows: Vec<AnswerRow> = in_time.flat_map_iter(|&file| rows_in(file)).collect();
            leading += rows.iter().filter(|row| leads(row)).count();
            scanned.rows.extend(rows);
            scanned.files += wave.len();
        }
        let is_worth_keeping = scanned.files > known && scanned.rows.len() <= MAX_ROWS_REMEMBERED;
        // The version is asked for again, since a project that has failed to read something has none.
        if let Some(key) =
            key.filter(|_| is_worth_keeping && !session.was_cut_short() && session.project.version().is_some())
        {
            remember(key, scanned.clone());
        }
        scanned
    }
}

fn recall(key: &ScanKey) -> Option<Scanned> {
    REMEMBERED.lock().ok()?.iter().find(|(known, _)| known == key).map(|(_, scanned)| scanned.clone())
}

fn remember(key: ScanKey, scanned: Scanned) {
    if let Ok(mut remembered) = REMEMBERED.lock() {
        remembered.retain(|(known, _)| *known != key);
        remembered.truncate(SCANS_REMEMBERED - 1);
        remembered.push_front((key, scanned));
    }
}
