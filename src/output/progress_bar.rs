use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressStyle};
use symtrail_engine::{Phase, Progress};

use super::printable;

/// Work that is done before the first redraw shows no bar at all.
const REDRAW: Duration = Duration::from_millis(200);

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn above_bar(print: impl FnOnce()) {
    SCREEN.suspend(print);
}

/// Shows the progress on standard error until it is dropped.
pub struct ProgressBar(Option<(Sender<()>, JoinHandle<()>)>);

impl ProgressBar {
    pub fn follow(progress: Arc<Progress>) -> ProgressBar {
        let (stop, stopped) = mpsc::channel();
        let is_terminal = std::io::stderr().is_terminal();
        let drawer = thread::spawn(move || {
            let mut shown: Option<(Phase, indicatif::ProgressBar)> = None;
            while stopped.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let report = progress.report();
                if shown.as_ref().is_none_or(|(phase, _)| *phase != report.phase) {
                    if report.phase == Phase::Waiting && !is_terminal {
                        super::say("waiting for another writer to finish");
                    }
                    shown = Some((report.phase, bar_for(report.phase)));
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

pub fn with_progress_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Arc::new(Progress::default());
    let _bar = ProgressBar::follow(progress.clone());
    work(&progress)
}
