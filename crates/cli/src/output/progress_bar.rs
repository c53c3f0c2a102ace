use std::io::IsTerminal;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressStyle};
use symtrail_protocol::{Client, GetProgress, Phase, ProgressReport};

use super::printable;

/// Work that is done before the first redraw shows no bar at all.
const REDRAW: Duration = Duration::from_millis(200);

const WAITING: &str = "waiting for another writer to finish";

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints without garbling the bar.
pub fn above_bar(print: impl FnOnce()) {
    SCREEN.suspend(print);
}

/// Shows the progress on standard error until it is dropped.
pub struct ProgressBar(Option<(Sender<()>, JoinHandle<()>)>);

impl ProgressBar {
    /// Follows the updates that a session waits for.
    pub fn of_session(client: &Client) -> ProgressBar {
        let client = client.clone();
        ProgressBar::follow(move || client.ask(GetProgress {}).ok())
    }

    /// Asks for the `progress` a few times a second.
    pub fn follow(progress: impl Fn() -> Option<ProgressReport> + Send + 'static) -> ProgressBar {
        let (stop, stopped) = mpsc::channel();
        let is_terminal = std::io::stderr().is_terminal();
        let drawer = thread::spawn(move || {
            let mut shown: Option<((Phase, bool), indicatif::ProgressBar)> = None;
            while stopped.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let Some(report) = progress() else { continue };
                // Off a terminal there is no bar, so each phase of a wait gets a line.
                let stage = (report.phase, report.is_of_other_writer);
                if shown.as_ref().is_none_or(|(shown, _)| *shown != stage) {
                    match stage {
                        _ if is_terminal => {}
                        (Phase::Waiting, _) => super::say(WAITING),
                        (_, true) => super::say(&format!("{WAITING}: {}", report.summary())),
                        _ => {}
                    }
                    shown = Some((stage, bar_for(report.phase)));
                }
                if let Some((_, bar)) = &shown {
                    bar.set_length(report.total);
                    bar.set_position(report.done);
                    bar.set_message(printable(&report.label()).into_owned());
                }
            }
        });
        ProgressBar(Some((stop, drawer)))
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Some((stop, drawer)) = self.0.take() {
            drop(stop);
            let _ = drawer.join();
        }
    }
}

/// A bar clears itself when it is dropped.
fn bar_for(phase: Phase) -> indicatif::ProgressBar {
    let template = match phase {
        Phase::Idle => return indicatif::ProgressBar::hidden(),
        Phase::Reading => "{msg} {bar:30} {bytes} of {total_bytes}, {eta} left",
        Phase::Compiling => "{msg} {bar:30} {pos} of {len} units, {eta} left",
        _ => "{msg} {spinner}",
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    SCREEN.add(indicatif::ProgressBar::new(0).with_style(style))
}
