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
        Ran::of(p.program("kill").args([signal, &writer.id().to_string()])).ok();
        assert_eq!(writer.wait().unwrap().code(), status);

        assert_eq!(p.places(&["grep", "--no-refresh", "-l", "before|after"]), ["a.txt"]);
        (0..8).for_each(|number| fs::remove_file(p.tree.join(format!("{number}.txt"))).unwrap());
        p.run(&["index"]).ok();
        assert_eq!(p.index_files().len(), tables);
    }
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
