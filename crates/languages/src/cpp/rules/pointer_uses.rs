//! Reads uses such as `pot->lid` in C from the text alone, where the function plainly declares `struct tag *pot`.
//!
//! A common name is in a hundred thousand functions of a kernel. This spares most of them a parse, and declines on any
//! doubt.

use std::cell::RefCell;

use symtrail_lang::bytes::{byte_at, byte_before, may_be_word, run_start};
use symtrail_outline::{Kind, Span};

use super::designators::takes_member_name;
use super::evaluator::CEvaluator;
use crate::cpp::outline::looks_like_macro;

/// A function is searched once for each variable, so a longer one is parsed instead.
const MAX_FUNCTION_BYTES: u32 = 32 << 10;

/// How far back the call of an argument is looked for.
const MAX_ARGUMENTS_BYTES: usize = 400;

/// Two uses in one file that are equal in this, and end in a member, mean the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PointerUse<'a> {
    pub tag: &'a str,
    /// What follows the variable, up to the end of the name: `->lid.knob`. It is empty if the name is the variable.
    pub accesses: &'a str,
    pub is_called: bool,
}

/// The function that was asked about last.
#[derive(Default)]
pub(super) struct PointerUses<'a>(RefCell<(Span, Vec<Variable<'a>>)>);

/// A name, and if it is a plain pointer, its tag and where it is declared.
type Variable<'a> = (&'a str, Option<(&'a str, usize)>);

impl<'a> PointerUses<'a> {
    pub fn at(&self, c: &CEvaluator<'a>, name: Span) -> Option<PointerUse<'a>> {
        c.is_plain_c().then_some(())?;
        let (function, variables) = &mut *self.0.borrow_mut();
        if !function.contains(name.start) {
            let around = c.origin.outline.enclosing(name.start).filter(|it| it.kind == Kind::Function)?;
            *function = Some(around.extent).filter(|it| it.end - it.start <= MAX_FUNCTION_BYTES)?;
            variables.clear();
        }
        let text = function.of(c.session.text(c.origin));
        let (name_start, end) = ((name.start - function.start) as usize, (name.end - function.start) as usize);
        let (start, variable_end) = chain_start(text, name_start, end)?;
        let (variable, accesses) = (text.get(start..variable_end)?, text.get(variable_end..end)?);
        let after = text.get(end..)?.trim_ascii_start();
        if accesses.starts_with('.') || after.starts_with(':') || !stands_as_value(&text[..start]) {
            return None;
        }
        let known = variables.iter().position(|(known, _)| *known == variable).unwrap_or_else(|| {
            variables.push((variable, declaration(text, variable)));
            variables.len() - 1
        });
        let (tag, _) = variables[known].1.filter(|(_, declared_at)| *declared_at <= start)?;
        Some(PointerUse { tag, accesses, is_called: after.starts_with('(') })
    }
}

/// The first word of the unspaced chain of accesses that ends in the word at `start..end`.
fn chain_start(text: &str, mut start: usize, mut end: usize) -> Option<(usize, usize)> {
    while let Some(before) = text.get(..start)?.strip_suffix("->").or_else(|| text[..start].strip_suffix('.')) {
        (start, end) = (run_start(text.as_bytes(), before.len(), may_be_word), before.len());
        (start < end).then_some(())?;
    }
    Some((start, end))
}

/// Whether a word that follows `before` is an ordinary name, and not a member's, a tag or a part of a directive.
fn stands_as_value(before: &str) -> bool {
    let is_in_directive = before.rsplit('\n').next().is_some_and(|line| line.trim_ascii_start().starts_with('#'));
    let before = before.trim_ascii_end();
    // A comment or a line's end may part a member from its arrow.
    if is_in_directive
        || before.ends_with(['.', '>', '/', '\\', '#'])
        || matches!(last_word(before), "struct" | "union" | "enum" | "goto")
    {
        return false;
    }
    let Some(arguments) = before.strip_suffix(',') else { return true };
    let mut depth = 0;
    for (at, byte) in arguments.bytes().enumerate().rev().take(MAX_ARGUMENTS_BYTES) {
        match byte {
            b')' => depth += 1,
            b'(' if depth > 0 => depth -= 1,
            b'(' => {
                let callee = last_word(arguments[..at].trim_ascii_end());
                return !looks_like_macro(callee) && !takes_member_name(callee);
            }
            _ => {}
        }
    }
    false
}

/// The tag and the offset of `variable`, if all that may declare it is one `struct tag *variable` outside inner blocks.
fn declaration<'t>(function: &'t str, variable: &str) -> Option<(&'t str, usize)> {
    let bytes = function.as_bytes();
    let mut declarations = memchr::memmem::find_iter(bytes, variable).filter(|&at| {
        let (before, end) = (function[..at].trim_ascii_end(), at + variable.len());
        let follows_type = || before.ends_with(['*', '/']) || !matches!(last_word(before), "" | "return" | "else");
        !may_be_word(byte_before(bytes, at))
            && !may_be_word(byte_at(bytes, end))
            && function[end..].trim_ascii_start().starts_with(|next: char| !matches!(next, '-' | '.'))
            && follows_type()
    });
    let at = declarations.next().filter(|_| declarations.next().is_none())?;
    let typed = function[..at].trim_ascii_end().strip_suffix('*')?.trim_ascii_end();
    let tag = last_word(typed);
    let is_struct = last_word(typed[..typed.len() - tag.len()].trim_ascii_end()) == "struct";
    let count = |brace| memchr::memchr_iter(brace, &bytes[..at]).count();
    let is_defined_here =
        || typed.match_indices(tag).any(|(at, _)| typed[at + tag.len()..].trim_ascii_start().starts_with('{'));
    (is_struct && !tag.is_empty() && count(b'{') <= count(b'}') + 1 && !is_defined_here()).then_some((tag, at))
}

fn last_word(text: &str) -> &str {
    text.get(run_start(text.as_bytes(), text.len(), may_be_word)..).unwrap_or_default()
}
