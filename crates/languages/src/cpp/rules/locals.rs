//! The names that a range of code declares locally, and the scope of each.

use foldhash::HashMap;
use symtrail_outline::Kind;

use super::code::{ParsedCode, TokenRange};
use super::locals_finder::find_locals;
use super::syntax::{Parameter, QualifiedName, Specifier};

#[derive(Default)]
pub(super) struct LocalDecls<'a> {
    pub all: Vec<LocalDecl>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Each `using namespace`, and where it holds.
    pub directives: Vec<(QualifiedName, TokenRange)>,
    /// The parameters of the template that the code declares.
    pub template_parameters: Vec<Parameter>,
    /// The names in a constructor's initializer list, which its parameters do not hide.
    pub initialized_members: Vec<usize>,
    /// What looks like a macro at the start of a statement or of a parameter list.
    pub macro_statements: Vec<usize>,
    /// The names that are the first argument of what looks like a macro, which may declare them.
    pub macro_arguments: HashMap<&'a str, Vec<usize>>,
}

#[derive(Clone, Debug)]
pub(super) struct LocalDecl {
    pub name: usize,
    pub kind: Kind,
    pub scope: TokenRange,
    pub source: TypeSource,
}

/// Where a local gets its type from.
#[derive(Clone, Debug)]
pub(super) enum TypeSource {
    Declared {
        specifier: Specifier,
        pointers: u8,
        value: Initializer,
    },
    /// A name in a structured binding, and its position.
    StructuredBinding(usize, Initializer),
    TemplateParameter(usize),
    MacroParameter(usize),
    /// `using std::swap;` or `namespace fs = std::filesystem;`
    Alias(QualifiedName),
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) enum Initializer {
    None,
    Expression(TokenRange),
    ElementOf(TokenRange),
}

impl<'a> LocalDecls<'a> {
    pub fn find(code: &ParsedCode<'a>) -> Self {
        let mut locals = find_locals(code);
        locals.all.sort_by_key(|local| local.name);
        locals.all.dedup_by_key(|local| local.name);
        for (index, local) in locals.all.iter().enumerate() {
            locals.by_name.entry(code.word(local.name)).or_default().push(index);
        }
        locals
    }

    pub fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = (usize, &LocalDecl)> + Clone {
        self.by_name.get(name).into_iter().flatten().map(|&index| (index, &self.all[index]))
    }

    /// The local whose own name is the token `at`.
    pub fn declared_at(&self, at: usize) -> Option<usize> {
        self.all.binary_search_by_key(&at, |local| local.name).ok()
    }
}
