//! The symbols in the expansion of a macro call.

use symtrail_outline::{Builder, Kind, MacroTable, Outline, Span, Symbol};

use super::expander::{Expander, SourceSpan};
use super::reader::read_plainly;

/// Where a macro call stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CallPlace {
    Namespace,
    Class,
    Enum,
}

/// The outline of what one call expands to.
pub struct Expansion {
    text: String,
    outline: Outline,
    place: CallPlace,
    /// For each token, its offset in the text that was read, and where it is written.
    tokens: Vec<(u32, Option<SourceSpan>)>,
    /// Whether it ends with `;` or `}`, so that it needs nothing after the call to complete it.
    pub is_closed: bool,
}

impl Expansion {
    /// Expands the call at `call`, and reads it with `ending` after it.
    pub fn read<'a>(
        expander: &mut Expander<'a, '_>,
        (text, call): (&'a str, SourceSpan),
        place: CallPlace,
        ending: &str,
        is_cpp: bool,
    ) -> Option<Expansion> {
        let pieces = expander.expansion_of(text, call)?;
        let is_closed = matches!(&*pieces.last()?.text, ";" | "}");
        let (head, tail) = match place {
            CallPlace::Namespace => ("", ""),
            CallPlace::Class => ("struct $ {", "};"),
            CallPlace::Enum => ("enum $ {", "};"),
        };
        let mut expanded = head.to_owned();
        let mut tokens = Vec::with_capacity(pieces.len());
        for piece in &pieces {
            // The reader takes a `<` with a space before it for a comparison.
            expanded.push_str(if piece.text == "<" { "" } else { " " });
            tokens.push((expanded.len() as u32, piece.written));
            expanded.push_str(&piece.text);
        }
        expanded.extend([ending, tail]);
        let mut builder = Builder::new(&expanded);
        read_plainly(&mut builder, is_cpp, &expanded, &MacroTable::empty());
        let outline = builder.finish();
        Some(Expansion { text: expanded, outline, place, tokens, is_closed })
    }

    /// Whether its brackets do not balance.
    pub fn is_partial(&self) -> bool {
        self.outline.is_partial()
    }

    /// Parents first. Those that stand where the call does have no parent.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        let wrapper = (self.place != CallPlace::Namespace).then_some(0);
        let symbols = self.outline.symbols().filter(move |symbol| Some(symbol.id) != wrapper);
        let plain = symbols.filter(|symbol| !matches!(symbol.kind, Kind::Macro | Kind::Alias));
        plain.map(move |symbol| Symbol { parent: symbol.parent.filter(|&id| Some(id) != wrapper), ..symbol })
    }

    /// Where the tokens in `span` are written, if they are all together in one text.
    fn written_at(&self, span: Span) -> Option<SourceSpan> {
        let index = |offset| self.tokens.partition_point(|&(start, _)| start < offset);
        let mut tokens = self.tokens.get(index(span.start)..index(span.end))?.iter().map(|&(_, written)| written);
        let first = tokens.next()??;
        tokens.try_fold(first, |whole, next| {
            let next = next?;
            let gap = next.span.start.checked_sub(whole.span.end)?;
            (next.source == whole.source && gap <= 2)
                .then_some(SourceSpan { span: Span::new(whole.span.start, next.span.end), ..whole })
        })
    }

    /// Where the type of `symbol` is written, less a `const` that a macro puts before its argument.
    pub fn type_written_at(&self, symbol: &Symbol) -> Option<SourceSpan> {
        let Span { start, end } = symbol.declared_type;
        let is_const = symbol.declared_type.of(&self.text).starts_with("const ");
        self.written_at(symbol.declared_type).or_else(|| self.written_at(Span::new(start + u32::from(is_const), end)))
    }

    /// Where to show a symbol of this expansion, if an argument of `call` spells its name.
    pub fn name_in_call(&self, symbol: &Symbol, call: SourceSpan) -> Option<u32> {
        let name = self.written_at(Span::new(symbol.offset, symbol.offset + 1))?;
        (name.source == call.source && call.span.contains(name.span.start)).then_some(name.span.start)
    }
}
