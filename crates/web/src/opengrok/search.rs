//! `/search`, `/s` and `/more`.

use askama::Template;
use symtrail_lucene::LuceneField;
use symtrail_protocol::{FileMatch, Location, PathContent, SearchPage, TextFile};

use super::addresses::{home, redirect};
use super::choices::{Choices, order};
use super::fields::{Asked, Fields, nearest_typed};
use super::form::{OpenGrokForm, advanced, search_error};
use crate::failure::{Failure, Reply};
use crate::pages;
use crate::request::Request;
use crate::search::SearchForm;
use crate::site::escaped;

/// Whoever asks for a longer page is a script, which wants a list even of one.
const MAX_FILES_FOR_PEOPLE: usize = 1000;

pub fn search(request: &Request) -> Reply {
    let fields = Fields::of(request);
    match (fields.0.is_empty(), request.parameter("query"), request.parameter("advanced")) {
        (false, ..) => by_fields(request, &fields).or_else(|failure| search_error(request, failure)),
        (true, Some(_), _) => pages::results(request, typed(request)?),
        (true, None, Some(_)) => advanced(request),
        (true, None, None) => home(request),
    }
}

/// The results for what is being typed, which never redirect. A query that is bad so far is an ordinary answer, since a
/// browser reports every failed request as an error.
pub fn so_far(request: &Request) -> Reply {
    let fields = Fields::of(request);
    let search =
        if fields.0.is_empty() { typed(request) } else { with_form(request, &fields).map(|(search, _)| search) };
    search.and_then(|search| pages::results_unless(request, search, |_| Ok(None))).or_else(|failure| {
        if failure.status.is_client_error() { Ok(pages::error(request, &failure)) } else { Err(failure) }
    })
}

pub fn more(request: &Request) -> Reply {
    let fields = Fields::of(request);
    if fields.0.is_empty() {
        return pages::lines_matching(request, typed(request)?);
    }
    let choices = Choices { projects: Some(vec![request.location()?.project]), ..Default::default() };
    pages::lines_matching(request, as_search(request, &fields, fields.read(request)?, &choices))
}

/// The search box follows no cookie, since it does not show one.
fn typed(request: &Request) -> Result<SearchForm, Failure> {
    let mut search = SearchForm::typed(request)?;
    search.order = request.parameter("sort").and_then(order).unwrap_or(search.order);
    Ok(search)
}

fn with_form(request: &Request, fields: &Fields) -> Result<(SearchForm, Choices), Failure> {
    let (mut asked, choices) = (fields.read(request)?, Choices::for_page(request)?);
    let form =
        OpenGrokForm::new(request, fields, &choices).above_results(request, &choices, asked.loosened_text.take());
    let kept = fields.0.iter().map(|(field, value)| (field.name(), *value)).chain([("sort", choices.order_name())]);
    let kept = kept.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    Ok((SearchForm { form: Some(form.render()?), kept, ..as_search(request, fields, asked, &choices) }, choices))
}

fn by_fields(request: &Request, fields: &Fields) -> Reply {
    let (search, choices) = with_form(request, fields)?;
    if let Some(address) = choices.spelled_out(request).filter(|_| request.is_from_browser()) {
        return Ok(redirect(address));
    }
    let wants_list = !search.notes.is_empty() || wants_list(request, fields)?;
    let shortcut = |page: &SearchPage| {
        // A scraper reads the rows and no notice, so it would take a partial list for the whole.
        if page.is_timed_out() && !request.is_from_browser() {
            return Err(Failure::incomplete(&page.incomplete));
        }
        Ok(if wants_list { None } else { only_match(request, fields, page)?.map(redirect) })
    };
    let mut response = pages::results_unless(request, search, shortcut)?;
    choices.remember(request, &mut response);
    Ok(response)
}

fn as_search(
    request: &Request,
    fields: &Fields,
    Asked { parsed, echo, notes, .. }: Asked,
    choices: &Choices,
) -> SearchForm {
    let part = |(field, value): &(LuceneField, &str)| {
        let meaning = match field {
            LuceneField::Definitions => "definition",
            LuceneField::References => "reference",
            LuceneField::History => "history",
            _ => field.name(),
        };
        format!("{value} ({meaning})")
    };
    let projects = choices.project_names(request);
    let title = format!("{} in projects: {}", Vec::from_iter(fields.0.iter().map(part)).join(", "), projects.join(","));
    let notes = [notes, choices.notes.clone()].concat();
    let in_our_language = nearest_typed(&parsed.query, &fields.value(LuceneField::Type)).to_string();
    SearchForm {
        meant: parsed.into(),
        reading: echo,
        in_our_language,
        title,
        projects,
        chosen: choices.projects.clone().unwrap_or_default(),
        order: choices.order,
        notes,
        form: None,
        kept: Vec::new(),
    }
}

fn wants_list(request: &Request, fields: &Fields) -> Result<bool, Failure> {
    let is_for_script = request.number("n", 0, usize::MAX)? > MAX_FILES_FOR_PEOPLE;
    Ok(is_for_script || fields.has(LuceneField::History) || request.values(&["xrd", "query", "q"]).next().is_some())
}

/// Where to go at once if just one thing matches, and the results page would have nothing more to say.
fn only_match(request: &Request, fields: &Fields, page: &SearchPage) -> Result<Option<String>, Failure> {
    let is_alone = page.total_files == 1 && page.incomplete.is_empty();
    let Some(FileMatch { project, path, lines, .. }) = page.files.first().filter(|_| is_alone) else { return Ok(None) };
    let file = request.site.link("xref", project, path);
    let line = match (&lines[..], &fields.0[..]) {
        ([], [(LuceneField::Path, _)]) => return Ok(Some(file)),
        ([line], _) if line.spans.len() == 1 && !line.is_clipped => line,
        _ => return Ok(None),
    };
    let name = &line.text[line.spans[0].clone()];
    if request.page_name() == "s" && line.defines.is_some() && fields.0 == [(LuceneField::Definitions, name)] {
        return Ok(Some(format!("{file}?fi={0}#{0}", escaped(name.as_bytes()))));
    }
    let PathContent::Text(TextFile { text, .. }) = request.open(&Location::new(project, path))? else {
        return Ok(None);
    };
    Ok(Some(format!("{file}?mo={}", text[..line.offset].chars().count())))
}
