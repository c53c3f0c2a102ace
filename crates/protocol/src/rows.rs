//! The JSON that users get, which the command line and the API share. It is a public format and must stay stable.

use std::borrow::Cow;

use bstr::ByteSlice;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    BlameRun, Commit, FileMatch, FoundCommit, LineMatch, Location, Occurrence, RecordCard, RecordField, SymbolInfo,
    sentences, timestamp,
};

/// A file.
#[derive(Serialize, ToSchema)]
pub struct FileRow<'a> {
    /// The project's name.
    pub project: &'a str,
    /// The path from the project's root.
    pub path: Cow<'a, str>,
    /// The path's own bytes, if they are not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u16>>)]
    pub path_bytes: Option<&'a [u8]>,
}

/// A line of a file.
#[derive(Serialize, ToSchema)]
pub struct LineRow<'a> {
    /// The file that it is in.
    #[serde(flatten)]
    pub file: FileRow<'a>,
    /// The line's number, from 1.
    pub line: u32,
    /// Of the first match in the whole line, in bytes from 1.
    pub column: usize,
    /// The line, without its end.
    pub text: &'a str,
    /// The text is only a window on a long line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clipped: bool,
    /// The line does not match, and lies near one that does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub context: bool,
    /// The function that holds the match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enclosing: Option<&'a str>,
    /// The kind of symbol, if the match is the name in a definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defines: Option<&'a str>,
}

impl<'a> LineRow<'a> {
    /// The row for a matching line.
    pub fn new(file: FileRow<'a>, line: &'a LineMatch) -> LineRow<'a> {
        let LineMatch { number, column, text, is_clipped, enclosing, defines, .. } = line;
        let enclosing = enclosing.as_deref();
        LineRow {
            file,
            line: *number,
            column: *column,
            text,
            clipped: *is_clipped,
            context: false,
            enclosing,
            defines: defines.map(|kind| kind.word()),
        }
    }
}

impl<'a> FileRow<'a> {
    /// The row for a file.
    pub fn new(project: &'a str, path: &'a [u8]) -> FileRow<'a> {
        let text = path.to_str_lossy();
        FileRow { project, path_bytes: matches!(text, Cow::Owned(_)).then_some(path), path: text }
    }
}

impl FileMatch {
    /// The JSON for the file alone.
    pub fn row(&self) -> FileRow<'_> {
        FileRow::new(&self.project, &self.path)
    }

    /// The JSON for the commits that made it match.
    pub fn commit_rows(&self) -> Vec<CommitRow<'_>> {
        self.commits.iter().map(|commit| commit.row(&self.project)).collect()
    }

    /// The JSON for one of its lines.
    pub fn line_row<'a>(&'a self, line: &'a LineMatch) -> LineRow<'a> {
        LineRow { context: line.spans.is_empty(), ..LineRow::new(self.row(), line) }
    }
}

/// A commit.
#[derive(Serialize, ToSchema)]
pub struct CommitRow<'a> {
    project: &'a str,
    /// The whole id.
    commit: &'a str,
    author: &'a str,
    email: &'a str,
    /// The author date in UTC, as in `2024-05-01T12:00:00Z`.
    date: String,
    /// The first line of the message.
    subject: &'a str,
    /// The files whose changes made it match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    paths: Vec<Cow<'a, str>>,
}

impl Commit {
    /// Its JSON.
    pub fn row<'a>(&'a self, project: &'a str) -> CommitRow<'a> {
        let (Commit { id, author, author_email: email, time, .. }, subject) = (self, self.summary_and_body().0);
        CommitRow { project, commit: id.as_str(), author, email, date: timestamp(*time), subject, paths: Vec::new() }
    }
}

impl FoundCommit {
    /// Its JSON.
    pub fn row(&self) -> CommitRow<'_> {
        let paths = self.files.iter().map(|file| file.latest().path.to_str_lossy()).collect();
        CommitRow { paths, ..self.entry.commit.row(&self.repository.project) }
    }
}

/// A line, with the commit that last changed it. That commit's fields are null if the line is not committed.
#[derive(Serialize, ToSchema)]
pub struct BlameRow<'a> {
    #[serde(flatten)]
    file: FileRow<'a>,
    /// From 1.
    pub line: u32,
    /// The line, without its end.
    pub text: &'a str,
    /// The whole id.
    pub commit: Option<&'a str>,
    /// The author's name.
    pub author: Option<&'a str>,
    /// The author date in UTC.
    pub date: Option<String>,
    /// Also null if the file was not in the project then.
    subject: Option<&'a str>,
}

impl<'a> BlameRow<'a> {
    /// One for each line of `text`.
    pub fn all(file: &'a Location, text: &'a str, runs: &'a [BlameRun]) -> impl Iterator<Item = BlameRow<'a>> {
        let sources = runs.iter().flat_map(|run| std::iter::repeat_n(run.source.as_ref(), run.lines));
        (1..).zip(text.lines()).zip(sources).map(|((line, text), source)| BlameRow {
            file: FileRow::new(&file.project, &file.path),
            line,
            text,
            commit: source.map(|it| it.commit.as_str()),
            author: source.map(|it| it.author.as_str()),
            date: source.map(|it| timestamp(it.time)),
            subject: source.and_then(|it| it.summary.as_deref()),
        })
    }
}

/// A row, with the commits that made its file match `hist:`.
#[derive(Serialize)]
pub struct WithCommits<'a, Row> {
    /// The row itself.
    #[serde(flatten)]
    pub row: Row,
    /// The newest few.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<CommitRow<'a>>,
}

/// A name at a place.
#[derive(Serialize, ToSchema)]
pub struct OccurrenceRow<'a> {
    #[serde(flatten)]
    line: LineRow<'a>,
    #[serde(flatten)]
    meaning: Meaning<'a>,
    language: &'static str,
    /// In a tree or a chain of calls, the level from 1. The row belongs to the last one before it that is a level higher.
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct Meaning<'a> {
    /// Unqualified.
    name: &'a str,
    /// `unknown` for a use of something that the project does not declare.
    kind: &'static str,
    scope: &'a str,
    /// `definition`, `declaration` or `reference`.
    role: &'static str,
    /// `compiler` if a compiler said so, `scope` if the language's rules settled it, or `name` if only the spelling is the same.
    precision: &'static str,
    /// For an indirect call, the qualified name of the field or method that it goes through.
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<&'a str>,
}

impl Occurrence {
    /// Its JSON.
    pub fn row(&self) -> OccurrenceRow<'_> {
        let SymbolInfo { name, scope, role, precision, via, .. } = &self.symbol;
        let meaning = Meaning {
            name,
            kind: self.symbol.kind_word(),
            scope,
            role: role.word(),
            precision: precision.word(),
            via: via.as_deref(),
        };
        let line = LineRow::new(FileRow::new(&self.project, &self.path), &self.line);
        OccurrenceRow { line, meaning, language: self.language.name(), depth: self.depth }
    }
}

/// An evaluated TableGen record.
#[derive(Serialize, ToSchema)]
pub struct RecordRow<'a> {
    name: &'a str,
    superclasses: &'a [String],
    fields: &'a [RecordField],
    chain: Vec<OccurrenceRow<'a>>,
    siblings: &'a [String],
    notes: Vec<String>,
}

impl RecordCard {
    /// Its JSON.
    pub fn row(&self) -> RecordRow<'_> {
        let RecordCard { name, superclasses, fields, chain, siblings, notes } = self;
        let chain = chain.iter().map(Occurrence::row).collect();
        RecordRow { name, superclasses, fields, chain, siblings, notes: sentences(notes) }
    }
}
