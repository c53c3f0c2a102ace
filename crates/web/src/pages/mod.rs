//! The pages, and the frame that they share.

mod blame;
mod card;
mod changed_file;
mod commit;
mod commits;
mod diff;
mod error;
mod feed;
mod figures;
mod file_parts;
mod folder;
mod framed;
mod home;
mod image;
mod log;
mod more;
mod narrowing;
mod navigation;
mod other_revisions;
mod paging;
mod past;
mod pictures;
mod preview;
mod questions;
mod raw;
mod readme;
mod record;
mod results;
mod status;
mod xref;

use askama::Template;
use axum::response::{Html, IntoResponse};
use bstr::ByteSlice;
use serde::Serialize;
use symtrail_protocol::{GetProgress, Location, Phase};

pub use commit::commit;
pub use commits::commits;
pub use diff::diff;
pub use error::error;
pub use feed::feed;
pub use figures::{date, date_and_time};
pub use framed::framed;
pub use home::home;
pub use image::{image, image_type};
pub use log::log;
pub use more::{context, lines_matching};
pub use navigation::{MAX_RESULTS, RECORD, by_target};
pub use pictures::{calls, flow, hierarchy, path, path_request};
pub use raw::{download, file_bytes, raw};
pub use readme::{is_markdown, rendered};
pub use results::{results, results_unless};
pub use status::{project_status, status};
pub use xref::xref;

use crate::failure::Reply;
use crate::request::Request;

pub struct PageFrame {
    title: String,
    base: String,
    /// The address of the folder of assets.
    assets: String,
    query: String,
    /// Each project, and whether the search form has it chosen.
    projects: Vec<(String, bool)>,
    /// Several projects that are chosen together, as the form must send them.
    chosen_several: Option<String>,
    /// What the search form sends unseen: the fields of an advanced search.
    kept: Vec<(String, String)>,
    indexing: Option<Indexing>,
}

impl PageFrame {
    fn new(request: &Request, title: String) -> PageFrame {
        PageFrame::choosing(request, title, &request.project_names())
    }

    fn choosing(request: &Request, title: String, chosen: &[impl AsRef<str>]) -> PageFrame {
        let chosen = chosen.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(",");
        let projects: Vec<_> = request.index.projects.iter().map(|name| (name.clone(), *name == chosen)).collect();
        let is_listed = chosen.is_empty() || projects.iter().any(|(_, is_chosen)| *is_chosen);
        PageFrame {
            title,
            base: request.site.base.clone(),
            assets: format!("{}/assets/{}", request.site.base, *crate::assets::VERSION),
            query: request.query_text().to_owned(),
            projects,
            chosen_several: (!is_listed).then_some(chosen),
            kept: Vec::new(),
            indexing: Indexing::of(request),
        }
    }

    fn chosen_project(&self) -> Option<&str> {
        self.projects.iter().find(|(_, is_chosen)| *is_chosen).map(|(name, _)| name.as_str())
    }

    /// For a page about one file or folder. Scrapers look for the end of this title.
    fn at(request: &Request, location: &Location) -> PageFrame {
        PageFrame::about(request, location, "cross reference")
    }

    fn about(request: &Request, location: &Location, page: &str) -> PageFrame {
        let Location { project, path } = location;
        let name = path.rsplit_str("/").next().filter(|name| !name.is_empty()).unwrap_or(project.as_bytes());
        let revision = request.parameter("r").map(|revision| format!(" (revision {revision})")).unwrap_or_default();
        let title = format!("{}{revision} - symtrail {page} for /{project}/{}", name.as_bstr(), path.as_bstr());
        PageFrame::choosing(request, title, &[project])
    }
}

/// The work that keeps some projects from being current.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Indexing {
    label: String,
    /// Known only while files are being read or parsed.
    percent: Option<u64>,
    /// Only compiler facts are still to come.
    has_all_text: bool,
}

impl Indexing {
    pub fn of(request: &Request) -> Option<Indexing> {
        let (report, has_all_text) = (request.ask(GetProgress {}).ok()?, request.index.updating == 0);
        if has_all_text && report.phase == Phase::Idle {
            return None;
        }
        let percent = matches!(report.phase, Phase::Reading | Phase::Compiling).then(|| report.percent());
        Some(Indexing { label: report.label(), percent, has_all_text })
    }
}

pub struct Link {
    pub text: String,
    pub href: String,
}

/// A link to the project and to each folder on the way, and last one to the file or folder itself.
fn breadcrumbs(request: &Request, Location { project, path }: &Location, is_folder: bool) -> Vec<Link> {
    let mut links = vec![Link { text: project.clone(), href: request.site.link("xref", project, b"") }];
    let path = [&path[..], if is_folder && !path.is_empty() { b"/" } else { b"" }].concat();
    let mut end = 0;
    for part in path.split_inclusive(|byte| *byte == b'/') {
        end += part.len();
        let text = part.strip_suffix(b"/").unwrap_or(part).to_str_lossy().into_owned();
        links.push(Link { text, href: request.site.link("xref", project, &path[..end]) });
    }
    links
}

fn html(page: &impl Template) -> Reply {
    Ok(Html(page.render()?).into_response())
}
