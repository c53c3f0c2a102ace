//! A stand-in for GitHub and GitLab, written from their API documents. Real git serves its repositories.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch};

pub const TOKEN: &str = "secret-token-of-the-test";

/// `x-access-token:TOKEN` and `oauth2:TOKEN`, in Base64.
const LOGINS: [&str; 2] =
    ["eC1hY2Nlc3MtdG9rZW46c2VjcmV0LXRva2VuLW9mLXRoZS10ZXN0", "b2F1dGgyOnNlY3JldC10b2tlbi1vZi10aGUtdGVzdA=="];

const PAGE: usize = 2;

#[derive(Clone, Default)]
pub struct Hosted {
    pub id: u64,
    pub path: String,
    pub is_private: bool,
    pub is_fork: bool,
    pub is_archived: bool,
    /// It exists, and the pages of the list skip it.
    pub is_skipped: bool,
    /// Its git never answers.
    pub hangs: bool,
    pub pushes: u32,
}

#[derive(Default)]
pub struct State {
    pub repositories: Vec<Hosted>,
    /// What the next requests for a second page get in its place: a status, and any headers.
    pub refusals: VecDeque<String>,
    pub requests: Vec<String>,
}

pub struct StandIn {
    pub url: String,
    pub state: Arc<Mutex<State>>,
    folder: PathBuf,
}

impl StandIn {
    pub fn start(p: &Scratch) -> StandIn {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let host = StandIn { url, state: Arc::default(), folder: p.root.join("host") };
        let shared =
            Arc::new(StandIn { url: host.url.clone(), state: host.state.clone(), folder: host.folder.clone() });
        std::thread::spawn(move || {
            for (stream, host) in listener.incoming().flatten().zip(std::iter::repeat(shared)) {
                std::thread::spawn(move || host.answer(stream));
            }
        });
        host
    }

    /// Adds a repository whose one file names its id.
    pub fn add(&self, p: &Scratch, repository: Hosted) {
        let (id, folder) = (repository.id, self.folder.join(repository.id.to_string()));
        Ran::of(p.program("git").args(["init", "--initial-branch=main"]).arg(&folder)).ok();
        self.state.lock().unwrap().repositories.push(repository);
        self.push(p, id, &format!("int in_{id};\n"));
    }

    pub fn push(&self, p: &Scratch, id: u64, text: &str) {
        let folder = format!("../host/{id}");
        p.write(format!("{folder}/a.c"), text);
        p.git(&["-C", &folder, "add", "a.c"]);
        p.git(&["-C", &folder, "commit", "-m", "edit"]);
        self.change(id, |it| it.pushes += 1);
    }

    pub fn change(&self, id: u64, change: impl FnOnce(&mut Hosted)) {
        change(self.state.lock().unwrap().repositories.iter_mut().find(|it| it.id == id).unwrap());
    }

    fn answer(&self, mut stream: TcpStream) {
        let mut reader = BufReader::new(stream.try_clone().unwrap());
        let head = Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
        let [method, target, _] = Vec::from_iter(head.first().map_or("", |it| it).split(' '))[..] else { return };
        let headers: HashMap<_, _> =
            head.iter().filter_map(|it| it.split_once(": ")).map(|(name, it)| (name.to_lowercase(), it)).collect();
        let header = |name: &str| headers.get(name).copied().unwrap_or_default();
        let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
        reader.read_exact(&mut body).unwrap();
        self.state.lock().unwrap().requests.push(target.to_owned());
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let reply = match path.split_once(".git/") {
            Some((name, rest)) if LOGINS.iter().any(|it| header("authorization").ends_with(it)) => {
                let variables = [
                    ("REQUEST_METHOD", method),
                    ("QUERY_STRING", query),
                    ("CONTENT_TYPE", header("content-type")),
                    ("HTTP_CONTENT_ENCODING", header("content-encoding")),
                    ("GIT_PROTOCOL", header("git-protocol")),
                ];
                self.git(&name[1..], rest, variables, &body)
            }
            None if header("authorization") == format!("Bearer {TOKEN}") && !header("user-agent").is_empty() => {
                self.api(path, query).into()
            }
            _ => "401 Unauthorized\r\n\r\n{}".into(),
        };
        let (status, rest) = reply.split_at(reply.iter().position(|byte| *byte == b'\r').unwrap());
        let more = b"\r\nConnection: close\r\nDate: Fri, 01 Jan 2021 00:00:00 GMT";
        let _ = stream.write_all(&[b"HTTP/1.1 ", status, more, rest].concat());
    }

    fn git(&self, name: &str, rest: &str, variables: [(&str, &str); 5], body: &[u8]) -> Vec<u8> {
        let found = self.state.lock().unwrap().repositories.iter().find(|it| it.path == name).cloned();
        let Some(repository) = found else { return "404 Not Found\r\n\r\n".into() };
        if repository.hangs {
            std::thread::sleep(std::time::Duration::MAX);
        }
        let mut backend = Command::new("git");
        backend
            .arg("http-backend")
            .envs(variables)
            .env("GIT_HTTP_EXPORT_ALL", "1")
            .env("GIT_PROJECT_ROOT", &self.folder);
        backend
            .env("PATH_INFO", format!("/{}/.git/{rest}", repository.id))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let process = backend.spawn().unwrap();
        process.stdin.as_ref().unwrap().write_all(body).unwrap();
        [b"200 OK\r\n", &process.wait_with_output().unwrap().stdout[..]].concat()
    }

    fn api(&self, path: &str, query: &str) -> String {
        let (mut state, is_gitlab) = (self.state.lock().unwrap(), path.starts_with("/api/v4/"));
        let record = |it: &Hosted| self.record(it, is_gitlab);
        match Vec::from_iter(path.split('/').skip(3))[..] {
            ["orgs", "team", "repos"] | ["groups", "team", "projects"] => {
                let page = query.split('&').find_map(|it| it.strip_prefix("page=")?.parse().ok()).unwrap_or(1);
                if let Some(refusal) = state.refusals.pop_front_if(|_| page == 2) {
                    return format!("{refusal}\r\n\r\n{{\"message\": \"no\"}}");
                }
                let has_subgroups = query.contains("include_subgroups=true");
                let listed = state.repositories.iter().filter(|it| !it.is_skipped && it.path.starts_with("team/"));
                let all = Vec::from_iter(
                    listed.filter(|it| !is_gitlab || has_subgroups || it.path.matches('/').count() == 1).map(record),
                );
                let others =
                    String::from_iter(query.split('&').filter(|it| !it.starts_with("page=")).flat_map(|it| [it, "&"]));
                let next = format!("Link: <{}{path}?{others}page={}>; rel=\"next\"\r\n", self.url, page + 1);
                let next = if page * PAGE < all.len() { &next } else { "" };
                format!("200 OK\r\n{next}\r\n{}", json!(all.chunks(PAGE).nth(page - 1).unwrap_or_default()))
            }
            ["repositories" | "projects", id]
                if let Some(it) = state.repositories.iter().find(|it| it.id.to_string() == id) =>
            {
                format!("200 OK\r\n\r\n{}", record(it))
            }
            _ => "404 Not Found\r\n\r\n{}".to_owned(),
        }
    }

    fn record(&self, it: &Hosted, is_gitlab: bool) -> Value {
        let (url, visibility) =
            (format!("{}/{}.git", self.url, it.path), if it.is_private { "private" } else { "public" });
        let mut record = match is_gitlab {
            true => {
                json!({"path_with_namespace": it.path, "http_url_to_repo": url, "last_activity_at": "2020-01-01T00:00:00.000Z"})
            }
            false => json!({"full_name": it.path, "clone_url": url, "private": it.is_private, "fork": it.is_fork,
                "pushed_at": format!("2020-01-01T00:00:{:02}Z", it.pushes)}),
        };
        if is_gitlab && it.is_fork {
            record["forked_from_project"] = json!({"id": 99});
        }
        let common =
            json!({"id": it.id, "visibility": visibility, "archived": it.is_archived, "default_branch": "main"});
        record.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        record
    }
}
