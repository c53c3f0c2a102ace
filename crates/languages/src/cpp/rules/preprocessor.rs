//! Which macros a name may refer to.

use symtrail_outline::{Flags, Key, Kind, Span};
use symtrail_sema::Budgeted;

use super::code::ParsedCode;
use super::conditions::Likelihood;
use super::evaluator::CEvaluator;
use super::model::{Decl, Instance, LookupResult, Referent, Substitution};
use super::name_use::NameUse;
use super::redeclarations::has_internal_linkage;

/// How many of a file's latest definitions of one macro are weighed.
const MAX_REDEFINITIONS: usize = 32;

impl<'a> CEvaluator<'a> {
    /// Replaces `found` by macros if it is unresolved. Otherwise adds those macros that may define the same name in
    /// another `#if` branch.
    pub fn with_macros(
        &self,
        found: LookupResult<'a>,
        code: &ParsedCode<'a>,
        at: usize,
        is_called: bool,
    ) -> LookupResult<'a> {
        let (word, offset) = (code.word(at), self.lookup_point(code, at).offset);
        if matches!(found.referents.first(), Some(Referent::Local(..))) {
            return found;
        }
        if matches!(found.referents.first(), Some(Referent::External { owner: None, .. })) && code.chain_start(at) == at
        {
            let macros = self.visible_macros(word, offset, is_called);
            let is_replaced = macros.first().is_some_and(|&decl| self.standing(self.origin, decl).is_plausible());
            return if is_replaced { LookupResult::decls(macros, &Substitution::default()) } else { found };
        }
        if found.is_empty() || found.is_guess {
            let is_in_chain = code.chain_start(at) < at;
            let macros =
                if is_in_chain && code.is_cpp { LookupResult::default() } else { self.macros(word, offset, is_called) };
            return if macros.is_empty()
                || (macros.is_guess && (is_in_chain || !found.is_empty() || !found.gaps.is_empty()))
            {
                found
            } else {
                macros
            };
        }
        let is_free = |instance: &Instance| {
            let kind = instance.decl.symbol.kind;
            matches!(kind, Kind::Function | Kind::Variable | Kind::Enumerator) || (kind == Kind::Type && !code.is_cpp)
        };
        let is_plain = code.chain_start(at) == at;
        let macros = match is_plain && found.instances().any(is_free) {
            true => self.visible_macros(word, offset, is_called),
            false => self.own_macros(word, offset, is_called),
        };
        if macros.is_empty() {
            return found;
        }
        // A macro replaces the name if it is as likely to be compiled. `#define f f` only announces the function.
        let first = |instance: &Instance<'a>| (self.standing(self.origin, instance.decl), 1);
        let best = found.instances().map(first).min();
        let (before, after): (Vec<Decl>, Vec<Decl>) = macros.into_iter().partition(|&decl| {
            let is_after_function = found.instances().any(|Instance { decl: other, .. }| {
                other.document.file == decl.document.file
                    && other.symbol.offset < decl.symbol.offset
                    && !(is_called && other.symbol.kind.is_type())
            });
            let tie = if is_after_function || self.names_itself(decl) { 2 } else { 0 };
            best.is_some_and(|best| (self.standing(self.origin, decl), tie) < best)
        });
        let referent = |decl| Referent::Declared(Instance::plain(decl));
        let referents = before.into_iter().map(referent).chain(found.referents).chain(after.into_iter().map(referent));
        LookupResult { referents: referents.collect(), ..found }
    }

    /// Whether the body of a macro is its own name.
    fn names_itself(&self, Decl { document, symbol }: Decl<'a>) -> bool {
        Span::new(symbol.signature.end, symbol.extent.end).of(self.session.text(document)).trim() == symbol.name
    }

    /// Whether `decl` is a macro that is visible at a name which resolved to something else. [`Self::with_macros`] does
    /// not check for that, since it is rare and ruling it out means following every include.
    pub fn may_replace(&self, decl: Decl<'a>, name_use: &NameUse<'a>, name: Span) -> bool {
        if let Some(Referent::External { owner: None, .. }) = name_use.found.referents.first()
            && decl.symbol.kind != Kind::Macro
        {
            // A project may have its own version of a function of the C library, and link that.
            return name_use.qualifier != Some("std") && decl.symbol.parent.is_none() && !has_internal_linkage(decl);
        }
        let is_ordinary = name_use.found.instances().all(|instance| instance.decl.symbol.kind != Kind::Macro);
        let is_in_force = || match decl.document.file == self.origin.file {
            true => decl.symbol.extent.end <= name.start,
            false => self.includes_file(self.origin, decl.document.file),
        };
        is_ordinary && applies(&decl, name_use.arguments.is_some()) && is_in_force()
    }

    /// The macros called `name` that are in force at `offset` in the origin.
    pub fn macros(&self, name: &'a str, offset: u32, is_called: bool) -> LookupResult<'a> {
        let visible = self.visible_macros(name, offset, is_called);
        if visible.is_empty() {
            // An include guard is tested just before it is defined.
            let others = Decl::all_named(self.origin, name).filter(|decl| applies(decl, is_called));
            return LookupResult::decls(others, &Substitution::default()).guess_if(true);
        }
        LookupResult::decls(visible, &Substitution::default())
    }

    /// The macro that most likely replaces the name at `at`, in code that the origin has or includes.
    pub fn macro_at(&self, code: &ParsedCode<'a>, at: usize, is_called: bool) -> Option<Decl<'a>> {
        let name = code.word(at);
        if code.symbol().is_some_and(|own| own.kind == Kind::Macro && own.name == name) {
            return None;
        }
        let is_in_origin = code.document.file == self.origin.file;
        let offset = if is_in_origin { self.lookup_point(code, at).offset } else { u32::MAX };
        self.visible_macros(name, offset, is_called).first().copied()
    }

    /// The origin's own macros and those of its headers, likeliest first.
    pub fn visible_macros(&self, name: &'a str, offset: u32, is_called: bool) -> Vec<Decl<'a>> {
        let mut macros = self.own_macros(name, offset, is_called);
        if macros.iter().all(|&decl| self.likelihood(decl) < Likelihood::Always) {
            macros.extend(
                self.memoized(&self.header_macros, (name, is_called), || self.read_header_macros(name, is_called)),
            );
            self.sort_by_standing(&mut macros);
        }
        macros
    }

    fn read_header_macros(&self, name: &'a str, is_called: bool) -> Vec<Decl<'a>> {
        let headers = self.headers_with(Key::macro_named(name)).filter(|&file| file != self.origin.file);
        let decls = headers.flat_map(|file| Decl::all_named(self.document(file), name));
        let mut visible = self.visible_among(self.origin, decls.filter(|decl| applies(decl, is_called)));
        // A header may define a macro for its own use only.
        visible.retain(|&decl| decl.symbol.flags.contains(Flags::CONDITIONAL) || !self.is_undefined(decl, u32::MAX));
        visible
    }

    /// The macros that the origin defines before `offset` and has not undefined since, likeliest first.
    fn own_macros(&self, name: &'a str, offset: u32, is_called: bool) -> Vec<Decl<'a>> {
        let mut macros: Vec<Decl> = Decl::all_named(self.origin, name)
            .filter(|decl| applies(decl, is_called) && decl.symbol.offset < offset)
            .collect();
        // In an `#undef`, the name still means the macro.
        let line_start = self.session.text(self.origin).get(..offset as usize).map_or(offset, |before| {
            before.trim_end_matches([' ', '\t']).strip_suffix("undef").map_or(offset, |rest| rest.len() as u32)
        });
        macros.drain(..macros.len().saturating_sub(MAX_REDEFINITIONS));
        macros.retain(|&decl| !self.is_undefined(decl, line_start));
        // A definition outside any `#if` replaces those before it.
        let last_firm = macros.iter().rposition(|decl| !decl.symbol.flags.contains(Flags::CONDITIONAL));
        macros.drain(..last_firm.unwrap_or(0));
        self.sort_by_standing(&mut macros);
        macros
    }
}

/// Whether `decl` is a macro that would replace a name. One with parameters replaces only a name that is called.
fn applies(decl: &Decl, is_called: bool) -> bool {
    decl.symbol.kind == Kind::Macro && (is_called || !has_parameters(*decl))
}

pub(super) fn has_parameters(Decl { symbol, .. }: Decl) -> bool {
    symbol.signature.end > symbol.offset + symbol.name.len() as u32
}
