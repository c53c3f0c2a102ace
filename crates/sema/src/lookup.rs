//! What looking a name up gives.

use crate::{Instance, Substitution, Type, TypeSystem};

/// One thing that a name can refer to.
#[derive(Clone)]
pub enum Referent<S: TypeSystem> {
    /// A declaration in the indexed code.
    Declared(Instance<S>),
    /// A name that a function declares for itself.
    Local(S::Local),
    /// A name that no source spells as a declaration, such as one that a macro makes. It comes with the place that
    /// generates it, and its type or result.
    Generated(S::Location, Type<S>),
    /// A name that is known to be declared outside the indexed code.
    External {
        /// The type that it is a member of, if it is a member.
        owner: Option<Type<S>>,
        /// The name itself.
        name: S::Name,
    },
}

/// Why a lookup could not search a place that may declare the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookupGap<Name> {
    /// The class that is written with this name was not found.
    MissingBase(Name),
    /// The import of this name could not be followed.
    MissingImport(Name),
    /// The manifest at this path could not be read, and may have said where an import leads.
    MalformedManifest(Name),
    /// The budget ran out.
    OverBudget,
}

/// What a name may refer to, and how far that can be trusted. The default is a lookup that found nothing.
#[derive(Clone)]
pub struct LookupResult<S: TypeSystem> {
    /// Best first. There are several for overloads, and for one thing that is declared more than once.
    pub referents: Vec<Referent<S>>,
    /// Whether a heuristic went into the result, so that the name may refer to something else altogether.
    pub is_guess: bool,
    /// Whether the referents are different things, of which only one is meant.
    pub is_ambiguous: bool,
    /// The places that could not be searched, and that come before the referents in the order of lookup.
    pub gaps: Vec<LookupGap<S::Name>>,
    /// The qualifiers of the object through which the name was reached, if the front end knows of one.
    pub receiver: Option<S::Qualifiers>,
}

impl<S: TypeSystem> Default for LookupResult<S> {
    fn default() -> Self {
        LookupResult { referents: Vec::new(), is_guess: false, is_ambiguous: false, gaps: Vec::new(), receiver: None }
    }
}

/// The three ways in which a lookup can end. Only the first two are complete answers.
pub enum Outcome<'r, S: TypeSystem> {
    /// The name refers to the result's referents, which are in the indexed code.
    Found,
    /// The name is known to be declared outside the indexed code.
    External {
        /// The type that it is a member of, if it is a member.
        owner: Option<&'r Type<S>>,
        /// The name itself.
        name: S::Name,
    },
    /// The name could not be followed. The result's referents are only candidates, and its gaps are the known reasons.
    Unresolved,
}

impl<S: TypeSystem> LookupResult<S> {
    /// A certain result with one referent.
    pub fn one(referent: Referent<S>) -> Self {
        LookupResult { referents: vec![referent], ..LookupResult::default() }
    }

    /// A certain result with each of `decls`, all under one substitution.
    pub fn decls(decls: impl IntoIterator<Item = S::Decl>, substitution: &Substitution<S>) -> Self {
        let referent = |decl| Referent::Declared(Instance { decl, substitution: substitution.clone() });
        LookupResult { referents: decls.into_iter().map(referent).collect(), ..LookupResult::default() }
    }

    /// How the lookup ended.
    pub fn outcome(&self) -> Outcome<'_, S> {
        match self.referents.first().filter(|_| !self.is_guess && self.gaps.is_empty()) {
            None => Outcome::Unresolved,
            Some(Referent::External { owner, name }) => Outcome::External { owner: owner.as_ref(), name: *name },
            Some(_) => Outcome::Found,
        }
    }

    /// Whether there is no referent, not even a guessed one.
    pub fn is_empty(&self) -> bool {
        self.referents.is_empty()
    }

    /// Marks the result as a guess if `is_guess`. A guess never becomes certain again.
    pub fn guess_if(self, is_guess: bool) -> Self {
        LookupResult { is_guess: self.is_guess || is_guess, ..self }
    }

    /// The referents that are declarations in the indexed code.
    pub fn instances(&self) -> impl Iterator<Item = &Instance<S>> {
        self.referents.iter().filter_map(|referent| match referent {
            Referent::Declared(instance) => Some(instance),
            _ => None,
        })
    }
}
