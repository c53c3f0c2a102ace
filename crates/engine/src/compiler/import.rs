//! Finds the files that a SCIP index describes.

use std::path::Path;

use bstr::ByteSlice;
use symtrail_outline::scope_separator;
use symtrail_precise::scip::{Index, Source};

use super::gathering::Gathering;
use super::report::Report;
use crate::Result;
use crate::projects::ProjectSettings;

pub fn add_to(gathering: &mut Gathering, index: &Index, project: &ProjectSettings, old: &Report) -> Result<()> {
    let prefix = prefix(gathering, index, project);
    // Once a document has fitted a text, it fits no other, however alike.
    if old.scip == gathering.report.scip {
        gathering.report.fitted = old.fitted.clone();
    }
    for document in index.documents() {
        let path = prefix.clone() + &document.path();
        let file = gathering.read(&path)?;
        let file =
            file.filter(|file| gathering.report.fitted.get(&path).is_none_or(|version| *version == file.version));
        let Some(file) = file else {
            gathering.leave_out(path)?;
            continue;
        };
        let source = Source {
            path: &path,
            content: file.content,
            text: &file.text,
            outline: &gathering.view.outline_of(file.analysis)?,
            scope_separator: scope_separator(file.language),
        };
        match document.facts(&source) {
            Some(facts) => {
                gathering.report.fitted.insert(path, file.version);
                gathering.add(facts, &file);
            }
            None => gathering.leave_out(path)?,
        }
    }
    Ok(())
}

/// Where the documents' paths start in the project: at the root that the index names, beside the index, or at the
/// project's own root, whichever finds most of them. It may have been made on another machine.
fn prefix(gathering: &Gathering, index: &Index, project: &ProjectSettings) -> String {
    let tree = project.tree();
    let in_project = |folder: &Path| tree.project_path(&dunce::canonicalize(folder).ok()?);
    let beside = project.options.scip_index().and_then(Path::parent).and_then(in_project);
    let folders = beside.into_iter().chain(in_project(&index.root()));
    let prefixes = folders.map(|folder| format!("{}/", folder.as_bstr()).trim_start_matches('/').to_owned());
    let found = |prefix: &String| index.documents().filter(|it| gathering.has(&(prefix.clone() + &it.path()))).count();
    [String::new()].into_iter().chain(prefixes).max_by_key(found).unwrap_or_default()
}
