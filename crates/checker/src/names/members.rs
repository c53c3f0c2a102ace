//! What a type has under a name.

use std::rc::Rc;

use foldhash::HashSet;
use symtrail_ast::{Builtin, Field, Modifiers, Node, NodeId, NodeKind, special_names};
use symtrail_frontend::prefer;
use symtrail_outline::Kind;
use symtrail_sema::{LookupGap, Referent};

use super::scopes::MAX_NAMESAKES;
use super::{Found, FoundExt, Want};
use crate::Checker;
use crate::types::{Bound, Form, Shape, Ty, TyExt};

/// How many wrappers around an object are looked through.
const MAX_DEREFS: usize = 8;

/// One search for a member.
#[derive(Clone, Copy)]
struct Sought<'s, 'a> {
    name: &'a str,
    want: Want,
    /// The type of the object, which the member's types may mention.
    object: &'s Ty<'a>,
    /// Whether the member is reached through the class.
    is_static: bool,
}

impl<'a> Checker<'a> {
    /// What the member access or the path `access` finds.
    pub(super) fn accessed(&self, access: Node<'a>, want: Want) -> Found<'a> {
        let (name, dialect) = (access.name(), self.dialect_of(access));
        let object = access.value().map(|left| self.type_of(left)).unwrap_or_default();
        let (object, is_static) = match object.form() {
            Form::Compound(Shape::Meta, [class]) if self.is_generic(class) => (class.clone(), true),
            _ => (object, false),
        };
        let owner = self.apparent(&object, Some(access));
        let found = self.member_of(&owner, Sought { name, want, object: &object, is_static });
        if self.is_ours(&found) && !found.is_guess {
            return found;
        }
        let object = if is_static { object.meta() } else { object };
        let added = dialect.extension_member(self, access, &object, &found, want);
        let is_library = found.first().is_none() && !found.is_empty() && !found.is_guess;
        added.or(|| found.guess_if(is_library && self.may_be_ours(access, &object)))
    }

    /// The member `name` of an object of the type `owner`, or of a module or a package.
    pub fn member(&self, owner: &Ty<'a>, name: &'a str, want: Want) -> Found<'a> {
        self.member_of(owner, Sought { name, want, object: owner, is_static: false })
    }

    /// The type of that member. In a union, it may have a different one for each alternative.
    pub fn member_type(&self, owner: &Ty<'a>, name: &'a str, want: Want) -> Ty<'a> {
        let each = |parts: &[Ty<'a>]| -> Vec<Ty<'a>> {
            parts.iter().map(|part| self.step(|| self.member_type(part, name, want))).filter(Ty::is_known).collect()
        };
        let apparent = self.apparent(owner, None);
        let ty = match apparent.form() {
            Form::Compound(Shape::Union, parts) => match each(parts) {
                known if known.is_empty() => Ty::default(),
                known => Ty::union(known),
            },
            Form::Compound(Shape::Intersection, parts) if self.dialect.conventions().is_structural => {
                let mut types = each(parts);
                prefer(&mut types, |it| !matches!(it.form(), Form::External(..)));
                Ty::intersection(types)
            }
            Form::Computed(mapped) => self.mapped_member(mapped, name).map(|it| it.1).unwrap_or_default(),
            _ => self.value_type(&self.member_of(&apparent, Sought { name, want, object: owner, is_static: false })),
        };
        ty.guess_if(owner.is_guess)
    }

    fn member_of(&self, owner: &Ty<'a>, sought: Sought<'_, 'a>) -> Found<'a> {
        let Sought { name, want, is_static, .. } = sought;
        let of = |other: &Ty<'a>| self.member_of(other, sought);
        let found = self.step(|| match owner.form() {
            Form::Unknown | Form::Null | Form::Never => Found::default(),
            // The functions of a module may be mixed into a class, and then have its objects for receivers.
            Form::Module(module) if sought.object.class().is_some() || self.is_generic(sought.object) => {
                let found = self.in_module(module, name, want, false);
                let bindings = crate::types::TypeBindings::default().with(NodeId::NONE, vec![sought.object.clone()]);
                Found::decls(found.instances().map(|it| it.decl), &bindings).guess_if(found.is_doubtful())
            }
            Form::Module(module) => self.in_module(module, name, want, false),
            Form::Package(home, path) => self.dialect.package_member(self, home, path, name, want),
            Form::Class(_) => self.in_class(owner, sought),
            Form::External(..) if is_static => self.in_library(name, want),
            Form::External(_, carried) => self.in_external(owner, carried, sought),
            Form::Compound(Shape::Meta, [class]) => {
                self.member_of(class, Sought { object: class, is_static: true, ..sought })
            }
            Form::Compound(Shape::Union, parts) => {
                self.merged(parts.iter().map(|part| self.member_of(part, Sought { object: part, ..sought })))
            }
            Form::Compound(Shape::Intersection, parts) if self.dialect.conventions().is_structural => {
                self.merged(parts.iter().map(of))
            }
            Form::Compound(Shape::Intersection, parts) => {
                let mut each: Vec<Found> = parts.iter().map(of).filter(|it| !it.is_empty()).collect();
                prefer(&mut each, |it| self.is_ours(it));
                prefer(&mut each, |it| it.first().is_some());
                each.truncate(if self.dialect.conventions().has_overloads { usize::MAX } else { 1 });
                self.merged(each.into_iter())
            }
            Form::Compound(Shape::Tuple, parts) if let Ok(position) = name.parse::<usize>() => {
                Found::of_type(parts.get(position).cloned().unwrap_or_default())
            }
            Form::Computed(mapped) if mapped.decl.kind() == NodeKind::MappedType => {
                self.mapped_member(mapped, name).map_or_else(|| self.in_object(sought), |it| it.0)
            }
            Form::Variable(_) | Form::Computed(_) => of(&self.apparent(owner, None)),
            Form::Function([function, ..]) if !self.own_members(function.decl, name).is_empty() => {
                self.in_class(&function.clone().into(), sought)
            }
            _ => of(&self.widened(owner)),
        });
        found.guess_if(owner.is_guess)
    }

    /// Each declaration once. Those of the project leave out those of libraries.
    fn merged(&self, each: impl Iterator<Item = Found<'a>>) -> Found<'a> {
        let (mut all, mut seen) = (Found::default(), HashSet::default());
        each.for_each(|found| all.add(found));
        all.referents.retain(|it| !matches!(it, Referent::Declared(bound) if !seen.insert(bound.decl.id())));
        prefer(&mut all.referents, |it| matches!(it, Referent::Declared(_)));
        all
    }

    /// A library can hand back only those of the project's objects that it was given.
    fn in_external(&self, owner: &Ty<'a>, carried: &[Ty<'a>], sought: Sought<'_, 'a>) -> Found<'a> {
        let is_opaque = matches!(owner.form(), Form::External("", _));
        if is_opaque || self.dialect.conventions().deref_method.is_some() || self.dialect.conventions().is_dynamic {
            for ty in carried {
                let found = self.member(ty, sought.name, sought.want);
                if self.is_ours(&found) || (!ty.is_known() && (is_opaque || !self.dialect.conventions().is_dynamic)) {
                    return found.guess_if(true);
                }
            }
        }
        Found::one(Referent::External { owner: Some(owner.clone()), name: sought.name })
    }

    fn in_class(&self, class: &Ty<'a>, sought: Sought<'_, 'a>) -> Found<'a> {
        let mut found = self.in_lineage(class, sought);
        if found.first().is_some() || found.generated().is_some() || sought.name.starts_with('<') {
            return found;
        }
        let of_object = self.in_object(sought);
        if !of_object.is_empty() {
            return of_object;
        }
        // A class in the model may have a nested one that is modelled at the top.
        if sought.is_static && matches!(sought.want, Want::Type | Want::Any) && !found.is_empty() {
            found = self.in_model(self.own_library(), sought.name, sought.want).or(|| found);
        }
        let mut wrapper = class.clone();
        for _ in 0..MAX_DEREFS {
            let Some(method) =
                self.dialect.conventions().deref_method.filter(|_| found.first().is_none() && !sought.is_static)
            else {
                break;
            };
            let deref =
                self.in_lineage(&wrapper, Sought { name: method, want: Want::Call, object: &wrapper, ..sought });
            let Some(deref) = deref.first() else { break };
            wrapper = self.substitute(&self.result_of(deref.decl), &deref.substitution);
            let sought = Sought { object: &wrapper, ..sought };
            if wrapper.class().is_none() {
                return self.member_of(&wrapper, sought);
            }
            let inner = self.in_lineage(&wrapper, sought).guess_if(wrapper.is_guess);
            found = if inner.is_empty() { found } else { inner };
        }
        found.or(|| {
            let indexer = self.in_lineage(class, Sought { name: special_names::INDEX, ..sought });
            indexer
                .first()
                .filter(|it| {
                    it.decl.is_variable() && self.conventions(it.decl).is_structural && takes_any_name(it.decl)
                })
                .map(|it| Found::of_type(self.type_of_bound(it)))
                .unwrap_or_default()
        })
    }

    /// The members that every object, or every class, has.
    fn in_object(&self, sought: Sought<'_, 'a>) -> Found<'a> {
        let builtins = [Builtin::Object, Builtin::Class].into_iter().take(1 + usize::from(sought.is_static));
        let mut each =
            builtins.map(|it| self.builtin(self.own_library(), it, Vec::new())).filter(|it| it.class().is_some());
        each.find_map(|class| Some(self.in_lineage(&class, sought)).filter(|it| it.first().is_some()))
            .unwrap_or_default()
    }

    fn in_lineage(&self, class: &Ty<'a>, sought: Sought<'_, 'a>) -> Found<'a> {
        let conventions = self.dialect.conventions();
        let (mut found, mut external, mut gap) = (Found::default(), None, None);
        for ancestor in self.lineage(class) {
            let own = match ancestor.form() {
                Form::Class(bound) => {
                    let is_modelled_in_part =
                        self.is_library(bound.decl) && !self.is_builtin(&ancestor, Builtin::Object);
                    external = external.or(is_modelled_in_part.then(|| ancestor.clone()));
                    self.declared_in(bound, sought)
                }
                Form::External(..) => {
                    external = Some(ancestor.clone());
                    continue;
                }
                Form::Unknown => {
                    gap = class.class().filter(|_| found.is_empty()).map(|it| LookupGap::MissingBase(it.name()));
                    continue;
                }
                _ => self.member_of(&ancestor, sought),
            };
            if own.generated().is_some() && found.is_empty() {
                return own;
            }
            let Some(member) = own.first().map(|it| it.decl) else {
                external = external.or((!own.is_empty()).then(|| ancestor.clone()));
                continue;
            };
            let is_overloaded =
                conventions.has_overloads && member.is_function() && !member.has(Modifiers::CONSTRUCTOR);
            let is_only_assigned =
                member.is_variable() && member.has(Modifiers::REBINDS) && self.annotation(member).is_none();
            if found.is_empty() || is_overloaded {
                found.add(own.guess_if(ancestor.is_guess));
            } else if (member.is_variable() || member.has(Modifiers::ACCESSOR))
                && !is_only_assigned
                && !self.is_library(member)
            {
                // An assignment does not hide the field that a base declares with a type.
                found = own;
            }
            if !is_overloaded && !is_only_assigned {
                break;
            }
        }
        let may_be_overloaded = conventions.has_overloads && found.first().is_some_and(|it| it.decl.is_function());
        if external.is_some() && (found.is_empty() || may_be_overloaded) && sought.name != special_names::CONSTRUCTOR {
            // A trait's method may well return the type that implements it.
            let owner = if conventions.has_associated_types { Some(class.clone()) } else { external };
            found.referents.push(Referent::External { owner, name: sought.name });
        }
        // A trait that was not found cannot hide one that was.
        found.gaps.extend(gap.filter(|_| found.first().is_none() || !conventions.has_associated_types));
        found
    }

    /// The members that `class` itself has, in any of its parts.
    fn declared_in(&self, class: &Bound<'a>, sought: Sought<'_, 'a>) -> Found<'a> {
        if let Some(field) = sought.name.parse().ok().and_then(|position: usize| class.decl.parameters().nth(position))
        {
            return Found::of_type(self.type_of_bound(&Bound { decl: field, ..class.clone() }));
        }
        let all = self.own_members(class.decl, sought.name);
        if all.len() >= MAX_NAMESAKES && all[0].is_function() {
            // Choosing between so many for each call would take quadratic time.
            return Found::decls([all[0]], &class.substitution).guess_if(true);
        }
        let mut members = all.to_vec();
        let is_apart =
            self.dialect.conventions().is_structural && class.decl.is_class() && !sought.name.starts_with('<');
        members.retain(|&it| {
            self.accepts(it, sought.want) && (!is_apart || it.has(Modifiers::STATIC) == sought.is_static)
        });
        if members.is_empty() {
            return Found::default();
        }
        if !self.dialect.conventions().has_overloads {
            prefer(&mut members, |it| it.has(Modifiers::STATIC) == sought.is_static);
        }
        let mut found = self.resolved(members, sought.want);
        let class = Bound { decl: class.decl, substitution: self.with_object(class, sought.object) };
        found.referents.retain_mut(|referent| {
            let Referent::Declared(member) = referent else { return true };
            let holder = member.decl.owner_as_property().or(member.decl.owner()).filter(|it| !it.is_module());
            let part = holder.unwrap_or(member.decl);
            let Some(mut bindings) = self.bindings_of_part(part, &class) else { return false };
            if part.is(Kind::Extension) {
                bindings = bindings.with(NodeId::NONE, vec![sought.object.clone()]);
            }
            member.substitution = bindings;
            true
        });
        found
    }

    /// The declarations of the member `name` in the parts of `class`, and those that are added to it.
    pub fn own_members(&self, class: Node<'a>, name: &'a str) -> Rc<[Node<'a>]> {
        self.remember(&self.memo.own_members, (class.id(), name), || {
            let is_member = |it: &Node| match it.declares() {
                Some(Kind::Parameter) => it.has(Modifiers::PROPERTY),
                Some(Kind::Field) => it.child(Field::Receiver).is_none() || it.has(Modifiers::REBINDS),
                _ => !it.has(Modifiers::GENERIC) && !class.is_function(),
            };
            let parts = self.parts(class);
            let mut members: Vec<Node> =
                parts.iter().flat_map(|part| part.declared(name).take(MAX_NAMESAKES)).filter(is_member).collect();
            members.extend(self.dialect_of(class).added_members(self, class, name));
            prefer(&mut members, |it| it.child(Field::Receiver).is_none() || !it.has(Modifiers::REBINDS));
            members.into()
        })
    }
}

/// False for an index signature whose keys have a pattern.
fn takes_any_name(indexer: Node) -> bool {
    indexer.parameters().filter_map(Node::declared_type).all(|key| !matches!(key.kind(), NodeKind::Literal(_)))
}
