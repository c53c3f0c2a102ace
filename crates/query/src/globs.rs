use bstr::ByteSlice;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{QueryError, composed, composed_text};

/// Globs as in `.gitignore`, over paths relative to one root. A later glob wins, and `!` negates.
/// Composed and decomposed accents are alike.
#[derive(Clone, Debug)]
pub struct Globs(Gitignore);

impl Globs {
    /// Compiles the globs, and fails on one that is malformed.
    pub fn new(globs: &[impl AsRef<str>]) -> Result<Globs, QueryError> {
        Globs::with_case(globs, false)
    }

    pub(crate) fn with_case(globs: &[impl AsRef<str>], ignore_case: bool) -> Result<Globs, QueryError> {
        let fault = |error: ignore::Error| QueryError::new(format!("bad glob: {error}"));
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false).case_insensitive(ignore_case).map_err(fault)?;
        for glob in globs.iter().map(AsRef::as_ref) {
            // No path starts with `./`, and a glob given on its own is never a comment.
            let line = glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(glob);
            let escape = if line.starts_with('#') { "\\" } else { "" };
            builder.add_line(None, &format!("{escape}{}", composed_text(line))).map_err(fault)?;
        }
        builder.build().map(Globs).map_err(fault)
    }

    /// Whether there are no globs.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a glob names this very file or folder.
    pub fn names(&self, path: &[u8], is_folder: bool) -> bool {
        !self.is_empty() && self.0.matched(composed(path).to_path_lossy(), is_folder).is_ignore()
    }

    /// Whether a glob names the file, or a folder that holds it.
    pub fn covers(&self, path: &[u8]) -> bool {
        !self.is_empty() && self.0.matched_path_or_any_parents(composed(path).to_path_lossy(), false).is_ignore()
    }

    /// Whether a search with these `-g` globs reads the file, or `None` if they leave it open. Nothing under a negated
    /// folder is read, unless the folder lies within the first `named` bytes of the path.
    pub fn selects(&self, path: &[u8], named: usize) -> Option<bool> {
        if self.is_empty() {
            return None;
        }
        let mut folders = memchr::memchr_iter(b'/', path).filter(|end| *end > named).map(|end| composed(&path[..end]));
        if self.0.num_whitelists() > 0
            && folders.any(|folder| self.0.matched(folder.to_path_lossy(), true).is_whitelist())
        {
            return Some(false);
        }
        match self.0.matched(composed(path).to_path_lossy(), false) {
            Match::None => (self.0.num_ignores() > 0).then_some(false),
            found => Some(found.is_ignore()),
        }
    }
}
