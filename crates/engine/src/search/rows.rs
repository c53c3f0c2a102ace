//! The JSON for a match, which the command line and the API share.

use std::borrow::Cow;

use bstr::ByteSlice;
use serde::Serialize;
use utoipa::ToSchema;

use super::{FileMatch, LineMatch};

#[derive(Serialize, ToSchema)]
pub struct FileRow<'a> {
    pub project: &'a str,
    pub path: Cow<'a, str>,
    /// The path's own bytes, if they are not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u16>>)]
    pub path_bytes: Option<&'a [u8]>,
}

#[derive(Serialize, ToSchema)]
pub struct LineRow<'a> {
    #[serde(flatten)]
    pub file: FileRow<'a>,
    pub line: u32,
    /// Of the first match in the whole line, in bytes from 1.
    pub column: usize,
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
            defines: *defines,
        }
    }
}

impl<'a> FileRow<'a> {
    pub fn new(project: &'a str, path: &'a [u8]) -> FileRow<'a> {
        let text = path.to_str_lossy();
        FileRow { project, path_bytes: matches!(text, Cow::Owned(_)).then_some(path), path: text }
    }
}

impl FileMatch {
    pub fn row(&self) -> FileRow<'_> {
        FileRow::new(&self.project, &self.path)
    }

    pub fn line_row<'a>(&'a self, line: &'a LineMatch) -> LineRow<'a> {
        LineRow { context: line.spans.is_empty(), ..LineRow::new(self.row(), line) }
    }
}
