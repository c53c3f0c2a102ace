//! What a word on a RUN line names: a tool, a flag, a pass, or something of a back end.

use std::ops::Range;

use symtrail_frontend::{Resolution, Site};

use super::options::OptionSearch;
use super::registrations::Registry;
use super::{Source, exactly};
use crate::llvm::lit::{Run, RunArgument, with_flags};
use crate::llvm::trail::{Flag, Sort};

/// Flags whose values are passes of the legacy pass manager, which is the one that runs back ends.
const LEGACY_PASS_FLAGS: [&str; 7] =
    ["run-pass", "start-before", "start-after", "stop-before", "stop-after", "print-before", "print-after"];

/// Commands that only run the one after them.
const WRAPPERS: [&str; 6] = ["not", "env", "%if", "%else", "%{", "("];

impl Source<'_> {
    pub(super) fn resolve_argument(&self, run: &Run, word: Range<usize>) -> Resolution {
        let spelling = &self.text()[word.clone()];
        let holds_word = |argument: &RunArgument| argument.range().contains(&word.start);
        let found =
            run.commands().find_map(|command| Some((command, with_flags(command).find(|it| holds_word(&it.0))?)));
        let Some((command, (argument, owner))) = found else { return exactly(Vec::new()) };
        let targets = self.targets_of_runs([run].into_iter());
        let tool = tool_of(command);
        let registered = |registries: &[Registry]| {
            let search = OptionSearch { session: self.session, origin: self.document, tool, targets: &targets };
            search.find(spelling, registries)
        };
        let sites = match (owner, argument.flag()) {
            (Some("mattr" | "target-feature"), _) if argument.is_joined || !argument.text.starts_with("--") => {
                return self.follow_in(&targets, Sort::Feature, spelling);
            }
            (_, Some(_)) => {
                let written = self.text()[word.start..].split_ascii_whitespace().next().unwrap_or_default();
                let flag = Flag { origin: self.document, tool, written, word: spelling.len() };
                let has_level = spelling.len() == 2 && spelling.ends_with(|last: char| last.is_ascii_digit());
                if let Some(option) =
                    flag.option(self.session).or_else(|| has_level.then(|| flag.joined_option(self.session))?)
                {
                    return option;
                }
                // The values of an option that has no name of its own are flags.
                let kinds: [&[Registry]; 2] =
                    [&[Registry::Option, Registry::LegacyPass, Registry::Pass], &[Registry::Choice]];
                let sites = kinds.into_iter().map(registered).find(|sites| !sites.is_empty());
                sites.or_else(|| Some(flag.joined_option(self.session)?.sites)).unwrap_or_default()
            }
            (Some(flag), _) if self.architecture(flag, spelling).is_some() => {
                Vec::from_iter(self.architecture(flag, spelling).map(|architecture| architecture.site))
            }
            (Some("mcpu" | "mtune" | "march" | "target-cpu" | "tune-cpu" | "offload-arch"), _) => {
                return self.follow_in(&targets, Sort::Cpu, spelling);
            }
            (Some("debug-only"), _) => registered(&[Registry::DebugType]),
            (Some(flag), _) if LEGACY_PASS_FLAGS.contains(&flag) => registered(&[Registry::LegacyPass, Registry::Pass]),
            (Some(flag), _) if flag == "p" || flag.contains("passes") || flag.contains("pipeline") => {
                registered(&[Registry::Pass, Registry::LegacyPass])
            }
            _ if spelling == tool => self.tool_sites(tool),
            (Some(_), _) if argument.is_joined => registered(&[Registry::Choice]),
            _ => Vec::new(),
        };
        exactly(sites)
    }

    fn tool_sites(&self, tool: &str) -> Vec<Site> {
        let files = self.session.project.files_ending_with(format!("{tool}/{tool}.cpp").as_bytes());
        files.into_iter().map(Site::file).collect()
    }
}

/// The program that a command runs: `clang` for `not %clang_cc1`.
fn tool_of<'a>(command: &[RunArgument<'a>]) -> &'a str {
    let is_program = |index: &usize| {
        let argument = &command[*index];
        let is_condition = *index > 0 && command[index - 1].text == "%if";
        let is_setting = argument.is_joined || command.get(index + 1).is_some_and(|next| next.is_joined);
        !is_condition && !is_setting && argument.flag().is_none() && !WRAPPERS.contains(&argument.text)
    };
    let name = (0..command.len()).find(is_program).map_or("", |index| command[index].text);
    name.strip_prefix('%').map_or(name, |substitution| substitution.split('_').next().unwrap_or_default())
}
