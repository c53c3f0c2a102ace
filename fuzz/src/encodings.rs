//! A stored outline and a stored TableGen catalog, with any damage that a checksum could miss.

use std::collections::HashMap;
use std::sync::LazyLock;

use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_outline::Outline;
use symtrail_tablegen::{Alias, Catalog};

use crate::input::damaged;
use crate::tablegen::LIMITS;

const HEADER: &str = "#include \"é.h\"\n#define N 1\nnamespace a { enum E { X }; struct B : C<int> { int f(); }; }";
const ROOT: &str = r#"include "none.td" class Register; class Instruction { string AsmString = "add$c $a"; }
    multiclass M { def a : Register; def b : Instruction; } defm X : M;"#;

static SOUND: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let outline = LANGUAGES.outline(Language::Cpp, b"a.h", HEADER, &LANGUAGES.macro_table());
    [outline.encode(), Catalog::evaluate(&sources(), b"a.td", LIMITS).as_bytes().to_vec()]
});

fn sources() -> HashMap<&'static str, &'static str> {
    HashMap::from([("a.td", ROOT)])
}

pub fn check(edits: &[u8]) {
    let [outline, catalog] = damaged(&*SOUND, edits).try_into().expect("there is one for each");
    Outline::decode(&outline).inspect(check_outline);
    Catalog::from_bytes(catalog).inspect(check_catalog);
}

fn check_outline(outline: &Outline) {
    _ = (outline.keys(), outline.encode(), outline.imports().count());
    for symbol in outline.symbols() {
        _ = (outline.scope(&symbol, Language::Cpp), outline.children(symbol.id).count(), symbol.bases().count());
        _ = (outline.symbol_at(symbol.offset), outline.enclosing(symbol.offset), symbol.signature.of(HEADER));
    }
}

fn check_catalog(catalog: &Catalog) {
    _ = (catalog.is_current(&sources()), catalog.limit_met(), catalog.missing_includes().count());
    for record in catalog.records().chain(catalog.aliased(Alias::Mnemonic, "addeq")) {
        _ = (catalog.record(record.name), record.classes().count());
        record.chain().into_iter().for_each(|place| drop(catalog.made_at(place)));
        record.aliases().for_each(|(alias, spelling)| drop(catalog.aliased(alias, spelling)));
    }
}
