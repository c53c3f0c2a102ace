//! The first word that an assembly string prints.
//!
//! An operand may be part of that word, as in `j${cond}` or `ld${space}.${sign}$width`. What it prints is up to C++,
//! so it becomes a `*` that stands for any text.

const OPERAND: char = '*';

/// The most assembly dialects that are read. Real targets have one or two.
const MAX_DIALECTS: usize = 3;

/// The mnemonic in each dialect, without repeats.
pub(super) fn of(assembly: &str) -> Vec<String> {
    let mut found: Vec<String> = (0..MAX_DIALECTS).map(|dialect| first_word(assembly, dialect)).collect();
    found.retain(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()));
    found.sort();
    found.dedup();
    found
}

/// In `{a|b}`, each dialect has its own text.
fn first_word(assembly: &str, dialect: usize) -> String {
    let mut word = String::new();
    let mut rest = assembly.trim_start();
    let mut alternative = None;
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        if letter == '$' {
            rest = match rest.strip_prefix('{') {
                Some(inside) => inside.split_once('}').map_or("", |(_, after)| after),
                None => rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_'),
            };
        }
        match letter {
            '{' if has_dialect(rest, dialect) => alternative = Some(0),
            '{' => return String::new(),
            '|' => alternative = alternative.map(|number| number + 1),
            '}' => alternative = None,
            _ if alternative.is_some_and(|number| number != dialect) => {}
            '$' => word.extend((!word.ends_with(OPERAND)).then_some(OPERAND)),
            _ if letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.') => word.push(letter),
            _ => break,
        }
    }
    word
}

/// A group with one alternative, as in `add{l}`, is empty in the second dialect.
fn has_dialect(group: &str, dialect: usize) -> bool {
    dialect < 2 || group.split('}').next().is_some_and(|inside| inside.matches('|').count() >= dialect)
}

/// The part of a mnemonic before its first operand.
pub(crate) fn literal_start(mnemonic: &str) -> &str {
    mnemonic.split(OPERAND).next().unwrap_or(mnemonic)
}

/// If `mnemonic` can print `word`, how many of the letters it spells out.
pub(crate) fn prints(mnemonic: &str, word: &str) -> Option<usize> {
    let Some((start, last)) = mnemonic.rsplit_once(OPERAND) else { return (mnemonic == word).then_some(word.len()) };
    let mut parts = start.split(OPERAND);
    let middle = word.strip_prefix(parts.next()?)?.strip_suffix(last)?;
    parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))?;
    Some(mnemonic.chars().filter(|&letter| letter != OPERAND).count())
}
