use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_symtrail");

/// Long enough for a loaded machine. No test measures speed.
const PATIENCE: Duration = Duration::from_secs(60);

/// A folder with a tree `p`, an index and a home.
pub struct Scratch {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub tree: PathBuf,
    pub index: PathBuf,
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn ok(self) -> Ran {
        assert_eq!(self.status, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    pub fn fails_with(self, message: &str) -> Ran {
        assert!(self.status == Some(2) && self.err.contains(message), "no `{message}` in {self:?}");
        self
    }
}

impl Scratch {
    pub fn new() -> Scratch {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        fs::create_dir(root.join("p")).unwrap();
        Scratch { tree: root.join("p"), index: root.join("index"), root, _folder: folder }
    }

    pub fn indexed(files: &[(&str, &str)]) -> Scratch {
        let scratch = Scratch::new();
        scratch.write_all(files);
        scratch.run(&["index", "."]).ok();
        scratch
    }

    /// The tree is a git repository with no commits, on the branch `main`.
    pub fn repository() -> Scratch {
        let scratch = Scratch::new();
        scratch.git(&["init", "--initial-branch=main"]);
        scratch
    }

    /// Writes the files, and commits them with whatever else has changed.
    pub fn commit_files(&self, message: &str, files: &[(&str, &str)]) {
        self.write_all(files);
        self.git(&["add", "--all"]);
        self.git(&["commit", "-m", message]);
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.tree.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_all(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, content)| self.write(path, content));
    }

    /// Runs in the tree, and sees none of the user's own settings.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(if self.tree.exists() { &self.tree } else { &self.root }).stdin(Stdio::null());
        command.env("SYMTRAIL_INDEX", &self.index).env("HOME", &self.root).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env_remove("XDG_CONFIG_HOME").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_in(".", args)
    }

    pub fn run_in(&self, folder: &str, args: &[&str]) -> Ran {
        let mut command = self.program(BINARY);
        let folder = command.get_current_dir().unwrap().join(folder);
        Ran::of(command.current_dir(folder).args(args))
    }

    pub fn git(&self, args: &[&str]) {
        let identity =
            ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "protocol.file.allow=always"];
        Ran::of(self.program("git").args(identity).args(args)).ok();
    }

    #[track_caller]
    pub fn rows(&self, args: &[&str]) -> Vec<Value> {
        let ran = self.run(&[&["--json"], args].concat());
        assert_eq!(ran.status, Some(ran.out.is_empty().into()), "{ran:?}");
        ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each row as `path:line`, in the order printed.
    #[track_caller]
    pub fn places(&self, args: &[&str]) -> Vec<String> {
        self.rows(args).iter().map(place).collect()
    }

    /// Each row as `path:line precision`.
    #[track_caller]
    pub fn labelled(&self, args: &[&str]) -> Vec<String> {
        self.rows(args).iter().map(|row| format!("{} {}", place(row), row["precision"].as_str().unwrap())).collect()
    }

    /// What `status` says of the compiler's facts.
    #[track_caller]
    pub fn compiler_status(&self) -> Value {
        self.rows(&["status"])[0]["compiler"].take()
    }

    #[track_caller]
    pub fn search(&self, query: &str) -> Vec<String> {
        self.places(&["search", "--", query])
    }

    pub fn index_files(&self) -> Vec<PathBuf> {
        let mut files = files_below(&self.index);
        files.retain(|file| file.extension() != Some("lock".as_ref()));
        files
    }

    /// Takes the lock as another writer would.
    pub fn hold_write_lock(&self) -> fs::File {
        fs::create_dir_all(&self.index).unwrap();
        let file = fs::File::create(self.index.join("write.lock")).unwrap();
        file.lock().unwrap();
        file
    }

    /// A shell script that is root in namespaces of its own, where it may mount and set limits. `$0` is the binary.
    #[cfg(target_os = "linux")]
    pub fn as_own_root(&self, script: &str) -> Option<Command> {
        let unshared = |script| {
            let mut command = self.program("unshare");
            command.args(["--map-root-user", "--mount", "sh", "-c", script, BINARY]);
            command
        };
        let trial = unshared("echo 9 > /proc/sys/user/max_inotify_watches && mount -t tmpfs none .").output();
        if !trial.is_ok_and(|output| output.status.success()) {
            skip("user namespaces; a container must be privileged");
            return None;
        }
        Some(unshared(script))
    }

    pub fn serve(&self, args: &[&str]) -> Server {
        Server::start(self.program(BINARY).args(["serve", "--listen", "127.0.0.1:0"]).args(args))
    }
}

/// Says that the running test is skipped for want of a tool, or fails it where the tools are required.
pub fn skip(lacking: &str) {
    assert!(std::env::var_os("SYMTRAIL_REQUIRE_TOOLS").is_none(), "this test needs {lacking}");
    // Unlike `eprintln!`, this is not captured by the test runner.
    let line = format!("skipped {}: it needs {lacking}\n", std::thread::current().name().unwrap_or_default());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// A program that `.ci/run` installs into the checkout. Without it, the running test is skipped.
pub fn tool(name: &str) -> Option<PathBuf> {
    let folders = [".ci/node_modules/.bin", "target/ci-tools/bin", "target/ci-programs/bin"];
    let paths = folders.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name));
    let found = paths.into_iter().find(|path| path.exists());
    if found.is_none() {
        skip(&format!("{name}, which .ci/run installs"));
    }
    found
}

/// A program on the `PATH`. Without it, the running test is skipped.
pub fn installed(name: &str) -> Option<PathBuf> {
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH")?).chain(["/usr/sbin".into()]));
    let found = folders.into_iter().map(|folder| folder.join(name)).find(|path| path.exists());
    if found.is_none() {
        skip(name);
    }
    found
}

/// Makes `to` a copy of the folder `from`.
pub fn copy_folder(from: &Path, to: &Path) {
    let _ = fs::remove_dir_all(to);
    for file in files_below(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

/// In order of path. A folder that does not exist has none.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

pub fn place(row: &Value) -> String {
    let path = row["path"].as_str().unwrap();
    row.get("line").map_or(path.to_owned(), |line| format!("{path}:{line}"))
}

#[track_caller]
pub fn eventually<T: PartialEq<U> + std::fmt::Debug, U: std::fmt::Debug>(look: impl Fn() -> T, expected: U) {
    let (began, mut seen) = (Instant::now(), look());
    while seen != expected && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(25));
        seen = look();
    }
    assert_eq!(seen, expected);
}

/// A port on loopback that was free a moment ago.
pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Some other server, which is killed when this is dropped.
pub struct Running(pub Child);

impl Running {
    /// Waits until it listens on `port`.
    pub fn start(command: &mut Command, port: u16) -> Running {
        let running = Running(command.spawn().unwrap());
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok(), true);
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    pub process: Child,
    pub url: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub headers: String,
    pub bytes: Vec<u8>,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn has(&self, text: &str) -> &Reply {
        assert!(self.body.contains(text), "no `{text}` in {} {}", self.status, self.body);
        self
    }
}

impl Server {
    pub fn start(command: &mut Command) -> Server {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Server { process, url: url.trim().to_owned() }
    }

    /// Waits until the server has looked at every tree.
    pub fn settled(self) -> Server {
        let base = self.url.splitn(4, '/').last().unwrap();
        // A server with no `[access]` table ignores the user.
        let headers = "Host: localhost\r\nX-Forwarded-User: ana";
        eventually(|| self.get_with(&format!("/{base}api/progress"), headers).body, "null");
        self
    }

    pub fn get(&self, target: &str) -> Reply {
        self.get_with(target, "Host: localhost")
    }

    /// Sends `target` exactly as written.
    pub fn get_with(&self, target: &str, headers: &str) -> Reply {
        let mut stream = TcpStream::connect(self.url.split('/').nth(2).unwrap()).unwrap();
        write!(stream, "GET {target} HTTP/1.0\r\n{headers}\r\n\r\n").unwrap();
        let mut all = Vec::new();
        stream.read_to_end(&mut all).unwrap();
        let (head, bytes) = all.split_at(all.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4);
        let headers = String::from_utf8_lossy(head).to_lowercase();
        Reply {
            status: headers[9..12].parse().unwrap(),
            headers,
            body: String::from_utf8_lossy(bytes).into(),
            bytes: bytes.to_vec(),
        }
    }

    /// The paths that `/api/search` finds.
    pub fn found(&self, query: &str) -> Vec<String> {
        let reply = self.get(&format!("/api/search?query={query}")).json();
        reply["files"].as_array().into_iter().flatten().map(place).collect()
    }

    /// Ends the server, and returns what it said.
    pub fn said(mut self) -> String {
        self.process.kill().unwrap();
        std::io::read_to_string(self.process.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub const NOTHING: [&str; 0] = [];
