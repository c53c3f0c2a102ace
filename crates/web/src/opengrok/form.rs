//! The form with six fields, alone or above what it found.

use askama::Template;
use symtrail_lucene::{LuceneField, TYPES};
use symtrail_protocol::Value;

use super::choices::{ALL_PROJECTS, Choices, ORDERS};
use super::fields::Fields;
use crate::failure::{Failure, Reply};
use crate::pages::framed;
use crate::request::Request;

const SYNTAX: [(&str, &str); 12] = [
    ("lock free", "Files with both whole words, anywhere in them. Also AND, OR and ( )."),
    ("lock -free", "Files with the one and without the other. Also NOT."),
    ("\"p->next =\"", "Tokens in a row, over any spaces and line ends. Each punctuation mark is a token."),
    ("\"lock free\"~5", "The same, up to five moves out of place."),
    ("get*Info", "Wildcards in one token: * for any run, and ? for one character."),
    ("/v_(add|sub)_f[0-9]+/", "A regular expression for one whole token."),
    ("recieve~1", "Within one edit. Without a number, two."),
    ("[r10 TO r15]", "Tokens that sort between these. With { }, the ends are left out."),
    ("lock^2 OR mutex", "The files with a boosted term come first."),
    ("defs:main path:test", "Another field. This works only in Full search."),
    ("*:* -type:c", "Every file."),
    ("operator\\(\\)", "A backslash makes the next character plain text."),
];

#[derive(Template)]
#[template(path = "opengrok/form.html")]
pub struct OpenGrokForm<'a> {
    base: &'a str,
    inputs: Vec<Input>,
    /// Each project, and whether it is chosen.
    projects: Vec<(String, bool)>,
    searches_all: bool,
    sort: &'static str,
    /// The search box and the page's size go along unseen.
    kept: Vec<(&'a str, &'a str)>,
    /// Above results: each order, and its address unless it is the present one.
    orders: Vec<(&'static str, Option<String>)>,
    /// Some text, and the address of a search for just that.
    exact_search: Option<(String, String)>,
    all_projects: Option<String>,
}

struct Input {
    name: &'static str,
    label: &'static str,
    example: &'static str,
    value: String,
}

impl<'a> OpenGrokForm<'a> {
    pub fn new(request: &'a Request, fields: &Fields, choices: &Choices) -> OpenGrokForm<'a> {
        let input = |field: LuceneField| {
            let (label, example) = match field {
                LuceneField::Full => ("Full search", "word, \"a phrase\", wild*"),
                LuceneField::Definitions => ("Definition", "name"),
                LuceneField::References => ("Symbol", "name"),
                LuceneField::Path => ("File path", "lib -test, *.h"),
                LuceneField::History => ("History", "word or author"),
                LuceneField::Type => ("Type", "any"),
            };
            Input { name: field.name(), label, example, value: fields.value(field) }
        };
        let is_chosen = |name: &String| choices.projects.as_ref().is_some_and(|chosen| chosen.contains(name));
        let projects = request.index.projects.iter().cloned().map(|name| (is_chosen(&name), name));
        OpenGrokForm {
            base: &request.site.base,
            inputs: LuceneField::ALL.map(input).into(),
            projects: projects.map(|(is_chosen, name)| (name, is_chosen)).collect(),
            searches_all: choices.projects.is_none(),
            sort: choices.order_name(),
            kept: ["query", "n"].into_iter().filter_map(|name| Some((name, request.parameter(name)?))).collect(),
            orders: Vec::new(),
            exact_search: None,
            all_projects: None,
        }
    }

    pub fn above_results(
        mut self,
        request: &Request,
        choices: &Choices,
        loosened_text: Option<String>,
    ) -> OpenGrokForm<'a> {
        let with = |name, value| format!("{}/search?{}", self.base, request.with_parameter(name, Some(value)));
        self.orders =
            ORDERS.map(|(order, name, label)| (label, (order != choices.order).then(|| with("sort", name)))).into();
        self.all_projects = self
            .projects
            .iter()
            .any(|(_, is_chosen)| !is_chosen && choices.projects.is_some())
            .then(|| with("project", ALL_PROJECTS));
        self.exact_search = loosened_text.map(|text| {
            let mut parameters = form_urlencoded::Serializer::new(String::new());
            parameters.append_pair("query", &Value::Quoted(text.clone()).to_string());
            parameters.extend_pairs(choices.projects.iter().flatten().map(|name| ("project", name)));
            (text, format!("{}/search?{}", self.base, parameters.finish()))
        });
        self
    }
}

#[derive(Template)]
#[template(path = "opengrok/advanced.html")]
struct AdvancedPage<'a> {
    form: OpenGrokForm<'a>,
    error: Option<&'a str>,
}

pub fn advanced(request: &Request) -> Reply {
    let choices = Choices::for_page(request)?;
    let form = OpenGrokForm::new(request, &Fields::of(request), &choices);
    framed(
        request,
        "Advanced search - symtrail",
        &choices.projects.unwrap_or_default(),
        AdvancedPage { form, error: None }.render()?,
    )
}

/// The form again, to mend the query in. Scrapers know the page by its title.
pub fn search_error(request: &Request, failure: Failure) -> Reply {
    if !failure.status.is_client_error() {
        return Err(failure);
    }
    let choices = Choices::for_page(request).unwrap_or_default();
    let form = OpenGrokForm::new(request, &Fields::of(request), &choices);
    let markup = AdvancedPage { form, error: Some(&failure.message) }.render()?;
    Ok(failure.reply_with(framed(request, "Search Error", &choices.projects.unwrap_or_default(), markup)?))
}
