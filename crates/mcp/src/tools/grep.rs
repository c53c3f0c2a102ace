use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::{Case, Ending, FileMatch, GrepOutput, GrepPlace, GrepRequest, PatternOptions, Result};

use super::Tool;
use super::lead::write_lead;
use super::matches::{MatchTally, clipped, readings_of_glob};
use crate::page::Page;
use crate::scope::CallScope;

/// Every line that matches a regex, as in ripgrep, main code first. A name leads as in `search`.
#[derive(Deserialize, JsonSchema)]
pub struct Grep {
    /// A regex in Rust's syntax.
    pattern: String,
    /// Search only this file or folder.
    path: Option<String>,
    /// Only files that match, such as *.{h,cpp}. A leading ! leaves them out instead.
    glob: Option<String>,
    /// Only files of this language, such as cpp, py or tablegen.
    r#type: Option<String>,
    /// Ignore case.
    #[serde(default)]
    ignore_case: bool,
    /// The pattern is plain text.
    #[serde(default)]
    literal: bool,
    /// Match whole words only.
    #[serde(default)]
    word: bool,
    /// A match may span lines.
    #[serde(default)]
    multiline: bool,
    /// Lines to show before and after each match.
    #[serde(default)]
    context: u8,
    /// List the files with their counts, and no lines.
    #[serde(default)]
    files_only: bool,
}

impl Tool for Grep {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let with_globs = |location| {
            let globs = self.glob.iter().flat_map(|glob| readings_of_glob(glob, &location)).collect();
            GrepPlace { location, globs }
        };
        let context = if self.files_only { 0 } else { self.context.into() };
        let request = GrepRequest {
            patterns: vec![self.pattern.clone()],
            options: PatternOptions {
                case: if self.ignore_case { Case::Insensitive } else { Case::Sensitive },
                fixed: self.literal,
                whole_word: self.word,
                whole_line: false,
                multiline: self.multiline,
            },
            within: scope.places(self.path.as_deref())?.into_iter().map(with_globs).collect(),
            is_inverted: false,
            globs_base: None,
            types: self.r#type.iter().cloned().collect(),
            excluded_types: Vec::new(),
            max_lines: usize::MAX,
            lines_before: context,
            lines_after: context,
            output: if self.files_only { GrepOutput::Count } else { GrepOutput::Lines },
            is_ranked: true,
        };
        if self.path.is_none() && self.glob.is_none() && self.r#type.is_none() && !self.files_only {
            write_lead(&self.pattern, scope, &scope.projects, page)?;
        }
        let mut tally = MatchTally::default();
        let Ending { incomplete, notes } = scope.limited().stream(symtrail_protocol::Grep { request }, |file| {
            let flow =
                tally.add(file.more_lines + file.lines.iter().filter(|line| !line.spans.is_empty()).count(), page);
            if !page.is_full() {
                self.write(file, scope, page);
            }
            flow
        })?;
        (page.incomplete, page.notes) = (incomplete, notes);
        if tally.files == 0 {
            page.notes.extend(scope.working_folder_note().filter(|_| self.path.is_none()));
        }
        page.summary = format!("{}.", tally.words("line", page));
        Ok(())
    }
}

impl Grep {
    fn write(&self, file: FileMatch, scope: &CallScope, page: &mut Page) {
        let path = scope.show(&file.project, &file.path);
        if self.files_only {
            return page.row(&format!("{path}: {}", file.more_lines));
        }
        page.heading(&path);
        for line in file.lines {
            if page.is_full() {
                return;
            }
            let (mark, (place, text)) = (if line.spans.is_empty() { '-' } else { ':' }, clipped(line));
            page.row(&format!("{place}{mark}{text}"));
        }
    }
}
