//! Where each language departs from the common rules.

use symtrail_lang::Language;

use super::modules::Modules;

/// Lists of words have spaces between them.
pub(super) struct Dialect {
    pub modules: Modules,
    /// The words for the current object or its type.
    pub self_words: &'static str,
    pub super_words: &'static str,
    /// Whether a method can name the other members of its class with no receiver.
    pub has_implicit_self: bool,
    /// Whether methods of one name are told apart by their parameters.
    pub has_overloads: bool,
    /// Whether a method and a variable may share a name, so that a call means the method.
    pub calls_mean_methods: bool,
    pub calls_without_parentheses: bool,
    /// Whether a variable's name follows a `$`, and no other name does.
    pub marks_variables: bool,
    /// Whether a variable keeps the type of its first value.
    pub is_statically_typed: bool,
    /// Whether a field comes to be by assignment, so that a class and its base may both seem to define it.
    pub assigns_fields: bool,
    /// Whether a type may be defined in several pieces.
    pub reopens_types: bool,
    /// Whether the project can add methods to a type from outside it.
    pub extends_outside_types: bool,
    /// What follows the name of a named argument.
    pub named_argument_mark: Option<char>,
    /// Generic types that have the members of their first argument.
    pub wrappers: &'static str,
    /// Generic types that hold values of their first argument. Those with `Map` in the name hold their second.
    pub containers: &'static str,
    /// Methods that give something of their receiver's type.
    pub same_type_methods: &'static str,
    /// Methods that take a value out of a container.
    pub element_methods: &'static str,
}

impl Dialect {
    pub fn of(language: Language) -> Option<&'static Dialect> {
        Some(match language {
            Language::CSharp => &CSHARP,
            Language::Go => &GO,
            Language::Java => &JAVA,
            Language::JavaScript | Language::TypeScript => &JAVASCRIPT,
            Language::Kotlin => &KOTLIN,
            Language::Lua => &LUA,
            Language::Php => &PHP,
            Language::Python => &PYTHON,
            Language::Ruby => &RUBY,
            Language::Rust => &RUST,
            Language::Shell => &SHELL,
            _ => return None,
        })
    }
}

pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

const COMMON: Dialect = Dialect {
    modules: Modules::Packages,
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
    extends_outside_types: true,
    named_argument_mark: None,
    wrappers: "",
    containers: "",
    same_type_methods: "",
    element_methods: "",
};

const JAVA: Dialect = Dialect {
    has_implicit_self: true,
    has_overloads: true,
    calls_mean_methods: true,
    is_statically_typed: true,
    extends_outside_types: false,
    containers: "List ArrayList LinkedList Set HashSet Collection Iterable Iterator Queue Deque Optional Supplier Map \
                 HashMap TreeMap",
    element_methods: "get next poll peek orElseThrow",
    ..COMMON
};

const KOTLIN: Dialect = Dialect {
    calls_mean_methods: false,
    extends_outside_types: true,
    named_argument_mark: Some('='),
    containers: "List MutableList ArrayList Set MutableSet Collection Iterable Sequence Array Map MutableMap",
    same_type_methods: "apply also",
    element_methods: "get first last single",
    ..JAVA
};

const CSHARP: Dialect = Dialect {
    modules: Modules::Namespaces,
    super_words: "base",
    reopens_types: true,
    named_argument_mark: Some(':'),
    containers: "List IList IEnumerable ICollection IReadOnlyList HashSet Queue Stack",
    same_type_methods: "",
    element_methods: "First Last Single Peek Pop Dequeue",
    ..KOTLIN
};

const GO: Dialect = Dialect {
    modules: Modules::Go,
    self_words: "",
    super_words: "",
    is_statically_typed: true,
    extends_outside_types: false,
    ..COMMON
};

const RUST: Dialect = Dialect {
    modules: Modules::Rust,
    self_words: "self Self",
    super_words: "",
    is_statically_typed: true,
    wrappers: "Box Rc Arc Pin Cow Ref RefMut MutexGuard LazyLock",
    containers: "Option Result Vec VecDeque HashSet BTreeSet HashMap BTreeMap",
    same_type_methods: "clone as_ref as_mut as_deref iter iter_mut into_iter to_owned",
    element_methods: "unwrap expect unwrap_or unwrap_or_else unwrap_or_default",
    ..COMMON
};

const PYTHON: Dialect = Dialect {
    modules: Modules::Python,
    self_words: "self cls",
    assigns_fields: true,
    named_argument_mark: Some('='),
    wrappers: "Optional Final ClassVar Annotated Type type",
    containers: "list List set Set frozenset Sequence Iterable Iterator Collection Mapping",
    ..COMMON
};

const JAVASCRIPT: Dialect = Dialect {
    modules: Modules::JavaScript,
    assigns_fields: true,
    wrappers: "Promise Readonly Partial Required",
    containers: "Array ReadonlyArray Set Iterable Map",
    element_methods: "get pop shift at",
    ..COMMON
};

const RUBY: Dialect = Dialect {
    modules: Modules::Ruby,
    self_words: "self",
    super_words: "",
    has_implicit_self: true,
    calls_mean_methods: true,
    calls_without_parentheses: true,
    assigns_fields: true,
    reopens_types: true,
    named_argument_mark: Some(':'),
    same_type_methods: "new dup clone freeze",
    ..COMMON
};

const PHP: Dialect = Dialect {
    modules: Modules::Php,
    self_words: "$this self static",
    super_words: "parent",
    calls_mean_methods: true,
    marks_variables: true,
    named_argument_mark: Some(':'),
    ..COMMON
};

const LUA: Dialect = Dialect { modules: Modules::Lua, self_words: "self", super_words: "", ..COMMON };

const SHELL: Dialect =
    Dialect { modules: Modules::Shell, self_words: "", super_words: "", calls_mean_methods: true, ..COMMON };
