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

    /// `ancestors` ends with the parent of `node`. A tree can find a parent only by searching from its root.
    pub fn select<'t>(&self, node: Node<'t>, ancestors: &[Node<'t>], text: &str) -> Vec<Node<'t>> {
        let mut found = Vec::new();
        for path in &self.paths {
            follow(path, node, ancestors, text, &mut found);
        }
        found
    }
}

fn follow<'t>(path: &[Step], node: Node<'t>, ancestors: &[Node<'t>], text: &str, found: &mut Vec<Node<'t>>) {
    let Some((step, rest)) = path.split_first() else { return found.push(node) };
    let mut go_on = |next: Node<'t>, ancestors: &[Node<'t>]| {
        if step.kind.is_none_or(|kind| next.kind_id() == kind)
            && step.text.is_none_or(|wanted| text.get(next.byte_range()) == Some(wanted))
        {
            follow(rest, next, ancestors, text, found);
        }
    };
    match &step.axis {
        Axis::Itself => go_on(node, ancestors),
        Axis::Parent => ancestors.split_last().into_iter().for_each(|(&parent, above)| go_on(parent, above)),
        Axis::Having(test, is_wanted) => {
            let mut matches = Vec::new();
            follow(std::slice::from_ref(test), node, ancestors, text, &mut matches);
            if matches.is_empty() != *is_wanted {
                go_on(node, ancestors);
            }
        }
        axis => for_each_child(axis, node, |child| go_on(child, &[])),
    }
}

/// A rule on each of a million siblings may look at their parent, and must not pass over all of them each time.
const MAX_CHILDREN: usize = 512;

fn for_each_child<'t>(axis: &Axis, node: Node<'t>, mut visit: impl FnMut(Node<'t>)) {
    let mut cursor = node.walk();
    if let Axis::Field(field) = *axis {
        let mut has_child = field.is_some() && cursor.goto_first_child();
        for _ in 0..MAX_CHILDREN {
            if !has_child {
                break;
            }
            if cursor.field_id() == field {
                visit(cursor.node());
            }
            has_child = cursor.goto_next_sibling();
        }
        return;
    }
    let mut children = node.children(&mut cursor).take(MAX_CHILDREN).filter(|child| !child.is_extra());
    match *axis {
        Axis::First => children.find(Node::is_named).into_iter().for_each(visit),
        Axis::Rest => children.filter(Node::is_named).skip(1).for_each(visit),
        Axis::Last => children.filter(Node::is_named).last().into_iter().for_each(visit),
        Axis::Token(token) => children.filter(|child| child.kind_id() == token).for_each(visit),
        Axis::After(token) => {
            children.skip_while(|child| child.kind_id() != token).find(Node::is_named).into_iter().for_each(visit);
        }
        Axis::Before(token) => {
            let mut previous = None;
            for child in children {
                if child.kind_id() == token {
                    return previous.into_iter().for_each(visit);
                }
                previous = Some(child).filter(Node::is_named);
            }
        }
        _ => children.filter(Node::is_named).for_each(visit),
    }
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
