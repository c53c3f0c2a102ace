//! The control-flow graph of a function.

use std::ops::Range;

use symtrail_lang::{FlowEdge, Language};

/// The basic blocks of one function, and the branches between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ControlFlowGraph {
    /// The function's name.
    pub name: String,
    /// Where the function's name is.
    pub offset: usize,
    /// What the text of the blocks is in. A MIR file holds functions of IR too.
    pub language: Language,
    /// In the order of the text, so the entry is first.
    pub blocks: Vec<BasicBlock>,
    /// At most one for each pair of blocks.
    pub edges: Vec<FlowEdge>,
    /// What the graph may lack, in words.
    pub notes: Vec<String>,
}

/// A basic block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BasicBlock {
    /// Its label, or the number that it is given.
    pub name: String,
    /// Its bytes in the file.
    pub extent: Range<usize>,
    /// Its lines, without the label and the comments.
    pub lines: Vec<Range<usize>>,
}
