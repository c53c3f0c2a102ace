//! Tells copies of a class apart by their outlines, so that only the one in use is parsed.
//!
//! A project may hold a class once for each platform, and again in listings of its API that take megabytes each.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use symtrail_ast::Node;
use symtrail_frontend::{FileId, by_name};
use symtrail_lang::paths::folder;

use crate::{Checker, Outlined};

/// Two parts of a class may share the names of a few overloads.
const MIN_MEMBERS_OF_COPY: usize = 3;

impl<'a> Checker<'a> {
    /// If all of `symbols` are types, keeps those that are nearest to `home`.
    pub fn keep_nearest_copies(&self, home: FileId, symbols: &mut Vec<Outlined<'a>>) {
        if symbols.len() < 2 || !symbols.iter().all(|(_, it)| it.kind.is_type()) {
            return;
        }
        let origin = &self.document(home).path;
        let closeness = |(document, _): &Outlined| {
            let depth = document.path.iter().filter(|&&byte| byte == b'/').count();
            (by_name::shared_folders(origin, &document.path), Reverse(depth))
        };
        // In C#, classes with different numbers of type parameters are no copies of each other.
        let arity = |(document, symbol): &Outlined| {
            let text = self.session.text(document);
            written_arity(text.get(symbol.offset as usize + symbol.name.len()..).unwrap_or_default())
        };
        let mut nearest = HashMap::default();
        symbols.sort_by_cached_key(|it| (arity(it), Reverse(closeness(it))));
        symbols.retain(|it| *nearest.entry(arity(it)).or_insert_with(|| closeness(it)) == closeness(it));
    }

    /// Drops those of `parts` that lie in another folder than `class` and declare most of its members again.
    pub fn drop_copies_of(&self, class: Node<'a>, parts: &mut Vec<Outlined<'a>>) {
        let home = self.document_of(class);
        let members =
            |(document, part): &Outlined<'a>| HashSet::from_iter(document.outline.children(part.id).map(|it| it.name));
        let is_own = |(document, part): &&Outlined| document.file == home.file && class.span().contains(part.offset);
        let Some(own) = parts.iter().find(is_own).map(members) else { return };
        parts.retain(|part| {
            folder(&part.0.path) == folder(&home.path) || {
                let others = members(part);
                let shared = own.intersection(&others).count();
                shared < MIN_MEMBERS_OF_COPY || shared * 2 <= own.len().min(others.len())
            }
        });
    }
}

/// How many type parameters the text after a class's name declares.
fn written_arity(rest: &str) -> usize {
    let Some(list) = rest.trim_start().strip_prefix('<') else { return 0 };
    let (mut depth, mut count) = (0, 1);
    for byte in list.bytes() {
        match byte {
            b'<' | b'(' | b'[' => depth += 1,
            b'>' | b')' | b']' if depth > 0 => depth -= 1,
            b',' if depth == 0 => count += 1,
            b'>' | b'{' | b';' => break,
            _ => {}
        }
    }
    count
}
