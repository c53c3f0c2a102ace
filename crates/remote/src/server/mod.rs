//! A team's server as a [`Service`]. Each request is one HTTP call, whose reply is a line of JSON for each [`Packet`].

mod checkout;

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::blocking::{Client, Response};
use serde::Deserialize;
use symtrail_protocol::{
    Answer, Cancel, Connector, Envelope, Error, PROTOCOL_PATH, PROTOCOL_VERSION, Packet, Part, Refresh, Request,
    Result, Service, SessionOptions, Sink,
};
use url::Url;

use self::checkout::Checkout;
use crate::Token;
use crate::http::{base_url, cause, client_for, joined};

/// A server that has said nothing for this long is given up. It ends its own work sooner.
const SILENCE: Duration = Duration::from_secs(300);

const MAX_REFUSAL_BYTES: u64 = 4096;

/// A running `symtrail serve`.
pub struct TeamServer {
    client: Client,
    base: Url,
    token: Option<Token>,
}

struct Session {
    server: Arc<TeamServer>,
    options: SessionOptions,
    /// Whether the server has looked for changed files in this session.
    is_checked: AtomicBool,
    checkout: OnceLock<Option<Checkout>>,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl TeamServer {
    /// Makes no request yet. The error says what is wrong with `url`.
    pub fn new(url: &str, token: Option<Token>) -> Result<TeamServer, String> {
        let base = base_url(url)?;
        let builder = client_for(&base).timeout(SILENCE).redirect(reqwest::redirect::Policy::none());
        Ok(TeamServer { client: builder.build().map_err(|error| cause(&error))?, base, token })
    }

    /// Opens sessions that ask it.
    pub fn connector(self) -> Connector {
        let server = Arc::new(self);
        Arc::new(move |options| {
            Arc::new(Session { server: server.clone(), options, is_checked: false.into(), checkout: OnceLock::new() })
        })
    }

    fn failure(&self, cause: &str) -> Error {
        Error::Unavailable(format!("cannot ask {}: {}", self.base, Token::struck_from(self.token.as_ref(), cause)))
    }

    fn post(&self, envelope: &Envelope) -> Result<Response> {
        let body = serde_json::to_vec(envelope).map_err(|error| Error::Invalid(error.to_string()))?;
        let request = self.client.post(joined(&self.base, PROTOCOL_PATH.split('/').skip(1)));
        let request = request.header("content-type", "application/json").header("symtrail-version", PROTOCOL_VERSION);
        let request = self.token.iter().fold(request, |request, token| request.bearer_auth(&token.0));
        let reply = request.body(body).send().map_err(|error| self.failure(&cause(&error)))?;
        let status = reply.status();
        if status.is_success() {
            return Ok(reply);
        }
        let refusal = serde_json::from_reader::<_, Refusal>(reply.take(MAX_REFUSAL_BYTES));
        let hint = match status.as_u16() {
            300..=399 | 401 if self.token.is_none() => "; put your token in SYMTRAIL_TOKEN",
            404 | 405 => "; the address must be that of the site's home page",
            _ => "",
        };
        Err(self.failure(&(refusal.map_or_else(|_| format!("it answered {status}"), |it| it.error) + hint)))
    }
}

impl Session {
    fn send(&self, request: Request, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Option<Answer>> {
        let (server, is_check) = (&self.server, matches!(request, Request::GetFreshness(_)));
        let envelope = Envelope {
            request,
            only_projects: self.options.only_projects.clone(),
            checks_files: self.options.refresh != Refresh::Never && !self.is_checked.load(Relaxed),
            time_limit: cancel.time_limit(),
        };
        for line in BufReader::new(server.post(&envelope)?).split(b'\n') {
            let line = line.map_err(|error| server.failure(&cause(&error)))?;
            match serde_json::from_slice(&line)
                .map_err(|_| server.failure("its reply is not that of a symtrail server"))?
            {
                Packet::Part(part) => {
                    if sink(part).is_break() {
                        return Ok(None);
                    }
                }
                Packet::End(outcome) => {
                    self.is_checked.fetch_or(is_check, Relaxed);
                    return outcome.map(Some);
                }
            }
        }
        Err(server.failure("its answer broke off"))
    }
}

impl Service for Session {
    fn answer(&self, mut request: Request, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Answer> {
        if let Request::GetProgress(_) = request {
            return Ok(Answer::GetProgress(Default::default()));
        }
        if let Some(folder) = self.options.working_folder.as_ref().filter(|_| Checkout::bears_on(&request)) {
            let find = || Checkout::around(&PathBuf::from(folder), &self.server);
            if let Some(answer) = self.checkout.get_or_init(find).as_ref().and_then(|it| it.answer(&mut request)) {
                return Ok(answer);
            }
        }
        let cut_short = request.answer_when_cut_short();
        let answer = self.send(request, cancel, sink)?.or(cut_short);
        answer.ok_or_else(|| self.server.failure("it sent parts of an answer that has none"))
    }
}

impl TeamServer {
    /// For what a session asks on its own account.
    fn ask(self: &Arc<Self>, request: Request) -> Option<Answer> {
        let options = SessionOptions { refresh: Refresh::Never, ..SessionOptions::default() };
        let session = Session { server: self.clone(), options, is_checked: true.into(), checkout: OnceLock::new() };
        session.send(request, &Cancel::NEVER, &mut |_| std::ops::ControlFlow::Continue(())).ok()?
    }
}
