//! The words for navigation's questions and answers, and which of them suit a symbol.

use symtrail_protocol::{
    Column, FindRepository, Kind, Language, Navigation, Occurrence, Position, Precision, Question, Target, TargetFile,
};

use super::Link;
use crate::request::Request;

pub fn heading(question: Question) -> &'static str {
    match question {
        Question::Def => "Definitions",
        Question::Decls => "Declarations",
        Question::Refs => "References",
        Question::Derived => "Derived types",
        Question::Overrides => "Overrides",
        Question::Callers => "Callers",
        Question::Callees => "Callees",
        Question::Type => "Type",
        Question::Writers => "Writers",
        Question::Includers => "Includers",
    }
}

/// What speaks for a result.
pub fn basis(found: &Occurrence) -> &'static str {
    match found.symbol.precision {
        Precision::Compiler => "by the compiler",
        Precision::Scope => "by scope",
        Precision::Name => "by name only",
    }
}

/// Whether a question can have an answer for a symbol of this kind.
pub fn suits(question: Question, kind: Option<Kind>) -> bool {
    match question {
        Question::Includers => kind == Some(Kind::File),
        Question::Decls | Question::Refs if kind == Some(Kind::File) => false,
        Question::Def | Question::Decls | Question::Refs => true,
        // A method that is defined outside its class reads as a function.
        Question::Callers | Question::Callees | Question::Overrides => kind.is_some_and(Kind::is_callable),
        Question::Type | Question::Writers => {
            matches!(kind, Some(Kind::Variable | Kind::Constant | Kind::Field | Kind::Parameter))
        }
        Question::Derived => matches!(kind, Some(Kind::Class | Kind::Struct | Kind::Interface | Kind::Multiclass)),
    }
}

/// The same for what an answer is about, judged by one of its rows.
pub fn suits_row(question: Question, answer: &Navigation, found: &Occurrence) -> bool {
    suits(question, found.symbol.kind)
        || (answer.holds_function && matches!(question, Question::Callers | Question::Overrides))
}

/// The pictures of a target, judged by an answer about it.
pub fn pictures(request: &Request, target: &Target, answer: &Navigation, asked: Question) -> Vec<Link> {
    let results = if asked == Question::Type { &[] } else { &answer.results[..] };
    let has = |question| asked == question || results.iter().any(|found| suits(question, found.symbol.kind));
    let is_function = has(Question::Callers) || asked == Question::Callees;
    let is_ir = answer.results.first().is_some_and(|found| matches!(found.language, Language::LlvmIr | Language::Mir));
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair("target", &written(target).unwrap_or_else(|| answer.subject.clone()));
    match target.file().and_then(TargetFile::location) {
        Some(location) => query.append_pair("project", &location.project),
        None => query.extend_pairs(request.project_names().into_iter().map(|name| ("project", name))),
    };
    let query = query.finish();
    let pages = [
        (has(Question::Derived) || answer.results.iter().any(Occurrence::is_record), "hierarchy", "Hierarchy"),
        (is_function, "calls", "Call tree"),
        (is_function, "path", "Path to…"),
        (is_function && is_ir, "flow", "Control flow"),
    ];
    let link = |(_, page, text): (bool, &str, &str)| Link {
        text: text.to_owned(),
        href: format!("{}/{page}?{query}", request.site.base),
    };
    pages.into_iter().filter(|(suits, ..)| *suits).map(link).collect()
}

/// The commits that changed a definition, if it is one that lies in a repository.
pub fn history_link(request: &Request, found: &Occurrence) -> Option<Link> {
    found.extent.as_ref()?;
    request.ask(FindRepository { location: found.location() }).ok()?;
    let target =
        format!("{}/{}:{}:{}", found.project, str::from_utf8(&found.path).ok()?, found.line.number, found.line.column);
    let query = form_urlencoded::Serializer::new(String::new()).append_pair("target", &target).finish();
    Some(Link { text: "History".to_owned(), href: format!("{}/commits?{query}", request.site.base) })
}

/// `None` for a position that `target=` cannot name: in an old text, or under a path that is not UTF-8.
fn written(target: &Target) -> Option<String> {
    match target {
        Target::Name(name) => Some(name.clone()),
        Target::Position(Position { file: TargetFile::Indexed(location), line, column }) => {
            let column = match column {
                Column::Number(number) => number.to_string(),
                Column::Name(name) => name.clone(),
            };
            Some(format!("{}/{}:{line}:{column}", location.project, str::from_utf8(&location.path).ok()?))
        }
        Target::Position(_) => None,
    }
}
