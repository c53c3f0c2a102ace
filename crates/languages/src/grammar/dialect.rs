//! Where each language departs from the common rules.

use super::lookups::{Lookups, PackageLookups};

/// The traits of a language that the common rules ask about. Lists of words have spaces between them.
pub(crate) struct Dialect {
    /// How its imports and modules work.
    pub lookups: &'static dyn Lookups,
    /// Whether a symbol's scope alone says where it belongs, whatever file it is in.
    pub scopes_span_files: bool,
    /// Whether a package is one folder, outside which nothing can add to its types.
    pub packages_are_folders: bool,
    /// Whether a module is a type too, with members and bases.
    pub modules_are_types: bool,
    /// Whether code in a nested module cannot see the names around that module.
    pub modules_are_closed: bool,
    /// Whether a namespace can be used by its bare name, as a value can.
    pub namespaces_are_values: bool,
    /// Whether a word before `::` is a module or a type, and each word of an import is a name to follow.
    pub has_module_paths: bool,
    /// Whether importing `a.b` binds the name `a` to the module `a`.
    pub imports_bind_root: bool,
    /// The words for the current object or its type.
    pub self_words: &'static str,
    /// The words for the inherited part of the current object.
    pub super_words: &'static str,
    /// Whether a method can name the other members of its class with no receiver.
    pub has_implicit_self: bool,
    /// Whether methods of one name are told apart by their parameters.
    pub has_overloads: bool,
    /// Whether a method and a variable may share a name, so that a call means the method.
    pub calls_mean_methods: bool,
    /// Whether a bare name may be a call.
    pub calls_without_parentheses: bool,
    /// Whether a variable's name follows a `$`, and no other name does.
    pub marks_variables: bool,
    /// Whether a variable keeps the type of its first value.
    pub is_statically_typed: bool,
    /// Whether a field comes to be by assignment, so that a class and its base may both seem to define it.
    pub assigns_fields: bool,
    /// Whether a type may be defined in several pieces.
    pub reopens_types: bool,
    /// What the signature of such a type must hold, if anything.
    pub reopening_mark: &'static str,
    /// Whether blocks elsewhere add members and bases to a type, as `impl` does.
    pub has_extension_blocks: bool,
    /// Whether the members of two bases never hide each other, so that a missing base casts no doubt.
    pub bases_never_hide: bool,
    /// Whether a type that is defined from another has methods of its own.
    pub defined_types_have_methods: bool,
    /// Whether an enumerator has members of its own, and not those of its enum.
    pub enumerators_have_fields: bool,
    /// Whether a table or an object literal is the scope of what is defined in it.
    pub objects_are_scopes: bool,
    /// Whether the key in a literal may be an expression, as that of a map is.
    pub keys_may_be_expressions: bool,
    /// Whether a class body sees its own earlier names, although its methods do not.
    pub class_body_sees_members: bool,
    /// Whether defaults, annotations and bases are evaluated outside the definition that they belong to.
    pub signatures_are_outside: bool,
    /// Whether a name with a capital is a constant, even where it is written like a call.
    pub capitals_are_constants: bool,
    /// Whether a macro can put a bare word anywhere, so that it may name a member.
    pub has_token_macros: bool,
    /// When several functions of one name in one scope are a single function.
    pub repeated_functions: RepeatedFunctions,
    /// The marks that may come just before a name, and change what it can mean.
    pub sigils: &'static [u8],
    /// The same, just after a name.
    pub suffixes: &'static [u8],
    /// The method that gets the arguments when a class is called.
    pub initializer: Option<&'static str>,
    /// The member of a class that stands for the class itself.
    pub prototype: Option<&'static str>,
    /// Whether the project can add methods to a type from outside it.
    pub extends_outside_types: bool,
    /// Generic types that have the members of their first argument.
    pub wrappers: &'static str,
    /// Generic types that hold values of their first argument. Those with `Map` in the name hold their second.
    pub containers: &'static str,
    /// Methods that give something of their receiver's type.
    pub same_type_methods: &'static str,
    /// Methods that do so only by custom.
    pub likely_same_type_methods: &'static str,
    /// Methods that take a value out of a container.
    pub element_methods: &'static str,
}

/// A function may be written several times: as signatures, as a getter and a setter, or in the arms of a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RepeatedFunctions {
    /// Namesakes are different functions, as overloads are.
    Never,
    Always,
    /// Only methods and functions with declarations are, since any two callbacks may share a name.
    InClassOrDeclared,
}

impl Dialect {
    /// What a language starts from.
    pub const COMMON: Dialect = Dialect {
        lookups: &PackageLookups,
        scopes_span_files: false,
        packages_are_folders: false,
        modules_are_types: false,
        modules_are_closed: false,
        namespaces_are_values: false,
        has_module_paths: false,
        imports_bind_root: false,
        self_words: "this",
        super_words: "super",
        has_implicit_self: false,
        has_overloads: false,
        calls_mean_methods: false,
        calls_without_parentheses: false,
        marks_variables: false,
        is_statically_typed: false,
        assigns_fields: false,
        reopens_types: false,
        reopening_mark: "",
        has_extension_blocks: false,
        bases_never_hide: false,
        defined_types_have_methods: false,
        enumerators_have_fields: false,
        objects_are_scopes: false,
        keys_may_be_expressions: false,
        class_body_sees_members: false,
        signatures_are_outside: false,
        capitals_are_constants: false,
        has_token_macros: false,
        repeated_functions: RepeatedFunctions::Never,
        sigils: b"",
        suffixes: b"",
        initializer: None,
        prototype: None,
        extends_outside_types: true,
        wrappers: "",
        containers: "",
        same_type_methods: "",
        likely_same_type_methods: "",
        element_methods: "",
    };
}

/// Whether `word` is in a list of words with spaces between them.
pub(crate) fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
