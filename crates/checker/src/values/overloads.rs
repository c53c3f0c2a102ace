//! Choosing between overloads.

use std::cmp::Reverse;
use std::rc::Rc;

use symtrail_ast::{Builtin, Field, Modifiers, Node, NodeKind, Operator};

use crate::Checker;
use crate::types::{Bound, Fit, Ty, worst};

/// The overloads that a call may take.
#[derive(Default)]
pub struct Selection<'a> {
    /// Best first. There are none if the callee is not known, or if none can take the arguments.
    pub signatures: Vec<Bound<'a>>,
    /// Whether the first is the one.
    pub is_sure: bool,
}

pub(crate) struct Candidate<'a> {
    signature: Bound<'a>,
    /// What it wants of each argument.
    wanted: Vec<Ty<'a>>,
    fit: Fit,
    /// How many arguments fit without doubt.
    certain: usize,
    /// For each argument, whether it has the very type that is wanted.
    exact: Vec<bool>,
    /// Whether some arguments go into an array of the rest.
    is_variadic: bool,
}

impl Candidate<'_> {
    /// Overloads are tried as they are, then with conversions, and only then as variadic.
    fn phase(&self) -> (bool, bool) {
        (self.is_variadic, self.fit == Fit::Converted)
    }
}

impl<'a> Checker<'a> {
    /// The overloads that `call` may take.
    pub fn select(&self, call: Node<'a>) -> Rc<Selection<'a>> {
        self.remember(&self.memo.selections, call.id(), || {
            let callee = match call.value() {
                Some(object)
                    if matches!(object.kind(), NodeKind::This | NodeKind::Super) && !object.has(Modifiers::STATIC) =>
                {
                    crate::types::TyExt::meta(self.type_of(object))
                }
                _ => self.type_at(call, Field::Value),
            };
            Rc::new(self.choose(call, self.signatures(&callee, call.kind() == NodeKind::New)))
        })
    }

    pub(crate) fn choose(&self, call: Node<'a>, signatures: Vec<Bound<'a>>) -> Selection<'a> {
        let has_overloads = self.conventions(call).has_overloads;
        if signatures.len() == 1 && !has_overloads {
            return Selection { signatures, is_sure: true };
        }
        let mut candidates: Vec<Candidate> = signatures.iter().filter_map(|it| self.by_count(call, it)).collect();
        if candidates.len() > 1 || (has_overloads && self.may_call_library(call)) {
            candidates.iter_mut().for_each(|candidate| self.match_types(call, candidate));
            candidates.retain(|it| it.fit != Fit::No);
        } else if let [only] = &mut candidates[..] {
            only.fit = Fit::Yes;
        }
        if candidates.is_empty() {
            let is_ours = !has_overloads || !self.may_call_library(call);
            return Selection { signatures: if is_ours { signatures } else { Vec::new() }, is_sure: false };
        }
        let is_sure = if has_overloads {
            self.put_most_specific_first(&mut candidates)
        } else {
            // The first that fits is the one. One that only may fit gives way to it, unless an argument is unknown.
            let is_blind = call.all(Field::Argument).any(|it| !self.type_of(it).is_known());
            candidates.sort_by_key(|it| it.fit == Fit::Maybe && !is_blind);
            candidates.iter().all(|it| it.signature.decl.owner() == candidates[0].signature.decl.owner())
                || candidates[0].fit != Fit::Maybe
                || self.conventions(call).is_dynamic
        };
        Selection { signatures: candidates.into_iter().map(|it| it.signature).collect(), is_sure }
    }

    /// Whether the callee's class has a base from a library, which may have further overloads.
    fn may_call_library(&self, call: Node<'a>) -> bool {
        let word = call.value().and_then(Node::name_node).filter(|_| call.kind() == NodeKind::Call);
        word.is_some_and(|word| {
            self.meaning(word).referents.iter().any(|it| matches!(it, symtrail_sema::Referent::External { .. }))
        })
    }

    /// `signature` as a candidate, if it takes as many arguments as `call` has.
    pub(crate) fn by_count(&self, call: Node<'a>, signature: &Bound<'a>) -> Option<Candidate<'a>> {
        let wanted = self.bound_arguments(call, signature).into_iter().map(|it| it.1).collect::<Option<Vec<Ty>>>()?;
        let parameters = || self.positional_parameters(signature.decl);
        let required =
            parameters().filter(|it| !it.has(Modifiers::REST | Modifiers::OPTIONAL) && it.value().is_none()).count();
        let has_spread = call.all(Field::Argument).any(|it| it.kind() == NodeKind::Unary(Operator::Spread));
        let is_variadic = parameters().any(|it| it.has(Modifiers::REST));
        (has_spread || wanted.len() >= required).then(|| Candidate {
            signature: signature.clone(),
            wanted,
            fit: Fit::Maybe,
            certain: 0,
            exact: Vec::new(),
            is_variadic,
        })
    }

    fn match_types(&self, call: Node<'a>, candidate: &mut Candidate<'a>) {
        let actual: Vec<Ty> = call.all(Field::Argument).map(|it| self.argument_type(it)).collect();
        let is_one_for_each = self.positional_parameters(candidate.signature.decl).count() == actual.len();
        if let (Some(last), Some(element)) = (actual.last(), candidate.wanted.last_mut())
            && candidate.is_variadic
            && is_one_for_each
            && !self.conventions(call).is_dynamic
        {
            // An array may be passed for the rest.
            let array = self.builtin(call, Builtin::Array, vec![element.clone()]);
            if self.fit(last, &array) == Fit::Yes {
                (*element, candidate.is_variadic) = (array, false);
            }
        }
        let each = actual.iter().zip(&candidate.wanted).map(|(actual, wanted)| {
            self.fit(actual, self.bound_for_receiver(&candidate.signature, wanted).as_ref().unwrap_or(wanted))
        });
        let fits: Vec<Fit> = each.collect();
        let is_exact =
            |(actual, wanted): (&Ty<'a>, &Ty<'a>)| self.widened(actual).has_constructor_of(wanted) == Some(true);
        candidate.exact = actual.iter().zip(&candidate.wanted).map(is_exact).collect();
        candidate.certain = fits.iter().filter(|&&fit| fit != Fit::Maybe).count();
        candidate.fit = worst(fits.into_iter());
    }

    /// Says whether the one that it puts first is certain.
    fn put_most_specific_first(&self, candidates: &mut Vec<Candidate<'a>>) -> bool {
        candidates.sort_by_key(|it| (it.is_variadic, it.fit == Fit::Maybe, it.phase(), Reverse(it.certain)));
        let is_as_specific =
            |left: &Candidate<'a>, right: &Candidate<'a>| {
                let each = left.wanted.iter().zip(&right.wanted);
                worst(each.map(|(left, right)| {
                    if crate::types::TyExt::is_same(left, right) { Fit::Yes } else { self.fit(left, right) }
                })) == Fit::Yes
            };
        let mut best = 0;
        for (position, other) in candidates.iter().enumerate() {
            let current = &candidates[best];
            let is_rival =
                other.phase() == current.phase() && (other.certain == current.certain || current.fit == Fit::Maybe);
            if is_rival && is_as_specific(other, current) && !is_as_specific(current, other) {
                best = position;
            }
        }
        candidates[..=best].rotate_right(1);
        let chosen = candidates.remove(0);
        let may_be_as_specific = |other: &Candidate<'a>| {
            let mut each = other.wanted.iter().zip(&chosen.wanted).zip(&chosen.exact);
            each.all(|((other, own), &is_exact)| {
                if is_exact { other.has_constructor_of(own) != Some(false) } else { self.fit(other, own) != Fit::No }
            })
        };
        // One that is no more specific cannot win against one that surely fits. One that is the same is overridden.
        candidates.retain(|other| match (is_as_specific(&chosen, other), chosen.fit) {
            (true, Fit::Maybe) => !is_as_specific(other, &chosen),
            (true, _) => other.phase() < chosen.phase(),
            (false, Fit::Maybe) => true,
            (false, _) => other.fit == Fit::Maybe && (other.phase() < chosen.phase() || may_be_as_specific(other)),
        });
        candidates.insert(0, chosen);
        candidates.len() == 1
    }
}
