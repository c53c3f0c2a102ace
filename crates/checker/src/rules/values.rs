//! The flow of values, read from the shape of the tree.

use symtrail_ast::{Field, Modifiers, Node, NodeKind, Operator};
use symtrail_frontend::{Access, Destination, Site, ValueRules};
use symtrail_outline::{Kind, Span, Symbol};

use super::shorthand;
use crate::Checker;
use crate::names::{Found, FoundExt, call_of, named_by};
use crate::types::{Form, TyExt};

impl<'a> ValueRules for Checker<'a> {
    fn access(&self, name: Span, site: Option<Site>) -> Access {
        let Some((word, holder)) = self.word(name).and_then(|word| Some((word, word.parent()?))) else {
            return Access::Read;
        };
        let written_if = |is_written| if is_written { Access::Write } else { Access::Read };
        let is_field =
            || site.and_then(|it| self.node_at(it)).is_some_and(|it| !it.is(Kind::Variable) && !it.is(Kind::Parameter));
        match (word.field(), holder.kind()) {
            (Field::Name, NodeKind::Declaration(_)) => {
                let operator = Access::by_operator(text_after(word));
                let is_given = holder.value().is_some() || holder.has(Modifiers::IN_PATTERN | Modifiers::PROPERTY);
                return operator.unwrap_or_else(|| written_if(is_given || is_assigned(holder)));
            }
            (Field::Name, NodeKind::Entry) => return written_if(!holder.has(Modifiers::IN_PATTERN)),
            _ if shorthand(word).is_some_and(|it| !it.has(Modifiers::IN_PATTERN)) => return written_if(is_field()),
            _ => {}
        }
        let (whole, conventions) = (named_by(word), self.conventions(word));
        let is_part = |it: &Node| match it.kind() {
            NodeKind::Member => {
                conventions.has_value_types && it.parent_if(NodeKind::Call).is_none_or(|_| it.field() != Field::Value)
            }
            kind => kind == NodeKind::Index,
        };
        let parts =
            std::iter::successors(Some(whole), |it| it.parent().filter(|_| it.field() == Field::Value).filter(is_part));
        let operand = parts.last().unwrap_or(whole);
        let before = Span::new(0, operand.span().start).of(word.file.text());
        let is_exposed = || {
            let unary = operand.parent().filter(|it| it.kind() == NodeKind::Unary(Operator::Same));
            unary.zip(conventions.address_operator).is_some_and(|(unary, operator)| unary.text().starts_with(operator))
        };
        let is_dereferenced =
            before.ends_with('*') && operand.parent().is_some_and(|it| matches!(it.kind(), NodeKind::Unary(_)));
        let access = match Access::by_operator(text_after(operand)) {
            Some(_) if is_dereferenced => Access::Exposure,
            Some(access) => access,
            None if is_assigned(operand) => Access::Write,
            None if before.ends_with("++") || before.ends_with("--") => Access::Update,
            None if is_exposed() => Access::Exposure,
            None => Access::Read,
        };
        // The part may lie behind a pointer.
        if operand == whole || access == Access::Read { access } else { Access::Exposure }
    }

    fn destination(&self, name: Span) -> Destination {
        let Some(word) = self.word(name).filter(|it| it.field() != Field::Name || named_by(*it) != *it) else {
            return Destination::default();
        };
        if call_of(word).is_some() {
            return Destination::called();
        }
        let mut value = named_by(word);
        while let Some(holder) = value.parent() {
            let is_value = value.field() == Field::Value;
            let stored_in = |found: Found<'a>| Destination::stored_in(self.resolution(&found));
            match holder.kind() {
                NodeKind::Call if is_value => return Destination::called(),
                NodeKind::Call | NodeKind::New | NodeKind::MacroCall | NodeKind::Return => {
                    return Destination::passed_on();
                }
                NodeKind::Entry if is_value && holder.child(Field::Key).is_none() => {
                    let found = self.key_or_own(holder);
                    let is_argument = found.first().is_some_and(|it| it.decl.is(Kind::Parameter));
                    return if is_argument { Destination::passed_on() } else { stored_in(found) };
                }
                NodeKind::Record if let Some(field) = self.positional_field(value) => {
                    return stored_in(Found::nodes([field]));
                }
                // An import under the same name hands it to nobody.
                NodeKind::Declaration(Kind::Alias) if holder.child(Field::Name).is_none() => {
                    return Destination::default();
                }
                NodeKind::Declaration(_) if is_value && !holder.is_function() => {
                    return stored_in(holder.name_node().map(|it| self.meaning(it)).unwrap_or_default());
                }
                NodeKind::Assign | NodeKind::Let if is_value => {
                    let target = holder
                        .all(Field::Pattern)
                        .nth(value.earlier_siblings().filter(|it| it.field() == Field::Value).count());
                    return stored_in(target.and_then(Node::name_node).map(|it| self.meaning(it)).unwrap_or_default());
                }
                NodeKind::Tuple
                    if holder.field() == Field::Value
                        && let Some(targets) = holder.parent().and_then(|it| it.child(Field::Pattern)) =>
                {
                    let target = targets.children().nth(value.earlier_siblings().count());
                    return stored_in(target.and_then(Node::name_node).map(|it| self.meaning(it)).unwrap_or_default());
                }
                // An array or a map stands for its elements.
                NodeKind::Record | NodeKind::Collection(_) if value.field() == Field::Argument => {}
                NodeKind::Entry | NodeKind::Index | NodeKind::Apply | NodeKind::Cast | NodeKind::Satisfies
                    if is_value => {}
                NodeKind::Unary(Operator::Same | Operator::NonNull)
                | NodeKind::Binary(Operator::Or | Operator::Coalesce) => {}
                NodeKind::If if value.field() != Field::Condition => {}
                NodeKind::Block if is_value => {}
                _ => break,
            }
            value = holder;
        }
        Destination::default()
    }

    fn assigned_value(&self, name: Span) -> Option<Span> {
        let word = self.word(name)?;
        if shorthand(word).is_some() {
            return Some(name);
        }
        let is_target =
            |it: &Node| matches!(it.kind(), NodeKind::Index | NodeKind::Member | NodeKind::Path | NodeKind::Tuple);
        let holder = word.ancestors().find(|it| !(is_target(it) || (it.declares().is_some() && is_assigned(*it))))?;
        let is_giving =
            matches!(holder.kind(), NodeKind::Assign | NodeKind::Let | NodeKind::Entry | NodeKind::Declaration(_));
        let mut values = holder.all(Field::Value).filter(|_| is_giving).map(Node::span);
        let first = values.next()?;
        Some(Span::new(first.start, values.next_back().unwrap_or(first).end))
    }

    fn positional_values(&self, field: Site) -> Vec<Span> {
        let Some((field, root)) = self.node_at(field).zip(self.root(self.origin.file)) else { return Vec::new() };
        let values =
            root.descendants().filter(|it| it.field() == Field::Argument && it.parent_if(NodeKind::Record).is_some());
        values.filter(|&value| self.afresh().positional_field(value) == Some(field)).map(Node::span).collect()
    }

    fn positional_types(&self, field: &Symbol) -> Vec<String> {
        let owner =
            self.origin.outline.ancestors(field).next().filter(|_| self.dialect.conventions().has_positional_records);
        Vec::from_iter(owner.map(|owner| owner.name.to_owned()))
    }

    fn may_hold_function(&self, site: Site) -> bool {
        let Some(declaration) = self.afresh().node_at(site) else { return true };
        let ty = self.value_type(&Found::nodes([declaration]));
        let mut pending = vec![&ty];
        while let Some(part) = pending.pop() {
            match part.form() {
                Form::Compound(_, parts) => pending.extend(parts.iter()),
                Form::Class(class)
                    if matches!(class.decl.declares(), Some(Kind::Class | Kind::Struct | Kind::Enum)) =>
                {
                    pending.extend(part.arguments());
                }
                Form::External(name, arguments) if !is_like_function(name) => pending.extend(arguments),
                Form::Literal(..) => {}
                _ => return true,
            }
        }
        false
    }

    fn is_dispatched(&self, name: Span) -> bool {
        let Some(named) = self.word(name).map(named_by) else { return true };
        named.value().filter(|_| matches!(named.kind(), NodeKind::Member | NodeKind::Path)).is_none_or(|object| {
            let is_super = |it: Node| it.kind() == NodeKind::Super || it.text() == "super";
            let is_class = || {
                object.name_node().is_some_and(|it| self.meaning(it).first().is_some_and(|it| it.decl.is(Kind::Class)))
            };
            !(is_super(object)
                || (object.kind() == NodeKind::Call && object.value().is_some_and(is_super))
                || is_class())
        })
    }
}

impl<'a> Checker<'a> {
    /// The field that takes `value`, if that is in a record which lists the values of a struct in order.
    fn positional_field(&self, value: Node<'a>) -> Option<Node<'a>> {
        let is_positional = self.conventions(value).has_positional_records && value.kind() != NodeKind::Entry;
        let record = value.parent_if(NodeKind::Record).filter(|_| is_positional && value.field() == Field::Argument)?;
        let class = self.record_type(record).class().filter(|&it| it.is(Kind::Struct) && !self.is_library(it))?;
        let mut fields: Vec<Node> =
            class.members().into_iter().filter(|it| it.is(Kind::Field)).chain(class.bases()).collect();
        fields.sort_by_key(|field| field.span().start);
        fields.get(value.earlier_siblings().filter(|it| it.field() == Field::Argument).count()).copied()
    }
}

fn text_after(node: Node<'_>) -> &str {
    let rest = &node.file.text()[node.span().end as usize..];
    // An operator on a later line belongs to another statement in most languages.
    if rest.trim_start_matches([' ', '\t']).starts_with('\n') { "" } else { rest }
}

/// Whether `node` is the target of an assignment or a loop, or one of several.
fn is_assigned(node: Node) -> bool {
    let is_list =
        |it: &Node| matches!(it.kind(), NodeKind::Tuple | NodeKind::Collection(_) | NodeKind::Unary(Operator::Spread));
    let target = std::iter::successors(Some(node), |it| it.parent().filter(is_list)).last().unwrap_or(node);
    let gives_value =
        |it: Node| matches!(it.kind(), NodeKind::Assign | NodeKind::Let | NodeKind::For) && it.value().is_some();
    target.field() == Field::Pattern && target.parent().is_some_and(gives_value)
}

/// Whether a library's type that the model lacks may be a function's, as `Callable` and `HandlerFunc` are.
fn is_like_function(name: &str) -> bool {
    name.is_empty()
        || ["Fn", "Func", "Call", "Action", "Handler", "Predicate", "Closure", "Proc"]
            .iter()
            .any(|it| name.contains(it))
}
