//! Queries alone keep the index compact, even where that means copying more than a query's usual budget.

use std::fs;

use crate::{current, index_status, indexed, search};

/// Over the size of the smallest tier, and quick to index because it is nearly all spaces.
fn big_text(word: &str) -> String {
    format!("{word}\n") + &format!("{:999}\n", "").repeat(1600)
}

#[test]
fn small_edits_are_merged_whatever_big_segments_came_before() {
    let folder = tempfile::tempdir().unwrap();
    let tree = folder.path().join("p");
    fs::create_dir(&tree).unwrap();
    let engine = indexed(&folder.path().join("index"), &tree);
    let big = (0..7).map(|number| big_text(&format!("big{number}")));
    for (number, text) in big.chain((0..30).map(|number| format!("small{number}\n"))).enumerate() {
        fs::write(tree.join(format!("{number}.txt")), text).unwrap();
        assert!(index_status(&current(&engine)).segments <= 7, "after file {number}");
    }
    assert_eq!(search(&current(&engine), "big OR small").len(), 37);
}

#[test]
fn a_big_segment_is_rewritten_once_most_of_it_is_dead() {
    let folder = tempfile::tempdir().unwrap();
    let tree = folder.path().join("p");
    fs::create_dir(&tree).unwrap();
    let path = |number: usize| tree.join(format!("{number}.txt"));
    (0..13).for_each(|number| fs::write(path(number), big_text(&format!("big{number}"))).unwrap());
    let engine = indexed(&folder.path().join("index"), &tree);
    let full_size = index_status(&current(&engine)).bytes;
    for number in 0..7 {
        fs::remove_file(path(number)).unwrap();
        current(&engine);
    }
    assert!(index_status(&current(&engine)).bytes < full_size * 6 / 10);
    assert_eq!(search(&current(&engine), "big").len(), 6);
}
