//! Which of the registrations of a flag or a pass a command means.

use std::cmp::Reverse;

use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId, Session, Site};
use symtrail_lang::Language;

use super::registrations::{Registry, registrations};

/// Folders that hold separate programs, whose flags no other program has.
const PROGRAM_FOLDERS: [&str; 4] = ["tools", "utils", "examples", "tool"];

/// What a program's table of options adds in front of a name to make its flags.
const FLAG_PREFIXES: [&str; 7] = ["no-", "fno-", "f", "Wno-", "W", "mno-", "m"];

pub(super) struct OptionSearch<'a> {
    pub session: &'a Session<'a>,
    pub origin: &'a Document,
    /// The program that is given the flag.
    pub tool: &'a str,
    pub targets: &'a [&'a str],
}

/// Whose code a registration is in, likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Tool,
    Target,
    Library,
    OtherTarget,
    OtherProgram,
}

impl OptionSearch<'_> {
    /// The likeliest registrations of `name`, in the order of `registries`.
    pub fn find(&self, name: &str, registries: &[Registry]) -> Vec<Site> {
        // A short flag means something else to every program.
        let found = self.ranked(name, registries, if name.len() > 2 { Owner::OtherTarget } else { Owner::Tool });
        if !found.is_empty() {
            return found;
        }
        let without_level = name.strip_suffix(|last: char| last.is_ascii_digit());
        let stems = FLAG_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix)).chain(without_level);
        let mut answers = stems.map(|stem| self.ranked(stem, registries, Owner::Tool));
        answers.find(|sites| !sites.is_empty()).unwrap_or_default()
    }

    fn ranked(&self, name: &str, registries: &[Registry], furthest: Owner) -> Vec<Site> {
        let candidates = registrations(self.session, name).iter().filter_map(|&(registry, site)| {
            Some((self.owner(site.file), registries.iter().position(|&wanted| wanted == registry)?, site))
        });
        let mut found: Vec<_> = candidates.filter(|&(owner, ..)| owner <= furthest).collect();
        let best = found.iter().map(|&(owner, ..)| owner).min();
        found.retain(|&(owner, ..)| Some(owner) == best || (best == Some(Owner::Target) && owner == Owner::Library));
        found.sort_by_cached_key(|&(owner, rank, site)| {
            let path = self.session.project.path(site.file);
            (rank, owner, Reverse(shared_folders(&self.origin.path, &path)), path, site.offset)
        });
        found.into_iter().map(|(.., site)| site).collect()
    }

    fn owner(&self, file: FileId) -> Owner {
        let path = self.session.project.path(file);
        let path = String::from_utf8_lossy(&path);
        let is_table = self.session.project.language(file) == Language::TableGen;
        let folders: Vec<&str> = path.rsplit('/').skip(1).collect();
        let program = folders.windows(2).find(|pair| PROGRAM_FOLDERS.contains(&pair[1])).map(|pair| pair[0]);
        let target = folders.windows(2).find(|pair| pair[1] == "Target").map(|pair| pair[0]);
        // `ld.lld` and `clang-cl` take the options in the tables of `lld` and `clang`.
        let is_in_family = |folder: &&str| self.tool.split(['.', '-']).any(|part| part == *folder && part != "llvm");
        match (program, target) {
            (Some(program), _) if program == self.tool => Owner::Tool,
            (Some(_), _) => Owner::OtherProgram,
            _ if is_table && folders.iter().any(is_in_family) => Owner::Tool,
            _ if is_table => Owner::OtherProgram,
            (None, Some(target)) if self.targets.contains(&target) => Owner::Target,
            (None, Some(_)) => Owner::OtherTarget,
            (None, None) => Owner::Library,
        }
    }
}
