//! The back ends in a project, and the roots that describe them.
//!
//! A back end is a folder with a `def Name : Target`. Nothing here knows any by name.

use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId, Session};
use symtrail_lang::is_test;
use symtrail_outline::{Key, Kind};

use crate::llvm::tablegen::{files_with_key, home_roots};

pub(super) struct BackEnds {
    targets: Vec<BackEnd>,
    /// The files that define the class `Target`, and the opcodes that all targets share.
    generic: Vec<FileId>,
    /// The files that define the class `Intrinsic`.
    intrinsics: Vec<FileId>,
}

pub(super) struct BackEnd {
    pub folder: String,
    /// The name of its def, which is the namespace of its features and the start of its generated classes.
    pub name: String,
    pub file: FileId,
}

pub(super) fn back_ends<'s>(session: &'s Session) -> &'s BackEnds {
    session.state::<super::TrailState>().back_ends.get_or_init(|| {
        let real_files =
            |key| files_with_key(session, key).into_iter().filter(|&it| !is_test(&session.project.path(it)));
        let defining = |class, ending: &[u8]| {
            real_files(Key::member("", class)).filter(|&file| session.project.path(file).ends_with(ending)).collect()
        };
        let targets = real_files(Key::base("Target")).flat_map(|file| defined_in(session.document(file)));
        let (generic, intrinsics) = (defining("Target", b"/Target.td"), defining("Intrinsic", b"/Intrinsics.td"));
        BackEnds { targets: targets.collect(), generic, intrinsics }
    })
}

fn defined_in(document: &Document) -> impl Iterator<Item = BackEnd> {
    let folder = String::from_utf8_lossy(folders(&document.path).next().unwrap_or_default());
    let defs =
        document.outline.definitions().filter(|it| it.kind == Kind::Record && it.bases().any(|it| it == "Target"));
    defs.map(move |def| BackEnd { folder: folder.to_string(), name: def.name.to_owned(), file: document.file })
}

impl BackEnds {
    /// A file of some copy of LLVM, if the project has one.
    pub fn any_file(&self) -> Option<FileId> {
        self.intrinsics.first().copied().or(self.targets.first().map(|target| target.file))
    }

    /// Whether `root` includes what all targets share.
    pub fn describes_target(&self, session: &Session, root: FileId) -> bool {
        self.generic.iter().any(|file| crate::include_graph::tree(session, root).contains(file))
    }

    pub fn defined_as(&self, name: &str) -> impl Iterator<Item = &BackEnd> {
        self.targets.iter().filter(move |target| target.name == name)
    }

    /// The back end that a folder in `path` is named after, as in `lib/Target/X86` and `test/MC/X86`.
    pub fn of_path(&self, path: &[u8]) -> Option<&str> {
        let named = |folder| self.targets.iter().find(|target| target.folder.as_bytes() == folder);
        folders(path).find_map(named).map(|target| target.folder.as_str())
    }

    /// The roots in a back end's folder, likeliest first.
    ///
    /// A folder may hold two back ends. The one that is named after it is meant, unless `origin` names the other
    /// in its path or first lines, where the triple is.
    pub fn roots(&self, session: &Session, origin: &Document, folder: &str) -> Vec<FileId> {
        let mut targets: Vec<&BackEnd> =
            self.targets.iter().filter(|it| it.folder.eq_ignore_ascii_case(folder)).collect();
        targets.sort_by_cached_key(|target| match target.name == target.folder {
            true => 1,
            false if is_named_by(session, origin, &target.name) => 0,
            false => 2,
        });
        nearest_roots(session, origin, targets.iter().map(|target| target.file).collect())
    }

    pub fn roots_of_def(&self, session: &Session, origin: &Document, name: &str) -> Vec<FileId> {
        nearest_roots(session, origin, self.defined_as(name).map(|target| target.file).collect())
    }

    pub fn generic_roots(&self, session: &Session, origin: &Document) -> Vec<FileId> {
        nearest_roots(session, origin, self.generic.clone())
    }

    pub fn intrinsic_roots(&self, session: &Session, origin: &Document) -> Vec<FileId> {
        nearest_roots(session, origin, self.intrinsics.clone())
    }
}

/// The roots of those of `files` that are in the copy of LLVM nearest to `origin`.
fn nearest_roots(session: &Session, origin: &Document, mut files: Vec<FileId>) -> Vec<FileId> {
    let nearness = |file| shared_folders(&origin.path, &session.project.path(file));
    let nearest = files.iter().map(|&file| nearness(file)).max();
    files.retain(|&file| Some(nearness(file)) == nearest);
    files.into_iter().flat_map(|file| home_roots(session, file)).copied().collect()
}

fn is_named_by(session: &Session, origin: &Document, name: &str) -> bool {
    const OPENING_BYTES: usize = 256;
    let text = session.text(origin).as_bytes();
    let holds = |bytes: &[u8]| bytes.windows(name.len()).any(|part| part.eq_ignore_ascii_case(name.as_bytes()));
    holds(&origin.path) || holds(&text[..text.len().min(OPENING_BYTES)])
}

/// Innermost first.
fn folders(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.rsplit(|&byte| byte == b'/').skip(1)
}
