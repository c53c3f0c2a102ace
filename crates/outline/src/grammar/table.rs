//! A language's rules, and their form as a table indexed by kind of node.

use std::sync::OnceLock;

use tree_sitter::{Language, Node};

use super::rule::{Action, PART_COUNT, Part, Reach, Rule};
use super::selector::{Selector, Vocabulary};

/// A tree-sitter grammar, with the rules that say what its nodes mean.
pub struct Grammar {
    pub(super) language: fn() -> Language,
    pub(super) rules: &'static [&'static [Rule]],
    pub(super) names: &'static str,
    pub(super) separator: &'static str,
    pub(super) sigils: &'static [char],
    pub(super) links: &'static [u8],
    pub(super) prepare: Option<fn(&str) -> Vec<u8>>,
    pub(super) table: OnceLock<Table>,
}

impl Grammar {
    /// Nothing is loaded until the first file is read. `rules` has several lists, so that dialects can share some.
    pub const fn new(language: fn() -> Language, rules: &'static [&'static [Rule]]) -> Self {
        let table = OnceLock::new();
        Grammar { language, rules, names: "identifier", separator: ".", sigils: &[], links: b"=", prepare: None, table }
    }

    /// The kinds of node that a variable's name can be.
    pub const fn names(mut self, names: &'static str) -> Self {
        self.names = names;
        self
    }

    /// What joins the parts of an import's path.
    pub const fn separator(mut self, separator: &'static str) -> Self {
        self.separator = separator;
        self
    }

    /// Marks around a name that are not part of it, as they are not for the lexer.
    pub const fn sigils(mut self, sigils: &'static [char]) -> Self {
        self.sigils = sigils;
        self
    }

    /// The marks whose chains the parser keeps several readings of.
    pub const fn links(mut self, links: &'static [u8]) -> Self {
        self.links = links;
        self
    }

    /// Rewrites text that the grammar gets wrong, keeping every offset.
    pub const fn prepare(mut self, prepare: fn(&str) -> Vec<u8>) -> Self {
        self.prepare = Some(prepare);
        self
    }

    pub(super) fn table(&self) -> &Table {
        self.table.get_or_init(|| self.compile().0)
    }

    /// The table, and the names in the rules that the grammar does not have.
    pub(super) fn compile(&self) -> (Table, Vec<&'static str>) {
        let language = (self.language)();
        let mut vocabulary = Vocabulary { language: &language, unknown: Vec::new() };
        let mut rows: Vec<Vec<Row>> = (0..language.node_kind_count()).map(|_| Vec::new()).collect();
        for rule in self.rules.iter().copied().flatten() {
            for kind in rule.nodes.split_whitespace() {
                let parts = rule.parts.map(|part| Selector::new(part, &mut vocabulary));
                let row = Row { action: rule.action, reach: rule.reach, parts };
                rows[usize::from(vocabulary.kind(kind, true))].push(row);
            }
        }
        let names = self.names.split_whitespace().map(|kind| vocabulary.kind(kind, true)).collect();
        let unknown = vocabulary.unknown;
        (Table { language, rows, names }, unknown)
    }
}

pub(super) struct Table {
    pub language: Language,
    rows: Vec<Vec<Row>>,
    names: Vec<u16>,
}

/// A rule, for one kind of node.
pub(super) struct Row {
    pub action: Action,
    pub reach: Reach,
    parts: [Selector; PART_COUNT],
}

impl Table {
    pub fn rows(&self, node: Node) -> &[Row] {
        self.rows.get(usize::from(node.kind_id())).map_or(&[], Vec::as_slice)
    }

    pub fn is_name(&self, node: Node) -> bool {
        self.names.contains(&node.kind_id())
    }
}

impl Row {
    pub fn part(&self, part: Part) -> &Selector {
        &self.parts[part as usize]
    }
}
