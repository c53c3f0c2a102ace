//! What the index holds, and what it left out.

use serde::{Deserialize, Serialize};

use crate::figures::{bytes, count, counted, date_and_time};
use crate::{Options, Warning};

/// The projects of a session, and the state of the index behind it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct IndexInfo {
    /// The projects that the caller may read, in name order.
    pub projects: Vec<String>,
    /// The names of the groups of projects.
    pub groups: Vec<String>,
    /// The projects that a search form starts with. Empty means all.
    pub default_projects: Vec<String>,
    /// How many projects are being read now.
    pub updating: usize,
    /// How many projects cannot be brought up to date.
    pub in_trouble: usize,
    /// Whether nothing is hidden from the caller. If not, figures about the whole index must not be shown.
    pub is_unrestricted: bool,
    /// Whether the index could not be read at the last try, or is no longer kept current.
    pub is_failing: bool,
    /// Where the index is, if it is on the caller's disk.
    pub folder: Option<String>,
    /// Whether a project has ever been added.
    pub exists: bool,
}

/// The size of the index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct IndexStatus {
    /// Its bytes on disk.
    pub bytes: u64,
    /// How many segments it has.
    pub segments: usize,
    /// The owners whose repositories are mirrored, each with its last listing.
    pub remotes: Vec<(String, LastFetch)>,
}

/// How asking another machine went.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LastFetch {
    /// The last success, in seconds since 1970.
    pub time: Option<u64>,
    /// Why the last try failed.
    pub error: Option<String>,
}

impl LastFetch {
    /// Its time, in words.
    pub fn last_success(&self) -> String {
        self.time.map_or("never".to_owned(), |time| date_and_time(time as i64))
    }
}

/// A few figures for a list of projects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectSummary {
    /// The project's name.
    pub name: String,
    /// `None` until the project is indexed.
    pub files: Option<usize>,
    /// The total size of its files.
    pub bytes: u64,
    /// In seconds since 1970.
    pub updated: Option<u64>,
    /// Whether it is being read now.
    pub is_updating: bool,
    /// Why it could not be brought up to date.
    pub scan_error: Option<String>,
}

/// Whether a project is current. It takes no walk over the files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Freshness {
    /// Why answers about it may be missing or out of date.
    pub warning: Option<Warning>,
    /// When a change was last stored, in seconds since 1970. `None` until the project is indexed.
    pub updated: Option<u64>,
    /// Whether it is being read now.
    pub is_updating: bool,
    /// Why it could not be brought up to date.
    pub scan_error: Option<String>,
    /// How many files are not searched, though they should be.
    pub unread: usize,
    /// For a mirror.
    pub fetch: Option<LastFetch>,
}

/// What a project holds and leaves out. This is also the JSON of `symtrail status`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProjectStatus {
    /// The project's name.
    pub project: String,
    /// Its folder on disk, or its URL.
    pub source: String,
    /// For a mirror.
    pub fetch: Option<LastFetch>,
    /// For a revision, the commit that is indexed.
    pub commit: Option<String>,
    /// Its remembered options.
    pub options: Options,
    /// Who may read it through a server, if not everyone.
    pub readers: Option<Vec<String>>,
    /// The closed projects whose files it holds. A caller must be among their readers too.
    pub closed_by: Vec<String>,
    /// Whether the index has it yet.
    pub indexed: bool,
    /// When a change was last stored, in seconds since 1970.
    pub updated: Option<u64>,
    /// Text, binary and unread files together.
    pub files: usize,
    /// The total size of its files.
    pub bytes: u64,
    /// The lines of its text files.
    pub lines: u64,
    /// Why answers may be missing or out of date.
    pub problem: Option<String>,
    /// Not searched, though they should be.
    pub unread: NamedFiles,
    /// Searched, with U+FFFD in place of the invalid bytes.
    pub invalid_bytes: NamedFiles,
    /// Source files that are not searched for being largely NULs, as UTF-16 with no byte-order mark is.
    pub unknown_encoding: NamedFiles,
    /// Searched, though some of their definitions may be missing.
    pub partly_parsed: NamedFiles,
    /// Searched, but without their definitions, since Universal Ctags is not installed.
    pub without_ctags: NamedFiles,
    /// Found by path only.
    pub binary: NamedFiles,
    /// Symbolic links, which are not followed.
    pub links: NamedFiles,
    /// Pipes, sockets and devices.
    pub special: NamedFiles,
    /// In a revision, where they are empty folders.
    pub submodules: NamedFiles,
    /// Left out by the options.
    pub excluded: NamedFiles,
    /// Left out by git's rules.
    pub ignored: NamedFiles,
    /// For a project with a compilation database or a SCIP index.
    pub compiler: Option<CompilerStatus>,
}

/// Paths, each followed by a reason where there is one.
pub type NamedFiles = Vec<String>;

/// What a project's compiler facts cover.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CompilerStatus {
    /// How many translation units there are.
    pub units: usize,
    /// Those that neither failed nor are out of date.
    pub units_done: usize,
    /// Each with its first error.
    pub failed_units: NamedFiles,
    /// They, or files that they include, have changed since they were parsed.
    pub outdated_units: NamedFiles,
    /// How many files have facts for their present text.
    pub files: usize,
    /// The files that were edited since their facts were made. The resolver answers for them.
    pub outdated_files: NamedFiles,
    /// These are unchanged, but a file that they depend on has changed, so the resolver answers for them too.
    pub dependent_files: NamedFiles,
    /// A compiler described them, and the project does not have them.
    pub absent_files: NamedFiles,
    /// The flags that clang parsed without, each with the reason and the number of units.
    pub dropped_flags: Vec<String>,
    /// Why there may be no facts, or only old ones.
    pub problems: Vec<String>,
}

/// Files that are left out, or treated differently, for one reason.
pub struct FileList<'a> {
    /// Its field in the JSON.
    pub name: &'static str,
    /// What follows their number.
    pub meaning: &'static str,
    /// The files.
    pub files: &'a [String],
}

impl ProjectStatus {
    /// Drops all that tells of the server, or of files that the project leaves out.
    pub fn withhold_server_details(&mut self) {
        (self.source, self.options, self.readers, self.closed_by) = Default::default();
        (self.excluded, self.ignored, self.compiler) = Default::default();
    }

    /// Its files, bytes and lines, in words.
    pub fn totals(&self) -> String {
        [counted(self.files, "file"), bytes(self.bytes), counted(self.lines as usize, "line")].join(", ")
    }

    /// Those that the owner may want to put right come first.
    pub fn lists(&self) -> [FileList<'_>; 11] {
        [
            ("unread", &self.unread, "not searched"),
            (
                "invalid_bytes",
                &self.invalid_bytes,
                "searched with invalid bytes replaced; name their encoding with --encoding",
            ),
            (
                "unknown_encoding",
                &self.unknown_encoding,
                "not searched for being largely NUL bytes; if they are UTF-16, name their encoding with --encoding",
            ),
            (
                "without_ctags",
                &self.without_ctags,
                "without their definitions; install Universal Ctags, as the package universal-ctags",
            ),
            ("partly_parsed", &self.partly_parsed, "parsed only in part, so some of their definitions may be missing"),
            ("binary", &self.binary, "binary, so found by path only"),
            ("links", &self.links, "symbolic links, which are not followed"),
            ("special", &self.special, "pipes, sockets or devices, which are not opened"),
            ("submodules", &self.submodules, "submodules, whose files are not in this repository"),
            ("excluded", &self.excluded, "excluded by the options"),
            ("ignored", &self.ignored, "ignored by git, or version-control data"),
        ]
        .map(|(name, files, meaning)| FileList { name, meaning, files })
    }

    /// Each option that is set, by its name on the command line.
    pub fn named_options(&self) -> Vec<(&'static str, String)> {
        let (options, joined) = (&self.options, |values: &Option<Vec<String>>| Some(values.as_ref()?.join(" ")));
        let all = [
            ("exclude", joined(&options.exclude)),
            ("include", joined(&options.include)),
            ("encoding", joined(&options.encoding)),
            ("types", joined(&options.types)),
            ("rev", joined(&options.rev)),
            ("generated", if options.refuses_build_folder { Some("''".to_owned()) } else { options.generated.clone() }),
            ("compile-commands", options.compile_commands.clone()),
            ("units", joined(&options.units)),
            ("scip", options.scip.clone()),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?))).collect()
    }
}

impl CompilerStatus {
    /// What has facts, in words.
    pub fn coverage(&self) -> String {
        let units = match self.units {
            0 => String::new(),
            units => format!("; {} of {} done", count(self.units_done), counted(units, "unit")),
        };
        counted(self.files, "file") + &units
    }

    /// The lists of units, files and flags, each with its meaning.
    pub fn lists(&self) -> [FileList<'_>; 6] {
        [
            ("failed_units", &self.failed_units, "failed in clang"),
            ("outdated_units", &self.outdated_units, "out of date, until `symtrail index` parses them again"),
            ("outdated_files", &self.outdated_files, "not as the compiler saw them, so answered without its facts"),
            ("dependent_files", &self.dependent_files, "answered without the compiler, since their inputs changed"),
            ("absent_files", &self.absent_files, "described by the compiler, but not in the project"),
            ("dropped_flags", &self.dropped_flags, "of the build's flags not used by libclang"),
        ]
        .map(|(name, files, meaning)| FileList { name, meaning, files })
    }
}

/// The index and some of its projects, as `symtrail status` shows them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StatusReport {
    /// The size of the index, unless some project is hidden from the caller.
    pub index: Option<IndexStatus>,
    /// Each project that was asked about.
    pub projects: Vec<ProjectStatus>,
}

/// What an update of the index did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IndexReport {
    /// The index and the projects afterwards.
    pub status: StatusReport,
    /// How many files were read.
    pub read_files: usize,
    /// Their total size.
    pub read_bytes: u64,
    /// How many translation units clang parsed.
    pub parsed_units: usize,
    /// Whether every file could be read, and every source of compiler facts used.
    pub is_complete: bool,
}
