//! A line with its matches.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use symtrail_lang::Kind;

/// Outside `grep`, a longer line is cut to a window around its first match.
pub const MAX_LINE_CHARS: usize = 2000;

const ELLIPSIS: char = '…';

/// One line of a file, with its matches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineMatch {
    /// From 1.
    pub number: u32,
    /// Where the first match starts in the whole line, in bytes from 1.
    pub column: usize,
    /// The same within the file, from 0.
    pub offset: usize,
    /// With no line end.
    pub text: String,
    /// The matches within `text`, in order and apart. A line of context has none.
    pub spans: Vec<Range<usize>>,
    /// Whether `text` is only a window on a longer line.
    pub is_clipped: bool,
    /// The function that holds the first match, or its Kconfig entry as `config NAME`.
    pub enclosing: Option<String>,
    /// The kind of symbol, if a match lies on the name of its definition.
    pub defines: Option<Kind>,
    /// The type that it is then a member of.
    pub defined_in: Option<String>,
}

impl LineMatch {
    /// What the line defines, or where it lies, in a few words.
    pub fn remark(&self) -> String {
        let enclosing = self.enclosing.as_ref().map(|holder| match holder.strip_prefix(Kind::Config.word()) {
            Some(name) if name.starts_with(' ') => format!("in {holder}"),
            _ => format!("in {holder}()"),
        });
        self.defines.map(|kind| kind.word().to_owned()).into_iter().chain(enclosing).collect::<Vec<_>>().join(" ")
    }

    /// Cuts the text to at most `max_chars` around the first match, marks at the cuts included.
    pub fn clip(&mut self, max_chars: usize) {
        if self.text.len() <= max_chars || self.text.chars().nth(max_chars).is_none() {
            return;
        }
        let first = self.spans.first().map_or(0, |span| span.start);
        let back =
            |from: usize, chars: usize| self.text[..from].char_indices().nth_back(chars - 1).map_or(0, |(at, _)| at);
        // Near the line's end, the window reaches further back to stay full.
        let start = back(first, (max_chars / 4).max(1)).min(back(self.text.len(), max_chars - 1));
        let room = max_chars - usize::from(start > 0);
        let mut following = self.text[start..].char_indices().skip(room - 1).map(|(at, _)| start + at);
        let end = following.next().filter(|_| following.next().is_some());

        let mut text = String::from_iter((start > 0).then_some(ELLIPSIS));
        let shift = |at: usize, mark: usize| at - start + mark;
        let (mark, last) = (text.len(), end.unwrap_or(self.text.len()));
        text.push_str(&self.text[start..last]);
        text.extend(end.map(|_| ELLIPSIS));
        let visible = self.spans.iter().take_while(|span| span.start <= last);
        self.spans = visible.map(|span| shift(span.start, mark)..shift(span.end.min(last), mark)).collect();
        (self.text, self.is_clipped) = (text, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clipped_line_fills_its_window_and_keeps_its_match() {
        for at in 0..38 {
            let text = format!("{}XY{}", "é".repeat(at), "é".repeat(38 - at));
            let spans = vec![at * 2..at * 2 + 1, at * 2 + 1..at * 2 + 2];
            let mut line = LineMatch { text, spans, ..LineMatch::default() };
            line.clip(12);
            assert_eq!(line.text.chars().count(), 12, "{}", line.text);
            assert_eq!(line.spans.iter().map(|span| &line.text[span.clone()]).collect::<String>(), "XY");
            assert!(line.is_clipped && line.text.contains(ELLIPSIS));
        }
    }
}
