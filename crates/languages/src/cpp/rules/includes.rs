//! Which file an `#include` refers to, without knowing the compiler's search path.

use std::cmp::Reverse;

use symtrail_frontend::SessionMap;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId, PlatformFolder, Session};
use symtrail_lang::is_test;
use symtrail_outline::{Import, ImportKind, Key, Span};

use super::c_library;
use super::conditions::{ConstantValue, Likelihood, MacroQuestion, evaluate};
use super::configuration::predefined_value;
use super::platform;

/// The include graph, as far as it has been read. It is shared by all files in a session.
#[derive(Default)]
pub(crate) struct IncludeGraph {
    /// The includes of each file, as C and as C++.
    edges: SessionMap<(FileId, bool), Vec<IncludeEdge>>,
    by_suffix: SessionMap<String, Vec<FileId>>,
}

/// One `#include`.
pub(crate) struct IncludeEdge {
    /// The files that it may mean, on any platform. There are none if it could not be followed.
    pub(super) targets: Vec<IncludeTarget>,
    pub(super) likelihood: Likelihood,
    /// Whether it is likely to be read, and to mean a standard header from outside the project.
    pub(super) is_system: bool,
}

#[derive(Clone, Copy)]
pub(super) struct IncludeTarget {
    pub file: FileId,
    pub variant: HeaderVariant,
}

/// Which platforms a header serves. One that comes earlier here hides the later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HeaderVariant {
    OnePlatform,
    AllPlatforms,
    /// `asm-generic/x.h`, which by convention a build gives to each platform that has no `asm/x.h`.
    Fallback,
}

impl IncludeGraph {
    /// The files that an include in `includer` may mean, with those for other platforms last.
    pub fn targets(&self, session: &Session, includer: &[u8], import: &Import) -> Vec<FileId> {
        let mut targets = self.variants(session, includer, import);
        targets.sort_by_key(|it| (session.is_foreign(&session.project.path(it.file), includer), it.variant));
        targets.into_iter().map(|target| target.file).collect()
    }

    fn ending_with(&self, session: &Session, suffix: &str) -> &[FileId] {
        let search = || session.project.files_ending_with(suffix.as_bytes());
        self.by_suffix.get(suffix).unwrap_or_else(|| self.by_suffix.insert(suffix.to_owned(), search()))
    }

    fn variants(&self, session: &Session, includer: &[u8], import: &Import) -> Vec<IncludeTarget> {
        let project = session.project;
        let for_all = |file| vec![IncludeTarget { file, variant: HeaderVariant::AllPlatforms }];
        let suffix = import.path.trim_start_matches(['.', '/']);
        let fallback = suffix.strip_prefix("asm/").map(|name| format!("asm-generic/{name}"));
        let files = self.ending_with(session, suffix);
        // If the file beside the includer would be one of these, and there is no choice, it need not be looked up.
        let is_plain =
            !(suffix.contains('\\') || suffix.contains("./") || suffix.contains("//") || import.path.starts_with('.'));
        let may_be_beside = import.kind == ImportKind::File && (files.len() > 1 || fallback.is_some() || !is_plain);
        if let Some(file) = may_be_beside.then(|| project.file_at(&join(includer, import.path))).flatten() {
            return for_all(file);
        }
        if let ([only], None) = (files, &fallback) {
            return for_all(*only);
        }
        let fallbacks = fallback.iter().flat_map(|path| self.ending_with(session, path).iter().map(|it| (it, &**path)));
        let rank = |(&file, written): (&FileId, &str)| {
            let path = project.path(file);
            let root = &path[..path.len().saturating_sub(written.len())];
            let (owner, platform) = owner_of(root);
            let variant = match platform {
                Some(_) => HeaderVariant::OnePlatform,
                None if written == suffix => HeaderVariant::AllPlatforms,
                None => HeaderVariant::Fallback,
            };
            let is_remote_test = is_test(&path) && !is_test(includer);
            RankedHeader {
                nearness: (is_remote_test, !includer.starts_with(owner), Reverse(shared_folders(includer, owner))),
                group: (variant, platform.map(|folder| folder.name.to_vec())),
                depth: (!root.ends_with(b"include/"), folder_count(root)),
                file,
            }
        };
        let mut ranked: Vec<RankedHeader> =
            files.iter().map(|file| (file, suffix)).chain(fallbacks).map(rank).collect();
        ranked.sort();
        let nearest = &ranked[..ranked.partition_point(|header| header.nearness == ranked[0].nearness)];
        let groups = nearest.chunk_by(|left, right| left.group == right.group);
        let best = groups.flat_map(|group| group.iter().take_while(|header| header.depth == group[0].depth));
        let mut targets: Vec<_> = best.map(|it| IncludeTarget { file: it.file, variant: it.group.0 }).collect();
        // A file that belongs to a platform is never built with the headers of another.
        if PlatformFolder::of(includer).is_some() {
            symtrail_frontend::prefer(&mut targets, |it| !session.is_foreign(&project.path(it.file), includer));
        }
        targets
    }

    pub(super) fn edges(&self, session: &Session, file: FileId, is_cpp: bool) -> &[IncludeEdge] {
        let read = || self.read_edges(session, session.document(file), is_cpp);
        self.edges.get(&(file, is_cpp)).unwrap_or_else(|| self.edges.insert((file, is_cpp), read()))
    }

    pub(super) fn read_edges(&self, session: &Session, document: &Document, is_cpp: bool) -> Vec<IncludeEdge> {
        let includes = document.outline.imports().filter(|import| import.kind != ImportKind::Everything);
        let edges = includes.filter_map(|import| {
            let mut targets = self.variants(session, &document.path, &import);
            let mut likelihood = include_likelihood(session, &import, is_cpp);
            let mut is_system = false;
            if import.kind == ImportKind::SystemFile && is_standard(import.path) {
                // A tree that holds a standard library is seldom built against it, apart from the library itself.
                targets.retain(|target| {
                    let path = session.project.path(target.file);
                    let root = &path[..path.len().saturating_sub(import.path.len())];
                    let is_near = root == b"include/" || shared_folders(&document.path, &path) > 0;
                    is_near && (!is_test(&path) || is_test(&document.path))
                });
                // A stand-in for systems that lack the header lies beside the code, not in an `include/` above it.
                let is_own = |target: &IncludeTarget| {
                    let path = session.project.path(target.file);
                    let owner = owner_of(&path[..path.len().saturating_sub(import.path.len())]).0;
                    document.path.starts_with(owner)
                };
                if !targets.iter().any(is_own) {
                    is_system = likelihood >= Likelihood::Even;
                    likelihood = likelihood.min(Likelihood::Unlikely);
                }
            }
            (is_system || !targets.is_empty()).then_some(IncludeEdge { targets, likelihood, is_system })
        });
        edges.collect()
    }
}

/// The fields are in the order in which they decide between headers of one name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedHeader {
    nearness: (bool, bool, Reverse<usize>),
    group: (HeaderVariant, Option<Vec<u8>>),
    depth: (bool, usize),
    file: FileId,
}

/// The folder whose code would have `root` on its search path, and the platform for which it would. For both
/// `lib/include/uapi/` and `lib/arch/arm/include/`, that folder is `lib/`.
fn owner_of(root: &[u8]) -> (&[u8], Option<PlatformFolder<'_>>) {
    let starts_folder = |at: &usize| *at == 0 || root[at - 1] == b'/';
    let include = memchr::memmem::find_iter(root, b"include/").find(starts_folder).unwrap_or(root.len());
    match PlatformFolder::of(root).filter(|folder| folder.after.is_empty() || folder.after.starts_with(b"include/")) {
        Some(folder) => (&root[..include.min(folder.before.len())], Some(folder)),
        None => (&root[..include], None),
    }
}

/// How likely an include is to be read. The macros that headers define count as unknown, since which of those headers
/// are included is the very thing being worked out.
fn include_likelihood(session: &Session, import: &Import, is_cpp: bool) -> Likelihood {
    let condition = import.alias;
    if condition.is_empty() {
        return Likelihood::Always;
    }
    let ask = |name: &str, question: MacroQuestion| {
        if question.is_call() {
            return ConstantValue::UNKNOWN;
        }
        predefined_value(session, name, question, is_cpp).unwrap_or_else(|| {
            let is_set_by_source = || !session.files_with_key(Key::macro_named(name)).is_empty();
            let by_spelling = platform::option_value(name, session.architecture());
            let is_plain = by_spelling.truth() != Likelihood::Even && !platform::is_telling(name);
            if is_plain && is_set_by_source() { ConstantValue::UNKNOWN } else { by_spelling }
        })
    };
    evaluate(condition, Span::from(0..condition.len()), &ask).truth()
}

/// Whether a file is compiled by itself, so that other files normally cannot see into it.
pub(super) fn is_source_file(path: &[u8]) -> bool {
    let extension = path.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    matches!(extension, b"c" | b"cc" | b"cpp" | b"cxx" | b"c++" | b"C" | b"m" | b"mm" | b"cu" | b"hip" | b"cl")
}

pub(super) fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
}

pub(super) fn folder_count(path: &[u8]) -> usize {
    path.iter().filter(|&&byte| byte == b'/').count()
}

/// The headers of the C++ library are known by having no extension.
fn is_standard(header: &str) -> bool {
    !header.contains(['/', '.']) || c_library::has_header(header)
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
