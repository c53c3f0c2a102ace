//! What a type or a module has under a name.

use symtrail_frontend::{Site, What};
use symtrail_outline::{Key, Kind, Role, Symbol, name_parts};

use super::found::Usage;
use super::hierarchy::Ancestor;
use super::overloads::suits;
use super::values::Value;
use super::{Engine, Entity, Found, Place, Sought};

impl<'a> Engine<'a> {
    /// What `value.name` means.
    pub(crate) fn member_of_value(&self, value: Value<'a>, sought: Sought) -> Found {
        // `Outer.this` is the enclosing object.
        if sought.name == "this" {
            return value.denoted;
        }
        // What is called on an object from outside may be an extension, a trait's method or an override.
        let is_closed = !self.dialect.extends_outside_types || value.denoted.entities == [Entity::Outside];
        value.scope.then(|scope| match *scope {
            Entity::Site(class) if value.is_super => self.in_lineage(class, 1, sought),
            Entity::Outside if !is_closed => Found::default(),
            _ => self.member(scope, sought),
        })
    }

    pub(crate) fn member(&self, scope: &Entity, sought: Sought) -> Found {
        self.step(|| match scope {
            Entity::Outside => Entity::Outside.into(),
            Entity::Package(package) => {
                self.dialect.lookups.in_package(self, package, sought).or(|| self.subpackage(package, sought.name))
            }
            &Entity::Site(site) => match (site.what, self.symbol(site)) {
                (What::File, _) => self.dialect.lookups.in_file(self, site.file, sought),
                (_, None) => Found::default(),
                (_, Some(symbol)) => self.in_symbol(site, &symbol, sought),
            },
        })
    }

    /// Like `member`, for where a name that is not the type's may still be found further out.
    pub(crate) fn member_of_type(&self, scope: &Entity, sought: Sought) -> Found {
        if matches!(scope, Entity::Site(_)) { self.member(scope, sought) } else { Found::default() }
    }

    fn in_symbol(&self, site: Site, symbol: &Symbol<'a>, sought: Sought) -> Found {
        let aliased = || self.declared(site, symbol.declared_type).scope.then(|it| self.member_of_type(it, sought));
        match symbol.kind {
            Kind::Module if symbol.role == Role::Declaration => {
                let lookups = self.dialect.lookups;
                lookups.declared_module(self, site).map(|file| lookups.in_file(self, file, sought)).unwrap_or_default()
            }
            Kind::Module | Kind::Namespace if !self.is_type(site) => self.in_module(site.file, Some(symbol), sought),
            Kind::Type => self.in_lineage(site, 0, sought).or(aliased),
            _ if self.dialect.prototype == Some(sought.name) => site.into(),
            _ => self.in_lineage(site, 0, sought),
        }
    }

    /// Searches a type and its bases, nearest first, leaving out the first `skipped`.
    fn in_lineage(&self, class: Site, skipped: usize, sought: Sought) -> Found {
        let collects_overloads = self.dialect.has_overloads && matches!(sought.usage, Usage::Call(_));
        // Where methods and variables are apart, one of the wrong sort hides nothing.
        let is_strict = self.dialect.calls_mean_methods
            || collects_overloads
            || (self.dialect.is_statically_typed && sought.usage == Usage::Type);
        let (mut members, mut missing_base, mut is_sure) = (Vec::new(), None, true);
        for ancestor in self.lineage(class).iter().skip(skipped) {
            match ancestor {
                Ancestor::Missing(name) if members.is_empty() => _ = missing_base.get_or_insert_with(|| name.clone()),
                Ancestor::Missing(_) => {}
                &Ancestor::Known { site, is_sure: is_link_sure } => {
                    let mut own = self.own_members(site, sought.name);
                    own.retain(|&it| !is_strict || self.fits(it, sought));
                    own.retain(|&it| !members.iter().any(|&nearer| self.hides(nearer, it)));
                    is_sure &= is_link_sure || own.is_empty();
                    members.extend(own);
                }
            }
            if !members.is_empty() && !collects_overloads {
                break;
            }
        }
        let found = self.choose(members, sought).sure_if(is_sure && missing_base.is_none());
        Found { missing_base, ..found }
    }

    pub(crate) fn fits(&self, member: Site, sought: Sought) -> bool {
        self.symbol(member).is_some_and(|symbol| suits(&symbol, self.text(member.file), sought))
    }

    /// The members that a type defines itself, wherever it does so.
    pub(crate) fn own_members(&self, class: Site, name: &str) -> Vec<Site> {
        let (document, Some(symbol)) = (self.document(class.file), self.symbol(class)) else { return Vec::new() };
        let children =
            document.outline.named(name).filter(|it| it.parent == Some(symbol.id) && it.qualifier.is_empty());
        let mut members: Vec<Site> =
            children.map(|child| document.site(&child)).filter(|&child| !self.is_constructor(child)).collect();
        if symbol.is_named() {
            let mut files = self.session.project.files_with_key(Key::member(symbol.name, name));
            files.retain(|&file| self.may_add_to(file, class));
            files.extend(Some(class.file).filter(|own| !files.contains(own)));
            for other in files.into_iter().map(|file| self.document(file)) {
                let added = other.outline.named(name).filter(|it| self.is_added_to(other.site(it), it, class));
                members.extend(added.map(|member| other.site(&member)));
            }
        }
        // In Rust, a type's own method comes before a trait's.
        let is_of_trait = |&member: &Site| {
            let block = self.parent(member).and_then(|parent| self.symbol(parent));
            block.is_some_and(|block| block.kind == Kind::Extension && !block.base_list.is_empty())
        };
        let is_method = |&member: &Site| self.symbol(member).is_some_and(|it| it.kind == Kind::Method);
        if members.iter().any(|member| is_method(member) && !is_of_trait(member)) {
            members.retain(|member| !is_of_trait(member));
        }
        members
    }

    pub(crate) fn has_own_members(&self, holder: Site) -> bool {
        let Some(holder_symbol) = self.symbol(holder) else { return false };
        let mut symbols = self.document(holder.file).outline.symbols();
        symbols.any(|it| it.parent == Some(holder_symbol.id) || it.qualifier == holder_symbol.name)
    }

    /// Whether `member` belongs to `class`, though it is written outside it.
    fn is_added_to(&self, site: Site, member: &Symbol, class: Site) -> bool {
        let class_name = self.symbol(class).map(|class| class.name);
        if !member.qualifier.is_empty() {
            return name_parts(member.qualifier).next_back() == class_name
                && self.qualifier_of(site).sites().any(|owner| owner == class);
        }
        let parent = self.parent(site).filter(|&parent| parent != class);
        parent.is_some_and(|parent| self.symbol(parent).map(|it| it.name) == class_name && self.adds_to(parent, class))
    }

    /// The type that a member's qualifier names: a Go receiver, or the table of a Lua function.
    pub(crate) fn qualifier_of(&self, member: Site) -> Found {
        let (document, Some(symbol)) = (self.document(member.file), self.symbol(member)) else {
            return Found::default();
        };
        let place = Place { file: member.file, offset: symbol.offset, sees_locals: false };
        let holders = document.outline.ancestors(&symbol).collect();
        self.step(|| self.path_from(name_parts(symbol.qualifier), |head| self.look_up_from(place, holders, head)))
    }
}
