//! Lists the repositories of one owner. `api` makes the requests, and `records` reads each host's answers.

mod api;
mod records;

use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use url::Url;

use self::api::Api;
use self::records::Record;
use crate::http::{base_url, joined};
use crate::{GitUrl, Origin};

/// The software that a server of repositories runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// github.com, or GitHub Enterprise.
    GitHub,
    /// GitLab.
    GitLab,
    /// Gitea, or Forgejo.
    Gitea,
}

/// A secret. It cannot be displayed or serialised.
#[derive(Clone)]
pub struct Token(pub(crate) String);

/// One repository, as its host describes it.
#[derive(Clone, Debug)]
pub struct Listed {
    /// It stays the same through a rename.
    pub id: u64,
    /// Its path below the owner. Only GitLab's may hold a `/`.
    pub path: String,
    /// Where it is fetched from. This is always on the host.
    pub url: GitUrl,
    /// Whether anyone may not read it.
    pub is_private: bool,
    /// Whether it is a fork.
    pub is_fork: bool,
    /// Whether it is archived.
    pub is_archived: bool,
    /// Changes with every later push, or change of the default branch. `None` if the host cannot promise that.
    pub version: Option<String>,
}

/// Why a host gave no list.
#[derive(Debug)]
pub struct ListingError {
    /// In words.
    pub cause: String,
    /// The host has asked not to be called before this time.
    pub not_before: Option<SystemTime>,
}

/// A user, an organisation or a group on a host.
pub struct Owner {
    host: Host,
    url: Url,
    name: String,
    token: Option<Token>,
    api: Api,
}

impl Host {
    /// The address of the public service, if there is one.
    pub fn default_url(self) -> Option<&'static str> {
        match self {
            Host::GitHub => Some("https://github.com"),
            Host::GitLab => Some("https://gitlab.com"),
            Host::Gitea => None,
        }
    }
}

impl Token {
    /// `None` if `written` is empty, or could not be sent in a header. A file's byte-order mark and line end are dropped.
    pub fn new(written: &str) -> Option<Token> {
        let token = written.trim_start_matches('\u{feff}').trim();
        (!token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic())).then(|| Token(token.to_owned()))
    }

    /// What a server says may quote what it was sent.
    pub(crate) fn struck_from(token: Option<&Token>, text: &str) -> String {
        token.map_or_else(|| text.to_owned(), |token| text.replace(&token.0, "[token]"))
    }
}

impl From<String> for ListingError {
    fn from(cause: String) -> ListingError {
        ListingError { cause, not_before: None }
    }
}

impl fmt::Display for ListingError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.cause)
    }
}

impl Owner {
    /// The error says what is wrong with `url`.
    pub fn check_url(url: &str) -> Result<(), String> {
        base_url(url).map(drop)
    }

    /// Makes no request yet.
    pub fn new(host: Host, url: &str, name: &str, token: Option<Token>) -> Result<Owner, String> {
        let url = base_url(url)?;
        let base = match (host, url.host_str().unwrap_or_default()) {
            (Host::GitHub, name) if name == "github.com" || name.ends_with(".ghe.com") => {
                base_url(&format!("https://api.{name}"))?
            }
            (Host::GitHub, _) => joined(&url, ["api", "v3"]),
            (Host::GitLab, _) => joined(&url, ["api", "v4"]),
            (Host::Gitea, _) => joined(&url, ["api", "v1"]),
        };
        Ok(Owner { api: Api::new(base, token.clone())?, host, url, name: name.to_owned(), token })
    }

    /// Every repository, or else an error. One may be missing if another is deleted between two pages.
    pub fn list(&self) -> Result<Vec<Listed>, ListingError> {
        let (api, name) = (&self.api, self.name.as_str());
        let (paths, query): ([&[&str]; 2], _) = match self.host {
            Host::GitHub => {
                ([&["orgs", name, "repos"], &["users", name, "repos"]], "per_page=100&sort=created&direction=asc")
            }
            Host::Gitea => ([&["orgs", name, "repos"], &["users", name, "repos"]], "limit=50"),
            Host::GitLab => (
                [&["groups", name, "projects"], &["users", name, "projects"]],
                "per_page=100&order_by=id&sort=asc&include_subgroups=true&with_shared=false",
            ),
        };
        let mut found = api.pages::<Record>(paths[0], query)?;
        if found.is_none() {
            found = api.pages(paths[1], query)?;
            // GitHub lists a user's private repositories only among those of the token.
            if let (Some((records, _)), Host::GitHub, Some(_)) = (&mut found, self.host, &self.token) {
                records.extend(api.pages(&["user", "repos"], query)?.into_iter().flat_map(|(more, _)| more));
            }
        }
        let (records, now) =
            found.ok_or_else(|| format!("it has no owner {name}, or the token may not see that one"))?;
        let mut listed = Vec::from_iter(records.into_iter().filter_map(|record| record.listed(self, now)));
        listed.sort_by_key(|repository| repository.id);
        listed.dedup_by_key(|repository| repository.id);
        Ok(listed)
    }

    /// The repository with this id, unless it has been deleted or given to another owner.
    pub fn find(&self, id: u64) -> Result<Option<Listed>, ListingError> {
        let path = [if self.host == Host::GitLab { "projects" } else { "repositories" }, &id.to_string()];
        Ok(self.api.one::<Record>(&path)?.and_then(|record| record.listed(self, None)))
    }

    /// Where one of its repositories is fetched from, with the token.
    pub fn origin(&self, url: GitUrl) -> Origin {
        let user = if self.host == Host::GitHub { "x-access-token" } else { "oauth2" };
        Origin { url, login: self.token.clone().map(|token| (user, token)) }
    }
}
