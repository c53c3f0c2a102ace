//! A query that may be a pasted message, and the test of whether a line has the format string that printed it.

use crate::lexer::Field;
use crate::{Query, Value, parse};

/// A longer text is no single message.
const MAX_WORDS: usize = 64;

const MIN_PLAIN_WORDS: usize = 3;

/// Fewer bytes than this are in too many places to tell a format by.
const MIN_TELLING_BYTES: usize = 10;

/// Several words, with any filters that stand before or after them.
#[derive(Clone, Debug)]
pub struct Message {
    /// The words, with one space between each two.
    text: String,
    filters: String,
}

/// A string that could have printed a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format<'a> {
    /// Without its quotes.
    pub text: &'a str,
    /// The share of the message's plain words that its line spells, in percent.
    pub coverage: usize,
}

impl Message {
    /// `None` for one word, or if `typed` has a term that only a query would.
    pub fn of(typed: &str) -> Option<Message> {
        let field = |word: &str| {
            let (name, value) = word.trim_start_matches(['-', '(']).split_once(':')?;
            Field::named(name).filter(|_| !value.is_empty() && !value.starts_with(':') && !value.starts_with("//"))
        };
        let is_filter = |word: &&str| {
            let seeks = matches!(field(word), None | Some(Field::Definitions | Field::References | Field::Full));
            !seeks && !word.contains(['"', '(', ')'])
        };
        let all: Vec<&str> = typed.split_whitespace().collect();
        let (start, end) = (all.iter().position(|it| !is_filter(it))?, all.iter().rposition(|it| !is_filter(it))? + 1);
        let (words, filters) = (&all[start..end], [&all[..start], &all[end..]].concat());
        let text = words.join(" ");
        let is_one_term = parse(&text).is_ok_and(|it| matches!(it.query, Query::Text(_)));
        let is_message = (2..=MAX_WORDS).contains(&words.len()) && words.iter().all(|word| field(word).is_none());
        (is_message && !is_one_term).then(|| Message { text, filters: filters.join(" ") })
    }

    /// The words as they were typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The query for any of `texts`, under this message's filters.
    pub fn query_for(&self, texts: &[&str]) -> String {
        let quoted = Vec::from_iter(texts.iter().map(|text| Value::Quoted((*text).to_owned()).to_string()));
        let any = if let [one] = &quoted[..] { one.clone() } else { format!("( {} )", quoted.join(" OR ")) };
        format!("{any} {}", self.filters).trim_end().to_owned()
    }

    /// Each run of `length` words that hold no filled-in value, as far as one can tell. There are none unless it has a
    /// few plain words, which a list of identifiers lacks.
    pub fn runs(&self, length: usize) -> Vec<&str> {
        let words: Vec<&str> = self.text.split(' ').collect();
        if words.iter().filter(|word| is_plain(word)).count() < MIN_PLAIN_WORDS {
            return Vec::new();
        }
        let offset = |word: &str| word.as_ptr().addr() - self.text.as_ptr().addr();
        let plain = words.windows(length).filter(|run| run.iter().all(|word| is_plain(word)));
        let runs = plain.map(|run| &self.text[offset(run[0])..offset(run[length - 1]) + run[length - 1].len()]);
        runs.map(trimmed).filter(|run| run.len() >= MIN_TELLING_BYTES).collect()
    }

    /// The string in `line` that spells most of the message, if it has nothing else but placeholders.
    pub fn format_in<'a>(&self, line: &'a str) -> Option<Format<'a>> {
        // A message may be joined from several strings, and a resource file may have it with no quotes.
        let quoted = ['"', '\'', '`'].map(|quote| strings(line, quote));
        let unquoted = Vec::from_iter(line.split_once(['=', ':']).map(|(_, value)| value.trim()));
        let fits = quoted.into_iter().chain([unquoted]).filter_map(|strings| {
            let fitting = Vec::from_iter(strings.into_iter().filter_map(|it| Some((self.letters_spelled(it)?, it))));
            Some((fitting.iter().map(|it| it.0).sum::<usize>(), fitting.into_iter().max_by_key(|it| it.0)?.1))
        });
        let (spelled, text) = fits.rev().max_by_key(|fit| fit.0).filter(|fit| fit.1.len() >= MIN_TELLING_BYTES)?;
        let all: usize = self.text.split(' ').filter(|word| is_plain(word)).map(letters).sum();
        Some(Format { text, coverage: spelled * 100 / all.max(1) })
    }

    /// `None` unless the message has all the pieces of `format`, in order.
    fn letters_spelled(&self, format: &str) -> Option<usize> {
        let mut rest = self.text.as_str();
        pieces(format).into_iter().map(trimmed).try_fold(0, |spelled, piece| {
            let piece = Vec::from_iter(piece.split_whitespace()).join(" ");
            rest = rest.split_once(&piece)?.1;
            Some(spelled + letters(&piece))
        })
    }
}

fn is_plain(word: &str) -> bool {
    let body = word.trim_end_matches(['.', ',', ':', ';', '!', '?']);
    body.starts_with(char::is_alphabetic) && body.chars().all(|c| c.is_alphabetic() || matches!(c, '-' | '\''))
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

/// What stands between pairs of `quote`.
fn strings(line: &str, quote: char) -> Vec<&str> {
    let mut is_escaped = false;
    let is_quote = |c: char| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = c == '\\' && !was_escaped;
        c == quote && !was_escaped
    };
    line.split(is_quote).skip(1).step_by(2).collect()
}

/// The text between placeholders and escapes: `%s`, `%0`, `%select{a|b}0`, `%(name)s`, `{name}`, `$name` and `\n`.
fn pieces(format: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), format);
    while let Some(at) = rest.find(['%', '{', '$', '\\']) {
        found.push(&rest[..at]);
        let after = &rest[at + 1..];
        rest = match rest.as_bytes()[at] {
            b'\\' => after.strip_prefix(|_| true).unwrap_or(after),
            b'{' => after_group(&rest[at..]),
            _ => {
                let is_of_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
                let name = after_group(after).trim_start_matches([
                    '-', '+', '#', '*', '.', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '$',
                ]);
                let after_name = name.trim_start_matches(is_of_name);
                if after_name.starts_with('{') {
                    after_group(after_name).trim_start_matches(is_of_name)
                } else {
                    after_name
                }
            }
        };
    }
    found.push(rest);
    found
}

/// What follows the brackets that `text` starts with, if it does.
fn after_group(text: &str) -> &str {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(b"{(".contains(&byte)) - i32::from(b"})".contains(&byte));
        depth <= 0
    });
    if text.starts_with(['{', '(']) { end.map_or("", |end| &text[end + 1..]) } else { text }
}

#[cfg(test)]
mod tests {
    use super::Message;

    #[test]
    fn a_format_fits_if_only_its_placeholders_differ() {
        let message = Message::of("error: kettle 'copper' ran dry after 12 minutes").unwrap();
        for (line, expected) in [
            (r#"log("kettle %s ran dry after %lu minutes\n", name, n);"#, Some(82)),
            (r#"def err : Error<"%select{kettle|pot}0 %1 ran dry after %2 minute%s2">;"#, Some(58)),
            ("raise Dry(f'kettle {self.name!r} ran dry after {n} minutes')", Some(82)),
            ("warn(`kettle ${name} ran dry after ${f({a})} minutes`)", Some(82)),
            (r#"out << "kettle " << name << " ran dry after " << n << " minutes";"#, Some(82)),
            ("pot.dry = kettle %(name)s ran dry after $n minutes", Some(82)),
            (r#"expect("kettle 'tin' ran dry after 12 minutes");"#, None),
            ("// the kettle ran dry after a while", None),
        ] {
            assert_eq!(message.format_in(line).map(|format| format.coverage), expected, "{line}");
        }
        assert_eq!(message.runs(3), ["ran dry after"]);
    }

    #[test]
    fn filters_stay_outside_the_message() {
        let phrase = |typed| Message::of(typed).map(|message| message.query_for(&[message.text()]));
        assert_eq!(phrase("lang:c DO  NOT EDIT -is:test").unwrap(), r#""DO NOT EDIT" lang:c -is:test"#);
        for query in ["pot lang:c", "defs:pot lid", "\"a b\"", "/a b/ lang:c", "a path:b c"] {
            assert_eq!(phrase(query), None, "{query}");
        }
    }
}
