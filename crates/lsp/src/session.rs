//! One request's view of the index and of the editor, and the way between their words for files and places.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use symtrail_protocol::{
    Cancel, Client, Column, DiskPaths, Error, LineMatch, LocateFile, Navigate, Occurrence, Question, ReadText, Refresh,
    Result, Target, TargetFile, Warning, is_name_char, path_from_bytes,
};
use url::Url;

use crate::buffers::{Buffers, real_path};
use crate::text::{Lines, Position, Range, Unit};
use crate::transport::warn;
use crate::workspace::Workspace;

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The most rows in one answer.
const MAX_ROWS: usize = 100_000;

/// Answers a request's `params`.
pub type Handler = fn(&Session, &Value) -> Result<Value>;

/// What the editor can do, and what it has open. A clone keeps the buffers as they are.
#[derive(Clone)]
pub struct Editor {
    pub workspace: Arc<Workspace>,
    pub buffers: Buffers,
    pub unit: Unit,
    pub nests_symbols: bool,
    pub takes_markdown: bool,
}

pub struct Session<'a> {
    pub editor: &'a Editor,
    pub client: Client,
    pub projects: Vec<String>,
    disk_paths: DiskPaths,
    texts: RefCell<HashMap<PathBuf, Arc<str>>>,
    incomplete: RefCell<Vec<Warning>>,
}

/// A file that a request names.
pub struct Document {
    pub uri: Url,
    pub file: TargetFile,
    pub text: Arc<str>,
}

/// The part of `value` at a JSON pointer.
pub fn field<T: DeserializeOwned>(value: &Value, pointer: &str) -> Result<T> {
    T::deserialize(value.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|error| Error::Invalid(format!("bad {pointer}: {error}")))
}

impl Editor {
    pub fn answer(&self, handler: Handler, params: &Value, cancel: &Cancel, is_quiet: bool) -> Result<Value> {
        let try_with = |refresh| {
            let client = self.workspace.open(refresh, self.buffers.unsaved(), cancel.with_time_limit(TIME_LIMIT));
            let (projects, disk_paths, (texts, incomplete)) =
                (self.workspace.projects(), DiskPaths::new(&client), Default::default());
            let session = Session { editor: self, client, projects, disk_paths, texts, incomplete };
            match handler(&session, params) {
                // An editor also asks about its help pages, and about files that have just been deleted.
                Err(Error::NotFound(reason)) => Ok((Value::Null, vec![Warning::Remark(reason)])),
                outcome => outcome.map(|result| (result, session.incomplete.take())),
            }
        };
        let patience = self.workspace.patience();
        let (result, incomplete) = match (!patience.is_zero()).then(|| try_with(Refresh::Within(patience))) {
            None | Some(Err(Error::NotReady(_))) => {
                if !self.workspace.is_updating() {
                    self.workspace.update();
                }
                (
                    try_with(Refresh::Never)?.0,
                    vec![Warning::Remark("the index is still being built or updated".to_owned())],
                )
            }
            Some(outcome) => outcome?,
        };
        if !incomplete.is_empty() && !cancel.is_cancelled() {
            let reasons = Vec::from_iter(incomplete.iter().map(Warning::to_string));
            warn(&format!("this answer may be incomplete: {}", reasons.join("; ")), is_quiet);
        }
        Ok(result)
    }
}

impl Session<'_> {
    pub fn note(&self, incomplete: impl IntoIterator<Item = Warning>) {
        Warning::add_new(&mut self.incomplete.borrow_mut(), incomplete);
    }

    /// The file whose URI is at `pointer`.
    pub fn document(&self, params: &Value, pointer: &str) -> Result<Document> {
        let uri: Url = field(params, pointer)?;
        let path = real_path(&uri)?;
        let text = self.text_of(path.clone())?;
        let file = self.client.ask(LocateFile { path: path.into() })?;
        if file.location().is_none() && self.projects.is_empty() {
            return Err(Error::NotFound("the file is in no project; open its folder as a workspace".to_owned()));
        }
        Ok(Document { uri, file, text })
    }

    fn text_of(&self, path: PathBuf) -> Result<Arc<str>> {
        if let Some(buffer) = self.editor.buffers.get(&path) {
            return buffer.text();
        }
        let mut texts = self.texts.borrow_mut();
        if !texts.contains_key(&path) {
            texts.insert(path.clone(), self.client.ask(ReadText { path: path.clone().into() })?.into());
        }
        Ok(texts[&path].clone())
    }

    pub fn lines<'d>(&self, document: &'d Document) -> Lines<'d> {
        Lines::new(&document.text, self.editor.unit)
    }

    /// What stands at a position, or ends there. `None` past the end of the file, and on an empty line.
    pub fn target(&self, document: &Document, position: Position) -> Option<Target> {
        let lines = self.lines(document);
        let (before, after) = lines.line(position.line)?.split_at(lines.column(position)?);
        let is_at_end = after.is_empty() || (before.ends_with(is_name_char) && !after.starts_with(is_name_char));
        let column = if is_at_end { before.char_indices().next_back()?.0 } else { before.len() };
        let (file, line, column) = (document.file.clone(), position.line + 1, Column::Number(column + 1));
        Some(Target::Position(symtrail_protocol::Position { file, line, column }))
    }

    /// The target of a request with a `textDocument` and a `position`.
    pub fn target_of(&self, params: &Value) -> Result<Option<Target>> {
        Ok(self.target(&self.document(params, "/textDocument/uri")?, field(params, "/position")?))
    }

    /// The rows of a question, the doubtful ones last.
    pub fn ask(&self, question: Question, target: &Option<Target>) -> Result<Vec<Occurrence>> {
        let Some(target) = target.clone() else { return Ok(Vec::new()) };
        let mut answer =
            self.client.ask(Navigate { most: MAX_ROWS, ..Navigate::new(question, target, self.projects.clone()) })?;
        self.note(answer.incomplete);
        self.note((answer.left_out > 0).then(|| Warning::Remark(format!("only the first {MAX_ROWS} rows are given"))));
        answer.results.sort_by_key(Occurrence::is_doubtful);
        Ok(answer.results)
    }

    /// `None` for a file of a revision, which is on no disk.
    fn disk_path(&self, project: &str, path: &[u8]) -> Option<PathBuf> {
        if project.is_empty() { Some(path_from_bytes(path).into()) } else { Some(self.disk_paths.of(project, path)?.1) }
    }

    pub fn uri(&self, project: &str, path: &[u8]) -> Option<Url> {
        let Some(path) = self.disk_path(project, path) else {
            self.note([Warning::Remark(format!("rows in {project} are left out, since that revision is not on disk"))]);
            return None;
        };
        let open = self.editor.buffers.get(&path).map(|buffer| buffer.uri.clone());
        open.or_else(|| Url::from_file_path(self.editor.workspace.as_spelled(&path)).ok())
    }

    /// Where a line's first match is.
    pub fn range(&self, project: &str, path: &[u8], found: &LineMatch) -> Range {
        let (unit, line, span) = (
            self.editor.unit,
            (found.number as usize).saturating_sub(1),
            found.spans.first().cloned().unwrap_or_default(),
        );
        let whole = found.is_clipped.then(|| self.text_of(self.disk_path(project, path)?).ok()).flatten();
        let before =
            whole.as_ref().and_then(|text| text.get((found.offset + 1).checked_sub(found.column)?..found.offset));
        let start = unit.count(before.or(found.text.get(..span.start)).unwrap_or_default());
        let end = start + unit.count(found.text.get(span).unwrap_or_default());
        Range { start: Position { line, character: start }, end: Position { line, character: end } }
    }

    pub fn range_of(&self, found: &Occurrence) -> Range {
        self.range(&found.project, &found.path, &found.line)
    }

    pub fn locations(&self, rows: &[Occurrence]) -> Value {
        let files = rows
            .chunk_by(Occurrence::shares_file)
            .filter_map(|rows| Some((self.uri(&rows[0].project, &rows[0].path)?, rows)));
        files
            .flat_map(|(uri, rows)| rows.iter().map(move |row| json!({"uri": uri, "range": self.range_of(row)})))
            .collect()
    }
}
