//! The words in which a language's table is written.

use crate::{ImportKind, Kind};

/// What a node means. The parts that each one reads are in backticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A symbol called `name`, or an anonymous one, which holds what is in the node. It may have an `owner` that
    /// qualifies it, be `typed`, and have `bases` and a `body`.
    Define(Kind),
    /// The same, for something that is defined elsewhere.
    Declare(Kind),
    /// A namespace called `name` that holds the rest of the file.
    Package,
    /// Each `name` is a local, a field or a variable, as its place says. It may be `typed`, and have a `value` or
    /// take the `elements` of one.
    Variable,
    /// The same, but never in the outline.
    Local(Kind),
    /// The same, but a field of the class around the current method: `self.name = value`.
    Field,
    /// A parameter that is also a field.
    ParameterField,
    /// The same, but a variable of the file wherever it is.
    Global,
    /// Assigning to `name` in this function does not make a local.
    Outer,
    /// Where this node is given as a name, the names are its `name` parts.
    Pattern,
    /// A scope for locals, which ends with its `body` if it has one.
    Block,
    /// A function with no name.
    Lambda,

    /// Imports each `name`, perhaps under an `alias`, or else the prefix itself.
    Import(ImportKind),
    /// `name` comes before the path of each import in this node.
    ImportPrefix,
    /// `value` is what importing the file yields.
    Export,

    /// `name` is a member of `owner`.
    Access,
    /// `name` is a field or a parameter of `owner`.
    Key,
    /// The same, and a variable too.
    Shorthand,
    /// Each `name` can only be a type, or a scope that holds one.
    TypeName,
    /// Calls `name`, with the arguments in `value`.
    Call,
    /// An expression that is `typed`.
    Cast,
    /// An expression with the type of `value`.
    Same,
    /// An expression that takes something out of `value`.
    Element,
}

bitflags::bitflags! {
    /// How far a variable reaches. With none of these, it is new, and holds from its declaration to its block's end.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Reach: u8 {
        /// It holds before its declaration too.
        const HOISTED = 1;
        /// It belongs to the function, whatever block it is in.
        const FUNCTION_WIDE = 1 << 1;
        /// If its scope has the name already, this only assigns to it.
        const ONCE = 1 << 2;
        /// The same, for the blocks around its scope too.
        const UNLESS_VISIBLE = 1 << 3;
        /// A name with a capital is no variable, but a constant that a pattern matches.
        const UNLESS_CAPITALIZED = 1 << 4;
    }
}

/// One row of a table. Every row that fits a node applies, but a name is declared only by the first to reach it.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// Kinds of node, with spaces between them.
    pub(super) nodes: &'static str,
    pub(super) action: Action,
    pub(super) reach: Reach,
    /// The text of a `Selector` for each [`Part`].
    pub(super) parts: [&'static str; PART_COUNT],
}

/// A rule that applies `action` to these kinds of node, which have spaces between them.
pub const fn on(nodes: &'static str, action: Action) -> Rule {
    Rule { nodes, action, reach: Reach::empty(), parts: [""; PART_COUNT] }
}

macro_rules! parts {
    ($($(#[$doc:meta])* $part:ident $setter:ident,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Part {
            $($(#[$doc])* $part,)*
        }

        pub(super) const PART_COUNT: usize = [$(Part::$part),*].len();

        impl Rule {
            $(#[doc = concat!("Selects the part `", stringify!($setter), "`; see `Action`.")]
            $(#[$doc])*
            pub const fn $setter(mut self, selector: &'static str) -> Rule {
                self.parts[Part::$part as usize] = selector;
                self
            })*
        }
    };
}

parts! {
    /// The rule applies only if this selects something.
    When when,
    /// The rule applies only if this selects nothing.
    Unless unless,
    Name name,
    Alias alias,
    Owner owner,
    Type typed,
    Value value,
    Elements elements,
    Bases bases,
    Body body,
}

impl Rule {
    /// Says how far the variables that this rule declares are visible.
    pub const fn reach(mut self, reach: Reach) -> Rule {
        self.reach = self.reach.union(reach);
        self
    }
}
