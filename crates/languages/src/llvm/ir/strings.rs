//! The names that IR keeps inside strings: inline assembly, its constraints, and the target's attributes.

use std::ops::Range;

use symtrail_lang::bytes::{byte_at, is_ascii_word, run_end};

use super::{Class, Lexeme};

/// What a name inside a string stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoted {
    Mnemonic,
    Register,
    Cpu,
    Feature,
}

/// The names in `string`, which follows the lexemes `before` on its line.
pub fn names_in_string(before: &[Lexeme], string: &Lexeme) -> Vec<(Range<usize>, Quoted)> {
    let (sort, names) = match before {
        [.., key, equals] if equals.is(b'=') => match key.text {
            "target-cpu" | "tune-cpu" => (Quoted::Cpu, list_items(string.text)),
            "target-features" => (Quoted::Feature, list_items(string.text)),
            _ => return Vec::new(),
        },
        [.., Lexeme { class: Class::Word, text: "asm" | "sideeffect" | "alignstack" | "inteldialect", .. }] => {
            (Quoted::Mnemonic, Vec::from_iter(mnemonic(string.text.as_bytes())))
        }
        [] | [.., Lexeme { class: Class::Punctuation(b','), .. }] => (Quoted::Register, registers(string.text)),
        _ => return Vec::new(),
    };
    let names = names.into_iter().filter(|name| !name.is_empty());
    names.map(|name| (string.start + name.start..string.start + name.end, sort)).collect()
}

/// `a` and `b` in `+a,-b`.
fn list_items(list: &str) -> Vec<Range<usize>> {
    let mut next = 0;
    let items = list.split(',').map(|item| {
        let end = next + item.len();
        next = end + 1;
        end - item.trim_start_matches(['+', '-']).len()..end
    });
    items.collect()
}

fn mnemonic(assembly: &[u8]) -> Option<Range<usize>> {
    let start = run_end(assembly, 0, |byte| byte == b' ');
    let end = run_end(assembly, start, |byte| is_ascii_word(byte) || byte == b'.');
    (byte_at(assembly, start).is_ascii_alphabetic() && byte_at(assembly, end) != b':').then_some(start..end)
}

/// `a` and `b` in `={a},r,~{b}`.
fn registers(constraints: &str) -> Vec<Range<usize>> {
    let bytes = constraints.as_bytes();
    let is_in_name = |byte| is_ascii_word(byte) || b"[:]$".contains(&byte);
    let names = constraints.match_indices('{').map(|(brace, _)| brace + 1..run_end(bytes, brace + 1, is_in_name));
    names.filter(|name| byte_at(bytes, name.end) == b'}' && &bytes[name.clone()] != b"memory").collect()
}
