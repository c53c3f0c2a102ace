//! One page of an answer.
//!
//! A tool writes all its rows from the first, on every call, and the page keeps those that follow the cursor and fit.
//! A cursor holds a count and a digest of what came before it. While the digest agrees, the pages join into exactly the
//! answer as it is now, whatever was edited meanwhile. So a cursor needs no state.

use std::hash::{DefaultHasher, Hash, Hasher};

use symtrail_protocol::{Error, Result, Warning};

pub const USUAL_BYTES: usize = 16_000;
pub const LEAST_BYTES: usize = 4000;
pub const MOST_BYTES: usize = 1_000_000;

/// For the protocol's JSON around the text, and the lines that say how to go on.
const FRAME_BYTES: usize = 640;

/// A longer row is cut into pieces, and may go on in the next page.
const PIECE_BYTES: usize = 800;

#[derive(Clone, Copy, PartialEq)]
struct Cursor {
    pieces: usize,
    digest: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum PieceKind {
    Heading,
    Row,
    /// More of the heading or row before it.
    Rest,
}

struct Piece {
    text: String,
    part: PieceKind,
    starts_at: Cursor,
}

#[derive(Default)]
pub struct Page {
    /// What the whole answer amounts to.
    pub summary: String,
    pub notes: Vec<Warning>,
    pub incomplete: Vec<Warning>,
    room: usize,
    has_chosen_size: bool,
    /// Tells this call's cursors from those of a call with other arguments.
    call: u16,
    /// Until the rows have come this far.
    resume_at: Option<Cursor>,
    seen: usize,
    digest: DefaultHasher,
    heading: String,
    /// The heading that the first kept row stands under.
    carried_heading: String,
    kept: Vec<Piece>,
    kept_bytes: usize,
}

impl Page {
    pub fn new(call: impl Hash, max_bytes: Option<usize>, cursor: Option<&str>) -> Result<Page> {
        let (has_chosen_size, max_bytes) = (max_bytes.is_some(), max_bytes.unwrap_or(USUAL_BYTES));
        if !(LEAST_BYTES..=MOST_BYTES).contains(&max_bytes) {
            return Err(Error::Invalid(format!("`max_bytes` must be from {LEAST_BYTES} to {MOST_BYTES}")));
        }
        let mut hasher = DefaultHasher::new();
        call.hash(&mut hasher);
        let call = hasher.finish() as u16;
        let resume_at = cursor.map(|written| {
            parse_cursor(written, call).ok_or_else(|| {
                Error::Invalid("this `cursor` is not from this call; repeat the arguments that gave it".to_owned())
            })
        });
        Ok(Page {
            room: max_bytes - FRAME_BYTES,
            has_chosen_size,
            call,
            resume_at: resume_at.transpose()?,
            ..Page::default()
        })
    }

    /// For an answer whose rows soon stop being of use.
    pub fn prefer_short(&mut self) {
        if !self.has_chosen_size {
            self.room = LEAST_BYTES - FRAME_BYTES;
        }
    }

    /// Adds a note in the tool's own words.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(Warning::Remark(note.into()));
    }

    /// Starts a group of rows, unless it is the one that is open.
    pub fn heading(&mut self, text: &str) {
        if self.heading != text {
            self.add(text, PieceKind::Heading);
            text.clone_into(&mut self.heading);
        }
    }

    pub fn row(&mut self, text: &str) {
        self.add(text, PieceKind::Row);
    }

    /// Whether further rows would be ignored.
    pub fn is_full(&self) -> bool {
        self.kept_bytes > self.room || self.resume_at.is_some_and(|cursor| self.seen >= cursor.pieces)
    }

    /// How many rows, from the answer's first, are sure to fill the page. Each takes a line end and a byte at least.
    pub fn rows_to_fill(&self) -> usize {
        self.rows_before() + self.room / 3 + 1
    }

    /// At most this many rows were on earlier pages.
    pub fn rows_before(&self) -> usize {
        self.resume_at.map_or(0, |cursor| cursor.pieces)
    }

    /// How many bytes of rows it holds.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Whether the rows before the cursor are no longer those that were given.
    pub fn has_lost_its_place(&self) -> bool {
        self.resume_at.is_some()
    }

    fn add(&mut self, mut text: &str, mut part: PieceKind) {
        while !self.is_full() {
            let (piece, rest) = text.split_at(fitting(text, PIECE_BYTES));
            if self.resume_at.is_none() {
                if self.kept.is_empty() && part != PieceKind::Heading {
                    self.carried_heading = shortened(&self.heading, PIECE_BYTES / 2);
                }
                let text = if part == PieceKind::Rest { piece.to_owned() } else { format!("\n{piece}") };
                self.kept_bytes += json_bytes(&text);
                self.kept.push(Piece { text, part, starts_at: self.place() });
            }
            piece.hash(&mut self.digest);
            self.seen += 1;
            let place = self.place();
            self.resume_at.take_if(|cursor| *cursor == place);
            if rest.is_empty() {
                return;
            }
            (text, part) = (rest, PieceKind::Rest);
        }
    }

    fn place(&self) -> Cursor {
        Cursor { pieces: self.seen, digest: self.digest.finish() as u32 }
    }

    pub fn finish(mut self) -> String {
        let mut text = self.preface();
        let (room, mut first_left_out) = (self.room - json_bytes(&text), None);
        let ends_in_heading = |kept: &[Piece]| kept.len() > 1 && kept[kept.len() - 1].part == PieceKind::Heading;
        while (self.kept_bytes > room || (first_left_out.is_some() && ends_in_heading(&self.kept)))
            && let Some(piece) = self.kept.pop()
        {
            self.kept_bytes -= json_bytes(&piece.text);
            first_left_out = Some(piece);
        }
        text.extend(self.kept.iter().map(|piece| &*piece.text));
        if let Some(Piece { part, starts_at: Cursor { pieces, digest }, .. }) = first_left_out {
            let cut = if part == PieceKind::Rest { " The last line is cut, and goes on there." } else { "" };
            let cursor = format!("{pieces}-{:x}-{digest:x}", self.call);
            text += &format!("\n\nMore follows: make the same call with cursor=\"{cursor}\".{cut}");
        }
        text
    }

    /// All that stands before the first piece. It leaves room for one, so every page gets further.
    fn preface(&self) -> String {
        let mut lines = vec![self.summary.clone()];
        let incomplete = self.incomplete.iter().map(|reason| format!("INCOMPLETE: {reason}"));
        for line in incomplete.chain(self.notes.iter().map(|note| format!("Note: {note}"))) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines[0] = shortened(&self.summary, PIECE_BYTES);
        let mut text = shortened(&lines.join("\n"), self.room / 2);
        let Some(first) = self.kept.first() else { return text };
        let is_mid_row = first.part == PieceKind::Rest;
        text += if is_mid_row { "\nNote: the first line goes on from the page before.\n" } else { "\n" };
        if !self.carried_heading.is_empty() {
            text += &format!("\n{} (continued)", self.carried_heading);
        }
        text + if is_mid_row { "\n" } else { "" }
    }
}

fn parse_cursor(written: &str, call: u16) -> Option<Cursor> {
    let (pieces, digest) = written.split_once('-')?;
    let digest = u32::from_str_radix(digest.strip_prefix(&format!("{call:x}-"))?, 16).ok()?;
    Some(Cursor { pieces: pieces.parse::<u32>().ok().filter(|pieces| *pieces > 0)? as usize, digest })
}

fn escaped_bytes(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        0..0x20 => 6,
        _ => 1,
    }
}

/// The size of `text` in a JSON string, which is how it travels.
fn json_bytes(text: &str) -> usize {
    text.bytes().map(escaped_bytes).sum()
}

/// The length of the longest start of `text` that takes at most `room`.
fn fitting(text: &str, room: usize) -> usize {
    let mut used = 0;
    let first_too_many = text.bytes().position(|byte| {
        used += escaped_bytes(byte);
        used > room
    });
    first_too_many.map_or(text.len(), |at| text.floor_char_boundary(at))
}

pub fn shortened(text: &str, room: usize) -> String {
    let end = fitting(text, room);
    if end == text.len() { text.to_owned() } else { format!("{}…", &text[..end]) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn written(groups: &[(String, Vec<String>)], cursor: Option<&str>) -> Page {
        let mut page = Page::new("call", Some(LEAST_BYTES), cursor).unwrap();
        page.note("\u{1}".repeat(groups.len() * 100));
        for (number, (heading, rows)) in groups.iter().enumerate() {
            page.heading(&format!("{number}{heading}"));
            rows.iter().for_each(|row| page.row(row));
        }
        page
    }

    fn text() -> impl Strategy<Value = String> {
        ("[aé\"\u{1}]{1,4}", prop_oneof![1..20usize, 1..2000usize]).prop_map(|(unit, times)| unit.repeat(times))
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn pages_fit_and_join_into_the_whole(
            groups in prop::collection::vec((text(), prop::collection::vec(text(), 0..4)), 1..5),
        ) {
            let (mut joined, mut cursor) = (String::new(), None);
            loop {
                let page = written(&groups, cursor.as_deref());
                prop_assert!(!page.has_lost_its_place());
                let (preface, text) = (page.preface(), page.finish());
                prop_assert!(serde_json::to_string(&text).unwrap().len() < LEAST_BYTES - 400);
                let mut parts = text[preface.len()..].split("\n\nMore follows");
                joined += parts.next().unwrap();
                cursor = parts.next().map(|more| more.split('"').nth(1).unwrap().to_owned());
                if cursor.is_none() {
                    break;
                }
            }
            let whole = groups.iter().enumerate().map(|(number, (heading, rows))| {
                format!("\n{number}{heading}") + &rows.iter().map(|row| format!("\n{row}")).collect::<String>()
            });
            prop_assert_eq!(joined, whole.collect::<String>());
        }
    }
}
