//! What an answer lacks, and what else its reader should know.

use std::fmt;
use std::time::Duration;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::figures::{count, counted};
use crate::{EmptyReason, HistoryGap, Language, Location, Question};

/// How many unread files an incomplete answer names, before [`Warning::MoreUnread`].
pub const UNREAD_NAMED: usize = 5;

/// How many files a note on encodings names.
pub const FILES_IN_ENCODING_NOTE: usize = 3;

const PROJECTS_NAMED: usize = 30;

const WIDE_TEXT: &str = "largely NUL bytes, as UTF-16 with no byte-order mark is";

/// One thing that an answer lacks, or that its reader should know.
///
/// It displays as the usual sentence for it. A front end may match on it to act, or to use words of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Warning {
    /// The project could not be checked for changes, so its stored files were used.
    ProjectOutOfDate { project: String, cause: String },
    /// The project could not be indexed.
    ProjectUnreadable { project: String, cause: String },
    /// The same for many projects, as when a shard of a cluster is lost.
    ProjectsUnreadable { projects: Vec<String>, cause: String },
    /// The project's changes are still being read.
    ProjectUpdating(String),
    /// The project's first index is being built.
    ProjectBeingIndexed(String),
    /// Nothing has indexed the project yet.
    ProjectNotIndexed(String),
    /// The project's outlines were made by another version of symtrail.
    OldOutlines(String),
    /// Only this many projects were looked at.
    TooManyProjects(usize),
    /// A file or folder could not be read.
    Unread { location: Location, cause: String },
    /// A folder's ignore rules could not be read, so its untracked files were left out.
    PartlyRead { location: Location, cause: String },
    /// A folder is missing or unmounted, so its stored files were used.
    FolderOutOfDate { location: Location, cause: String },
    /// This many more files and folders could not be read.
    MoreUnread(usize),
    /// A path that was named is not searched. The `reason` is about `subject`: the path itself, or a folder above it.
    LeftOut { location: Location, subject: Vec<u8>, reason: LeftOutReason },
    /// These files, and `more` others, were not searched, since they may be UTF-16 with no byte-order mark.
    UnknownEncoding { files: Vec<Location>, more: usize },
    /// These files, and `more` others, were searched with their invalid bytes replaced.
    InvalidBytes { files: Vec<Location>, more: usize },
    /// The definitions in this many files are not known, since Universal Ctags is not installed.
    NoCtags { files: usize, languages: Vec<Language> },
    /// A search stopped at this time limit.
    SearchTimedOut(Duration),
    /// A navigation question stopped at its time limit.
    NavigationTimedOut,
    /// The time limit came before the records were evaluated.
    EvaluationTimedOut,
    /// `hist:` did not reach the start of the repository at this folder within the time limit.
    HistoryTimedOut { folder: Location },
    /// The repository at this folder lacks some of its history.
    HistoryCut { folder: Location, gap: HistoryGap },
    /// A log, a commit or a blame lacks some history.
    HistoryIncomplete(HistoryGap),
    /// git failed on the repository at this folder.
    HistoryFailed { folder: Location, cause: String },
    /// `hist:` was used, and no searched project is in a repository.
    NoRepository,
    /// The target was read as the path of these files, and of `more` others.
    TargetIsFile { written: String, files: Vec<Location>, more: usize },
    /// Nothing is defined under this dotted name, so only its last part was looked for.
    OnlyLastPart(String),
    /// A work tree was added to the index, since the request was about it.
    ProjectAdded { project: String, folder: String },
    /// The work tree at this folder is indexed, since no source was named and the index is empty.
    WorkTreeChosen(String),
    /// Damage to the index was found and repaired.
    Repaired(String),
    /// A remembered `--rev` of this source names no commit any more.
    LapsedRevision { source: String, revision: String },
    /// Why `question` has no rows for the name `subject`.
    Empty { question: Question, subject: String, reason: EmptyReason },
    /// No row passed the options that narrow the answer.
    EmptyAfterFilters,
    /// A tree was cut off at this many rows.
    TreeTooBig(usize),
    /// No chain of calls leads from one function to the other, or none of up to `most` calls.
    NoPath { from: String, to: String, most: Option<usize> },
    /// A sentence from a language's own rules, or from a front end about a limit of its own.
    Remark(String),
}

/// Why a path is not searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LeftOutReason {
    /// It is a `.git`.
    VersionControl,
    /// git ignores it.
    Ignored,
    /// git's rules could not be read, for this cause, so they may ignore it.
    MaybeIgnored(String),
    /// The project's options exclude it.
    Excluded,
    /// It is a symbolic link.
    Link,
    /// It is a pipe, socket or device.
    Special,
    /// It may be UTF-16 with no byte-order mark.
    UnknownEncoding,
    /// It is not text.
    Binary,
    /// It is a folder, and all that it holds is left out.
    NoText,
}

impl Warning {
    /// Adds to `list` those of `more` that it does not have yet.
    pub fn add_new(list: &mut Vec<Warning>, more: impl IntoIterator<Item = Warning>) {
        for warning in more {
            if !list.contains(&warning) {
                list.push(warning);
            }
        }
    }
}

/// The usual sentence for each warning.
pub fn sentences(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(Warning::to_string).collect()
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use Warning::*;
        let history_of = |folder: &Location| format!("the history of {}", folder.to_string().trim_end_matches('/'));
        out.write_str(&match self {
            ProjectOutOfDate { project, cause } => format!("project {project} may be out of date: {cause}"),
            ProjectUnreadable { project, cause } => format!("project {project} was not searched: {cause}"),
            ProjectsUnreadable { projects, cause } => {
                let (named, rest) = projects.split_at(projects.len().min(PROJECTS_NAMED));
                let more = if rest.is_empty() { String::new() } else { format!(" and {} more", count(rest.len())) };
                format!("the projects {}{more} were not searched: {cause}", named.join(", "))
            }
            ProjectUpdating(name) => {
                format!("project {name} is being brought up to date, so recent changes may be missing")
            }
            ProjectBeingIndexed(name) => format!("project {name} is still being indexed, and was not searched"),
            ProjectNotIndexed(name) => format!("project {name} is not indexed yet, and was not searched"),
            OldOutlines(name) => {
                format!("the outlines of project {name} are from another version; run `symtrail index`")
            }
            TooManyProjects(number) => format!("only the first {number} projects were looked at; choose some projects"),
            Unread { location, cause } => format!("{location} was not searched: {cause}"),
            PartlyRead { location, cause } => format!("{location} was not searched in full: {cause}"),
            FolderOutOfDate { location, cause } => format!("{location} may be out of date: {cause}"),
            MoreUnread(files) => format!("{files} more files were not searched; `symtrail status --all` lists them"),
            LeftOut { location, subject, reason } => {
                let subject = if *subject == location.path { "it".into() } else { subject.to_str_lossy() };
                format!("{location} was not searched: {}", reason.said_of(&subject))
            }
            UnknownEncoding { files, more } => {
                format!("not searched for being {WIDE_TEXT}: {}", with_encoding_advice(files, *more, "utf-16le"))
            }
            InvalidBytes { files, more } => {
                let files = with_encoding_advice(files, *more, "latin1");
                format!("searched with invalid bytes replaced, which may hide a match: {files}")
            }
NoCtags { files, languages } => {
let (files, languages) = (counted(*files, "file"), Vec::from_iter(languages.iter().map(|it| it.title())).join(", "));
format!("the definitions in {files} ({languages}) are not known; install Universal Ctags, as the package universal-ctags")
}
            SearchTimedOut(limit) => {
                let seconds = limit.as_secs_f64();
                format!("the search stopped at its time limit of {seconds} s, so some files were not searched")
            }
            NavigationTimedOut => "Time ran out before every file was read, so some results may be missing.".into(),
            EvaluationTimedOut => "time ran out before the records were evaluated".into(),
            HistoryTimedOut { folder } => history_of(folder) + " was not read to its start within the time limit",
            HistoryCut { folder, gap: HistoryGap::ShallowClone } => {
                history_of(folder) + " is from a shallow clone, so older commits were not searched"
            }
            HistoryCut { folder, gap: HistoryGap::UnfollowedRename } => {
                history_of(folder)
                    + " is from a partial clone, so files that were renamed and edited at once may be missing"
            }
            HistoryIncomplete(gap) => gap.to_string(),
            HistoryFailed { folder, cause } => format!("{} was not searched in full: {cause}", history_of(folder)),
            NoRepository => "`hist:` needs a repository, and no searched project is in one".into(),
            TargetIsFile { written, files, more } => {
                let files = match (files.len(), more) {
                    (1, 0) => format!("the file {}", listed(files)),
                    (_, 0) => format!("the files {}", listed(files)),
                    (shown, more) => format!("{}, such as {}", counted(shown + more, "file"), listed(files)),
                };
                format!("`{written}` is taken for {files}. These are the lines that include, import or build it.")
            }
            OnlyLastPart(written) => {
                let last = written.rsplit('.').next().unwrap_or_default();
                format!("No file or definition is called `{written}`, so these are the uses of any `{last}`.")
            }
            ProjectAdded { project, folder } => format!("adding {folder} to the index as project {project}"),
            WorkTreeChosen(folder) => format!("adding {folder} to the index"),
            Repaired(damage) => format!("repaired {damage}"),
            LapsedRevision { source, revision } => {
                format!("{source}: --rev {revision} stands for nothing any more; give --rev again to drop it")
            }
            Empty { question, subject, reason } => why_empty(*question, subject, *reason),
            EmptyAfterFilters => "Nothing was found in the files that the filters leave.".into(),
            TreeTooBig(rows) => format!("The tree was cut off at {} rows; ask for fewer levels or files.", count(*rows)),
            NoPath { from, to, most } => {
                let calls = most.map_or("calls".to_owned(), |most| format!("up to {}", counted(most, "call")));
                format!(
                    "No chain of {calls} leads from `{from}` to `{to}`. A function that is passed as an argument is not followed."
                )
            }
            Remark(sentence) => sentence.clone(),
        })
    }
}

impl LeftOutReason {
    fn said_of(&self, subject: &str) -> String {
        use LeftOutReason::*;
        match self {
            VersionControl => format!("{subject} is version-control data"),
            Ignored => format!("{subject} is ignored by git, or is version-control data"),
            MaybeIgnored(cause) => format!("{subject} may be ignored by git; {cause}"),
            Excluded => format!("{subject} is excluded by the project's options"),
            Link => format!("{subject} is a symbolic link, which is not followed"),
            Special => format!("{subject} is a pipe, socket or device"),
            UnknownEncoding => format!("{subject} is {WIDE_TEXT}; name its encoding with --encoding"),
            Binary => format!("{subject} is binary"),
            NoText => "all that it holds is ignored, excluded or not text; `symtrail status --all` says which".into(),
        }
    }
}

fn listed(files: &[Location]) -> String {
    Vec::from_iter(files.iter().map(Location::to_string)).join(", ")
}

fn with_encoding_advice(files: &[Location], more: usize, example: &str) -> String {
    let more = if more > 0 { format!(" and {} more", count(more)) } else { String::new() };
    format!("{}{more}; give `symtrail index` the encoding, as in --encoding 'GLOB={example}'", listed(files))
}

fn why_empty(question: Question, name: &str, reason: EmptyReason) -> String {
    match (reason, question) {
        (EmptyReason::NotFollowed, Question::Type) => format!("The type of `{name}` could not be worked out."),
        (EmptyReason::NotFollowed, _) => {
            format!("`{name}` could not be followed here. Ask for it by name to see all its namesakes.")
        }
        (EmptyReason::InLibrary, _) => format!("`{name}` is defined in a library, outside the indexed code."),
        (EmptyReason::NoRules, _) => {
            format!("This file's language has no rules for names, and no definition of `{name}` is indexed.")
        }
        (EmptyReason::NotDefined, _) if let Some(bare) = name.strip_suffix(['?', '!']) => {
            format!(
                "No definition of `{name}` is indexed. In Ruby and Rust the mark is no part of a name, so try `{bare}`."
            )
        }
        (EmptyReason::NotDefined, _) => {
            format!("No definition of `{name}` is indexed. A library may have it, or the build may make it.")
        }
        (EmptyReason::NotUsed, Question::Callers) => format!("Nothing calls `{name}` by its name."),
        (EmptyReason::NotUsed, Question::Type) => format!("The type of `{name}` is built in or a library's."),
        (EmptyReason::NotUsed, Question::Callees) => format!("`{name}` calls nothing."),
        (EmptyReason::NotUsed, Question::Writers) => format!("Nothing writes to `{name}` by its name."),
        (EmptyReason::NotUsed, Question::Includers) => format!("No include, import or build rule names `{name}`."),
        (EmptyReason::NotUsed, Question::Derived) => format!("Nothing derives from `{name}` by its name."),
        (EmptyReason::NotUsed, Question::Overrides) => {
            format!("Nothing overrides `{name}`, and no function is stored in it.")
        }
        (EmptyReason::NotUsed, _) => format!("Nothing uses `{name}`."),
    }
}
