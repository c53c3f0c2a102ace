//! Reading the head of a file whose name does not settle its language.
//!
//! Doubt goes to the language that hides fewer references: C before C++, and plain text before either.

use symtrail_frontend::FileName;
use symtrail_lang::Language::*;
use symtrail_lang::bytes::contains;
use symtrail_lang::lexer::Lexer;
use symtrail_lang::{Language, TokenKind};

/// Enough to get past a licence and a long opening comment.
const HEAD: usize = 16 * 1024;

/// The extensions that the C family shares among its members, or with other languages.
pub(super) fn claim(file: &FileName, text: &str) -> Option<Language> {
    let is = |wanted: &str| file.extension.eq_ignore_ascii_case(wanted.as_bytes());
    if is("h") {
        Some(header(text))
    } else if (is("inc") && !text.trim_start().starts_with("<?php")) || is("def") {
        Some(file.by_stem.unwrap_or_else(|| fragment(text)))
    } else {
        (file.extension == b"C").then_some(Cpp)
    }
}

pub(super) fn sniff(file: &FileName, text: &str) -> Option<Language> {
    (!file.name.contains(&b'.')).then(|| bare_header(text)).filter(|&language| language != Plain)
}

fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(HEAD)]
}

/// A `.h` file. A mode line is not believed: projects put `-*- C++ -*-` on their C headers too.
fn header(text: &str) -> Language {
    // A C header may hold C++ for those who include it from there, so what `__cplusplus` guards proves nothing.
    let mut guarded_depth = 0usize;
    let verdict = code_lines(text).find_map(|line| {
        match directive(line) {
            Some(rest) if rest.starts_with("if") && (guarded_depth > 0 || rest.contains("__cplusplus")) => {
                guarded_depth += 1
            }
            Some(rest) if rest.starts_with("endif") => guarded_depth = guarded_depth.saturating_sub(1),
            Some(rest) if rest.starts_with("import") => return Some(ObjectiveC),
            None if guarded_depth == 0 => return dialect(line),
            _ => {}
        }
        None
    });
    verdict.unwrap_or(C)
}

/// A `.inc` or `.def` file, which may be anything that something includes.
fn fragment(text: &str) -> Language {
    let (mut c, mut assembly, mut other) = (0, 0, 0);
    for line in code_lines(text).take(200) {
        if starts_with_word(
            line,
            &[".macro", ".endm", ".globl", ".global", ".section", ".set", ".equ", ".text", "%macro"],
        ) {
            assembly += 1;
        } else if is_preprocessor(line) {
            c += 1;
        } else if line.starts_with(['#', ';', '!', '<', '@']) && !line.starts_with("<<") || is_foreign(line) {
            other += 1;
        } else if line.ends_with([';', '{', '}', ',', ')']) {
            c += 1;
        }
    }
    match () {
        () if assembly > 0 => Assembly,
        () if c > 4 * other => header(text),
        () => Plain,
    }
}

/// A file with no extension, such as the standard library's `vector`.
fn bare_header(text: &str) -> Language {
    let opens_like_c = head(text).trim_start().starts_with(['/', '#']);
    if !opens_like_c || !code_lines(text).next().is_some_and(is_preprocessor) {
        return Plain;
    }
    let says_cpp = head(text).lines().take(2).any(|line| contains(line.as_bytes(), "-*- C++ -*-"));
    if says_cpp { Cpp } else { fragment(text) }
}

/// The lines of the head, trimmed, and cut where a comment or string begins. Empty ones are left out.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let head = head(text);
    let mut regions = Lexer::new(&super::syntax::C, head).peekable();
    let mut start = 0;
    let stretches = std::iter::from_fn(move || {
        let is_code = |kind| !matches!(kind, Some(TokenKind::Comment | TokenKind::String));
        let mut end = start;
        while let Some(region) = regions.next_if(|region| is_code(region.kind)) {
            end = region.end;
        }
        let stretch = &head[start..end];
        start = regions.next().map_or(end, |region| region.end);
        (start > end || !stretch.is_empty()).then_some(stretch)
    });
    stretches.flat_map(str::lines).map(str::trim_ascii).filter(|line| !line.is_empty())
}

fn directive(line: &str) -> Option<&str> {
    line.strip_prefix('#').map(str::trim_ascii_start)
}

fn is_preprocessor(line: &str) -> bool {
    const NAMES: [&str; 9] = ["include", "define", "undef", "if", "ifdef", "ifndef", "else", "endif", "pragma"];
    line.starts_with("# ")
        && directive(line).is_some_and(|rest| starts_with_word(rest, &["define", "ifdef", "ifndef", "endif"]))
        || line.strip_prefix('#').is_some_and(|rest| starts_with_word(rest, &NAMES))
}

/// Lines of linker definitions, makefiles, scripts and Fortran.
fn is_foreign(line: &str) -> bool {
    const WORDS: [&str; 10] = ["EXPORTS", "LIBRARY", "ifeq", "ifneq", "endif", "fi", "echo", "local", "integer", "end"];
    starts_with_word(line, &WORDS) || line.contains('$')
}

/// The language that this line rules C out for, if any. `class` and `namespace` also name things in C, but do not
/// then start a line with a name after them.
fn dialect(line: &str) -> Option<Language> {
    let follows = |keyword: &str, wanted: fn(char) -> bool| {
        line.strip_prefix(keyword).is_some_and(|rest| rest.trim_ascii_start().starts_with(wanted))
    };
    let is_cpp = match line.as_bytes()[0] {
        b'@' => return starts_with_word(line, &["@interface", "@protocol", "@class"]).then_some(ObjectiveC),
        b'n' => follows("namespace ", |next| next.is_alphabetic() || matches!(next, '_' | '{')),
        b'c' => follows("class ", |next| next.is_alphabetic() || next == '_') || line.starts_with("constexpr "),
        b't' => follows("template", |next| next == '<'),
        b'u' => follows("using ", |next| next.is_alphabetic() || matches!(next, '_' | ':')),
        b'e' => line.starts_with("enum class "),
        b'v' => follows("virtual ", |next| next.is_alphabetic() || next == '~'),
        b's' => line
            .strip_prefix("struct ")
            .and_then(|rest| rest.split_once(':'))
            .is_some_and(|(name, _)| is_one_name(name)),
        b'p' => matches!(line, "public:" | "protected:"),
        _ => false,
    };
    (is_cpp || has_qualified_name(line)).then_some(Cpp)
}

/// C has `::` only in attributes and between the operands of `asm`.
fn has_qualified_name(line: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let joins_words = |(at, _): (usize, &str)| line[..at].ends_with(is_word) && line[at + 2..].starts_with(is_word);
    line.match_indices("::").any(joins_words) && !line.contains("[[") && !line.contains("asm")
}

fn is_one_name(text: &str) -> bool {
    text.trim_ascii().chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn starts_with_word(line: &str, words: &[&str]) -> bool {
    let ends_word = |rest: &str| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
    words
        .iter()
        .any(|word| line.strip_prefix(word).is_some_and(|rest| ends_word(rest) && !rest.trim_start().starts_with('=')))
}
