//! The pages that draw an answer. Each takes `target=`, or a file and `at=LINE:COLUMN`. Their own links use the second,
//! in which a file's name may be any bytes.

mod calls;
mod flow;
mod folding;
mod hierarchy;
mod path;

use bstr::ByteSlice;
use symtrail_protocol::{Location, Navigation, Occurrence, Target, Warning};

pub use calls::calls;
pub use flow::flow;
pub use hierarchy::hierarchy;
pub use path::{path, path_request};

use super::{Link, PageFrame};
use crate::failure::Failure;
use crate::request::Request;

const MAX_NAMESAKES: usize = 100;

/// What the pages have above their pictures.
struct Preface {
    heading: &'static str,
    subject: String,
    /// Where the subject is, and the other pages about it.
    links: Vec<Link>,
    incomplete: Vec<Warning>,
    notes: Vec<Warning>,
    /// The same page for what else the target may mean, each with its place.
    namesakes: Vec<(Link, String)>,
    namesake_count: usize,
    namesakes_are: &'static str,
}

impl Preface {
    fn new(
        request: &Request,
        target: &Target,
        heading: &'static str,
        subject: String,
        others: Navigation,
    ) -> (PageFrame, Preface) {
        let page = request.local_path().split('/').nth(1).unwrap_or_default();
        let show = request.parameter("show").map(|show| format!("&show={}", crate::site::escaped(show.as_bytes())));
        let namesake = |other: &Occurrence| {
            let href = page_about(request, page, other) + show.as_deref().unwrap_or_default();
            (Link { text: qualified_name(other), href }, place_of(other))
        };
        let title = format!("{heading} of {subject} - symtrail");
        let preface = Preface {
            heading,
            subject,
            links: Vec::new(),
            namesakes: others.results.iter().take(MAX_NAMESAKES).map(namesake).collect(),
            namesake_count: others.results.len(),
            incomplete: others.incomplete,
            notes: others.notes,
            namesakes_are: "This is the likeliest meaning. Others",
        };
        (super::navigation::frame(request, target, title), preface)
    }
}

fn target(request: &Request) -> Result<Target, Failure> {
    let Some(place) = request.parameter("at") else { return request.target() };
    super::navigation::position(request, &request.location()?, None, place)
}

/// The list that answers `question` about the request's own target.
fn list_link(request: &Request, question: &str) -> String {
    match request.parameter("at").zip(request.location().ok()) {
        Some((place, Location { project, path })) => {
            let place = form_urlencoded::byte_serialize(place.as_bytes()).collect::<String>();
            format!("{}?{question}={place}", request.site.link("xref", &project, &path))
        }
        None => format!("{}/{question}?{}", request.site.base, request.with_parameter("open", None)),
    }
}

/// One of these pages, about a name at a place.
fn page_about(request: &Request, page: &str, Occurrence { project, path, line, .. }: &Occurrence) -> String {
    format!("{}?at={}:{}", request.site.link(page, project, path), line.number, line.column)
}

/// The list that answers `question` about a name at a place.
fn list_about(request: &Request, question: &str, Occurrence { project, path, line, .. }: &Occurrence) -> String {
    format!("{}?{question}={}:{}", request.site.link("xref", project, path), line.number, line.column)
}

fn source_of(request: &Request, Occurrence { project, path, line, .. }: &Occurrence) -> String {
    format!("{}#{}", request.site.link("xref", project, path), line.number)
}

fn place_of(Occurrence { project, path, line, .. }: &Occurrence) -> String {
    format!("{project}/{}:{}", path.as_bstr(), line.number)
}

fn qualified_name(found: &Occurrence) -> String {
    scope_before(found) + &found.symbol.name
}

/// With its separator.
fn scope_before(Occurrence { symbol, language, .. }: &Occurrence) -> String {
    match &*symbol.scope {
        "" => String::new(),
        scope => [scope, symtrail_protocol::scope_separator(*language)].concat(),
    }
}
