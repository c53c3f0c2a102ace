//! Which files include which, in TableGen and in device trees.
//!
//! A file seldom includes what it uses: its root does that for it. Scope therefore runs up the include tree as well
//! as down, and two roots in one folder may give one name two meanings.

use std::cmp::Reverse;

use foldhash::HashSet;
use symtrail_frontend::SessionMap;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId, Session};
use symtrail_lang::is_test;
use symtrail_outline::Key;

/// A file that many roots in its own folder include is a library, and any few of them evaluate it alike.
const MAX_HOME_ROOTS: usize = 4;

#[derive(Default)]
struct Graph {
    included: SessionMap<FileId, Vec<FileId>>,
    includers: SessionMap<FileId, Vec<FileId>>,
    trees: SessionMap<FileId, Box<HashSet<FileId>>>,
    home_roots: SessionMap<FileId, Vec<FileId>>,
}

/// Where an include leads. The build's search path is unknown, so this tries the folders that hold `includer` and an
/// `include` folder in each, and then takes the nearest file whose path ends that way.
pub(crate) fn locate(session: &Session, includer: &[u8], written: &str) -> Option<FileId> {
    let project = session.project;
    let folders =
        || std::iter::successors(Some(folder_of(includer)), |inner| Some(folder_of(inner.strip_suffix(b"/")?)));
    let mut relative = written.trim_start_matches("./");
    let mut levels_up = 0;
    while let Some(rest) = relative.strip_prefix("../") {
        (relative, levels_up) = (rest, levels_up + 1);
    }
    let under = |folder: &[u8], inner: &[u8]| project.file_at(&[folder, inner, relative.as_bytes()].concat());
    folders().skip(levels_up).find_map(|folder| under(folder, b"").or_else(|| under(folder, b"include/"))).or_else(
        || {
            let mut files = project.files_ending_with(relative.as_bytes());
            // A search path may hold links, as that from `arm` to `arch/arm/boot/dts`.
            if let Some((link, rest)) = relative.split_once('/').filter(|_| files.is_empty()) {
                files = project.files_ending_with(rest.as_bytes());
                files.retain(|&file| project.path(file).split(|&byte| byte == b'/').any(|it| it == link.as_bytes()));
            }
            // A symbolic link has no text, and mostly has the name of the file that it leads to.
            files.retain(|&file| project.file_at(&project.path(file)).is_some());
            files.into_iter().min_by_key(|&file| {
                let path = project.path(file);
                (is_test(&path), Reverse(shared_folders(includer, &path)), path)
            })
        },
    )
}

/// Whether the scope of a file is unknown: one of its includes is missing, or it is a fragment that no root includes.
pub(crate) fn is_adrift(session: &Session, document: &Document) -> bool {
    let found = included(session, document.file).len();
    found < document.outline.imports().count() || (found == 0 && includers(session, document.file).is_empty())
}

/// Those of `candidates` that `viewer` includes, or else that the nearest of its includers to have any include.
pub(crate) fn visible_among(session: &Session, viewer: FileId, candidates: &[FileId]) -> Vec<FileId> {
    let mut seen = HashSet::from_iter([viewer]);
    let mut generation = vec![viewer];
    while !generation.is_empty() && !candidates.is_empty() {
        let is_visible = |candidate: &FileId| generation.iter().any(|&file| tree(session, file).contains(candidate));
        let visible: Vec<FileId> = candidates.iter().copied().filter(is_visible).collect();
        if !visible.is_empty() {
            return visible;
        }
        let next = generation.iter().flat_map(|&file| includers(session, file));
        generation = next.copied().filter(|&file| seen.insert(file)).collect();
    }
    Vec::new()
}

/// The roots to evaluate for the records of `file`: its outermost includers in its own folder or one above it.
///
/// Every target includes the shared files, which make the same records without any of them.
pub(crate) fn home_roots<'s>(session: &'s Session, file: FileId) -> &'s [FileId] {
    let memo = &session.state::<Graph>().home_roots;
    memo.get(&file).unwrap_or_else(|| {
        let path = session.project.path(file);
        let mut roots =
            outermost(session, file, |includer| path.starts_with(folder_of(&session.project.path(includer))));
        roots.sort_by_cached_key(|&root| (Reverse(tree(session, root).len()), session.project.path(root)));
        roots.truncate(MAX_HOME_ROOTS);
        memo.insert(file, roots)
    })
}

/// The files that nothing includes, of those reached by going up from `file` through includers that `accept` allows.
pub(crate) fn outermost(session: &Session, file: FileId, accept: impl Fn(FileId) -> bool) -> Vec<FileId> {
    let mut seen = HashSet::from_iter([file]);
    let (mut pending, mut roots) = (vec![file], Vec::new());
    while let Some(inner) = pending.pop() {
        let mut outer = includers(session, inner).iter().copied().filter(|&includer| accept(includer)).peekable();
        roots.extend(outer.peek().is_none().then_some(inner));
        pending.extend(outer.filter(|&includer| seen.insert(includer)));
    }
    // In a cycle every file is included, and any of them reaches the rest.
    if roots.is_empty() { vec![file] } else { roots }
}

/// A file and all that it includes.
pub(crate) fn tree<'s>(session: &'s Session, file: FileId) -> &'s HashSet<FileId> {
    let memo = &session.state::<Graph>().trees;
    memo.get(&file).unwrap_or_else(|| {
        let mut tree = HashSet::from_iter([file]);
        let mut pending = vec![file];
        while let Some(outer) = pending.pop() {
            pending.extend(included(session, outer).iter().filter(|&&inner| tree.insert(inner)));
        }
        memo.insert(file, Box::new(tree))
    })
}

fn included<'s>(session: &'s Session, file: FileId) -> &'s [FileId] {
    let memo = &session.state::<Graph>().included;
    memo.get(&file).unwrap_or_else(|| {
        let document = session.document(file);
        memo.insert(
            file,
            document.outline.imports().filter_map(|it| locate(session, &document.path, it.path)).collect(),
        )
    })
}

/// A test that includes real code is no part of that code's scope.
fn includers<'s>(session: &'s Session, file: FileId) -> &'s [FileId] {
    let memo = &session.state::<Graph>().includers;
    memo.get(&file).unwrap_or_else(|| {
        let path = session.project.path(file);
        let mut files = session.files_with_key(Key::includer(&String::from_utf8_lossy(&path))).to_vec();
        files.retain(|&other| session.project.language(other) == session.project.language(file));
        files.retain(|&other| is_test(&path) || !is_test(&session.project.path(other)));
        files.retain(|&other| other != file && included(session, other).contains(&file));
        memo.insert(file, files)
    })
}

/// With its final `/`, or empty at the top.
pub(crate) fn folder_of(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)]
}
