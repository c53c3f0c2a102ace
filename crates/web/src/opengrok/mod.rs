//! OpenGrok's addresses, queries and REST API, turned into the site's own terms. Elsewhere, pages only keep the
//! markup that its clients scrape, and the parameters of its links to a line or a diff.
//!
//! `fields` reads the six search fields, and `choices` the projects and the order. `search` hands them to the site's
//! own pages, under the `form`. `rest` is `/api/v1`, and `addresses` has what is left.

mod addresses;
mod choices;
mod fields;
mod form;
mod rest;
mod search;

pub use addresses::with_single_slashes;
pub use rest::endpoints;

use crate::dispatch::{Route, at_once, page};
use crate::monitoring;

/// Each path lies under the base path.
pub fn routes() -> Vec<(&'static str, Route)> {
    let pages = [
        ("/search", page(search::search)),
        ("/search/so-far", page(search::so_far)),
        ("/s", page(search::search)),
        ("/more/{*path}", page(search::more)),
        ("/xref", page(addresses::source_root)),
        ("/xref/", page(addresses::source_root)),
        ("/xref/{*path}", page(addresses::xref)),
        ("/opensearch", page(addresses::opensearch)),
        ("/help.jsp", page(form::advanced)),
        ("/index.jsp", page(addresses::home)),
        ("/settings.jsp", page(addresses::home)),
        ("/metrics/prometheus", at_once(monitoring::metrics)),
    ];
    pages.into_iter().chain(rest::routes()).collect()
}
