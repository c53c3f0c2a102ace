//! The options of the commands that say what is indexed and served.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use symtrail_protocol::{Options, UpdateIndex};

#[derive(Args, Clone, Default)]
pub struct SourceArgs {
    /// A folder or a git URL, or NAME= before one. With none, every project in the index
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

    /// A build folder, whose source files appear under gen/. Remembered; '' means none, even with --compile-commands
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

#[derive(Args, Clone, Default)]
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

    /// With no [access] table, let in everyone who reaches the address, and not only your own account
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
pub struct PublishArgs {
    /// The shard's name: letters, digits, - and _
    pub shard: String,

    /// A config file with a [cluster] table, and the shard's projects
    #[arg(long, value_name = "FILE")]
    pub config: PathBuf,

    /// Stay, publish each change, and answer for the shard's history
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct NodeArgs {
    /// The shards to answer for
    #[arg(required = true, value_name = "SHARD")]
    pub shards: Vec<String>,

    /// A config file with a [cluster] table
    #[arg(long, value_name = "FILE")]
    pub config: PathBuf,
}

impl From<SourceArgs> for UpdateIndex {
    fn from(args: SourceArgs) -> UpdateIndex {
        let SourceArgs {
            sources,
            source_root,
            exclude,
            encoding,
            rev,
            generated,
            compile_commands,
            units,
            scip,
            config,
        } = args;
        UpdateIndex {
            sources,
            source_roots: source_root.into_iter().map(PathBuf::into_os_string).collect(),
            options: Options { exclude, encoding, rev, generated, compile_commands, units, scip, ..Default::default() },
            config: config.map(PathBuf::into_os_string),
        }
    }
}
