//! CMake's functions, macros, variables, options and targets, and the files that it includes or builds.

use symtrail_lang::{Context, Scanner};
use symtrail_outline::{Builder, Kind, Symbol, SymbolId};

use crate::files::{is_compiled, known_part};
use crate::lines::{file_import, lines, on_line, span_in, split_word};

pub(super) fn read<'a>(text: &'a str, builder: &mut Builder<'a>) {
    read_sources(text, builder);
    let mut scanner = Scanner::new(&super::syntax::SYNTAX, text);
    let mut variables = std::collections::HashSet::new();
    let mut open: Vec<SymbolId> = Vec::new();
    for line in lines(text) {
        let (command, rest) = split_word(line.trim_ascii_start(), b"");
        let Some(arguments) = rest.trim_ascii_start().strip_prefix('(') else { continue };
        if scanner.context_at(span_in(text, command).start as usize) != Context::Code {
            continue;
        }
        // The first argument may be on the next line.
        let arguments = text[span_in(text, arguments).start as usize..].trim_ascii_start();
        let (name, after) = split_word(arguments.strip_prefix('"').unwrap_or(arguments), b"-+.:/");
        let is_literal = !name.is_empty() && !after.starts_with(['$', '{']);
        let kind = match command.to_ascii_lowercase().as_str() {
            "function" => Kind::Function,
            "macro" => Kind::Macro,
            "endfunction" | "endmacro" => {
                open.pop().into_iter().for_each(|id| builder.close(id, span_in(text, line).end));
                continue;
            }
            "include" | "add_subdirectory" if is_literal => {
                builder.import(file_import(text, name));
                continue;
            }
            // In a function, only what goes into the cache is more than a local.
            "set" if (open.is_empty() || line.contains(" CACHE ")) && variables.insert(name) => Kind::Variable,
            "option" | "cmake_dependent_option" => Kind::Variable,
            command if makes_target(command) => Kind::Target,
            _ => continue,
        };
        if is_literal {
            let mut symbol = Symbol { parent: open.last().copied(), ..on_line(text, line, name, kind) };
            symbol.extent.end = symbol.extent.end.max(span_in(text, name).end);
            let id = builder.add(symbol);
            open.extend(matches!(kind, Kind::Function | Kind::Macro).then_some(id));
        }
    }
}

/// Projects have commands of their own for adding sources, so an argument of any command counts.
fn read_sources<'a>(text: &'a str, builder: &mut Builder<'a>) {
    let mut scanner = Scanner::new(&super::syntax::SYNTAX, text);
    for word in
        text.split(|it: char| it.is_ascii_whitespace() || matches!(it, '(' | ')' | '"')).filter(|it| is_compiled(it))
    {
        let path = known_part(word);
        if !path.is_empty()
            && split_word(path, b"-+./").1.is_empty()
            && scanner.context_at(span_in(text, path).start as usize) != Context::Comment
        {
            builder.import(file_import(text, path));
        }
    }
}

/// Projects wrap the built-in commands in their own, such as `add_llvm_library`.
fn makes_target(command: &str) -> bool {
    command.starts_with("add_")
        && ["_library", "_executable", "_target", "_tool"].iter().any(|end| command.ends_with(end))
}
