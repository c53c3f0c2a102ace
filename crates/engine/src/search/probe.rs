//! Looks for one term in one file.

use std::ops::{ControlFlow, Range};

use symtrail_index::{BitSet, Content};
use symtrail_lang::{Context, Language, Scanner};
use symtrail_languages::LANGUAGES;
use symtrail_outline::Symbol;
use symtrail_protocol::Cancel;
use symtrail_query::{Contexts, Pattern, TextMatcher};

use super::phrase;
use super::reader::Stretch;
use crate::decode::as_str;
use crate::error::Result;

/// The clock is read once in this many matches, and once for each block.
const MATCHES_PER_CHECK: usize = 64;

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub pattern: &'a Pattern,
    pub contexts: Contexts,
    /// Set for `refs:`.
    pub reference: Option<&'a TextMatcher>,
}

pub enum Probe<'a> {
    Text {
        finder: Finder<'a>,
        /// The blocks of the file's segment that may hold a match, or `None` if the file has none of them.
        admitted: Option<&'a BitSet>,
        /// If given, a match must touch one of these.
        on: Option<Vec<Name>>,
    },
    /// For a condition on the tokens of text. Kinds of symbol do not count.
    Tokens { matcher: &'a TextMatcher, admitted: Option<&'a BitSet>, contexts: Contexts, spans_lines: bool },
    /// The matches are known already, from the outline.
    Names(Vec<Name>),
}

/// The name of a symbol, and its offset in the file.
#[derive(Clone)]
pub struct Name {
    pub offset: usize,
    pub spelling: String,
}

impl Name {
    pub fn new(offset: usize, spelling: &str) -> Name {
        Name { offset, spelling: spelling.to_owned() }
    }

    pub fn sorted<'s>(symbols: impl Iterator<Item = Symbol<'s>>) -> Vec<Name> {
        let mut names: Vec<Name> = symbols.map(|symbol| Name::new(symbol.offset as usize, symbol.name)).collect();
        names.sort_by_key(|name| name.offset);
        names
    }

    /// Where it lies in a text that starts `bytes_before` into the file. A name that a macro makes is spelled
    /// otherwise, and has the word at its offset.
    pub fn span_in(&self, text: &str, bytes_before: usize) -> Range<usize> {
        let start = text.floor_char_boundary(self.offset.saturating_sub(bytes_before));
        let rest = &text[start..];
        let after = rest
            .strip_prefix(&self.spelling)
            .unwrap_or_else(|| rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'));
        start..text.len() - after.len()
    }
}

impl Probe<'_> {
    pub fn is_hopeless(&self) -> bool {
        match self {
            Probe::Text { admitted, on, .. } => admitted.is_none() || on.as_ref().is_some_and(Vec::is_empty),
            Probe::Tokens { admitted, .. } => admitted.is_none(),
            Probe::Names(names) => names.is_empty(),
        }
    }

    pub fn spans_lines(&self) -> bool {
        matches!(self, Probe::Text { finder, .. } if finder.pattern.spans_lines())
            || matches!(self, Probe::Tokens { spans_lines: true, .. })
    }

    pub fn needs_lexer(&self) -> bool {
        matches!(self, Probe::Text { finder, .. } if finder.needs_lexer())
            || matches!(self, Probe::Tokens { contexts, .. } if *contexts != Contexts::ANY)
    }

    /// Adds the blocks of the content that must be read.
    pub fn add_blocks(&self, content: &Content, blocks: &mut Vec<usize>) -> Result<()> {
        match self {
            Probe::Text { admitted, .. } | Probe::Tokens { admitted, .. } => blocks
                .extend(content.blocks().filter(|block| admitted.is_some_and(|admitted| admitted.contains(*block)))),
            Probe::Names(names) => {
                blocks.extend(names.iter().map(|name| content.block_at(name.offset)).collect::<Result<Vec<_>, _>>()?)
            }
        }
        Ok(())
    }

    /// Reports each match in order, with the text as a string. `report` may say where to go on from.
    pub fn find_in(
        &self,
        stretch: &Stretch,
        language: Language,
        cancel: &Cancel,
        mut report: impl FnMut(&str, Range<usize>) -> ControlFlow<(), usize>,
    ) -> Result<ControlFlow<()>> {
        let base = stretch.bytes_before;
        match self {
            Probe::Text { finder, on: None, .. } => finder.find_in(&stretch.text, language, cancel, report),
            Probe::Text { finder, on: Some(names), .. } => {
                finder.find_in(&stretch.text, language, cancel, |text, span| {
                    let nearest = names[..names.partition_point(|name| name.offset < base + span.end)].last();
                    let touches =
                        nearest.is_some_and(|name| name.offset >= base && name.span_in(text, base).end > span.start);
                    if touches { report(text, span) } else { ControlFlow::Continue(0) }
                })
            }
            Probe::Tokens { matcher, contexts, .. } => {
                phrase::find_in(matcher, *contexts, &stretch.text, language, cancel, report)
            }
            Probe::Names(names) => {
                let text = as_str(&stretch.text);
                let from = names.partition_point(|name| name.offset < base);
                let mut here = names[from..].iter().take_while(|name| name.offset < base + text.len());
                Ok(here.try_for_each(|name| report(&text, name.span_in(&text, base)).map_continue(drop)))
            }
        }
    }
}

pub fn is_in(contexts: Contexts, scanner: &mut Scanner, offset: usize) -> bool {
    contexts == Contexts::ANY
        || match scanner.context_at(offset) {
            Context::Code => contexts.code,
            Context::Comment => contexts.comment,
            Context::String => contexts.string,
        }
}

impl Finder<'_> {
    fn needs_lexer(&self) -> bool {
        self.reference.is_some() || self.contexts != Contexts::ANY
    }

    fn find_in(
        &self,
        text: &[u8],
        language: Language,
        cancel: &Cancel,
        mut report: impl FnMut(&str, Range<usize>) -> ControlFlow<(), usize>,
    ) -> Result<ControlFlow<()>> {
        let find = |text: &[u8], from| self.pattern.find_or_stop(text, from, cancel);
        // Most admitted blocks of a broad search hold no match, and are never turned into a string.
        let Some(mut found) = find(text, 0)? else { return Ok(ControlFlow::Continue(())) };
        let text = &*as_str(text);
        let mut scanner = self.needs_lexer().then(|| LANGUAGES.scanner(language, text));
        let mut last_end = None;
        for count in 1.. {
            // No line starts after the last line end.
            if found.start == text.len() && text.ends_with('\n') {
                break;
            }
            // A pattern over bytes can match part of a character.
            let span = text.floor_char_boundary(found.start)..text.ceil_char_boundary(found.end);
            let is_echo = span.is_empty() && last_end == Some(span.end);
            let (kept, mut next) = match &mut scanner {
                _ if is_echo => (None, span.end),
                Some(scanner) => self.judge(scanner, text, span),
                None => (Some(span.clone()), span.end),
            };
            if let Some(kept) = kept {
                last_end = Some(kept.end);
                let ControlFlow::Continue(resume) = report(text, kept) else { return Ok(ControlFlow::Break(())) };
                next = next.max(resume);
            }
            if count % MATCHES_PER_CHECK == 0 {
                cancel.check()?;
            }
            let past_start =
                if found.start < text.len() { text.ceil_char_boundary(found.start + 1) } else { found.start + 1 };
            match find(text.as_bytes(), next.max(past_start))? {
                Some(following) => found = following,
                None => break,
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// What counts as the match, if anything does, and where to go on from. Trying again from each character of a
    /// refused match would take quadratic time, so that is the first place in it where another could be taken.
    fn judge(&self, scanner: &mut Scanner, text: &str, found: Range<usize>) -> (Option<Range<usize>>, usize) {
        let allows = |scanner: &mut Scanner, offset| is_in(self.contexts, scanner, offset);
        if !allows(scanner, found.start) {
            let mut later = found.clone().filter(|offset| text.is_char_boundary(*offset));
            return (None, later.find(|offset| allows(scanner, *offset)).unwrap_or(found.end));
        }
        let Some(matcher) = self.reference else { return (Some(found.clone()), found.end) };
        if let Some(name) = scanner.reference_at(found.start) {
            return (matcher.is_name(&text[name.clone()]).then(|| name.clone()), name.end);
        }
        // A name starts only where a word does, or in plain text after its digits.
        let rest = &text[found.start..];
        let is_digit = rest.starts_with(|c: char| c.is_ascii_digit());
        let is_skipped = |c: char| if is_digit { c.is_ascii_digit() } else { c.is_ascii_alphanumeric() || c == '_' };
        (None, text.len() - rest.trim_start_matches(is_skipped).len())
    }
}
