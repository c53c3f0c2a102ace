//! The answers to navigation questions.

use std::collections::HashSet;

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
    /// Where is it assigned, updated or initialised?
    Writers,
    /// Which lines include, import or build this file?
    Includers,
}

impl Question {
    /// All of them, in the order of a page's tabs.
    pub const ALL: [Question; 10] = {
        use Question::*;
        [Def, Decls, Refs, Writers, Callers, Callees, Derived, Overrides, Type, Includers]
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
            Question::Writers => "writers",
            Question::Includers => "includers",
        }
    }

    /// The inverse of [`Question::word`].
    pub fn named(word: &str) -> Option<Question> {
        Question::ALL.into_iter().find(|question| question.word() == word)
    }
}

/// The greatest [`NavigationOptions::depth`].
pub const MAX_DEPTH: usize = 64;

/// What narrows or widens an answer. One that has no bearing on a question leaves it as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NavigationOptions {
    /// Globs as in `.gitignore`, for the files whose rows count. One that starts with `!` leaves files out.
    pub within: Vec<String>,
    /// Whether to leave out the rows in tests.
    pub no_tests: bool,
    /// Whether to leave out indirect calls.
    pub direct: bool,
    /// Whether to list only the references that may read it.
    pub reads: bool,
    /// How many levels a tree has, how many generations of subtypes count, or how many calls a chain may have.
    pub depth: Option<usize>,
    /// The architecture whose definitions come first.
    pub arch: Option<String>,
}

impl NavigationOptions {
    /// Whether they leave out the rows of some files.
    pub fn filters_files(&self) -> bool {
        self.no_tests || !self.within.is_empty()
    }
}

impl crate::Navigate {
    /// The whole answer, with no options.
    pub fn new(question: Question, target: Target, projects: Vec<String>) -> Self {
        crate::Navigate { question, target, projects, most: usize::MAX, options: NavigationOptions::default() }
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
    /// If the work stopped early, where the first of the unknown results would stand: the class of its
    /// [`Occurrence::rank_key`], and its project.
    pub first_unknown: Option<((bool, bool), String)>,
    /// Whether the first result is a variable or a field that may hold a function.
    pub holds_function: bool,
    /// What to know before trusting the results.
    pub notes: Vec<Warning>,
    /// What was not searched.
    pub incomplete: Vec<Warning>,
}

impl Navigation {
    /// Whether the work stopped early, as [`NavigateFirst`](crate::NavigateFirst) allows. Uncounted results may follow.
    pub fn has_more(&self) -> bool {
        self.first_unknown.is_some()
    }

    /// Makes one list of the results of several projects, and keeps the best `most`.
    pub fn put_in_order(&mut self, most: usize) {
        self.results
            .sort_by(|a, b| (a.rank_key(), &a.path, a.line.offset).cmp(&(b.rank_key(), &b.path, b.line.offset)));
        if let Some((class, project)) = &self.first_unknown {
            self.results.retain(|it| (it.rank_key().0, &it.project) <= (*class, project));
        }
        // A use in one project is found from there, and from the project that defines the name.
        let mut seen = HashSet::new();
        self.results.retain(|it| it.depth.is_some() || seen.insert(it.identity()));
        self.left_out += self.results.drain(most.min(self.results.len())..).len();
    }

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
    /// In a tree or a chain, its level from 1. It then belongs to the last row before it that is one level higher.
    pub depth: Option<u32>,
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
    /// For an indirect call, the qualified name of the field or method that it goes through.
    pub via: Option<String>,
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
    pub fn rank_key(&self) -> ((bool, bool), &str, usize) {
        let is_flat = self.depth.is_none();
        ((is_flat && self.symbol.via.is_some(), is_flat && self.is_doubtful()), &self.project, self.rank)
    }

    /// The same for one name at one place, however it was found.
    pub(crate) fn identity(&self) -> (Location, usize, usize, String) {
        (self.location(), self.line.offset, self.line.column, self.symbol.name.clone())
    }

    /// What it is, in a few words.
    pub fn summary(&self) -> String {
        let (kind, SymbolInfo { scope, role, .. }) = (self.symbol.kind_word(), &self.symbol);
        let what = match role {
            Role::Reference => self.line.remark(),
            _ if scope.is_empty() => format!("{kind} {}", role.word()),
            _ => format!("{kind} {} in {scope}", role.word()),
        };
        match &self.symbol.via {
            Some(via) if what.is_empty() => format!("via {via}"),
            Some(via) => format!("{what}, via {via}"),
            None => what,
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
