//! An outline as bytes.
//!
//! ```text
//! outline = flags  strings_length  strings  import_count  import*  column{COLUMNS}
//! import  = kind  path_length  alias_length  span_start  span_length  parent + 1
//! column  = length  number*
//! ```
//!
//! Numbers are LEB128. `strings` holds each import's path and alias, then each symbol's name, a NUL, its
//! qualifier and its bases. Ending names that way costs less than their lengths would, as lz4's matches run across it.
//! A column holds one number for each symbol, as listed in [`to_numbers`]. Positions are differences from something
//! close by, so that a run of similar symbols makes every column repeat, and lz4 removes it.

use std::sync::OnceLock;

use unsigned_varint::{decode, encode};

use crate::outline::{ImportRecord, Outline, Record};
use crate::{Flags, ImportKind, Kind, Role, Span, SymbolId};

const COLUMNS: usize = 14;

impl Outline {
    /// The bytes to store. [`Outline::decode`] reads them back.
    pub fn encode(&self) -> Vec<u8> {
        let records = self.records();
        let mut out = Vec::with_capacity(self.strings.len() + (records.len() + 8) * (COLUMNS + 4));
        put(&mut out, self.flags().into_iter().rev().fold(0, |bits, is_set| bits << 1 | u32::from(is_set)));

        let string = |span: Span| span.of(&self.strings);
        let mut strings = String::with_capacity(self.strings.len() + records.len());
        for import in &self.imports {
            strings.extend([string(import.path), string(import.alias)]);
        }
        for record in records {
            strings.extend([string(record.name), "\0", string(record.qualifier), string(record.base_list)]);
        }
        put(&mut out, strings.len() as u32);
        out.extend_from_slice(strings.as_bytes());

        put(&mut out, self.imports.len() as u32);
        for import in &self.imports {
            let ImportRecord { kind, path, alias, span, parent } = *import;
            let parent = parent.map_or(0, |id| id.wrapping_add(1));
            for number in [kind as u32, length(path), length(alias), span.start, length(span), parent] {
                put(&mut out, number);
            }
        }

        let mut columns: [Vec<u8>; COLUMNS] = std::array::from_fn(|_| Vec::with_capacity(records.len() * 2));
        let mut previous = Previous::default();
        for record in records {
            for (column, number) in columns.iter_mut().zip(to_numbers(record, previous)) {
                put(column, number);
            }
            previous = previous.followed_by(record);
        }
        for column in columns {
            put(&mut out, column.len() as u32);
            out.extend(column);
        }
        out
    }

    /// Reads what [`Outline::encode`] wrote. Symbols are unpacked on first use, and end at the first damaged one.
    pub fn decode(bytes: &[u8]) -> Option<Outline> {
        let mut input = Input(bytes);
        let flags = input.number()?;
        let [is_partial, is_in_superset, ignores_case, lacks_ctags] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
        let strings = std::str::from_utf8(input.section()?).ok()?.to_owned();
        let mut imports = Vec::new();
        let mut strings_used = 0;
        for _ in 0..input.number()? {
            imports.push(ImportRecord {
                kind: *ImportKind::ALL.get(input.number()? as usize)?,
                path: next_string(&mut strings_used, input.number()?, &strings)?,
                alias: next_string(&mut strings_used, input.number()?, &strings)?,
                span: span(input.number()?, input.number()?),
                parent: input.number()?.checked_sub(1),
            });
        }
        Some(Outline {
            strings,
            imports,
            records: OnceLock::new(),
            fingerprints: OnceLock::new(),
            extents: OnceLock::new(),
            packed_records: input.0.to_vec(),
            is_partial,
            is_in_superset,
            ignores_case,
            lacks_ctags,
        })
    }

    pub(crate) fn records(&self) -> &[Record] {
        self.records.get_or_init(|| self.unpack_records())
    }

    fn unpack_records(&self) -> Vec<Record> {
        let mut input = Input(&self.packed_records);
        let mut columns: [Input; COLUMNS] = std::array::from_fn(|_| Input(input.section().unwrap_or_default()));
        let mut records = Vec::with_capacity(columns.iter().map(|column| column.0.len()).min().unwrap_or(0));
        let mut strings_used = self.imports.last().map_or(0, |import| import.alias.end);
        let mut previous = Previous::default();
        while let Some(numbers) = next_row(&mut columns)
            && let Some(record) = from_numbers(numbers, previous, &mut strings_used, &self.strings)
        {
            previous = previous.followed_by(&record);
            records.push(record);
        }
        records
    }
}

/// What the positions of the next symbol are relative to.
#[derive(Clone, Copy, Default)]
struct Previous {
    count: SymbolId,
    parent: u32,
    line: u32,
    end: u32,
}

impl Previous {
    fn followed_by(self, record: &Record) -> Previous {
        let parent = record.parent.map_or(0, |id| id + 1);
        Previous { count: self.count + 1, parent, line: record.line, end: record.extent.end }
    }
}

fn to_numbers(record: &Record, previous: Previous) -> [u32; COLUMNS] {
    let Record { extent, signature, declared_type, offset, .. } = *record;
    let has_type = !declared_type.is_empty();
    let is_declaration = u32::from(record.role != Role::Definition);
    [
        (record.kind as u32) << 1 | is_declaration,
        u32::from(record.flags.bits()) << 8 | u32::from(record.indirection),
        length(record.qualifier),
        length(record.base_list),
        difference(record.parent.map_or(0, |id| id + 1), previous.parent),
        difference(record.line, previous.line),
        difference(record.column, offset.wrapping_sub(extent.start)),
        difference(extent.start, previous.end),
        difference(extent.end, end_base(record.kind, extent.start, signature.end)),
        difference(offset, extent.start),
        difference(signature.start, extent.start),
        difference(signature.end, offset.wrapping_add(length(record.name))),
        if has_type { difference(declared_type.start, extent.start) } else { 0 },
        if has_type { difference(declared_type.end, offset).wrapping_add(1) } else { 0 },
    ]
}

fn from_numbers(numbers: [u32; COLUMNS], previous: Previous, strings_used: &mut u32, strings: &str) -> Option<Record> {
    let [kind_and_role, flags, qualifier, base_list, parent, line, column, positions @ ..] = numbers;
    let [start, end, offset, signature_start, signature_end, type_start, type_end] = positions;
    let start = apply(start, previous.end);
    let offset = apply(offset, start);
    let parent = apply(parent, previous.parent).checked_sub(1);
    if parent.is_some_and(|id| id >= previous.count) {
        return None;
    }
    let name_length = memchr::memchr(0, strings.as_bytes().get(*strings_used as usize..)?)?;
    let name = next_string(strings_used, name_length as u32, strings)?;
    *strings_used += 1;
    let kind = *Kind::ALL.get(kind_and_role as usize >> 1)?;
    let signature = Span::new(apply(signature_start, start), apply(signature_end, offset.wrapping_add(length(name))));
    let declared_type = type_end.checked_sub(1).map(|end| Span::new(apply(type_start, start), apply(end, offset)));
    Some(Record {
        name,
        qualifier: next_string(strings_used, qualifier, strings)?,
        base_list: next_string(strings_used, base_list, strings)?,
        kind,
        role: if kind_and_role & 1 == 0 { Role::Definition } else { Role::Declaration },
        flags: Flags::from_bits_truncate((flags >> 8) as u16),
        indirection: flags as u8,
        parent,
        offset,
        line: apply(line, previous.line),
        column: apply(column, offset.wrapping_sub(start)),
        extent: Span::new(start, apply(end, end_base(kind, start, signature.end))),
        signature,
        declared_type: declared_type.unwrap_or_default(),
    })
}

/// What the end of an extent is relative to. Most symbols end with their signature, and macros in aligned tables.
fn end_base(kind: Kind, start: u32, signature_end: u32) -> u32 {
    if kind == Kind::Macro { start } else { signature_end }
}

fn next_row(columns: &mut [Input; COLUMNS]) -> Option<[u32; COLUMNS]> {
    let mut row = [0; COLUMNS];
    for (number, column) in row.iter_mut().zip(columns) {
        *number = column.number()?;
    }
    Some(row)
}

fn next_string(used: &mut u32, length: u32, strings: &str) -> Option<Span> {
    let start = *used;
    *used = start.checked_add(length).filter(|&end| strings.is_char_boundary(end as usize))?;
    Some(Span::new(start, *used))
}

fn span(start: u32, length: u32) -> Span {
    Span::new(start, start.wrapping_add(length))
}

fn length(span: Span) -> u32 {
    span.end.wrapping_sub(span.start)
}

/// Zigzag coded, so that a small step back is a small number too.
fn difference(value: u32, base: u32) -> u32 {
    let step = value.wrapping_sub(base) as i32;
    ((step << 1) ^ (step >> 31)) as u32
}

fn apply(difference: u32, base: u32) -> u32 {
    base.wrapping_add((difference >> 1) ^ (difference & 1).wrapping_neg())
}

fn put(out: &mut Vec<u8>, number: u32) {
    out.extend_from_slice(encode::u32(number, &mut encode::u32_buffer()));
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    #[inline]
    fn number(&mut self) -> Option<u32> {
        let (number, rest) = decode::u32(self.0).ok()?;
        self.0 = rest;
        Some(number)
    }

    fn section(&mut self) -> Option<&'a [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length)
    }
}
