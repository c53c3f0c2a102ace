//! The HTTP client.

use std::error::Error;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder};
use url::Url;

const CONNECT_TIME: Duration = Duration::from_secs(15);

/// A client for `url` that trusts the system's certificates.
pub(crate) fn client_for(url: &Url) -> ClientBuilder {
    let builder = Client::builder().user_agent(concat!("symtrail/", env!("CARGO_PKG_VERSION")));
    // Loading the certificates takes longer than most answers do.
    if url.scheme() == "https" { builder } else { builder.tls_certs_only([]) }.connect_timeout(CONNECT_TIME)
}

/// An address to which paths can be added. The error does not repeat it, since it may hold a password.
pub(crate) fn base_url(written: &str) -> Result<Url, String> {
    let url = Url::parse(written).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("the address must start with http:// or https://")?;
    match url.username().is_empty() && url.password().is_none() && url.query().is_none() {
        true => Ok(url),
        false => Err("the address cannot hold a user, a password or a query".to_owned()),
    }
}

/// `base` with further parts, each of which is escaped.
pub(crate) fn joined<'a>(base: &Url, parts: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(parts);
    }
    url
}

/// The innermost cause, which is the one that says what happened.
pub(crate) fn cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error).to_string()
}
