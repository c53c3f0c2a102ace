//! The file page's markup, and the parts that its scripts fetch.

use serde_json::json;

use crate::harness::Scratch;

/// Each line's number and text, as a reader without scripts sees them.
fn shown_lines(markup: &str) -> Vec<(usize, String)> {
    let source = markup.split_once("<pre>").map_or(markup, |(_, rest)| rest.split("</pre>").next().unwrap());
    let line = |line: &str| {
        let (number, rest) = line.split_once("</a>")?;
        let rest = rest.split("<a class=\"cut more").next()?;
        let text: String = rest.split('<').map(|part| part.rsplit('>').next().unwrap()).collect();
        Some((number.rsplit('>').next()?.parse().ok()?, text.replace("&lt;", "<")))
    };
    source.lines().filter_map(line).collect()
}

#[test]
fn any_part_of_a_big_file_agrees_with_its_text() {
    let line = |number: usize| match number {
        20_000 => "/* opens".to_owned(),
        20_001..40_000 => format!("int hidden{number};"),
        40_000 => "closes */".to_owned(),
        50_050 => format!("\"{}\";", "é".repeat(200_000)),
        _ if number.is_multiple_of(97) => format!("int less{number} = 1 < 2;"),
        _ => String::new(),
    };
    let lines: Vec<String> = (1..=100_042).map(line).collect();
    let text = lines.join("\n") + "int last;";
    let p = Scratch::indexed(&[("big.c", &text)]);
    let server = p.serve(&[]).settled();
    let cut = |line: &str| line[..line.floor_char_boundary(10_000)].to_owned();
    let expected: Vec<_> = (1..).zip(text.lines().map(cut)).collect();

    for asked in (1..100_042).step_by(3989).chain([100, 101, 50_050, 100_042]) {
        let before = (asked - 1) / 100 * 100;
        let chunk = server.get(&format!("/xref/p/big.c?part=lines&line={asked}"));
        assert_eq!(shown_lines(&chunk.body), expected[before..expected.len().min(before + 100)], "line {asked}");
    }
    server.get("/xref/p/big.c?part=lines&line=39000").has(r#"<span class="c">int hidden39000;</span>"#);
    server.get("/xref/p/big.c?part=lines&line=50052").has(r#"<a name="less50052" href="?refs=50052:5" class="xv"#);

    let page = server.get("/xref/p/big.c?line=999999");
    assert_eq!(
        shown_lines(&page.has("only a part is in the page: lines 100,001 to 100,042").body),
        expected[100_000..]
    );
    server.get("/xref/p/big.c?line=50050").has(r##"href="?line=50050&amp;column=10000#50050""##);
    server.get("/xref/p/big.c?line=50050&column=399998").has("before in this line</a>").has("éé\"");
    let stretches =
        (1..400_003).step_by(32 << 10).map(|column| format!("/xref/p/big.c?part=rest&line=50050&column={column}"));
    assert!(stretches.map(|stretch| server.get(&stretch).body).collect::<String>() == lines[50_049]);
    assert_eq!(server.get("/xref/p/big.c?line=many").has("must be a whole number").status, 400);
}

#[test]
fn a_long_file_is_whole_and_has_the_anchors_that_scrapers_read() {
    let text = format!("#define N 1\nstruct pot {{ int lid; }};\n{}int boil(void) {{}}", "// so\n".repeat(1250));
    let p = Scratch::indexed(&[("a.c", &text), ("a.ll", "define void @f() {\n2:\n  ret void\n}\n")]);
    let server = p.serve(&[]).settled();
    let page = server.get("/xref/p/a.c");
    assert_eq!(shown_lines(&page.body), (1..).zip(text.lines().map(str::to_owned)).collect::<Vec<_>>());
    for (class, name) in [("xm", "N"), ("xs", "pot"), ("xf", "boil")] {
        page.has(&format!(r#"class="{class} intelliWindow-symbol" data-definition-place="def">{name}</a>"#));
        page.has(&format!(r#"<a name="{name}""#));
    }
    assert_eq!(server.get("/xref/p/a.ll").body.matches("name=\"2\"").count(), 1);
    let version = page.body.split("data-version=\"").nth(1).unwrap().split('"').next().unwrap();
    let status = |version| server.get(&format!("/xref/p/a.c?part=lines&version={version}")).status;
    assert_eq!([status(version), status("0-0-0")], [200, 409]);
    let outline = server.get("/xref/p/a.c?part=outline").json();
    let lid = json!({"name": "lid", "kind": "field", "is_definition": true, "depth": 1, "line": 2, "last_line": 2});
    assert_eq!([&outline["rows"][2], &outline["rows"][3]["last_line"]], [&lid, &json!(1253)]);
}

#[test]
fn a_card_has_the_signature_and_the_comment() {
    let c = "// Not this.\n\n/**\n * Boils.\n *   Fast.\n */\nint boil(int a,\n         int b) { return a; }\n\
             enum { LOW = 1, ///< Warm.\n  HIGH = 2 };\n";
    let p = Scratch::indexed(&[
        ("a.c", c),
        ("a.py", "def brew(leaves):\n    \"\"\"Steeps\n    them.\"\"\"\n"),
        ("a.rs", "/// Pours.\n#[inline]\nfn pour() {}\n"),
    ]);
    let server = p.serve(&[]).settled();
    for (place, signature, comment) in [
        ("a.c?at=7:5", "int boil(int a,\n         int b)", "Boils.\n  Fast."),
        ("a.c?at=8:26", "int boil(int a,", ""),
        ("a.c?at=9:8", "LOW = 1", "Warm."),
        ("a.c?at=10:3", "HIGH = 2", ""),
        ("a.py?at=1:5", "def brew(leaves)", "Steeps\nthem."),
        ("a.rs?at=3:4", "fn pour()", "Pours."),
    ] {
        let card = &server.get(&format!("/xref/p/{place}&part=card")).json()["definition"];
        assert_eq!([&card["signature"], &card["comment"]], [signature, comment], "{place}");
    }
}

#[test]
fn only_a_browser_gets_lines_inside_noscript() {
    let p = Scratch::indexed(&[("long.c", &"int x;\n".repeat(2000))]);
    let server = p.serve(&[]).settled();
    let is_wrapped = |headers| server.get_with("/xref/p/long.c", headers).body.contains("<noscript><a class=\"l\"");
    assert_eq!(["Host: localhost", "Host: localhost\r\nUpgrade-Insecure-Requests: 1"].map(is_wrapped), [false, true]);
}
