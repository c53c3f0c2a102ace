//! The blocks of an IR function, and where each terminator leads.

use foldhash::HashMap;

use super::{BasicBlock, Edges, code_lines};
use crate::llvm::ir::outline::Item;
use crate::llvm::ir::{Class, IrDialect, Lexeme};
use crate::llvm::rules::values::{self, TERMINATORS};

pub(super) fn read(text: &str, function: &Item, edges: &mut Edges) -> Vec<BasicBlock> {
    let blocks = values::blocks(text, function);
    let labels: Vec<(usize, &str)> =
        blocks.iter().map(|(name_at, name)| (start_of_block(text, *name_at), &**name)).collect();
    let places: HashMap<&str, usize> = labels.iter().map(|&(_, name)| name).zip(0..).collect();

    let block = |(from, &(start, name)): (usize, &(usize, &str))| {
        let extent = start..labels.get(from + 1).map_or(function.extent.end, |&(next, _)| next);
        let mut lines = code_lines(text, extent.clone(), IrDialect::Ir);
        let code: Vec<Lexeme> = lines.iter().flat_map(|(_, code)| code).copied().collect();
        for (target, label) in targets(&code) {
            let target = values::identity(text, &target);
            match places.get(&*target) {
                Some(&to) => _ = edges.add(from, to, label),
                None => edges.unknown_names.push(format!("%{target}")),
            }
        }
        let is_label = |code: &[Lexeme]| matches!(code, [label, _] if label.has_colon);
        lines.retain(|(_, code)| !is_label(code));
        lines.pop_if(|(_, code)| matches!(code[..], [brace] if brace.is(b'}')));
        BasicBlock { name: name.to_owned(), extent, lines: lines.into_iter().map(|(line, _)| line).collect() }
    };
    labels.iter().enumerate().map(block).collect()
}

/// A name's offset lies past its sigil, its quote and the line's indent.
fn start_of_block(text: &str, name: usize) -> usize {
    text[..name].trim_end_matches(['%', '"', '$']).trim_end_matches([' ', '\t']).len()
}

/// The name of each block that the terminator in `code` leads to, and when it does.
fn targets<'a>(code: &[Lexeme<'a>]) -> Vec<(Lexeme<'a>, &'a str)> {
    let is_terminator = |it: &Lexeme| it.class == Class::Word && !it.has_colon && TERMINATORS.contains(&it.text);
    let Some(start) = code.iter().position(is_terminator) else { return Vec::new() };
    let end = code[start..].iter().position(|it| it.is_word("uselistorder")).map_or(code.len(), |at| start + at);
    let code = &code[start..end];
    let is_target = |&at: &usize| code[at].is_word("label") && code[at + 1].class == Class::Name(b'%');
    let mut targets: Vec<usize> = (1..code.len() - 1).filter(is_target).collect();
    if matches!(code[0].text, "invoke" | "callbr") {
        // A label before that is an argument.
        let arguments = targets.iter().take_while(|&&at| !code[at - 1].is_word("to")).count();
        targets.drain(..arguments);
    }
    let label = |rank: usize, at: usize| match (code[0].text, rank) {
        _ if code[at - 1].is_word("unwind") => "unwind",
        ("br", _) if targets.len() == 1 => "",
        ("br", 0) => "true",
        ("br", _) => "false",
        ("switch", 0) => "default",
        ("switch", _) => code[at - 2].text,
        ("invoke" | "callbr", 0) => "normal",
        ("callbr" | "indirectbr", _) => "indirect",
        ("catchswitch", _) => "catch",
        (opcode, _) => opcode,
    };
    targets.iter().enumerate().map(|(rank, &at)| (code[at + 1], label(rank, at))).collect()
}
