//! The links, images and ids of a sanitized document.
//!
//! The sanitizer writes every attribute as ` name="value"`, and escapes `<`, `>` and `"` in values and `<` in text. So
//! its output can be split at those characters.

use bstr::ByteSlice;
use percent_encoding::percent_decode_str;
use symtrail_protocol::{HasFile, Location};

use crate::pages::{image_type, is_markdown};
use crate::request::Request;

/// No id of the page's own starts so.
const ID_PREFIX: &str = "doc-";

/// Where a document is.
pub struct Home<'a> {
    pub request: &'a Request<'a>,
    pub file: &'a Location,
    /// The commit that its links stay at.
    pub commit: Option<&'a str>,
}

pub fn lead_into_tree(sanitized: &str, home: &Home) -> String {
    let mut parts = sanitized.split('<');
    let mut html = parts.next().unwrap_or_default().to_owned();
    let mut is_in_link = false;
    for (tag, text) in parts.filter_map(|part| part.split_once('>')) {
        let (element, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        let pieces: Vec<&str> = attributes.split('"').collect();
        let attributes = pieces.chunks_exact(2).map(|pair| (pair[0].trim_matches([' ', '=']), pair[1]));
        let attributes: Vec<(&str, &str)> = attributes.collect();
        let value_of = |wanted| attributes.iter().find(|(name, _)| *name == wanted).map_or("", |(_, value)| value);
        is_in_link = element == "a" || (is_in_link && element != "/a");

        let image = (element == "img").then(|| home.image(value_of("src")));
        if let Some(None) = image {
            let label = [value_of("alt"), value_of("src"), "image"].into_iter().find(|label| !label.is_empty());
            let label = label.unwrap_or_default();
            match home.link(value_of("src")).filter(|_| !is_in_link) {
                Some(href) => html += &format!(r#"<a class="unshown" href="{href}" rel="noreferrer">{label}</a>"#),
                None => html += &format!(r#"<span class="unshown">{label}</span>"#),
            }
        } else {
            html.extend(["<", element]);
            for &(name, value) in &attributes {
                let value = match name {
                    "id" | "name" => Some(format!("{ID_PREFIX}{value}")),
                    "href" => home.link(value),
                    "src" => image.clone().flatten(),
                    _ => Some(value.to_owned()),
                };
                html.extend(value.map(|value| format!(" {name}=\"{value}\"")));
            }
            html += match element {
                "img" if attributes.iter().all(|(name, _)| *name != "alt") => " alt=\"\">",
                // They scroll, and so must be within reach of the keys.
                "pre" | "table" => " tabindex=\"0\">",
                _ => ">",
            };
        }
        html += text;
    }
    html
}

/// Each address that goes in or comes out is escaped as an attribute's value.
impl Home<'_> {
    fn link(&self, written: &str) -> Option<String> {
        if is_elsewhere(written) {
            return Some(written.to_owned());
        }
        let (address, fragment) = written.split_once('#').unwrap_or((written, ""));
        let anchor = if fragment.is_empty() { String::new() } else { format!("#{ID_PREFIX}{fragment}") };
        if address.is_empty() {
            return (!written.is_empty()).then(|| if anchor.is_empty() { "#".to_owned() } else { anchor });
        }
        let path = self.path_of(address)?;
        Some(match lines_in(fragment) {
            Some(lines) => format!("{}#{lines}", self.address("xref", &path)),
            None => self.address(if is_markdown(&path) { "rendered" } else { "xref" }, &path) + &anchor,
        })
    }

    /// `None` for one that cannot be shown.
    fn image(&self, written: &str) -> Option<String> {
        let path = self.path_of(written).filter(|path| !is_elsewhere(written) && image_type(path).is_some())?;
        let file = Location { project: self.file.project.clone(), path };
        // To ask git about each would take longer than the page.
        let exists = self.commit.is_some() || self.request.ask(HasFile { location: file.clone() }).unwrap_or(false);
        exists.then(|| self.address("image", &file.path))
    }

    /// `None` if it leads out of the project.
    fn path_of(&self, written: &str) -> Option<Vec<u8>> {
        let written = written.replace("&amp;", "&").replace("&nbsp;", "\u{a0}");
        let relative: Vec<u8> = percent_decode_str(written.split(['?', '#']).next()?).collect();
        let mut parts: Vec<&[u8]> = self.file.path.split_str("/").collect();
        parts.truncate(if relative.starts_with(b"/") { 0 } else { parts.len() - 1 });
        for part in relative.split_str("/") {
            match part {
                b"" | b"." => {}
                b".." => _ = parts.pop()?,
                name => parts.push(name),
            }
        }
        Some(bstr::join("/", parts))
    }

    fn address(&self, page: &str, path: &[u8]) -> String {
        let pin = self.commit.map(|commit| format!("?r={commit}")).unwrap_or_default();
        self.request.site.link(page, &self.file.project, path) + &pin
    }
}

fn is_elsewhere(written: &str) -> bool {
    let starts_with = |start: &str| written.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    ["http://", "https://", "mailto:", "//"].into_iter().any(starts_with)
}

/// GitHub's `L3` and `L3-L5`, as `3` and `3-5`.
fn lines_in(fragment: &str) -> Option<String> {
    let lines = fragment.strip_prefix('L')?.replace("-L", "-");
    lines.split('-').all(|number| number.parse::<u32>().is_ok()).then_some(lines)
}
