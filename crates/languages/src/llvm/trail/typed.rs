//! A typed name, such as `V_ADD_F32_e32`, that no def spells.
//!
//! To evaluate every root for each mistyped name would take seconds, so only roots with a hint of the name are tried.

use symtrail_frontend::by_name::split;
use symtrail_frontend::{FileId, Resolution, Session};
use symtrail_lang::{Language, is_test};
use symtrail_outline::{Flags, Key};
use symtrail_tablegen::Alias;

use super::back_ends::back_ends;
use super::cpp::follow_qualified;
use super::{generated, operations, options};
use crate::llvm::tablegen::{Root, files_with_key, home_roots, resolution_of, root};

const MAX_ROOTS: usize = 4;

/// No record's name is longer, and each of its prefixes costs a lookup.
const MAX_LENGTH: usize = 200;

/// Adds any record of that name to what the outlines have `found`, when they are unlikely to have what is meant.
pub(crate) fn or_made(session: &Session, written: &str, mut found: Resolution) -> Resolution {
    let is_in_real_code = found.sites.iter().any(|site| !is_test(&session.project.path(site.file)));
    let is_in_tablegen = found.sites.iter().any(|site| session.project.language(site.file) == Language::TableGen);
    let is_like_register =
        written.ends_with(|last: char| last.is_ascii_digit()) && !written.contains(char::is_lowercase);
    if is_in_real_code && (is_in_tablegen || !is_like_register) {
        return found;
    }
    let made = look_up_made(session, written);
    if !is_in_real_code && !made.sites.is_empty() {
        return made;
    }
    found.sites.extend(made.sites);
    found
}

fn look_up_made(session: &Session, written: &str) -> Resolution {
    let (sigil, name) = written.split_at(usize::from(written.starts_with(['!', '#'])));
    let operation = Some(operations::follow_operation(session, b"", sigil, name)).filter(|it| !it.sites.is_empty());
    let (scope, name) = split(written);
    let class = || generated::class(session, b"", scope.last().copied(), Vec::new, name);
    if let Some(found) = operation.or_else(class).or_else(|| options::any_enumerator(session, name)) {
        return found;
    }
    let back_ends = back_ends(session);
    let Some(anywhere) = back_ends.any_file().map(|file| session.document(file)) else {
        return in_roots(session, defm_roots(session, written), written);
    };
    if written.starts_with("llvm.") {
        let roots: Vec<&Root> =
            back_ends.intrinsic_roots(session, anywhere).into_iter().map(|it| root(session, it)).collect();
        return resolution_of(session, &roots, |root| root.aliased(Alias::Intrinsic, written));
    }
    if let ([.., qualifier], name) = (&split(written).0[..], split(written).1) {
        return follow_qualified(session, anywhere, qualifier, name);
    }
    let by_prefix = in_roots(session, defm_roots(session, written), written);
    if !by_prefix.sites.is_empty() {
        return by_prefix;
    }
    // A register that a loop makes is mentioned by its back end, or in lower case by its MIR tests.
    let project = session.project;
    let mut mentions = project.files_mentioning(written);
    mentions.retain(|&file| !is_test(&project.path(file)) || project.language(file) == Language::Mir);
    if written.contains(char::is_uppercase) {
        let in_lower_case = project.files_mentioning(&written.to_lowercase());
        mentions.extend(in_lower_case.into_iter().filter(|&file| project.language(file) == Language::Mir));
    }
    let roots = mentions.into_iter().flat_map(|file| match back_ends.of_path(&project.path(file)) {
        Some(target) => back_ends.roots(session, anywhere, target),
        None if project.language(file) == Language::TableGen => home_roots(session, file).to_vec(),
        None => Vec::new(),
    });
    in_roots(session, roots, written)
}

/// The roots with a defm that is named like the start of `name`, longest first.
fn defm_roots<'s>(session: &'s Session, name: &'s str) -> impl Iterator<Item = FileId> {
    let prefixes = (1..=name.len().min(MAX_LENGTH)).rev().filter_map(|length| name.get(..length));
    let files = prefixes.flat_map(move |prefix| {
        let has_defm = move |&file: &FileId| {
            session.document(file).outline.named(prefix).any(|symbol| symbol.flags.contains(Flags::MACRO_MADE))
        };
        files_with_key(session, Key::member("", prefix)).into_iter().filter(has_defm)
    });
    files.flat_map(|file| home_roots(session, file)).copied()
}

fn in_roots(session: &Session, candidates: impl Iterator<Item = FileId>, name: &str) -> Resolution {
    let mut roots: Vec<&Root> = Vec::new();
    for file in candidates.take_while(|_| !session.is_out_of_time()) {
        if roots.iter().all(|known| known.file != file) {
            roots.push(root(session, file));
        }
        if roots.len() == MAX_ROOTS {
            break;
        }
    }
    resolution_of(session, &roots, |root| {
        root.record(name).map_or_else(|| root.aliased(Alias::Register, name), |it| vec![it])
    })
}
