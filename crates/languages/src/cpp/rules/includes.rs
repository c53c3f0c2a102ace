//! Which file an `#include` refers to, and which files a file can see, without knowing the compiler's search path.

use std::cmp::Reverse;

use elsa::sync::FrozenMap;
use foldhash::HashMap;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId, Session};
use symtrail_lang::is_test;
use symtrail_outline::{Import, ImportKind};

use super::CState;

/// The C library's headers. Those of the C++ library are known by having no extension.
const STANDARD_HEADERS: &str = "assert.h ctype.h errno.h fcntl.h fenv.h float.h inttypes.h limits.h locale.h math.h \
    pthread.h setjmp.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h wchar.h";

/// The include graph, as far as it has been read. It is shared by all files in a session.
#[derive(Default)]
pub(crate) struct IncludeGraph {
    /// For each file and each of its includes, the files that it may mean.
    edges: FrozenMap<FileId, Vec<Vec<FileId>>>,
    by_suffix: FrozenMap<String, Vec<FileId>>,
}

impl IncludeGraph {
    /// The files that an include in `includer` may mean: all that are equally likely.
    pub fn targets(&self, session: &Session, includer: &[u8], import: &Import) -> Vec<FileId> {
        let project = session.project;
        let beside = || project.file_at(&join(includer, import.path));
        if let Some(file) = (import.kind == ImportKind::File).then(beside).flatten() {
            return vec![file];
        }
        let suffix = import.path.trim_start_matches(['.', '/']);
        let search = || project.files_ending_with(suffix.as_bytes());
        let files = self.by_suffix.get(suffix).unwrap_or_else(|| self.by_suffix.insert(suffix.to_owned(), search()));
        if files.len() < 2 {
            return files.to_vec();
        }
        best_by(files, |file| {
            let path = project.path(file);
            let root = &path[..path.len().saturating_sub(suffix.len())];
            let is_above = includer.starts_with(root.strip_suffix(b"include/").unwrap_or(root));
            (
                is_test(&path) && !is_test(includer),
                !is_above,
                Reverse(shared_folders(includer, &path)),
                !root.ends_with(b"include/"),
                folder_count(root),
            )
        })
    }

    fn edges(&self, session: &Session, file: FileId) -> &[Vec<FileId>] {
        self.edges
            .get(&file)
            .unwrap_or_else(|| self.edges.insert(file, self.read_edges(session, session.document(file))))
    }

    fn read_edges(&self, session: &Session, document: &Document) -> Vec<Vec<FileId>> {
        let includes = document.outline.imports().filter(|import| import.kind != ImportKind::Everything);
        let edges = includes.map(|import| {
            let mut targets = self.targets(session, &document.path, &import);
            // A tree that holds a standard library is seldom built against it, apart from the library itself.
            if is_standard(&import) {
                targets.retain(|&file| shared_folders(&document.path, &session.project.path(file)) > 0);
                targets.retain(|&file| !is_test(&session.project.path(file)) || is_test(&document.path));
            }
            targets
        });
        edges.filter(|targets| !targets.is_empty()).collect()
    }
}

/// The files that one file includes, directly or not. They are found breadth first, only as far as a question needs.
pub(super) struct IncludeClosure<'a> {
    origin: &'a Document,
    seen: HashMap<FileId, IncludedFile>,
    /// Nearest first.
    files: Vec<FileId>,
    /// How many of `files` have had their includes read.
    expanded: usize,
}

#[derive(Clone, Copy, Default)]
struct IncludedFile {
    /// Its place in `files`.
    order: usize,
    /// Whether every known path to the file goes through an include that has several equally likely targets.
    is_ambiguous: bool,
}

impl<'a> IncludeClosure<'a> {
    pub fn new(origin: &'a Document) -> Self {
        IncludeClosure {
            origin,
            seen: HashMap::from_iter([(origin.file, IncludedFile::default())]),
            files: vec![origin.file],
            expanded: 0,
        }
    }

    /// Whether the search has come across `file` so far.
    pub fn contains(&self, file: FileId) -> bool {
        self.seen.contains_key(&file)
    }

    /// A sort key that puts the likelier file first: one in a shared `include/` folder before one in a platform's own,
    /// and then the one that is fewer includes away.
    pub fn rank(&self, document: &Document) -> (usize, usize) {
        let root = memchr::memmem::find(&document.path, b"include/").map_or(&[][..], |end| &document.path[..end]);
        (folder_count(root), self.seen.get(&document.file).map_or(usize::MAX, |seen| seen.order))
    }

    /// Follows includes until it reaches one of `wanted`, and returns whether it did.
    pub fn expand_until_any(&mut self, session: &Session, wanted: &[FileId]) -> bool {
        while !wanted.iter().any(|&file| self.contains(file)) {
            if wanted.is_empty() || !self.step(session) {
                return false;
            }
        }
        // If the file was reached through an ambiguous include, keep going: another architecture may have its own.
        let is_sure =
            |closure: &Self| wanted.iter().any(|file| closure.seen.get(file).is_some_and(|seen| !seen.is_ambiguous));
        while !is_sure(self) && !wanted.iter().all(|&file| self.contains(file)) && self.step(session) {}
        true
    }

    pub fn all(&mut self, session: &Session) -> &[FileId] {
        while self.step(session) {}
        &self.files
    }

    /// The file itself and those that it includes directly, and perhaps more.
    pub fn nearest(&mut self, session: &Session) -> &[FileId] {
        if self.expanded == 0 {
            self.step(session);
        }
        &self.files
    }

    /// Follows includes one level deeper. Returns false if there was nothing left to follow.
    fn step(&mut self, session: &Session) -> bool {
        let graph = &session.state::<CState>().includes;
        let frontier = self.expanded..self.files.len();
        self.expanded = frontier.end;
        for index in frontier.clone() {
            let own_edges;
            let edges = if index == 0 {
                own_edges = graph.read_edges(session, self.origin);
                &own_edges
            } else {
                graph.edges(session, self.files[index])
            };
            let is_ambiguous = self.seen[&self.files[index]].is_ambiguous;
            for targets in edges {
                match targets[..] {
                    [only] => self.add(only, is_ambiguous),
                    // A shared header's `<asm/io.h>` is the one for the architecture that the origin belongs to.
                    _ => {
                        let origin = self.origin;
                        let nearness = |file| Reverse(shared_folders(&origin.path, &session.project.path(file)));
                        let nearest = best_by(targets, nearness);
                        nearest.iter().for_each(|&file| self.add(file, is_ambiguous || nearest.len() > 1));
                    }
                }
            }
        }
        !frontier.is_empty()
    }

    fn add(&mut self, file: FileId, is_ambiguous: bool) {
        let included = self.seen.entry(file).or_insert_with(|| {
            self.files.push(file);
            IncludedFile { order: self.files.len() - 1, is_ambiguous }
        });
        included.is_ambiguous &= is_ambiguous;
    }
}

/// Whether a file is compiled by itself, so that other files normally cannot see into it.
pub(super) fn is_source_file(path: &[u8]) -> bool {
    let extension = path.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    matches!(extension, b"c" | b"cc" | b"cpp" | b"cxx" | b"c++" | b"C" | b"m" | b"mm" | b"cu" | b"hip" | b"cl")
}

fn folder_count(path: &[u8]) -> usize {
    path.iter().filter(|&&byte| byte == b'/').count()
}

fn is_standard(import: &Import) -> bool {
    import.kind == ImportKind::SystemFile
        && !import.path.contains('/')
        && (!import.path.contains('.') || STANDARD_HEADERS.split_whitespace().any(|header| header == import.path))
}

/// The files that share the smallest rank.
fn best_by<Rank: Ord>(files: &[FileId], rank: impl Fn(FileId) -> Rank) -> Vec<FileId> {
    let ranked: Vec<(Rank, FileId)> = files.iter().map(|&file| (rank(file), file)).collect();
    let best = ranked.iter().map(|(rank, _)| rank).min();
    ranked.iter().filter(|(rank, _)| Some(rank) == best).map(|&(_, file)| file).collect()
}

/// The path of `relative`, seen from the folder of `includer`.
fn join(includer: &[u8], relative: &str) -> Vec<u8> {
    let mut parts: Vec<&[u8]> = includer.split(|&byte| byte == b'/').collect();
    parts.pop();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part.as_bytes()),
        }
    }
    parts.join(&b'/')
}
