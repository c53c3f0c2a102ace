use std::collections::BTreeSet;
use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::figures::{count, counted};
use symtrail_protocol::{
    Column, Error, FindPaths, LineMatch, ListDefinitions, Navigate, NavigateFirst, Navigation, NavigationOptions,
    Occurrence, Open, PathContent, Position, Precision, Question, Result, Role, SuggestionKind, Target, TargetFile,
    name_parts, scope_separator,
};

use super::Tool;
use super::matches::{clipped, remarked_row, respelled};
use super::read::numbered;
use crate::page::Page;
use crate::scope::CallScope;

/// With no more definitions than this, each is shown with this many of its lines.
const MAX_BODIES: usize = 3;
const BODY_LINES: usize = 40;

/// Few rows are shorter, so asking for a page of such rows is mostly enough.
const USUAL_ROW_BYTES: usize = 40;

const PRECISIONS: [(Precision, &str); 3] = [
    (Precision::Compiler, "a compiler said so"),
    (Precision::Scope, "settled by the language's rules"),
    (Precision::Name, "only the spelling is the same"),
];

/// The definition of `target` with its first lines, by the language's rules. A target is Name, Class::name or
/// PATH:LINE:NAME. Follows LLVM, Kconfig and device-tree names too.
#[derive(Deserialize, JsonSchema)]
pub struct Def {
    /// Name, Class::name, or for one use of it PATH:LINE:NAME or PATH:LINE:COLUMN.
    target: String,
    /// The architecture whose definitions come first.
    arch: Option<String>,
}

/// Uses of `target`, without comments and namesakes, or its `relation`. `within` is a path or glob.
#[derive(Deserialize, JsonSchema)]
pub struct Refs {
    /// Name, Class::name, or for one symbol exactly PATH:LINE:NAME or PATH:LINE:COLUMN.
    target: String,
    /// List only what lies in this file or folder, or in what this glob matches.
    within: Option<String>,
    /// List instead what stands in this relation to it.
    relation: Option<Relation>,
    #[serde(default)]
    no_tests: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Relation {
    Decls,
    Derived,
    Overrides,
    Type,
    Writers,
    Includers,
}

/// Calls of `target`, also through pointers and virtuals. `callees`: what it calls. `from`: the call chains to it.
#[derive(Deserialize, JsonSchema)]
pub struct Callers {
    /// Name, Class::name, or for one function exactly PATH:LINE:NAME or PATH:LINE:COLUMN.
    target: String,
    /// List only what lies in this file or folder, or in what this glob matches.
    within: Option<String>,
    /// List instead the functions that it calls.
    #[serde(default)]
    callees: bool,
    /// List instead the shortest chains of calls from this function to it.
    from: Option<String>,
    /// How many levels to list, or how many calls a chain may have.
    depth: Option<usize>,
    /// Leave out indirect calls.
    #[serde(default)]
    direct: bool,
    #[serde(default)]
    no_tests: bool,
}

impl Tool for Def {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let options = NavigationOptions { arch: self.arch.clone(), ..Default::default() };
        navigate(Question::Def, &self.target, options, scope, page)
    }
}

impl Tool for Refs {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let question = match self.relation {
            None => Question::Refs,
            Some(Relation::Decls) => Question::Decls,
            Some(Relation::Derived) => Question::Derived,
            Some(Relation::Overrides) => Question::Overrides,
            Some(Relation::Type) => Question::Type,
            Some(Relation::Writers) => Question::Writers,
            Some(Relation::Includers) => Question::Includers,
        };
        let within = Vec::from_iter(self.within.clone());
        navigate(
            question,
            &self.target,
            NavigationOptions { within, no_tests: self.no_tests, ..Default::default() },
            scope,
            page,
        )
    }
}

impl Tool for Callers {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let (Callers { depth, direct, no_tests, .. }, within) = (self, Vec::from_iter(self.within.clone()));
        let options =
            NavigationOptions { within, no_tests: *no_tests, direct: *direct, depth: *depth, ..Default::default() };
        let Some(from) = &self.from else {
            return navigate(
                if self.callees { Question::Callees } else { Question::Callers },
                &self.target,
                options,
                scope,
                page,
            );
        };
        let (from, to) = (parse_target(from, scope)?, parse_target(&self.target, scope)?);
        let paths = scope.limited().ask(FindPaths { from, to, projects: scope.projects.clone(), options })?;
        let (chains, calls) = (paths.chains.len(), paths.chains.first().map_or(0, |chain| chain.calls.len()));
        let Navigation { subject, results, notes, incomplete, .. } = paths.into_rows();
        let found = if chains == 0 {
            "nothing found".to_owned()
        } else {
            format!("{} of {}", counted(chains, "chain"), counted(calls, "call"))
        };
        (page.summary, page.notes, page.incomplete) = (format!("path {subject}: {found}."), notes, incomplete);
        results.iter().for_each(|found| write_row(found, scope, page));
        Ok(())
    }
}

fn navigate(
    question: Question,
    written: &str,
    mut options: NavigationOptions,
    scope: &CallScope,
    page: &mut Page,
) -> Result<()> {
    // A path is applied here, so that the answer can say how much lies outside it.
    let path = options.within.pop_if(|within| options.depth.is_none() && !within.contains(['*', '?', '[', '!']));
    let within = path.map(|path| scope.locate(&path)).transpose()?;
    let target = parse_target(written, scope)?;
    let own = target.file().and_then(TargetFile::location).or(within.as_ref());
    let projects = own.map_or(&scope.projects[..], |own| std::slice::from_ref(&own.project));
    let is_name = matches!(target, Target::Name(_));
    let request = Navigate { options, ..Navigate::new(question, target.clone(), projects.to_vec()) };
    let Navigation { subject, mut results, notes, incomplete, first_unknown, .. } = match within {
        Some(_) => scope.limited().ask(request)?,
        None => enough_for(page, request, scope)?,
    };
    let everywhere = results.len();
    if let Some(within) = &within {
        results.retain(|found| found.project == within.project && within.overlaps(&found.path));
    }
    let summary = summary(question, &subject, &results, incomplete.is_empty() && first_unknown.is_none());
    (page.summary, page.notes, page.incomplete) = (summary, notes, incomplete);
    if results.len() < everywhere {
        page.note(format!("{} more outside `within`", count(everywhere - results.len())));
    } else if results.is_empty() {
        let name = name_parts(&subject).next_back().unwrap_or_default();
        page.note(format!("`search` for refs:{name} goes by spelling alone"));
        page.notes.extend(respelled(scope, SuggestionKind::Definition, name, projects)?);
    }
    let definitions = results.iter().filter(|found| found.symbol.role == Role::Definition && found.is_doubtful());
    let lists_namesakes = matches!(question, Question::Def | Question::Refs);
    if lists_namesakes && is_name && definitions.count() > 1 {
        page.note("several things have this name; for one of them, ask for Scope::name or PATH:LINE:NAME");
        if question == Question::Def {
            page.prefer_short();
        }
    }

    for found in &results {
        if page.is_full() {
            break;
        }
        write_row(found, scope, page);
        if question == Question::Def && results.len() <= MAX_BODIES {
            write_body(found, scope, page)?;
        }
    }
    Ok(())
}

/// In a tree, each level below the first is marked with a `>`.
fn write_row(found: &Occurrence, scope: &CallScope, page: &mut Page) {
    page.heading(&scope.show(&found.project, &found.path));
    let (level, (_, text)) =
        (">".repeat(found.depth.map_or(0, |depth| depth as usize - 1)), clipped(found.line.clone()));
    page.row(&remarked_row(&format!("{level}{}:{}", found.line.number, found.line.column), &text, &found.remark()));
}

/// The start of an answer, to beyond the end of `page`.
fn enough_for(page: &Page, request: Navigate, scope: &CallScope) -> Result<Navigation> {
    let (client, mut enough) = (scope.limited(), page.rows_before() + page.room() / USUAL_ROW_BYTES);
    loop {
        let navigation = client.ask(NavigateFirst { request: request.clone(), enough, patience: None })?;
        let rest = navigation.results.iter().skip(page.rows_before());
        let bytes: usize = rest.map(|found| clipped(found.line.clone()).1.trim().len() + 1).sum();
        if !navigation.has_more() || bytes > page.room() {
            return Ok(navigation);
        }
        enough = 2 * enough.max(navigation.results.len());
    }
}

/// Besides the engine's forms, `PATH:NAME` is what that file defines under the name.
fn parse_target(written: &str, scope: &CallScope) -> Result<Target> {
    let target = Target::parse(written, |path| scope.locate_target(path))?;
    let in_file =
        written.trim().split_once(':').filter(|(path, name)| path.contains(['/', '.']) && !name.starts_with(':'));
    let (Target::Name(_), Some((path, name))) = (&target, in_file) else { return Ok(target) };
    let (file, mut lines) = (scope.locate_target(path)?, Vec::new());
    let _ = scope.limited().stream(
        ListDefinitions { place: file.clone(), projects: scope.projects.clone() },
        |definitions| {
            let is_meant = |Occurrence { symbol, language, .. }: &Occurrence| {
                let separator = scope_separator(*language);
                format!("{separator}{}{separator}{}", symbol.scope, symbol.name)
                    .ends_with(&format!("{separator}{name}"))
            };
            lines.extend(definitions.into_iter().filter(is_meant).map(|found| found.line));
            ControlFlow::Break(())
        },
    )?;
    let [line] = &lines[..] else {
        let numbers: String = lines.iter().map(|line| format!(", on line {}", line.number)).collect();
        let times = counted(lines.len(), "time");
        return Err(Error::Invalid(format!("{path} defines `{name}` {times}{numbers}; write PATH:LINE:NAME")));
    };
    Ok(Target::Position(Position { file, line: line.number as usize, column: Column::Number(line.column) }))
}

fn summary(question: Question, subject: &str, results: &[Occurrence], is_whole: bool) -> String {
    let asked = format!("{} {subject}", question.word());
    if results.is_empty() {
        return format!("{asked}: nothing found.");
    }
    let files: BTreeSet<_> = results.iter().map(|found| (&found.project, &found.path)).collect();
    let precisions = PRECISIONS.iter().filter_map(|(precision, meaning)| {
        let word = precision.word();
        let number = results.iter().filter(|found| found.symbol.precision == *precision).count();
        (number > 0).then(|| format!("{} `{word}` ({meaning})", count(number)))
    });
    let (rows, files) = (counted(results.len(), "result"), counted(files.len(), "file"));
    let bound = if is_whole { "" } else { "at least " };
    format!("{asked}: {bound}{rows} in {files}, best first. Precision: {}.", precisions.collect::<Vec<_>>().join(", "))
}

/// The lines of a definition that follow its name's. They save the agent a call.
fn write_body(found: &Occurrence, scope: &CallScope, page: &mut Page) -> Result<()> {
    let Some(extent) = found.extent.as_ref().filter(|_| !found.project.is_empty()) else { return Ok(()) };
    let PathContent::Text(file) = scope.client.ask(Open { path: (&found.location()).into() })? else { return Ok(()) };
    let (first, last) = (found.line.number as usize, extent.last_line as usize);
    for (number, line) in numbered(&file.text, &(first..last.min(first + BODY_LINES))) {
        let (_, text) = clipped(LineMatch { text: line.to_owned(), ..Default::default() });
        page.row(&format!("{number}\t{text}"));
    }
    if last > first + BODY_LINES {
        page.row(&format!("(it goes on to line {last})"));
    }
    Ok(())
}
