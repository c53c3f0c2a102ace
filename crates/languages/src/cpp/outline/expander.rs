//! Expanding one macro call, to learn which names it declares.

use std::borrow::Cow;

use symtrail_outline::Span;

use super::lexer::{CppLexer, CppTokenKind};

/// How deep calls may nest, in arguments or in bodies.
const MAX_DEPTH: usize = 16;
/// The longest name that `##` may make. Pasting a name to itself doubles it at each level.
const MAX_PASTED_LENGTH: usize = 256;

/// A place in one of the texts that the caller has numbered.
#[derive(Clone, Copy)]
pub struct SourceSpan {
    pub source: u32,
    pub span: Span,
}

/// A token of an expansion.
#[derive(Clone)]
pub(super) struct Piece<'a> {
    pub text: Cow<'a, str>,
    /// Where it is written, unless `#` or `##` made it.
    pub written: Option<SourceSpan>,
}

/// What follows a macro's name in its `#define`.
#[derive(Clone, Copy)]
pub struct MacroText<'a> {
    pub text: &'a str,
    pub place: SourceSpan,
}

pub struct Expander<'a, 'l> {
    definition_of: &'l dyn Fn(&str) -> Option<MacroText<'a>>,
    /// How many more tokens may be read or written.
    pub fuel: usize,
    /// The macros that are being expanded. Their names are left as they are.
    active: Vec<Cow<'a, str>>,
}

impl<'a, 'l> Expander<'a, 'l> {
    pub fn new(definition_of: &'l dyn Fn(&str) -> Option<MacroText<'a>>, fuel: usize) -> Self {
        Expander { definition_of, fuel, active: Vec::new() }
    }

    /// The expansion of the text at `place`, or `None` if it passes a limit.
    pub(super) fn expansion_of(&mut self, text: &'a str, place: SourceSpan) -> Option<Vec<Piece<'a>>> {
        let pieces = self.pieces(text, place)?;
        self.expand(&pieces, 0)
    }

    fn spend(&mut self, tokens: usize) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(tokens);
        (self.fuel > 0).then_some(())
    }

    fn pieces(&mut self, text: &'a str, place: SourceSpan) -> Option<Vec<Piece<'a>>> {
        let mut lexer = CppLexer::new(text, place.span, false).without_directives();
        let mut pieces = Vec::new();
        loop {
            let token = lexer.next_token();
            if token.kind == CppTokenKind::End {
                return Some(pieces);
            }
            // Long tokens cost more, so that the text made is bounded too.
            self.spend(1 + token.span.of(text).len() / 16)?;
            let spelling = if token.kind == CppTokenKind::String { "\"\"" } else { token.span.of(text) };
            let spelling = spelling.get(..MAX_PASTED_LENGTH).unwrap_or(spelling);
            pieces.push(Piece { text: spelling.into(), written: Some(SourceSpan { span: token.span, ..place }) });
        }
    }

    fn expand(&mut self, input: &[Piece<'a>], depth: usize) -> Option<Vec<Piece<'a>>> {
        self.spend(input.len()).filter(|_| depth < MAX_DEPTH)?;
        let mut output = Vec::with_capacity(input.len());
        let mut at = 0;
        while let Some(piece) = input.get(at) {
            at += 1;
            let is_name = piece.text.starts_with(|first: char| first.is_alphabetic() || first == '_');
            let is_called = input.get(at).is_some_and(|next| next.text == "(");
            // Inside an expansion, an object-like macro that is not in capitals is nearly always a mere renaming.
            let may_be_macro = is_name && (is_called || depth == 0 || super::looks_like_macro(&piece.text));
            let definition = (may_be_macro && !self.active.contains(&piece.text))
                .then(|| (self.definition_of)(&piece.text))
                .flatten();
            let has_parameters = definition.is_some_and(|it| it.place.span.of(it.text).starts_with('('));
            let Some(definition) = definition.filter(|_| is_called || !has_parameters) else {
                output.push(piece.clone());
                continue;
            };
            let mut body = self.pieces(definition.text, definition.place)?;
            if has_parameters {
                let (arguments, length) = split_arguments(&input[at..])?;
                at += length;
                body = self.substitute(&body, &arguments, depth)?;
            }
            self.active.push(piece.text.clone());
            let expanded = self.expand(&body, depth + 1);
            self.active.pop();
            output.extend(expanded?);
        }
        Some(output)
    }

    /// The body in `definition`, with `arguments` in place of the parameters that are listed before it.
    fn substitute(
        &mut self,
        definition: &[Piece<'a>],
        arguments: &[&[Piece<'a>]],
        depth: usize,
    ) -> Option<Vec<Piece<'a>>> {
        let (parameters, length) = split_arguments(definition)?;
        let body = &definition[length..];
        self.spend(parameters.len() * body.len() / 16)?;
        let argument_for = |name: &str| {
            let is_named = |parameter: &&[Piece]| {
                parameter.first().is_some_and(|it| name == if it.text == "..." { "__VA_ARGS__" } else { &it.text })
            };
            let position = parameters.iter().position(is_named)?;
            let is_rest = parameters[position].last()?.text == "...";
            let given = arguments.iter().skip(position).take(if is_rest { usize::MAX } else { 1 });
            Some(given.copied().collect::<Vec<_>>().join(&Piece { text: ",".into(), written: None }))
        };
        let is_paste = |at: usize| matches!(body.get(at..at + 2), Some([a, b]) if a.text == "#" && b.text == "#");
        let mut output: Vec<Piece> = Vec::new();
        let (mut at, mut follows_paste, mut has_left_side) = (0, false, false);
        while let Some(piece) = body.get(at) {
            if is_paste(at) {
                (at, follows_paste) = (at + 2, true);
                continue;
            }
            at += 1;
            let mut pieces = match argument_for(&piece.text) {
                Some(argument) if follows_paste || is_paste(at) => argument,
                Some(argument) => self.expand(&argument, depth + 1)?,
                None if piece.text == "#" => {
                    at += 1;
                    vec![Piece { text: "\"\"".into(), written: None }]
                }
                None => vec![piece.clone()],
            };
            self.spend(pieces.len())?;
            let joins = follows_paste && has_left_side;
            has_left_side = joins || !pieces.is_empty();
            if let Some(left) = output.last_mut().filter(|left| joins && !pieces.is_empty() && left.text != ",") {
                let pasted = format!("{}{}", left.text, pieces.remove(0).text);
                *left = Piece { text: Some(pasted).filter(|it| it.len() <= MAX_PASTED_LENGTH)?.into(), written: None };
            }
            output.extend(pieces);
            follows_paste = false;
        }
        Some(output)
    }
}

/// The items in the parentheses that `pieces` start with, and how many pieces those take.
fn split_arguments<'p, 'a>(pieces: &'p [Piece<'a>]) -> Option<(Vec<&'p [Piece<'a>]>, usize)> {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, piece) in pieces.iter().enumerate() {
        match &*piece.text {
            "(" => depth += 1,
            ")" if depth > 1 => depth -= 1,
            "," | ")" if depth == 1 => {
                items.push(&pieces[start..at]);
                start = at + 1;
                if piece.text == ")" {
                    return Some((items, start));
                }
            }
            _ => {}
        }
    }
    None
}
