//! The files that the binary carries for its pages. A debug build reads them from `assets/` on each request.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::http::header;
use axum::response::IntoResponse;
use rust_embed::Embed;

use crate::failure::{Failure, Reply};
use crate::request::Request;

#[derive(Embed)]
#[folder = "assets"]
struct Assets;

/// The other style sheets follow this one, in name order.
const FIRST_SHEET: &str = "css/base.css";

/// The address of each asset holds this, so that a browser may keep it for good.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    Assets::iter().flat_map(|name| Assets::get(&name)).for_each(|file| file.data.hash(&mut hasher));
    format!("{:x}", hasher.finish())
});

pub fn asset(request: &Request) -> Reply {
    let name = request.local_path().splitn(4, '/').nth(3).unwrap_or_default();
    let content = if name == "site.css" { Some(style_sheet()) } else { Assets::get(name).map(|file| file.data) };
    let content = content.ok_or_else(|| Failure::not_found("there is no such asset"))?;
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "max-age=31536000, immutable")], content)
        .into_response())
}

fn style_sheet() -> Cow<'static, [u8]> {
    let mut names: Vec<_> = Assets::iter().filter(|name| name.starts_with("css/")).collect();
    names.sort_by_key(|name| (name != FIRST_SHEET, name.clone()));
    names.iter().flat_map(|name| Assets::get(name)).map(|file| file.data).collect::<Vec<_>>().concat().into()
}
