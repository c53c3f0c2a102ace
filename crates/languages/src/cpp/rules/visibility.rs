//! Which of several declarations of a name a file sees, and which of those its build is likeliest to compile.

use symtrail_frontend::{Document, FileId, PlatformFolder, Session};
use symtrail_outline::{Flags, Key, Kind};

use super::closure::{IncludedFile, Reach};
use super::conditions::Likelihood;
use super::evaluator::CEvaluator;
use super::includes::file_name;
use super::model::Decl;
use super::platform;
use super::redeclarations::key_scope;

/// How well a declaration would serve as the answer. Smaller is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub is_foreign: bool,
    /// How likely it is to be left out of the build. Beyond `Unlikely`, no difference is made.
    pub absence: Likelihood,
    is_stub: bool,
}

impl Standing {
    pub fn is_plausible(self) -> bool {
        !self.is_foreign && self.absence <= Likelihood::Even
    }
}

impl<'a> CEvaluator<'a> {
    /// The standing of `decl` for `viewer`, as far as the includes of `viewer` have been followed.
    pub fn standing(&self, viewer: &'a Document, decl: Decl<'a>) -> Standing {
        let way = self.with_include_closure(viewer, |closure| closure.get(decl.document.file));
        let is_plausible = way.is_some_and(|way| way.reach == Reach::Plausible);
        let is_unused_fallback = way.is_none() && platform::root_of_fallback(&decl.document.path).is_some();
        let is_foreign =
            is_unused_fallback || (!is_plausible && self.session.is_foreign(&decl.document.path, &viewer.path));
        if is_foreign {
            return Standing { is_foreign, absence: Likelihood::Likely, is_stub: false };
        }
        let limit = match way {
            Some(_) if !is_plausible => Likelihood::Unlikely,
            Some(way) if !way.is_firm => Likelihood::Even,
            _ => Likelihood::Likely,
        };
        Standing { is_foreign, absence: !self.likelihood(decl).min(limit), is_stub: self.is_stub(decl) }
    }

    /// Puts first the declarations that the origin's build is likeliest to compile. Equals keep their order.
    pub fn sort_by_standing(&self, decls: &mut [Decl<'a>]) {
        if decls.len() > 1 {
            decls.sort_by_cached_key(|&decl| self.standing(self.origin, decl));
        }
    }

    /// Orders the `#if` arms of a name that needs no include to be followed, such as a member of one class.
    pub fn sort_arms(&self, decls: &mut [Decl<'a>]) {
        if decls.len() > 1 && decls.iter().any(|decl| decl.symbol.flags.contains(Flags::CONDITIONAL)) {
            decls.sort_by_cached_key(|&decl| (!self.likelihood(decl).min(Likelihood::Likely), self.is_stub(decl)));
        }
    }

    /// Those of `decls` that are in `viewer` or in the nearest of its includes that surely have one, followed by those
    /// that other builds would have in their place.
    pub fn visible_among(&self, viewer: &'a Document, decls: impl Iterator<Item = Decl<'a>>) -> Vec<Decl<'a>> {
        // A namespace is visible if any file that opens it is included.
        let other_files = |decl: Decl| match decl.symbol.kind {
            Kind::Namespace => self.session.files_with_key(Key::namespace(key_scope(decl), decl.symbol.name)),
            _ => &[],
        };
        let all: Vec<(Decl, &[FileId])> = decls.map(|decl| (decl, other_files(decl))).collect();
        let mut files = Vec::new();
        for (decl, others) in &all {
            files.extend_from_slice(others);
            files.push(decl.document.file);
        }
        let included_within = |limit: Reach| -> Vec<(Decl, IncludedFile)> {
            self.with_include_closure(viewer, |closure| {
                let ways = all.iter().filter_map(|(decl, others)| {
                    let ways = closure.get(decl.document.file).into_iter().chain(closure.nearest_of(others));
                    Some((*decl, ways.min_by_key(|it| it.order)?))
                });
                ways.filter(|(_, way)| way.reach <= limit).collect()
            })
        };
        self.with_include_closure(viewer, |closure| {
            closure.nearest(self.session);
            closure.expand_until_any(self.session, &files, Reach::Unlikely);
        });
        let mut met = included_within(Reach::Unlikely);
        let nearest = met.iter().map(|(_, way)| way.level.max(1)).min();
        met.retain(|(_, way)| Some(way.level) <= nearest);
        let is_sure = |&(decl, way): &(Decl<'a>, IncludedFile)| {
            way.is_firm && !way.is_ambiguous && (decl.symbol.kind == Kind::Namespace || self.is_surely_compiled(decl))
        };
        if met.len() < all.len() && !met.iter().any(is_sure) {
            // To rule a file out takes every include, so copies and other platforms' headers are not waited for.
            let is_worth_finding = |file: &FileId| {
                let path = self.session.project.path(*file);
                !self.session.is_foreign(&path, &viewer.path)
                    && met.iter().all(|(decl, _)| file_name(&decl.document.path) != file_name(&path))
            };
            let wanted: Vec<FileId> = files.iter().copied().filter(is_worth_finding).collect();
            self.with_include_closure(viewer, |it| it.expand_until_all(self.session, &wanted, Reach::Unlikely));
            met = included_within(Reach::Unlikely);
        }
        // Of two headers that define one macro, the one that is included later wins.
        let is_redefined = |decl: &Decl, way: &IncludedFile| decl.symbol.kind == Kind::Macro && way.is_firm;
        met.sort_by_key(|(decl, way)| (way.level, way.order as isize * if is_redefined(decl, way) { -1 } else { 1 }));
        let mut visible: Vec<Decl> = met.into_iter().map(|(decl, _)| decl).collect();
        let may_vary = |decl: &Decl| {
            platform::varies_by_platform(&decl.document.path) || decl.symbol.flags.contains(Flags::CONDITIONAL)
        };
        if visible.len() < all.len() && PlatformFolder::of(&viewer.path).is_none() && visible.iter().all(may_vary) {
            let is_new = |decl: &Decl| visible.iter().all(|known| known.document.file != decl.document.file);
            // A fallback matters only as the alternative to a platform's own version.
            let is_of_platform = |decl: &Decl| PlatformFolder::of(&decl.document.path).is_some();
            let has_own_version = visible.iter().any(is_of_platform);
            let variants =
                all.iter().map(|&(decl, _)| decl).filter(|decl| is_variant_for(self.session, decl.document, viewer));
            let others = variants.filter(|decl| has_own_version || is_of_platform(decl));
            visible.extend(others.filter(is_new).collect::<Vec<_>>());
        }
        if visible.len() > 1 {
            visible.sort_by_cached_key(|&decl| self.standing(viewer, decl));
        }
        visible
    }

    /// Whether no other header could be meant to give the name in its place. A macro in an `#if` arm often is a default
    /// for what another header may define.
    fn is_surely_compiled(&self, decl: Decl<'a>) -> bool {
        let needed = if decl.symbol.kind == Kind::Macro { Likelihood::Always } else { Likelihood::Likely };
        self.likelihood(decl) >= needed
    }

    /// Whether `decls` are in files of which the build takes only one, and no `#if` says which.
    pub fn are_rivals(&self, decls: &[Decl<'a>]) -> bool {
        let is_chosen_by_if = |decl: &Decl| {
            let way = self.with_include_closure(self.origin, |closure| closure.get(decl.document.file));
            way.is_some_and(|way| way.reach < Reach::Foreign && !way.is_ambiguous)
        };
        // A platform that overrides a portable definition is like an `#if` arm.
        let is_override = |decl: &Decl| {
            PlatformFolder::of(&decls[0].document.path).is_none()
                && is_variant_for(self.session, decl.document, self.origin)
        };
        decls.iter().any(|decl| decl.document.file != decls[0].document.file)
            && !decls.iter().all(|decl| is_chosen_by_if(decl) || is_override(decl))
    }
}

/// Whether `header` is on the search path when `viewer` is built for another platform. Going by the path saves
/// following the includes of every platform.
fn is_variant_for(session: &Session, header: &Document, viewer: &Document) -> bool {
    match PlatformFolder::of(&header.path) {
        Some(folder) => {
            folder.after.starts_with(b"include/")
                && viewer.path.starts_with(folder.before)
                && session.is_foreign(&header.path, b"")
        }
        None => platform::root_of_fallback(&header.path).is_some_and(|root| viewer.path.starts_with(root)),
    }
}
