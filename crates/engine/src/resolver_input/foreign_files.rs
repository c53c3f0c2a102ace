//! The outlines and texts of other shards' files. A round trip costs far more than a file, so they come in batches, and
//! a process keeps them by the hash of their text.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use symtrail_lang::Language;
use symtrail_outline::Outline;
use symtrail_protocol::{FileVersion, Found, Location, Lookup, StoredContent, StoredFile};

/// How many of the files that one lookup has named are fetched together.
pub const BATCH_FILES: usize = 32;

const KEPT_BYTES: u64 = 256 << 20;
const USUAL_BYTES: u64 = 8 << 10;

/// With whether it has the text. A caller can ask only for what a lookup of their own has named.
type Kept = Cache<(FileVersion, bool), Arc<StoredContent>, BySize>;

static KEPT: LazyLock<Kept> =
    LazyLock::new(|| Cache::with_weighter((KEPT_BYTES / USUAL_BYTES) as usize, KEPT_BYTES, BySize));

#[derive(Clone)]
struct BySize;

impl Weighter<(FileVersion, bool), Arc<StoredContent>> for BySize {
    fn weight(&self, (file, _): &(FileVersion, bool), content: &Arc<StoredContent>) -> u64 {
        (size_of::<(FileVersion, StoredContent)>()
            + file.location.path.len()
            + content.outline.len()
            + content.text.len()) as u64
    }
}

/// Files that are fetched together.
struct Batch {
    files: Vec<FileVersion>,
    /// Whether their texts come with their outlines.
    with_text: bool,
    contents: OnceLock<Vec<Arc<StoredContent>>>,
}

impl Batch {
    fn content(&self, number: usize, ask: &dyn Fn(Lookup) -> Found) -> &StoredContent {
        &self.contents.get_or_init(|| {
            let key = |file: &FileVersion| (file.clone(), self.with_text);
            let kept = Vec::from_iter(self.files.iter().map(|file| KEPT.get(&key(file))));
            let files = Vec::from_iter(
                self.files.iter().zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(file, _)| file.clone()),
            );
            let found = (!files.is_empty()).then(|| ask(Lookup::Contents { files, with_text: self.with_text }));
            let mut fetched = HashMap::<_, _>::from_iter(found.into_iter().flat_map(|found| found.contents));
            let mut take = |file: &FileVersion| {
                fetched.remove(&file.location).map(Arc::new).inspect(|content| KEPT.insert(key(file), content.clone()))
            };
            self.files.iter().zip(kept).map(|(file, kept)| kept.or_else(|| take(file)).unwrap_or_default()).collect()
        })[number]
    }
}

/// A file that a lookup has named.
pub struct ForeignFile {
    pub language: Language,
    batch: Arc<Batch>,
    number: usize,
    /// For its text, if its batch has none.
    alone: OnceLock<Arc<str>>,
    outline: OnceLock<Arc<Outline>>,
}

impl ForeignFile {
    /// `with_text` says that the files are likely to be read, and not only their outlines.
    pub fn batch(project: &str, files: &[&StoredFile], with_text: bool) -> Vec<ForeignFile> {
        let version = |file: &&StoredFile| FileVersion {
            location: Location::new(project, &file.path),
            language: file.language,
            hash: file.hash,
        };
        let batch =
            Arc::new(Batch { files: files.iter().map(version).collect(), with_text, contents: OnceLock::new() });
        let file = |(number, file): (usize, &&StoredFile)| ForeignFile {
            language: file.language,
            batch: batch.clone(),
            number,
            alone: OnceLock::new(),
            outline: OnceLock::new(),
        };
        files.iter().enumerate().map(file).collect()
    }

    pub fn version(&self) -> &FileVersion {
        &self.batch.files[self.number]
    }

    pub fn outline(&self, ask: &dyn Fn(Lookup) -> Found) -> Arc<Outline> {
        let decode = || Outline::decode(&self.batch.content(self.number, ask).outline).unwrap_or_default().into();
        self.outline.get_or_init(decode).clone()
    }

    pub fn text(&self, ask: &dyn Fn(Lookup) -> Found) -> Arc<str> {
        let alone = || {
            Batch { files: vec![self.version().clone()], with_text: true, contents: OnceLock::new() }
                .content(0, ask)
                .text
                .clone()
        };
        if self.batch.with_text {
            self.batch.content(self.number, ask).text.clone()
        } else {
            self.alone.get_or_init(alone).clone()
        }
    }
}
