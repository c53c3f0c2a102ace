//! Every navigation question, about a few names of a project in memory.

use std::time::Duration;

use symtrail_cancel::Cancel;
use symtrail_outline::Span;
use symtrail_resolve::{FileId, MemoryProject, ResolveTarget, Resolver, Uses};

use crate::input::{files, some_of};

/// Well under the fuzzer's time-out, so that work which ignores its deadline is a finding.
const TIME: Duration = Duration::from_millis(500);

pub fn check(bytes: &[u8]) {
    let files = files(bytes);
    let project: MemoryProject = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let resolver = Resolver::new(&project, Cancel::NEVER.with_time_limit(TIME));
    for (file, (_, text)) in (0..).map(FileId).zip(&files).take(3) {
        resolver.links(file, Span::from(0..text.len()));
        let symbols = resolver.outline(file);
        let is_word_start =
            |&(at, letter): &(usize, char)| letter.is_alphabetic() && !text[..at].ends_with(char::is_alphanumeric);
        let words = text.char_indices().filter(is_word_start);
        let positions: Vec<_> = words.map(|(at, _)| ResolveTarget::Position { file, offset: at as u32 }).collect();
        let mut answers: Vec<_> = some_of(positions.clone(), 48).map(|target| resolver.def(target)).collect();
        let names = symbols.last().map(|symbol| ResolveTarget::Name(&symbol.name));
        for target in some_of(positions, 3).chain(names) {
            let questions = [
                Resolver::decls,
                Resolver::refs,
                Resolver::callees,
                Resolver::derived,
                Resolver::overrides,
                Resolver::indirect_callers,
                Resolver::indirect_callees,
            ];
            answers.push(resolver.uses(target, Uses::Writes, None));
            answers.push(resolver.includers(&[file]));
            resolver.paths(target, names.unwrap_or(target), false);
            answers.extend(questions.map(|ask| ask(&resolver, target)));
            resolver.record(target);
        }
        for found in answers.iter().flat_map(|answer| &answer.occurrences) {
            assert!(files[found.file.0 as usize].1.is_char_boundary(found.offset as usize), "{found:?}");
        }
    }
}
