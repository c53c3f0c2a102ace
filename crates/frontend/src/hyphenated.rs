//! Names such as `check-all`, which shells and build files allow, and which the lexer takes for several words.

use symtrail_lang::{Context, Language};
use symtrail_outline::Span;

use crate::rules::{Certainty, Resolution};
use crate::session::{Document, Session};
use crate::{AnswerRow, Precision, by_name};

/// The symbols that are spelled like the hyphenated name around `word`, if there are any.
pub fn resolve(session: &Session, document: &Document, word: Span) -> Option<Resolution> {
    let text = allows_hyphens(session, document.language).then(|| session.text(document))?;
    let name = Some(whole_name(text, word)).filter(|&name| name != word)?;
    let (sites, _) = by_name::guesses(session, document, name.of(text));
    (!sites.is_empty()).then(|| Resolution::new(sites, Certainty::Guess))
}

/// The uses of a hyphenated name, each a copy of `reference` moved to its place.
pub fn references(session: &Session, reference: &AnswerRow) -> Vec<AnswerRow> {
    let name = &reference.name;
    let longest_word = name.split('-').max_by_key(|word| word.len()).filter(|word| word.len() < name.len());
    let files = longest_word.map(|word| session.project.files_mentioning(word)).unwrap_or_default();
    let mut found = Vec::new();
    for file in files
        .into_iter()
        .filter(|&it| allows_hyphens(session, session.project.language(it)) && !session.is_out_of_time())
    {
        let document = session.visit(file);
        let text = session.text(&document);
        let mut scanner = session.languages.scanner(document.language, text);
        for start in memchr::memmem::find_iter(text.as_bytes(), name) {
            let span = Span::from(start..start + name.len());
            let is_use = || document.outline.symbol_at(span.start).is_none();
            if whole_name(text, span) == span && scanner.context_at(start) == Context::Code && is_use() {
                found.push(reference.used_at(file, span.start, Precision::Name));
            }
        }
    }
    found
}

fn allows_hyphens(session: &Session, language: Language) -> bool {
    session.languages.profile(language).has_hyphenated_names
}

fn whole_name(text: &str, part: Span) -> Span {
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    let start = text[..part.start as usize].trim_end_matches(is_in_name).len();
    Span::from(start..text.len() - text[part.end as usize..].trim_start_matches(is_in_name).len())
}
