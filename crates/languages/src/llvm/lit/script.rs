//! RUN lines: their continuations, their arguments, and what they tell FileCheck.

use std::collections::HashMap;
use std::ops::Range;

use symtrail_lang::bytes::{byte_at, byte_before, is_blank, line_end, run_end};

use super::shape::Head;

/// How many arguments substitutions may add to one RUN line, so that one defined by itself ends.
const MAX_SUBSTITUTED: usize = 512;

/// One RUN line with its continuations.
#[derive(Clone, Debug, Default)]
pub struct Run<'a> {
    /// The bytes of each line, from `RUN` to its end.
    pub lines: Vec<Range<usize>>,
    /// With what `DEFINE:` lines substitute, so some may lie outside `lines`.
    pub arguments: Vec<RunArgument<'a>>,
    /// The calls of FileCheck among its commands.
    pub checkers: Vec<Checker<'a>>,
}

/// A piece of a command. `--flag=a,b` has three, and quotes are dropped.
#[derive(Clone, Copy, Debug)]
pub struct RunArgument<'a> {
    /// The argument as it is written.
    pub text: &'a str,
    /// Its offset in the file.
    pub start: usize,
    /// Whether `=` or `,` joins it to the one before.
    pub is_joined: bool,
}

/// One call of FileCheck.
#[derive(Clone, Debug, Default)]
pub struct Checker<'a> {
    /// The check prefixes that this call enables.
    pub prefixes: Vec<Prefix<'a>>,
    /// The names that `-D` defines.
    pub variables: Vec<Range<usize>>,
    /// Whether a label ends the variables before it.
    pub has_scopes: bool,
}

/// A check prefix that a RUN line enables.
#[derive(Clone, Debug)]
pub struct Prefix<'a> {
    /// The prefix, or the part of it that is known.
    pub name: &'a str,
    /// Where it is spelled; for the default prefix, the name of the command.
    pub place: Range<usize>,
    /// Whether `name` is only how it starts, the rest being up to a substitution that the file does not define.
    pub is_partial: bool,
}

/// The RUN lines of `text`, in order.
pub(super) fn runs(text: &str) -> Vec<Run<'_>> {
    let mut substitutions: HashMap<&str, Vec<RunArgument>> = HashMap::new();
    let mut runs = Vec::new();
    let mut heads = keyword_heads(text).into_iter().peekable();
    while let Some(first) = heads.next() {
        let (mut run, mut head, mut is_mid_list) = (Run::default(), Some((first.start, first.colon)), false);
        while let Some((start, colon)) = head {
            let end = line_end(text.as_bytes(), colon);
            let continued = text[..end].trim_end_matches([' ', '\t']).strip_suffix('\\');
            run.lines.push(start..end);
            let count = run.arguments.len();
            split(continued.unwrap_or(&text[..end]), colon + 1, &mut run.arguments);
            if let Some(first) = run.arguments.get_mut(count) {
                first.is_joined = is_mid_list;
            }
            is_mid_list = continued.is_some_and(|line| line.ends_with([',', '=']));
            head = heads.next_if(|next| continued.is_some() && next.word == first.word).map(|it| (it.start, it.colon));
        }
        if first.word == "RUN" {
            run.arguments = substitute(run.arguments, &substitutions);
            run.checkers = run.commands().filter_map(Checker::of).collect();
            runs.push(run);
        } else if let [name, value @ ..] = &run.arguments[..] {
            substitutions.insert(name.text, value.to_vec());
        }
    }
    runs
}

fn keyword_heads(text: &str) -> Vec<Head<'_>> {
    let find = |keyword: &'static str| {
        let colons = memchr::memmem::find_iter(text.as_bytes(), keyword).map(|start| start + keyword.len() - 1);
        let heads = colons.filter_map(|colon| Head::before(text, colon));
        heads.filter(|head| matches!(head.word, "RUN" | "DEFINE" | "REDEFINE") && head.is_first(text))
    };
    let mut heads: Vec<Head> = find("RUN:").collect();
    if !heads.is_empty() {
        heads.extend(find("DEFINE:"));
        heads.sort_by_key(|head| head.start);
    }
    heads
}

fn split<'a>(line: &'a str, mut at: usize, arguments: &mut Vec<RunArgument<'a>>) {
    let bytes = line.as_bytes();
    let is_gap = |byte| is_blank(byte) || b"=,\"'".contains(&byte);
    // Not the `&` of `2>&1`, nor the `;` of `unroll<O2;partial>`.
    let is_operator = |at: usize| match bytes[at] {
        b'|' => true,
        b'&' => byte_before(bytes, at) != b'>',
        b';' => byte_at(bytes, at + 1).is_ascii_whitespace(),
        _ => false,
    };
    loop {
        let start = run_end(bytes, at, is_gap);
        if start == bytes.len() {
            return;
        }
        let is_joined = b"=,".contains(&byte_at(bytes, at)) || byte_before(bytes, start) == b',';
        let ends_argument = |&at: &usize| is_gap(bytes[at]) || is_operator(at) != is_operator(start);
        at = (start + 1..bytes.len()).find(ends_argument).unwrap_or(bytes.len());
        arguments.push(RunArgument { text: &line[start..at], start, is_joined });
    }
}

fn substitute<'a>(
    mut pending: Vec<RunArgument<'a>>,
    defined: &HashMap<&str, Vec<RunArgument<'a>>>,
) -> Vec<RunArgument<'a>> {
    let (mut done, mut added) = (Vec::with_capacity(pending.len()), 0);
    pending.reverse();
    while let Some(argument) = pending.pop() {
        let Some(value) = defined.get(argument.text).filter(|value| added + value.len() < MAX_SUBSTITUTED) else {
            done.push(argument);
            continue;
        };
        added += value.len();
        pending.extend(value.iter().skip(1).rev());
        pending.extend(value.first().map(|&first| RunArgument { is_joined: argument.is_joined, ..first }));
    }
    done
}

impl<'a> Run<'a> {
    /// The commands that pipes and `&&` join.
    pub fn commands(&self) -> impl Iterator<Item = &[RunArgument<'a>]> {
        self.arguments.split(|argument| matches!(argument.text, "|" | "||" | "|&" | "&&" | ";"))
    }

    /// The prefixes that it gives to FileCheck.
    pub fn prefixes(&self) -> impl Iterator<Item = &Prefix<'a>> {
        self.checkers.iter().flat_map(|checker| &checker.prefixes)
    }

    /// Whether it runs the checks that have this prefix.
    pub fn enables(&self, prefix: &str) -> bool {
        self.prefixes().any(|enabled| enabled.matches(prefix))
    }
}

impl<'a> RunArgument<'a> {
    /// Its bytes in the file.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The name of the flag that it is, without dashes.
    pub fn flag(&self) -> Option<&'a str> {
        self.text.strip_prefix('-').filter(|_| !self.is_joined).map(|name| name.trim_start_matches('-'))
    }
}

/// Each argument of `command`, with the flag that it may be a value of: one that it follows or is joined to.
pub fn with_flags<'a>(command: &[RunArgument<'a>]) -> impl Iterator<Item = (RunArgument<'a>, Option<&'a str>)> {
    let (mut owner, mut last_flag) = (None, None);
    command.iter().map(move |argument| {
        if !argument.is_joined || last_flag.is_some() {
            owner = last_flag;
        }
        last_flag = argument.flag();
        (*argument, owner)
    })
}

impl<'a> Checker<'a> {
    /// Whether this call runs the checks with that prefix.
    pub fn enables(&self, prefix: &str) -> bool {
        self.prefixes.iter().any(|enabled| enabled.matches(prefix))
    }

    fn of(command: &[RunArgument<'a>]) -> Option<Self> {
        let mut checker = Checker::default();
        let mut default = None;
        for (argument, owner) in with_flags(command) {
            if let Some(flag) = argument.flag() {
                checker.has_scopes |= flag == "enable-var-scope";
                let name = flag.strip_prefix('D').filter(|_| default.is_some()).map(|it| it.trim_start_matches('#'));
                checker.variables.extend(name.map(|name| argument.range().end - name.len()..argument.range().end));
            } else if let Some("check-prefix" | "check-prefixes") = owner {
                let name = argument.text.split(['%', '$', ')', '`']).next().unwrap_or_default();
                let is_partial = argument.text[name.len()..].starts_with(['%', '$']);
                checker.prefixes.push(Prefix { name, place: argument.start..argument.start + name.len(), is_partial });
            } else if owner.is_some_and(|flag| flag.starts_with("D#%")) && argument.is_joined {
                // The name in `-D#%x,NAME=1`.
                checker.variables.push(argument.range());
            } else if default.is_none() {
                default = default_prefix(&argument);
            }
        }
        if checker.prefixes.is_empty() {
            checker.prefixes.push(default?);
        }
        Some(checker)
    }
}

/// What a command enables by itself, if it is FileCheck or a wrapper that may add prefixes of its own.
fn default_prefix<'a>(command: &RunArgument) -> Option<Prefix<'a>> {
    let name = command.text.rsplit('/').next().unwrap_or_default();
    let is_wrapper = name.starts_with('%') && name.contains("check");
    let is_filecheck = name.trim_start_matches('%').eq_ignore_ascii_case("FileCheck") || name.starts_with("FileCheck-");
    (is_filecheck || is_wrapper).then(|| Prefix { name: "CHECK", place: command.range(), is_partial: !is_filecheck })
}

impl Prefix<'_> {
    /// Whether a check with `prefix` is one of its own.
    pub fn matches(&self, prefix: &str) -> bool {
        if self.is_partial { prefix.starts_with(self.name) } else { prefix == self.name }
    }
}
