//! What publishers do to the store.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use super::*;
use crate::harness::files_below;

#[test]
fn only_new_tables_are_uploaded_and_only_the_shards_own() {
    let Some(rig) = Rig::new() else { return };
    rig.p.write("hidden/secret.c", "int unheard_of;\n");
    Ran::of(rig.p.program(BINARY).args(["index", "hidden", "--index", "../publisher"])).ok();
    (0..200).for_each(|number| rig.p.write(format!("apple/f{number}.c"), format!("int value_{number};\n")));
    let first = rig.publish("east");
    rig.p.write("apple/new.c", "int kettle;\n");
    let second = rig.publish("east");
    assert_eq!((&first["commit"], &second["commit"]), (&1.into(), &2.into()));
    assert!(second["bytes"].as_u64() < first["bytes"].as_u64().map(|bytes| bytes / 4), "{second} after {first}");
    // A file that has only just been written is looked at once more.
    eventually(|| rig.publish("east")["new"].clone(), false);
    for file in files_below(&rig.p.root.join("store")) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains("unheard_of") && !text.contains("hidden"), "{}", file.display());
    }
}

#[test]
fn damage_to_a_copy_or_to_the_store_is_never_served_and_heals() {
    let Some(rig) = Rig::new() else { return };
    let spoil = |folder: &str| {
        for file in files_below(&rig.p.root.join(folder)) {
            fs::write(
                &file,
                Vec::from_iter(fs::read(&file).unwrap().iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == 3))),
            )
            .unwrap();
        }
    };
    rig.publish("east");
    let (_nats, node, front) = (rig.nats(), rig.node(&["east"], "node"), rig.front());
    finds(&front, "bo", "defs:pot", "apple cherry");
    drop(node);
    spoil("node/shards/east/tables");
    let node = rig.node(&["east"], "node");
    finds(&front, "bo", "defs:pot", "apple cherry");

    drop(node);
    spoil("store/tables");
    let mut node = Running(rig.command(&["node", "east"], "front", "fresh").stderr(Stdio::piped()).spawn().unwrap());
    let mut said = BufReader::new(node.0.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("is damaged; delete it"));
    assert_eq!(search(&front, "bo", "defs:pot").0, "");
    fs::remove_dir_all(rig.p.root.join("store/tables")).unwrap();
    rig.publish("east");
    finds(&front, "bo", "defs:pot", "apple cherry");

    spoil("store/commits");
    eventually(|| search(&front, "bo", "defs:pot").1.contains("cannot be read"), true);
    rig.publish("east");
    finds(&front, "bo", "defs:pot", "apple cherry");
}

#[test]
fn a_watcher_takes_its_shard_back_from_a_rival_that_has_gone_and_refills_an_emptied_store() {
    let Some(rig) = Rig::new() else { return };
    let (_running, front) = ([rig.nats(), rig.watch("east"), rig.node(&["east"], "node")], rig.front());
    finds(&front, "bo", "defs:pot", "apple cherry");
    let rival =
        Running(rig.command(&["publish", "east", "--watch"], "west", "rival").stderr(Stdio::null()).spawn().unwrap());
    finds(&front, "bo", "defs:pot", "banana");
    drop(rival);
    finds(&front, "bo", "defs:pot", "apple cherry");

    fs::rename(rig.p.root.join("store"), rig.p.root.join("gone")).unwrap();
    rig.p.write("apple/new.c", "int kettle;\n");
    finds(&front, "bo", "kettle", "apple");
    eventually(|| get(&front, "bo", "/history/apple/new.c").body.contains("in no repository"), true);
}

#[test]
fn a_new_publisher_that_cannot_read_a_project_leaves_the_shard_alone() {
    let Some(rig) = Rig::new() else { return };
    rig.p.git(&["-C", "apple", "init", "-q"]);
    rig.p.git(&["-C", "apple", "add", "."]);
    rig.p.git(&["-C", "apple", "commit", "-qm", "Add the pot"]);
    rig.configure("east", &format!("[projects.apple]\npath = \"file://{}/apple\"\n", rig.p.tree.display()));
    rig.publish("east");
    fs::remove_dir_all(rig.p.tree.join("apple")).unwrap();
    Ran::of(&mut rig.command(&["publish", "east"], "east", "fresh")).fails_with("the shard has apple");
    let (_running, front) = ([rig.nats(), rig.node(&["east"], "node")], rig.front());
    finds(&front, "bo", "defs:pot", "apple");
}

#[test]
fn rival_and_killed_publishers_leave_a_whole_shard() {
    let Some((rig, _s3)) = Rig::on_s3().and_then(|rig| rig.s3().map(|s3| (rig, s3))) else { return };
    // Its table goes up in parts.
    let mut rng = fastrand::Rng::with_seed(1);
    rig.p
        .write("apple/noise.txt", String::from_iter((0..600_000).map(|_| format!("{:016x}\n", rng.u64(..) & !0xffff))));
    let (_nats, front) = (rig.nats(), rig.front());
    let start =
        |index: &str| Running(rig.command(&["publish", "east"], "east", index).stderr(Stdio::null()).spawn().unwrap());
    for mut rival in ["a", "b"].map(start) {
        assert!(rival.0.wait().unwrap().success());
    }
    for round in 0..6 {
        rig.p.write("cherry/round.c", format!("int round_{round};\n"));
        let rivals = ["a", "b"].map(start);
        std::thread::sleep(Duration::from_millis(rng.u64(50..500)));
        drop(rivals);
        let _fresh = rig.node(&["east"], &format!("node{round}"));
        finds(&front, "bo", "defs:pot", "apple cherry");
    }
    assert!(start("a").0.wait().unwrap().success());
    let _node = rig.node(&["east"], "node");
    finds(&front, "bo", "round_5", "cherry");
}

#[test]
fn a_store_that_ignores_conditional_writes_is_refused() {
    let Some(rig) = Rig::on_s3() else { return };
    let listener = TcpListener::bind(("127.0.0.1", rig.s3_port)).unwrap();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(stream);
            let head =
                Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap_or(0);
            reader.read_exact(&mut vec![0; length]).unwrap();
            let body = if head[0].starts_with("POST") {
                "<DeleteResult><Deleted><Key>k</Key></Deleted></DeleteResult>"
            } else {
                "second"
            };
            let headers = "ETag: \"1\"\r\nLast-Modified: Fri, 01 Jan 2027 00:00:00 GMT\r\nConnection: close";
            write!(reader.get_mut(), "HTTP/1.1 200 OK\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    Ran::of(&mut rig.command(&["publish", "east"], "east", "publisher")).fails_with("ignores conditional writes");
}
