/// A text whose lines can be found by number. Lines and columns count from 1.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        Lines { text, starts: [0].into_iter().chain(later).collect() }
    }

    /// Without its line end.
    pub fn line(&self, number: u32) -> Option<&'a str> {
        let start = *self.starts.get((number as usize).checked_sub(1)?)?;
        Some(&self.text[start..self.starts.get(number as usize).map_or(self.text.len(), |next| next - 1)])
    }

    /// `None` unless a character of that line, or its end, is at this byte.
    pub fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let before = (column as usize).checked_sub(1)?;
        self.line(line)?.is_char_boundary(before).then(|| self.starts[line as usize - 1] + before)
    }
}
