//! The languages, with their names and extensions.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// No extension in the registry is longer.
const MAX_EXTENSION: usize = 12;

macro_rules! languages {
    ($($variant:ident = $code:literal, $name:literal, $title:literal, $separator:literal, $aliases:literal,
        $extensions:literal => $_frontend:path;)*) => {
        /// A language that a file can be in. The rows of [`registry`](crate::registry!) list them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Language {
            $(#[doc = $title] $variant = $code,)*
        }

        impl Language {
            /// Every language, in the order of their codes.
            pub const ALL: &[Language] = &[$(Language::$variant,)*];
        }

        const ROWS: &[LanguageRow] = &[$(LanguageRow { name: $name, title: $title, separator: $separator, aliases: $aliases, extensions: $extensions },)*];
    };
}

/// Lists are in lower case, with spaces between their items.
struct LanguageRow {
    name: &'static str,
    title: &'static str,
    separator: &'static str,
    aliases: &'static str,
    extensions: &'static str,
}

crate::registry!(languages);

impl Language {
    /// Takes a name, an alias or an extension, in any case.
    pub fn from_name(name: &str) -> Option<Language> {
        let name = name.to_ascii_lowercase();
        let is_named = |language: &Language| {
            language.name() == name || language.row().aliases.split_whitespace().any(|alias| alias == name)
        };
        Self::ALL.iter().copied().find(is_named).or_else(|| Language::from_extension(name.as_bytes()))
    }

    /// The language that lists this extension, in any case.
    pub fn from_extension(extension: &[u8]) -> Option<Language> {
        static TABLE: LazyLock<HashMap<&[u8], Language>> = LazyLock::new(|| {
            let rows = |&language: &Language| {
                language.row().extensions.split(' ').map(move |extension| (extension.as_bytes(), language))
            };
            Language::ALL.iter().flat_map(rows).collect()
        });
        let mut buffer = [0; MAX_EXTENSION];
        let lower = buffer.get_mut(..extension.len())?;
        lower.copy_from_slice(extension);
        lower.make_ascii_lowercase();
        TABLE.get(&*lower).copied()
    }

    /// The lower-case id, as written after `type:`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The name to show to people.
    pub fn title(self) -> &'static str {
        self.row().title
    }

    /// The number to store.
    #[inline]
    pub fn code(self) -> u8 {
        self as u8
    }

    /// An unknown code is plain text.
    #[inline]
    pub fn from_code(code: u8) -> Language {
        Self::ALL.get(usize::from(code)).copied().unwrap_or(Language::Plain)
    }

    fn row(self) -> &'static LanguageRow {
        &ROWS[self as usize]
    }
}

/// A language is serialised as its [name](Language::name).
impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A language that only a newer release knows is read as plain text, as an unknown code is.
impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Language::from_name(&String::deserialize(deserializer)?).unwrap_or(Language::Plain))
    }
}

/// What a language writes between a scope and a name.
pub fn scope_separator(language: Language) -> &'static str {
    language.row().separator
}

/// The parts of a qualified name in any language: `a::b`, `a.b` and `a\b` all give `a` and `b`.
pub fn name_parts(qualified: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    qualified.split([':', '.', '\\']).filter(|part| !part.is_empty())
}
