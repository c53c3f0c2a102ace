//! The query language by example. The words come from the indexed source, so that each example has results.

use symtrail_protocol::{Error, GetSample, Kind, Location, PageRequest, Result, SearchFile, SourceSample, parse_query};

use crate::api::as_value;
use crate::request::Request;

pub struct Example {
    pub query: String,
    pub meaning: &'static str,
    /// Only for one that is known to have results.
    pub href: Option<String>,
}

/// Each form, with stand-ins in capitals, and what it means.
const FORMS: [(&str, &str); 11] = [
    ("PART", "Exact text, punctuation included, anywhere in a word. Case matters only if you type a capital."),
    ("\"FIRST SECOND\"", "Text with spaces."),
    ("/FIRST\\s+\\w+/", "A regular expression."),
    ("defs:NAME", "Where a name is defined."),
    ("refs:START*", "An identifier, outside comments and strings. It takes * and ?."),
    ("full:SECOND", "A whole word, in any case."),
    ("NAME OR SECOND", "Files with either. A space means both, and -word leaves files out."),
    ("NAME path:FOLDER", "Narrow by path: text, a glob or a /regex/."),
    ("NAME lang:LANGUAGE", "Narrow by language. Also project:, is:test and is:generated."),
    ("START kind:KIND", "Only where it names a symbol of this kind."),
    ("FIRST in:comment", "Only in comments. Also in:code and in:string."),
];

pub fn examples(request: &Request, projects: &[String]) -> Result<Vec<Example>> {
    let sample = request.ask(GetSample { projects: projects.to_vec() })?;
    let stand_ins = stand_ins(sample.as_ref());
    let mut examples = Vec::new();
    for (form, meaning) in FORMS {
        let query = filled(form, &stand_ins);
        let has_results = sample.as_ref().map_or(Ok(false), |sample| matches(request, &query, sample))?;
        let parameters = form_urlencoded::Serializer::new(String::new()).append_pair("query", &query).finish();
        let href = has_results.then(|| format!("{}/search?{parameters}", request.site.base));
        examples.push(Example { query, meaning, href });
    }
    // Trying this one would read the whole history.
    let meaning = "Files changed by a commit with this in its message or author, or with this id.";
    examples.push(Example { query: "hist:overflow".to_owned(), meaning, href: None });
    Ok(examples)
}

fn stand_ins(sample: Option<&SourceSample>) -> [(&'static str, String); 8] {
    let name = sample.map_or("read_file", |sample| &sample.name);
    let words = sample.and_then(|sample| sample.words.clone());
    let (first, second) = words.unwrap_or_else(|| ("never".to_owned(), "returns".to_owned()));
    let path = sample.map_or("src/".into(), |sample| String::from_utf8_lossy(&sample.path));
    [
        ("NAME", name.to_owned()),
        ("PART", later_words(name).to_ascii_lowercase()),
        ("START", name[..name.len() - 1].to_owned()),
        ("FIRST", first),
        ("SECOND", second),
        ("FOLDER", as_value(path.split_inclusive('/').next().unwrap_or_default().to_owned())),
        ("LANGUAGE", sample.map_or("cpp", |sample| sample.language.name()).to_owned()),
        ("KIND", sample.and_then(|sample| sample.kind).unwrap_or(Kind::Function).word().to_owned()),
    ]
}

/// The name without its first word, or all of it if little would be left. Half a word would look like a typo.
fn later_words(name: &str) -> &str {
    let starts_word = |pair: &[u8]| pair[0] == b'_' || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let later = name.as_bytes().windows(2).position(starts_word).map(|before| &name[before + 1..]);
    later.filter(|later| later.len() >= 6).unwrap_or(name)
}

/// In one pass, since a name from the source may itself hold a stand-in.
fn filled(form: &str, stand_ins: &[(&str, String)]) -> String {
    let runs =
        form.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() == b.is_ascii_uppercase()).flat_map(str::from_utf8);
    runs.map(|run| stand_ins.iter().find(|(stand_in, _)| *stand_in == run).map_or(run, |(_, text)| text)).collect()
}

fn matches(request: &Request, query: &str, sample: &SourceSample) -> Result<bool> {
    let Ok(parsed) = parse_query(query) else { return Ok(false) };
    let wanted = PageRequest { lines_per_file: 1, ..Default::default() };
    match request.limited().ask(SearchFile {
        query: parsed.query,
        location: Location::new(&sample.project, &sample.path),
        page: wanted,
    }) {
        Err(Error::Query(_)) => Ok(false),
        outcome => Ok(outcome?.total_files > 0),
    }
}
