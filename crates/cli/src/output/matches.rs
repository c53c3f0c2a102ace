//! Prints matching files: `path:line:text` in a pipe, and grouped under linked paths on a terminal.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use symtrail_protocol::{
    Client, DiskPaths, FileMatch, FileRow, LineMatch, Occurrence, WithCommits, os_bytes, path_from_bytes,
};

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
    EachMatch { is_match_only: bool },
    Nothing,
}

/// What is printed beside the text, other than in JSON.
#[derive(Clone, Copy)]
pub struct Fields {
    pub has_headings: bool,
    pub has_paths: bool,
    pub has_line_numbers: bool,
    pub has_columns: bool,
    /// For programs. A path is then written as it is, whatever it holds.
    pub ends_paths_with_nul: bool,
    /// Whether `--` parts lines that are not neighbours.
    pub marks_gaps: bool,
    pub flushes_each_file: bool,
}

pub struct MatchPrinter<'a> {
    output: &'a mut Output,
    disk_paths: DiskPaths,
    layout: Layout,
    working_directory: PathBuf,
    pub fields: Fields,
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
            fields: Fields {
                has_headings: output.is_terminal,
                has_paths: true,
                has_line_numbers: true,
                has_columns: false,
                ends_paths_with_nul: false,
                marks_gaps: false,
                flushes_each_file: output.is_terminal,
            },
            output,
            disk_paths: DiskPaths::new(client),
            layout,
            working_directory,
            max_files: usize::MAX,
            files: 0,
            failure: None,
        }
    }

    pub fn take(&mut self, found: &FileMatch) -> ControlFlow<()> {
        let printed = match self.layout {
            Layout::Nothing => Ok(()),
            _ if self.output.is_json => self.print_json(found),
            _ => self.print_plain(found).and_then(|()| self.print_commits(found)),
        };
        self.count_file(printed)
    }

    pub fn take_occurrences(&mut self, occurrences: &[Occurrence]) -> ControlFlow<()> {
        occurrences.chunk_by(Occurrence::shares_file).try_for_each(|group| {
            let printed = if self.output.is_json {
                group.iter().try_for_each(|found| self.output.json(&found.row()))
            } else if group[0].depth.is_some() {
                group.iter().try_for_each(|found| self.print_in_tree(found))
            } else {
                let path = self.shown_path(&group[0].project, &group[0].path);
                self.print_lines(&path, group.iter().map(|found| (&found.line, || found.remark())))
            };
            self.count_file(printed)
        })
    }

    /// A terminal has the row indented. In a pipe it starts with its place, and the text is indented.
    fn print_in_tree(&mut self, found: &Occurrence) -> io::Result<()> {
        let Occurrence { project, path, line, depth, .. } = found;
        let (path, indent) = (self.shown_path(project, path), "  ".repeat(depth.map_or(0, |depth| depth as usize - 1)));
        let (before, within) = if self.fields.has_headings { (&*indent, " ") } else { ("", &*indent) };
        self.output.write_all(before.as_bytes())?;
        self.print_place(Some(&path), line, Some(line.column))?;
        self.output.write_all(within.as_bytes())?;
        let margin = line.text.len() - line.text.trim_start().len();
        let start = line.spans.first().map_or(margin, |span| margin.min(span.start));
        self.print_text(&line.text, &(start..line.text.len()), &line.spans)?;
        self.end_line(&if self.fields.has_headings { found.remark() } else { String::new() })
    }

    fn count_file(&mut self, printed: io::Result<()>) -> ControlFlow<()> {
        let printed = printed.and_then(|()| if self.fields.flushes_each_file { self.output.flush() } else { Ok(()) });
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
            layout if layout == Layout::Paths || found.lines.is_empty() => {
                self.output.json(&WithCommits { row: found.row(), commits: found.commit_rows() })
            }
            _ if found.commits.is_empty() => {
                found.lines.iter().try_for_each(|line| self.output.json(&found.line_row(line)))
            }
            _ => found.lines.iter().try_for_each(|line| {
                self.output.json(&WithCommits { row: found.line_row(line), commits: found.commit_rows() })
            }),
        }
    }

    fn print_plain(&mut self, found: &FileMatch) -> io::Result<()> {
        let path = self.shown_path(&found.project, &found.path);
        match self.layout {
            Layout::Counts => {
                self.fields.has_paths.then(|| self.print_path(&path, b":")).transpose()?;
                writeln!(self.output, "{}", found.more_lines)
            }
            layout if layout == Layout::Paths || found.lines.is_empty() => self.print_path(&path, b"\n"),
            _ => self.print_lines(&path, found.lines.iter().map(|line| (line, || line.remark()))),
        }
    }

    /// Only on a terminal, so that a pipe has nothing but paths and lines.
    fn print_commits(&mut self, found: &FileMatch) -> io::Result<()> {
        let is_shown = self.output.is_terminal && self.layout == Layout::Lines;
        found.commits.iter().filter(|_| is_shown).try_for_each(|commit| self.end_line(&commit.to_string()))
    }

    /// A terminal shows each line's remark after it.
    fn print_lines<'l>(
        &mut self,
        path: &[u8],
        lines: impl Iterator<Item = (&'l LineMatch, impl Fn() -> String)>,
    ) -> io::Result<()> {
        let is_grouped = self.fields.has_headings;
        if is_grouped {
            self.output.write_all(if self.files > 0 { b"\n" } else { b"" })?;
            self.fields.has_paths.then(|| self.print_path(path, b"\n")).transpose()?;
        }
        let prefix = (self.fields.has_paths && !is_grouped).then_some(path);
        let mut previous = None;
        for (line, remark) in lines {
            let is_after_gap = previous.map_or(self.files > 0 && !is_grouped, |previous| previous + 1 < line.number);
            if self.fields.marks_gaps && is_after_gap {
                self.output.write_all(b"--\n")?;
            }
            previous = Some(line.number);
            self.print_line(
                prefix,
                line,
                &if is_grouped && self.output.is_terminal { remark() } else { String::new() },
            )?;
        }
        Ok(())
    }

    fn print_line(&mut self, path: Option<&[u8]>, line: &LineMatch, remark: &str) -> io::Result<()> {
        let whole = 0..line.text.len();
        if let Layout::EachMatch { is_match_only } = self.layout
            && !line.spans.is_empty()
        {
            return line.spans.iter().try_for_each(|span| {
                self.print_place(path, line, Some(span.start + 1))?;
                self.print_text(&line.text, if is_match_only { span } else { &whole }, std::slice::from_ref(span))?;
                self.output.write_all(b"\n")
            });
        }
        // The text of an occurrence may be only a window on its line.
        let column = line.spans.first().map(|span| if line.is_clipped { line.column } else { span.start + 1 });
        self.print_place(path, line, column)?;
        self.print_text(&line.text, &whole, &line.spans)?;
        self.end_line(remark)
    }

    fn end_line(&mut self, remark: &str) -> io::Result<()> {
        if !remark.is_empty() {
            let style = self.output.style(REMARK);
            write!(self.output, "  {style}[{}]{style:#}", printable(remark))?;
        }
        self.output.write_all(b"\n")
    }

    fn print_place(&mut self, path: Option<&[u8]>, line: &LineMatch, column: Option<usize>) -> io::Result<()> {
        let separator = if line.spans.is_empty() { "-" } else { ":" };
        path.map(|path| self.print_path(path, separator.as_bytes())).transpose()?;
        if self.fields.has_line_numbers {
            let (number, style) = (line.number, self.output.style(NUMBER));
            write!(self.output, "{style}{number}{style:#}{separator}")?;
        }
        column.filter(|_| self.fields.has_columns).map_or(Ok(()), |column| write!(self.output, "{column}:"))
    }

    fn print_path(&mut self, path: &[u8], usual_end: &[u8]) -> io::Result<()> {
        self.output.write_all(path)?;
        self.output.write_all(if self.fields.ends_paths_with_nul { b"\0" } else { usual_end })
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

        let (bytes, mut shown) = (os_bytes(relative.as_ref().unwrap_or(&absolute).as_os_str()), Vec::new());
        if self.fields.ends_paths_with_nul && !self.output.is_terminal {
            return bytes.into_owned();
        }
        for chunk in bytes.utf8_chunks() {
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
}
