//! The card of a TableGen record.

use askama::Template;
use symtrail_protocol::{GetRecord, RecordCard, Target};

use super::navigation::{FileRows, Tabs, by_file, frame};
use super::results::Notices;
use super::{PageFrame, html};
use crate::failure::{Failure, Reply};
use crate::request::Request;

#[derive(Template)]
#[template(path = "record.html")]
struct RecordPage {
    frame: PageFrame,
    notices: Notices,
    tabs: Tabs,
    files: Vec<FileRows>,
    /// The address of a name's card, up to the name.
    card_link: String,
    card: RecordCard,
}

pub fn record(request: &Request, target: &Target, tabs: Tabs) -> Reply {
    let (card, incomplete) =
        request.limited().ask(GetRecord { target: target.clone(), projects: request.projects()? })?;
    let card = card.ok_or_else(|| Failure::no_record(&incomplete))?;
    let project = card.chain.first().map_or("", |made| &made.project);
    html(&RecordPage {
        frame: frame(request, target, format!("Record {} - symtrail", card.name)),
        notices: Notices { incomplete, exclusion: None, hints: Vec::new() },
        tabs,
        files: by_file(request, &card.chain, false),
        card_link: format!(
            "?{}&target=",
            form_urlencoded::Serializer::new(String::new()).append_pair("project", project).finish()
        ),
        card,
    })
}
