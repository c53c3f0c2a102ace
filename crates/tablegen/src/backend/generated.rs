//! The names that the generators of MLIR, of Clang and of option tables make from a record.

use super::text;
use crate::Alias;
use crate::eval::{Evaluator, Record, Value};

/// A longer template is cut here. Clang's longest has under 2,000 bytes.
const MAX_MESSAGE_LENGTH: usize = 8192;

/// Fields that hold the name of a generated class, by the class that declares them.
const CLASS_FIELDS: &[(&str, &str)] = &[
    ("AttrOrTypeDef", "cppClassName"),
    ("Interface", "cppInterfaceName"),
    ("Interface", "cppClassName"),
    ("EnumAttrInfo", "className"),
];

/// Adds the record's other names to `aliases`, and gives the C++ namespace of those that are classes.
pub(super) fn add_names<'a>(
    evaluator: &mut Evaluator<'a>,
    record: &'a Record<'a>,
    aliases: &mut Vec<(Alias, String)>,
) -> &'a str {
    let is_option = evaluator.is_a(record, "Option");
    if is_option || evaluator.is_a(record, "OptionGroup") {
        let id = Some(text(evaluator, record, "EnumName")).filter(|it| !it.is_empty()).unwrap_or(record.name);
        aliases.push((Alias::OptionId, id.to_owned()));
        if let Some(kind) = is_option.then(|| evaluator.field(record, "Kind").record()).flatten() {
            let alias = if kind.name.contains("JOINED") { Alias::JoinedFlag } else { Alias::Flag };
            aliases.push((alias, text(evaluator, record, "Name").to_owned()));
        }
    } else if evaluator.is_a(record, "Diagnostic") {
        aliases.push((Alias::Message, message(evaluator, record)));
    } else if evaluator.is_a(record, "Op") {
        aliases.extend(in_dialect(evaluator, record, "", "opDialect", "opName"));
        aliases.push((Alias::Class, record.name.split_once('_').map_or(record.name, |(_, class)| class).to_owned()));
        return text(evaluator, record, "cppNamespace");
    } else if evaluator.is_a(record, "Dialect") {
        aliases.push((Alias::Class, record.name.replace('_', "")));
        return text(evaluator, record, "cppNamespace");
    } else if evaluator.is_a(record, "Attr") && !matches!(evaluator.field(record, "Spellings"), Value::Unknown) {
        aliases.push((Alias::Class, format!("{}Attr", record.name)));
        return "clang";
    }
    let known = aliases.len();
    for &(class, field) in CLASS_FIELDS {
        if evaluator.is_a(record, class) && aliases.len() == known {
            aliases.extend(
                Some(text(evaluator, record, field)).filter(|it| !it.is_empty()).map(|it| (Alias::Class, it.into())),
            );
        }
    }
    if aliases.len() == known {
        return "";
    }
    let sigil = if evaluator.is_a(record, "TypeDef") { "!" } else { "#" };
    aliases.extend(in_dialect(evaluator, record, sigil, "dialect", "mnemonic"));
    let owner = evaluator.field(record, "dialect").record().unwrap_or(record);
    text(evaluator, owner, "cppNamespace")
}

/// `arith.addi`, or `!fir.ref`.
fn in_dialect<'a>(
    evaluator: &mut Evaluator<'a>,
    record: &'a Record<'a>,
    sigil: &str,
    dialect_field: &'a str,
    name_field: &'a str,
) -> Option<(Alias, String)> {
    let dialect = evaluator.field(record, dialect_field).record()?;
    let (dialect, name) = (text(evaluator, dialect, "name"), text(evaluator, record, name_field));
    (!name.is_empty()).then(|| (Alias::Operation, format!("{sigil}{dialect}.{name}")))
}

/// The template of a diagnostic, with each `%sub{name}` turned into a choice of one.
fn message<'a>(evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> String {
    let template = evaluator.field(record, "Text").string().or_else(|| evaluator.field(record, "Summary").string());
    let mut parts = template.unwrap_or("").split("%sub{");
    let mut message = parts.next().unwrap_or("").to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once('}')) {
        let substitution = evaluator.record_named(name).and_then(|it| evaluator.field(it, "Substitution").string());
        if message.len() < MAX_MESSAGE_LENGTH {
            message.extend(["%select{", substitution.unwrap_or("%0"), "}", rest]);
        }
    }
    message.truncate(message.floor_char_boundary(MAX_MESSAGE_LENGTH));
    message
}
