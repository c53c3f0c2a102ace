//! The `compatible` strings of a binding that is written in YAML.

use saphyr_parser::{Event, Parser, ScalarStyle};
use symtrail_outline::Span;

/// Keys under which a binding only tests for a string, or speaks of it.
const TESTING_KEYS: [&str; 4] = ["if", "select", "not", "contains"];
const PROSE_KEYS: [&str; 6] = ["description", "pattern", "title", "$ref", "$comment", "type"];

/// A collection that is being read. A sequence has no key.
struct Open {
    is_mapping: bool,
    key: Option<String>,
}

/// Each string under a `compatible` key, and whether the binding describes it there. A malformed file gives those before
/// its first error.
pub(super) fn compatibles(text: &str) -> Vec<(Span, bool)> {
    // The parser counts characters.
    let mut offsets = text.char_indices().map(|(offset, _)| offset).enumerate().peekable();
    let (mut open, mut found) = (Vec::<Open>::new(), Vec::new());
    for (event, place) in Parser::new_from_str(text).map_while(Result::ok) {
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push(Open { is_mapping: matches!(event, Event::MappingStart(..)), key: None });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
            Event::Scalar(value, ..) if let Some(Open { is_mapping: true, key: key @ None }) = open.last_mut() => {
                *key = Some(value.into_owned());
                continue;
            }
            Event::Scalar(value, style, ..) => {
                let has_key =
                    |keys: &[&str]| open.iter().any(|it| it.key.as_deref().is_some_and(|key| keys.contains(&key)));
                if has_key(&["compatible"]) && !has_key(&PROSE_KEYS) && value.contains(char::is_alphabetic) {
                    while offsets.next_if(|(index, _)| *index < place.start.index()).is_some() {}
                    let start = offsets.peek().map_or(text.len(), |(_, offset)| *offset)
                        + usize::from(style != ScalarStyle::Plain);
                    let name = Span::from(start..start + value.len());
                    found.extend((name.of(text) == value).then_some((name, !has_key(&TESTING_KEYS))));
                }
            }
            Event::Alias(_) => {}
            _ => continue,
        }
        open.last_mut().into_iter().for_each(|outer| outer.key = None);
    }
    found
}
