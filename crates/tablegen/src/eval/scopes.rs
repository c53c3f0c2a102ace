//! What a name in an expression stands for.

use std::cell::Cell;

use super::model::{EvalScope, Instantiation, ValueCache, Variable};
use super::{Evaluator, Value};
use crate::syntax::{Expr, Form, Statement, Word};

/// Skipping a name in a list costs this many times less than a step of the budget.
pub(super) const NAMES_PER_STEP: usize = 8;

impl<'a> Evaluator<'a> {
    pub(super) fn look_up(&mut self, name: Word<'a>, scope: EvalScope<'a>) -> Option<Value<'a>> {
        if let Some(value) = self.local(name, scope) {
            return Some(value);
        }
        if let Some(record) = self.record_named(name.text) {
            return Some(Value::Record(record));
        }
        let variable = *self.globals.get(name.text)?;
        Some(self.force(variable))
    }

    /// Looks a name up everywhere but among the globals. Only such names are evaluated in a record's name and after
    /// `#`.
    pub(super) fn local(&mut self, name: Word<'a>, mut scope: EvalScope<'a>) -> Option<Value<'a>> {
        // In a class, and in a def outside any multiclass, `NAME` is that of the record.
        let mut record_name = None;
        loop {
            self.spend(1)?;
            scope = match scope {
                EvalScope::Variable(variable) if variable.name == name.text => return Some(self.force(variable)),
                EvalScope::Variable(variable) => variable.outer,
                EvalScope::Multiclass(expansion) if name.text == "NAME" => return Some(Value::String(expansion.name)),
                EvalScope::Multiclass(expansion) => match self.parameter(&expansion.layer, name.text, scope) {
                    Some(value) => return Some(value),
                    None => expansion.layer.template.scope,
                },
                EvalScope::Body(layer, record) => {
                    // A field hides a parameter, but only from where the field is declared or inherited.
                    if self.declaration(layer.template, name.text).is_some_and(|field| field.since < name.offset) {
                        return Some(self.field(record, name.text));
                    }
                    let own =
                        self.parameter(layer, name.text, scope).or_else(|| self.body_variable(layer, name, scope));
                    if own.is_some() {
                        return own;
                    }
                    record_name = Some(record.name);
                    layer.template.scope
                }
                EvalScope::Global => {
                    return match name.text {
                        "NAME" => record_name.map(Value::String),
                        "true" | "false" => Some((name.text == "true").into()),
                        _ => None,
                    };
                }
            };
        }
    }

    fn parameter(&mut self, layer: &'a Instantiation<'a>, name: &'a str, inside: EvalScope<'a>) -> Option<Value<'a>> {
        let parameters = layer.template.definition.parameters;
        self.spend((parameters.len() + layer.arguments.len()) / NAMES_PER_STEP)?;
        let index = parameters.iter().position(|parameter| parameter.name.text == name)?;
        Some(self.remembered(&layer.known, name, |this| {
            let by_position = layer.arguments.get(index).filter(|argument| argument.parameter.is_none());
            let by_name = || layer.arguments.iter().find(|given| given.parameter.is_some_and(|word| word.text == name));
            let value = match by_position.or_else(by_name) {
                Some(argument) => this.value(&argument.value, layer.caller),
                None => this.value(parameters[index].value.as_ref()?, inside),
            };
            this.convert(value, &parameters[index].declared_type)
        }))
    }

    fn body_variable(
        &mut self,
        layer: &'a Instantiation<'a>,
        name: Word<'a>,
        inside: EvalScope<'a>,
    ) -> Option<Value<'a>> {
        let definition = layer.template.definition;
        if definition.form == Form::Defm || name.offset < definition.header_end {
            return None;
        }
        self.spend(definition.body.len() / NAMES_PER_STEP)?;
        let value = definition.body.iter().find_map(|item| match *item {
            Statement::Defvar(own, value) if own.text == name.text && own.offset < name.offset => Some(value),
            _ => None,
        })?;
        Some(self.remembered(&layer.known, name.text, |this| Some(this.value(value, inside))))
    }

    pub(super) fn remembered(
        &mut self,
        memo: &ValueCache<'a>,
        name: &'a str,
        work: impl FnOnce(&mut Self) -> Option<Value<'a>>,
    ) -> Value<'a> {
        let (value, passed) = memo.get(name);
        if self.spend(1 + passed / NAMES_PER_STEP).is_none() {
            return Value::Unknown;
        }
        value.unwrap_or_else(|| {
            let known = memo.reserve(self.arena, name);
            known.value.set(self.deeper(work).unwrap_or(Value::Unknown));
            known.value.get()
        })
    }

    pub(super) fn bind(&self, name: &'a str, value: Value<'a>, outer: EvalScope<'a>) -> &'a Variable<'a> {
        let (pending, value) = (Cell::new(None), Cell::new(value));
        self.arena.alloc(Variable { name, pending, value, mentions_name: false, outer })
    }

    /// Binds a variable whose value is worked out on first use.
    pub(super) fn defer(&mut self, name: &'a str, value: &'a Expr<'a>, outer: EvalScope<'a>) -> &'a Variable<'a> {
        let mentions_name = self.mentions_name(value, outer);
        let (pending, value) = (Cell::new(Some(value)), Cell::new(Value::Unknown));
        self.arena.alloc(Variable { name, pending, value, mentions_name, outer })
    }

    fn force(&mut self, variable: &'a Variable<'a>) -> Value<'a> {
        if let Some(pending) = variable.pending.take() {
            variable.value.set(self.value(pending, variable.outer));
        }
        variable.value.get()
    }

    /// Whether `NAME` is written in `expr`, or in a `defvar` that it uses.
    pub(super) fn mentions_name(&mut self, expr: &Expr<'a>, mut scope: EvalScope<'a>) -> bool {
        let Expr::Name(name) = expr else {
            let mut is_mentioned = false;
            expr.for_each_child(|child| {
                is_mentioned = is_mentioned || (self.spend(1).is_some() && self.mentions_name(child, scope));
            });
            return is_mentioned;
        };
        while let (EvalScope::Variable(variable), Some(())) = (scope, self.spend(1)) {
            if variable.name == name.text {
                return variable.mentions_name;
            }
            scope = variable.outer;
        }
        name.text == "NAME"
    }
}
