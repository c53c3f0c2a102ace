//! Every request, with its answer.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::*;

/// Makes a struct for each request, the enums [`Request`] and [`Answer`], and the traits that pair them.
macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } -> $answer:ty $(, streams $part:ident($item:ty))?;)*) => {
        /// Any request. Each has a struct of the same name, which describes it.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[allow(missing_docs, clippy::large_enum_variant)]
        pub enum Request { $($name($name),)* }

        /// The answer to the [`Request`] of the same name.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[allow(missing_docs, clippy::large_enum_variant)]
        pub enum Answer { $($name($answer),)* }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, Serialize, Deserialize)]
            #[allow(missing_docs, reason = "the request's comment covers its fields")]
            pub struct $name { $(pub $field: $type,)* }

            impl From<$name> for Request {
                fn from(request: $name) -> Request { Request::$name(request) }
            }

            impl Ask for $name {
                type Answer = $answer;

                fn answer_from(answer: Answer) -> Option<$answer> {
                    if let Answer::$name(answer) = answer { Some(answer) } else { None }
                }
            }

            $(impl Streamed for $name {
                type Item = $item;

                fn item_from(part: Part) -> Option<$item> {
                    if let Part::$part(item) = part { Some(item) } else { None }
                }
            })?
        )*
    };
}

requests! {
    // Projects and paths

    /// The session's projects, and the state of its index.
    GetIndexInfo {} -> IndexInfo;
    /// The projects that `names` stand for, each a name, a group or a glob. With no names, it is the project that holds
    /// the working folder, or else all. If `query` has `project:`, the working folder is ignored.
    SelectProjects { names: Vec<String>, query: Option<Query> } -> Vec<String>;
    /// Reads a typed path: on disk, as `PROJECT/path`, or from the root of a project that `names` select.
    ///
    /// With `prefers_disk`, a path that exists on disk means only that, as a command's operand does. With
    /// `allows_outside`, a file on disk that no project has is found too.
    LocatePath { path: OsString, names: Vec<String>, prefers_disk: bool, allows_outside: bool } -> PathLookup;
    /// Where the working folder lies, if one of `projects` holds it.
    LocateWorkingFolder { projects: Vec<String> } -> Option<Location>;
    /// The same place, with its accents composed or decomposed as the index has them.
    NormalizePath { location: Location } -> Location;
    /// Why no text at or below a place is searched, if none is.
    WhyNotSearched { location: Location } -> Option<Warning>;
    /// Where a project lies on the caller's disk, if it does.
    GetFolders { project: String } -> Option<ProjectFolders>;
    /// The project that holds a folder on disk. If none does, its work tree or else the folder itself is added.
    AddFolder { folder: OsString } -> String;
    /// What a file on disk, or an unsaved one, is to the index.
    LocateFile { path: OsString } -> TargetFile;
    /// The text of a file on disk, in which offsets are counted.
    ReadText { path: OsString } -> String;

    // Searching

    /// Fails if the query cannot be compiled.
    CheckQuery { query: Query } -> ();
    /// One page of the files that match.
    Search { query: Query, projects: Vec<String>, page: PageRequest } -> SearchPage;
    /// The same page for a person to read, with groups and facets.
    SearchOverview { query: Query, projects: Vec<String>, page: PageRequest } -> Overview;
    /// A page of just one file, if it matches.
    SearchFile { query: Query, location: Location, page: PageRequest } -> SearchPage;
    /// The lines of a file as it once was that have any term of the query, and how many more there are than `most`.
    SearchPastFile { query: Query, path: PathVersion, most: usize } -> (Vec<LineMatch>, usize);
    /// Every matching file in rank order, with all of its lines. `ranks_lines` is as in [`PageRequest`].
    SearchAll { query: Query, projects: Vec<String>, ranks_lines: bool } -> Ending, streams File(FileMatch);
    /// For each pasted place, the files that it may mean. Each has that line, unless all of them are too short.
    LocatePlaces { places: Vec<Place>, projects: Vec<String> } -> Vec<Vec<FileMatch>>;
    /// Every file that matches a regex, by ripgrep's rules.
    Grep { request: GrepRequest } -> Ending, streams File(FileMatch);
    /// What a search of the bytes under a folder on disk must read. With no `lookup`, that is everything. With
    /// `builds_index`, a work tree that has no index gets one first.
    GetShortlist { folder: OsString, lookup: Option<ByteLookup>, builds_index: bool } -> Shortlist;

    // Help with a query

    /// Up to `most` ways to go on from `prefix`, the most used first.
    Complete { kind: SuggestionKind, prefix: String, projects: Vec<String>, most: usize } -> Suggestions;
    /// Up to `most` words that are spelled much like `word`, the nearest first.
    Respell { kind: SuggestionKind, word: String, projects: Vec<String>, most: usize } -> Suggestions;
    /// The best `most` files whose `PROJECT/path` has the letters of each word of `letters`, in order. A pasted place
    /// or path finds its file too.
    FindFiles { letters: String, projects: Vec<String>, most: usize } -> FoundFiles;
    /// The languages that files of these projects are in, each with how many, the commonest first.
    ListLanguages { projects: Vec<String> } -> Vec<(Language, usize)>;
    /// Some words from the source, for examples of queries.
    GetSample { projects: Vec<String> } -> Option<SourceSample>;

    // Navigation. A position is put to its own project, and any other target to each of `projects`.

    /// The `most` best answers to a question.
    Navigate { question: Question, target: Target, projects: Vec<String>, most: usize, options: NavigationOptions } -> Navigation;
    /// The same, but long work may stop once the best `enough` are known, or after `patience`. Asking for more later
    /// does not repeat it.
    NavigateFirst { request: Navigate, enough: usize, patience: Option<Duration> } -> Navigation;
    /// The definitions in a file or under a folder, a file at a time. The answer is what was not read.
    ListDefinitions { place: TargetFile, projects: Vec<String> } -> Vec<Warning>, streams Definitions(Vec<Occurrence>);
    /// The TableGen record that the target names, and what was not searched.
    GetRecord { target: Target, projects: Vec<String> } -> (Option<RecordCard>, Vec<Warning>);
    /// One level of a tree of calls. The `question` is `Callers` or `Callees`.
    GetCalls { question: Question, target: Target, projects: Vec<String>, options: NavigationOptions } -> CallLevel;
    /// The shortest chains of calls that lead from one function to another.
    FindPaths { from: Target, to: Target, projects: Vec<String>, options: NavigationOptions } -> CallPaths;
    /// The bases and descendants of the likeliest type that the target means.
    GetHierarchy { target: Target, projects: Vec<String> } -> TypeHierarchy;
    /// The control flow of the likeliest function that the target means, and the others that it may mean.
    GetFlow { target: Target, projects: Vec<String> } -> (Option<Flow>, Navigation);
    /// The rows of `refs` that lie in the file of the target.
    GetHighlights { target: Target, projects: Vec<String> } -> Vec<Occurrence>;
    /// The bytes of each import in a file that leads to a file, with that file.
    ListImports { file: TargetFile, projects: Vec<String> } -> Vec<(Range<usize>, Location)>;
    /// Which names on some lines have several definitions, or no references.
    MarkNames { location: Location, lines: RangeInclusive<u32> } -> NameMarks;

    // Files and folders

    /// A folder's entries, or a file's text.
    Open { path: PathVersion } -> PathContent;
    /// Whether the index has a file there.
    HasFile { location: Location } -> bool;
    /// A file's entry and date.
    StatFile { location: Location } -> FileStat;
    /// A file's own bytes.
    ReadRaw { path: PathVersion } -> RawFile;
    /// Some bytes from `offset` of the file that this session last opened [in parts](RawFile::InParts), and none at its
    /// end.
    ReadRawPart { offset: u64 } -> Vec<u8>;
    /// The totals of each folder that lies directly in this one, by its name.
    GetSubfolderTotals { location: Location } -> Vec<(Vec<u8>, FolderTotals)>;
    /// The totals of a project, once it is indexed.
    GetProjectTotals { project: String } -> Option<FolderTotals>;
    /// How many lines of a file, or of all files below a folder, are neither blank nor only comment.
    CountCodeLines { location: Location } -> Option<u64>;
    /// The same file in the other indexed revisions of its source.
    ListOtherRevisions { location: Location } -> Vec<OtherRevision>;

    // Documents

    /// `None` for anything but a text file.
    OpenDocument { path: PathVersion } -> Option<DocumentInfo>;
    /// Those of `lines` that a document has. In a test, `chosen_run` is the first line of a RUN line.
    ReadPassages { path: PathVersion, lines: RangeInclusive<u32>, chosen_run: Option<u32> } -> (), streams Passage(Passage);
    /// The first `most` rows of a document's table of contents.
    ListOutlineRows { path: PathVersion, most: usize } -> Vec<OutlineRow>;
    /// The signature and the comment of the name that `line` points at.
    Describe { path: PathVersion, line: LineMatch } -> Description;
    /// The tokens of each line, lexed by itself.
    Tokenize { language: Language, lines: Vec<String> } -> Vec<Vec<Token>>;

    // History. A location need not exist now.

    /// The folder of the project where the repository that holds a place begins. It fails if there is none.
    FindRepository { location: Location } -> Vec<u8>;
    /// The folders of a project at which repositories begin, each with the name of its system.
    ListRepositories { project: String } -> Vec<(Vec<u8>, String)>;
    /// The commit that is checked out, or that a revision shows. `None` if there is no commit yet.
    GetHead { location: Location } -> Option<CommitId>;
    /// A file or folder at a revision, under this name or one that it had before.
    FindPastPath { location: Location, revision: String } -> PastPath;
    /// The text that a file once had, or `None` if it had none. The `location` is any place in its repository.
    ReadPastText { location: Location, past: PastPath } -> Option<String>;
    /// Some `rows` of the log that leads to a revision, or else to the project's files.
    GetLog { location: Location, revision: Option<String>, rows: Range<usize>, with_files: bool } -> Log;
    /// Up to `most` commits that changed the subject and pass `filter`, newest first within each repository. With
    /// `patience`, it stops at the first chance after that long.
    FindCommits { subject: LogSubject, revision: Option<String>, filter: CommitFilter, from: HistoryCursor, most: usize, patience: Option<Duration> } -> HistoryEnding, streams Commit(Box<FoundCommit>);
    /// How many rows the whole log has.
    CountCommits { location: Location, is_folder: bool } -> usize;
    /// One commit, and what it changed in the project.
    GetCommit { location: Location, revision: String } -> CommitDetails;
    /// Which commit last changed each line of a text file.
    Blame { path: PathVersion } -> Vec<BlameRun>;
    /// For each line of a file as it is now, its number at a revision, unless it has changed since. It may have had
    /// another name then.
    MapLines { location: Location, revision: String } -> Vec<Option<usize>>;

    // The state of the index

    /// How far the current update has come.
    GetProgress {} -> ProgressReport;
    /// The size of the index. It is `None` for a caller from whom any project is hidden.
    GetIndexStatus {} -> Option<IndexStatus>;
    /// A few figures for every project.
    ListProjectSummaries {} -> Vec<ProjectSummary>;
    /// Whether each of `projects` is current.
    GetFreshness { projects: Vec<String> } -> HashMap<String, Freshness>;
    /// What the projects that `names` stand for hold and leave out. No names mean all. It builds no first index.
    GetStatus { names: Vec<String> } -> StatusReport;

    /// How the shards of a cluster stand.
    GetClusterStatus {} -> ClusterStatus;

    // The steps of a request whose projects lie in several shards

    /// What one shard needs to know of another's projects.
    LookUp { lookup: Lookup, projects: Vec<String> } -> Found;
    /// As [`GetHierarchy`], once the type has been chosen. The answer has no other types.
    GetHierarchyOf { subject: Target, projects: Vec<String> } -> TypeHierarchy;
    /// The control flow of the function around a position, and remarks on it.
    GetFlowAt { position: Target } -> (Option<Flow>, Navigation);

    // Changing the index. A server refuses these.

    /// Adds or updates projects, repairs damage and runs the compiler. Each of `sources` is `DIR` or `NAME=DIR`.
    UpdateIndex { sources: Vec<OsString>, source_roots: Vec<OsString>, options: Options, config: Option<OsString> } -> IndexReport;
    /// Drops projects from the index.
    RemoveProjects { names: Vec<String> } -> ();
    /// Checks every checksum. The answer describes each fault.
    VerifyIndex {} -> Vec<String>;
}
