//! The flow of values in C and C++, as the questions ask about it.

use std::rc::Rc;

use symtrail_frontend::{Access, Destination, Site, ValueRules, What};
use symtrail_lang::bytes::{byte_at, byte_before, may_be_word};
use symtrail_outline::{Kind, Span, Symbol, base_name};
use symtrail_sema::Budgeted;

use super::CRules;
use super::code::{ParsedCode, TokenRange};
use super::locals::TypeSource;
use super::model::{CodeContext, LookupKind, Referent, Substitution};
use super::syntax::{Specifier, SpecifierKind};
use crate::cpp::outline::CppTokenKind::{self, Mark};

/// How far after a type's name the brace of an initializer is looked for.
const MAX_DECLARATOR_BYTES: usize = 256;

impl<'a> CRules<'a> {
    /// The code around `name` and its token there, unless it is in a directive.
    fn token(&self, name: Span) -> Option<(Rc<ParsedCode<'a>>, usize)> {
        self.evaluator.budget().reset();
        let code = self.evaluator.code_at(self.evaluator.origin, name.start);
        let at = code.index_at(name.start);
        (code.span_of(at) == name).then_some((code, at))
    }

    /// The code that declares the variable or field at `site`, its name there, and its type if that is written.
    fn declaration(&self, site: Site) -> Option<(Rc<ParsedCode<'a>>, usize, Option<Specifier>)> {
        let c = &self.evaluator;
        if let Some(decl) = self.decl_at(site) {
            let code = c.signature(decl);
            let specifier = code.specifier(code.index_at(decl.symbol.declared_type.start));
            return Some((code.clone(), code.index_at(site.offset), specifier));
        }
        let code = matches!(site.what, What::Local { .. }).then(|| c.code_at(c.document(site.file), site.offset))?;
        let at = code.index_at(site.offset);
        let specifier = match code.locals.all[code.locals.declared_at(at)?].source {
            TypeSource::Declared { specifier, .. } => Some(specifier),
            _ => None,
        };
        Some((code, at, specifier))
    }

    /// Whether the type of a variable, a field or a typedef may be that of a function, or a container of those.
    fn is_of_function_type(&self, site: Site) -> bool {
        let Some((code, name, Some(specifier))) = self.declaration(site) else { return true };
        let end = code.top_level(name + 1..code.len()).find(|&at| !code.is(at, b'[')).unwrap_or(code.len());
        let is_typedef = self.decl_at(site).is_some_and(|it| it.symbol.kind == Kind::Type);
        if (code.is(end, b')') && code.is(end + 1, b'('))
            || (is_typedef && (name..code.len()).any(|at| code.is(at, b'(')))
        {
            return true;
        }
        let context = CodeContext { code: code.clone(), substitution: Substitution::default() };
        let may_be_function = |last: usize| {
            let found = self.evaluator.name_in_chain(&context, last, LookupKind::Type).found().unwrap_or_default();
            match found.referents.first() {
                Some(Referent::Declared(it)) if it.decl.symbol.kind == Kind::Type => {
                    self.evaluator.bounded(|| self.is_of_function_type(it.decl.site()))
                }
                Some(Referent::Declared(_) | Referent::External { .. }) => false,
                _ => true,
            }
        };
        match specifier.core {
            SpecifierKind::Auto | SpecifierKind::TypeOf(_) => true,
            // As in `std::function<void()>` and `std::vector<Handler>`.
            SpecifierKind::Named(path) => (path.last..path.end).any(|at| {
                code.is(at, b'(')
                    || (code.kind(at) == CppTokenKind::Name
                        && code.kind(at + 1) != CppTokenKind::SCOPE
                        && may_be_function(at))
            }),
            _ => false,
        }
    }

    /// The code in the origin where one of `types` is named at the start of an initializer.
    fn initializers_of(&self, types: &[String]) -> Vec<Rc<ParsedCode<'a>>> {
        let (c, mut codes) = (&self.evaluator, Vec::<Rc<ParsedCode>>::new());
        let text = c.session.text(c.origin).as_bytes();
        for name in types {
            for start in memchr::memmem::find_iter(text, name) {
                let is_whole =
                    !may_be_word(byte_before(text, start)) && !may_be_word(byte_at(text, start + name.len()));
                if is_whole && starts_initializer(&text[start + name.len()..]) {
                    let declared = c.origin.outline.symbols().filter(|it| it.declared_type.contains(start as u32));
                    let offsets = declared.map(|it| it.offset).chain([start as u32]);
                    codes.extend(offsets.map(|offset| c.code_at(c.origin, offset)));
                }
            }
        }
        codes.sort_by_key(|code| (code.span.start, code.span.end));
        codes.dedup_by_key(|code| code.span);
        codes
    }
}

/// Whether `text`, which follows a type's name, goes on as ` pots[] = {`, `){` or ` pot{` do.
fn starts_initializer(text: &[u8]) -> bool {
    let text = &text[..text.len().min(MAX_DECLARATOR_BYTES)];
    let text = text.trim_ascii_start().strip_prefix(b")").unwrap_or(text);
    text.iter().find(|byte| b"{;(),*".contains(byte)) == Some(&b'{')
}

impl ValueRules for CRules<'_> {
    fn access(&self, name: Span, site: Option<Site>) -> Access {
        let Some((code, at)) = self.token(name) else { return Access::Read };
        let may_matter = matches!(code.kind(at + 1), Mark(b'[' | b',' | b')'));
        let declaration = site.filter(|_| may_matter).and_then(|site| self.declaration(site));
        let is_array = declaration.is_some_and(|(declaration, name, specifier)| {
            let is_container = code.is(at + 1, b'[')
                && declaration.before(name) != Mark(b'*')
                && specifier
                    .is_some_and(|it| matches!(it.core, SpecifierKind::Named(path) if path.end > path.last + 1));
            declaration.bounds_after(name) > 0 || is_container
        });
        self.evaluator.access(&code, at, is_array)
    }

    fn destination(&self, name: Span) -> Destination {
        let Some((code, at)) = self.token(name).filter(|(code, at)| !code.declares(*at)) else {
            return Destination::default();
        };
        self.evaluator.destination(&CodeContext { code, substitution: Substitution::default() }, at)
    }

    fn assigned_value(&self, name: Span) -> Option<Span> {
        let (code, at) = self.token(name)?;
        let mut end = if code.declares(at) { code.after_declarator(at) } else { at + 1 };
        while code.is(end, b'[') {
            end = code.after(end);
        }
        let value = match code.kind(end) {
            Mark(b'=') => {
                let mut rest = code.top_level(end + 1..code.len());
                end + 1..rest.find(|&at| matches!(code.kind(at), Mark(b',' | b';' | b')' | b'}'))).unwrap_or(code.len())
            }
            Mark(b'(' | b'{') => code.inside(end),
            Mark(b',') => end + 1..code.partner(code.enclosing_bracket(at).filter(|&open| code.is(open, b'('))?),
            _ => return None,
        };
        code.span_over(value)
    }

    fn positional_values(&self, field: Site) -> Vec<Span> {
        let (c, mut values) = (&self.evaluator, Vec::new());
        let Some(decl) = self.decl_at(field) else { return values };
        for code in
            self.initializers_of(&types_holding(&decl.document.outline, &decl.symbol, c.session.text(decl.document)))
        {
            let context = CodeContext { code: code.clone(), substitution: Substitution::default() };
            let braces = (0..code.len()).filter(|&at| code.is(at, b'{')).take_while(|_| !c.session.is_out_of_time());
            for item in braces.flat_map(|brace| code.positional_items(brace)) {
                c.budget().reset();
                // `{ 0 }` is the idiom for no values at all.
                let is_blank =
                    code.word(item.start) == "0" && code.before(item.start) == Mark(b'{') && code.is(item.end, b'}');
                if !is_blank
                    && c.positional_member(&context, item.start).is_some_and(|it| it.field.decl.id() == decl.id())
                {
                    values.extend(code.span_over(item));
                }
            }
        }
        // The text of a later declarator starts with that of the earlier ones.
        values.sort_by_key(|value| value.start);
        values.dedup();
        values
    }

    fn positional_types(&self, field: &Symbol) -> Vec<String> {
        let c = &self.evaluator;
        types_holding(&c.origin.outline, field, c.session.text(c.origin))
    }

    fn may_hold_function(&self, site: Site) -> bool {
        self.evaluator.budget().reset();
        self.is_of_function_type(site)
    }

    fn is_dispatched(&self, name: Span) -> bool {
        self.token(name).is_none_or(|(code, at)| code.before(at) != CppTokenKind::SCOPE)
    }
}

/// The struct of `field`, and the types in its file that are another name for it or hold it by value.
fn types_holding(outline: &symtrail_outline::Outline, field: &Symbol, text: &str) -> Vec<String> {
    let owner = |symbol: &Symbol| outline.ancestors(symbol).find(|it| it.kind.is_class_like() && !it.name.is_empty());
    // An anonymous struct is initialized where it is defined.
    let keyword = || (field.kind == Kind::Field).then_some("struct");
    let Some(own) = owner(field).map(|it| it.name).or_else(keyword) else { return Vec::new() };
    let is_of_own = |it: &Symbol| {
        let written = it.declared_type.of(text);
        base_name(written.split('{').next().unwrap_or(written)) == own && !it.signature.of(text).contains('*')
    };
    let holders = outline.symbols().filter(is_of_own).filter_map(|symbol| match symbol.kind {
        Kind::Type => Some(symbol.name),
        Kind::Field => owner(&symbol).map(|it| it.name),
        _ => None,
    });
    let mut names: Vec<String> = holders.chain([own]).map(str::to_owned).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl ParsedCode<'_> {
    fn span_over(&self, tokens: TokenRange) -> Option<Span> {
        let last = tokens.end.min(self.len()).checked_sub(1).filter(|&last| last >= tokens.start)?;
        Some(Span::new(self.span_of(tokens.start).start, self.span_of(last).end))
    }
}
