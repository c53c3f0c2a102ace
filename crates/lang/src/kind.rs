//! What a symbol is, and what part an occurrence of its name plays.

use serde::{Deserialize, Serialize};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $word:literal,)*) => {
        /// What a symbol is, in a word that means the same in every language. Add new kinds at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Kind {
            $(#[doc = concat!("Written `", $word, "`.")] $(#[$doc])* #[serde(rename = $word)] $kind,)*
        }

        impl Kind {
            /// Every kind, in the order of the numbers that outlines store.
            pub const ALL: &[Kind] = &[$(Kind::$kind,)*];

            /// The word that queries and answers use.
            pub fn word(self) -> &'static str {
                match self {
                    $(Kind::$kind => $word,)*
                }
            }
        }
    };
}

kinds! {
    Function "function",
    Method "method",
    Class "class",
    Struct "struct",
    Union "union",
    Enum "enum",
    Enumerator "enumerator",
    /// Also a trait, a protocol or a concept.
    Interface "interface",
    /// A typedef or type alias.
    Type "type",
    Field "field",
    Variable "variable",
    Constant "constant",
    Macro "macro",
    Namespace "namespace",
    Module "module",
    /// A name brought in from elsewhere, as by `using std::swap;`.
    Alias "alias",
    /// A block that adds to a type defined elsewhere: a Rust `impl` or an Objective-C category.
    Extension "extension",
    Label "label",
    /// Something a build file can make.
    Target "target",
    Heading "heading",
    /// Never in an outline: only resolution finds parameters.
    Parameter "parameter",
    /// Never in an outline: what an import leads to.
    File "file",
    /// A TableGen def, or the defm that makes several.
    Record "record",
    Multiclass "multiclass",
    /// A Kconfig symbol.
    Config "config",
    /// A node of a device tree.
    Node "node",
}

impl Kind {
    /// The inverse of [`Kind::word`].
    pub fn from_word(word: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.word() == word)
    }

    /// Whether it is a function or a method.
    pub fn is_callable(self) -> bool {
        matches!(self, Kind::Function | Kind::Method)
    }

    /// Whether it can have fields, methods and bases.
    pub fn is_class_like(self) -> bool {
        matches!(self, Kind::Class | Kind::Struct | Kind::Union | Kind::Interface | Kind::Multiclass)
    }

    /// Whether its name can be used as a type.
    pub fn is_type(self) -> bool {
        self.is_class_like() || matches!(self, Kind::Enum | Kind::Type)
    }
}

/// What one occurrence of a name does. Answers list the roles in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It gives the symbol its body or value.
    Definition,
    /// It announces a symbol that is defined elsewhere.
    Declaration,
    /// It uses the symbol. Outlines hold no references.
    Reference,
}

impl Role {
    /// The word that answers use.
    pub fn word(self) -> &'static str {
        match self {
            Role::Definition => "definition",
            Role::Declaration => "declaration",
            Role::Reference => "reference",
        }
    }
}

/// How far an occurrence can be trusted. The most precise comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// A compiler said so. The resolver never does.
    Compiler,
    /// The language's rules settled it.
    Scope,
    /// The spelling is the same, and the rules did not rule it out.
    Name,
}

impl Precision {
    /// The word that answers use.
    pub fn word(self) -> &'static str {
        match self {
            Precision::Compiler => "compiler",
            Precision::Scope => "scope",
            Precision::Name => "name",
        }
    }
}

/// Why a question about a name has no rows. Of the reasons that several projects give, the smallest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EmptyReason {
    /// The rules could not tell what it means, and none of its namesakes is likely. The answer is incomplete.
    NotFollowed,
    /// It is defined, and nothing stands in the asked relation to it.
    NotUsed,
    /// It is known to be defined outside the indexed code.
    InLibrary,
    /// The file's language has no rules, and nothing of that spelling is defined.
    NoRules,
    /// Nothing of that spelling is defined.
    NotDefined,
}
