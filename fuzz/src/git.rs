//! The parsers of git's output.

use symtrail_diff::{compare, line_map, patch};
use symtrail_git::parsers;
use symtrail_vcs::{ObjectId, parse_messages, parse_touches};

use crate::input::line_and_rest;

pub fn check(bytes: &[u8]) {
    _ = (ObjectId::parse(bytes), parse_messages(bytes).count(), parse_touches(bytes).count());
    _ = (parsers::parse_blame(bytes), parsers::parse_node(bytes));
    _ = (parsers::parse_log(bytes), parsers::parse_line_log(bytes));
    if let Some(member) = parsers::parse_member(bytes, b"") {
        assert!(member.path.split(|byte| *byte == b'/').all(|name| name != b".." && !name.is_empty()));
    }
    let text = String::from_utf8_lossy(bytes);
    let (before, after) = text.split_once('\0').unwrap_or(line_and_rest(&text));
    patch(&compare(before, after, 1));
    line_map(before, after);
}
