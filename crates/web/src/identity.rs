//! Who is asking, and whether they are let in.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use symtrail_platform::Account;
use symtrail_protocol::{AccessTable, Caller, token_hash};

use crate::ServerOptions;
use crate::gate::Requester;
use crate::peer::{Peer, PeerOrigin};

/// A request with one of these was passed on by a proxy, whose own account says nothing of who is asking.
const RELAY_HEADERS: [&str; 3] = ["forwarded", "x-forwarded-for", "x-real-ip"];

const HOW_TO_SHARE: &str = "to let others in, give --config a file with an [access] table, or add --public";

pub struct Identity {
    policy: Policy,
    /// The policy of a changed config file that is not in force yet. A request must pass both.
    pending: Option<Policy>,
}

enum Policy {
    /// Only the account that runs the server, and root. The hash is of the token that stands in for that check where
    /// the system cannot make it.
    Owner {
        token_hash: Option<String>,
    },
    Anyone,
    Table(Box<Users>),
}

struct Users {
    table: AccessTable,
    user_header: Option<HeaderName>,
    teams_header: Option<HeaderName>,
    /// `None` stands for every service account.
    proxy_accounts: Option<Vec<Account>>,
}

struct Refusal {
    status: StatusCode,
    message: String,
    /// Whether a browser should ask for a token as a password.
    offers_login: bool,
}

impl Identity {
    /// The error says what is wrong with the options.
    pub fn new(options: &ServerOptions) -> Result<Identity, String> {
        let mut mistakes = Vec::new();
        let policy = Policy::new(options, &mut mistakes);
        mistakes.pop().map_or(Ok(Identity { policy, pending: None }), Err)
    }

    /// Lets in only those whom `pending` lets in too. Any part of it that cannot be used lets in nobody.
    pub fn narrowed_by(self, pending: &ServerOptions) -> Identity {
        Identity { pending: Some(Policy::new(pending, &mut Vec::new())), ..self }
    }

    fn caller(&self, headers: &HeaderMap, peer: &Peer) -> Result<Caller, Refusal> {
        let mut caller = self.policy.caller(headers, peer)?;
        let Some(pending) = &self.pending else { return Ok(caller) };
        let later = pending.caller(headers, peer).map_err(|refusal| {
            let cause = "its config file has changed, and only part of it is in force (see the server's log)";
            Refusal { message: format!("{}; {cause}", refusal.message), ..refusal }
        })?;
        caller.teams.retain(|team| later.teams.contains(team));
        Ok(if caller.user == later.user { caller } else { Caller::default() })
    }

    /// The last address of `X-Forwarded-For` is the one that the proxy itself saw.
    fn address(&self, headers: &HeaderMap, peer: &Peer) -> IpAddr {
        let forwarded = || {
            let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
            list.rsplit(',').next()?.trim().parse().ok()
        };
        let is_proxy = || matches!(&self.policy, Policy::Table(users) if users.trusts(peer));
        forwarded().filter(|_| is_proxy()).unwrap_or(peer.ip())
    }
}

impl Policy {
    fn new(options: &ServerOptions, mistakes: &mut Vec<String>) -> Policy {
        match &options.access {
            Some(table) => Policy::Table(Box::new(Users::new(table.clone(), mistakes))),
            None if options.is_public => Policy::Anyone,
            None => Policy::Owner { token_hash: options.owner_token.as_deref().map(token_hash) },
        }
    }

    fn caller(&self, headers: &HeaderMap, peer: &Peer) -> Result<Caller, Refusal> {
        match self {
            Policy::Owner { token_hash } => admit_owner(headers, peer.origin(), token_hash.as_deref()),
            // Clients may carry a token for whatever stood at this address before.
            Policy::Anyone => Ok(Caller::default()),
            Policy::Table(users) => users.caller(headers, peer).map_err(|message| Refusal {
                status: StatusCode::UNAUTHORIZED,
                message: message.to_owned(),
                offers_login: users.table.has_tokens(),
            }),
        }
    }
}

fn admit_owner(headers: &HeaderMap, origin: PeerOrigin, hash: Option<&str>) -> Result<Caller, Refusal> {
    let cause = match (origin, hash) {
        (PeerOrigin::Untold, Some(hash)) => {
            let token = Credentials::of(headers).ok().and_then(Credentials::token);
            let message = "send the token that this server printed at its start, as a password or a bearer token";
            let refusal = || Refusal { status: StatusCode::UNAUTHORIZED, message: message.into(), offers_login: true };
            return token.filter(|token| token_hash(token) == hash).map(|_| Caller::default()).ok_or_else(refusal);
        }
        _ if RELAY_HEADERS.iter().any(|name| headers.contains_key(*name)) => "this request came through a proxy",
        (PeerOrigin::Owner, _) => return Ok(Caller::default()),
        (PeerOrigin::OtherAccount(_) | PeerOrigin::OtherMachine, _) => "this request came from another",
        (PeerOrigin::Untold | PeerOrigin::Unknown, _) => "it cannot tell which account made this connection",
    };
    let message = format!("this server answers only the account that runs it, and {cause}; {HOW_TO_SHARE}");
    Err(Refusal { status: StatusCode::FORBIDDEN, message, offers_login: false })
}

impl Users {
    fn new(table: AccessTable, mistakes: &mut Vec<String>) -> Users {
        let [user_header, teams_header] = [&table.user_header, &table.teams_header].map(|name| {
            name.as_ref()
                .and_then(|name| name.parse().map_err(|_| mistakes.push(format!("`{name}` cannot name a header"))).ok())
        });
        let mut account = |name: &String| {
            let found = Account::named(name);
            mistakes.extend(found.is_none().then(|| format!("`{name}` in proxy_accounts is no account known here")));
            found
        };
        let proxy_accounts = table.proxy_accounts().map(|names| names.iter().filter_map(&mut account).collect());
        Users { table, user_header, teams_header, proxy_accounts }
    }

    /// The error says why the request is not let in.
    fn caller(&self, headers: &HeaderMap, peer: &Peer) -> Result<Caller, &'static str> {
        let (table, credentials) = (&self.table, Credentials::of(headers)?);
        if let Credentials::Bearer(token) = &credentials {
            return table.bearer_of(token).ok_or("that token is not known");
        }
        let mut cause = "this server answers only users that it knows";
        if let Some(name) = self.user_header.as_ref().filter(|_| table.trusts(peer.ip()))
            && let Some(user) = only(headers, name)?.filter(|user| !user.is_empty())
        {
            if self.trusts(peer) {
                let teams = self.teams_header.as_ref().map(|name| only(headers, name)).transpose()?.flatten();
                let mut caller = table.caller(user);
                caller.teams.extend(team_names(teams.unwrap_or_default()));
                return Ok(caller);
            }
            cause = "this local account may not say who is asking; if it runs the proxy, list it in proxy_accounts";
        }
        // A browser can send a token only as a password. Any other password may be meant for a proxy.
        let known = credentials.token().and_then(|password| table.bearer_of(&password));
        known.or_else(|| table.anonymous.then(Caller::default)).ok_or(cause)
    }

    /// Every account on this machine can connect from its addresses, so for those the address alone is not enough.
    fn trusts(&self, peer: &Peer) -> bool {
        self.table.trusts(peer.ip())
            && match (peer.origin(), &self.proxy_accounts) {
                (PeerOrigin::Owner | PeerOrigin::OtherMachine, _) | (PeerOrigin::Untold, None) => true,
                (PeerOrigin::OtherAccount(account), Some(listed)) => listed.contains(&account),
                (PeerOrigin::OtherAccount(account), None) => account.is_service(),
                (PeerOrigin::Untold | PeerOrigin::Unknown, _) => false,
            }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut reply = crate::api::refusal(self.status, &self.message);
        let mut offer =
            |challenge| reply.headers_mut().append(header::WWW_AUTHENTICATE, HeaderValue::from_static(challenge));
        if self.status == StatusCode::UNAUTHORIZED {
            offer("Bearer realm=\"symtrail\"");
        }
        if self.offers_login {
            offer("Basic realm=\"symtrail\"");
        }
        reply
    }
}

/// Gives the request its [`Caller`] and [`Requester`], or refuses it. The reply has the `Requester` too, for the log.
pub async fn identify(
    State(identity): State<Arc<Identity>>,
    Extension(peer): Extension<Arc<Peer>>,
    mut request: Request,
    next: Next,
) -> Response {
    let caller = identity.caller(request.headers(), &peer);
    let user = caller.as_ref().ok().and_then(|caller| caller.user.clone());
    let client = Requester(user.unwrap_or_else(|| identity.address(request.headers(), &peer).to_string()));
    let reply = match caller {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            request.extensions_mut().insert(client.clone());
            next.run(request).await
        }
        Err(refusal) => refusal.into_response(),
    };
    (Extension(client), reply).into_response()
}

/// What the `Authorization` header holds.
enum Credentials {
    Bearer(String),
    Password(String),
    None,
}

impl Credentials {
    fn of(headers: &HeaderMap) -> Result<Credentials, &'static str> {
        let authorization = only(headers, &header::AUTHORIZATION)?.unwrap_or_default();
        let (scheme, value) = authorization.split_once(' ').unwrap_or((authorization, ""));
        Ok(match &*scheme.to_ascii_lowercase() {
            "bearer" => Credentials::Bearer(value.trim().to_owned()),
            "basic" => basic_password(value).map_or(Credentials::None, Credentials::Password),
            _ => Credentials::None,
        })
    }

    fn token(self) -> Option<String> {
        match self {
            Credentials::Bearer(token) | Credentials::Password(token) => Some(token),
            Credentials::None => None,
        }
    }
}

/// A proxy that adds its own header beside the client's would let the client choose who they are.
fn only<'h>(headers: &'h HeaderMap, name: &HeaderName) -> Result<Option<&'h str>, &'static str> {
    let mut values = headers.get_all(name).iter();
    match (values.next(), values.next()) {
        (_, Some(_)) => Err("the request says twice who is asking"),
        (value, None) => {
            value.map(|value| str::from_utf8(value.as_bytes()).or(Err("a credential is not UTF-8"))).transpose()
        }
    }
}

/// A proxy may put a backslash before a comma within a name. Otherwise whoever names a team `x,staff` would join `staff`.
fn team_names(list: &str) -> Vec<String> {
    let marked = list.replace("\\,", "\n");
    marked.split(',').map(|name| name.trim().replace('\n', ",")).filter(|name| !name.is_empty()).collect()
}

fn basic_password(credentials: &str) -> Option<String> {
    let pair = String::from_utf8(BASE64_STANDARD.decode(credentials.trim()).ok()?).ok()?;
    Some(pair.split_once(':')?.1.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connection_whose_account_cannot_be_told_needs_the_token_of_this_run() {
        let status = |origin, hash: Option<&str>, authorization: &'static str| {
            let headers = HeaderMap::from_iter([(header::AUTHORIZATION, HeaderValue::from_static(authorization))]);
            admit_owner(&headers, origin, hash).map_or_else(|refusal| refusal.status.as_u16(), |_| 200)
        };
        let hash = token_hash("test");
        // The second is `anyone:test`.
        let offered = ["Bearer test", "Basic YW55b25lOnRlc3Q=", "Bearer other", ""];
        assert_eq!(offered.map(|it| status(PeerOrigin::Untold, Some(&hash), it)), [200, 200, 401, 401]);
        assert_eq!(
            [PeerOrigin::Untold, PeerOrigin::Unknown].map(|origin| status(origin, None, "Bearer test")),
            [403, 403]
        );
    }
}
