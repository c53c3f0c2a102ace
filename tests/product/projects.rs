use std::fs;

use crate::harness::{NOTHING, Scratch};

fn projects_with(p: &Scratch, args: &[&str]) -> Vec<String> {
    let out = p.run_in("..", &[&["--json", "search", "-l"], args].concat()).out;
    out.lines().map(|row| row.split('"').nth(3).unwrap().to_owned()).collect()
}

#[test]
fn a_query_covers_the_project_it_is_asked_in_or_else_all() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "needle"), ("../q/b.c", "needle")]);
    p.run(&["index", ".", "other=../q"]).ok();
    assert_eq!(p.search("needle"), ["a.c:1"]);
    assert_eq!(p.search("needle project:other"), ["b.c:1"]);
    assert_eq!(projects_with(&p, &["needle"]), ["other", "p"]);
    assert_eq!(projects_with(&p, &["needle", "--project", "o*"]), ["other"]);

    p.run(&["index", "other=."]).fails_with("project other is already");
    p.run(&["index", "a/b=."]).fails_with("cannot index a/b=.");
    p.run(&["remove", "other"]).ok();
    assert_eq!(projects_with(&p, &["needle"]), ["p"]);
    p.run(&["remove", "other"]).fails_with("no project other");
}

#[test]
fn equal_content_is_stored_once_and_goes_with_its_last_project() {
    let text: String =
        (0..20_000u64).map(|number| format!("{:x}\n", number.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
    let p = Scratch::indexed(&[("a.txt", &text)]);
    let size = || p.index_files().iter().map(|file| file.metadata().unwrap().len()).sum::<u64>();
    let once = size();
    p.write_all(&[("../q/b.txt", &text), ("../q/c.json", &text)]);
    p.run(&["index", "../q"]).ok();
    assert!(size() < once + once / 20, "{} after {once}", size());
    p.run(&["remove", "p"]).ok();
    assert_eq!(projects_with(&p, &["9e3779b97f4a7c15"]), ["q", "q"]);
    p.run(&["remove", "q"]).ok();
    assert!(size() < 1000);
    assert_eq!(p.search("9e3779b97f4a7c15"), NOTHING);
    p.run(&["index"]).ok();
}

#[test]
fn a_source_root_is_remembered_with_its_options() {
    let p = Scratch::new();
    p.write_all(&[("one/a.c", "needle"), ("two/a.c", "needle"), ("loose.c", "needle")]);
    p.run(&["index", "--source-root", ".", "--exclude", "*.log"]).ok();
    p.run(&["remove", "two"]).ok();
    p.write_all(&[("three/a.c", "needle"), ("three/b.log", "needle")]);
    p.run(&["index"]).ok();
    assert_eq!(projects_with(&p, &["needle"]), ["one", "three"]);
}

#[test]
fn a_config_file_can_say_everything() {
    let p = Scratch::new();
    p.write_all(&[("a.ipp2", "// word\nword;\n"), ("b.c", "word;\n"), ("c.md", "word\n"), ("../q/b.c", "word;\n")]);
    let config = "\u{feff}exclude = 'b.c'\r\n[types]\r\n'*.ipp2' = 'cpp'\r\n[groups]\r\nboth = ['p', 'q*']\r\n\
                  [projects.p]\r\npath = 'p'\r\ninclude = ['*.ipp2', '*.c']\r\n[projects.q]\r\npath = '~/q'\r\n";
    p.write("../symtrail.toml", config);
    p.run(&["index", "--config", "../symtrail.toml"]).ok();
    assert_eq!(p.places(&["search", "refs:word", "--project", "both"]), ["a.ipp2:2"]);

    p.write("../symtrail.toml", "[projects.p]\npath = 'p'\n");
    p.run(&["index", "--config", "../symtrail.toml"]).ok();
    assert_eq!(p.search("refs:word"), ["a.ipp2:1", "a.ipp2:2", "b.c:1", "c.md:1"]);
}

#[test]
fn a_bad_config_file_changes_nothing() {
    let p = Scratch::new();
    for (config, message) in [
        ("[projects.p]\npath = '.'\nexclud = []\n", "line 3"),
        ("exclude = 3\n", "a string or a list of strings"),
        ("[types]\n'*.x' = 'klingon'\n", "c.toml: `klingon` is not a language"),
        ("[projects.p]\npath = 'absent'\n", "cannot index"),
        ("[projects.p]\npath = ''\n", "is empty"),
        ("", "nothing to index"),
    ] {
        p.write("c.toml", config);
        p.run(&["index", "--config", "c.toml"]).fails_with(message);
    }
    assert!(!p.index.exists());
}

#[test]
fn a_build_folder_appears_under_gen_wherever_it_lies() {
    for (build, own) in [("../out", "lib"), ("out", "lib"), ("..", "gen")] {
        let p = Scratch::new();
        p.write(format!("{own}/a.c"), "int use = MADE;\n");
        for name in ["x/made.inc", "x/made.o", "build.ninja", "CMakeFiles/probe.c"] {
            p.write(format!("{build}/{name}"), "#define MADE 1\n");
        }
        p.run(&["index", ".", "--generated", build]).ok();
        let made = if own == "gen" { "gen-2/x/made.inc:1" } else { "gen/x/made.inc:1" };
        assert_eq!(p.search("MADE is:generated"), [made], "{build}");
        assert_eq!(p.places(&["def", &format!("{own}/a.c:1:MADE")]), [made]);
        assert_eq!(p.run(&["grep", "-l", "MADE", &format!("{build}/x/made.inc")]).out, format!("{build}/x/made.inc\n"));
        p.write(format!("{build}/x/made.inc"), "#define OTHER 1\n");
        assert_eq!(p.search("OTHER"), [made]);
    }
}

#[test]
fn the_database_s_folder_is_the_build_folder_unless_that_is_refused() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "int needle;"), ("../b/made.h", "int needle;"), ("../b/compile_commands.json", "[]")]);
    let (with, without) = (&["a.c:1", "gen/made.h:1"][..], &["a.c:1"][..]);
    let table = "[projects.p]\npath = 'p'\ncompile_commands = 'b/compile_commands.json'\n";
    p.write_all(&[("../default.toml", table), ("../none.toml", &format!("{table}generated = ''\n"))]);
    for (options, expected) in [
        (&[".", "--compile-commands", "../b/compile_commands.json"][..], with),
        (&["--generated", ""], without),
        (&[], without),
        (&["--config", "../default.toml"], with),
        (&["--config", "../none.toml"], without),
        (&["--generated", "../b"], with),
    ] {
        // The text is indexed although the database is empty, so this test needs no libclang.
        p.run(&[&["index"], options].concat()).fails_with("no unit");
        assert_eq!(p.search("needle"), expected, "{options:?}");
    }
}

#[test]
fn a_folder_of_other_files_is_not_taken_for_a_damaged_index() {
    let p = Scratch::new();
    p.write("../index/manifest", "mine");
    p.run(&["index", "."]).fails_with("manifest is not part of an index");
    assert_eq!(fs::read_to_string(p.index.join("manifest")).unwrap(), "mine");
}

#[test]
fn an_index_in_a_source_root_is_no_project_and_namesakes_take_numbers() {
    let p = Scratch::new();
    p.write_all(&[("a/lib/x.c", "needle"), ("b/lib/x.c", "needle")]);
    p.run(&["index", "--source-root", ".."]).ok();
    p.run(&["index", "a/lib", "b/lib"]).ok();
    p.run(&["index"]).ok();
    assert_eq!(p.rows(&["status"]).iter().map(|row| row["project"].clone()).collect::<Vec<_>>(), ["lib", "lib-2", "p"]);
}
