//! The forms of SCIP that no one indexer writes all of.

use protobuf::Message;
use scip::types::occurrence::Typed_range;
use scip::types::{Document, Index, MultiLineRange, Occurrence, PositionEncoding, SingleLineRange};
use symtrail_precise::scip::{CurrentFile, Error, IndexFile};

/// `boil` starts at byte 9 of its line, at UTF-16 unit 6 and at character 5.
const TEXT: &str = "\n'é😀' boil\n";

fn boil(range: &[i32]) -> Occurrence {
    Occurrence { range: range.to_vec(), symbol: "test . . . boil().".into(), symbol_roles: 1, ..Default::default() }
}

/// The line and column of each occurrence, or `None` if the document does not fit.
fn read(document: Document, text: &str) -> Result<Option<Vec<(u32, u32)>>, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Index { documents: vec![document], ..Default::default() }.write_to_bytes().unwrap()).unwrap();
    let source = CurrentFile {
        path: "a",
        content: [0; 32],
        text,
        has_byte_order_mark: false,
        outline: &Default::default(),
        scope_separator: ".",
    };
    let facts = IndexFile::read(file.path())?.decode()?.documents().next().unwrap().facts(&source);
    Ok(facts.map(|facts| facts.occurrences.iter().map(|it| (it.line, it.column)).collect()))
}

fn document(occurrence: Occurrence, encoding: PositionEncoding) -> Document {
    Document { occurrences: vec![occurrence], position_encoding: encoding.into(), ..Default::default() }
}

#[test]
fn every_column_encoding_and_range_form_gives_the_byte_column() {
    use PositionEncoding::*;
    for (stated, start) in [
        (UTF8CodeUnitOffsetFromLineStart, 9),
        (UTF16CodeUnitOffsetFromLineStart, 6),
        (UTF32CodeUnitOffsetFromLineStart, 5),
    ] {
        let (start_character, end_character) = (start, start + 4);
        let single = SingleLineRange { line: 1, start_character, end_character, ..Default::default() };
        let multi = MultiLineRange { start_line: 1, end_line: 1, start_character, end_character, ..Default::default() };
        let typed = [Typed_range::SingleLineRange(single), Typed_range::MultiLineRange(multi)]
            .map(|range| Occurrence { typed_range: Some(range), ..boil(&[0, 0, 0]) });
        for occurrence in [boil(&[1, start, start + 4]), boil(&[1, start, 1, start + 4])].into_iter().chain(typed) {
            for encoding in [stated, UnspecifiedPositionEncoding] {
                assert_eq!(read(document(occurrence.clone(), encoding), TEXT).unwrap(), Some(vec![(2, 10)]));
            }
        }
    }
}

#[test]
fn a_document_of_another_text_gives_nothing() {
    let sound = document(boil(&[0, 3, 7]), PositionEncoding::UTF8CodeUnitOffsetFromLineStart);
    assert_eq!(read(sound.clone(), "fn boil").unwrap(), Some(vec![(1, 4)]));
    for text in ["", "\nfn boil", "fn  boil", "fn boiled", "fn stew", "éé boil"] {
        assert_eq!(read(sound.clone(), text).unwrap(), None, "{text}");
    }
    assert_eq!(read(Document { text: "fn boil()".into(), ..sound }, "fn boil").unwrap(), None);
}

#[test]
fn a_malformed_range_refuses_the_index() {
    for range in [&[][..], &[1, 2], &[-1, 0, 4], &[1, 9, 5], &[0, 0, 0, 0, 0]] {
        assert!(read(document(boil(range), Default::default()), TEXT).is_err(), "{range:?}");
    }
}
