//! The small grammar of names, types and declarators. Nothing here knows what a name means.

use symtrail_outline::{Flags, Symbol};

use super::code::{ParsedCode, TokenRange};
use crate::cpp::outline::CppTokenKind::{self, Ellipsis, Keyword, Mark, Name, Pair};
use crate::cpp::outline::Keyword::*;

/// Limits on the parser's lookahead. A declaration is tried at every statement, and these keep that linear.
const MAX_PATH_PARTS: usize = 32;
const MAX_SPECIFIER_WORDS: usize = 16;

/// A possibly qualified name: `a::b<int>::c`.
#[derive(Clone, Copy, Debug)]
pub(super) struct QualifiedName {
    pub first: usize,
    /// The token of the last name.
    pub last: usize,
    pub end: usize,
}

/// The part of a declaration that all its declarators share: `const std::string`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Specifier {
    pub core: SpecifierKind,
    pub is_const: bool,
    pub is_typedef: bool,
    pub end: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum SpecifierKind {
    Builtin(&'static str),
    Auto,
    /// The parenthesis after `decltype` or `typeof`.
    TypeOf(usize),
    Named(QualifiedName),
    /// A name after `struct`, `class`, `union` or `enum`.
    Tagged(QualifiedName),
    /// The opening brace of a type that the declaration itself defines.
    Body(usize),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Declarator {
    pub name: Option<usize>,
    /// The number of pointers and array dimensions.
    pub pointers: u8,
    pub is_reference: bool,
    pub is_pack: bool,
    pub end: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub specifier: Option<Specifier>,
    pub declarator: Declarator,
    pub default: Option<TokenRange>,
    pub tokens: TokenRange,
}

impl ParsedCode<'_> {
    pub fn path(&self, first: usize) -> Option<QualifiedName> {
        let mut last = first + usize::from(self.kind(first) == CppTokenKind::SCOPE);
        if self.kind(last) != Name {
            return None;
        }
        for _ in 0..MAX_PATH_PARTS {
            match self.next_part(last) {
                Some(next) => last = next,
                None => return Some(QualifiedName { first, last, end: self.after_name(last) }),
            }
        }
        None
    }

    /// The name after the `::` that follows the name at `at`.
    pub fn next_part(&self, at: usize) -> Option<usize> {
        let scope = self.after_name(at);
        let next = scope + 1 + usize::from(self.kind(scope + 1) == Keyword(Template));
        (self.kind(scope) == CppTokenKind::SCOPE && self.kind(next) == Name).then_some(next)
    }

    /// The index after a name and its template arguments.
    pub fn after_name(&self, at: usize) -> usize {
        if self.opens_arguments(at + 1) { self.after(at + 1) } else { at + 1 }
    }

    pub fn specifier(&self, mut at: usize) -> Option<Specifier> {
        let (mut core, mut is_const, mut is_typedef) = (None, false, false);
        let mut builtin_words = Vec::new();
        for _ in 0..MAX_SPECIFIER_WORDS {
            let has_type = core.is_some() || !builtin_words.is_empty();
            match self.kind(at) {
                Keyword(Const) => is_const = true,
                Keyword(Typedef) => is_typedef = true,
                Keyword(Static | Extern | Inline | Modifier | Typename | Virtual | Friend) => {}
                Keyword(Attribute) => at = self.after_call(at) - 1,
                Mark(b'[') if self.is(at + 1, b'[') => at = self.after(at) - 1,
                Keyword(Builtin) => builtin_words.push(self.word(at)),
                Keyword(Auto) => core = Some(SpecifierKind::Auto),
                Keyword(Decltype) if !has_type => {
                    core = Some(if self.kind(at + 2) == Keyword(Auto) {
                        SpecifierKind::Auto
                    } else {
                        SpecifierKind::TypeOf(at + 1)
                    });
                    at = self.after_call(at) - 1;
                }
                Keyword(Class | Struct | Union | Enum) if !has_type => {
                    let (tagged, end) = self.tagged(at)?;
                    (core, at) = (Some(tagged), end - 1);
                }
                Name if !has_type && self.is_leading_macro(at) => {}
                Name | CppTokenKind::SCOPE if !has_type => {
                    let path = self.path(at)?;
                    (core, at) = (Some(SpecifierKind::Named(path)), path.end - 1);
                }
                _ => break,
            }
            at += 1;
        }
        let builtin = (!builtin_words.is_empty()).then(|| SpecifierKind::Builtin(builtin_name(&builtin_words)));
        Some(Specifier { core: builtin.or(core)?, is_const, is_typedef, end: at })
    }

    /// The type that follows the `struct`, `class`, `union` or `enum` at `keyword`, and the index after it.
    fn tagged(&self, keyword: usize) -> Option<(SpecifierKind, usize)> {
        let at = keyword + 1 + usize::from(matches!(self.kind(keyword + 1), Keyword(Class | Struct)));
        let path = self.path(at);
        let mut end = path.map_or(at, |path| path.end);
        end += usize::from(self.word(end) == "final");
        if self.is(end, b':') {
            let mut bases = self.top_level(end..self.len()).take(MAX_PATH_PARTS);
            end = bases
                .find(|&at| matches!(self.kind(at), Mark(b'{' | b';' | b')')))
                .filter(|&at| self.is(at, b'{'))
                .unwrap_or(end);
        }
        if self.is(end, b'{') {
            Some((SpecifierKind::Body(end), self.after(end)))
        } else {
            Some((SpecifierKind::Tagged(path?), end))
        }
    }

    /// Whether the name at `at` is an attribute macro before a type, and not the type.
    fn is_leading_macro(&self, at: usize) -> bool {
        self.is_macro_like(at)
            && match self.kind(at + 1) {
                Keyword(Builtin | Auto | Struct | Union | Enum | Static) => true,
                Name if !self.is_macro_like(at + 1) => {
                    matches!(self.kind(at + 2), Name | Mark(b'*' | b'&' | b'<') | CppTokenKind::SCOPE)
                        && !self.is_macro_like(at + 2)
                }
                _ => false,
            }
    }

    /// Reads up to the initializer. The parameters of a function pointer are skipped, and its own `*` is not
    /// counted, so that it has the type of its result.
    pub fn declarator(&self, mut at: usize) -> Declarator {
        let mut declarator = Declarator::default();
        for _ in 0..MAX_SPECIFIER_WORDS {
            match self.kind(at) {
                Mark(b'*') => declarator.pointers += 1,
                Mark(b'&') | Pair(b'&', b'&') => declarator.is_reference = true,
                Ellipsis => declarator.is_pack = true,
                Keyword(Const | Modifier) => {}
                Name if self.is_macro_like(at) && (self.is(at + 1, b'*') || self.is_annotation_before_star(at + 1)) => {
                }
                Name if self.word(at).starts_with("__") && self.kind(at + 1) == Name && !self.is_macro_like(at + 1) => {
                }
                _ => break,
            }
            at += 1;
        }
        let close = self.partner(at);
        if self.kind(at) == Name {
            declarator.name = Some(at);
            at += 1;
        } else if self.is(at, b'(')
            && matches!(self.kind(at + 1), Mark(b'*' | b'&' | b'^'))
            && matches!(self.kind(close + 1), Mark(b'(' | b'['))
        {
            declarator.name = (at + 2..close.min(at + 5)).find(|&name| self.kind(name) == Name);
            at = if self.is(close + 1, b'(') { self.after(close + 1) } else { close + 1 };
        }
        for _ in 0..MAX_SPECIFIER_WORDS {
            match self.kind(at) {
                Mark(b'[') if declarator.name.is_some() || self.is(at + 1, b']') => {
                    declarator.pointers += u8::from(!self.is(at + 1, b'['));
                    at = self.after(at);
                }
                Keyword(Attribute) => at = self.after_call(at),
                Name if self.is_macro_like(at) => at = self.after_call(at),
                _ => break,
            }
        }
        Declarator { end: at, ..declarator }
    }

    fn is_annotation_before_star(&self, at: usize) -> bool {
        self.is_macro_like(at) && self.is(at + 1, b'*')
    }

    /// The function or template parameters in the group that `opener` opens.
    pub fn parameters(&self, opener: usize) -> Vec<Parameter> {
        if self.word(opener + 1) == "void" && self.is(opener + 2, b')') {
            return Vec::new();
        }
        self.items(opener).into_iter().map(|item| self.parameter(item)).collect()
    }

    fn parameter(&self, item: TokenRange) -> Parameter {
        let equals = self.top_level(item.clone()).find(|&at| self.is(at, b'='));
        let tokens = item.start..equals.unwrap_or(item.end);
        let specifier = self.specifier(item.start);
        let mut declarator = self.declarator(specifier.map_or(item.start, |specifier| specifier.end));
        declarator.is_pack |= self.kind(item.start) == Ellipsis;
        Parameter { specifier, declarator, default: equals.map(|equals| equals + 1..item.end), tokens }
    }

    /// The parenthesis that opens the parameters of the function that this code declares.
    pub fn own_parameter_list(&self) -> Option<usize> {
        let symbol =
            self.symbol().filter(|symbol| symbol.kind.is_callable() && !symbol.flags.contains(Flags::MACRO_MADE))?;
        if matches!(self.kind(0), Mark(b'-' | b'+')) {
            return None;
        }
        let name = self.index_at(symbol.offset);
        let skipped = if symbol.name == "operator()" { 3 } else { 1 };
        (name + skipped..self.index_at(symbol.signature.end)).find(|&at| self.is(at, b'('))
    }

    /// The first token of the qualified name of `own`, which this code declares.
    pub fn qualified_name_start(&self, own: Symbol) -> usize {
        self.chain_start(self.index_at(own.offset))
    }

    pub fn own_parameters(&self) -> Vec<Parameter> {
        self.own_parameter_list().map(|open| self.parameters(open)).unwrap_or_default()
    }

    /// Whether the function that this code declares is a `const` method.
    pub fn is_const_method(&self) -> bool {
        self.own_parameter_list().is_some_and(|open| self.kind(self.after(open)) == Keyword(Const))
    }

    /// Whether the function that this code declares is a method with `&&` after its parameters.
    pub fn is_method_of_temporary(&self) -> bool {
        self.own_parameter_list().is_some_and(|open| self.kind(self.after(open)) == Pair(b'&', b'&'))
    }

    /// The bases of the class whose name or keyword is at `from`.
    pub fn bases(&self, from: usize) -> Vec<TokenRange> {
        let mut head =
            self.top_level(from..self.len()).take_while(|&at| !self.is(at, b'{')).skip_while(|&at| !self.is(at, b':'));
        let mut bases: Vec<TokenRange> = Vec::new();
        let mut is_new = head.next().is_some();
        for at in head.filter(|&at| !matches!(self.kind(at), Keyword(Access | Virtual))) {
            match bases.last_mut() {
                _ if self.is(at, b',') => is_new = true,
                Some(base) if !is_new => base.end = self.after(at),
                _ => {
                    bases.push(at..self.after(at));
                    is_new = false;
                }
            }
        }
        bases
    }

    /// The first token of the chain of member accesses, calls and subscripts that ends with the name at `name`.
    pub fn chain_start(&self, name: usize) -> usize {
        let mut starts = self.chain_starts.borrow_mut();
        let mut at = name;
        let start = loop {
            if let Some(&start) = starts.get(&at) {
                break start;
            }
            let link = at - usize::from(matches!(self.before(at), Keyword(Template)) || self.is_destructor_name(at));
            if !matches!(self.before(link), Mark(b'.') | CppTokenKind::ARROW | CppTokenKind::SCOPE)
                || self.is_trailing_result(link)
            {
                break at;
            }
            match self.operand_start(link - 1) {
                Some(start) => at = start,
                None => break link - 1,
            }
        };
        starts.extend((start < name).then_some((name, start)));
        start
    }

    pub fn is_destructor_name(&self, at: usize) -> bool {
        self.before(at) == Mark(b'~')
            && matches!(self.before(at - 1), Mark(b'.') | CppTokenKind::ARROW | CppTokenKind::SCOPE)
    }

    /// The first token of the operand that ends before `end`: a name or a parenthesis, with its calls and subscripts.
    fn operand_start(&self, end: usize) -> Option<usize> {
        let mut at = end;
        loop {
            let last = at.checked_sub(1)?;
            let opener = self.partner(last);
            let is_header = || matches!(self.before(opener), Keyword(Condition | For));
            let is_value = || matches!(self.before(opener), Name | Mark(b'>'));
            at = match self.kind(last) {
                Name | Keyword(This | Cast | Decltype) | CppTokenKind::String => return Some(last),
                Mark(b'>') if opener < last => opener,
                Mark(b')' | b']') if opener < last && !is_header() && self.kind(end) != CppTokenKind::SCOPE => opener,
                Mark(b')') if self.before(opener) == Keyword(Decltype) => opener,
                Mark(b'}') if opener < last && at == end && self.is(end, b'.') && is_value() => opener,
                Pair(b'+', b'+') | Pair(b'-', b'-') if at == end => last,
                _ => return (at < end).then_some(at),
            };
        }
    }
}

/// The normalised name of an arithmetic type.
fn builtin_name(words: &[&str]) -> &'static str {
    let has = |word| words.contains(&word);
    let plain = ["void", "bool", "float", "double", "char", "short", "long"].into_iter().find(|&word| has(word));
    match (has("unsigned"), plain.unwrap_or("int")) {
        (false, name) => name,
        (true, "char") => "unsigned char",
        (true, "short") => "unsigned short",
        (true, "long") => "unsigned long",
        (true, _) => "unsigned",
    }
}
