//! Where files come from.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// The files that an evaluation may read, by path.
pub trait Sources: Sync {
    /// The path that `include "written"` leads to from the file at `includer`.
    fn locate(&self, includer: &[u8], written: &str) -> Option<Vec<u8>>;

    /// The file's text, if it exists.
    fn text(&self, path: &[u8]) -> Option<Arc<str>>;

    /// A digest that changes whenever the file's text does.
    fn hash(&self, path: &[u8]) -> Option<[u8; 32]>;
}

/// Texts by path, for tests and examples. An include gives the whole path.
impl Sources for HashMap<&str, &str> {
    fn locate(&self, _includer: &[u8], written: &str) -> Option<Vec<u8>> {
        self.contains_key(written).then(|| written.into())
    }

    fn text(&self, path: &[u8]) -> Option<Arc<str>> {
        self.get(str::from_utf8(path).ok()?).map(|&text| text.into())
    }

    fn hash(&self, path: &[u8]) -> Option<[u8; 32]> {
        let mut hasher = DefaultHasher::new();
        self.text(path)?.hash(&mut hasher);
        hasher.finish().to_le_bytes().repeat(4).try_into().ok()
    }
}
