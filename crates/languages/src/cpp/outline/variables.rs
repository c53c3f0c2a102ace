//! Variables, fields, typedefs and enumerators.

use symtrail_outline::{Flags, Kind, Role, Span, Symbol};

use super::declaration::{Head, Shape, Word};
use super::keywords::Keyword::*;
use super::lexer::CppTokenKind::{Block, End, Keyword, Mark, Name, Pair};
use super::reader::{CppReader, Ending, Opening, ScopeKind};
use super::statement::Path;

impl<'a> CppReader<'a, '_> {
    /// The words end at `at` with no parameter list among them.
    pub(super) fn variables(&mut self, at: usize, head: Head, ending: Ending) -> Option<Opening<'a>> {
        let name = self.name_among_words()?;
        let declared_type = self.type_among(name);
        self.declarators(self.words[name].path, at, declared_type, head, ending)
    }

    /// The last word is the name, unless it is an attribute macro after one: `int ticks __read_mostly`.
    fn name_among_words(&self) -> Option<usize> {
        let words = &self.words[..];
        let last_plain = words.iter().rposition(|word| word.shape != Shape::MacroLike);
        let before_macros = last_plain.filter(|&plain| {
            let follows_type = |before: &Word| before.shape != Shape::MacroLike || self.is_reserved_type(*before);
            let is_attribute =
                |after: &Word| !after.follows_star && self.statement.word(after.path.last).starts_with("__");
            words[plain].shape == Shape::Plain
                && (words[plain].follows_star
                    || (words[..plain].iter().any(follows_type) && !words[words.len() - 1].follows_star)
                    || (plain > 0 && words.get(plain + 1).is_some_and(is_attribute)))
        });
        let name = before_macros.unwrap_or(words.len().checked_sub(1)?);
        let Word { path, shape, .. } = words[name];
        let is_call = self.statement.kind(path.end - 1) == Mark(b')');
        let is_attribute_of_type = name == 1 && self.just_defined.is_some() && self.is_layout_macro(path.last);
        (name > 0 && shape != Shape::Type && !is_call && !is_attribute_of_type).then_some(name)
    }

    /// `struct { … } __packed;` declares no variable.
    fn is_layout_macro(&self, at: usize) -> bool {
        let word = self.statement.word(at);
        self.statement.is_macro_like(at)
            && ["packed", "PACKED", "aligned", "ALIGNED", "_layout"].iter().any(|part| word.contains(part))
    }

    /// Adds `name`, whose bounds or initializer start at `at`, and the names after it.
    pub(super) fn declarators(
        &mut self,
        name: Path,
        at: usize,
        declared_type: Option<Word>,
        head: Head,
        ending: Ending,
    ) -> Option<Opening<'a>> {
        match ending {
            Ending::Cut => return None,
            Ending::Brace => {
                let has_equals = (at..self.statement.len()).any(|at| self.statement.kind(at) == Mark(b'='));
                return (has_equals || self.is_cpp && self.closes_as_value()).then_some(Opening::Initializer);
            }
            Ending::Semicolon => {}
        }
        if let Some(defined) = self.just_defined
            && let (Some(id), "") = (defined.symbol, defined.name)
        {
            if defined.kind == ScopeKind::Class {
                self.builder.set_flag(id, Flags::TRANSPARENT, false);
            }
            if head.is_typedef {
                self.builder.lend_name(id, self.statement.word(name.last));
            }
        }
        let end = self.variable(name, at, declared_type, head);
        self.later_declarators(end, declared_type, head);
        None
    }

    /// Whether the block just opened is followed by `;` or `,`, as in `Pot pot{1};`. If not, it is the body of
    /// something made of macros, and no part of what follows.
    fn closes_as_value(&self) -> bool {
        let mut lexer = self.lexer.clone();
        lexer.skip_block(&mut 1, self.trust_margin);
        matches!(lexer.next_token().kind, Mark(b';' | b','))
    }

    /// Adds `b` and `c` of `int a, *b, c[2]`, given the index of the first comma.
    pub(super) fn later_declarators(&mut self, mut at: usize, declared_type: Option<Word>, head: Head) {
        while self.statement.kind(at) == Mark(b',') {
            let statement = &self.statement;
            let mut head = Head { stars: 0, ..head };
            at += 1;
            loop {
                match statement.kind(at) {
                    Mark(b'*') => head.stars = head.stars.saturating_add(1),
                    Mark(b'&') | Pair(b'&', b'&') | Keyword(Const | Modifier) => {}
                    Name if statement.is_macro_like(at) && statement.kind(at + 1) == Mark(b'*') => {}
                    _ => break,
                }
                at += 1;
            }
            let name = match statement.kind(at) {
                Name => Some(at),
                Mark(b'(') => self.name_in_group(at),
                _ => None,
            };
            at = match name {
                Some(name) => self.variable(Path::single(name), statement.after(at), declared_type, head),
                None => statement.next_comma(at, statement.len()),
            };
        }
    }

    /// Returns the index after the declarator and its initializer.
    fn variable(&mut self, name: Path, mut at: usize, declared_type: Option<Word>, head: Head) -> usize {
        let statement = &self.statement;
        let mut indirection = head.stars;
        while !matches!(statement.kind(at), Mark(b'=' | b',') | Block | End) {
            indirection = indirection.saturating_add(u8::from(statement.kind(at) == Mark(b'[')));
            at = statement.after(at);
        }
        let has_value = matches!(statement.kind(at), Mark(b'=') | Block);
        let end = self.after_initializer(at);
        let is_member = self.is_member(name);
        let is_static_member = self.is_in_class() && head.flags.contains(Flags::STATIC) && !head.is_inline;
        let is_declaration = !has_value && !head.is_typedef && (head.is_extern || is_static_member);
        let kind = match (head.is_typedef, is_member) {
            (true, _) => Kind::Type,
            (false, true) => Kind::Field,
            (false, false) => Kind::Variable,
        };
        let stands_for = declared_type.filter(|word| head.is_typedef && indirection == 0 && word.shape == Shape::Plain);
        let start = if self.just_defined.is_some() { statement.start(name.first) } else { head.start };
        let symbol = Symbol {
            role: if is_declaration { Role::Declaration } else { Role::Definition },
            flags: head.flags,
            parent: self.scope().symbol,
            extent: Span::new(start, statement.span(0, end).end),
            signature: Span::new(start, statement.span(0, at).end),
            declared_type: self.type_span(declared_type),
            indirection,
            base_list: stands_for.filter(|_| self.is_cpp).map_or("", |word| statement.word(word.path.last)),
            ..Symbol::new("", kind, 0)
        };
        if !head.is_friend {
            self.add(name, symbol);
        }
        end
    }

    /// The index of the comma that starts the next declarator, or of the end. The commas of `make<A, B>()` do not.
    fn after_initializer(&self, mut at: usize) -> usize {
        let statement = &self.statement;
        let mut open_angles = 0usize;
        loop {
            match statement.kind(at) {
                Mark(b'<') if self.is_cpp && statement.gap_before(at).is_empty() => open_angles += 1,
                Mark(b'>') => open_angles = open_angles.saturating_sub(1),
                Mark(b',') if open_angles == 0 => return at,
                End => return at,
                _ => {}
            }
            at = statement.after(at);
        }
    }

    /// The statement is what lies between two commas of an enum.
    pub(super) fn enumerator(&mut self) {
        let statement = &self.statement;
        let mut at = 0;
        // Macro calls that expand to enumerators bring their own commas.
        while statement.kind(at) == Name && statement.kind(at + 1) == Mark(b'(') {
            at = statement.after(at + 1);
        }
        if statement.kind(at) == Name
            && matches!(statement.kind(at + 1), End | Mark(b'=' | b'[') | Name | Keyword(Attribute))
        {
            let extent = statement.span(at, statement.len());
            let symbol = Symbol::new(statement.word(at), Kind::Enumerator, extent.start);
            self.record(Symbol { parent: self.scope().symbol, extent, ..symbol });
        }
    }
}
