//! Resolution in every language.

mod bad_input;
mod c;
mod csharp;
mod dynamic;
mod generated;
mod go;
mod hierarchy;
mod includers;
mod indirect;
mod ir;
mod java;
mod kernel;
mod kotlin;
mod lit;
mod mlir;
mod paths;
mod python;
mod questions;
mod rust;
mod scripts;
mod tablegen;
mod targets;
mod trail;
mod typed;
mod typescript;
mod writers;

use symtrail_cancel::Cancel;
use symtrail_resolve::{Answer, FileId, MemoryProject, Precision, ResolveTarget, Resolver};

/// A mark in a fixture, just before a name.
struct Mark {
    label: String,
    file: FileId,
    offset: u32,
}

type Question = fn(&Resolver, ResolveTarget) -> Answer;

/// Asks `question` at each `«x?»` in `fixture`, in which a line `--- path` starts a file.
///
/// The answer must be exactly the places marked `«x»`, with the precision `scope`, and those marked `«x~»`, with the
/// precision `name`. One mark may hold several labels, parted by spaces.
#[track_caller]
fn check(question: Question, fixture: &str) {
    let (files, marks) = read_fixture(fixture);
    assert!(marks.iter().any(|mark| mark.label.ends_with('?')), "the fixture asks nothing");
    let project = MemoryProject::from_iter(files.clone());
    let show = |file: FileId, offset: u32, precision: Precision| {
        let (path, text) = &files[file.0 as usize];
        format!("{path}@{offset} {precision:?} {}", text[offset as usize..].lines().next().unwrap_or(""))
    };
    let mut wrong = Vec::new();
    for asked in &marks {
        let Some(label) = asked.label.strip_suffix('?') else { continue };
        let answer = question(
            &Resolver::new(&project, Cancel::NEVER),
            ResolveTarget::Position { file: asked.file, offset: asked.offset },
        );
        let mut found: Vec<_> = answer.occurrences.iter().map(|it| show(it.file, it.offset, it.precision)).collect();
        let expectation = |mark: &Mark| match mark.label.strip_prefix(label)? {
            "" => Some(show(mark.file, mark.offset, Precision::Scope)),
            "~" => Some(show(mark.file, mark.offset, Precision::Name)),
            _ => None,
        };
        let mut expected: Vec<_> = marks.iter().filter_map(expectation).collect();
        found.sort();
        expected.sort();
        if found != expected {
            wrong.push(format!("«{label}?» in {}: {found:?}, not {expected:?}", files[asked.file.0 as usize].0));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[should_panic(expected = "the fixture asks nothing")]
fn a_fixture_without_a_question_fails() {
    check(DEF, "\n--- a.c\nint «x»count;");
}

const DEF: Question = |resolver, target| resolver.def(target);

fn read_fixture(fixture: &str) -> (Vec<(String, String)>, Vec<Mark>) {
    let (mut files, mut marks) = (Vec::new(), Vec::new());
    for (file, section) in (0..).map(FileId).zip(fixture.split("\n--- ").skip(1)) {
        let (path, marked) = section.split_once('\n').unwrap_or((section, ""));
        let mut text = String::new();
        for (index, piece) in marked.split(['«', '»']).enumerate() {
            if index % 2 == 0 {
                text.push_str(piece);
            } else {
                marks.extend(piece.split(' ').map(|label| Mark {
                    label: label.into(),
                    file,
                    offset: text.len() as u32,
                }));
            }
        }
        files.push((path.to_owned(), text + "\n"));
    }
    (files, marks)
}
const REFS: Question = |resolver, target| resolver.refs(target);
const CALLERS: Question = |resolver, target| resolver.callers(target);
const OVERRIDES: Question = |resolver, target| resolver.overrides(target);
const DERIVED: Question = |resolver, target| resolver.derived(target);
