use askama::Template;

use super::{PageFrame, html};
use crate::failure::Reply;
use crate::request::Request;

#[derive(Template)]
#[template(source = r#"{% extends "base.html" %}{% block content %}{{ markup|safe }}{% endblock %}"#, ext = "html")]
struct FramedPage {
    frame: PageFrame,
    markup: String,
}

/// A page whose content is rendered elsewhere. The header shows the `chosen` projects, or else all.
pub fn framed(request: &Request, title: &str, chosen: &[String], markup: String) -> Reply {
    html(&FramedPage { frame: PageFrame::choosing(request, title.to_owned(), chosen), markup })
}
