//! Builds git command lines whose results depend only on the repository's objects and refs, and on no settings.

use std::ffi::OsStr;
use std::io::Read;

use symtrail_platform::path_from_bytes;

use crate::{Cancel, Process, Repository, Result, RunLimits};
use symtrail_vcs::PROCESSES;

const NO_FILE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

const ENVIRONMENT: [(&str, &str); 11] = [
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_CONFIG_GLOBAL", NO_FILE),
    ("GIT_ATTR_NOSYSTEM", "1"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // An older git ignores `GIT_NO_LAZY_FETCH`. With no protocol allowed, its fetch fails at once.
    ("GIT_ALLOW_PROTOCOL", ""),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_LITERAL_PATHSPECS", "1"),
    // Without replacements and grafts, an id always has the same history, so results can be cached by id.
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_GRAFT_FILE", ""),
    ("LC_ALL", "C"),
];

/// These override the repository's own settings, which could start a program, read a file or change the output format.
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

/// The git commands that may be run. When given commit ids, none of them reads the work tree, so no filter runs. None
/// of them writes, so no hook runs.
#[derive(Clone, Copy, Debug)]
pub enum Subcommand {
    /// `git blame`
    Blame,
    /// `git cat-file`
    CatFile,
    /// `git diff-tree`
    DiffTree,
    /// `git for-each-ref`
    ForEachRef,
    /// `git log`
    Log,
    /// `git ls-tree`
    LsTree,
    /// `git rev-list`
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

/// A git command that has not been started yet.
pub struct GitCommand {
    program: std::process::Command,
    repository: Repository,
    input: Option<Vec<u8>>,
    limits: RunLimits,
    cancel: Cancel,
}

impl Repository {
    /// Begins a command on this repository. Always give [`Subcommand::Log`] a `--format`: the repository's own
    /// `format.pretty` could start a signature check.
    pub fn git(&self, subcommand: Subcommand, cancel: &Cancel) -> GitCommand {
        let mut program = isolated_git();
        // `--git-dir` skips git's own discovery, which refuses a repository that another user owns. Using the same
        // folder as the work tree makes paths relative to the top, and keeps git away from the checked-out files.
        let folder = self.git_folder();
        program.arg("-C").arg(folder).args(["--git-dir=.", "--work-tree=.", "--no-pager"]);
        program.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(subcommand.words());
        GitCommand {
            program,
            repository: self.clone(),
            input: None,
            limits: RunLimits::default(),
            cancel: cancel.clone(),
        }
    }
}

/// git, with none of the caller's `GIT_*` variables and with no system or user settings.
pub(crate) fn isolated_git() -> std::process::Command {
    let mut program = std::process::Command::new("git");
    let is_for_git = |name: &OsStr| name.as_encoded_bytes().to_ascii_uppercase().starts_with(b"GIT_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_for_git(name)) {
        program.env_remove(name);
    }
    program.envs(ENVIRONMENT);
    program
}

impl GitCommand {
    /// Adds an argument. Never pass text from a user as a whole one: use [`GitCommand::path`] or [`Repository::resolve`] for that.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> GitCommand {
        self.program.arg(argument);
        self
    }

    /// Adds several arguments, under the same rule as [`GitCommand::arg`].
    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> GitCommand {
        self.program.args(arguments);
        self
    }

    /// Ends the arguments with one literal path from the repository's top. An empty one means everything.
    pub fn path(self, path: &[u8]) -> GitCommand {
        self.arg("--").args((!path.is_empty()).then(|| path_from_bytes(path).into_owned()))
    }

    /// The same with several paths.
    pub fn paths(self, paths: &[Vec<u8>]) -> GitCommand {
        let is_everything = paths.iter().any(Vec::is_empty);
        self.arg("--").args(paths.iter().filter(|_| !is_everything).map(|path| path_from_bytes(path).into_owned()))
    }

    /// Sets the whole of git's standard input. To write it in parts, use [`Process::take_input`].
    pub fn input(self, bytes: Vec<u8>) -> GitCommand {
        GitCommand { input: Some(bytes), ..self }
    }

    /// Sets one more of git's settings. A command takes only one.
    pub(crate) fn setting(mut self, name: &str, value: &str) -> GitCommand {
        self.program.envs([("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", name), ("GIT_CONFIG_VALUE_0", value)]);
        self
    }

    /// Spares a system call for each commit, which git otherwise makes when it writes to a pipe.
    pub(crate) fn buffered(mut self) -> GitCommand {
        self.program.env("GIT_FLUSH", "0");
        self
    }

    /// Replaces the default limits on time and output.
    pub fn limits(self, limits: RunLimits) -> GitCommand {
        GitCommand { limits, ..self }
    }

    /// Starts git. If too many git processes are running, this first waits, and the wait counts towards the time limit.
    pub fn spawn(self) -> Result<Process> {
        crate::version::check(self.limits, &self.cancel)?;
        Process::start(self.program, self.input, self.limits, self.cancel, Some(&PROCESSES))
    }

    /// The same for a process of a scan, which has a slot of its own.
    pub(crate) fn spawn_uncounted(self) -> Result<Process> {
        crate::version::check(self.limits, &self.cancel)?;
        Process::start(self.program, self.input, self.limits, self.cancel, None)
    }

    /// Runs git to its end, and returns its standard output.
    pub fn output(self) -> Result<Vec<u8>> {
        let repository = self.repository.clone();
        let (mut process, mut output) = (self.spawn()?, Vec::new());
        drop(process.take_input());
        process.read_to_end(&mut output).map_err(|error| repository.classify_error(error.into()))?;
        Ok(output)
    }
}
