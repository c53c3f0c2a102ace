//! One table for each language. To add one, write its module and name it in [`grammar`].

mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod lua;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;

use symtrail_lang::Language;

use super::rule::Action::*;
use super::rule::{Reach, Rule, on};
use super::table::Grammar;
use crate::{ImportKind, Kind};

pub(super) fn grammar(language: Language, path: &[u8]) -> Option<&'static Grammar> {
    Some(match language {
        Language::CSharp => &csharp::GRAMMAR,
        Language::Go => &go::GRAMMAR,
        Language::Java => &java::GRAMMAR,
        Language::JavaScript => &javascript::JAVASCRIPT,
        Language::Kotlin => &kotlin::GRAMMAR,
        Language::Lua => &lua::GRAMMAR,
        Language::Php => &php::GRAMMAR,
        Language::Python => &python::GRAMMAR,
        Language::Ruby => &ruby::GRAMMAR,
        Language::Rust => &rust::GRAMMAR,
        Language::Shell => &shell::GRAMMAR,
        Language::TypeScript if path.ends_with(b".tsx") => &javascript::TSX,
        Language::TypeScript => &javascript::TYPESCRIPT,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A misspelled name, or one that a new release of a grammar has dropped, would only make its rule idle.
    #[test]
    fn rules_use_only_names_that_their_grammar_has() {
        // JavaScript shares rules with TypeScript, and lacks some of the fields in them.
        for &language in Language::ALL.iter().filter(|&&language| language != Language::JavaScript) {
            for grammar in [&b"a"[..], b"a.tsx"].into_iter().filter_map(|path| grammar(language, path)) {
                assert_eq!(grammar.compile().1, [""; 0], "{language:?}");
            }
        }
    }
}
