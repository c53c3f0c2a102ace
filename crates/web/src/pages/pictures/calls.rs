//! The tree of a function's callers or callees, a level at a time.
//!
//! A row's trail is the keys of the functions from the root to it. `open=` lists the trails that are unfolded, so the
//! tree works without scripts and can be shared. With `under=TRAIL` the reply is only the level below that row.

use std::cell::Cell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use askama::Template;
use symtrail_protocol::figures::count;
use symtrail_protocol::{
    CallGroup, CallLevel, Client, GetCalls, Navigate, NavigationOptions, Occurrence, Question, Target, sentences,
};

use super::{Preface, list_about, list_link, page_about, place_of, qualified_name, scope_before, source_of, target};
use crate::failure::{Failure, Reply};
use crate::pages::{Link, PageFrame, html};
use crate::request::{Request, TIME_LIMIT};

const MAX_ROWS: usize = 500;
const MAX_SITES_IN_ROW: usize = 8;
const MAX_LEVELS: usize = 64;

#[derive(Template)]
#[template(path = "calls.html")]
struct CallsPage {
    frame: PageFrame,
    preface: Preface,
    /// Each direction, and whether it is this one.
    directions: [(Link, bool); 2],
    level: Level,
}

#[derive(Template)]
#[template(path = "call_level.html")]
struct Level {
    rows: Vec<CallRow>,
    /// The flat list, if this one leaves calls out.
    rest: Option<String>,
    remarks: Vec<String>,
}

struct CallRow {
    scope: String,
    name: Link,
    place: String,
    /// The lines that make the calls, each with its text.
    sites: Vec<(Link, String)>,
    more_sites: usize,
    precision: &'static str,
    via: Option<String>,
    is_recursive: bool,
    branch: Option<Branch>,
}

struct Branch {
    trail: String,
    /// This page with the branch folded or unfolded.
    toggle: String,
    /// The tree that starts here.
    own_tree: String,
    below: Option<Level>,
}

pub fn calls(request: &Request) -> Reply {
    let target = target(request)?;
    let question = match request.parameter("show").map(Question::named) {
        None => Question::Callers,
        Some(Some(question @ (Question::Callers | Question::Callees))) => question,
        Some(_) => return Err(Failure::bad_request("`show` must be callers or callees")),
    };
    let open = request.parameter("open").unwrap_or_default().split_terminator(' ').collect();
    let tree = Tree { request, question, open, client: request.limited(), levels: Cell::new(0) };
    let flat_list = list_link(request, question.word());
    if let Some(trail) = request.parameter("under") {
        return html(&tree.level(&target, trail, flat_list)?);
    }

    let mut definitions = request.limited().ask(Navigate::new(Question::Def, target.clone(), request.projects()?))?;
    // The first level has the same remarks.
    (definitions.notes, definitions.incomplete) = Default::default();
    let only = if definitions.results.len() == 1 { definitions.results.pop() } else { None };
    // A bare name is matched by spelling, and its one definition by the rules. Those do not look into other projects.
    let is_settled = matches!(target, Target::Name(_)) && request.projects()?.len() == 1;
    let root = only.as_ref().filter(|_| is_settled).map_or_else(|| target.clone(), Occurrence::target);
    let level = tree.level(&root, &only.as_ref().map_or_else(|| "root".to_owned(), key), flat_list.clone())?;
    let subject = only.as_ref().map_or_else(|| definitions.subject.clone(), qualified_name);
    let heading = |question| if question == Question::Callers { "Callers" } else { "Callees" };
    let (frame, mut preface) = Preface::new(request, &target, heading(question), subject, definitions);
    preface.namesakes_are = "The tree starts from all of the name's definitions. Choose one";
    preface.links.extend(only.map(|it| Link { text: place_of(&it), href: source_of(request, &it) }));
    let (text, direct) = match request.navigation_options()?.direct {
        true => ("With indirect calls", None),
        false => ("Direct calls only", Some("true")),
    };
    preface.links.push(Link { text: text.to_owned(), href: format!("?{}", request.with_parameter("direct", direct)) });
    preface.links.push(Link { text: "Flat list".to_owned(), href: flat_list });
    let direction = |other: Question| {
        let query = request.with_parameter("open", None);
        let kept = form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| name != "show");
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(kept)
            .append_pair("show", other.word())
            .finish();
        (Link { text: heading(other).to_owned(), href: format!("?{query}") }, other == question)
    };
    html(&CallsPage { frame, preface, directions: [Question::Callers, Question::Callees].map(direction), level })
}

struct Tree<'a> {
    request: &'a Request<'a>,
    question: Question,
    /// Each also unfolds the rows on its way.
    open: Vec<&'a str>,
    /// All the levels of a page share one time limit.
    client: Client,
    levels: Cell<usize>,
}

impl Tree<'_> {
    fn level(&self, target: &Target, trail: &str, flat_list: String) -> Result<Level, Failure> {
        if self.levels.replace(self.levels.get() + 1) >= MAX_LEVELS || self.client.is_cancelled() {
            let remark =
                format!("Not unfolded: a page takes at most {MAX_LEVELS} levels and {} s.", TIME_LIMIT.as_secs());
            return Ok(Level { rows: Vec::new(), rest: Some(flat_list), remarks: vec![remark] });
        }
        let CallLevel { calls, has_more, remarks } = self.client.ask(GetCalls {
            question: self.question,
            target: target.clone(),
            projects: self.request.projects()?,
            options: NavigationOptions { depth: None, ..self.request.navigation_options()? },
        })?;
        let incomplete = remarks.incomplete.iter().map(|reason| format!("Incomplete: {reason}"));
        let mut remarks: Vec<String> = incomplete.chain(sentences(&remarks.notes)).collect();
        let has_more = has_more || calls.len() > MAX_ROWS;
        remarks.extend(has_more.then(|| format!("Only the first {} are shown.", count(calls.len().min(MAX_ROWS)))));
        let mut unfolded = HashSet::new();
        let rows =
            calls.iter().take(MAX_ROWS).filter_map(|call| Some(self.row(call, call.evidence()?, trail, &mut unfolded)));
        Ok(Level { rows: rows.collect::<Result<_, _>>()?, rest: has_more.then_some(flat_list), remarks })
    }

    fn row(
        &self,
        call: &CallGroup,
        evidence: &Occurrence,
        trail: &str,
        unfolded: &mut HashSet<String>,
    ) -> Result<CallRow, Failure> {
        let (request, function) = (self.request, call.function.as_ref());
        let named = function.unwrap_or(evidence);
        let text = match function {
            None if self.question == Question::Callers => "(outside any function)".to_owned(),
            _ => named.symbol.name.clone(),
        };
        let site = |site: &Occurrence| {
            (
                Link { text: site.line.number.to_string(), href: source_of(request, site) },
                site.line.text.trim().to_owned(),
            )
        };
        let mut sites: Vec<&Occurrence> = call.sites.iter().collect();
        sites.sort_by_key(|site| site.line.number);
        sites.dedup_by_key(|site| site.line.number);
        let is_recursive = function.is_some_and(|function| trail.split('.').any(|above| above == key(function)));
        // A function that calls in two ways has two rows, and only one of them may have its trail as an id.
        let branch = function.filter(|it| !is_recursive && unfolded.insert(key(it))).map(|it| self.branch(it, trail));
        Ok(CallRow {
            scope: function.map(scope_before).unwrap_or_default(),
            name: Link { text, href: source_of(request, named) },
            place: format!("{}/{}", named.project, String::from_utf8_lossy(&named.path)),
            more_sites: sites.len().saturating_sub(MAX_SITES_IN_ROW),
            sites: sites.into_iter().take(MAX_SITES_IN_ROW).map(site).collect(),
            precision: evidence.symbol.precision.word(),
            via: evidence.symbol.via.clone(),
            is_recursive,
            branch: branch.transpose()?,
        })
    }

    fn branch(&self, function: &Occurrence, above: &str) -> Result<Branch, Failure> {
        let (request, trail) = (self.request, format!("{above}.{}", key(function)));
        let is_open = self.open.iter().any(|open| open.starts_with(&trail));
        let others = self.open.iter().copied().filter(|open| !open.starts_with(&trail) && !trail.starts_with(open));
        let open: Vec<&str> = others.chain([if is_open { above } else { &trail }]).collect();
        let flat_list = || list_about(request, self.question.word(), function);
        Ok(Branch {
            toggle: format!("?{}#{trail}", request.with_parameter("open", Some(&open.join(" ")))),
            own_tree: format!("{}&show={}", page_about(request, "calls", function), self.question.word()),
            below: is_open.then(|| self.level(&function.target(), &trail, flat_list())).transpose()?,
            trail,
        })
    }
}

/// Every key is as long as any other, so a trail starts with another only if it passes through it.
fn key(Occurrence { project, path, line, symbol, .. }: &Occurrence) -> String {
    let mut hasher = DefaultHasher::new();
    (project, path, line.offset, &symbol.name).hash(&mut hasher);
    format!("{:010x}", hasher.finish() >> 24)
}
