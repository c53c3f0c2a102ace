//! The value of an expression.

use super::model::{EvalScope, Instantiation, ValueCache};
use super::value::Bit;
use super::{Evaluator, Record, Value};
use crate::syntax::{ClassRef, DeclaredType, Expr, Piece};

impl<'a> Evaluator<'a> {
    pub(super) fn value(&mut self, expr: &'a Expr<'a>, scope: EvalScope<'a>) -> Value<'a> {
        self.deeper(|this| this.work_out(expr, scope)).unwrap_or(Value::Unknown)
    }

    fn work_out(&mut self, expr: &'a Expr<'a>, scope: EvalScope<'a>) -> Option<Value<'a>> {
        match *expr {
            Expr::Error => None,
            Expr::Unset => Some(Value::Unset),
            Expr::Integer(value) => Some(Value::Integer(value)),
            Expr::Binary(digits) => {
                self.bits(digits.len(), |at| Some(digits.as_bytes()[digits.len() - 1 - at] == b'1'))
            }
            Expr::String(word) => self.unescape(word.text).map(Value::String),
            Expr::Code(word) => Some(Value::String(word.text)),
            Expr::Name(name) => self.look_up(name, scope),
            Expr::List(items, _) => self.mapped(items, |this, item| Some(this.value(item, scope))).map(Value::List),
            Expr::Bits(items) => self.concatenated_bits(items, scope),
            Expr::Dag(nodes) => {
                self.mapped(nodes, |this, (node, name)| Some((this.value(node, scope), *name))).map(Value::Dag)
            }
            Expr::Instance(reference) => self.instance(reference, scope),
            Expr::Field(owner, name) => {
                let record = self.value(owner, scope).record()?;
                Some(self.field(record, name.text))
            }
            Expr::BitSlice(whole, pieces) => {
                let (whole, indices) = (self.value(whole, scope), self.indices(pieces, scope)?);
                self.bits(indices.len(), |at| whole.bit(indices[indices.len() - 1 - at]))
            }
            Expr::ListSlice(list, pieces) => {
                let (list, indices) = (self.value(list, scope).list()?, self.indices(pieces, scope)?);
                self.mapped(&indices, |_, &index| list.get(index).copied()).map(Value::List)
            }
            Expr::Element(list, index) => {
                let list = self.value(list, scope).list()?;
                let element = |index: &Value| list.get(usize::try_from(index.integer()?).ok()?).copied();
                match self.value(index, scope) {
                    Value::List(indices) => self.mapped(indices, |_, index| element(index)).map(Value::List),
                    index => element(&index),
                }
            }
            Expr::Range(pieces) => {
                let numbers = self.numbers(pieces, scope)?;
                self.mapped(&numbers, |_, &number| Some(Value::Integer(number))).map(Value::List)
            }
            Expr::Paste(parts) => {
                let first = self.value(parts.first()?, scope);
                self.paste(first, &parts[1..], scope)
            }
            Expr::Operation(operation) => self.operation(operation, scope),
        }
    }

    /// In the name of a record, and after `#`, a name that is not local stands for its own spelling.
    pub(super) fn name_part(&mut self, expr: &'a Expr<'a>, scope: EvalScope<'a>) -> Value<'a> {
        match *expr {
            Expr::Name(name) => self.local(name, scope).unwrap_or(Value::String(name.text)),
            Expr::Paste([first, rest @ ..]) => {
                let first = self.name_part(first, scope);
                self.paste(first, rest, scope).unwrap_or(Value::Unknown)
            }
            _ => self.value(expr, scope),
        }
    }

    fn paste(&mut self, first: Value<'a>, rest: &'a [Expr<'a>], scope: EvalScope<'a>) -> Option<Value<'a>> {
        if first.list().is_some() {
            let lists = std::iter::once(first).chain(rest.iter().map(|part| self.value(part, scope)));
            let lists: Vec<Value> = lists.collect();
            return self.concatenated_lists(&lists);
        }
        let mut parts = Vec::with_capacity(rest.len() + 1);
        parts.push(self.text_of(first)?);
        for part in rest {
            let value = self.name_part(part, scope);
            parts.push(self.text_of(value)?);
        }
        self.join(&parts, "").map(Value::String)
    }

    /// What `!cast<string>` makes of a value.
    pub(super) fn text_of(&self, value: Value<'a>) -> Option<&'a str> {
        match value {
            Value::String(text) => Some(text),
            Value::Record(record) => Some(if record.name.is_empty() { "anonymous" } else { record.name }),
            _ => Some(self.arena.alloc_str(&value.integer()?.to_string())),
        }
    }

    /// Gives a value the type of the field or parameter that takes it.
    pub(super) fn convert(&mut self, value: Value<'a>, to: &DeclaredType) -> Option<Value<'a>> {
        match (value, to.width) {
            (Value::Integer(_) | Value::Unset, Some(width)) => self.bits(width as usize, |at| value.bit(at)),
            (Value::Bits(_), None) => Some(value.integer().map_or(Value::Unset, Value::Integer)),
            _ => Some(value),
        }
    }

    fn instance(&mut self, reference: &'a ClassRef<'a>, scope: EvalScope<'a>) -> Option<Value<'a>> {
        let layer = Instantiation::new(self.classes.get(reference.name.text)?, reference.arguments, scope);
        Some(Value::Record(self.arena.alloc(Record { name: "", layer, defm: None, fields: ValueCache::default() })))
    }

    fn bits(&mut self, width: usize, bit: impl FnMut(usize) -> Bit) -> Option<Value<'a>> {
        self.spend(width / 8)?;
        Some(Value::Bits(self.arena.alloc_slice_fill_with(width, bit)))
    }

    fn concatenated_bits(&mut self, items: &'a [Expr<'a>], scope: EvalScope<'a>) -> Option<Value<'a>> {
        let mut all = Vec::new();
        for item in items.iter().rev() {
            match self.value(item, scope) {
                Value::Bits(bits) => {
                    self.spend(bits.len())?;
                    all.extend(bits);
                }
                single => all.push(single.bit(0)),
            }
        }
        self.bits(all.len(), |at| all[at])
    }

    pub(super) fn indices(&mut self, pieces: &'a [Piece<'a>], scope: EvalScope<'a>) -> Option<Vec<usize>> {
        self.numbers(pieces, scope)?.into_iter().map(|number| usize::try_from(number).ok()).collect()
    }

    /// A range includes both ends, and may run downwards.
    fn numbers(&mut self, pieces: &'a [Piece<'a>], scope: EvalScope<'a>) -> Option<Vec<i64>> {
        let mut numbers = Vec::new();
        for piece in pieces {
            let first = self.value(&piece.first, scope).integer()?;
            let last = piece.last.as_ref().map_or(Some(first), |last| self.value(last, scope).integer())?;
            self.spend(usize::try_from(first.abs_diff(last)).ok()?)?;
            if first <= last { numbers.extend(first..=last) } else { numbers.extend((last..=first).rev()) }
        }
        Some(numbers)
    }

    fn unescape(&mut self, written: &'a str) -> Option<&'a str> {
        self.spend(written.len() / 32)?;
        if !written.contains('\\') {
            return Some(written);
        }
        let mut letters = written.chars();
        let unescaped = std::iter::from_fn(|| match letters.next()? {
            '\\' => letters.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            }),
            plain => Some(plain),
        });
        Some(self.arena.alloc_str(&unescaped.collect::<String>()))
    }

    /// Makes a list or a dag in the arena, with one element for each of `items`.
    pub(super) fn mapped<'i, Item, Made: Copy>(
        &mut self,
        items: &'i [Item],
        mut make: impl FnMut(&mut Self, &'i Item) -> Option<Made>,
    ) -> Option<&'a [Made]> {
        self.spend(items.len())?;
        let made: Vec<Made> = items.iter().map(|item| make(self, item)).collect::<Option<_>>()?;
        Some(self.arena.alloc_slice_copy(&made))
    }
}
