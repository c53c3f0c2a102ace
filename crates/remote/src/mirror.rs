//! Keeps a bare copy of a repository's branches and tags.
//!
//! This git reads the user's own settings, for their keys, proxies and certificates. A token reaches it through its
//! environment, and is never in a URL.

use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use symtrail_protocol::Cancel;
use symtrail_vcs::{Error, Process, RunLimits};

use crate::Token;

const PROTOCOLS: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// A user's name in an HTTP address is shorter. A longer one is a token.
const MAX_USER_BYTES: usize = 19;

const LIMITS: RunLimits = RunLimits { time: Duration::from_secs(4 * 3600), output_bytes: 1 << 30 };

/// A transfer that stalls for a minute fails, and no program outlives the fetch.
const SETTINGS: [&str; 6] = [
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
];

/// These would send git to another repository, or have it print what it sends.
const UNSET: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_TRACE", "GIT_CURL_VERBOSE"];

/// An address that git can fetch from. It holds no secret, and cannot pass for an option.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GitUrl(pub(crate) String);

/// A repository on another machine, and how to log in there.
pub struct Origin {
    pub(crate) url: GitUrl,
    pub(crate) login: Option<(&'static str, Token)>,
}

impl GitUrl {
    /// `None` if `written` is a path. The error does not repeat it.
    pub fn parse(written: &str) -> Option<Result<GitUrl, String>> {
        let Some((scheme, _)) = written.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '='])) else {
            // As in `git@host:team/repo`.
            let (login, _) =
                written.split_once(':').filter(|(login, _)| !login.contains(['/', '=']) && !login.starts_with('-'))?;
            return (login.contains('@') && !Path::new(written).exists()).then(|| Ok(GitUrl(written.to_owned())));
        };
        let has_secret =
            |url: url::Url| url.password().is_some() || (scheme != "ssh" && url.username().len() > MAX_USER_BYTES);
        Some(match url::Url::parse(written).map(has_secret) {
            _ if !PROTOCOLS.contains(&scheme) => {
                Err(format!("a URL must start with one of {}", PROTOCOLS.join(":, ") + ":"))
            }
            Err(error) => Err(format!("the URL cannot be read: {error}")),
            Ok(true) => Err("a URL is stored and shown, so it cannot hold a password or a token; \
                             give that to a credential helper of git, or use [[remotes]]"
                .to_owned()),
            Ok(false) => Ok(GitUrl(written.to_owned())),
        })
    }

    /// The name that `git clone` would give its folder.
    pub fn name(&self) -> &str {
        let path = self.0.trim_end_matches('/');
        path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default()
    }
}

impl fmt::Display for GitUrl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl From<GitUrl> for Origin {
    fn from(url: GitUrl) -> Origin {
        Origin { url, login: None }
    }
}

impl Origin {
    /// Makes `folder` a copy of the repository. It takes and returns a digest of the refs, which spares the fetch when
    /// none has moved. Nobody else may write to `folder` meanwhile.
    pub fn mirror(&self, folder: &Path, known: Option<&str>, cancel: &Cancel) -> Result<String, String> {
        let (url, parent) = (self.url.0.as_str(), folder.parent().unwrap_or(folder));
        let refs_of = |source: &str, within: &Path| {
            let refs = self.git(
                within,
                &["ls-remote", "--symref", "--", source, "HEAD", "refs/heads/*", "refs/tags/*"],
                cancel,
            )?;
            let is_own = |line: &&[u8]| {
                line.ends_with(b"\tHEAD") || line.contains_str("\trefs/heads/") || line.contains_str("\trefs/tags/")
            };
            Ok::<_, String>(bstr::join("\n", refs.lines().filter(is_own)))
        };
        if !folder.exists() {
            let unfinished = folder.with_extension("new");
            let _ = fs::remove_dir_all(&unfinished);
            let name = unfinished.file_name().unwrap_or_default().to_string_lossy();
            self.git(parent, &["clone", "--quiet", "--bare", "--template=", "--", url, &name], cancel)?;
            fs::rename(&unfinished, folder).map_err(|error| error.to_string())?;
            // The next round fetches once more, which costs less than asking for the refs now.
            return Ok(String::new());
        }
        let refs = refs_of(url, parent)?;
        let digest = blake3::hash(&refs).to_hex()[..32].to_owned();
        if known == Some(&digest) || (known == Some("") && refs_of(".", folder)? == refs) {
            return Ok(digest);
        }
        remove_stale_locks(folder);
        let fetch = [
            "--git-dir=.",
            "fetch",
            "--quiet",
            "--prune",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--",
            url,
        ];
        self.git(folder, &[&fetch[..], &["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]].concat(), cancel)?;
        let default_branch =
            refs.lines().find_map(|line| line.strip_prefix(b"ref: ")?.strip_suffix(b"\tHEAD")?.to_str().ok());
        if let Some(branch) = default_branch.filter(|branch| branch.starts_with("refs/heads/")) {
            self.git(folder, &["--git-dir=.", "symbolic-ref", "HEAD", branch], cancel)?;
        }
        Ok(digest)
    }

    fn git(&self, folder: &Path, args: &[&str], cancel: &Cancel) -> Result<Vec<u8>, String> {
        let mut command = Command::new("git");
        for (name, _) in std::env::vars_os()
            .filter(|(name, _)| UNSET.iter().any(|it| name.as_encoded_bytes().starts_with(it.as_bytes())))
        {
            command.env_remove(name);
        }
        // The mirrors may lie in some work tree, whose settings must not count.
        command.current_dir(folder).env("GIT_CEILING_DIRECTORIES", folder.parent().unwrap_or(folder));
        command.envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_ALLOW_PROTOCOL", &PROTOCOLS.join(":"))]);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        if let Some((user, token)) = &self.login {
            // After a redirect, git would send the header to the new address too.
            command.args(["-c", "http.followRedirects=false", "-c", "credential.helper="]);
            command.arg(format!("--config-env=http.{}.extraHeader=SYMTRAIL_AUTHORIZATION", self.url));
            command.env(
                "SYMTRAIL_AUTHORIZATION",
                format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("{user}:{}", token.0))),
            );
        }
        command.args(args);
        let mut output = Vec::new();
        let run = Process::start(command, Some(Vec::new()), LIMITS, cancel.clone(), None);
        run.and_then(|mut process| Ok(process.read_to_end(&mut output)?)).map_err(|error| match error {
            Error::Exited(.., message) => Token::struck_from(self.login.as_ref().map(|(_, token)| token), &message),
            Error::NoProgram(_) => "git is not on the PATH".to_owned(),
            Error::TimedOut => format!("it took over {} hours", LIMITS.time.as_secs() / 3600),
            Error::Cancelled => "it was stopped".to_owned(),
            error => error.to_string(),
        })?;
        Ok(output)
    }
}

/// A fetch that was killed leaves these, and each would fail every later one.
fn remove_stale_locks(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.path() {
            path if path.extension().is_some_and(|it| it == "lock") => drop(fs::remove_file(path)),
            path if path.is_dir() && !path.ends_with("objects") => remove_stale_locks(&path),
            _ => {}
        }
    }
}
