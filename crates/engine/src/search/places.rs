//! Finds the files and lines that pasted places mean. Their paths may be from another folder or another machine.

use bstr::ByteSlice;
use symtrail_protocol::{FileMatch, LineMatch, MAX_LINE_CHARS, Place, is_name_char};
use symtrail_query::composed_text;

use super::{Coverage, TextReader, note_enclosing};
use crate::decode::as_str;
use crate::error::Result;
use crate::indexed_file::File;
use crate::view::{Indexed, View};

/// For one place. A bare name such as `Makefile` may be in thousands of folders.
const MAX_FILES: usize = 20;

impl View {
    pub fn locate_places(&self, places: &[Place], projects: &[String]) -> Result<Vec<Vec<FileMatch>>> {
        let projects = Coverage::new(self, projects)?.projects;
        let reader = &mut TextReader::new(self, &self.cancel);
        let files_at = |place: &Place| {
            self.cancel.check()?;
            let (mut with_line, mut shorter) = (Vec::new(), Vec::new());
            for file in files_meant(&place.path, &projects)? {
                match line_at(place, &file, reader)? {
                    Some(line) => with_line.push(file.with_lines(vec![line], 0)),
                    None => shorter.push(file.with_lines(Vec::new(), 0)),
                }
                if with_line.len() == MAX_FILES {
                    break;
                }
            }
            shorter.truncate(MAX_FILES);
            Ok(if with_line.is_empty() { shorter } else { with_line })
        };
        places.iter().map(files_at).collect()
    }
}

/// The files that one place may mean, out of those that several indexes gave for it.
pub fn merge_places(place: &Place, mut files: Vec<FileMatch>) -> Vec<FileMatch> {
    let rank = |file: &FileMatch| (closeness(&place.path, &file.project, &file.path), !file.lines.is_empty());
    let best = files.iter().map(rank).max();
    files.retain(|file| Some(rank(file)) == best);
    files.sort_by_cached_key(|file| (file.category, file.path.len(), file.project.clone()));
    files.truncate(MAX_FILES);
    files
}

/// The parts of a pasted path that count, from its end.
fn parts_of(pasted: &str) -> impl Iterator<Item = &str> {
    pasted.rsplit('/').filter(|part| !matches!(*part, "" | ".")).take_while(|it| *it != "..")
}

/// How many parts a file's path shares with the end of a pasted one, and whether that is all of its own. `None` if it
/// is not plausibly meant.
pub(super) fn closeness(pasted: &str, project: &str, path: &[u8]) -> Option<(usize, bool)> {
    let (own, parts) = (path.to_str_lossy(), parts_of(pasted).count());
    let (depth, own_parts) = (own.split('/').count(), own.rsplit('/').chain([project]));
    let shared =
        own_parts.zip(parts_of(pasted)).take_while(|(own, part)| composed_text(own) == composed_text(part)).count();
    // `/usr/lib/json/decoder.py` is not our `codecs/decoder.py`.
    (shared == parts || shared >= depth.min(2)).then_some((shared, shared >= depth && parts > 1))
}

/// The files whose paths share the longest end with `path`, main code first.
pub(super) fn files_meant<'a>(path: &str, projects: &'a [Indexed<'a>]) -> Result<Vec<File<'a>>> {
    let mut found = Vec::new();
    for project in projects {
        for (_, entry) in project.catalogue.files_named(parts_of(path).next().unwrap_or_default().as_bytes())? {
            found.extend(closeness(path, project.name, entry.path).map(|it| (it, File::new(project, entry))));
        }
    }
    let best = found.iter().map(|(closeness, _)| *closeness).max();
    found.retain(|(closeness, file)| Some(*closeness) == best && file.info.kind.is_file());
    found.sort_by_key(|(_, file)| (file.info.category(), file.entry.path.len()));
    Ok(found.into_iter().map(|(_, file)| file).collect())
}

/// The line, with the word at the place's column as its match.
fn line_at<'a>(place: &Place, file: &File<'a>, reader: &mut TextReader<'a>) -> Result<Option<LineMatch>> {
    let mut found = Vec::new();
    reader.for_blocks_of_lines(file, [place.line..=place.line], |stretch| {
        let mut lines = (stretch.lines_before + 1..).zip(stretch.text.lines_with_terminator());
        let Some((number, bytes)) = lines.find(|(number, _)| *number == place.line) else { return };
        let text = as_str(bytes.strip_suffix(b"\n").unwrap_or(bytes)).into_owned();
        let indentation = text.len() - text.trim_start().len();
        let start = text.floor_char_boundary(place.column.map_or(indentation, |it| it.saturating_sub(1) as usize));
        let end = place.column.map_or(start, |_| text.len() - text[start..].trim_start_matches(is_name_char).len());
        let offset = stretch.bytes_before + (bytes.as_ptr().addr() - stretch.text.as_ptr().addr()) + start;
        let spans = Vec::from_iter(Some(start..end));
        found.push(LineMatch { number, column: start + 1, offset, text, spans, ..LineMatch::default() });
    })?;
    note_enclosing(&mut found, &*reader.outline(file)?, file.info.language);
    found.iter_mut().for_each(|line| line.clip(MAX_LINE_CHARS));
    Ok(found.pop())
}
