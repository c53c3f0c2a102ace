//! Every command and option. The help, the manual pages and the shell completions come from here.

mod history;
mod questions;
mod sources;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ColorChoice, Parser, Subcommand};

pub use self::history::{BlameArgs, LogArgs};
pub use self::questions::{
    AnswerArgs, GrepArgs, McpArgs, NavigateArgs, OutlineArgs, PathArgs, RecordArgs, ScopeArgs, SearchArgs, StatusArgs,
};
pub use self::sources::{NodeArgs, PublishArgs, ServeArgs, SourceArgs};

const NAVIGATION_HELP: &str = "\
Examples:
  symtrail def MachineInstr::getOpcode
  symtrail refs lib/IR/Value.cpp:49:8
  symtrail callers lib/IR/Value.cpp:372:setName

An answer is labelled `compiler` if a compiler said so, `scope` if the language's rules settled it, and `name` if \
only the spelling is the same.";

/// Source code search and cross-reference for big trees
#[derive(Parser)]
#[command(
    name = "symtrail",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  symtrail serve ~/src/llvm           Index a tree, keep it current and serve it
  symtrail search 'refs:getOpcode'    Find an identifier
  symtrail def lib/IR/Value.cpp:49:8  Go to the definition of the name there
  symtrail grep -w -t cpp 'EXP'       Search with ripgrep's flags

Exit status: 0 found or done, 1 nothing found, 2 an error or an incomplete answer."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Where the index is kept [default: `symtrail` in your cache folder]
    #[arg(long, global = true, env = "SYMTRAIL_INDEX", value_name = "DIR", help_heading = "Global options")]
    pub index: Option<PathBuf>,

    /// Ask a running `symtrail serve`, with the token in SYMTRAIL_TOKEN [env: SYMTRAIL_SERVER]
    #[arg(long, global = true, value_name = "URL", help_heading = "Global options")]
    pub server: Option<String>,

    /// Print one JSON object per line
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,

    /// When to colour the output
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    pub color: ColorChoice,
}

impl Command {
    /// Whether a server can answer it. The others need the index or the files of this machine.
    pub fn is_query(&self) -> bool {
        use Command::*;
        !matches!(
            self,
            Serve(_)
                | Publish(_)
                | Node(_)
                | Daemon(_)
                | Rg { .. }
                | Index(_)
                | Lsp { .. }
                | Verify
                | Remove { .. }
                | Token { .. }
                | Completions { .. }
                | Manual { .. }
        )
    }
}

impl Cli {
    /// Reads the process's arguments. It exits after `--help`, and on a mistake.
    pub fn from_arguments() -> Cli {
        let mut own = Vec::from_iter(std::env::args_os());
        if own.first().and_then(|name| Path::new(name).file_stem()).is_some_and(|name| name == "rg") {
            own.insert(1, "rg".into());
        }
        let command = match own.get(1).map(|it| it.as_encoded_bytes()) {
            Some(b"--index") => 3,
            Some(option) if option.starts_with(b"--index=") => 2,
            _ => 1,
        };
        // ripgrep's arguments are not ours to read: some are spelled like our global options.
        if own.get(command).is_some_and(|name| name == "rg") {
            own.insert(command + 1, "--".into());
        }
        Cli::parse_from(own)
    }
}

#[derive(Subcommand)]
#[command(defer = true)]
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
  in:code|comment|string   is:test|generated|vendored|binary   kind:function|class|…   case:yes|no

Examples:
  symtrail search 'refs:getOpcode lang:cpp -is:test'
  symtrail search '/TODO.*(leak|race)/ in:comment'
  symtrail search "$(cat trace.txt)"     A pasted message, place or stack trace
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

    /// ripgrep's command line, output and exit status, from the index
    #[command(after_help = "\
Examples:
  symtrail rg -n --smart-case getOpcode
  ln -s \"$(command -v symtrail)\" ~/.local/bin/rg

What an index cannot answer goes to the ripgrep on your PATH.")]
    Rg {
        /// Any arguments that ripgrep takes
        arguments: Vec<OsString>,
    },

    /// List commits: of a path or a definition, or those that changed some text
    #[command(after_help = "\
Examples:
  symtrail log -S kmalloc_array mm/
  symtrail log -G 'O_(PATH|TMPFILE)' --since '1 year ago' -p
  symtrail log lib/IR/Value.cpp:372:setName")]
    Log(LogArgs),

    /// Show the commit that last changed each line of a file
    Blame(BlameArgs),

    /// Go to the definition of a name
    #[command(after_help = NAVIGATION_HELP)]
    Def(NavigateArgs),

    /// List the declarations of a name
    #[command(after_help = NAVIGATION_HELP)]
    Decls(NavigateArgs),

    /// Go to the definition of the type of a variable, a field or a function's result
    #[command(after_help = NAVIGATION_HELP)]
    Type(NavigateArgs),

    /// List the uses, declarations and definitions of a name
    #[command(after_help = NAVIGATION_HELP)]
    Refs(NavigateArgs),

    /// List the places that assign to a variable or a field, update it or initialise it
    #[command(
        after_help = "Examples:\n  symtrail writers inode::i_size\n  symtrail writers task_struct::prio --within kernel"
    )]
    Writers(NavigateArgs),

    /// List the lines that include, import or build a file
    #[command(
        after_help = "Examples:\n  symtrail includers linux/fsnotify.h\n  symtrail includers fs/ext4/file.c --depth 3"
    )]
    Includers(NavigateArgs),

    /// List the types that extend or implement a type
    #[command(after_help = NAVIGATION_HELP)]
    Derived(NavigateArgs),

    /// List the methods that override a method, or the functions that are stored in a field
    #[command(after_help = NAVIGATION_HELP)]
    Overrides(NavigateArgs),

    /// List the calls of a function, direct ones first
    #[command(after_help = NAVIGATION_HELP)]
    Callers(NavigateArgs),

    /// List the functions that a function calls
    #[command(after_help = NAVIGATION_HELP)]
    Callees(NavigateArgs),

    /// Show the shortest chains of calls from one function to another
    #[command(
        after_help = "Examples:\n  symtrail path ksys_read ext4_file_read_iter\n  symtrail path main Value::setName --depth 6 --no-tests"
    )]
    Path(PathArgs),

    /// Show a TableGen record: the defm chain that makes it, its classes and its evaluated fields
    #[command(
        after_help = "Examples:\n  symtrail record V_ADD_F32_e32\n  symtrail record test/CodeGen/AMDGPU/a.mir:12:S_MOV_B32"
    )]
    Record(RecordArgs),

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

    /// Serve an editor as a language server, on standard input and output
    #[command(
        after_help = "Example:\n  vim.lsp.config('symtrail', { cmd = { 'symtrail', 'lsp' }, root_markers = { '.git' } })"
    )]
    Lsp {
        /// Use standard input and output, which is always done
        #[arg(long)]
        stdio: bool,
    },

    /// Show what is indexed, and what was left out and why
    #[command(after_help = "Examples:\n  symtrail status\n  symtrail status --all --project llvm")]
    Status(StatusArgs),

    /// Ask about or stop the daemon that makes checks for changed files quick
    #[command(
        subcommand,
        after_help = "\
Examples:
  symtrail daemon status
  symtrail daemon stop

A command starts it when checking a tree was slow. SYMTRAIL_DAEMON=always or never overrides that."
    )]
    Daemon(DaemonCommand),

    /// Index a config file's projects, and publish them as one shard of a cluster
    #[command(after_help = "\
Examples:
  symtrail publish kernel --config kernel.toml
  symtrail publish kernel --config kernel.toml --watch")]
    Publish(PublishArgs),

    /// Keep copies of some shards of a cluster, and answer for them
    #[command(after_help = "Example:\n  symtrail node kernel tools --config cluster.toml")]
    Node(NodeArgs),

    /// Check every checksum in the index
    #[command(after_help = "Example:\n  symtrail verify || symtrail index")]
    Verify,

    /// Drop projects from the index. Their source is not touched
    #[command(after_help = "Example:\n  symtrail remove llvm")]
    Remove {
        /// A project, a source of revisions, or a remote's URL/OWNER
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
}

#[derive(Subcommand)]
pub enum DaemonCommand {
    /// Say whether it runs, and what it watches
    #[command(after_help = "Example:\n  symtrail daemon status --json")]
    Status,
    /// End it, and wait for that
    #[command(after_help = "Example:\n  symtrail daemon stop")]
    Stop,
    #[command(hide = true)]
    Run { projects: Vec<String> },
    #[command(hide = true)]
    Compact,
    #[command(hide = true)]
    Index { after: u32, folder: PathBuf },
}
