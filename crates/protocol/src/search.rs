//! The options and answers of searches.

use serde::{Deserialize, Serialize};
use symtrail_lang::Language;
use symtrail_query::PatternOptions;

use crate::{Commit, FileCategory, LineMatch, Location, RankKey, Warning};

/// A file that matches, with its matching lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileMatch {
    /// The project's name.
    pub project: String,
    /// The path from the project's root.
    pub path: Vec<u8>,
    /// The language that it is read as.
    pub language: Language,
    /// What it is for.
    pub category: FileCategory,
    /// When it was last changed, in seconds since 1970.
    pub modified: i64,
    /// Its rank, in an answer that is in rank order.
    pub rank: Option<RankKey>,
    /// In line order, unless they were asked for by rank. There are none if the file matched by its path alone.
    pub lines: Vec<LineMatch>,
    /// How many more lines match.
    pub more_lines: usize,
    /// With `hist:`, the newest few commits that made it match. Their messages are cut to one line.
    pub commits: Vec<Commit>,
}

/// Which page of a search to give, and how far to count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageRequest {
    /// How many files to pass over.
    pub start: usize,
    /// Whether to say where those stand in the order, so that the pages of several indexes can be lined up.
    pub lists_passed: bool,
    /// The most files on the page.
    pub files: usize,
    /// The order of the files.
    pub order: SortOrder,
    /// The most lines for each file.
    pub lines_per_file: usize,
    /// A file's best lines come first: those with a preferred term, and then those with the most terms.
    pub ranks_lines: bool,
    /// The page takes no more files once it has this many lines.
    pub lines_in_all: usize,
    /// Files are counted up to this number, or to the end of the page.
    pub files_to_count: usize,
    /// The rest are counted only if the whole search takes no more than this many blocks of text.
    pub blocks_to_count: usize,
}

impl Default for PageRequest {
    fn default() -> PageRequest {
        PageRequest {
            start: 0,
            lists_passed: false,
            files: 25,
            order: SortOrder::Rank,
            lines_per_file: 10,
            ranks_lines: false,
            lines_in_all: usize::MAX,
            files_to_count: 0,
            blocks_to_count: 128,
        }
    }
}

/// The order of a search's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SortOrder {
    /// Best first, by [`RankKey`].
    #[default]
    Rank,
    /// By the time of the last change, and then by project and path.
    Newest,
    /// By project and path.
    Path,
}

impl SortOrder {
    /// Where a file stands in this order. The smallest comes first, and project and path break ties.
    pub fn key(self, rank: Option<RankKey>, modified: i64) -> SortKey {
        (rank, std::cmp::Reverse(if self == SortOrder::Newest { modified } else { 0 }))
    }
}

/// See [`SortOrder::key`].
pub type SortKey = (Option<RankKey>, std::cmp::Reverse<i64>);

/// Files of one project that follow each other in a search, with one key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRun {
    /// Their place in the order.
    pub key: SortKey,
    /// The project's name.
    pub project: String,
    /// How many there are.
    pub files: usize,
}

/// One page of a search.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SearchPage {
    /// The files on the page.
    pub files: Vec<FileMatch>,
    /// The files before the page, if they were asked for.
    pub passed: Vec<FileRun>,
    /// If it is not exact, there are at least this many.
    pub total_files: usize,
    /// Whether every matching file was counted.
    pub total_is_exact: bool,
    /// What was not searched.
    pub incomplete: Vec<Warning>,
    /// If nothing matches, what may be the reason.
    pub notes: Vec<Warning>,
}

/// A page of a search for a person to read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    /// The same files as [`Search`](crate::Search) gives, with those of a group together.
    pub page: SearchPage,
    /// One for each file of the page, or none if the page is not in rank order.
    pub groups: Vec<ResultGroup>,
    /// Where all the matches lie.
    pub facets: Facets,
}

/// In the order in which groups are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ResultGroup {
    /// Other files have the words of the query side by side, and these do not.
    pub has_words_apart: bool,
    /// How closely the text matches what was typed.
    pub spelling: MatchSpelling,
    /// What the files are for.
    pub category: FileCategory,
    /// What sort of match they have.
    pub kind: MatchKind,
}

/// How closely a match is spelled like what was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MatchSpelling {
    /// A whole word, in the typed case.
    AsTyped,
    /// A whole word, in another case.
    OtherCase,
    /// Part of a longer word.
    PartOfWord,
}

/// The best kind of match that a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MatchKind {
    /// It defines the name.
    Definition,
    /// It declares the name.
    Declaration,
    /// It has a match in code.
    Use,
    /// In a comment, a string or prose.
    Text,
    /// It matched with no line, as by its path.
    File,
}

/// Each list has the most files first. The counts are exact if the search's total is, and are otherwise lower bounds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facets {
    /// How many matching files each project has.
    pub projects: Vec<(String, usize)>,
    /// A file counts for each language whose `lang:` takes it.
    pub languages: Vec<(Language, usize)>,
    /// The folders directly in the deepest one that holds every match. Each ends in `/`.
    pub folders: Vec<(Vec<u8>, usize)>,
    /// The deepest folder that holds every match.
    pub shared_folder: Vec<u8>,
    /// How many files have each language and extension, from which `languages` follows.
    pub kinds: Vec<((Language, Vec<u8>), usize)>,
    /// In their own order. A generated test counts as both.
    pub categories: Vec<(FileCategory, usize)>,
}

/// What `grep` looks for, where, and how much of it is wanted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GrepRequest {
    /// A line matches if any of them does.
    pub patterns: Vec<String>,
    /// How the patterns are read.
    pub options: PatternOptions,
    /// The lines that match none of them are taken instead.
    pub is_inverted: bool,
    /// The files and folders to search.
    pub within: Vec<GrepPlace>,
    /// A glob with a `/` starts from here, or outside this folder from the project's root.
    pub globs_base: Option<Location>,
    /// If there are any, only files of these types are searched.
    pub types: Vec<String>,
    /// Files of these types are not searched.
    pub excluded_types: Vec<String>,
    /// How many matching lines to take from each file.
    pub max_lines: usize,
    /// How many lines of context to give before each match.
    pub lines_before: u32,
    /// How many to give after it.
    pub lines_after: u32,
    /// How much of each match is wanted.
    pub output: GrepOutput,
    /// Main code comes first, then tests, then generated code.
    pub is_ranked: bool,
}

/// How much of each match is wanted. Less is quicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GrepOutput {
    /// No lines, and their number in `more_lines`. Across lines, it is the number of matches.
    Count,
    /// As `Count`, and always of matches.
    MatchCount,
    /// The text files in which no line is taken, in place of the others. With no patterns, binary files too.
    OtherFiles,
    /// The lines, with only the first match of each.
    Lines,
    /// The lines, with all their matches.
    Matches,
}

/// A file or folder for `grep` to search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GrepPlace {
    /// Where it is.
    pub location: Location,
    /// Only the files that these select are searched there, by ripgrep's rules.
    pub globs: Vec<String>,
}

/// What ripgrep looks for in the bytes of files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ByteLookup {
    /// A file may match if any of them does.
    pub patterns: Vec<String>,
    /// How the patterns are read.
    pub options: PatternOptions,
    /// `^` and `$` also match at a CR.
    pub ends_lines_at_cr: bool,
    /// It enters symbolic links.
    pub follows_links: bool,
}

/// The part of a folder in which a [`ByteLookup`] may match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shortlist {
    /// These paths from the folder, each with all that lies below it. They include whatever the index leaves out.
    Paths(Vec<Vec<u8>>),
    /// The index rules out little or nothing.
    Everything,
    /// The folder is in a project or a work tree whose first index is not there yet.
    NotIndexedYet,
    /// It is in neither.
    NoProject,
}

/// How an answer ended, after its files were streamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ending {
    /// What was not searched.
    pub incomplete: Vec<Warning>,
    /// If nothing matched, what may be the reason.
    pub notes: Vec<Warning>,
}

impl SearchPage {
    /// Whether the time limit ended the search of the files, or of their history.
    pub fn is_timed_out(&self) -> bool {
        self.incomplete.iter().any(|it| matches!(it, Warning::SearchTimedOut(_) | Warning::HistoryTimedOut { .. }))
    }
}
