//! A compile command, a SCIP index, and the records that facts are kept in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use symtrail_outline::Outline;
use symtrail_precise::clang::parsers::{Flags, Mounts, split_words};
use symtrail_precise::table::{Dependencies, FactTable, FactTableBuilder, FreshnessCheck, Place, Text};
use symtrail_precise::{GlobalId, scip};

/// What each SCIP document is laid over.
const TEXT: &str = "fn a(b) {\n  é😀 a(b); B\n}\n";

pub fn check(bytes: &[u8]) {
    match bytes.split_first() {
        Some((b'c', command)) => check_command(&String::from_utf8_lossy(command)),
        Some((b's', index)) => check_scip(index),
        Some((_, record)) => check_table(&FactTable::new(|_| Some(record.to_vec()))),
        None => {}
    }
}

/// No word may reach clang as a response file, or as an option that loads code or writes a file.
fn check_command(command: &str) {
    let words = split_words(command);
    let Some((flags, _)) = Flags::from_command(&words, PathBuf::from("build"), Path::new("a.c"), &Mounts::new(&[]))
    else {
        return;
    };
    for word in flags.arguments() {
        assert!(!["@", "-load", "-fplugin", "-o", "-M", "-B"].iter().any(|start| word.starts_with(start)), "{word}");
    }
}

fn check_scip(bytes: &[u8]) {
    let Ok(index) = scip::IndexFile::new(PathBuf::new(), bytes.to_vec()).decode() else { return };
    index.root();
    let mut records = BTreeMap::new();
    let mut builder = FactTableBuilder::new(|key, record| drop(records.insert(key, record.to_vec())));
    for document in index.documents() {
        let (path, outline) = (document.path(), &Outline::default());
        let source = scip::CurrentFile {
            path,
            content: [0; 32],
            text: TEXT,
            has_byte_order_mark: true,
            outline,
            scope_separator: ".",
        };
        if let Some(facts) = document.facts(&source) {
            builder.add(facts, &Text { text: TEXT, version: [0; 32], is_verbatim: true, outline });
        }
    }
    builder.finish(Dependencies::default());
    let table = FactTable::new(|key| records.get(&key).cloned());
    for offset in 0..TEXT.len() as u32 {
        for mention in table.mentions_at(Place { file: 0, offset }) {
            assert!(TEXT.get(mention.offset as usize..(mention.offset + mention.length) as usize).is_some());
            assert!(table.entity(mention.symbol).is_some());
        }
    }
}

fn check_table(table: &FactTable) {
    let symbol = GlobalId(0);
    _ = (table.file_number("a"), table.file(0), table.mentions_at(Place { file: 0, offset: 1 }));
    _ = (table.entity(symbol), table.references(symbol), table.symbols_named("a"));
    FreshnessCheck::new(None).is_unit_current(table, 0);
}
