//! What LLVM's backends make of records: the names by which other languages know them.
//!
//! This is the only part of the crate that knows LLVM's classes and fields. It knows those that all targets share.

mod generated;
mod mnemonics;
mod register_sets;

pub(crate) use mnemonics::{literal_start, prints};

use crate::eval::{Evaluator, Record};
use crate::{Alias, Category};
use register_sets::RegisterSets;

/// How much of a field is read for a name. Many records may share one huge string, and no real name is this long.
pub(crate) const MAX_FIELD_LENGTH: usize = 256;

/// A record as the catalog lists it.
pub(crate) struct ListedRecord<'a> {
    pub name: &'a str,
    /// For a register tuple, the def that makes the whole series.
    pub record: &'a Record<'a>,
    pub category: Category,
    pub namespace: &'a str,
    pub aliases: Vec<(Alias, String)>,
}

/// The classes that matter. The first that a record has decides its category.
const CATEGORIES: &[(&str, Category)] = &[
    ("Instruction", Category::Instruction),
    ("Intrinsic", Category::Intrinsic),
    ("Register", Category::Register),
    ("RegisterClass", Category::RegisterClass),
    ("RegisterBank", Category::RegisterBank),
    ("SubRegIndex", Category::SubregisterIndex),
    ("SubtargetFeature", Category::Feature),
    ("Processor", Category::Processor),
    ("Target", Category::Target),
];

/// Fields that hold another name for their record, by the class that declares them.
const NAMING_FIELDS: &[(&str, &str, Alias)] = &[
    ("Register", "AsmName", Alias::AssemblyRegister),
    ("RegisterBank", "Name", Alias::RegisterClass),
    ("SubtargetFeature", "Name", Alias::Feature),
    ("Processor", "Name", Alias::Cpu),
    ("ClangBuiltin", "ClangBuiltinName", Alias::Builtin),
    ("GCCBuiltin", "GCCBuiltinName", Alias::Builtin),
    ("MSBuiltin", "MSBuiltinName", Alias::Builtin),
    ("MnemonicAlias", "FromMnemonic", Alias::Mnemonic),
];

/// Fields that name something in C++.
const CODE_FIELDS: &[(&str, &str)] = &[("SDNode", "Opcode"), ("ComplexPattern", "SelectFunc")];

/// Calls `add` for each def, and for each register that a `RegisterTuples` makes.
pub(crate) fn list<'a>(evaluator: &mut Evaluator<'a>, mut add: impl FnMut(ListedRecord<'a>)) {
    let mut sets = RegisterSets::default();
    for record in evaluator.records.clone() {
        add(listing(evaluator, record));
        if evaluator.is_a(record, "RegisterTuples") {
            tuples(evaluator, &mut sets, record).into_iter().flatten().for_each(&mut add);
        }
    }
}

fn listing<'a>(evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> ListedRecord<'a> {
    let category =
        CATEGORIES.iter().find(|(class, _)| evaluator.is_a(record, class)).map_or(Category::Other, |it| it.1);
    let mut aliases = Vec::new();
    let mut namespace = "";
    match category {
        Category::Instruction => {
            let (mnemonics, consulted) = evaluator.noting_records(|evaluator| printed_mnemonics(evaluator, record));
            let origins =
                consulted.into_iter().filter(|&it| !std::ptr::eq(it, record) && evaluator.is_a(it, "Instruction"));
            aliases.extend(origins.map(|origin| (Alias::Origin, origin.name.to_owned())).chain(mnemonics));
        }
        Category::Intrinsic => aliases.push((Alias::Intrinsic, intrinsic_name(evaluator, record))),
        Category::Register => aliases.push((Alias::Register, record.name.to_owned())),
        Category::RegisterClass => aliases.push((Alias::RegisterClass, record.name.to_owned())),
        Category::SubregisterIndex => aliases.push((Alias::SubregisterIndex, record.name.to_owned())),
        _ if evaluator.is_a(record, "InstAlias") => aliases.extend(printed_mnemonics(evaluator, record)),
        Category::Other if !record.name.starts_with("anonymous_") => {
            namespace = generated::add_names(evaluator, record, &mut aliases)
        }
        _ => {}
    }
    if matches!(category, Category::Instruction | Category::Register | Category::RegisterClass) {
        namespace = text(evaluator, record, "Namespace");
    }
    for &(class, field, alias) in NAMING_FIELDS {
        if evaluator.is_a(record, class) {
            aliases.push((alias, text(evaluator, record, field).to_owned()));
        }
    }
    for &(class, field) in CODE_FIELDS {
        if evaluator.is_a(record, class) {
            let without_arguments = text(evaluator, record, field).split('<').next().unwrap_or_default();
            aliases.push((Alias::Code, without_arguments.to_owned()));
        }
    }
    ListedRecord { name: record.name, record, category, namespace, aliases }
}

fn tuples<'a>(
    evaluator: &mut Evaluator<'a>,
    sets: &mut RegisterSets<'a>,
    record: &'a Record<'a>,
) -> Option<Vec<ListedRecord<'a>>> {
    let assembly_names = evaluator.field(record, "RegAsmNames").list().unwrap_or_default();
    let mut listings = Vec::new();
    for (index, &name) in sets.members(evaluator, record)?.iter().enumerate() {
        evaluator.budget.add_record()?;
        let mut aliases = vec![(Alias::Register, name.to_owned())];
        aliases.extend(assembly_names.get(index).and_then(|it| Some((Alias::AssemblyRegister, it.string()?.into()))));
        listings.push(ListedRecord { name, record, category: Category::Register, namespace: "", aliases });
    }
    Some(listings)
}

/// A pseudo-instruction prints nothing itself, but may say what it will become.
fn printed_mnemonics<'a>(evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> Vec<(Alias, String)> {
    let mut found = mnemonics::of(text(evaluator, record, "AsmString"));
    if found.is_empty() {
        found = mnemonics::of(&format!("{}$operands", text(evaluator, record, "Mnemonic")));
    }
    found.into_iter().map(|mnemonic| (Alias::Mnemonic, mnemonic)).collect()
}

fn intrinsic_name<'a>(evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> String {
    match text(evaluator, record, "LLVMName") {
        "" => format!("llvm.{}", record.name.strip_prefix("int_").unwrap_or(record.name).replace('_', ".")),
        given => given.to_owned(),
    }
}

/// The start of a string field.
fn text<'a>(evaluator: &mut Evaluator<'a>, record: &'a Record<'a>, field: &'a str) -> &'a str {
    let whole = evaluator.field(record, field).string().unwrap_or("");
    &whole[..whole.floor_char_boundary(MAX_FIELD_LENGTH)]
}
