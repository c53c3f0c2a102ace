//! The `!` operators that choose, compare, count, and work on strings and records.

use std::cmp::Ordering;

use super::model::EvalScope;
use super::{Evaluator, Value};
use crate::syntax::{DeclaredType, Operation};

impl<'a> Evaluator<'a> {
    pub(super) fn operation(&mut self, operation: &'a Operation<'a>, scope: EvalScope<'a>) -> Option<Value<'a>> {
        match (operation.operator, operation.operands) {
            ("if", [condition, then, otherwise]) => {
                let is_true = self.value(condition, scope).integer()? != 0;
                Some(self.value(if is_true { then } else { otherwise }, scope))
            }
            ("cond", arms) => {
                for [condition, result] in arms.as_chunks().0 {
                    if self.value(condition, scope).integer()? != 0 {
                        return Some(self.value(result, scope));
                    }
                }
                None
            }
            ("foreach" | "filter" | "foldl", _) => self.iteration(operation, scope),
            (_, operands) => {
                let operands: Vec<Value> = operands.iter().map(|operand| self.value(operand, scope)).collect();
                self.apply(operation, &operands)
            }
        }
    }

    /// Kept apart from the recursion above, so that its many locals are not on the stack at every level.
    #[inline(never)]
    fn apply(&mut self, operation: &'a Operation<'a>, operands: &[Value<'a>]) -> Option<Value<'a>> {
        self.spend(operands.iter().filter_map(|operand| operand.string()).map(|text| text.len() / 8).sum())?;
        let operator = operation.operator;
        match (operator, operands, operation.type_argument) {
            ("cast", &[value], Some(to)) => self.cast(value, to),
            ("isa", &[value], Some(wanted)) => self.has_type(value, wanted).map(Value::from),
            ("exists", &[name], Some(wanted)) => {
                let record = self.record_named(name.string()?);
                record.map_or(Some(false), |record| self.has_type(Value::Record(record), wanted)).map(Value::from)
            }
            ("instances", [], Some(wanted)) => {
                self.spend(self.records.len())?;
                let (class, mut records) = (wanted.class?.text, self.records.clone());
                records.retain(|record| self.is_a(record, class));
                records.sort_by_key(|record| record.name);
                self.mapped(&records, |_, record| Some(Value::Record(record))).map(Value::List)
            }
            ("initialized", &[value], _) => Some((!matches!(value, Value::Unset)).into()),
            ("eq" | "ne", &[left, right], _) => Some((left.equals(right)? == (operator == "eq")).into()),
            ("lt", &[left, right], _) => Some(compare(left, right)?.is_lt().into()),
            ("le", &[left, right], _) => Some(compare(left, right)?.is_le().into()),
            ("gt", &[left, right], _) => Some(compare(left, right)?.is_gt().into()),
            ("ge", &[left, right], _) => Some(compare(left, right)?.is_ge().into()),
            ("not", &[value], _) => Some((value.integer()? == 0).into()),
            ("logtwo", &[value], _) => Some(Value::Integer(value.integer()?.checked_ilog2()?.into())),
            _ => arithmetic(operator, operands)
                .or_else(|| self.on_strings(operator, operands).map(Value::String))
                .or_else(|| self.on_collections(operator, operands)),
        }
    }

    fn cast(&mut self, value: Value<'a>, to: &DeclaredType<'a>) -> Option<Value<'a>> {
        match (value, to.written.text) {
            (Value::Unset, _) => Some(value),
            (_, "string" | "code") => self.text_of(value).map(Value::String),
            (Value::String(name), _) => self.record_named(name).map(Value::Record),
            _ => self.convert(value, to),
        }
    }

    fn has_type(&mut self, value: Value<'a>, wanted: &DeclaredType<'a>) -> Option<bool> {
        let written = wanted.written.text;
        Some(match value {
            Value::Unknown => return None,
            Value::Unset => false,
            Value::Integer(_) | Value::Bits(_) => matches!(written, "int" | "bit") || wanted.width.is_some(),
            Value::String(_) => matches!(written, "string" | "code"),
            Value::List(_) => written.starts_with("list"),
            Value::Dag(_) => written == "dag",
            Value::Record(record) => self.is_a(record, written),
        })
    }

    fn on_strings(&mut self, operator: &str, operands: &[Value<'a>]) -> Option<&'a str> {
        match (operator, operands) {
            ("strconcat", _) => {
                let parts: Vec<&str> = operands.iter().map(|part| part.string()).collect::<Option<_>>()?;
                self.join(&parts, "")
            }
            ("interleave", &[Value::List(items), Value::String(separator)]) => {
                self.spend(items.len())?;
                let parts: Vec<&str> = items.iter().map(|&item| self.text_of(item)).collect::<Option<_>>()?;
                self.join(&parts, separator)
            }
            ("subst", &[Value::String(old), Value::String(new), Value::String(text)]) if !old.is_empty() => {
                self.join(&text.split(old).collect::<Vec<_>>(), new)
            }
            ("substr", &[Value::String(text), start, ref length @ ..]) => {
                let rest = text.get(usize::try_from(start.integer()?).ok()?..)?;
                let length = length.first().map_or(Some(i64::MAX), |length| length.integer())?;
                rest.get(..rest.len().min(usize::try_from(length).ok()?))
            }
            ("tolower", &[Value::String(text)]) => Some(self.arena.alloc_str(&text.to_ascii_lowercase())),
            ("toupper", &[Value::String(text)]) => Some(self.arena.alloc_str(&text.to_ascii_uppercase())),
            ("repr", &[value]) => self.join(&[&value.shown()], ""),
            _ => None,
        }
    }
}

fn compare(left: Value, right: Value) -> Option<Ordering> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        _ => Some(left.integer()?.cmp(&right.integer()?)),
    }
}

fn arithmetic<'a>(operator: &str, operands: &[Value<'a>]) -> Option<Value<'a>> {
    let combine: fn(i64, i64) -> Option<i64> = match operator {
        "add" => |left, right| Some(left.wrapping_add(right)),
        "sub" => |left, right| Some(left.wrapping_sub(right)),
        "mul" => |left, right| Some(left.wrapping_mul(right)),
        "div" => i64::checked_div,
        "and" => |left, right| Some(left & right),
        "or" => |left, right| Some(left | right),
        "xor" => |left, right| Some(left ^ right),
        "shl" => |left, right| left.checked_shl(right.try_into().ok()?),
        "sra" => |left, right| left.checked_shr(right.try_into().ok()?),
        "srl" => |left, right| Some((left as u64).checked_shr(right.try_into().ok()?)? as i64),
        _ => return None,
    };
    let (first, rest) = operands.split_first()?;
    rest.iter().try_fold(first.integer()?, |left, right| combine(left, right.integer()?)).map(Value::Integer)
}
