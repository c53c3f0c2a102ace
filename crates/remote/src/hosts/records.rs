//! A repository in a host's JSON. GitHub and Gitea use the same names, and GitLab its own.

use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Host, Listed, Owner};
use crate::GitUrl;
use crate::http::joined;

/// Times are in whole seconds, so a push within this long of one may leave it as it is.
const TIME_STEP: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
pub(super) struct Record {
    id: u64,
    #[serde(alias = "path_with_namespace")]
    full_name: String,
    #[serde(alias = "http_url_to_repo")]
    clone_url: Option<String>,
    default_branch: Option<String>,
    private: Option<bool>,
    internal: Option<bool>,
    visibility: Option<String>,
    /// A public project of GitLab can keep its code to its members.
    repository_access_level: Option<String>,
    owner: Option<OwnerRecord>,
    fork: Option<bool>,
    forked_from_project: Option<IgnoredAny>,
    archived: Option<bool>,
    pushed_at: Option<String>,
    updated_at: Option<String>,
}

#[derive(Deserialize)]
struct OwnerRecord {
    /// In Gitea, this closes even a public repository.
    visibility: Option<String>,
}

impl Record {
    /// `None` if it is another owner's. `now` is the host's own time, from before it was read.
    pub fn listed(self, owner: &Owner, now: Option<SystemTime>) -> Option<Listed> {
        let (prefix, path) = self.full_name.split_at_checked(owner.name.len())?;
        let path = path.strip_prefix('/').filter(|_| prefix.eq_ignore_ascii_case(&owner.name))?;
        // The token must go nowhere else, and a host behind a proxy may not know its own address.
        let own =
            self.clone_url.and_then(|url| url::Url::parse(&url).ok()).filter(|url| url.origin() == owner.url.origin());
        let mut url = own.unwrap_or_else(|| joined(&owner.url, format!("{}.git", self.full_name).split('/')));
        url.set_username("").and_then(|()| url.set_password(None)).ok()?;

        let says_public = self.private == Some(false) || self.visibility.is_some() || owner.token.is_none();
        let levels = [self.visibility, self.repository_access_level, self.owner.and_then(|it| it.visibility)];
        let is_limited = levels.iter().flatten().any(|level| !matches!(level.as_str(), "public" | "enabled"));
        let pushed = match owner.host {
            Host::GitHub => self.pushed_at,
            Host::Gitea => self.updated_at,
            // Its `last_activity_at` moves once an hour at most, and not for every change of a ref.
            Host::GitLab => None,
        };
        let is_settled = |time: &String| {
            let time = time.parse::<jiff::Timestamp>().ok().and_then(|time| SystemTime::try_from(time).ok());
            time.zip(now).is_some_and(|(time, now)| time + TIME_STEP <= now)
        };
        Some(Listed {
            id: self.id,
            path: path.to_owned(),
            url: GitUrl(url.into()),
            is_private: !says_public || is_limited || self.private == Some(true) || self.internal == Some(true),
            is_fork: self.fork == Some(true) || self.forked_from_project.is_some(),
            is_archived: self.archived == Some(true),
            version: pushed
                .filter(is_settled)
                .map(|time| format!("{time} {}", self.default_branch.unwrap_or_default())),
        })
    }
}
