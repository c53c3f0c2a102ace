//! The way from a [`Language`] to its front end.

use symtrail_lang::paths::{extension, file_name};
use symtrail_lang::{Directives, Language, Scanner, has_generated_banner};
use symtrail_outline::{Builder, Key, MacroTable, Outline};

use crate::{Frontend, GeneratedBase, LanguageLayer, Profile, SourceFile, TokenStream};

/// Every front end and layer. It is a constant, so a command spends no time on setting it up.
pub struct Registry {
    /// One for each of [`Language::ALL`], in that order.
    pub frontends: &'static [&'static dyn Frontend; Language::ALL.len()],
    /// In the order in which they are asked.
    pub layers: &'static [&'static dyn LanguageLayer],
}

impl Registry {
    /// The front end of `language`.
    #[inline]
    pub fn frontend(&self, language: Language) -> &'static dyn Frontend {
        self.frontends[usize::from(language.code())]
    }

    /// The facts about `language`.
    #[inline]
    pub fn profile(&self, language: Language) -> &'static Profile {
        self.frontend(language).profile()
    }

    /// Every language with its profile, in the order of their codes.
    pub fn profiles(&self) -> impl Iterator<Item = (Language, &'static Profile)> {
        Language::ALL.iter().map(|&language| (language, self.profile(language)))
    }

    /// Whether the filter `type:filter` takes a file in the language `file`. Some types are broader than their
    /// language, because OpenGrok's are, and a saved query has to keep finding its files.
    pub fn filter_covers(&self, filter: Language, file: Language, path: &[u8]) -> bool {
        let profile = self.profile(filter);
        let has_extension = |wanted: &&str| extension(file_name(path)).eq_ignore_ascii_case(wanted.as_bytes());
        filter == file
            || profile.filter_languages.contains(&file)
            || profile.filter_extensions.iter().any(has_extension)
    }

    /// Whether a program wrote the file, by its name or by a banner in its opening comments.
    pub fn is_generated(&self, path: &[u8], text: &str) -> bool {
        let name = file_name(path);
        let matches = |pattern: &&str| match pattern.strip_prefix('*') {
            Some(ending) => name.ends_with(ending.as_bytes()),
            None => name == pattern.as_bytes(),
        };
        self.profiles().any(|(_, profile)| profile.generated_files.iter().any(matches)) || has_generated_banner(text)
    }

    /// A scanner for `text`, which also finds references in the directives of every layer.
    pub fn scanner<'a>(&'a self, language: Language, text: &'a str) -> Scanner<'a> {
        Scanner::new(self.profile(language).syntax, text).with_directives(self)
    }

    /// The tokens to highlight. A name among them is something that can be followed.
    pub fn tokens<'a>(&self, language: Language, text: &'a str) -> TokenStream<'a> {
        self.layers.iter().fold(self.frontend(language).tokens(text), |host, layer| layer.tokens(text, host))
    }

    /// The base of `class`, if some layer knows it as a generated class.
    pub fn base_of_generated(&self, class: &str) -> Option<GeneratedBase> {
        self.layers.iter().find_map(|layer| layer.base_of_generated(class))
    }

    /// The built-in table of macros that define names.
    pub fn macro_table(&self) -> MacroTable {
        let mut table = MacroTable::empty();
        table.extend(self.profiles().flat_map(|(_, profile)| (profile.macro_rows)()));
        table
    }

    /// Reads one file. `text` has LF line ends. A language with no reader gives an empty outline.
    pub fn outline(&self, language: Language, path: &[u8], text: &str, macros: &MacroTable) -> Outline {
        let mut builder = Builder::new(text);
        if self.profile(language).syntax.ignores_case {
            builder.mark_caseless();
        }
        match u32::try_from(text.len()) {
            Ok(_) => self.frontend(language).outline(SourceFile { language, path, text }, macros, &mut builder),
            Err(_) => builder.mark_partial(),
        }
        builder.finish()
    }

    /// The keys to list a file under: those of its outline and those that the layers add, each once.
    pub fn keys(&self, outline: &Outline) -> Vec<Key> {
        let mut keys = outline.keys();
        keys.extend(self.layers.iter().flat_map(|layer| layer.keys(outline)));
        keys.sort();
        keys.dedup();
        keys
    }
}

impl Directives for Registry {
    fn start_in(&self, line: &str) -> Option<usize> {
        self.layers.iter().find_map(|layer| layer.directive_start(line))
    }
}
