//! The C++ names that TableGen's generated headers would declare.

use symtrail_frontend::{AnswerRow, Certainty, Document, Precision, Resolution, Session, Site, describe};
use symtrail_outline::{Flags, ImportKind, Key, Kind, Role, Span, name_parts};
use symtrail_tablegen::{Alias, Category};

use super::back_ends::back_ends;
use super::{Question, generated, options, remembered};
use crate::llvm::tablegen::outline::GeneratedClass;
use crate::llvm::tablegen::{Made, Root, files_with_key, root};

/// What generated headers add to the names of records.
pub(super) const SUFFIXES: [(&str, Category); 4] = [
    ("RegClass", Category::RegisterClass),
    ("RegClassID", Category::RegisterClass),
    ("RegisterClass", Category::RegisterClass),
    ("ID", Category::RegisterBank),
];

/// The namespace of the opcodes that all targets share. Each target repeats them in its own.
const GENERIC_OPCODES: &str = "TargetOpcode";

/// What the C or C++ identifier at `name` means, given what the headers in the project have `declared`.
pub(crate) fn with_record(session: &Session, document: &Document, name: Span, mut declared: Resolution) -> Resolution {
    let is_open = declared.certainty == Certainty::Guess;
    // Headers declare generated classes ahead, which is no definition.
    let is_ahead =
        |&site: &Site| session.symbol(site).is_some_and(|(_, it)| it.kind.is_type() && it.role == Role::Declaration);
    if !is_open && !declared.sites.is_empty() && declared.sites.iter().all(is_ahead) {
        let record = generated_class(session, document, name).filter(|it| it.certainty != Certainty::Guess);
        return record.unwrap_or(declared);
    }
    if !is_open && !declared.sites.first().is_some_and(|&site| mirrors_records(session, site)) {
        return declared;
    }
    let Some(record) = record_at(session, document, name) else { return declared };
    match (is_open, record.certainty) {
        (true, Certainty::Settled | Certainty::OneOf) => return record,
        (true, Certainty::Guess) if declared.sites.is_empty() => declared.sites = record.sites,
        (false, Certainty::Settled) => declared.sites.extend(record.sites),
        _ => {}
    }
    declared.notes.extend(record.notes);
    declared
}

/// Adds the record behind each generated enumerator that `meaning` names.
pub(crate) fn with_records_behind(session: &Session, mut meaning: Resolution) -> Resolution {
    let enumerators = meaning.sites.iter().filter_map(|&site| {
        session.symbol(site).filter(|(_, symbol)| symbol.kind == Kind::Enumerator && mirrors_records(session, site))
    });
    let records = enumerators.filter_map(|(document, symbol)| {
        let namespace = document.outline.ancestors(&symbol).find(|it| it.kind == Kind::Namespace)?;
        Some(follow_qualified(session, document, namespace.name, symbol.name))
            .filter(|record| record.certainty == Certainty::Settled)
    });
    let new: Vec<Site> = records.flat_map(|record| record.sites).filter(|it| !meaning.sites.contains(it)).collect();
    meaning.sites.extend(new);
    meaning
}

/// A build may have written the header, and the opcodes that all targets share have a table of their own.
fn mirrors_records(session: &Session, site: Site) -> bool {
    let path = session.project.path(site.file);
    let holds_intrinsics = || memchr::memmem::find(&path, b"/IR/Intrinsics").is_some();
    path.ends_with(b".inc") || path.ends_with(b"/TargetOpcodes.def") || holds_intrinsics()
}

fn record_at(session: &Session, document: &Document, name: Span) -> Option<Resolution> {
    let text = session.text(document);
    let (before, spelling) = (Span::new(0, name.start).of(text).trim_end(), name.of(text));
    match qualifier_before(text, name) {
        _ if spelling.starts_with("__") || spelling.starts_with("BI__") => Some(builtin(session, document, spelling)),
        None if before.ends_with('.') || before.ends_with("->") => None,
        _ if let Some(option) = options::enumerator(session, &document.path, spelling) => Some(option),
        Some(qualifier) => Some(follow_qualified(session, document, qualifier, spelling)),
        None => unqualified(session, document, name).or_else(|| generated_class(session, document, name)),
    }
}

fn generated_class(session: &Session, document: &Document, name: Span) -> Option<Resolution> {
    let text = session.text(document);
    generated::class(
        session,
        &document.path,
        qualifier_before(text, name),
        || open_scopes(document, name),
        name.of(text),
    )
}

/// The namespaces and classes whose members can be named without them at `name`.
fn open_scopes(document: &Document, name: Span) -> Vec<&str> {
    let outline = &document.outline;
    let used = outline.imports().filter(|import| import.kind == ImportKind::Everything);
    let inner = outline.enclosing(name.start);
    let around = inner.map(|inner| outline.scope_parts(&inner)).unwrap_or_default();
    let own = inner.filter(|it| it.kind == Kind::Namespace || it.kind.is_class_like()).map(|it| it.name);
    used.filter_map(|import| name_parts(import.path).next_back()).chain(around).chain(own).collect()
}

/// `X86` before the name in `X86::EAX`.
pub(crate) fn qualifier_before(text: &str, name: Span) -> Option<&str> {
    let before = Span::new(0, name.start).of(text).trim_end().strip_suffix("::")?.trim_end();
    let start = before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_').len();
    Some(&before[start..]).filter(|qualifier| !qualifier.is_empty())
}

/// The record that `qualifier::name` stands for.
pub(crate) fn follow_qualified(session: &Session, origin: &Document, qualifier: &str, name: &str) -> Resolution {
    let back_ends = back_ends(session);
    let is_of_back_end =
        matches!(qualifier, "Intrinsic" | GENERIC_OPCODES) || back_ends.defined_as(qualifier).next().is_some();
    let class = || generated::class(session, &origin.path, Some(qualifier), Vec::new, name);
    if let Some(found) =
        (!is_of_back_end).then(|| generated::enumerator(session, qualifier, name).or_else(class)).flatten()
    {
        return found;
    }
    let roots = match qualifier {
        "Intrinsic" => back_ends.intrinsic_roots(session, origin),
        GENERIC_OPCODES => back_ends.generic_roots(session, origin),
        _ if back_ends.defined_as(qualifier).next().is_some() => back_ends.roots_of_def(session, origin, qualifier),
        // A target may call its namespace anything, as Sparc does with `SP`.
        _ => match back_ends.of_path(&origin.path).filter(|_| qualifier.starts_with(char::is_uppercase)) {
            Some(target) => back_ends.roots(session, origin, target),
            None => Vec::new(),
        },
    };
    let question = Question::Qualified(qualifier.to_owned());
    let found = remembered(session, roots, question, name, |root| member(root, qualifier, name).into_iter().collect());
    if found.sites.is_empty() { Resolution { notes: found.notes, ..namesakes(session, name) } } else { found }
}

fn member<'s>(root: &'s Root, namespace: &str, name: &str) -> Option<Made<'s>> {
    // In older versions a target could have intrinsics of its own, in a namespace such as `AMDGPUIntrinsic`.
    if namespace.ends_with("Intrinsic") {
        return root.record(&format!("int_{name}"));
    }
    // In newer ones the enumerators of selection nodes are generated too.
    if namespace.ends_with("ISD") {
        return root.aliased(Alias::Code, &format!("{namespace}::{name}")).first().copied();
    }
    let suffixed = |&(suffix, category): &(&str, Category)| {
        root.record(name.strip_suffix(suffix)?).filter(|made| made.entry.category == category)
    };
    let made = SUFFIXES.iter().find_map(suffixed).or_else(|| root.record(name))?;
    // Of the other records only the enumerators of searchable tables reach C++, and not nodes such as `add`.
    if made.entry.is_anonymous() || (made.entry.category == Category::Other && !name.starts_with(char::is_uppercase)) {
        return None;
    }
    let is_of_root = || {
        root.record(namespace).is_some_and(|it| it.entry.category == Category::Target)
            || root.catalog.records().any(|it| it.category == Category::Instruction && it.namespace == namespace)
    };
    let own = made.entry.namespace;
    (own == namespace || (matches!(own, "" | GENERIC_OPCODES) && is_of_root())).then_some(made)
}

/// Other generators keep the name of a def, as Clang's does in `diag::err_expected`. One word is too weak a hint.
fn namesakes(session: &Session, name: &str) -> Resolution {
    let files = if name.contains('_') { files_with_key(session, Key::member("", name)) } else { Vec::new() };
    let sites = files.into_iter().map(|file| session.document(file)).flat_map(|document| {
        let defs = document.outline.named(name).filter(|it| it.kind == Kind::Record && it.parent.is_none());
        defs.filter(|it| !it.flags.contains(Flags::MACRO_MADE)).map(|def| document.site(&def))
    });
    Resolution::new(sites.collect(), Certainty::Guess)
}

/// A generated class leads to its target. Any other name needs a namespace of a target to be open.
fn unqualified(session: &Session, document: &Document, name: Span) -> Option<Resolution> {
    let (back_ends, spelling) = (back_ends(session), name.of(session.text(document)));
    // Most trees have no TableGen, and this is asked about every name that they leave unresolved.
    back_ends.any_file().or_else(|| files_with_key(session, Key::member("", spelling)).pop())?;
    if let Some(class) = GeneratedClass::named(spelling) {
        let defs = back_ends.defined_as(class.target).flat_map(|target| {
            let document = session.document(target.file);
            document.outline.named(class.target).filter(|it| it.kind == Kind::Record).map(|def| document.site(&def))
        });
        return Some(Resolution::one_of(defs.collect()));
    }
    let mut answers = open_scopes(document, name).into_iter().filter_map(|scope| {
        match matches!(scope, "Intrinsic" | GENERIC_OPCODES) || back_ends.defined_as(scope).next().is_some() {
            true => Some(follow_qualified(session, document, scope, spelling)),
            false => generated::enumerator(session, scope, spelling),
        }
    });
    answers.find(|answer| answer.certainty != Certainty::Guess)
}

/// Clang numbers each builtin with an enumerator that starts with `BI`.
fn builtin(session: &Session, origin: &Document, spelling: &str) -> Resolution {
    let name = spelling.strip_prefix("BI").unwrap_or(spelling);
    let roots = back_ends(session).intrinsic_roots(session, origin);
    remembered(session, roots, Question::Qualified(String::new()), name, |root| root.aliased(Alias::Builtin, name))
}

/// The records that name a selection node or a selector by a string that is pasted together, so that no search for
/// its spelling could put them in `found`.
pub(crate) fn computed_mentions(session: &Session, sought: Site, found: &[AnswerRow]) -> Vec<AnswerRow> {
    let Some((document, symbol)) = session.symbol(sought) else { return Vec::new() };
    let scope = document.outline.scope_parts(&symbol);
    let written = match symbol.kind {
        Kind::Enumerator => scope.iter().find(|it| it.ends_with("ISD")).map(|it| format!("{it}::{}", symbol.name)),
        Kind::Method => scope.last().filter(|class| class.contains("ISel")).map(|_| symbol.name.to_owned()),
        _ => None,
    };
    let Some((written, target)) = written.and_then(|it| Some((it, back_ends(session).of_path(&document.path)?))) else {
        return Vec::new();
    };
    let roots = back_ends(session).roots(session, document, target);
    let records = roots.into_iter().flat_map(|file| root(session, file).aliased(Alias::Code, &written));
    let unseen =
        records.filter_map(|made| made.site(session)).filter(|site| found.iter().all(|it| it.file != site.file));
    let reference = AnswerRow { role: Role::Reference, ..describe(session, sought, Precision::Scope) };
    unseen.map(|site| AnswerRow { file: site.file, offset: site.offset, ..reference.clone() }).collect()
}
