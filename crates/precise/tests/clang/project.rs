//! A scratch project with a compilation database, and questions to ask of its facts.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, thread};

use serde_json::{Value, json};
use symtrail_precise::clang::{self, Build, Error, Mount, ParseProgress, Parsed, UnitKey, UnitStore};
use symtrail_precise::{FactOccurrence, FactSymbol, FileFacts, GlobalId, Role};
use tempfile::TempDir;

pub const WORKER_VARIABLE: &str = "SYMTRAIL_TEST_WORKER";

#[derive(Default)]
pub struct MemoryStore(pub Mutex<HashMap<UnitKey, Vec<u8>>>);

impl UnitStore for MemoryStore {
    fn get(&self, key: &UnitKey) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn put(&self, key: &UnitKey, value: &[u8]) -> io::Result<()> {
        self.0.lock().unwrap().insert(*key, value.to_vec());
        Ok(())
    }

    fn keep_only(&self, keys: &HashSet<UnitKey>) -> io::Result<()> {
        self.0.lock().unwrap().retain(|key, _| keys.contains(key));
        Ok(())
    }
}

pub struct Project {
    folder: TempDir,
    pub store: MemoryStore,
    pub limits: clang::Limits,
    pub threads: usize,
    pub hides_libclang: bool,
    /// Has the system kill a worker after a second of work.
    pub kills_workers: bool,
}

impl Project {
    /// Every `.c` and `.cpp` file is a unit. `None`, and a line that says so, if the test must be skipped.
    pub fn new(files: &[(&str, &str)]) -> Option<Project> {
        static MISSING: LazyLock<Option<String>> = LazyLock::new(|| match Project::with(&[("a.c", "")]).try_run() {
            Err(Error::NoLibclang(reason)) => Some(reason),
            _ => None,
        });
        let Some(reason) = &*MISSING else { return Some(Project::with(files)) };
        assert!(env::var_os("SYMTRAIL_REQUIRE_TOOLS").is_none(), "{reason}");
        // The test harness would hide what `eprintln!` prints.
        let line = format!("skipped without libclang: {}\n", thread::current().name().unwrap_or_default());
        io::stderr().write_all(line.as_bytes()).unwrap();
        None
    }

    /// The same, for a test that needs no libclang.
    pub fn with(files: &[(&str, &str)]) -> Project {
        let (folder, store) = (TempDir::new().unwrap(), MemoryStore::default());
        let limits = clang::Limits::default();
        let project = Project { folder, store, limits, threads: 1, hides_libclang: false, kills_workers: false };
        files.iter().for_each(|(path, text)| project.write(path, text));
        let units = files.iter().map(|(path, _)| *path).filter(|path| path.ends_with(".c") || path.ends_with(".cpp"));
        project.set_units(&units.collect::<Vec<_>>());
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn set_units(&self, units: &[&str]) {
        let entry = |unit| json!({"directory": ".", "file": unit, "arguments": ["cc", "-Ibuild", "-c", unit]});
        self.set_database(units.iter().map(entry).collect());
    }

    pub fn set_database(&self, entries: Value) {
        self.write("compile_commands.json", entries.to_string());
    }

    pub fn run(&self) -> Run {
        self.try_run().unwrap()
    }

    pub fn try_run(&self) -> Result<Run, Error> {
        self.run_watched(&mut |_| ControlFlow::Continue(()))
    }

    pub fn run_watched(&self, progress: &mut dyn FnMut(ParseProgress) -> ControlFlow<()>) -> Result<Run, Error> {
        let worker = || {
            let program = env::current_exe().unwrap();
            let mut command = Command::new(if self.kills_workers { "sh".as_ref() } else { program.as_os_str() });
            if self.kills_workers {
                command.args(["-c", "ulimit -t 1 && exec \"$@\"", "sh"]).arg(program);
            }
            command.args(["--exact", "worker", "--nocapture", "--test-threads=1"]).env(WORKER_VARIABLE, "1");
            command.envs(self.hides_libclang.then(|| ("LIBCLANG_PATH", self.path("nowhere"))));
            command
        };
        let mount = |folder, prefix: &str| Mount { folder: self.path(folder), prefix: prefix.to_owned() };
        let build = Build {
            database: &self.path("compile_commands.json"),
            mounts: &[mount("", ""), mount("build", "gen/")],
            wants_unit: &|path| !path.starts_with("unwanted"),
            threads: self.threads,
            limits: self.limits,
            worker: &worker,
        };
        let summary = clang::update(&build, &self.store, progress)?;
        let files = summary.files(&self.store).collect::<Result<_, _>>()?;
        Ok(Run { summary, files })
    }
}

pub struct Run {
    pub summary: Parsed,
    pub files: Vec<FileFacts>,
}

impl Run {
    pub fn file(&self, path: &str) -> &FileFacts {
        self.files.iter().find(|file| file.path == path).unwrap_or_else(|| panic!("no facts for {path}"))
    }

    /// The first occurrence of a name on a line, given as `path:line:name`.
    pub fn at(&self, place: &str) -> (&FactOccurrence, &FactSymbol) {
        let [path, line, name] = place.split(':').collect::<Vec<_>>()[..] else { panic!("bad place {place}") };
        let file = self.file(path);
        let symbol = |id| file.symbols.iter().find(|symbol| symbol.id == id).unwrap();
        let on_line = file.occurrences.iter().filter(|it| it.line.to_string() == line);
        let found = on_line.map(|it| (it, symbol(it.symbol))).find(|(_, symbol)| symbol.name == name);
        found.unwrap_or_else(|| panic!("nothing at {place}"))
    }

    pub fn id(&self, place: &str) -> GlobalId {
        self.at(place).1.id
    }

    /// Each `path:line` where the name at a place has the role.
    pub fn lines(&self, place: &str, role: Role) -> Vec<String> {
        let id = self.id(place);
        let all = self.files.iter().flat_map(|file| file.occurrences.iter().map(move |it| (&file.path, it)));
        let wanted = all.filter(|(_, it)| it.symbol == id && it.role == role);
        wanted.map(|(path, it)| format!("{path}:{}", it.line)).collect()
    }

    pub fn failures(&self) -> Vec<String> {
        self.summary.failures.iter().map(|failure| format!("{}: {}", failure.unit, failure.first_error)).collect()
    }
}
