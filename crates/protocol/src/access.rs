//! Callers, and the `[access]` table of the config file, which says how a server knows them.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest, Sha256};

/// Marks a team among `readers`.
pub const TEAM_MARK: char = '@';

const HASH_PREFIX: &str = "sha256:";

/// The `[access]` table of the config file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct AccessTable {
    /// Believed only from a trusted proxy.
    #[serde(alias = "user-header")]
    pub user_header: Option<String>,
    /// Lists that user's teams, with commas between them.
    #[serde(alias = "teams-header")]
    pub teams_header: Option<String>,
    /// The addresses and ranges of the proxies that may say who is asking.
    #[serde(alias = "trusted-proxies")]
    pub trusted_proxies: Strings,
    /// The local accounts that such a proxy may run as.
    #[serde(alias = "proxy-accounts")]
    pub proxy_accounts: Option<Strings>,
    /// For each user, the hashes of their tokens.
    pub tokens: BTreeMap<String, Strings>,
    /// The members of each team.
    pub teams: BTreeMap<String, Strings>,
    /// Whether a request with no known user is let in.
    pub anonymous: bool,
}

/// What the config file holds in place of a token.
pub fn token_hash(token: &str) -> String {
    format!("{HASH_PREFIX}{}", hex::encode(Sha256::digest(token)))
}

/// The error says why it cannot name a user.
pub fn check_user_name(name: &str) -> Result<(), String> {
    if name.is_empty() || name.trim() != name || name.starts_with(TEAM_MARK) || name.contains(char::is_control) {
        let rule = "it cannot be empty, start with @, start or end with a space, or hold a control character";
        return Err(format!("`{name}` cannot name a user: {rule}"));
    }
    Ok(())
}

impl AccessTable {
    /// The error says what is wrong with the table.
    pub fn check(&self) -> Result<(), String> {
        if let Some(proxy) = self.trusted_proxies.0.iter().find(|proxy| network(proxy).is_none()) {
            return Err(format!("the trusted proxy `{proxy}` is not an IP address or a range such as 10.0.0.0/8"));
        }
        if self.teams_header.is_some() && self.user_header.is_none() {
            return Err("`teams_header` needs a `user_header`".to_owned());
        }
        let members = self.teams.values().flat_map(|members| &members.0);
        self.tokens.keys().chain(members).try_for_each(|user| check_user_name(user))?;
        let mut owners = BTreeMap::new();
        for (user, hash) in self.hashes() {
            // The value is not repeated, since it may be the token itself.
            let digest = hash.strip_prefix(HASH_PREFIX).and_then(|digits| hex::decode(digits).ok());
            if digest.is_none_or(|digest| digest.len() != Sha256::output_size()) {
                return Err(format!("the token of {user} is not `sha256:` and 64 hex digits; see `symtrail token`"));
            }
            if let Some(other) = owners.insert(hash.to_ascii_lowercase(), user).filter(|other| *other != user) {
                return Err(format!("{other} and {user} have the same token"));
            }
        }
        Ok(())
    }

    /// Whether it defines this team, or lets a proxy name any.
    pub fn has_team(&self, team: &str) -> bool {
        self.teams.contains_key(team) || self.teams_header.is_some()
    }

    /// Whether anyone has a token.
    pub fn has_tokens(&self) -> bool {
        !self.tokens.is_empty()
    }

    /// The local accounts that may act as a trusted proxy, by name or number, if the table lists any.
    pub fn proxy_accounts(&self) -> Option<&[String]> {
        self.proxy_accounts.as_ref().map(|names| &names.0[..])
    }

    /// Whether a proxy at this address is trusted.
    pub fn trusts(&self, proxy: IpAddr) -> bool {
        self.trusted_proxies.0.iter().filter_map(|written| network(written)).any(|range| range.contains(&proxy))
    }

    /// The caller who owns this token. Only hashes are compared, so timing reveals nothing about a token.
    pub fn bearer_of(&self, token: &str) -> Option<Caller> {
        let given = token_hash(token);
        self.hashes().find(|(_, hash)| hash.eq_ignore_ascii_case(&given)).map(|(user, _)| self.caller(user))
    }

    /// This user, with their teams.
    pub fn caller(&self, user: &str) -> Caller {
        let teams = self.teams.iter().filter(|(_, members)| members.0.iter().any(|member| member == user));
        Caller { user: Some(user.to_owned()), teams: teams.map(|(team, _)| team.clone()).collect() }
    }

    fn hashes(&self) -> impl Iterator<Item = (&String, &String)> {
        self.tokens.iter().flat_map(|(user, hashes)| hashes.0.iter().map(move |hash| (user, hash)))
    }
}

fn network(written: &str) -> Option<IpNet> {
    written.parse().ok().or_else(|| Some(written.parse::<IpAddr>().ok()?.to_canonical().into()))
}

/// Whom a server answers. The default is nobody in particular.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caller {
    /// The user's name, if they are known.
    pub user: Option<String>,
    /// The teams that they are in.
    pub teams: Vec<String>,
}

impl Caller {
    /// Whether a project's `readers` name the caller, or one of their teams.
    pub fn is_among(&self, readers: &[String]) -> bool {
        readers.iter().any(|reader| match reader.strip_prefix(TEAM_MARK) {
            Some(team) => self.teams.iter().any(|own| own == team),
            None => self.user.as_ref() == Some(reader),
        })
    }
}

/// A list of strings, where one string may stand for a list of one.
#[derive(Clone, Debug, Default)]
pub struct Strings(pub Vec<String>);

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Strings, D::Error> {
        deserializer.deserialize_any(Strings::default())
    }
}

impl<'de> Visitor<'de> for Strings {
    type Value = Strings;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_str<E>(self, one: &str) -> Result<Strings, E> {
        Ok(Strings(vec![one.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, many: A) -> Result<Strings, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(many)).map(Strings)
    }
}
