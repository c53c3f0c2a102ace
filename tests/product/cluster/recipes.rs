//! The manual's ways to run a cluster.

use std::path::Path;

use super::*;

#[test]
fn one_command_starts_a_whole_cluster_and_leaves_nothing_behind() {
    let Some(rig) = Rig::new() else { return };
    let (temporary, folders) = (rig.p.root.join("temporary"), std::env::var("PATH").unwrap());
    fs::create_dir(&temporary).unwrap();
    let mut script = rig.p.program(concat!(env!("CARGO_MANIFEST_DIR"), "/contrib/symtrail-try-cluster"));
    script
        .env("PATH", format!("{}:{folders}", Path::new(BINARY).parent().unwrap().display()))
        .env("TMPDIR", &temporary);
    script.env("NATS_PORT", rig.nats_port.to_string()).env("LISTEN", "127.0.0.1:0");
    let mut front = Server::start(script.args(["apple", "banana"]));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        finds(&front, "bo", "defs:pot", "apple banana");
        eventually(|| metric(&front, "shard_replicas{shard=\"shard-2\"}"), Some(2));
    }));
    Ran::of(Command::new("kill").arg(front.process.id().to_string())).ok();
    front.process.wait().unwrap();
    outcome.unwrap();
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
}
