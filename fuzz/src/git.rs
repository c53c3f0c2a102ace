//! The parsers of git's output.

use symtrail_git::{ObjectId, compare, line_map, parse_messages, parse_touches, parsers, patch};

use crate::input::line_and_rest;

pub fn check(bytes: &[u8]) {
    _ = (ObjectId::parse(bytes), parse_messages(bytes).count(), parse_touches(bytes).count());
    _ = (parsers::parse_blame(bytes), parsers::parse_node(bytes));
    parsers::parse_log(bytes).iter().for_each(|(commit, _)| _ = commit.summary_and_body());
    if let Some(member) = parsers::parse_member(bytes, b"") {
        assert!(member.path.split(|byte| *byte == b'/').all(|name| name != b".." && !name.is_empty()));
    }
    let text = String::from_utf8_lossy(bytes);
    let (before, after) = text.split_once('\0').unwrap_or(line_and_rest(&text));
    patch(&compare(before, after, 1));
    line_map(before, after);
}
