//! How each part of a file's text is shown, and which parts lead somewhere.

use std::collections::{BTreeMap, HashMap};

use symtrail_lang::{Language, TestLine, Token, TokenKind, line_around};
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Kind, Role, Span};
use symtrail_protocol::{Highlight, MAX_MARKED_COLUMN, NameRole, Passage};

use super::Window;

impl Window<'_> {
    /// The lines that were asked for. `chosen_run` is the first line of a run.
    pub fn passage(&self, chosen_run: Option<u32>) -> Passage {
        Passage {
            text: self.text[self.shown.clone()].to_owned(),
            bytes_before: self.bytes_before + self.shown.start,
            first_line: self.first_line,
            highlights: self.highlights().collect(),
            test_lines: self.test_lines(chosen_run),
        }
    }

    /// By line number. `chosen` is the first line of a run. Only a whole file can be read as a test.
    fn test_lines(&self, chosen: Option<u32>) -> BTreeMap<u32, TestLine> {
        let layers = LANGUAGES.layers.iter().filter(|_| self.text.len() >= self.document.bytes());
        layers.flat_map(|layer| layer.test_lines(self.text, chosen)).collect()
    }

    /// The highlights of the lines that were asked for, with offsets that count from the first of them.
    fn highlights(&self) -> impl Iterator<Item = Highlight> {
        let Window { document, text, bytes_before, .. } = *self;
        let (start, last_line) = (self.shown.start, line_around(text, self.shown.end - 1));
        // The margin keeps a name that straddles the last marked column whole.
        let end = text.floor_char_boundary(self.shown.end.min(last_line.start + 2 * MAX_MARKED_COLUMN));
        let local = move |offset: u32| (offset as usize).checked_sub(bytes_before);
        let kinds: HashMap<usize, Kind> = document
            .outline
            .symbols()
            .filter(|symbol| symbol.role == Role::Definition && symbol.is_named())
            .filter_map(|symbol| Some((local(symbol.offset).filter(|at| (start..end).contains(at))?, symbol.kind)))
            .collect();
        let local_span = |Span { start, end }| Some(local(start)?..local(end)?);
        let mut imports: Vec<_> = document.outline.imports().filter_map(|import| local_span(import.span)).collect();
        imports.sort_unstable_by_key(|span| span.start);
        let tokens = LANGUAGES.tokens(document.language, &text[..end]);
        let shown = tokens.skip_while(move |token| token.range.end <= start);
        shown.flat_map(move |token| parts(document.language, text, token)).filter(move |it| it.0.range.end > start).map(
            move |(Token { range, kind }, is_link)| {
                let range = range.start.max(start)..range.end;
                let link = match kind {
                    _ if is_link => Some(NameRole::Mention(range.start - start)),
                    TokenKind::Name => Some(
                        kinds
                            .get(&range.start)
                            .map_or(NameRole::Mention(range.start - start), |kind| NameRole::Definition(*kind)),
                    ),
                    TokenKind::String => {
                        let nearest = imports[..imports.partition_point(|span| span.start < range.end)].last();
                        let inside = nearest.map(|span| range.start.max(span.start)..span.end);
                        inside.filter(|inside| !inside.is_empty()).map(|inside| NameRole::Mention(inside.start - start))
                    }
                    _ => None,
                };
                Highlight { range: range.start - start..range.end - start, style: kind, link }
            },
        )
    }
}

/// A token, cut at the names that a layer finds in it. Each part says whether it is one of those.
fn parts(language: Language, text: &str, token: Token) -> impl Iterator<Item = (Token, bool)> + use<> {
    let layers = LANGUAGES.layers.iter().filter(|_| matches!(token.kind, TokenKind::String | TokenKind::Comment));
    let links = layers.map(|layer| layer.links_in(language, text, &token)).find(|links| !links.is_empty());
    let (Token { range, kind }, mut links) = (token, links.unwrap_or_default().into_iter().peekable());
    let mut at = range.start;
    std::iter::from_fn(move || {
        let link = links.next_if(|link| link.start <= at);
        let end = link.as_ref().map_or_else(|| links.peek().map_or(range.end, |next| next.start), |link| link.end);
        (at < end).then(|| (Token { range: std::mem::replace(&mut at, end)..end, kind }, link.is_some()))
    })
}
