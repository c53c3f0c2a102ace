//! A cluster in good health.

use std::fs;

use super::*;
use crate::harness::files_below;

const ALL: &str = "apple banana cherry";

#[test]
fn pages_apis_and_commands_are_those_of_one_index() {
    let Some(rig) = Rig::new() else { return };
    let p = &rig.p;
    p.write("banana/logo.png", [&b"\x89PNG\0"[..], &[7; 600_000]].concat());
    p.write("banana/big.c", String::from_iter((0..40_000).map(|number| format!("int value_{number};\n"))));
    for project in ["apple", "banana"] {
        for words in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Add the pot"]] {
            p.git(&[&["-C", project], words].concat());
        }
    }
    p.write("../one.toml", format!("source_root = \"p\"\n{ACCESS}[projects.hidden]\nreaders = \"ana\"\n"));
    let _running = [rig.nats(), rig.watch("east"), rig.watch("west"), rig.node(&["east", "west"], "node")];
    let (one, front) = (p.serve(&["--config", "../one.toml"]).settled(), rig.front());
    finds(&front, "bo", "defs:pot", ALL);
    finds(&front, "bo", "hist:pot+defs:pot", "apple banana");

    let targets = [
        "/api/search?query=pot&start=2&files=3",
        "/api/refs?target=pot",
        "/api/def?target=banana/test/use.c:1:pot",
        "/api/files?name=use",
        "/api/v1/search?full=pot&projects=banana",
        "/api/v1/projects",
        "/api/v1/history?path=/banana/pot.c",
        "/api/log?target=banana/pot.c",
        "/search?query=pot",
        "/search?query=pott",
        "/xref/banana/",
        "/xref/banana/pot.c",
        "/xref/banana/big.c",
        "/xref/banana/pot.c?r=HEAD",
        "/history/banana/pot.c",
        "/xref/banana/pot.c?a=true",
        "/commits?text=pot",
        "/refs?target=pot",
        "/raw/banana/logo.png",
        "/raw/banana/big.c",
    ];
    let stable = |reply: Reply| match serde_json::from_slice::<Value>(&reply.bytes) {
        Ok(Value::Object(mut fields)) => {
            (reply.status, fields.remove("time").map_or(reply.body, |_| format!("{fields:?}")))
        }
        _ => (
            reply.status,
            reply
                .body
                .split(" ms<")
                .map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
                .collect(),
        ),
    };
    for target in targets {
        let [expected, found] = [&one, &front].map(|server| stable(get(server, "bo", target)));
        assert_eq!(expected.0, 200, "{target}");
        let differing = found.1.lines().zip(expected.1.lines()).find(|(found, expected)| found != expected);
        assert_eq!((found.0, differing, found.1.len()), (200, None, expected.1.len()), "{target}");
    }
    assert_eq!(get(&front, "bo", "/raw/hidden/pot.c").status, 404);
    for words in [&["grep", "-c", "value_|pot"][..], &["callers", "pot"], &["log", "-S", "pot"]] {
        let ask = |server: &Server| {
            let mut command = p.program(BINARY);
            Ran::of(command.args(words).args(["--server", &server.url]).env("SYMTRAIL_TOKEN", "test")).ok().out
        };
        assert_eq!(ask(&front), ask(&one));
    }
    // Replicas are counted at intervals, so a node may answer before it is counted.
    eventually(
        || ["east", "west"].map(|shard| metric(&front, &format!("shard_replicas{{shard=\"{shard}\"}}"))),
        [Some(1); 2],
    );
    get(&front, "ana", "/status").has("<td>east</td>").has("Available");
    assert_eq!(files_below(&p.root.join("front")), [""; 0].map(PathBuf::from));
}

#[test]
fn a_node_needs_no_tree_and_history_says_what_it_lacks() {
    let Some(rig) = Rig::new() else { return };
    rig.p.write("apple/logo.png", b"\0\0");
    rig.publish("east");
    fs::remove_dir_all(&rig.p.tree).unwrap();
    let (_running, front) = ([rig.nats(), rig.node(&["east"], "node")], rig.front());
    finds(&front, "bo", "defs:pot", "apple cherry");
    assert_eq!(get(&front, "bo", "/xref/apple/pot.c").has("return").has("/history/apple/pot.c").status, 200);
    for target in ["/history/apple/pot.c", "/raw/apple/logo.png", "/commits?text=pot"] {
        get(&front, "bo", target).has("publish --watch");
    }
    assert!(
        search(&front, "bo", "hist:pot")
            .1
            .contains("project apple was not searched: only its shard's `symtrail publish --watch`")
    );
}

#[test]
fn compiler_facts_travel_and_lapse_with_their_inputs() {
    let Some(rig) = Rig::new() else { return };
    let p = &rig.p;
    p.write_all(&[
        ("apple/size.h", "typedef int Size;\n"),
        ("apple/a.cpp", "#include \"size.h\"\nvoid f(int);\nvoid f(long);\nvoid g(Size s) { f(s); }\n"),
    ]);
    let database =
        serde_json::json!([{ "directory": p.tree.join("apple"), "file": "a.cpp", "command": "c++ -c a.cpp" }]);
    p.write("../commands.json", database.to_string());
    rig.configure("east", "[projects.apple]\npath = \"p/apple\"\ncompile_commands = \"commands.json\"\n");
    if Ran::of(&mut rig.command(&["publish", "east"], "east", "publisher")).err.contains("libclang-19-dev") {
        return crate::harness::skip("libclang");
    }
    fs::rename(&p.tree, p.root.join("away")).unwrap();
    let (_running, front) = ([rig.nats(), rig.node(&["east"], "node")], rig.front());
    let definition = || {
        let reply = get(&front, "bo", "/api/decls?target=apple/a.cpp:4:f");
        let first = serde_json::from_str::<Value>(&reply.body).unwrap_or_default()["results"][0].clone();
        format!("{} {}", first["line"], first["precision"])
    };
    eventually(definition, "2 \"compiler\"");
    fs::rename(p.root.join("away"), &p.tree).unwrap();
    let _publisher = rig.watch("east");
    p.write("apple/size.h", "typedef long Size;\n");
    eventually(definition, "3 \"compiler\"");
}

#[test]
fn readers_hold_on_the_nodes_and_follow_the_config_files() {
    let Some(rig) = Rig::new() else { return };
    let (_running, front) =
        ([rig.nats(), rig.watch("east"), rig.watch("west"), rig.node(&["east", "west"], "node")], rig.front());
    finds(&front, "ana", "defs:pot", "apple banana cherry hidden");
    finds(&front, "bo", "defs:pot", ALL);

    // A file that cannot be taken up still withdraws.
    rig.configure(
        "east",
        "listen = \n[projects.apple]\npath = \"p/apple\"\nreaders = \"ana\"\n[projects.cherry]\npath = \"p/cherry\"\n",
    );
    finds(&front, "bo", "defs:pot", "banana cherry");
    rig.configure("east", "[projects.apple]\npath = \"p/apple\"\n");
    finds(&front, "bo", "defs:pot", "apple banana");
    rig.configure("front", &format!("default_readers = \"cy\"\n{ACCESS}[groups]\nfruit = [\"a*\", \"b*\"]\n"));
    finds(&front, "ana", "defs:pot", "hidden");
    finds(&front, "cy", "defs:pot+project:fruit", "apple banana");
    assert!(!get(&front, "ana", "/status").body.contains("east"));
}

#[test]
fn a_closed_folder_is_withheld_from_a_wider_project_of_another_shard() {
    let Some(rig) = Rig::new() else { return };
    rig.configure("east", "[projects.all]\npath = \"p\"\n");
    rig.publish("east");
    rig.publish("west");
    let (_running, front) = ([rig.nats(), rig.node(&["east", "west"], "node")], rig.front());
    finds(&front, "ana", "defs:pot", "all all all all banana hidden");
    finds(&front, "bo", "defs:pot", "all all all banana");
    assert_eq!(["ana", "bo"].map(|user| get(&front, user, "/raw/all/hidden/pot.c").status), [200, 404]);
}

#[test]
fn a_work_tree_or_a_clone_of_a_closed_project_stays_closed_in_another_shard() {
    let Some(rig) = Rig::new() else { return };
    for project in ["hidden", "banana"] {
        for step in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Add a pot"]] {
            rig.p.git(&[&["-C", project], step].concat());
        }
    }
    rig.p.git(&["-C", "hidden", "worktree", "add", "-q", "../branch"]);
    for (from, to) in [("hidden", "copy"), ("copy", "apple/inner"), ("banana", "open")] {
        rig.p.git(&["clone", "-q", from, to]);
    }
    let tables = ["apple", "branch", "copy", "open"].map(|name| format!("[projects.{name}]\npath = \"p/{name}\"\n"));
    rig.configure("east", &tables.concat());
    rig.publish("east");
    rig.publish("west");
    let (_running, front) = ([rig.nats(), rig.node(&["east", "west"], "node")], rig.front());
    finds(&front, "ana", "defs:pot", "apple apple banana branch copy hidden open");
    finds(&front, "bo", "defs:pot", "apple banana open");
    assert_eq!(["ana", "bo"].map(|user| get(&front, user, "/raw/apple/inner/pot.c").status), [200, 404]);

    rig.p.git(&["-C", "copy", "remote", "remove", "origin"]);
    std::fs::remove_dir_all(rig.p.root.join("p/apple/inner/.git")).unwrap();
    rig.configure("east", &tables.concat().replace("p/branch\"\n", "p/branch\"\nopens = \"hidden\"\n"));
    rig.publish("east");
    finds(&front, "bo", "defs:pot", "apple banana branch open");
}

#[test]
fn a_build_folder_in_a_closed_project_of_another_shard_is_withheld() {
    let Some(rig) = Rig::new() else { return };
    rig.p.write("hidden/build/made.h", "int made;\n");
    rig.configure("east", "[projects.apple]\npath = \"p/apple\"\ngenerated = \"p/hidden/build\"\n");
    rig.publish("east");
    rig.publish("west");
    let (_running, front) = ([rig.nats(), rig.node(&["east", "west"], "node")], rig.front());
    finds(&front, "ana", "defs:made", "hidden apple");
    finds(&front, "bo", "defs:made+OR+defs:pot", "apple banana");
}

#[test]
fn what_a_node_keeps_of_other_shards_follows_edits_and_readers() {
    let Some(rig) = Rig::new() else { return };
    let oven = "package org.stove;\npublic class Oven {}\n";
    rig.p.write_all(&[
        ("apple/Main.java", "import org.stove.Oven;\nclass Main extends Oven {}\n"),
        ("hidden/Oven.java", oven),
    ]);
    rig.publish("east");
    rig.publish("west");
    let (_running, front) = ([rig.nats(), rig.node(&["east", "west"], "node")], rig.front());
    finds(&front, "bo", "defs:pot", ALL);
    let definitions = |user| {
        let reply = get(&front, user, "/api/def?target=apple/Main.java:2:Oven").json();
        Vec::from_iter(reply["results"].as_array().unwrap().iter().map(|row| row["project"].to_string())).join(" ")
    };
    assert_eq!(["ana", "bo", "ana"].map(definitions), ["\"hidden\"", "", "\"hidden\""]);
    rig.p.write("banana/Oven.java", oven);
    rig.publish("west");
    eventually(|| definitions("bo"), "\"banana\"");
}

#[test]
fn a_project_may_move_to_another_folder() {
    let Some(rig) = Rig::new() else { return };
    rig.publish("east");
    rig.p.write("banana/kettle.c", "int kettle;\n");
    rig.configure("east", "[projects.apple]\npath = \"p/banana\"\n");
    rig.publish("east");
    let (_running, front) = ([rig.nats(), rig.node(&["east"], "node")], rig.front());
    finds(&front, "bo", "kettle+OR+defs:pot", "apple apple");
}

#[test]
fn a_front_that_is_behind_is_shown_nothing_that_a_node_knows_to_be_closed() {
    let Some(rig) = Rig::new() else { return };
    rig.publish("west");
    crate::harness::copy_folder(&rig.p.root.join("store"), &rig.p.root.join("older"));
    rig.configure("west", "[projects.banana]\npath = \"p/banana\"\nreaders = \"ana\"\n");
    rig.publish("west");
    let _running = [rig.nats(), rig.node(&["west"], "node")];
    rig.p.write("../old.toml", fs::read_to_string(rig.config("front")).unwrap().replace("/store", "/older"));
    let front = Server::start(&mut rig.command(&["serve", "--listen", "127.0.0.1:0"], "old", "front"));
    eventually(|| search(&front, "ana", "defs:pot").0, "banana");
    assert_eq!(
        search(&front, "bo", "defs:pot"),
        (String::new(), "project banana is still being indexed, and was not searched".into())
    );
    assert_ne!(get(&front, "bo", "/raw/banana/pot.c").status, 200);
}

#[test]
fn a_name_that_two_shards_have_is_never_half_searched_in_silence() {
    let Some(rig) = Rig::new() else { return };
    rig.configure("west", "[projects.apple]\npath = \"p/banana\"\n");
    rig.publish("east");
    rig.publish("west");
    let (_running, front) = ([rig.nats(), rig.node(&["east", "west"], "node")], rig.front());
    let remark = "shard west has a project apple too, which was not searched; rename one of the two";
    eventually(|| search(&front, "bo", "defs:pot"), ("apple cherry".to_owned(), remark.to_owned()));
    fs::remove_dir_all(rig.p.root.join("store/commits/west")).unwrap();
    finds(&front, "bo", "defs:pot", "apple cherry");
}

#[test]
fn mistakes_are_named() {
    let Some(rig) = Rig::new() else { return };
    let fails = |words: &[&str], config: &str, message| {
        drop(Ran::of(&mut rig.command(words, config, "index")).fails_with(message))
    };
    fails(&["publish", "../up"], "east", "cannot name a shard");
    fails(&["node", "a.*"], "east", "cannot name a shard");
    fails(&["publish", "east"], "front", "names no project");
    fails(&["serve", "apple"], "front", "the projects come from the shards");
    let with = |table: &str| rig.p.write("../bad.toml", table);
    with("");
    fails(&["node", "east"], "bad", "needs a [cluster] table");
    with("[cluster]\nstore = \"/srv/store\"\nnats = \"nats://127.0.0.1:1\"\n");
    fails(&["node", "east"], "bad", "s3://BUCKET/PREFIX or file:///FOLDER");
    with(&format!("[cluster]\n{}", rig.table.replace("nats://", "http://")));
    fails(&["node", "east"], "bad", "nats://HOST:PORT");
    with(&format!("[cluster]\n{}nats_ca = \"absent.pem\"\n", rig.table));
    fails(&["node", "east"], "bad", "absent.pem");

    let _node = rig.node(&["east"], "index");
    eventually(|| rig.p.root.join("index/shards/east/tables").exists(), true);
    fails(&["node", "east"], "front", "another node uses");
    let front = rig.front();
    assert_eq!(get(&front, "bo", "/api/search?query=pot").has("no shard has been read").status, 503);
}
