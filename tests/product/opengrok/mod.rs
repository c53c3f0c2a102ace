//! What OpenGrok's users, bookmarks and clients can observe.

mod clients;
mod markup;
mod mirror;
mod pages;
mod queries;
mod rest;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::harness::{Reply, Scratch, Server};

const FILES: [(&str, &str); 6] = [
    ("src/main.c", "#include <stdio.h>\n/* the kettle boils */\nint main(void) { return heat(1) < 2; }\n"),
    ("src/heat.c", "int heat(int level) {\n  int steam = level;\n  return steam;\n}\n"),
    ("lib/Pot.java", "class Pot {\n  int size;\n  void heat() { kettle.boils(); }\n}\n"),
    ("lib/pot-lid.h", "struct Lid { int grip; };\n#define MASK(x) (x & 0xFF)\n"),
    ("notes.txt", "Boils\n\nthe kettle\nheater 1.5\n"),
    (".hidden", "dotted\n"),
];

/// `p` has [`FILES`], and `q` and `r` one file each. All lie under `/source`.
fn site(config: &str) -> (Scratch, Server) {
    let scratch = Scratch::new();
    scratch.write_all(&FILES);
    scratch.write_all(&[("../q/q.py", "def shared(cup): return cup\n"), ("../r/r.go", "package r\n// shared\n")]);
    let projects = ["p", "q", "r"].map(|name| format!("[projects.{name}]\npath = \"{name}\"\n")).concat();
    scratch.write("../config.toml", format!("base_path = \"/source\"\n{config}\n{projects}"));
    let server = scratch.serve(&["--config", "../config.toml"]).settled();
    (scratch, server)
}

/// Each value in `parameters` is written plainly, and they are parted by ` & `.
fn ask(server: &Server, page: &str, parameters: &str) -> Reply {
    let encoded = parameters.split(" & ").filter_map(|pair| pair.split_once('='));
    let encoded = encoded.map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC)));
    let base = server.url.splitn(4, '/').last().unwrap();
    server.get(&format!("/{base}{page}?{}", Vec::from_iter(encoded).join("&")))
}

/// What lies between each `open` and the next `close`.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split(close).next().unwrap()).collect()
}

/// The names of the files that the REST API finds, in its order.
#[track_caller]
fn found(server: &Server, parameters: &str) -> Vec<String> {
    let reply = ask(server, "api/v1/search", parameters);
    assert_eq!(reply.status, 200, "{parameters}: {}", reply.body);
    let mut paths = Vec::from_iter(reply.json()["results"].as_object().unwrap().keys().cloned());
    paths.sort_by_key(|path| reply.body.find(&format!("\"{path}\":")));
    paths.iter().map(|path| path.rsplit('/').next().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_finds(server: &Server, cases: &[(&str, &str)]) {
    for (parameters, expected) in cases {
        let mut names = found(server, parameters);
        names.sort_by_key(|name| name.to_lowercase());
        assert_eq!(names.join(" "), *expected, "{parameters}");
    }
}
