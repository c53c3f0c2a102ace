//! From a fuzzer's bytes to the arguments of a target.

/// Each file is a line of `@@ PATH` and then its text. Like stored text, it is UTF-8.
pub fn files(bytes: &[u8]) -> Vec<(String, String)> {
    let whole = format!("\n{}", String::from_utf8_lossy(bytes));
    let files = whole.split("\n@@ ").skip(1).filter_map(|file| file.split_once('\n'));
    files.map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
}

/// The first line, and the rest.
pub fn line_and_rest(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// At most about `count` of the items, spread evenly, for checks that would take quadratic time on all of them.
pub fn some_of<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(count).max(1);
    items.into_iter().rev().step_by(step)
}

/// Copies of `sound` with some bytes replaced. An edit is four bytes: which item, a `u16` place, and the new byte.
pub fn damaged(sound: &[Vec<u8>], edits: &[u8]) -> Vec<Vec<u8>> {
    let mut items = sound.to_vec();
    for &[item, low, high, byte] in edits.as_chunks().0 {
        let item = &mut items[usize::from(item) % sound.len()];
        let place = usize::from(u16::from_le_bytes([low, high])) % item.len();
        item[place] = byte;
    }
    items
}
