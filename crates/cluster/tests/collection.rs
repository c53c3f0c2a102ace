//! The store does not grow with the number of commits.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use symtrail_cluster::{Cluster, Publisher};
use symtrail_engine::{ClusterTable, Engine, Live, Registration, Selection, Source};
use symtrail_protocol::Cancel;

#[test]
fn tables_stay_for_a_while_after_their_last_commit_and_then_go() {
    let folder = tempfile::tempdir().unwrap();
    let (tree, store, engine) =
        (folder.path().join("p"), folder.path().join("store"), Engine::new(&folder.path().join("index")));
    fs::create_dir(&tree).unwrap();
    engine.register(&Registration { sources: vec![Source::unnamed(tree.clone())], ..Default::default() }).unwrap();
    let live = Live::start(&engine, Selection::default(), drop).unwrap();
    // It takes connections and says nothing. Publishing needs no NATS.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, nats) = (format!("file://{}", store.display()), format!("nats://{}", silent.local_addr().unwrap()));
    let cluster = Cluster::join(&ClusterTable { store: url, nats, ..Default::default() }, Arc::new(|_| {})).unwrap();
    let mut publisher = Publisher::new(cluster, "s").unwrap();
    let count = |folder: &str| fs::read_dir(store.join(folder)).unwrap().count();

    let mut uploaded = 0;
    for number in 0..5 {
        fs::write(tree.join("a.c"), format!("int edit_{number};\n")).unwrap();
        assert!(live.scan_now(&["p".to_owned()], &Cancel::NEVER));
        uploaded += publisher.publish(&live).unwrap().tables;
    }
    assert_eq!((count("commits/s"), count("tables/s")), (3, uploaded));

    // The first was left by a publisher that lost its race, and the second is for a commit that is yet to come.
    for stray in ["2-0000000000000000.text", "99-0000000000000000.text"] {
        fs::write(store.join("tables/s").join(stray), "").unwrap();
    }
    publisher.tables_kept = Duration::ZERO;
    publisher.publish(&live).unwrap();
    let in_use = live.publication().unwrap().0.shipment.tables().len();
    assert!(in_use < uploaded);
    assert_eq!(count("tables/s"), in_use + 1);
    assert!(store.join("tables/s/99-0000000000000000.text").exists());
}
