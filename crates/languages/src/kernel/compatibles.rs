//! `compatible` strings. A driver and a binding define one, and device trees and code that asks about a node use it.

use std::cell::LazyCell;
use std::ops::Range;

use rayon::prelude::*;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, FileId, MadeName, Precision, Resolution, ResolveTarget, Session, Uses,
    What, finish, prefer,
};
use symtrail_lang::bytes::{byte_at, byte_before, contains, is_ascii_word, line_around, run_end, run_start};
use symtrail_lang::{Context, Language, Token, TokenKind, is_test};
use symtrail_outline::{Kind, Role, Span};

use super::bindings;

/// The macro by which a Zephyr driver says what it is compatible with, with `_` for all punctuation.
const DRIVER_MACRO: &str = "DT_DRV_COMPAT";

/// How far before a string the start of its property or call is looked for.
const MAX_LEAD_BYTES: usize = 600;

const MAX_LENGTH: usize = 128;

pub(super) struct Mention {
    pub name: Span,
    role: Role,
    precision: Precision,
    /// Whether it is spelled as an identifier.
    is_mangled: bool,
}

fn is_in_name(byte: u8) -> bool {
    is_ascii_word(byte) || b",.+-".contains(&byte)
}

fn mangled(name: &str) -> String {
    name.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// `vendor,device`, as few strings with another purpose are.
fn has_vendor(name: &str) -> bool {
    name.split_once(',').is_some_and(|(vendor, device)| vendor.starts_with(char::is_alphabetic) && !device.is_empty())
}

/// The text before the string whose name starts at `start`, from the start of its statement.
fn lead(text: &str, start: usize) -> &str {
    let before = &text[text.ceil_char_boundary(start.saturating_sub(MAX_LEAD_BYTES))..start - 1];
    before.rsplit([';', '{', '}']).next().unwrap_or(before)
}

fn is_quoted(text: &str, name: &Range<usize>) -> bool {
    byte_before(text.as_bytes(), name.start) == b'"' && byte_at(text.as_bytes(), name.end) == b'"'
}

/// Whether the string is a value of the property or field `compatible`.
fn is_assigned(lead: &str) -> bool {
    lead.rsplit_once('=').is_some_and(|(left, _)| {
        left.trim_ascii_end().strip_suffix("compatible").is_some_and(|rest| {
            !rest.ends_with(|it: char| it.is_ascii() && is_in_name(it as u8) && it != '.' && it != ',')
        })
    })
}

/// What a string in C does, if the code before it shows that it is a compatible one.
fn role_in_code(lead: &str) -> Option<Role> {
    if lead.trim_ascii_end().ends_with('=') {
        return is_assigned(lead).then_some(Role::Definition);
    }
    let head = lead.rsplit_once('(')?.0.trim_ascii_end();
    let callee = &head[run_start(head.as_bytes(), head.len(), is_ascii_word)..];
    let is_declaring = ["_DECLARE", "_MATCH"].iter().any(|it| callee.contains(it)) && !callee.starts_with("DMI_");
    let is_asking = ["compatible", "COMPATIBLE", "OF_"].iter().any(|it| callee.contains(it));
    is_declaring.then_some(Role::Definition).or(is_asking.then_some(Role::Reference))
}

/// The name in a string that a page should link, judged by the text alone.
pub(super) fn link_in(language: Language, text: &str, token: &Token) -> Option<Range<usize>> {
    let is_candidate = token.kind == TokenKind::String && matches!(language, Language::DeviceTree | Language::C);
    let name = (is_candidate && token.range.len() > 2).then(|| token.range.start + 1..token.range.end - 1)?;
    (name.len() <= MAX_LENGTH
        && is_quoted(text, &name)
        && text.as_bytes()[name.clone()].iter().all(|&it| is_in_name(it)))
    .then_some(())?;
    let lead = lead(text, name.start);
    (if language == Language::C { role_in_code(lead).is_some() } else { is_assigned(lead) }).then_some(name)
}

/// The mentions at these places of one file, which are in order.
fn classify(session: &Session, document: &Document, places: impl Iterator<Item = Range<usize>>) -> Vec<Mention> {
    let text = session.text(document);
    let in_binding = LazyCell::new(|| bindings::compatibles(text));
    let mut scanner = session.languages.scanner(document.language, text);
    let is_in_code = |language| session.languages.profile(language).family == Some(Language::C);
    let mention = |place: Range<usize>| {
        let (name, is_string) = (Span::from(place.clone()), is_quoted(text, &place));
        let mention = |role, precision| {
            Some(Mention { name, role, precision, is_mangled: !is_string && is_in_code(document.language) })
        };
        let is_property = || is_string && is_assigned(lead(text, place.start));
        match document.language {
            Language::DeviceTree if is_property() && scanner.context_at(place.start) == Context::String => {
                mention(Role::Reference, Precision::Scope)
            }
            Language::DeviceTree => None,
            language if is_in_code(language) && !is_string => {
                let before = text[line_around(text, place.start).start..place.start].trim_ascii_end();
                (before.starts_with('#') && before.ends_with(DRIVER_MACRO))
                    .then(|| mention(Role::Definition, Precision::Scope))?
            }
            language if is_in_code(language) && scanner.context_at(place.start) == Context::String => {
                match role_in_code(lead(text, place.start)) {
                    Some(role) => mention(role, Precision::Scope),
                    None => has_vendor(name.of(text)).then(|| mention(Role::Reference, Precision::Name))?,
                }
            }
            Language::Yaml if let Some(&(_, is_described)) = in_binding.iter().find(|(own, _)| *own == name) => {
                mention(if is_described { Role::Definition } else { Role::Reference }, Precision::Scope)
            }
            // A binding has examples, and an older one lists its strings in prose.
            language if language != Language::Yaml && !session.languages.profile(language).is_prose => None,
            _ if is_property() => mention(Role::Reference, Precision::Scope),
            Language::Plain if contains(&document.path, "bindings/") && (is_string || has_vendor(name.of(text))) => {
                let is_own = has_vendor(name.of(text)) || lead(text, place.start).contains("ompatible");
                is_own.then(|| mention(Role::Definition, Precision::Name))?
            }
            _ => None,
        }
    };
    places.filter_map(mention).collect()
}

/// The compatible string that holds the byte at `offset`.
pub(super) fn at(session: &Session, document: &Document, offset: u32) -> Option<Mention> {
    let (text, mut offset) = (session.text(document), offset as usize);
    offset += usize::from(byte_at(text.as_bytes(), offset) == b'"');
    let start = run_start(text.as_bytes(), offset, is_in_name);
    let end = start + text.get(start..run_end(text.as_bytes(), offset, is_in_name))?.trim_end_matches([',', '.']).len();
    let may_be_one = start < end
        && end - start <= MAX_LENGTH
        && match document.language {
            Language::C | Language::Cpp => {
                is_quoted(text, &(start..end)) || text[..start].trim_ascii_end().ends_with(DRIVER_MACRO)
            }
            language => {
                matches!(language, Language::DeviceTree | Language::Yaml | Language::Plain | Language::ReStructuredText)
            }
        };
    let mention = may_be_one.then(|| classify(session, document, std::iter::once(start..end)).pop())??;
    // Any string with a comma might be one, and a device tree that has it settles that.
    let is_used = || search(session, mention.name.of(text)).iter().any(|(_, it)| it.precision == Precision::Scope);
    (mention.precision == Precision::Scope || is_used()).then_some(mention)
}

/// Every mention of `name`, which may be mangled.
fn search(session: &Session, name: &str) -> Vec<(FileId, Mention)> {
    let (identifier, project) = (mangled(name), session.project);
    let has_drivers_by_macro = !session.files_with_key(symtrail_outline::Key::macro_named(DRIVER_MACRO)).is_empty();
    let mut files = if has_drivers_by_macro { project.files_mentioning(&identifier) } else { Vec::new() };
    // Only the strings that a mangled name comes from tell where their punctuation is.
    let is_mangled = has_drivers_by_macro && name == identifier;
    let word = if is_mangled { identifier.split('_').max_by_key(|it| it.len()).unwrap_or(name) } else { name };
    files.extend(project.files_mentioning(word));
    files.sort_unstable();
    files.dedup();
    let in_time = files.into_par_iter().filter(|_| !session.is_out_of_time());
    let found = in_time.flat_map_iter(|file| {
        let document = session.visit(file);
        let text = session.text(&document);
        let words = [word, &identifier].into_iter().take(1 + usize::from(has_drivers_by_macro));
        let starts = words.flat_map(|word| memchr::memmem::find_iter(text.as_bytes(), word));
        let whole = |at: usize| {
            let start = run_start(text.as_bytes(), at, is_in_name);
            start..start + text[start..run_end(text.as_bytes(), at, is_in_name)].trim_end_matches([',', '.']).len()
        };
        let is_same = |own: &str| {
            own == name || (has_drivers_by_macro && (own == identifier || (is_mangled && mangled(own) == identifier)))
        };
        let mut places = Vec::from_iter(starts.map(whole).filter(|place| is_same(&text[place.clone()])));
        places.sort_by_key(|place| place.start);
        places.dedup();
        classify(session, &document, places.into_iter()).into_iter().map(move |mention| (file, mention))
    });
    found.collect()
}

/// The drivers that match `name`, and then its bindings. With neither, it is the code that asks for it.
pub(super) fn definitions(session: &Session, origin: &[u8], name: &str) -> Resolution {
    let mut found = search(session, name);
    found.retain(|(file, it)| it.role == Role::Definition || session.project.language(*file) == Language::C);
    prefer(&mut found, |(_, mention)| mention.role == Role::Definition);
    found.sort_by_cached_key(|(file, mention)| {
        let (path, language) = (session.project.path(*file), session.project.language(*file));
        let is_binding = matches!(language, Language::Yaml | Language::Plain);
        let nearness = std::cmp::Reverse(shared_folders(origin, &path).min(1));
        (is_test(&path), is_binding, mention.precision, nearness, path, mention.name.start)
    });
    let made = || MadeName { name: name.to_owned(), kind: Kind::Constant, scope: "compatible".to_owned() };
    let sites = found.iter().map(|(file, mention)| session.made(*file, mention.name.start, made())).collect();
    Resolution::new(sites, Certainty::Settled)
}

pub(super) fn look_up(session: &Session, written: &str, found: Resolution) -> Resolution {
    let name = written.trim_matches('"');
    let may_be_one = name.len() <= MAX_LENGTH && name.contains([',', '-']) && name.bytes().all(is_in_name);
    let is_wanted = may_be_one && (found.sites.is_empty() || has_vendor(name));
    is_wanted.then(|| definitions(session, b"", name)).filter(|it| !it.sites.is_empty()).unwrap_or(found)
}

/// The references of the target, if it is a compatible string.
pub(super) fn references(session: &Session, target: ResolveTarget, meaning: &Resolution, uses: Uses) -> Option<Answer> {
    let name = match target {
        ResolveTarget::Position { file, offset } => {
            let document = session.document(file);
            at(session, document, offset)?.name.of(session.text(document)).to_owned()
        }
        ResolveTarget::Name(written) => {
            let is_defined = meaning.sites.first().is_some_and(
                |it| matches!(it.what, What::Made(number) if session.made_name(number).scope == "compatible"),
            );
            let name = written.trim_matches('"');
            (is_defined || (has_vendor(name) && name.bytes().all(is_in_name))).then(|| name.to_owned())?
        }
    };
    let found = search(session, &name)
        .into_iter()
        .filter(|(_, it)| uses == Uses::All || (uses == Uses::Reads && it.role == Role::Reference));
    let row = |(file, mention): (FileId, Mention)| {
        let name = if mention.is_mangled { mangled(&name) } else { name.clone() };
        let row = AnswerRow::new(file, mention.name.start, &name, Some(Kind::Constant), mention.role);
        AnswerRow { precision: mention.precision, scope: "compatible".to_owned(), ..row }
    };
    let mut rows = Vec::from_iter(found.map(row));
    rows.sort_by_cached_key(|row| {
        let (path, language) = (session.project.path(row.file), session.project.language(row.file));
        (
            row.precision,
            row.role,
            matches!(language, Language::Yaml | Language::Plain),
            is_test(&path),
            path,
            row.offset,
        )
    });
    Some(finish(session, rows, Vec::new()))
}
