use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::figures::counted;
use symtrail_protocol::{
    Case, FindFiles, FoundFiles, Location, Open, PathContent, Query, Result, SearchAll, Value, WhyNotSearched,
};

use super::Tool;
use super::matches::{MatchTally, narrowed, readings_of_glob};
use super::read::write_item;
use crate::page::Page;
use crate::scope::{CallScope, project_names};

/// Paths that have `query`'s letters in order, or match it as a glob. With no query, lists `path`.
#[derive(Deserialize, JsonSchema)]
pub struct Files {
    /// Letters of the path in order, such as x86isellow, or a glob such as lib/**/*.td.
    query: Option<String>,
    /// Look only in this folder.
    path: Option<String>,
}

impl Tool for Files {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let places = scope.places(self.path.as_deref())?;
        match (&self.query, &places[..]) {
            (Some(glob), _) if glob.contains(['*', '?', '{']) => by_glob(glob, &places, scope, page),
            (Some(letters), _) => by_letters(letters, &places, scope, page),
            (None, [folder]) => {
                page.incomplete.extend(scope.warning_about(&folder.project)?);
                page.notes.extend(scope.other_projects()?.filter(|_| self.path.is_none()));
                let item = scope.client.ask(Open { path: folder.into() })?;
                if matches!(&item, PathContent::Folder(entries) if entries.is_empty()) {
                    page.notes.extend(scope.client.ask(WhyNotSearched { location: folder.clone() })?);
                }
                write_item(&item, folder, scope, page);
                Ok(())
            }
            (None, roots) => {
                page.summary = format!("{}.", counted(roots.len(), "project"));
                roots.iter().for_each(|root| page.row(&format!("{}/", root.project)));
                Ok(())
            }
        }
    }
}

fn by_glob(glob: &str, places: &[Location], scope: &CallScope, page: &mut Page) -> Result<()> {
    let path = |reading| Query::Path(Value::Bare(reading), Case::Smart);
    // The first reading is the same in every place, and the others hold only in their own project.
    let own_readings = places.iter().flat_map(|place| {
        let project = Query::Project(Value::Bare(place.project.clone()));
        readings_of_glob(glob, place).into_iter().skip(1).map(move |it| Query::And(vec![project.clone(), path(it)]))
    });
    let readings = readings_of_glob(glob, &places[0]).into_iter().take(1).map(path).chain(own_readings);
    // Several places are all roots.
    let query = narrowed(Query::Or(readings.collect()), places.first());
    let mut tally = MatchTally::default();
    let ending =
        scope.limited().stream(SearchAll { query, projects: project_names(places), ranks_lines: false }, |file| {
            if !places[0].overlaps(&file.path) {
                return ControlFlow::Continue(());
            }
            let flow = tally.add(0, page);
            if !page.is_full() {
                page.row(&scope.show(&file.project, &file.path));
            }
            flow
        })?;
    page.incomplete = ending.incomplete;
    page.summary = format!("{}.", tally.words("file", page));
    Ok(())
}

fn by_letters(letters: &str, places: &[Location], scope: &CallScope, page: &mut Page) -> Result<()> {
    page.prefer_short();
    let (projects, folder) = (project_names(places), &places[0]);
    let most = if folder.path.is_empty() { page.rows_to_fill() } else { usize::MAX };
    let FoundFiles { mut files, total_files, incomplete } =
        scope.client.ask(FindFiles { letters: letters.to_owned(), projects, most })?;
    files.retain(|file| folder.overlaps(&file.path));
    let total = if folder.path.is_empty() { total_files } else { files.len() };
    (page.summary, page.incomplete) = (format!("{}, best first.", counted(total, "file")), incomplete);
    for file in files {
        if page.is_full() {
            break;
        }
        page.row(
            &(scope.show(&file.project, &file.path) + &file.line.map(|line| format!(":{line}")).unwrap_or_default()),
        );
    }
    Ok(())
}
