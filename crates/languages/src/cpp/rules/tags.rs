//! What can be said of `struct tag` in C without following includes, which costs far more than all else.

use symtrail_lang::is_test;
use symtrail_outline::{Key, Role};
use symtrail_sema::Budgeted;

use super::evaluator::CEvaluator;
use super::guesses::includes_source;
use super::model::Decl;
use super::{c_library, platform};

impl<'a> CEvaluator<'a> {
    /// Every definition of the tag that the origin might see. `None` if it might see others, or a macro renames the tag.
    pub fn structs_called(&self, tag: &str) -> Option<Vec<Decl<'a>>> {
        let is_plain = self.is_plain_c()
            && !includes_source(self.origin)
            && self.session.files_with_key(Key::macro_named(tag)).is_empty();
        let is_struct = |decl: &Decl| decl.symbol.role == Role::Definition && decl.symbol.kind.is_class_like();
        is_plain
            .then(|| Decl::all_named(self.origin, tag).chain(self.header_members("", tag)).filter(is_struct).collect())
    }

    /// The one definition of the tag, if it is in a header for all platforms. Code that reaches into a struct needs
    /// some definition, so the includes need not be followed.
    pub fn sole_struct(&self, tag: &'a str) -> Option<Decl<'a>> {
        self.memoized(&self.sole_structs, tag, || {
            let [only] = self.structs_called(tag)?[..] else { return None };
            let path = &only.document.path;
            let is_shared =
                only.document.file != self.origin.file && !is_test(path) && !platform::varies_by_platform(path);
            (is_shared && !c_library::has_name(tag) && !self.session.is_foreign_source(path, &self.origin.path))
                .then_some(only)
        })
    }
}
