use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Case, Tokens};

/// A condition on one file. It prints in the query language where that can express it, with its grouping made explicit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// Every part holds. With no parts, every file matches.
    And(Vec<Query>),
    /// Some part holds. With no parts, no file matches.
    Or(Vec<Query>),
    /// The inner condition does not hold.
    Not(Box<Query>),
    /// A boost, as in Lucene: the same condition, but files that meet it rank first, in order of the weight.
    Preferred(Box<Query>, f32),
    /// The file's text has a match.
    Text(TextTerm),
    /// The file's path matches.
    Path(Value, Case),
    /// The message, author or id of a commit that changed the file.
    History(Value, Case),
    /// The file is in the language with this name or extension.
    Language(String),
    /// The name of the file's project matches.
    Project(Value),
    /// The file is of this sort.
    Is(FileTrait),
}

/// Something to find in a file's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextTerm {
    /// What sort of thing must match.
    pub field: TextField,
    /// What it must match.
    pub value: Value,
    /// Whether case matters.
    pub case: Case,
    /// Whether it may be in code, comments or strings.
    pub contexts: Contexts,
    /// The kinds of definition that count.
    pub kinds: Choice,
}

/// An allow list and a deny list of words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// If there are any, only these are allowed.
    pub wanted: Vec<String>,
    /// These are never allowed.
    pub unwanted: Vec<String>,
}

impl Choice {
    /// Whether every word is allowed.
    pub fn is_any(&self) -> bool {
        self.wanted.is_empty() && self.unwanted.is_empty()
    }

    /// Whether this word is allowed.
    pub fn allows(&self, word: &str) -> bool {
        let is_in = |words: &[String]| words.iter().any(|listed| listed == word);
        (self.wanted.is_empty() || is_in(&self.wanted)) && !is_in(&self.unwanted)
    }
}

/// What sort of thing a [`TextTerm`] must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextField {
    /// Anywhere, even inside a word.
    Text,
    /// `full:`, a whole word.
    Word,
    /// `refs:`, an identifier.
    Reference,
    /// `defs:`, the name of a definition.
    Definition,
    /// Where a parameter or a local variable is declared.
    Local,
}

/// The value of a term, in the form in which it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    /// Without quotes. Fields that take wildcards read them here.
    Bare(String),
    /// In quotes, so every character is literal.
    Quoted(String),
    /// Between slashes.
    Regex(String),
    /// A condition on whole tokens or names, and how it was written. A path's tokens begin with its project's name.
    Tokens(Tokens, String),
}

/// What `is:` can ask of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileTrait {
    /// It is a test, going by its path.
    Test,
    /// A tool wrote it.
    Generated,
    /// It is a copy of another project's code, going by its path.
    Vendored,
    /// It is not text, so only its path is indexed.
    Binary,
}

/// Where a match may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contexts {
    /// Outside comments and strings.
    pub code: bool,
    /// In a comment.
    pub comment: bool,
    /// In a string literal.
    pub string: bool,
}

impl Contexts {
    /// Anywhere.
    pub const ANY: Contexts = Contexts { code: true, comment: true, string: true };
}

impl TextTerm {
    /// A term with smart case and no limits on context or kind.
    pub fn new(field: TextField, value: Value) -> TextTerm {
        TextTerm { field, value, case: Case::Smart, contexts: Contexts::ANY, kinds: Choice::default() }
    }
}

impl Value {
    /// The value without its quotes or slashes.
    pub fn text(&self) -> &str {
        let (Value::Bare(text) | Value::Quoted(text) | Value::Regex(text) | Value::Tokens(_, text)) = self;
        text
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Bare(text) | Value::Tokens(_, text) => f.write_str(text),
            Value::Quoted(text) => write!(f, "\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#)),
            Value::Regex(text) => write!(f, "/{text}/"),
        }
    }
}

impl Query {
    /// Whether a `project:` term occurs anywhere in it.
    pub fn names_a_project(&self) -> bool {
        self.has_term(|term| matches!(term, Query::Project(_)))
    }

    /// The same for `hist:`.
    pub fn reads_history(&self) -> bool {
        self.has_term(|term| matches!(term, Query::History(..)))
    }

    fn has_term(&self, test: fn(&Query) -> bool) -> bool {
        match self {
            Query::And(parts) | Query::Or(parts) => parts.iter().any(|part| part.has_term(test)),
            Query::Not(inner) | Query::Preferred(inner, _) => inner.has_term(test),
            leaf => test(leaf),
        }
    }

    /// The `case:`, `in:` and `kind:` words that apply to this term, as text.
    fn modifiers(&self) -> String {
        let (case, contexts) = match self {
            Query::Text(term) => (term.case, term.contexts),
            Query::Path(_, case) | Query::History(_, case) => (*case, Contexts::ANY),
            _ => return String::new(),
        };
        let mut words = String::from(match case {
            Case::Smart => "",
            Case::Sensitive => " case:yes",
            Case::Insensitive => " case:no",
        });
        if contexts != Contexts::ANY {
            let named = [(contexts.code, "code"), (contexts.comment, "comment"), (contexts.string, "string")];
            let allowed: Vec<_> = named.iter().filter(|(allowed, _)| *allowed).map(|(_, name)| *name).collect();
            words += &format!(" in:{}", allowed.join("|"));
        }
        if let Query::Text(TextTerm { kinds, .. }) = self {
            let lists = [(" kind:", &kinds.wanted), (" -kind:", &kinds.unwanted)];
            words.extend(
                lists
                    .iter()
                    .filter(|(_, list)| !list.is_empty())
                    .map(|(field, list)| format!("{field}{}", list.join("|"))),
            );
        }
        words
    }

    fn as_operand(&self) -> String {
        let is_compound = matches!(self, Query::And(_) | Query::Or(_)) || !self.modifiers().is_empty();
        if !is_compound {
            return Part(self).to_string();
        }
        let mut group = self.clone();
        group.quote_stray_brackets();
        format!("({})", Part(&group))
    }

    /// Quotes words such as `f(` and `x)`, whose bracket would be misread once they are printed inside a group.
    fn quote_stray_brackets(&mut self) {
        let (value, takes_wildcards) = match self {
            Query::And(parts) | Query::Or(parts) => return parts.iter_mut().for_each(Query::quote_stray_brackets),
            Query::Not(inner) | Query::Preferred(inner, _) => return inner.quote_stray_brackets(),
            Query::Text(term) => (&mut term.value, term.field != TextField::Text),
            Query::Path(value, _) | Query::History(value, _) | Query::Project(value) => (value, true),
            Query::Language(_) | Query::Is(_) => return,
        };
        let Value::Bare(word) = value else { return };
        let open = word.bytes().try_fold(0usize, |open, byte| match byte {
            b'(' => Some(open + 1),
            b')' => open.checked_sub(1),
            _ => Some(open),
        });
        if open != Some(0) && !(takes_wildcards && word.contains(['*', '?'])) {
            *value = Value::Quoted(std::mem::take(word));
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = if let Query::And(parts) = self { &parts[..] } else { std::slice::from_ref(self) };
        let is_word = |query: &Query| {
            matches!(query, Query::Text(TextTerm { field: TextField::Text, value: Value::Bare(_), .. }))
        };
        // A whole query of `-words` would be read as text.
        let excluded = parts.iter().map(|part| match part {
            Query::Not(inner) if is_word(inner) => Some(format!("NOT {}", inner.as_operand())),
            _ => None,
        });
        match excluded.collect::<Option<Vec<_>>>() {
            Some(words) => f.write_str(&words.join(" ")),
            None => Part(self).fmt(f),
        }
    }
}

/// A query as it is printed within a larger one.
struct Part<'a>(&'a Query);

impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: &[Query], by: &str| parts.iter().map(Query::as_operand).collect::<Vec<_>>().join(by);
        match self.0 {
            Query::And(parts) => f.write_str(&joined(parts, " "))?,
            Query::Or(parts) => f.write_str(&joined(parts, " OR "))?,
            Query::Not(inner) => match inner.as_operand() {
                operand if crate::lexer::minus_negates(&operand) => write!(f, "-{operand}")?,
                operand => write!(f, "NOT {operand}")?,
            },
            Query::Preferred(inner, weight) => write!(f, "{}^{weight}", inner.as_operand())?,
            Query::Text(TextTerm { field, value, .. }) => match field {
                TextField::Text => write!(f, "{value}")?,
                TextField::Word => write!(f, "full:{value}")?,
                TextField::Reference => write!(f, "refs:{value}")?,
                TextField::Definition => write!(f, "defs:{value}")?,
                TextField::Local => write!(f, "local:{value}")?,
            },
            Query::Path(value, _) => write!(f, "path:{value}")?,
            Query::History(value, _) => write!(f, "hist:{value}")?,
            Query::Language(name) => write!(f, "type:{name}")?,
            Query::Project(value) => write!(f, "project:{value}")?,
            Query::Is(FileTrait::Test) => f.write_str("is:test")?,
            Query::Is(FileTrait::Generated) => f.write_str("is:generated")?,
            Query::Is(FileTrait::Vendored) => f.write_str("is:vendored")?,
            Query::Is(FileTrait::Binary) => f.write_str("is:binary")?,
        }
        f.write_str(&self.0.modifiers())
    }
}
