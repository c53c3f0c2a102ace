//! A search of history, or the history of one definition, as commits with their diffs.

use std::time::Duration;

use askama::Template;
use symtrail_protocol::figures::{count, counted};
use symtrail_protocol::{Commit, CommitFilter, Focus, FoundCommit, LogSubject, Warning};

use super::changed_file::ChangedFileRow;
use super::figures::date_and_time;
use super::past::commit_link;
use super::{Link, PageFrame, html};
use crate::commit_search::{FILTERS, commit_filter, find_commits};
use crate::failure::{Failure, Reply};
use crate::request::Request;

/// A page shows what it has after this long, and `commits.js` asks for the rest.
const PATIENCE: Duration = Duration::from_millis(500);

const COMMITS_WITH_DIFFS: usize = 10;
const COMMITS_WITHOUT: usize = 50;
const DIFFS_PER_COMMIT: usize = 4;

const LABELS: [(&str, &str); 6] = [
    ("Adds or removes", "exact text"),
    ("Changed line", "regex"),
    ("Author", "regex"),
    ("Message", "regex"),
    ("Since", "2024-05-01, 2 weeks ago"),
    ("Until", "2024-12-31"),
];

#[derive(Template)]
#[template(path = "commits.html")]
struct CommitsPage<'a> {
    frame: PageFrame,
    /// The file or the definition that it is about.
    subject: Option<Link>,
    /// The name, label, example and value of each.
    inputs: Vec<[&'a str; 4]>,
    kept: Vec<(&'a str, &'a str)>,
    fault: Option<String>,
    results: Option<Results>,
}

struct Results {
    commits: Vec<CommitCard>,
    notes: Vec<Warning>,
    incomplete: Vec<Warning>,
    /// How far it has come, and the address that goes on from there.
    further: Option<Link>,
    is_page_full: bool,
    is_first_page: bool,
}

struct CommitCard {
    commit: Commit,
    link: Link,
    time: String,
    tags: Vec<String>,
    repository: Option<String>,
    files: Vec<ChangedFileRow>,
    more_files: Option<String>,
}

pub fn commits(request: &Request) -> Reply {
    let value = |name| request.parameter(name).unwrap_or_default();
    let filters = FILTERS.into_iter().zip(LABELS).map(|(name, (label, example))| [name, label, example, value(name)]);
    let mut page = CommitsPage {
        frame: PageFrame::new(request, "History search - symtrail".to_owned()),
        subject: None,
        inputs: filters.chain([["target", "In", "PROJECT/path, or a function", value("target")]]).collect(),
        kept: request.parameters().filter(|(name, _)| matches!(*name, "project" | "group" | "r")).collect(),
        fault: None,
        results: None,
    };
    match search(request, &mut page) {
        // The form is shown again, to mend the search in.
        Err(failure) if failure.status.is_client_error() => {
            page.fault = Some(failure.message.clone());
            Ok(failure.reply_with(html(&page)?))
        }
        outcome => outcome.and_then(|()| html(&page)),
    }
}

fn search(request: &Request, page: &mut CommitsPage) -> Result<(), Failure> {
    let (filter, target) = (commit_filter(request)?, request.parameter("target"));
    if filter == CommitFilter::default() && target.is_none() {
        return Ok(());
    }
    let names = Vec::from_iter(request.project_names().into_iter().map(str::to_owned));
    let subject = LogSubject::read(&request.limited(), target, &names, false)?;
    if let [place] = &subject.places[..] {
        let text = subject.name.clone().unwrap_or_else(|| place.to_string());
        let lines = subject.lines.as_ref().map(|lines| format!("#{}-{}", lines.start(), lines.end()));
        page.frame = PageFrame::choosing(request, format!("History of {text} - symtrail"), &[&place.project]);
        page.subject = Some(Link {
            text,
            href: request.site.link("xref", &place.project, &place.path) + &lines.unwrap_or_default(),
        });
    }
    let most =
        if filter.asks_about_changes() || subject.lines.is_some() { COMMITS_WITH_DIFFS } else { COMMITS_WITHOUT };
    let (pattern, (found, ending)) = (filter.changed_line_pattern()?, find_commits(request, &subject, most, PATIENCE)?);
    let is_page_full = found.len() == most;
    let card = |FoundCommit { repository, entry, files, lines }: FoundCommit| {
        let focus = Focus { pattern: pattern.as_ref(), lines: lines.as_ref() };
        let is_one_of_several = subject.places.len() > 1 || repository.path.len() > subject.places[0].path.len();
        CommitCard {
            link: commit_link(request, &repository.project, &repository.path, &entry.commit.id),
            time: date_and_time(entry.commit.time),
            commit: entry.commit,
            tags: entry.tags,
            repository: is_one_of_several.then(|| repository.to_string()),
            files: files
                .iter()
                .take(DIFFS_PER_COMMIT)
                .map(|file| ChangedFileRow::shown(request, &repository, file, focus))
                .collect(),
            more_files: (files.len() > DIFFS_PER_COMMIT)
                .then(|| counted(files.len() - DIFFS_PER_COMMIT, "more matching file")),
        }
    };
    page.results = Some(Results {
        commits: found.into_iter().map(card).collect(),
        notes: subject.notes.clone(),
        incomplete: ending.incomplete,
        further: ending.rest.map(|cursor| Link {
            text: match cursor.repository {
                0 => format!("Only the newest {} commits have been searched.", count(cursor.commits)),
                done => format!("Only the first {} of the repositories have been searched.", count(done)),
            },
            href: format!(
                "{}/commits?{}",
                request.site.base,
                request.with_parameter("cursor", Some(&cursor.to_string()))
            ),
        }),
        is_page_full,
        is_first_page: request.parameter("cursor").is_none(),
    });
    Ok(())
}
