//! A server's background threads, and what its sessions refuse.

use std::sync::Arc;
use std::time::Duration;

use symtrail_engine::{Allowance, Engine, Live, Registration, Report, Selection, Source};
use symtrail_protocol::*;

fn start(folder: &tempfile::TempDir, report: fn(Report)) -> Arc<Live> {
    let tree = folder.path().join("p");
    std::fs::create_dir(&tree).unwrap();
    std::fs::write(tree.join("a.c"), "int a;\n").unwrap();
    let engine = Engine::new(&folder.path().join("index"));
    engine.register(&Registration { sources: vec![Source::unnamed(tree)], ..Default::default() }).unwrap();
    Arc::new(Live::start(&engine, Selection::default(), report).unwrap())
}

#[test]
fn after_a_thread_dies_no_answer_is_called_current() {
    let folder = tempfile::tempdir().unwrap();
    // The follower reports the first index, and reports again while it handles that panic, which ends it.
    let live = start(&folder, |_| panic!("on purpose"));
    let (client, projects) =
        (|| Client::new(live.connector()(SessionOptions::default()), Cancel::NEVER), vec!["p".to_owned()]);
    let scan = || live.scan_now(&projects, &Cancel::NEVER.with_time_limit(Duration::from_secs(60)));
    assert!((0..1000).any(|_| !scan()));
    assert!((0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        client().ask(GetIndexInfo {}).unwrap().is_failing
    }));
    assert!(!scan());
    let freshness = client().ask(GetFreshness { projects: projects.clone() }).unwrap();
    assert!(matches!(freshness["p"].warning, Some(Warning::ProjectOutOfDate { .. })));
}

#[test]
fn a_server_reads_no_path_on_disk_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let live = start(&folder, drop);
    let file = folder.path().join("p/a.c").into_os_string();
    let session = SessionOptions {
        working_folder: Some(folder.path().into()),
        refresh: Refresh::Always,
        ..SessionOptions::default()
    };
    let client = Client::new(live.connector()(session), Cancel::NEVER);

    let lookup =
        client.ask(LocatePath { path: file.clone(), names: Vec::new(), prefers_disk: true, allows_outside: true });
    assert!(matches!(lookup, Ok(PathLookup::NotIndexed { is_on_disk: false, .. })), "{lookup:?}");
    assert!(client.ask(GetFolders { project: "p".into() }).unwrap().is_none());
    let place = TargetFile::Outside { path: file, beside: None };
    let refusals = [
        client.ask(ListDefinitions { place, projects: vec!["p".into()] }).map(drop),
        client.ask(RemoveProjects { names: vec!["p".into()] }),
        client.ask(VerifyIndex {}).map(drop),
    ];
    let [outside, others @ ..] = refusals.map(|it| it.unwrap_err().to_string());
    assert_eq!(outside, "a server reads no file outside its projects");
    assert_eq!(others, ["a server does not take this request"; 2]);
}

#[test]
fn what_other_shards_could_not_tell_is_never_taken_for_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (live, projects) = (start(&folder, drop), vec!["p".to_owned()]);
    assert!(live.scan_now(&projects, &Cancel::NEVER));
    let mut allowance = Allowance::default();
    allowance.projects.clone_from(&projects);
    let name = |name: &str| Target::Name(name.to_owned());
    let client = |look_up: fn(Lookup) -> Result<Found>| {
        Client::new(live.shard_view(&Caller::default(), &allowance).service(Some(Arc::new(look_up))), Cancel::NEVER)
    };

    let failing = client(|_| Err(Error::Invalid("no route".to_owned())));
    let answer = failing.ask(Navigate::new(Question::Def, name("lid.h"), projects.clone()));
    assert!(matches!(&answer, Err(Error::Failed(cause)) if cause.contains("no route")), "{answer:?}");

    let path = FindPaths { from: name("boil"), to: name("stir"), projects, options: Default::default() };
    let answer = client(|_| Ok(Found::default())).ask(path.clone());
    assert!(matches!(answer, Err(Error::NotFound(_))), "{answer:?}");
    let slow = client(|lookup| {
        let is_cut_short = matches!(lookup, Lookup::Definitions { .. });
        Ok(Found {
            incomplete: Vec::from_iter(is_cut_short.then_some(Warning::NavigationTimedOut)),
            ..Found::default()
        })
    });
    let remarks = slow.ask(path).unwrap().remarks;
    assert_eq!((remarks.incomplete, remarks.notes), (vec![Warning::NavigationTimedOut], vec![]));
}
