//! Where a flag or a pass is registered.
//!
//! Registration is a string in a recognisable call, so this finds the string and looks at the text before it.

use std::cmp::Reverse;

use symtrail_lang::{Context, Language, Scanner, is_test};
use symtrail_outline::{Kind, Span};

use crate::FileId;
use crate::by_name::shared_folders;
use crate::rules::Site;
use crate::session::{Document, Session};

/// How far before a string the statement that registers it may start.
const MAX_LEAD: usize = 240;

/// Folders that hold separate programs, whose flags no other program has.
const PROGRAM_FOLDERS: [&str; 4] = ["tools", "utils", "examples", "tool"];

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

pub(super) struct Search<'a> {
    pub session: &'a Session<'a>,
    pub origin: &'a Document,
    /// The program that is given the flag.
    pub tool: &'a str,
    pub targets: &'a [&'a str],
}

/// Whose code a registration is in, likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Tool,
    Target,
    Library,
    OtherTarget,
    OtherProgram,
}

impl Search<'_> {
    /// The likeliest registrations of `name`, in the order of `registries`.
    pub fn find(&self, name: &str, registries: &[Registry]) -> Vec<Site> {
        let mut found = Vec::new();
        for file in self.files_with(name).into_iter().take_while(|_| !self.session.is_out_of_time()) {
            let document = self.session.visit(file);
            for (registry, offset) in registrations(document.language, self.session.text(&document), name) {
                let Some(rank) = registries.iter().position(|&wanted| wanted == registry) else { continue };
                let nearness = Reverse(shared_folders(&self.origin.path, &document.path));
                let site = Site::local(file, Span::from(offset..offset + name.len()), Kind::Constant);
                found.push((self.owner(&document), rank, nearness, site));
            }
        }
        // A flag of one letter means something else to every program.
        found.retain(|&(owner, ..)| owner == Owner::Tool || (name.len() > 2 && owner != Owner::OtherProgram));
        let best = found.iter().map(|&(owner, ..)| owner).min();
        found.retain(|&(owner, ..)| Some(owner) == best || (best == Some(Owner::Target) && owner == Owner::Library));
        found.sort_by_key(|&(owner, rank, nearness, site)| (rank, owner, nearness, site.file, site.offset));
        found.into_iter().map(|(.., site)| site).collect()
    }

    /// The sources, other than tests, that hold every word of `name`.
    fn files_with(&self, name: &str) -> Vec<FileId> {
        let project = self.session.project;
        let words = name.split(['-', '.']).filter(|word| !word.is_empty());
        let common = words.map(|word| project.files_mentioning(word)).reduce(|mut kept, mut more| {
            more.sort_unstable();
            kept.retain(|file| more.binary_search(file).is_ok());
            kept
        });
        let mut files = common.unwrap_or_default();
        files.retain(|&file| {
            matches!(project.language(file), Language::C | Language::Cpp | Language::TableGen)
                && !is_test(&project.path(file))
        });
        files
    }

    fn owner(&self, document: &Document) -> Owner {
        let path = String::from_utf8_lossy(&document.path);
        let folders: Vec<&str> = path.rsplit('/').skip(1).collect();
        let program = folders.windows(2).find(|pair| PROGRAM_FOLDERS.contains(&pair[1])).map(|pair| pair[0]);
        let target = folders.windows(2).find(|pair| pair[1] == "Target").map(|pair| pair[0]);
        // `ld.lld` and `clang-cl` take the options in the tables of `lld` and `clang`.
        let is_in_family = |folder: &&str| self.tool.split(['.', '-']).any(|part| part == *folder && part != "llvm");
        match (program, target) {
            (Some(program), _) if program == self.tool => Owner::Tool,
            (Some(_), _) => Owner::OtherProgram,
            _ if document.language == Language::TableGen && folders.iter().any(is_in_family) => Owner::Tool,
            _ if document.language == Language::TableGen => Owner::OtherProgram,
            (None, Some(target)) if self.targets.contains(&target) => Owner::Target,
            (None, Some(_)) => Owner::OtherTarget,
            (None, None) => Owner::Library,
        }
    }
}

/// Each registration of `name` in `text`, with the offset of the name.
fn registrations(language: Language, text: &str, name: &str) -> Vec<(Registry, usize)> {
    let mut scanner = Scanner::new(language, text);
    let mut found = Vec::new();
    for quote in memchr::memmem::find_iter(text.as_bytes(), &format!("\"{name}")) {
        let after = &text[quote + 1 + name.len()..];
        // A table spells a flag that takes a value with its `=`, and a pass that has parameters may have a `<`.
        if !["\"", "=\"", "<"].iter().any(|end| after.starts_with(end)) || scanner.context_at(quote) != Context::String
        {
            continue;
        }
        let before = &text[text.ceil_char_boundary(quote.saturating_sub(MAX_LEAD))..quote];
        let lead = before.rsplit([';', '}']).next().unwrap_or_default().trim_ascii_end();
        let registries = if language == Language::TableGen { in_table(lead) } else { in_code(lead, text) };
        found.extend(registries.into_iter().map(|registry| (registry, quote + 1)));
    }
    found
}

/// What a string in C++ registers, given the statement so far.
fn in_code(lead: &str, text: &str) -> Vec<Registry> {
    if let Some(constant) = constant_name(lead) {
        let as_type = (constant == "DEBUG_TYPE").then_some(Registry::DebugType);
        return as_type.into_iter().chain(names_pass(text, constant).then_some(Registry::LegacyPass)).collect();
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
        _ if ["cl::opt", "cl::list", "cl::bits", "cl::alias"].iter().any(|it| head.contains(it)) => Registry::Option,
        _ if head.contains("RegisterPass<") => Registry::LegacyPass,
        _ if head.contains("Regist") => Registry::Choice,
        _ => return Vec::new(),
    };
    vec![registry]
}

/// What a string in TableGen registers, given the statement so far.
fn in_table(lead: &str) -> Vec<Registry> {
    let Some((head, arguments)) = lead.rsplit_once('<') else { return Vec::new() };
    let is_first_string = !arguments.rsplit(']').next().unwrap_or_default().contains('"');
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

fn is_pass_macro(name: &str) -> bool {
    name.contains("_PASS") || name.contains("_ANALYSIS")
}

fn last_word(text: &str) -> &str {
    let mut words = text.trim_ascii_end().rsplit(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.next().unwrap_or_default()
}
