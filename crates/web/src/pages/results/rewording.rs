//! Changes a query as a person would, in its text. Most punctuation is syntax in one place and text in another, so
//! each change is parsed to see that it means what was intended.

use std::ops::Range;

use symtrail_protocol::{Field, Query, parse_query};

/// A query with more words than this is not taken apart.
const MAX_WORDS: usize = 12;

/// The query, and also `term`.
pub fn narrowed(query: &str, term: &str) -> Option<String> {
    let query = query.trim();
    if query.is_empty() {
        return Some(term.to_owned());
    }
    let before = parse_query(query).ok()?.query;
    let adds_one_condition = |text: &String| {
        parse_query(text).is_ok_and(|after| {
            let (before, after) = (conditions(&before), conditions(&after.query));
            after.len() == before.len() + 1 && before.iter().all(|condition| after.contains(condition))
        })
    };
    let forms = [format!("{query} {term}"), format!("({query}) {term}"), format!("( {before} ) {term}")];
    forms.into_iter().find(adds_one_condition)
}

/// One word of a query, which may hold spaces within quotes.
pub struct QueryWord<'a> {
    query: &'a str,
    range: Range<usize>,
}

pub fn words(query: &str) -> Vec<QueryWord<'_>> {
    let (mut is_quoted, mut is_escaped, mut start) = (false, false, 0);
    let mut words = Vec::new();
    for (at, character) in query.char_indices().chain([(query.len(), ' ')]) {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        if character.is_whitespace() && (!is_quoted || at == query.len()) {
            words.extend((start < at).then_some(QueryWord { query, range: start..at }));
            start = at + character.len_utf8();
        }
    }
    if words.len() > MAX_WORDS { Vec::new() } else { words }
}

impl<'a> QueryWord<'a> {
    pub fn text(&self) -> &'a str {
        &self.query[self.range.clone()]
    }

    /// The field, or nothing, and the value.
    pub fn parts(&self) -> (&'a str, &'a str) {
        let has_field = |(field, value): &(&str, &str)| {
            field.trim_start_matches(['-', '(']).bytes().all(|byte| byte.is_ascii_lowercase())
                && !value.is_empty()
                && !value.starts_with(':')
        };
        self.text().split_once(':').filter(has_field).unwrap_or(("", self.text()))
    }

    pub fn field(&self) -> Option<Field> {
        Field::named(self.parts().0.trim_start_matches('-'))
    }

    /// Whether it narrows a search, and is not what is searched for.
    pub fn is_filter(&self) -> bool {
        !matches!(self.field(), None | Some(Field::Definitions | Field::References | Field::Full))
    }

    /// The whole query, with `text` in this word's place.
    pub fn replaced_by(&self, text: &str) -> String {
        let parts = [self.query[..self.range.start].trim(), text, self.query[self.range.end..].trim()];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    }

    /// The query without this word, if that leaves the rest as it was.
    pub fn dropped(&self) -> Option<String> {
        let rest = self.replaced_by("");
        if rest.is_empty() {
            return Some(rest);
        }
        let (before, after) = (parse_query(self.query).ok()?.query, parse_query(&rest).ok()?.query);
        let keeps_the_rest = conditions(&after).iter().all(|condition| conditions(&before).contains(condition));
        // These change the terms beside them, and are no conditions of their own.
        let is_modifier = matches!(self.field(), Some(Field::In | Field::Kind | Field::Case));
        (keeps_the_rest || is_modifier).then_some(rest)
    }
}

/// What must all hold.
fn conditions(query: &Query) -> Vec<&Query> {
    match query {
        Query::And(parts) => parts.iter().flat_map(conditions).collect(),
        other => vec![other],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_applies_to_the_whole_query_and_changes_none_of_it() {
        for (query, expected) in [
            ("", "lang:c"),
            ("a b ", "a b lang:c"),
            ("a OR b", "(a OR b) lang:c"),
            ("kind:class", "kind:class lang:c"),
            ("-O2", r#"( "-O2" ) lang:c"#),
            ("OR", r#"( "OR" ) lang:c"#),
        ] {
            assert_eq!(narrowed(query, "lang:c").as_deref(), Some(expected));
        }
    }

    #[test]
    fn only_a_word_that_stands_alone_can_be_dropped() {
        let dropped = |query| words(query).iter().filter_map(QueryWord::dropped).collect::<Vec<_>>();
        assert_eq!(dropped(r#"a path:"b c""#), [r#"path:"b c""#, "a"]);
        assert_eq!(dropped("(a OR b) lang:c"), ["(a OR b)"]);
        assert_eq!(dropped("/a b/ in:code"), ["/a b/"]);
    }
}
