//! What a C++ class declares and inherits from. `symtrail_sema` uses that to search its bases.

use std::rc::Rc;

use symtrail_outline::{Flags, Kind, Role, base_name};
use symtrail_sema::{BaseType, Budgeted, Hierarchy, LookupGap};

use super::evaluator::CEvaluator;
use super::library;
use super::model::{CodeContext, Cpp, Decl, Instance, LookupKind, LookupResult, Referent, SpecialType, Type, TypeKind};
use super::namespaces::LookupPoint;
use crate::cpp::outline::CppTokenKind::Mark;
use crate::cpp::outline::has_cpp_keywords;

impl<'a> Hierarchy<Cpp<'a>> for CEvaluator<'a> {
    type Filter = LookupKind;

    fn direct_bases(&self, class: &Instance<'a>) -> Rc<[BaseType<Cpp<'a>>]> {
        let symbol = class.decl.symbol;
        if symbol.base_list.is_empty() {
            return Rc::default();
        }
        self.memoized(&self.bases, class.id(), || {
            let context = self.signature_context(class);
            let written = context.code.bases(context.code.index_at(symbol.offset));
            let types = written.into_iter().map(|base| self.written_type(&context, base));
            // A template that derives from itself stops only at a specialization. If its base is a guess, that
            // specialization would never be found.
            let is_endless =
                |base: &Type<'a>| base.is_guess && base.has_constructor_of(&Type::from(class.clone())) == Some(true);
            let types = types
                .map(|base| if is_endless(&base) { Type::default() } else { base })
                .chain(std::iter::repeat_with(Type::default));
            let bases = types.zip(symbol.bases().map(base_name));
            let base_type = |(base, name): (Type<'a>, &'a str)| BaseType {
                name,
                resolved: self.base_of_generated(&base, class.decl, name).unwrap_or(base),
            };
            bases.map(base_type).collect()
        })
    }

    fn own_members(&self, class: &Instance<'a>, name: &'a str, want: LookupKind) -> Option<LookupResult<'a>> {
        let Decl { document, symbol } = class.decl;
        // The injected class name: inside a class, its own name means the class with its template arguments.
        if name == symbol.name && symbol.is_named() && has_cpp_keywords(document.language) {
            return Some(LookupResult::one(Referent::Declared(class.clone())));
        }
        if symbol.role == Role::Declaration {
            return Some(LookupResult { gaps: vec![LookupGap::MissingBase(symbol.name)], ..LookupResult::default() });
        }
        let mut wanted: Vec<Decl> =
            declared_members(class.decl, name).filter(|decl| want.accepts(decl.symbol.kind)).collect();
        self.sort_arms(&mut wanted);
        let own = LookupResult::decls(wanted, &class.substitution);
        if !own.is_empty() {
            return Some(self.through_using(own, want).guess_if(class.substitution.is_provisional(class.decl.id())));
        }
        self.made_in_class(class, name, want)
    }

    fn may_inherit_external(&self, base: &Type<'a>, name: &'a str) -> bool {
        library::member(base, name).is_known()
    }
}

impl<'a> CEvaluator<'a> {
    /// The member `name` of `owner`, however many pointers lead to it.
    pub fn member(&self, owner: &Type<'a>, name: &'a str, want: LookupKind) -> LookupResult<'a> {
        if let TypeKind::Special(SpecialType::LocalClass(context, brace)) = &owner.kind {
            return self.member_of_local_class(context, *brace, name, want).guess_if(owner.is_guess);
        }
        let mut found = self.find_member(owner, name, want);
        // A name that two bases declare is an error in C++, so once one base has it, the others do not matter.
        if !found.is_empty() {
            found.gaps.clear();
        }
        found
    }

    fn member_of_local_class(
        &self,
        context: &CodeContext<'a>,
        brace: usize,
        name: &'a str,
        want: LookupKind,
    ) -> LookupResult<'a> {
        let own = local_member(context, brace, name, want);
        if !own.is_empty() {
            return own;
        }
        let code = &context.code;
        let head = (0..brace).rev().take_while(|&at| !matches!(code.kind(at), Mark(b';' | b'{' | b'}'))).last();
        let bases = head.map(|head| code.bases(head)).unwrap_or_default().into_iter();
        let mut results = bases.map(|base| self.bounded(|| self.member(&self.written_type(context, base), name, want)));
        results.find(|found| found.instances().next().is_some()).unwrap_or(own)
    }

    /// The member `name` after `.` or `->`. If every base in the project was searched in vain, a library's has it.
    pub fn member_of_object(&self, object: &Type<'a>, name: &'a str) -> LookupResult<'a> {
        let found = self.member(object, name, LookupKind::Any);
        let owner = (found.is_empty() && found.gaps.is_empty()).then(|| self.external_base(object)).flatten();
        owner.map_or(found, |owner| {
            LookupResult::one(Referent::External { owner: Some(owner), name }).guess_if(object.is_guess)
        })
    }

    fn external_base(&self, class: &Type<'a>) -> Option<Type<'a>> {
        match &class.kind {
            TypeKind::External(..) => Some(class.clone()),
            TypeKind::Declared(class) => {
                self.direct_bases(class).iter().find_map(|base| self.bounded(|| self.external_base(&base.resolved)))
            }
            _ => None,
        }
    }

    /// A tree that was never built lacks the classes that its build generates. For such a base, this gives the class
    /// that it would extend.
    fn base_of_generated(&self, base: &Type<'a>, class: Decl<'a>, name: &'a str) -> Option<Type<'a>> {
        let generated =
            self.session.languages.base_of_generated(name).filter(|_| !matches!(base.kind, TypeKind::Declared(_)))?;
        let lookup_point = LookupPoint { document: class.document, offset: class.symbol.offset };
        Some(self.type_of_found(
            &self.in_namespace(lookup_point, generated.namespace, generated.name, LookupKind::Type),
            None,
        ))
    }

    /// The definition of the class that `decl` declares, and whether it is a guess among several files.
    pub fn class_definition(&self, decl: Decl<'a>) -> (Decl<'a>, bool) {
        if decl.symbol.role == Role::Definition {
            return (decl, false);
        }
        match self.type_definitions(decl)[..] {
            [] => (decl, false),
            [first, ref others @ ..] => (first, others.iter().any(|other| other.document.file != first.document.file)),
        }
    }
}

/// The members called `name` that `class` itself declares, those of its anonymous unions and plain enums included.
pub(super) fn declared_members<'a>(class: Decl<'a>, name: &str) -> impl Iterator<Item = Decl<'a>> {
    Decl::all_named(class.document, name).filter(move |decl| {
        let mut around = class.document.outline.ancestors(&decl.symbol);
        let holder = around.find(|scope| scope.id == class.symbol.id || !scope.flags.contains(Flags::TRANSPARENT));
        let is_specialized_type = decl.symbol.kind.is_type() && decl.symbol.flags.contains(Flags::SPECIALIZATION);
        holder.is_some_and(|holder| holder.id == class.symbol.id)
            && decl.symbol.kind != Kind::Function
            && !is_specialized_type
    })
}

fn local_member<'a>(context: &CodeContext<'a>, brace: usize, name: &str, want: LookupKind) -> LookupResult<'a> {
    let members =
        context.code.locals.named(name).filter(|(_, local)| local.scope.start == brace + 1 && want.accepts(local.kind));
    let referents: Vec<Referent> = members.map(|(index, _)| Referent::Local((context.clone(), index))).collect();
    LookupResult { is_ambiguous: referents.len() > 1, referents, ..LookupResult::default() }
}
