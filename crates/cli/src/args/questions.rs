//! The options of the commands that ask the index something.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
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
    /// The regex, in Rust's syntax. With -e, this is the first path
    #[arg(required_unless_present = "regexp")]
    pub pattern: Option<OsString>,

    /// Files or folders to search, on disk or as PROJECT/path
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// A pattern, which may start with a dash. A line matches if any of them does
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true)]
    pub regexp: Vec<String>,

    /// Ignore case
    #[arg(short, long, overrides_with_all = ["smart_case", "case_sensitive"])]
    pub ignore_case: bool,

    /// Ignore case unless the pattern has a capital
    #[arg(short = 'S', long, overrides_with = "case_sensitive")]
    pub smart_case: bool,

    /// Match case, which is the default
    #[arg(short = 's', long)]
    pub case_sensitive: bool,

    /// Match whole words only
    #[arg(short, long)]
    pub word_regexp: bool,

    /// Take the patterns as plain text
    #[arg(short = 'F', long)]
    pub fixed_strings: bool,

    /// Let a match span lines
    #[arg(short = 'U', long)]
    pub multiline: bool,

    /// Search only files that match, or with ! those that do not
    #[arg(short, long, value_name = "GLOB")]
    pub glob: Vec<String>,

    /// Search only files of this type, such as cpp, py or tablegen
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    pub types: Vec<String>,

    /// Pass over files of this type
    #[arg(short = 'T', long, value_name = "TYPE")]
    pub type_not: Vec<String>,

    /// Take at most this many matching lines from each file
    #[arg(short, long, value_name = "NUM")]
    pub max_count: Option<usize>,

    /// Print only the paths of matching files
    #[arg(short = 'l', long, overrides_with = "count")]
    pub files_with_matches: bool,

    /// Print how many lines match in each file
    #[arg(short, long)]
    pub count: bool,

    /// Print each match on a line of its own
    #[arg(short, long)]
    pub only_matching: bool,

    /// Print line numbers, which is always done
    #[arg(short = 'n', long)]
    pub line_number: bool,

    /// Print path:line:column:text for each match
    #[arg(long)]
    pub vimgrep: bool,

    /// Print this many lines after each match
    #[arg(short = 'A', long, value_name = "NUM")]
    pub after_context: Option<u32>,

    /// Print this many lines before each match
    #[arg(short = 'B', long, value_name = "NUM")]
    pub before_context: Option<u32>,

    /// Print this many lines before and after each match
    #[arg(short = 'C', long, value_name = "NUM")]
    pub context: Option<u32>,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Args)]
pub struct NavigateArgs {
    /// A name, PATH:LINE:COLUMN or PATH:LINE:NAME. PATH is on disk, or PROJECT/path
    pub target: String,

    #[command(flatten)]
    pub scope: ScopeArgs,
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
