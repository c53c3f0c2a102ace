//! A byte that picks a field of OpenGrok's form, a line with its value, and then some text to look in.

use symtrail_lucene::{LuceneField, parse};

use crate::input::line_and_rest;
use crate::queries::check_leaves;

pub fn check(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let input = String::from_utf8_lossy(bytes);
    let (line, text) = line_and_rest(&input);
    let field = LuceneField::ALL[usize::from(choice) % LuceneField::ALL.len()];
    if let Ok(reading) = parse(&[(field, line)]).map_err(|error| error.to_string()) {
        check_leaves(&reading.query, &format!("{text}\n{line}"));
    }
}
