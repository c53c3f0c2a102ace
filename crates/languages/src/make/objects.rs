//! The files that a makefile builds: `pot.o` and its source, and in Kbuild the options that it is built under.

use indexmap::IndexSet;
use symtrail_frontend::{BuildStep, Document, Resolution, Session, Site};
use symtrail_lang::paths::folder;
use symtrail_outline::{Import, Span};

use crate::files;
use crate::lines::{span_in, split_word};

/// The endings of what is built, each with those that its source may have.
const PRODUCTS: [(&str, &[&str]); 4] = [
    (".o", &[".c", ".S", ".s", ".rs", ".cpp", ".cc", ".cxx", ".asm", ".dts"]),
    (".dtb", &[".dts"]),
    (".dtbo", &[".dtso", ".dts"]),
    ("/", &["/Kbuild", "/Makefile"]),
];

/// Wholes may be parts of other wholes, and a broken file may have a circle of them.
const MAX_WHOLES: usize = 8;

/// An assignment or a rule, with the lines that continue it.
pub(super) struct Statement<'a> {
    left: &'a str,
    right: &'a str,
    /// The `ifdef` and `ifeq` lines around it, other than those whose `else` it is in.
    conditions: Vec<&'a str>,
}

pub(super) fn statements(text: &str) -> Vec<Statement<'_>> {
    let (mut found, mut conditions, mut is_in_rule) = (Vec::new(), Vec::new(), false);
    let mut start = 0;
    for end in
        memchr::memchr_iter(b'\n', text.as_bytes()).filter(|&end| !text[..end].ends_with('\\')).chain([text.len()])
    {
        let line = text.get(std::mem::replace(&mut start, end + 1)..end).unwrap_or_default();
        let code = line.split('#').next().unwrap_or(line).trim_ascii();
        match split_word(code, b"-").0 {
            _ if is_in_rule && line.starts_with('\t') => {}
            "ifdef" | "ifeq" | "ifndef" | "ifneq" => conditions.push(code),
            "else" => conditions.last_mut().into_iter().for_each(|last| *last = &code["else".len()..]),
            "endif" => drop(conditions.pop()),
            _ => {
                let mut depth = 0;
                let operator = code.bytes().position(|byte| {
                    depth += i32::from(byte == b'(') - i32::from(byte == b')');
                    depth == 0 && matches!(byte, b'=' | b':')
                });
                let Some((left, right)) = operator.map(|at| code.split_at(at)) else { continue };
                is_in_rule = !right.trim_start_matches(':').starts_with('=');
                let conditions = conditions.iter().rev().take(MAX_WHOLES).copied().collect();
                found.push(Statement { left: left.trim_end_matches(['+', '?', '!', ' ', '\t']), right, conditions });
            }
        }
    }
    found
}

impl<'a> Statement<'a> {
    /// The files and folders that it lists. A variable may stand only for the folder before one.
    pub fn files(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let lists_folders = self.left.contains('-');
        let words = self.right.split(|it: char| it.is_ascii_whitespace() || matches!(it, ',' | '\\' | '=' | ':'));
        let paths = words.map(|word| files::known_part(word.trim_end_matches(')')));
        paths.filter(move |path| {
            let is_literal =
                path.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '_') || path.starts_with("../");
            let is_listed = |ending: &str| path.ends_with(ending) && (ending != "/" || lists_folders);
            is_literal
                && split_word(path, b"-./+").1.is_empty()
                && (files::is_compiled(path) || PRODUCTS.iter().any(|it| is_listed(it.0)))
        })
    }

    /// `ext4` for `ext4-y` and `ext4-$(CONFIG_X)`, which list the parts of `ext4.o`.
    fn whole(&self) -> Option<&'a str> {
        let plain = ["-y", "-objs", "-m"].iter().find_map(|ending| self.left.strip_suffix(ending));
        plain.or_else(|| Some(self.left.split_once("-$(")?.0))
    }

    fn options(&self) -> impl Iterator<Item = &'a str> {
        let words = [self.left]
            .into_iter()
            .chain(self.conditions.clone())
            .flat_map(|it| it.split(|it: char| !it.is_ascii_alphanumeric() && it != '_'));
        words.filter(|word| word.strip_prefix("CONFIG_").is_some_and(|name| !name.is_empty()))
    }
}

/// The source of a product, or else the list of its parts. A makefile that another includes writes paths as that one does.
pub(super) fn follow(session: &Session, document: &Document, import: &Import) -> Option<Resolution> {
    let (stem, endings) =
        PRODUCTS.iter().find_map(|(ending, sources)| Some((import.path.strip_suffix(ending)?, *sources)))?;
    let source_under = |top: &[u8]| {
        let mut files =
            endings.iter().filter_map(|ending| session.project.file_at(&files::join(top, &[stem, ending].concat())?));
        files.find(|&file| file != document.file).map(|file| Resolution::settled(Site::file(file)))
    };
    let text = session.text(document);
    let own = statements(text);
    let first_part = own.iter().find(|it| it.whole() == Some(stem) && import.path.ends_with(".o"));
    let is_own_part =
        own.iter().any(|it| it.whole() == Some(stem) && span_in(text, it.right).contains(import.span.start));
    if let Some(parts) = first_part.filter(|_| !is_own_part) {
        let name = span_in(text, split_word(parts.left, b"-").0);
        let site = document.outline.symbol_at(name.start).map(|it| document.site(&it));
        return Some(Resolution::settled(
            site.unwrap_or_else(|| Site::local(document.file, name, symtrail_outline::Kind::Variable)),
        ));
    }
    let mut tops = std::iter::successors(Some(folder(&document.path)), |it| {
        (!it.is_empty() && stem.contains('/')).then(|| folder(it))
    });
    Some(tops.find_map(source_under).unwrap_or_else(|| match stem.contains('/') {
        true => files::anywhere(session, document, stem, endings),
        false => Resolution::none(),
    }))
}

pub(super) fn build_step(text: &str, import: &Import) -> BuildStep {
    let all = statements(text);
    let mut pending = Vec::from_iter(all.iter().find(|it| span_in(text, it.right).contains(import.span.start)));
    let (mut wholes, mut options) = (IndexSet::<Span>::new(), IndexSet::new());
    while let Some(statement) = pending.pop().filter(|_| wholes.len() < MAX_WHOLES) {
        options.extend(statement.options());
        let Some(whole) = statement.whole() else { continue };
        for other in all.iter().filter(|it| it.whole() != Some(whole)) {
            let mention = other.files().find(|path| path.strip_suffix(".o") == Some(whole));
            pending.extend(mention.filter(|path| wholes.insert(span_in(text, path))).map(|_| other));
        }
    }
    BuildStep { wholes: wholes.into_iter().collect(), options: options.into_iter().map(str::to_owned).collect() }
}
