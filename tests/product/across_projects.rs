//! Imports that lead from one project into another, and the reasons that an empty answer gives.

use std::fs;

use crate::access::{ACCESS, serve_configured};
use crate::harness::Scratch;

/// One language's library, the file that uses it, and the manifests of both.
struct Pair {
    /// Its last line defines `light`.
    library: (&'static str, &'static str),
    /// Its last line calls `light`.
    user: (&'static str, &'static str),
    /// `VERSION` stands for the library's own.
    manifest: (&'static str, &'static str),
    /// It asks for version 1.
    requirement: &'static str,
}

const PAIRS: [Pair; 5] = [
    Pair {
        library: ("stove.go", "package stove\nfunc light() {}\n"),
        user: ("main.go", "package main\nimport \"example.com/stove\"\nfunc main() { stove.light() }\n"),
        manifest: ("go.mod", "module example.com/stove\n"),
        requirement: "module example.com/app\nrequire example.com/stove v1.0.0\n",
    },
    Pair {
        library: ("src/lib.rs", "pub fn light() {}\n"),
        user: ("src/main.rs", "fn main() { stove::light() }\n"),
        manifest: ("Cargo.toml", "[package]\nname = \"stove\"\nversion = \"VERSION\"\n"),
        requirement: "[package]\nname = \"app\"\n[dependencies]\nstove = \"1\"\n",
    },
    Pair {
        library: ("src/index.ts", "export function light() {}\n"),
        user: ("main.ts", "import * as stove from 'stove';\nstove.light();\n"),
        manifest: ("package.json", r#"{ "name": "stove", "version": "VERSION", "main": "dist/index.js" }"#),
        requirement: r#"{ "dependencies": { "stove": "^1.0.0" } }"#,
    },
    Pair {
        library: ("stove/__init__.py", "def light(): pass\n"),
        user: ("main.py", "import stove\nstove.light()\n"),
        manifest: ("pyproject.toml", "[project]\nname = \"Stove\"\nversion = \"VERSION\"\n"),
        requirement: "[project]\ndependencies = [\"stove[gas] == 1.0.0\"]\n",
    },
    Pair {
        library: ("Stove.java", "package org.stove;\npublic class Stove { public static void light() {} }\n"),
        user: ("Main.java", "import org.stove.Stove;\nclass Main { void f() { Stove.light(); } }\n"),
        manifest: ("pom.xml", "<project><artifactId>stove</artifactId><version>VERSION</version></project>"),
        requirement: "<project><properties><v>1.0.0</v></properties><dependencies><dependency>\
                      <artifactId>stove</artifactId><version>${v}</version></dependency></dependencies></project>",
    },
];

impl Pair {
    fn write_user(&self, p: &Scratch) {
        p.write(format!("../app/{}", self.user.0), self.user.1);
        p.write(format!("../app/{}", self.manifest.0), self.requirement);
    }
}

fn last_line(project: &str, (path, text): (&str, &str)) -> String {
    format!("{project}/{path}:{}", text.lines().count())
}

/// The project, the path and the line of each row.
fn rows(p: &Scratch, question: &str, target: &str) -> Vec<String> {
    let ran = p.run_in("..", &[question, "--json", target]);
    let place = |line| {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{}/{}", row["project"].as_str().unwrap(), crate::harness::place(&row))
    };
    ran.out.lines().map(place).collect()
}

#[test]
fn an_import_leads_to_the_revision_that_is_asked_for_and_callers_come_back() {
    for pair in &PAIRS {
        let p = Scratch::repository();
        for version in ["0.9.0", "1.0.0", "2.0.0"] {
            let manifest = pair.manifest.1.replace("VERSION", version);
            p.commit_files(version, &[pair.library, (pair.manifest.0, &manifest), ("version", version)]);
            p.git(&["tag", &format!("v{version}")]);
        }
        pair.write_user(&p);
        p.run(&["index", "stove=.", "--rev", "v*"]).ok();
        p.run(&["index", "../app"]).ok();

        let (call, definition) = (last_line("app", pair.user), last_line("stove@v1.0.0", pair.library));
        assert_eq!(rows(&p, "def", &format!("{call}:light")), [&*definition]);
        assert_eq!(rows(&p, "callers", &format!("{definition}:light")), [&*call]);
        assert_eq!(rows(&p, "callers", &format!("{}:light", last_line("stove@v2.0.0", pair.library))), [""; 0]);
        assert_eq!(rows(&p, "callers", "light"), [&*call]);
    }
}

#[test]
fn a_dependant_is_brought_up_to_date_and_only_it_is_guessed_in() {
    let (p, pair) = (Scratch::new(), &PAIRS[3]);
    p.write(pair.library.0, "class Stove:\n    def light(self): pass\n");
    p.write_all(&[("../app/main.py", "pass\n"), ("../other/main.py", "def f(it): it.light()\n")]);
    p.run(&["index", ".", "../app", "../other"]).ok();
    fs::write(p.tree.join("../app/main.py"), "import stove\ndef f(it): it.light()\n").unwrap();
    assert_eq!(rows(&p, "callers", "p/stove/__init__.py:2:light"), ["app/main.py:2"]);
}

#[test]
fn a_closed_project_is_in_no_answer_for_others() {
    let (p, pair) = (Scratch::new(), &PAIRS[0]);
    p.write_all(&[pair.library, pair.manifest]);
    pair.write_user(&p);
    for (closed, question, target) in [("app", "callers", "p/stove.go:2:light"), ("p", "def", "app/main.go:3:light")] {
        let project = |name| {
            format!(
                "[projects.{name}]\npath = \"{name}\"\n{}\n",
                if name == closed { "readers = [\"ci\"]" } else { "" }
            )
        };
        p.write("../config.toml", [ACCESS.to_owned(), project("p"), project("app")].concat());
        let server = serve_configured(&p, &[]);
        let count = |header: &str| {
            let reply =
                server.get_with(&format!("/api/{question}?target={target}"), &format!("Host: localhost\r\n{header}"));
            reply.json()["results"].as_array().unwrap().len()
        };
        assert_eq!((count("Authorization: Bearer test"), count("X-Forwarded-User: bo")), (1, 0), "{question}");
    }
}

#[test]
fn an_empty_answer_says_why() {
    let p = Scratch::indexed(&[
        ("a.py", "import os\ndef lonely(): pass\nos.getcwd()\nlost\ndef f(it): it.append(1)\n"),
        ("b.py", "class Shelf:\n    def append(self): pass\n"),
        ("c.txt", "whatever\n"),
    ]);
    for (question, target, status, reason) in [
        ("callers", "a.py:2:lonely", 1, "Nothing calls `lonely`"),
        ("def", "a.py:3:getcwd", 1, "`getcwd` is defined in a library"),
        ("def", "c.txt:1:whatever", 1, "has no rules"),
        ("def", "nowhere", 1, "No definition of `nowhere` is indexed"),
        ("def", "a.py:5:append", 2, "incomplete: `append` could not be followed"),
    ] {
        let ran = p.run(&[question, target]);
        assert!(ran.out.is_empty() && ran.status == Some(status) && ran.err.contains(reason), "{ran:?}");
    }
}

#[test]
fn a_malformed_manifest_is_named() {
    let p =
        Scratch::indexed(&[("package.json", "{ \"name\": "), ("a.ts", "import { light } from 'stove';\nlight();\n")]);
    let ran = p.run(&["def", "a.ts:2:light"]);
    assert!(ran.err.contains("`package.json` could not be read"), "{ran:?}");
}

#[test]
fn vendored_code_ranks_last() {
    let p = Scratch::indexed(&[("a/vendor/a.go", "package a\nfunc Boil() {}\n"), ("z_test.go", "// Boil\n")]);
    assert_eq!(p.search("Boil"), ["z_test.go:1", "a/vendor/a.go:2"]);
    assert_eq!(p.search("Boil is:vendored"), ["a/vendor/a.go:2"]);
}

#[test]
fn a_guess_reaches_the_projects_that_are_imported() {
    let p = Scratch::new();
    p.write("Stove.java", "package org.stove;\npublic class Stove { public void light() {} }\n");
    p.write("../other/Lamp.java", "package org.lamp;\npublic class Lamp { public void light() {} }\n");
    p.write("../app/Main.java", "import org.stove.Stove;\nclass Main { void f() { unknown().light(); } }\n");
    p.run(&["index", ".", "../other", "../app"]).ok();
    let found = rows(&p, "def", "app/Main.java:2:light");
    assert!(matches!(&found[..], [only] if only.ends_with("/Stove.java:2")), "{found:?}");
}
