//! The variables and members whose types a function tests or changes, and the places where it does.

use foldhash::HashMap;
use symtrail_ast::{Field, Modifiers, Node, NodeKind, Operator};

use super::functions::nodes_in;

/// A longer path of members is not narrowed.
const MAX_PARTS: usize = 5;

/// A variable and the members that are taken of it, as in `a.b.c`. The rest of the parts are empty.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Reference<'a>([&'a str; MAX_PARTS]);

impl<'a> Reference<'a> {
    /// The reference that an expression or a declaration spells.
    pub fn of(mut node: Node<'a>) -> Option<Reference<'a>> {
        let mut parts = [""; MAX_PARTS];
        for count in 0..MAX_PARTS {
            while matches!(node.kind(), NodeKind::Unary(Operator::NonNull) | NodeKind::Assign) {
                node = node.child(if node.kind() == NodeKind::Assign { Field::Pattern } else { Field::Value })?;
            }
            let (name, owner) = match node.kind() {
                NodeKind::Name | NodeKind::This => (node.text(), None),
                NodeKind::Member => (node.name(), Some(node.value()?)),
                _ if node.is_variable() => (node.name(), node.child(Field::Receiver)),
                _ => return None,
            };
            parts[count] = name;
            let Some(owner) = owner else {
                parts[..=count].reverse();
                return Some(Reference(parts));
            };
            node = owner;
        }
        None
    }

    /// The name of the variable that it starts with.
    pub fn root(&self) -> &'a str {
        self.0[0]
    }

    /// The reference that this is a member of.
    pub fn owner(mut self) -> Option<Reference<'a>> {
        let last = self.0.iter().rposition(|part| !part.is_empty()).filter(|&last| last > 0)?;
        self.0[last] = "";
        Some(self)
    }
}

/// The nodes of one function that may change what is known of each reference, in the order of the text.
#[derive(Default)]
pub(crate) struct FlowPoints<'a> {
    pub tests: HashMap<Reference<'a>, Vec<Node<'a>>>,
    /// Declarations, and assignments.
    pub assignments: HashMap<Reference<'a>, Vec<Node<'a>>>,
}

/// Whether what is known outside `node` does not hold inside it.
pub(super) fn is_flow_boundary(node: Node) -> bool {
    (node.is_function() && !node.has(Modifiers::LAMBDA)) || node.is_module()
}

impl<'a> FlowPoints<'a> {
    pub fn of(function: Node<'a>) -> FlowPoints<'a> {
        let mut points = FlowPoints::default();
        for node in nodes_in(function, |it| is_flow_boundary(it) || it.has(Modifiers::IN_TYPE)) {
            match node.kind() {
                NodeKind::Is | NodeKind::Match => points.add_tests(node.value()),
                NodeKind::Binary(Operator::Equal | Operator::NotEqual | Operator::In) => {
                    points.add_tests(node.children())
                }
                NodeKind::Call if may_be_test(node) => points.add_tests(node.children()),
                _ if node.kind() == NodeKind::Assign || node.is_variable() => {
                    if let Some(reference) = Reference::of(node) {
                        points.assignments.entry(reference).or_default().push(node);
                    }
                }
                _ => {}
            }
        }
        points.tests.values_mut().for_each(|tests| tests.sort_by_key(|it| it.span().start));
        points
    }

    /// A test of `a.kind` is one of `a` too.
    fn add_tests(&mut self, operands: impl IntoIterator<Item = Node<'a>>) {
        for operand in operands {
            let tested =
                operand.value().filter(|_| operand.kind() == NodeKind::Unary(Operator::TypeOf)).unwrap_or(operand);
            let reference = Reference::of(tested);
            for reference in reference.into_iter().chain(reference.and_then(Reference::owner)) {
                self.tests.entry(reference).or_default().push(operand);
            }
        }
    }
}

/// Whether `call` is a condition, or a statement that asserts one.
fn may_be_test(call: Node) -> bool {
    use Operator::{And, Assert, Not, Or};
    let is_operand =
        call.parent().is_some_and(|it| matches!(it.kind(), NodeKind::Unary(Not | Assert) | NodeKind::Binary(And | Or)));
    is_operand || call.field() == Field::Condition || is_assertion(call)
}

/// By custom the name of a function that asserts its argument's type says so, which spares a look at every call.
pub(super) fn is_assertion(call: Node) -> bool {
    call.field() == Field::None
        && call.value().is_some_and(|callee| callee.name().starts_with("assert") || callee.name() == "invariant")
}
