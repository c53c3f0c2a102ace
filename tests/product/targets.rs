//! A target or a parameter is never read as something that was not meant.

use serde_json::json;

use crate::harness::Scratch;
use crate::mcp_session::{Piped, Session};

fn tree() -> Scratch {
    Scratch::indexed(&[
        ("include/linux/notify.h", "struct size { int h; };\n"),
        ("include/linux/lonely.h", "int lonely;\n"),
        ("other/notify.h", "int other;\n"),
        ("other/b.c", "#include \"notify.h\"\n"),
        ("src/a.c", "int h;\n#include <linux/notify.h>\nint build(struct size s) { return s.h + h; }\n"),
        ("build", "#!/bin/sh\n"),
        ("Makefile", "out/made.h:\n\ttouch $@\n"),
    ])
}

#[test]
fn a_path_stands_for_its_file_on_every_front_end() {
    let p = tree();
    let absolute = p.tree.join("include/linux/notify.h").display().to_string();
    let paths = ["include/linux/notify.h", "p/include/linux/notify.h", "<linux/notify.h>", "./include/linux/notify.h"];
    for path in paths.into_iter().chain([&*absolute]) {
        assert_eq!(p.places(&["refs", path]), ["src/a.c:2"], "{path}");
        assert_eq!(p.places(&["def", path]), ["include/linux/notify.h:1"], "{path}");
    }
    assert_eq!(p.places(&["refs", "notify.h"]), ["other/b.c:1", "src/a.c:2"]);
    assert!(p.run(&["refs", "lonely.h"]).err.contains("No include, import or build rule names `lonely.h`"));
    assert_eq!(p.run_in("src", &["refs", "../other/notify.h"]).ok().out, "../other/b.c:1:#include \"notify.h\"\n");

    let server = p.serve(&[]).settled();
    let reply = server.get("/api/refs?target=linux/notify.h").json();
    assert_eq!(json!([reply["results"].as_array().unwrap().len(), reply["results"][0]["column"]]), json!([1, 17]));
    server.get("/refs?target=linux/notify.h").has("1 result").has("is taken for the file p/include/linux/notify.h");
    let answer = Piped::start(&p, ".", &[]).call("refs", json!({ "target": "include/linux/notify.h" }));
    assert!(answer.contains(": 1 result in 1 file") && answer.contains("\nsrc/a.c\n2:17:"), "{answer}");
}

#[test]
fn what_only_looks_like_a_path_is_still_a_name() {
    let p = tree();
    assert_eq!(p.places(&["def", "build"]), ["src/a.c:3"]);
    assert_eq!(p.places(&["def", "size.h"]), ["include/linux/notify.h:1"]);
    assert_eq!(p.places(&["def", "out/made.h"]), ["Makefile:1"]);
    assert!(p.run(&["refs", "notes.build"]).ok().err.contains("No file or definition is called `notes.build`"));
}

#[test]
fn a_path_that_cannot_be_answered_for_is_an_error() {
    let p = tree();
    let server = p.serve(&[]).settled();
    let agent = &mut Piped::start(&p, ".", &[]);
    for (question, target, message) in [
        ("refs", "gone.h", "neither an indexed file nor a defined name"),
        ("def", "src/gone.h", "neither an indexed file nor a defined name"),
        ("refs", "include/linux/", "neither an indexed file nor a defined name"),
        ("refs", "gone.c:3", "lacks a column"),
        ("refs", "src/a.c:1-3", "PATH:LINE:NAME"),
        ("refs", "src/a.c(3,5)", "is no position in the file src/a.c"),
        ("callers", "src/a.c", "is a file, and not a name"),
    ] {
        assert_eq!(p.run(&[question, target]).fails_with(message).out, "");
        for route in ["", "/api"] {
            let status = server.get(&format!("{route}/{question}?target={target}")).has(message).status;
            assert!(matches!(status, 400 | 404), "{target}");
        }
        assert!(agent.try_call(question, json!({ "target": target })).unwrap_err().contains(message), "{target}");
    }
    p.run(&["refs", "src/a.c:h"]).fails_with("is no position in the file src/a.c");
    p.run(&["refs", "gone.c:3:5"]).fails_with("has no gone.c");
    for page in ["hierarchy", "calls", "record", "derived"] {
        assert_eq!(server.get(&format!("/{page}?target=notify.h")).has("is a file").status, 400, "{page}");
    }
    assert_eq!(server.get("/xref/p/src/a.c?refs=h").has("is no position").status, 400);
}

#[test]
fn every_endpoint_of_ours_refuses_a_parameter_that_it_would_ignore() {
    let p = tree();
    let server = p.serve(&[]).settled();
    let description = server.get("/api/openapi.json").json();
    let ours = description["paths"].as_object().unwrap().keys().filter(|path| !path.starts_with("/api/v1/"));
    let refused = ours.map(|path| server.get(&format!("{path}?under=src")).has("no parameter `under`").status);
    assert_eq!(Vec::from_iter(refused), [400; 20]);
    server.get("/api/refs?target=h&limit=1").has("arch, target, project, group");
    assert_eq!(server.get("/api/refs?target=h&target=build").has("`target` is given twice").status, 400);
    for address in
        ["/api/refs?target=h&project=p&project=p&group=p", "/api/outline?path=p/src", "/api/v1/search?full=h&x=1"]
    {
        assert_eq!(server.get(address).status, 200, "{address}");
    }
}
