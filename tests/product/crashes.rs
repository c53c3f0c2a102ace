//! A kill, a full disk or a failing one at each step of a commit. strace does that to the real binary.

use std::fs;
use std::process::Command;

use crate::harness::{BINARY, Ran, Scratch, Server, copy_folder, eventually, skip};

/// The calls that change the index, each with the error that a disk gives it. Some have two names.
const CALLS: [(&str, &str); 4] = [("write", "ENOSPC"), ("fsync", "EIO"), ("/^rename", "ENOSPC"), ("/^unlink", "EIO")];

const QUESTION: [&str; 3] = ["grep", "-l", "needle"];

pub fn has_strace() -> bool {
    let works = Command::new("strace").args(["-o", "/dev/null", "true"]).output().is_ok_and(|it| it.status.success());
    if !works {
        skip("strace");
    }
    works
}

/// The binary, with `fault` injected into `call`. The tracer is set apart, so this is the binary's own process.
fn faulty(p: &Scratch, call: &str, fault: &str, follows_threads: bool) -> Command {
    let mut strace = p.program("strace");
    strace.args(["-D", "-y", "-o"]).arg(p.root.join("trace")).args(follows_threads.then_some("-f"));
    strace.args(["-e", &format!("trace={call}"), "-e", &format!("inject={call}:{fault}"), BINARY]);
    strace
}

/// Runs `command` on the index as it is now, once for each fault at each step. It goes from one answer to the other.
fn assert_is_atomic(p: &Scratch, command: &[&str], before: &str, after: &str) {
    let start = p.root.join("start");
    copy_folder(&p.index, &start);
    let mut faults_met = 0;
    for (call, error) in CALLS {
        for fault in ["signal=KILL".to_owned(), format!("error={error}")] {
            let mut meets = |step: usize, follows_threads| {
                copy_folder(&start, &p.index);
                let ran = Ran::of(faulty(p, call, &format!("{fault}:when={step}"), follows_threads).args(command));
                let trace = fs::read_to_string(p.root.join("trace")).unwrap();
                let is_of_index = |line: &str| follows_threads || line.contains(p.index.to_str().unwrap());
                let is_met =
                    ran.status.is_none() || trace.lines().any(|it| it.ends_with("(INJECTED)") && is_of_index(it));
                if is_met {
                    let case = format!("{fault} at {call} {step}: {ran:?}");
                    assert_is_before_or_after(p, command, ran, [before, after], &case);
                    assert_recovers(p, command, after, &case);
                    faults_met += 1;
                }
                is_met
            };
            // strace counts each thread's calls apart. The main thread commits, and others write one table each.
            (1..).take_while(|step| meets(*step, false)).for_each(drop);
            meets(1, true);
        }
    }
    assert!(faults_met >= 16, "only {faults_met} faults were met");
}

fn stored_answer(p: &Scratch) -> Ran {
    p.run_in("..", &[&QUESTION[..], &["--no-refresh"]].concat())
}

fn assert_is_before_or_after(p: &Scratch, command: &[&str], ran: Ran, [before, after]: [&str; 2], case: &str) {
    let stored = stored_answer(p);
    assert!([before, after].contains(&&*stored.out) && !stored.err.contains("damaged"), "{case}: {stored:?}");
    match ran.status {
        None => {}
        Some(_) if command == QUESTION => assert_eq!(ran.ok().out, after.replace("p/", "")),
        Some(0) => assert_eq!(stored.out, after, "{case}"),
        Some(status) => assert_eq!(status, 2, "{case}"),
    }
}

fn assert_recovers(p: &Scratch, command: &[&str], after: &str, case: &str) {
    let again = p.run(command);
    assert!(
        again.status == Some(0) || (command[0] == "remove" && again.err.contains("no project")),
        "{case}: {again:?}"
    );
    if command[0] != "index" {
        p.run(&["index"]).ok();
    }
    p.run(&["verify"]).ok();
    assert_eq!(stored_answer(p).ok().out, after, "{case}");
    let known = fs::read_to_string(p.index.join("manifest")).unwrap() + "manifest settings.copy";
    let mut leftovers = p.index_files();
    leftovers.retain(|file| !known.contains(file.file_name().unwrap().to_str().unwrap()));
    assert!(leftovers.is_empty(), "{case}: {leftovers:?}");
}

fn tree() -> Option<Scratch> {
    let p = has_strace().then(Scratch::new)?;
    p.write_all(&[("a.c", "int needle;\n"), ("b.c", "int needle, other;\n"), ("filler.txt", &"straw\n".repeat(1000))]);
    Some(p)
}

fn edited() -> Option<Scratch> {
    let p = tree()?;
    p.run(&["index", "."]).ok();
    p.write_all(&[("b.c", "int other;\n"), ("c.c", "long needle;\n")]);
    Some(p)
}

#[test]
fn a_first_index() {
    let Some(p) = tree() else { return };
    assert_is_atomic(&p, &["index", "."], "", "p/a.c\np/b.c\n");
}

#[test]
fn an_update() {
    let Some(p) = edited() else { return };
    assert_is_atomic(&p, &["index"], "p/a.c\np/b.c\n", "p/a.c\np/c.c\n");
}

#[test]
fn the_update_before_a_query() {
    let Some(p) = edited() else { return };
    assert_is_atomic(&p, &QUESTION, "p/a.c\np/b.c\n", "p/a.c\np/c.c\n");
}

#[test]
fn a_change_of_settings_with_a_compaction() {
    let Some(p) = tree() else { return };
    p.run(&["index", "."]).ok();
    let old = p.index_files();
    assert_is_atomic(&p, &["index", "--exclude", "b.c", "--exclude", "*.txt"], "p/a.c\np/b.c\n", "p/a.c\n");
    assert!(!old.iter().any(|file| file.extension() == Some("text".as_ref()) && file.exists()));
}

#[test]
fn a_removal() {
    let Some(p) = tree() else { return };
    p.write("../q/d.c", "int needle[2];\n");
    p.run(&["index", ".", "../q"]).ok();
    assert_is_atomic(&p, &["remove", "p"], "p/a.c\np/b.c\nq/d.c\n", "q/d.c\n");
}

/// A server's own writes are not failed, since its threads wake each other by writing.
#[test]
fn a_server_follows_edits_whichever_step_of_storing_them_fails() {
    for fault in ["fsync:error=EIO:when=1+", "fsync:error=EIO:when=4+", "/^rename:error=ENOSPC", "/^unlink:error=EIO"] {
        let Some(p) = edited() else { return };
        let (call, fault) = fault.split_once(':').unwrap();
        let server = Server::start(faulty(&p, call, fault, true).args(["serve", "--listen", "0"])).settled();
        assert_eq!(server.found("needle"), ["a.c", "c.c"]);
        p.write("a.c", "int other;\n");
        eventually(|| server.found("needle"), ["c.c"]);
        drop(server);
        assert!(fs::read_to_string(p.root.join("trace")).unwrap().contains("(INJECTED)"));
        assert_recovers(&p, &["index"], "p/c.c\n", fault);
    }
}

#[test]
fn a_folder_that_cannot_be_listed_for_now_keeps_its_files() {
    let Some(p) = tree() else { return };
    p.run(&["index", "."]).ok();
    p.write("c.c", "long needle;\n");
    let ran = Ran::of(faulty(&p, "getdents64", "error=EIO", true).args(QUESTION)).fails_with("may be out of date");
    assert_eq!(ran.fails_with("Input/output error").out, "a.c\nb.c\n");
    assert_eq!(p.run(&QUESTION).ok().out, "a.c\nb.c\nc.c\n");
}
