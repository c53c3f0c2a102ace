//! Reduces a build's command to the flags that change what its source means.
//!
//! A compilation database is not trusted, so clang gets only what `flag_tables` allows. Every other flag that could
//! matter is reported as dropped. If it could have defined a macro, the unit's [`Uncertainty`] rises too.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::flag_tables::*;
use super::mounts::Mounts;
use super::toolchain::{CompilerFamily, Toolchain};

/// Which macros may differ between libclang and the build's own compiler. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Uncertainty {
    /// Those that give clang's version.
    #[default]
    ClangVersion,
    /// Those that tell GCC from clang.
    CompilerIdentity,
    /// All that a compiler may predefine.
    PredefinedMacros,
    /// All that the command does not set itself.
    AllMacros,
}

/// How to parse a unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flags {
    /// Where the compiler ran.
    pub directory: PathBuf,
    /// Searched for `#include "…"` only.
    pub quote_folders: Vec<PathBuf>,
    /// Searched for every `#include`.
    pub include_folders: Vec<PathBuf>,
    /// Macros, forced includes and system folders, as pairs of an option and its value.
    pub preprocessor: Vec<(String, String)>,
    /// The options that libclang may refuse.
    pub dialect: ClangDialect,
    /// How far the flags that were dropped from the command may change macros.
    pub uncertainty: Uncertainty,
}

/// The language, the target, and the options that adjust them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClangDialect {
    /// As `-x` names it.
    pub language: String,
    /// `None` stands for this machine.
    pub target: Option<String>,
    /// Each is one word.
    pub options: Vec<String>,
}

impl ClangDialect {
    /// The target and the options, as clang's arguments.
    pub fn arguments(&self) -> Vec<String> {
        self.target.iter().map(|target| format!("--target={target}")).chain(self.options.iter().cloned()).collect()
    }
}

/// What to do with an option that is not in [`WITH_VALUE`].
enum Treatment {
    Pass,
    Ignore,
    /// Leave it out and report it.
    Drop(Uncertainty),
}

impl Flags {
    /// The flags for libclang, and those that were dropped. `None` if the file is not in the C family of languages.
    ///
    /// A word that starts with `@` is a response file that could not be read.
    pub fn from_command(
        words: &[String],
        directory: PathBuf,
        file: &Path,
        mounts: &Mounts,
    ) -> Option<(Flags, Vec<String>)> {
        let toolchain = Toolchain::of(words);
        let uncertainty = match toolchain.family {
            CompilerFamily::Clang => Uncertainty::ClangVersion,
            CompilerFamily::Gcc => Uncertainty::CompilerIdentity,
            CompilerFamily::Msvc | CompilerFamily::Unknown => Uncertainty::PredefinedMacros,
        };
        let mut flags = Flags { directory, uncertainty, ..Flags::default() };
        let (mut language, mut target) = (None, toolchain.target());
        let (mut system_folders_in_project, mut dropped) = (Vec::new(), Vec::new());

        let words = words.iter().filter(|word| !lists(FORWARDERS, word)).flat_map(|word| unpack(word));
        let words: Vec<String> = words.flat_map(|word| in_usual_spelling(word, toolchain.family)).collect();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let Some((option, value)) = option_with_value(word, &mut words) else {
                let value = lists(WITH_DROPPED_VALUE, word).then(|| words.next()).flatten();
                match treatment(word, value, toolchain.family) {
                    Treatment::Pass => flags.dialect.options.push(word.to_owned()),
                    Treatment::Ignore => {}
                    Treatment::Drop(uncertainty) => {
                        flags.uncertainty = flags.uncertainty.max(uncertainty);
                        dropped.extend(word.split_inclusive('=').next().map(str::to_owned));
                    }
                }
                continue;
            };
            let folder = flags.directory.join(value);
            match option {
                // Intel's compilers name processors this way, as in `-xHost`.
                "-x" if value.starts_with(char::is_uppercase) => dropped.push(word.to_owned()),
                "-x" => language = Some(value.trim_end_matches("-header")).filter(|&language| language != "none"),
                "-target" | "--target=" => target = Some(value.to_owned()),
                "-arch" => _ = target.get_or_insert_with(|| format!("{value}-apple-darwin")),
                "-I" => flags.include_folders.push(folder),
                "-iquote" => flags.quote_folders.push(folder),
                // Clang reports no references in system headers.
                "-isystem" if mounts.project_path(&folder).is_some() => system_folders_in_project.push(folder),
                "--sysroot=" => flags.add("--sysroot", value),
                _ => flags.add(option, value),
            }
        }

        flags.include_folders.extend(system_folders_in_project);
        flags.dialect.language = language.or_else(|| language_of(file, toolchain.is_cxx))?.to_owned();
        flags.dialect.target = target;
        if flags.dialect.target.is_some() {
            // For a GPU, clang would run a program to learn what is native.
            for native in flags.dialect.options.extract_if(.., |option| option.ends_with("=native")) {
                flags.uncertainty = flags.uncertainty.max(Uncertainty::PredefinedMacros);
                dropped.push(native);
            }
        }
        flags.add_toolchain_defaults(&toolchain);
        lists("c c++ objective-c objective-c++", &flags.dialect.language).then_some((flags, dropped))
    }

    /// Adds an option to those of the preprocessor.
    pub fn add(&mut self, option: &str, value: &str) {
        self.preprocessor.push((option.to_owned(), value.to_owned()));
    }

    /// Adds the macros and folders that the build's compiler has by itself, and libclang lacks.
    fn add_toolchain_defaults(&mut self, toolchain: &Toolchain) {
        if toolchain.family == CompilerFamily::Gcc {
            for sanitizer in ["address", "hwaddress", "thread"] {
                let names = [format!("={sanitizer}"), format!("=kernel-{sanitizer}")];
                let last =
                    self.dialect.options.iter().rfind(|option| {
                        *option == "-fno-sanitize=all" || names.iter().any(|name| option.ends_with(name))
                    });
                if last.is_some_and(|option| option.starts_with("-fsanitize=")) {
                    self.add("-D", &format!("__SANITIZE_{}__", sanitizer.to_uppercase()));
                }
            }
        }
        let has_own_libraries = self.values_of(&["--sysroot"]).next().is_some()
            || self.dialect.options.iter().any(|option| lists("-nostdinc -nostdlibinc", option));
        if !has_own_libraries {
            let folders = toolchain.library_folders(self.dialect.language.ends_with("++"));
            folders.iter().for_each(|(option, folder)| self.add(option, &folder.to_string_lossy()));
        }
    }

    /// Clang's arguments, apart from the language and the file.
    pub fn arguments(&self) -> Vec<String> {
        let quoted = self.quote_folders.iter().map(|folder| ("-iquote", folder));
        let folders = quoted.chain(self.include_folders.iter().map(|folder| ("-I", folder)));
        let folders = folders.flat_map(|(option, folder)| [option.to_owned(), folder.display().to_string()]);
        let preprocessor = self.preprocessor.iter().flat_map(|(option, value)| match option.as_str() {
            // Clang's driver would swap the header for a precompiled one that lies beside it.
            "-include" => ["-Xclang", option, "-Xclang", value].map(String::from).to_vec(),
            _ if option.ends_with('=') => vec![format!("{option}{value}")],
            _ => vec![option.clone(), value.clone()],
        });
        folders.chain(preprocessor).chain(self.dialect.arguments()).collect()
    }

    /// Whether units with these two sets of flags can be taken to read a header alike.
    pub fn agrees_with(&self, other: &Flags) -> bool {
        (&self.preprocessor, &self.dialect, self.uncertainty)
            == (&other.preprocessor, &other.dialect, other.uncertainty)
    }

    /// The values that are given to any of these preprocessor options.
    pub fn values_of(&self, options: &[&str]) -> impl Iterator<Item = &str> {
        self.preprocessor.iter().filter(|(option, _)| options.contains(&&**option)).map(|(_, value)| &**value)
    }

    /// Where an include is looked for, in order, before the system's folders.
    pub fn candidates(&self, includer: &Path, name: &str, is_angled: bool) -> Vec<PathBuf> {
        let quoted = includer.parent().into_iter().chain(self.quote_folders.iter().map(PathBuf::as_path));
        let folders = quoted.filter(|_| !is_angled).chain(self.include_folders.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(name)).collect()
    }
}

/// `-Wp,-DX,-MD,file` holds three words.
fn unpack(word: &str) -> Vec<&str> {
    word.strip_prefix("-Wp,").map_or_else(|| vec![word], |list| list.split(',').collect())
}

/// Rewrites an option as the words that the tables know. A list of sanitizers becomes one option for each, so that
/// libclang can refuse them one by one.
fn in_usual_spelling(word: &str, family: CompilerFamily) -> Vec<String> {
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    if let Some((_, usual)) = LONG_SPELLINGS.iter().find(|(long, _)| *long == name) {
        return vec![format!("{usual}{}", value.unwrap_or_default())];
    }
    if let Some(list) = value.filter(|_| lists("-fsanitize -fno-sanitize", name)) {
        return list.split(',').map(|sanitizer| format!("{name}={sanitizer}")).collect();
    }
    const MSVC: [(&str, &str); 7] = [
        ("D", "-D"),
        ("U", "-U"),
        ("I", "-I"),
        ("FI", "-include"),
        ("std:", "-std="),
        ("external:I", "-isystem"),
        ("imsvc", "-isystem"),
    ];
    let msvc = word.strip_prefix(['/', '-']).filter(|_| family == CompilerFamily::Msvc).and_then(|option| {
        MSVC.iter().find_map(|(start, usual)| Some(format!("{usual}{}", option.strip_prefix(start)?)))
    });
    vec![msvc.unwrap_or_else(|| word.to_owned())]
}

fn option_with_value<'a>(word: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Option<(&'static str, &'a str)> {
    let (option, joined) = WITH_VALUE.split(' ').find_map(|option| Some((option, word.strip_prefix(option)?)))?;
    let value = if joined.is_empty() && !option.ends_with('=') { rest.next()? } else { joined };
    // No value may pass for an option or a response file. This also turns away `-include-pch`.
    (!value.is_empty() && !value.starts_with(['-', '@'])).then_some((option, value))
}

/// `value` is the next word, for an option in [`WITH_DROPPED_VALUE`].
fn treatment(word: &str, value: Option<&str>, family: CompilerFamily) -> Treatment {
    let (harmless, may_predefine) = (Uncertainty::ClangVersion, Uncertainty::PredefinedMacros);
    // With `help` as its value, an option prints a list.
    let is_plain =
        word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._=,:".contains(&byte)) && !word.ends_with("=help");
    let pass = if is_plain && value.is_none() { Treatment::Pass } else { Treatment::Drop(may_predefine) };
    let feature = |prefix| {
        let name = word.strip_prefix(prefix)?.split('=').next()?;
        Some(name.strip_prefix("no-").unwrap_or(name))
    };
    match (feature("-f"), feature("-m")) {
        // CMake writes a `.modmap` while it builds, and it holds only options about C++ modules.
        _ if word.starts_with('@') && !word.ends_with(".modmap") => Treatment::Drop(Uncertainty::AllMacros),
        // A word with further slashes is a file, or an option that names an output.
        _ if family == CompilerFamily::Msvc && word.starts_with('/') && !word[1..].contains(['/', '\\']) => {
            Treatment::Drop(may_predefine)
        }
        _ if !word.starts_with('-') || lists(IRRELEVANT, word) => Treatment::Ignore,
        // CMake also includes the header's text, so nothing is lost.
        _ if word == "-include-pch" && value.is_some_and(|file| file.contains("cmake_pch")) => Treatment::Ignore,
        _ if lists("-include-pch -ivfsoverlay --config*", word) => Treatment::Drop(Uncertainty::AllMacros),
        _ if lists(SWITCHES, word) || WITH_WORD.split(' ').any(|option| word.starts_with(option)) => pass,
        (Some(name), _) if lists(LANGUAGE_FEATURES, name) => pass,
        (Some(name), _) if lists(UNSAFE_FEATURES, name) && !word.starts_with("-fno-") => Treatment::Drop(may_predefine),
        (Some(_), _) => Treatment::Drop(harmless),
        (_, Some(name)) if lists(CODE_GENERATION, name) => Treatment::Drop(harmless),
        (_, Some(_)) if !lists("-module* -migrate -mt-migrate*", word) => pass,
        _ if lists(HARMLESS_TO_DROP, word) => Treatment::Drop(harmless),
        _ => Treatment::Drop(may_predefine),
    }
}

fn language_of(file: &Path, is_cxx: bool) -> Option<&'static str> {
    match file.extension()?.to_str()? {
        "c" | "h" if !is_cxx => Some("c"),
        "c" | "h" | "C" | "cc" | "cp" | "cpp" | "CPP" | "cxx" | "c++" | "hh" | "hpp" | "hxx" => Some("c++"),
        "m" => Some("objective-c"),
        "mm" | "M" => Some("objective-c++"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(command: &str, file: &str) -> Option<(Flags, Vec<String>)> {
        let words: Vec<_> = command.split_whitespace().map(String::from).collect();
        Flags::from_command(&words, PathBuf::new(), Path::new(file), &Mounts::new(&[]))
    }

    fn kept(command: &str, file: &str) -> Option<String> {
        let (flags, _) = read(command, file)?;
        Some([vec![flags.dialect.language.clone()], flags.arguments()].concat().join(" "))
    }

    #[test]
    fn what_changes_the_meaning_is_kept() {
        for (command, expected) in [
            (
                "ccache g++ -DA=1 -U B -Iinc -std=gnu++17 -fno-rtti -Wall",
                "c++ -I inc -D A=1 -U B -std=gnu++17 -fno-rtti",
            ),
            ("cc -Wp,-DA,-MD,deps -fconserve-stack -mavx2 --sysroot=root", "c -D A --sysroot root -mavx2"),
            ("arm-none-eabi-gcc-12 -mcpu=native", "c --target=arm-none-eabi"),
            ("cc -x c++-header -Xclang -include -Xclang all.h", "c++ -Xclang -include -Xclang all.h"),
            ("clang --define-macro A --include=all.h", "c -D A -Xclang -include -Xclang all.h"),
            ("cl.exe /DA /I inc /std:c11 /W4", "c -I inc -D A --target=x86_64-pc-windows-msvc -std=c11"),
        ] {
            assert_eq!(kept(command, "a.c").as_deref(), Some(expected));
        }
    }

    #[test]
    fn nothing_else_is() {
        let command = "cc -fplugin=p.so -fpass-plugin=p.so -Xclang -load -Xclang p.so --config=c.cfg -B tools -o a.o \
            -MD -MF a.d -MJ a.json -fmodules -fmodules-cache-path=cache --serialize-diagnostics a.dia -ftime-trace \
            -include-pch a.pch -save-temps -mllvm -stats -wrapper gdb -include -load -D @more -std=../x -mcpu=help \
            -module-dependency-dir deps -mllvm=-stats -fopenmp-targets=nvptx64 -fsanitize-ignorelist=list -I";
        assert_eq!(kept(command, "a.c").as_deref(), Some("c"));
    }

    #[test]
    fn a_dropped_flag_is_reported_and_may_raise_the_uncertainty() {
        for (command, dropped, uncertainty) in [
            ("clang -c -o a.o -Wall -g -MD -MF a.d a.c", "", Uncertainty::ClangVersion),
            ("gcc -fplugin=p.so -mlongcalls", "-fplugin= -mlongcalls", Uncertainty::CompilerIdentity),
            ("gcc -specs=nano.specs", "-specs=", Uncertainty::PredefinedMacros),
            ("cl /EHsc /src/a.c", "/EHsc", Uncertainty::PredefinedMacros),
            ("iccarm", "", Uncertainty::PredefinedMacros),
            ("clang @lost.rsp", "@lost.rsp", Uncertainty::AllMacros),
        ] {
            let (flags, actual) = read(command, "a.c").unwrap();
            assert_eq!((&*actual.join(" "), flags.uncertainty), (dropped, uncertainty), "{command}");
        }
    }

    #[test]
    fn other_languages_are_no_units() {
        assert_eq!(kept("cc", "start.S"), None);
        assert_eq!(kept("cc -x assembler-with-cpp", "a.c"), None);
    }
}
