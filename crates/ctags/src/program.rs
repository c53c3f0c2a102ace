//! Finds a ctags that will do. Several programs go by that name, and only one has the interactive mode.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;

use crate::TIME_LIMIT;
use crate::helper::Helper;

/// As Debian, the BSDs and everyone else call it.
const NAMES: [&str; 3] = ["ctags-universal", "uctags", "ctags"];

/// The sandbox is a list of system calls, which a newer C library can outgrow.
const MODES: [&str; 2] = ["--_interactive=sandbox", "--_interactive"];

/// A server looks at the `PATH` again after this long.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

static STAMP: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
static FOUND: Mutex<(u64, Option<Arc<Program>>)> = Mutex::new((0, None));

pub(crate) struct Program {
    path: PathBuf,
    mode: &'static str,
    version: String,
}

/// Changes when a ctags is installed or replaced, and is 0 if there is none. It runs no program.
pub fn installation_stamp() -> u64 {
    let mut known = STAMP.lock();
    known.take_if(|(time, _)| time.elapsed() >= LOOK_AGAIN);
    let (_, stamp) = *known.get_or_insert_with(|| {
        // A program counts once, however many names and folders lead to it.
        let mut files = Vec::from_iter(candidates().map(|(_, size_and_time)| size_and_time));
        files.sort();
        files.dedup();
        let digest = foldhash::quality::FixedState::default().hash_one(&files);
        (Instant::now(), if files.is_empty() { 0 } else { digest })
    });
    stamp
}

/// The version of the ctags that will be used. The first call runs it.
pub fn version() -> Option<String> {
    Program::find().map(|program| program.version.clone())
}

fn candidates() -> impl Iterator<Item = (PathBuf, (u64, Option<SystemTime>))> {
    // A relative entry would run a program from the tree that is being read.
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let paths = folders
        .into_iter()
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| NAMES.map(|name| folder.join(name).with_extension(std::env::consts::EXE_EXTENSION)));
    paths.filter_map(|path| path.metadata().ok().map(|file| (path, (file.len(), file.modified().ok()))))
}

impl Program {
    pub fn find() -> Option<Arc<Program>> {
        let (stamp, mut found) = (installation_stamp(), FOUND.lock());
        if found.0 != stamp {
            *found = (stamp, candidates().find_map(|(path, _)| Program::try_out(path)).map(Arc::new));
        }
        found.1.clone()
    }

    fn try_out(path: PathBuf) -> Option<Program> {
        let mut modes = MODES.into_iter().map(|mode| Program { path: path.clone(), mode, version: String::new() });
        let program = modes.find(|program| {
            let helper = Helper::start(program.command(), &["--language-force=Tcl".to_owned()]);
            helper.and_then(|it| it.tags("proc a {} {}\n", TIME_LIMIT)).is_some_and(|tags| !tags.is_empty())
        })?;
        let output = Command::new(&path).args(["--options=NONE", "--version"]).stdin(Stdio::null()).output().ok()?;
        Some(Program { version: String::from_utf8_lossy(&output.stdout).lines().next()?.to_owned(), ..program })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        // `--options=NONE` counts only as the first argument.
        command.args(["--options=NONE", self.mode]).env("LC_ALL", "C");
        command
    }
}
