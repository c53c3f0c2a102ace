//! The file finder.

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::{FileRow, FindFiles, FoundFile, sentences};
use utoipa::ToSchema;

use super::Endpoint;
use crate::failure::Reply;
use crate::request::Request;

const USUAL_FILES: usize = 50;
const MAX_FOUND_FILES: usize = 1000;

#[derive(Serialize, ToSchema)]
struct FilesReply<'a> {
    files: Vec<FoundRow<'a>>,
    total_files: usize,
    incomplete: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct FoundRow<'a> {
    #[serde(flatten)]
    file: FileRow<'a>,
    /// The file's page, at the line if a place was given.
    url: String,
    /// Which characters of `path` matched, from 0.
    matched: Vec<usize>,
}

pub fn endpoint() -> Endpoint {
    Endpoint::json::<FilesReply>("/api/files", files, "Files by the letters of their paths, best first")
        .optional("name", "Words whose letters are in `PROJECT/path`, in order, or a pasted place.")
        .projects()
        .number("limit", USUAL_FILES, MAX_FOUND_FILES, "The most files to give.")
}

fn files(request: &Request) -> Reply {
    let most = request.number("limit", USUAL_FILES, MAX_FOUND_FILES)?;
    let letters = request.parameter("name").unwrap_or_default().to_owned();
    let found = request.ask(FindFiles { letters, projects: request.projects()?, most })?;
    let rows = found.files.iter().map(|FoundFile { project, path, matched, line, .. }| {
        let file = FileRow::new(project, path);
        let characters = file.path.char_indices().enumerate();
        let matched = characters.filter(|(_, (offset, _))| matched.contains(offset)).map(|(at, _)| at).collect();
        let url = request.site.link("xref", project, path) + &line.map(|line| format!("#{line}")).unwrap_or_default();
        FoundRow { file, url, matched }
    });
    let reply =
        FilesReply { files: rows.collect(), total_files: found.total_files, incomplete: sentences(&found.incomplete) };
    Ok(Json(reply).into_response())
}
