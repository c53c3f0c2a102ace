use std::fs;
use std::path::Path;

use proptest::prelude::*;
use symtrail_protocol::{Client, GetFreshness, GetStatus, Refresh, VerifyIndex};

use crate::{current, index_status, indexed, projects, search, session, update};

#[derive(Clone, Debug)]
pub enum Edit {
    Write(String, Vec<u8>),
    Remove(String),
    /// Of a file or a whole folder.
    Move(String, String),
}

/// Who takes the edits in.
#[derive(Clone, Copy, Debug)]
enum Taker {
    Index,
    Query,
    QueryBesideWriter,
}

/// The same names serve for files and folders, and some sort between a folder and its own entries.
pub fn path() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(vec!["a", "a.c", "a-b", "b.h"]), 1..4).prop_map(|parts| parts.join("/"))
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let pieces = prop::sample::select(vec![&b"int word;\n"[..], b"// word\r\n", b"other\n", b"\xe9", b"\0", b""]);
    let content = prop::collection::vec(pieces, 0..3).prop_map(|pieces| pieces.concat());
    prop_oneof![
        3 => (path(), content).prop_map(|(path, content)| Edit::Write(path, content)),
        1 => path().prop_map(Edit::Remove),
        2 => (path(), path()).prop_map(|(from, to)| Edit::Move(from, to)),
    ]
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

pub fn make_room(tree: &Path, path: &str) {
    let path = tree.join(path);
    path.ancestors().filter(|above| above.is_file()).for_each(remove);
    remove(&path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
}

pub fn apply(tree: &Path, edit: &Edit) {
    match edit {
        Edit::Write(path, content) => {
            make_room(tree, path);
            fs::write(tree.join(path), content).unwrap();
        }
        Edit::Remove(path) => remove(&tree.join(path)),
        Edit::Move(from, to) => {
            let aside = tree.with_extension("aside");
            if fs::rename(tree.join(from), &aside).is_ok() {
                make_room(tree, to);
                fs::rename(aside, tree.join(to)).unwrap();
            }
        }
    }
}

pub fn everything(client: &Client) -> String {
    let status = client.ask(GetStatus { names: projects() }).unwrap().projects.remove(0);
    let answers = ["path:/./", "word", "refs:word", "/./"].map(|query| search(client, query));
    format!("{answers:?} {:?}", (status.files, status.bytes, status.lines, status.binary, status.invalid_bytes))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn any_sequence_of_updates_equals_a_fresh_index(
        steps in prop::collection::vec(
            (prop::collection::vec(edit(), 1..5), prop::sample::select(vec![Taker::Index, Taker::Query, Taker::QueryBesideWriter])),
            4..14,
        ),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let tree = folder.path().join("p");
        fs::create_dir_all(tree.join("still")).unwrap();
        // With this many entries, a few edits go to the catalogue's delta.
        (0..150).for_each(|number| fs::write(tree.join(format!("still/{number}")), "").unwrap());
        let engine = indexed(&folder.path().join("index"), &tree);
        for (number, (edits, taker)) in steps.iter().enumerate() {
            edits.iter().for_each(|edit| apply(&tree, edit));
            let client = match taker {
                Taker::Index => {
                    update(&engine, &[]);
                    let client = session(&engine, Refresh::Never);
                    client.ask(GetFreshness { projects: projects() }).unwrap();
                    client
                }
                Taker::Query => current(&engine),
                Taker::QueryBesideWriter => {
                    let _lock = symtrail_index::Store::new(engine.folder().to_owned()).lock().unwrap();
                    current(&engine)
                }
            };
            let fresh = current(&indexed(&folder.path().join(format!("fresh{number}")), &tree));
            prop_assert_eq!(everything(&client), everything(&fresh));
            prop_assert!(index_status(&client).segments <= 7);
        }
        prop_assert_eq!(session(&engine, Refresh::Never).ask(VerifyIndex {}).unwrap(), [""; 0]);
    }
}
