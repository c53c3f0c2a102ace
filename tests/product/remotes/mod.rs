//! Repositories that symtrail fetches itself.

mod gitea;
mod stand_in;

use serde_json::json;

use self::stand_in::{Hosted, StandIn, TOKEN};
use crate::harness::{NOTHING, Ran, Scratch, eventually, files_below};

fn hosted(id: u64, path: &str) -> Hosted {
    Hosted { id, path: path.to_owned(), ..Hosted::default() }
}

/// A host with the repositories `a`, `b` and `c`, and a config file for it that ends with `more`.
fn team(kind: &str, more: &str) -> (Scratch, StandIn) {
    let p = Scratch::new();
    let host = StandIn::start(&p);
    [(1, "team/a"), (2, "team/b"), (3, "team/c")].into_iter().for_each(|(id, path)| host.add(&p, hosted(id, path)));
    p.write("../token", format!("\u{feff}{TOKEN}\r\n"));
    configure(&p, &host, kind, more);
    (p, host)
}

fn configure(p: &Scratch, host: &StandIn, kind: &str, more: &str) {
    p.write(
        "../c.toml",
        format!(
            "[[remotes]]\nhost = \"{kind}\"\nurl = \"{}\"\nowner = \"team\"\ntoken_file = \"token\"\n{more}",
            host.url
        ),
    );
}

fn index(p: &Scratch) -> Ran {
    p.run(&["index", "--config", "../c.toml"])
}

/// Each line of every project, as `PROJECT:TEXT`, even if the answer is incomplete.
fn contents(p: &Scratch) -> Vec<String> {
    let rows = p.run(&["--json", "grep", "int"]).out;
    let rows = rows.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    rows.map(|row| format!("{}:{}", row["project"].as_str().unwrap(), row["text"].as_str().unwrap())).collect()
}

#[test]
fn a_url_is_fetched_by_index_and_never_by_a_query() {
    let p = Scratch::repository();
    p.commit_files("start", &[("a.c", "int first;\n")]);
    p.git(&["tag", "v1"]);
    let url = format!("file://{}", p.tree.display());
    let run = |args: &[&str]| p.run_in("..", args);
    run(&["index", &url, "--rev", "v*"]).ok();
    assert_eq!(run(&["grep", "int"]).out, "p/a.c:1:int first;\np@v1/a.c:1:int first;\n");
    p.git(&["switch", "--create", "trunk"]);
    p.commit_files("mend the kettle", &[("a.c", "int second;\n")]);
    assert_eq!(run(&["grep", "second"]).status, Some(1));
    p.write("../index/mirrors/unused", "");
    files_below(&p.index.join("mirrors"))
        .iter()
        .filter(|it| it.ends_with("HEAD"))
        .for_each(|it| p.write(it.with_extension("lock"), ""));
    run(&["index"]).ok();
    assert_eq!(run(&["search", "second hist:kettle", "--json"]).ok().out.lines().count(), 1);

    std::fs::rename(&p.tree, p.root.join("away")).unwrap();
    p.run(&["index"]).fails_with("cannot fetch file://");
    assert_eq!(p.run(&["grep", "second"]).fails_with("may be out of date").out, "p/a.c:1:int second;\n");
    p.run(&["remove", "p"]).ok();
    assert_eq!(files_below(&p.index.join("mirrors")).len(), 1);
}

#[test]
fn a_url_with_a_secret_or_an_odd_scheme_is_refused_without_being_repeated() {
    let p = Scratch::new();
    for url in
        ["https://ana:hunter2@127.0.0.1:1/a.git", "https://hunter2hunter2hunter2hunter2@127.0.0.1:1/a", "ext://hunter2"]
    {
        assert!(!p.run(&["index", url]).fails_with("URL").err.contains("hunter2"));
    }
    assert!(!p.index.exists());
}

#[test]
fn serve_takes_a_url() {
    let p = Scratch::repository();
    p.commit_files("start", &[("a.c", "int first;\n")]);
    let server = p.serve(&[&format!("soup=file://{}", p.tree.display())]);
    eventually(|| server.found("first"), ["a.c"]);
    server.get("/history/soup/a.c").has("start");
    server.get("/status").has("Last fetch");
    server.get("/metrics").has("symtrail_fetch_failing{project=\"soup\"} 0");
}

#[test]
fn new_renamed_archived_and_deleted_repositories_are_followed() {
    for kind in ["github", "gitlab"] {
        let (p, host) = team(kind, "archived = false\nforks = false\nexclude = \"x*\"\n");
        host.add(&p, Hosted { is_fork: true, ..hosted(4, "team/fork") });
        host.add(&p, hosted(5, "team/x1"));
        index(&p).ok();
        assert_eq!(contents(&p), ["a:int in_1;", "b:int in_2;", "c:int in_3;"], "{kind}");

        host.change(1, |it| it.path = "team/b".into());
        host.change(2, |it| it.path = "team/a".into());
        host.change(3, |it| it.is_archived = true);
        host.add(&p, hosted(6, "team/d"));
        host.push(&p, 1, "int pushed;\n");
        p.run(&["index"]).ok();
        assert_eq!(contents(&p), ["a:int in_2;", "b:int pushed;", "d:int in_6;"], "{kind}");

        host.state.lock().unwrap().repositories.retain(|it| it.id != 6);
        host.change(2, |it| it.path = "other/a".into());
        index(&p).ok();
        assert_eq!(contents(&p), ["b:int pushed;"], "{kind}");
        assert_eq!(files_below(&p.index.join("mirrors")).iter().filter(|it| it.ends_with("HEAD")).count(), 1);
        let has_token =
            |file: &std::path::PathBuf| String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(TOKEN);
        assert!(!files_below(&p.index).iter().any(has_token));
        p.run(&["remove", &format!("{}/team", host.url)]).ok();
        assert_eq!(contents(&p), NOTHING);
    }
}

#[test]
fn a_round_with_no_change_asks_github_only_for_its_list() {
    let (p, host) = team("github", "");
    index(&p).ok();
    host.state.lock().unwrap().requests.clear();
    index(&p).ok();
    assert_eq!(host.state.lock().unwrap().requests.len(), 2);
}

#[test]
fn subgroups_and_hostile_names_give_distinct_projects_inside_the_index() {
    let (p, host) = team("gitlab", "");
    [(4, "team/tools/a"), (5, "team/../../../escape"), (6, "team/--upload-pack=x,y")]
        .into_iter()
        .for_each(|(id, path)| host.add(&p, hosted(id, path)));
    index(&p).fails_with("cannot fetch");
    let found = contents(&p);
    assert_eq!(
        found,
        ["--upload-pack=x_y:int in_6;", "a:int in_1;", "b:int in_2;", "c:int in_3;", "tools~a:int in_4;"]
    );
    assert!(files_below(&p.root).iter().all(|file| !file.to_str().unwrap().contains("escape")));
}

#[test]
fn a_failed_or_partial_listing_drops_nothing() {
    let (p, host) = team("github", "");
    index(&p).ok();
    let refuse =
        |refusals: &[&str]| host.state.lock().unwrap().refusals = refusals.iter().map(|it| it.to_string()).collect();
    host.change(1, |it| it.is_skipped = true);
    index(&p).ok();
    host.change(1, |it| it.is_skipped = false);
    refuse(&["429 Too Many Requests\r\nRetry-After: 1", "502 Bad Gateway"]);
    index(&p).ok();
    for (refusal, cause) in
        [("401 Unauthorized", "may have expired"), ("404 Not Found", "broke off"), ("200 OK", "cannot be read")]
    {
        refuse(&[refusal]);
        index(&p).fails_with(cause);
    }
    // The host's own clock says when its limit ends. Until then it is not asked, and git still is.
    refuse(&["403 Forbidden\r\nx-ratelimit-remaining: 0\r\nx-ratelimit-reset: 1609462800"]);
    index(&p).fails_with("rate limit ends in 3600 s");
    host.push(&p, 3, "int pushed;\n");
    host.state.lock().unwrap().requests.clear();
    index(&p).fails_with("rate limit");
    assert!(host.state.lock().unwrap().requests.iter().all(|target| target.contains(".git/")));
    assert_eq!(contents(&p), ["a:int in_1;", "b:int in_2;", "c:int pushed;"]);
    assert!(p.run(&["status"]).out.contains("the last try failed: it answered 403"));
}

#[test]
fn a_listing_past_its_limits_is_refused() {
    let (p, host) = team("github", "");
    index(&p).ok();
    // The stand-in adds a blank line and a body of its own, which here follow the reply.
    let circle = format!("200 OK\r\nLink: <{}/?page=2>; rel=\"next\"\r\nContent-Length: 2\r\n\r\n[]", host.url);
    host.state.lock().unwrap().refusals = vec![circle; 2000].into();
    index(&p).fails_with("more than 2000 pages");
    host.state.lock().unwrap().refusals = [format!("200 OK\r\n\r\n[{}", " ".repeat(64 << 20))].into();
    index(&p).fails_with("more than 64 MiB");
    assert_eq!(contents(&p), ["a:int in_1;", "b:int in_2;", "c:int in_3;"]);
}

#[test]
fn a_server_follows_its_remote_past_a_repository_that_hangs_and_keeps_private_ones_closed() {
    let access = "interval = \"1s\"\n[access]\nuser_header = \"X-Forwarded-User\"\ntrusted_proxies = \"127.0.0.1\"\n";
    let (p, host) = team("github", access);
    host.change(1, |it| it.hangs = true);
    host.change(2, |it| it.is_private = true);
    let server = p.serve(&["--config", "../c.toml"]);
    let get = |target: &str| server.get_with(target, "Host: localhost\r\nX-Forwarded-User: ana");
    eventually(|| get("/raw/c/a.c").body, "int in_3;\n");
    get("/api/search?query=int").has("project a is still being indexed");
    host.add(&p, hosted(4, "team/d"));
    eventually(|| get("/raw/d/a.c").status, 200);
    assert_eq!(get("/raw/b/a.c").status, 404);
    assert!(!get("/metrics").has("project=\"c\"").body.contains("project=\"b\""));

    configure(&p, &host, "github", &format!("{access}[projects.b]\nreaders = \"ana\"\n"));
    eventually(|| get("/raw/b/a.c").status, 200);
    host.change(3, |it| it.is_private = true);
    eventually(|| get("/raw/c/a.c").status, 404);
    assert_eq!(p.rows(&["status", "--no-refresh", "--project", "c"])[0]["readers"], json!([]));
    assert!(!server.said().contains(TOKEN));
}

#[test]
fn a_mistake_in_a_remote_is_named() {
    let (p, host) = team("github", "");
    for (more, cause) in [
        ("interval = \"soon\"", "`interval`"),
        ("token_env = \"ghp_abc\"", "not the token itself"),
        ("reader = \"ana\"", "unknown field"),
    ] {
        configure(&p, &host, "github", more);
        assert!(!index(&p).fails_with(cause).err.contains("ghp_abc"));
    }
    configure(&p, &host, "github", "");
    std::fs::remove_file(p.root.join("token")).unwrap();
    index(&p).fails_with("there is no token in");
}
