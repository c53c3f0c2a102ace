//! Finds the name of each tag in the text. One that is only in a comment or a string is no definition.

use std::ops::Range;

use foldhash::HashSet;
use symtrail_ctags::Tag;
use symtrail_lang::bytes::{byte_at, is_blank, lines, may_be_word, run_end};
use symtrail_lang::{Syntax, TokenKind};
use symtrail_outline::{Builder, Kind, Role};

use super::{PATTERN_KIND, Tagged};

/// Some parsers give the line of a keyword, and the name may come this many lines later.
const MAX_LINES_TO_NAME: usize = 2;

/// Each tag searches its line, so a line with more would take quadratic time.
const MAX_TAGS_ON_LINE: usize = 256;

/// Stands for each byte of a string in [`Code::masked`].
const IN_STRING: u8 = b'"';

pub(super) struct Code<'a> {
    syntax: &'static Syntax,
    pub text: &'a str,
    /// The text with blanks for its comments and quotes for its strings.
    pub masked: Vec<u8>,
    pub lines: Vec<Range<usize>>,
}

pub(super) struct Definition<'a> {
    pub name: Range<usize>,
    pub kind: Kind,
    pub role: Role,
    /// The scopes that are written before the name.
    pub qualifier: &'a str,
    pub tag: &'a Tag,
}

impl<'a> Code<'a> {
    pub fn new(syntax: &'static Syntax, text: &'a str) -> Code<'a> {
        let mut masked = text.as_bytes().to_vec();
        for token in symtrail_lang::tokens(syntax, text) {
            match token.kind {
                TokenKind::Comment => masked[token.range].fill(b' '),
                TokenKind::String => masked[token.range].fill(IN_STRING),
                _ => {}
            }
        }
        Code { syntax, text, masked, lines: lines(text).collect() }
    }

    /// In the order of the text.
    pub fn definitions<'t>(&self, language: &Tagged, tags: &'t [Tag], builder: &mut Builder) -> Vec<Definition<'t>> {
        let bodies_start =
            language.declarations_end_at.and_then(|word| self.spellings(word, 0..self.text.len()).next());
        let (mut found, mut on_line) = (Vec::new(), vec![0; self.lines.len()]);
        let (mut seen, mut taken) = (HashSet::default(), HashSet::default());
        for tag in tags {
            let Some((kind, mut role, written)) = read(language, tag) else { continue };
            let Some(count) = on_line.get_mut(tag.line.wrapping_sub(1)) else { continue };
            *count += 1;
            if *count > MAX_TAGS_ON_LINE {
                builder.mark_partial();
                continue;
            }
            let (qualifier, name) = split(self.syntax, written);
            // A parser and a pattern may both find it. In `data Pot = Pot`, two tags have one name.
            let is_new = seen.insert((tag.line, name, kind == Kind::Enumerator));
            let is_keyword = [PATTERN_KIND, "section"].contains(&&*tag.kind) && self.syntax.is_keyword(name.as_bytes());
            let Some(name) =
                self.places(name, tag.line).find(|place| is_new && !is_keyword && taken.insert(place.start))
            else {
                continue;
            };
            if kind.is_callable() && bodies_start.as_ref().is_some_and(|keyword| name.start < keyword.start) {
                role = Role::Declaration;
            }
            let is_list = kind == Kind::Enumerator && tag.kind == PATTERN_KIND;
            let names = std::iter::successors(Some(name), |last| self.next_in_list(last.end).filter(|_| is_list));
            found.extend(names.map(|name| Definition { name, kind, role, qualifier, tag }));
        }
        found.sort_by_key(|definition| definition.name.start);
        if language.has_clauses {
            found.dedup_by(|next, first| {
                next.kind.is_callable() && first.kind.is_callable() && next.tag.name == first.tag.name
            });
        }
        found
    }

    /// The name after a comma at `offset`, as in `case get, post`.
    fn next_in_list(&self, offset: usize) -> Option<Range<usize>> {
        let start = (byte_at(&self.masked, offset) == b',').then(|| run_end(&self.masked, offset + 1, is_blank))?;
        Some(start..run_end(&self.masked, start, may_be_word)).filter(|name| !name.is_empty())
    }

    /// Where `name` may stand on `line`, the likeliest first.
    fn places(&self, name: &str, line: usize) -> impl Iterator<Item = Range<usize>> {
        let own = self.lines[line - 1].clone();
        let later = own.end..self.lines[(line + MAX_LINES_TO_NAME).min(self.lines.len()) - 1].end;
        // A label of HCL is a string. It counts only on a line that starts with code.
        let starts_with_code = self.masked[own.clone()].trim_ascii_start().first().is_some_and(|it| *it != IN_STRING);
        let quoted = self.text[own.clone()].rfind(&format!("\"{name}\"")).map(|at| own.start + at + 1);
        let quoted = quoted.filter(|&at| starts_with_code && self.masked[at] == IN_STRING);
        let on_later_lines = self.spellings(name, if starts_with_code { later } else { 0..0 });
        self.spellings(name, own).chain(quoted.map(|at| at..at + name.len())).chain(on_later_lines)
    }

    /// The places in code where `name` is a whole word.
    fn spellings(&self, name: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let in_name = |at: usize| {
            may_be_word(byte_at(&self.masked, at))
                || self.syntax.joins.is_some_and(|joins| at < self.masked.len() && joins(&self.masked, at))
        };
        let is_edge = move |at: usize| at == 0 || !(in_name(at - 1) && in_name(at));
        let places = within.clone().map(|start| start..start + name.len()).take_while(move |it| it.end <= within.end);
        places.filter(move |place| {
            let (here, name) = (&self.masked[place.clone()], name.as_bytes());
            let is_same = here == name || (self.syntax.ignores_case && here.eq_ignore_ascii_case(name));
            is_same && !name.is_empty() && is_edge(place.start) && is_edge(place.end)
        })
    }
}

/// The kind, the role and the name of a tag that counts.
fn read<'t>(language: &Tagged, tag: &'t Tag) -> Option<(Kind, Role, &'t str)> {
    let (word, name) = match tag.kind.as_str() {
        PATTERN_KIND => tag.name.split_once(' ')?,
        kind => {
            let mut rows = language.kinds.split_whitespace().map(|row| row.split_once('=').unwrap_or((row, row)));
            (rows.find(|(theirs, _)| *theirs == kind)?.1, tag.name.as_str())
        }
    };
    let role = if word.ends_with('?') { Role::Declaration } else { Role::Definition };
    Some((Kind::from_word(word.trim_end_matches('?'))?, role, name))
}

/// The qualifier and the name in `a.b.c` or `a::b`, without quotes or a sigil.
fn split<'t>(syntax: &Syntax, written: &'t str) -> (&'t str, &'t str) {
    let written = written.trim_matches(['"', '`', '[', ']']).trim_start_matches(['$', '@', '%', '\'']);
    let has_dots_in_names = syntax.joins.is_some_and(|joins| joins(b"a.b", 1));
    let last = symtrail_lang::name_parts(written).next_back().filter(|last| written.ends_with(last));
    let name = last.filter(|_| !has_dots_in_names).unwrap_or(written);
    let qualifier = written[..written.len() - name.len()].trim_matches(['.', ':', '"', '`', ']']);
    (qualifier, name.trim_start_matches(['"', '`', '[']))
}
