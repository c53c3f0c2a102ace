//! The languages whose definitions Universal Ctags finds. Their names are matched by spelling.
//!
//! `table` has a row for each language, and `syntax` and `perl` their lexical rules. ctags gives a name and a line;
//! `places` finds the name on that line, and `nesting` works out what holds it and where it ends.

mod nesting;
mod perl;
mod places;
mod syntax;
mod table;

use std::cell::RefCell;

use foldhash::HashMap;
use symtrail_ctags::Failure;
use symtrail_frontend::{Document, Frontend, Profile, Rules, Session, SourceFile, by_name};
use symtrail_lang::paths::{extension, file_name};
use symtrail_outline::{Builder, MacroTable, Span};

pub(crate) use table::*;

/// The kind of ctags under which our own patterns report. The tag's name then starts with our word for its kind.
const PATTERN_KIND: &str = "pattern";

/// The words that stand for the name in a pattern, each with its regex.
const NAME_HOLES: [(&str, &str); 5] = [
    ("NAME", r#"([^][:space:](){}[,;:=<>"]+)"#),
    ("SYMBOL", r#"([^][:space:](){}[,;"^]+)"#),
    ("UPPER", r"([A-Z][A-Za-z0-9_']*)"),
    ("LOWER", r"([a-z_][A-Za-z0-9_']*)"),
    ("INIT", "(init)"),
];

pub(crate) struct Tagged {
    profile: Profile,
    /// The parser of ctags for a file's extension, which is in lower case. With none, only `patterns` are used.
    parser: fn(&[u8]) -> Option<&'static str>,
    /// Further options, such as kinds that are off by default.
    options: &'static [&'static str],
    /// The parser's kinds that count, as `theirs=ours` with spaces between them. A `?` after ours makes it a
    /// declaration. Where both words are the same, one is enough.
    kinds: &'static str,
    /// Our kind, and a POSIX regex for a line that defines one, for what the parser lacks.
    patterns: &'static [(&'static str, &'static str)],
    /// Whether a body may go without both brackets and indentation, so that it lasts until the next definition.
    has_flat_bodies: bool,
    /// Functions that stand before this keyword are declarations.
    declarations_end_at: Option<&'static str>,
    /// Whether a function is written as several clauses, of which only the first counts.
    has_clauses: bool,
    /// Whether a call may go without brackets after the name.
    has_bare_calls: bool,
}

impl Tagged {
    fn ctags_options(&self, path: &[u8]) -> Vec<String> {
        let parser = (self.parser)(&extension(file_name(path)).to_ascii_lowercase());
        let mut options = Vec::from_iter(parser.is_none().then(|| "--langdef=Patterns".to_owned()));
        let parser = parser.unwrap_or("Patterns");
        options.push(format!("--kinddef-{parser}=Z,{PATTERN_KIND},matches"));
        let flags = if self.profile.syntax.ignores_case { "i" } else { "" };
        options.extend(self.patterns.iter().map(|(kind, pattern)| {
            let (hole, name) = NAME_HOLES.into_iter().find(|(hole, _)| pattern.contains(hole)).unwrap_or_default();
            let before = &pattern[..pattern.find(hole).unwrap_or(0)];
            let group = 1 + before.matches('(').count() - before.matches(r"\(").count();
            format!(r"--regex-{parser}=/{}/{kind} \{group}/Z/{flags}", pattern.replacen(hole, name, 1))
        }));
        options.extend(self.options.iter().map(|option| (*option).to_owned()));
        options.push(format!("--language-force={parser}"));
        options
    }
}

impl Frontend for Tagged {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        match symtrail_ctags::tags(self.ctags_options(file.path), file.text) {
            Ok(tags) => {
                let code = places::Code::new(self.profile.syntax, file.text);
                let definitions = code.definitions(self, &tags, builder);
                nesting::write(self, &code, &definitions, builder);
            }
            Err(Failure::NotInstalled) => builder.mark_ctags_missing(),
            Err(Failure::Failed) => builder.mark_partial(),
        }
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        self.has_bare_calls.then(|| Box::new(BareCalls { session, document, is_function: RefCell::default() }) as _)
    }
}

/// Takes any mention of a function for a call.
struct BareCalls<'a> {
    session: &'a Session<'a>,
    document: &'a Document,
    is_function: RefCell<HashMap<&'a str, bool>>,
}

impl Rules for BareCalls<'_> {
    fn is_call(&self, name: Span) -> Option<bool> {
        let BareCalls { session, document, .. } = *self;
        let spelling = name.of(session.text(document));
        let is_function = *self.is_function.borrow_mut().entry(spelling).or_insert_with(|| {
            let namesakes = by_name::guesses(session, document, spelling).0;
            namesakes.into_iter().filter_map(|site| session.symbol(site)).any(|(_, it)| it.kind.is_callable())
        });
        is_function.then_some(true)
    }
}
