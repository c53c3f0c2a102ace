//! Finding the declarations of locals.
//!
//! One pass tries to read a declaration wherever a statement can start. `a * b;` is taken for one, as a compiler
//! would if `a` were a type, since as an expression it would be pointless.

use symtrail_outline::{Flags, Kind};

use super::code::{ParsedCode, TokenRange};
use super::locals::{Initializer, LocalDecl, LocalDecls, TypeSource};
use super::statements::StatementEnds;
use super::syntax::{Parameter, Specifier, SpecifierKind};
use crate::cpp::outline::CppTokenKind::{self, End, Keyword, Mark, Name, Pair};
use crate::cpp::outline::Keyword::*;

/// The locals that `code` declares, in no order and perhaps more than once.
pub(super) fn find_locals<'a>(code: &ParsedCode<'a>) -> LocalDecls<'a> {
    let mut finder = LocalsFinder { code, ends: StatementEnds::of(code), locals: LocalDecls::default() };
    finder.own_declaration();
    finder.walk();
    finder.locals
}

struct LocalsFinder<'c, 'a> {
    code: &'c ParsedCode<'a>,
    ends: StatementEnds,
    locals: LocalDecls<'a>,
}

/// The innermost brackets around a statement.
struct StatementBlock {
    inside: TokenRange,
    /// Where the names declared in it go out of scope.
    end: usize,
    is_class: bool,
    /// The end of the block's last declarator so far. No statement can start before it, so no token is read twice.
    read_to: usize,
}

impl StatementBlock {
    fn new(inside: TokenRange, end: usize) -> Self {
        StatementBlock { inside, end, is_class: false, read_to: 0 }
    }
}

impl LocalsFinder<'_, '_> {
    fn add(&mut self, name: usize, kind: Kind, scope: TokenRange, source: TypeSource) {
        self.locals.all.push(LocalDecl { name, kind, scope, source });
    }

    /// The parameters of the function or macro that the code declares.
    fn own_declaration(&mut self) {
        let code = self.code;
        let Some(symbol) = code.symbol() else { return };
        let name = code.index_at(symbol.offset);
        let signature_end = code.index_at(symbol.signature.end);
        if symbol.kind == Kind::Macro {
            let names = (name + 1..signature_end).filter(|&at| matches!(code.kind(at), Name | Keyword(_)));
            for (position, at) in names.enumerate() {
                self.add(at, Kind::Parameter, at..code.len(), TypeSource::MacroParameter(position));
            }
        } else if let Some(open) = code.own_parameter_list() {
            self.parameters(open, code.len());
            let rest = code.top_level(signature_end..code.len());
            let is_member = |&at: &usize| code.kind(at) == Name && matches!(code.before(at), Mark(b':' | b','));
            if code.is(signature_end, b':') {
                self.locals.initialized_members = rest.filter(is_member).collect();
            } else if !code.is_cpp {
                // An old-style definition declares its parameters between the list and the body.
                self.statement(code.after(open), &mut StatementBlock::new(0..code.len(), code.len()));
            }
        } else if symbol.kind.is_callable() && symbol.flags.contains(Flags::MACRO_MADE) {
            self.macro_made_parameters(name);
        } else if matches!(code.kind(0), Mark(b'-' | b'+')) {
            // An Objective-C method.
            for open in (name..signature_end).filter(|&at| code.is(at, b'(') && code.before(at) == Mark(b':')) {
                self.typed_parameter(open + 1, code.after(open));
            }
        }
    }

    /// `SYSCALL_DEFINE2(name, int, a, char *, b)` passes each type and name as two arguments.
    fn macro_made_parameters(&mut self, name: usize) {
        let code = self.code;
        let Some(open) = (0..name).find(|&at| code.is(at, b'(') && code.partner(at) > name) else { return };
        self.parameters(open, code.len());
        let items = code.items(open);
        let after_name = &items[items.partition_point(|item| item.start <= name)..];
        for pair in after_name.chunks_exact(2).filter(|pair| pair[1].len() == 1) {
            self.typed_parameter(pair[0].start, pair[1].start);
        }
    }

    fn typed_parameter(&mut self, type_start: usize, name: usize) {
        if let (Some(specifier), Name) = (self.code.specifier(type_start), self.code.kind(name)) {
            let pointers = self.code.declarator(specifier.end).pointers;
            let source = TypeSource::Declared { specifier, pointers, value: Initializer::None };
            self.add(name, Kind::Parameter, name..self.code.len(), source);
        }
    }

    fn parameters(&mut self, open: usize, end: usize) {
        for Parameter { specifier, declarator, .. } in self.code.parameters(open) {
            if let (Some(specifier), Some(name)) = (specifier, declarator.name) {
                let source =
                    TypeSource::Declared { specifier, pointers: declarator.pointers, value: Initializer::None };
                self.add(name, Kind::Parameter, name..end, source);
            }
        }
    }

    fn walk(&mut self) {
        let code = self.code;
        let mut blocks = vec![StatementBlock::new(0..code.len(), code.len())];
        let mut class_bodies = Vec::new();
        let signature_end = code.symbol().map_or(0, |own| code.index_at(own.signature.end));
        for at in 0..code.len() {
            while blocks.len() > 1 && blocks.last().is_some_and(|block| block.inside.end <= at) {
                blocks.pop();
            }
            if let Some(block) = blocks.last_mut().filter(|block| at >= block.read_to && self.may_start_statement(at)) {
                class_bodies.extend(self.statement(at, block));
            }
            match code.kind(at) {
                Keyword(Template) if code.opens_arguments(at + 1) => self.template_parameters(at + 1),
                Mark(b'[') if !matches!(code.before(at), Name | Mark(b')' | b']' | b'[')) => self.lambda(at),
                Name if code.is_macro_like(at) && self.may_start_statement(at) => self.macro_statement(at),
                Mark(b'{') => {
                    let is_class = class_bodies.pop_if(|body| *body == at).is_some();
                    blocks.push(StatementBlock { is_class, ..StatementBlock::new(code.inside(at), code.partner(at)) });
                }
                Mark(b'(') => {
                    let header = code.header_keyword(at);
                    let end = header.map_or(code.partner(at), |keyword| self.ends.statement_end(keyword));
                    blocks.push(StatementBlock::new(code.inside(at), end));
                    if let Some(body) = code.body_after(at).filter(|_| header.is_none()) {
                        self.parameters(at, code.after(body));
                    } else if at < signature_end && matches!(code.before(at), Mark(b')') | Keyword(Builtin)) {
                        // The parameter names of a function pointer or a function type are in scope only in their list.
                        self.parameters(at, code.after(at));
                    }
                }
                _ => {}
            }
        }
    }

    fn macro_statement(&mut self, at: usize) {
        let code = self.code;
        if code.before(at) != Mark(b'(')
            || code.symbol().is_some_and(|own| own.signature.contains(code.span_of(at).start))
        {
            self.locals.macro_statements.push(at);
        }
        if code.is(at + 1, b'(') && code.kind(at + 2) == Name && matches!(code.kind(at + 3), Mark(b',' | b')')) {
            self.locals.macro_arguments.entry(code.word(at + 2)).or_default().push(at + 2);
        }
    }

    fn may_start_statement(&self, at: usize) -> bool {
        let code = self.code;
        match code.before(at) {
            Mark(b';' | b'{' | b'}' | b':' | b'(') | Keyword(Else | Do) => true,
            // A macro call may be a whole statement with no semicolon.
            Mark(b')') => {
                code.before(code.partner(at - 1)) == Name
                    && !code.is_adjacent_to_next(at - 1)
                    && code.partner(at - 1) > 1
            }
            End => code.symbol().is_none(),
            _ => false,
        }
    }

    /// Adds what the statement at `start` declares. Returns the brace of the class that it defines, if it does.
    fn statement(&mut self, start: usize, block: &mut StatementBlock) -> Option<usize> {
        let code = self.code;
        match (code.kind(start), code.kind(start + 1)) {
            (Keyword(Using | Namespace), _) => self.using(start, block),
            (Name, Mark(b':')) if matches!(code.before(start), Mark(b';' | b'{' | b'}' | b':')) => {
                self.add(start, Kind::Label, 0..code.len(), TypeSource::Unknown);
            }
            (Name, Mark(b'('))
                if declares_its_argument(code.word(start))
                    && code.kind(start + 2) == Name
                    && code.symbol().is_some() =>
            {
                self.add(start + 2, Kind::Variable, start + 2..block.end, TypeSource::Unknown);
            }
            _ => {
                let specifier = code.specifier(start)?;
                self.declarators(start, specifier, block);
                if let SpecifierKind::Body(brace) = specifier.core {
                    return self.local_type(start, brace, specifier, block);
                }
            }
        }
        None
    }

    fn declarators(&mut self, start: usize, specifier: Specifier, block: &mut StatementBlock) {
        let code = self.code;
        let is_header = code.before(start) == Mark(b'(') && code.header_keyword(start - 1).is_some();
        let end = self.ends.next_semicolon(start);
        let is_condition = !code.is(end, b';') && !block.is_class;
        if is_condition && !is_header && !(code.is(end, b')') && block.end > end) {
            return;
        }
        let mut at = specifier.end;
        loop {
            let declarator = code.declarator(at);
            let is_binding = declarator.name.is_none()
                && matches!(specifier.core, SpecifierKind::Auto)
                && code.is(declarator.end, b'[');
            let follower = if is_binding { code.after(declarator.end) } else { declarator.end };
            let is_declaration = match code.kind(follower) {
                Mark(b'=' | b'{') => true,
                Mark(b':') => is_header || block.is_class || (is_condition && block.end > end),
                Mark(b';' | b',' | b'(') => !is_condition && (block.is_class || code.kind(at) != Pair(b'&', b'&')),
                _ => false,
            };
            if !is_declaration || (declarator.name.is_none() && !is_binding) {
                return;
            }
            let is_method = block.is_class && code.is(follower, b'(');
            let is_comma = |&at: &usize| code.is(at, b',');
            let value_end =
                if is_method { follower } else { code.top_level(follower..end).find(is_comma).unwrap_or(end) };
            block.read_to = value_end;
            let value = match code.kind(follower) {
                Mark(b'=') => Initializer::Expression(follower + 1..value_end),
                Mark(b':') => Initializer::ElementOf(follower + 1..end),
                Mark(b'(' | b'{') => Initializer::Expression(code.inside(follower)),
                _ => Initializer::None,
            };
            // A loop variable is not in scope in the range that it runs over.
            let visible_from = if code.is(follower, b':') { end } else { at };
            let scope = if block.is_class { block.inside.clone() } else { visible_from..block.end };
            if let Some(name) = declarator.name {
                let kind = match (specifier.is_typedef, is_method, block.is_class) {
                    (true, ..) => Kind::Type,
                    (_, true, _) => Kind::Method,
                    (.., true) => Kind::Field,
                    _ => Kind::Variable,
                };
                self.add(name, kind, scope, TypeSource::Declared { specifier, pointers: declarator.pointers, value });
            } else {
                for (position, item) in code.items(declarator.end).into_iter().enumerate() {
                    self.add(
                        item.start,
                        Kind::Variable,
                        scope.clone(),
                        TypeSource::StructuredBinding(position, value.clone()),
                    );
                }
            }
            if !code.is(value_end, b',') {
                return;
            }
            at = value_end + 1;
        }
    }

    fn local_type(
        &mut self,
        start: usize,
        brace: usize,
        specifier: Specifier,
        block: &StatementBlock,
    ) -> Option<usize> {
        let code = self.code;
        let keyword = (start..brace).find(|&at| matches!(code.kind(at), Keyword(Class | Struct | Union | Enum)))?;
        let kind = Kind::from_word(code.word(keyword))?;
        let is_scoped = matches!(code.kind(keyword + 1), Keyword(Class | Struct));
        let name = keyword + 1 + usize::from(is_scoped);
        if code.kind(name) == Name {
            self.add(
                name,
                kind,
                name..block.end,
                TypeSource::Declared { specifier, pointers: 0, value: Initializer::None },
            );
        }
        if kind != Kind::Enum {
            return Some(brace);
        }
        for item in code.items(brace).into_iter().filter(|item| code.kind(item.start) == Name) {
            let end = if is_scoped { code.partner(brace) } else { block.end };
            self.add(item.start, Kind::Enumerator, brace + 1..end, TypeSource::Unknown);
        }
        None
    }

    fn using(&mut self, start: usize, block: &StatementBlock) {
        let code = self.code;
        let is_directive = code.kind(start + 1) == Keyword(Namespace);
        let Some(path) = code.path(start + 1 + usize::from(is_directive)) else { return };
        let scope = path.end..block.end;
        if is_directive {
            self.locals.directives.push((path, scope));
        } else if !code.is(path.end, b'=') {
            self.add(path.last, Kind::Alias, scope, TypeSource::Alias(path));
        } else if code.kind(start) == Keyword(Namespace) {
            self.add(
                path.last,
                Kind::Alias,
                scope,
                code.path(path.end + 1).map_or(TypeSource::Unknown, TypeSource::Alias),
            );
        } else if let Some(specifier) = code.specifier(path.end + 1) {
            let pointers = code.declarator(specifier.end).pointers;
            self.add(
                path.last,
                Kind::Type,
                scope,
                TypeSource::Declared { specifier, pointers, value: Initializer::None },
            );
        }
    }

    fn template_parameters(&mut self, open: usize) {
        let code = self.code;
        let mut parameters = code.parameters(open);
        for (position, parameter) in parameters.iter_mut().enumerate() {
            let (first, last) = (parameter.tokens.start, parameter.tokens.end.saturating_sub(1));
            let is_named = last > first && code.kind(last) == Name && code.before(last) != CppTokenKind::SCOPE;
            let is_type = matches!(code.before(last), Keyword(Typename | Class) | CppTokenKind::Ellipsis);
            parameter.declarator.name = is_named.then_some(last);
            parameter.declarator.is_pack |= code.kind(first + 1) == CppTokenKind::Ellipsis;
            if is_named {
                let kind = if is_type { Kind::Type } else { Kind::Parameter };
                self.add(last, kind, last..code.len(), TypeSource::TemplateParameter(position));
            }
        }
        // In `template <class T> template <class U>`, the last list belongs to the declared name.
        if !matches!(code.before(open - 1), Mark(b'<' | b','))
            && code.symbol().is_some_and(|own| code.span_of(open).start < own.offset)
        {
            self.locals.template_parameters = parameters;
        }
    }

    /// Adds the captures that have initializers. The parameters are found like those of any function.
    fn lambda(&mut self, open: usize) {
        let code = self.code;
        let Some(body) = code.lambda_body(open) else { return };
        for item in code.items(open) {
            let name = item.start + usize::from(code.is(item.start, b'&'));
            if code.kind(name) == Name && code.is(name + 1, b'=') {
                let specifier = Specifier { core: SpecifierKind::Auto, is_const: false, is_typedef: false, end: name };
                let source =
                    TypeSource::Declared { specifier, pointers: 0, value: Initializer::Expression(name + 2..item.end) };
                self.add(name, Kind::Variable, body..code.after(body), source);
            }
        }
    }
}

/// Whether a macro of this name declares its first argument, by the common convention.
fn declares_its_argument(name: &str) -> bool {
    name.starts_with("DEFINE_") || name.starts_with("DECLARE_") || name.ends_with("LIST_HEAD")
}
