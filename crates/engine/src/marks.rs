//! How each part of a file's text is shown, and which parts lead somewhere.

use std::collections::HashMap;
use std::ops::Range;

use symtrail_lang::{Token, TokenKind};
use symtrail_outline::{Role, Span};

use crate::TextFile;

pub struct Mark {
    pub range: Range<usize>,
    pub style: TokenKind,
    pub link: Option<NameRole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRole {
    /// Its natural next step is its references.
    Definition,
    /// A use, a declaration or an import, which leads to the definition. That is asked for at this offset.
    Mention(usize),
}

impl TextFile {
    /// In order and apart. What lies between marks is plain.
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        let roles: HashMap<usize, Role> = self
            .outline
            .symbols()
            .filter(|symbol| symbol.is_named())
            .map(|symbol| (symbol.offset as usize, symbol.role))
            .collect();
        let mut imports: Vec<Span> = self.outline.imports().map(|import| import.span).collect();
        imports.sort_unstable_by_key(|span| span.start);
        symtrail_lang::tokens(self.language, &self.text).map(move |Token { range, kind }| {
            let link = match kind {
                TokenKind::Name if roles.get(&range.start) == Some(&Role::Definition) => Some(NameRole::Definition),
                TokenKind::Name => Some(NameRole::Mention(range.start)),
                TokenKind::String => {
                    let nearest = imports[..imports.partition_point(|span| (span.start as usize) < range.end)].last();
                    let inside = nearest.map(|span| range.start.max(span.start as usize)..span.end as usize);
                    inside.filter(|inside| !inside.is_empty()).map(|inside| NameRole::Mention(inside.start))
                }
                _ => None,
            };
            Mark { range, style: kind, link }
        })
    }
}
