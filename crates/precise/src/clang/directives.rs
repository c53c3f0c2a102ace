//! Splits preprocessor lines into their parts, for the code that reads them without a preprocessor.

/// The keyword of a preprocessor line, and what follows it.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let text = line.trim_start().strip_prefix('#')?.trim_start();
    let (keyword, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    Some((keyword, rest.trim()))
}

/// The name in an `#include`, and whether it is in angle brackets.
pub fn included_name<'a>((keyword, rest): (&str, &'a str)) -> Option<(&'a str, bool)> {
    let (name, _) = rest.strip_prefix(['<', '"']).filter(|_| keyword == "include")?.split_once(['>', '"'])?;
    Some((name, rest.starts_with('<')))
}

/// The identifiers and numbers in a text.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// The first of its [`names`], or an empty string.
pub fn first_name(text: &str) -> &str {
    names(text).next().unwrap_or_default()
}
