//! What the results page says beyond its rows: groups, filters, next steps, context and examples.

use crate::harness::{Reply, Scratch, Server};

/// What lies between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// The address and the words of each link in the first element that `start` opens.
fn links(page: &Reply, start: &str, end: &str) -> Vec<(String, String)> {
    let part = between(&page.body, start, end).first().copied().unwrap_or_default();
    let link = |link: &str| {
        let (href, rest) = link.split_once('"').unwrap();
        (href.replace("&#38;", "&"), between(rest, ">", "<").concat().replace("&#34;", "\""))
    };
    between(part, "href=\"", "</a>").into_iter().map(link).collect()
}

/// Such as `3` or `500+`.
fn total(server: &Server, target: &str) -> String {
    between(&server.get(target).body, "Results 1 – ", " <")[0].split(" of ").nth(1).unwrap().to_owned()
}

#[test]
fn files_are_grouped_by_what_they_do_with_the_name() {
    let p = Scratch::indexed(&[
        ("a.c", "// boil it\n"),
        ("b.c", "void f() { boil(); }\n"),
        ("c.c", "void boiler() {}\n"),
        ("gen.c", "// @generated\nvoid boil() {}\n"),
        ("tests/t.c", "void t() { boil(); }\n"),
        ("y.h", "void boil();\n"),
        ("z.c", "void boil() {}\n"),
    ]);
    let server = p.serve(&[]).settled();
    let page = server.get("/search?query=boil").body;
    let headings = [
        "Definitions",
        "Declarations",
        "Uses",
        "Text",
        "Uses <span>in tests</span>",
        "Definitions <span>in generated code</span>",
        "Definitions <span>as part of a longer word</span>",
    ];
    assert_eq!(between(&page, "<h2>", "</h2>"), headings);
    let files = |page: &str| between(page, r#"<td class="f"><a href="/xref/p/"#, "\"").join(" ");
    assert_eq!(files(&page), "z.c y.h b.c a.c tests/t.c gen.c c.c");

    let paged = [0, 3, 6].map(|start| files(&server.get(&format!("/search?query=boil&n=3&start={start}")).body));
    assert_eq!(paged, ["z.c y.h a.c", "b.c tests/t.c gen.c", "c.c"]);
    assert_eq!(server.found("boil"), ["z.c", "y.h", "a.c", "b.c", "tests/t.c", "gen.c", "c.c"]);
}

#[test]
fn each_filter_leaves_as_many_files_as_it_says() {
    let p = Scratch::new();
    p.write_all(&[
        ("src/lib/a.cpp", "tea\n"),
        ("src/lib/a.h", "class A {}; // tea\n"),
        ("src/x/src/lib/b.c", "pot tea\n"),
        ("src/[a] b/c.py", "pot\n"),
        ("src/tests/d.py", "tea\n"),
        ("../q/src/Lib/e.py", "tea\n"),
    ]);
    let server = p.serve(&[".", "../q"]).settled();
    for search in ["query=tea+OR+pot", "query=tea+project:p", "full=tea", "full=tea&query=-is:generated"] {
        let mut filters = links(&server.get(&format!("/search?{search}")), r#"class="filters""#, "</nav>");
        filters.retain(|(_, words)| !words.ends_with('×'));
        assert!(filters.len() > 5, "{filters:?}");
        for (href, words) in filters {
            assert_eq!(total(&server, &href), words.rsplit(' ').next().unwrap(), "{href}");
        }
    }
    let filters = links(&server.get("/search?query=tea+lang:python"), r#"class="filters""#, "</nav>");
    assert_eq!(filters[0], ("/search?query=tea".to_owned(), "lang:python ×".to_owned()));
}

#[test]
fn a_capped_count_looks_capped_and_still_finds_the_last_folder() {
    // Each file has a block to itself, and a search for four terms would read each four times.
    let p = Scratch::new();
    for number in 0..760 {
        let folder = if number < 700 { "a" } else { "z" };
        p.write(format!("{folder}/{number}.txt"), format!("tea pot cup lid {number}\n{}", " ".repeat(9000)));
    }
    let server = p.serve(&["."]).settled();
    assert_eq!(total(&server, "/search?query=tea"), "760");
    let broad = "/search?query=tea+pot+cup+lid";
    assert_eq!(total(&server, broad), "500+");
    let filters = links(&server.get(broad), r#"class="filters""#, "</nav>");
    assert!(filters[1].1.starts_with("z/ ") && filters.iter().all(|(_, words)| words.ends_with('+')), "{filters:?}");
}

#[test]
fn no_results_brings_searches_that_have_some() {
    let p = Scratch::new();
    p.write_all(&[("lib/pot.c", "int eraseFromParent() { return use(kettle); }\n"), ("../q/b.py", "samovar\n")]);
    let server = p.serve(&[".", "../q"]).settled();
    for (search, expected) in [
        ("query=eraseFormParnt", "Did you mean eraseFromParent 1 file"),
        ("query=use(kettel", "Did you mean use(kettle 1 file"),
        ("query=defs:eraseFromParnet+lang:c", "Did you mean defs:eraseFromParent lang:c 1 file"),
        ("refs=ketle", "Did you mean refs:kettle 1 file"),
        ("query=Kettle", "In any case Kettle case:no 1 file"),
        ("query=samovar&project=p", "In other projects samovar 1 file"),
        ("query=kettle+lang:python", "Without lang:python kettle 1 file"),
        ("query=defs:kettle", "As any identifier refs:kettle 1 file"),
        ("query=erase.*Parent", "As a regular expression /erase.*Parent/ 1 file"),
        ("query=pot.c", "As a file&#39;s name path:pot.c 1 file"),
    ] {
        let steps = links(&server.get(&format!("/search?{search}")), r#"class="steps""#, "</ul>");
        assert_eq!(steps.first().map(|(_, words)| &**words), Some(expected), "{search}");
        steps.iter().for_each(|(href, _)| assert_eq!(total(&server, href), "1"));
    }
    assert_eq!(links(&server.get("/search?query=samovra&project=p"), r#"class="steps""#, "</ul>"), []);
}

#[test]
fn a_bad_query_shows_its_place_and_is_no_error_while_it_is_typed() {
    let p = Scratch::indexed(&[("lib/a.c", "(x y\n")]);
    let server = p.serve(&[]).settled();
    assert_eq!(total(&server, "/search?query=(x+y"), "1", "it is found as a message");
    let page = server.get("/search?query=(x");
    assert_eq!((page.status, between(&page.body, "<pre>", "</pre>")), (400, vec!["    (x\n    ^"]));
    assert_eq!(total(&server, &links(&page, r#"class="steps""#, "</ul>")[0].0), "1");
    assert_eq!(server.get("/search/so-far?query=(x+z").has("never closed").status, 200);
    assert_eq!(server.get("/xref/p/old/a.c").has(r#"href="/xref/p/lib/a.c""#).status, 404);
}

#[test]
fn context_is_the_lines_that_the_file_has() {
    let p = Scratch::indexed(&[("a.c", "one\n<two>\nthree\nfour\n")]);
    let server = p.serve(&[]).settled();
    let rows = server.get("/context/p/a.c?lines=4-9,1-2,2-2").body;
    assert_eq!(between(&rows, "</span> ", "</a>"), ["one", "&lt;two&gt;", "four"]);
    server.get("/context/p/a.c?lines=1-4000000000").has("the limit");
    server.get("/context/p/a.c?lines=x").has("takes ranges");
}

#[test]
fn each_example_on_the_home_page_has_results() {
    let p = Scratch::indexed(&[("src/a.c", "// Brings water nearly to the boil.\nvoid heat_KIND(void) {}\n")]);
    let server = p.serve(&[]).settled();
    let examples = links(&server.get("/"), r#"class="syntax""#, "</dl>");
    assert_eq!((examples.len(), &*examples[3].1), (11, "defs:heat_KIND"));
    examples.iter().for_each(|(href, _)| assert_eq!(total(&server, href), "1"));
}
