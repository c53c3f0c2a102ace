//! Requests to a host's API, with its paging, rate limits and errors. The three hosts agree on most of these.

use std::io::Read;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use reqwest::StatusCode;
use reqwest::blocking::{Client, Response};
use serde::de::DeserializeOwned;
use url::Url;

use super::{ListingError, Token};
use crate::http::{cause, client_for, joined};

const TRIES: u32 = 3;
const REQUEST_TIME: Duration = Duration::from_secs(60);
const MAX_PAGES: usize = 2000;
const MAX_PAGE_BYTES: u64 = 64 << 20;

/// A rate limit that ends sooner is waited out. GitHub asks for this long where it names no time.
const MAX_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Api {
    client: Client,
    base: Url,
    token: Option<Token>,
}

/// The items of all pages, and the host's time at the first.
type Pages<T> = (Vec<T>, Option<SystemTime>);

impl Api {
    pub fn new(base: Url, token: Option<Token>) -> Result<Api, String> {
        let client = client_for(&base).timeout(REQUEST_TIME).build().map_err(|error| cause(&error))?;
        Ok(Api { client, base, token })
    }

    /// `None` if there is no such thing.
    pub fn one<T: DeserializeOwned>(&self, path: &[&str]) -> Result<Option<T>, ListingError> {
        self.get(&joined(&self.base, path.iter().copied()))?.map(|reply| self.json(reply)).transpose()
    }

    /// `None` if there is no such list.
    pub fn pages<T: DeserializeOwned>(&self, path: &[&str], query: &str) -> Result<Option<Pages<T>>, ListingError> {
        let mut url = joined(&self.base, path.iter().copied());
        url.set_query(Some(query));
        let Some(mut reply) = self.get(&url)? else { return Ok(None) };
        let (mut items, now) = (Vec::new(), host_time(&reply));
        for _ in 0..MAX_PAGES {
            let links = header(&reply, "link").map(parse_link_header::parse_with_rel).transpose();
            let next = links
                .map_err(|error| format!("its link to the next page cannot be read: {error}"))?
                .and_then(|mut it| it.remove("next"));
            items.extend(self.json::<Vec<T>>(reply)?);
            let Some(next) = next else { return Ok(Some((items, now))) };
            // Only the query is taken, so that the token goes to no other address.
            url.set_query(next.uri.query());
            reply = self.get(&url)?.ok_or_else(|| "its list broke off".to_owned())?;
        }
        Err(format!("its list has more than {MAX_PAGES} pages, which is the limit").into())
    }

    fn json<T: DeserializeOwned>(&self, reply: Response) -> Result<T, ListingError> {
        let mut page = reply.take(MAX_PAGE_BYTES);
        serde_json::from_reader(std::io::BufReader::new(&mut page)).map_err(|error| match page.limit() {
            0 => format!("its answer has more than {} MiB, which is the limit", MAX_PAGE_BYTES >> 20).into(),
            _ => Token::struck_from(self.token.as_ref(), &format!("its answer cannot be read: {error}")).into(),
        })
    }

    fn get(&self, url: &Url) -> Result<Option<Response>, ListingError> {
        let mut tries = 0;
        loop {
            tries += 1;
            let request = self.client.get(url.clone()).header("accept", "application/json");
            let request = self.token.iter().fold(request, |request, token| request.bearer_auth(&token.0));
            let reply = request.send().map_err(|error| cause(&error))?;
            let (status, limit) = (reply.status(), rate_limit(&reply));
            match limit.or(status.is_server_error().then(|| Duration::from_secs(tries.into()))) {
                _ if status.is_success() => return Ok(Some(reply)),
                _ if status == StatusCode::NOT_FOUND => return Ok(None),
                Some(wait) if wait <= MAX_WAIT && tries < TRIES => std::thread::sleep(wait),
                _ => {
                    let hint = match (status.as_u16(), limit, &self.token) {
                        (_, Some(wait), _) => format!("; its rate limit ends in {} s", wait.as_secs()),
                        (401 | 403, _, Some(_)) => "; the token may have expired, or lack the right to read".to_owned(),
                        (401 | 403, _, None) => "; give it a token with `token_env` or `token_file`".to_owned(),
                        _ => String::new(),
                    };
                    let not_before = limit.and_then(|wait| SystemTime::now().checked_add(wait));
                    return Err(ListingError { cause: format!("it answered {status}{hint}"), not_before });
                }
            }
        }
    }
}

fn header<'r>(reply: &'r Response, name: &str) -> Option<&'r str> {
    reply.headers().get(name)?.to_str().ok()
}

fn host_time(reply: &Response) -> Option<SystemTime> {
    httpdate::parse_http_date(header(reply, "date")?).ok()
}

/// How long the host wants to be left alone, if it refused the request for that.
fn rate_limit(reply: &Response) -> Option<Duration> {
    let seconds = |names: &[&str]| {
        names.iter().find_map(|name| header(reply, name)?.parse::<u32>().ok()).map(|it| Duration::from_secs(it.into()))
    };
    let until_reset = || {
        seconds(&["x-ratelimit-remaining", "ratelimit-remaining"]).filter(Duration::is_zero)?;
        let reset = UNIX_EPOCH + seconds(&["x-ratelimit-reset", "ratelimit-reset"])?;
        Some(reset.duration_since(host_time(reply).unwrap_or_else(SystemTime::now)).unwrap_or_default())
    };
    let named = seconds(&["retry-after"]).or_else(until_reset);
    match reply.status() {
        StatusCode::TOO_MANY_REQUESTS => named.or(Some(MAX_WAIT)),
        StatusCode::FORBIDDEN => named,
        _ => None,
    }
}
