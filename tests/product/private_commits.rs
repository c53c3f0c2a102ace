//! A repository holds more than its owner has published. Only what a branch, a tag or `HEAD` leads to is served.

use serde_json::json;

use crate::harness::{Ran, Scratch, eventually};
use crate::history::commit;
use crate::mcp_session::{Piped, Session};

fn id_of(p: &Scratch, revision: &str) -> String {
    Ran::of(p.program("git").args(["rev-parse", revision])).ok().out.trim().to_owned()
}

#[test]
fn no_spelling_of_a_private_commit_is_served_on_any_route() {
    let p = Scratch::repository();
    commit(&p, "Add", &[("a.c", "int open;\n")]);
    let [snapshot, fetched, dropped] = ["snapshot", "fetched", "dropped"].map(|word| {
        let id = commit(&p, "swordfish", &[("a.c", &format!("int swordfish_{word};\n"))]);
        p.git(&["reset", "--hard", "HEAD~"]);
        id
    });
    p.git(&["update-ref", "refs/tool/snapshot", &snapshot]);
    p.git(&["worktree", "add", "--detach", "../other", &fetched]);
    p.git(&["fetch", "../other", "HEAD"]);
    p.git(&["notes", "add", "--message", "swordfish"]);
    p.write_all(&[("a.c", "int swordfish;\n"), ("new.c", "int swordfish;\n")]);
    p.git(&["stash", "--include-untracked", "--message", "swordfish"]);
    let (stash, untracked) = (id_of(&p, "stash"), id_of(&p, "stash^3"));
    let server = p.serve(&["."]).settled();
    let agent = &mut Piped::start(&p, ".", &[]);

    let names = "stash refs/stash stash^3 stash^2 stash~0 stash^ stash@{0} HEAD@{1} notes/commits tool/snapshot \
        FETCH_HEAD worktrees/other/HEAD";
    let described = format!("v1-1-g{}", &stash[..9]);
    for revision in names.split(' ').chain([&stash, &stash[..7], &described, &untracked, &snapshot, &dropped]) {
        let written = form_value(revision);
        let expected = if revision.contains('{') { 400 } else { 404 };
        let pages = ["raw/p/a.c", "download/p/a.c", "xref/p/a.c", "xref/p/", "history/p/", "commit/p/", "rss/p/"];
        let others = ["diff/p/a.c?r1=", "diff/p/a.c?r1=HEAD&r2=/p/a.c@", "api/v1/annotation?path=/p/a.c&revision="];
        for address in pages.map(|page| format!("{page}?r=")).iter().map(String::as_str).chain(others) {
            let reply = server.get(&format!("/{address}{written}"));
            assert!(reply.status == expected && !reply.body.contains("swordfish"), "{address}{revision}: {reply:?}");
        }
        for (tool, key) in [("read", "revision"), ("blame", "revision"), ("log", "revision"), ("log", "commit")] {
            let refusal = agent.try_call(tool, json!({ "path": "a.c", key: revision })).unwrap_err();
            assert!(refusal.contains("revision"), "{tool} {revision}: {refusal}");
        }
    }
}

fn form_value(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

#[test]
fn a_commit_is_served_while_a_branch_a_tag_head_or_an_indexed_revision_leads_to_it() {
    let p = Scratch::repository();
    commit(&p, "Add", &[("a.c", "main\n")]);
    p.git(&["checkout", "--detach"]);
    let older = commit(&p, "Older", &[("a.c", "older\n")]);
    let newer = commit(&p, "Newer", &[("a.c", "newer\n")]);
    let server = p.serve(&["."]).settled();
    let status = || server.get(&format!("/raw/p/a.c?r={older}")).status;
    assert_eq!(status(), 200);
    p.git(&["checkout", "main"]);
    p.write(".git/refs/heads/broken", "1".repeat(40));
    for name in ["refs/heads/topic/a", "refs/tags/v1", "refs/remotes/origin/main"] {
        assert_eq!(status(), 404, "before {name}");
        p.git(&["update-ref", name, &newer]);
        // Long enough for the answer to be kept.
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert_eq!(status(), 200, "{name}");
        p.git(&["update-ref", "-d", name]);
    }

    p.git(&["update-ref", "refs/pull/1/head", &newer]);
    assert_eq!(status(), 404);
    drop(server);
    p.run(&["index", ".", "--rev", ".", "--rev", "pull/1/head"]).ok();
    p.write("a.c", "stashed\n");
    p.git(&["stash"]);
    p.git(&["branch", "stash", "main"]);
    let server = p.serve(&[]).settled();
    assert_eq!(server.get("/raw/p/a.c?r=pull/1/head~").body, "older\n");
    assert_eq!(server.get("/raw/p/a.c?r=stash").body, "main\n");
}

#[test]
fn wrong_dates_on_later_commits_do_not_hide_a_public_one() {
    let p = Scratch::repository();
    let first = commit(&p, "First", &[("a.c", "first\n")]);
    for _ in 0..10 {
        let mut git = p.program("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
        Ran::of(git.env("GIT_COMMITTER_DATE", "1980-01-01T00:00:00Z").args(["commit", "--allow-empty", "-m", "Old"]))
            .ok();
    }
    assert_eq!(p.serve(&["."]).settled().get(&format!("/raw/p/a.c?r={first}")).body, "first\n");
}

#[test]
fn an_indexed_revision_follows_a_name_that_is_no_branch_or_tag() {
    let p = Scratch::repository();
    let first = commit(&p, "First", &[("a.c", "int stale;\n")]);
    let second = commit(&p, "Second", &[("a.c", "int fresh;\n")]);
    p.git(&["clone", "--bare", ".", "../m.git"]);
    p.git(&["-C", "../m.git", "worktree", "add", "--detach", "../w"]);
    let point_at = |id: &str| {
        p.git(&["-C", "../m.git", "fetch", "../p", id]);
        p.git(&["-C", "../m.git", "update-ref", "ORIG_HEAD", id]);
        p.git(&["-C", "../w", "checkout", id]);
        // Long enough for the times of these files to be trusted.
        std::thread::sleep(std::time::Duration::from_millis(100));
    };
    point_at(&first);
    for (source, revision) in [("f", "FETCH_HEAD"), ("o", "ORIG_HEAD"), ("w", "worktrees/w/HEAD~0")] {
        p.run(&["index", &format!("{source}=../m.git"), "--rev", revision]).ok();
    }
    point_at(&second);
    assert_eq!(p.run_in("..", &["grep", "-l", "fresh"]).ok().out.lines().count(), 3);
    let server = p.serve(&[]).settled();
    point_at(&first);
    eventually(|| server.found("stale").len(), 3);
}
