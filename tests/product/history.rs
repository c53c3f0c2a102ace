use std::fs;

#[cfg(unix)]
use crate::harness::eventually;
use crate::harness::{BINARY, Ran, Scratch, Server};

/// Enough for git to know the file again after a rename.
pub fn body() -> String {
    (0..20).map(|number| format!("int keep{number};\n")).collect()
}

pub fn commit(p: &Scratch, message: &str, files: &[(&str, &str)]) -> String {
    p.commit_files(message, files);
    Ran::of(p.program("git").args(["rev-parse", "HEAD"])).ok().out.trim().to_owned()
}

/// `old/a.c` is added, edited, moved to `d/b.c` and edited again.
fn moved_file(p: &Scratch) -> [String; 4] {
    let first = commit(p, "Add", &[("old/a.c", &format!("int first;\n{}", body())), ("other.c", "int other;\n")]);
    let second =
        commit(p, "Descale <b>it</b>\n\nWith \u{1} & care", &[("old/a.c", &format!("int second;\n{}", body()))]);
    fs::remove_dir_all(p.tree.join("old")).unwrap();
    let third = commit(p, "Move", &[("d/b.c", &format!("int second;\n{}", body()))]);
    [first, second, third, commit(p, "Whistle", &[("d/b.c", &format!("int second;\n{}int fourth;\n", body()))])]
}

/// Each piece of the page between `opening` and the next quote.
fn attributes(server: &Server, page: &str, opening: &str) -> Vec<String> {
    let body = server.get(page).body;
    body.split(opening).skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

pub fn logged(server: &Server, page: &str) -> Vec<String> {
    attributes(server, page, "<tr id=\"")
}

/// For each line, its commit, or nothing if it is not committed.
fn blamed(server: &Server, page: &str) -> Vec<String> {
    let body = server.get(page).body;
    let cells = body.split("<span class=\"blame").skip(1).map(|rest| rest.split("</span>").next().unwrap());
    cells.map(|cell| cell.split_once("changeset: ").map_or("", |(_, rest)| &rest[..40]).to_owned()).collect()
}

#[test]
fn a_log_follows_renames_page_by_page_and_is_never_stale() {
    let p = Scratch::repository();
    let ids = moved_file(&p);
    let server = p.serve(&["."]).settled();
    let pages = (0..4).flat_map(|start| logged(&server, &format!("/history/p/d/b.c?n=1&start={start}")));
    assert_eq!(pages.collect::<Vec<_>>(), [3, 2, 1, 0].map(|row| &ids[row][..8]));
    assert!(!server.get("/history/p/d/b.c?n=2&start=2").body.contains("rel=\"next\""));
    assert_eq!(logged(&server, "/history/p/d/"), [&ids[3][..8], &ids[2][..8]]);
    assert_eq!(logged(&server, &format!("/history/p/d/b.c?r={}", ids[1])), [&ids[1][..8], &ids[0][..8]]);
    server.get("/history/p/d/b.c").has("b.c - symtrail history log for /p/d/b.c").has("Descale &#60;b&#62;it");

    for (tag, is_packed) in [("release/1", false), ("release/2", true), ("release/3", true)] {
        let newest = commit(&p, "More", &[("other.c", tag)]);
        p.git(&["tag", "--message", "Notes", tag]);
        if is_packed {
            p.git(&["pack-refs", "--all"]);
        }
        // Long enough for the answer to be kept.
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert_eq!(logged(&server, "/history/p/")[0], newest[..8]);
        server.get("/history/p/").has(&format!("<span class=\"tag\">{tag}</span>"));
    }
}

#[test]
fn a_revision_opens_under_its_old_name_and_its_links_stay_there() {
    let p = Scratch::repository();
    let [first, ..] = moved_file(&p);
    let then = commit(
        &p,
        "Use",
        &[("use.c", "static int own;\nint f(void) { return own + g(); }\n"), ("g.c", "int g(void) {}\n")],
    );
    p.git(&["mv", "d", "e"]);
    let last = commit(&p, "Shift", &[("use.c", "\n\nstatic int own;\n"), ("g.c", "\n\nint g(void) {}\n")]);
    let server = p.serve(&["."]).settled();
    assert_eq!(server.get(&format!("/raw/p/e/b.c?r={first}")).body, format!("int first;\n{}", body()));
    let page = server.get(&format!("/xref/p/e/b.c?r={}", &first[..8]));
    page.has(&format!("b.c (revision {}) - symtrail cross reference for /p/e/b.c", &first[..8]));
    page.has(&format!("href=\"/xref/p/old/?r={first}\"")).has(&format!("?refs=1:5&amp;r={first}"));
    assert!(server.get(&format!("/xref/p/e/?r={then}")).headers.contains(&format!("location: /xref/p/d?r={then}")));
    server.get(&format!("/xref/p/?r={first}")).has(&format!("href=\"old/?r={first}\""));
    server.get("/xref/p/use.c").has(&format!("id=\"permalink\" href=\"?r={last}\""));
    let committed = |line| {
        server.get(&format!("/xref/p/g.c?part=committed&commit={then}&line={line}&last=3")).json()["lines"].to_string()
    };
    assert_eq!([committed(3), committed(1)], [r#"{"first":1,"last":1}"#, "null"]);
    let own = server.get(&format!("/xref/p/use.c?def=2:22&r={then}"));
    assert!(own.headers.contains(&format!("location: /xref/p/use.c?r={then}#1\r")), "{}", own.headers);
    server.get(&format!("/xref/p/use.c?def=2:28&r={then}&list=true")).has(&format!("/xref/p/g.c?r={then}#1\""));
    server.get(&format!("/xref/p/use.c?refs=1:12&r={then}")).has(&format!("/xref/p/use.c?r={then}#2"));
}

#[test]
fn diffs_commits_and_feeds_show_what_changed() {
    let p = Scratch::repository();
    let [first, second, third, fourth] = moved_file(&p);
    let server = p.serve(&["."]).settled();
    let diff = format!("/diff/p/d/b.c?r1=/p/old/a.c@{first}&r2=/p/d/b.c@{fourth}");
    server.get(&diff).has("<mark>first</mark></a>;").has("<mark>second</mark></a>;").has("10 unchanged lines hidden");
    server.get(&format!("{diff}&format=u")).has("<del class=\"d\">1</del>").has("<span class=\"a it\">22</span>");
    assert!(server.get(&format!("{diff}&format=new&full=1")).has("keep10").body.find("first").is_none());
    server.get(&format!("/diff/p/d/b.c?r1={fourth}")).has("The text is the same");

    p.write("../change", server.get(&format!("/diff/p/d/b.c?r1={third}&format=text&action=download")).bytes);
    p.git(&["apply", "--check", "--reverse", "../change"]);

    server.get(&format!("/commit/p/?r={first}")).has("2 files changed").has(">other</a>;");
    server.get(&format!("/commit/p/?r={third}")).has("renamed from old/a.c").has(&format!("?r={second}"));
    let feed = server.get("/rss/p/d/b.c");
    feed.has(&format!("<title>{} - Whistle</title>", &fourth[..8])).has("List of files:\n/p/old/a.c\n");
    feed.has(&format!("<link>http://localhost/commit/p/?r={second}</link>"));
    assert!(!feed.body.contains("<b>") && !feed.body.contains('\u{1}'));
}

#[test]
fn blame_passes_over_ignored_commits_and_marks_uncommitted_lines() {
    let p = Scratch::repository();
    let first = commit(&p, "Add", &[("a \"b\".c", "int one;\r\nint two;\r\nint three;\r\n")]);
    let second = commit(&p, "Reformat", &[("a \"b\".c", "int one;\r\nint  two;\r\nint three;\r\n")]);
    p.write_all(&[("a \"b\".c", "int one;\nint fresh;\nint  two;\nint three;\n"), ("new.c", "int untracked;\n")]);
    let server = p.serve(&["."]).settled();
    let file = "/xref/p/a%20%22b%22.c";
    let page = format!("{file}?a=true");
    assert_eq!(blamed(&server, &page), [&first, "", &second, &first]);
    let [before] = &attributes(&server, &page, "class=\"before\" href=\"")[..] else { panic!("one run has a past") };
    assert!(server.get(&before.replace("&#38;", "&")).headers.contains(&format!("?r={first}&a=true#2")));
    assert_eq!(blamed(&server, &format!("{page}&r={second}")), [&*first, &second, &first]);
    assert_eq!(blamed(&server, "/xref/p/new.c?a=true"), [""]);
    assert_eq!(server.get(&format!("{file}?a=json")).json()["runs"].as_array().unwrap().len(), 4);

    p.write(".git-blame-ignore-revs", format!("nonsense\n{}\n{second} # spaces\n", "1".repeat(40)));
    assert_eq!(blamed(&server, &page), [&first, "", &first, &first]);
}

#[test]
fn history_shows_nothing_that_the_project_leaves_out() {
    let p = Scratch::repository();
    let leak = commit(&p, "Leak", &[("key.env", "hidden\n"), ("vendor/x.c", "hidden\n"), ("open.c", "\n")]);
    p.git(&["rm", "key.env"]);
    commit(&p, "Ignore", &[(".gitignore", "*.env\n")]);
    let [first, _, third, fourth] = moved_file(&p);
    p.run(&["index", ".", "--exclude", "vendor"]).ok();
    p.run(&["index", "part=d"]).ok();
    let server = p.serve(&[]).settled();
    for path in
        ["p/key.env", "p/vendor/x.c", "p/vendor", "p/.git/config", "part/../open.c", "part/%2e%2e/open.c", "p/a%00"]
    {
        for page in ["raw", "xref", "history", "rss"] {
            assert_eq!(server.get(&format!("/{page}/{path}?r={leak}")).status, 404, "{page} {path}");
        }
        assert_eq!(server.get(&format!("/diff/p/open.c?r1=/{path}@{leak}")).status, 404, "{path}");
    }
    for page in ["xref", "commit", "rss"] {
        let reply = server.get(&format!("/{page}/p/?r={leak}"));
        assert!(
            ["key.env", "vendor", "hidden\n"].iter().all(|word| !reply.has("open.c").body.contains(word)),
            "{page}"
        );
    }

    assert_eq!(logged(&server, "/history/part/b.c"), [&fourth[..8], &third[..8]]);
    assert_eq!(server.get(&format!("/raw/part/b.c?r={first}")).status, 404);
    assert_eq!(server.get(&format!("/commit/part/?r={first}")).status, 404);
    let blame = server.get("/xref/part/b.c?a=true");
    assert!(!blame.has("Whistle").body.contains("Descale") && !blame.body.contains("old/a.c"));
}

#[test]
fn a_submodule_follows_the_revision_round_it_and_a_shallow_clone_can_deepen() {
    let p = Scratch::repository();
    let ids = moved_file(&p);
    let url = format!("file://{}", p.tree.display());
    p.git(&["clone", "--depth=1", &url, "../shallow"]);
    p.git(&["init", "../outer"]);
    p.git(&["-C", "../outer", "submodule", "add", &url, "lib"]);
    p.git(&["-C", "../outer", "commit", "--message", "Take"]);
    p.git(&["-C", "../outer", "tag", "taken"]);
    p.git(&["-C", "../outer/lib", "checkout", &ids[2]]);
    let server = p.serve(&["../shallow", "../outer"]).settled();
    assert_eq!(logged(&server, "/history/outer/lib/d/b.c").len(), 3);
    server.get("/raw/outer/lib/d/b.c?r=taken").has("fourth");
    assert_eq!(logged(&server, "/history/shallow/d/b.c").len(), 1);
    p.git(&["-C", "../shallow", "fetch", "--unshallow"]);
    assert_eq!(logged(&server, "/history/shallow/d/b.c").len(), 4);
}

#[test]
fn pages_say_what_is_missing() {
    let p = Scratch::indexed(&[("a.c", "int a;\n")]);
    let server = p.serve(&[]).settled();
    assert_eq!(server.get("/history/p/a.c").has("in no repository").status, 404);
    server.get("/xref/p/a.c?a=true").has("There is no blame").has("id=\"src\"");
    p.git(&["init"]);
    assert_eq!(server.get("/history/p/a.c").has("never committed").status, 404);
    commit(&p, "Add", &[]);
    assert_eq!(server.get("/xref/p/a.c?r=nowhere").has("there is no revision nowhere").status, 404);
    for revision in
        ["--output=written", "HEAD:a.c", "HEAD..HEAD", "HEAD%0AHEAD", "@%7B0%7D", "HEAD%5E-", "HEAD%5E!", "HEAD%5E@"]
    {
        assert_eq!(server.get(&format!("/raw/p/a.c?r={revision}")).status, 400, "{revision}");
    }

    let server = Server::start(p.program(BINARY).env("PATH", "").args(["serve", "--listen", "127.0.0.1:0"])).settled();
    assert_eq!(server.get("/history/p/a.c").has("needs the git program").status, 404);
    server.get("/xref/p/a.c?a=true").has("needs the git program").has("id=\"src\"");
}

#[cfg(unix)]
pub fn write_script(p: &Scratch, path: &str, body: &str) -> String {
    p.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(p.tree.join(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    p.tree.join(path).display().to_string()
}

#[cfg(unix)]
#[test]
fn no_setting_runs_a_program_or_fetches() {
    let p = Scratch::repository();
    let [first, .., last] = moved_file(&p);
    let marker = p.root.join("marker");
    let program = write_script(&p, "../mark", &format!("touch '{}'", marker.display()));
    p.git(&["config", "uploadpack.allowFilter", "true"]);
    p.git(&["clone", "--filter=blob:none", &format!("file://{}", p.tree.display()), "../partial"]);
    p.git(&["-C", "../partial", "config", "remote.origin.uploadpack", &program]);
    p.write_all(&[(".git/info/attributes", "* diff=mark filter=mark\n"), ("d/b.c", "int edited;\n")]);
    for key in
        ["core.fsmonitor", "core.pager", "diff.external", "diff.mark.textconv", "filter.mark.clean", "gpg.program"]
    {
        p.git(&["config", key, &program]);
    }
    for (key, value) in
        [("log.showSignature", "true"), ("blame.ignoreRevsFile", "nowhere"), ("diff.orderFile", "nowhere")]
    {
        p.git(&["config", key, value]);
    }
    let mut serve = p.program(BINARY);
    serve.env("GIT_EXTERNAL_DIFF", &program).env("GIT_OBJECT_DIRECTORY", "nowhere").env("GIT_TRACE", &marker);
    let server = Server::start(serve.args(["serve", "--listen", "127.0.0.1:0", ".", "../partial"])).settled();
    for page in
        ["history/p/d/b.c?", "rss/p/?", "commit/p/?", "xref/p/d/b.c?a=json", &format!("diff/p/d/b.c?r1={first}")]
    {
        let reply = server.get(&format!("/{page}&r={last}"));
        assert_eq!(reply.status, 200, "{page}: {}", reply.body);
    }
    server.get("/xref/p/d/b.c?a=true").has("Not committed");
    assert_eq!(server.get(&format!("/raw/partial/old/a.c?r={first}")).status, 503);
    assert!(!marker.exists());
}

#[cfg(unix)]
#[test]
fn git_ends_when_the_client_leaves() {
    use std::io::Write;

    let p = Scratch::repository();
    commit(&p, "Add", &[("a.c", "int a;\n")]);
    let ids = p.root.join("ids");
    write_script(&p, "../bin/git", &format!("echo $$ >>'{}'\nexec sleep 100", ids.display()));
    let path = format!("{}:{}", p.root.join("bin").display(), std::env::var("PATH").unwrap());
    let server = Server::start(p.program(BINARY).env("PATH", path).args(["serve", "--listen", "127.0.0.1:0", "."]));
    let running = || {
        let is_running = |id: &&str| Ran::of(p.program("sh").args(["-c", &format!("kill -0 {id}")])).status == Some(0);
        fs::read_to_string(&ids).unwrap_or_default().lines().filter(is_running).count()
    };
    let mut client = std::net::TcpStream::connect(server.url.split('/').nth(2).unwrap()).unwrap();
    write!(client, "GET /raw/p/a.c?r=slow HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    eventually(running, 1);
    server.get("/xref/p/a.c").has("Permalink");
    drop(client);
    eventually(running, 0);
}

#[cfg(unix)]
#[test]
fn a_dot_git_leads_only_to_its_own_repository() {
    use std::os::unix::fs::symlink;
    let p = Scratch::repository();
    let id = commit(&p, "Private", &[("key.txt", "secret\n"), ("open/a.c", "\n")]);
    p.git(&["worktree", "add", "../tar/linked"]);
    p.git(&["clone", "--bare", ".", "../bare.git"]);
    p.git(&["clone", "--separate-git-dir=../apart.git", ".", "../apart"]);
    p.write_all(&[
        ("../tar/file/.git", "gitdir: ../../p/.git\n"),
        ("../tar/borrowed/.git", "gitdir: ../../p/.git/worktrees/linked\n"),
        ("../tar/apart/.git", "gitdir: ../../apart.git\n"),
        ("../tar/common/.git/HEAD", &id),
        ("../tar/common/.git/commondir", "../../../p/.git\n"),
        ("../tar/objects/.git/HEAD", &id),
        ("../tar/objects/.git/refs/keep", ""),
        ("../tar/link/a.c", ""),
        ("../top/.git", "gitdir: ../p/.git\n"),
        ("../top-bare/.git", "gitdir: ../bare.git\n"),
        ("open/up/.git", "gitdir: ../../.git\n"),
    ]);
    symlink("../../p/.git", p.root.join("tar/link/.git")).unwrap();
    symlink("../../../p/.git/objects", p.root.join("tar/objects/.git/objects")).unwrap();
    let server = p.serve(&["../tar", "../top", "../top-bare", "open", "../apart", "../tar/linked"]).settled();
    let nested = ["tar/file", "tar/borrowed", "tar/apart", "tar/common", "tar/objects", "tar/link", "open/up"];
    for top in nested.into_iter().chain(["top", "top-bare"]) {
        assert_eq!(server.get(&format!("/raw/{top}/key.txt?r=HEAD")).status, 404, "{top}");
        assert!(!server.get(&format!("/history/{top}/")).body.contains("Private"), "{top}");
    }
    for top in ["apart", "linked", "tar/linked"] {
        assert_eq!(server.get(&format!("/raw/{top}/key.txt?r=HEAD")).body, "secret\n", "{top}");
    }
}

#[test]
fn a_commit_that_changed_only_excluded_files_is_withheld() {
    let p = Scratch::repository();
    let first = commit(&p, "Add", &[("a.c", "1\n")]);
    let hidden: Vec<_> = (0..5).map(|round| commit(&p, "Hush", &[("vendor/x.c", &round.to_string())])).collect();
    let mixed = commit(&p, "Both", &[("a.c", "2\n"), ("vendor/x.c", "\n")]);
    p.git(&["checkout", "-b", "side"]);
    commit(&p, "Hush", &[("vendor/y.c", "\n")]);
    p.git(&["checkout", "main"]);
    p.git(&["merge", "--no-ff", "-m", "Hush", "side"]);
    let server = p.serve(&[".", "--exclude", "vendor"]).settled();
    for revision in [&hidden[0], "HEAD"] {
        assert_eq!(server.get(&format!("/commit/p/?r={revision}")).status, 404);
    }
    assert_eq!(logged(&server, "/history/p/"), [&mixed[..8], &first[..8]]);
    assert_eq!(logged(&server, "/history/p/?n=1&start=1"), [&first[..8]]);
    assert!(!server.get("/rss/p/").has("Both").body.contains("Hush"));
}

#[test]
fn a_log_has_the_merges_that_differ_from_all_their_parents() {
    let p = Scratch::repository();
    let first = commit(&p, "Add", &[("a.c", &format!("int first;\n{}", body()))]);
    p.git(&["checkout", "-b", "side"]);
    let theirs = commit(&p, "Theirs", &[("a.c", &format!("int theirs;\n{}", body()))]);
    p.git(&["checkout", "main"]);
    let ours = commit(&p, "Ours", &[("a.c", &format!("int ours;\n{}", body()))]);
    p.git(&["merge", "--no-commit", "--strategy=ours", "side"]);
    let resolved = commit(&p, "Resolve", &[("a.c", &format!("int both;\n{}", body()))]);
    p.git(&["mv", "a.c", "b.c"]);
    let moved = commit(&p, "Move", &[]);
    p.git(&["switch", "--orphan", "library"]);
    commit(&p, "Library", &[("x.c", "int x;\n")]);
    p.git(&["checkout", "main"]);
    p.git(&["merge", "--no-commit", "--strategy=ours", "--allow-unrelated-histories", "library"]);
    let subtree = commit(&p, "Take", &[("lib/x.c", "int x;\n")]);
    let server = p.serve(&["."]).settled();
    assert_eq!(logged(&server, "/history/p/lib/x.c"), [&subtree[..8]]);
    let expected = [&moved, &resolved, &ours, &theirs, &first].map(|id| &id[..8]);
    assert_eq!(logged(&server, "/history/p/b.c"), expected);
    let pages = (0..5).flat_map(|start| logged(&server, &format!("/history/p/b.c?n=1&start={start}")));
    assert_eq!(pages.collect::<Vec<_>>(), expected);
}

#[test]
fn a_compared_path_and_its_revision_can_both_hold_an_at_sign() {
    let p = Scratch::repository();
    commit(&p, "Add", &[("a.c", "int old;\n"), ("b@2.c", "int other;\n")]);
    p.git(&["tag", "pkg@1.0"]);
    commit(&p, "Edit", &[("a.c", "int new;\n")]);
    let server = p.serve(&["."]).settled();
    server.get("/diff/p/a.c?r1=/p/a.c@pkg@1.0").has("<mark>old</mark>");
    server.get("/diff/p/a.c?r1=/p/b@2.c@pkg@1.0").has("<mark>other</mark>");
    assert_eq!(server.get("/diff/p/a.c?r1=/p/a.c@pkg@9").has("no revision pkg@9").status, 404);
}
