//! Says what a query asks for, in words that need no knowledge of its syntax.

use symtrail_protocol::{Case, FileTrait, Language, Query, TextField, TextTerm, Value};

use crate::markup::push_text;

const MAX_WORDS_SPELLED: usize = 4;

/// Markup, such as: Files that define `main` and are in C++.
pub fn in_words(query: &Query) -> String {
    // A pasted message would take a paragraph.
    let is_word =
        |part: &Query| matches!(part, Query::Text(TextTerm { field: TextField::Text, value: Value::Bare(_), .. }));
    if let Query::And(parts) = query
        && parts.len() > MAX_WORDS_SPELLED
        && parts.iter().all(is_word)
    {
        return format!("Files that contain each of the {} words", parts.len());
    }
    format!("Files that {}", condition(query, true, false))
}

fn condition(query: &Query, holds: bool, is_nested: bool) -> String {
    let (does, is) = if holds { ("", "are") } else { ("do not ", "are not") };
    let joined = |parts: &[Query], by: &str| {
        let text = parts.iter().map(|part| condition(part, holds, true)).collect::<Vec<_>>().join(by);
        if is_nested { format!("({text})") } else { text }
    };
    match query {
        Query::And(parts) => joined(parts, if holds { " and " } else { " or " }),
        Query::Or(parts) => joined(parts, if holds { " or " } else { " and " }),
        Query::Not(inner) => condition(inner, !holds, is_nested),
        Query::Preferred(inner, _) => condition(inner, holds, is_nested),
        Query::Text(term) => format!("{does}{}", text_condition(term)),
        Query::Path(value, _) => match value.text().strip_prefix("./").filter(|_| !is_pattern(value)) {
            Some(start) => format!("{does}have a path that starts with {}", code(start)),
            None if is_pattern(value) => format!("{does}have a path that matches {}", code(value.text())),
            None => format!("{does}have {} in their path", code(value.text())),
        },
        Query::History(value, _) => format!("{does}have a commit that mentions {}", code(value.text())),
        Query::Language(name) => format!("{is} in {}", Language::from_name(name).map_or("?", Language::title)),
        Query::Project(value) => format!("{is} in the project {}", code(value.text())),
        Query::Is(FileTrait::Test) => format!("{is} tests"),
        Query::Is(FileTrait::Generated) => format!("{is} generated"),
        Query::Is(FileTrait::Vendored) => format!("{is} vendored"),
        Query::Is(FileTrait::Binary) => format!("{is} binary"),
    }
}

fn text_condition(TextTerm { field, value, case, contexts, kinds }: &TextTerm) -> String {
    let (text, is_regex) = (code(value.text()), matches!(value, Value::Regex(_)));
    let mut words = match (field, is_pattern(value)) {
        (TextField::Text, _) if is_regex => format!("match the regular expression {text}"),
        (TextField::Text, _) => format!("contain {text}"),
        (TextField::Word, false) => format!("have the whole word {text}"),
        (TextField::Word, true) => format!("have a whole word like {text}"),
        (TextField::Reference, false) => format!("have the identifier {text}"),
        (TextField::Reference, true) => format!("have an identifier like {text}"),
        (TextField::Local, _) => format!("declare a parameter or a local {text}"),
        (TextField::Definition, false) => format!("define {text}"),
        (TextField::Definition, true) if value.text() == "*" => "define anything".to_owned(),
        (TextField::Definition, true) => format!("define a name like {text}"),
    };
    // The capital in a regex's `\W` is no letter.
    let mut pairs = value.text().chars().zip(std::iter::once(' ').chain(value.text().chars()));
    let has_capital = pairs.any(|(letter, before)| letter.is_uppercase() && !(is_regex && before == '\\'));
    words += match (case, field) {
        _ if !value.text().contains(char::is_alphabetic) => "",
        (Case::Smart, TextField::Reference | TextField::Definition) => "",
        (Case::Sensitive, _) => " in exactly that case",
        (Case::Smart, TextField::Text) if has_capital => " in exactly that case",
        _ => " in any case",
    };
    let places = [(contexts.code, "code"), (contexts.comment, "a comment"), (contexts.string, "a string")];
    let allowed = Vec::from_iter(places.into_iter().filter(|(is_allowed, _)| *is_allowed).map(|(_, place)| place));
    if allowed.len() < places.len() {
        words += &format!(" within {}", if allowed.is_empty() { "nothing".to_owned() } else { allowed.join(" or ") });
    }
    for (lead, list) in [("as a symbol of the kind", &kinds.wanted), ("but not as the kind", &kinds.unwanted)] {
        if !list.is_empty() {
            words += &format!(" {lead} {}", Vec::from_iter(list.iter().map(|kind| code(kind))).join(" or "));
        }
    }
    words
}

fn is_pattern(value: &Value) -> bool {
    matches!(value, Value::Regex(_)) || matches!(value, Value::Bare(text) if text.contains(['*', '?']))
}

fn code(text: &str) -> String {
    let mut html = String::from("<code>");
    push_text(&mut html, text);
    html + "</code>"
}

#[cfg(test)]
mod tests {
    use symtrail_protocol::parse_query;

    #[test]
    fn grouping_negation_and_case_are_spelled_out() {
        for (query, expected) in [
            ("a<b Cd", "contain `a&lt;b` in any case and contain `Cd` in exactly that case"),
            ("(defs:a OR refs:b*) lang:cpp", "(define `a` or have an identifier like `b*`) and are in C++"),
            ("-> -is:test|generated", "contain `-&gt;` and (are not tests and are not generated)"),
            (r"/a\W/ in:comment", r"match the regular expression `a\W` in any case within a comment"),
            (
                "kind:class -path:./a/",
                "do not have a path that starts with `a/` and define anything as a symbol of the kind `class`",
            ),
        ] {
            let words = super::in_words(&parse_query(query).unwrap().query);
            assert_eq!(words.replace("<code>", "`").replace("</code>", "`"), format!("Files that {expected}"));
        }
    }
}
