//! Definitions, references and the other navigation questions, as whole lines grouped by file.

use std::collections::HashMap;
use std::time::Duration;

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use symtrail_protocol::figures::{count, counted};
use symtrail_protocol::{
    Kind, Language, Location, Navigate, NavigateFirst, Navigation, Occurrence, OpenDocument, Question, Target,
    TargetFile, Warning,
};

use super::narrowing::Narrowing;
use super::past::{Past, path_version, stay_at_revision};
use super::questions::{basis, heading, pictures, suits, suits_row};
use super::results::Notices;
use super::{Link, PageFrame, html};
use crate::failure::{Failure, Reply};
use crate::markup;
use crate::request::Request;

const MAX_ROWS: usize = 5000;

/// A slow answer starts with this many rows, or with those that are known after this long.
const FIRST_ROWS: usize = 200;
const PATIENCE: Duration = Duration::from_millis(50);

/// The API gives no more results than this. A page counts the rest as being as precise as the last one before them.
pub const MAX_RESULTS: usize = 100_000;

/// Finding a file's lines at a revision takes two runs of git.
const MAX_FILES_AT_REVISION: usize = 20;

/// The page that is not a [`Question`].
pub const RECORD: &str = "record";

/// Each page about the same target, and whether it is this one.
pub type Tabs = Vec<(Link, bool)>;

#[derive(Template)]
#[template(path = "navigation.html")]
struct NavigationPage {
    frame: PageFrame,
    notices: Notices,
    heading: &'static str,
    subject: String,
    summary: String,
    /// A note can speak of a limit, so a list with one claims nothing.
    is_complete: bool,
    tabs: Tabs,
    narrowing: Narrowing,
    notes: Vec<Warning>,
    files: Vec<FileRows>,
    /// The address of the whole answer, if this is only its start.
    whole: Option<String>,
}

pub struct FileRows {
    /// Given where a new language begins.
    pub language: Option<&'static str>,
    pub file: Link,
    pub rows: Vec<OccurrenceLine>,
}

pub struct OccurrenceLine {
    pub markup: String,
    pub precision: &'static str,
    pub basis: &'static str,
}

/// `/refs?target=…` and its siblings.
pub fn by_target(request: &Request) -> Reply {
    let kept = request.parameters().filter(|(name, _)| !matches!(*name, "list" | "all" | "reads"));
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
    let link = |page: &str| format!("{}/{page}?{query}", request.site.base);
    answer(request, request.page_name(), &request.target()?, None, link)
}

/// `/xref/P?def=LINE:COLUMN` and its siblings, which keep the links of a file page short. `None` for a plain page.
pub fn from_file(request: &Request, location: &Location, past: Option<&Past>) -> Option<Reply> {
    let mut pages = Question::ALL.map(Question::word).into_iter().chain([RECORD]);
    let (page, place) = pages.find_map(|page| Some((page, request.parameter(page)?)))?;
    let link = |page: &str| {
        let filters = request
            .parameters()
            .filter(|(name, _)| matches!(*name, "within" | "no_tests" | "arch" | "version" | "name"));
        let kept = past.map(|past| ("r", past.version.commit.as_str())).into_iter().chain(filters);
        format!(
            "?{}",
            form_urlencoded::Serializer::new(String::new()).append_pair(page, place).extend_pairs(kept).finish()
        )
    };
    let has_changed = |version: &str| {
        let document = request.ask(OpenDocument { path: path_version(location, past) });
        document.ok().flatten().is_none_or(|document| document.version != version)
    };
    // The position was read from a page of another text, so it may now be that of another name.
    if request.parameter("version").is_some_and(has_changed) {
        let name = request.parameter("name").unwrap_or_default();
        let note = format!("{location} has changed since this was asked, so this is about everything called `{name}`.");
        return Some(answer(request, page, &Target::Name(name.to_owned()), Some(note), link));
    }
    Some(position(request, location, past, place).and_then(|target| answer(request, page, &target, None, link)))
}

/// `place` is `LINE:COLUMN` in the page's own file.
pub fn position(request: &Request, location: &Location, past: Option<&Past>, place: &str) -> Result<Target, Failure> {
    let file =
        || past.map_or_else(|| Ok(TargetFile::Indexed(location.clone())), |past| past.target_file(request, location));
    match Target::parse(&format!("file:{place}"), |_| file())? {
        Target::Name(_) => Err(Failure::bad_request(format!("`{place}` is no position; write LINE:COLUMN"))),
        position => Ok(position),
    }
}

fn answer(
    request: &Request,
    page: &str,
    target: &Target,
    note: Option<String>,
    link: impl Fn(&str) -> String,
) -> Reply {
    let tabs = |has_record: bool, answer: &Navigation| -> Tabs {
        let results = &answer.results;
        let may_suit = |question: &Question| {
            let is_of_kind = |found: &Occurrence| match found.symbol.kind {
                None => *question != Question::Includers,
                Some(_) => suits_row(*question, answer, found),
            };
            if page == RECORD {
                return matches!(question, Question::Def | Question::Refs);
            }
            // The rows of `type` are of another kind than the target.
            if page == Question::Type.word() {
                return suits(*question, Some(Kind::Variable));
            }
            question.word() == page
                || (results.is_empty() && (page == Question::Includers.word()) == (*question == Question::Includers))
                || results.iter().any(is_of_kind)
        };
        let pages = Question::ALL.into_iter().filter(may_suit).map(|question| (question.word(), heading(question)));
        let tabs = pages.chain(has_record.then_some((RECORD, "Record"))).map(|(other, text)| {
            let stay = if other == Question::Def.word() { "&list=true" } else { "" };
            (Link { text: text.to_owned(), href: link(other) + stay }, other == page)
        });
        tabs.collect()
    };
    let Some(question) = Question::named(page) else {
        return super::record::record(request, target, tabs(true, &Navigation::default()));
    };
    let options = request.navigation_options()?;
    let asked = Navigate {
        question,
        target: target.clone(),
        projects: request.projects()?,
        most: MAX_RESULTS,
        options: options.clone(),
    };
    let mut navigation = match request.parameter("all").is_none() {
        true => {
            request.limited().ask(NavigateFirst { request: asked, enough: FIRST_ROWS, patience: Some(PATIENCE) })?
        }
        false => request.limited().ask(asked)?,
    };
    navigation.notes.extend(note.map(Warning::Remark));
    if navigation.has_more() {
        navigation.results.truncate(FIRST_ROWS);
    }
    let is_past = matches!(target.file(), Some(TargetFile::Past(..)));
    if let Some(old) = navigation.results.iter().find(|found| is_past && found.project.is_empty()) {
        // Today's copy of the file would repeat what the old one says.
        let path = old.path.clone();
        navigation.results.retain(|found| found.project.is_empty() || found.path != path);
    }
    let is_plain =
        navigation.notes.is_empty() && navigation.incomplete.is_empty() && request.parameter("list").is_none();
    if let (Question::Def, [only], true) = (question, &navigation.results[..], is_plain)
        && (!only.is_doubtful() || matches!(target, Target::Name(_)))
    {
        let only = &mut [only.clone()];
        let file = stay_at_revision(request, only);
        let [Occurrence { project, path, line, .. }] = only;
        let file = file.unwrap_or_else(|| request.site.link("xref", project, path));
        return Ok(Redirect::temporary(&format!("{file}#{}", line.number)).into_response());
    }
    if request.parameter("r").is_some() {
        let note = "other files were searched as they are now; a link stays at the revision if its lines were there";
        navigation.notes.push(Warning::Remark(note.to_owned()));
    }

    let (total, doubtful) = (
        navigation.results.len() + navigation.left_out,
        navigation.results.iter().filter(|found| found.is_doubtful()).count()
            + if navigation.results.last().is_some_and(Occurrence::is_doubtful) { navigation.left_out } else { 0 },
    );
    if total > MAX_ROWS {
        navigation.results.truncate(MAX_ROWS);
        navigation.incomplete.push(Warning::Remark(format!(
            "only the first {} are shown; `symtrail {page}` lists them all",
            count(MAX_ROWS)
        )));
    }
    let is_record = navigation.results.iter().any(Occurrence::is_record);
    let is_by_language = is_record && question == Question::Refs;
    if is_by_language {
        let ranked = navigation.results.iter().enumerate().rev();
        let firsts: HashMap<Language, usize> = ranked.map(|(rank, found)| (found.language, rank)).collect();
        navigation.results.sort_by_key(|found| firsts[&found.language]);
    }
    let pictures = pictures(request, target, &navigation, question);
    html(&NavigationPage {
        frame: frame(request, target, format!("{} of {} - symtrail", heading(question), navigation.subject)),
        heading: heading(question),
        summary: match doubtful {
            _ if navigation.has_more() => format!("The first {}", counted(navigation.results.len(), "result")),
            0 => counted(total, "result"),
            _ => format!("{}, {} by name only", counted(total, "result"), count(doubtful)),
        },
        whole: navigation.has_more().then(|| format!("?{}", request.with_parameter("all", Some("true")))),
        is_complete: navigation.incomplete.is_empty()
            && !navigation.has_more()
            && navigation.notes.iter().all(|it| {
                matches!(
                    it,
                    symtrail_protocol::Warning::Empty {
                        reason: symtrail_protocol::EmptyReason::NotUsed | symtrail_protocol::EmptyReason::InLibrary,
                        ..
                    }
                )
            }),
        tabs: tabs(is_record, &navigation).into_iter().chain(pictures.into_iter().map(|link| (link, false))).collect(),
        narrowing: Narrowing::new(request, question, options, &navigation.results, &link),
        files: by_file(request, &navigation.results, is_by_language),
        notices: Notices { incomplete: navigation.incomplete, exclusion: None, hints: Vec::new() },
        notes: navigation.notes,
        subject: navigation.subject,
    })
}

pub fn frame(request: &Request, target: &Target, title: String) -> PageFrame {
    match target.file().and_then(TargetFile::location) {
        Some(location) => PageFrame::choosing(request, title, &[&location.project]),
        None => PageFrame::new(request, title),
    }
}

pub fn by_file(request: &Request, occurrences: &[Occurrence], names_languages: bool) -> Vec<FileRows> {
    let mut last_language: Option<Language> = None;
    let files = occurrences.chunk_by(Occurrence::shares_file).enumerate().map(|(index, group)| {
        let mut group = group.to_vec();
        let is_in_reach = index < MAX_FILES_AT_REVISION || group[0].project.is_empty();
        let at_revision = is_in_reach.then(|| stay_at_revision(request, &mut group)).flatten();
        group.dedup_by(|next, kept| {
            let is_same_row = (next.line.number, &next.line.text, &next.symbol)
                == (kept.line.number, &kept.line.text, &kept.symbol)
                && kept
                    .line
                    .spans
                    .last()
                    .zip(next.line.spans.first())
                    .is_some_and(|(last, first)| last.end <= first.start);
            kept.line.spans.extend(next.line.spans.iter().filter(|_| is_same_row).cloned());
            is_same_row
        });
        let Occurrence { project, path, language, .. } = &group[0];
        let file = Link {
            text: if project.is_empty() {
                path.to_str_lossy().into_owned()
            } else {
                format!("/{project}/{}", path.as_bstr())
            },
            href: at_revision.unwrap_or_else(|| request.site.link("xref", project, path)),
        };
        let is_new_language = names_languages && last_language.replace(*language) != Some(*language);
        let row = |found: &Occurrence| OccurrenceLine {
            markup: markup::rows(&file.href, std::iter::once((&found.line, remark(found)))),
            precision: found.symbol.precision.word(),
            basis: basis(found),
        };
        let rows = group.iter().map(row).collect();
        FileRows { language: is_new_language.then(|| language.title()), file, rows }
    });
    files.collect()
}

fn remark(found: &Occurrence) -> String {
    match (found.depth, found.summary()) {
        (None, summary) => summary,
        (Some(depth), summary) => format!("level {depth} {summary}").trim_end().to_owned(),
    }
}
