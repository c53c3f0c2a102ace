//! The `using namespace` directives that are in force outside any function.

use std::rc::Rc;

use symtrail_frontend::Document;
use symtrail_frontend::by_name::files_naming;
use symtrail_outline::{ImportKind, Kind, name_parts};
use symtrail_sema::Budgeted;

use super::closure::Reach;
use super::evaluator::CEvaluator;
use super::macro_namespaces::inner_parts;
use super::model::{Decl, LookupResult};
use super::namespaces::{LookupPoint, is_member_of, levels, namespace_path};
use crate::cpp::outline::has_cpp_keywords;

/// How many of a file's `using namespace` directives are followed. Each is resolved against all those before it, so the
/// time is quadratic in their number.
const MAX_DIRECTIVES: usize = 64;

/// A `using namespace` outside any function.
#[derive(Clone)]
pub(super) struct UsingDirective {
    offset: u32,
    pub within: Rc<str>,
    pub nominated: Rc<str>,
}

impl<'a> CEvaluator<'a> {
    /// Searches with the file's own directives, and if that fails, with those of everything it includes.
    pub fn with_directives(
        &self,
        from: LookupPoint<'a>,
        name: &str,
        search: impl Fn(&[UsingDirective]) -> LookupResult<'a>,
    ) -> LookupResult<'a> {
        let own = self.directives_of(from.document);
        let own = &own[..own.partition_point(|directive| directive.offset < from.offset)];
        let found = search(own);
        let is_cpp = has_cpp_keywords(from.document.language);
        if (!found.is_empty() && !found.is_guess) || !is_cpp || files_naming(self.session, name).is_empty() {
            return found;
        }
        let included = self
            .with_include_closure(from.document, |closure| closure.all(self.session, Reach::Unlikely)[1..].to_vec());
        let mut directives = own.to_vec();
        included.into_iter().for_each(|file| directives.extend_from_slice(&self.directives_of(self.document(file))));
        if directives.len() == own.len() { found } else { search(&directives) }
    }

    fn directives_of(&self, document: &'a Document) -> Rc<[UsingDirective]> {
        let imports = || document.outline.imports().filter(|import| import.kind == ImportKind::Everything);
        if imports().next().is_none() {
            return Rc::default();
        }
        self.memoized(&self.directives, document.file, || {
            let mut directives: Vec<UsingDirective> = Vec::new();
            for import in imports().take(MAX_DIRECTIVES) {
                let parent = import.parent.and_then(|id| document.outline.symbol(id));
                let within: Rc<str> =
                    parent.map_or(String::new(), |symbol| namespace_path(Decl { document, symbol })).into();
                let earlier: Vec<&str> = directives.iter().map(|directive| &*directive.nominated).collect();
                let mut starts = levels(&within, &earlier).concat().into_iter().map(|outer| join(outer, import.path));
                let exists = |path: &String| self.namespace_exists(document, path);
                let whole = join("", import.path);
                let without_macro_part = || inner_parts(&whole).map(str::to_owned).find(exists);
                let nominated = starts.find(exists).or_else(without_macro_part).unwrap_or(whole.clone()).into();
                if !directives.iter().any(|earlier| earlier.within == within && earlier.nominated == nominated) {
                    directives.push(UsingDirective { offset: import.span.start, within, nominated });
                }
            }
            directives.into()
        })
    }

    fn namespace_exists(&self, document: &'a Document, path: &str) -> bool {
        let (outer, name) = path.rsplit_once("::").unwrap_or(("", path));
        Decl::all_named(document, name).any(|decl| decl.symbol.kind == Kind::Namespace && is_member_of(decl, outer))
            || self.header_members(outer, name).any(|decl| decl.symbol.kind == Kind::Namespace)
    }
}

fn join(outer: &str, path: &str) -> String {
    let outer = if path.starts_with("::") { "" } else { outer };
    name_parts(outer).chain(name_parts(path).map(str::trim)).collect::<Vec<_>>().join("::")
}
