//! The fields and classes of a record.
//!
//! TableGen builds a record by copying in each class in turn, then the `let` blocks around it, then its body, and then
//! what each defm adds. We read that history backwards for one field, and stop at the last assignment to all of it.

use foldhash::HashSet;

use super::model::{EvalScope, Instantiation, Template};
use super::scopes::NAMES_PER_STEP;
use super::{Evaluator, Record, Value};
use crate::syntax::{Declaration, DeclaredType, Expr, FieldPart, Form, Piece, Statement};

const MAX_CONSULTED: usize = 8;

/// A field as one class or def sees it.
#[derive(Clone, Copy)]
pub(super) struct VisibleField<'a> {
    pub declaration: &'a Declaration<'a>,
    /// The offset in the class or def from which it can be named.
    pub since: u32,
}

/// An assignment to a field, or the value in its declaration.
struct FieldWrite<'a> {
    part: FieldPart<'a>,
    value: &'a Expr<'a>,
    scope: EvalScope<'a>,
}

impl<'a> Evaluator<'a> {
    /// The value of a record's field, which is unknown if it has no such field.
    pub fn field(&mut self, record: &'a Record<'a>, name: &'a str) -> Value<'a> {
        if let Some(consulted) =
            self.consulted.as_mut().filter(|it| !record.name.is_empty() && it.len() < MAX_CONSULTED)
        {
            consulted.extend(consulted.iter().all(|&it| !std::ptr::eq(it, record)).then_some(record));
        }
        self.remembered(&record.fields, name, |this| {
            let field = record.layers().find_map(|layer| this.declaration(layer.template, name))?.declaration;
            let layers: Vec<&Instantiation> = record.layers().collect();
            let mut writes = Vec::new();
            layers.into_iter().rev().find_map(|layer| this.gather_writes(layer, record, name, &mut writes))?;
            writes.iter().rev().try_fold(Value::Unset, |old, write| {
                let new = this.value(write.value, write.scope);
                match write.part {
                    FieldPart::Whole => this.convert(new, &field.declared_type),
                    FieldPart::Bits(bits) => this.with_bits(old, bits, new, write.scope),
                    FieldPart::Start => this.concatenated(new, old),
                    FieldPart::End => this.concatenated(old, new),
                }
            })
        })
    }

    /// The result of `work`, and the first few records whose fields it asked for.
    pub fn noting_records<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<&'a Record<'a>>) {
        self.consulted = Some(Vec::new());
        let result = work(self);
        (result, self.consulted.take().unwrap_or_default())
    }

    /// Collects the assignments that `layer` and its classes make to a field, latest first, until they cover the whole
    /// field.
    fn gather_writes(
        &mut self,
        layer: &'a Instantiation<'a>,
        record: &'a Record<'a>,
        name: &'a str,
        writes: &mut Vec<FieldWrite<'a>>,
    ) -> Option<()> {
        let Template { definition, lets, classes, .. } = *layer.template;
        let inside = EvalScope::Body(layer, record);
        let mut is_whole = |part, value, scope| {
            writes.push(FieldWrite { part, value, scope });
            matches!(part, FieldPart::Whole)
        };
        self.spend(definition.body.len() / NAMES_PER_STEP)?;
        let is_in_body = definition.body.iter().rev().any(|item| match *item {
            Statement::Field(field) if field.name.text == name => {
                is_whole(FieldPart::Whole, field.value.as_ref().unwrap_or(&Expr::Unset), inside)
            }
            Statement::Assignment(it) if it.name.text == name => is_whole(it.part, &it.value, inside),
            _ => false,
        });
        if is_in_body {
            return Some(());
        }
        for block in std::iter::successors(lets, |block| block.outer) {
            self.spend(1 + block.assignments.len() / NAMES_PER_STEP)?;
            let mut assignments = block.assignments.iter().rev().filter(|it| it.name.text == name);
            if assignments.any(|it| is_whole(it.part, &it.value, block.scope)) {
                return Some(());
            }
        }
        let (class, reference) = classes.iter().rev().find(|(class, _)| self.declaration(class, name).is_some())?;
        let inherited = self.arena.alloc(Instantiation::new(class, reference.arguments, inside));
        self.deeper(|this| this.gather_writes(inherited, record, name, writes))
    }

    fn with_bits(
        &mut self,
        old: Value<'a>,
        pieces: &'a [Piece<'a>],
        new: Value<'a>,
        scope: EvalScope<'a>,
    ) -> Option<Value<'a>> {
        let Value::Bits(bits) = old else { return None };
        self.spend(bits.len() / 8)?;
        let bits = self.arena.alloc_slice_copy(bits);
        for (from, to) in self.indices(pieces, scope)?.into_iter().rev().enumerate() {
            *bits.get_mut(to)? = new.bit(from);
        }
        Some(Value::Bits(bits))
    }

    fn concatenated(&mut self, left: Value<'a>, right: Value<'a>) -> Option<Value<'a>> {
        match (left, right) {
            (Value::Unset, only) | (only, Value::Unset) => Some(only),
            (Value::String(left), Value::String(right)) => self.join(&[left, right], "").map(Value::String),
            (Value::Dag(_), _) => self.on_collections("con", &[left, right]),
            _ => self.concatenated_lists(&[left, right]),
        }
    }

    /// The first declaration of the field `name` in `template` or its classes.
    pub(super) fn declaration(&mut self, template: &'a Template<'a>, name: &'a str) -> Option<VisibleField<'a>> {
        // Only classes are cached. Defs are too many, and each is looked up seldom.
        let question = (template.definition.form == Form::Class).then_some((std::ptr::from_ref(template), name));
        if let Some(known) = question.and_then(|question| self.declarations.get(&question)) {
            return *known;
        }
        let found = self.deeper(|this| {
            this.spend(template.classes.len() + template.definition.body.len() / NAMES_PER_STEP)?;
            let inherited = template.classes.iter().find_map(|(class, reference)| {
                Some(VisibleField { since: reference.end, ..this.declaration(class, name)? })
            });
            // In `int size = size;` the value is a parameter.
            let own = || own_fields(template).find(|field| field.name.text == name);
            inherited.or_else(|| own().map(|declaration| VisibleField { declaration, since: declaration.end }))
        });
        self.declarations.extend(question.map(|question| (question, found)));
        found
    }

    pub fn is_a(&mut self, record: &'a Record<'a>, class: &'a str) -> bool {
        let own = record.layer.template;
        if own.definition.form == Form::Class {
            return self.derives(own, class);
        }
        record.layers().flat_map(|layer| layer.template.classes).any(|(direct, _)| self.derives(direct, class))
    }

    fn derives(&mut self, template: &'a Template<'a>, class: &'a str) -> bool {
        let question = (std::ptr::from_ref(template), class);
        if let Some(&known) = self.ancestry.get(&question) {
            return known;
        }
        let inherits = |this: &mut Self| Some(template.classes.iter().any(|(parent, _)| this.derives(parent, class)));
        let answer = template.name() == class || self.deeper(inherits) == Some(true);
        self.ancestry.insert(question, answer);
        answer
    }

    /// Every class of a record, nearest first, and every field with its type, those of the nearest classes first.
    pub fn members(&self, record: &'a Record<'a>) -> (Vec<&'a str>, Vec<(&'a str, DeclaredType<'a>)>) {
        let mut templates: Vec<&Template> = record.layers().map(|layer| layer.template).collect();
        let first_class = templates.len();
        let mut seen = HashSet::default();
        let mut next = 0;
        while let Some(&template) = templates.get(next) {
            templates
                .extend(template.classes.iter().map(|&(class, _)| class).filter(|class| seen.insert(class.name())));
            next += 1;
        }
        seen.clear();
        let fields = templates.iter().flat_map(|template| own_fields(template));
        let fields = fields.map(|field| (field.name.text, field.declared_type)).filter(|(name, _)| seen.insert(name));
        (templates[first_class..].iter().map(|class| class.name()).collect(), fields.collect())
    }
}

fn own_fields<'a>(template: &Template<'a>) -> impl Iterator<Item = &'a Declaration<'a>> + use<'a> {
    template.definition.body.iter().filter_map(|item| if let Statement::Field(it) = item { Some(*it) } else { None })
}
