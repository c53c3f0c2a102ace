use serde_json::json;

use crate::harness::Scratch;

#[test]
fn pages_link_to_each_other_under_the_base_path() {
    let p = Scratch::indexed(&[("src/a.c", &format!("/* one\ntwo */\n{}", "\tuse(tok < 1);\n".repeat(12)))]);
    let server = p.serve(&["--base-path", "source/"]).settled();
    assert!(server.url.ends_with("/source/"));
    assert!(server.get("/").headers.contains("location: /source/"));
    assert!(server.get("/source/xref/p/src").headers.contains("location: /source/xref/p/src/"));
    server.get("/source/").has(r#"href="/source/xref/p/""#);
    server.get("/source/xref/p/src/").has(r#"<a href="a.c">"#);
    server.get("/source/xref/p/src/a.c").has(r##"<a class="l" name="2" href="#2">2</a><span class="c">two */</span>"##);

    let row =
        "<a class=\"s\" href=\"/source/xref/p/src/a.c#3\"><span class=\"l\">3</span> \tuse(<b>tok</b> &lt; 1);</a>";
    server
        .get("/source/search?refs=tok")
        .has("Results 1 – 1 of 1")
        .has(row)
        .has(r#"href="/source/more/p/src/a.c?refs=tok""#);
    let more = server.get("/source/more/p/src/a.c?refs=tok");
    more.has("Lines Matching <code>refs:tok</code>").has(row).has("cross reference for /p/src/a.c");
    assert_eq!(more.body.matches("<b>tok</b>").count(), 12);
    server.get("/source/search?full=TWO&path=a.c&xrd=1").has("<b>two</b>");
    assert!(server.get("/source/download/p/src/a.c").headers.contains("attachment; filename=\"a.c\""));
    assert_eq!(server.get("/source/raw/p/src/a.c?r=abc123").status, 404);
    server.get("/source/assets/0/site.css").has(":root");
}

#[test]
fn the_api_pages_through_files_and_counts_the_lines_left_out() {
    let p = Scratch::indexed(&[("a.c", "x\nx\nx\n"), ("b.c", "x\n"), ("c.c", "y x\n")]);
    let server = p.serve(&[]).settled();
    let line = json!({"project": "p", "path": "a.c", "line": 1, "column": 1, "text": "x"});
    let files = json!([{"project": "p", "path": "a.c", "lines": [line], "more_lines": 2}]);
    let expected = json!({"files": files, "total_files": 3, "total_is_exact": true, "incomplete": [], "notes": []});
    assert_eq!(server.get("/api/search?query=x&files=1&lines=1").json(), expected);
    assert_eq!(server.found("x&start=1"), ["b.c", "c.c"]);
    assert_eq!(server.get("/api/search?query=x&start=9").json()["files"], json!([]));
    server.get("/api/search?query=x+-y").has("leaves files out");
    server.get("/search?query=x+-y").has("leaves files out");
    server.get("/search?query=x&n=1&start=1").has("start=0").has("start=2");

    for (target, status, message) in [
        ("/api/search?query=/a(/", 400, "unclosed group"),
        ("/api/search", 400, "empty"),
        ("/api/search?query=x&start=-1", 400, "`start` must be a whole number"),
        ("/api/search?query=x&project=q", 404, "no project q"),
        ("/api/other", 404, "no such endpoint"),
    ] {
        let reply = server.get(target);
        assert!(reply.status == status && reply.json()["message"].as_str().unwrap().contains(message), "{reply:?}");
    }
}

#[cfg(unix)]
#[test]
fn source_names_and_queries_stay_text() {
    let p = Scratch::indexed(&[("<i>\"\n.html", "<i>\x1b&amp;\n")]);
    let server = p.serve(&[]).settled();
    let name = "%3Ci%3E%22%0A.html";
    for page in [
        "/xref/p/".into(),
        format!("/xref/p/{name}"),
        format!("/more/p/{name}"),
        "/search".into(),
        "/xref/%3Ci%3E/".into(),
    ] {
        let reply = server.get(&format!("{page}?query=%3Ci%3E"));
        assert!(!reply.body.contains("<i>") && reply.headers.contains("content-security-policy"), "{reply:?}");
    }
    server.get(&format!("/xref/p/{name}")).has("␛");
    assert!(server.get(&format!("/raw/p/{name}")).headers.contains("content-type: text/plain"));
    assert!(server.get(&format!("/download/p/{name}")).headers.contains("filename=\"_i___.html\""));
}

#[test]
fn other_hosts_and_origins_must_be_named() {
    let p = Scratch::indexed(&[
        ("a.c", "x\n"),
        ("../c.toml", "hosts = 'Code.example'\ncors_origins = ['https://app.example/']\n"),
    ]);
    let status = |server: &crate::harness::Server, host| server.get_with("/raw/p/a.c", &format!("Host: {host}")).status;
    let allows_origin = |server: &crate::harness::Server| {
        server
            .get_with("/raw/p/a.c", "Host: localhost\r\nOrigin: https://app.example")
            .headers
            .contains("access-control-allow-origin")
    };
    let plain = p.serve(&[]);
    assert_eq!(
        ["[::1]:80", "127.0.0.1", "code.example", "localhost.example"].map(|host| status(&plain, host)),
        [200, 200, 403, 403]
    );
    let configured = p.serve(&["--config", "../c.toml"]);
    assert_eq!(
        (status(&configured, "code.example:443"), allows_origin(&plain), allows_origin(&configured)),
        (200, false, true)
    );
    p.run(&["serve", "--listen", "0.0.0.0:0"]).fails_with("--public");
    p.run(&["serve", "--listen", "0", "--base-path", "/a b"]).fails_with("cannot be a base path");
}
