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

/// After this many reports of progress that follow an error, the tree so far is looked at. Few real files get there.
const FIRST_PATIENCE: usize = 256;
/// Each inspection means parsing again from the top, so they are far apart.
const PATIENCE_GROWTH: usize = 8;
/// Text is garbage if one node in this many is a token that no rule took.
const NODES_PER_STRAY_TOKEN: usize = 4;

/// Each `<` may open type arguments or compare, and the parser keeps both readings of all that are still open.
const MAX_OPEN_ANGLES: usize = 500;

/// If a chain such as `a = b = c` has an error, the parser copies all of it for each link, in one step that nothing
/// stops.
const MAX_LINKS: usize = 1_000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The tree of as much of `text` as the bounds allow, and whether that is all of it.
pub(super) fn parse(language: &Language, links: &[u8], text: &[u8]) -> Option<(Tree, bool)> {
    let whole_length = text.len();
    let text = &text[..length_before_too_many_angles(&text[..text.len().min(MAX_BYTES)])];
    let text = &text[..length_before_too_long_a_chain(text, links)];
    let mut patience = FIRST_PATIENCE;
    loop {
        let Attempt { tree, end, lost_patience } = attempt(language, text, patience)?;
        if !lost_patience || is_garbage(&tree) {
            return Some((tree, end == whole_length));
        }
        patience *= PATIENCE_GROWTH;
    }
}

struct Attempt {
    tree: Tree,
    /// How much of the text the tree has.
    end: usize,
    lost_patience: bool,
}

/// While it runs, the parser tells of only a few of its errors, so one is enough to start the count.
fn attempt(language: &Language, text: &[u8], patience: usize) -> Option<Attempt> {
    let budget = (MIN_WORK + text.len() * WORK_PER_BYTE).min(MAX_WORK);
    let (end, work, reports_since_error) = (Cell::new(text.len()), Cell::new(0), Cell::new(0));

    // Past the budget the text seems to end, which keeps what was understood. Stopping the parser would lose it.
    let mut read = |offset: usize, _| {
        work.set(work.get() + PIECE);
        if work.get() > budget || reports_since_error.get() > patience {
            // tree-sitter asks again for a character that a piece cut in two, and crashes if it then gets nothing.
            let rest = text.get(offset..).unwrap_or_default();
            let is_in_character = |&(at, &byte): &(usize, &u8)| if at == 0 { byte >= 0x80 } else { byte >> 6 == 0b10 };
            end.set(end.get().min(offset + rest.iter().enumerate().take_while(is_in_character).count()));
        }
        text.get(offset..end.get().min(offset + PIECE)).unwrap_or_default()
    };
    let mut progress = |state: &ParseState| {
        reports_since_error.update(|reports| reports + usize::from(reports > 0 || state.has_error()));
        work.set(work.get() + COST_OF_PROGRESS);
        if work.get() > 2 * budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also clears what a stopped parse has left behind.
        parser.set_language(language).ok()?;
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
    })?;
    Some(Attempt { tree, end: end.get(), lost_patience: end.get() < text.len() && work.get() <= budget })
}

fn is_garbage(tree: &Tree) -> bool {
    let (mut strays, mut pending, mut cursor) = (0, vec![tree.root_node()], tree.walk());
    while let Some(node) = pending.pop() {
        for child in node.children(&mut cursor) {
            strays += usize::from(node.is_error() && child.child_count() == 0);
            pending.extend(child.has_error().then_some(child));
        }
    }
    strays * NODES_PER_STRAY_TOKEN > tree.root_node().descendant_count()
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

fn length_before_too_long_a_chain(text: &[u8], links: &[u8]) -> usize {
    let mut count = 0;
    let too_many = text.array_windows().position(|&[before, byte, after]| {
        match byte {
            b';' | b',' | b')' | b']' | b'}' | b'"' | b'\'' => count = 0,
            b'\n' if before != b'|' => count = 0,
            // Not the `=` of a comparison, or of a rule drawn in a comment.
            _ if links.contains(&byte) && after != byte && !b"=!<>|".contains(&before) => count += 1,
            _ => {}
        }
        count > MAX_LINKS
    });
    too_many.unwrap_or(text.len())
}
