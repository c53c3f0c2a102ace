//! Definitions, references and the other navigation questions, as whole lines grouped by file.

use std::time::Duration;

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use symtrail_engine::figures::{count, counted};
use symtrail_engine::{Location, Occurrence, Question, Target, TargetFile};

use super::results::Notices;
use super::{Frame, Link, html};
use crate::failure::{Failure, Reply};
use crate::markup;
use crate::request::Request;

pub const TIME_LIMIT: Duration = Duration::from_secs(10);

const MAX_ROWS: usize = 5000;

#[derive(Template)]
#[template(path = "navigation.html")]
struct NavigationPage {
    frame: Frame,
    notices: Notices,
    heading: &'static str,
    subject: String,
    summary: String,
    /// Each question about the same target, and whether it is this one.
    questions: Vec<(Link, bool)>,
    notes: Vec<String>,
    files: Vec<(Link, String)>,
}

fn heading(question: Question) -> &'static str {
    match question {
        Question::Def => "Definitions",
        Question::Decls => "Declarations",
        Question::Refs => "References",
        Question::Derived => "Derived types",
        Question::Overrides => "Overrides",
        Question::Callers => "Callers",
        Question::Callees => "Callees",
    }
}

/// `/refs?target=…` and its siblings.
pub fn by_target(request: &Request) -> Reply {
    let (question, target) = (request.question()?, request.target()?);
    let link = |question: Question| {
        format!("{}/{}?{}", request.site.base, question.word(), request.with_parameter("start", None))
    };
    answer(request, question, &target, link)
}

/// `/xref/P?def=LINE:COLUMN` and its siblings, which keep the links of a file page short. `None` for a plain page.
pub fn from_file(request: &Request, location: &Location) -> Option<Reply> {
    let (question, place) =
        Question::ALL.into_iter().find_map(|question| Some((question, request.parameter(question.word())?)))?;
    let target = Target::parse(&format!("file:{place}"), |_| Ok::<_, Failure>(TargetFile::Indexed(location.clone())));
    let link = |question: Question| {
        format!("?{}", form_urlencoded::Serializer::new(String::new()).append_pair(question.word(), place).finish())
    };
    Some(target.and_then(|target| answer(request, question, &target, link)))
}

fn answer(request: &Request, question: Question, target: &Target, link: impl Fn(Question) -> String) -> Reply {
    let mut navigation = request.view.navigate(question, target, &request.projects()?, TIME_LIMIT)?;
    let file_link = |found: &Occurrence| request.site.link("xref", &found.project, &found.path);
    let is_plain =
        navigation.notes.is_empty() && navigation.incomplete.is_empty() && request.parameter("list").is_none();
    if let (Question::Def, [only], true) = (question, &navigation.results[..], is_plain)
        && (!only.is_doubtful() || matches!(target, Target::Name(_)))
    {
        return Ok(Redirect::temporary(&format!("{}#{}", file_link(only), only.line.number)).into_response());
    }

    let (total, doubtful) =
        (navigation.results.len(), navigation.results.iter().filter(|found| found.is_doubtful()).count());
    if total > MAX_ROWS {
        navigation.results.truncate(MAX_ROWS);
        navigation.incomplete.push(format!(
            "only the first {} are shown; `symtrail {}` lists them all",
            count(MAX_ROWS),
            question.word()
        ));
    }
    let files = navigation.results.chunk_by(|a, b| (&a.project, &a.path) == (&b.project, &b.path)).map(|group| {
        let file =
            Link { text: format!("/{}/{}", group[0].project, group[0].path.as_bstr()), href: file_link(&group[0]) };
        let rows = markup::rows(&file.href, group.iter().map(|found| (&found.line, found.remark())));
        (file, rows)
    });
    let tab = |other: Question| {
        let stay = if other == Question::Def { "&list=true" } else { "" };
        (Link { text: heading(other).to_owned(), href: link(other) + stay }, other == question)
    };
    let title = format!("{} of {} - symtrail", heading(question), navigation.subject);
    html(&NavigationPage {
        frame: match target {
            Target::Position(symtrail_engine::Position { file: TargetFile::Indexed(location), .. }) => {
                Frame::choosing(request, title, &[&location.project])
            }
            _ => Frame::new(request, title),
        },
        heading: heading(question),
        summary: match doubtful {
            0 => counted(total, "result"),
            _ => format!("{}, {} by name only", counted(total, "result"), count(doubtful)),
        },
        questions: Question::ALL.map(tab).into(),
        files: files.collect(),
        notices: Notices { incomplete: navigation.incomplete, exclusion: None },
        notes: navigation.notes,
        subject: navigation.subject,
    })
}
