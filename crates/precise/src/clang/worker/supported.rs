//! Finds out which of a unit's options libclang supports, by trying them on an empty file.
//!
//! Libclang ignores some options in silence, and refuses to parse at all with others. Either way the unit is parsed
//! without them, and the macros that they may have defined become uncertain.

use std::path::Path;
use std::{fs, io};

use foldhash::HashMap;

use super::indexer::IndexSession;
use crate::clang::flag_tables::lists;
use crate::clang::flags::{ClangDialect, Flags, Uncertainty};

/// Replaces a target that libclang lacks. Like most of those, it has 32 bits and no operating system.
const SUBSTITUTE_TARGET: &str = "i386-unknown-elf";

/// Remembers the outcome for each dialect, since most units of a build share a few.
pub struct FlagSupport {
    /// A command that parses the empty file.
    command: Vec<String>,
    empty_file: String,
    supported: HashMap<ClangDialect, ClangDialect>,
}

impl FlagSupport {
    /// Writes the empty file in `scratch`.
    pub fn new(base_arguments: &[String], scratch: &Path) -> io::Result<FlagSupport> {
        let empty_file = scratch.join("empty");
        fs::write(&empty_file, "")?;
        // An ignored option is only a warning, which `-w` would hide.
        let command = base_arguments.iter().filter(|word| *word != "-w").cloned().collect();
        Ok(FlagSupport { command, empty_file: empty_file.display().to_string(), supported: HashMap::default() })
    }

    /// The flags that libclang can parse with, and the options that had to be left out.
    pub fn adapt(&mut self, flags: &Flags) -> (Flags, Vec<String>) {
        let wanted = &flags.dialect;
        if !self.supported.contains_key(wanted) {
            self.supported.insert(wanted.clone(), self.supported_part(wanted));
        }
        let mut adapted = Flags { dialect: self.supported[wanted].clone(), ..flags.clone() };
        let (mut refused, accepted) = (wanted.arguments(), adapted.dialect.arguments());
        refused.retain(|option| !accepted.contains(option));
        for option in &refused {
            // Another language standard may change what any header defines.
            let is_standard = lists("-std=* --std=*", option);
            let uncertainty = if is_standard { Uncertainty::AllMacros } else { Uncertainty::PredefinedMacros };
            adapted.uncertainty = adapted.uncertainty.max(uncertainty);
        }
        if let Some(target) = wanted.target.as_ref().filter(|_| adapted.dialect.target != wanted.target) {
            // This machine's system headers are not the target's.
            adapted.dialect.options.push("-nostdlibinc".to_owned());
            ["__i386__", "__i386", "i386"].iter().for_each(|name| adapted.add("-U", name));
            if target.starts_with("xtensa") {
                ["__XTENSA__", "__xtensa__"].iter().for_each(|name| adapted.add("-D", name));
            }
        }
        (adapted, refused)
    }

    fn supported_part(&self, wanted: &ClangDialect) -> ClangDialect {
        if *wanted == (ClangDialect { language: wanted.language.clone(), ..ClangDialect::default() })
            || self.accepts(wanted)
        {
            return wanted.clone();
        }
        let mut dialect = ClangDialect { options: Vec::new(), ..wanted.clone() };
        let mut pending = wanted.options.clone();
        if !self.accepts(&dialect) {
            dialect.target = Some(SUBSTITUTE_TARGET.to_owned());
            pending.retain(|option| !option.starts_with("-m"));
        }
        // An option may need a later one, as `-mabi` needs `-march`, so those that fail get a second try.
        for _ in 0..2 {
            pending.retain(|option| {
                dialect.options.push(option.clone());
                !self.accepts(&dialect) && dialect.options.pop().is_some()
            });
        }
        let in_order = wanted.options.iter().filter(|option| dialect.options.contains(option)).cloned().collect();
        ClangDialect { options: in_order, ..dialect }
    }

    fn accepts(&self, dialect: &ClangDialect) -> bool {
        let file = ["-x", &dialect.language, &self.empty_file].map(String::from).to_vec();
        let names_option =
            |message: &str| dialect.options.iter().any(|option| message.contains(&format!("'{option}'")));
        let diagnostics = IndexSession::new().diagnose([self.command.clone(), dialect.arguments(), file].concat());
        diagnostics.is_some_and(|all| !all.iter().any(|it| it.is_error || names_option(&it.message)))
    }
}
