//! What the text that a check expects may name: a function of the file, or something of a back end.

use std::ops::Range;

use symtrail_frontend::{Resolution, Site};
use symtrail_outline::{Kind, Role};

use super::Source;
use crate::llvm::lit::{Check, LitWord, Run, Usage};
use crate::llvm::trail::Sort;

/// Tools whose output holds a back end's instructions.
const BACK_END_TOOLS: [&str; 4] = ["llc", "llvm-mc", "objdump", "llvm-ml"];

/// What starts a function in MLIR, in Fortran, and in IR inside another file.
const FUNCTION_KEYWORDS: [&str; 4] = ["func", "function", "subroutine", "define"];

/// A visibility or a type may come between that keyword and the name.
const MAX_HEADER_WORDS: usize = 2;

/// Whether the word at `name` is where a function's name would be: in a label, or after `@`.
pub(super) fn may_name_symbol(text: &str, check: &Check, name: &Range<usize>) -> bool {
    let before = &text[..name.start];
    let is_keyword = matches!(&text[name.clone()], "define" | "name" | "func" | "func.func")
        && text[name.end..].starts_with([' ', ':']);
    before.ends_with('@') || before.ends_with("@\"") || (check.is_label() && !is_keyword && !before.ends_with('%'))
}

/// How the symbol that a compiler prints as `printed` may be spelled in its source, likeliest first.
pub(super) fn source_names(printed: &str) -> impl Iterator<Item = &str> {
    let microsoft = printed.strip_prefix('?').and_then(|mangled| mangled.split('@').next());
    let fortran = printed.strip_prefix("_Q").and_then(|mangled| mangled.rsplit('P').next());
    // Mach-O and 32-bit Windows put `_` in front.
    [Some(printed), printed.strip_prefix('_'), itanium_name(printed), microsoft, fortran].into_iter().flatten()
}

/// `get` in `_ZNK3Box3getEv`, and `Box` in the constructor `_ZN3BoxC1Ev`.
fn itanium_name(mangled: &str) -> Option<&str> {
    let encoding = mangled.trim_start_matches('_').strip_prefix('Z')?;
    let mut rest = encoding.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let is_nested = encoding[..encoding.len() - rest.len()].contains('N');
    let mut name = None;
    while name.is_none() || is_nested {
        let after_digits = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let length = rest[..rest.len() - after_digits.len()].parse().ok();
        let Some((part, after)) = length.and_then(|length| after_digits.split_at_checked(length)) else { break };
        (name, rest) = (Some(part), after);
    }
    name
}

impl Source<'_> {
    /// The symbol of the host language that a check at `offset` prints as `printed`. Of overloads, the nearest.
    pub(super) fn printed_symbol(&self, printed: &str, offset: usize) -> Option<Site> {
        source_names(printed).find_map(|name| {
            let symbols = self.document.outline.named(name);
            let printable =
                symbols.filter(|it| it.kind.is_callable() || matches!(it.kind, Kind::Variable | Kind::Label));
            let nearest = printable.min_by_key(|it| (it.role != Role::Definition, it.offset.abs_diff(offset as u32)));
            nearest.map(|symbol| self.document.site(&symbol))
        })
    }

    /// For a language without an outline, the first line outside checks that seems to start the function `printed`.
    pub(super) fn function_header(&self, printed: &str) -> Option<Site> {
        let text = self.text();
        let is_header = |name: &Range<usize>| {
            let before = text[..name.start].strip_suffix(['@', ' ']).unwrap_or_default();
            let mut words = before.rsplit([' ', '\n']).filter(|word| !word.is_empty()).take(MAX_HEADER_WORDS);
            !text[name.end..].starts_with(|next: char| next.is_alphanumeric() || next == '_' || next == '.')
                && self.test().check_at(name.start).is_none()
                && words.any(|word| FUNCTION_KEYWORDS.iter().any(|keyword| word.ends_with(keyword)))
        };
        let places = |name| memchr::memmem::find_iter(text.as_bytes(), name).map(move |at| at..at + str::len(name));
        let name =
            source_names(printed).filter(|name| !name.is_empty()).find_map(|name| places(name).find(is_header))?;
        Some(self.site(name, Kind::Function))
    }

    /// The records that make the word at `index`, in the back ends of the RUN lines that run `check`.
    pub(super) fn follow_expected(&self, check: &Check, words: &[LitWord], index: usize) -> Resolution {
        let text = self.text();
        let name = words[index].range.clone();
        let spelling = &text[name.clone()];
        if spelling.starts_with("llvm.") {
            return self.follow(Sort::Intrinsic, spelling);
        }
        let runs = || self.test().runs.iter().filter(|run| !check.is_enabled || run.enables(check.prefix));
        let sorts = sorts_of(text, words, index);
        if sorts.is_empty() || !runs().any(prints_instructions) {
            return Resolution::unknown();
        }
        let targets = self.targets_of_runs(runs());
        let mut answers = sorts.into_iter().map(|(sort, spelling)| self.follow_in(&targets, sort, spelling));
        answers.find(|answer| !answer.sites.is_empty()).unwrap_or_else(Resolution::unknown)
    }
}

/// What the word at `index` would be in MIR or in assembly.
fn sorts_of<'a>(text: &'a str, words: &[LitWord], index: usize) -> Vec<(Sort, &'a str)> {
    let name = words[index].range.clone();
    let (before, spelling) = (&text[..name.start], &text[name.clone()]);
    let follows_register = |sign| {
        before
            .strip_suffix(sign)
            .is_some_and(|it| it.ends_with(|last: char| last.is_ascii_alphanumeric() || last == ']'))
    };
    let is_first_expected = words[..index].iter().rev().all(|word| word.usage != Usage::Text || is_lead_in(text, word));
    match spelling.strip_prefix("subreg.") {
        Some(index) => vec![(Sort::SubregisterIndex, index)],
        None if before.ends_with(['$', '%']) => vec![(Sort::Register, spelling)],
        None if before.ends_with("class: ") || (follows_register(':') && index > 1) => {
            vec![(Sort::RegisterClass, spelling)]
        }
        None if follows_register('.') => vec![(Sort::SubregisterIndex, spelling)],
        None if before.ends_with(['.', '@', '}', ']']) || text[name.end..].starts_with(':') => Vec::new(),
        None => {
            let has_capital = spelling.bytes().any(|byte| byte.is_ascii_uppercase());
            // A dual-issue instruction has its second half after `::`.
            let is_mnemonic = is_first_expected || before.ends_with(":: ");
            let sorts = [has_capital.then_some(Sort::Opcode), is_mnemonic.then_some(Sort::Mnemonic)];
            sorts.into_iter().flatten().map(|sort| (sort, spelling)).collect()
        }
    }
}

/// Whether a word may come before the mnemonic: a label, a predicate, an instruction prefix, or the encoding.
fn is_lead_in(text: &str, word: &LitWord) -> bool {
    let spelling = &text[word.range.clone()];
    let is_encoding = spelling.len().is_multiple_of(2) && spelling.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_encoding
        || text[word.range.end..].starts_with(':')
        || text[..word.range.start].ends_with('%')
        || matches!(spelling, "lock" | "rep")
}

fn prints_instructions(run: &Run) -> bool {
    let has = |wanted: &dyn Fn(&str) -> bool| run.arguments.iter().any(|argument| wanted(argument.text));
    let compiles_to_assembly =
        has(&|it| it.contains("clang")) && has(&|it| it == "-S") && !has(&|it| it == "-emit-llvm");
    compiles_to_assembly || has(&|it| BACK_END_TOOLS.iter().any(|tool| it.ends_with(tool)))
}
