//! Candidates for a name that could not be resolved: which symbols of that spelling it may mean, and in what order.

use std::cmp::Reverse;

use symtrail_frontend::Document;
use symtrail_lang::is_test;
use symtrail_outline::{Flags, Kind, Role};
use symtrail_sema::{LookupGap, Outcome};

use super::closure::Reach;
use super::evaluator::CEvaluator;
use super::includes::is_source_file;
use super::library;
use super::model::Decl;
use super::name_use::{NameUse, NameUseForm};
use super::redeclarations::has_internal_linkage;
use super::scopes::is_standard;

/// Only the likeliest candidates have their parameters counted, since that reads their files' text.
const MAX_SIGNATURES_READ: usize = 24;

impl<'a> CEvaluator<'a> {
    /// Whether the unresolved `name_use` could refer to `decl`.
    pub fn could_mean(&self, name_use: &NameUse<'a>, decl: Decl<'a>) -> bool {
        self.fits(name_use, decl)
            && (!self.is_private_to_other_file(name_use, decl) || self.is_compiled_with(decl.document))
    }

    /// Whether `decl` is the kind of thing that can be named in this way.
    fn fits(&self, name_use: &NameUse<'a>, decl: Decl<'a>) -> bool {
        let Decl { document, symbol } = decl;
        if let Outcome::External { owner, .. } = name_use.found.outcome() {
            let is_in_std = symbol.name == "std" || is_standard(&document.outline.scope(&symbol, document.language));
            // A project may specialize the library's templates for its own types.
            let mut outward = [symbol].into_iter().chain(document.outline.ancestors(&symbol));
            let is_addition = outward.any(|it| it.flags.contains(Flags::SPECIALIZATION))
                || (is_source_file(&document.path) && symbol.kind == Kind::Field);
            return is_in_std && owner.is_some() == is_member(decl) && !is_addition;
        }
        match symbol.kind {
            Kind::Macro => true,
            Kind::Field | Kind::Method if !name_use.may_be_member && !is_constructor(decl) => false,
            Kind::Field | Kind::Variable if name_use.is_call => self.may_be_called(decl),
            Kind::Enumerator => !name_use.is_call && (name_use.form != NameUseForm::Member || is_member(decl)),
            _ => name_use.form != NameUseForm::Member || is_member(decl),
        }
    }

    /// Whether a variable may hold a function. It does not if its type is a number or a pointer to one.
    fn may_be_called(&self, decl: Decl<'a>) -> bool {
        let text = self.session.text(decl.document);
        let last_word = decl.symbol.declared_type.of(text).rsplit([' ', ':']).next().unwrap_or_default();
        let is_number =
            matches!(last_word, "bool" | "char" | "short" | "int" | "long" | "unsigned" | "float" | "double")
                || library::arithmetic_typedef(last_word).is_some();
        !is_number || decl.symbol.signature.of(text).contains('(')
    }

    fn is_private_to_other_file(&self, name_use: &NameUse<'a>, decl: Decl<'a>) -> bool {
        let Decl { document, symbol } = decl;
        let is_plain_field = symbol.kind == Kind::Field && symbol.qualifier.is_empty();
        let is_file_local =
            has_internal_linkage(decl) || is_plain_field || matches!(symbol.kind, Kind::Macro | Kind::Enumerator);
        // A macro in a header names whatever is in scope where it is used.
        let is_in_shared_macro = name_use.form == NameUseForm::Unconstrained && !is_source_file(&self.origin.path);
        is_file_local && is_source_file(&document.path) && document.file != self.origin.file && !is_in_shared_macro
    }

    /// Whether the origin and the source file `other` may end up in one translation unit.
    fn is_compiled_with(&self, other: &'a Document) -> bool {
        self.includes_file(other, self.origin.file)
            || (includes_source(self.origin) && self.includes_file(self.origin, other.file))
            || is_sibling_fragment(self.origin, other)
    }

    /// Drops the candidates that `name_use` cannot mean, and puts the likeliest first.
    pub fn rank(&self, name_use: &NameUse<'a>, decls: &mut Vec<Decl<'a>>) {
        // Following the includes of every candidate would be slow, and it is rare for one source to include another.
        let is_out_of_sight = |decl: Decl<'a>| {
            self.is_private_to_other_file(name_use, decl)
                && is_source_file(&self.origin.path)
                && !(includes_source(decl.document) || includes_source(self.origin))
                && !is_sibling_fragment(self.origin, decl.document)
        };
        decls.retain(|&decl| !is_out_of_sight(decl) && self.fits(name_use, decl));
        if decls.len() < 2 {
            return;
        }
        self.with_include_closure(self.origin, |closure| _ = closure.all(self.session, Reach::Unlikely));
        let missing_bases = name_use.found.gaps.iter().filter_map(|gap| match gap {
            LookupGap::MissingBase(name) => Some(*name),
            _ => None,
        });
        let hints: Vec<&str> = missing_bases.chain(name_use.qualifier).collect();
        let likelihood = |decl: &Decl<'a>| {
            let Decl { document, symbol } = *decl;
            let owner = document.outline.scopes_outward(&symbol).next().map_or("", |(name, _)| name);
            let is_in_qualifier =
                document.outline.scopes_outward(&symbol).any(|(name, _)| Some(name) == name_use.qualifier);
            let is_misplaced = match name_use.form {
                NameUseForm::Member => !is_member(*decl),
                NameUseForm::Plain => is_member(*decl) && hints.is_empty(),
                NameUseForm::Unconstrained => false,
            };
            let has_wrong_kind = name_use.arguments.is_some() != symbol.kind.is_callable()
                && matches!(
                    symbol.kind,
                    Kind::Function | Kind::Method | Kind::Field | Kind::Variable | Kind::Enumerator
                );
            let is_visible = self.with_include_closure(self.origin, |closure| closure.get(document.file).is_some());
            // A generated base class usually ends with the name of the class that it extends.
            let likeness = hints.iter().map(|hint| shared_ending(hint, owner)).max();
            ((is_misplaced, !is_visible, !is_in_qualifier, is_test(&document.path), has_wrong_kind), Reverse(likeness))
        };
        decls.sort_by_cached_key(likelihood);
        if let Some(count) = name_use.arguments {
            let likeliest = decls.len().min(MAX_SIGNATURES_READ);
            decls[..likeliest].sort_by_cached_key(|decl| (likelihood(decl).0, !self.may_take(*decl, count)));
        }
    }

    fn may_take(&self, function: Decl<'a>, count: usize) -> bool {
        let code = self.signature(function);
        let Some(open) = code.own_parameter_list() else { return true };
        let parameters = code.parameters(open);
        let is_out_of_line = function.symbol.role == Role::Definition && !function.symbol.qualifier.is_empty();
        parameters.get(count).map_or(parameters.len() == count, |next| next.default.is_some() || is_out_of_line)
            || parameters.iter().any(|parameter| parameter.declarator.is_pack)
    }
}

fn is_member(decl: Decl) -> bool {
    matches!(decl.symbol.kind, Kind::Field | Kind::Method)
        || decl.parent().is_some_and(|parent| parent.symbol.kind.is_type())
}

fn is_constructor(decl: Decl) -> bool {
    decl.document.outline.scopes_outward(&decl.symbol).next().is_some_and(|(owner, _)| owner == decl.symbol.name)
}

pub(super) fn includes_source(document: &Document) -> bool {
    document.outline.imports().any(|import| is_source_file(import.path.as_bytes()))
}

/// Whether `user` and `owner` may both be included by a third source file. That is assumed if they are in the same
/// folder and `user` includes nothing itself.
fn is_sibling_fragment(user: &Document, owner: &Document) -> bool {
    let folder = |path: &[u8]| path.iter().rposition(|&byte| byte == b'/').map(|slash| path[..slash].to_vec());
    user.outline.imports().next().is_none() && folder(&user.path) == folder(&owner.path)
}

/// How many words two camel-case names have in common at their ends.
fn shared_ending(left: &str, right: &str) -> usize {
    let shared = left.bytes().rev().zip(right.bytes().rev()).take_while(|(left, right)| left == right);
    shared.filter(|(byte, _)| byte.is_ascii_uppercase()).count()
}
