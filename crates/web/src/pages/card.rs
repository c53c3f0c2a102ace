//! What a file page says of a name under the pointer, and the questions that its menu offers.

use std::time::Duration;

use axum::Json;
use axum::response::IntoResponse;
use bstr::ByteSlice;
use serde_json::json;
use symtrail_protocol::{Describe, Description, Kind, Navigate, Occurrence, Question};

use super::file_parts::PageFile;
use super::navigation::{RECORD, position};
use super::questions::{basis, heading, history_link, pictures, suits, suits_row};
use crate::failure::{Failure, Reply};

/// A card that comes later than this is no longer wanted.
const TIME_LIMIT: Duration = Duration::from_secs(3);

impl PageFile<'_> {
    pub fn card(&self) -> Reply {
        let PageFile { request, location, past, .. } = *self;
        let target = position(request, location, past, request.parameter("at").unwrap_or_default())?;
        let ask = |question| request.client.within(TIME_LIMIT).ask(Navigate::new(question, target.clone(), Vec::new()));
        let answer = ask(Question::Def)?;
        let best = answer.results.first();

        let mut description = best.map(|found| self.describe(found)).transpose()?.unwrap_or_default();
        // C and C++ keep the comment in the header.
        if description.comment.is_empty()
            && best.is_some_and(|found| suits(Question::Callers, found.symbol.kind) && !found.is_doubtful())
            && let Some(declaration) = ask(Question::Decls)?.results.first()
        {
            description.comment = self.describe(declaration)?.comment;
        }

        let suits_any = |question: &Question| answer.results.iter().any(|found| suits_row(*question, &answer, found));
        let rarer = [
            Question::Writers,
            Question::Includers,
            Question::Callers,
            Question::Callees,
            Question::Derived,
            Question::Overrides,
        ];
        let questions = rarer.into_iter().filter(suits_any).map(|question| (question.word(), heading(question)));
        let record = answer.results.iter().any(Occurrence::is_record).then_some((RECORD, "TableGen record"));
        let mut pictures = pictures(request, &target, &answer, Question::Def);
        pictures.extend(best.and_then(|found| history_link(request, found)));
        let definition = best.map(|found| {
            let is_here = found.project.is_empty() || (past.is_none() && found.location() == *location);
            let path = if found.project.is_empty() { &location.path } else { &found.path };
            json!({
                "summary": found.summary(),
                "signature": description.signature,
                "comment": description.comment,
                "path": path.to_str_lossy(),
                "line": found.line.number,
                "is_here": is_here,
                "precision": found.symbol.precision,
                "basis": basis(found),
            })
        });
        let card = json!({
            "definition": definition,
            "count": answer.results.len(),
            "is_complete": answer.incomplete.is_empty(),
        "reason": answer.incomplete.iter().chain(&answer.notes).next().map(|it| it.to_string().replace('`', "")),
            "questions": questions.chain(record).collect::<Vec<_>>(),
            "pictures": pictures.iter().map(|link| [&link.href, &link.text]).collect::<Vec<_>>(),
        });
        Ok(Json(card).into_response())
    }

    fn describe(&self, found: &Occurrence) -> Result<Description, Failure> {
        let path = match found.symbol.kind {
            Some(Kind::File) => return Ok(Description::default()),
            _ if found.project.is_empty() => self.path(),
            _ => (&found.location()).into(),
        };
        Ok(self.request.ask(Describe { path, line: found.line.clone() })?)
    }
}
