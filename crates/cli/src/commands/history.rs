//! `log` and `blame`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use bstr::ByteSlice;
use symtrail_protocol::{
    Blame, BlameRow, BlameRun, Change, Client, CommitFilter, FindCommits, FindPastPath, Focus, FoundCommit, GetCommit,
    HistoryCursor, LogSubject, Open, PathContent, PathVersion, Pattern, Warning,
};

use super::Context;
use super::scope::{CommandScope, conclude, say_all};
use crate::ExitReason;
use crate::args::{BlameArgs, LogArgs};
use crate::output::{Output, printable};

const COMMIT: Style = AnsiColor::Yellow.on_default();

pub fn log(context: &Context, args: &LogArgs, output: &mut Output) -> Result<ExitReason> {
    let LogArgs { text, regex, author, grep, .. } = args.clone();
    let filter = CommitFilter { text, regex, author, message: grep, ..Default::default() };
    let filter = filter.between(args.since.as_deref(), args.until.as_deref())?;
    let pattern = filter.changed_line_pattern()?;
    let scope = CommandScope::new(context, &args.scope);
    if args.subject.is_none() {
        scope.projects(None)?;
    }
    let subject = LogSubject::read(&scope.client, args.subject.as_deref(), &args.scope.project, true)?;
    let client = scope.when_current(&Vec::from_iter(subject.places.iter().map(|place| place.project.clone())))?;
    say_all(&subject.notes);

    let mut printer = LogPrinter { output, client: &client, subject: &subject, pattern, has_patches: args.patch };
    let (most, revision) = (args.max_count.map_or(usize::MAX, Into::into), args.rev.clone());
    let request = FindCommits {
        subject: subject.clone(),
        revision,
        filter,
        from: HistoryCursor::default(),
        most,
        patience: None,
    };
    let (mut is_found, mut printed) = (false, Ok(()));
    let ending = client.stream(request, |found| {
        (is_found, printed) = (true, printer.print(&found));
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed?;
    if let (false, true, [place], Some(written)) =
        (is_found, ending.incomplete.is_empty(), &subject.places[..], &args.subject)
        && client.ask(Open { path: place.into() }).is_err()
    {
        say_all(&[Warning::Remark(format!(
            "`{written}` is no file, folder or definition now, and no commit matches it as a path."
        ))]);
    }
    Ok(conclude(is_found, &ending.incomplete))
}

struct LogPrinter<'a> {
    output: &'a mut Output,
    client: &'a Client,
    subject: &'a LogSubject,
    pattern: Option<Pattern>,
    has_patches: bool,
}

impl LogPrinter<'_> {
    /// Flushes, since the next commit may be long in coming.
    fn print(&mut self, found: &FoundCommit) -> Result<()> {
        if self.output.is_json {
            self.output.json(&found.row())?;
            return Ok(self.output.flush()?);
        }
        let (commit, style) = (&found.entry.commit, self.output.style(COMMIT));
        let is_one_of_several =
            self.subject.places.len() > 1 || found.repository.path.len() > self.subject.places[0].path.len();
        let repository = if is_one_of_several { format!("  [{}]", found.repository) } else { String::new() };
        let line = format!("{commit}{repository}");
        let (id, words) = line.split_at(commit.id.short().len());
        writeln!(self.output, "{style}{id}{style:#}{}", printable(words))?;
        if self.has_patches {
            self.print_patches(found)?;
        }
        Ok(self.output.flush()?)
    }

    fn print_patches(&mut self, found: &FoundCommit) -> Result<()> {
        let mut files = found.files.clone();
        if files.is_empty() {
            let revision = found.entry.commit.id.to_string();
            files = self.client.ask(GetCommit { location: found.repository.clone(), revision })?.files;
            let place = found
                .entry
                .path
                .as_ref()
                .map_or(self.subject.places[0].clone(), |path| symtrail_protocol::Location::new("", path));
            files.retain(|file| place.overlaps(&file.latest().path));
        }
        for file in &files {
            let bold = self.output.style(Style::new().bold());
            let heading = format!(
                "{}{}",
                file.latest().path.as_bstr(),
                file.fate().map(|fate| format!(" ({fate})")).unwrap_or_default()
            );
            writeln!(self.output, "{bold}{}{bold:#}", printable(&heading))?;
            let focus = Focus { pattern: self.pattern.as_ref(), lines: found.lines.as_ref() };
            for line in Change::read(self.client, &found.repository, file)?.patch(focus).lines() {
                let style = self.output.style(match line.as_bytes().first() {
                    Some(b'+') => AnsiColor::Green.on_default(),
                    Some(b'-') => AnsiColor::Red.on_default(),
                    Some(b'@') => AnsiColor::Cyan.on_default(),
                    _ => Style::new(),
                });
                writeln!(self.output, "{style}{}{style:#}", printable(line))?;
            }
        }
        Ok(writeln!(self.output)?)
    }
}

pub fn blame(context: &Context, args: &BlameArgs, output: &mut Output) -> Result<ExitReason> {
    let scope = CommandScope::new(context, &args.scope);
    let (location, lines) = match args.path.to_str() {
        Some(written) => {
            let LogSubject { mut places, lines, notes, .. } =
                LogSubject::read(&scope.client, Some(written), &args.scope.project, true)?;
            say_all(&notes);
            (places.remove(0), lines)
        }
        None => (scope.locate(&args.path)?, None),
    };
    if args.rev.is_some() && lines.is_some() {
        bail!("lines are those of the file as it is now, so --rev takes a whole file");
    }
    let client = scope.when_current(std::slice::from_ref(&location.project))?;
    let past = args.rev.clone().map(|revision| client.ask(FindPastPath { location: location.clone(), revision }));
    let path = PathVersion { location: location.clone(), past: past.transpose()? };
    let PathContent::Text(file) = client.ask(Open { path: path.clone() })? else {
        bail!("{location} is not a text file")
    };
    let runs = client.ask(Blame { path })?;
    let mut rows = Vec::from_iter(BlameRow::all(&location, &file.text, &runs));
    rows.retain(|row| lines.as_ref().is_none_or(|lines| lines.contains(&row.line)));
    print_blame(&rows, output)?;
    Ok(conclude(!rows.is_empty(), &Vec::from_iter(BlameRun::gap_in(&runs).map(Warning::HistoryIncomplete))))
}

fn print_blame(rows: &[BlameRow], output: &mut Output) -> io::Result<()> {
    const NOT_COMMITTED: &str = "Not committed";
    let author = |row: &BlameRow| printable(row.author.unwrap_or(NOT_COMMITTED)).into_owned();
    let author_width = rows.iter().map(|row| author(row).chars().count()).max().unwrap_or(0);
    let (number_width, style) = (rows.last().map_or(0, |row| row.line.to_string().len()), output.style(COMMIT));
    for row in rows {
        if output.is_json {
            output.json(row)?;
            continue;
        }
        let (id, date) = (row.commit.unwrap_or_default(), row.date.as_deref().unwrap_or_default());
        let (author, line, text) = (author(row), row.line, printable(row.text));
        writeln!(output, "{style}{id:8.8}{style:#} {date:10.10} {author:author_width$} {line:number_width$}: {text}")?;
    }
    output.flush()
}
