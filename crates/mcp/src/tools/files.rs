use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_engine::figures::counted;
use symtrail_engine::{Case, FileMatch, FoundFiles, Item, Location, Query, Result, Value};

use super::Tool;
use super::matches::{Tally, by_readings, narrowed};
use super::read::write_item;
use crate::page::Page;
use crate::scope::{Scope, project_names};

/// Find files by part of their name or by a glob, best first. Without `query` it lists a folder, or the projects.
#[derive(Deserialize, JsonSchema)]
pub struct Files {
    /// Letters of the path in order, such as x86isellow, or a glob such as lib/**/*.td.
    query: Option<String>,
    /// Look only in this folder.
    path: Option<String>,
}

impl Tool for Files {
    fn answer(&self, scope: &Scope, page: &mut Page) -> Result<()> {
        let places = scope.places(self.path.as_deref())?;
        match (&self.query, &places[..]) {
            (Some(glob), _) if glob.contains(['*', '?', '{']) => by_glob(glob, &places, scope, page),
            (Some(letters), _) => by_letters(letters, &places, scope, page),
            (None, [folder]) => {
                let view = scope.view_of(folder)?;
                page.incomplete.extend(view.caveat_of(&folder.project));
                page.notes.extend(scope.other_projects().filter(|_| self.path.is_none()));
                let item = view.open(&folder.project, &folder.path)?;
                if matches!(&item, Item::Folder(entries) if entries.is_empty()) {
                    page.notes.extend(view.why_not_searched(folder)?);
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

fn by_glob(glob: &str, places: &[Location], scope: &Scope, page: &mut Page) -> Result<()> {
    let (view, mut tally) = (scope.view(&project_names(places))?, Tally::default());
    for (readings, places) in by_readings(Some(glob), places.to_vec()) {
        let globs = readings.into_iter().map(|reading| Query::Path(Value::Bare(reading), Case::Smart));
        // Several places are all roots.
        let query = narrowed(Query::Or(globs.collect()), places.first());
        let mut take = |file: FileMatch| {
            if !places[0].overlaps(&file.path) {
                return ControlFlow::Continue(());
            }
            let flow = tally.add(0, page);
            if !page.is_full() {
                page.row(&scope.show(&file.project, &file.path));
            }
            flow
        };
        let incomplete = view.search_all(&query, &project_names(&places), scope.time_limit(), &mut take)?;
        page.incomplete.extend(incomplete);
    }
    page.summary = format!("{}.", tally.words("file", page));
    Ok(())
}

fn by_letters(letters: &str, places: &[Location], scope: &Scope, page: &mut Page) -> Result<()> {
    page.prefer_short();
    let (projects, folder) = (project_names(places), &places[0]);
    let most = if folder.path.is_empty() { page.rows_to_fill() } else { usize::MAX };
    let FoundFiles { mut files, total_files, incomplete } =
        scope.view(&projects)?.find_files(letters, &projects, most)?;
    files.retain(|file| folder.overlaps(&file.path));
    let total = if folder.path.is_empty() { total_files } else { files.len() };
    (page.summary, page.incomplete) = (format!("{}, best first.", counted(total, "file")), incomplete);
    for file in files {
        if page.is_full() {
            break;
        }
        page.row(&scope.show(&file.project, &file.path));
    }
    Ok(())
}
