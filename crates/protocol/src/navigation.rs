//! The answers to navigation questions.

use serde::{Deserialize, Serialize};
use symtrail_lang::{Kind, Language, Precision, Role};

use crate::{Column, LineMatch, Location, Position, Target, TargetFile, Warning};

/// A navigation question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    /// Where is it defined?
    Def,
    /// Where is it declared?
    Decls,
    /// Where is it used, declared or defined?
    Refs,
    /// Which types extend or implement it?
    Derived,
    /// Which methods override it?
    Overrides,
    /// Where is it called?
    Callers,
    /// Which functions does it call?
    Callees,
    /// Where is its type defined?
    Type,
}

impl Question {
    /// All of them, in the order of a page's tabs.
    pub const ALL: [Question; 8] = {
        use Question::*;
        [Def, Decls, Refs, Callers, Callees, Derived, Overrides, Type]
    };

    /// Its name as a command, an endpoint and a page.
    pub fn word(self) -> &'static str {
        match self {
            Question::Def => "def",
            Question::Decls => "decls",
            Question::Refs => "refs",
            Question::Derived => "derived",
            Question::Overrides => "overrides",
            Question::Callers => "callers",
            Question::Callees => "callees",
            Question::Type => "type",
        }
    }

    /// The inverse of [`Question::word`].
    pub fn named(word: &str) -> Option<Question> {
        Question::ALL.into_iter().find(|question| question.word() == word)
    }
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Navigation {
    /// The name that was asked about, as the source spells it.
    pub subject: String,
    /// Best first.
    pub results: Vec<Occurrence>,
    /// How many worse results follow those that were asked for.
    pub left_out: usize,
    /// Whether the work stopped early, as [`NavigateFirst`](crate::NavigateFirst) allows. Uncounted results may follow.
    pub has_more: bool,
    /// What to know before trusting the results.
    pub notes: Vec<Warning>,
    /// What was not searched.
    pub incomplete: Vec<Warning>,
}

impl Navigation {
    /// Adds those of `reasons` that it does not have yet.
    pub fn add_incomplete(&mut self, reasons: impl IntoIterator<Item = Warning>) {
        Warning::add_new(&mut self.incomplete, reasons);
    }
}

/// A name at a place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Occurrence {
    /// Empty for a file outside every project.
    pub project: String,
    /// The path in the project, or else on disk.
    pub path: Vec<u8>,
    /// The language of the file.
    pub language: Language,
    /// Its line, with the name as the match.
    pub line: LineMatch,
    /// What the name stands for.
    pub symbol: SymbolInfo,
    /// All of a definition or a declaration. `None` for a use, and for what no outline holds, such as a local.
    pub extent: Option<Extent>,
    /// Its place in the answer of its own project, from 0.
    pub rank: usize,
}

/// What an [`Occurrence`] stands for, and how sure that is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SymbolInfo {
    /// Its name, unqualified.
    pub name: String,
    /// `None` for a use of something that the project does not declare.
    pub kind: Option<Kind>,
    /// The class, namespace or module that it is in.
    pub scope: String,
    /// Whether it is defined, declared or used here.
    pub role: Role,
    /// How the match was established: by a compiler, by scope or by name.
    pub precision: Precision,
}

/// The text of a definition, with its body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    /// Its bytes in the file's text.
    pub bytes: std::ops::Range<usize>,
    /// The number of its last line.
    pub last_line: u32,
}

impl SymbolInfo {
    /// The word for its kind, or `unknown`.
    pub fn kind_word(&self) -> &'static str {
        self.kind.map_or("unknown", Kind::word)
    }
}

impl Occurrence {
    /// Orders the results of several projects in one answer. The smallest comes first.
    pub fn rank_key(&self) -> (bool, &str, usize) {
        (self.is_doubtful(), &self.project, self.rank)
    }

    /// What it is, in a few words.
    pub fn summary(&self) -> String {
        let (kind, SymbolInfo { scope, role, .. }) = (self.symbol.kind_word(), &self.symbol);
        match role {
            Role::Reference => self.line.remark(),
            _ if scope.is_empty() => format!("{kind} {}", role.word()),
            _ => format!("{kind} {} in {scope}", role.word()),
        }
    }

    /// What it is, and how sure that is.
    pub fn remark(&self) -> String {
        let what = self.summary();
        let basis = match self.symbol.precision {
            Precision::Compiler => "by the compiler",
            Precision::Scope => return what,
            Precision::Name => "by name only",
        };
        if what.is_empty() { basis.to_owned() } else { format!("{what}, {basis}") }
    }

    /// Its file.
    pub fn location(&self) -> Location {
        Location::new(&self.project, &self.path)
    }

    /// Its own position, to ask another question about.
    pub fn target(&self) -> Target {
        let (line, column) = (self.line.number as usize, Column::Number(self.line.column));
        Target::Position(Position { file: TargetFile::Indexed(self.location()), line, column })
    }

    /// Whether both are in one file.
    pub fn shares_file(&self, other: &Occurrence) -> bool {
        (&self.project, &self.path) == (&other.project, &other.path)
    }

    /// Whether it names a TableGen record.
    pub fn is_record(&self) -> bool {
        self.symbol.kind == Some(Kind::Record)
    }

    /// Whether it matches by its spelling alone.
    pub fn is_doubtful(&self) -> bool {
        self.symbol.precision == Precision::Name
    }
}

/// An evaluated TableGen record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordCard {
    /// Its name after evaluation.
    pub name: String,
    /// Nearest first.
    pub superclasses: Vec<String>,
    /// Its own fields, and then those of each superclass.
    pub fields: Vec<RecordField>,
    /// Its outermost `defm` first, and its `def` last.
    pub chain: Vec<Occurrence>,
    /// The other records that the target stands for, such as the rest of a `defm`'s.
    pub siblings: Vec<String>,
    /// What to know before trusting it.
    pub notes: Vec<Warning>,
}

impl RecordCard {
    /// The record as TableGen would print it, a line at a time.
    pub fn listing(&self) -> impl Iterator<Item = String> {
        let colon = if self.superclasses.is_empty() { "" } else { " : " };
        let opening = format!("def {}{colon}{} {{", self.name, self.superclasses.join(", "));
        let fields = self.fields.iter().map(|field| format!("  {} {} = {};", field.type_name, field.name, field.value));
        let siblings = (!self.siblings.is_empty()).then(|| format!("// Made with it: {}", self.siblings.join(" ")));
        [opening].into_iter().chain(fields).chain(["}".to_owned()]).chain(siblings)
    }
}

/// One field of an evaluated record.
#[derive(Clone, Debug, utoipa::ToSchema, Serialize, Deserialize)]
pub struct RecordField {
    /// The field's name.
    pub name: String,
    /// Its type as declared.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its value as TableGen writes it.
    pub value: String,
}
