//! Prints matching files: `path:line:text` in a pipe, and grouped under linked paths on a terminal.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use symtrail_engine::{FileMatch, FileRow, LineMatch, Settings, join_relative, os_bytes};

use super::{Output, printable};

const PATH: Style = AnsiColor::Magenta.on_default();
const NUMBER: Style = AnsiColor::Green.on_default();
const MATCH: Style = AnsiColor::Red.on_default().bold();

const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Lines,
    Paths,
    Counts,
    EachMatch { with_column: bool, is_match_only: bool },
}

pub struct MatchPrinter<'a> {
    output: &'a mut Output,
    settings: &'a Settings,
    layout: Layout,
    working_directory: PathBuf,
    /// Whether `--` parts lines that are not neighbours.
    pub marks_gaps: bool,
    pub max_files: usize,
    files: usize,
    failure: Option<io::Error>,
}

#[derive(Serialize)]
struct CountRow<'a> {
    #[serde(flatten)]
    file: FileRow<'a>,
    count: usize,
}

impl<'a> MatchPrinter<'a> {
    pub fn new(output: &'a mut Output, settings: &'a Settings, layout: Layout) -> MatchPrinter<'a> {
        let working_directory = dunce::canonicalize(".").unwrap_or_default();
        MatchPrinter {
            output,
            settings,
            layout,
            working_directory,
            marks_gaps: false,
            max_files: usize::MAX,
            files: 0,
            failure: None,
        }
    }

    pub fn take(&mut self, found: &FileMatch) -> ControlFlow<()> {
        self.failure = if self.output.is_json { self.print_json(found) } else { self.print_plain(found) }.err();
        self.files += 1;
        if self.failure.is_some() || self.files == self.max_files {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Returns whether there was any file.
    pub fn finish(self) -> io::Result<bool> {
        self.failure.map_or_else(|| self.output.flush().map(|()| self.files > 0), Err)
    }

    fn print_json(&mut self, found: &FileMatch) -> io::Result<()> {
        match self.layout {
            Layout::Counts => self.output.json(&CountRow { file: found.row(), count: found.more_lines }),
            layout if layout == Layout::Paths || found.lines.is_empty() => self.output.json(&found.row()),
            _ => found.lines.iter().try_for_each(|line| self.output.json(&found.line_row(line))),
        }
    }

    fn print_plain(&mut self, found: &FileMatch) -> io::Result<()> {
        let path = self.shown_path(found);
        match self.layout {
            Layout::Counts => {
                return self.output.write_all(&[&path[..], format!(":{}\n", found.more_lines).as_bytes()].concat());
            }
            layout if layout == Layout::Paths || found.lines.is_empty() => {
                return self.output.write_all(&[&path[..], b"\n"].concat());
            }
            _ => {}
        }
        let is_grouped = self.output.is_terminal && !matches!(self.layout, Layout::EachMatch { with_column: true, .. });
        if is_grouped {
            self.output.write_all(&[if self.files > 0 { &b"\n"[..] } else { b"" }, &path, b"\n"].concat())?;
        }
        let prefix = (!is_grouped).then_some(&path[..]);
        let mut previous = None;
        for line in &found.lines {
            let is_after_gap = previous.map_or(self.files > 0 && !is_grouped, |previous| previous + 1 < line.number);
            if self.marks_gaps && is_after_gap {
                self.output.write_all(b"--\n")?;
            }
            previous = Some(line.number);
            self.print_line(prefix, line)?;
        }
        if self.output.is_terminal { self.output.flush() } else { Ok(()) }
    }

    fn print_line(&mut self, path: Option<&[u8]>, line: &LineMatch) -> io::Result<()> {
        let whole = 0..line.text.len();
        match self.layout {
            Layout::EachMatch { with_column, is_match_only } if !line.spans.is_empty() => {
                line.spans.iter().try_for_each(|span| {
                    self.print_place(path, line, with_column.then_some(span.start + 1))?;
                    self.print_text(&line.text, if is_match_only { span } else { &whole }, std::slice::from_ref(span))
                })
            }
            _ => self.print_place(path, line, None).and_then(|()| self.print_text(&line.text, &whole, &line.spans)),
        }
    }

    fn print_place(&mut self, path: Option<&[u8]>, line: &LineMatch, column: Option<usize>) -> io::Result<()> {
        let separator = if line.spans.is_empty() { "-" } else { ":" };
        if let Some(path) = path {
            self.output.write_all(path)?;
            self.output.write_all(separator.as_bytes())?;
        }
        let (number, style) = (line.number, self.style(NUMBER));
        write!(self.output, "{style}{number}{style:#}{separator}")?;
        column.map_or(Ok(()), |column| write!(self.output, "{column}:"))
    }

    fn print_text(&mut self, text: &str, part: &Range<usize>, spans: &[Range<usize>]) -> io::Result<()> {
        let mut shown = part.start;
        for span in if self.output.is_coloured { spans } else { &[] } {
            write!(
                self.output,
                "{}{MATCH}{}{MATCH:#}",
                printable(&text[shown..span.start]),
                printable(&text[span.clone()])
            )?;
            shown = span.end;
        }
        self.output.write_all(printable(&text[shown..part.end]).as_bytes())?;
        self.output.write_all(b"\n")
    }

    /// Relative if the working directory is in the project or above it, and absolute otherwise.
    fn shown_path(&self, found: &FileMatch) -> Vec<u8> {
        let root = self.settings.root_of(&found.project).unwrap_or(&self.working_directory);
        let (absolute, here) = (join_relative(root, &found.path), &self.working_directory);
        let is_near = here.starts_with(root) || (root.starts_with(here) && here.parent().is_some());
        let relative = is_near.then(|| pathdiff::diff_paths(&absolute, here)).flatten();

        let mut shown = Vec::new();
        for chunk in os_bytes(relative.as_ref().unwrap_or(&absolute).as_os_str()).utf8_chunks() {
            shown.extend_from_slice(printable(chunk.valid()).as_bytes());
            for byte in chunk.invalid() {
                // A program needs the name's own bytes to open the file. An 8-bit terminal takes the low ones as controls.
                if self.output.is_terminal || *byte < 0xa0 {
                    shown.extend(byte.escape_ascii())
                } else {
                    shown.push(*byte)
                }
            }
        }
        if !self.output.is_coloured {
            return shown;
        }
        let styled = format!("{PATH}{}{PATH:#}", shown.as_bstr());
        if !self.output.is_terminal {
            return styled.into();
        }
        let url_path = bstr::join(
            "/",
            absolute
                .components()
                .filter(|part| *part != std::path::Component::RootDir)
                .map(|part| os_bytes(part.as_os_str())),
        );
        format!("\x1b]8;;file:///{}\x1b\\{styled}\x1b]8;;\x1b\\", percent_encode(&url_path, ESCAPED_IN_URL)).into()
    }

    fn style(&self, style: Style) -> Style {
        if self.output.is_coloured { style } else { Style::new() }
    }
}
