//! How each part of a file's text is shown, and which parts lead somewhere.

use std::collections::BTreeMap;
use std::collections::HashMap;
use std::ops::Range;

use symtrail_lang::{TestLine, Token, TokenKind, line_around};
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Kind, Role, Span};

use super::Passage;

/// Further into a line, text is plain: a browser takes seconds over the tokens of a minified file.
pub const MAX_MARKED_COLUMN: usize = 4000;

pub struct Mark {
    /// In the passage's text.
    pub range: Range<usize>,
    pub style: TokenKind,
    pub link: Option<NameRole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRole {
    /// Its natural next step is its references. This is the word for its kind.
    Definition(&'static str),
    /// A use, a declaration or an import, which leads to the definition. That is asked for at this offset.
    Mention(usize),
}

impl Passage<'_> {
    /// By line number. `chosen` is the first line of a run. Only a whole file can be read as a test.
    pub fn test_lines(&self, chosen: Option<u32>) -> BTreeMap<u32, TestLine> {
        let layers = LANGUAGES.layers.iter().filter(|_| self.text.len() >= self.document.bytes());
        layers.flat_map(|layer| layer.test_lines(self.text, chosen)).collect()
    }

    /// Those in the lines that were asked for, in order and apart. What lies between marks is plain.
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        let Passage { document, text, bytes_before, .. } = *self;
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
        tokens.skip_while(move |token| token.range.end <= start).map(move |Token { range, kind }| {
            let range = range.start.max(start)..range.end;
            let link = match kind {
                TokenKind::Name => Some(
                    kinds
                        .get(&range.start)
                        .map_or(NameRole::Mention(range.start), |kind| NameRole::Definition(kind.word())),
                ),
                TokenKind::String => {
                    let nearest = imports[..imports.partition_point(|span| span.start < range.end)].last();
                    let inside = nearest.map(|span| range.start.max(span.start)..span.end);
                    inside.filter(|inside| !inside.is_empty()).map(|inside| NameRole::Mention(inside.start))
                }
                _ => None,
            };
            Mark { range, style: kind, link }
        })
    }
}
