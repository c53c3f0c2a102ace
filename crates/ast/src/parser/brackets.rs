//! Pairing brackets. Where they do not balance, as in half-typed code, indentation shows where one is missing.

use super::tokens::{Lexeme, MID_LINE, TokenClass};

/// How far down the stack a closing bracket looks for its partner, which keeps the work linear.
const MAX_UNCLOSED: usize = 16;

struct OpenBracket {
    index: usize,
    closer: u8,
    /// The indentation of the line that it is on.
    outer_indent: u16,
    /// The indentation of the first line inside it.
    inner_indent: Option<u16>,
}

/// Sets the end of every opening bracket in `tokens`, whose indices count from `base`. Returns whether they balance.
pub(super) fn pair(text: &[u8], tokens: &mut [Lexeme], base: usize) -> bool {
    let is_balanced = Pairing { text, tokens, base, open: Vec::new() }.run(false);
    if !is_balanced {
        Pairing { text, tokens, base, open: Vec::new() }.run(true);
    }
    is_balanced
}

struct Pairing<'p> {
    text: &'p [u8],
    tokens: &'p mut [Lexeme],
    base: usize,
    open: Vec<OpenBracket>,
}

impl Pairing<'_> {
    fn run(mut self, uses_indentation: bool) -> bool {
        let (mut is_balanced, mut indent) = (true, 0);
        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            if uses_indentation && token.indent != MID_LINE {
                indent = token.indent;
                self.start_line(index, token);
            }
            let byte = || if token.start == token.end { 0 } else { self.text[token.start as usize] };
            match token.class {
                TokenClass::Open => {
                    let closer = match byte() {
                        b'(' => b')',
                        b'[' => b']',
                        b'{' => b'}',
                        other => other,
                    };
                    self.open.push(OpenBracket { index, closer, outer_indent: indent, inner_indent: None });
                }
                TokenClass::Close => {
                    let byte = byte();
                    let unclosed = self.open.iter().rev().take(MAX_UNCLOSED).position(|open| open.closer == byte);
                    is_balanced &= unclosed == Some(0);
                    if let Some(unclosed) = unclosed {
                        (0..unclosed).for_each(|_| self.close(index, false));
                        indent = self.open.last().map_or(indent, |open| open.outer_indent);
                        self.close(index, true);
                    }
                }
                _ => {}
            }
        }
        is_balanced &= self.open.is_empty();
        (0..self.open.len()).for_each(|_| self.close(self.tokens.len(), false));
        is_balanced
    }

    /// Ends the brackets that a line with this first token cannot be inside.
    fn start_line(&mut self, index: usize, token: Lexeme) {
        let word = &self.text[token.start as usize..token.end as usize];
        // These often stand to the left of the statements around them.
        if matches!(word, b"case" | b"default")
            || self.text.get(token.end as usize..).is_some_and(|it| it.starts_with(b":\n"))
        {
            return;
        }
        let is_left_of = |open: &OpenBracket| match open.closer {
            b'}' => open.inner_indent.is_some_and(|inner| token.indent < inner),
            _ => token.indent <= open.outer_indent,
        };
        // A closing bracket is itself to the left of what it closes.
        let depth = if token.class == TokenClass::Close { 2 } else { 1 };
        let is_ended = |open: &[OpenBracket]| {
            let candidate = open.len().checked_sub(depth).map(|position| &open[position]);
            candidate.is_some_and(|it| is_left_of(it) && (depth == 1 || it.closer == b'}'))
        };
        while is_ended(&self.open) {
            self.close(index, false);
        }
        if let Some(innermost) = self.open.last_mut().filter(|_| depth == 1) {
            innermost.inner_indent.get_or_insert(token.indent);
        }
    }

    fn close(&mut self, at: usize, is_closed: bool) {
        if let Some(open) = self.open.pop() {
            let token = &mut self.tokens[open.index];
            (token.inner_end, token.is_closed) = ((self.base + at) as u32, is_closed);
        }
    }
}
