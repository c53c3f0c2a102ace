//! A device tree's nodes, labels, macros and includes.

use symtrail_lang::bytes::{byte_at, is_ascii_word, line_end, past, run_end};
use symtrail_outline::{Builder, Kind, Span, Symbol, SymbolId};

use crate::lines::{file_import, on_line, span_in, split_word};

pub(super) fn read<'a>(text: &'a str, builder: &mut Builder<'a>) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    // For each open brace, the node and the labels that it is the body of.
    let (mut open, mut labels) = (Vec::<Vec<SymbolId>>::new(), Vec::new());
    let mut last_word = None;
    while at < bytes.len() {
        let (rest, word) = (&bytes[at..], last_word);
        at = match rest {
            [b'/', b'*', ..] => past(bytes, at + 2, b"*/"),
            [b'/', b'/', ..] => line_end(bytes, at),
            [b'"', ..] => past(bytes, at + 1, b"\"").min(line_end(bytes, at)),
            [b'#', ..] if let Some(end) = directive(text, at, builder) => end,
            [b'/', ..] if rest.starts_with(b"/include/") => include(text, at + "/include/".len(), builder),
            [b'&', b'{', ..] => past(bytes, at, b"}"),
            [b'{', ..] => {
                let parent = open.iter().rev().take(1).find_map(|ids| ids.last().copied());
                let node = word.map(|name: Span| {
                    let is_reference = name.of(text).starts_with('&');
                    let kind = if is_reference { Kind::Extension } else { Kind::Node };
                    let own =
                        Symbol::new(name.of(text).trim_start_matches('&'), kind, name.start + u32::from(is_reference));
                    builder.add(Symbol { parent, ..own })
                });
                open.push(labels.drain(..).chain(node).collect());
                last_word = None;
                at + 1
            }
            [b'}', ..] => {
                open.pop().into_iter().flatten().for_each(|id| builder.close(id, at as u32 + 1));
                at + 1
            }
            [b';', ..] => {
                (last_word, labels) = (None, Vec::new());
                at + 1
            }
            [first, ..] if is_ascii_word(*first) || *first == b'&' => {
                let end = run_end(bytes, at + 1, |byte| is_ascii_word(byte) || b",.+-@#?".contains(&byte));
                let name = &text[at..end];
                if byte_at(bytes, end) == b':' && name.bytes().all(is_ascii_word) {
                    // A label is visible everywhere, so it has no parent.
                    let signature = Span::from(at..line_end(bytes, at).min(text.floor_char_boundary(end + 200)));
                    labels.push(builder.add(Symbol { signature, ..Symbol::new(name, Kind::Label, at as u32) }));
                } else {
                    last_word = Some(Span::from(at..end));
                }
                end
            }
            _ => at + 1,
        };
    }
}

/// Reads the directive at `at` and gives its end. `None` for a property such as `#address-cells`.
fn directive<'a>(text: &'a str, at: usize, builder: &mut Builder<'a>) -> Option<usize> {
    let (name, rest) = split_word(text[at + 1..].trim_start_matches([' ', '\t']), b"-,");
    let is_directive =
        matches!(name, "include" | "define" | "undef" | "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif");
    let mut end = is_directive.then(|| line_end(text.as_bytes(), at))?;
    while text[..end].ends_with('\\') && end < text.len() {
        end = line_end(text.as_bytes(), end + 1);
    }
    match (name, split_word(rest.trim_start_matches([' ', '\t']), b"").0) {
        ("include", _) => _ = include(text, span_in(text, rest).start as usize, builder),
        ("define", defined) if !defined.is_empty() => {
            _ = builder.add(on_line(text, &text[at..end], defined, Kind::Macro))
        }
        _ => {}
    }
    Some(end)
}

/// Reads the quoted path that follows `at`, and gives its end.
fn include<'a>(text: &'a str, at: usize, builder: &mut Builder<'a>) -> usize {
    let quoted = text[at..].trim_start_matches([' ', '\t']).strip_prefix(['"', '<']);
    let Some(path) = quoted.and_then(|rest| rest.split(['"', '>', '\n']).next()) else { return at };
    builder.import(file_import(text, path));
    (span_in(text, path).end as usize + 1).min(text.len())
}
