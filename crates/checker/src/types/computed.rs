//! Types that are computed from others: conditional, mapped, indexed and associated types.

use symtrail_ast::{Field, LiteralKind, Modifiers, Node, NodeKind, Operator, special_names};
use symtrail_outline::Kind;

use super::{Bound, Fit, Form, Shape, Special, Ty, TyExt, TypeBindings, Unifier};
use crate::Checker;
use crate::names::{Found, FoundExt, Want};

impl<'a> Checker<'a> {
    /// The value of a computed type. While its inputs are generic, that is the computation itself.
    pub(crate) fn computed(&self, computed: &Bound<'a>) -> Ty<'a> {
        let node = computed.decl;
        let inputs = [Field::Value, Field::Argument].map(|field| self.input(computed, field));
        if node.kind() == NodeKind::MappedType {
            return self.mapped(computed);
        }
        // A constant key of a generic object still waits, since the argument may have a narrower member.
        let is_open = |input: &Ty<'a>| match input.form() {
            Form::Computed(mapped) if mapped.decl.kind() == NodeKind::MappedType => {
                self.is_generic(&self.written_keys(mapped))
            }
            _ => self.is_generic(input),
        };
        if inputs.iter().any(is_open) || self.has_open_pattern(computed) {
            return Ty::special(Special::Computed(computed.clone()));
        }
        self.compute(computed, &inputs)
    }

    /// Whether a conditional type tests against a type parameter that has no argument yet, as in `{ kind: K }`.
    fn has_open_pattern(&self, computed: &Bound<'a>) -> bool {
        let is_open =
            |ty: &Ty<'a>| matches!(ty.form(), Form::Variable(it) if it.owner != computed.decl && it.position.is_some());
        let pattern = self.input(computed, Field::Base);
        let Form::Class(object) = pattern.form() else { return is_open(&pattern) };
        let mut members =
            object.decl.child(Field::Body).into_iter().flat_map(Node::children).filter(|it| it.is_variable());
        object.decl.name().is_empty()
            && members.any(|decl| is_open(&self.type_of_bound(&Bound { decl, ..object.clone() })))
    }

    fn input(&self, computed: &Bound<'a>, field: Field) -> Ty<'a> {
        let written = computed.decl.child(field).map(|it| self.written(it)).unwrap_or_default();
        self.substitute(&written, &computed.substitution)
    }

    fn compute(&self, computed: &Bound<'a>, [subject, key]: &[Ty<'a>; 2]) -> Ty<'a> {
        let node = computed.decl;
        match node.kind() {
            NodeKind::ConditionalType => self.conditional(computed, subject),
            NodeKind::Index => self.indexed(subject, key, node),
            NodeKind::Unary(_) => self.keys_of(subject),
            _ => self.type_named(&self.member(&subject.clone().meta(), node.name(), Want::Type), node, None),
        }
    }

    /// The type whose members `ty` is known to have. `at` is the code that asks, whose function may add bounds.
    pub fn apparent(&self, ty: &Ty<'a>, at: Option<Node<'a>>) -> Ty<'a> {
        let apparent = |ty: &Ty<'a>| self.step(|| self.apparent(ty, at));
        let bound = match ty.form() {
            Form::Variable(variable) => apparent(&self.bound_of(variable, at)),
            Form::Computed(computed) if computed.decl.kind() != NodeKind::MappedType => {
                let inputs = [Field::Value, Field::Argument].map(|field| apparent(&self.input(computed, field)));
                apparent(&self.step(|| self.compute(computed, &inputs)))
            }
            Form::Compound(Shape::Union, parts) if self.is_generic(ty) => Ty::union(parts.iter().map(apparent)),
            _ => return ty.clone(),
        };
        bound.guess_if(ty.is_guess)
    }

    fn conditional(&self, computed: &Bound<'a>, subject: &Ty<'a>) -> Ty<'a> {
        let (node, bindings) = (computed.decl, &computed.substitution);
        let tested = node.value().map(|it| self.written(it)).unwrap_or_default();
        let Form::Variable(variable) = tested.form() else { return self.branch(node, subject, bindings) };
        // A bare parameter is tested for each member of a union.
        let (owner, position) = (variable.owner.id(), variable.position.unwrap_or(0));
        let each = subject.alternatives().iter().map(|part| {
            let mut arguments = bindings
                .arguments(owner)
                .map_or_else(|| self.own_type(variable.owner).arguments().to_vec(), <[_]>::to_vec);
            arguments.resize(arguments.len().max(position + 1), Ty::default());
            arguments[position] = part.clone();
            self.step(|| self.branch(node, part, &bindings.with(owner, arguments)))
        });
        Ty::union(each).guess_if(subject.is_guess)
    }

    fn branch(&self, node: Node<'a>, subject: &Ty<'a>, bindings: &TypeBindings<'a>) -> Ty<'a> {
        let part = |field, bindings: &TypeBindings<'a>| {
            node.child(field).map(|it| self.substitute(&self.written(it), bindings)).unwrap_or_default()
        };
        let (mut pattern, mut inferred) = (part(Field::Base, bindings), bindings.clone());
        if !self.generics(node).is_empty() {
            let mut unifier = Unifier::new(self, &[node]);
            unifier.unify(&pattern, subject);
            inferred = unifier.bindings(bindings);
            pattern = self.substitute(&pattern, &inferred);
        }
        match self.fit(subject, &pattern) {
            Fit::No => part(Field::Else, bindings),
            // Both branches of a recursive type would be followed without end.
            _ if !subject.is_known() && is_recursive(node) => Ty::default(),
            Fit::Maybe if !subject.is_known() => Ty::union([part(Field::Body, &inferred), part(Field::Else, bindings)]),
            _ => part(Field::Body, &inferred),
        }
    }

    /// The type of `object[key]`.
    pub(crate) fn indexed(&self, object: &Ty<'a>, key: &Ty<'a>, at: Node<'a>) -> Ty<'a> {
        let by_key = |object: &Ty<'a>, key: &Ty<'a>| match key.form() {
            Form::Literal(LiteralKind::String | LiteralKind::Number, name) => {
                let found = self.member(object, name, Want::Value);
                let is_named = found.instances().next().is_some() || found.generated().is_some();
                if is_named { self.member_type(object, name, Want::Value) } else { self.any_element(object) }
            }
            Form::Class(constant)
                if constant.decl.is(Kind::Enumerator)
                    && let Form::Computed(mapped) = object.form() =>
            {
                let is_renamed = mapped.decl.child(Field::Key).is_some();
                let keys = self.mapped_keys(mapped);
                let renamed =
                    || keys.alternatives().iter().find(|it| self.for_key(mapped, Field::Key, it).is_same(key));
                self.mapped_value(mapped, is_renamed.then(renamed).flatten().unwrap_or(key))
            }
            _ => self.any_element(object),
        };
        let key = self.apparent(key, Some(at));
        let each = self.apparent(object, Some(at));
        let each = each
            .alternatives()
            .iter()
            .flat_map(|object| key.alternatives().iter().map(|key| self.step(|| by_key(object, key))));
        // A member that only some of a union have is as good as absent from the rest.
        let known: Vec<Ty> = each.filter(Ty::is_known).collect();
        if known.is_empty() { Ty::default() } else { Ty::union(known).guess_if(object.is_guess) }
    }

    /// What a subscript with some unknown key gives.
    fn any_element(&self, object: &Ty<'a>) -> Ty<'a> {
        match object.form() {
            Form::Computed(mapped) => {
                let keys = self.mapped_keys(mapped);
                Ty::union(keys.alternatives().iter().map(|key| self.mapped_value(mapped, key)))
            }
            Form::Class(record) if record.decl.kind() == NodeKind::Record => {
                let entries = record.decl.members().into_iter().map(|decl| Bound { decl, ..record.clone() });
                Ty::union(entries.map(|entry| self.type_of_bound(&entry))).guess_if(true)
            }
            Form::Compound(Shape::Intersection, parts) => {
                parts.iter().map(|part| self.step(|| self.any_element(part))).find(Ty::is_known).unwrap_or_default()
            }
            _ => {
                let indexer = self.member(object, special_names::INDEX, Want::Value);
                let element = self.value_type(&indexer);
                if indexer.instances().any(|it| it.decl.is_function()) { self.plain_result(&element) } else { element }
            }
        }
    }

    /// The names of the members of `ty`, as a union of strings.
    fn keys_of(&self, ty: &Ty<'a>) -> Ty<'a> {
        match ty.form() {
            Form::Computed(mapped) if mapped.decl.child(Field::Key).is_none() => self.mapped_keys(mapped),
            Form::Compound(Shape::Intersection, parts) => {
                Ty::union(parts.iter().map(|it| self.step(|| self.keys_of(it))))
            }
            Form::Compound(Shape::Union, [first, rest @ ..]) => {
                let is_shared = |key: &&Ty<'a>| match key.form() {
                    Form::Literal(_, name) => {
                        rest.iter().all(|other| !self.member(other, name, Want::Value).is_empty())
                    }
                    _ => true,
                };
                Ty::union(self.step(|| self.keys_of(first)).alternatives().iter().filter(is_shared).cloned())
            }
            Form::Class(_) | Form::Module(_) => {
                let key = |name| Ty::literal(LiteralKind::String, name);
                let keys = self.member_names(ty).into_iter().map(|name| match name {
                    special_names::INDEX => self.widened(&key("")),
                    name => key(name),
                });
                Ty::union(keys)
            }
            _ => Ty::default(),
        }
    }

    /// The names that a class and its ancestors, or a module, declare for values.
    pub(crate) fn member_names(&self, ty: &Ty<'a>) -> Vec<&'a str> {
        let holders: Vec<Node> = match ty.form() {
            Form::Module(module) => vec![module],
            _ => self.lineage(ty).filter_map(|it| it.class()).flat_map(|class| self.parts(class).to_vec()).collect(),
        };
        let members = holders.into_iter().flat_map(Node::members);
        let members =
            members.filter(|it| !it.is(Kind::Type) && !it.has(Modifiers::CONSTRUCTOR | Modifiers::CALL_SIGNATURE));
        members.map(|it| if it.has(Modifiers::INDEXER) { special_names::INDEX } else { it.name() }).collect()
    }

    /// A mapped type stays as it is until a member is asked for. One that maps a union maps each of its members.
    fn mapped(&self, mapped: &Bound<'a>) -> Ty<'a> {
        let whole = || Ty::special(Special::Computed(mapped.clone()));
        let keys = mapped.decl.child(Field::TypeParameter).and_then(|key| key.child(Field::Base));
        let source = keys.filter(|keys| keys.kind() == NodeKind::Unary(Operator::KeyOf)).and_then(Node::value);
        let source = source.map(|source| self.written(source)).unwrap_or_default();
        let Form::Variable(super::TypeVariable { owner, position: Some(position) }) = source.form() else {
            return whole();
        };
        let Some(arguments) = mapped.substitution.arguments(owner.id()).filter(|it| position < it.len()) else {
            return whole();
        };
        let each = arguments[position].alternatives().iter().map(|part| match part.form() {
            Form::Literal(..) | Form::Null | Form::External(..) | Form::Unknown | Form::Compound(Shape::Tuple, _) => {
                part.clone()
            }
            Form::Class(class) if self.is_library(class.decl) => part.clone(),
            _ if arguments[position].alternatives().len() == 1 => whole(),
            _ => {
                let mut arguments = arguments.to_vec();
                arguments[position] = part.clone();
                Ty::special(Special::Computed(Bound {
                    substitution: mapped.substitution.with(owner.id(), arguments),
                    ..*mapped
                }))
            }
        });
        Ty::union(each)
    }

    fn written_keys(&self, mapped: &Bound<'a>) -> Ty<'a> {
        let keys = mapped.decl.child(Field::TypeParameter).and_then(|key| key.child(Field::Base));
        self.substitute(&keys.map(|it| self.written(it)).unwrap_or_default(), &mapped.substitution)
    }

    fn mapped_keys(&self, mapped: &Bound<'a>) -> Ty<'a> {
        self.apparent(&self.written_keys(mapped), None)
    }

    fn for_key(&self, mapped: &Bound<'a>, field: Field, key: &Ty<'a>) -> Ty<'a> {
        let substitution = mapped.substitution.with(mapped.decl.id(), vec![key.clone()]);
        self.step(|| self.input(&Bound { substitution, ..*mapped }, field))
    }

    fn mapped_value(&self, mapped: &Bound<'a>, key: &Ty<'a>) -> Ty<'a> {
        self.for_key(mapped, Field::Type, key)
    }

    /// The type whose members a mapped type's members are declared by, as `T` is in `[K in keyof T]`.
    fn mapped_source(&self, mapped: &Bound<'a>) -> Option<Ty<'a>> {
        let mut keys = mapped.decl.child(Field::TypeParameter)?.child(Field::Base)?;
        if keys.kind() == NodeKind::Name {
            keys = self.meaning(keys).first()?.decl.child(Field::Base)?;
        }
        let source = keys.value().filter(|_| keys.kind() == NodeKind::Unary(Operator::KeyOf))?;
        Some(self.substitute(&self.written(source), &mapped.substitution))
    }

    /// The member `name` of a mapped type: where it is declared, and its type.
    pub(crate) fn mapped_member(&self, mapped: &Bound<'a>, name: &'a str) -> Option<(Found<'a>, Ty<'a>)> {
        let named = Ty::literal(LiteralKind::String, name);
        let declared = self.mapped_source(mapped).map(|source| self.member(&source, name, Want::Value));
        let is_renamed = mapped.decl.child(Field::Key).is_some();
        let takes_all =
            mapped.decl.child(Field::TypeParameter)?.child(Field::Base)?.kind() == NodeKind::Unary(Operator::KeyOf);
        let is_it = |key: &Ty<'a>| {
            self.fit(&named, &if is_renamed { self.for_key(mapped, Field::Key, key) } else { key.clone() })
        };
        let ty = match &declared {
            Some(declared) if takes_all && !declared.is_empty() && is_it(&named) != Fit::No => {
                self.mapped_value(mapped, &named)
            }
            Some(_) if takes_all && !is_renamed => return None,
            _ => {
                let keys = self.mapped_keys(mapped);
                let key = keys
                    .alternatives()
                    .iter()
                    .find(|key| is_it(key) > if is_renamed { Fit::Maybe } else { Fit::No })?;
                self.mapped_value(mapped, if is_renamed { key } else { &named })
            }
        };
        Some((declared.filter(|it| !it.is_empty()).unwrap_or_else(|| Found::of_type(ty.clone())), ty))
    }
}

/// Whether a conditional type mentions the alias that it is in.
fn is_recursive(conditional: Node) -> bool {
    let alias = conditional.scopes().find(|it| it.is(Kind::Type)).map_or("", Node::name);
    conditional.descendants().any(|it| it.kind() == NodeKind::Name && it.text() == alias)
}
