//! Builds a git command line on which nothing but the repository's objects and refs has a say.

use std::ffi::OsStr;
use std::io::Read;

use symtrail_platform::path_from_bytes;

use crate::{Cancel, Limits, Process, Repository, Result};

const NO_FILE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

const ENVIRONMENT: [(&str, &str); 11] = [
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_CONFIG_GLOBAL", NO_FILE),
    ("GIT_ATTR_NOSYSTEM", "1"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // An older git does not know the line above. With no protocol allowed, its fetch fails at once.
    ("GIT_ALLOW_PROTOCOL", ""),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_LITERAL_PATHSPECS", "1"),
    // An id then stands for the same history for ever, and answers can be kept under it.
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_GRAFT_FILE", ""),
    ("LC_ALL", "C"),
];

/// These outrank the repository's own settings, which could start a program, read a file or reshape the output.
const SETTINGS: [&str; 17] = [
    "core.fsmonitor=",
    "core.attributesFile=",
    "core.quotePath=false",
    "core.warnAmbiguousRefs=false",
    "color.ui=false",
    "diff.orderFile=/dev/null",
    "diff.relative=false",
    "diff.ignoreSubmodules=none",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.showRoot=true",
    "mailmap.file=",
    "mailmap.blob=",
    "blame.markIgnoredLines=false",
    "blame.markUnblamableLines=false",
];

/// The commands that may be run. Given commit ids, none of them reads a work tree, so none runs a filter; and none
/// writes, so none runs a hook.
#[derive(Clone, Copy, Debug)]
pub enum Subcommand {
    Blame,
    CatFile,
    DiffTree,
    ForEachRef,
    Log,
    LsTree,
    RevList,
}

impl Subcommand {
    fn words(self) -> &'static [&'static str] {
        match self {
            Subcommand::Blame => &["blame", "--no-textconv", "--no-ignore-revs-file"],
            Subcommand::CatFile => &["cat-file"],
            Subcommand::DiffTree => &["diff-tree", "--no-textconv", "--no-ext-diff"],
            Subcommand::ForEachRef => &["for-each-ref"],
            Subcommand::Log => &["log", "--no-textconv", "--no-ext-diff", "--no-notes", "--no-color", "--no-decorate"],
            Subcommand::LsTree => &["ls-tree", "--full-tree"],
            Subcommand::RevList => &["rev-list"],
        }
    }
}

pub struct Command {
    program: std::process::Command,
    input: Option<Vec<u8>>,
    limits: Limits,
    cancel: Cancel,
}

impl Repository {
    /// A log must be given its `--format`, since the repository's own could ask for a signature to be checked.
    pub fn git(&self, subcommand: Subcommand, cancel: &Cancel) -> Command {
        let mut program = std::process::Command::new("git");
        let is_for_git = |name: &OsStr| name.as_encoded_bytes().to_ascii_uppercase().starts_with(b"GIT_");
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_for_git(name)) {
            program.env_remove(name);
        }
        // Naming the git folder skips the search for it, and the refusal of other owners. With that folder as the
        // work tree too, paths start from the top and no checked-out file is read.
        let folder = self.git_folder();
        program.envs(ENVIRONMENT).arg("-C").arg(folder).args(["--git-dir=.", "--work-tree=.", "--no-pager"]);
        program.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(subcommand.words());
        Command { program, input: None, limits: Limits::default(), cancel: cancel.clone() }
    }
}

impl Command {
    /// Never what a user typed: that is a path, or goes through [`Repository::resolve`].
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Command {
        self.program.arg(argument);
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        self.program.args(arguments);
        self
    }

    /// Ends the arguments with one literal path from the repository's top. An empty one means everything.
    pub fn path(self, path: &[u8]) -> Command {
        self.arg("--").args((!path.is_empty()).then(|| path_from_bytes(path).into_owned()))
    }

    /// All of standard input. To write it bit by bit, use [`Process::take_input`].
    pub fn input(self, bytes: Vec<u8>) -> Command {
        Command { input: Some(bytes), ..self }
    }

    pub fn limits(self, limits: Limits) -> Command {
        Command { limits, ..self }
    }

    /// Waits for its turn, within the time limit.
    pub fn spawn(self) -> Result<Process> {
        Process::start(self.program, self.input, self.limits, self.cancel)
    }

    pub fn output(self) -> Result<Vec<u8>> {
        let (mut process, mut output) = (self.spawn()?, Vec::new());
        drop(process.take_input());
        process.read_to_end(&mut output)?;
        Ok(output)
    }
}
