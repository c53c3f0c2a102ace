//! Standard output and standard error. Text from a source tree reaches neither with its control characters.

mod escape;
mod matches;
mod progress_bar;

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::AutoStream;
use anstyle::Style;
use clap::ColorChoice;
use serde::Serialize;

pub use escape::printable;
pub use matches::{Fields, Layout, MatchPrinter};
pub use progress_bar::ProgressBar;

/// Buffered standard output, and what is known of where it leads.
pub struct Output {
    stream: BufWriter<AutoStream<Stdout>>,
    /// Whether `--json` was given.
    pub is_json: bool,
    /// Whether it is a terminal.
    pub is_terminal: bool,
    /// Whether styles are written.
    pub is_coloured: bool,
}

impl Output {
    /// Opens standard output.
    pub fn new(is_json: bool, colour: ColorChoice) -> Output {
        let stdout = io::stdout();
        let is_coloured = match colour {
            ColorChoice::Auto => AutoStream::choice(&stdout) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        let is_terminal = stdout.is_terminal();
        // Styles are only written when they are wanted, so the stream has nothing to strip.
        let stream = if is_coloured { AutoStream::always(stdout) } else { AutoStream::always_ansi(stdout) };
        Output {
            stream: BufWriter::with_capacity(1 << 16, stream),
            is_json,
            is_terminal,
            is_coloured: is_coloured && !is_json,
        }
    }

    /// `style`, or none if the output is not coloured.
    pub fn style(&self, style: Style) -> Style {
        if self.is_coloured { style } else { Style::new() }
    }

    /// Writes one value as a line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut self.stream, escape::JsonFormatter))?;
        self.write_all(b"\n")
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// A message for the person at the terminal. It does not matter if nobody is listening.
pub fn say(message: &str) {
    let lines: Vec<_> = message.split('\n').map(printable).collect();
    progress_bar::above_bar(|| drop(writeln!(io::stderr(), "symtrail: {}", lines.join("\n"))));
}
