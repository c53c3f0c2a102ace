//! Looking a name up in namespaces, which are spread over the whole project.
//!
//! The index lists the files that put a name in a namespace. Following includes costs far more, so it is done only
//! to break a tie, and for the global namespace, which unrelated programs in one tree share.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::HashSet;
use symtrail_frontend::SessionMap;
use symtrail_frontend::by_name::{can_refer, shared_folders};
use symtrail_frontend::{Document, FileId};
use symtrail_lang::is_test;
use symtrail_outline::{Flags, Key, Kind, Role, name_parts};
use symtrail_sema::Budgeted;

use super::closure::Reach;
use super::evaluator::CEvaluator;
use super::includes::is_source_file;
use super::model::{Decl, DeclId, Instance, LookupKind, LookupResult, Referent, Substitution};
use super::scopes::is_standard;
use super::using_directives::UsingDirective;
use super::{CState, c_library, library};
use crate::cpp::outline::has_cpp_keywords;

/// Where a name is written. It sees what its file declares before it, and what that file includes.
#[derive(Clone, Copy)]
pub(super) struct LookupPoint<'a> {
    pub document: &'a Document,
    pub offset: u32,
}

/// What the headers of the project put in a namespace under one name. It is shared by all files in a session.
pub(crate) type HeaderMembers = SessionMap<String, Vec<DeclId>>;

struct NamespaceMember<'a> {
    decl: Decl<'a>,
    /// Whether it is outside tests, and in a named namespace other than `std`. Such a member is taken to be visible
    /// without following includes.
    is_trusted: bool,
}

impl<'a> CEvaluator<'a> {
    /// `namespace::name`.
    pub fn in_namespace(
        &self,
        from: LookupPoint<'a>,
        namespace: &str,
        name: &'a str,
        want: LookupKind,
    ) -> LookupResult<'a> {
        let search = |directives: &[UsingDirective]| {
            let nominated = directives.iter().filter(|directive| *directive.within == *namespace);
            self.search(
                from,
                &[vec![namespace], nominated.map(|directive| &*directive.nominated).collect()],
                name,
                want,
            )
        };
        let found = self.with_directives(from, name, search);
        match namespace {
            "" => self.or_c_library(found, name),
            _ if found.is_empty() => self.in_namespace_of_macro(from, namespace, name, want).unwrap_or(found),
            _ => found,
        }
    }

    /// An unqualified name, written inside `namespace` with `using namespace` in force for each of `nominated`.
    pub fn in_namespaces_around(
        &self,
        from: LookupPoint<'a>,
        namespace: &str,
        nominated: &[Rc<str>],
        name: &'a str,
        want: LookupKind,
    ) -> LookupResult<'a> {
        let found = self.with_directives(from, name, |directives| {
            let in_force = directives.iter().filter(|directive| encloses(&directive.within, namespace));
            let nominated: Vec<&str> =
                in_force.map(|directive| &directive.nominated).chain(nominated).map(|path| &**path).collect();
            let found = self.search(from, &levels(namespace, &nominated), name, want);
            if (found.is_empty() || found.is_guess) && nominated.contains(&"std") && library::is_well_known(name) {
                return LookupResult::one(Referent::External { owner: None, name });
            }
            found
        });
        self.or_c_library(found, name)
    }

    /// Takes `name` for the C library's, unless the project has one of its own that the origin is likely to see.
    fn or_c_library(&self, found: LookupResult<'a>, name: &'a str) -> LookupResult<'a> {
        let is_own = || {
            let is_plausible = |instance: &Instance<'a>| self.standing(self.origin, instance.decl).is_plausible();
            !found.is_empty() && !found.is_guess && found.instances().next().is_none_or(is_plausible)
        };
        if c_library::has_name(name) && !is_own() && self.has_system_header() {
            return LookupResult::one(Referent::External { owner: None, name });
        }
        found
    }

    /// Searches groups of namespaces in turn. The first group with a member that `from` can see hides the later ones.
    pub fn search(
        &self,
        from: LookupPoint<'a>,
        levels: &[Vec<&str>],
        name: &'a str,
        want: LookupKind,
    ) -> LookupResult<'a> {
        let found = self.search_outlines(from, levels, name, want);
        let made = || self.bounded(|| self.made_in_namespaces(from.document, &levels.concat(), name, want));
        (found.is_empty() || found.is_guess).then(made).flatten().unwrap_or(found)
    }

    fn search_outlines(
        &self,
        from: LookupPoint<'a>,
        levels: &[Vec<&str>],
        name: &'a str,
        want: LookupKind,
    ) -> LookupResult<'a> {
        let candidates_in = |level: &Vec<&str>| -> Vec<NamespaceMember<'a>> {
            level.iter().flat_map(|namespace| self.candidates(from, namespace, name, want)).collect()
        };
        let levels: Vec<Vec<NamespaceMember>> =
            levels.iter().map(candidates_in).filter(|level| !level.is_empty()).collect();
        let (mut decls, is_guess) = self.choose_level(from.document, &levels);
        // A function or variable hides a struct of the same name, and in C a struct's tag is not an ordinary name.
        let tags_are_hidden =
            want == LookupKind::Any || (want != LookupKind::Tag && !has_cpp_keywords(from.document.language));
        if tags_are_hidden && !decls.iter().all(is_tag) {
            decls.retain(|decl| !is_tag(decl));
        } else if decls.iter().any(|decl| decl.symbol.kind == Kind::Type) && decls.iter().any(is_tag) {
            // After `typedef struct pot pot;`, the name is the typedef's as well as the struct's.
            decls.sort_by_cached_key(|decl| (!self.standing(from.document, *decl).is_plausible(), is_tag(decl)));
        }
        self.through_using(LookupResult::decls(decls, &Substitution::default()), want).guess_if(is_guess)
    }

    /// The candidates that `viewer` means, and whether that is a guess.
    fn choose_level(&self, viewer: &'a Document, levels: &[Vec<NamespaceMember<'a>>]) -> (Vec<Decl<'a>>, bool) {
        let Some(innermost) = levels.first() else { return (Vec::new(), false) };
        let all = || levels.iter().flatten();
        let mut trusted: Vec<Decl> =
            all().filter(|candidate| candidate.is_trusted).map(|candidate| candidate.decl).collect();
        let is_uncontested = levels.len() == 1 && (trusted.len() == 1 || trusted.iter().all(is_overloadable));
        if is_uncontested && trusted.len() == innermost.len() {
            self.sort_arms(&mut trusted);
            return (trusted, false);
        }
        let seen_from = |viewer| levels.iter().find_map(|level| self.visible_in_level(viewer, level));
        // A header may rely on files that its includer has included before it.
        match seen_from(viewer).or_else(|| seen_from(self.origin)) {
            Some(visible) => (visible, false),
            None if let Some(only) = only_class(innermost)
                && self.is_declared_opaque(viewer, only) =>
            {
                (vec![only], false)
            }
            None if trusted.is_empty() => {
                (nearest_first(viewer, innermost.iter().map(|candidate| candidate.decl).collect()), true)
            }
            None => {
                let is_guess = trusted.len() > 1;
                (trusted, is_guess)
            }
        }
    }

    /// Whether a header that `viewer` includes declares the type `definition` without its body.
    fn is_declared_opaque(&self, viewer: &'a Document, definition: Decl<'a>) -> bool {
        let files: Vec<FileId> = self.headers_with(Key::forward(definition.symbol.name)).collect();
        self.with_include_closure(viewer, |closure| closure.expand_until_any(self.session, &files, Reach::Plausible))
    }

    fn visible_in_level(&self, viewer: &'a Document, level: &[NamespaceMember<'a>]) -> Option<Vec<Decl<'a>>> {
        let mut visible = self.visible_among(viewer, level.iter().map(|candidate| candidate.decl));
        // Following includes stopped at the nearest header with a match, but further headers may add overloads.
        if visible.iter().any(is_overloadable) {
            let known: HashSet<DeclId> = visible.iter().map(Decl::id).collect();
            let is_included = |decl: &Decl| {
                let are_cpp = has_cpp_keywords(viewer.language) && has_cpp_keywords(decl.document.language);
                are_cpp && !is_source_file(&decl.document.path) && self.includes_file(viewer, decl.document.file)
            };
            let others = level.iter().filter(|other| is_overloadable(&other.decl) && !known.contains(&other.decl.id()));
            visible.extend(others.filter(|other| other.is_trusted || is_included(&other.decl)).map(|other| other.decl));
        }
        (!visible.is_empty()).then_some(visible)
    }

    fn candidates(
        &self,
        from: LookupPoint<'a>,
        namespace: &str,
        name: &'a str,
        want: LookupKind,
    ) -> Vec<NamespaceMember<'a>> {
        let own = Decl::all_named(from.document, name).filter(|decl| {
            (decl.symbol.offset <= from.offset || want == LookupKind::Tag) && is_member_of(*decl, namespace)
        });
        let mut decls: Vec<Decl> = own.collect();
        if want == LookupKind::Tag && from.document.file != self.origin.file {
            // A header may have a pointer to a struct that only the source file which uses it defines.
            let is_private = |decl: &Decl| is_source_file(&decl.document.path) && is_member_of(*decl, namespace);
            decls.extend(Decl::all_named(self.origin, name).filter(is_private));
        }
        let includes = from.document.outline.imports().filter(|import| is_source_file(import.path.as_bytes()));
        for file in includes.flat_map(|import| {
            self.session.state::<CState>().includes.targets(self.session, &from.document.path, &import)
        }) {
            decls.extend(Decl::all_named(self.document(file), name).filter(|decl| is_member_of(*decl, namespace)));
        }
        // One block stands for all those of a namespace, and it may be a later one of this very file.
        let is_new = |decl: &Decl| {
            decl.document.file != from.document.file
                || (decl.symbol.kind == Kind::Namespace && decl.symbol.offset > from.offset)
        };
        decls.extend(self.header_members(namespace, name).filter(is_new));
        let is_specialized_type =
            |decl: &Decl| decl.symbol.kind.is_type() && decl.symbol.flags.contains(Flags::SPECIALIZATION);
        decls.retain(|decl| want.accepts(decl.symbol.kind) && !is_specialized_type(decl));
        if want != LookupKind::Tag && self.is_plain_c() {
            decls.retain(|decl| !is_tag(decl));
        }
        let is_own_namespace = !namespace.is_empty() && !is_standard(namespace);
        let candidate =
            |decl: Decl<'a>| NamespaceMember { decl, is_trusted: is_own_namespace && !is_test(&decl.document.path) };
        decls.into_iter().map(candidate).collect()
    }

    pub fn header_members(&self, namespace: &str, name: &str) -> impl Iterator<Item = Decl<'a>> {
        let memo = &self.session.state::<CState>().header_members;
        let key = [namespace, " ", name].concat();
        let ids = memo.get(&key).unwrap_or_else(|| memo.insert(key, self.read_header_members(namespace, name)));
        ids.iter().filter_map(|&id| self.decl(id))
    }

    fn read_header_members(&self, namespace: &str, name: &str) -> Vec<DeclId> {
        let last = name_parts(namespace).next_back().unwrap_or("");
        let members_under = |key| {
            let decls = self.headers_with(key).flat_map(|file| Decl::all_named(self.document(file), name));
            decls.filter(|decl| is_member_of(*decl, namespace))
        };
        let mut decls: Vec<Decl> = members_under(Key::member(last, name)).collect();
        let is_namespace = |decl: &Decl| decl.symbol.kind == Kind::Namespace;
        let mut in_tests = None;
        let in_real_code = members_under(Key::namespace(last, name)).filter(is_namespace).find(|decl| {
            in_tests.get_or_insert(*decl);
            !is_test(&decl.document.path)
        });
        decls.extend(in_real_code.or(in_tests));
        if decls.is_empty() {
            // An opaque type is only ever declared in headers.
            decls.extend(members_under(Key::forward(name)).filter(|decl| decl.symbol.role == Role::Declaration));
        }
        decls.iter().map(Decl::id).collect()
    }

    /// The headers of the C family that the index lists under `key`.
    pub fn headers_with(&self, key: Key) -> impl Iterator<Item = FileId> {
        let project = self.session.project;
        let is_header = |&file: &FileId| {
            !is_source_file(&project.path(file))
                && can_refer(self.session, self.origin.language, project.language(file))
        };
        self.session.files_with_key(key).iter().copied().filter(is_header)
    }
}

/// The definition in `level`, if it is of a class and there is no other.
fn only_class<'a>(level: &[NamespaceMember<'a>]) -> Option<Decl<'a>> {
    let mut definitions = level.iter().map(|member| member.decl).filter(|decl| decl.symbol.role == Role::Definition);
    let only = definitions.next().filter(|decl| decl.symbol.kind.is_class_like() && !is_test(&decl.document.path));
    only.filter(|_| definitions.next().is_none())
}

fn is_tag(decl: &Decl) -> bool {
    decl.symbol.kind.is_class_like() || decl.symbol.kind == Kind::Enum
}

fn is_overloadable(decl: &Decl) -> bool {
    decl.symbol.kind.is_callable() || decl.symbol.kind == Kind::Alias
}

/// Sorts tests last, and otherwise by how near each file's folder is to that of `viewer`.
fn nearest_first<'a>(viewer: &Document, mut decls: Vec<Decl<'a>>) -> Vec<Decl<'a>> {
    decls.sort_by_cached_key(|decl| {
        let path = &decl.document.path;
        (is_test(path), Reverse(shared_folders(&viewer.path, path)), path)
    });
    decls
}

/// Whether `decl` is declared directly in `namespace`, or in a transparent scope there, such as an inline namespace.
pub(super) fn is_member_of(decl: Decl, namespace: &str) -> bool {
    let mut wanted = name_parts(namespace).rev().peekable();
    let mut is_in_class = false;
    for scope in decl.document.outline.ancestors(&decl.symbol) {
        let is_transparent = scope.flags.contains(Flags::TRANSPARENT);
        is_in_class |= scope.kind != Kind::Namespace && !is_transparent;
        if wanted.next_if(|&part| scope.kind == Kind::Namespace && part == scope.name).is_none() && !is_transparent {
            // A friend that is defined in a class belongs to the namespace around it.
            if decl.symbol.kind != Kind::Function || !is_in_class {
                return false;
            }
        }
    }
    decl.symbol.qualifier.is_empty() && wanted.peek().is_none()
}

/// The qualified name of the namespace `decl`, without its inline and anonymous parts.
pub(super) fn namespace_path(decl: Decl) -> String {
    let inward: Vec<_> = std::iter::once(decl.symbol).chain(decl.document.outline.ancestors(&decl.symbol)).collect();
    let named = inward.iter().rev().filter(|symbol| !symbol.flags.contains(Flags::TRANSPARENT));
    named.map(|symbol| symbol.name).collect::<Vec<_>>().join("::")
}

/// The namespaces to search from inside `namespace`, innermost first. The members of a namespace that is nominated by
/// `using namespace` appear in the nearest namespace that encloses both.
pub(super) fn levels<'s>(namespace: &'s str, nominated: &[&'s str]) -> Vec<Vec<&'s str>> {
    let outward = std::iter::successors(Some(namespace), |inner| {
        (!inner.is_empty()).then(|| inner.rsplit_once("::").map_or("", |(outer, _)| outer))
    });
    let mut levels: Vec<Vec<&str>> = outward.map(|level| vec![level]).collect();
    for &other in nominated {
        if let Some(level) = levels.iter_mut().find(|level| encloses(level[0], other))
            && !level.contains(&other)
        {
            level.push(other);
        }
    }
    levels
}

fn encloses(outer: &str, inner: &str) -> bool {
    outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}
