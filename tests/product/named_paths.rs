//! A path leads to the right tree and the right file, or the answer says why it was not searched.

use serde_json::json;

use crate::harness::Scratch;
use crate::mcp_session::{Piped, Session};

/// `p`, with a work tree or clone at `.worktrees/w` that defines `boil` on another line.
fn with_nested_tree(command: &[&str], gitignore: &str) -> Scratch {
    let p = Scratch::repository();
    let user = "int cook(void) { return boil(); }\n";
    p.commit_files("Start", &[(".gitignore", gitignore), ("a.c", "int boil(void) { return 1; }\n"), ("b.c", user)]);
    p.git(&[command, &[".worktrees/w"]].concat());
    p.write(".worktrees/w/a.c", "\nint boil(void) { return 2; }\n");
    p
}

#[test]
fn a_nested_work_tree_answers_for_itself_whichever_is_indexed_first() {
    for (command, gitignore) in
        [(&["worktree", "add"], ".worktrees/\n"), (&["clone", "."], ".worktrees/\n"), (&["worktree", "add"], "")]
    {
        for first in [".", ".worktrees/w"] {
            let p = with_nested_tree(command, gitignore);
            p.run_in(first, &["grep", "boil"]).ok();
            for args in [&["grep", "return [12]"][..], &["search", "defs:boil"], &["def", "b.c:1:boil"]] {
                assert_eq!(p.run_in(".worktrees/w", args).ok().out, "a.c:2:int boil(void) { return 2; }\n");
            }
            assert_eq!(p.places(&["grep", "return 1"]), ["a.c:1"]);
        }
    }
}

#[test]
fn a_path_into_a_nested_work_tree_is_answered_from_it() {
    for args in [&["grep", "return [12]", ".worktrees/w"][..], &["def", ".worktrees/w/b.c:1:boil"]] {
        let p = with_nested_tree(&["worktree", "add"], ".worktrees/\n");
        p.run(&["index", "."]).ok();
        let rows = p.rows(args);
        assert_eq!((rows.len(), &rows[0]["project"], &rows[0]["line"]), (1, &json!("w"), &json!(2)), "{args:?}");
    }
    for (folder, start) in [(".worktrees/w", ""), (".", ".worktrees/w/")] {
        let p = with_nested_tree(&["worktree", "add"], ".worktrees/\n");
        p.run(&["index", "."]).ok();
        let answer = Piped::start(&p, folder, &[]).call("def", json!({ "target": format!("{start}b.c:1:boil") }));
        assert!(answer.contains("return 2") && !answer.contains("return 1"), "{answer}");
    }
}

#[test]
fn a_clone_that_the_project_holds_stays_part_of_it() {
    let p = with_nested_tree(&["clone", "."], "");
    p.run(&["index", "."]).ok();
    assert_eq!(p.run_in(".worktrees/w", &["grep", "-l", "return [12]"]).out, "a.c\n../../a.c\n");
}

#[test]
fn naming_what_is_not_searched_says_why() {
    let p = Scratch::repository();
    p.write_all(&["a.c", "key.env", "build/b.c", "logs/c.log", "vendor/d.c"].map(|path| (path, "int needle;\n")));
    p.write_all(&[(".gitignore", "*.env\nbuild/\n*.log\n"), ("font.bin", "\0needle")]);
    p.run(&["index", ".", "--exclude", "vendor/"]).ok();
    let mut session = Piped::start(&p, ".", &[]);
    for (path, cause) in [
        ("key.env", "it is ignored by git"),
        ("build", "it is ignored by git"),
        ("build/b.c", "build is ignored by git"),
        ("logs", "all that it holds is ignored"),
        ("vendor", "it is excluded"),
        ("font.bin", "it is binary"),
        (".git/HEAD", ".git is version-control data"),
    ] {
        let reason = format!("p/{path} was not searched: {cause}");
        assert_eq!(p.run(&["grep", "-l", "needle", path, "a.c"]).fails_with(&reason).out, "a.c\n");
        p.run(&["outline", &format!("p/{path}")]).fails_with(&reason);
        for (tool, parameter) in [("grep", "pattern"), ("search", "query")] {
            let (Ok(said) | Err(said)) = session.try_call(tool, json!({ parameter: "needle", "path": path }));
            assert!(said.contains(&reason), "{tool}: {said}");
        }
    }
    let within = p.run_in("build", &["grep", "absent"]);
    assert!(within.status == Some(1) && within.err.contains("p/build was not searched"), "{within:?}");
}

#[test]
fn composed_and_decomposed_accents_name_the_same_file() {
    let spellings = ["caf\u{e9}/cr\u{e8}me", "cafe\u{301}/cre\u{300}me"];
    for [stored, typed] in [spellings, [spellings[1], spellings[0]]] {
        let (file, (folder, name)) = (format!("{stored}.c"), typed.split_once('/').unwrap());
        let p = Scratch::indexed(&[(&file, "int needle;\n"), ("other.c", "int needle;\n")]);
        for args in [
            &["search", &format!("needle path:{name}")][..],
            &["search", &format!("needle path:{folder}/*.c")],
            &["search", &format!("needle path:/^{folder}.{name}/")],
            &["grep", "needle", "-g", &format!("{name}.*")],
            &["grep", "needle", folder],
            &["grep", "needle", &format!("p/{typed}.c")],
            &["outline", &format!("p/{typed}.c")],
        ] {
            assert_eq!(p.places(args), [format!("{file}:1")], "{args:?}");
        }
        p.run_in(stored.split('/').next().unwrap(), &["grep", "needle", &format!("{name}.c")]).ok();

        let mut session = Piped::start(&p, ".", &[]);
        assert!(session.call("search", json!({ "query": "needle", "path": folder })).contains(&file));
        assert_eq!(session.rows("files", json!({ "query": name })), [file.as_str()]);
        let server = p.serve(&[]).settled();
        let escaped = percent_encoding::utf8_percent_encode(typed, percent_encoding::CONTROLS);
        server.get(&format!("/raw/p/{escaped}.c")).has("needle");
        assert_eq!(server.get(&format!("/api/v1/search?path=%22{escaped}%22")).json()["resultCount"], 1);
        drop(server);

        p.run(&["index", "--exclude", &format!("{folder}/")]).ok();
        assert_eq!(p.search("needle"), ["other.c:1"]);
    }
}
