//! The options of the commands that ask the index something.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use symtrail_rg::Flags;

#[derive(Args, Clone)]
#[command(next_help_heading = "Scope")]
pub struct ScopeArgs {
    /// A project, group or glob to cover [default: the project that holds the working directory, or else all]
    #[arg(long, value_name = "NAME")]
    pub project: Vec<String>,

    /// Answer from the index as it is, without looking for edits
    #[arg(long)]
    pub no_refresh: bool,

    /// Stop after searching for this long, and say that the answer is incomplete
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    pub timeout: std::time::Duration,
}

#[derive(Args)]
pub struct SearchArgs {
    /// What to find. Several words are one query
    #[arg(required = true)]
    pub query: Vec<String>,

    /// Print only the paths of matching files
    #[arg(short = 'l', long)]
    pub files_with_matches: bool,

    /// Stop after this many files
    #[arg(long, value_name = "NUM")]
    pub max_files: Option<std::num::NonZeroUsize>,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Args)]
pub struct GrepArgs {
    /// The regex, in Rust's syntax. With -e, -f or --files, this is the first path
    #[arg(required_unless_present_any = ["regexp", "file", "files"])]
    pub pattern: Option<OsString>,

    /// Files or folders to search, on disk or as PROJECT/path
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub flags: RipgrepFlags,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

/// Those of ripgrep's flags that `grep` takes.
pub struct RipgrepFlags(pub Flags);

impl Args for RipgrepFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Flags::arguments(true))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for RipgrepFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(RipgrepFlags(Flags::of(matches, true)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

#[derive(Args)]
pub struct NavigateArgs {
    /// A name, PATH:LINE:COLUMN or PATH:LINE:NAME. PATH is on disk, or PROJECT/path
    pub target: String,

    #[command(flatten)]
    pub answer: AnswerArgs,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Args)]
pub struct RecordArgs {
    /// A name, PATH:LINE:COLUMN or PATH:LINE:NAME. PATH is on disk, or PROJECT/path
    pub target: String,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Args)]
pub struct PathArgs {
    /// The function that the chains start in: a name, PATH:LINE:COLUMN or PATH:LINE:NAME
    pub from: String,

    /// The function that they reach, in the same form
    pub to: String,

    #[command(flatten)]
    pub answer: AnswerArgs,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Answer")]
pub struct AnswerArgs {
    /// Keep only the rows in this file or folder, or in what this glob matches. A leading ! leaves those out
    #[arg(long, value_name = "GLOB")]
    pub within: Vec<String>,

    /// Leave out the rows in tests
    #[arg(long)]
    pub no_tests: bool,

    /// Leave out the calls through a function pointer, a virtual method, an interface or a trait
    #[arg(long)]
    pub direct: bool,

    /// For refs, keep only the uses that may read it
    #[arg(long)]
    pub reads: bool,

    /// The levels of a tree of callers, callees or includers; the generations of subtypes; the most calls in a path
    #[arg(long, value_name = "N")]
    pub depth: Option<usize>,

    /// The architecture whose definitions come first [default: the asking file's, the config's, or this machine's]
    #[arg(long, value_name = "NAME")]
    pub arch: Option<String>,

    /// Print each row as PATH:LINE:COLUMN:TEXT, for an editor's list of places
    #[arg(long)]
    pub vimgrep: bool,
}

#[derive(Args)]
pub struct OutlineArgs {
    /// A file or folder, on disk or as PROJECT/path
    pub path: PathBuf,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Args)]
pub struct McpArgs {
    /// A project, group or glob that may be asked about [default: any, and first the one that holds the working directory]
    #[arg(long, value_name = "NAME")]
    pub project: Vec<String>,

    /// Answer from the index as it is, without looking for edits
    #[arg(long)]
    pub no_refresh: bool,

    /// How long a call may wait for the index, and how long it may then search
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    pub timeout: std::time::Duration,
}

#[derive(Args)]
pub struct StatusArgs {
    /// Name every file that was left out, and not just the first few
    #[arg(long)]
    pub all: bool,

    /// A project, group or glob to show [default: all]
    #[arg(long, value_name = "NAME")]
    pub project: Vec<String>,

    /// Show the index as it is, without looking for edits
    #[arg(long)]
    pub no_refresh: bool,
}

fn seconds(written: &str) -> Result<std::time::Duration, &'static str> {
    let seconds = written.parse().ok().filter(|seconds: &f64| *seconds > 0.0);
    seconds
        .and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds above 0")
}
