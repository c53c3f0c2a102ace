//! Searches the walk's files on all cores, prints them in its order, and gives the exit status.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, StdoutLock, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use grep_printer::Stats;
use rayon::prelude::*;
use termcolor::{BufferWriter, ColorChoice};

use crate::command_line::CommandLine;
use crate::flags::Flag;
use crate::hand_over::Ripgrep;
use crate::searcher::FileSearcher;
use crate::walk::{Step, Walk};

/// How many files are searched on one thread before others are started, and how many then at a time.
const WAVES: (usize, usize) = (12, 256);

pub struct Report {
    line: CommandLine,
    walk: Walk,
    searcher: FileSearcher,
    /// It only makes buffers, which know whether to keep colours.
    buffers: BufferWriter,
}

/// What one step of the walk adds.
#[derive(Default)]
struct Piece {
    output: Vec<u8>,
    is_file: bool,
    is_found: bool,
    stats: Option<Stats>,
    error: Option<String>,
    fault_in_rules: Option<String>,
}

/// What has been printed so far.
#[derive(Default)]
struct Tally {
    has_output: bool,
    has_file: bool,
    is_found: bool,
    has_error: bool,
    stats: Stats,
}

impl Report {
    pub fn new(walk: Walk, line: CommandLine) -> Result<Report> {
        let colour = match line.flags.last(&[Flag::Color, Flag::Pretty]).map(|(flag, value)| (flag, value.to_str())) {
            Some((Flag::Pretty, _) | (_, Some("always"))) => ColorChoice::Always,
            Some((_, Some("ansi"))) => ColorChoice::AlwaysAnsi,
            None | Some((_, Some("auto"))) if io::stdout().is_terminal() => ColorChoice::Auto,
            None | Some((_, Some("auto" | "never"))) => ColorChoice::Never,
            _ => bail!("--color takes never, auto, always or ansi"),
        };
        line.flags.value::<usize>(Flag::Threads)?;
        Ok(Report { searcher: FileSearcher::new(&line)?, buffers: BufferWriter::stdout(colour), line, walk })
    }

    pub fn print(mut self, ripgrep: &Ripgrep) -> ExitCode {
        let steps = self.walk.steps();
        let (flags, mut tally) = (&self.line.flags, Tally::default());
        let wants_nothing = matches!(flags.value(Flag::MaxCount), Ok(Some(0u64)))
            || (self.line.patterns.is_empty() && !flags.has(Flag::InvertMatch));
        if flags.mode() == Some(Flag::Files) || !wants_nothing {
            match self.print_all(steps, ripgrep, &mut tally) {
                Err(error) if error.kind() != ErrorKind::BrokenPipe => self.complain(&error.to_string(), &mut tally),
                _ => {}
            }
        }
        ExitCode::from(match tally {
            Tally { is_found: true, .. } if flags.has(Flag::Quiet) => 0,
            Tally { has_error: true, .. } => 2,
            Tally { is_found, .. } => u8::from(!is_found),
        })
    }

    fn print_all(
        &self,
        mut steps: impl Iterator<Item = Step> + Send,
        ripgrep: &Ripgrep,
        tally: &mut Tally,
    ) -> io::Result<()> {
        let (flags, began) = (&self.line.flags, Instant::now());
        let stops_at_first = flags.has(Flag::Quiet) && flags.mode() != Some(Flag::Json);
        let is_eager = flags
            .choice(&[Flag::LineBuffered, Flag::BlockBuffered])
            .map_or(io::stdout().is_terminal(), |it| it == Flag::LineBuffered);
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        self.walk.faults.iter().for_each(|fault| self.warn_of_rules(&fault.to_string()));

        let mut pieces = Vec::from_iter(steps.by_ref().take(WAVES.0).map(|step| self.search(step)));
        let mut wave = Vec::from_iter(steps.by_ref().take(WAVES.0 * 4));
        loop {
            for piece in pieces {
                self.print_piece(piece, tally, &mut out)?;
                if stops_at_first && tally.is_found {
                    return Ok(());
                }
            }
            if is_eager {
                out.flush()?;
            }
            if wave.is_empty() {
                break;
            }
            (wave, pieces) = rayon::join(
                || Vec::from_iter(steps.by_ref().take(WAVES.1)),
                || wave.into_par_iter().map(|step| self.search(step)).collect(),
            );
        }

        if self.line.has_default_path
            && flags.mode() != Some(Flag::Files)
            && !tally.has_file
            && !self.walk.has_any_file()
        {
            // Nothing has been printed, so ripgrep can still say this in the words that scripts look for.
            ripgrep.take_over();
            self.complain("no file was searched, since the ignore rules, globs and types leave out all of them", tally);
        }
        if flags.mode() == Some(Flag::Json) {
            let took = began.elapsed();
            let human = format!("{:.6}s", took.as_secs_f64());
            let total = serde_json::json!({"human": human, "nanos": took.subsec_nanos(), "secs": took.as_secs()});
            writeln!(
                out,
                "{}",
                serde_json::json!({"data": {"elapsed_total": total, "stats": tally.stats}, "type": "summary"})
            )?;
        }
        out.flush()
    }

    fn search(&self, step: Step) -> Piece {
        let (path, is_named, piece) = match step {
            Step::File { path, is_named } => (path, is_named, Piece { is_file: true, ..Piece::default() }),
            Step::Error(error) => return Piece { error: Some(error), ..Piece::default() },
            Step::FaultInRules(fault) => return Piece { fault_in_rules: Some(fault), ..Piece::default() },
        };
        let below: Option<&Path> = path.strip_prefix("./").ok().filter(|_| self.line.has_default_path);
        let (path, mut buffer) = (below.unwrap_or(&path), self.buffers.buffer());
        match self.searcher.search(path, is_named, &mut buffer) {
            Ok((is_found, stats)) => Piece { output: buffer.into_inner(), is_found, stats, ..piece },
            Err(error) => Piece { error: Some(format!("{}: {error}", path.display())), ..piece },
        }
    }

    fn print_piece(&self, piece: Piece, tally: &mut Tally, out: &mut BufWriter<StdoutLock>) -> io::Result<()> {
        piece.fault_in_rules.iter().for_each(|fault| self.warn_of_rules(fault));
        piece.error.iter().for_each(|error| self.complain(error, tally));
        piece.stats.iter().for_each(|stats| tally.stats += stats);
        (tally.has_file, tally.is_found) = (tally.has_file | piece.is_file, tally.is_found | piece.is_found);
        if piece.output.is_empty() || self.line.flags.has(Flag::Quiet) {
            return Ok(());
        }
        if std::mem::replace(&mut tally.has_output, true) {
            out.write_all(self.searcher.separator.as_deref().unwrap_or_default())?;
        }
        out.write_all(&piece.output)
    }

    fn complain(&self, message: &str, tally: &mut Tally) {
        tally.has_error = true;
        self.warn(message);
    }

    fn warn_of_rules(&self, message: &str) {
        if !self.line.flags.has(Flag::NoIgnoreMessages) {
            self.warn(message);
        }
    }

    fn warn(&self, message: &str) {
        if !self.line.flags.has(Flag::NoMessages) {
            let _ = writeln!(io::stderr(), "rg: {message}");
        }
    }
}
