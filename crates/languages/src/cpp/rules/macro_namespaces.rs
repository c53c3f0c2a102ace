//! Namespaces that a macro from another file opens, such as `LIB_NAMESPACE_BEGIN`.
//!
//! Outlines do not have them, so their members seem to be in the namespace around them. Plain names find those members
//! anyway. A qualified name needs its leading parts dropped.

use super::evaluator::CEvaluator;
use super::model::{Decl, LookupKind, LookupResult};
use super::namespaces::LookupPoint;

impl<'a> CEvaluator<'a> {
    /// `namespace::name`, if a macro opens the outer part of `namespace` where `name` is declared.
    pub fn in_namespace_of_macro(
        &self,
        from: LookupPoint<'a>,
        namespace: &str,
        name: &'a str,
        want: LookupKind,
    ) -> Option<LookupResult<'a>> {
        let mut results = inner_parts(namespace).chain([""]).map(|rest| self.search(from, &[vec![rest]], name, want));
        results.find(|found| found.instances().next().is_some_and(|first| self.follows_namespace_macro(first.decl)))
    }

    /// Whether a macro that opens a namespace, by its name, is called somewhere before `decl`.
    pub fn follows_namespace_macro(&self, Decl { document, symbol }: Decl<'a>) -> bool {
        let text = self.session.text(document);
        let earlier = self.macro_calls(document).iter().take_while(|call| call.span.start < symbol.offset);
        let mut callees = earlier.filter_map(|call| call.words(text).next());
        callees.any(|(_, callee)| {
            callee.contains("NAMESPACE") && ["BEGIN", "OPEN", "START"].iter().any(|it| callee.contains(it))
        })
    }
}

/// `b::c` and `c`, for `a::b::c`.
pub(super) fn inner_parts(namespace: &str) -> impl Iterator<Item = &str> {
    namespace.match_indices("::").map(|(at, _)| &namespace[at + 2..])
}
