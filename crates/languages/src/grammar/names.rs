//! What a name means where it is written.

use std::rc::Rc;

use symtrail_frontend::{FileId, Site, What};
use symtrail_outline::grammar::{Binding, Bodies, Use};
use symtrail_outline::{Kind, Span, Symbol};

use super::found::Usage;
use super::overloads::suits;
use super::values::Value;
use super::{Engine, Entity, Found, Place, Sought};

impl<'a> Engine<'a> {
    pub(crate) fn name_at(&self, file: FileId, name: Span) -> Found {
        self.step(|| {
            let place = Place { file, offset: name.start, sees_locals: true };
            let sought = self.sought_at(file, name);
            let found = match self.use_at(file, name) {
                Some(Use::Member { receiver }) => self.member_of_value(self.evaluate(file, receiver), sought),
                Some(Use::Key { owner }) => self.key(place, owner, sought),
                Some(Use::Shorthand { owner }) => self.shorthand(place, owner, sought),
                Some(Use::Imported { path }) => self.import_path(place, &path),
                None => self.bare_name(place, name, sought),
            };
            self.constructor(found, sought)
        })
    }

    /// `None` for a name that is simply looked up in the scopes around it.
    pub(crate) fn use_at(&self, file: FileId, name: Span) -> Option<Use> {
        self.bodies(file).uses.get(&name.start).cloned().or_else(|| self.dialect.lookups.unparsed_use(self, file, name))
    }

    pub(crate) fn sought_at(&self, file: FileId, name: Span) -> Sought<'a> {
        let text = self.text(file);
        let (before, after) = (Span::new(0, name.start).of(text), text.get(name.end as usize..).unwrap_or(""));
        let bodies = self.bodies(file);
        let usage = match bodies.calls.get(&name.start) {
            _ if self.dialect.capitals_are_constants && name.of(text).starts_with(char::is_uppercase) => Usage::Any,
            Some(&count) => Usage::Call(count.filter(|_| self.dialect.has_overloads)),
            None if bodies.types.contains(&name.start) => Usage::Type,
            None if after.starts_with('(') => Usage::Call(None),
            None if after.starts_with("::") && self.dialect.has_module_paths => Usage::Type,
            None if self.dialect.calls_without_parentheses => Usage::Call(None),
            None => Usage::Value,
        };
        let has_suffix = after.get(1..2) != Some("=");
        Sought {
            name: name.of(text),
            usage,
            sigil: before.bytes().last().filter(|mark| self.dialect.sigils.contains(mark)),
            suffix: after.bytes().next().filter(|mark| has_suffix && self.dialect.suffixes.contains(mark)),
        }
    }

    fn bare_name(&self, place: Place, name: Span, sought: Sought) -> Found {
        self.dialect.lookups.special_name(self, place, name).unwrap_or_else(|| match sought.sigil {
            Some(b'@') => self.self_type(place).then(|class| self.member(class, sought)),
            _ => self.look_up(place, sought),
        })
    }

    /// Searches the scopes around `place`, from the inside out.
    pub(crate) fn look_up(&self, place: Place, sought: Sought) -> Found {
        self.look_up_from(place, self.holders(place), sought)
    }

    pub(crate) fn look_up_from(&self, place: Place, holders: Vec<Symbol<'a>>, sought: Sought) -> Found {
        let document = self.document(place.file);
        let binding = self.binding(place, sought);
        let local = |binding: Binding| match binding.symbol {
            Some(id) => Found::from(Site { file: place.file, offset: binding.name.start, what: What::Symbol(id) }),
            None => Site::local(place.file, binding.name, binding.kind).into(),
        };
        let mut missing_base = None;
        for (distance, holder) in holders.iter().enumerate() {
            if let Some(binding) = binding.filter(|binding| binding.scope.start >= holder.extent.start) {
                return local(binding);
            }
            let found = self.in_holder(place, document.site(holder), distance, sought);
            if !found.is_empty() {
                return self.doubting(found, missing_base);
            }
            missing_base = missing_base.or(found.missing_base);
            if holder.kind == Kind::Module && self.dialect.modules_are_closed {
                return self.dialect.lookups.beyond_file(self, place, sought);
            }
        }
        let at_top =
            || self.in_module(place.file, None, sought).or(|| self.dialect.lookups.beyond_file(self, place, sought));
        self.doubting(binding.map_or_else(at_top, local), missing_base)
    }

    /// A base that was not found may hide an outer method or field. It seldom hides a type.
    fn doubting(&self, found: Found, missing_base: Option<String>) -> Found {
        let is_member = |site| self.symbol(site).is_some_and(|it| matches!(it.kind, Kind::Method | Kind::Field));
        if missing_base.is_some() && found.sites().any(is_member) {
            return Found { missing_base, ..found.sure_if(false) };
        }
        found
    }

    fn binding(&self, place: Place, sought: Sought) -> Option<Binding> {
        let is_method_call = self.dialect.calls_mean_methods
            && self.bodies_if_seen(place)?.calls.contains_key(&place.offset)
            && sought.usage != Usage::Type;
        let accept = |binding: &Binding| match binding.kind {
            Kind::Variable | Kind::Parameter if self.dialect.marks_variables => sought.sigil.is_some(),
            Kind::Variable | Kind::Parameter => {
                !is_method_call && sought.usage != Usage::Type && sought.suffix.is_none()
            }
            _ => true,
        };
        self.bodies_if_seen(place)?.binding(sought.name, place.offset, accept).copied()
    }

    fn bodies_if_seen(&self, place: Place) -> Option<Rc<Bodies>> {
        place.sees_locals.then(|| self.bodies(place.file))
    }

    /// What the symbol around a place adds to the names there. The innermost is at `distance` 0.
    fn in_holder(&self, place: Place, holder: Site, distance: usize, sought: Sought) -> Found {
        let Some(symbol) = self.symbol(holder) else { return Found::default() };
        if self.is_type(holder) || symbol.kind == Kind::Enumerator {
            let is_in_body = distance == 0 && self.dialect.class_body_sees_members;
            return match self.dialect.has_implicit_self {
                true => self.member(&Entity::Site(holder), sought),
                false if is_in_body => self.earlier_in_body(place, &symbol, sought),
                false => Found::default(),
            };
        }
        match symbol.kind {
            Kind::Namespace | Kind::Module => self.in_module(place.file, Some(&symbol), sought),
            Kind::Method if self.dialect.has_implicit_self && !symbol.qualifier.is_empty() => {
                self.qualifier_of(holder).then(|receiver| self.member_of_type(receiver, sought))
            }
            _ => self.in_function(place, &symbol, sought),
        }
    }

    fn earlier_in_body(&self, place: Place, class: &Symbol, sought: Sought) -> Found {
        let document = self.document(place.file);
        let is_bound = |member: &Symbol| {
            let is_in_method = || document.outline.enclosing_function(member.offset).is_some_and(|it| it.id > class.id);
            member.parent == Some(class.id)
                && member.extent.end <= place.offset
                && (member.kind != Kind::Field || !is_in_method())
        };
        Found::one_of(document.outline.named(sought.name).filter(is_bound).last().map(|it| document.site(&it)))
    }

    /// A function's imports, and its nested types where there are no bindings to give them.
    fn in_function(&self, place: Place, function: &Symbol, sought: Sought) -> Found {
        let document = self.document(place.file);
        let is_nested = |it: &Symbol| !place.sees_locals && it.parent == Some(function.id) && it.kind.is_type();
        Found::one_of(document.outline.named(sought.name).filter(is_nested).map(|it| document.site(&it)))
            .or(|| self.imported_by_name(place.file, Some(function.id), sought))
            .or(|| self.imported_wholesale(place.file, Some(function.id), sought))
    }

    /// The symbols whose scopes `place` is in, innermost first.
    pub(crate) fn holders(&self, place: Place) -> Vec<Symbol<'a>> {
        let outline = &self.document(place.file).outline;
        // A field that is made by assignment lies in a method, though its parent is the class.
        let opens_scope = |it: &Symbol| !matches!(it.kind, Kind::Field | Kind::Variable | Kind::Constant);
        let round = outline.symbols().filter(|symbol| symbol.extent.contains(place.offset) && opens_scope(symbol));
        let innermost = round.max_by_key(|symbol| (symbol.extent.start, symbol.id));
        let Some(innermost) = innermost else { return Vec::new() };
        let is_outside = self.dialect.signatures_are_outside && innermost.signature.contains(place.offset);
        (!is_outside).then_some(innermost).into_iter().chain(outline.ancestors(&innermost)).collect()
    }

    /// The type of `self` or `this`.
    pub(crate) fn self_type(&self, place: Place) -> Found {
        let document = self.document(place.file);
        let mut is_in_method = false;
        for holder in self.holders(place) {
            let site = document.site(&holder);
            match holder.kind {
                Kind::Extension => return self.extended_type(site),
                Kind::Method if !holder.qualifier.is_empty() => return self.qualifier_of(site),
                _ if self.is_type(site) => return site.into(),
                Kind::Variable | Kind::Field if is_in_method => return site.into(),
                // The method is of an object that has no name.
                _ if is_in_method => break,
                kind => is_in_method = kind == Kind::Method,
            }
        }
        Found::default()
    }

    /// A field of the type, or a parameter of the function, that `owner` is.
    fn key(&self, place: Place, owner: Span, sought: Sought) -> Found {
        let Value { denoted, scope, .. } = self.evaluate(place.file, owner);
        let owner = denoted.or(|| scope);
        let found = owner.then(|owner| match *owner {
            Entity::Site(site) if self.symbol(site).is_some_and(|it| it.kind.is_callable()) => {
                self.parameter(site, sought)
            }
            Entity::Site(site)
                if let Some(initializer) = self.dialect.initializer
                    && self.is_type(site) =>
            {
                let constructor = self.member(owner, Sought::new(initializer, Usage::Call(None)));
                let parameter = constructor.sites().next().map(|it| self.parameter(it, sought));
                parameter.unwrap_or_default().or(|| self.member(owner, sought))
            }
            _ => self.member_of_value(self.value_of(owner), sought),
        });
        if self.dialect.keys_may_be_expressions {
            found.or(|| self.look_up(place, sought).sure_if(false))
        } else {
            found
        }
    }

    /// Whether the unresolved key, of a call of `owner`, could name the parameter at `site`.
    pub(crate) fn could_name_parameter(&self, owner: Span, site: Site) -> bool {
        let callee = self.evaluate(self.origin.file, owner).denoted;
        let function = self.document(site.file).outline.enclosing(site.offset).map(|function| function.name);
        // A namesake may be overridden by the parameter's function.
        let is_other =
            |callee| self.symbol(callee).is_some_and(|it| it.kind.is_callable() && Some(it.name) != function);
        !(callee.is_settled() && callee.sites().any(is_other))
    }

    fn parameter(&self, function: Site, sought: Sought) -> Found {
        let extent = self.symbol(function).map(|function| function.extent).unwrap_or_default();
        let bodies = self.bodies(function.file);
        let parameters = bodies.bindings_of(sought.name, extent).filter(|binding| binding.kind == Kind::Parameter);
        Found::one_of(parameters.map(|binding| Site::local(function.file, binding.name, binding.kind)))
    }

    fn shorthand(&self, place: Place, owner: Span, sought: Sought) -> Found {
        let mut found = self.look_up(place, sought);
        found.entities.extend(self.key(place, owner, sought).sites().map(Entity::Site));
        found
    }

    /// Where constructors are named after their class, a call of the class means the one that takes it.
    fn constructor(&self, found: Found, sought: Sought) -> Found {
        let ([Entity::Site(class)], Usage::Call(Some(_))) = (&found.entities[..], sought.usage) else { return found };
        let (document, What::Symbol(id)) = (self.document(class.file), class.what) else { return found };
        let constructors = document.outline.named(sought.name).filter(|it| it.parent == Some(id));
        let fitting = constructors.filter(|it| suits(it, self.text(class.file), sought));
        let fitting = Found::one_of(fitting.map(|constructor| document.site(&constructor)));
        if fitting.is_settled() { fitting.sure_if(found.is_settled()) } else { found }
    }
}
