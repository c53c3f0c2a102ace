//! The daemon: no answer depends on it, and it is a good guest.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::harness::{BINARY, Ran, Scratch, eventually, place};

/// A project whose daemon watches it.
struct Watched {
    p: Scratch,
    pid: String,
}

impl Watched {
    fn new(p: Scratch) -> Watched {
        let mut watched = Watched { p, pid: String::new() };
        watched.settle();
        watched.pid = watched.status()["pid"].to_string();
        watched
    }

    fn with(files: &[(&str, &str)]) -> Watched {
        Watched::new(Scratch::indexed(files))
    }

    fn command(&self) -> Command {
        let mut command = self.p.program(BINARY);
        command.env("SYMTRAIL_DAEMON", "always");
        command
    }

    fn grep(&self, word: &str) -> Vec<String> {
        let ran = Ran::of(self.command().args(["grep", "--json", word]));
        assert!(ran.err.is_empty(), "{ran:?}");
        ran.out.lines().map(|row| place(&serde_json::from_str(row).unwrap())).collect()
    }

    fn status(&self) -> Value {
        serde_json::from_str(&self.p.run(&["daemon", "status", "--json"]).out).unwrap_or_default()
    }

    /// Waits until the index trusts every file's times, and commands rely on the daemon.
    fn settle(&self) {
        for _ in 0..2 {
            std::thread::sleep(Duration::from_millis(60));
            let spared = self.status()["checks_spared"].as_u64().unwrap_or(0);
            let is_spared = || {
                Ran::of(self.command().args(["grep", "anything"]));
                self.status()["checks_spared"].as_u64() > Some(spared)
            };
            eventually(is_spared, true);
        }
    }

    fn signal(&self, name: &str) {
        Ran::of(Command::new("kill").args([name, &self.pid])).ok();
    }

    fn has_ended(&self) -> bool {
        // A process that has ended has no program, even before its status is collected.
        fs::read_link(format!("/proc/{}/exe", self.pid)).is_err()
    }
}

#[test]
fn a_small_tree_starts_none_and_a_wrong_setting_is_refused() {
    let p = Scratch::indexed(&[("a.c", "int tea;\n")]);
    Ran::of(p.program(BINARY).env("SYMTRAIL_DAEMON", "never").args(["grep", "tea"])).ok();
    assert_eq!(p.run(&["daemon", "status"]).status, Some(1));
    p.run(&["daemon", "stop"]).ok();
    Ran::of(p.program(BINARY).env("SYMTRAIL_DAEMON", "yes").args(["grep", "tea"])).fails_with("auto, always or never");
}

#[test]
fn it_spares_a_command_the_look_at_each_file() {
    let w = Watched::with(&[("deep/a.c", "int tea;\n"), ("other/unchanged.c", "int milk;\n")]);
    if !crate::crashes::has_strace() {
        return;
    }
    let trace = |daemon| {
        let mut strace = w.p.program("strace");
        Ran::of(strace.env("SYMTRAIL_DAEMON", daemon).args(["-f", "-e", "trace=%file", BINARY, "grep", "tea"])).ok().err
    };
    eventually(|| trace("auto").contains("unchanged.c"), false);
    assert!(trace("never").contains("unchanged.c"));
}

#[test]
fn the_very_next_command_sees_an_edit() {
    let w = Watched::with(&[("deep/a.c", "int tea;\n"), ("other/b.c", "int milk;\n")]);
    for (round, path) in ["deep/a.c", "new/er/c.c", "new/er/c.c", "other/b.c"].into_iter().enumerate() {
        w.p.write(path, format!("int round{round};\n"));
        assert_eq!(w.grep(&format!("round{round}")), [format!("{path}:1")]);
        w.settle();
    }
}

#[test]
fn an_edit_through_another_name_is_seen() {
    let p = Scratch::indexed(&[("one/a.c", "int tea;\n"), ("two/b.c", "int tea;\n"), ("three/c.c", "")]);
    fs::hard_link(p.tree.join("one/a.c"), p.root.join("outside.c")).unwrap();
    let w = Watched::new(p);
    w.p.write("../outside.c", "int milk;\n");
    assert_eq!(w.grep("milk"), ["one/a.c:1"]);

    fs::hard_link(w.p.tree.join("two/b.c"), w.p.tree.join("three/d.c")).unwrap();
    w.p.write("three/d.c", "int sugar;\n");
    assert_eq!(w.grep("sugar"), ["three/d.c:1", "two/b.c:1"]);
}

#[test]
fn git_settings_outside_the_tree_are_the_callers_own() {
    let p = Scratch::indexed(&[("inner/deep/a.c", "int tea;\n")]);
    p.git(&["init", "inner"]);
    let w = Watched::new(p);
    w.p.write("../.config/git/ignore", "deep\n");
    assert_eq!(w.grep("tea"), [""; 0]);
    w.settle();
    w.p.write("../.config/git/ignore", "");
    assert_eq!(w.grep("tea"), ["inner/deep/a.c:1"]);
    w.settle();
    w.p.write("inner/deep/a.c", "int milk;\n");
    assert_eq!(w.grep("milk"), ["inner/deep/a.c:1"]);
}

#[test]
fn a_mount_is_seen() {
    let p = Scratch::indexed(&[("a/b/c.c", "int tea;\n"), ("../other/d.c", "int milk;\n")]);
    let script = "export SYMTRAIL_DAEMON=always
         until $0 daemon status --json | grep -q 'spared\":[2-9]'; do $0 grep x; sleep 0.1; done >/dev/null 2>&1
         mount --bind ../other a/b && $0 grep -l milk; $0 daemon stop";
    let Some(mut command) = p.as_own_root(script) else { return };
    assert_eq!(Ran::of(&mut command).ok().out, "a/b/d.c\n");
}

#[test]
fn it_takes_half_of_the_watches_and_the_other_folders_are_still_checked() {
    let p = Scratch::new();
    (0..20).for_each(|number| p.write(format!("{number}/a.c"), "int tea;\n"));
    p.run(&["index", "."]).ok();
    // The daemons of other tests would count against the share.
    let script = "mkdir -p -m 700 /tmp/symtrail-0; mount -t tmpfs -o mode=700 none /tmp/symtrail-0
         export SYMTRAIL_DAEMON=always; echo 20 > /proc/sys/user/max_inotify_watches
         until $0 daemon status --json | grep -q 'spared\":[2-9]'; do $0 grep x; sleep 0.1; done >/dev/null 2>&1
         for file in */a.c; do echo milk > $file; done; $0 grep -l milk | wc -l; $0 daemon status; $0 daemon stop";
    let Some(mut command) = p.as_own_root(script) else { return };
    let ran = Ran::of(&mut command).ok();
    assert!(ran.out.starts_with("20\n") && ran.out.ends_with("folders watched: 9\n"), "{ran:?}");
    assert!(ran.err.contains("raise fs.inotify.max_user_watches"), "{ran:?}");
}

#[test]
fn a_stuck_flooded_or_killed_one_changes_no_answer() {
    let w = Watched::with(&[("quiet/a.c", "int tea;\n"), ("busy/b.c", ""), ("busy/c.c", "")]);
    w.signal("-STOP");
    w.p.write("quiet/a.c", "int stuck;\n");
    assert_eq!(w.grep("stuck"), ["quiet/a.c:1"]);
    w.signal("-CONT");
    w.settle();

    w.signal("-STOP");
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let files = ["busy/b.c", "busy/c.c"].map(|path| fs::File::create(w.p.tree.join(path)).unwrap());
    (0..=queue).for_each(|event| files[event % 2].set_len(0).unwrap());
    w.p.write("quiet/a.c", "int flooded;\n");
    w.signal("-CONT");
    assert_eq!(w.grep("flooded"), ["quiet/a.c:1"]);

    w.signal("-KILL");
    w.p.write("quiet/a.c", "int killed;\n");
    assert_eq!(w.grep("killed"), ["quiet/a.c:1"]);
    w.settle();
    assert_ne!(w.status()["pid"].to_string(), w.pid);
}

#[test]
fn another_build_is_not_answered() {
    let w = Watched::with(&[("a.c", "int tea;\n")]);
    let copy = w.p.root.join("copy");
    // A copy that this process had written could still be open in a child that another test is starting.
    Ran::of(Command::new("cp").arg(BINARY).arg(&copy)).ok();
    let before = w.status()["checks_spared"].clone();
    let ran = Ran::of(w.p.program(copy.to_str().unwrap()).env("SYMTRAIL_DAEMON", "always").args(["grep", "-c", "tea"]));
    assert_eq!((&ran.out[..], &ran.err[..], &w.status()["checks_spared"]), ("a.c:1\n", "", &before));
}

#[test]
fn it_holds_nothing_and_uses_no_cpu_when_idle() {
    let w = Watched::with(&[("a.c", "int tea;\n")]);
    let process = Path::new("/proc").join(&w.pid);
    assert_eq!(fs::read_link(process.join("cwd")).unwrap(), Path::new("/"));
    let holds_anything = || {
        let mut open = fs::read_dir(process.join("fd")).unwrap().flat_map(|it| fs::read_link(it.unwrap().path()));
        fs::read_to_string(process.join("maps")).unwrap().contains(w.p.root.to_str().unwrap())
            || open.any(|it| it.starts_with(&w.p.root) || it.to_string_lossy().starts_with("pipe:"))
    };
    eventually(holds_anything, false);
    let run_times = || {
        let threads = fs::read_dir(process.join("task")).unwrap();
        Vec::from_iter(threads.flat_map(|it| fs::read_to_string(it.unwrap().path().join("schedstat"))))
    };
    let is_still = || {
        let before = run_times();
        std::thread::sleep(Duration::from_millis(300));
        run_times() == before
    };
    eventually(is_still, true);
    let user = fs::metadata(&w.p.root).unwrap().uid();
    assert_eq!(fs::metadata(format!("/tmp/symtrail-{user}")).unwrap().mode() & 0o777, 0o700);
}

#[test]
fn it_ends_when_told_to_or_when_its_index_is_deleted() {
    let w = Watched::with(&[("a.c", "int tea;\n")]);
    w.p.run(&["daemon", "stop"]).ok();
    assert_eq!(w.p.run(&["daemon", "status"]).status, Some(1));
    eventually(|| w.has_ended(), true);

    let w = Watched::new(w.p);
    fs::remove_dir_all(&w.p.index).unwrap();
    eventually(|| w.has_ended(), true);
    assert!(!w.p.index.exists());
}

#[test]
fn it_does_the_compaction_that_a_query_puts_off() {
    let line = "// The kettle is on, and the cups are on the table beside the milk.\n";
    let [kept, dropped] = ["kept", "dropped"].map(|word| format!("{word}\n{}", line.repeat(150_000)));
    let w = Watched::with(&[("kept.txt", &kept), ("dropped.txt", &dropped)]);
    let size = || w.p.index_files().iter().flat_map(fs::metadata).map(|it| it.len()).sum::<u64>();
    let before = size();
    fs::remove_file(w.p.tree.join("dropped.txt")).unwrap();
    assert_eq!(w.grep("kept|dropped"), ["kept.txt:1"]);
    eventually(|| size() < before * 2 / 3, true);
}

#[test]
fn a_server_plays_its_part() {
    let p = Scratch::indexed(&[("a.c", "int tea;\n")]);
    let server = p.serve(&[]);
    let w = Watched::new(p);
    assert!(fs::read_to_string(format!("/proc/{}/cmdline", w.pid)).unwrap().contains("serve"));
    w.p.write("a.c", "int milk;\n");
    assert_eq!(w.grep("milk"), ["a.c:1"]);
    w.p.run(&["daemon", "stop"]).ok();
    eventually(|| server.found("milk"), ["a.c"]);
}

#[test]
fn a_small_heap_asks_for_no_huge_pages_and_the_process_may_still_have_them() {
    let Watched { pid, .. } = &Watched::with(&[(
        "pot.c",
        "int pot;
",
    )]);
    let read = |process: &str, file| fs::read_to_string(format!("/proc/{process}/{file}")).unwrap();
    let setting = |process| read(process, "status").lines().find(|it| it.starts_with("THP")).map(str::to_owned);
    assert_eq!(setting(pid), setting("self"));
    // `hg` marks the advice, and no mapping of the index is writable.
    let maps = read(pid, "smaps");
    let is_huge_heap = |line: &&str| line.starts_with("VmFlags") && line.contains(" hg") && line.contains(" wr");
    assert_eq!(maps.lines().find(is_huge_heap), None);
}
