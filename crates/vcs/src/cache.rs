//! An in-memory cache of programs' output. Requests name commits by id, so most entries never go stale.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::unsync::Cache;
use symtrail_platform::{Metadata, Stamp};

use crate::Result;

const MAX_BYTES: u64 = 64 << 20;

/// The approximate overhead of one entry.
const ENTRY_BYTES: u64 = 128;

type OutputCache = Cache<blake3::Hash, Arc<[u8]>, BySize>;

static CACHE: LazyLock<Mutex<OutputCache>> = LazyLock::new(|| Mutex::new(Cache::with_weighter(MAX_BYTES, BySize)));

struct BySize;

impl Weighter<blake3::Hash, Arc<[u8]>> for BySize {
    fn weight(&self, _: &blake3::Hash, output: &Arc<[u8]>) -> u64 {
        ENTRY_BYTES + output.len() as u64
    }
}

/// Returns the cached output for `request`, or calls `run`. `request` must contain everything that the output
/// depends on, apart from the files and folders in `inputs`, whose stamps are added to the key.
pub fn cached(request: impl Hash, inputs: &[PathBuf], run: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<[u8]>> {
    let now = SystemTime::now();
    let stamp = |path: &PathBuf| Metadata::of(path).ok().map(|metadata| metadata.stamp_seen_at(now).0);
    let stamps: Vec<_> = inputs.iter().map(stamp).collect();
    if stamps.contains(&Some(Stamp::UNTRUSTED.0)) {
        return Ok(run()?.into());
    }
    let mut digest = Digest::default();
    (request, stamps).hash(&mut digest);
    let key = digest.0.finalize();
    if let Some(output) = CACHE.lock().get(&key) {
        return Ok(output.clone());
    }
    let output: Arc<[u8]> = run()?.into();
    CACHE.lock().insert(key, output.clone());
    Ok(output)
}

/// Feeds a [`Hash`] value to BLAKE3. With a 64-bit key, two requests could collide.
#[derive(Default)]
struct Digest(blake3::Hasher);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        u64::from_le_bytes(self.0.finalize().as_bytes().as_chunks().0[0])
    }
}
