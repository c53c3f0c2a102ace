//! Which macros a name may refer to.

use symtrail_outline::{Key, Kind};

use super::code::ParsedCode;
use super::evaluator::CEvaluator;
use super::model::{Decl, Instance, LookupResult, Referent, Substitution};
use super::name_use::NameUse;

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
        let is_free = |instance: &&Instance| {
            matches!(instance.decl.symbol.kind, Kind::Function | Kind::Variable | Kind::Enumerator)
        };
        let mut documents: Vec<_> = found.instances().filter(is_free).map(|instance| instance.decl.document).collect();
        documents.push(self.origin);
        documents.sort_by_key(|document| document.file);
        documents.dedup_by_key(|document| document.file);
        let macros = documents.into_iter().flat_map(|document| Decl::all_named(document, word));
        let macros = macros.filter(|decl| {
            applies(decl, is_called) && (decl.document.file != self.origin.file || decl.symbol.offset < offset)
        });
        let mut referents = found.referents;
        referents.extend(macros.map(|decl| Referent::Declared(Instance::plain(decl))));
        LookupResult { referents, ..found }
    }

    /// Whether `decl` is a macro that is visible at a name which resolved to something else. [`Self::with_macros`] does
    /// not check for that, since it is rare and ruling it out means following every include.
    pub fn may_replace(&self, decl: Decl<'a>, name_use: &NameUse<'a>) -> bool {
        let is_ordinary = name_use.found.instances().all(|instance| instance.decl.symbol.kind != Kind::Macro);
        let is_in_force = || match decl.document.file == self.origin.file {
            true => decl.symbol.extent.end <= name_use.name.start,
            false => self.includes_file(self.origin, decl.document.file),
        };
        is_ordinary && applies(&decl, name_use.arguments.is_some()) && is_in_force()
    }

    /// The macros called `name` that are in force at `offset` in the origin.
    pub fn macros(&self, name: &'a str, offset: u32, is_called: bool) -> LookupResult<'a> {
        let named_in = |document| Decl::all_named(document, name).filter(move |decl| applies(decl, is_called));
        let (mut earlier, later): (Vec<Decl>, Vec<Decl>) =
            named_in(self.origin).partition(|decl| decl.symbol.offset < offset);
        if !earlier.is_empty() {
            earlier.reverse();
            return LookupResult::decls(earlier, &Substitution::default());
        }
        let mut files: Vec<_> =
            self.headers_with(Key::macro_named(name)).filter(|&file| file != self.origin.file).collect();
        self.with_include_closure(self.origin, |closure| {
            closure.expand_until_any(self.session, &files);
            files.retain(|&file| closure.contains(file));
        });
        let mut visible: Vec<Decl> = files.into_iter().flat_map(|file| named_in(self.document(file))).collect();
        visible.sort_by_key(|decl| self.with_include_closure(self.origin, |closure| closure.rank(decl.document)));
        if visible.is_empty() {
            // An include guard is tested just before it is defined.
            return LookupResult::decls(later, &Substitution::default()).guess_if(true);
        }
        let is_ambiguous = visible.iter().any(|decl| decl.document.file != visible[0].document.file);
        LookupResult { is_ambiguous, ..LookupResult::decls(visible, &Substitution::default()) }
    }
}

/// Whether `decl` is a macro that would replace a name. One with parameters replaces only a name that is called.
fn applies(decl: &Decl, is_called: bool) -> bool {
    let symbol = decl.symbol;
    symbol.kind == Kind::Macro && (is_called || symbol.signature.end <= symbol.offset + symbol.name.len() as u32)
}
