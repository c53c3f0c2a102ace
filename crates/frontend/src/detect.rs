//! Choosing a language from a file's name and its first lines, by what each [`Profile`] says.

use symtrail_lang::Language;
use symtrail_lang::paths::{extension, file_name, stem};

use crate::{Profile, Registry};

/// Suffixes of templates and copies, which have the language of the name before them.
const WRAPPERS: [&[u8]; 6] = [b"in", b"tmpl", b"template", b"orig", b"bak", b"cmake"];

/// A longer `#!` line is cut here.
const MAX_COMMAND: usize = 16 * 1024;

/// The name of a file whose language is being chosen, less the suffix of a template or a copy.
pub struct FileName<'a> {
    /// All of it, without its folder.
    pub name: &'a [u8],
    /// What follows its last dot, or nothing.
    pub extension: &'a [u8],
    /// The language that has its first part among its [`Profile::file_stems`].
    pub by_stem: Option<Language>,
}

impl Registry {
    /// Decides by the file's name, then its extension, then its head. `text` is empty when it is not known.
    pub fn detect(&self, path: &[u8], text: &str) -> Language {
        let name = unwrapped(file_name(path));
        let first = name.split(|&byte| byte == b'.').next().unwrap_or(name);
        let by_stem = self.find(|it| it.file_stems.iter().any(|stem| first.eq_ignore_ascii_case(stem.as_bytes())));
        let file = FileName { name, extension: extension(name), by_stem };
        let claimed = self.profiles().find_map(|(language, profile)| {
            let is_listed = profile.file_names.iter().any(|listed| listed.as_bytes() == name);
            if is_listed { Some(language) } else { profile.claim?(&file, text) }
        });
        claimed.unwrap_or_else(|| match Language::from_extension(file.extension) {
            Some(language) if !(self.profile(language).confirm)(text) => self.by_content(&file, text),
            Some(language) if self.profile(language).extension_beats_stem => language,
            found => by_stem.or(found).unwrap_or_else(|| self.by_content(&file, text)),
        })
    }

    fn by_content(&self, file: &FileName, text: &str) -> Language {
        let text = text.trim_start_matches('\u{FEFF}');
        let found = match text.strip_prefix("#!").map(interpreter) {
            Some(program) => self.find(|profile| profile.interpreters.contains(&program)),
            None => self.profiles().find_map(|(_, profile)| profile.sniff?(file, text)),
        };
        found.unwrap_or(Language::Plain)
    }

    fn find(&self, accept: impl Fn(&Profile) -> bool) -> Option<Language> {
        self.profiles().find(|(_, profile)| accept(profile)).map(|(language, _)| language)
    }
}

/// `config.h.in` is a header, and so is `config.h.cmake`.
fn unwrapped(name: &[u8]) -> &[u8] {
    match extension(name) {
        b"cmake" if extension(stem(name)) != b"h" => name,
        suffix if WRAPPERS.contains(&suffix) => stem(name),
        _ => name,
    }
}

/// The program that the text after `#!` runs, without its folder or version.
fn interpreter(text: &str) -> &str {
    let command = text[..text.floor_char_boundary(MAX_COMMAND)].lines().next().unwrap_or_default();
    let mut programs = command.split_whitespace().map(|word| word.rsplit('/').next().unwrap_or(word));
    let program = programs.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='));
    program.unwrap_or_default().trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}
