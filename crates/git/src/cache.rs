//! Keeps git's answers. A question names commits by id, so its answer changes only if the repository is deepened.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use quick_cache::Weighter;
use quick_cache::unsync::Cache;
use symtrail_platform::{Metadata, Stamp};

use crate::{Repository, Result};

const MAX_BYTES: u64 = 64 << 20;

/// About what an entry costs besides its answer.
const ENTRY_BYTES: u64 = 128;

type Answers = Cache<blake3::Hash, Arc<[u8]>, BySize>;

static ANSWERS: LazyLock<Mutex<Answers>> = LazyLock::new(|| Mutex::new(Cache::with_weighter(MAX_BYTES, BySize)));

struct BySize;

impl Weighter<blake3::Hash, Arc<[u8]>> for BySize {
    fn weight(&self, _: &blake3::Hash, answer: &Arc<[u8]>) -> u64 {
        ENTRY_BYTES + answer.len() as u64
    }
}

impl Repository {
    /// `question` must hold all that the answer depends on, apart from the files and folders in `inputs`.
    pub(crate) fn remembered(
        &self,
        question: impl Hash,
        inputs: &[PathBuf],
        ask: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Arc<[u8]>> {
        let now = SystemTime::now();
        let stamp = |path: &PathBuf| Metadata::of(path).ok().map(|metadata| metadata.stamp_seen_at(now).0);
        let stamps: Vec<_> = inputs.iter().chain([&self.common_folder().join("shallow")]).map(stamp).collect();
        if stamps.contains(&Some(Stamp::UNTRUSTED.0)) {
            return Ok(ask()?.into());
        }
        let mut digest = Digest::default();
        (self, question, stamps).hash(&mut digest);
        let key = digest.0.finalize();
        let answers = || ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers().get(&key) {
            return Ok(answer.clone());
        }
        let answer: Arc<[u8]> = ask()?.into();
        answers().insert(key, answer.clone());
        Ok(answer)
    }
}

/// Wide enough that two questions never share a key.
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
