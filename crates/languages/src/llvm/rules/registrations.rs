//! Where C++ and TableGen register a flag or a pass.
//!
//! Registration is a string in a recognisable call, so this finds the string and looks at the text before it.

use symtrail_frontend::{FileId, MadeName, Session, Site};
use symtrail_lang::{Context, Language, is_test};
use symtrail_outline::Kind;

/// How far before a string the statement that registers it may start.
const MAX_LEAD: usize = 240;

const OPTION_TYPES: [&str; 6] = ["opt<", "cl::list", "static list<", "cl::bits", "cl::alias", "static alias"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Registry {
    /// `cl::opt<bool> X("name"`, or a record of a table of options.
    Option,
    /// One of an option's values: `clEnumValN(X, "name"`, or `RegisterRegAlloc X("name"`.
    Choice,
    /// `FUNCTION_PASS("name"`, `Name == "name"`, or MLIR's `Pass<"name"`.
    Pass,
    /// `INITIALIZE_PASS(X, "name"`, directly or through a macro or a constant.
    LegacyPass,
    DebugType,
}

/// Every registration of `name` outside tests.
pub(super) fn registrations<'s>(session: &'s Session, name: &str) -> &'s [(Registry, Site)] {
    let known = &session.state::<super::LlvmState>().registrations;
    known.get(name).unwrap_or_else(|| {
        let mut found = Vec::new();
        for file in files_with(session, name).into_iter().take_while(|_| !session.is_out_of_time()) {
            let text = session.project.text(file).unwrap_or_default();
            for (registry, offset) in in_file(session, session.project.language(file), &text, name) {
                let made = MadeName { name: name.to_owned(), kind: Kind::Constant, scope: String::new() };
                found.push((registry, session.made(file, offset as u32, made)));
            }
        }
        known.insert(name.to_owned(), found)
    })
}

/// The sources, other than tests, that may hold `name`.
fn files_with(session: &Session, name: &str) -> Vec<FileId> {
    let project = session.project;
    let mut files = project.files_mentioning(name);
    files.retain(|&file| {
        matches!(project.language(file), Language::C | Language::Cpp | Language::TableGen)
            && !is_test(&project.path(file))
    });
    files
}

/// Each registration of `name` in `text`, with the offset of the name.
fn in_file(session: &Session, language: Language, text: &str, name: &str) -> Vec<(Registry, usize)> {
    let mut scanner = session.languages.scanner(language, text);
    let mut found = Vec::new();
    for quote in memchr::memmem::find_iter(text.as_bytes(), &format!("\"{name}")) {
        let after = &text[quote + 1 + name.len()..];
        // A table spells a flag that takes a value with its `=`, and a pass that has parameters may have a `<`.
        if !["\"", "=\"", "<"].iter().any(|end| after.starts_with(end)) || scanner.context_at(quote) != Context::String
        {
            continue;
        }
        let before = &text[text.ceil_char_boundary(quote.saturating_sub(MAX_LEAD))..quote];
        let after_comments = before.rsplit_once("\n//").and_then(|(_, rest)| rest.split_once('\n'));
        let code = after_comments.map_or(before, |(_, code)| code);
        let lead = code.rsplit([';', '}']).next().unwrap_or_default().trim_ascii_end();
        let registries = if language == Language::TableGen { in_table(lead) } else { in_code(lead, text) };
        found.extend(registries.into_iter().map(|registry| (registry, quote + 1)));
    }
    found
}

/// What a string in C++ registers, given the statement so far.
fn in_code(lead: &str, text: &str) -> Vec<Registry> {
    if let Some(constant) = constant_name(lead) {
        let uses = [
            (constant == "DEBUG_TYPE").then_some(Registry::DebugType),
            names_pass(text, constant).then_some(Registry::LegacyPass),
            names_option(text, constant).then_some(Registry::Option),
        ];
        return uses.into_iter().flatten().collect();
    }
    if lead.strip_suffix("==").is_some_and(|left| left.trim_ascii_end().ends_with("Name")) {
        return Vec::from_iter(text.contains("PassBuilder").then_some(Registry::Pass));
    }
    let Some((head, arguments)) = lead.rsplit_once(['(', '{']) else { return Vec::new() };
    let callee = last_word(head);
    let registry = match arguments.matches(',').count() {
        1 if callee.starts_with("INITIALIZE_") => Registry::LegacyPass,
        1 if callee == "clEnumValN" => Registry::Choice,
        0 if is_pass_macro(callee) => Registry::Pass,
        // Anything else in the same statement, such as `cl::desc("name")`, is inside the first bracket.
        _ if head.matches('(').count() > head.matches(')').count() || !arguments.trim_ascii().is_empty() => {
            return Vec::new();
        }
        _ if OPTION_TYPES.iter().any(|it| head.contains(it)) => Registry::Option,
        _ if head.contains("RegisterPass<") => Registry::LegacyPass,
        _ if head.contains("Regist") => Registry::Choice,
        _ => return Vec::new(),
    };
    vec![registry]
}

/// What a string in TableGen registers, given the statement so far.
fn in_table(lead: &str) -> Vec<Registry> {
    let Some((head, arguments)) = lead.rsplit_once('<') else { return Vec::new() };
    let is_first_string = !arguments.rsplit(']').next().unwrap_or_default().replace("\"\"", "").contains('"');
    let is_record_head = head.rsplit(['>', '{']).next().is_some_and(|record| record.contains("def"));
    let registry = if last_word(head).ends_with("Pass") { Registry::Pass } else { Registry::Option };
    Vec::from_iter((is_first_string && is_record_head).then_some(registry))
}

/// `NAME` if the statement so far is `#define NAME` or `const char NAME[] =`.
fn constant_name(lead: &str) -> Option<&str> {
    let line = lead.trim_end_matches(['\\', ' ']).rsplit('\n').next()?;
    let is_definition = line.starts_with("#define") && !line.contains('(');
    let assigned = line.strip_suffix('=').filter(|left| !left.ends_with(['=', '!']));
    let declarator = if is_definition { line } else { assigned?.trim_end_matches([' ', '[', ']']) };
    Some(last_word(declarator))
}

/// Whether `constant` is the second argument of an `INITIALIZE_PASS` in `text`.
fn names_pass(text: &str, constant: &str) -> bool {
    let mut calls = text.split("INITIALIZE_").skip(1);
    calls.any(|call| call.split(',').nth(1).is_some_and(|argument| argument.trim_ascii() == constant))
}

/// Whether `constant` is the whole first argument of an option in `text`.
fn names_option(text: &str, constant: &str) -> bool {
    let statements = text.split("cl::opt<").skip(1).filter_map(|rest| rest.split_once('('));
    let mut first_arguments = statements.filter_map(|(_, arguments)| arguments.split([',', ')']).next());
    first_arguments.any(|argument| last_word(argument) == constant)
}

fn is_pass_macro(name: &str) -> bool {
    name.contains("_PASS") || name.contains("_ANALYSIS")
}

fn last_word(text: &str) -> &str {
    let mut words = text.trim_ascii_end().rsplit(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.next().unwrap_or_default()
}
