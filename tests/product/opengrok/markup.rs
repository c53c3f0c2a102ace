//! The markup that clients scrape. Some match it by regex, so the order of attributes counts.

use super::{ask, between, site};
use crate::harness::{Scratch, Server};

fn without_tags(html: &str) -> String {
    html.split('<')
        .map(|part| part.split_once('>').map_or(part, |(_, text)| text))
        .collect::<String>()
        .trim()
        .to_owned()
}

/// The text of each `cell` in each row of a table.
fn table(server: &Server, target: &str, id: &str, cell: &str) -> Vec<Vec<String>> {
    let page = server.get(target).body;
    let rows = between(between(&page, &format!("<table id=\"{id}\""), "</table>")[0], "<tr", "</tr>");
    let cells = |row| between(row, &format!("<{cell}"), &format!("</{cell}>"));
    let rows = rows.into_iter().map(|row| Vec::from_iter(cells(row).iter().map(|it| without_tags(&format!("<{it}")))));
    rows.filter(|cells| !cells.is_empty()).collect()
}

fn two_commits() -> (Scratch, Server) {
    let (scratch, rest) = (Scratch::repository(), "same\n".repeat(40));
    scratch.commit_files("First", &[("a.txt", &format!("kept\nold\n{rest}"))]);
    scratch.commit_files("Second", &[("a.txt", &format!("kept\nnew\n{rest}"))]);
    let server = scratch.serve(&["."]).settled();
    (scratch, server)
}

#[test]
fn the_home_page_has_the_project_picker_and_the_version() {
    let home = site("").1.get("/source/");
    let picker = between(&home.body, "<select id=\"project\"", "</select>")[0];
    assert_eq!(between(picker, "<option value=\"", "\""), ["", "p", "q", "r"]);
    home.has(concat!(r#"<meta name="generator" content="symtrail "#, env!("CARGO_PKG_VERSION")));
}

#[test]
fn results_are_rows_of_files_under_their_folders() {
    let scratch = Scratch::indexed(&[("d/a.c", &"int tea;\n".repeat(12)), ("d/b.c", "int tea;\n")]);
    let page = ask(&scratch.serve(&[]), "search", "full=tea");
    let results = page.body.split_once("<div id=\"results\">").unwrap().1;
    assert!(between(results, "<p class=\"pagetitle\">", "</p>")[0].starts_with("Results 1 – 2 of 2"));
    assert_eq!(
        between(results, "<tr class=\"dir\">", "</tr>").into_iter().map(without_tags).collect::<Vec<_>>(),
        ["/p/d/"]
    );
    let files = between(results, r#"<tr><td class="q"></td><td class="f"><a href=""#, "</tr>");
    assert!(files[0].starts_with(r#"/xref/p/d/a.c">a.c</a></td><td><code class="con">"#), "{}", files[0]);
    assert_eq!(files.iter().map(|file| file.matches("<a class=\"s\"").count()).collect::<Vec<_>>(), [10, 1]);
    assert!(files[0].contains("href=\"/more/p/d/a.c?full=tea\"") && files[0].contains("[all 12 lines]"));
}

#[test]
fn a_line_is_a_link_with_its_number_and_then_its_remarks() {
    let page = ask(&site("").1, "more/p/src/heat.c", "refs=steam OR heat");
    let rows = between(between(&page.body, "<div id=\"more\"", "</pre>")[0], "<a class=\"s\" ", "<br/>");
    let expected = [
        r#"href="/source/xref/p/src/heat.c#1"><span class="l">1</span> int <b>heat</b>(int level) {</a> <i>function</i>"#,
        r#"href="/source/xref/p/src/heat.c#2"><span class="l">2</span>   int <b>steam</b> = level;</a> <i>in heat()</i>"#,
    ];
    assert_eq!((&rows[..2], rows.len()), (&expected[..], 3));
}

#[test]
fn a_listing_has_named_columns_and_relative_links() {
    let scratch = Scratch::new();
    scratch.write_all(&[("b.txt", &"x".repeat(574)), ("z/a.txt", &"x\n".repeat(620))]);
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_767_139_200);
    std::fs::File::options().write(true).open(scratch.tree.join("b.txt")).unwrap().set_modified(time).unwrap();
    let server = scratch.serve(&["."]).settled();
    assert_eq!(table(&server, "/xref/p/", "dirlist", "th"), [["", "Name", "", "Date", "Size", "#Lines", "LOC"]]);
    let rows = table(&server, "/xref/p/", "dirlist", "td");
    assert_eq!([&rows[0][1], &rows[0][4]], ["z/", "1.2 KiB"]);
    assert_eq!(rows[1][..6], ["", "b.txt", "", "31-Dec-2025", "574", "1"]);
    server.get("/xref/p/").has("<a href=\"z/\"").has("<a href=\"b.txt\"");

    assert_eq!(table(&server, "/xref/", "dirlist", "th"), [["", "Name", "", "Date", "Size"]]);
    assert_eq!(table(&server, "/xref/", "dirlist", "td")[0][1], "p/");
    server.get("/xref/").has("<a href=\"p/\"");
    assert!(server.get("/xref").headers.contains("location: /xref/\r"));
}

#[test]
fn a_log_has_five_cells_for_each_revision() {
    let (_scratch, server) = two_commits();
    let rows = table(&server, "/history/p/a.txt", "revisions", "td");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[3..])), [["Test", "Second"], ["Test", "First"]]);
    assert_eq!([rows[0][0].len(), rows[0][2].len()], [8, "31-Dec-2025".len()]);
    let page = server.get("/history/p/a.txt");
    page.has(&format!("id=\"{}\"", rows[0][0])).has("name=\"r1\"").has("a.txt - symtrail history log for /p/a.txt");
}

#[test]
fn a_file_marks_its_lines_and_definitions() {
    let cpp = "void f();\nvoid f() {}\n#define M\nclass C {};\nstruct S {};\nenum E {};\ntypedef int T;\nnamespace N {}\nunion U {};\n\n";
    let scratch = Scratch::indexed(&[("a.cpp", cpp), ("I.java", "interface I {}\n")]);
    let server = scratch.serve(&[]);
    let page = server.get("/xref/p/a.cpp");
    let source = between(&page.body, "<div id=\"src\"", "</pre>")[0].split_once("><pre>").unwrap().1;
    assert_eq!(between(source, "<a class=\"l\" name=\"", "\"").len(), 9);
    assert_eq!(between(source, "<a class=\"hl\" name=\"", "\""), ["10"]);
    let definition = |class: &str, name: &str| {
        format!(r#"class="{class} intelliWindow-symbol" data-definition-place="def">{name}</a>"#)
    };
    for (class, name) in
        [("xf", "f"), ("xm", "M"), ("xc", "C"), ("xs", "S"), ("xe", "E"), ("xt", "T"), ("xn", "N"), ("xu", "U")]
    {
        assert_eq!(source.matches(&definition(class, name)).count(), 1, "{name} in {source}");
    }
    server.get("/xref/p/I.java").has(&definition("xi", "I"));
}

#[test]
fn blame_follows_each_line_number() {
    let page = two_commits().1.get("/xref/p/a.txt?a=true");
    let cells = between(&page.body, "</a><span class=\"blame\"><a class=\"r\"", "</a>");
    let parts = between(cells[1], "title=\"", "\"")[0].lines().map(|line| line.split_once(": ").unwrap());
    let (names, values): (Vec<_>, Vec<_>) = parts.unzip();
    assert_eq!((cells.len(), names), (42, vec!["changeset", "summary", "user", "date"]));
    assert_eq!(values[1..3], ["Second", "Test"]);
}

#[test]
fn a_unified_diff_numbers_each_line() {
    let page = two_commits().1.get("/diff/p/a.txt?r1=/p/a.txt@HEAD~1&r2=/p/a.txt@HEAD&format=u");
    let lines: Vec<&str> = between(&page.body, "id=\"difftable\"", "</table>")[0].split("<br/>").collect();
    let leads = [r#"<span class="it">1</span>"#, r#"<del class="d">2</del>"#, r#"<span class="a it">2</span>"#];
    let texts = lines.iter().zip(leads).map(|(line, lead)| without_tags(line.split_once(lead).unwrap().1));
    assert_eq!(Vec::from_iter(texts), ["kept", "old", "new"]);
    assert!(lines.last().unwrap().contains("unchanged lines hidden"));
}
