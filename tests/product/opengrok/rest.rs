use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use super::{ask, found, site};
use crate::harness::{Scratch, Server};

#[track_caller]
fn json(server: &Server, endpoint: &str, parameters: &str) -> Value {
    let reply = ask(server, &format!("api/v1/{endpoint}"), parameters);
    assert_eq!(reply.status, 200, "{}", reply.body);
    reply.json()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_search_has_opengroks_shape_and_order() {
    let (_scratch, server) = site("");
    let mut reply = json(&server, "search", "def=main & regexp=true");
    assert!(reply["time"].take().is_u64());
    let hit = json!({"line": "int <b>main</b>(void) { return heat(1) &lt; 2; }", "lineNumber": "3", "tag": "function"});
    let results = json!({"/p/src/main.c": [hit]});
    assert_eq!(
        reply,
        json!({"time": null, "resultCount": 1, "startDocument": 0, "endDocument": 0, "results": results})
    );
    assert_eq!(json(&server, "search", "def=grip")["results"]["/p/lib/pot-lid.h"][0]["tag"], "member in Lid");
    let no_line = json!({"/p/notes.txt": [{"line": "...", "lineNumber": "", "tag": null}]});
    assert_eq!(json(&server, "search", "path=notes")["results"], no_line);

    assert_eq!(found(&server, "full=main OR kettle"), ["main.c", "Pot.java", "notes.txt"]);
    assert_eq!(found(&server, "full=main OR kettle & sort=fullpath"), ["Pot.java", "notes.txt", "main.c"]);
    let paging = |parameters| {
        let reply = json(&server, "search", parameters);
        json!([
            reply["resultCount"],
            reply["startDocument"],
            reply["endDocument"],
            reply["results"].as_object().unwrap().len()
        ])
    };
    assert_eq!(paging("full=heat & start=1 & maxresults=1"), json!([3, 1, 1, 1]));
    assert_eq!(paging("full=heat & maxresults=1000000"), json!([3, 0, 2, 3]));
    assert_eq!(paging("full=heat & start=7"), json!([3, 7, 7, 0]));
    assert_eq!(paging("full=shared & projects=q & projects=gone"), json!([1, 0, 0, 1]));
    assert_eq!(paging("full=shared & projects=gone"), json!([0, 0, 0, 0]));
    for bad in ["", "full= ", "full=a[i]", "full=a & start=-1", "full=a & maxresults=-1", "full=a & maxhitsperfile=-1"]
    {
        let reply = ask(&server, "api/v1/search", bad);
        assert!(reply.status == 400 && reply.json()["message"].is_string(), "{bad}");
    }
    let headers = "Host: localhost\r\nOrigin: https://elsewhere.test\r\nAuthorization: Basic YTpi";
    let reply = server.get_with("/source/api/v1/search?full=heat", headers);
    assert!(reply.status == 200 && !reply.headers.contains("access-control"));
}

#[test]
fn no_default_hides_a_match_unsaid() {
    let scratch = Scratch::new();
    (0..600).for_each(|number| scratch.write(format!("f{number:03}.txt"), "word\n".repeat(30)));
    scratch.write_all(&[("big.txt", &"x\n".repeat(250_001)), ("last.txt", "x")]);
    File::options()
        .write(true)
        .open(scratch.tree.join("f300.txt"))
        .unwrap()
        .set_modified(UNIX_EPOCH + Duration::from_secs(4 << 30))
        .unwrap();
    let server = scratch.serve(&["."]).settled();
    let lines = |reply: &Value| reply["results"]["/p/f000.txt"].as_array().unwrap().len();
    let reply = json(&server, "search", "full=word");
    assert_eq!((&reply["resultCount"], &reply["endDocument"], lines(&reply)), (&json!(600), &json!(124), 30));
    assert_eq!(lines(&json(&server, "search", "full=word & maxhitsperfile=2")), 2);
    assert_eq!(found(&server, "full=word & sort=lastmodtime & maxresults=1"), ["f300.txt"]);
    let said = [
        "a reply ends after 10,000 files or 250,000 lines; ask for the rest with start=1",
        "only the first 250,000 lines of /p/big.txt are given",
    ];
    ask(&server, "api/v1/search", "full=x").has(&format!(r#""incomplete":{}"#, json!(said)));
}

#[test]
fn projects_and_files_are_listed_and_read() {
    let (scratch, server) = site("[groups]\nscripts = [\"q\", \"r\"]");
    assert_eq!(
        [json(&server, "projects", ""), json(&server, "projects/indexed", "")],
        [0; 2].map(|_| json!(["p", "q", "r"]))
    );
    assert_eq!(json(&server, "projects/q/files", ""), json!(["/q/q.py"]));
    assert_eq!(json(&server, "projects/q/repositories", ""), json!([]));
    assert_eq!(json(&server, "groups", ""), json!(["scripts"]));
    assert_eq!(json(&server, "groups/scripts/allprojects", ""), json!(["q", "r"]));
    assert_eq!(column(&json(&server, "list", "path=/"), "path"), json!(["/p", "/q", "/r"]));
    let mut listing = json(&server, "list", "path=p/");
    assert_eq!(column(&listing, "size"), json!([null, null, 7, 29]));
    assert_eq!(column(&listing, "isDirectory"), json!([true, true, false, false]));
    assert!(listing[3]["date"].take().as_i64() > Some(1_000_000_000_000));
    let notes = json!({"path": "/p/notes.txt", "isDirectory": false, "size": 29, "numLines": 4, "loc": 3, "date": null,
        "description": null, "pathDescription": ""});
    assert_eq!(listing[3], notes);

    assert_eq!([column(&listing, "numLines"), column(&listing, "loc")], [json!([6, 7, 1, 4]), json!([6, 6, 1, 3])]);
    assert_eq!(column(&json(&server, "list", "path=/"), "loc"), json!([16, 1, 1]));

    let heat = json!({"symbol": "heat", "type": "function", "text": "int heat(int level) {", "signature": "(int level)",
        "namespace": null, "line": 1, "lineStart": 4, "lineEnd": 8});
    assert_eq!(json(&server, "file/defs", "path=/p/src/heat.c"), json!([heat]));
    let definitions = json(&server, "file/defs", "path=/p/lib/pot-lid.h");
    assert_eq!(column(&definitions, "type"), json!(["struct", "member", "macro"]));
    assert_eq!(column(&definitions, "lineStart"), json!([7, 17, 8]));
    assert_eq!(column(&definitions, "namespace"), json!([null, "Lid", null]));

    scratch.write("a.bin", "\0\u{1}");
    let content = |path, accept| {
        let reply = server.get_with(
            &format!("/source/api/v1/file/content?path={path}"),
            &format!("Host: localhost\r\nAccept: {accept}"),
        );
        if reply.status == 200 { reply.body } else { reply.status.to_string() }
    };
    crate::harness::eventually(|| content("/p/a.bin", "application/octet-stream"), "\0\u{1}");
    assert_eq!([content("p/.hidden", "text/plain"), content("p/a.bin", "text/plain")], ["dotted\n", "406"]);
    assert_eq!(ask(&server, "api/v1/file/genre", "path=/p/notes.txt").body, "PLAIN");
    assert_eq!(ask(&server, "api/v1/file/genre", "path=/p/a.bin").status, 404);
    assert_eq!(ask(&server, "api/v1/history", "path=/p/notes.txt").status, 204);
    for endpoint in ["list", "file/content", "file/defs", "file/genre", "history", "annotation"] {
        let status = |parameters| ask(&server, &format!("api/v1/{endpoint}"), parameters).status;
        assert_eq!(
            ["", "path=/p/none", "path=/none/a", "path=/p/../q/q.py"].map(status),
            [406, 404, 404, 404],
            "{endpoint}"
        );
    }

    let ping = ask(&server, "api/v1/system/ping", "");
    assert_eq!((ping.status, ping.body.as_str()), (200, ""));
    ask(&server, "api/v1/system/version", "").has("1.14.15 (symtrail ");
    let time = json(&server, "system/indextime", "").as_str().unwrap().replace(|c: char| c.is_ascii_digit(), "0");
    assert_eq!(time, "0000-00-00T00:00:00.000+00:00");
}

#[test]
fn history_and_annotations_follow_git() {
    let scratch = Scratch::repository();
    scratch.commit_files("First", &[("d/a.c", "one\ntwo\n"), ("b.c", "b\n")]);
    scratch.git(&["tag", "v1"]);
    scratch.commit_files("Second\n\nWhy.", &[("d/a.c", "one\n2\n")]);
    scratch.commit_files("Third", &[("b.c", "bb\n")]);
    scratch.write_all(&[("d/a.c", "one\n2\nnew\n"), ("untracked.c", "")]);
    let server = scratch.serve(&["."]).settled();

    let log = json(&server, "history", "path=/p/d/a.c & withFiles=true");
    assert_eq!([&log["start"], &log["count"], &log["total"]], [0, 1000, 2]);
    let entries = &log["entries"];
    assert_eq!(column(entries, "message"), json!(["Second\n\nWhy.", "First"]));
    assert_eq!(column(entries, "files"), json!([["/p/d/a.c"], ["/p/b.c", "/p/d/a.c"]]));
    assert_eq!(column(entries, "tags"), json!([null, "v1"]));
    assert!(
        entries[0]["author"] == "Test <test@example.invalid>" && entries[0]["date"].as_i64() > Some(1_000_000_000_000)
    );
    let page = json(&server, "history", "path=/p & start=1 & max=1");
    assert_eq!(json!([page["total"], page["count"], column(&page["entries"], "files")]), json!([3, 1, [[]]]));
    assert_eq!(json(&server, "history", "path=/p/b.c & max=1")["total"], 2);
    assert_eq!(ask(&server, "api/v1/history", "path=/p/untracked.c").status, 204);

    let lines = json(&server, "annotation", "path=/p/d/a.c");
    assert_eq!(column(&lines, "revision"), json!([entries[1]["revision"], entries[0]["revision"], ""]));
    assert_eq!(column(&lines, "version"), json!(["1/2", "2/2", ""]));
    assert!(lines[1]["description"].as_str().unwrap().contains("summary: Second\nuser: Test <test@example.invalid>"));
    assert_eq!(column(&json(&server, "annotation", "path=/p/d/a.c & revision=v1"), "version"), json!(["1/1", "1/1"]));
    assert_eq!(json(&server, "projects/p/repositories", ""), json!(["/p"]));
    assert_eq!(json(&server, "projects/p/repositories/type", ""), json!(["git"]));
}

#[test]
fn the_word_at_the_caret_is_completed() {
    let (_scratch, server) = site("");
    let phrases = |parameters| column(&json(&server, "suggest", parameters)["suggestions"], "phrase");
    assert_eq!(phrases("field=defs & defs=hea & caret=3 & projects=p"), json!(["heat"]));
    assert_eq!(phrases("field=refs & refs=sha & caret=3 & projects[]=p"), json!([]));
    assert_eq!(phrases("field=full & full=Boi & caret=3"), json!(["boils"]));
    assert_eq!(phrases("field=full & full=x -defs:ket"), json!([]));
    assert_eq!(phrases("field=path & path=-not & caret=4"), json!(["notes.txt"]));
    assert_eq!(phrases("field=type & type=gol & caret=3"), json!(["golang"]));
    let reply = json(&server, "suggest", "field=full & full=é shaX b & caret=5");
    assert_eq!(reply["suggestions"][0]["projects"], json!(["q", "r"]));
    assert_eq!(
        reply["queryText"].as_str().unwrap().replace(reply["identifier"].as_str().unwrap(), "shared"),
        "é shared b"
    );
    assert_eq!(["field=nope", "field=hist & hist=a"].map(|it| ask(&server, "api/v1/suggest", it).status), [400, 404]);
    let config = json!({"enabled": true, "maxResults": 10, "minChars": 0, "allowedProjects": null, "maxProjects": i32::MAX,
        "allowedFields": ["full", "defs", "refs", "path", "type"], "allowComplexQueries": true, "allowMostPopular": false,
        "showScores": false, "showProjects": true, "showTime": false, "rebuildCronConfig": "0 0 * * *",
        "buildTerminationTime": 1800, "timeThreshold": 2000, "rebuildThreadPoolSizeInNcpuPercent": 80});
    assert_eq!(json(&server, "suggest/config", ""), config);
}

#[test]
fn administration_is_refused_with_a_pointer_to_the_manual() {
    let (_scratch, server) = site("");
    let calls = "POST projects, DELETE projects/p, DELETE projects/p/data, DELETE projects/p/historycache, \
        DELETE projects/p/annotationcache, PUT projects/p/indexed, GET projects/p/property/x, PUT configuration, \
        GET configuration/sourceRoot, GET repositories/property/type, GET messages, DELETE messages, \
        POST system/pathdesc, PUT system/includes/reload, PUT suggest/rebuild, POST suggest/init/queries, \
        GET suggest/popularity/p, DELETE status/1";
    for (method, endpoint) in calls.split(", ").filter_map(|call| call.split_once(' ')) {
        let (mut stream, mut reply) =
            (TcpStream::connect(server.url.split('/').nth(2).unwrap()).unwrap(), String::new());
        write!(stream, "{method} /source/api/v1/{endpoint} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        assert!(reply.starts_with("HTTP/1.0 501") && reply.contains("docs/opengrok.md"), "{endpoint}: {reply}");
    }
}
