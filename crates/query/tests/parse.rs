use symtrail_query::{Case, PathPattern, Query, Value, parse};

#[test]
fn a_stray_bracket_is_quoted_in_a_printed_group() {
    assert_eq!(parse("a f( OR b) c OR d(").unwrap().query.to_string(), r#"(a "f(") OR ("b)" c) OR d("#);
}

#[test]
fn queries_are_read_as_printed() {
    for (typed, read) in [
        ("p->n std::map foo() CHECK:", "p->n std::map foo() CHECK:"),
        ("a b OR c", "(a b) OR c"),
        ("a AND (b OR c)", "a (b OR c)"),
        ("(foo() OR bar(x))", "foo() OR bar(x)"),
        ("((a b) c)", "(a b) c"),
        ("(int)x () f( g)", "(int)x () f( g)"),
        ("a -b NOT c NOT NOT d", "a -b -c d"),
        ("NOT a", "NOT a"),
        ("-a NOT b", "NOT a NOT b"),
        ("a -(b c)", "a -(b c)"),
        ("a ->x --x -= -", "a ->x --x -= -"),
        ("a NOT ->x", "a NOT ->x"),
        ("-O2 -verify-each", r#""-O2" "-verify-each""#),
        ("OR", r#""OR""#),
        (r#""a b" "%d\n" "say \"hi\"""#, r#""a b" "%d\\n" "say \"hi\"""#),
        (r#"puts("x") "x","#, r#"puts("x") "x","#),
        (r#"("a)" OR /b\)/)"#, r#""a)" OR /b\)/"#),
        ("(/a|b/)", "/a|b/"),
        ("/a b/ /[/ ]c/", "/a b/ /[/ ]c/"),
        ("file:a lang:C++ repo:x", "path:a type:c++ project:x"),
        ("type:c,rust x", "(type:c OR type:rust) x"),
        ("refs:(a OR b) -path:*.ll", "(refs:a OR refs:b) -path:*.ll"),
        (r#"path:"a b""#, r#"path:"a b""#),
        ("a OR b case:yes", "(a case:yes) OR (b case:yes)"),
        ("(a in:comment) b -in:string", "(a in:comment) (b in:code|comment)"),
        ("x -is:test", "x -is:test"),
        ("sym:a kind:class,struct", "defs:a kind:class|struct"),
        ("kind:class -a", "-a (defs:* kind:class)"),
        ("a\u{a0}b\r\n", "a b"),
    ] {
        let query = parse(typed).unwrap().query;
        assert_eq!(query.to_string(), read, "{typed}");
        assert_eq!(parse(read).unwrap().query, query, "{typed}, printed and read again");
    }
}

#[test]
fn what_only_looks_like_syntax_is_text() {
    for typed in ["path:", "path::Path", "file://x", "/usr/bin", "//", "/*x*/", "default:x", "/", "\"\""] {
        let symtrail_query::Query::Text(term) = parse(typed).unwrap().query else { panic!("{typed}") };
        assert_eq!(term.value, Value::Bare(typed.into()));
    }
}

#[test]
fn an_excluding_word_comes_with_its_quoted_search() {
    let parsed = parse("llc -O2 -path:x -g").unwrap();
    assert_eq!(parsed.excluded_words, ["-O2", "-g"]);
    assert_eq!(parsed.with_words_quoted, r#"llc "-O2" -path:x "-g""#);
}

#[test]
fn faults_are_pointed_at() {
    let deep = format!("{}a{}", "( ".repeat(40), " )".repeat(40));
    for (typed, message) in [
        ("a (b c", "never closed; put text in quotes to search for a `(`\n    a (b c\n      ^"),
        ("a \"b", "this quote is never closed"),
        ("a OR", "missing here"),
        ("case:yes", "missing here"),
        ("a in:docs", "code, comment or string\n    a in:docs\n         ^^^^"),
        ("  ", "empty"),
        (&deep, "more than 32 deep"),
        (&"a ".repeat(300), "more than 256 terms"),
        (&"a".repeat(20_000), "the limit is 16384"),
    ] {
        let error = parse(typed).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn paths_match_as_text_glob_or_regex() {
    let bare = |text: &str| Value::Bare(text.into());
    for (value, path, expected) in [
        (bare("ib/ir"), "llvm/lib/IR/Value.cpp", true),
        (bare("Lib"), "llvm/lib/IR/Value.cpp", false),
        (bare("/lib"), "lib/a.c", true),
        (bare("/lib"), "zlib/a.c", false),
        (bare("*.c"), "lib/a.c", true),
        (bare("*.c"), "lib/a.cpp", false),
        (bare("lib/*"), "lib/deep/a.c", true),
        (bare("lib/*"), "src/lib/a.c", false),
        (bare("[id].tsx"), "pages/[id].tsx", true),
        (Value::Regex(r"^lib/.\.c$".into()), "lib/a.c", true),
    ] {
        assert_eq!(PathPattern::new(&value, Case::Smart).unwrap().matches(path.as_bytes()), expected, "{value} {path}");
    }
}

#[test]
fn a_bracket_inside_a_negated_or_named_value_does_not_close_its_group() {
    for query in [r#"a OR (-"f)x" b)"#, r#"a OR (path:"f)x" b)"#, r#"a OR (-full:/f\)x/ b)"#] {
        let Query::Or(parts) = parse(query).unwrap().query else { panic!("{query}") };
        assert!(
            matches!(&parts[1], Query::And(both) if both.len() == 2 && !both[1].to_string().contains(')')),
            "{query}"
        );
    }
}
