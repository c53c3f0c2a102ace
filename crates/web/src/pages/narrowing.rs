//! The form above an answer that narrows or widens it.

use askama::Template;
use symtrail_protocol::{NavigationOptions, Occurrence, Question};

use super::Link;
use super::questions::suits;
use crate::request::Request;

/// The parameters that the form has a field for, and those that are about the last answer alone.
const REPLACED: [&str; 7] = ["within", "no_tests", "direct", "depth", "arch", "all", "list"];

#[derive(Template)]
#[template(path = "narrowing.html")]
pub struct Narrowing {
    kept: Vec<(String, String)>,
    options: NavigationOptions,
    /// All uses, reads and writes, each with whether it is shown.
    accesses: Vec<(Link, bool)>,
    has_calls: bool,
    has_levels: bool,
    has_alternatives: bool,
}

impl Narrowing {
    /// `link` gives the address of another question about the same target.
    pub fn new(
        request: &Request,
        question: Question,
        options: NavigationOptions,
        results: &[Occurrence],
        link: &dyn Fn(&str) -> String,
    ) -> Narrowing {
        let is_of_value = question == Question::Writers
            || options.reads
            || results.iter().any(|found| suits(Question::Writers, found.symbol.kind));
        let (all, writes) = (link(Question::Refs.word()), link(Question::Writers.word()));
        let accesses = [
            ("All uses", all.clone(), question == Question::Refs && !options.reads),
            ("Reads", all + "&reads=true", question == Question::Refs && options.reads),
            ("Writes", writes, question == Question::Writers),
        ];
        let has_accesses = is_of_value && matches!(question, Question::Refs | Question::Writers);
        let accesses = accesses.into_iter().filter(|_| has_accesses);
        let kept = request.parameters().filter(|(name, _)| !REPLACED.contains(name)).chain([("list", "true")]);
        let has_calls = matches!(question, Question::Callers | Question::Callees);
        Narrowing {
            kept: kept.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            accesses: accesses.map(|(text, href, is_shown)| (Link { text: text.to_owned(), href }, is_shown)).collect(),
            has_calls,
            has_levels: has_calls || matches!(question, Question::Includers | Question::Derived),
            has_alternatives: options.arch.is_some()
                || matches!(question, Question::Def | Question::Decls | Question::Callees),
            options,
        }
    }
}
