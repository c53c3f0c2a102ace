//! What running the statements leaves behind: records whose fields are yet to be worked out.

use std::cell::Cell;

use super::Value;
use crate::syntax::{Arena, Argument, Assignment, ClassRef, Definition, Expr};

/// A byte in one of the files that were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourcePosition {
    pub file: u32,
    pub offset: u32,
}

/// A class, multiclass, def or defm, with the variables and `let` blocks that enclose it.
pub(super) struct Template<'a> {
    pub definition: &'a Definition<'a>,
    pub file: u32,
    pub scope: EvalScope<'a>,
    pub lets: Option<&'a Lets<'a>>,
    /// Those of its parents that are classes.
    pub classes: &'a [(&'a Template<'a>, &'a ClassRef<'a>)],
}

/// The `let … in` blocks around a statement, innermost first.
pub(super) struct Lets<'a> {
    pub assignments: &'a [Assignment<'a>],
    pub scope: EvalScope<'a>,
    pub outer: Option<&'a Lets<'a>>,
}

/// A template with its arguments, each of which is worked out on first use.
pub(super) struct Instantiation<'a> {
    pub template: &'a Template<'a>,
    pub arguments: &'a [Argument<'a>],
    /// Where the arguments are written.
    pub caller: EvalScope<'a>,
    /// Its parameters, and the variables in its body.
    pub known: ValueCache<'a>,
}

pub(crate) struct Record<'a> {
    /// Empty for a `Class<arguments>` in a value.
    pub name: &'a str,
    pub(super) layer: Instantiation<'a>,
    pub(super) defm: Option<&'a Defm<'a>>,
    pub(super) fields: ValueCache<'a>,
}

/// The defms that led to a record, innermost first. Each may add classes and lets to it.
pub(super) struct Defm<'a> {
    pub layer: Instantiation<'a>,
    pub outer: Option<&'a Defm<'a>>,
}

/// A multiclass that is being expanded.
pub(super) struct Expansion<'a> {
    pub layer: Instantiation<'a>,
    /// The value of `NAME`.
    pub name: &'a str,
}

/// Where an expression is written: the innermost thing that binds names, which leads to the others.
#[derive(Clone, Copy)]
pub(super) enum EvalScope<'a> {
    Global,
    Variable(&'a Variable<'a>),
    Multiclass(&'a Expansion<'a>),
    /// In a class or def, as part of one record.
    Body(&'a Instantiation<'a>, &'a Record<'a>),
}

pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// A `defvar`'s expression until its first use, when it is evaluated in the `outer` scope.
    pub pending: Cell<Option<&'a Expr<'a>>>,
    pub value: Cell<Value<'a>>,
    /// Whether it is made from `NAME`, so that a def named by it gets no prefix.
    pub mentions_name: bool,
    pub outer: EvalScope<'a>,
}

/// The values that have been evaluated. A linked list is enough, since most records are asked for two or three.
#[derive(Default)]
pub(super) struct ValueCache<'a>(Cell<Option<&'a CachedValue<'a>>>);

pub(super) struct CachedValue<'a> {
    name: &'a str,
    pub value: Cell<Value<'a>>,
    next: Option<&'a CachedValue<'a>>,
}

impl<'a> ValueCache<'a> {
    /// The value if there is one, and how many entries were passed on the way.
    pub fn get(&self, name: &str) -> (Option<Value<'a>>, usize) {
        let mut passed = 0;
        let mut entries = std::iter::successors(self.0.get(), |known| known.next).inspect(|_| passed += 1);
        (entries.find(|known| known.name == name).map(|known| known.value.get()), passed)
    }

    /// Records `name` as unknown until it has been evaluated, so that a value which depends on itself cannot loop.
    pub fn reserve(&self, arena: &'a Arena, name: &'a str) -> &'a CachedValue<'a> {
        let known = arena.alloc(CachedValue { name, value: Cell::new(Value::Unknown), next: self.0.get() });
        self.0.set(Some(known));
        known
    }
}

impl<'a> Instantiation<'a> {
    pub fn new(template: &'a Template<'a>, arguments: &'a [Argument<'a>], caller: EvalScope<'a>) -> Self {
        Instantiation { template, arguments, caller, known: ValueCache::default() }
    }
}

impl<'a> Template<'a> {
    pub fn name(&self) -> &'a str {
        self.definition.label.text
    }
}

impl<'a> Record<'a> {
    /// The def, and then each defm from the innermost out. A later one overrides an earlier.
    pub(super) fn layers(&'a self) -> impl Iterator<Item = &'a Instantiation<'a>> {
        let defms = std::iter::successors(self.defm, |defm| defm.outer);
        std::iter::once(&self.layer).chain(defms.map(|defm| &defm.layer))
    }

    /// Where the def is named, and then each defm from the innermost out.
    pub fn positions(&'a self) -> impl Iterator<Item = SourcePosition> {
        self.layers()
            .map(|layer| SourcePosition { file: layer.template.file, offset: layer.template.definition.label.offset })
    }

    pub fn direct_classes(&'a self) -> impl Iterator<Item = &'a str> {
        self.layers().flat_map(|layer| layer.template.classes).map(|(class, _)| class.name())
    }
}
