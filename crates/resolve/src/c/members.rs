//! Looking a name up in a class and its bases.

use std::rc::Rc;

use symtrail_outline::c::has_cpp_keywords;
use symtrail_outline::tablegen::GeneratedClass;
use symtrail_outline::{Flags, Kind, Role, base_name};

use super::analysis::Analysis;
use super::library;
use super::model::{Context, Entity, Found, Instance, Item, Shape, Type, Want};
use super::namespaces::Viewpoint;

impl<'a> Analysis<'a> {
    /// The member `name` of `owner`, whatever pointers lead to it.
    pub fn member(&self, owner: &Type<'a>, name: &'a str, want: Want) -> Found<'a> {
        let found = match &owner.shape {
            Shape::Class(class) => self.bounded(|| self.class_member(class, name, want)),
            Shape::LocalClass(context, brace) => local_member(context, *brace, name, want),
            Shape::Library(..) => Found::one(Entity::Library { owner: Some(owner.clone()), name }),
            _ => Found::default(),
        };
        found.guess_if(owner.is_guess)
    }

    fn class_member(&self, class: &Instance<'a>, name: &'a str, want: Want) -> Found<'a> {
        if name == class.item.symbol.name
            && class.item.symbol.is_named()
            && has_cpp_keywords(class.item.document.language)
        {
            return Found::one(Entity::Symbol(class.clone()));
        }
        let own =
            Found::items(own_members(class.item, name).filter(|item| want.accepts(item.symbol.kind)), &class.bindings);
        if !own.is_empty() {
            return self.through_using(own, want).guess_if(class.bindings.is_provisional(class.item.id()));
        }
        if let Some(made) = (want == Want::Any).then(|| self.made_in_class(class, name)).flatten() {
            return made;
        }
        let mut missing_bases = Vec::new();
        let mut from_library = None;
        for (base, written) in self.bases_of(class).iter() {
            match base.shape {
                Shape::Class(_) => {
                    let found = self.member(base, name, want);
                    if !found.is_empty() {
                        return found;
                    }
                    missing_bases.extend(found.missing_bases);
                }
                Shape::Library(..) if library::member(base, name).is_known() => {
                    from_library = Some(self.member(base, name, want))
                }
                Shape::Library(..) => {}
                _ => missing_bases.push(*written),
            }
        }
        from_library.unwrap_or(Found { missing_bases, ..Found::default() })
    }

    /// Each direct base, and its name as written.
    pub fn bases_of(&self, class: &Instance<'a>) -> Rc<[(Type<'a>, &'a str)]> {
        let symbol = class.item.symbol;
        if symbol.base_list.is_empty() {
            return Rc::default();
        }
        self.remembered(&self.bases, class.id(), || {
            let context = self.signature_context(class);
            let written = context.code.bases(context.code.index_at(symbol.offset));
            let types = written.into_iter().map(|base| self.written_type(&context, base));
            // A template that derives from itself ends only through a specialization, which a guess cannot find.
            let is_endless =
                |base: &Type| base.is_guess && base.has_shape_of(&Shape::Class(class.clone()).into()) == Some(true);
            let types = types
                .map(|base| if is_endless(&base) { Type::default() } else { base })
                .chain(std::iter::repeat_with(Type::default));
            let bases = types.zip(symbol.bases().map(base_name));
            bases.map(|(base, name)| (self.behind_generated(&base, class.item, name).unwrap_or(base), name)).collect()
        })
    }

    /// A base that TableGen would write is missing from a tree that was never built, so its own base stands in.
    fn behind_generated(&self, base: &Type<'a>, class: Item<'a>, name: &'a str) -> Option<Type<'a>> {
        let generated = GeneratedClass::named(name).filter(|_| !matches!(base.shape, Shape::Class(_)))?;
        let viewpoint = Viewpoint { document: class.document, offset: class.symbol.offset };
        Some(self.type_of_found(&self.in_namespace(viewpoint, "llvm", generated.base, Want::Type), None))
    }

    /// How many generations above `class` its ancestor `wanted` is, and that ancestor with its template arguments.
    /// The error says whether a base that could not be found leaves room for doubt.
    pub fn ancestor(&self, class: &Type<'a>, wanted: &Type<'a>) -> Result<(u8, Type<'a>), bool> {
        if class.has_shape_of(wanted).ok_or(true)? {
            return Ok((0, class.clone()));
        }
        let Shape::Class(class) = &class.shape else { return Err(false) };
        let mut is_in_doubt = false;
        for (base, _) in self.bases_of(class).iter() {
            match self.bounded(|| Some(self.ancestor(base, wanted))).unwrap_or(Err(true)) {
                Ok((distance, ancestor)) => return Ok((distance + 1, ancestor)),
                Err(doubt) => is_in_doubt |= doubt,
            }
        }
        Err(is_in_doubt)
    }

    /// The definition of a class that `item` may only declare.
    pub fn completed(&self, item: Item<'a>) -> (Item<'a>, bool) {
        if item.symbol.role == Role::Definition {
            return (item, false);
        }
        match self.type_definitions(item)[..] {
            [] => (item, false),
            [first, ref others @ ..] => (first, others.iter().any(|other| other.document.file != first.document.file)),
        }
    }
}

/// The members called `name` that `class` itself declares, those of its anonymous unions and plain enums included.
pub(super) fn own_members<'a>(class: Item<'a>, name: &str) -> impl Iterator<Item = Item<'a>> {
    Item::all_named(class.document, name).filter(move |item| {
        let mut around = class.document.outline.ancestors(&item.symbol);
        let holder = around.find(|scope| scope.id == class.symbol.id || !scope.flags.contains(Flags::TRANSPARENT));
        let is_specialized_type = item.symbol.kind.is_type() && item.symbol.flags.contains(Flags::SPECIALIZATION);
        holder.is_some_and(|holder| holder.id == class.symbol.id)
            && item.symbol.kind != Kind::Function
            && !is_specialized_type
    })
}

fn local_member<'a>(context: &Context<'a>, brace: usize, name: &str, want: Want) -> Found<'a> {
    let members =
        context.code.locals.named(name).filter(|(_, local)| local.scope.start == brace + 1 && want.accepts(local.kind));
    let entities: Vec<Entity> = members.map(|(index, _)| Entity::Local(context.clone(), index)).collect();
    Found { is_ambiguous: entities.len() > 1, entities, ..Found::default() }
}
