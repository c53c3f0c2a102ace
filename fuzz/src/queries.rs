//! A line, read as a query, a `grep` pattern, a glob and a target, and then some text to look in.

use symtrail_protocol::{Error, Target, TargetFile};
use symtrail_query::{
    Case, Closeness, CommitPattern, Globs, Message, PathPattern, PathTokens, Pattern, PatternOptions, Query, TextField,
    TextMatcher, TextTerm, Value, parse, places_in, reworded, text_tokens,
};
use symtrail_terms::{Fragment, Plan, split};

use crate::input::line_and_rest;

pub fn check(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let input = String::from_utf8_lossy(bytes);
    let (line, text) = line_and_rest(&input);
    // The line itself is the likeliest text to match.
    let text = format!("{text}\n{line}");
    match choice % 4 {
        0 | 1 => check_query(line, &text),
        2 => check_grep(line, &text, choice / 4),
        _ => {
            check_glob_and_target(line, &text);
            check_pasted(line, &text);
        }
    }
}

fn check_query(line: &str, text: &str) {
    let Ok(parsed) = parse(line).map_err(|error| error.to_string()) else { return };
    check_leaves(&parsed.query, text);
    if !is_printable(&parsed.query) {
        return;
    }
    let printed = parsed.query.to_string();
    let apart_from_quotes = |query: &Query| format!("{query:?}").replace("Bare(", "Quoted(");
    match parse(&printed) {
        Ok(again) => {
            assert_eq!(apart_from_quotes(&again.query), apart_from_quotes(&parsed.query), "printed as {printed}")
        }
        // Printing adds brackets and repeats modifiers.
        Err(error) => assert!(error.to_string().contains("more than"), "printed as {printed}: {error}"),
    }
}

/// Printing shows how a query was read. A word that was text only because of where it stood may be syntax elsewhere.
fn is_printable(query: &Query) -> bool {
    let is_name = |name: &String| !name.is_empty() && name.chars().all(char::is_alphanumeric);
    let is_plain = |value: &Value| match value {
        Value::Bare(word) => {
            let is_syntax =
                word.starts_with(['"', '/', '(', '-', ':']) || ["AND", "OR", "NOT"].contains(&word.as_str());
            let cannot_be_quoted = word.contains(['*', '?']) && word.contains(['(', ')']);
            !is_syntax && !cannot_be_quoted
        }
        _ => true,
    };
    match query {
        Query::And(parts) | Query::Or(parts) => parts.iter().all(is_printable),
        Query::Not(inner) | Query::Preferred(inner, _) => is_printable(inner),
        Query::Text(TextTerm { value, contexts, kinds, .. }) => {
            is_plain(value)
                && (contexts.code || contexts.comment || contexts.string)
                && kinds.wanted.iter().chain(&kinds.unwanted).all(is_name)
        }
        Query::Path(value, _) | Query::History(value, _) | Query::Project(value) => is_plain(value),
        Query::Language(name) => is_name(name),
        Query::Is(_) => true,
    }
}

pub(crate) fn check_leaves(query: &Query, text: &str) {
    let bytes = text.as_bytes();
    match query {
        Query::And(parts) | Query::Or(parts) => parts.iter().take(4).for_each(|part| check_leaves(part, text)),
        Query::Not(inner) | Query::Preferred(inner, _) => check_leaves(inner, text),
        Query::Text(term) => check_term(term, text),
        Query::Path(value @ Value::Tokens(..), case) => {
            _ = PathTokens::new(value, *case).map(|it| it.matches("p", path_in(text)));
        }
        Query::Path(value, case) => _ = PathPattern::new(value, *case).map(|it| it.matches(path_in(text))),
        Query::History(value, case) => _ = CommitPattern::new(value, *case).map(|it| it.matches(bytes, bytes, bytes)),
        _ => {}
    }
}

fn check_term(term: &TextTerm, text: &str) {
    let Ok(matcher) = TextMatcher::new(term) else { return };
    check_plan(&matcher.pattern, text);
    let is_name = !matches!(term.field, TextField::Text | TextField::Word);
    if let Some(test) = matcher.tokens() {
        let is_met = test.is_met_by(text, (0..).zip(text_tokens(text)));
        let plan = matcher.plan(Closeness::Part);
        let is_found = || admits(&plan, text) && test.is_met_by(text, matcher.tokens_near(text));
        return assert!(is_name || !is_met || is_found(), "the plan {plan:?} or the hint loses a match");
    }
    let Some(found) = matcher.pattern.find(text.as_bytes(), 0) else { return };
    if is_name {
        matcher.is_name(text);
        matcher.plan(Closeness::ExactWord);
    } else if text.get(found.clone()).is_some_and(|matched| !matched.is_empty()) {
        let plan = matcher.plan(matcher.closeness(text, &found));
        assert!(admits(&plan, text), "the graded plan {plan:?} loses {found:?}");
    }
}

fn check_grep(line: &str, text: &str, bits: u8) {
    let [fixed, whole_word, multiline, whole_line] = [1, 2, 4, 128].map(|bit| bits & bit != 0);
    let case = [Case::Sensitive, Case::Insensitive, Case::Smart][usize::from(bits >> 3) % 3];
    if let Ok(pattern) = Pattern::new(&[line], PatternOptions { case, fixed, whole_word, whole_line, multiline }) {
        check_plan(&pattern, text);
    }
}

fn check_glob_and_target(line: &str, text: &str) {
    if let Ok(globs) = Globs::new(&line.split(' ').collect::<Vec<_>>()) {
        let path = path_in(text);
        _ = (globs.names(path, false), globs.covers(path), globs.selects(path, 0));
    }
    _ = Target::parse(line, |path| Ok::<_, Error>(TargetFile::Outside { path: path.into(), beside: None }));
}

fn check_pasted(line: &str, text: &str) {
    places_in(text).iter().for_each(|place| _ = (place.file_name(), place.has_extension()));
    reworded(line);
    let Some(message) = Message::of(line) else { return };
    assert!(message.runs(2).iter().all(|run| message.text().contains(run)));
    assert!(text.lines().filter_map(|it| message.format_in(it)).all(|format| text.contains(format.text)));
}

/// Paths in a project are relative.
fn path_in(text: &str) -> &[u8] {
    line_and_rest(text).0.trim_start_matches(['/', '.']).as_bytes()
}

/// A block may be as small as the one line that matches.
fn check_plan(pattern: &Pattern, text: &str) {
    let plan = pattern.plan();
    let blocks = if pattern.spans_lines() { vec![text] } else { text.split_inclusive('\n').collect() };
    for block in blocks.into_iter().filter(|block| pattern.find(block.as_bytes(), 0).is_some()) {
        assert!(admits(&plan, block), "the plan {plan:?} loses the match in {block:?}");
    }
}

fn admits(plan: &Plan, text: &str) -> bool {
    match plan {
        Plan::Anything => true,
        Plan::All(parts) => parts.iter().all(|part| admits(part, text)),
        Plan::Any(parts) => parts.iter().any(|part| admits(part, text)),
        Plan::Fragment(fragment) => has_term(text, |term| holds(term, fragment)),
        Plan::Similar(similar) => has_term(text, |term| similar.matches(&term.to_ascii_lowercase())),
    }
}

fn has_term(text: &str, accept: impl Fn(&[u8]) -> bool) -> bool {
    let mut is_found = false;
    split(text.as_bytes(), |term| is_found |= accept(&text.as_bytes()[term]));
    is_found
}

fn holds(term: &[u8], fragment: &Fragment) -> bool {
    term.windows(fragment.bytes.len()).enumerate().any(|(start, window)| {
        (!fragment.starts_term || start == 0)
            && (!fragment.ends_term || start + window.len() == term.len())
            && window.iter().zip(&fragment.bytes).all(|(byte, set)| set.contains(*byte))
    })
}
