//! What a base in the head of a class refers to, for the questions about subtypes.

use symtrail_frontend::{Certainty, Resolution, Site};
use symtrail_outline::Kind;
use symtrail_sema::{Ancestry, Budgeted, Hierarchy};

use super::evaluator::CEvaluator;
use super::model::{Decl, Instance, LookupKind, Qualified, Referent, Type, TypeKind};

impl<'a> CEvaluator<'a> {
    /// The classes that `class` derives from through its base at `index`. The one that is written there comes last.
    pub fn resolve_base(&self, class: Decl<'a>, index: usize) -> Resolution {
        let class = Instance::plain(class);
        let base = match class.decl.symbol.kind {
            Kind::Type => self.declared_type(&class),
            _ => self.direct_bases(&class).get(index).map(|base| base.resolved.clone()).unwrap_or_default(),
        };
        let TypeKind::Declared(Instance { decl, .. }) = base.kind else {
            let is_no_class = matches!(base.kind, TypeKind::Primitive(_)) || self.is_dependent_base(&class, index);
            return if is_no_class { Resolution::new(Vec::new(), Certainty::Settled) } else { Resolution::unknown() };
        };
        let mut sites = Vec::new();
        self.add_inherited_arguments(&base, &mut sites);
        // A class that derives from a specialization is also listed as deriving from the template.
        let siblings =
            Decl::all_named(decl.document, decl.symbol.name).filter(|other| other.symbol.parent == decl.symbol.parent);
        sites.extend(siblings.chain([decl]).map(|sibling| sibling.site()));
        Resolution::new(sites, if base.is_guess { Certainty::Guess } else { Certainty::Settled })
    }

    /// Adds `Pot` for `Lidded<Pot>`, if that template derives from its parameter.
    fn add_inherited_arguments(&self, base: &Type<'a>, sites: &mut Vec<Site>) {
        for argument in base.arguments().iter().filter(|argument| argument.pointers() == 0 && !argument.is_guess) {
            if let TypeKind::Declared(class) = &argument.kind
                && matches!(self.find_ancestor(base, argument), Ancestry::Inherits { .. })
            {
                sites.push(class.decl.site());
                self.bounded(|| self.add_inherited_arguments(argument, sites));
            }
        }
    }

    /// Whether the base is a template parameter or a member of one, and so is no class of that name.
    fn is_dependent_base(&self, class: &Instance<'a>, index: usize) -> bool {
        let context = self.signature_context(class);
        let (code, symbol) = (&context.code, class.decl.symbol);
        let written = match symbol.kind {
            Kind::Type => Some(code.tokens_in(symbol.declared_type)),
            _ => code.bases(code.index_at(symbol.offset)).into_iter().nth(index),
        };
        let first = written.map(|tokens| tokens.start + usize::from(code.word(tokens.start) == "typename"));
        first.is_some_and(|first| {
            matches!(self.unqualified(&context, first, LookupKind::Type).referents.first(), Some(Referent::Local(_)))
        })
    }
}
