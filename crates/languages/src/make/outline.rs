//! Make's targets, variables and `define` blocks, and the files that it includes or builds.

use std::collections::HashSet;

use symtrail_outline::{Builder, Kind, SymbolId};

use crate::lines::{file_import, lines, on_line, span_in, split_word};

const IN_NAMES: &[u8] = b"-./+";

pub(super) fn read<'a>(text: &'a str, builder: &mut Builder<'a>) {
    let listed = super::objects::statements(text).into_iter().flat_map(|statement| statement.files());
    listed.for_each(|path| builder.import(file_import(text, path)));
    let mut variables = HashSet::new();
    let mut open_define: Option<SymbolId> = None;
    let (mut is_continued, mut is_in_rule) = (false, false);
    for line in lines(text) {
        if std::mem::replace(&mut is_continued, line.ends_with('\\')) || (is_in_rule && line.starts_with('\t')) {
            continue;
        }
        let code = line.trim_ascii_start();
        let code = ["export ", "override "].iter().find_map(|word| code.strip_prefix(word)).unwrap_or(code);
        let (word, rest) = split_word(code.trim_ascii_start(), b"-./");
        let rest = rest.trim_ascii_start();
        match (word, open_define) {
            ("endef", Some(id)) => {
                builder.close(id, span_in(text, line).end);
                open_define = None;
            }
            (_, Some(_)) | ("ifeq" | "ifneq" | "ifdef" | "ifndef" | "else", _) => {}
            ("define", _) => {
                open_define = Some(builder.add(on_line(text, line, split_word(rest, IN_NAMES).0, Kind::Macro)))
            }
            ("include" | "-include" | "sinclude", _) => {
                rest.split_ascii_whitespace().for_each(|path| builder.import(file_import(text, path)));
            }
            _ if ["=", ":=", "::=", "?=", "!=", "+="].iter().any(|operator| rest.starts_with(operator)) => {
                is_in_rule = false;
                // Appending defines a variable only if nothing has yet.
                if !word.is_empty() && (variables.insert(word) || !rest.starts_with('+')) {
                    builder.add(on_line(text, line, word, Kind::Variable));
                }
            }
            _ => {
                let Some(targets) = targets(code) else { continue };
                is_in_rule = true;
                for target in targets.split_ascii_whitespace().filter(|target| is_literal(target)) {
                    builder.add(on_line(text, line, target, Kind::Target));
                }
            }
        }
    }
}

/// What comes before the colon of a rule.
fn targets(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once(':')?;
    (!head.contains(['=', '#']) && !rest.starts_with('=')).then_some(head)
}

/// False for a pattern, a variable, and a special target such as `.PHONY`.
fn is_literal(target: &str) -> bool {
    !target.starts_with('.') && split_word(target, IN_NAMES).1.is_empty()
}
