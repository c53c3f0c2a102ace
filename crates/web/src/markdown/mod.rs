//! Markdown from a tree, as HTML that is safe inside a page.
//!
//! pulldown-cmark writes it, ammonia keeps only harmless elements and attributes, and `links` then points what is left
//! into the tree.

mod links;

use std::collections::HashMap;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use symtrail_protocol::figures::{bytes, count};

pub use links::Home;

const MAX_BYTES: u64 = 512 << 10;

/// An HTML parser's work grows with the number of elements times their depth, and it opens every formatting element
/// that has attributes and was left open again in each paragraph.
const MAX_TAGS: usize = 40_000;
const MAX_DEPTH: usize = 500;
const MAX_FORMATTING_WITH_ATTRIBUTES: usize = 50;
const FORMATTING: &str = "b big code em font i nobr s small strike strong tt u";
const VOID: &str = "area br col hr img input link meta source track wbr";

static SANITIZER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut sanitizer = ammonia::Builder::default();
    sanitizer
        .rm_tags(["area", "article", "aside", "footer", "header", "map", "nav"])
        .url_schemes(["http", "https", "mailto"].into())
        .add_generic_attributes(["align", "id"])
        .add_tag_attributes("a", ["name"])
        .add_tag_attributes("details", ["open"]);
    sanitizer
});

/// Fails, with the reason, past a limit.
pub fn render(text: &str, home: &Home) -> Result<String, String> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events: Vec<Event> = Parser::new_ext(text, options).flat_map(without_classes).collect();
    name_headings(&mut events);
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    // The page's policy forbids styles.
    for cell in ["<th", "<td"] {
        html = html.replace(&format!("{cell} style=\"text-align: "), &format!("{cell} align=\""));
    }
    check_markup(&html)?;
    Ok(links::lead_into_tree(&SANITIZER.clean(&html).to_string(), home))
}

pub fn check_size(size: u64) -> Result<(), String> {
    if size > MAX_BYTES { Err(format!("it is over {}", bytes(MAX_BYTES))) } else { Ok(()) }
}

/// Says in text what would take a class or a form's control.
fn without_classes(event: Event) -> impl Iterator<Item = Event> {
    let (event, after) = match event {
        Event::TaskListMarker(is_done) => (Event::Text(if is_done { "☑ " } else { "☐ " }.into()), None),
        Event::Start(Tag::CodeBlock(_)) => (Event::Html("<pre><code>".into()), None),
        Event::Start(Tag::BlockQuote(Some(kind))) => (event, Some(format!("<p><strong>{kind:?}</strong></p>"))),
        _ => (event, None),
    };
    [event].into_iter().chain(after.map(|html| Event::Html(html.into())))
}

/// Gives each heading the anchor that it has on GitHub, since that is what documents link to.
fn name_headings(events: &mut [Event]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for start in 0..events.len() {
        let [Event::Start(Tag::Heading { id, .. }), rest @ ..] = &mut events[start..] else { continue };
        let words = rest.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        let words = words
            .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None });
        let mut name = words.collect::<String>().to_lowercase().replace(' ', "-");
        name.retain(|character| character.is_alphanumeric() || matches!(character, '-' | '_'));
        let earlier = uses.entry(name.clone()).and_modify(|earlier| *earlier += 1).or_default();
        *id = Some(if *earlier == 0 { name } else { format!("{name}-{earlier}") }.into());
    }
}

fn check_markup(html: &str) -> Result<(), String> {
    let (mut tags, mut depth, mut deepest, mut formatting) = (0, 0usize, 0, 0);
    for tag in html.split('<').skip(1) {
        let (name, rest) = tag.split_at(tag.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(tag.len()));
        let is_in = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        tags += 1;
        formatting += usize::from(is_in(FORMATTING) && !rest.starts_with('>'));
        depth += usize::from(!name.is_empty() && !is_in(VOID));
        depth = depth.saturating_sub(usize::from(tag.starts_with('/')));
        deepest = deepest.max(depth);
    }
    let limits = [
        (tags, MAX_TAGS, "tags"),
        (deepest, MAX_DEPTH, "levels of elements"),
        (formatting, MAX_FORMATTING_WITH_ATTRIBUTES, "formatting tags with attributes"),
    ];
    let passed = limits.into_iter().find(|(number, most, _)| number > most);
    passed.map_or(Ok(()), |(_, most, what)| Err(format!("it has over {} {what}", count(most))))
}
