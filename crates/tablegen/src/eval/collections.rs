//! The `!` operators that work on lists and dags.

use super::model::EvalScope;
use super::value::DagNode;
use super::{Evaluator, Value};
use crate::syntax::{Expr, Operation};

impl<'a> Evaluator<'a> {
    /// The operators that bind variables.
    #[inline(never)]
    pub(super) fn iteration(&mut self, operation: &'a Operation<'a>, scope: EvalScope<'a>) -> Option<Value<'a>> {
        match (operation.operator, operation.operands) {
            ("foreach", [Expr::Name(name), over, body]) => match self.value(over, scope) {
                Value::List(items) => {
                    self.mapped(items, |this, &item| Some(this.with(name.text, item, body, scope))).map(Value::List)
                }
                dag => self.map_leaves(dag, &|this, leaf| this.with(name.text, leaf, body, scope)),
            },
            ("filter", [Expr::Name(name), over, condition]) => {
                let mut kept = Vec::new();
                for &item in self.value(over, scope).list()? {
                    if self.with(name.text, item, condition, scope).integer()? != 0 {
                        kept.push(item);
                    }
                }
                self.list(&kept)
            }
            ("foldl", [start, over, Expr::Name(so_far), Expr::Name(name), body]) => {
                let mut result = self.value(start, scope);
                for &item in self.value(over, scope).list()? {
                    self.spend(1)?;
                    result =
                        self.with(name.text, item, body, EvalScope::Variable(self.bind(so_far.text, result, scope)));
                }
                Some(result)
            }
            _ => None,
        }
    }

    fn with(&mut self, name: &'a str, value: Value<'a>, body: &'a Expr<'a>, scope: EvalScope<'a>) -> Value<'a> {
        self.value(body, EvalScope::Variable(self.bind(name, value, scope)))
    }

    fn map_leaves(&mut self, tree: Value<'a>, map: &dyn Fn(&mut Self, Value<'a>) -> Value<'a>) -> Option<Value<'a>> {
        let Value::Dag(nodes) = tree else { return None };
        let map_node = |this: &mut Self, &(node, name): &DagNode<'a>| match node {
            Value::Dag(_) => Some((this.deeper(|this| this.map_leaves(node, map))?, name)),
            leaf => Some((map(this, leaf), name)),
        };
        self.mapped(nodes, map_node).map(Value::Dag)
    }

    pub(super) fn on_collections(&mut self, operator: &str, operands: &[Value<'a>]) -> Option<Value<'a>> {
        match (operator, operands) {
            ("size", &[value]) => Some(Value::Integer(size(value)? as i64)),
            ("empty", &[value]) => Some((size(value)? == 0).into()),
            ("find", &[Value::String(text), Value::String(wanted), ref start @ ..]) => {
                let start = start.first().map_or(Some(0), |&start| index(start))?;
                Some(Value::Integer(text.get(start..)?.find(wanted).map_or(-1, |at| (start + at) as i64)))
            }
            ("subst", &[old, new, value]) => Some(if old.equals(value) == Some(true) { new } else { value }),
            ("head", &[Value::List(items)]) => items.first().copied(),
            ("tail", &[Value::List(items)]) => items.get(1..).map(Value::List),
            ("listconcat", lists) => self.concatenated_lists(lists),
            ("listflatten", &[whole @ Value::List(items)]) => self.concatenated_lists(items).or(Some(whole)),
            ("listsplat", &[item, count]) => {
                self.spend(index(count)?)?;
                Some(Value::List(self.arena.alloc_slice_fill_copy(index(count)?, item)))
            }
            ("listremove", &[Value::List(items), Value::List(unwanted)]) => {
                self.spend(items.len().saturating_mul(unwanted.len() + 1))?;
                let is_wanted = |item: &Value<'a>| unwanted.iter().all(|other| other.equals(*item) != Some(true));
                self.list(&items.iter().copied().filter(is_wanted).collect::<Vec<_>>())
            }
            ("range", &[Value::List(items)]) => self.range(0, items.len() as i64, 1),
            ("range", &[end]) => self.range(0, end.integer()?, 1),
            ("range", &[start, end]) => self.range(start.integer()?, end.integer()?, 1),
            ("range", &[start, end, step]) => self.range(start.integer()?, end.integer()?, step.integer()?),
            _ => self.on_dags(operator, operands),
        }
    }

    fn on_dags(&mut self, operator: &str, operands: &[Value<'a>]) -> Option<Value<'a>> {
        if let ("dag", &[head, arguments, names]) = (operator, operands) {
            let (arguments, names) = (arguments.list().unwrap_or_default(), names.list().unwrap_or_default());
            let nodes = (0..arguments.len().max(names.len())).map(|at| {
                let name = names.get(at).and_then(|name| name.string());
                (arguments.get(at).copied().unwrap_or(Value::Unset), name.unwrap_or(""))
            });
            return self.dag(&std::iter::once((head, "")).chain(nodes).collect::<Vec<_>>());
        }
        let (head, arguments) = operands.first()?.dag()?;
        self.spend(arguments.len())?;
        let position = |key: Value| match key {
            Value::String(name) => arguments.iter().position(|argument| argument.1 == name),
            _ => index(key).filter(|&at| at < arguments.len()),
        };
        let mut nodes = [&[head], arguments].concat();
        match (operator, &operands[1..]) {
            ("getdagop" | "getop", []) => return Some(head.0),
            ("getdagopname", []) => return Some(Value::String(head.1)),
            ("getdagarg", &[key]) => return Some(arguments[position(key)?].0),
            ("getdagname", &[key]) => return Some(Value::String(arguments[position(key)?].1)),
            ("setdagop" | "setop", &[new]) => nodes[0].0 = new,
            ("setdagopname", &[new]) => nodes[0].1 = new.string()?,
            ("setdagarg", &[key, new]) => nodes[1 + position(key)?].0 = new,
            ("setdagname", &[key, new]) => nodes[1 + position(key)?].1 = new.string()?,
            ("con", others) => {
                for other in others {
                    let (_, more) = other.dag()?;
                    self.spend(more.len())?;
                    nodes.extend(more);
                }
            }
            _ => return None,
        }
        self.dag(&nodes)
    }

    pub(super) fn concatenated_lists(&mut self, lists: &[Value<'a>]) -> Option<Value<'a>> {
        let lists: Vec<&[Value]> = lists.iter().map(|list| list.list()).collect::<Option<_>>()?;
        self.spend(lists.iter().map(|list| 1 + list.len()).sum())?;
        Some(Value::List(self.arena.alloc_slice_copy(&lists.concat())))
    }

    fn range(&mut self, start: i64, end: i64, step: i64) -> Option<Value<'a>> {
        let distance = if (start < end) == (step > 0) { start.abs_diff(end) } else { 0 };
        let count = usize::try_from((step != 0).then(|| distance.div_ceil(step.unsigned_abs()))?).ok()?;
        self.spend(count)?;
        let number = |at| Value::Integer(start.wrapping_add(step.wrapping_mul(at as i64)));
        Some(Value::List(self.arena.alloc_slice_fill_with(count, number)))
    }

    fn list(&mut self, items: &[Value<'a>]) -> Option<Value<'a>> {
        self.spend(items.len())?;
        Some(Value::List(self.arena.alloc_slice_copy(items)))
    }

    fn dag(&mut self, nodes: &[DagNode<'a>]) -> Option<Value<'a>> {
        self.spend(nodes.len())?;
        Some(Value::Dag(self.arena.alloc_slice_copy(nodes)))
    }
}

fn size(value: Value) -> Option<usize> {
    match value {
        Value::String(text) => Some(text.len()),
        Value::List(items) => Some(items.len()),
        _ => Some(value.dag()?.1.len()),
    }
}

fn index(value: Value) -> Option<usize> {
    value.integer()?.try_into().ok()
}
