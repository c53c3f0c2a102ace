//! A long list, cut into pages by `start=`.

use askama::Template;
use symtrail_protocol::figures::count;

use crate::request::Request;

#[derive(Template)]
#[template(path = "paging.html")]
pub struct Paging {
    /// Which rows this page has.
    rows: String,
    previous: Option<String>,
    next: Option<String>,
}

impl Paging {
    /// `None` if this page has them all.
    pub fn of(request: &Request, start: usize, size: usize, total: usize) -> Option<Paging> {
        let link = |start: usize| format!("?{}", request.with_parameter("start", Some(&start.to_string())));
        let end = total.min(start + size);
        (start > 0 || end < total).then(|| Paging {
            rows: match start < end {
                true => format!("{} – {} of {}", count(start + 1), count(end), count(total)),
                false => format!("This page is past the last of {}", count(total)),
            },
            previous: (start > 0).then(|| link(start.min(total).saturating_sub(size))),
            next: (end < total).then(|| link(end)),
        })
    }
}
