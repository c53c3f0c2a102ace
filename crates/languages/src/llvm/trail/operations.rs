//! MLIR's operations, types and attributes, which lead to their ODS records.
//!
//! A dialect is a `def Name : Dialect` that holds its name as a string. Nothing here knows any by name.

use indexmap::IndexSet;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Certainty, FileId, Resolution, Session, SessionMap};
use symtrail_lang::Language;
use symtrail_outline::{Key, Kind};
use symtrail_tablegen::Alias;

use crate::include_graph::{outermost, tree};
use crate::llvm::tablegen::{files_with_key, home_roots, resolution_of, root};

/// How many roots are evaluated for one name. Only a name that no dialect has takes them all.
const MAX_ROOTS: usize = 24;

#[derive(Default)]
struct OperationState {
    /// The files that define a dialect of each name.
    dialects: SessionMap<String, Vec<FileId>>,
    quoting: SessionMap<String, Vec<FileId>>,
    answers: SessionMap<(Vec<FileId>, String), Box<Resolution>>,
}

/// The record of `arith.addi`, or with a `sigil` that of a type or an attribute. It is none if no dialect has it.
pub(crate) fn follow_operation(session: &Session, origin: &[u8], sigil: &str, name: &str) -> Resolution {
    let Some((dialect, mnemonic)) = name.split_once('.') else { return Resolution::none() };
    // Each chapter of a tutorial may have its own copy of a dialect.
    let mut files = files_of_dialect(session, dialect).to_vec();
    let likeness = |file: &FileId| {
        let path = session.project.path(*file);
        let is_shared = |part: &&[u8]| origin.split(|&byte| byte == b'/').any(|own| own.eq_ignore_ascii_case(part));
        (shared_folders(origin, &path).min(1), path.split(|&byte| byte == b'/').filter(is_shared).count())
    };
    files.sort_by_cached_key(|file| std::cmp::Reverse(likeness(file)));
    let (answers, key) = (&session.state::<OperationState>().answers, (files, format!("{sigil}{name}")));
    let answer = answers.get(&key).unwrap_or_else(|| {
        let roots = key.0.iter().flat_map(|&dialect| roots_to_try(session, dialect, mnemonic)).take(MAX_ROOTS);
        let in_time = roots.take_while(|_| !session.is_out_of_time());
        let mut found = in_time
            .map(|file| resolution_of(session, &[root(session, file)], |it| it.aliased(Alias::Operation, &key.1)));
        let answer = found.find(|it| !it.sites.is_empty()).unwrap_or_else(Resolution::none);
        answers.insert(key, Box::new(answer))
    });
    answer.clone()
}

/// An operation without its dialect is one of the dialect of an operation `around` it, or else any of that name.
pub(crate) fn follow_bare_operation<'t>(
    session: &Session,
    origin: &[u8],
    around: impl Iterator<Item = &'t str>,
    mnemonic: &str,
) -> Resolution {
    let dialects: IndexSet<&str> = around.filter_map(|operation| Some(operation.split_once('.')?.0)).collect();
    let mut found =
        dialects.iter().map(|dialect| follow_operation(session, origin, "", &format!("{dialect}.{mnemonic}")));
    found.find(|it| !it.sites.is_empty()).unwrap_or_else(|| in_any_dialect(session, mnemonic))
}

fn in_any_dialect(session: &Session, mnemonic: &str) -> Resolution {
    let (answers, key) = (&session.state::<OperationState>().answers, (Vec::new(), mnemonic.to_owned()));
    let answer = answers.get(&key).unwrap_or_else(|| {
        let has_dialect = |&file: &FileId| {
            let dialects = session.files_with_key(Key::base("Dialect"));
            dialects.iter().any(|dialect| tree(session, file).contains(dialect))
        };
        let files = files_quoting(session, mnemonic, "\"").into_iter();
        let roots: IndexSet<FileId> =
            files.flat_map(|file| home_roots(session, file).first().copied()).filter(has_dialect).collect();
        let roots = Vec::from_iter(roots.into_iter().take(MAX_ROOTS).map(|file| root(session, file)));
        let is_named_so = |name: &str| name.split_once('.').is_some_and(|(_, own)| own == mnemonic);
        let found = resolution_of(session, &roots, |root| root.with_alias(Alias::Operation, is_named_so));
        let certainty = if found.sites.is_empty() { Certainty::Settled } else { Certainty::Guess };
        answers.insert(key, Box::new(Resolution { certainty, ..found }))
    });
    answer.clone()
}

fn files_of_dialect<'s>(session: &'s Session, name: &str) -> &'s [FileId] {
    let known = &session.state::<OperationState>().dialects;
    known.get(name).unwrap_or_else(|| {
        let (mut files, quoted) = (files_with_key(session, Key::base("Dialect")), format!("\"{name}\""));
        files.retain(|&file| {
            let document = session.document(file);
            let mut dialects = document
                .outline
                .definitions()
                .filter(|it| it.kind == Kind::Record && it.bases().any(|it| it == "Dialect"));
            dialects.any(|dialect| dialect.extent.of(session.text(document)).contains(&quoted))
        });
        known.insert(name.to_owned(), files)
    })
}

/// First the roots of the files that spell the mnemonic. It may also be pasted together from parts.
fn roots_to_try(session: &Session, dialect: FileId, mnemonic: &str) -> IndexSet<FileId> {
    let last = mnemonic.rsplit('.').next().unwrap_or(mnemonic);
    let spelling = files_quoting(session, last, "").into_iter().flat_map(|file| home_roots(session, file)).copied();
    let mut roots = Vec::from_iter(spelling.filter(|&root| tree(session, root).contains(&dialect)));
    let mut others = outermost(session, dialect, |_| true);
    let home = session.project.path(dialect);
    for list in [&mut roots, &mut others] {
        list.sort_by_cached_key(|&root| std::cmp::Reverse(shared_folders(&home, &session.project.path(root))));
    }
    roots.into_iter().chain(others).collect()
}

/// The TableGen files in which a string ends with `word`, after `before`.
pub(super) fn files_quoting(session: &Session, word: &str, before: &str) -> Vec<FileId> {
    let (known, quoted) = (&session.state::<OperationState>().quoting, format!("{before}{word}\""));
    let files = known.get(&quoted).unwrap_or_else(|| {
        let mut files = session.project.files_mentioning(word);
        files.retain(|&file| {
            session.project.language(file) == Language::TableGen
                && session.text(session.document(file)).contains(&quoted)
        });
        known.insert(quoted, files)
    });
    files.to_vec()
}
