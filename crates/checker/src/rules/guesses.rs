//! Which symbols of its spelling a name may mean, when it could not be followed.

use std::cmp::Reverse;

use symtrail_ast::{Field, Modifiers, Node, NodeKind, Operator};
use symtrail_frontend::{Site, What};
use symtrail_outline::{Kind, Span};
use symtrail_sema::Referent;

use crate::Checker;
use crate::names::{FoundExt, Want, call_of, named_by};

impl<'a> Checker<'a> {
    pub(super) fn rank(&self, name: Span, candidates: &mut Vec<Site>) {
        let Some(word) = self.word(name) else { return };
        candidates.retain(|&site| self.suits(word, site));
        let named = named_by(word);
        let receiver = named.value().map_or("", Node::name).trim_matches('_').replace('_', "").to_lowercase();
        let text = word.file.text();
        // A variable tends to be named after its class, and a file to name the types whose members it uses.
        let evidence = |site| {
            let Some((document, symbol)) = self.session.symbol(site) else { return (false, false) };
            let owner = document.outline.scopes_outward(&symbol).next().map_or("", |(name, _)| name);
            (receiver.len() > 2 && owner.to_lowercase().contains(&receiver), !owner.is_empty() && text.contains(owner))
        };
        if named != word && self.is_common_member(word) {
            let is_external = self.meaning(word).referents.iter().any(|it| matches!(it, Referent::External { .. }));
            candidates.retain(|&site| matches!(evidence(site), (true, _)) || (evidence(site).1 && !is_external));
        }
        candidates.sort_by_cached_key(|&site| {
            let Some((_, symbol)) = self.session.symbol(site) else { return Default::default() };
            let is_misplaced = (named != word) != matches!(symbol.kind, Kind::Method | Kind::Field | Kind::Enumerator);
            let is_miscalled = call_of(word).is_some() != (symbol.kind.is_callable() || symbol.kind.is_type());
            (is_misplaced, is_miscalled, Reverse(evidence(site)))
        });
    }

    /// Whether the place of `word` allows something of the kind that is at `site`.
    pub(super) fn suits(&self, word: Node<'a>, site: Site) -> bool {
        let (conventions, named, want) = (self.conventions(word), named_by(word), Want::of(word, self));
        let is_key = word.parent().is_some_and(|it| it.kind() == NodeKind::Entry && word.field() == Field::Name);
        let is_argument = is_key && word.parent().is_some_and(|it| it.parent_if(NodeKind::Record).is_none());
        let kind = match (site.what, self.session.symbol(site)) {
            (What::Local { .. }, _) if word.file.tree.is_partial() && site.file == self.origin.file => return true,
            (What::Local { kind, .. }, _) => {
                return kind == Kind::Parameter && is_argument && self.may_call_owner(word, site);
            }
            (_, Some((_, symbol))) => symbol.kind,
            (What::Made(_), _) => Kind::Field,
            _ => return true,
        };
        let is_member = matches!(kind, Kind::Field | Kind::Method);
        match want {
            // Only a class takes the names of fields for arguments.
            _ if is_argument && conventions.classes_are_called => {
                let callee = word.ancestors().nth(1).and_then(Node::value).map_or("", Node::name);
                kind == Kind::Field && (callee.starts_with(char::is_uppercase) || matches!(callee, "cls" | "replace"))
            }
            _ if is_key => {
                kind == Kind::Field || (kind == Kind::Method && (conventions.is_structural || !conventions.is_dynamic))
            }
            Want::Any | Want::Module => true,
            Want::Macro => matches!(kind, Kind::Macro | Kind::Function),
            Want::Type => kind.is_type() || matches!(kind, Kind::Module | Kind::Namespace | Kind::Enumerator),
            Want::Field => kind == Kind::Field,
            _ if kind == Kind::Macro => false,
            _ if conventions.calls_mean_methods && kind.is_callable() != (want == Want::Call) => false,
            _ if named == word && word.kind() == NodeKind::Name => {
                !is_member || conventions.has_implicit_this || word.file.tree.is_partial()
            }
            Want::Call if conventions.dots_mean_fields && named.kind() == NodeKind::Member => kind == Kind::Method,
            _ if conventions.dots_mean_fields => kind != Kind::Field,
            _ => true,
        }
    }

    /// Whether the call that `key` is an argument of may be one of the function with the parameter at `site`.
    fn may_call_owner(&self, key: Node<'a>, site: Site) -> bool {
        let callee = key.ancestors().nth(1).and_then(Node::value).and_then(Node::name_node);
        let function = self.node_at(site).and_then(Node::owner);
        let Some((callee, function)) = callee.zip(function) else { return true };
        // A namesake may be overridden by that function, and a constructor is called by the name of any subclass.
        let found = self.meaning(callee);
        let is_other = found.first().is_some_and(|it| it.decl.is_function() && it.decl.name() != function.name());
        let is_method = callee.field() == Field::Name && found.is_empty() && !function.name().starts_with("__");
        if is_method { callee.text() == function.name() } else { found.is_doubtful() || !is_other }
    }

    /// Whether the function at `site` can take as many arguments as the call of `word` has. Only a compiled language
    /// guarantees that.
    pub(super) fn takes_arguments(&self, word: Node<'a>, site: Site) -> bool {
        let call = call_of(word).filter(|it| it.kind() == NodeKind::Call && !self.conventions(word).is_dynamic);
        let Some((call, function)) =
            call.and_then(|call| Some((call, self.node_at(site).filter(|it| it.is_function())?)))
        else {
            return true;
        };
        let is_spread = |it: Node| matches!(it.kind(), NodeKind::Unary(Operator::Spread) | NodeKind::Call);
        let (given, parameters) = (call.all(Field::Argument).count(), self.positional_parameters(function));
        let is_flexible =
            parameters.clone().any(|it| it.has(Modifiers::REST | Modifiers::OPTIONAL) || it.value().is_some());
        let with_receiver = named_by(word).kind() == NodeKind::Path && given == parameters.clone().count() + 1;
        is_flexible
            || with_receiver
            || given == parameters.count()
            || (given == 1 && call.all(Field::Argument).all(is_spread))
    }
}
