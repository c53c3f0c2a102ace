//! Where one project's tree may differ from its catalogue.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use symtrail_index::ProjectState;

use crate::daemon_client::Suspects;
use crate::error::Result;
use crate::source::{Focus, folders_holding};

/// A full scan finds what sends no event: a hard link that was made from outside the tree. While a project is asked
/// about, it gets one at most this often, and for at most one part in so many of the time.
const FULL_SCANS: (Duration, u32) = (Duration::from_secs(60), 200);

/// Naming the folders pays if they are this few, or one in so many. Otherwise a full check is as quick.
const NARROW: (usize, usize) = (256, 4);

#[derive(Default)]
pub struct WatchedProject {
    catalogue: CatalogueSummary,
    /// Whether the two sets below are known to hold every folder that differs from that catalogue.
    is_ready: bool,
    /// The folders that the last scan found different or volatile, or that the running one covers.
    differing: BTreeSet<Vec<u8>>,
    /// The folders with an event or a new entry in the catalogue since that scan began.
    touched: BTreeSet<Vec<u8>>,
    /// The running scan proves nothing, since events were lost after it began.
    is_scan_void: bool,
    /// How many folders the last full scan saw.
    folders: usize,
    /// When the next full scan is due. `None` is at once.
    full_scan_at: Option<Instant>,
    /// Nothing is scanned for a project that nobody asks about.
    is_resting: bool,
}

/// Enough of a catalogue to tell where a later one with the same base differs from it.
#[derive(Default)]
pub struct CatalogueSummary {
    version: String,
    base: String,
    /// For each folder, a digest of what the delta changes in it.
    delta: HashMap<Vec<u8>, u64>,
}

impl CatalogueSummary {
    pub fn of(state: &ProjectState) -> Result<CatalogueSummary> {
        let mut delta: HashMap<Vec<u8>, u64> = HashMap::new();
        for (path, entry) in state.catalogue()?.delta_edits()? {
            let mut hasher = DefaultHasher::new();
            (path, entry.map(|it| (it.detail, it.record.stamp, it.record.size, it.record.attributes)))
                .hash(&mut hasher);
            folders_holding(path).for_each(|folder| *delta.entry(folder.to_vec()).or_default() ^= hasher.finish());
        }
        Ok(CatalogueSummary {
            version: state.catalogue_version().to_owned(),
            base: state.base_version().to_owned(),
            delta,
        })
    }
}

impl WatchedProject {
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    pub fn version(&self) -> &str {
        &self.catalogue.version
    }

    pub fn knows(&self, version: &str) -> bool {
        self.is_ready && self.catalogue.version == version
    }

    pub fn suspects(&self, version: &str) -> Suspects {
        let is_narrow = self.differing.len() + self.touched.len() <= NARROW.0.max(self.folders / NARROW.1);
        (self.knows(version) && is_narrow).then(|| &self.differing | &self.touched)
    }

    pub fn suspect(&mut self, folder: &[u8]) {
        if !self.touched.contains(folder) {
            self.touched.insert(folder.to_vec());
        }
    }

    pub fn lose_track(&mut self) {
        (self.is_ready, self.is_scan_void, self.full_scan_at) = (false, true, None);
    }

    /// Returns whether the scanner has something to do for it.
    pub fn note_request(&mut self, version: &str) -> bool {
        self.is_resting = false;
        self.catalogue.version != version || self.is_full_scan_due() || (self.is_ready && !self.touched.is_empty())
    }

    fn is_full_scan_due(&self) -> bool {
        self.full_scan_at.is_none_or(|due| due <= Instant::now())
    }

    /// Moves the promise on to another version of the catalogue.
    pub fn follow(&mut self, catalogue: CatalogueSummary) {
        let (old, new) = (&self.catalogue.delta, &catalogue.delta);
        if catalogue.base == self.catalogue.base && self.is_ready {
            self.touched.extend(old.keys().chain(new.keys()).filter(|it| old.get(*it) != new.get(*it)).cloned());
        } else {
            self.lose_track();
        }
        (self.catalogue, self.is_resting) = (catalogue, false);
    }

    /// What to scan now, if anything.
    pub fn begin_scan(&mut self) -> Option<Focus> {
        let is_full = self.is_full_scan_due();
        if std::mem::replace(&mut self.is_resting, true) || !(is_full || (self.is_ready && !self.touched.is_empty())) {
            return None;
        }
        self.is_scan_void = false;
        self.differing.append(&mut self.touched);
        Some(if is_full { Focus::Everywhere } else { Focus::Folders(self.differing.clone()) })
    }

    /// Takes the folders that a scan found different or volatile. `None` if it could not see the whole tree.
    pub fn end_scan(&mut self, focus: &Focus, differing: Suspects, folders_seen: usize, took: Duration) {
        if self.is_scan_void {
            return;
        }
        if *focus == Focus::Everywhere {
            self.folders = folders_seen;
            self.full_scan_at = Some(Instant::now() + FULL_SCANS.0.max(took * FULL_SCANS.1));
        }
        (self.is_ready, self.differing) = (differing.is_some(), differing.unwrap_or_default());
    }
}
