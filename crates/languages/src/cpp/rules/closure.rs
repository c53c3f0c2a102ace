//! The files that one file includes, directly or not. They are found breadth first, only as far as a question needs.

use std::cmp::Reverse;

use foldhash::HashMap;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId, Platform, PlatformFolder, Session};

use super::CState;
use super::conditions::Likelihood;
use super::includes::{HeaderVariant, IncludeEdge, IncludeTarget};
use crate::cpp::outline::has_cpp_keywords;

/// In which builds a file is included. All the files of one reach are found before any of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// In the assumed build, or in one that is as likely.
    #[default]
    Plausible,
    /// Only through an `#if` arm that is unlikely to be compiled.
    Unlikely,
    /// Only through another platform's version of a header.
    Foreign,
}

#[derive(Clone, Copy, Default)]
pub(super) struct IncludedFile {
    /// Its place among the files, nearest first.
    pub order: usize,
    /// How many steps of the search it took to find.
    pub level: usize,
    pub reach: Reach,
    /// Whether each include on the way to it is likely to be read, as opposed to depending on an unknown option.
    pub is_firm: bool,
    /// Whether the way to it goes through an include that has several equally likely targets.
    pub is_ambiguous: bool,
}

pub(super) struct IncludeClosure<'a> {
    origin: &'a Document,
    platform: Platform<'a>,
    seen: HashMap<FileId, IncludedFile>,
    /// Nearest first.
    files: Vec<FileId>,
    /// How many of `files` have had their includes read.
    expanded: usize,
    level: usize,
    reach: Reach,
    /// The files that wait for the search to come to their reach, and whether each is ambiguous.
    postponed: Vec<(Reach, FileId, bool)>,
    has_system_header: bool,
}

impl<'a> IncludeClosure<'a> {
    pub fn new(session: &'a Session<'a>, origin: &'a Document) -> Self {
        IncludeClosure {
            origin,
            platform: session.platform_of(&origin.path),
            seen: HashMap::from_iter([(origin.file, IncludedFile { is_firm: true, ..IncludedFile::default() })]),
            files: vec![origin.file],
            expanded: 0,
            level: 0,
            reach: Reach::Plausible,
            postponed: Vec::new(),
            has_system_header: false,
        }
    }

    /// How `file` is included, if the search has come across it so far.
    pub fn get(&self, file: FileId) -> Option<IncludedFile> {
        self.seen.get(&file).copied()
    }

    /// How the nearest of the sorted `files` is included, of those that the search has come across so far.
    pub fn nearest_of(&self, files: &[FileId]) -> Option<IncludedFile> {
        // A namespace is opened in thousands of files, and mostly in one of the first that are included.
        match files.len() > self.files.len() {
            true => self.files.iter().find(|file| files.binary_search(file).is_ok()).and_then(|&file| self.get(file)),
            false => files.iter().filter_map(|&file| self.get(file)).min_by_key(|it| it.order),
        }
    }

    pub fn reach(&self, file: FileId) -> Option<Reach> {
        self.get(file).map(|included| included.reach)
    }

    /// Follows includes until it comes to one of `wanted` within `limit`, and returns whether it did.
    pub fn expand_until_any(&mut self, session: &Session, wanted: &[FileId], limit: Reach) -> bool {
        while !wanted.iter().any(|&file| self.reach(file).is_some_and(|reach| reach <= limit)) {
            if wanted.is_empty() || !self.step(session, limit) {
                return false;
            }
        }
        true
    }

    /// Follows includes until it has come to all of `wanted`, or to the end of `limit`.
    pub fn expand_until_all(&mut self, session: &Session, wanted: &[FileId], limit: Reach) {
        while !wanted.iter().all(|file| self.seen.contains_key(file)) && self.step(session, limit) {}
    }

    /// Whether a header of the standard library is likely to be included from outside the project.
    pub fn has_system_header(&mut self, session: &Session) -> bool {
        while !self.has_system_header && self.step(session, Reach::Plausible) {}
        self.has_system_header
    }

    /// The origin, and all the files that it includes within `limit`.
    pub fn all(&mut self, session: &Session, limit: Reach) -> &[FileId] {
        while self.step(session, limit) {}
        &self.files[..self.files.partition_point(|file| self.seen[file].reach <= limit)]
    }

    /// The origin, and the files that it plausibly includes directly.
    pub fn nearest(&mut self, session: &Session) -> &[FileId] {
        if self.level == 0 {
            self.step(session, Reach::Plausible);
        }
        &self.files[..self.files.partition_point(|file| self.seen[file].level <= 1)]
    }

    /// Follows includes one level deeper. Returns false if there was nothing left to follow within `limit`.
    fn step(&mut self, session: &Session, limit: Reach) -> bool {
        let frontier = self.expanded..self.files.len();
        let next = match self.reach {
            reach if !frontier.is_empty() => reach,
            Reach::Plausible => Reach::Unlikely,
            Reach::Unlikely => Reach::Foreign,
            Reach::Foreign => return false,
        };
        if next > limit {
            return false;
        }
        (self.reach, self.level, self.expanded) = (next, self.level + 1, frontier.end);
        if frontier.is_empty() {
            for (reach, file, is_ambiguous) in std::mem::take(&mut self.postponed) {
                self.add(file, IncludedFile { reach, is_ambiguous, ..IncludedFile::default() });
            }
        }
        let (graph, is_cpp) = (&session.state::<CState>().includes, has_cpp_keywords(self.origin.language));
        for index in frontier {
            let own_edges;
            let edges = if index == 0 {
                own_edges = graph.read_edges(session, self.origin, is_cpp);
                &own_edges
            } else {
                graph.edges(session, self.files[index], is_cpp)
            };
            let includer = self.seen[&self.files[index]];
            edges.iter().for_each(|edge| self.follow(session, edge, includer));
        }
        true
    }

    fn follow(&mut self, session: &Session, edge: &IncludeEdge, includer: IncludedFile) {
        let reach = if edge.likelihood < Likelihood::Even { Reach::Unlikely } else { Reach::Plausible };
        self.has_system_header |= edge.is_system && includer.reach == Reach::Plausible;
        let is_firm = includer.is_firm && edge.likelihood > Likelihood::Even;
        let way = IncludedFile { reach: reach.max(includer.reach), is_firm, ..includer };
        if let [IncludeTarget { file, variant: HeaderVariant::AllPlatforms | HeaderVariant::Fallback }] =
            edge.targets[..]
        {
            return self.add(file, way);
        }
        // A shared header's `<asm/io.h>` is the one for the platform that the origin belongs to.
        let rank = |target: &IncludeTarget| {
            let path = session.project.path(target.file);
            let is_foreign = target.variant == HeaderVariant::OnePlatform
                && PlatformFolder::of(&path).is_some_and(|folder| self.platform.excludes(folder));
            (is_foreign, target.variant, Reverse(shared_folders(&self.origin.path, &path)))
        };
        let ranks: Vec<_> = edge.targets.iter().map(rank).collect();
        let Some(best) = ranks.iter().min() else { return };
        let has_rivals = ranks.iter().filter(|rank| *rank == best).count() > 1;
        // Code that always includes a header which only other platforms have is written for those.
        let is_usable = !best.0 || (includer.is_firm && edge.likelihood == Likelihood::Always);
        for (target, rank) in edge.targets.iter().zip(&ranks) {
            if rank == best && is_usable {
                self.add(target.file, IncludedFile { is_ambiguous: way.is_ambiguous || has_rivals, ..way });
            } else if matches!(self.platform, Platform::Assumed(_)) && (rank.0 || rank.1 != best.1) {
                self.add(target.file, IncludedFile { reach: Reach::Foreign, is_ambiguous: true, ..way });
            }
        }
    }

    fn add(&mut self, file: FileId, way: IncludedFile) {
        match self.seen.get_mut(&file) {
            // A longer way changes nothing, so that an answer does not depend on how far the search has gone.
            Some(known) if known.level == self.level && known.reach == way.reach => {
                known.is_firm |= way.is_firm;
                known.is_ambiguous &= way.is_ambiguous;
            }
            Some(_) => {}
            None if way.reach > self.reach => self.postponed.push((way.reach, file, way.is_ambiguous)),
            None => {
                self.seen.insert(file, IncludedFile { order: self.files.len(), level: self.level, ..way });
                self.files.push(file);
            }
        }
    }
}
