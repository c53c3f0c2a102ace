//! The names inside one machine function of a MIR file.

use std::ops::Range;

use foldhash::HashMap;
use symtrail_lang::lines;
use symtrail_outline::Kind;

use super::is_number;
use crate::llvm::ir::{Class, IrDialect, Lexeme, lexemes};
use crate::llvm::trail::Sort;

/// Each is numbered from 0 in every function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Table {
    Register,
    Block,
    Stack,
    FixedStack,
    Constant,
    Jumps,
    Metadata,
}

/// How a table's entries are written after `%`, and the YAML key that lists them.
const TABLES: [(Table, &str, &str); 6] = [
    (Table::Block, "bb.", "body"),
    (Table::Stack, "stack.", "stack"),
    (Table::FixedStack, "fixed-stack.", "fixedStack"),
    (Table::Constant, "const.", "constants"),
    (Table::Jumps, "jump-table.", "jumpTable"),
    (Table::Register, "", "registers"),
];

/// What a lexeme of a machine function stands for.
pub(super) enum Operand<'a> {
    Entry(Table, &'a str),
    /// A value or block of the function's IR.
    Ir(&'a str),
    Target(Sort, &'a str),
}

#[derive(Default)]
pub(super) struct MachineFunction<'a> {
    /// Where each entry is defined, in the order of the text. A register may be defined many times.
    definitions: HashMap<(Table, &'a str), Vec<Range<usize>>>,
    /// Where each register is first read. That is what creates one that is only ever `undef`.
    first_reads: HashMap<&'a str, Range<usize>>,
    /// The table of each `id:`, by the offset of its number.
    ids: HashMap<usize, Table>,
    /// Before LLVM 7, physical registers had `%` too.
    pub has_dollar_registers: bool,
}

impl<'a> MachineFunction<'a> {
    pub fn read(text: &'a str, extent: Range<usize>) -> Self {
        let mut function = MachineFunction::default();
        let mut listed = None;
        let mut line = Vec::new();
        for range in lines(&text[extent.clone()]) {
            line.clear();
            line.extend(lexemes(text, extent.start + range.start..extent.start + range.end, IrDialect::Machine));
            if let Some(key) = line.first().filter(|first| first.has_colon) {
                let table = TABLES.iter().find(|(.., name)| *name == key.text).map(|&(table, ..)| table);
                let is_top_level = key.start == extent.start + range.start;
                listed = if is_top_level { table } else { table.or(listed) };
            }
            function.read_line(&line, listed);
        }
        function
    }

    fn read_line(&mut self, line: &[Lexeme<'a>], listed: Option<Table>) {
        let results = line.iter().position(|lexeme| lexeme.is(b'=')).unwrap_or(0);
        for (index, lexeme) in line.iter().enumerate() {
            self.has_dollar_registers |= lexeme.class == Class::Name(b'$');
            let entry = match (lexeme.class, operand(line, index)) {
                (Class::Name(b'!'), _) if index + 1 == results => (Table::Metadata, lexeme.text),
                (Class::Word, Some(Operand::Entry(table, number))) => (table, number),
                (_, Some(Operand::Entry(Table::Register, name)))
                    if index < results || is_marked_def(&line[..index]) =>
                {
                    (Table::Register, name)
                }
                (_, Some(Operand::Entry(Table::Register, name))) => {
                    self.first_reads.entry(name).or_insert(lexeme.range());
                    continue;
                }
                (Class::Number, _) if key_before(line, index) == Some("id") => {
                    let Some(table) = listed else { continue };
                    self.ids.insert(lexeme.start, table);
                    (table, lexeme.text)
                }
                _ => continue,
            };
            self.definitions.entry(entry).or_default().push(lexeme.range());
        }
    }

    /// Where an entry is defined, likeliest first for a use at `offset`.
    pub fn definitions(&self, table: Table, name: &str, offset: usize) -> Vec<Range<usize>> {
        let Some(mut places) = self.definitions.get(&(table, name)).cloned() else {
            return Vec::from_iter(self.first_reads.get(name).filter(|_| table == Table::Register).cloned());
        };
        // The nearest instruction above is the likeliest to reach, and the `registers:` entry says the least.
        places.sort_by_key(|it| (self.ids.contains_key(&it.start), it.start > offset, it.start.abs_diff(offset)));
        places
    }

    /// The table of the entry whose `id:` has its number at `offset`.
    pub fn table_of_id(&self, offset: usize) -> Option<Table> {
        self.ids.get(&offset).copied()
    }
}

impl Table {
    pub fn kind(self) -> Kind {
        match self {
            Table::Block => Kind::Label,
            Table::Register | Table::Stack | Table::FixedStack => Kind::Variable,
            Table::Constant | Table::Jumps | Table::Metadata => Kind::Constant,
        }
    }
}

/// What the lexeme at `index` stands for, as far as its line tells.
pub(super) fn operand<'a>(line: &[Lexeme<'a>], index: usize) -> Option<Operand<'a>> {
    let Lexeme { class, text, start, has_colon } = line[index];
    let sign_before = index.checked_sub(1).map(|at| line[at]).filter(|sign| sign.start + 1 == start);
    let is_key_value = matches!(line, [_, colon, ..] if colon.is(b':') && index == 2);
    match class {
        Class::Name(b'$') => Some(Operand::Target(Sort::Register, text)),
        Class::Name(b'%') => percent_operand(text),
        Class::Word if index == 0 && text.starts_with("bb.") => percent_operand(text),
        Class::Word if sign_before.is_some_and(|sign| sign.is(b'.')) => {
            Some(Operand::Target(Sort::SubregisterIndex, text))
        }
        Class::Word if sign_before.is_some_and(|sign| sign.is(b':')) || key_before(line, index) == Some("class") => {
            Some(Operand::Target(Sort::RegisterClass, text))
        }
        Class::Word if !has_colon && !is_key_value && may_be_opcode(line, index) => {
            Some(Operand::Target(Sort::Opcode, text))
        }
        _ => None,
    }
}

fn percent_operand(text: &str) -> Option<Operand<'_>> {
    match text.split_once('.') {
        Some(("ir" | "ir-block", name)) => Some(Operand::Ir(name.trim_matches('"'))),
        Some(("subreg", name)) => Some(Operand::Target(Sort::SubregisterIndex, name)),
        _ => TABLES.iter().find_map(|&(table, prefix, _)| {
            // The number is the identity, and a name after it is a reminder.
            let id = text.strip_prefix(prefix)?.split('.').next()?;
            (table == Table::Register || is_number(id)).then_some(Operand::Entry(table, id))
        }),
    }
}

/// Flags such as `nsw` and `killed` are in lower case. So are a few opcodes, which come first and have a digit or `_`.
fn may_be_opcode(line: &[Lexeme], index: usize) -> bool {
    let text = line[index].text;
    let is_first = index == 0 || line[index - 1].is(b'=');
    text.bytes().any(|byte| byte.is_ascii_uppercase() || (is_first && (byte == b'_' || byte.is_ascii_digit())))
}

fn key_before<'a>(line: &[Lexeme<'a>], index: usize) -> Option<&'a str> {
    line.get(index.checked_sub(2)?).filter(|key| key.has_colon).map(|key| key.text)
}

/// Whether the flags that end `before` include `def` or `implicit-def`.
fn is_marked_def(before: &[Lexeme]) -> bool {
    let mut flags = before.iter().rev().take_while(|lexeme| lexeme.class == Class::Word);
    flags.any(|flag| matches!(flag.text, "def" | "implicit-def"))
}
