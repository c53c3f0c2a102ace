//! Who is asking, by the rules of the `[access]` table.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Extension;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use symtrail_engine::{AccessTable, Caller};

use crate::gate::Client;

pub struct Identity {
    table: Option<AccessTable>,
    user_header: Option<HeaderName>,
}

impl Identity {
    pub fn new(table: Option<AccessTable>) -> Result<Identity, String> {
        let written = table.as_ref().and_then(|table| table.user_header.as_ref());
        let user_header = written.map(|name| name.parse().map_err(|_| format!("`{name}` cannot name a header")));
        Ok(Identity { user_header: user_header.transpose()?, table })
    }

    /// The error says why the request is not let in.
    fn caller(&self, headers: &HeaderMap, peer: IpAddr) -> Result<Caller, &'static str> {
        // Clients may carry a token for whatever stood at this address before.
        let Some(table) = &self.table else { return Ok(Caller::default()) };
        let authorization = only(headers, &header::AUTHORIZATION)?.unwrap_or_default();
        let (scheme, credentials) = authorization.split_once(' ').unwrap_or((authorization, ""));
        if scheme.eq_ignore_ascii_case("bearer") {
            return table.bearer_of(credentials.trim()).ok_or("that token is not known");
        }
        if let Some(name) = self.user_header.as_ref().filter(|_| table.trusts(peer))
            && let Some(user) = only(headers, name)?.filter(|user| !user.is_empty())
        {
            return Ok(table.caller(user));
        }
        // A browser can send a token only as a password. Any other password may be meant for a proxy.
        let password = scheme.eq_ignore_ascii_case("basic").then(|| basic_password(credentials)).flatten();
        let known = password.and_then(|password| table.bearer_of(&password));
        known.or_else(|| table.anonymous.then(Caller::default)).ok_or("this server answers only users that it knows")
    }

    /// The last address of `X-Forwarded-For` is the one that the proxy itself saw.
    fn address(&self, headers: &HeaderMap, peer: IpAddr) -> IpAddr {
        let forwarded = || {
            let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
            list.rsplit(',').next()?.trim().parse().ok()
        };
        self.table.as_ref().filter(|table| table.trusts(peer)).and_then(|_| forwarded()).unwrap_or(peer)
    }

    fn refusal(&self, message: &str) -> Response {
        let mut reply = crate::api::refusal(StatusCode::UNAUTHORIZED, message);
        let mut offer =
            |challenge| reply.headers_mut().append(header::WWW_AUTHENTICATE, HeaderValue::from_static(challenge));
        offer("Bearer realm=\"symtrail\"");
        if self.table.as_ref().is_some_and(AccessTable::has_tokens) {
            offer("Basic realm=\"symtrail\"");
        }
        reply
    }
}

/// Gives the request its [`Caller`] and [`Client`], or refuses it. The reply has the `Client` too, for the log.
pub async fn identify(
    State(identity): State<Arc<Identity>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let (headers, peer) = (request.headers(), peer.ip().to_canonical());
    let caller = identity.caller(headers, peer);
    let user = caller.as_ref().ok().and_then(|caller| caller.user.clone());
    let client = Client(user.unwrap_or_else(|| identity.address(headers, peer).to_string()));
    let reply = match caller {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            request.extensions_mut().insert(client.clone());
            next.run(request).await
        }
        Err(message) => identity.refusal(message),
    };
    (Extension(client), reply).into_response()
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

fn basic_password(credentials: &str) -> Option<String> {
    let pair = String::from_utf8(BASE64_STANDARD.decode(credentials.trim()).ok()?).ok()?;
    Some(pair.split_once(':')?.1.to_owned())
}
