//! Publishers, nodes and fronts, over a real NATS server, and a folder or real SeaweedFS as the store.

mod credentials;
mod failures;
mod recipes;
mod serving;
mod store;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::access::ACCESS;
use crate::harness::{BINARY, Ran, Reply, Running, Scratch, Server, eventually, free_port, installed, tool};

const KEYS: [(&str, &str); 2] = [("AWS_ACCESS_KEY_ID", "tester"), ("AWS_SECRET_ACCESS_KEY", "not-a-secret")];

/// The shard `east` has the projects `apple` and `cherry`. `west` has `banana`, and `hidden`, which only ana may read.
struct Rig {
    p: Scratch,
    nats_port: u16,
    /// The lines of the `[cluster]` table.
    table: String,
    s3_port: u16,
}

impl Rig {
    /// With a folder as its store. `None` if the test must be skipped.
    fn new() -> Option<Rig> {
        installed("nats-server")?;
        let (p, nats_port) = (Scratch::new(), free_port());
        for project in ["apple", "banana", "cherry", "hidden"] {
            p.write(format!("{project}/pot.c"), "int pot(void) { return 1; }\n");
            p.write(format!("{project}/test/use.c"), "int size = pot();\n");
        }
        let table = format!("store = \"file://{}/store\"\nnats = \"nats://127.0.0.1:{nats_port}\"\n", p.root.display());
        Some(Rig { p, nats_port, table, s3_port: free_port() }.configured())
    }

    fn on_s3() -> Option<Rig> {
        let rig = Rig::new()?;
        let table = format!("store = \"s3://code/search\"\nnats = \"nats://127.0.0.1:{}\"\n", rig.nats_port);
        Some(Rig { table, ..rig }.configured())
    }

    fn configured(self) -> Rig {
        self.configure("east", "[projects.apple]\npath = \"p/apple\"\n[projects.cherry]\npath = \"p/cherry\"\n");
        self.configure(
            "west",
            "[projects.banana]\npath = \"p/banana\"\n[projects.hidden]\npath = \"p/hidden\"\nreaders = \"ana\"\n",
        );
        self.configure("front", ACCESS);
        self
    }

    fn configure(&self, name: &str, text: &str) {
        fs::write(self.config(name), format!("{text}\n[cluster]\n{}", self.table)).unwrap();
    }

    fn config(&self, name: &str) -> PathBuf {
        self.p.root.join(format!("{name}.toml"))
    }

    fn nats_with(&self, options: &[&str]) -> Running {
        let mut command = Command::new(installed("nats-server").unwrap());
        command.args(["-a", "127.0.0.1", "-p", &self.nats_port.to_string()]).args(options).stderr(Stdio::null());
        Running::start(&mut command, self.nats_port)
    }

    fn nats(&self) -> Running {
        self.nats_with(&[])
    }

    /// SeaweedFS, with the bucket `code`. It keeps its files when it is started again.
    fn s3(&self) -> Option<Running> {
        let (folder, mut command) = (self.p.root.join("weed"), self.p.program(tool("weed")?.to_str()?));
        fs::create_dir_all(&folder).unwrap();
        let ports = folder.join("ports");
        if !ports.exists() {
            let names = [
                "master.port",
                "master.port.grpc",
                "volume.port",
                "volume.port.grpc",
                "filer.port",
                "filer.port.grpc",
                "s3.port.grpc",
            ];
            fs::write(&ports, names.map(|name| format!("-{name}={}", free_port())).join(" ")).unwrap();
        }
        command.args([
            "server",
            "-ip=127.0.0.1",
            "-dir=.",
            "-s3",
            "-s3.port.iceberg=0",
            "-master.volumeSizeLimitMB=64",
        ]);
        command.args([
            "-filer.localSocket=filer.sock",
            "-s3.localSocket=s3.sock",
            &format!("-s3.port={}", self.s3_port),
        ]);
        command.args(fs::read_to_string(ports).unwrap().split(' ')).envs(KEYS).current_dir(folder);
        let weed = Running::start(command.stdout(Stdio::null()).stderr(Stdio::null()), self.s3_port);
        let put = |path: &str| {
            let mut curl = self.p.program("curl");
            curl.args([
                "-sf",
                "--noproxy",
                "*",
                "-X",
                "PUT",
                "--aws-sigv4",
                "aws:amz:us-east-1:s3",
                "-u",
                &KEYS.map(|it| it.1).join(":"),
            ]);
            curl.args([
                "-H",
                "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                "-d",
                if path.contains('/') { "x" } else { "" },
            ]);
            Ran::of(curl.arg(format!("http://127.0.0.1:{}/{path}", self.s3_port))).status
        };
        eventually(|| [put("code"), put("code/ready")][1], Some(0));
        Some(weed)
    }

    /// Each `index` stands for a machine.
    fn command(&self, words: &[&str], config: &str, index: &str) -> Command {
        let mut command = self.p.program(BINARY);
        command.args(words).arg("--config").arg(self.config(config)).arg("--index").arg(self.p.root.join(index));
        command
            .envs(KEYS)
            .env("AWS_ENDPOINT", format!("http://127.0.0.1:{}", self.s3_port))
            .env("AWS_ALLOW_HTTP", "true");
        command
    }

    /// Returns what it says of the commit.
    fn publish(&self, shard: &str) -> Value {
        let ran = Ran::of(&mut self.command(&["publish", shard, "--json"], shard, "publisher")).ok();
        serde_json::from_str(ran.out.lines().last().unwrap()).unwrap()
    }

    fn watch(&self, shard: &str) -> Running {
        Running(self.command(&["publish", shard, "--watch"], shard, "publisher").stderr(Stdio::null()).spawn().unwrap())
    }

    fn node(&self, shards: &[&str], index: &str) -> Running {
        Running(self.command(&[&["node"], shards].concat(), "front", index).stderr(Stdio::null()).spawn().unwrap())
    }

    fn front(&self) -> Server {
        Server::start(&mut self.command(&["serve", "--listen", "127.0.0.1:0"], "front", "front"))
    }
}

fn get(server: &Server, user: &str, target: &str) -> Reply {
    server.get_with(target, &format!("Host: localhost\r\nX-Forwarded-User: {user}"))
}

/// The projects of the files that match, and all that the answer says that it lacks.
fn search(server: &Server, user: &str, query: &str) -> (String, String) {
    let reply = get(server, user, &format!("/api/search?query={query}"));
    if reply.status != 200 {
        return (String::new(), reply.body);
    }
    let (reply, text) = (reply.json(), |value: &Value| value.as_str().unwrap().to_owned());
    let projects = Vec::from_iter(reply["files"].as_array().unwrap().iter().map(|file| text(&file["project"])));
    (projects.join(" "), Vec::from_iter(reply["incomplete"].as_array().unwrap().iter().map(text)).join("; "))
}

/// Waits for a whole answer.
#[track_caller]
fn finds(server: &Server, user: &str, query: &str, projects: &str) {
    eventually(|| search(server, user, query), (projects.to_owned(), String::new()));
}

fn metric(server: &Server, name: &str) -> Option<u64> {
    let body = get(server, "ana", "/metrics").body;
    body.lines().find_map(|line| line.strip_prefix(&format!("symtrail_{name} "))?.parse().ok())
}

fn signal(process: &Running, name: &str) {
    Ran::of(Command::new("kill").args([name, &process.0.id().to_string()])).ok();
}
