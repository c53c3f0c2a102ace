//! The one door to projects, updates and search. It answers in plain data and knows no HTTP and no terminal.
//!
//! An [`Engine`] is an index folder. It registers projects and updates them, and gives out [`View`]s: the
//! projects at one moment, which answer every question. [`Live`] keeps a view current for a server.
//!
//! ```
//! use symtrail_engine::{Engine, PageRequest, Progress, Registration, Source, parse_query};
//!
//! let folder = tempfile::tempdir()?;
//! let tree = folder.path().join("kitchen");
//! std::fs::create_dir(&tree)?;
//! std::fs::write(tree.join("pot.c"), "int boil(void);\n")?;
//!
//! let engine = Engine::new(&folder.path().join("index"));
//! let projects = engine.register(&Registration { sources: vec![Source::unnamed(tree)], ..Default::default() })?;
//! let view = engine.current_view(&engine.settings()?, &projects, &Progress::default())?;
//! let page = view.search_page(&parse_query("refs:boil")?.query, &projects, &PageRequest::default())?;
//! assert_eq!(page.files[0].lines[0].column, 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod analysis;
mod browse;
mod compiler;
mod decode;
mod document;
mod error;
pub mod figures;
mod file_info;
mod history;
mod live;
mod navigate;
mod omissions;
mod pinned;
mod progress;
mod projects;
mod search;
mod source;
mod spelling;
mod status;
mod totals;
mod update;
mod validators;
mod view;

use std::path::Path;

pub use access::Caller;
pub use browse::{FolderEntry, Item, ItemKind, RawFile, TextFile};
pub use compiler::{CompileReport, CompilerStatus, WORKER_COMMAND, run_clang_worker};
pub use document::{Description, Document, MAX_MARKED_COLUMN, Mark, NameRole, OutlineRow, Passage};
pub use error::{Error, Result};
pub use history::{BlameRun, ChangedFile, CommitDetails, History, HistoryGap, LineSource, Log, LogEntry, Version};
pub use live::{Live, LiveEvent, Selection};
pub use navigate::{Call, Calls, Descent, Family, Flow, FlowBlock, FlowEdge, Relative};
pub use navigate::{
    Column, Links, Meaning, Navigation, Occurrence, OccurrenceRow, Position, Question, RecordCard, RecordField,
    RecordRow, Target, TargetFile,
};
pub use pinned::Counterpart;
pub use progress::{Phase, Progress, ProgressReport};
pub use projects::{
    AccessTable, Config, Grants, Location, Options, ProjectGrants, Registration, Settings, Source, check_user_name,
    token_hash,
};
pub use search::{Evidence, Facets, Fit, Group, Overview, Standing};
pub use search::{
    FileMatch, FileRow, GrepOutput, GrepRequest, LineMatch, LineRow, MAX_LINE_CHARS, Order, PageRequest, SearchPage,
    SearchSink,
};
pub use search::{FoundFile, FoundFiles, Sample, Suggestion, Suggestions, Wanted, kind_words};
pub use status::{FileList, Freshness, Health, IndexStatus, NamedFiles, ProjectStatus, ProjectSummary};
pub use symtrail_git::{Cancel, Commit, Line as DiffLine, ObjectId, Section as DiffSection, compare, patch};
use symtrail_index::{Cache, Key, Store};
pub use symtrail_lang::{Language, TestLine, Token, TokenKind};
pub use symtrail_languages::{LANGUAGES, tokens};
pub use symtrail_outline::scope_separator;
pub use symtrail_platform::{Account, AccountLookup, Hangups, os_bytes, path_from_bytes, report_storage_faults};
pub use symtrail_query::{
    Case, Field, FileTrait, ParsedQuery, PatternOptions, Query, QueryError, TextField, TextTerm, Value, composed,
    parse as parse_query,
};
pub use totals::Totals;
pub use update::UpdateReport;
pub use view::View;

#[derive(Clone, Debug)]
pub struct Engine {
    store: Store,
}

impl Engine {
    /// Touches nothing. A folder that does not exist is an empty index.
    pub fn new(index: &Path) -> Engine {
        Engine { store: Store::new(std::path::absolute(index).unwrap_or_else(|_| index.to_owned())) }
    }

    pub fn folder(&self) -> &Path {
        self.store.folder()
    }

    /// Whether a project has ever been added.
    pub fn exists(&self) -> bool {
        self.store.has_settings()
    }

    pub(crate) fn cache(&self, project: &str) -> Cache {
        self.store.cache(&project_key(project))
    }

    /// No project's name holds a `/`, so this is no project's own cache.
    pub(crate) fn history_cache(&self, source: &str, which: &str) -> Cache {
        self.cache(&format!("{source}/{which}"))
    }

    /// Checks every byte of the index, and says in words what is wrong.
    pub fn verify(&self) -> Result<Vec<String>> {
        Ok(self.store.verify()?.iter().map(ToString::to_string).collect())
    }
}

fn project_key(name: &str) -> Key {
    blake3::hash(name.as_bytes()).into()
}
