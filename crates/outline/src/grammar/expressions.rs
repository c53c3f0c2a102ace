//! The rules that describe expressions.

use tree_sitter::Node;

use super::bodies::{Expression, Use};
use super::rule::{Action, Part};
use super::table::Row;
use super::walk::{Walk, span};
use crate::Span;

impl<'w> Walk<'w, '_> {
    pub fn note_expression(&mut self, row: &Row, node: Node<'w>) {
        let value = self.first(row, Part::Value, node);
        let expression = match row.action {
            Action::Export => return self.bodies.exported = value.map(span).or(self.bodies.exported),
            Action::Key | Action::Shorthand => return self.note_key(row, node),
            Action::TypeName => {
                let names = self.all(row, Part::Name, node);
                return self.bodies.types.extend(names.iter().map(|name| name.start_byte() as u32));
            }
            Action::Access => self.note_member(row, node).map(Expression::Same),
            Action::Call => self.first(row, Part::Name, node).map(|callee| {
                let count = |list: Node| list.named_children(&mut list.walk()).filter(|it| !it.is_extra()).count();
                self.calls.push((self.name_span(callee), value.map(count)));
                Expression::Call(self.name_span(callee))
            }),
            Action::Cast => self.first(row, Part::Type, node).map(|written| Expression::Typed(span(written))),
            Action::Element => value.map(|value| Expression::Element(span(value))),
            _ => value.map(|value| Expression::Same(span(value))),
        };
        // A node as long as its part shares its key, and would lead back to itself.
        if let Some(expression) = expression.filter(|&expression| expression != Expression::Same(span(node))) {
            self.bodies.expressions.insert(span(node), expression);
        }
    }

    fn note_member(&mut self, row: &Row, node: Node<'w>) -> Option<Span> {
        let name = self.name_span(self.first(row, Part::Name, node)?);
        let receiver = self.span_of(row, Part::Owner, node);
        self.bodies.uses.entry(name.start).or_insert(Use::Member { receiver });
        Some(name)
    }

    fn note_key(&mut self, row: &Row, node: Node<'w>) {
        let owner = self.span_of(row, Part::Owner, node);
        for name in self.all(row, Part::Name, node) {
            let key = if row.action == Action::Key { Use::Key { owner } } else { Use::Shorthand { owner } };
            self.bodies.uses.entry(self.name_span(name).start).or_insert(key);
        }
    }

    /// A call is met before its callee, so only at the end is it known which name was called.
    pub fn name_callees(&mut self) {
        for (callee, count) in std::mem::take(&mut self.calls) {
            let core = self.bodies.core(callee);
            match self.bodies.expressions.get(&core) {
                None => self.bodies.calls.entry(core.start).or_insert(count),
                Some(_) => continue,
            };
        }
    }
}
