//! The blocks of a function, and the ways from one to another. `branches` reads them from IR and `successors` from
//! MIR, where `barriers` says whether a block can run on into the next.

mod barriers;
mod branches;
mod successors;

use std::ops::Range;

use foldhash::HashMap;
use symtrail_frontend::{BasicBlock, ControlFlowGraph, Document, Session};
use symtrail_lang::{FlowEdge, Language, line_end, lines};

use super::module::Module;
use crate::llvm::ir::outline::ItemKind;
use crate::llvm::ir::{Class, IrDialect, Lexeme, lexemes};

/// The function that is named at `offset`, or else the one that holds it.
pub(crate) fn flow(session: &Session, document: &Document, offset: usize) -> Option<ControlFlowGraph> {
    let text = session.text(document);
    let module = Module::read(document.language, text);
    let has_body = |&id: &usize| matches!(module.items[id].kind, ItemKind::Function | ItemKind::MachineFunction);
    let holder = module.item_at(offset).filter(has_body);
    let line = text.get(..offset)?.rfind('\n').map_or(0, |end| end + 1)..line_end(text.as_bytes(), offset);
    let is_here = |name: &Lexeme| name.class == Class::Name(b'@') && name.range().contains(&offset);
    let named = lexemes(text, line, IrDialect::Ir).find(is_here).and_then(|name| module.find(offset, b'@', name.text));
    let is_header = |&id: &usize| module.items[id].offset == offset;
    let function = &module.items[holder.filter(is_header).or(named.filter(has_body)).or(holder)?];

    let mut edges = Edges::default();
    let (language, blocks) = match function.kind {
        ItemKind::Function => (Language::LlvmIr, branches::read(text, function, &mut edges)),
        _ => (Language::Mir, successors::read(session, document, function, &mut edges)),
    };
    let Edges { all: edges, mut notes, unknown_names, .. } = edges;
    if let Some(first) = unknown_names.first() {
        notes.push(format!("Branches to blocks that the function lacks, such as `{first}`, are left out."));
    }
    Some(ControlFlowGraph { name: function.name.to_owned(), offset: function.offset, language, blocks, edges, notes })
}

#[derive(Default)]
struct Edges {
    all: Vec<FlowEdge>,
    places: HashMap<(usize, usize), usize>,
    unknown_names: Vec<String>,
    notes: Vec<String>,
}

impl Edges {
    fn add(&mut self, from: usize, to: usize, label: &str) -> &mut FlowEdge {
        let place = *self.places.entry((from, to)).or_insert(self.all.len());
        if place == self.all.len() {
            self.all.push(FlowEdge { from, to, labels: Vec::new(), is_doubtful: false });
        }
        let edge = &mut self.all[place];
        if !label.is_empty() && edge.labels.last().is_none_or(|last| last != label) {
            edge.labels.push(label.to_owned());
        }
        edge
    }
}

/// Each line of `extent` that has code: the range of that code, and its lexemes.
fn code_lines(text: &str, extent: Range<usize>, dialect: IrDialect) -> Vec<(Range<usize>, Vec<Lexeme<'_>>)> {
    let code_of = |line: Range<usize>| {
        let (start, mut end) = (extent.start + line.start, extent.start + line.end);
        let mut code: Vec<Lexeme> = lexemes(text, start..end, dialect).collect();
        if let Some(comment) = code.last().filter(|last| last.class == Class::Comment) {
            end = comment.start;
        }
        code.retain(|lexeme| lexeme.class != Class::Comment);
        (!code.is_empty()).then(|| (start..start + text[start..end].trim_ascii_end().len(), code))
    };
    lines(&text[extent.clone()]).filter_map(code_of).collect()
}
