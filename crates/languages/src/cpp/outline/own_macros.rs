//! Names that a file declares by calling macros that it defines itself.

use foldhash::HashMap;
use symtrail_outline::{Flags, Role, Span, Symbol, SymbolId};

use super::expanded::{CallPlace, Expansion};
use super::expander::{Expander, MacroText, SourceSpan};
use super::keywords::Keyword::{Const, Extern, Inline, Static, Typedef};
use super::lexer::CppTokenKind::{Directive, End, Keyword, Mark};
use super::lexer::{CppLexer, CppToken};
use super::reader::{CppReader, ScopeKind};

/// How many tokens one call may cost.
pub const FUEL_FOR_A_CALL: usize = 20_000;

/// The macros defined so far that could declare something.
pub(super) struct OwnMacros<'a> {
    /// What follows each name in its `#define`.
    definitions: HashMap<&'a str, Span>,
    /// How many more tokens the file's calls may cost, which keeps the time linear in its size.
    fuel: usize,
}

impl<'a> OwnMacros<'a> {
    pub fn new(text: &str) -> Self {
        OwnMacros { definitions: HashMap::default(), fuel: 2 * (FUEL_FOR_A_CALL + text.len()) }
    }

    /// Of the definitions in several `#if` arms the first is kept, since the later ones are more often stubs.
    pub fn define(&mut self, text: &'a str, name: Span, rest: Span) {
        let written = rest.of(text);
        if written.starts_with('(') || memchr::memchr2(b';', b'\n', written.as_bytes()).is_some() {
            self.definitions.entry(name.of(text)).or_insert(rest);
        }
    }

    pub fn undefine(&mut self, name: &str) {
        self.definitions.remove(name);
    }
}

impl CppReader<'_, '_> {
    /// If the name `callee` starts a call that declares something, adds that and moves past the call.
    pub(super) fn own_macro_call(&mut self, callee: CppToken) -> bool {
        // After a type, the name is being declared, as it is in the `#else` arm of a macro that stands for a function.
        let is_modifier = |at| matches!(self.statement.kind(at), Keyword(Static | Extern | Const | Inline | Typedef));
        let is_at_start = |length| length <= 3 && (0..length).all(is_modifier);
        !self.own_macros.definitions.is_empty()
            && is_at_start(self.statement.len())
            && self.expand_call(callee.span).is_some()
    }

    fn expand_call(&mut self, callee: Span) -> Option<()> {
        let text = self.text;
        let definition = *self.own_macros.definitions.get(callee.of(text))?;
        let place = match self.scope().kind {
            _ if self.macros.row(callee.of(text)).is_some() => return None,
            ScopeKind::Namespace => CallPlace::Namespace,
            ScopeKind::Class => CallPlace::Class,
            ScopeKind::Enum => CallPlace::Enum,
            ScopeKind::ObjectiveC | ScopeKind::InstanceVariables => return None,
        };
        let mut lexer = self.lexer.clone();
        if definition.of(text).starts_with('(') {
            skip_arguments(&mut lexer, &mut self.own_macros.fuel)?;
        }
        let start = if self.statement.len() > 0 { self.statement.start(0) } else { callee.start };
        let call = SourceSpan { source: 0, span: Span::new(start, lexer.offset()) };
        let follower = lexer.peek().kind;
        let ending = match follower {
            _ if place == CallPlace::Enum => "",
            Mark(b'{') => "{}",
            _ => ";",
        };

        let definitions = &self.own_macros.definitions;
        let definition_of =
            |name: &str| Some(MacroText { text, place: SourceSpan { source: 0, span: *definitions.get(name)? } });
        let allowed = self.own_macros.fuel.min(FUEL_FOR_A_CALL);
        let mut expander = Expander::new(&definition_of, allowed);
        let expansion = Expansion::read(&mut expander, (text, call), place, ending, self.is_cpp);
        self.own_macros.fuel -= allowed - expander.fuel;
        let expansion = expansion?;

        let last = expansion.symbols().last()?;
        // A class that only begins in the macro has its members after the call, where they would lose their owner.
        let has_body = follower == Mark(b'{') && last.kind.is_callable() && last.parent.is_none();
        let is_whole = expansion.is_closed || follower == Mark(b';') || place == CallPlace::Enum;
        if !(is_whole || has_body) || expansion.is_partial() {
            return None;
        }
        let last = self.add_expansion(&expansion, call, callee.end);
        self.clear_statement();
        self.lexer = lexer;
        if has_body && !expansion.is_closed {
            self.lexer.next_token();
            (self.place.depth, self.place.function) = (1, last);
        }
        Some(())
    }

    /// Adds the symbols of an expansion, and returns the last. A name that no argument spells is put at `unspelled`,
    /// where no other name is.
    fn add_expansion(&mut self, expansion: &Expansion, call: SourceSpan, unspelled: u32) -> Option<SymbolId> {
        let mut ids: HashMap<SymbolId, SymbolId> = HashMap::default();
        let mut last = None;
        for symbol in expansion.symbols() {
            let parent = match symbol.parent {
                Some(parent) => ids.get(&parent).copied(),
                // C has one scope for the tags of a file.
                None => self.scope().symbol.filter(|_| self.is_cpp || !(symbol.kind.is_type() && symbol.is_named())),
            };
            // A forward declaration or a specialization would hide that the argument which names it is a use.
            let is_mention = symbol.role == Role::Declaration || symbol.flags.contains(Flags::SPECIALIZATION);
            let offset = expansion.name_in_call(&symbol, call).filter(|_| !(is_mention && symbol.kind.is_type()));
            let id = self.record(Symbol {
                flags: symbol.flags | Flags::MACRO_MADE,
                parent,
                offset: offset.unwrap_or(unspelled),
                extent: call.span,
                signature: call.span,
                declared_type: expansion.type_written_at(&symbol).map_or(Span::default(), |it| it.span),
                ..symbol
            });
            ids.insert(symbol.id, id);
            last = Some(id);
        }
        last
    }
}

/// Moves past the parentheses that come next, at the cost of one unit of `fuel` for each token.
pub fn skip_arguments(lexer: &mut CppLexer, fuel: &mut usize) -> Option<()> {
    let mut depth = 0usize;
    loop {
        *fuel = fuel.checked_sub(1)?;
        match lexer.next_token().kind {
            Mark(b'(') => depth += 1,
            Mark(b')') if depth == 1 => return Some(()),
            Mark(b')') if depth > 1 => depth -= 1,
            End | Directive => return None,
            _ if depth == 0 => return None,
            _ => {}
        }
    }
}
