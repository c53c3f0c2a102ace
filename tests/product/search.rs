use serde_json::json;

use crate::harness::{NOTHING, Scratch};

#[test]
fn each_form_of_the_query_language_finds_its_lines() {
    let source = "p->next;\nint max_depth = 1;\nWidget w;\nwidget v;\n// shade here\nputs(\"shade\");\nshade(2);\n";
    let p = Scratch::indexed(&[
        ("src/a.cpp", source),
        ("test/b.ll", "; RUN: llc -O2\n; CHECK: %rs[0-9]+ %shade1 0x1F shade\n"),
    ]);
    for (query, expected) in [
        ("->next", &["src/a.cpp:1"][..]),
        ("x_dep", &["src/a.cpp:2"]),
        ("\"depth = 1\"", &["src/a.cpp:2"]),
        (r"/next;\nint/", &["src/a.cpp:1", "src/a.cpp:2"]),
        (r"/next;\s+int/", &[]),
        ("Widget", &["src/a.cpp:3"]),
        ("Widget case:no", &["src/a.cpp:3", "src/a.cpp:4"]),
        ("full:WIDGET", &["src/a.cpp:3", "src/a.cpp:4"]),
        ("full:max", &[]),
        ("refs:shade", &["src/a.cpp:7", "test/b.ll:2"]),
        ("refs:rs refs:x1F", &["test/b.ll:2"]),
        ("refs:int", &[]),
        ("refs:*_dep?h", &["src/a.cpp:2"]),
        ("refs:/^ma.*h$/", &["src/a.cpp:2"]),
        ("shade in:string", &["src/a.cpp:6"]),
        ("shade in:comment -is:test", &["src/a.cpp:5"]),
        ("shade lang:llvm", &["test/b.ll:2"]),
        ("(Widget absent) OR max_depth", &["src/a.cpp:2"]),
        ("-O2", &["test/b.ll:1"]),
        ("path:*.ll", &["test/b.ll"]),
        ("NOT Widget", &["test/b.ll"]),
    ] {
        assert_eq!(p.search(query), expected, "{query}");
    }
}

#[test]
fn whole_words_exact_case_and_main_code_come_first() {
    let p = Scratch::indexed(&[
        ("a.c", "myKETTLE"),
        ("b.c", "mykettle"),
        ("c.c", "Kettle"),
        ("d.c", "// @generated\nkettle"),
        ("tests/e.c", "kettle"),
        ("z.c", "kettles\nkettle"),
    ]);
    assert_eq!(p.places(&["search", "-l", "kettle"]), ["z.c", "tests/e.c", "d.c", "c.c", "b.c", "a.c"]);
}

#[test]
fn a_row_has_the_first_column_and_a_long_line_is_cut() {
    let long = format!("{} tail {}", "é".repeat(5000), "x".repeat(5000));
    let p = Scratch::indexed(&[("a.txt", "é two one two\n"), ("long.txt", &long)]);
    let expected = json!({"project": "p", "path": "a.txt", "line": 1, "column": 4, "text": "é two one two"});
    assert_eq!(p.rows(&["search", "one two"]), [expected]);

    let row = &p.rows(&["search", "tail"])[0];
    let text = row["text"].as_str().unwrap();
    assert_eq!((&row["column"], &row["clipped"], text.chars().count()), (&json!(10_002), &json!(true), 2000));
    assert!(text.starts_with('…') && text.ends_with('…') && text.contains(" tail "));
    assert_eq!(p.rows(&["grep", "tail"])[0]["text"], long);
}

/// The vocabulary is so big that the blocks with an `e` are not looked up.
#[test]
fn a_whole_word_of_one_letter_still_brings_every_line_with_that_letter() {
    let words: String = (0..140_000).map(|number| format!("e{number}\n")).collect();
    let p = Scratch::indexed(&[("a.txt", &format!("e\n{}tea\n", "-\n".repeat(20_000))), ("b.txt", &words)]);
    let page = p.serve(&[]).settled().get("/api/search?query=e&files=1").json();
    let lines: Vec<_> = page["files"][0]["lines"].as_array().unwrap().iter().map(|line| &line["line"]).collect();
    assert_eq!(lines, [1, 20_002]);
}

#[test]
fn a_word_that_excludes_is_pointed_out() {
    let p = Scratch::indexed(&[("a.ll", "; RUN: llc -verify\n")]);
    let ran = p.run(&["search", "llc -verify"]);
    assert_eq!(ran.status, Some(1));
    assert!(ran.err.contains(r#"llc "-verify""#), "{ran:?}");
    assert_eq!(p.search(r#"llc "-verify""#), ["a.ll:1"]);
}

#[test]
fn bad_queries_name_their_cause() {
    let p = Scratch::indexed(&[("a.c", "a\n")]);
    p.run(&["search", "/a(b/"]).fails_with("unclosed group\n    a(b\n     ^");
    p.run(&["search", "a lang:klingon"]).fails_with("`klingon` is not a language");
    p.run(&["search", "a project:q"]).fails_with("no project q; the projects are p");
    p.run(&["search", "refs:a.b"]).fails_with("one identifier");
    assert_eq!(p.search("absent"), NOTHING);
}

#[test]
fn a_search_past_its_time_limit_says_that_it_is_incomplete() {
    let p = Scratch::indexed(&[("a.c", "needle\n")]);
    p.run(&["search", "--timeout", "0.000000001", "needle"]).fails_with("stopped at its time limit");
    p.run(&["grep", "--timeout", "0.000000001", "needle"]).fails_with("stopped at its time limit");
}

/// Quadratic work on this line would run into the time limit.
#[test]
fn refused_matches_in_one_long_token_are_passed_over_at_once() {
    let p = Scratch::indexed(&[("a.c", &format!("char *k = \"{}\", ab; // ab\n", "ab".repeat(200_000)))]);
    for (query, column) in [("refs:a*", 400_015), ("/[ab]{2,}/ in:comment", 400_022)] {
        assert_eq!(p.rows(&["search", query])[0]["column"], column, "{query}");
    }
}
