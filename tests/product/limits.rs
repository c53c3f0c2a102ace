//! The rows of `docs/limits.md` that are quick to reach, each at its limit and just past it, with little memory and
//! processor time. Passing either would end the process by a signal, and so fail the test.

use std::process::Command;

use crate::harness::{BINARY, Ran, Scratch, Server};

/// Makes an input of a given size.
type OfSize = fn(usize) -> String;

fn confined(p: &Scratch, args: &[&str]) -> Command {
    let mut shell = p.program("sh");
    shell.args(["-c", r#"ulimit -v 2000000 && ulimit -t 60 && exec "$@""#, "sh", BINARY]).args(args);
    // Each thread reserves address space, so the limit would otherwise depend on the number of cores.
    shell.envs(["RAYON_NUM_THREADS", "TOKIO_WORKER_THREADS", "MALLOC_ARENA_MAX"].map(|name| (name, "2")));
    shell
}

fn run(p: &Scratch, args: &[&str]) -> Ran {
    Ran::of(&mut confined(p, args))
}

fn nested(open: &str, inner: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + inner + &close.repeat(levels)
}

#[test]
fn queries_and_patterns() {
    let p = Scratch::indexed(&[("a.c", "int needle;\n")]);
    let rows: [(&str, usize, OfSize); 6] = [
        ("search", 16 << 10, |bytes| format!("needle OR {}", "x".repeat(bytes - 10))),
        ("search", 256, |terms| (1..terms).fold("needle".to_owned(), |query, n| format!("{query} OR x{n}"))),
        ("search", 32, |levels| nested("(int ", "needle", ")", levels)),
        ("search", 256, |wildcards| format!("full:needl? OR refs:x{}", "?".repeat(wildcards - 1))),
        ("grep", 100, |levels| nested("(", "n", ")", levels)),
        ("def", 16 << 10, |bytes| "x".repeat(bytes)),
    ];
    for (command, limit, argument) in rows {
        assert_eq!(run(&p, &[command, &argument(limit)]).status, Some((command == "def").into()), "{command} {limit}");
        run(&p, &[command, &argument(limit + 1)]).fails_with(&limit.to_string());
    }
    // The system allows no single argument of that size.
    let part = "x".repeat(100_000);
    run(&p, &["grep", "-e", "needle", "-e", &part, "-e", &part]).ok();
    run(&p, &["grep", "-e", &part, "-e", &part, "-e", &part]).fails_with("over the limit of 262144 bytes");
    run(&p, &["grep", r"\w{1000}{1000}"]).fails_with("the regex is too big");
    run(&p, &["search", r"/\w{3}/ OR /\w{40}/"]).ok();
    run(&p, &["search", &[r"/\w{500}/"; 200].join(" OR ")]).fails_with("the regexes are too big");
}

#[test]
fn a_qualified_name_of_very_many_parts() {
    let p = Scratch::indexed(&[(
        "a.php",
        &format!("<?php\nuse {}Last;\nclass Kitchen {{}}\n", "Kitchen\\".repeat(40_000)),
    )]);
    assert!(run(&p, &["refs", "a.php:3:Kitchen"]).ok().out.starts_with("a.php:3:class Kitchen {}\n"));
}

#[test]
fn folders_within_folders() {
    let p = Scratch::new();
    p.write("d/".repeat(128) + "deep.c", "needle\n");
    run(&p, &["index", "."]).ok();
    p.write("d/".repeat(129) + "deeper.c", "needle\n");
    let ran = run(&p, &["grep", "-l", "needle"]).fails_with("more than 128 folders deep");
    assert_eq!(ran.out, "d/".repeat(128) + "deep.c\n");
}

#[test]
fn a_slow_regex_on_one_long_line_keeps_to_the_time_limit() {
    let p = Scratch::new();
    let letter = |at: u64| if at.wrapping_mul(at).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 63 == 0 { 'a' } else { 'b' };
    // Without it the index would know that nothing matches.
    let decoy = "ab".repeat(100) + "0\n";
    p.write("long.txt", (0..2_000_000).map(letter).collect::<String>() + " é needle7 " + &decoy);
    run(&p, &["index", "."]).ok();
    for (command, pattern) in [("grep", "[ab]*a[ab]{4000}[0-9]"), ("search", "/[ab]*a[ab]{4000}[0-9]/")] {
        run(&p, &[command, "--timeout", "0.3", pattern]).fails_with("stopped at its time limit");
    }
    assert_eq!(run(&p, &["grep", "-o", r"needle[a-z0-9]{1,99}\b"]).ok().out, "long.txt:1:needle7\n");
}

#[test]
fn source_that_nests_past_every_limit_is_searched_and_answered() {
    const LEVELS: usize = 20_000;
    let p = Scratch::new();
    let files = [
        ("a.cpp", format!("int needle;\nint f() {{ return {}; }}\n", nested("(", "needle", ")", LEVELS))),
        ("b.cpp", format!("int needle;\n{}\n", nested("namespace n { ", "int x = needle;", "}", LEVELS))),
        ("c.py", format!("needle = 1\nx = {}\n", nested("[", "needle", "]", LEVELS))),
        ("d.td", format!("def needle;\ndef X {{ dag d = {}; }}\n", nested("(op ", "needle", ")", LEVELS))),
    ];
    files.iter().for_each(|(path, text)| p.write(path, text));
    run(&p, &["index", "."]).ok();
    assert!(run(&p, &["status"]).ok().out.contains("parsed only in part"));
    for (path, _) in files {
        assert!(run(&p, &["def", &format!("{path}:2:needle")]).ok().out.contains(&format!("{path}:1:")), "{path}");
    }
}

#[test]
fn a_record_that_lies_past_a_limit_is_not_said_to_be_missing() {
    let chain = |defms: usize| {
        let links: String = (1..defms).map(|n| format!("multiclass M{n} {{ defm a : M{}; }} ", n - 1)).collect();
        format!("multiclass M0 {{ def z; }} {links}\ndefm X : M{};\n", defms - 1)
    };
    let p = Scratch::indexed(&[("under/a.td", &chain(64)), ("past/a.td", &chain(65))]);
    run(&p, &["record", "under/a.td:2:X"]).ok();
    run(&p, &["record", "past/a.td:2:X"]).fails_with("met the limit on depth");
}

#[test]
fn what_one_request_may_ask_for() {
    let p = Scratch::repository();
    p.commit_files("Add", &[("a.txt", &"needle\n".repeat(2000))]);
    let server = Server::start(&mut confined(&p, &["serve", ".", "--listen", "0"])).settled();
    for (page, limit) in [
        ("/api/search?query=needle&files=", 10_000),
        ("/api/search?query=needle&lines=", 1000),
        ("/history/p/a.txt?n=", 1000),
        ("/api/complete?term=nee&limit=", 100),
        ("/api/files?name=a&limit=", 1000),
    ] {
        assert_eq!([limit, limit + 1].map(|asked| server.get(&format!("{page}{asked}")).status), [200, 400], "{page}");
    }
    let pages: [(usize, OfSize); 4] = [
        (1024, |bytes| format!("/api/complete?term={}", "n".repeat(bytes))),
        (1024, |bytes| format!("/api/files?name={}", "a".repeat(bytes))),
        (16, |words| format!("/api/files?name={}", vec!["a"; words].join("+"))),
        (256, |tokens| format!("/api/v1/search?full=%22{}%22", vec!["needle"; tokens].join("+"))),
    ];
    for (limit, page) in pages {
        assert_eq!([limit, limit + 1].map(|size| server.get(&page(size)).status), [200, 400], "{}", page(1));
    }
}

#[test]
fn a_reply_that_ends_at_its_limit_of_lines_says_where_to_go_on() {
    let p = Scratch::new();
    (0..252).for_each(|number| p.write(format!("{number}"), "x\n".repeat(1000)));
    let reply = p.serve(&["."]).settled().get("/api/search?query=x&files=300&lines=1000");
    reply.has("ask for the rest with start=250");
    assert_eq!(reply.body.matches("more_lines").count(), 250);
}
