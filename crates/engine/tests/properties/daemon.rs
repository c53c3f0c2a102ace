use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use proptest::prelude::*;
use symtrail_engine::{Daemon, SlowCheck};

use crate::updates::{Edit, apply, edit, everything, make_room, path};
use crate::{current, indexed, projects};

#[derive(Clone, Debug)]
enum Step {
    Edit(Edit),
    /// Writes a rule to the ignore file at a path.
    Ignore(&'static str, &'static str),
    Git(&'static str),
    /// Gives a file a second name, and writes through that.
    Link(String, String),
    /// Exchanges two folders or files.
    Swap(String, String),
}

fn step() -> impl Strategy<Value = Step> {
    let files = vec![".gitignore", "a/.gitignore", ".git/info/exclude"];
    let commands = vec![
        "add --all",
        "add --all --force",
        "commit --all --allow-empty --message next",
        "checkout --force --detach HEAD~1",
        "checkout --force main",
        "stash --include-untracked",
        "stash pop",
        "rm -r --cached .",
        "init a-b",
    ];
    prop_oneof![
        8 => edit().prop_map(Step::Edit),
        2 => (prop::sample::select(files), prop::sample::select(vec!["", "a", "*.c", "b.h/", "/a-b", "!a"]))
            .prop_map(|(file, rule)| Step::Ignore(file, rule)),
        4 => prop::sample::select(commands).prop_map(Step::Git),
        1 => (path(), path()).prop_map(|(from, to)| Step::Link(from, to)),
        1 => (path(), path()).prop_map(|(one, other)| Step::Swap(one, other)),
    ]
}

/// Many of the commands fail in the state that they meet, which is as good a step as any.
fn git(tree: &Path, words: &str) {
    let mut git = Command::new("git");
    git.current_dir(tree).env("GIT_CONFIG_GLOBAL", "/dev/null");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"])
        .args(words.split(' '))
        .output()
        .unwrap();
}

fn take(tree: &Path, step: &Step) {
    match step {
        Step::Edit(edit) => apply(tree, edit),
        Step::Ignore(file, rule) => apply(tree, &Edit::Write(file.to_string(), rule.as_bytes().to_vec())),
        Step::Git(words) => git(tree, words),
        Step::Link(from, to) => {
            make_room(tree, to);
            if fs::hard_link(tree.join(from), tree.join(to)).is_ok() {
                fs::write(tree.join(to), format!("word {to}\n")).unwrap();
            }
        }
        Step::Swap(one, other) => {
            for (from, to) in [(&one[..], "swapped"), (other, one), ("swapped", other)] {
                apply(tree, &Edit::Move(from.to_owned(), to.to_owned()));
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(10))]

    #[test]
    fn answers_are_the_same_with_and_without_the_daemon(
        rounds in prop::collection::vec((prop::collection::vec(step(), 1..4), any::<bool>()), 10..24),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let tree = folder.path().join("p");
        for (path, count) in [("still", 300), ("a/a/a", 1), ("a.c/a-b", 1), ("b.h/b.h", 1)] {
            fs::create_dir_all(tree.join(path)).unwrap();
            (0..count).for_each(|number| fs::write(tree.join(format!("{path}/{number}")), "").unwrap());
        }
        ["init --initial-branch=main", "add --all", "commit --message first"].iter().for_each(|words| git(&tree, words));
        let [alone, helped] = ["alone", "helped"].map(|name| indexed(&folder.path().join(name), &tree));
        let daemon = Daemon::bind(&helped).unwrap().unwrap();
        std::thread::spawn(|| daemon.run(&projects(), Duration::from_secs(60), || {}));
        let helped = helped.with_daemon(SlowCheck::default(), |_| {});
        for (steps, settles) in &rounds {
            steps.iter().for_each(|step| take(&tree, step));
            if *settles {
                // A file that has just changed is read again by every check, which would hide a lost event.
                std::thread::sleep(Duration::from_millis(50));
                current(&helped);
            }
            prop_assert_eq!(everything(&current(&helped)), everything(&current(&alone)));
        }
        prop_assert!(helped.stop_daemon().unwrap().unwrap().checks_spared > 0);
    }
}

#[test]
fn an_idle_daemon_ends() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("p")).unwrap();
    let engine = indexed(&folder.path().join("index"), &folder.path().join("p"));
    let daemon = Daemon::bind(&engine).unwrap().unwrap();
    assert!(Daemon::bind(&engine).unwrap().is_none());
    daemon.run(&projects(), Duration::from_millis(100), || {});
    assert!(engine.daemon_status().unwrap().is_none());
}
