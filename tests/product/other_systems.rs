//! The history of Mercurial and Subversion.

use serde_json::Value;

use crate::harness::{Ran, Scratch, installed};

const POT: &str = "int boil(void) {\n  return 1;\n}\n\nint pour(void) {\n  return 2;\n}\n";

fn shell(p: &Scratch, script: &str) {
    Ran::of(p.program("sh").args(["-ec", script]).env("HGUSER", "Ana <ana@example.com>").env("LC_ALL", "C.UTF-8")).ok();
}

fn subjects(rows: Vec<Value>) -> Vec<String> {
    rows.iter().map(|row| row["subject"].as_str().unwrap_or("-").to_owned()).collect()
}

/// Makes four commits with `tool`, the third of which renames the folder.
fn commit_history(p: &Scratch, tool: &str) {
    p.write_all(&[("old/pot.c", POT), ("é @ -x.txt", "one\n")]);
    shell(p, &format!("{tool} add old 'é @ -x.txt{}'; {tool} commit -m start", if tool == "svn" { "@" } else { "" }));
    p.write("old/pot.c", POT.replace("return 1", "return kettle"));
    let update = if tool == "svn" { "svn update;" } else { "" };
    shell(p, &format!("{tool} commit -m 'mend the kettle'; {update} {tool} mv old src; {tool} commit -m move"));
    p.write("src/pot.c", POT.replace("return 1", "return kettle").replace("return 2", "return 3"));
    shell(p, &format!("{tool} commit -m 'pour more'"));
}

fn check_history(p: &Scratch, system: &str) {
    p.run(&["index", "."]).ok();
    let log = |args: &[&str]| subjects(p.rows(&[&["log"], args].concat()));
    assert_eq!(log(&["src/pot.c"]), ["pour more", "move", "mend the kettle", "start"]);
    assert_eq!(log(&["é @ -x.txt"]), ["start"]);
    assert_eq!(log(&["src", "--grep", "^(pour|move)"]), ["pour more", "move"]);
    assert_eq!(log(&["-S", "kettle"]), ["mend the kettle"]);
    assert_eq!(log(&["-G", "return [23]"]), ["pour more", "start"]);
    assert_eq!(log(&["--grep", "kettle"]), ["mend the kettle"]);
    assert_eq!(log(&["boil"]), ["mend the kettle", "start"]);
    assert_eq!(p.search("hist:kettle"), ["src/pot.c"]);

    p.write("src/pot.c", format!("// new\n{}", std::fs::read_to_string(p.tree.join("src/pot.c")).unwrap()));
    let blame = p.rows(&["blame", "src/pot.c"]);
    let (first, second) =
        (blame[1]["commit"].as_str().unwrap().to_owned(), blame[2]["commit"].as_str().unwrap().to_owned());
    assert_eq!(subjects(blame), ["-", "start", "mend the kettle", "start", "start", "start", "pour more", "start"]);
    let server = p.serve(&[]).settled();
    assert_eq!(server.get(&format!("/raw/p/src/pot.c?r={first}")).body, POT);
    assert_eq!(server.get(&format!("/raw/p/src/pot.c?r={second}~1")).body, POT);
    server.get(&format!("/xref/p/?r={first}")).has("old").has("é @ -x.txt");
    server.get(&format!("/commit/p?r={second}")).has("mend the kettle").has("old/pot.c");
    server.get(&format!("/diff/p/src/pot.c?r1={first}&r2={second}")).has("kettle");
    server.get("/history/p/").has("pour more");
    server.get("/api/v1/projects/p/repositories/type").has(system);
    for revision in ["999", "null", "--config=x", "all()"] {
        assert!([400, 404].contains(&server.get(&format!("/raw/p/src/pot.c?r={revision}")).status), "{revision}");
    }
}

#[test]
fn mercurial_has_history_and_runs_nothing_of_the_repository_or_the_user() {
    let Some(_) = installed("hg") else { return };
    let p = Scratch::new();
    shell(&p, "hg init");
    commit_history(&p, "hg");
    shell(&p, "hg tag --local v1; hg update 0; echo two >> old/pot.c; hg commit --secret -m private; hg update v1");
    let ran = p.root.join("ran").display().to_string();
    p.write("../extension.py", format!("open('{ran}', 'w')\n"));
    let config = format!(
        "[hooks]\npre-log = touch {ran}\n[alias]\ncat = !touch {ran}\n[extensions]\nown = {}/extension.py\n",
        p.root.display()
    );
    p.write_all(&[(".hg/hgrc", &config), ("../.hgrc", &config)]);
    check_history(&p, "Mercurial");
    let server = p.serve(&[]).settled();
    assert_eq!(["v1", "4"].map(|revision| server.get(&format!("/commit/p?r={revision}")).status), [200, 404]);
    assert!(!p.root.join("ran").exists());
}

#[test]
fn subversion_has_history_from_before_its_branch_was_made() {
    let Some(_) = installed("svn") else { return };
    let p = Scratch::new();
    let url = format!("file://{}/r", p.root.display());
    shell(
        &p,
        &format!("svnadmin create ../r; svn mkdir -m layout {url}/trunk {url}/branches; svn checkout {url}/trunk ."),
    );
    commit_history(&p, "svn");
    shell(
        &p,
        &format!(
            "svn mkdir -m 'secret plan' {url}/other; svn copy -m branch {url}/trunk {url}/branches/b; svn switch {url}/branches/b"
        ),
    );
    check_history(&p, "Subversion");
    assert!(!p.serve(&[]).settled().get("/commit/p?r=6").body.contains("secret plan"));
}

#[test]
fn subversion_asks_a_server_only_if_the_config_names_it() {
    let Some(_) = installed("svnserve") else { return };
    let (p, port) = (Scratch::new(), crate::harness::free_port());
    p.write("a.c", "int a;\n");
    shell(&p, &format!("svnadmin create ../r; svn import -m start . file://{}/r; rm a.c", p.root.display()));
    let mut server = p.program("svnserve");
    server.args([
        "--daemon",
        "--foreground",
        "--root",
        "../r",
        "--listen-host=127.0.0.1",
        &format!("--listen-port={port}"),
    ]);
    let _server = crate::harness::Running::start(&mut server, port);
    shell(&p, &format!("svn checkout svn://127.0.0.1:{port}/ ."));
    p.run(&["index", "."]).ok();
    p.run(&["log"]).fails_with("`subversion_hosts`");
    p.run(&["search", "hist:start"]).fails_with("`subversion_hosts`");
    p.write("../c.toml", "subversion_hosts = \"127.0.0.1\"\n");
    p.run(&["index", "--config", "../c.toml"]).ok();
    assert_eq!(subjects(p.rows(&["log"])), ["start"]);
}

#[test]
fn a_working_copy_that_a_commit_holds_leads_to_no_other_repository() {
    let Some(_) = installed("hg") else { return };
    let p = Scratch::repository();
    shell(&p, "hg init ../closed; cd ../closed; echo 1 > a.c; hg add a.c; hg commit -m 'secret plan'");
    shell(&p, "hg --config extensions.share= share ../closed vendor");
    p.commit_files("start", &[]);
    p.run(&["index", "."]).ok();
    assert_eq!(subjects(p.rows(&["log", "vendor/a.c"])), ["start"]);
    assert_eq!(p.search("hist:secret"), crate::harness::NOTHING);
}
