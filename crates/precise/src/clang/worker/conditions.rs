//! Reads the `#if` and `#define` lines of a file, including those in arms that the preprocessor skips.
//!
//! Libclang reports neither the names that a condition tests nor anything in a skipped arm, so the text is scanned.

use std::ops::Range;

use crate::clang::directives::{directive, first_name};

/// Stands for a `__has_include` whose operand comes from a macro, so that we cannot tell which file it looks for.
pub const INDIRECT_HAS_INCLUDE: &str = "__has_include(macro)";

/// The conditions and macro definitions of one file.
#[derive(Default)]
pub struct Conditions {
    /// Include guards are left out.
    pub conditionals: Vec<Conditional>,
    /// Each `#define` and `#undef`.
    pub definitions: Vec<MacroDefinition>,
}

/// An `#if` or an `#elif`.
pub struct Conditional {
    /// The offsets that it decides about: from its own line to the start of the `#endif`.
    pub extent: Range<u32>,
    pub uses: Vec<MacroUse>,
}

/// A `#define` or an `#undef`.
pub struct MacroDefinition {
    pub offset: u32,
    pub name: String,
    /// The names in its body.
    pub uses: Vec<MacroUse>,
}

/// A name in a condition or in a macro's body.
pub struct MacroUse {
    pub name: String,
    /// False where only its existence is tested, as with `defined`.
    pub reads_value: bool,
}

impl Conditions {
    /// Scans the bytes of a source file.
    pub fn scan(bytes: &[u8]) -> Conditions {
        let text = code_only(bytes);
        let lines = text.split('\n').map(|line| ((line.as_ptr().addr() - text.as_ptr().addr()) as u32, line));
        let mut directives = lines.filter_map(|(offset, line)| Some((offset, directive(line)?))).peekable();
        let mut found = Conditions::default();
        // For each open `#if`, the conditionals that its `#endif` closes.
        let mut open: Vec<Vec<Conditional>> = Vec::new();
        let mut is_first = true;
        while let Some((offset, (keyword, rest))) = directives.next() {
            match keyword {
                "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" => {
                    let uses = macro_uses(rest, keyword.ends_with("def"));
                    let is_guard = match (&uses[..], directives.peek()) {
                        ([only], Some((_, ("define", next)))) if !only.reads_value => {
                            *next == only.name || (is_first && first_name(next) == only.name)
                        }
                        _ => false,
                    };
                    open.extend(keyword.starts_with("if").then(Vec::new));
                    if let Some(chain) = open.last_mut().filter(|_| !is_guard) {
                        chain.push(Conditional { extent: offset..offset, uses });
                    }
                }
                "endif" => {
                    let close = |it: Conditional| Conditional { extent: it.extent.start..offset, ..it };
                    found.conditionals.extend(open.pop().into_iter().flatten().map(close));
                }
                "define" | "undef" => {
                    let name = first_name(rest);
                    let uses = macro_uses(rest.strip_prefix(name).unwrap_or_default(), false);
                    found.definitions.push(MacroDefinition { offset, name: name.to_owned(), uses });
                }
                _ => {}
            }
            is_first = false;
        }
        found
    }
}

/// The names in a condition or a macro's body. `is_ifdef` says that the first is only tested for existence.
fn macro_uses(mut text: &str, mut is_ifdef: bool) -> Vec<MacroUse> {
    let is_name_char = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let mut uses = Vec::new();
    while let Some(start) = text.find(is_name_char) {
        let mut name;
        (name, text) = text[start..].split_at(text[start..].find(|it| !is_name_char(it)).unwrap_or(text.len() - start));
        let reads_value = !std::mem::replace(&mut is_ifdef, name == "defined");
        if name.starts_with("__has_include") {
            let is_literal = text.trim_start_matches(['(', ' ', '\t']).starts_with(['<', '"']);
            if is_literal {
                text = text.split_once(')').unwrap_or_default().1;
            }
            if is_literal || !reads_value {
                continue;
            }
            name = INDIRECT_HAS_INCLUDE;
        }
        if name != "defined" && !name.starts_with(|letter: char| letter.is_ascii_digit()) {
            uses.push(MacroUse { name: name.to_owned(), reads_value });
        }
    }
    uses
}

/// The text with spaces in place of comments, line continuations and non-ASCII bytes, so every offset stays the same.
fn code_only(bytes: &[u8]) -> String {
    let mut code = String::with_capacity(bytes.len());
    let mut quote = None;
    while let rest @ [first, ..] = &bytes[code.len()..] {
        let blank = match rest {
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] if quote.is_some() => 2,
            [b'/', b'/', ..] if quote.is_none() => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', body @ ..] if quote.is_none() => {
                memchr::memmem::find(body, b"*/").map_or(rest.len(), |at| at + 4)
            }
            _ => usize::from(!first.is_ascii()),
        };
        match first {
            _ if blank > 0 => code.extend(std::iter::repeat_n(' ', blank)),
            b'\n' | b'\r' => {
                quote = None;
                code.push('\n');
            }
            b'"' | b'\'' if quote.is_none_or(|open| open == first) => {
                quote = quote.xor(Some(first));
                code.push(char::from(*first));
            }
            _ => code.push(char::from(*first)),
        }
    }
    code
}
