//! Looking a name up in namespaces, which are spread over the whole project.
//!
//! The index lists the files that put a name in a namespace. Following includes costs far more, so it is done only
//! to break a tie, and for the global namespace, which unrelated programs in one tree share.

use std::cmp::Reverse;
use std::rc::Rc;

use elsa::sync::FrozenMap;
use foldhash::HashSet;
use symtrail_lang::is_test;
use symtrail_outline::c::has_cpp_keywords;
use symtrail_outline::{Flags, ImportKind, Key, Kind, Role, name_parts};

use super::analysis::Analysis;
use super::counterparts::key_scope;
use super::includes::is_source_file;
use super::library;
use super::model::{Bindings, Entity, Found, Item, ItemId, Want};
use super::scopes::is_standard;
use crate::FileId;
use crate::by_name::{can_refer, files_naming, shared_folders};
use crate::session::Document;

/// Each `using namespace` is resolved with all before it in force, so a file's first ones have to do.
const MAX_DIRECTIVES: usize = 64;

/// Where a name is written. It sees what its file declares before it, and what that file includes.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint<'a> {
    pub document: &'a Document,
    pub offset: u32,
}

/// A `using namespace` outside any function.
#[derive(Clone)]
pub(super) struct Directive {
    offset: u32,
    within: Rc<str>,
    nominated: Rc<str>,
}

/// What the headers of the project put in a namespace under one name. It is shared by all files in a session.
pub(crate) type HeaderMembers = FrozenMap<(String, String), Vec<ItemId>>;

struct Candidate<'a> {
    item: Item<'a>,
    /// It is real code in a namespace of the project's own, so a name that can mean it most likely does.
    is_trusted: bool,
}

impl<'a> Analysis<'a> {
    /// `namespace::name`.
    pub fn in_namespace(&self, from: Viewpoint<'a>, namespace: &str, name: &'a str, want: Want) -> Found<'a> {
        let search = |directives: &[Directive]| {
            let nominated = directives.iter().filter(|directive| *directive.within == *namespace);
            self.search(
                from,
                &[vec![namespace], nominated.map(|directive| &*directive.nominated).collect()],
                name,
                want,
            )
        };
        self.with_directives(from, name, search)
    }

    /// An unqualified name, written inside `namespace` with `using namespace` in force for each of `nominated`.
    pub fn in_namespaces_around(
        &self,
        from: Viewpoint<'a>,
        namespace: &str,
        nominated: &[Rc<str>],
        name: &'a str,
        want: Want,
    ) -> Found<'a> {
        self.with_directives(from, name, |directives| {
            let in_force = directives.iter().filter(|directive| encloses(&directive.within, namespace));
            let nominated: Vec<&str> =
                in_force.map(|directive| &directive.nominated).chain(nominated).map(|path| &**path).collect();
            let found = self.search(from, &levels(namespace, &nominated), name, want);
            if (found.is_empty() || found.is_guess) && nominated.contains(&"std") && library::is_well_known(name) {
                return Found::one(Entity::Library { owner: None, name });
            }
            found
        })
    }

    /// Searches with the file's own directives, and if that fails, with those of everything it includes.
    fn with_directives(
        &self,
        from: Viewpoint<'a>,
        name: &str,
        search: impl Fn(&[Directive]) -> Found<'a>,
    ) -> Found<'a> {
        let own = self.directives_of(from.document);
        let own = &own[..own.partition_point(|directive| directive.offset < from.offset)];
        let found = search(own);
        let is_cpp = has_cpp_keywords(from.document.language);
        if (!found.is_empty() && !found.is_guess) || !is_cpp || files_naming(self.session, name).is_empty() {
            return found;
        }
        let included = self.reach(from.document, |reach| reach.all(self.session)[1..].to_vec());
        let mut directives = own.to_vec();
        included.into_iter().for_each(|file| directives.extend_from_slice(&self.directives_of(self.document(file))));
        if directives.len() == own.len() { found } else { search(&directives) }
    }

    fn directives_of(&self, document: &'a Document) -> Rc<[Directive]> {
        let imports = || document.outline.imports().filter(|import| import.kind == ImportKind::Everything);
        if imports().next().is_none() {
            return Rc::default();
        }
        self.remembered(&self.directives, document.file, || {
            let mut directives: Vec<Directive> = Vec::new();
            for import in imports().take(MAX_DIRECTIVES) {
                let parent = import.parent.and_then(|id| document.outline.symbol(id));
                let within: Rc<str> =
                    parent.map_or(String::new(), |symbol| namespace_path(Item { document, symbol })).into();
                let earlier: Vec<&str> = directives.iter().map(|directive| &*directive.nominated).collect();
                let mut starts = levels(&within, &earlier).concat().into_iter().map(|outer| join(outer, import.path));
                let nominated =
                    starts.find(|path| self.namespace_exists(document, path)).unwrap_or(join("", import.path)).into();
                if !directives.iter().any(|earlier| earlier.within == within && earlier.nominated == nominated) {
                    directives.push(Directive { offset: import.span.start, within, nominated });
                }
            }
            directives.into()
        })
    }

    fn namespace_exists(&self, document: &'a Document, path: &str) -> bool {
        let (outer, name) = path.rsplit_once("::").unwrap_or(("", path));
        Item::all_named(document, name).any(|item| item.symbol.kind == Kind::Namespace && is_member_of(item, outer))
            || self.header_members(outer, name).any(|item| item.symbol.kind == Kind::Namespace)
    }

    /// Searches groups of namespaces in turn. The first to have a member that `from` can see hides the rest.
    fn search(&self, from: Viewpoint<'a>, levels: &[Vec<&str>], name: &'a str, want: Want) -> Found<'a> {
        let found = self.search_outlines(from, levels, name, want);
        let may_be_made = want == Want::Any && (found.is_empty() || found.is_guess);
        may_be_made.then(|| self.made_in_namespaces(&levels.concat(), name)).flatten().unwrap_or(found)
    }

    fn search_outlines(&self, from: Viewpoint<'a>, levels: &[Vec<&str>], name: &'a str, want: Want) -> Found<'a> {
        let candidates_in = |level: &Vec<&str>| -> Vec<Candidate<'a>> {
            level.iter().flat_map(|namespace| self.candidates(from, namespace, name, want)).collect()
        };
        let levels: Vec<Vec<Candidate>> = levels.iter().map(candidates_in).filter(|level| !level.is_empty()).collect();
        let (mut items, is_guess) = self.choose_level(from.document, &levels);
        // A function or variable hides a struct of the same name, and a C tag is no ordinary name at all.
        let is_tag = |item: &Item| item.symbol.kind.is_class_like() || item.symbol.kind == Kind::Enum;
        let tags_are_hidden = want == Want::Any || (want != Want::Tag && !has_cpp_keywords(from.document.language));
        if tags_are_hidden && !items.iter().all(is_tag) {
            items.retain(|item| !is_tag(item));
        }
        self.through_using(Found::items(items, &Bindings::default()), want).guess_if(is_guess)
    }

    /// The candidates that `viewer` means, and whether that is a guess.
    fn choose_level(&self, viewer: &'a Document, levels: &[Vec<Candidate<'a>>]) -> (Vec<Item<'a>>, bool) {
        let Some(innermost) = levels.first() else { return (Vec::new(), false) };
        let all = || levels.iter().flatten();
        let trusted: Vec<Item> =
            all().filter(|candidate| candidate.is_trusted).map(|candidate| candidate.item).collect();
        let has_no_rival = levels.len() == 1 && (trusted.len() == 1 || trusted.iter().all(is_overloadable));
        if has_no_rival && trusted.len() == innermost.len() {
            return (trusted, false);
        }
        let seen_from = |viewer| levels.iter().find_map(|level| self.visible_in_level(viewer, level));
        // A header may count on what its includer has included before it.
        match seen_from(viewer).or_else(|| seen_from(self.origin)) {
            Some(visible) => (visible, false),
            None if trusted.is_empty() => {
                (nearest_first(viewer, innermost.iter().map(|candidate| candidate.item).collect()), true)
            }
            None => {
                let is_guess = trusted.len() > 1;
                (trusted, is_guess)
            }
        }
    }

    fn visible_in_level(&self, viewer: &'a Document, level: &[Candidate<'a>]) -> Option<Vec<Item<'a>>> {
        let mut visible = self.visible_among(viewer, level.iter().map(|candidate| candidate.item));
        // The search stops at the nearest header, and further ones may hold more overloads.
        if visible.iter().any(is_overloadable) {
            let known: HashSet<ItemId> = visible.iter().map(Item::id).collect();
            let is_included = |item: &Item| {
                let are_cpp = has_cpp_keywords(viewer.language) && has_cpp_keywords(item.document.language);
                are_cpp && !is_source_file(&item.document.path) && self.sees(viewer, item.document.file)
            };
            let others = level.iter().filter(|other| is_overloadable(&other.item) && !known.contains(&other.item.id()));
            visible.extend(others.filter(|other| other.is_trusted || is_included(&other.item)).map(|other| other.item));
        }
        (!visible.is_empty()).then_some(visible)
    }

    /// Those of `items` that are in `viewer` or in the nearest of its includes that have any.
    pub fn visible_among(&self, viewer: &'a Document, items: impl Iterator<Item = Item<'a>>) -> Vec<Item<'a>> {
        // One block of a namespace stands for all of them.
        let files_of = |item: Item| match item.symbol.kind {
            Kind::Namespace => self.session.project.files_with_key(Key::namespace(key_scope(item), item.symbol.name)),
            _ => Vec::new(),
        };
        let items: Vec<(Item, Vec<FileId>)> =
            items.map(|item| (item, [files_of(item), vec![item.document.file]].concat())).collect();
        let files: Vec<FileId> = items.iter().flat_map(|(_, files)| files).copied().collect();
        self.reach(viewer, |reach| {
            reach.nearest(self.session);
            reach.meets_any(self.session, &files);
            let is_met = |files: &[FileId]| files.iter().any(|&file| reach.has_met(file));
            let mut met: Vec<Item> = items.iter().filter(|(_, files)| is_met(files)).map(|&(item, _)| item).collect();
            met.sort_by_key(|item| (item.document.file != viewer.file, reach.rank(item.document)));
            met
        })
    }

    fn candidates(&self, from: Viewpoint<'a>, namespace: &str, name: &'a str, want: Want) -> Vec<Candidate<'a>> {
        let own = Item::all_named(from.document, name)
            .filter(|item| (item.symbol.offset <= from.offset || want == Want::Tag) && is_member_of(*item, namespace));
        let mut items: Vec<Item> = own.collect();
        let includes = from.document.outline.imports().filter(|import| is_source_file(import.path.as_bytes()));
        for file in
            includes.flat_map(|import| self.session.c.includes.targets(self.session, &from.document.path, &import))
        {
            items.extend(Item::all_named(self.document(file), name).filter(|item| is_member_of(*item, namespace)));
        }
        items.extend(self.header_members(namespace, name).filter(|item| item.document.file != from.document.file));
        let is_specialized_type =
            |item: &Item| item.symbol.kind.is_type() && item.symbol.flags.contains(Flags::SPECIALIZATION);
        items.retain(|item| want.accepts(item.symbol.kind) && !is_specialized_type(item));
        let is_own_namespace = !namespace.is_empty() && !is_standard(namespace);
        let candidate =
            |item: Item<'a>| Candidate { item, is_trusted: is_own_namespace && !is_test(&item.document.path) };
        items.into_iter().map(candidate).collect()
    }

    pub fn header_members(&self, namespace: &str, name: &str) -> impl Iterator<Item = Item<'a>> {
        let memo = &self.session.c.header_members;
        let key = (namespace.to_owned(), name.to_owned());
        let ids = memo.get(&key).unwrap_or_else(|| memo.insert(key, self.read_header_members(namespace, name)));
        ids.iter().filter_map(|&id| self.item(id))
    }

    fn read_header_members(&self, namespace: &str, name: &str) -> Vec<ItemId> {
        let last = name_parts(namespace).next_back().unwrap_or("");
        let members_under = |key| {
            let items = self.headers_with(key).flat_map(|file| Item::all_named(self.document(file), name));
            items.filter(|item| is_member_of(*item, namespace))
        };
        let mut items: Vec<Item> = members_under(Key::member(last, name)).collect();
        let is_namespace = |item: &Item| item.symbol.kind == Kind::Namespace;
        let mut in_tests = None;
        let in_real_code = members_under(Key::namespace(last, name)).filter(is_namespace).find(|item| {
            in_tests.get_or_insert(*item);
            !is_test(&item.document.path)
        });
        items.extend(in_real_code.or(in_tests));
        if items.is_empty() {
            // An opaque type is only ever declared in headers.
            items.extend(members_under(Key::forward(name)).filter(|item| item.symbol.role == Role::Declaration));
        }
        items.iter().map(Item::id).collect()
    }

    /// The C-family files under `key` that are there to be included.
    pub fn headers_with(&self, key: Key) -> impl Iterator<Item = FileId> {
        let project = self.session.project;
        let is_header = |&file: &FileId| {
            !is_source_file(&project.path(file)) && can_refer(self.origin.language, project.language(file))
        };
        project.files_with_key(key).into_iter().filter(is_header)
    }
}

fn is_overloadable(item: &Item) -> bool {
    item.symbol.kind.is_callable() || item.symbol.kind == Kind::Alias
}

/// Real code before tests, then by how near its folder is.
fn nearest_first<'a>(viewer: &Document, mut items: Vec<Item<'a>>) -> Vec<Item<'a>> {
    items.sort_by_cached_key(|item| {
        let path = &item.document.path;
        (is_test(path), Reverse(shared_folders(&viewer.path, path)), path)
    });
    items
}

/// Whether `item` is declared directly in `namespace`, or in something there that lookup sees through.
pub(super) fn is_member_of(item: Item, namespace: &str) -> bool {
    let mut wanted = name_parts(namespace).rev().peekable();
    let mut is_in_class = false;
    for scope in item.document.outline.ancestors(&item.symbol) {
        let is_transparent = scope.flags.contains(Flags::TRANSPARENT);
        is_in_class |= scope.kind != Kind::Namespace && !is_transparent;
        if wanted.next_if(|&part| scope.kind == Kind::Namespace && part == scope.name).is_none() && !is_transparent {
            // A friend that is defined in a class belongs to the namespace round it.
            if item.symbol.kind != Kind::Function || !is_in_class {
                return false;
            }
        }
    }
    item.symbol.qualifier.is_empty() && wanted.peek().is_none()
}

/// The whole name of the namespace `item`, without the parts that lookup sees through.
pub(super) fn namespace_path(item: Item) -> String {
    let inward: Vec<_> = std::iter::once(item.symbol).chain(item.document.outline.ancestors(&item.symbol)).collect();
    let named = inward.iter().rev().filter(|symbol| !symbol.flags.contains(Flags::TRANSPARENT));
    named.map(|symbol| symbol.name).collect::<Vec<_>>().join("::")
}

/// The namespaces to search from inside `namespace`, innermost first. The members of a nominated one appear in the
/// nearest namespace that encloses both.
fn levels<'s>(namespace: &'s str, nominated: &[&'s str]) -> Vec<Vec<&'s str>> {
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

fn join(outer: &str, path: &str) -> String {
    let outer = if path.starts_with("::") { "" } else { outer };
    name_parts(outer).chain(name_parts(path).map(str::trim)).collect::<Vec<_>>().join("::")
}
