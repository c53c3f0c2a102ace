//! Methods that no line declares: those that Lombok makes for a field, and those that Kotlin does for a property.

use symtrail_checker::prelude::*;
use symtrail_frontend::{Document, Session};
use symtrail_lang::Language;
use symtrail_outline::Symbol;

/// What goes before a field's name in a method's, with the annotations that make such a method.
const ACCESSORS: [(&str, &[&str]); 5] = [
    ("get", &["Getter", "Data", "Value"]),
    ("is", &["Getter", "Data", "Value"]),
    ("set", &["Setter", "Data"]),
    ("with", &["With"]),
    ("", &["Builder", "SuperBuilder", "Accessors"]),
];

/// A builder is taken for its class, so these methods keep the type.
const BUILDER_METHODS: [&str; 3] = ["builder", "toBuilder", "build"];

/// The field or the property that the method `name` of `owner` is made for.
pub(super) fn made_for<'a>(c: &Checker<'a>, owner: &Ty<'a>, name: &str) -> Found<'a> {
    let object = owner.instance().or_else(|| owner.clone());
    for class in c.lineage(&c.apparent(&object, None)).filter_map(|it| it.class()).filter(|&it| !c.is_library(it)) {
        if BUILDER_METHODS.contains(&name) && is_annotated(class, &["Builder", "SuperBuilder"]) {
            return Found::of_type(object);
        }
        for (prefix, annotations) in ACCESSORS {
            let has_method = |field: &Node| match class.file.language {
                Language::Kotlin => matches!(prefix, "get" | "is" | "set"),
                _ => {
                    [*field, field.parent().unwrap_or(class), class].into_iter().any(|it| is_annotated(it, annotations))
                }
            };
            let mut fields = field_names(name, prefix).into_iter().flat_map(|it| class.declared(&it));
            if let Some(field) = fields.find(|it| it.is_variable() && has_method(it)) {
                return c.member(&object, field.name(), Want::Value);
            }
        }
    }
    Found::default()
}

fn is_annotated(declaration: Node, names: &[&str]) -> bool {
    declaration.all(Field::Decorator).any(|it| names.contains(&it.called().name()))
}

/// `setFull` may be for `full` or for `isFull`, and `getURL` for `URL` or `url`.
fn field_names(method: &str, prefix: &str) -> Vec<String> {
    match method.strip_prefix(prefix) {
        Some(_) if prefix.is_empty() => vec![method.to_owned()],
        Some(rest) if rest.starts_with(char::is_uppercase) => {
            let (first, others) = rest.split_at(rest.ceil_char_boundary(1));
            vec![first.to_lowercase() + others, format!("is{rest}"), rest.to_owned()]
        }
        _ => Vec::new(),
    }
}

/// The name of the method with `prefix` for the field or the property `name`.
pub(crate) fn accessor_name(prefix: &str, name: &str) -> String {
    let flag = name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase));
    let (first, others) = flag.unwrap_or(name).split_at(flag.unwrap_or(name).ceil_char_boundary(1));
    [if flag.is_some() && prefix == "get" { "is" } else { prefix }, &first.to_uppercase(), others].concat()
}

/// See [`Frontend::other_spellings`](symtrail_frontend::Frontend::other_spellings).
pub(crate) fn other_spellings(session: &Session, document: &Document, symbol: &Symbol) -> Vec<(Language, String)> {
    let prefixes = ACCESSORS.into_iter().map(|(prefix, _)| prefix).filter(|prefix| !prefix.is_empty());
    let is_java = document.language == Language::Java;
    match symbol.kind {
        Kind::Method if is_java => {
            prefixes.flat_map(|prefix| field_names(symbol.name, prefix)).map(|name| (Language::Kotlin, name)).collect()
        }
        Kind::Field if !is_java || session.text(document).contains("lombok") => {
            prefixes.map(|prefix| (Language::Java, accessor_name(prefix, symbol.name))).collect()
        }
        _ => Vec::new(),
    }
}
