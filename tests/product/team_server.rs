//! `--server`: the commands, answered by a running server.

use std::io::{Read, Write};

use serde_json::json;

use crate::harness::{BINARY, Ran, Scratch, Server, free_port};

fn ask(p: &Scratch, folder: &str, server: &Server, token: &str, args: &[&str]) -> Ran {
    let mut command = p.program(BINARY);
    command.current_dir(p.tree.join(folder)).env("SYMTRAIL_INDEX", p.root.join("unused"));
    Ran::of(command.env("SYMTRAIL_SERVER", &server.url).env("SYMTRAIL_TOKEN", token).args(args))
}

#[test]
fn commands_print_what_they_would_locally() {
    let p = Scratch::repository();
    p.commit_files(
        "start",
        &[
            ("src/pot.c", "#include \"../pot.h\"\nvoid boil(void) {}\nvoid cook(void) { boil(); }\n"),
            ("pot.h", "void boil(void);\n"),
        ],
    );
    p.write("../other/b.c", "void boil(void);\n");
    p.run(&["index", ".", "../other"]).ok();
    let server = p.serve(&["--base-path", "/source"]).settled();
    p.write("src/new.c", "int boil_new;\n");
    let commands = [
        "grep boil",
        "grep -c boil ..",
        "grep -C1 boil",
        "--json search boil",
        "--json search project:other",
        "search defs:absent",
        "search (",
        "def pot.c:3:boil",
        "refs boil",
        "--json callers p/pot.h:1:boil",
        "path cook boil",
        "includers ../pot.h",
        "outline .",
        "log -S cook",
        "log -n 1 pot.c",
        "blame pot.c",
        "grep boil absent.c",
    ];
    for command in commands {
        let args = Vec::from_iter(command.split(' '));
        let (remote, local) = (ask(&p, "src", &server, "", &args), p.run_in("src", &args));
        assert_eq!((remote.status, remote.out, remote.err), (local.status, local.out, local.err), "{command}");
    }
    assert_eq!(
        ask(&p, "..", &server, "", &["grep", "-l", "boil(_|.void.;)"]).ok().out,
        "other/b.c\np/pot.h\np/src/new.c\n"
    );
    assert!(!p.root.join("unused").exists());
    p.run(&["--server", &server.url, "index"]).fails_with("only a query");
    p.run(&["--server", &format!("http://127.0.0.1:{}", free_port()), "grep", "a"]).fails_with("cannot ask");
    p.run(&["--server", &format!("{}wrong", server.url), "grep", "a"]).fails_with("home page");
}

#[test]
fn a_caller_gets_only_what_they_may_read() {
    let p = Scratch::new();
    p.write_all(&[("open/a.c", "void boil(void) {}\n"), ("open/left.out", ""), ("closed/a.c", "void boil(void) {}\n")]);
    let token = p.run(&["token", "ana"]).out;
    let (token, line) = token.split_once('\n').unwrap();
    p.write(
        "../c.toml",
        format!("source_root = \"p\"\nexclude = \"*.out\"\n[projects.closed]\nreaders = []\n[access.tokens]\n{line}"),
    );
    p.run(&["index", "--config", "../c.toml"]).ok();
    let server = p.serve(&["--config", "../c.toml"]);
    assert_eq!(ask(&p, "..", &server, token, &["grep", "-l", "boil"]).ok().out, "open/a.c\n");
    ask(&p, "..", &server, token, &["blame", "closed/a.c"]).fails_with("");
    ask(&p, "..", &server, "", &["grep", "boil"]).fails_with("SYMTRAIL_TOKEN");
    let status = ask(&p, "..", &server, token, &["--json", "status"]).ok().out;
    assert!(
        ["closed\"", "left.out", p.root.to_str().unwrap()].iter().all(|secret| !status.contains(secret)),
        "{status}"
    );

    let post = |request: serde_json::Value| {
        let body =
            json!({"request": request, "only_projects": [], "checks_files": false, "time_limit": null}).to_string();
        let mut stream = std::net::TcpStream::connect(server.url.split('/').nth(2).unwrap()).unwrap();
        let (version, length) = (env!("CARGO_PKG_VERSION"), body.len());
        let headers = format!(
            "Host: localhost\r\nAuthorization: Bearer {token}\r\nsymtrail-version: {version}\r\nContent-Length: {length}"
        );
        write!(stream, "POST /api/protocol HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    let path = json!(p.tree.join("closed/a.c").into_os_string());
    let outside = json!({"Outside": {"path": path, "beside": null}});
    assert!(
        post(json!({"ListDefinitions": {"place": outside, "projects": ["open"]}})).contains("reads no file outside")
    );
    assert!(post(json!({"ReadText": {"path": path}})).contains("does not take this request"));
    assert!(post(json!({"RemoveProjects": {"names": ["open"]}})).contains("does not take this request"));
    assert!(post(json!({"Unknown": {}})).contains("only from that version"));
}
