use super::{ask, between, site};
use crate::harness::{Reply, Scratch};

fn files(page: &Reply) -> String {
    between(&page.body, r#"<td class="f"><a href="/source/xref/"#, "\"").join(" ")
}

/// In lower case.
fn header<'a>(reply: &'a Reply, name: &str) -> Vec<&'a str> {
    between(&reply.headers, &format!("\n{name}: "), "\r")
}

#[test]
fn projects_are_chosen_by_the_first_rule_that_applies() {
    let (_scratch, server) = site("default_projects = [\"q\"]\n[groups]\nscripts = [\"q\", \"r\"]");
    let searched = |parameters: &str, cookie: &str| {
        let headers = format!("Host: localhost\r\nCookie: other=1; OpenGrokProject={cookie}");
        files(
            &server
                .get_with(&format!("/source/search?full=shared+OR+heater&xrd=1&sort=fullpath&{parameters}"), &headers),
        )
    };
    assert_eq!(searched("searchall=true&project=q", "r"), "p/notes.txt q/q.py r/r.go");
    assert_eq!(searched("project=p&project=r", "q"), "p/notes.txt r/r.go");
    assert_eq!(searched("project=/p,gone", "q"), "p/notes.txt");
    assert_eq!(searched("group=scripts", "p"), "q/q.py r/r.go");
    assert_eq!(searched("", "\"p%2Cr\""), "p/notes.txt r/r.go");
    assert_eq!([searched("nn=0", "r"), searched("", "gone")], ["q/q.py"; 2]);
    assert_eq!(ask(&server, "search", "full=x & project=gone").status, 404);

    let chosen = ask(&server, "search", "full=shared & group=scripts & sort=fullpath");
    let kept = ["opengrokproject=q%2cr", "opengroksorting=fullpath"]
        .map(|it| format!("{it}; path=/source/; samesite=lax; httponly"));
    assert_eq!(header(&chosen, "set-cookie"), kept);
    let ordered =
        |cookie| {
            files(&server.get_with(
                "/source/search?full=main+OR+heater&project=p",
                &format!("Host: localhost\r\nCookie: {cookie}"),
            ))
        };
    assert_eq!(
        [ordered("a=b"), ordered("OpenGrokSorting=fullpath")],
        ["p/src/main.c p/notes.txt", "p/notes.txt p/src/main.c"]
    );

    assert_eq!(files(&ask(&site("").1, "search", "full=shared")), "q/q.py r/r.go");
    let alone = Scratch::indexed(&[("a.c", "word word\n")]);
    assert_eq!(files(&ask(&alone.serve(&["--base-path", "/source"]), "search", "full=word & project=old")), "p/a.c");
}

#[test]
fn one_match_leads_straight_to_its_line() {
    let (scratch, server) = site("");
    let onward = |page, parameters| header(&ask(&server, page, parameters), "location").concat();
    assert_eq!(onward("s", "defs=main & project=p"), "/source/xref/p/src/main.c?fi=main#main");
    assert_eq!(onward("search", "path=notes"), "/source/xref/p/notes.txt");
    assert_eq!(onward("search", "full=heater"), "/source/xref/p/notes.txt?mo=18");
    assert_eq!(onward("xref/p/notes.txt", "mo=18"), "/source/xref/p/notes.txt?mo=18&fi=4#4");
    assert_eq!(onward("s", "defs=steam"), "/source/xref/p/src/heat.c?mo=28");
    assert_eq!(onward("search", "full= & n=5"), "/source/");
    assert_eq!(onward("settings.jsp", ""), "/source/");
    assert_eq!(onward("xref/p/src", ""), "/source/xref/p/src/?");
    let stays = ["full=heater & xrd=1", "full=level", "defs=heat", "q=heater", "full=heater & n=10000", "query=heater"];
    assert_eq!(stays.map(|parameters| ask(&server, "s", parameters).status), [200; 6]);
    assert_eq!(["mo=18 & fi=4", "h=2"].map(|parameters| ask(&server, "xref/p/notes.txt", parameters).status), [200; 2]);

    scratch.write("wide.txt", "ééé\nsolitary\nmore\nmore\n");
    crate::harness::eventually(|| onward("search", "full=solitary"), "/source/xref/p/wide.txt?mo=4");
    assert_eq!(onward("xref/p/wide.txt", "mo=4"), "/source/xref/p/wide.txt?mo=4&fi=2#2");
}

#[test]
fn pages_have_their_titles_echoes_and_forms() {
    let (_scratch, server) = site("");
    let page =
        ask(&server, "search", "path=c & refs=heat & defs=heat OR main & full=int & project=p,q & n=1 & start=1");
    let title =
        "int (full), heat OR main (definition), heat (reference), c (path) in projects: p,q - symtrail search results";
    assert_eq!(between(&page.body, "<title>", "<"), [title]);
    page.has("Results 2 – 2 of 2").has(r#"name="defs" value="heat OR main""#).has(r#"<option value="q" selected>"#);
    page.has("n=1&#38;sort=lastmodtime\">last change</a>").has("<strong>relevance</strong>");

    let more = ask(&server, "more/p/src/heat.c", "path=src & refs=steam & project=q");
    more.has("Lines Matching <code>+path:src +refs:steam</code>").has("cross reference for /p/src/heat.c");
    assert_eq!(between(&more.body, r#"<span class="l">"#, "<"), ["2", "3"]);

    for (page, parameters) in [("search", "advanced=true"), ("help.jsp", "")] {
        let form = ask(&server, page, parameters);
        assert_eq!(
            between(&form.body, "</span> <input name=\"", "\""),
            ["full", "defs", "refs", "path", "hist", "type"]
        );
        for example in between(&form.body, "<dt><a href=\"", "\"") {
            assert!(server.get(example).status < 400, "{example}");
        }
    }
    let misspelt = ask(&server, "search", "defs=haet & path=src");
    misspelt.has("Did you mean").has("/source/search?query=defs%3Aheat+path%3Asrc");
    let hostile = ask(&server, "search", "full=\"<script>\" <b>\\\" & type=<i>");
    assert!(hostile.status == 200 && !hostile.body.contains("<script>") && !hostile.body.contains("<i>"));
    let template = r#"template="http://localhost/source/search?project=p&amp;full={searchTerms}""#;
    ask(&server, "opensearch", "project=p").has(template);
    ask(&server, "metrics/prometheus", "").has("symtrail_requests_total");
}

#[test]
fn doubled_slashes_and_missing_pages() {
    let (_scratch, server) = site("");
    assert_eq!(files(&server.get("/source//search?q=level")), "p/src/heat.c");
    assert_eq!(server.get("/source//raw//p/.hidden").body, "dotted\n");
    server.get("/source//xref//p//src//").has("heat.c");
    let missing = ["annotate/p/src/heat.c", "xref/p/none", "raw/p/src", "history/p/notes.txt", "more/p/none"];
    assert_eq!(missing.map(|page| ask(&server, page, "full=x").status), [404; 5]);
}
