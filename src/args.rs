//! Every command and option. The help, the manual pages and the shell completions come from here.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand};

const NAVIGATION_HELP: &str = "\
Examples:
  symtrail def MachineInstr::getOpcode
  symtrail refs lib/IR/Value.cpp:54:8
  symtrail callers lib/IR/Value.cpp:372:setName

An answer is labelled `compiler` if a compiler said so, `scope` if the language's rules settled it, and `name` if \
only the spelling is the same.";

/// Source code search and cross-reference for big trees
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  symtrail serve ~/src/llvm           Index a tree, keep it current and serve it
  symtrail search 'refs:getOpcode'    Find an identifier
  symtrail def lib/IR/Value.cpp:54:8  Go to the definition of the name there
  symtrail grep -w -t cpp 'EXP'       Search with ripgrep's flags

Exit status: 0 found or done, 1 nothing found, 2 an error or an incomplete answer."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Where the index is kept [default: `symtrail` in your cache folder]
    #[arg(long, global = true, env = "SYMTRAIL_INDEX", value_name = "DIR", help_heading = "Global options")]
    pub index: Option<PathBuf>,

    /// Print one JSON object per line
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,

    /// When to colour the output
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bring the index up to date, keep it so, and serve it
    #[command(after_help = "\
Examples:
  symtrail serve ~/src/llvm --open
  symtrail serve --source-root /srv/src --base-path /source
  symtrail serve                      Serve every project in the index")]
    Serve(ServeArgs),

    /// Add or update projects, and repair the index
    #[command(after_help = "\
Examples:
  symtrail index ~/src/llvm kernel=~/src/linux
  symtrail index . --exclude third_party --encoding '*.txt=latin1'
  symtrail index . --compile-commands build/compile_commands.json
  symtrail index                      Update every project")]
    Index(SourceArgs),

    /// Ranked search in the query language
    #[command(
        args_override_self = true,
        after_help = r#"Query language:
  p->next  "a b"  /re/     Exact text, text with spaces, a regex. Case matters if there is a capital.
  a b   a OR b   -a  ( )   Both, either and not, per file
  defs:X   refs:X          A definition or any use of an identifier, with * and ?
  full:x                   A whole word, in any case
  path: type: project:     Path text, glob or /re/; language; project
  hist:x                   Changed by a commit with this in its message or author, or with this id
  in:code|comment|string   is:test|generated   kind:function|class|…   case:yes|no

Examples:
  symtrail search 'refs:getOpcode lang:cpp -is:test'
  symtrail search '/TODO.*(leak|race)/ in:comment'
  symtrail search -- -verify-machineinstrs"#
    )]
    Search(SearchArgs),

    /// Regex search, with ripgrep's answers and flags
    #[command(
        args_override_self = true,
        after_help = r"Examples:
  symtrail grep -w getOpcode llvm/lib/Target
  symtrail grep -F -e '->getParent()' -g '*.cpp' -C 2
  symtrail grep -U 'default:\n\s+assert\('"
    )]
    Grep(GrepArgs),

    /// Go to the definition of a name
    #[command(after_help = NAVIGATION_HELP)]
    Def(NavigateArgs),

    /// List the declarations of a name
    #[command(after_help = NAVIGATION_HELP)]
    Decls(NavigateArgs),

    /// List the uses, declarations and definitions of a name
    #[command(after_help = NAVIGATION_HELP)]
    Refs(NavigateArgs),

    /// List the types that extend or implement a type
    #[command(after_help = NAVIGATION_HELP)]
    Derived(NavigateArgs),

    /// List the methods that override a method
    #[command(after_help = NAVIGATION_HELP)]
    Overrides(NavigateArgs),

    /// List the calls of a function
    #[command(after_help = NAVIGATION_HELP)]
    Callers(NavigateArgs),

    /// List the functions that a function calls
    #[command(after_help = NAVIGATION_HELP)]
    Callees(NavigateArgs),

    /// Show a TableGen record: the defm chain that makes it, its classes and its evaluated fields
    #[command(
        after_help = "Examples:\n  symtrail record V_ADD_F32_e32\n  symtrail record test/CodeGen/AMDGPU/a.mir:12:S_MOV_B32"
    )]
    Record(NavigateArgs),

    /// List the definitions in a file, or under a folder
    #[command(
        after_help = "Examples:\n  symtrail outline lib/IR/Value.cpp\n  symtrail outline --json llvm/llvm/lib/IR"
    )]
    Outline(OutlineArgs),

    /// Serve coding agents over MCP, on standard input and output
    #[command(after_help = "\
Examples:
  claude mcp add symtrail -- symtrail mcp
  symtrail mcp --project llvm         Answer about this project only, from any folder")]
    Mcp(McpArgs),

    /// Show what is indexed, and what was left out and why
    #[command(after_help = "Examples:\n  symtrail status\n  symtrail status --all --project llvm")]
    Status(StatusArgs),

    /// Check every checksum in the index
    #[command(after_help = "Example:\n  symtrail verify || symtrail index")]
    Verify,

    /// Drop projects from the index. Their source is not touched
    #[command(after_help = "Example:\n  symtrail remove llvm")]
    Remove {
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },

    /// Make a bearer token for a user, and print its line for the config file
    #[command(after_help = "Example:\n  symtrail token ci")]
    Token { user: String },

    /// Print shell completions
    #[command(
        after_help = "Example:\n  symtrail completions bash > ~/.local/share/bash-completion/completions/symtrail"
    )]
    Completions { shell: clap_complete::Shell },

    /// Write a manual page for each command into a folder
    #[command(after_help = "Example:\n  symtrail manual ~/.local/share/man/man1")]
    Manual {
        #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
        folder: PathBuf,
    },

    /// Parse units for the `index` or `serve` that started it
    #[command(name = symtrail_engine::WORKER_COMMAND, hide = true)]
    ClangWorker,
}

#[derive(Args, Clone)]
pub struct SourceArgs {
    /// DIR, or NAME=DIR. With none, every project in the index
    #[arg(value_name = "SOURCE", value_hint = clap::ValueHint::DirPath)]
    pub sources: Vec<OsString>,

    /// Make a project of every folder directly in DIR
    #[arg(long, value_name = "DIR")]
    pub source_root: Vec<PathBuf>,

    /// Leave out what matches, as in .gitignore. Remembered; '' clears it
    #[arg(long, value_name = "GLOB")]
    pub exclude: Option<Vec<String>>,

    /// Read files in a legacy encoding, such as latin1 or shift_jis. Remembered; '' clears it
    #[arg(long, value_name = "[GLOB=]LABEL")]
    pub encoding: Option<Vec<String>>,

    /// Index this branch, tag, commit or glob from git as NAME@REV; '.' is the folder itself. Remembered; '' clears it
    #[arg(long, value_name = "REV")]
    pub rev: Option<Vec<String>>,

    /// A build folder, whose source files appear under gen/. Remembered; '' clears it
    #[arg(long, value_name = "DIR")]
    pub generated: Option<String>,

    /// Navigate C and C++ as clang sees them. Its folder is the default --generated. Remembered; '' clears it
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub compile_commands: Option<String>,

    /// Parse only the units whose path in the project matches. Remembered; '' clears it
    #[arg(long, value_name = "GLOB")]
    pub units: Option<Vec<String>>,

    /// Navigate any language by a SCIP index. Remembered; '' clears it
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub scip: Option<String>,

    /// Take sources and options from a TOML file
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args, Clone)]
pub struct ServeArgs {
    #[command(flatten)]
    pub sources: SourceArgs,

    /// The address to serve on. Port 0 picks a free one [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<String>,

    /// Serve under this path, such as /source
    #[arg(long, value_name = "PATH")]
    pub base_path: Option<String>,

    /// Open the site in a browser
    #[arg(long)]
    pub open: bool,

    /// Allow an address other than loopback with no [access] table. Anyone who reaches it can read the open projects
    #[arg(long)]
    pub public: bool,

    /// Also answer to this Host name
    #[arg(long, value_name = "NAME")]
    pub host: Vec<String>,

    /// Log each request to standard error. With --public or an [access] table this is the default
    #[arg(long)]
    pub log_requests: bool,
}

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
