//! The links that narrow a search, each with the number of files that it leaves.

use bstr::ByteSlice;
use symtrail_protocol::figures::count;
use symtrail_protocol::{Facets, FileCategory, SearchPage};

use super::rewording::{QueryWord, narrowed, words};
use crate::api::as_value;
use crate::pages::Link;
use crate::request::Request;

/// How many choices of one kind show at once, and how many there are at most.
const CHOICES_SHOWN: usize = 8;
const MAX_CHOICES: usize = 40;

pub struct Filters {
    /// The filters in the query. Each leads to the search without it.
    pub applied: Vec<Link>,
    pub kinds: Vec<FilterKind>,
}

pub struct FilterKind {
    pub title: &'static str,
    pub shown: Vec<FilterChoice>,
    pub folded: Vec<FilterChoice>,
}

pub struct FilterChoice {
    pub link: Link,
    pub term: String,
    pub files: String,
}

impl Filters {
    pub fn new(request: &Request, page: &SearchPage, facets: Facets) -> Filters {
        let typed = request.query_text();
        let href =
            |query: &str| format!("{}/search?{}", request.site.base, request.with_parameter("query", Some(query)));
        let applied = words(typed).into_iter().filter(|word| word.is_filter() && page.total_files > 0);
        let applied =
            applied.filter_map(|word| Some(Link { text: word.text().to_owned(), href: href(&word.dropped()?) }));

        let all_files: usize = facets.projects.iter().map(|(_, files)| files).sum();
        let kind = |title, offers: Vec<(String, String, usize)>| {
            let narrowing = offers.into_iter().filter(|(.., files)| *files < all_files).take(MAX_CHOICES);
            let choices = narrowing.filter_map(|(text, term, files)| {
                let link = Link { text, href: href(&narrowed(&without_wider_folder(typed, &term), &term)?) };
                Some(FilterChoice { link, term, files: count(files) + if page.total_is_exact { "" } else { "+" } })
            });
            let mut shown: Vec<FilterChoice> = choices.collect();
            let folded = shown.split_off(shown.len().min(CHOICES_SHOWN));
            (!shown.is_empty()).then_some(FilterKind { title, shown, folded })
        };
        let Facets { projects, languages, folders, categories, .. } = facets;
        let projects =
            projects.into_iter().map(|(name, files)| (name.clone(), format!("project:{}", as_value(name)), files));
        let languages =
            languages.iter().map(|(it, files)| (it.title().to_owned(), format!("lang:{}", it.name()), *files));
        let folder_offers = folders.iter().take(MAX_CHOICES).map(|(path, files)| {
            let has_twin = folders.iter().any(|(other, _)| other != path && other.eq_ignore_ascii_case(path));
            let name = path.rsplit_str("/").nth(1).unwrap_or_default();
            (format!("{}/", name.as_bstr()), folder_term(path, has_twin), *files)
        });
        let categories = categories.into_iter().map(|(category, files)| {
            let (text, term) = match category {
                FileCategory::Main => ("Main code", "-is:test|generated|vendored"),
                FileCategory::Test => ("Tests", "is:test"),
                FileCategory::Generated => ("Generated", "is:generated"),
                FileCategory::Vendored => ("Vendored", "is:vendored"),
            };
            (text.to_owned(), term.to_owned(), files)
        });
        let kinds = [
            kind("Project", projects.collect()),
            kind("Language", languages.collect()),
            kind("Folder", folder_offers.collect()),
            kind("Kind of file", categories.collect()),
        ];
        Filters { applied: applied.collect(), kinds: kinds.into_iter().flatten().collect() }
    }
}

/// The query without the term for a folder above the one that `term` is for, which would add nothing.
fn without_wider_folder(query: &str, term: &str) -> String {
    let is_wider = |word: &QueryWord| word.text().starts_with("path:./") && term.starts_with(word.text());
    words(query).into_iter().find(is_wider).and_then(|word| word.dropped()).unwrap_or_else(|| query.to_owned())
}

/// The term for just the files below a folder. Plain text could be read as a glob, or in any case.
fn folder_term(path: &[u8], needs_case: bool) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./+@".contains(byte);
    if path.iter().all(is_plain) && !needs_case {
        return format!("path:./{}", path.as_bstr());
    }
    let spelled = |byte: &u8| match byte.is_ascii_alphanumeric() {
        true => char::from(*byte).to_string(),
        false => format!(r"\x{byte:02x}"),
    };
    format!("path:/(?-iu)^{}/", path.iter().map(spelled).collect::<String>())
}
