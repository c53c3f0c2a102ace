//! The options of the commands that ask about the past.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::ScopeArgs;

#[derive(Args, Clone)]
pub struct LogArgs {
    /// A file or folder, PATH:FIRST-LAST, or the target of a definition [default: the whole project]
    #[arg(value_name = "PATH|TARGET")]
    pub subject: Option<String>,

    /// Only the commits that add or remove this text
    #[arg(short = 'S', value_name = "TEXT", allow_hyphen_values = true)]
    pub text: Option<String>,

    /// Only the commits with a changed line that matches
    #[arg(short = 'G', value_name = "REGEX", allow_hyphen_values = true)]
    pub regex: Option<String>,

    /// Only the commits whose author's name or address matches
    #[arg(long, value_name = "REGEX")]
    pub author: Option<String>,

    /// Only the commits whose message matches
    #[arg(long, value_name = "REGEX")]
    pub grep: Option<String>,

    /// Only the commits written on or after this date, such as 2024-05-01 or '2 weeks ago'
    #[arg(long, value_name = "DATE", alias = "after")]
    pub since: Option<String>,

    /// Only those written on or before this one
    #[arg(long, value_name = "DATE", alias = "before")]
    pub until: Option<String>,

    /// Start from this commit, branch or tag
    #[arg(long, value_name = "REV")]
    pub rev: Option<String>,

    /// Stop after this many commits
    #[arg(short = 'n', long, value_name = "NUM")]
    pub max_count: Option<NonZeroUsize>,

    /// Print the changes too: those that match, or those of the path
    #[arg(short, long)]
    pub patch: bool,

    #[command(flatten)]
    pub scope: ScopeArgs,
}

#[derive(Args)]
pub struct BlameArgs {
    /// A file, PATH:FIRST-LAST, or the target of a definition
    pub path: PathBuf,

    /// Blame the file as it was at this commit, branch or tag
    #[arg(long, value_name = "REV")]
    pub rev: Option<String>,

    #[command(flatten)]
    pub scope: ScopeArgs,
}
