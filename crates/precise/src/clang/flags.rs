//! From a build's command to the few flags that change what its source means.
//!
//! A database is not trusted. Clang gets only what the tables here allow, written anew, and none of that loads a
//! plugin, runs a program or writes a file. Dropping the rest also disposes of wrappers and of GCC's own flags.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::mounts::Mounts;

/// Options whose value follows at once or in the next word. Where one starts like another, the longer is first.
const WITH_VALUE: &str = "-D -U -I -F -x -iquote -isystem -idirafter -iframework -isysroot -include -imacros \
    --sysroot= --sysroot --target= -target";

/// Options whose value must be a plain word, such as `gnu++17`.
const WITH_WORD: &str = "-std= --std= -stdlib= -march= -mcpu= -mfpu= -mfloat-abi= -mmacosx-version-min= \
    -fms-compatibility-version= -fconstexpr-depth= -fconstexpr-steps= -ftemplate-depth= -fbracket-depth=";

const SWITCHES: &str = "-ansi -pthread -nostdinc -nostdinc++ -nostdlibinc -undef -trigraphs -m16 -m32 -m64 -mx32 \
    -mthumb -marm -O -O0 -O1 -O2 -O3 -Os -Oz -Og -Ofast";

/// Allowed after `-f` and `-fno-`.
const LANGUAGE_FEATURES: &str = "exceptions cxx-exceptions rtti signed-char unsigned-char short-wchar short-enums \
    char8_t builtin freestanding gnu89-inline gnu-keywords asm ms-extensions ms-compatibility declspec blocks \
    objc-arc openmp coroutines sized-deallocation aligned-allocation operator-names access-control fast-math \
    dollars-in-identifiers delayed-template-parsing pic PIC pie PIE";

/// Allowed after `-m` and `-mno-`. They define macros and unlock intrinsics.
const PROCESSOR_FEATURES: &str = "mmx sse sse2 sse3 ssse3 sse4 sse4.1 sse4.2 avx avx2 avx512f avx512bw avx512cd \
    avx512dq avx512vl avx512vbmi avx512vnni fma f16c bmi bmi2 lzcnt popcnt aes pclmul sha crc32 altivec vsx simd128";

/// Options that only hand the next word to a later stage. That word is judged like any other.
const FORWARDERS: &str = "-Xclang -Xpreprocessor";

fn lists(table: &str, word: &str) -> bool {
    table.split(' ').any(|entry| entry == word)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flags {
    /// Where the compiler ran.
    pub directory: PathBuf,
    /// As `-x` names it.
    pub language: String,
    /// Searched for `#include "…"` only.
    pub quote_folders: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    /// Macros, dialect and target. Units that agree on these are taken to read a header alike.
    pub settings: Vec<String>,
}

impl Flags {
    /// `None` if the file is not in the C family of languages.
    pub fn from_command(words: &[String], directory: PathBuf, file: &Path, mounts: &Mounts) -> Option<Flags> {
        let compiler = compiler_name(words);
        let mut flags = Flags { directory, ..Flags::default() };
        let mut language = None;
        let mut target = target_in_name(compiler);
        let mut system_folders_in_project = Vec::new();

        let mut words = words.iter().filter(|word| !lists(FORWARDERS, word)).flat_map(|word| unpack(word));
        while let Some(word) = words.next() {
            let Some((option, value)) = option_with_value(word, &mut words) else {
                flags.settings.extend(is_allowed_alone(word).then(|| word.to_owned()));
                continue;
            };
            let folder = flags.directory.join(value);
            match option {
                // Intel's compilers name processors this way, as in `-xHost`.
                "-x" if value.starts_with(char::is_uppercase) => {}
                "-x" => language = Some(value.trim_end_matches("-header")).filter(|&language| language != "none"),
                "-target" | "--target=" => target = Some(value).filter(|target| is_plain_word(target)),
                "-I" => flags.include_folders.push(folder),
                "-iquote" => flags.quote_folders.push(folder),
                // Clang reports no references in system headers.
                "-isystem" if mounts.project_path(&folder).is_some() => system_folders_in_project.push(folder),
                // Clang's driver would swap the header for a precompiled one that lies beside it.
                "-include" => flags.settings.extend(["-Xclang", option, "-Xclang", value].map(String::from)),
                _ => flags.settings.extend([option.trim_end_matches('='), value].map(String::from)),
            }
        }

        flags.include_folders.extend(system_folders_in_project);
        if let Some(target) = target {
            // For a GPU, clang would run a program to learn what is native.
            flags.settings.retain(|word| !lists("-march=native -mcpu=native", word));
            flags.settings.push(format!("--target={target}"));
        }
        flags.language = language.or_else(|| language_of(file, compiler))?.to_owned();
        lists("c c++ objective-c objective-c++", &flags.language).then_some(flags)
    }

    /// All but the language and the file.
    pub fn arguments(&self) -> Vec<String> {
        let quoted = self.quote_folders.iter().map(|folder| ("-iquote", folder));
        let folders = quoted.chain(self.include_folders.iter().map(|folder| ("-I", folder)));
        let folders = folders.flat_map(|(option, folder)| [option.to_owned(), folder.display().to_string()]);
        folders.chain(self.settings.iter().cloned()).collect()
    }

    /// What the settings give to any of these options.
    pub fn values_of(&self, options: &[&str]) -> impl Iterator<Item = &str> {
        let words = self.settings.iter().map(String::as_str).filter(|word| !lists(FORWARDERS, word));
        words.clone().zip(words.skip(1)).filter(|(option, _)| options.contains(option)).map(|(_, value)| value)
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

fn option_with_value<'a>(word: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Option<(&'static str, &'a str)> {
    let (option, joined) = WITH_VALUE.split(' ').find_map(|option| Some((option, word.strip_prefix(option)?)))?;
    let value = if joined.is_empty() && !option.ends_with('=') { rest.next()? } else { joined };
    // No value may pass for an option or a response file. This also turns away `-include-pch`.
    (!value.is_empty() && !value.starts_with(['-', '@'])).then_some((option, value))
}

fn is_allowed_alone(word: &str) -> bool {
    let is_feature = |prefix, table| {
        word.strip_prefix(prefix).is_some_and(|name: &str| lists(table, name.strip_prefix("no-").unwrap_or(name)))
    };
    lists(SWITCHES, word)
        || is_feature("-f", LANGUAGE_FEATURES)
        || is_feature("-m", PROCESSOR_FEATURES)
        || WITH_WORD.split(' ').any(|option| word.strip_prefix(option).is_some_and(is_plain_word))
}

fn is_plain_word(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
}

/// The compiler comes after any wrappers, such as `ccache`, and before the first option.
fn compiler_name(words: &[String]) -> &str {
    let programs = words.iter().take_while(|word| !word.starts_with('-'));
    let mut names = programs.filter_map(|word| Path::new(word).file_name()?.to_str());
    names.find(|name| ["gcc", "clang", "++"].iter().any(|mark| name.contains(mark))).unwrap_or_default()
}

/// A cross compiler is named like `aarch64-linux-gnu-gcc-12`.
fn target_in_name(compiler: &str) -> Option<&str> {
    const PROCESSORS: &str = "aarch64 arm avr i386 i686 loongarch mips powerpc riscv s390x sparc wasm x86_64";
    let target = &compiler[..["-gcc", "-g++", "-c++", "-clang"].iter().find_map(|tool| compiler.find(tool))?];
    (is_plain_word(target) && PROCESSORS.split(' ').any(|processor| target.starts_with(processor))).then_some(target)
}

fn language_of(file: &Path, compiler: &str) -> Option<&'static str> {
    match file.extension()?.to_str()? {
        "c" | "h" if !compiler.contains("++") => Some("c"),
        "c" | "h" | "C" | "cc" | "cp" | "cpp" | "CPP" | "cxx" | "c++" | "hh" | "hpp" | "hxx" => Some("c++"),
        "m" => Some("objective-c"),
        "mm" | "M" => Some("objective-c++"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(command: &str, file: &str) -> Option<String> {
        let words: Vec<_> = command.split_whitespace().map(String::from).collect();
        let flags = Flags::from_command(&words, PathBuf::new(), Path::new(file), &Mounts::new(&[]))?;
        Some([vec![flags.language.clone()], flags.arguments()].concat().join(" "))
    }

    #[test]
    fn what_changes_the_meaning_is_kept() {
        for (command, expected) in [
            (
                "ccache g++ -DA=1 -U B -Iinc -std=gnu++17 -fno-rtti -Wall",
                "c++ -I inc -D A=1 -U B -std=gnu++17 -fno-rtti",
            ),
            ("cc -Wp,-DA,-MD,deps -fconserve-stack -mavx2 --sysroot=root", "c -D A -mavx2 --sysroot root"),
            ("arm-none-eabi-gcc-12 -mcpu=native", "c --target=arm-none-eabi"),
            ("cc -x c++-header -Xclang -include -Xclang all.h", "c++ -Xclang -include -Xclang all.h"),
        ] {
            assert_eq!(kept(command, "a.c").as_deref(), Some(expected));
        }
    }

    #[test]
    fn nothing_else_is() {
        let command = "cc -fplugin=p.so -fpass-plugin=p.so -Xclang -load -Xclang p.so --config=c.cfg -B tools -o a.o \
            -MD -MF a.d -MJ a.json -fmodules -fmodules-cache-path=cache --serialize-diagnostics a.dia -ftime-trace \
            -include-pch a.pch -save-temps -mllvm -stats -wrapper gdb -include -load -D @more -std=../x -I";
        assert_eq!(kept(command, "a.c").as_deref(), Some("c"));
    }

    #[test]
    fn other_languages_are_no_units() {
        assert_eq!(kept("cc", "start.S"), None);
        assert_eq!(kept("cc -x assembler-with-cpp", "a.c"), None);
    }
}
