//! Choosing a language from a file's name and its first lines.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Language::{self, *};
use crate::sniff;

/// Long enough for `dockerfile`.
const MAX_EXTENSION: usize = 12;

/// Suffixes of templates and copies, which have the language of the name before them.
const WRAPPERS: [&[u8]; 6] = [b"in", b"tmpl", b"template", b"orig", b"bak", b"cmake"];

pub(crate) fn detect(path: &[u8], text: &str) -> Language {
    let name = unwrapped(file_name(path));
    if let Some(language) = by_name(name) {
        return language;
    }
    let extension = extension(name);
    let is = |wanted: &str| extension.eq_ignore_ascii_case(wanted.as_bytes());
    if is("h") {
        return sniff::header(text);
    }
    if is("inc") || is("def") {
        return by_stem(name).unwrap_or_else(|| sniff::fragment(text));
    }
    match by_extension(extension) {
        Some(C) if extension == b"C" => Cpp,
        // `libfoo.so.1` and `linux-5.4` are not manual pages, and most `.d` files list a build's dependencies.
        Some(Troff) if !text.starts_with(['.', '\'']) => by_content(name, text),
        Some(D) if text.lines().next().is_some_and(|line| line.contains(".o:")) => Make,
        // `Makefile.sh` is a script, but `Makefile.ppc` and `Kconfig.i` are not what their endings say.
        Some(language) if matches!(language, Shell | Python | Markdown | ReStructuredText | Cpp | C) => language,
        found => by_stem(name).or(found).unwrap_or_else(|| by_content(name, text)),
    }
}

pub(crate) fn by_extension(extension: &[u8]) -> Option<Language> {
    static TABLE: LazyLock<HashMap<&[u8], Language>> = LazyLock::new(|| {
        let rows = |&language: &Language| language.extensions().map(move |extension| (extension.as_bytes(), language));
        Language::ALL.iter().flat_map(rows).collect()
    });
    let mut buffer = [0; MAX_EXTENSION];
    let lower = buffer.get_mut(..extension.len())?;
    lower.copy_from_slice(extension);
    lower.make_ascii_lowercase();
    TABLE.get(&*lower).copied()
}

pub(crate) fn file_name(path: &[u8]) -> &[u8] {
    memchr::memrchr(b'/', path).map_or(path, |slash| &path[slash + 1..])
}

pub(crate) fn extension(name: &[u8]) -> &[u8] {
    memchr::memrchr(b'.', name).map_or(&[], |dot| &name[dot + 1..])
}

pub(crate) fn stem(name: &[u8]) -> &[u8] {
    &name[..memchr::memrchr(b'.', name).unwrap_or(name.len())]
}

/// `config.h.in` is a header, and so is `config.h.cmake`.
fn unwrapped(name: &[u8]) -> &[u8] {
    match extension(name) {
        b"cmake" if extension(stem(name)) != b"h" => name,
        suffix if WRAPPERS.contains(&suffix) => stem(name),
        _ => name,
    }
}

fn by_name(name: &[u8]) -> Option<Language> {
    Some(match name {
        _ if name.eq_ignore_ascii_case(b"CMakeLists.txt") => CMake,
        b"BUILD" | b"WORKSPACE" | b"BUCK" => Bazel,
        b"Gemfile" | b"Rakefile" | b"Podfile" | b"Vagrantfile" | b"Brewfile" => Ruby,
        b"SConstruct" | b"SConscript" | b"lit.cfg" | b"lit.local.cfg" | b"lit.site.cfg" => Python,
        b".bashrc" | b".bash_profile" | b".profile" | b".zshrc" | b"PKGBUILD" => Shell,
        b".clang-format" | b".clang-tidy" | b".clangd" => Yaml,
        b".editorconfig" | b".gitconfig" | b".gitmodules" => Ini,
        b"Cargo.lock" | b"Pipfile" => Toml,
        b"Jenkinsfile" => Groovy,
        _ => return None,
    })
}

/// Names that take any ending, as `Makefile.build` does.
fn by_stem(name: &[u8]) -> Option<Language> {
    const STEMS: [(&str, Language); 5] =
        [("makefile", Make), ("gnumakefile", Make), ("kbuild", Make), ("kconfig", Kconfig), ("dockerfile", Dockerfile)];
    let first = name.split(|&byte| byte == b'.').next()?;
    STEMS.iter().find(|(stem, _)| first.eq_ignore_ascii_case(stem.as_bytes())).map(|&(_, language)| language)
}

fn by_content(name: &[u8], text: &str) -> Language {
    let text = text.trim_start_matches('\u{FEFF}');
    if let Some(command) = text.strip_prefix("#!") {
        by_interpreter(sniff::head(command).lines().next().unwrap_or_default())
    } else if text.starts_with("<?xml") {
        Xml
    } else if text.starts_with("<?php") {
        Php
    } else if name.contains(&b'.') {
        Plain
    } else {
        sniff::bare_header(text)
    }
}

fn by_interpreter(command: &str) -> Language {
    let mut programs = command.split_whitespace().map(|word| word.rsplit('/').next().unwrap_or(word));
    let program = programs.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='));
    match program.unwrap_or_default().trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.') {
        "sh" | "bash" | "dash" | "ash" | "ksh" | "zsh" | "csh" | "tcsh" | "bats" => Shell,
        "python" | "pypy" => Python,
        "node" | "nodejs" | "bun" => JavaScript,
        "deno" | "ts-node" | "tsx" => TypeScript,
        "ruby" => Ruby,
        "perl" => Perl,
        "php" => Php,
        "lua" | "luajit" => Lua,
        "make" => Make,
        "awk" | "gawk" | "mawk" => Awk,
        "tclsh" | "wish" | "expect" => Tcl,
        "pwsh" => PowerShell,
        "Rscript" => R,
        "escript" => Erlang,
        _ => Plain,
    }
}
