//! In a work tree, the files are those that git would list.

use crate::harness::{NOTHING, Scratch, eventually};

fn repository(files: &[(&str, &str)]) -> Scratch {
    let p = Scratch::new();
    p.git(&["init", "-q"]);
    p.write_all(files);
    p
}

fn files(p: &Scratch) -> Vec<String> {
    p.places(&["grep", "-l", "needle"])
}

#[test]
fn tracked_files_count_even_where_they_are_ignored() {
    let names = ["a.log", "kept.log", "build/kept.c", "build/out.c", "sub/b.log", "sub/c.tmp", "{x}", "x"];
    let p = repository(&names.map(|name| (name, "needle")));
    p.write_all(&[(".gitignore", "\u{feff}*.log\r\nbuild/\r\n{x}\r\n"), ("sub/.gitignore", "!b.log\n/c.tmp\n")]);
    p.git(&["add", "-f", "kept.log", "build/kept.c"]);
    p.run(&["index", "."]).ok();
    assert_eq!(files(&p), ["build/kept.c", "kept.log", "sub/b.log", "x"]);
}

#[test]
fn a_change_to_any_rule_is_seen_by_the_next_query() {
    let p = repository(&[("deep/a.x", "needle"), (".gitignore", "# none\n"), ("../mine", "")]);
    let settle = || {
        std::thread::sleep(std::time::Duration::from_millis(100));
        p.run(&["index", "."]).ok();
    };
    p.git(&["config", "core.excludesFile", "~/mine"]);
    for rule_file in [".gitignore", ".git/info/exclude", "../mine"] {
        settle();
        p.write(rule_file, "*.x\n");
        assert_eq!(files(&p), NOTHING, "{rule_file}");
        settle();
        p.git(&["add", "-f", "deep/a.x"]);
        assert_eq!(files(&p), ["deep/a.x"], "{rule_file}");
        p.git(&["rm", "-q", "--cached", "deep/a.x"]);
        p.write(rule_file, "");
    }
}

#[test]
fn submodules_subfolders_and_linked_work_trees_follow_their_own_rules() {
    let p = repository(&[
        (".gitignore", "*.o\n/build\n"),
        ("lib/a.c", "needle"),
        ("lib/a.o", "needle"),
        ("build/g.c", "needle"),
    ]);
    p.git(&["add", "-A"]);
    p.git(&["commit", "-qm", "Start"]);
    p.git(&["worktree", "add", "-q", "../linked"]);
    p.git(&["submodule", "add", "-q", p.tree.to_str().unwrap(), "module"]);
    p.write_all(&[("../linked/lib/a.o", "needle"), ("module/build/g.c", "needle")]);
    p.run(&["index", ".", "lib", "build", "../linked"]).ok();
    let files_of = |project| p.places(&["grep", "-l", "needle", "--project", project]);
    assert_eq!(files_of("p"), ["lib/a.c", "module/lib/a.c"]);
    assert_eq!(files_of("lib"), ["a.c"]);
    assert_eq!(files_of("linked"), ["lib/a.c"]);
    assert_eq!(files_of("build"), ["g.c"]);
}

#[test]
fn a_query_adds_the_work_tree_that_it_is_asked_in() {
    let p = repository(&[("src/a.c", "needle\n"), ("../other/p/b.c", "needle\n")]);
    p.run(&["index", "../other/p"]).ok();
    let ran = p.run_in("src", &["grep", "needle"]).ok();
    assert!(ran.out == "a.c:1:needle\n" && ran.err.contains("as project p-2"), "{ran:?}");

    let home = Scratch::new();
    home.git(&["init", "-q", ".."]);
    home.run(&["grep", "needle"]).fails_with("has no projects");
}

#[test]
fn the_site_follows_git_and_never_shows_an_ignored_file() {
    let p = repository(&[(".gitignore", ".env\n"), (".env", "needle")]);
    let server = p.serve(&[]).settled();
    assert_eq!([server.get("/raw/p/.env").status, server.get("/raw/p/.git/HEAD").status], [404, 404]);
    p.git(&["add", "-f", ".env"]);
    eventually(|| server.found("needle"), [".env"]);
}

#[cfg(unix)]
#[test]
fn odd_patterns_mean_what_they_mean_to_git() {
    let p = repository(&["a{b}", "x{y", "q]r", "wb", "w-"].map(|name| (name, "needle")));
    p.write(".gitignore", "a\\{b\\}\nx[{]y\nq[\\]]r\nw[a\\-c]\n");
    assert_eq!(files(&p), ["wb"]);
}

#[test]
fn ignored_files_stay_out_when_the_repository_is_away() {
    let p = Scratch::indexed(&[
        (".git", "gitdir: ../moved\n"),
        (".gitignore", ".env\n"),
        (".env", "needle"),
        ("a", "needle"),
    ]);
    assert_eq!(files(&p), ["a"]);
}
