//! The type of an expression, as far as it is evident.

use symtrail_frontend::{Certainty, FileId, Site, What};
use symtrail_outline::grammar::{Expression, Use, ValueSource};
use symtrail_outline::{Kind, Role, Span, name_parts};

use super::dialect::lists;
use super::found::Usage;
use super::written::{is_in_word, is_nothing, read_type};
use super::{Engine, Entity, Found, Place, Sought};

/// A variable that is assigned more often than this has no evident type.
const MAX_ASSIGNMENTS: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Value<'a> {
    /// The type or module in which its members are found. A class and its instances are not told apart.
    pub scope: Found,
    /// The type of what it holds, and where that is written.
    element: Option<(Place, &'a str)>,
    /// What the expression names, if it is a name.
    pub denoted: Found,
    /// Whether it is `super`, whose members are only the inherited ones.
    pub is_super: bool,
}

impl From<Found> for Value<'_> {
    fn from(scope: Found) -> Self {
        Value { scope, ..Value::default() }
    }
}

impl Value<'_> {
    fn sure_if(self, is_sure: bool) -> Self {
        Value { scope: self.scope.sure_if(is_sure), element: self.element.filter(|_| is_sure), ..self }
    }
}

impl<'a> Engine<'a> {
    pub(crate) fn evaluate(&self, file: FileId, expression: Span) -> Value<'a> {
        self.step(|| {
            let bodies = self.bodies(file);
            let core = bodies.core(expression);
            let place = Place { file, offset: core.start, sees_locals: true };
            match bodies.expressions.get(&core) {
                Some(&Expression::Call(callee)) => self.call(file, callee),
                Some(&Expression::Typed(written)) => self.written_type(place, written.of(self.text(file))),
                Some(&Expression::Element(container)) => self.element_of(&self.evaluate(file, container)),
                _ => self.named_value(place, core),
            }
        })
    }

    fn named_value(&self, place: Place, expression: Span) -> Value<'a> {
        let written = expression.of(self.text(place.file));
        let is_qualified = self.use_at(place.file, expression).is_some();
        if lists(self.dialect.self_words, written) && !is_qualified && !self.is_module_path(place, expression) {
            let own = self.self_type(place);
            return Value { denoted: own.clone(), ..own.into() };
        }
        if lists(self.dialect.super_words, written) && !is_qualified {
            return Value { is_super: true, ..self.self_type(place).into() };
        }
        let mut name = written.trim_start_matches(['@', '#']);
        if self.dialect.marks_variables {
            name = name.trim_start_matches('$');
        }
        if name.is_empty() || !name.chars().all(is_in_word) {
            return Value::default();
        }
        let found = self.name_at(place.file, Span::new(expression.end - name.len() as u32, expression.end));
        let found = if is_qualified { found } else { found.or(|| self.root_package(name)) };
        let value = found.entities.first().map(|best| self.value_of(best)).unwrap_or_default();
        Value { denoted: found.clone(), ..value.sure_if(found.is_settled()) }
    }

    /// Whether `word` is the `self` in `self::name`, which is a module and not an object.
    fn is_module_path(&self, place: Place, word: Span) -> bool {
        let text = self.text(place.file);
        self.dialect.has_module_paths && word.of(text) == "self" && text[word.end as usize..].starts_with("::")
    }

    /// The value of a name for `entity`.
    pub(crate) fn value_of(&self, entity: &Entity) -> Value<'a> {
        let &Entity::Site(site) = entity else { return Found::from(entity.clone()).into() };
        let (kind, declared_type) = match (site.what, self.symbol(site)) {
            (_, Some(symbol)) => (symbol.kind, symbol.declared_type),
            (What::Local { length, kind }, _) => {
                let name = Span::new(site.offset, site.offset + length).of(self.text(site.file));
                let binding = self.bodies(site.file).binding(name, site.offset, |_| true).copied();
                (kind, binding.map(|binding| binding.declared_type).unwrap_or_default())
            }
            _ => return Found::from(site).into(),
        };
        match kind {
            Kind::Variable | Kind::Parameter | Kind::Field | Kind::Constant => self.variable(site, declared_type),
            // `member` goes on to what such a type is made from.
            Kind::Type if self.dialect.defined_types_have_methods && self.symbol(site).is_some() => {
                Value { element: self.declared(site, declared_type).element, ..Found::from(site).into() }
            }
            Kind::Type => self.declared(site, declared_type),
            Kind::Enumerator if !self.dialect.enumerators_have_fields => Found::one_of(self.parent(site)).into(),
            Kind::Method if self.is_property(site) => self.declared(site, declared_type),
            _ => Found::from(site).into(),
        }
    }

    fn is_property(&self, method: Site) -> bool {
        let before = Span::new(0, method.offset).of(self.text(method.file));
        before.ends_with("get ") || before.strip_suffix("def ").is_some_and(|it| it.trim_end().ends_with("property"))
    }

    fn variable(&self, site: Site, declared_type: Span) -> Value<'a> {
        if !matches!(declared_type.of(self.text(site.file)), "" | "var" | "_") {
            return self.declared(site, declared_type);
        }
        let value = self.step(|| self.assigned(site));
        let is_scope = self.dialect.objects_are_scopes && self.symbol(site).is_some();
        if is_scope && (value.scope.is_empty() || self.has_own_members(site)) {
            Found::from(site).into()
        } else {
            value
        }
    }

    /// The type of a variable's values. It is certain only if they agree.
    fn assigned(&self, variable: Site) -> Value<'a> {
        let (file, bodies) = (variable.file, self.bodies(variable.file));
        let all = bodies.values.get(&variable.offset).map_or(&[][..], Vec::as_slice);
        let count = if self.dialect.is_statically_typed { 1 } else { MAX_ASSIGNMENTS };
        let values = all.iter().take(count).filter_map(|assigned| match *assigned {
            ValueSource::Of(value) if is_nothing(value.of(self.text(file))) => None,
            ValueSource::Of(value) => Some(self.evaluate(file, value)),
            ValueSource::ElementOf(container) => Some(self.element_of(&self.evaluate(file, container))),
            ValueSource::Unknown => Some(Value::default()),
        });
        let values: Vec<Value> = values.collect();
        let Some(first) = values.iter().find(|it| !it.scope.is_empty()).or(values.first()) else {
            return Value::default();
        };
        // A caller may pass anything in place of a default value.
        let is_parameter = matches!(variable.what, What::Local { kind: Kind::Parameter, .. });
        let agree = values.iter().all(|other| other.scope.entities == first.scope.entities);
        Value { denoted: Found::default(), ..first.clone() }
            .sure_if(agree && !is_parameter && (self.dialect.is_statically_typed || all.len() <= count))
    }

    fn call(&self, file: FileId, callee: Span) -> Value<'a> {
        let bodies = self.bodies(file);
        let name = bodies.core(callee);
        let word = name.of(self.text(file));
        let callee = self.evaluate(file, callee);
        if callee.is_super {
            return callee;
        }
        let results: Vec<Value> = callee.denoted.sites().take(MAX_ASSIGNMENTS).map(|it| self.result_of(it)).collect();
        let agree = results.windows(2).all(|pair| pair[0].scope.entities == pair[1].scope.entities);
        if let Some(result) = results.into_iter().next().filter(|it| !it.scope.is_empty() || it.element.is_some()) {
            return result.sure_if(agree && callee.denoted.certainty != Certainty::Guess);
        }
        let Some(&Use::Member { receiver }) = bodies.uses.get(&name.start) else {
            return Value::default();
        };
        match word {
            _ if lists(self.dialect.same_type_methods, word) => self.evaluate(file, receiver),
            _ if lists(self.dialect.element_methods, word) => self.element_of(&self.evaluate(file, receiver)),
            _ if lists(self.dialect.likely_same_type_methods, word) => self.evaluate(file, receiver).sure_if(false),
            _ => Value::default(),
        }
    }

    fn result_of(&self, callee: Site) -> Value<'a> {
        let Some(symbol) = self.symbol(callee) else { return Value::default() };
        match symbol.kind {
            Kind::Method if self.is_constructor(callee) => Found::one_of(self.parent(callee)).into(),
            Kind::Enumerator => Found::one_of(self.parent(callee)).into(),
            kind if kind.is_callable() => self.declared(callee, symbol.declared_type),
            kind if kind.is_type() => self.value_of(&Entity::Site(callee)),
            _ => Value::default(),
        }
    }

    pub(crate) fn is_constructor(&self, site: Site) -> bool {
        let name = |site| self.symbol(site).map(|symbol| symbol.name);
        self.dialect.has_overloads
            && self.symbol(site).is_some_and(|symbol| symbol.kind == Kind::Method && symbol.role == Role::Definition)
            && self.parent(site).and_then(name) == name(site)
    }

    fn element_of(&self, container: &Value<'a>) -> Value<'a> {
        container.element.map(|(place, written)| self.written_type(place, written)).unwrap_or_default()
    }

    /// The type that is written at `written`, in the declaration at `site`.
    pub(crate) fn declared(&self, site: Site, written: Span) -> Value<'a> {
        let sees_locals = site.file == self.origin.file || self.symbol(site).is_none();
        self.written_type(
            Place { file: site.file, offset: written.start, sees_locals },
            written.of(self.text(site.file)),
        )
    }

    pub(crate) fn written_type(&self, place: Place, text: &'a str) -> Value<'a> {
        self.step(|| {
            let written = read_type(text, self.dialect);
            let named = match written.path[..] {
                [word] if lists(self.dialect.self_words, word) || word == "Self" => self.self_type(place),
                _ if text.starts_with('\\') => self.type_path(place, text),
                _ => self.path_from(written.path.iter().copied(), |head| self.look_up(place, head)),
            };
            let value = named.entities.first().map(|best| self.value_of(best)).unwrap_or_default();
            let value = value.sure_if(named.is_settled());
            Value { element: written.element.map(|element| (place, element)).or(value.element), ..value }
        })
    }

    /// What a qualified name such as `a.b.C` means at `place`.
    pub(crate) fn type_path(&self, place: Place, path: &str) -> Found {
        if path.starts_with('\\') {
            return self.import_path(place, path);
        }
        self.path_from(name_parts(path), |head| self.look_up(place, head))
    }

    /// Follows a path whose first part `look_up` finds.
    pub(crate) fn path_from<'p>(
        &self,
        parts: impl Iterator<Item = &'p str>,
        look_up: impl FnOnce(Sought) -> Found,
    ) -> Found {
        let mut parts = parts.peekable();
        let Some(head) = parts.next() else { return Found::default() };
        let mut found = look_up(Sought::new(head, Usage::Type));
        if parts.peek().is_some() {
            found = found.or(|| self.root_package(head));
        }
        parts.fold(found, |found, part| found.then(|scope| self.member(scope, Sought::new(part, Usage::Type))))
    }
}
