//! Projects with `readers`, and how a server knows its callers.

use std::fs;

use crate::harness::{Scratch, Server, eventually};

pub const ACCESS: &str = r#"
[access]
user_header = "X-Forwarded-User"
trusted_proxies = ["127.0.0.0/8"]
tokens = { ci = "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08" }
teams = { staff = ["ana"] }
"#;

pub const PROJECTS: &str = r#"
[projects.p]
path = "p"

[projects.skunkworks]
path = "skunkworks"
readers = ["ci", "@staff"]
"#;

/// The projects `p` and `skunkworks` share a file. The token of `ci` is `test`.
pub fn two_projects(config: &str) -> Scratch {
    let p = Scratch::new();
    p.write_all(&[
        ("a.c", "int common;\n"),
        ("../skunkworks/a.c", "int common;\n"),
        ("../skunkworks/hush.c", "int hidden_fn(void) { return common; }\n"),
        ("../config.toml", config),
    ]);
    p
}

pub fn status_for(server: &Server, header: &str, target: &str) -> u16 {
    server.get_with(target, &format!("Host: localhost\r\n{header}")).status
}

pub const SECRET: &str = "/raw/skunkworks/hush.c";

/// With the config file of [`two_projects`], once every tree has been looked at.
pub fn serve_configured(p: &Scratch, args: &[&str]) -> Server {
    p.run(&["index", "--config", "../config.toml"]).ok();
    p.serve(&[&["--config", "../config.toml"], args].concat())
}

#[test]
fn only_readers_get_in_however_they_say_who_they_are() {
    let p = two_projects(&[ACCESS, PROJECTS].concat());
    let server = serve_configured(&p, &[]);
    for (header, open, closed) in [
        ("Authorization: Bearer test", 200, 200),
        ("Authorization: bearer  test", 200, 200),
        // `anyone:test`
        ("Authorization: Basic YW55b25lOnRlc3Q=", 200, 200),
        ("X-Forwarded-User: ana", 200, 200),
        // `ana:for-the-proxy`
        ("X-Forwarded-User: ana\r\nAuthorization: Basic YW5hOmZvci10aGUtcHJveHk=", 200, 200),
        ("X-Forwarded-User: bo", 200, 404),
        ("X-Forwarded-User: @staff", 200, 404),
        ("X-Forwarded-User: ana, bo", 200, 404),
        ("X-Forwarded-User: bo\r\nX-Forwarded-User: ana", 401, 401),
        ("X-Forwarded-User: ana\r\nAuthorization: Bearer wrong", 401, 401),
        ("Authorization: Basic YW5hOmZvci10aGUtcHJveHk=", 401, 401),
        ("Authorization: Bearer", 401, 401),
        ("X-Forwarded-User:", 401, 401),
    ] {
        let statuses = ["/raw/p/a.c", SECRET].map(|target| status_for(&server, header, target));
        assert_eq!(statuses, [open, closed], "{header}");
    }
    assert!(server.get("/").headers.contains("www-authenticate: bearer"));
    assert_eq!(["/healthz", "/robots.txt", "/metrics"].map(|target| server.get(target).status), [200, 200, 401]);
}

#[test]
fn the_user_header_is_believed_only_from_a_trusted_proxy() {
    let p = two_projects(&[&ACCESS.replace("127.0.0.0/8", "10.1.2.3"), PROJECTS].concat());
    assert_eq!(status_for(&serve_configured(&p, &[]), "X-Forwarded-User: ana", SECRET), 401);
}

#[test]
fn to_anyone_else_the_site_is_just_as_if_the_project_had_never_been_added() {
    let named = "default_projects = ['skunkworks']\ngroups = { skunk-team = 'skunk*', all = '*' }\n";
    let with = two_projects(&[named, ACCESS, "anonymous = true\n", PROJECTS].concat());
    let only_open = "[projects.p]\npath = 'p'\n";
    let without = two_projects(&["groups = { all = '*' }\n", ACCESS, "anonymous = true\n", only_open].concat());
    let [with, without] = [&with, &without].map(|p| serve_configured(p, &[]).settled());
    for target in [
        "/api/search?query=common",
        "/api/search?query=hidden_fn",
        "/api/search?query=common&project=skunkworks",
        "/api/search?query=common&project=skunk-team",
        "/api/search?query=common+project:s*",
        "/api/search?query=common+project:/s/",
        "/api/search?query=path:hush",
        "/api/refs?target=common",
        "/api/files?name=hush",
        "/api/complete?term=path:hu",
        "/api/complete?term=project:s",
        "/api/v1/projects/indexed",
        "/api/v1/projects/skunkworks/files",
        "/api/v1/list?path=/skunkworks",
        "/api/v1/file/content?path=/skunkworks/hush.c",
        "/api/v1/file/defs?path=/skunkworks/hush.c",
        "/status/skunkworks",
        "/context/skunkworks/hush.c?line=1",
        "/calls?target=hidden_fn",
        "/hierarchy?target=hidden_fn",
        "/api/def?target=hidden_fn",
        "/api/def?target=skunkworks/hush.c:1:5",
        "/api/outline?target=skunkworks",
        "/xref/skunkworks/",
        "/history/skunkworks/",
        "/more/skunkworks/hush.c?query=common",
        "/refs?target=common",
        SECRET,
    ] {
        let [with, without] = [&with, &without].map(|server| server.get(target)).map(|it| (it.status, it.body));
        assert_eq!(with, without, "{target}");
    }
    for target in ["/", "/xref/p/a.c", "/search?query=common", "/search?full=common", "/status", "/xref/", "/metrics"] {
        assert!(!with.get(target).body.contains("skunk"), "{target}");
    }
    for target in [
        "/api/complete?term=hid",
        "/search?query=hiden_fn",
        "/api/v1/suggest?field=full&full=hid",
        "/api/v1/search?full=common",
    ] {
        assert!(!["skunk", "hidden_fn"].iter().any(|word| with.get(target).body.contains(word)), "{target}");
    }
    with.get("/metrics").has("symtrail_projects 1\n");
}

#[test]
fn whether_a_count_is_exact_tells_nothing_of_closed_text() {
    let p = two_projects(&[ACCESS, "anonymous = true\n", PROJECTS].concat());
    (0..30).for_each(|number| p.write(format!("{number}.c"), format!("int common; // {number}\n")));
    p.write("../skunkworks/big.txt", format!("hushed {}\n", " ".repeat(9000)).repeat(200));
    let server = serve_configured(&p, &[]).settled();
    for word in ["hushed", "absent"] {
        server.get(&format!("/api/search?query=common+OR+{word}")).has("\"total_files\":31,\"total_is_exact\":true");
    }
}

#[test]
fn readers_outlast_the_config_file_a_repair_and_cover_revisions() {
    let p = Scratch::repository();
    p.commit_files("First", &[("a.c", "int common;\n")]);
    p.write("../config.toml", "[projects.p]\npath = 'p'\nrev = ['.', 'main']\nreaders = 'ana'\n");
    p.run(&["index", "--config", "../config.toml"]).ok();
    fs::write(p.index.join("manifest"), "torn").unwrap();
    fs::write(p.index.join("settings"), "torn").unwrap();
    p.run(&["index", "."]).ok();
    assert_eq!(p.places(&["search", "--project", "*", "common"]), ["a.c:1", "a.c:1"]);
    assert!(p.run(&["status"]).out.contains("readers: ana"));

    let server = p.serve(&[]);
    assert_eq!(["/raw/p/a.c", "/raw/p@main/a.c"].map(|target| server.get(target).status), [404, 404]);
    p.write("../config.toml", "[projects.p]\npath = 'p'\nrev = ['.', 'main']\n");
    p.run(&["index", "--config", "../config.toml"]).ok();
    eventually(|| server.get("/raw/p@main/a.c").status, 200);
    assert!(server.said().contains("p has readers and there is no [access] table"));
}

#[test]
fn a_folder_of_a_source_root_is_closed_by_its_name_alone() {
    let p = two_projects("source_root = '.'\n[projects.skunkworks]\nreaders = 'ana'\n");
    let server = serve_configured(&p, &[]).settled();
    assert_eq!([SECRET, "/raw/p/a.c"].map(|target| server.get(target).status), [404, 200]);
    p.write("../config.toml", "[projects.skunkworks]\nreaders = 'ana'\n");
    p.run(&["index", "--config", "../config.toml"]).fails_with("[projects.skunkworks] needs a `path`");
}

#[test]
fn an_edit_that_closes_a_project_and_lets_strangers_in_never_shows_it_to_them() {
    let p = two_projects(&[ACCESS, &PROJECTS.replace("readers", "# readers")].concat());
    let server = serve_configured(&p, &[]);
    p.write("../config.toml", [ACCESS, "anonymous = true\n", PROJECTS].concat());
    let mut statuses = std::iter::repeat_with(|| server.get(SECRET).status).take(1_000_000);
    assert_eq!(statuses.find(|status| *status != 401), Some(404));
}

#[test]
fn a_missing_folder_stops_no_server_and_its_path_is_told_only_to_those_who_may_read_everything() {
    let p =
        two_projects(&[ACCESS, "anonymous = true\n", PROJECTS, "[projects.disk]\npath = 'mounted/disk'\n"].concat());
    p.write("../mounted/disk/d.c", "int common;\n");
    p.run(&["index", "--config", "../config.toml"]).ok();
    fs::remove_dir_all(p.tree.join("../mounted")).unwrap();
    let server = p.serve(&["--config", "../config.toml"]).settled();
    let told = |header: &str| server.get_with("/api/search?query=common", &format!("Host: localhost{header}"));
    told("\r\nX-Forwarded-User: ana").has("mounted/disk").has("d.c");
    assert!(!told("").has("project disk may be out of date").body.contains("mounted/"));
}

#[test]
fn a_mistake_in_the_rules_is_an_error_that_names_it() {
    for (config, message) in [
        (PROJECTS.replace("readers", "reader"), "unknown field `reader`"),
        (ACCESS.replace("teams", "team"), "unknown field `team`"),
        ([&ACCESS.replace("staff", "stuff"), PROJECTS].concat(), "[access] has no team staff"),
        (ACCESS.replace("127.0.0.0/8", "localhost"), "`localhost` is not an IP address"),
        (ACCESS.replace("sha256:", ""), "the token of ci is not `sha256:`"),
        (ACCESS.replace("[\"ana\"]", "[\"@all\"]"), "`@all` cannot name a user"),
        (ACCESS.replace("X-Forwarded-User", "X User"), "cannot name a header"),
    ] {
        two_projects(&config).run(&["serve", "--listen", "0", "--config", "../config.toml"]).fails_with(message);
    }
}

#[test]
fn a_new_token_lets_its_user_in() {
    let p = two_projects("");
    let [first, second] = [(); 2].map(|()| p.run(&["token", "zoë.b"]).ok().out);
    assert_ne!(first, second);
    let (token, line) = first.split_once('\n').unwrap();
    p.write("../config.toml", ["[access.tokens]\n", line, &PROJECTS.replace("\"ci\", \"@staff\"", "'zoë.b'")].concat());
    let server = serve_configured(&p, &[]);
    assert_eq!(status_for(&server, &format!("Authorization: Bearer {token}"), SECRET), 200);
    p.run(&["token", "@staff"]).fails_with("cannot name a user");
}
