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

/// A page whose content is rendered elsewhere.
pub fn framed(request: &Request, title: &str, markup: String) -> Reply {
    html(&FramedPage { frame: PageFrame::new(request, title.to_owned()), markup })
}
