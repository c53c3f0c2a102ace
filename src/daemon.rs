//! `daemon`, and how other commands start one.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{self, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use symtrail_cli::{DaemonCommand, ExitReason, Output, say};
use symtrail_engine::{Daemon, Engine, LocalIndex, SlowCheck};
use symtrail_platform::daemon::{detach, die_with_parent, give_way_to};
use symtrail_protocol::{Cancel, Client, GetFreshness, Refresh, SelectProjects, SessionOptions};

/// A check that is quicker than this is not worth a process.
const SLOW_CHECK: SlowCheck = SlowCheck { time: Duration::from_millis(5), entries: 5000 };

const IDLE_LIMIT: Duration = Duration::from_secs(30 * 60);

/// How long a first index waits for the ripgrep that answers in its place, whose output may be in a pager.
const RIPGREP_HEAD_START: Duration = Duration::from_secs(10);

/// How slow a check must be to start a daemon. `None` if there is to be no daemon.
fn slow_check() -> Result<Option<SlowCheck>> {
    Ok(match std::env::var_os("SYMTRAIL_DAEMON").unwrap_or_default().to_string_lossy().as_ref() {
        "" | "auto" => Some(SLOW_CHECK),
        "always" => Some(SlowCheck::default()),
        "never" => None,
        other => bail!("SYMTRAIL_DAEMON is `{other}`; it must be auto, always or never"),
    })
}

/// An engine that starts the daemon as a process of its own.
pub fn for_commands(engine: Engine) -> Result<Engine> {
    let Some(slow) = slow_check()? else { return Ok(engine) };
    let index = engine.folder().to_owned();
    Ok(engine.with_daemon(slow, move |projects| {
        if let Ok(mut child) = own_command(&index, "run").arg("--").args(projects).spawn() {
            // A long-lived parent must collect its status.
            thread::spawn(move || child.wait());
        }
    }))
}

/// A server's part as the daemon, which ends when this is dropped.
pub struct Hosted(Option<Engine>);

impl Hosted {
    /// Also gives the engine that the server should use. If the index has a daemon already, that asks it, and takes
    /// over once it is gone.
    pub fn start(engine: &Engine) -> Result<(Hosted, Engine)> {
        let Some(slow) = slow_check()? else { return Ok((Hosted(None), engine.clone())) };
        let plain = engine.clone();
        let host = move |projects: &[String]| {
            if let Ok(Some(daemon)) = Daemon::bind(&plain) {
                let (projects, compact) = (projects.to_vec(), compactor(&plain));
                thread::spawn(move || daemon.run(&projects, Duration::MAX, compact));
            }
        };
        host(&[]);
        Ok((Hosted(Some(engine.clone())), engine.clone().with_daemon(slow, host)))
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        let is_ours = |engine: &&Engine| matches!(engine.daemon_status(), Ok(Some(it)) if it.pid == process::id());
        let _ = self.0.as_ref().filter(is_ours).map(Engine::stop_daemon);
    }
}

pub fn run(engine: &Engine, command: DaemonCommand, output: &mut Output) -> Result<ExitReason> {
    match command {
        DaemonCommand::Status => {
            let Some(status) = engine.daemon_status()? else {
                say("no daemon is running");
                return Ok(ExitReason::NothingFound);
            };
            if output.is_json {
                output.json(&status)?;
            } else {
                let (pid, watches, projects) = (status.pid, status.watches, status.projects.len());
                writeln!(output, "process {pid}; projects: {projects}; folders watched: {watches}")?;
            }
            if status.lacks_watches {
                say("some folders are not watched, which slows commands; raise fs.inotify.max_user_watches");
            }
        }
        DaemonCommand::Stop => drop(engine.stop_daemon()?),
        DaemonCommand::Run { projects } => {
            // SAFETY: start-up opens no file and starts no thread.
            unsafe { detach() }?;
            Daemon::bind(engine)?.into_iter().for_each(|it| it.run(&projects, IDLE_LIMIT, compactor(engine)));
        }
        DaemonCommand::Compact => {
            die_with_parent()?;
            engine.compact()?;
        }
        DaemonCommand::Index { after, folder } => {
            // SAFETY: as above.
            unsafe { detach() }?;
            give_way_to(after, RIPGREP_HEAD_START)?;
            // Each call of `rg` asks for this until the index is there.
            if !engine.is_being_written() {
                let session = SessionOptions {
                    working_folder: Some(folder.into()),
                    refresh: Refresh::Always,
                    ..Default::default()
                };
                let client =
                    Client::new(LocalIndex::new(engine.clone(), Cancel::NEVER).connector()(session), Cancel::NEVER);
                client
                    .ask(GetFreshness { projects: client.ask(SelectProjects { names: Vec::new(), query: None })? })?;
            }
        }
    }
    Ok(ExitReason::Done)
}

/// Indexes the work tree around `folder` in the background, once this process has ended.
pub fn index_later(engine: &Engine, folder: &Path) {
    if let (Ok(Some(_)), Ok(folder)) = (slow_check(), std::path::absolute(folder)) {
        let _ = own_command(engine.folder(), "index").arg(process::id().to_string()).arg(folder).spawn();
    }
}

/// Compacts in another process, one at a time, so that the daemon stays small.
fn compactor(engine: &Engine) -> impl Fn() + use<> {
    let (index, is_running) = (engine.folder().to_owned(), Arc::new(AtomicBool::new(false)));
    move || {
        if !is_running.swap(true, Ordering::Relaxed) {
            let (mut command, is_running) = (own_command(&index, "compact"), is_running.clone());
            thread::spawn(move || {
                let _ = command.status();
                is_running.store(false, Ordering::Relaxed);
            });
        }
    }
}

/// This program, with none of the caller's terminal or pipes.
fn own_command(index: &Path, action: &str) -> process::Command {
    let mut command = process::Command::new(std::env::current_exe().unwrap_or_default());
    command.args([OsStr::new("--index"), index.as_os_str()]).args(["daemon", action]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}
