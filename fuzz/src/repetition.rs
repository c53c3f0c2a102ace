//! A file whose marked parts are repeated many times, which a fuzzer seldom does by itself. Unbounded recursion then
//! overflows the stack, and quadratic work meets the time-out.

use std::time::Duration;

use symtrail_cancel::Cancel;
use symtrail_lang::restart_points;
use symtrail_languages::LANGUAGES;
use symtrail_outline::Span;
use symtrail_resolve::{FileId, MemoryProject, ResolveTarget, Resolver};

use crate::input::files;

const TEXT_BYTES: usize = 128 << 10;

/// What a thread of the server has.
const STACK_BYTES: usize = 2 << 20;

const TIME: Duration = Duration::from_millis(500);

/// Text between two tabs is repeated, as in `int a = ⇥(⇥1⇥)⇥;`.
pub fn check(bytes: &[u8]) {
    let Some((path, shape)) = files(bytes).pop() else { return };
    let parts = || shape.split('\t').zip([false, true].into_iter().cycle());
    let repeated_bytes: usize = parts().filter(|(_, repeats)| *repeats).map(|(part, _)| part.len()).sum();
    let count = TEXT_BYTES / repeated_bytes.max(1);
    let text: String = parts().map(|(part, repeats)| part.repeat(if repeats { count } else { 1 })).collect();
    let reader = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || read(&path, &text));
    reader.unwrap().join().unwrap();
}

fn read(path: &str, text: &str) {
    let language = LANGUAGES.detect(path.as_bytes(), text);
    LANGUAGES.tokens(language, text).count();
    restart_points(LANGUAGES.profile(language).syntax, text, &[text.len()]);
    let mut scanner = LANGUAGES.scanner(language, text);
    (0..text.len()).for_each(|at| _ = scanner.reference_at(at));

    let (project, file) = (MemoryProject::from_iter([(path, text)]), FileId(0));
    let resolver = Resolver::new(&project, Cancel::NEVER.with_time_limit(TIME));
    resolver.outline(file);
    resolver.links(file, Span::from(0..text.len()));
    if let Some(offset) = text.rfind(char::is_alphabetic) {
        Resolver::new(&project, Cancel::NEVER.with_time_limit(TIME))
            .refs(ResolveTarget::Position { file, offset: offset as u32 });
    }
}
