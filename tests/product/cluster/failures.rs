//! Parts of a cluster die or stand still.

use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::*;

#[test]
fn a_stopped_replica_costs_a_retry_and_the_last_one_a_warning() {
    let Some(rig) = Rig::new() else { return };
    rig.publish("east");
    rig.publish("west");
    let (_nats, _east, [first, second]) =
        (rig.nats(), rig.node(&["east"], "east"), ["a", "b"].map(|it| rig.node(&["west"], it)));
    let front = rig.front();
    eventually(|| metric(&front, "shard_replicas{shard=\"west\"}"), Some(2));
    finds(&front, "bo", "defs:pot", "apple banana cherry");
    signal(&first, "-STOP");
    for _ in 0..8 {
        assert_eq!(search(&front, "bo", "defs:pot"), ("apple banana cherry".to_owned(), String::new()));
    }
    signal(&second, "-STOP");
    let lost = "project banana was not searched: no node of its shard answers";
    assert_eq!(search(&front, "bo", "defs:pot"), ("apple cherry".to_owned(), lost.to_owned()));
    drop([first, second]);

    for target in [
        "/api/def?target=absent",
        "/api/includers?target=absent.h",
        "/api/files?name=absent",
        "/xref/banana/pot.c",
        "/search?query=absent",
        "/api/search?query=localhost:8080",
        "/api/v1/projects/indexed",
    ] {
        let reply = get(&front, "bo", target);
        let body = &reply.has("no node of its shard answers").body;
        assert!(!body.contains("project hidden") && !body.contains("No definition"), "{target}: {body}");
    }
    assert_eq!(search(&front, "bo", "defs:pot+project:apple"), ("apple".to_owned(), String::new()));
    eventually(|| metric(&front, "shard_replicas{shard=\"west\"}"), Some(0));
    get(&front, "bo", "/status").has("No node answers");
}

#[test]
fn a_lost_shard_of_many_projects_is_one_warning() {
    let Some(rig) = Rig::new() else { return };
    (10..50).for_each(|number| rig.p.write(format!("../many/p{number}/a.c"), "int a;\n"));
    rig.configure("east", "source_root = \"many\"\n");
    rig.publish("east");
    let (_nats, front) = (rig.nats(), rig.front());
    let names = Vec::from_iter((10..40).map(|number| format!("p{number}"))).join(", ");
    eventually(
        || search(&front, "bo", "a").1,
        format!("the projects {names} and 10 more were not searched: no node of its shard answers"),
    );
}

#[test]
fn a_record_or_a_pasted_place_admits_a_lost_shard() {
    let Some(rig) = Rig::new() else { return };
    rig.p.write("apple/records.td", "def Kettle;\n");
    rig.p.write("banana/lid.c", "int lid;\n");
    rig.publish("east");
    rig.publish("west");
    let (_running, front) = ([rig.nats(), rig.node(&["east"], "node")], rig.front());
    let lost = "project banana was not searched: no node of its shard answers";
    eventually(|| search(&front, "bo", "defs:pot"), ("apple cherry".to_owned(), lost.to_owned()));
    let record = get(&front, "bo", "/api/record?target=Kettle").json();
    assert_eq!((record["name"].as_str(), record["incomplete"][0].as_str()), (Some("Kettle"), Some(lost)));
    get(&front, "bo", "/api/search?query=lid.c:1").has("No searched file has the path").has(lost);
}

#[test]
fn a_replica_whose_disk_has_stalled_costs_a_retry() {
    let Some(rig) = Rig::new() else { return };
    rig.p.write("apple/records.td", "class Vessel;\ndef Kettle : Vessel;\n");
    rig.publish("east");
    let (_running, front) = ([rig.nats(), rig.node(&["east"], "stalled")], rig.front());
    finds(&front, "bo", "defs:pot", "apple cherry");
    let asks_for_record = || assert_eq!(get(&front, "bo", "/api/record?target=Kettle").has("Vessel").status, 200);
    asks_for_record();
    // Opening a pipe that has no writer waits for ever, while the process goes on saying that it is alive.
    let cached = crate::harness::files_below(&rig.p.root.join("stalled/shards/east/cache"));
    assert!(!cached.is_empty());
    for file in cached {
        fs::remove_file(&file).unwrap();
        Ran::of(Command::new("mkfifo").arg(file)).ok();
    }
    let sound = rig.node(&["east"], "sound");
    eventually(|| metric(&front, "shard_replicas{shard=\"east\"}"), Some(2));
    // The sound one is held back until the other has the request.
    signal(&sound, "-STOP");
    std::thread::scope(|threads| {
        threads.spawn(asks_for_record);
        std::thread::sleep(Duration::from_millis(800));
        signal(&sound, "-CONT");
    });
}

#[test]
fn an_import_into_a_lost_shard_is_not_taken_for_a_library() {
    let Some(rig) = Rig::new() else { return };
    rig.p.write_all(&[
        ("apple/main.py", "import stove\nstove.light()\n"),
        ("banana/stove/__init__.py", "def light(): pass\n"),
    ]);
    rig.publish("east");
    rig.publish("west");
    let (_running, west, front) = ([rig.nats(), rig.node(&["east"], "east")], rig.node(&["west"], "west"), rig.front());
    let definition = || get(&front, "bo", "/api/def?target=apple/main.py:2:light");
    eventually(|| definition().body.contains("stove/__init__.py"), true);
    drop(west);
    assert!(!definition().has("project banana was not searched").body.contains("in a library"));
}

#[test]
fn another_replica_goes_on_in_the_middle_of_a_long_answer() {
    let Some(rig) = Rig::new() else { return };
    (0..400)
        .for_each(|number| rig.p.write(format!("apple/f{number:03}.c"), format!("int wanted_{number};\n").repeat(400)));
    rig.publish("east");
    let (_nats, first, front) = (rig.nats(), rig.node(&["east"], "first"), rig.front());
    finds(&front, "bo", "defs:pot", "apple cherry");
    let mut command = rig.p.program(BINARY);
    command.args(["grep", "wanted_", "--server", &front.url]).env("SYMTRAIL_TOKEN", "test");
    let mut grep = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(grep.0.stdout.take().unwrap())).map(Result::unwrap);
    let opening = lines.next();
    let _second = rig.node(&["east"], "second");
    eventually(|| metric(&front, "shard_replicas{shard=\"east\"}"), Some(2));
    drop(first);
    let expected =
        (0..400).flat_map(|file| (1..=400).map(move |line| format!("apple/f{file:03}.c:{line}:int wanted_{file};")));
    assert!(opening.into_iter().chain(lines).eq(expected));
    assert!(grep.0.wait().unwrap().success());
}

#[test]
fn answers_say_so_once_a_node_or_a_publisher_has_fallen_behind() {
    let Some(rig) = Rig::new() else { return };
    rig.publish("east");
    crate::harness::copy_folder(&rig.p.root.join("store"), &rig.p.root.join("older"));
    rig.p.write("../old.toml", fs::read_to_string(rig.config("front")).unwrap().replace("/store", "/older"));
    let cut_off = Running(rig.command(&["node", "east"], "old", "cut-off").stderr(Stdio::null()).spawn().unwrap());
    let (_running, publisher, front) =
        ([rig.nats(), cut_off, rig.node(&["west"], "west")], rig.watch("west"), rig.front());
    finds(&front, "bo", "defs:pot", "apple banana cherry");
    rig.p.write("apple/new.c", "int kettle;\n");
    rig.publish("east");
    drop(publisher);
    let says = |text: &str| eventually(|| search(&front, "bo", "kettle").1.contains(text), true);
    says("project apple may be out of date: no node has taken up");
    assert!(metric(&front, "shard_lag_seconds{shard=\"east\"}") >= Some(10));
    says("project banana may be out of date: its shard's `symtrail publish --watch` has stopped");

    let _current = [rig.node(&["east"], "current"), rig.watch("west")];
    finds(&front, "bo", "kettle", "apple");
    (0..8).for_each(|_| assert_eq!(search(&front, "bo", "kettle").0, "apple"));
}

/// Every project has one file with `edit_N`, whose N rises, and one that defines `pot`.
fn check_answers(front: &Server, written: &AtomicUsize) {
    for query in ["defs:pot", "edit_"] {
        let reply = get(front, "bo", &format!("/api/search?query={query}"));
        if reply.status == 503 {
            continue;
        }
        let page = reply.json();
        assert!(!reply.body.contains("hidden"), "{page}");
        for project in ["apple", "banana", "cherry"] {
            let files =
                Vec::from_iter(page["files"].as_array().unwrap().iter().filter(|file| file["project"] == project));
            let is_admitted = page["incomplete"].to_string().contains(&format!("project {project} was not searched"));
            assert_eq!(files.len(), usize::from(!is_admitted), "{project} in {page}");
        }
        for number in reply.body.split("int edit_").skip(1).map(|rest| rest.split(';').next().unwrap()) {
            assert!(number.parse::<usize>().unwrap() <= written.load(Relaxed), "{page}");
        }
    }
}

#[test]
fn under_load_and_edits_any_part_may_be_killed() {
    let Some((rig, mut s3)) = Rig::on_s3().and_then(|rig| rig.s3().map(|s3| (rig, s3))) else { return };
    let (written, is_done) = (AtomicUsize::new(0), AtomicBool::new(false));
    let edit = |number: usize| {
        for project in ["apple", "banana", "cherry", "hidden"] {
            rig.p.write("draft", format!("int edit_{number};\n"));
            fs::rename(rig.p.tree.join("draft"), rig.p.tree.join(project).join("edit.c")).unwrap();
        }
    };
    edit(0);
    let (mut nats, mut east, _west) = (rig.nats(), rig.watch("east"), rig.watch("west"));
    let node = |index: &str| rig.node(&["east", "west"], index);
    let (mut nodes, fronts) = (["a", "b"].map(node), RwLock::new([rig.front(), rig.front()]));
    let catches_up = || {
        let newest = written.load(Relaxed);
        let has_it = |front: &Server| {
            let body = get(front, "bo", "/api/search?query=edit_").body;
            let numbers =
                body.split("int edit_").skip(1).map(|rest| rest.split(';').next().unwrap().parse::<usize>().unwrap());
            numbers.filter(|number| *number >= newest).count() == 3 && body.contains("\"incomplete\":[]")
        };
        eventually(|| fronts.read().unwrap().iter().all(has_it), true);
    };
    catches_up();

    struct Done<'a>(&'a AtomicBool);
    impl Drop for Done<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let until_done = |step: &(dyn Fn() + Sync), pause| {
        while !is_done.load(Relaxed) {
            step();
            std::thread::sleep(Duration::from_millis(pause));
        }
    };
    let pause = || std::thread::sleep(Duration::from_millis(700));
    std::thread::scope(|threads| {
        let _done = Done(&is_done);
        threads.spawn(|| until_done(&|| edit(written.fetch_add(1, Relaxed) + 1), 150));
        threads.spawn(|| until_done(&|| fronts.read().unwrap().iter().for_each(|it| check_answers(it, &written)), 10));
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..3 {
            std::thread::sleep(Duration::from_millis(rng.u64(..600)));
            drop(east);
            east = rig.watch("east");
            catches_up();
        }
        let [first, second] = nodes;
        drop(first);
        catches_up();
        drop(second);
        pause();
        nodes = ["a", "b"].map(node);
        catches_up();
        fronts.write().unwrap()[0] = rig.front();
        drop(nats);
        pause();
        nats = rig.nats();
        catches_up();

        // A node that starts while the store is down answers from its copy.
        drop((s3, nodes));
        nodes = ["a", "b"].map(node);
        eventually(|| search(&fronts.read().unwrap()[0], "bo", "defs:pot").0, "apple banana cherry");
        eventually(|| search(&fronts.read().unwrap()[0], "bo", "defs:pot").1.contains("publisher cannot commit"), true);
        s3 = rig.s3().unwrap();
        catches_up();
        drop((s3, nodes, nats, east));
    });
}
