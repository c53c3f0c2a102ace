//! Labels, macros and constants, in the GNU and NASM styles.

use symtrail_outline::{Builder, Kind, SymbolId};

use crate::lines::{file_import, lines, on_line, span_in, split_word};

const IN_NAMES: &[u8] = b".$";

pub(super) fn read<'a>(text: &'a str, builder: &mut Builder<'a>) {
    let mut reader = AssemblyReader { text, builder, open_function: None, open_macro: None };
    let mut comments = memchr::memmem::find_iter(text.as_bytes(), "/*").peekable();
    let mut code_from = 0;
    for line in lines(text) {
        let span = span_in(text, line);
        if span.start as usize >= code_from {
            reader.read_line(line);
        }
        while let Some(start) = comments.next_if(|&start| start < span.end as usize) {
            // Straight after a word it is more likely a glob in a line comment, as in `tests/*.s`.
            if start >= code_from && !text[..start].ends_with(|before: char| before.is_alphanumeric()) {
                let length = memchr::memmem::find(&text.as_bytes()[start..], b"*/");
                code_from = length.map_or(text.len(), |length| start + length);
            }
        }
    }
}

struct AssemblyReader<'r, 'a> {
    text: &'a str,
    builder: &'r mut Builder<'a>,
    open_function: Option<SymbolId>,
    open_macro: Option<SymbolId>,
}

impl<'a> AssemblyReader<'_, 'a> {
    fn read_line(&mut self, line: &'a str) {
        let code = line.trim_ascii_start();
        if let Some(directive) = code.strip_prefix(['#', '%']) {
            // With a space after it, `#` is as likely to start a comment.
            if matches!(directive.as_bytes().first(), Some(b'd' | b'i' | b'm' | b'e')) {
                let (word, rest) = split_word(directive, b"");
                self.read_directive(line, word, rest);
            }
            return;
        }
        let (word, rest) = split_word(code, IN_NAMES);
        let operator = split_word(rest.trim_ascii_start(), b"=.").0;
        match (rest.as_bytes().first(), word.strip_prefix('.'), operator) {
            (Some(b':'), ..) => _ = self.add(line, word, Kind::Label),
            (Some(b'('), ..) => self.read_macro_call(line, word, &rest[1..]),
            (_, Some(directive), _) => self.read_directive(line, directive, rest),
            (_, _, "=" | "equ" | "EQU") => _ = self.add(line, word, Kind::Constant),
            (_, _, ".req") => _ = self.add(line, word, Kind::Variable),
            _ => {}
        }
    }

    fn read_directive(&mut self, line: &'a str, directive: &str, rest: &'a str) {
        let rest = rest.trim_ascii_start();
        let name = || split_word(rest, IN_NAMES).0;
        match directive {
            "macro" => self.open_macro = self.add(line, name(), Kind::Macro),
            "endm" | "endmacro" => self.close(line, |reader| reader.open_macro.take()),
            "define" => _ = self.add(line, name(), Kind::Macro),
            "equ" | "set" | "equiv" | "eqv" if rest[name().len()..].trim_ascii_start().starts_with(',') => {
                self.add(line, name(), Kind::Constant);
            }
            "include" => {
                if let Some(path) = rest.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>']).next()) {
                    self.builder.import(file_import(self.text, path));
                }
            }
            _ => {}
        }
    }

    fn read_macro_call(&mut self, line: &'a str, called: &str, arguments: &'a str) {
        let (name, after) = split_word(arguments.trim_ascii_start(), IN_NAMES);
        if !after.trim_ascii_start().starts_with([')', ',']) {
            return;
        }
        match called {
            _ if called.starts_with("END") || called.contains("_END") => {
                self.close(line, |reader| reader.open_function.take());
            }
            "SYM_INNER_LABEL" | "SYM_INNER_LABEL_ALIGN" => _ = self.add(line, name, Kind::Label),
            _ if called.starts_with("SYM_DATA") => _ = self.add(line, name, Kind::Variable),
            _ if starts_function(called) => self.open_function = self.add(line, name, Kind::Function),
            _ => {}
        }
    }

    fn add(&mut self, line: &'a str, name: &'a str, kind: Kind) -> Option<SymbolId> {
        let is_local = name.starts_with(['.', '$']) || name.starts_with(|first: char| first.is_ascii_digit());
        (!is_local && !name.is_empty()).then(|| self.builder.add(on_line(self.text, line, name, kind)))
    }

    fn close(&mut self, line: &str, take: impl Fn(&mut Self) -> Option<SymbolId>) {
        if let Some(id) = take(self) {
            self.builder.close(id, span_in(self.text, line).end);
        }
    }
}

/// The macros with which kernels and run-time libraries open a function.
fn starts_function(called: &str) -> bool {
    const PREFIXES: [&str; 7] =
        ["SYM_FUNC_", "SYM_CODE_", "SYM_TYPED_FUNC_", "ENTRY", "_GLOBAL", "DEFINE_COMPILERRT_", "DEFINE_LIBUNWIND_"];
    PREFIXES.iter().any(|prefix| called.starts_with(prefix))
        || called.ends_with("_ENTRY") && called.len() <= "GLOBAL_ENTRY".len()
        || matches!(called, "LEAF" | "NESTED" | "GLOBAL" | "WEAK" | "FUNC_START")
}
