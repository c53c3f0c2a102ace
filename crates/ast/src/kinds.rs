//! The vocabulary of the tree. The fields that each kind of node has are in backticks.

use symtrail_outline::Kind;

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The root.
    File,
    /// Something that the parser expected and did not find.
    Missing,
    /// Any construct that only holds others.
    Group,
    /// The `Name` of a declaration, a member access or an entry.
    Identifier,

    /// Anything that may have a `Name`, with `TypeParameter`s, `Parameter`s, `Base`s, a `Type`, and a `Value` or `Body`.
    ///
    /// A function without a name is a lambda, or a function type if it has no body. A `Receiver` is the type or object
    /// that it is added to. An import is a [`Kind::Alias`] for its `Value`, or else for the prefix of its
    /// [`NodeKind::Import`].
    Declaration(Kind),
    /// Matches a `Value` against `Pattern`s, or gives the declarations in it one `Type`.
    Let,
    /// Gives the type parameter in `Value` further `Base`s, as a `where` clause does.
    Constraint,
    /// Imports, whose paths go on from the prefix in `Value`.
    Import,
    /// The first word of a path in an import.
    ImportedName,
    /// A module that is named by a string, or by the dots of a relative import.
    ModulePath,

    /// A name that is looked up in the scopes around it.
    Name,
    /// The current object, or in a type, its type.
    This,
    /// The current object, with only its inherited members.
    Super,
    /// A constant. A string may hold the expressions that it interpolates.
    Literal(LiteralKind),
    /// `Value.Name`.
    Member,
    /// `Value::Name`, where the left side is a module or a type.
    Path,
    /// A method `Name` of `Value`, taken as a function.
    MethodReference,
    /// Calls `Value` with `Argument`s.
    Call,
    /// Makes an object of the class `Value` from `Argument`s. It may have a `Body`: an anonymous class, or a record.
    New,
    /// Calls the macro `Value`.
    MacroCall,
    /// Gives the generic `Value` its type `Argument`s.
    Apply,
    /// `Value[Argument]`.
    Index,
    /// A literal or a pattern with `Argument`s that are mostly entries, and perhaps a `Type`.
    Record,
    /// A `Value` under a `Name` or a computed `Key`, in a record or among arguments. With neither, it is shorthand.
    Entry,
    /// A tuple of `Argument`s.
    Tuple,
    /// A literal, a pattern or a type of the language's own, with its elements or type arguments as `Argument`s.
    Collection(Builtin),
    /// An operator on a `Value`.
    Unary(Operator),
    /// An operator on its two children.
    Binary(Operator),
    /// Assigns a `Value` to the existing variable or member in `Pattern`.
    Assign,
    /// A `Value` taken as a `Type`.
    Cast,
    /// A `Value` that must fit a `Type`, and keeps its own.
    Satisfies,
    /// Tests a `Value` against a `Type` or a `Pattern`.
    Is,

    /// A scope with statements. If the last is a `Value`, the block has its value.
    Block,
    /// A `Condition`, with a `Body` and perhaps an `Else`.
    If,
    /// A `Body` that runs while a `Condition` holds.
    While,
    /// Matches each element of a `Value` against a `Pattern`, and runs a `Body`.
    For,
    /// A `Value`, and the arms that it is matched against.
    Match,
    /// `Pattern`s, and perhaps a `Condition`, before a `Body`. It is a scope.
    Arm,
    /// Leaves the function, perhaps with a `Value`.
    Return,
    /// Leaves the block in any other way.
    Jump,

    /// A type that is any one of its children.
    Union,
    /// A type that is all of its children.
    Intersection,
    /// `Value extends Base ? Body : Else`. It is the scope of the types that it infers.
    ConditionalType,
    /// `{ [TypeParameter as Key]: Type }`.
    MappedType,
    /// The result of a function that tells whether its parameter `Value` has a `Type`.
    Predicate,
}

/// The part that a node plays in its parent. [`NodeKind`] says which parts each kind of node has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the meaning of a field depends on the parent")]
pub enum Field {
    None,
    Name,
    Key,
    Type,
    Value,
    Pattern,
    Argument,
    TypeParameter,
    Parameter,
    Receiver,
    Base,
    Decorator,
    Condition,
    Body,
    Else,
}

/// The sorts of constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum LiteralKind {
    String,
    Number,
    Boolean,
    Null,
}

/// The types that a language has syntax for. Each language says which type of its library that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// An array, a slice or a list.
    Array,
    /// A set.
    Set,
    /// A map, with a key and a value.
    Map,
    /// A channel.
    Channel,
    /// A range of values.
    Range,
    /// What a generator gives.
    Generator,
    /// What an asynchronous function gives.
    Future,
    /// The class that has the members of tuples.
    Tuple,
    /// The class that has the members of functions.
    Function,
    /// The type of a class taken as a value, with that class as its argument.
    Class,
    /// The class that has the members of every object.
    Object,
    /// The base of every enum.
    Enum,
    /// The type of a condition.
    Boolean,
}

/// The operators, as far as they differ in their types or in what they say about their operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// The result has the type of the operand, as with `&x` and `-x`.
    Same,
    /// Logical negation.
    Not,
    /// Logical conjunction.
    And,
    /// Logical disjunction.
    Or,
    /// The left side, or the right if that is null.
    Coalesce,
    /// Equality or identity.
    Equal,
    /// Its negation.
    NotEqual,
    /// Whether the right side holds the left.
    In,
    /// Any other operator with a boolean result.
    Compare,
    /// `|`, which joins patterns and types too.
    BitOr,
    /// Any other arithmetic.
    Arithmetic,
    /// The right side alone gives the result.
    Sequence,
    /// The result of a future.
    Await,
    /// What a generator gives next.
    Yield,
    /// The value inside an option or a result.
    Try,
    /// The next value from a channel.
    Receive,
    /// What a context manager gives.
    Enter,
    /// All the elements or entries of the operand.
    Spread,
    /// The operand, which is claimed not to be null.
    NonNull,
    /// A condition that holds from here on.
    Assert,
    /// In an expression, the name of the operand's type. In a type, that type itself.
    TypeOf,
    /// The names of a type's members.
    KeyOf,
    /// The class that the operand names, as a value.
    ClassOf,
}

bitflags::bitflags! {
    /// Further facts about a node, mostly for declarations.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        /// A member of the class, and not of its objects. A receiver that has this is the class itself.
        const STATIC = 1;
        /// Other modules can see it. Only languages in which that decides a lookup set this.
        const EXPORTED = 1 << 1;
        /// It is its module's default export, or, for an import, it takes that.
        const DEFAULT = 1 << 2;
        /// It is what importing the module as a whole gives, or, for a module's path, it takes that. An interface
        /// that has this is a module which classes can inherit from.
        const WHOLE_MODULE = 1 << 3;
        /// A function whose result must be awaited.
        const ASYNC = 1 << 4;
        /// A function that is read like a field.
        const ACCESSOR = 1 << 5;
        /// A function that makes an object.
        const CONSTRUCTOR = 1 << 6;
        /// A member that says how the object is called, or, with [`Modifiers::CONSTRUCTOR`], constructed.
        const CALL_SIGNATURE = 1 << 7;
        /// A member that says what a subscript gives.
        const INDEXER = 1 << 8;
        /// It is defined elsewhere.
        const DECLARED = 1 << 9;
        /// A parameter that is a field too, or an entry that declares one.
        const PROPERTY = 1 << 10;
        /// A parameter that takes all further arguments, or a lambda that follows its call and is for the last one.
        const REST = 1 << 11;
        /// A parameter that takes all further named arguments.
        const NAMED_REST = 1 << 12;
        /// A parameter or a member that may be absent, or a lambda that may take one parameter without declaring it.
        const OPTIONAL = 1 << 13;
        /// The parameter that takes the object before the dot.
        const SELF = 1 << 14;
        /// A variable that is visible before its declaration too.
        const HOISTED = 1 << 15;
        /// A variable of the function, whatever block it is in.
        const FUNCTION_WIDE = 1 << 16;
        /// If its scope has the name already, this only assigns to it.
        const REBINDS = 1 << 17;
        /// The function uses the variable of an outer scope under this name, and assignments make no local.
        const OUTER = 1 << 18;
        /// A type parameter.
        const GENERIC = 1 << 19;
        /// An import of every name.
        const WILDCARD = 1 << 20;
        /// An import of `a.b` that binds the name `a`.
        const BINDS_ROOT = 1 << 21;
        /// An import that only passes a name on, and does not bring it into its own file.
        const REEXPORT = 1 << 22;
        /// A function that has the `this` of the code around it.
        const LAMBDA = 1 << 23;
        /// A type that has further parts elsewhere.
        const PARTIAL = 1 << 24;
        /// It is never in the outline.
        const LOCAL = 1 << 25;
        /// A base that is also a field, named after its type.
        const EMBEDDED = 1 << 26;
        /// A type that is made from another, and is not an alias of it.
        const DISTINCT = 1 << 27;
        /// A declaration of the file, wherever it is written.
        const GLOBAL = 1 << 28;
        /// A member that other classes cannot see.
        const PRIVATE = 1 << 29;
        /// The node is part of a type.
        const IN_TYPE = 1 << 30;
        /// The node is part of a pattern.
        const IN_PATTERN = 1 << 31;
    }
}
