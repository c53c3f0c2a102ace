//! What a search for a name begins with, if just one thing has that name. It spares the calls that would follow.

use std::collections::BTreeSet;

use symtrail_protocol::figures::counted;
use symtrail_protocol::{
    Describe, Description, Kind, Navigate, NavigateFirst, Occurrence, PageRequest, Question, Result, Role, Search,
    Target, is_name_char, is_test, name_parts, parse_query,
};

use crate::page::Page;
use crate::scope::CallScope;

/// A class's constructors have its name, and do not count as other definitions.
const MAX_CONSTRUCTORS: usize = 16;

const COMMENT_LINES: usize = 6;
const USERS_NAMED: usize = 12;
const TESTS_NAMED: usize = 5;

/// How many uses are looked for. Counting them all could take seconds.
const USES_COUNTED: usize = 100;

/// Writes nothing unless `name` is a name, perhaps qualified, with one definition.
pub fn write_lead(name: &str, scope: &CallScope, projects: &[String], page: &mut Page) -> Result<()> {
    if name.is_empty()
        || name.len() > 200
        || !name.split("::").all(|part| !part.is_empty() && part.chars().all(is_name_char))
    {
        return Ok(());
    }
    let client = scope.limited();
    let ask =
        |question, target| Navigate { most: USES_COUNTED * 10, ..Navigate::new(question, target, projects.to_vec()) };
    // The name may also be that of a file, which is refused.
    let definitions =
        client.ask(Navigate { most: MAX_CONSTRUCTORS + 1, ..ask(Question::Def, Target::Name(name.to_owned())) });
    let mut definitions = definitions.ok().filter(|it| it.left_out == 0).map(|it| it.results).unwrap_or_default();
    definitions.retain(|Occurrence { symbol, .. }| {
        symbol.kind != Some(Kind::Method) || name_parts(&symbol.scope).next_back() != Some(&symbol.name)
    });
    let Ok([found]) = <[Occurrence; 1]>::try_from(definitions) else { return Ok(()) };
    let (Some(extent), Some(kind)) = (&found.extent, found.symbol.kind) else { return Ok(()) };
    page.prefer_short();

    let describe = |it: &Occurrence| client.ask(Describe { path: (&it.location()).into(), line: it.line.clone() });
    let Description { signature, mut comment } = describe(&found)?;
    if comment.is_empty()
        && let Some(declaration) = client.ask(ask(Question::Decls, found.target()))?.results.first()
    {
        comment = describe(declaration)?.comment;
    }
    let place = |it: &Occurrence| format!("{}:{}", scope.show(&it.project, &it.path), it.line.number);
    page.heading(&format!("{name}: {}, {}-{}", found.summary(), place(&found), extent.last_line));
    comment.lines().take(COMMENT_LINES).for_each(|line| page.row(&format!("// {line}")));
    signature.lines().for_each(|line| page.row(line));

    let (question, noun) = if kind.is_callable() { (Question::Callers, "call") } else { (Question::Refs, "use") };
    let mut uses =
        client.ask(NavigateFirst { request: ask(question, found.target()), enough: USES_COUNTED, patience: None })?;
    uses.results.retain(|it| it.symbol.role == Role::Reference && !is_test(&it.path));
    // How far a scan has come differs from call to call, and pages must agree on what came before them.
    let is_whole = !uses.has_more() && uses.incomplete.is_empty() && uses.results.len() < USES_COUNTED / 2;
    let mut seen = BTreeSet::new();
    let users = uses.results.iter().filter(|it| seen.insert((&it.path, &it.line.enclosing))).map(|it| {
        let doubt = if it.is_doubtful() { "?" } else { "" };
        format!("{} {}{doubt}", it.line.enclosing.as_deref().unwrap_or_default(), place(it)).trim_start().to_owned()
    });
    let amount = if is_whole { counted(uses.results.len(), noun) } else { format!("First {noun}s") };
    page.row(&listed(&format!("{amount} outside tests"), users, USERS_NAMED));

    let query = parse_query(&format!("refs:{} is:test", name_parts(name).next_back().unwrap_or(name)))?.query;
    let wanted = PageRequest { files: TESTS_NAMED + 1, lines_per_file: 1, files_to_count: 0, ..Default::default() };
    let tests = client.ask(Search { query, projects: projects.to_vec(), page: wanted })?;
    let named = tests
        .files
        .iter()
        .filter_map(|it| Some(format!("{}:{}", scope.show(&it.project, &it.path), it.lines.first()?.number)));
    page.row(&match (tests.files.is_empty(), tests.incomplete.is_empty()) {
        (false, _) => listed("Tests", named, TESTS_NAMED),
        (true, true) => "No test names it.".to_owned(),
        (true, false) => "Not every test could be searched.".to_owned(),
    });
    Ok(())
}

fn listed(label: &str, mut items: impl Iterator<Item = String>, most: usize) -> String {
    let first = Vec::from_iter(items.by_ref().take(most)).join(", ");
    let (colon, more) = (if first.is_empty() { "." } else { ": " }, if items.next().is_some() { ", …" } else { "" });
    format!("{label}{colon}{first}{more}")
}
