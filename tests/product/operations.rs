//! Running a server for a team.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::{fs, thread};

use crate::access::{ACCESS, PROJECTS, SECRET, serve_configured, status_for, two_projects};
#[cfg(unix)]
use crate::harness::Ran;
use crate::harness::{Scratch, Server, eventually, skip};

/// Waits until the server says something that has `words` in it, and returns all that it said until then.
pub fn hear(errors: &mut impl BufRead, words: &str) -> String {
    let mut said = String::new();
    while !said.contains(words) {
        assert_ne!(errors.read_line(&mut said).unwrap(), 0, "no `{words}` in {said}");
    }
    said
}

#[test]
fn a_new_folder_in_a_source_root_is_served() {
    let p = Scratch::new();
    p.write("one/a.c", "int common;\n");
    let server = p.serve(&["--source-root", "."]).settled();
    p.write("two/b.c", "int common;\n");
    eventually(|| server.found("common"), ["a.c", "b.c"]);

    p.run(&["remove", "one"]).ok();
    p.write("three/c.c", "int common;\n");
    eventually(|| server.found("common"), ["c.c", "b.c"]);
}

#[test]
fn requests_are_logged_and_counted_without_their_secrets() {
    let p = two_projects(&[ACCESS, PROJECTS].concat());
    let mut server = serve_configured(&p, &[]);
    let errors = &mut BufReader::new(server.process.stderr.take().unwrap());
    assert_eq!(status_for(&server, "Authorization: Bearer test", &format!("{SECRET}?access_token=test&n=1")), 200);
    assert_eq!(status_for(&server, "Authorization: Bearer testy", "/api/search?query=a%1Bb"), 401);
    let said = hear(errors, "\"status\":401");
    assert!(said.contains(r#""client":"ci","method":"GET","url":"/raw/skunkworks/hush.c?n=1","status":200"#), "{said}");
    assert!(said.contains(r#""client":"127.0.0.1""#) && !said.contains("test") && !said.contains('\x1b'), "{said}");

    let metrics = server.get_with("/metrics", "Host: localhost\r\nX-Forwarded-User: bo");
    metrics.has("symtrail_requests_total{route=\"/raw/{*path}\",status=\"200\"} 1\n");
    metrics.has("symtrail_request_seconds_count{route=\"/api/search\"} 1\n");
}

#[test]
fn a_server_that_cannot_read_its_settings_serves_nothing_and_is_unhealthy() {
    let p = Scratch::indexed(&[("a.c", "int common;\n")]);
    let server = p.serve(&["--base-path", "/source"]).settled();
    server.get("/robots.txt").has("Disallow: /");
    assert_eq!(["/healthz", "/source/healthz"].map(|target| server.get(target).status), [200, 200]);
    for name in ["settings.copy", "settings"] {
        fs::write(p.index.join(name), "torn").unwrap();
    }
    eventually(|| ["/healthz", "/source/raw/p/a.c"].map(|target| server.get(target).status), [503, 404]);
}

#[test]
fn replies_are_compressed_and_kept_only_while_they_hold() {
    let p = Scratch::indexed(&[("a.c", &"int common;\n".repeat(500))]);
    let server = p.serve(&[]).settled();
    let (plain, packed) =
        (server.get("/xref/p/a.c"), server.get_with("/xref/p/a.c", "Host: localhost\r\nAccept-Encoding: gzip"));
    assert!(packed.headers.contains("content-encoding: gzip") && packed.bytes.len() < plain.bytes.len() / 2);

    let tag = plain.headers.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    let status = || status_for(&server, &format!("If-None-Match: {tag}"), "/xref/p/a.c");
    assert_eq!(status(), 304);
    p.write("a.c", "int changed;\n".repeat(500));
    eventually(status, 200);
}

/// A tree in which [`HEAVY`] takes the whole time limit, even in a release build.
fn hard_tree() -> Scratch {
    let (p, mut state) = (Scratch::new(), 1u32);
    let mut letter = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        if state >> 31 == 0 { 'a' } else { 'b' }
    };
    let text: String = (0..200_000).map(|at| if at % 1000 == 999 { '\n' } else { letter() }).collect();
    (0..200).for_each(|number| p.write(format!("{number}.txt"), &text));
    p.write("a.c", "int common;\n");
    p.run(&["index", "."]).ok();
    p
}

const HEAVY: &str = "/api/search?query=/(?:[ab]*a[ab]{60}){3}$[ab]|(?:[ab]*a[ab]{60}){3}b{40}/";

#[test]
fn a_crowd_of_heavy_queries_is_refused_in_part_and_light_ones_are_answered() {
    let p = hard_tree();
    let server = p.serve(&[]).settled();
    let address = server.url.split('/').nth(2).unwrap();
    let crowd = 2 * thread::available_parallelism().unwrap().get().max(8);
    let ask = |_| {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "GET {HEAVY} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream
    };
    let crowd: Vec<_> = (0..crowd).map(ask).collect();
    eventually(|| server.get("/metrics").body.contains("route=\"/api/search\",status=\"503\""), true);
    eventually(|| server.found("common"), ["a.c"]);
    assert_eq!(server.get("/healthz").status, 200);

    let heads = crowd.into_iter().filter_map(|mut stream| {
        let mut head = [0; 1024];
        stream.set_nonblocking(true).unwrap();
        stream.read(&mut head).ok().map(|length| String::from_utf8_lossy(&head[..length]).into_owned())
    });
    let heads: Vec<_> = heads.collect();
    assert!(heads.iter().any(|head| head.starts_with("HTTP/1.1 503") && head.contains("retry-after: 1")), "{heads:?}");
    eventually(|| server.get("/metrics").body.contains("symtrail_slow_requests_under_way 0\n"), true);
}

#[test]
fn opengrok_clients_get_an_error_for_a_search_past_its_time_limit() {
    let p = hard_tree();
    let server = p.serve(&[]).settled();
    // `a.c` matches at once, so the answer is partial and not merely empty.
    let query = format!("type=c%20OR%20plain&query=common%20OR%20{}", HEAVY.split_once('=').unwrap().1);
    thread::scope(|threads| {
        for route in ["/api/v1/search", "/search"] {
            let (server, query) = (&server, &query);
            threads.spawn(move || assert_eq!(server.get(&format!("{route}?{query}")).has("time limit").status, 503));
        }
    });
}

#[cfg(unix)]
#[test]
fn a_stop_lets_requests_under_way_finish() {
    let p = hard_tree();
    let mut server = p.serve(&[]).settled();
    thread::scope(|threads| {
        let asking = threads.spawn(|| server.get(HEAVY));
        eventually(|| server.get("/metrics").body.contains("symtrail_slow_requests_under_way 1\n"), true);
        Ran::of(Command::new("kill").arg(server.process.id().to_string())).ok();
        asking.join().unwrap().has("time limit");
    });
    assert_eq!(server.process.wait().unwrap().code(), Some(0));
}

#[test]
fn the_nginx_example_logs_people_in_and_passes_tokens_on() {
    if Command::new("nginx").arg("-v").output().is_err() {
        return skip("nginx");
    }
    let p = two_projects(&["base_path = '/source'\nhosts = 'code.example.com'\n", ACCESS, PROJECTS].concat());
    p.write("odd #name%.c", "int odd;\n");
    let server = serve_configured(&p, &[]);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let example = include_str!("../../contrib/nginx.conf")
        .replace("127.0.0.1:7878", server.url.split('/').nth(2).unwrap())
        .replace("/etc/nginx/", "");
    let folders =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path tmp;")).concat();
    let http = format!("access_log off; {folders} server {{ listen 127.0.0.1:{port};\n{example} }}");
    p.write_all(&[
        ("../nginx.conf", &format!("daemon off; master_process off; pid pid; events {{}} http {{ {http} }}")),
        ("../symtrail.htpasswd", "ana:{PLAIN}a\nbo:{PLAIN}b\n"),
    ]);
    let process =
        Command::new("nginx").arg("-p").arg(&p.root).args(["-e", "stderr", "-c", "nginx.conf"]).spawn().unwrap();
    let nginx = Server { process, url: format!("http://127.0.0.1:{port}/") };
    eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok(), true);

    // `ana:a` and `bo:b`
    let (ana, bo) = ("Authorization: Basic YW5hOmE=", "Authorization: Basic Ym86Yg==");
    let ask = |header: &str, target: &str| {
        nginx.get_with(&format!("/source{target}"), &format!("Host: code.example.com\r\n{header}")).status
    };
    assert_eq!([ask(ana, SECRET), ask(bo, SECRET), ask(bo, "/raw/p/odd%20%23name%25.c")], [200, 404, 200]);
    assert_eq!(ask(&format!("{bo}\r\nX-Forwarded-User: ana"), SECRET), 404);
    assert_eq!(ask("X-Forwarded-User: ana", SECRET), 401);
    assert_eq!([ask("Authorization: Bearer test", SECRET), ask("Authorization: Bearer no", SECRET)], [200, 401]);
}
