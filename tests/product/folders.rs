//! Listings, READMEs, images and the status page.

use crate::access::{ACCESS, PROJECTS, serve_configured, two_projects};
use crate::harness::{Scratch, Server};
use crate::pictures::each_between;

/// The text of each cell of each row, with a `D` for each date.
fn rows(server: &Server, address: &str) -> Vec<String> {
    let page = server.get(address).body;
    let text = |cell: &str| match each_between(cell, ">", "<").concat() {
        date if date.len() == 11 && date.matches('-').count() == 2 => "D".to_owned(),
        text => text,
    };
    let table = each_between(&page, "<table id=\"dirlist\"", "</table>")[0].replace("<th>", "<td>");
    let table = table.replace("<td hidden>-</td>", "").replace("<th hidden>LOC</th>", "");
    let row = |row: &str| row.split("<td").skip(1).map(text).collect::<Vec<_>>().join("|");
    each_between(&table, "<tr>", "</tr>").into_iter().map(row).collect()
}

#[test]
fn a_listing_counts_what_is_below_each_folder() {
    let long = "int x;\n".repeat(1200);
    let p = Scratch::indexed(&[
        ("a.c", "1\n"),
        ("b.bin", "\0\0\0"),
        ("z/deep/c.c", &long),
        ("z/d.c", "1\n2\n"),
        ("z.c", "1\n2\n"),
    ]);
    let server = p.serve(&[]).settled();
    let [head, z, a, b, last] =
        ["|Name||Date|Size|#Lines", "|z/||D|8.2 KiB|1,202", "|a.c||D|2|1", "|b.bin||D|3|-", "|z.c||D|4|2"];
    assert_eq!(rows(&server, "/xref/p/"), [head, z, a, b, last]);
    assert_eq!(rows(&server, "/xref/p/?sort=size"), [head, z, last, b, a]);
    assert_eq!(rows(&server, "/xref/p/?name=.C"), [head, a, last]);
    assert_eq!(rows(&server, "/xref/p/?start=3"), [head, last]);
    server.get("/xref/p/").has("<a href=\"z/\"><b>z</b></a>/").has("5 files").has("1,205 lines");
    assert_eq!(server.get("/xref/p/?sort=colour").status, 400);
}

const README: &str = r#"# Tea & `Cake`
## Tea & Cake
[up](../a.c#L3-L5) [root](/a.c) [next](b%20c.md#use) [here](#tea--cake) [out](../../x) [bad](javascript:alert(1))
![dot](dot.png) ![far](https://example.com/a.png?x=1&y=2) [![badge](//example.com/b.svg)](https://example.com/ci) ![gone](no.png)

| a | b |
|:-:|--:|
| 1 | 2 |

<p id="query" class="notice" style="color:red" onclick="x()" title='"><img src=x>'>styled</p>
<script>alert(1)</script><form><input name="q"></form><img alt=" src=" src="dot.png">
"#;

#[test]
fn a_readme_is_rendered_safely_and_leads_into_the_tree() {
    let p = Scratch::repository();
    p.commit_files(
        "First",
        &[("d/README.md", README), ("d/README", "no"), ("d/dot.png", "\0"), ("e/readme.rst", "<b>\n")],
    );
    p.run(&["index", "."]).ok();
    let server = p.serve(&["--base-path", "/s"]).settled();
    let page = server.get("/s/xref/p/d/");
    for part in [
        "<h1 id=\"doc-tea--cake\">",
        "<h2 id=\"doc-tea--cake-1\">",
        "href=\"/s/xref/p/a.c#3-5\"",
        "href=\"/s/xref/p/a.c\"",
        "href=\"/s/rendered/p/d/b%20c.md#doc-use\"",
        "href=\"#doc-tea--cake\"",
        "<a rel=\"noopener noreferrer\">out</a> <a rel=\"noopener noreferrer\">bad</a>",
        "<img src=\"/s/image/p/d/dot.png\" alt=\"dot\">",
        "<img alt=\" src=\" src=\"/s/image/p/d/dot.png\">",
        "<a class=\"unshown\" href=\"https://example.com/a.png?x=1&amp;y=2\" rel=\"noreferrer\">far</a>",
        "<span class=\"unshown\">badge</span></a>",
        ">gone</a>",
        "<th align=\"center\">a</th><th align=\"right\">",
        "<p id=\"doc-query\" title=\"&quot;&gt;&lt;img src=x&gt;\">styled</p>",
    ] {
        page.has(part);
    }
    let document = each_between(&page.body, "<article", "</article>")[0];
    assert!(!["script", "style=", "<form", "<input"].iter().any(|part| document.contains(part)), "{document}");
    server.get("/s/rendered/p/d/README.md").has(document);
    server.get("/s/xref/p/e/").has("<pre class=\"plain\">&lt;b&gt;\n</pre>");
    assert!(server.get("/s/rendered/p/e/readme.rst").headers.contains("location: /s/xref/p/e/readme.rst"));

    p.commit_files("Second", &[("d/README.md", "Changed")]);
    let old = server.get("/s/xref/p/d/?r=main~1");
    let commit = each_between(&old.body, "dot.png?r=", "\"")[0];
    old.has(&format!("src=\"/s/image/p/d/dot.png?r={commit}\"")).has(&format!("b%20c.md?r={commit}#doc-use"));
}

#[test]
fn a_readme_past_a_limit_is_not_rendered() {
    let reopened: String = (0..60).map(|number| format!("<b title={number}>")).collect();
    let cases = [
        ("x".repeat(600_000), "it is over 512.0 KiB"),
        (">".repeat(1000), "over 500 levels"),
        ("x\n\n".repeat(30_000), "over 40,000 tags"),
        (reopened, "over 50 formatting tags"),
    ];
    let p = Scratch::new();
    cases.iter().enumerate().for_each(|(number, (text, _))| p.write(format!("{number}/README.md"), text));
    let server = p.serve(&["."]).settled();
    for (number, (_, reason)) in cases.iter().enumerate() {
        server.get(&format!("/xref/p/{number}/")).has(reason).has("Open its source");
    }
}

#[test]
fn only_images_are_served_as_what_they_are() {
    let p = Scratch::indexed(&[
        ("a.PNG", "\0png"),
        ("a.svg", "<svg/>"),
        ("a.html", "<p>"),
        ("a.o", "\0"),
        ("lfs.png", "oid\n"),
        ("a.md", ""),
    ]);
    let server = p.serve(&[]).settled();
    let png = server.get("/image/p/a.PNG");
    assert!(png.headers.contains("content-type: image/png") && png.headers.contains("nosniff") && png.body == "\0png");
    let svg = server.get("/image/p/a.svg").headers;
    assert!(svg.contains("image/svg+xml") && svg.contains("; sandbox") && !svg.contains("script-src"), "{svg}");
    server.get("/xref/p/a.PNG").has("<img src=\"/image/p/a.PNG\"");
    server.get("/xref/p/a.svg").has("<img src=\"/image/p/a.svg\"").has("id=\"src\"");
    server.get("/xref/p/a.o").has("href=\"/download/p/a.o\">Download this file");
    server.get("/xref/p/a.md").has("href=\"/rendered/p/a.md\"");
    assert!(!server.get("/xref/p/lfs.png").body.contains("/image/"));
    assert_eq!(["/image/p/a.html", "/image/p/b.png"].map(|address| server.get(address).status), [404, 404]);
}

#[test]
fn the_status_pages_name_what_is_left_out() {
    let p = Scratch::new();
    (0..12).for_each(|number| p.write(format!("{number:02}.bin"), "\0"));
    p.write("<odd>.c", b"caf\xe9\n");
    p.write("out.log", "x\n");
    let server = p.serve(&[".", "--exclude", "*.log"]).settled();
    server
        .get("/status")
        .has("href=\"/status/p\"")
        .has(">Current<")
        .has("<td class=\"number\">13</td>")
        .has("Index of");
    let page = server.get("/status/p");
    page.has("12 binary, so found by path only").has("href=\"?list=binary\">All 12<").has("exclude: *.log");
    page.has("href=\"/xref/p/%3Codd%3E.c\">&#60;odd&#62;.c<").has("<li>out.log</li>");
    assert!(!page.body.contains("11.bin"));
    server.get("/status/p?list=binary").has("11.bin");
    assert_eq!(["/status/q", "/status/p?list=x"].map(|address| server.get(address).status), [404, 404]);
}

#[test]
fn the_status_pages_tell_a_limited_reader_nothing_of_the_server() {
    let p =
        two_projects(&[ACCESS, &PROJECTS.replacen("path = \"p\"", "path = \"p\"\nexclude = [\"*.key\"]", 1)].concat());
    p.write("vault.key", "x\n");
    let server = serve_configured(&p, &[]);
    let pages = |user: &str| {
        let headers = format!("Host: localhost\r\nX-Forwarded-User: {user}");
        ["/status", "/status/p", "/status/p?list=excluded"]
            .map(|address| server.get_with(address, &headers).body)
            .concat()
    };
    let (whole, limited) = (pages("ana"), pages("bo"));
    for secret in ["skunkworks", "Index of", "vault.key", p.root.file_name().unwrap().to_str().unwrap()] {
        assert!(whole.contains(secret) && !limited.contains(secret), "{secret}");
    }
    assert!(limited.contains("1 excluded by the options"));
}
