//! Prints matching files: `path:line:text` in a pipe, and grouped under linked paths on a terminal.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use symtrail_protocol::{Client, DiskPaths, FileMatch, FileRow, LineMatch, Occurrence, os_bytes, path_from_bytes};

use super::{Output, printable};

const PATH: Style = AnsiColor::Magenta.on_default();
const NUMBER: Style = AnsiColor::Green.on_default();
const MATCH: Style = AnsiColor::Red.on_default().bold();

const REMARK: Style = Style::new().dimmed();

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
    disk_paths: DiskPaths,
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
    pub fn new(output: &'a mut Output, client: &Client, layout: Layout) -> MatchPrinter<'a> {
        let working_directory = dunce::canonicalize(".").unwrap_or_default();
        MatchPrinter {
            output,
            disk_paths: DiskPaths::new(client),
            layout,
            working_directory,
            marks_gaps: false,
            max_files: usize::MAX,
            files: 0,
            failure: None,
        }
    }

    pub fn take(&mut self, found: &FileMatch) -> ControlFlow<()> {
        let printed = if self.output.is_json { self.print_json(found) } else { self.print_plain(found) };
        self.count_file(printed)
    }

    pub fn take_occurrences(&mut self, occurrences: &[Occurrence]) -> ControlFlow<()> {
        occurrences.chunk_by(Occurrence::shares_file).try_for_each(|group| {
            let printed = if self.output.is_json {
                group.iter().try_for_each(|found| self.output.json(&found.row()))
            } else {
                let path = self.shown_path(&group[0].project, &group[0].path);
                self.print_lines(&path, group.iter().map(|found| (&found.line, || found.remark())))
            };
            self.count_file(printed)
        })
    }

    fn count_file(&mut self, printed: io::Result<()>) -> ControlFlow<()> {
        (self.failure, self.files) = (printed.err(), self.files + 1);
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
        let path = self.shown_path(&found.project, &found.path);
        match self.layout {
            Layout::Counts => {
                self.output.write_all(&[&path[..], format!(":{}\n", found.more_lines).as_bytes()].concat())
            }
            layout if layout == Layout::Paths || found.lines.is_empty() => {
                self.output.write_all(&[&path[..], b"\n"].concat())
            }
            _ => self.print_lines(&path, found.lines.iter().map(|line| (line, || line.remark()))),
        }
    }

    /// A terminal shows each line's remark after it.
    fn print_lines<'l>(
        &mut self,
        path: &[u8],
        lines: impl Iterator<Item = (&'l LineMatch, impl Fn() -> String)>,
    ) -> io::Result<()> {
        let is_grouped = self.output.is_terminal && !matches!(self.layout, Layout::EachMatch { with_column: true, .. });
        if is_grouped {
            self.output.write_all(&[if self.files > 0 { &b"\n"[..] } else { b"" }, path, b"\n"].concat())?;
        }
        let prefix = (!is_grouped).then_some(path);
        let mut previous = None;
        for (line, remark) in lines {
            let is_after_gap = previous.map_or(self.files > 0 && !is_grouped, |previous| previous + 1 < line.number);
            if self.marks_gaps && is_after_gap {
                self.output.write_all(b"--\n")?;
            }
            previous = Some(line.number);
            self.print_line(prefix, line, &if is_grouped { remark() } else { String::new() })?;
        }
        if self.output.is_terminal { self.output.flush() } else { Ok(()) }
    }

    fn print_line(&mut self, path: Option<&[u8]>, line: &LineMatch, remark: &str) -> io::Result<()> {
        let whole = 0..line.text.len();
        if let Layout::EachMatch { with_column, is_match_only } = self.layout
            && !line.spans.is_empty()
        {
            return line.spans.iter().try_for_each(|span| {
                self.print_place(path, line, with_column.then_some(span.start + 1))?;
                self.print_text(&line.text, if is_match_only { span } else { &whole }, std::slice::from_ref(span))?;
                self.output.write_all(b"\n")
            });
        }
        self.print_place(path, line, None)?;
        self.print_text(&line.text, &whole, &line.spans)?;
        if !remark.is_empty() {
            let style = self.style(REMARK);
            write!(self.output, "  {style}[{}]{style:#}", printable(remark))?;
        }
        self.output.write_all(b"\n")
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
        self.output.write_all(printable(&text[shown..part.end]).as_bytes())
    }

    /// Relative if the working directory is in the project or above it, and absolute otherwise. A revision's file is
    /// on no disk, and is shown as `PROJECT/path`, which the commands take back.
    fn shown_path(&self, project: &str, path: &[u8]) -> Vec<u8> {
        let named = if project.is_empty() { path.to_vec() } else { [project.as_bytes(), b"/", path].concat() };
        let named = path_from_bytes(&named);
        let (root, absolute) =
            self.disk_paths.of(project, path).unwrap_or_else(|| (named.to_path_buf(), named.to_path_buf()));
        let here = &self.working_directory;
        let is_near = here.starts_with(&root) || (root.starts_with(here) && here.parent().is_some());
        let relative = is_near.then(|| pathdiff::diff_paths(&absolute, here)).flatten();

        let mut shown = Vec::new();
        for chunk in os_bytes(relative.as_ref().unwrap_or(&absolute).as_os_str()).utf8_chunks() {
            shown.extend_from_slice(printable(chunk.valid()).as_bytes());
            for byte in chunk.invalid() {
                // A program needs the name's own bytes to open the file. An 8-bit terminal takes the low ones as
                // controls.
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
        if !self.output.is_terminal || absolute.is_relative() {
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
