//! Running tree-sitter with a bound on its work.
//!
//! Error recovery and hand-written scanners can both take quadratic time. The bounds count steps and not seconds, so
//! the same text always gives the same outline.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

/// A tree takes some fifty times the memory of its text, so only this much of a file is read.
const MAX_BYTES: usize = 4 << 20;
/// Text is handed over in pieces, so that a scanner which keeps looking far ahead can be seen to.
const PIECE: usize = 256;
/// Work is counted in bytes handed over. This is the price of one report of progress, or 100 steps of the parser.
const COST_OF_PROGRESS: usize = 1_000;
/// Each step of a recovery may copy all that was skipped before it, so a file is allowed a fixed number of them.
const MAX_REPORTS_IN_ERROR: usize = 200;
/// Real code needs under half of this.
const WORK_PER_BYTE: usize = 64;
const WORK_FOR_ANY_FILE: usize = 100_000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The tree, and whether it covers all of `text`.
pub(super) fn parse(language: &Language, text: &[u8]) -> Option<(Tree, bool)> {
    let end = Cell::new(text.len().min(MAX_BYTES));
    let budget = WORK_FOR_ANY_FILE + end.get() * WORK_PER_BYTE;
    let work = Cell::new(0);
    let mut reports_in_error = 0;

    // Past the budget the text seems to end, which keeps what was understood. Giving up would lose it.
    let mut read = |offset: usize, _| {
        work.set(work.get() + PIECE);
        if work.get() > budget {
            end.set(end.get().min(offset));
        }
        text.get(offset..end.get().min(offset + PIECE)).unwrap_or_default()
    };
    let mut progress = |state: &ParseState| {
        work.set(work.get() + COST_OF_PROGRESS);
        reports_in_error += usize::from(state.has_error());
        if reports_in_error > MAX_REPORTS_IN_ERROR {
            end.set(end.get().min(state.current_byte_offset()));
        }
        if work.get() > 2 * budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also clears what a parse that gave up has left behind.
        parser.set_language(language).ok()?;
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
    })?;
    Some((tree, end.get() == text.len()))
}
