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
/// Dense tables need about half of this, and ordinary code much less.
const WORK_PER_BYTE: usize = 48;
const MIN_WORK: usize = 100_000;
/// Enough for `MAX_BYTES` of ordinary code. Steps through garbage take twenty times as long.
const MAX_WORK: usize = 32_000_000;

/// Each `<` may open type arguments or compare, and the parser keeps both readings of all that are still open.
const MAX_OPEN_ANGLES: usize = 500;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The tree of as much of `text` as the bounds allow, and whether that is all of it.
pub(super) fn parse(language: &Language, text: &[u8]) -> Option<(Tree, bool)> {
    let whole_length = text.len();
    let text = &text[..length_before_too_many_angles(&text[..text.len().min(MAX_BYTES)])];
    let budget = (MIN_WORK + text.len() * WORK_PER_BYTE).min(MAX_WORK);
    let (end, work) = (Cell::new(text.len()), Cell::new(0));

    // Past the budget the text seems to end, which keeps what was understood. Stopping the parser would lose it.
    let mut read = |offset: usize, _| {
        work.set(work.get() + PIECE);
        if work.get() > budget {
            end.set(end.get().min(offset));
        }
        text.get(offset..end.get().min(offset + PIECE)).unwrap_or_default()
    };
    let mut progress = |_: &ParseState| {
        work.set(work.get() + COST_OF_PROGRESS);
        if work.get() > 2 * budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also clears what a stopped parse has left behind.
        parser.set_language(language).ok()?;
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
    })?;
    Some((tree, end.get() == whole_length))
}

fn length_before_too_many_angles(text: &[u8]) -> usize {
    let mut open = 0usize;
    let too_many = text.windows(2).position(|pair| {
        match pair {
            [b'<', next] if *next != b'<' => open += 1,
            [b'>', _] => open = open.saturating_sub(1),
            [b';' | b')' | b'}', _] => open = 0,
            _ => {}
        }
        open > MAX_OPEN_ANGLES
    });
    too_many.unwrap_or(text.len())
}
