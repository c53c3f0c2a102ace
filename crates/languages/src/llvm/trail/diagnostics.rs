//! The messages that tests expect, which lead to the diagnostics whose templates give them.

use std::ops::Range;

use rayon::prelude::*;
use symtrail_frontend::by_name::{can_refer, shared_folders};
use symtrail_frontend::{Certainty, Document, FileId, Resolution, Session, SessionMap};
use symtrail_lang::bytes::{byte_before, is_ascii_word, line_around, run_end};
use symtrail_lang::{Language, is_test};
use symtrail_outline::Key;
use symtrail_tablegen::Alias;

use super::message::{Fit, fit};
use crate::llvm::tablegen::{Made, files_with_key, root};

const SEVERITIES: [&str; 4] = ["error", "warning", "note", "remark"];

/// A longer message is matched by its start.
const MAX_MESSAGE_BYTES: usize = 400;

/// What may stand between `expected-error` and its braces, as `-re@+1 2 ` does.
const MAX_DIRECTIVE_BYTES: usize = 80;

/// A whole message may be mostly arguments, as that of `defined as %0` is. Its template must still spell this much.
const LEAST_SPELLED: usize = 10;

/// More diagnostics than this for one text say only that the text is too short.
const MAX_DIAGNOSTICS: usize = 12;

#[derive(Default)]
struct DiagnosticState {
    answers: SessionMap<(FileId, &'static str, String), Box<Resolution>>,
}

/// The text of `expected-error {{…}}`, or what follows `error: ` in a check line.
pub(crate) struct Expectation {
    pub message: Range<usize>,
    pub severity: &'static str,
}

/// The expectations that lie in `part` of `text`, in order.
pub(crate) fn expectations(text: &str, part: Range<usize>) -> Vec<Expectation> {
    let within = &text[..part.end];
    let mut found = Vec::new();
    for severity in SEVERITIES {
        for start in memchr::memmem::find_iter(text[part.clone()].as_bytes(), severity).map(|at| part.start + at) {
            let end = start + severity.len();
            let message = match byte_before(text.as_bytes(), start) {
                b'-' => in_braces(within, end),
                before if !is_ascii_word(before) && within[end..].starts_with(": ") => in_check(within, start, end + 2),
                _ => None,
            };
            found.extend(message.filter(|it| !it.is_empty()).map(|message| Expectation { message, severity }));
        }
    }
    found.sort_by_key(|it| it.message.start);
    found.dedup_by(|later, earlier| later.message.start < earlier.message.end);
    found
}

fn in_braces(text: &str, after_severity: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let rest = &bytes[after_severity..bytes.len().min(after_severity + MAX_DIRECTIVE_BYTES)];
    let brace = rest.iter().position(|byte| b"{\n".contains(byte)).filter(|_| b" \t{@-".contains(&rest[0]))?;
    let start = rest[brace..].starts_with(b"{{").then_some(after_severity + brace + 2)?;
    let (mut at, mut depth) = (start, 1);
    while at < bytes.len().min(start + 4 * MAX_MESSAGE_BYTES) && bytes[at] != b'\n' {
        let step = i32::from(bytes[at..].starts_with(b"{{")) - i32::from(bytes[at..].starts_with(b"}}"));
        depth += step;
        if depth == 0 {
            return Some(start..at);
        }
        at += if step == 0 { 1 } else { 2 };
    }
    None
}

/// A check line has a prefix in capitals and a colon before the severity.
fn in_check(text: &str, severity: usize, start: usize) -> Option<Range<usize>> {
    let before = &text.as_bytes()[severity.saturating_sub(2 * MAX_DIRECTIVE_BYTES)..severity];
    let line = before.rsplit(|&byte| byte == b'\n').next()?;
    let has_prefix =
        line.windows(2).any(|pair| (pair[0].is_ascii_uppercase() || pair[0].is_ascii_digit()) && pair[1] == b':');
    let limit = text.floor_char_boundary(text.len().min(start + 4 * MAX_MESSAGE_BYTES));
    let rest = text[start..limit].split('\n').next()?;
    // The flag that controls a warning is no part of its template.
    has_prefix.then(|| start..start + rest.split(" [-").next().unwrap_or(rest).trim_ascii_end().len())
}

pub(crate) fn expectation_at(text: &str, offset: usize) -> Option<Expectation> {
    expectations(text, line_around(text, offset)).into_iter().find(|it| it.message.contains(&offset))
}

/// The root with the diagnostics of the program that `origin` tests, which is taken to be a compiler of C if that is in C.
fn root_for(session: &Session, origin: &Document) -> Option<FileId> {
    let is_c = can_refer(session, origin.language, Language::C) && can_refer(session, Language::C, origin.language);
    let nearness = |file: &FileId| shared_folders(&origin.path, &session.project.path(*file));
    let mut files = files_with_key(session, Key::member("Diagnostic", "DefaultSeverity"));
    files.retain(|file| !is_test(&session.project.path(*file)) && (is_c || nearness(file) > 0));
    files.into_iter().max_by_key(nearness)
}

/// The diagnostics that fit the message best. `None` if none spells enough of it.
pub(crate) fn follow_expectation(session: &Session, origin: &Document, expected: &Expectation) -> Option<Resolution> {
    let (file, message) = (root_for(session, origin)?, &session.text(origin)[expected.message.clone()]);
    let (answers, key) = (&session.state::<DiagnosticState>().answers, (file, expected.severity, message.to_owned()));
    let answer = answers.get(&key).unwrap_or_else(|| {
        let (root, wanted) = (root(session, file), Wanted::new(message));
        let scored = root.catalog.aliases(Alias::Message).filter_map(|(template, entry)| {
            let class = entry.classes().next().unwrap_or_default();
            let fit = ((class == "Note") == (expected.severity == "note")).then(|| wanted.fit(template))??;
            Some(((fit, class.eq_ignore_ascii_case(expected.severity)), template.len(), Made { root, entry }))
        });
        let mut scored = Vec::from_iter(scored);
        let best = scored.iter().map(|(score, ..)| *score).max();
        scored.retain(|(score, ..)| Some(*score) == best);
        // Of two that start alike, the longer is mostly the one that adds a suggestion.
        scored.sort_by_key(|(_, length, made)| (*length, made.entry.name));
        let mut answer = Resolution::one_of(scored.iter().filter_map(|(.., made)| made.site(session)).collect());
        if answer.sites.len() > MAX_DIAGNOSTICS || best.is_some_and(|(fit, _)| fit.spelled < wanted.enough) {
            answer.certainty = Certainty::Guess;
        }
        answers.insert(key, Box::new(answer))
    });
    Some(answer.clone()).filter(|it| !it.sites.is_empty())
}

/// The parts of an expected message that are no regex or variable.
struct Wanted<'t> {
    fragments: Vec<&'t str>,
    /// Its first and its longest words outside quotes, of which a template must have one.
    words: Vec<&'t str>,
    /// How many bytes a template must spell to be more than a guess.
    enough: usize,
}

impl<'t> Wanted<'t> {
    fn new(message: &'t str) -> Self {
        let message = &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)];
        let outside = |text: &'t str, open: &'static str, close: &'static str| {
            let mut parts = text.split(open);
            parts.next().into_iter().chain(parts.filter_map(move |part| Some(part.split_once(close)?.1)))
        };
        let fragments = Vec::from_iter(
            outside(message, "{{", "}}").flat_map(|part| outside(part, "[[", "]]")).filter(|it| !it.is_empty()),
        );
        let unquoted = || fragments.iter().flat_map(|fragment| fragment.split('\'').step_by(2));
        let mut words = Vec::from_iter(
            unquoted().flat_map(|part| part.split(|it: char| !it.is_ascii_alphabetic())).filter(|it| it.len() > 1),
        );
        let first = words.first().copied().filter(|word| word.len() > 3);
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        words.truncate(3);
        words.extend(first.filter(|first| !words.contains(first)));
        // A word may end in the `s` of a plural.
        words.iter_mut().for_each(|word| *word = word.strip_suffix('s').unwrap_or(word));
        Wanted { enough: (unquoted().map(str::len).sum::<usize>() / 2).max(4), words, fragments }
    }

    fn fit(&self, template: &str) -> Option<Fit> {
        self.words.iter().any(|word| template.contains(word)).then_some(())?;
        let fits = self.fragments.iter().map(|fragment| fit(template, fragment));
        let all = fits.reduce(|all, it| Fit { spelled: all.spelled + it.spelled, ends: all.ends + it.ends })?;
        (all.spelled >= self.enough || (all.spelled >= LEAST_SPELLED && all.ends == 2)).then_some(all)
    }
}

/// Where tests expect the message of `made`, with what each of those places means.
pub(super) fn expecting(session: &Session, made: &Made, template: &str) -> Vec<(FileId, u32, Resolution)> {
    // A test may quote any part of the message, and one with none of its long words says too little to tell.
    let letters = template.as_bytes();
    let starts =
        (0..letters.len()).filter(|&at| !is_ascii_word(byte_before(letters, at)) && byte_before(letters, at) != b'%');
    let mut words = Vec::from_iter(
        starts
            .map(|at| &template[at..run_end(letters, at, |byte| byte.is_ascii_alphabetic())])
            .filter(|it| it.len() > 3),
    );
    words.sort_unstable();
    words.dedup();
    let mut files: Vec<FileId> = words.iter().flat_map(|word| session.project.files_mentioning(word)).collect();
    files.sort_unstable();
    files.dedup();
    let is_candidate = |file: &FileId| {
        let path = session.project.path(*file);
        is_test(&path)
            && shared_folders(&path, &made.root.path) > 0
            && session.admits(*file)
            && !session.is_out_of_time()
    };
    let found = files.into_par_iter().filter(is_candidate).flat_map_iter(|file| {
        let document = session.visit(file);
        let text = session.text(&document);
        // Most of a message must be spelled by its template, and that is far quicker to try than all the others.
        let may_fit = |it: &Expectation| {
            let wanted = Wanted::new(&text[it.message.clone()]);
            wanted.fit(template).is_some()
        };
        let fitting = expectations(text, 0..text.len()).into_iter().filter(may_fit);
        Vec::from_iter(
            fitting
                .filter_map(|it| Some((file, it.message.start as u32, follow_expectation(session, &document, &it)?))),
        )
    });
    found.collect()
}
