//! Paths from a node to its parts.
//!
//! Spaces part the alternatives, whose results are joined in order, and `/` parts the steps of each.
//!
//! | Step | Selects |
//! |---|---|
//! | `field` | the children in that field |
//! | `*`, `0`, `+`, `-1` | all named children, the first, all but the first, the last |
//! | `'token` | the children that are that keyword or mark |
//! | `>token`, `<token` | the named child after, or before, that keyword or mark |
//! | `.` | the node itself |
//! | `^` | its parent; only at the start of a path |
//! | `?step`, `!step` | the node itself, if the step selects something, or nothing |
//!
//! After a step, `@kind` keeps one kind of node and `=text` one spelling. `@kind` alone means `*@kind`.

use std::num::NonZeroU16;
use std::ops::ControlFlow;

use tree_sitter::{Language, Node};

pub(super) struct Selector {
    paths: Vec<Vec<Step>>,
}

struct Step {
    axis: Axis,
    kind: Option<u16>,
    text: Option<&'static str>,
}

enum Axis {
    Field(Option<NonZeroU16>),
    Children,
    First,
    Rest,
    Last,
    Token(u16),
    After(u16),
    Before(u16),
    Itself,
    Parent,
    Having(Box<Step>, bool),
}

/// Turns names into a grammar's numbers, and notes those that it lacks.
pub(super) struct Vocabulary<'a> {
    pub language: &'a Language,
    pub unknown: Vec<&'static str>,
}

impl Vocabulary<'_> {
    pub fn kind(&mut self, name: &'static str, is_named: bool) -> u16 {
        let id = self.language.id_for_node_kind(name, is_named);
        self.unknown.extend((id == 0).then_some(name));
        id
    }

    fn field(&mut self, name: &'static str) -> Option<NonZeroU16> {
        let id = self.language.field_id_for_name(name);
        self.unknown.extend(id.is_none().then_some(name));
        id
    }
}

impl Selector {
    pub fn new(source: &'static str, vocabulary: &mut Vocabulary) -> Self {
        let path = |path: &'static str| path.split('/').map(|step| Step::new(step, vocabulary)).collect();
        Selector { paths: source.split_whitespace().map(path).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Gives `visit` each node in turn, until it breaks.
    ///
    /// `ancestors` ends with the parent of `node`. A tree can find a parent only by searching from its root.
    fn visit<'t>(&self, node: Node<'t>, ancestors: &[Node<'t>], text: &str, visit: &mut Visitor<'_, 't>) -> Flow<'t> {
        self.paths.iter().try_for_each(|path| follow(path, node, ancestors, text, visit))
    }

    pub fn first<'t>(&self, node: Node<'t>, ancestors: &[Node<'t>], text: &str) -> Option<Node<'t>> {
        self.visit(node, ancestors, text, &mut Flow::Break).break_value()
    }

    pub fn all<'t>(&self, node: Node<'t>, ancestors: &[Node<'t>], text: &str) -> Vec<Node<'t>> {
        let mut found = Vec::new();
        _ = self.visit(node, ancestors, text, &mut |node| {
            found.push(node);
            Flow::Continue(())
        });
        found
    }
}

type Flow<'t> = ControlFlow<Node<'t>>;
type Visitor<'v, 't> = dyn FnMut(Node<'t>) -> Flow<'t> + 'v;

fn follow<'t>(
    path: &[Step],
    node: Node<'t>,
    ancestors: &[Node<'t>],
    text: &str,
    visit: &mut Visitor<'_, 't>,
) -> Flow<'t> {
    let Some((step, rest)) = path.split_first() else { return visit(node) };
    let mut go_on = |next: Node<'t>, ancestors: &[Node<'t>]| {
        let passes = step.kind.is_none_or(|kind| next.kind_id() == kind)
            && step.text.is_none_or(|wanted| text.get(next.byte_range()) == Some(wanted));
        if passes { follow(rest, next, ancestors, text, visit) } else { Flow::Continue(()) }
    };
    match &step.axis {
        Axis::Itself => go_on(node, ancestors),
        Axis::Parent => ancestors.split_last().into_iter().try_for_each(|(&parent, above)| go_on(parent, above)),
        Axis::Having(test, is_wanted) => {
            let has = follow(std::slice::from_ref(test), node, ancestors, text, &mut Flow::Break).is_break();
            if has == *is_wanted { go_on(node, ancestors) } else { Flow::Continue(()) }
        }
        axis => for_each_child(axis, node, |child| go_on(child, &[])),
    }
}

/// A rule on each of a million siblings may look at their parent, and must not pass over all of them each time.
const MAX_CHILDREN: usize = 1_000;

fn for_each_child<'t>(axis: &Axis, node: Node<'t>, mut visit: impl FnMut(Node<'t>) -> Flow<'t>) -> Flow<'t> {
    let mut cursor = node.walk();
    if let Axis::Field(field) = *axis {
        // This is quick to say that there is no such child, where a cursor would pass over them all.
        let Some(field) = field.filter(|field| node.child_by_field_id(field.get()).is_some()) else {
            return Flow::Continue(());
        };
        return node.children_by_field_id(field, &mut cursor).take(MAX_CHILDREN).try_for_each(visit);
    }
    let mut children = node.children(&mut cursor).take(MAX_CHILDREN).filter(|child| !child.is_extra());
    let only = match *axis {
        Axis::First => children.find(Node::is_named),
        Axis::Last => children.filter(Node::is_named).last(),
        Axis::After(token) => children.skip_while(|child| child.kind_id() != token).find(Node::is_named),
        Axis::Before(token) => {
            let children: Vec<Node> = children.collect();
            children.windows(2).find(|pair| pair[1].kind_id() == token).map(|pair| pair[0]).filter(Node::is_named)
        }
        Axis::Token(token) => return children.filter(|child| child.kind_id() == token).try_for_each(visit),
        Axis::Rest => return children.filter(Node::is_named).skip(1).try_for_each(visit),
        _ => return children.filter(Node::is_named).try_for_each(visit),
    };
    only.map_or(Flow::Continue(()), &mut visit)
}

impl Step {
    fn new(source: &'static str, vocabulary: &mut Vocabulary) -> Step {
        let unfiltered = |axis| Step { axis, kind: None, text: None };
        match source.split_at(1) {
            ("?", test) => return unfiltered(Axis::Having(Box::new(Step::new(test, vocabulary)), true)),
            ("!", test) => return unfiltered(Axis::Having(Box::new(Step::new(test, vocabulary)), false)),
            ("'", token) => return unfiltered(Axis::Token(vocabulary.kind(token, false))),
            (">", token) => return unfiltered(Axis::After(vocabulary.kind(token, false))),
            ("<", token) => return unfiltered(Axis::Before(vocabulary.kind(token, false))),
            _ => {}
        }
        let split = |source: &'static str, mark| source.split_once(mark).map_or((source, None), |(a, b)| (a, Some(b)));
        let (source, text) = split(source, '=');
        let (axis, kind) = split(source, '@');
        let axis = match axis {
            "" | "*" => Axis::Children,
            "0" => Axis::First,
            "+" => Axis::Rest,
            "-1" => Axis::Last,
            "." => Axis::Itself,
            "^" => Axis::Parent,
            field => Axis::Field(vocabulary.field(field)),
        };
        Step { axis, kind: kind.map(|kind| vocabulary.kind(kind, true)), text }
    }
}
