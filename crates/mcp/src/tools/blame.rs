use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::{BlameRun, Error, PathContent, Result, Warning, day};

use super::Tool;
use super::read::{line_range, numbered, open, range_in_words};
use crate::page::Page;
use crate::scope::CallScope;

/// Lines under the commits that last changed them.
#[derive(Deserialize, JsonSchema)]
pub struct Blame {
    /// The file.
    path: String,
    /// The first line, from 1.
    start_line: Option<usize>,
    /// The last line.
    end_line: Option<usize>,
    /// Blame the file as it was at this commit, branch or tag.
    revision: Option<String>,
}

impl Tool for Blame {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let (path, PathContent::Text(file)) = open(&self.path, self.revision.as_deref(), scope, page)? else {
            return Err(Error::Invalid(format!("`{}` is not a text file", self.path)));
        };
        let total = file.text.lines().count();
        let lines = line_range(self.start_line, self.end_line, total)?;
        let (location, runs) = (path.location.clone(), scope.client.ask(symtrail_protocol::Blame { path })?);

        page.summary = format!("{}: {}.", scope.show(&location.project, &location.path), range_in_words(&lines, total));
        page.incomplete.extend(BlameRun::gap_in(&runs).map(Warning::HistoryIncomplete));
        let run_of_each_line = runs.iter().flat_map(|run| std::iter::repeat_n(run, run.lines)).skip(lines.start);
        for ((number, line), run) in numbered(&file.text, &lines).zip(run_of_each_line) {
            if page.is_full() {
                break;
            }
            page.heading(&heading(run));
            page.row(&format!("{number}\t{line}"));
        }
        Ok(())
    }
}

fn heading(run: &BlameRun) -> String {
    let Some(source) = &run.source else { return "Not committed".to_owned() };
    let summary = source.summary.as_deref().unwrap_or("(outside the project)");
    format!("{} {} {}: {summary}", source.commit.short(), day(source.time), source.author)
}
