use symtrail_lucene::LuceneField::{self, *};
use symtrail_lucene::{Reading, parse};
use symtrail_query::{Query, TextTerm, TokenTest, Value};

#[track_caller]
fn read(field: LuceneField, value: &str) -> Reading {
    parse(&[(field, value)]).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn queries_are_echoed_as_lucene_prints_them() {
    for (field, value, echo) in [
        (Full, "a b", "+full:a +full:b"),
        (Full, "a AND b && +c", "+full:a +full:b +full:c"),
        (Full, "a and ORe a&&b", "+full:a +full:and +full:ore +(+full:a +full:& +full:& +full:b)"),
        (Full, "a OR b || c", "full:a full:b full:c"),
        (Full, "a b OR c", "(+full:a +full:b) full:c"),
        (Full, "a OR b c", "full:a (+full:b +full:c)"),
        (Full, "(a OR b) c", "+(full:a full:b) +full:c"),
        (Full, "a -b NOT c !d", "+full:a -full:b -full:c -full:d"),
        (Full, "a OR NOT b", "+full:a -full:b"),
        (Full, "a OR b -c", "+(full:a full:b) -full:c"),
        (Full, "a AND NOT b OR c", "(+full:a -full:b) full:c"),
        (Full, "a - b", "+full:a +full:- +full:b"),
        (Full, "\"Foo.bar(\"", "full:\"foo . bar (\""),
        (Full, "\"a*\" \"b\"", "+full:\"a *\" +full:b"),
        (Full, "\"a b\"~5", "full:\"a b\"~5"),
        (Full, "0xFF", "+full:0 +full:xff"),
        (Full, "1.5.2", "+full:1.5 +full:. +full:2"),
        (Full, "std::string", "+full:std +full:: +full:: +full:string"),
        (Full, r"f\(\) \u0041", "+(+full:f +full:( +full:)) +full:a"),
        (Full, "defs:A refs:(B OR C) path:\"a/B.c\"", "+defs:A +(refs:B refs:C) +path:\"a b . c\""),
        (Full, "path:lib/x type:C", "+(+path:lib +path:x) +type:c"),
        (Full, "Fo?* /A.c/", "+full:fo?* +full:/A.c/"),
        (Full, "foo~ foo~1 foobar~0.8", "+full:foo~2 +full:foo~1 +full:foobar~1"),
        (Full, "[A TO c} {* TO \"x\"]", "+full:[a TO c} +full:[* TO x]"),
        (Full, "a^4 OR (b c)^0.5", "(full:a)^4.0 (+full:b +full:c)^0.5"),
        (Full, "*:* -a", "+*:* -full:a"),
        (Definitions, "Foo::bar", "+defs:Foo +defs:bar"),
        (References, "full:FUNC", "+refs:full +refs:FUNC"),
        (Path, "/p/lib/foo-bar.c", "+path:p +path:lib +path:foo-bar +path:. +path:c"),
        (Path, ".gitignore", "path:.gitignore"),
        (Path, "/li./", "path:/li./"),
        (Path, "/src/lib/", "+path:src +path:lib"),
        (History, "\"Fix the leak.\" of", "hist:\"fix ? leak\""),
    ] {
        assert_eq!(read(field, value).echo, echo, "{value}");
    }
    assert_eq!(parse(&[(Path, "lib"), (Full, " "), (Definitions, "main")]).unwrap().echo, "+defs:main +path:lib");
}

#[test]
fn a_bad_query_names_its_cause_and_its_place() {
    for (value, cause, place) in [
        ("foo()", "group is empty", 3),
        ("a[i]", "a range is written", 1),
        ("a/b", "never closed", 1),
        ("--x", "`-` cannot stand here", 1),
        ("a \"b", "quote is never closed", 2),
        ("(a OR b", "group is never closed", 0),
        ("a) b", "`)` cannot stand here", 1),
        ("a AND", "missing", 5),
        ("OR a", "missing", 0),
        ("CHECK:", "missing", 6),
        ("~Foo", "`~` cannot stand here", 0),
        ("a~b", "only a number", 1),
        ("a~1.5", "must be whole", 0),
        ("a^", "a number must follow", 1),
        ("é\\", "nothing follows", 1),
        ("x /(a/", "`(` is never closed", 3),
        ("/[b-a]/", "backwards", 2),
        ("/a{3,2}/", "a repeat is written", 2),
        ("/<a-b>/", "a range of numbers", 1),
    ] {
        let message = parse(&[(Full, value)]).unwrap_err().to_string();
        assert!(message.starts_with("in `full`: ") && message.contains(cause), "{message}");
        assert_eq!(message.lines().last().unwrap().find('^'), Some(4 + place), "{message}");
    }
}

#[test]
fn each_limit_is_refused_just_past_it() {
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    let regex = |inner: String| format!("/{inner}/");
    for (within, past) in [
        ("a".repeat(16384), "a".repeat(16385)),
        ("a ".repeat(256), "a ".repeat(257)),
        ("a.".repeat(128), "a.".repeat(129)),
        (format!("\"{}\"", "a ".repeat(256)), format!("\"{}\"", "a ".repeat(257))),
        (nested(32), nested(33)),
        (regex(nested(100)), regex(nested(101))),
        (regex(format!("a{}", "?".repeat(100))), regex(format!("a{}", "?".repeat(101)))),
        (regex("~".repeat(100) + "a"), regex("~".repeat(101) + "a")),
    ] {
        read(Full, &within);
        assert!(parse(&[(Full, &past)]).unwrap_err().message.contains("limit"), "{past}");
    }
    assert!(test_of(&format!("*a{}", "?".repeat(20))).err().unwrap().contains("too intricate"));
}

#[test]
fn what_is_dropped_or_cannot_match_is_said() {
    for (field, value, note) in [
        (References, "lock 123", "`123` was dropped from `refs`: it holds no identifier."),
        (History, "the leak", "`the` was dropped from `hist`: such common words are not searched for."),
        (Full, "a '", "`'` was dropped from `full`: it holds no token."),
        (Full, "CHECK: add", "`CHECK:` is no field, so it matches nothing; write `CHECK\\:` to search for that text."),
        (Full, "foo.b*", "`foo.b*` must fit one token, and `foo.b` is several."),
        (Full, "foo~3", "`foo~3` was read with 2 edits, which is the most."),
        (Type, "nope", "`nope` is no type of file, so it matches nothing."),
    ] {
        assert_eq!(read(field, value).notes, [note]);
    }
    let asks_for_nothing = ["-a", "NOT a -b", "(-a)", "'", "a -b"].map(|value| read(Full, value).asks_for_nothing);
    assert_eq!(asks_for_nothing, [true, true, true, true, false]);
}

fn test_of(value: &str) -> Result<TokenTest, String> {
    let Query::Text(TextTerm { value: Value::Tokens(tokens, _), .. }) = read(Full, value).query else {
        panic!("{value}")
    };
    TokenTest::new(&tokens, true).map_err(|error| error.message)
}

#[test]
fn regexes_are_in_lucenes_dialect() {
    for (regex, matched, unmatched) in [
        ("/ab?c+(d|e)*/", "ac ABCCde", "ab xac acf"),
        ("/a{2}b{1,}c{0,1}/", "aab aabbc", "ab aabcc"),
        ("/[a-c_][^a-c]/", "ax _1", "aB dx"),
        (r"/\d[\w-]\D[^\d]/", "1axx 1-__", "1a1x 1ax1"),
        ("/^a$/", "^a$", "a"),
        ("/a.*&.*z/", "az abz", "ab bz"),
        ("/get~(op|reg)/", "get getOpc", "getOp getreg"),
        ("/@&~(.*test.*)/", "a", "mytests"),
        ("/a|#/", "a", "#"),
        ("/\"a.\"b\\./", "a.b.", "axb. a.bx"),
        ("/<01-12>/", "01 09 12", "1 00 13 012"),
    ] {
        let test = test_of(regex).unwrap();
        matched.split(' ').for_each(|token| assert!(test.accepts(token), "{regex} {token}"));
        unmatched.split(' ').for_each(|token| assert!(!test.accepts(token), "{regex} {token}"));
    }
    for (from, to) in [(0, 10), (7, 1203), (95, 105), (123, 131)] {
        let test = test_of(&format!("/r<{from}-{to}>/")).unwrap();
        assert!((0..1500).filter(|number| test.accepts(&format!("r{number}"))).eq(from..=to));
    }
}
