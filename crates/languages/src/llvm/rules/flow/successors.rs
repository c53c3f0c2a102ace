//! The blocks of a machine function, and their successors.
//!
//! A block without a `successors:` line has those that LLVM's parser gives it: every block that an instruction other
//! than a phi names, and the next block unless its last instruction is a barrier.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use symtrail_frontend::{Document, Session};

use super::barriers::Barriers;
use super::{BasicBlock, Edges, code_lines};
use crate::llvm::ir::outline::Item;
use crate::llvm::ir::{Class, IrDialect, Lexeme};
use crate::llvm::rules::machine::{Operand, Table, operand};
use crate::llvm::trail::Sort;

const FALLS_THROUGH: &str = "falls through";

#[derive(Default)]
struct MachineBlock<'a> {
    /// The number that operands know it by.
    id: &'a str,
    name: &'a str,
    start: usize,
    is_landing_pad: bool,
    lines: Vec<Range<usize>>,
    /// The ids on its `successors:` lines, each with its weight.
    listed: Option<Vec<(&'a str, Option<u64>)>>,
    /// The ids that its instructions name, each with the opcode.
    named: Vec<(&'a str, &'a str)>,
    /// The opcode of its last instruction, or each one of its last bundle.
    last: Vec<Lexeme<'a>>,
    is_in_bundle: bool,
}

pub(super) fn read(session: &Session, document: &Document, function: &Item, edges: &mut Edges) -> Vec<BasicBlock> {
    let blocks = machine_blocks(session.text(document), function);
    let places: HashMap<&str, usize> = blocks.iter().map(|block| block.id).zip(0..).collect();
    let mut barriers = Barriers::new(session, document);
    let mut unknown_opcode = None;
    for (from, block) in blocks.iter().enumerate() {
        let targets = match &block.listed {
            Some(listed) => explained(block, listed, blocks.get(from + 1), |id| Some(&blocks[*places.get(id)?])),
            None => block.named.iter().map(|&(id, opcode)| (id, opcode.to_owned())).collect(),
        };
        for (id, label) in targets {
            match places.get(id) {
                Some(&to) => _ = edges.add(from, to, &label),
                None => edges.unknown_names.push(format!("%bb.{id}")),
            }
        }
        if block.listed.is_some() || from + 1 == blocks.len() {
            continue;
        }
        // A bundle stops if any of its instructions does.
        let stops: Vec<Option<bool>> = block.last.iter().map(|opcode| barriers.is_barrier(opcode)).collect();
        let is_named = edges.places.contains_key(&(from, from + 1));
        match stops.iter().position(Option::is_none) {
            _ if stops.contains(&Some(true)) => {}
            None => _ = edges.add(from, from + 1, FALLS_THROUGH),
            Some(_) if is_named => {}
            Some(unknown) => {
                edges.add(from, from + 1, "may fall through").is_doubtful = true;
                unknown_opcode.get_or_insert(block.last[unknown].text);
            }
        }
    }
    edges.notes.extend(unknown_opcode.map(|opcode| {
        format!("The project has no TableGen record for `{opcode}`, so whether a block runs on past it is not known.")
    }));
    let ends: Vec<usize> = blocks.iter().skip(1).map(|next| next.start).chain([function.extent.end]).collect();
    let block = |(it, end): (MachineBlock, usize)| BasicBlock {
        name: it.name.to_owned(),
        extent: it.start..end,
        lines: it.lines,
    };
    blocks.into_iter().zip(ends).map(block).collect()
}

/// Each listed successor, with what leads there and how often.
fn explained<'a, 'b>(
    block: &MachineBlock<'a>,
    listed: &[(&'a str, Option<u64>)],
    next: Option<&MachineBlock>,
    block_of: impl Fn(&str) -> Option<&'b MachineBlock<'b>>,
) -> Vec<(&'a str, String)> {
    let opcodes: HashMap<&str, &str> = block.named.iter().rev().copied().collect();
    let is_landing_pad = |id| block_of(id).is_some_and(|target| target.is_landing_pad);
    // Several that no instruction names are the entries of a jump table.
    let unnamed: HashSet<&str> =
        listed.iter().map(|&(id, _)| id).filter(|id| !opcodes.contains_key(id) && !is_landing_pad(id)).collect();
    let total: f64 = listed.iter().filter_map(|&(_, weight)| weight).map(|weight| weight as f64).sum();
    let explain = |&(id, weight): &(&'a str, Option<u64>)| {
        let cause = match opcodes.get(id) {
            Some(opcode) => Some(*opcode),
            None if is_landing_pad(id) => Some("unwind"),
            None => (unnamed.len() == 1 && next.is_some_and(|next| next.id == id)).then_some(FALLS_THROUGH),
        };
        let weight = weight.filter(|_| listed.len() > 1 && total > 0.0);
        let share = weight.map(|weight| format!("{:.0}%", 100.0 * weight as f64 / total));
        (id, cause.into_iter().chain(share.as_deref()).collect::<Vec<_>>().join(" "))
    };
    listed.iter().map(explain).collect()
}

fn machine_blocks<'a>(text: &'a str, function: &Item) -> Vec<MachineBlock<'a>> {
    let lines = code_lines(text, function.extent.clone(), IrDialect::Machine);
    let mut lines = lines.into_iter().skip_while(|(_, code)| !(code[0].is_word("body") && code[0].has_colon));
    let Some((key, code)) = lines.next() else { return Vec::new() };
    let key_indent = code[0].start - key.start;
    let mut blocks: Vec<MachineBlock> = Vec::new();
    for (line, code) in lines.take_while(|(line, code)| code[0].start - line.start > key_indent) {
        if let (Class::Word, Some(id)) = (code[0].class, block_id(&code, 0)) {
            let is_landing_pad = code.iter().any(|word| word.is_word("landing-pad"));
            let name = code[0].text.trim_end_matches('.');
            blocks.push(MachineBlock { id, name, start: line.start, is_landing_pad, ..MachineBlock::default() });
        } else if let Some(block) = blocks.last_mut() {
            block.read_line(line, &code);
        }
    }
    blocks
}

impl<'a> MachineBlock<'a> {
    fn read_line(&mut self, line: Range<usize>, code: &[Lexeme<'a>]) {
        let ids = (0..code.len()).filter_map(|at| Some((at, block_id(code, at)?)));
        if code[0].is_word("successors") {
            let weight = |at: usize| code.get(at + 2).filter(|_| code[at + 1].is(b'(')).and_then(|it| number(it.text));
            return self.listed.get_or_insert_default().extend(ids.map(|(at, id)| (id, weight(at))));
        }
        self.lines.push(line);
        let is_opcode = |&at: &usize| matches!(operand(code, at), Some(Operand::Target(Sort::Opcode, _)));
        let opcode = (0..code.len())
            .find(is_opcode)
            .map(|at| code[at])
            .filter(|_| !code[0].has_colon || code[0].class != Class::Word);
        if let Some(opcode) = opcode.filter(|opcode| !opcode.text.starts_with("DBG_")) {
            if !self.is_in_bundle {
                self.last.clear();
            }
            self.last.push(opcode);
            if !matches!(opcode.text, "PHI" | "G_PHI") {
                self.named.extend(ids.map(|(_, id)| (id, opcode.text)));
            }
        }
        let last = code[code.len() - 1];
        self.is_in_bundle = last.is(b'{') || (self.is_in_bundle && !last.is(b'}'));
    }
}

fn block_id<'a>(code: &[Lexeme<'a>], at: usize) -> Option<&'a str> {
    if let Some(Operand::Entry(Table::Block, id)) = operand(code, at) { Some(id) } else { None }
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}
