//! The facts about a language that need no code.

use symtrail_lang::{Language, Syntax};
use symtrail_outline::MacroRow;

use crate::FileName;

/// What the rest of symtrail may know about a language. Start from [`Profile::new`], and override what differs.
pub struct Profile {
    /// Raise this when the language's detection, lexer or outline changes. Only its files are then read again.
    pub version: u32,
    /// Its comments, strings and keywords.
    pub syntax: &'static Syntax,
    /// Whether Universal Ctags finds its definitions, so that they depend on what is installed.
    pub uses_ctags: bool,
    /// The built-in rows that it adds to the table of macros that define names.
    pub macro_rows: fn() -> Vec<MacroRow>,

    /// Whole file names that are in this language, such as `Gemfile`. Extensions are in the registry's row.
    pub file_names: &'static [&'static str],
    /// Names that take any extension, as `Makefile.build` does. They match in any case.
    pub file_stems: &'static [&'static str],
    /// Whether its extensions count even after another language's stem: `Makefile.sh` is a script.
    pub extension_beats_stem: bool,
    /// The programs that a `#!` line may name, without their version numbers.
    pub interpreters: &'static [&'static str],
    /// Settles the language of a file from its name and text, before its extension is looked up.
    pub claim: Option<fn(&FileName, &str) -> Option<Language>>,
    /// Whether a text with one of its extensions is really in this language.
    pub confirm: fn(&str) -> bool,
    /// Recognises the text of a file whose name says nothing.
    pub sniff: Option<fn(&FileName, &str) -> Option<Language>>,

    /// Other languages that the filter `type:` takes in with this one.
    pub filter_languages: &'static [Language],
    /// Extensions that the filter takes in, whatever the language of the file.
    pub filter_extensions: &'static [&'static str],
    /// The names of files that tools write, such as lock files. A leading `*` matches any start.
    pub generated_files: &'static [&'static str],
    /// Whether builds write source in this language, so that it is indexed in a build folder.
    pub is_built_source: bool,
    /// Whether it is prose or markup, in which a match is never a use in code.
    pub is_prose: bool,
    /// Whether a string at the start of a body documents the definition.
    pub has_docstrings: bool,
    /// Which names inside functions a search for definitions finds.
    pub searched_locals: Locals,

    /// The language whose symbols this one shares, as Kotlin does Java's.
    pub family: Option<Language>,
    /// Whether a name that its rules know to mean nothing in the project is one of a library's.
    pub has_libraries: bool,
    /// Whether its imports may lead into another project.
    pub crosses_projects: bool,
    /// Whether it may mention the names of any language, as prose and intermediate code do.
    pub mentions_any_language: bool,
    /// The language whose macros it may use, since that one's preprocessor is run on it.
    pub preprocessed_by: Option<Language>,
    /// Whether an import names a folder, and so takes in every file there.
    pub imports_folders: bool,
    /// Whether its members are named only after `.` or `->`.
    pub has_explicit_members: bool,
    /// Whether a method can be overridden only if it, or one that it overrides, is marked as virtual.
    pub marks_virtual_methods: bool,
    /// The language of those of its files whose outline [says so](symtrail_outline::Outline::is_in_superset).
    pub superset: Option<Language>,
    /// Whether a name may hold hyphens, as `check-all` does, although the lexer splits it there.
    pub has_hyphenated_names: bool,
    /// Whether a string or a comment may hold names, as an annotation does. Its rules say which.
    pub has_quoted_names: bool,
    /// Whether some of its code is not parsed, as the template of a component is not.
    pub has_unparsed_code: bool,
    /// What follows the name of a named argument, if it has those.
    pub named_argument_mark: Option<char>,
    /// Whether its definitions are often used under computed names, so that none can be called unreferenced.
    pub has_computed_names: bool,
    /// Whether its front end gives the [control flow](crate::Frontend::control_flow) of its functions.
    pub has_control_flow: bool,
    /// Whether a file defines a function first as a stub and then in full, so that the last definition is the one to
    /// draw.
    pub last_definition_wins: bool,
}

/// The names inside functions that count as definitions in a search. No outline holds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locals {
    /// None count.
    None,
    /// Only parameters count.
    Parameters,
    /// Parameters and local variables count, and are declared as in C, after their type.
    Declarators,
}

impl Profile {
    /// A language that is known by its extensions alone, and has no conventions of its own.
    pub const fn new(syntax: &'static Syntax) -> Profile {
        Profile {
            version: 0,
            syntax,
            uses_ctags: false,
            macro_rows: Vec::new,
            file_names: &[],
            file_stems: &[],
            extension_beats_stem: false,
            interpreters: &[],
            claim: None,
            confirm: |_| true,
            sniff: None,
            filter_languages: &[],
            filter_extensions: &[],
            generated_files: &[],
            is_built_source: false,
            is_prose: false,
            has_docstrings: false,
            searched_locals: Locals::None,
            family: None,
            has_libraries: true,
            crosses_projects: false,
            mentions_any_language: false,
            preprocessed_by: None,
            imports_folders: false,
            has_explicit_members: false,
            marks_virtual_methods: false,
            superset: None,
            has_hyphenated_names: false,
            has_quoted_names: false,
            has_unparsed_code: false,
            named_argument_mark: None,
            has_computed_names: false,
            has_control_flow: false,
            last_definition_wins: false,
        }
    }
}
