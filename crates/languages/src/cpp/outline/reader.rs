//! Cuts a file into statements and keeps track of the braces around them.

use symtrail_lang::Language;
use symtrail_outline::{Builder, Flags, MacroTable, Span, Symbol, SymbolId};

use super::arms::Arms;
use super::declaration::{Head, Word};
use super::directives::Conditional;
use super::keywords::Keyword;
use super::lexer::CppTokenKind::{self, Mark};
use super::lexer::{CppLexer, CppToken, Stop};
use super::own_macros::OwnMacros;
use super::statement::{Path, Statement};

pub(crate) fn read<'a>(builder: &mut Builder<'a>, language: Language, text: &'a str, macros: &MacroTable) {
    let holds_cpp = language == Language::C && has_guarded_cpp(text);
    let is_cpp = holds_cpp || super::has_cpp_keywords(language);
    let mut end = CppReader::new(builder, is_cpp, text, macros).run();
    if end.has_uneven_arm && !(end.is_balanced && end.is_at_top) {
        *builder = Builder::new(text);
        end = CppReader { skips_uneven_arms: true, ..CppReader::new(builder, is_cpp, text, macros) }.run();
    }
    if !end.is_balanced {
        // An unclosed bracket swallowed the rest of the file. Layout is the next best guide to where things end.
        *builder = Builder::new(text);
        builder.mark_partial();
        CppReader { trust_margin: true, ..CppReader::new(builder, is_cpp, text, macros) }.run();
    }
    if holds_cpp {
        builder.mark_superset();
    }
}

/// Reads text that has no directives, such as an expansion.
pub(super) fn read_plainly<'a>(builder: &mut Builder<'a>, is_cpp: bool, text: &'a str, macros: &MacroTable) {
    let mut reader = CppReader::new(builder, is_cpp, text, macros);
    reader.lexer = reader.lexer.without_directives();
    if !reader.run().is_balanced {
        builder.mark_partial();
    }
}

fn has_guarded_cpp(text: &str) -> bool {
    let is_cpp =
        |line: &str| ["namespace ", "class ", "template <", "template<"].iter().any(|start| line.starts_with(start));
    let guard =
        ["__cplusplus", "_CPLUSPLUS"].iter().find_map(|word| memchr::memmem::find(text.as_bytes(), word.as_bytes()));
    guard.is_some_and(|guard| text[guard..].lines().any(is_cpp))
}

pub(super) struct CppReader<'a, 'b> {
    pub builder: &'b mut Builder<'a>,
    pub macros: &'b MacroTable,
    pub text: &'a str,
    pub is_cpp: bool,
    pub lexer: CppLexer<'a>,
    pub statement: Statement<'a>,
    /// Counts statements, so that `#else` can tell whether the one that `#if` interrupted is still going.
    pub statement_number: u32,
    pub place: Place,
    /// Every scope ever opened. None is removed, so going back to an earlier [`Place`] is a copy.
    pub scopes: Vec<OpenScope<'a>>,
    pub conditionals: Vec<Conditional>,
    pub arms: Arms,
    pub own_macros: OwnMacros<'a>,
    pub words: Vec<Word>,
    /// The type whose `}` began this statement.
    pub just_defined: Option<OpenScope<'a>>,
    /// An old-style function whose body is still to come, and how many more declarations may precede it.
    pub old_style: Option<(SymbolId, usize)>,
    /// The latest namespaces that were opened or used, to tell `ns::f` from `Class::f`.
    pub namespaces: Vec<&'a str>,
    pub scratch: [String; 3],
    braces: Braces,
    /// A `}` at the start of a line closes every open block, and a `;` every open parenthesis.
    pub trust_margin: bool,
    /// Whether an `#if` with no `#else` has opened or closed a brace inside a function.
    pub has_uneven_arm: bool,
    /// The braces of such an arm are left out.
    pub skips_uneven_arms: bool,
}

/// How things stood at the end of the text.
struct EndState {
    /// Every block and parenthesis was closed.
    is_balanced: bool,
    /// Every class and namespace was closed.
    is_at_top: bool,
    has_uneven_arm: bool,
}

/// Where the reader is among the braces.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub scope: usize,
    /// How many braces of a block that is being skipped are open.
    pub depth: u32,
    /// The function whose body that block is.
    pub function: Option<SymbolId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct OpenScope<'a> {
    pub kind: ScopeKind,
    pub outer: usize,
    /// The parent of what is declared in it.
    pub symbol: Option<SymbolId>,
    /// How many symbols end with it: none for `extern "C"`, two for `namespace a::b`.
    pub symbol_count: u32,
    pub name: &'a str,
    /// What came before `struct`, which also holds for the declarators after the `}`.
    pub head: Head,
    pub type_span: Span,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ScopeKind {
    #[default]
    Namespace,
    Class,
    Enum,
    /// From `@interface` or its kin to `@end`.
    ObjectiveC,
    InstanceVariables,
}

/// What ends the tokens being looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Semicolon,
    Brace,
    /// Anything that leaves a statement unfinished, such as `#else`.
    Cut,
}

/// What a `{` turns out to start.
pub(super) enum Opening<'a> {
    OpenScope(OpenScope<'a>),
    Body(SymbolId),
    /// A value, after which the statement goes on.
    Initializer,
    /// A member's value in a constructor's initializer list.
    MemberInitializer,
    Unknown,
}

/// What is already known about the braces of this statement, so that it is not walked again for each.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Braces {
    Undecided,
    Initializers,
    MemberInitializers,
}

impl<'a, 'b> CppReader<'a, 'b> {
    fn new(builder: &'b mut Builder<'a>, is_cpp: bool, text: &'a str, macros: &'b MacroTable) -> Self {
        CppReader {
            builder,
            macros,
            text,
            is_cpp,
            lexer: CppLexer::new(text, Span::from(0..text.len()), is_cpp),
            statement: Statement::new(text),
            statement_number: 0,
            place: Place::default(),
            scopes: vec![OpenScope::default()],
            conditionals: Vec::new(),
            arms: Arms::default(),
            own_macros: OwnMacros::new(text),
            words: Vec::new(),
            just_defined: None,
            old_style: None,
            namespaces: Vec::new(),
            scratch: Default::default(),
            braces: Braces::Undecided,
            trust_margin: false,
            has_uneven_arm: false,
            skips_uneven_arms: false,
        }
    }

    fn run(mut self) -> EndState {
        while if self.place.depth > 0 { self.skip() } else { self.step() } {}
        let is_balanced = self.place.depth == 0 && !self.statement.is_inside_brackets();
        self.finish_statement(Ending::Cut);
        let is_at_top = self.place.scope == 0;
        if !is_at_top {
            self.builder.mark_partial();
        }
        self.go_back_to(Place::default(), self.lexer.offset());
        EndState { is_balanced, is_at_top, has_uneven_arm: self.has_uneven_arm }
    }

    fn skip(&mut self) -> bool {
        match self.lexer.skip_block(&mut self.place.depth, self.trust_margin) {
            Stop::Directive(span) => self.directive(span),
            Stop::End => return false,
            Stop::Closed => {
                let end = self.lexer.offset();
                if let Some(function) = self.place.function.take() {
                    self.builder.close(function, end);
                } else if self.statement.len() > 0 {
                    self.statement.push(CppToken { kind: CppTokenKind::Block, span: Span::new(end - 1, end) });
                }
            }
        }
        true
    }

    fn step(&mut self) -> bool {
        let token = self.lexer.next_token();
        let is_nested = self.statement.is_inside_brackets();
        match token.kind {
            CppTokenKind::End => return false,
            CppTokenKind::Directive => self.directive(token.span),
            Mark(b'}') => self.close_brace(token.span.end),
            Mark(b'{') if is_nested => {
                if self.trust_margin {
                    self.clear_statement();
                }
                self.place.depth = 1;
            }
            Mark(b'{') => self.open_brace(),
            Mark(b';') if !is_nested || self.trust_margin => self.finish_statement(Ending::Semicolon),
            Mark(b';') if self.is_in_class() && self.statement.unwrap_call() => {
                self.finish_statement(Ending::Semicolon)
            }
            Mark(b',') if !is_nested && self.scope().kind == ScopeKind::Enum => self.finish_statement(Ending::Cut),
            Mark(b':') if !is_nested && self.ends_with_access_label() => {
                self.statement.truncate(self.statement.len() - 1);
                self.finish_statement(Ending::Cut);
            }
            Mark(b')') if self.statement.unwrap_keyword() => {}
            Mark(b'@') if !is_nested && self.objc_keyword() => {}
            CppTokenKind::Name if self.statement.len() == 0 && self.namespace_macro(token.span) => {}
            CppTokenKind::Name if self.own_macro_call(token) => {}
            _ => self.statement.push(token),
        }
        true
    }

    fn ends_with_access_label(&self) -> bool {
        let last = self.statement.len().wrapping_sub(1);
        self.scope().kind == ScopeKind::Class
            && (self.statement.kind(last) == CppTokenKind::Keyword(Keyword::Access)
                || (self.is_cpp && matches!(self.statement.word(last), "signals" | "slots" | "Q_SIGNALS" | "Q_SLOTS")))
    }

    fn open_brace(&mut self) {
        let opening = match self.braces {
            Braces::Initializers => Opening::Initializer,
            Braces::MemberInitializers if self.ends_with_member() => Opening::MemberInitializer,
            _ if self.scope().kind == ScopeKind::Enum => Opening::Initializer,
            _ => match self.old_style.take() {
                Some((function, _)) if self.statement.len() == 0 => Opening::Body(function),
                _ => self.declaration(Ending::Brace),
            },
        };
        self.place.depth = 1;
        match opening {
            Opening::Initializer => self.braces = Braces::Initializers,
            Opening::MemberInitializer => self.braces = Braces::MemberInitializers,
            Opening::Unknown => self.clear_statement(),
            Opening::Body(function) => {
                self.place.function = Some(function);
                self.clear_statement();
            }
            Opening::OpenScope(scope) => self.enter(scope),
        }
    }

    /// Whether a `{` here would hold a value for the name before it, and not the constructor's body.
    pub fn ends_with_member(&self) -> bool {
        matches!(self.statement.last_kind(), CppTokenKind::Name | Mark(b'>'))
    }

    pub fn enter(&mut self, scope: OpenScope<'a>) {
        self.scopes.push(OpenScope { outer: self.place.scope, ..scope });
        self.place = Place { scope: self.scopes.len() - 1, depth: 0, function: None };
        self.clear_statement();
    }

    fn close_brace(&mut self, end: u32) {
        self.finish_statement(Ending::Cut);
        let scope = self.scope();
        if self.place.scope == 0 || scope.kind == ScopeKind::ObjectiveC {
            return self.builder.mark_partial();
        }
        self.leave(end);
        if matches!(scope.kind, ScopeKind::Class | ScopeKind::Enum) {
            self.just_defined = Some(scope);
            self.statement.push(CppToken { kind: CppTokenKind::Block, span: scope.type_span });
        }
    }

    pub fn leave(&mut self, end: u32) {
        let scope = self.scope();
        if let Some(innermost) = scope.symbol {
            (0..scope.symbol_count).for_each(|outward| self.builder.close(innermost - outward, end));
        }
        self.place.scope = scope.outer;
    }

    /// Ends whatever was opened since the reader was at `place`.
    pub fn go_back_to(&mut self, place: Place, end: u32) {
        if let Some(function) = self.place.function {
            self.builder.close(function, end);
        }
        while self.place.scope > place.scope {
            self.leave(end);
        }
        self.place = place;
    }

    pub fn finish_statement(&mut self, ending: Ending) {
        if let Some((function, allowed)) = self.old_style.take()
            && allowed > 0
        {
            self.old_style = Some((function, allowed - 1));
        } else if self.scope().kind == ScopeKind::Enum {
            self.enumerator();
        } else if self.statement.len() > 0 {
            self.declaration(ending);
        }
        self.clear_statement();
    }

    pub fn clear_statement(&mut self) {
        self.statement.truncate(0);
        self.statement_number += 1;
        self.just_defined = None;
        self.braces = Braces::Undecided;
    }

    pub fn scope(&self) -> OpenScope<'a> {
        self.scopes[self.place.scope]
    }

    pub fn is_in_class(&self) -> bool {
        self.scopes[self.place.scope].kind != ScopeKind::Namespace
    }

    pub fn record(&mut self, symbol: Symbol) -> SymbolId {
        let symbol = self.flagged(symbol);
        self.builder.add(symbol)
    }

    fn flagged<'s>(&self, mut symbol: Symbol<'s>) -> Symbol<'s> {
        symbol.flags.set(Flags::CONDITIONAL, self.arms.is_in_conditional());
        symbol
    }

    /// Adds `symbol` under the name that `path` spells.
    pub fn add(&mut self, path: Path, symbol: Symbol) -> SymbolId {
        let symbol = self.flagged(symbol);
        let [name, qualifier, _] = &mut self.scratch;
        let (name, qualifier) = (self.statement.name(path, name), self.statement.qualifier(path, qualifier));
        self.builder.add(Symbol { name, qualifier, offset: self.statement.start(path.last), ..symbol })
    }

    /// Whether what `path` declares belongs to a class, as far as this file shows.
    pub fn is_member(&self, path: Path) -> bool {
        if path.last < path.first + 2 {
            return self.is_in_class();
        }
        !self.namespaces.contains(&self.statement.word(path.last - 2))
    }
}
