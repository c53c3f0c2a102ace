//! All that resolution knows of the outside world.

use std::borrow::Cow;
use std::sync::Arc;

use symtrail_lang::Language;
use symtrail_outline::{Key, Outline};

/// A file, numbered as the project likes. One that no list of the project holds, such as a reduced test case, can
/// still be asked about: it sees the project, and the project does not see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// One unchanging view of a source tree. Paths are relative to its root and use `/`.
pub trait Project: Sync {
    /// The files whose [`Outline::keys`] hold `key`, each once. Extra files only cost time.
    fn files_with_key(&self, key: Key) -> Vec<FileId>;

    /// The files whose text holds `identifier` as a whole word, each once. Extra files only cost time. It may have
    /// punctuation inside, as a flag does.
    fn files_mentioning(&self, identifier: &str) -> Vec<FileId>;

    /// The same in any case, among the files whose language ignores case.
    fn caseless_files_mentioning(&self, _identifier: &str) -> Vec<FileId> {
        self.files_with_key(Key::any_caseless())
    }

    /// The text file at `path`, if there is one.
    fn file_at(&self, path: &[u8]) -> Option<FileId>;

    /// The files whose path is `suffix`, or ends with `/` and `suffix`.
    fn files_ending_with(&self, suffix: &[u8]) -> Vec<FileId>;

    /// A file's path.
    fn path(&self, file: FileId) -> Cow<'_, [u8]>;

    /// The language that a file is read as.
    fn language(&self, file: FileId) -> Language;

    /// `None` counts as an empty outline.
    fn outline(&self, file: FileId) -> Option<Arc<Outline>>;

    /// The text that the outline was made from. `None` counts as empty.
    fn text(&self, file: FileId) -> Option<Arc<str>>;

    /// Anything that changes when the text does. An index knows one without reading the text.
    fn content_hash(&self, file: FileId) -> [u8; 32];

    /// Exactly what [`Project::cache`] last kept under `name`, or nothing: an entry may be lost at any time.
    fn cached(&self, name: &[u8]) -> Option<Vec<u8>>;

    /// Keeps something that is slow to work out. It may outlive this view, so it must tell when it is stale.
    fn cache(&self, name: &[u8], bytes: Vec<u8>);

    /// Anything that changes when a file of this project or of [`Project::others`] does. With none, no work on this view
    /// is kept for another.
    fn version(&self) -> Option<[u8; 32]> {
        None
    }

    /// The tag, branch or commit that it is a copy of, unless it is a working tree.
    fn revision(&self) -> Option<&str> {
        None
    }

    /// The other projects that the caller may read, working trees first. No two projects use one id, and each describes the files of all.
    fn others(&self) -> Vec<&dyn Project> {
        Vec::new()
    }

    /// The one of [`Project::others`] that holds `file`, if any does.
    fn home(&self, _file: FileId) -> Option<&dyn Project> {
        None
    }
}
