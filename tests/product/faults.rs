//! Rivals, interruptions, a disk that is full and files that are closed: an answer is right, or says that it is not.

#[cfg(unix)]
use std::fs;
use std::process::Stdio;

use crate::harness::{BINARY, NOTHING, Scratch};
#[cfg(unix)]
use crate::harness::{Ran, eventually};

#[test]
fn a_query_does_not_wait_for_a_writer_but_a_writer_does() {
    let p = Scratch::indexed(&[("a.c", "alpha\n"), ("b.c", "alpha\n")]);
    let lock = p.hold_write_lock();
    p.write_all(&[("a.c", "bravo\n"), ("new/c.c", "alpha\n")]);
    let mut writer = p.program(BINARY).arg("index").stderr(Stdio::null()).spawn().unwrap();
    assert_eq!(p.search("alpha"), ["b.c:1", "new/c.c:1"]);
    assert_eq!(p.places(&["search", "--no-refresh", "bravo"]), NOTHING);
    assert!(writer.try_wait().unwrap().is_none());
    drop(lock);
    assert!(writer.wait().unwrap().success());
    assert_eq!(p.places(&["search", "--no-refresh", "bravo"]), ["a.c:1"]);
}

#[cfg(unix)]
fn bulky(mark: &str) -> String {
    (0..40_000u64).map(|number| format!("{mark} v{:x}\n", number.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect()
}

#[cfg(unix)]
#[test]
fn a_killed_or_interrupted_index_leaves_the_last_good_one() {
    for (signal, status) in [("-KILL", None), ("-INT", Some(130))] {
        let p = Scratch::indexed(&[("a.txt", "before\n")]);
        let tables = p.index_files().len();
        (0..8).for_each(|number| p.write(format!("{number}.txt"), bulky(&format!("after{number}"))));
        let mut writer = p.program(BINARY).arg("index").stderr(Stdio::null()).spawn().unwrap();
        eventually(|| p.index_files().len() > tables, true);
        send(&p, signal, &writer);
        assert_eq!(writer.wait().unwrap().code(), status);

        assert_eq!(p.places(&["grep", "--no-refresh", "-l", "before|after"]), ["a.txt"]);
        (0..8).for_each(|number| fs::remove_file(p.tree.join(format!("{number}.txt"))).unwrap());
        p.run(&["index"]).ok();
        assert_eq!(p.index_files().len(), tables);
    }
}

/// Sends a signal such as `-STOP` to a process that the test started.
#[cfg(unix)]
fn send(p: &Scratch, signal: &str, process: &std::process::Child) {
    Ran::of(p.program("kill").args([signal, &process.id().to_string()])).ok();
}

/// Starts a query that has much to read, and suspends it midway with the write lock held.
#[cfg(unix)]
fn suspended_builder(p: &Scratch, mark: &str) -> std::process::Child {
    (0..8).for_each(|number| p.write(format!("{number}.txt"), bulky(&format!("{mark}{number}"))));
    let builder = p.program(BINARY).args(["grep", "x_y"]).stderr(Stdio::null()).spawn().unwrap();
    let is_reading = || fs::read_to_string(p.index.join("write.progress")).is_ok_and(|it| it.contains(r#"["p"]"#));
    let is_caught = || {
        send(p, "-STOP", &builder);
        let is_caught = is_reading();
        if !is_caught {
            send(p, "-CONT", &builder);
        }
        is_caught
    };
    eventually(is_caught, true);
    builder
}

#[cfg(unix)]
#[test]
fn queries_wait_for_the_one_that_builds_and_take_over_if_it_is_killed() {
    use std::io::{BufRead, BufReader};

    use crate::mcp_session::{Piped, Session};
    let p = Scratch::repository();
    // The first round is a first index, and the second a large update.
    for (mark, signal) in [("first", "-KILL"), ("second", "-CONT")] {
        let mut builder = suspended_builder(&p, mark);
        let question = ["grep", "-l", &format!("{mark}3")].map(str::to_owned);
        let start =
            |_| p.program(BINARY).args(&question).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut waiters = [0, 1, 2].map(start);
        for waiter in &mut waiters {
            let mut said = BufReader::new(waiter.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
            assert!(said.any(|line| line.contains("waiting for another writer") && line.contains(" p (in another")));
        }
        let arguments = || serde_json::json!({ "pattern": question[2], "files_only": true });
        let hasty = std::cell::RefCell::new(Piped::start(&p, ".", &["--timeout", "0.1"]));
        let refusal = || hasty.borrow_mut().try_call("grep", arguments()).err().unwrap_or_default();
        eventually(|| refusal().contains(" p (in another process)"), true);
        let mut patient = Piped::start(&p, ".", &["--timeout", "100"]);

        send(&p, signal, &builder);
        builder.wait().unwrap();
        waiters.into_iter().for_each(|waiter| assert_eq!(waiter.wait_with_output().unwrap().stdout, b"3.txt\n"));
        assert_eq!(patient.rows("grep", arguments()), ["3.txt: 40000"]);
        assert_eq!(p.places(&["grep", "--no-refresh", "-l", &question[2]]), ["3.txt"]);
    }
}

#[cfg(unix)]
#[test]
fn a_query_does_not_wait_for_ever_for_a_writer_that_is_suspended() {
    let p = Scratch::repository();
    let mut builder = suspended_builder(&p, "mark");
    let ran = p.run(&["grep", "-l", "mark3"]);
    builder.kill().unwrap();
    builder.wait().unwrap();
    assert_eq!(ran.ok().out, "3.txt\n");
}

#[cfg(unix)]
#[test]
fn with_no_room_to_write_the_index_is_kept_and_queries_stay_current() {
    let p = Scratch::indexed(&[("a.txt", "before\n")]);
    let tables = p.index_files();
    p.write("b.txt", bulky("after"));
    let cramped =
        |args: &[&str]| Ran::of(p.program("sh").args(["-c", "ulimit -f 64; exec \"$@\"", "sh", BINARY]).args(args));
    cramped(&["index"]).fails_with("File too large");
    assert_eq!(cramped(&["grep", "-l", "before|after"]).ok().out, "a.txt\nb.txt\n");
    assert_eq!(p.index_files(), tables);
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_on_a_full_disk_stays_current_and_stores_again_when_there_is_room() {
    let p = Scratch::new();
    p.write("a.txt", "before\n");
    let script =
        r#"mkdir ../disk && mount -t tmpfs -o size=256k none ../disk && exec "$0" serve . --index ../disk --listen 0"#;
    let Some(mut command) = p.as_own_root(script) else { return };
    let server = crate::harness::Server::start(&mut command).settled();
    let disk = format!("/proc/{}/root{}/disk", server.process.id(), p.root.display());
    assert_eq!(
        fs::write(format!("{disk}/filler"), [0; 256 << 10]).unwrap_err().kind(),
        std::io::ErrorKind::StorageFull
    );

    p.write_all(&[("a.txt", "after\n"), ("new/b.txt", "after\n")]);
    eventually(|| server.found("after"), ["a.txt", "new/b.txt"]);
    p.run(&["index", "--index", &disk]).fails_with("No space left on device");
    let stored = || p.places(&["search", "--no-refresh", "--index", &disk, "after"]);
    assert_eq!(stored(), NOTHING);
    fs::remove_file(format!("{disk}/filler")).unwrap();
    p.write("c.txt", "after\n");
    eventually(stored, ["a.txt:1", "c.txt:1", "new/b.txt:1"]);
}

#[cfg(unix)]
#[test]
fn an_unreadable_file_is_reported_and_the_rest_is_indexed() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let p = Scratch::new();
    p.write_all(&[("a.c", "needle\n"), ("closed.c", "needle\n"), ("shut/b.c", "needle\n")]);
    let set_mode = |path: &std::path::Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    let set_modes = |mode| ["closed.c", "shut"].iter().for_each(|name| set_mode(&p.tree.join(name), mode));
    set_mode(&p.root, 0o777);
    // Root may read anything, so it runs a copy of the program as someone else.
    let copy = p.root.join("symtrail");
    Ran::of(p.program("cp").arg(BINARY).arg(&copy)).ok();
    let run = |args: &[&str]| {
        let mut command = p.program(copy.to_str().unwrap());
        if p.root.metadata().unwrap().uid() == 0 {
            command.uid(65_534).gid(65_534);
        }
        Ran::of(command.args(args))
    };
    set_modes(0);
    run(&["index", "."]).fails_with("closed.c: Permission denied").fails_with("shut/: Permission denied");
    assert_eq!(run(&["grep", "-l", "needle"]).fails_with("p/shut/ was not searched").out, "a.c\n");
    assert_eq!(p.index.metadata().unwrap().mode() & 0o777, 0o700);
    set_modes(0o755);
    assert_eq!(run(&["grep", "-l", "needle"]).ok().out, "a.c\nclosed.c\nshut/b.c\n");
}
