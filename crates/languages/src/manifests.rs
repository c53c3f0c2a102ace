//! Finding and reading the files that say what a package is called and what it depends on.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use symtrail_checker::prelude::*;
use symtrail_frontend::{FileId, Project, by_name};
use symtrail_lang::is_vendored;
use symtrail_lang::paths::folder;
use symtrail_sema::LookupGap;

use crate::files::join;

/// A kind of manifest.
pub(crate) trait Manifest: Default + Send + Sync + 'static {
    const FILE_NAME: &'static str;

    /// What could be understood of `text`, and whether that is all of it.
    fn parse(text: &str) -> (Self, bool);
}

/// One manifest of a project.
pub(crate) struct ManifestFile<M> {
    pub file: FileId,
    pub folder: Box<[u8]>,
    pub content: M,
    pub is_malformed: bool,
}

/// Manifests, nearest first or in no order.
pub(crate) type ManifestList<M> = Arc<[Arc<ManifestFile<M>>]>;

/// What one session has read.
#[derive(Default)]
struct Read<M> {
    files: Mutex<HashMap<FileId, Arc<ManifestFile<M>>>>,
    /// By the address of the project.
    projects: Mutex<HashMap<usize, ManifestList<M>>>,
}

pub(crate) fn read<M: Manifest>(c: &Checker, file: FileId) -> Arc<ManifestFile<M>> {
    let read = &c.session.state::<Read<M>>().files;
    let known = read.lock().get(&file).cloned();
    known.unwrap_or_else(|| {
        let project = c.session.project;
        let (content, is_whole) = M::parse(&project.text(file).unwrap_or_default());
        let manifest =
            ManifestFile { file, folder: folder(&project.path(file)).into(), content, is_malformed: !is_whole };
        read.lock().entry(file).or_insert(manifest.into()).clone()
    })
}

/// The manifests of the packages that `project` itself makes.
pub(crate) fn all<M: Manifest>(c: &Checker, project: &dyn Project) -> ManifestList<M> {
    let (lists, key) = (&c.session.state::<Read<M>>().projects, std::ptr::from_ref(project).addr());
    let known = lists.lock().get(&key).cloned();
    known.unwrap_or_else(|| {
        let files = project.files_ending_with(M::FILE_NAME.as_bytes()).into_iter();
        let list = files.filter(|&file| !is_vendored(&project.path(file))).map(|file| read(c, file)).collect();
        lists.lock().entry(key).or_insert(list).clone()
    })
}

/// The folders that hold `path`, innermost first.
pub(crate) fn folders_above(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// The manifests in the folders above `file`, nearest first.
pub(crate) fn above<'c, M: Manifest>(c: &'c Checker, file: FileId) -> impl Iterator<Item = Arc<ManifestFile<M>>> + 'c {
    let project = c.session.home(file);
    let files = folders_above(&c.document(file).path).filter_map(move |it| project.file_at(&join(it, M::FILE_NAME)?));
    files.map(|file| read(c, file))
}

/// The manifest that `provides` takes, in the project of `from`. Of several, it is the nearest.
pub(crate) fn in_own_project<M: Manifest>(
    c: &Checker,
    from: FileId,
    provides: impl Fn(&M) -> bool,
) -> Option<Arc<ManifestFile<M>>> {
    let origin = &c.document(from).path;
    let closeness = |it: &&Arc<ManifestFile<M>>| {
        let path = c.session.project.path(it.file);
        (by_name::shared_folders(origin, &path), std::cmp::Reverse(path.len()))
    };
    all::<M>(c, c.session.home(from)).iter().filter(|it| provides(&it.content)).max_by_key(closeness).cloned()
}

/// The same in another project. Of several, it is the one whose version is `asked` for, or else the first.
pub(crate) fn in_other_project<M: Manifest>(
    c: &Checker,
    from: FileId,
    provides: impl Fn(&M) -> bool,
    asked: Option<&str>,
    version_of: impl Fn(&M) -> Option<&str>,
) -> Option<Arc<ManifestFile<M>>> {
    let each = c.projects(from).skip(1).flat_map(|project| {
        let manifests = all::<M>(c, project).to_vec().into_iter().filter(|it| provides(&it.content));
        manifests.map(move |manifest| (project, manifest))
    });
    let rank = |(project, manifest): &(&dyn Project, Arc<ManifestFile<M>>)| {
        let versions = version_of(&manifest.content).into_iter().chain(project.revision());
        std::cmp::Reverse(versions.filter_map(|version| Some(closeness(asked?, version))).max())
    };
    each.min_by_key(rank).map(|(_, manifest)| manifest)
}

/// How well `version` answers the requirement `asked`. What counts is, in turn, whether it is the very one, whether it is allowed, and how many
/// leading numbers they share.
pub(crate) fn closeness(asked: &str, version: &str) -> u32 {
    let bare = |text: &'_ str| text.trim_start_matches(|it: char| !it.is_ascii_digit()).to_owned();
    let (wanted, version) = (bare(asked), bare(version));
    let requirement = semver::VersionReq::parse(asked.trim_start_matches('v'));
    let is_allowed =
        requirement.is_ok_and(|it| semver::Version::parse(&version).is_ok_and(|version| it.matches(&version)));
    let shared = wanted.split('.').zip(version.split('.')).take_while(|(left, right)| left == right).count();
    u32::from(wanted == version) << 8 | u32::from(is_allowed) << 7 | shared.min(8) as u32
}

/// What an import means that no manifest provides: a library, unless one that could not be read may provide it.
pub(crate) fn unprovided<'a, M: Manifest>(
    c: &Checker<'a>,
    from: FileId,
    package: &str,
    library: Found<'a>,
) -> Found<'a> {
    let names_it = |file| c.session.text(c.document(file)).replace('-', "_").contains(&package.replace('-', "_"));
    let anywhere = c
        .projects(from)
        .flat_map(|project| all::<M>(c, project).to_vec())
        .filter(|it| it.is_malformed && names_it(it.file));
    let mut suspects = above::<M>(c, from).filter(|it| it.is_malformed).chain(anywhere);
    suspects.next().map_or(library, |it| malformed(c, it.file))
}

/// The name that the nearest manifest above `file` gives its package. It is empty if that could not be read.
pub(crate) fn package_name<M: Manifest>(
    c: &Checker,
    file: FileId,
    name_in: impl Fn(&M) -> Option<&str>,
) -> Option<String> {
    let manifest = above::<M>(c, file).next()?;
    name_in(&manifest.content).or(manifest.is_malformed.then_some("")).map(str::to_owned)
}

/// An import that could not be followed, because `manifest` could not be read.
pub(crate) fn malformed<'a>(c: &Checker<'a>, manifest: FileId) -> Found<'a> {
    let path = str::from_utf8(&c.document(manifest).path).unwrap_or_default();
    Found { gaps: vec![LookupGap::MalformedManifest(path)], ..Found::default() }
}
