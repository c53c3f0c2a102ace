//! One caller's session at the front, and its calls to the shards.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use symtrail_engine::Listing;
use symtrail_protocol::{
    Answer, Ask, Caller, Cancel, Error, Packet, Part, Request, Result, SessionOptions, Sink, Warning, sentences,
};

use super::Front;
use super::lookups::Scope;
use super::warnings::merged;
use super::watch::{Known, ShardMap};
use crate::bus::{Lost, Pin, Reply, Route};
use crate::messages::{Call, Role, group_subject};
use crate::unique_id;

/// More lost projects than this share one warning.
const PROJECTS_ONE_BY_ONE: usize = 4;

#[derive(Clone)]
pub struct Session(Arc<State>);

pub struct State {
    pub front: Front,
    pub known: Known,
    pub map: Arc<ShardMap>,
    pub listing: Arc<Listing>,
    caller: Caller,
    id: String,
    /// For each shard, its nodes and its publishers.
    links: Vec<[Link; 2]>,
    /// The shard whose publisher has a file open to be read in parts.
    pub raw_file_shard: Mutex<Option<usize>>,
}

#[derive(Default)]
struct Link {
    pin: Pin,
    /// A session waits for a silent shard only once.
    lost: OnceLock<Lost>,
}

impl Deref for Session {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

/// The projects of one request that one shard holds.
#[derive(Clone)]
pub struct Share {
    pub shard: usize,
    pub projects: Vec<String>,
}

/// How a request is put to shards.
#[derive(Clone, Copy)]
pub struct Asking<'a> {
    pub role: Role,
    pub cancel: &'a Cancel,
    /// For a request that may lead from one shard into others.
    pub scope: Option<&'a Scope>,
    /// Whether the answer must come from the same commit as the session's earlier ones.
    pub keeps_commit: bool,
}

impl<'a> Asking<'a> {
    pub fn nodes(cancel: &'a Cancel) -> Asking<'a> {
        Asking { role: Role::Node, cancel, scope: None, keeps_commit: false }
    }

    pub fn publishers(cancel: &'a Cancel) -> Asking<'a> {
        Asking { role: Role::Publisher, ..Asking::nodes(cancel) }
    }
}

/// A call that has been sent.
pub struct Pending<'a> {
    reply: Result<Reply, Lost>,
    link: &'a Link,
    asking: Asking<'a>,
}

impl Pending<'_> {
    /// The next packet, or in words why there is none.
    pub fn next(&mut self) -> Result<Packet, String> {
        let packet = self.reply.as_mut().map_err(|lost| *lost).and_then(|reply| reply.next(self.asking.cancel));
        packet.map_err(|lost| {
            if matches!(lost, Lost::NoAnswer | Lost::NoNats) {
                let _ = self.link.lost.set(lost);
            }
            match (lost, self.asking.role) {
                (Lost::NoAnswer, Role::Publisher) => {
                    "only its shard's `symtrail publish --watch` has its history and its binary files, and none answers"
                        .to_owned()
                }
                _ => lost.to_string(),
            }
        })
    }

    /// Skips any parts.
    fn outcome(&mut self) -> Result<Result<Answer>, String> {
        loop {
            if let Packet::End(outcome) = self.next()? {
                return Ok(outcome);
            }
        }
    }
}

/// What some shards answered.
pub struct Gathered<T> {
    pub answers: Vec<(Share, T)>,
    /// The others, each with the cause.
    pub lost: Vec<(Share, String)>,
    /// What the front itself knows to be missing.
    pub remarks: Vec<Warning>,
}

impl<T> Gathered<T> {
    /// The projects that were not searched. They are all among those that the caller may read.
    pub fn gaps(&self) -> Vec<Warning> {
        let mut by_cause = BTreeMap::<&String, Vec<String>>::new();
        self.lost.iter().for_each(|(share, cause)| by_cause.entry(cause).or_default().extend(share.projects.clone()));
        let lost = by_cause.into_iter().flat_map(|(cause, mut projects)| {
            projects.sort();
            match projects.len() > PROJECTS_ONE_BY_ONE {
                true => vec![Warning::ProjectsUnreadable { projects, cause: cause.clone() }],
                false => projects
                    .into_iter()
                    .map(|project| Warning::ProjectUnreadable { project, cause: cause.clone() })
                    .collect(),
            }
        });
        merged(lost.chain(self.remarks.clone()))
    }

    pub fn into_answers(self) -> impl Iterator<Item = T> {
        self.answers.into_iter().map(|(_, answer)| answer)
    }
}

impl Session {
    pub fn open(front: &Front, SessionOptions { caller, only_projects, .. }: SessionOptions) -> Result<Session> {
        let known = front.watch.known();
        let refusal =
            || Error::Failed("no shard has been read from the store yet; the server's log says why".to_owned());
        let map = known.map.clone().ok_or_else(refusal)?;
        let mut listing = map.directory.listing_for(&caller);
        if !only_projects.is_empty() {
            listing = listing.restricted_to(&only_projects)?.into();
        }
        let (links, id) = (map.shards.iter().map(|_| Default::default()).collect(), unique_id());
        Ok(Session(
            State { front: front.clone(), known, map, listing, caller, id, links, raw_file_shard: Mutex::default() }
                .into(),
        ))
    }

    /// In the order of the shards. Each keeps the order of `projects`.
    pub fn shares<'p>(&self, projects: impl IntoIterator<Item = &'p String>) -> Result<Vec<Share>> {
        let mut shares = BTreeMap::<usize, Vec<String>>::new();
        for project in projects {
            shares.entry(self.listing.shard_of(project)?).or_default().push(project.clone());
        }
        Ok(shares.into_iter().map(|(shard, projects)| Share { shard, projects }).collect())
    }

    /// Every project that the caller may read.
    pub fn all_shares(&self) -> Vec<Share> {
        let held = self.listing.allowances.iter().enumerate().filter(|(_, it)| !it.projects.is_empty());
        held.map(|(shard, it)| Share { shard, projects: it.projects.clone() }).collect()
    }

    pub fn send<'a>(&'a self, shard: usize, request: Request, asking: Asking<'a>) -> Pending<'a> {
        let (known, link) = (&self.map.shards[shard], &self.links[shard][asking.role as usize]);
        let call = Call {
            session: self.id.clone(),
            caller: self.caller.clone(),
            allowance: self.listing.allowances[shard].clone(),
            request,
            time_limit: asking.cancel.time_limit().map(|_| asking.cancel.time_left()),
            due_commit: known.due_commit(),
            staleness: self.known.attendance.get(&known.name).and_then(|it| it.staleness(known)).map(str::to_owned),
            lookups: asking.scope.map(Scope::address),
        };
        let attendance = self.known.attendance.get(&known.name);
        let route = Route {
            subject: group_subject(&self.map.cluster, &known.name, asking.role),
            group: Some(link.pin.clone()),
            keeps_commit: asking.keeps_commit,
            // Every file page asks the publisher something, and must not wait long for one that is known to be silent.
            is_hopeless: asking.role == Role::Publisher && attendance.is_some_and(|it| !it.has_publisher),
        };
        let reply = link.lost.get().map_or_else(|| Ok(self.front.cluster.bus.call(route, &call)), |lost| Err(*lost));
        Pending { reply, link, asking }
    }

    /// Puts a request to the shard of one project, and passes its parts on.
    pub fn forward(&self, project: &str, request: Request, asking: Asking, sink: &mut Sink<Part>) -> Result<Answer> {
        let cut_short = request.answer_when_cut_short();
        let mut pending = self.send(self.listing.shard_of(project)?, request, Asking { keeps_commit: true, ..asking });
        loop {
            match pending
                .next()
                .map_err(|cause| Error::Failed(format!("cannot ask about project {project}: {cause}")))?
            {
                Packet::End(outcome) => return outcome,
                Packet::Part(part) => {
                    if asking.cancel.paused(|| sink(part)).is_break()
                        && let Some(answer) = cut_short
                    {
                        return Ok(answer);
                    }
                }
            }
        }
    }

    /// As [`Session::forward`], for an answer that has no parts.
    pub fn ask<R: Ask>(&self, project: &str, request: R, asking: Asking) -> Result<R::Answer> {
        typed::<R>(self.forward(project, request.into(), asking, &mut |_| std::ops::ControlFlow::Continue(()))?)
    }

    /// Puts a request to each share's shard, all at once.
    pub fn gather<R: Ask>(
        &self,
        shares: Vec<Share>,
        asking: Asking,
        request: impl Fn(&Share) -> Result<R>,
    ) -> Result<Gathered<R::Answer>> {
        let sent = shares.iter().map(|share| Ok(self.send(share.shard, request(share)?.into(), asking)));
        let sent = sent.collect::<Result<Vec<_>>>()?;
        let (mut gathered, mut failure) = (self.nothing_gathered(&shares), None);
        for (share, mut pending) in shares.into_iter().zip(sent) {
            match pending.outcome() {
                Ok(Ok(answer)) => gathered.answers.push((share, typed::<R>(answer)?)),
                Ok(Err(error)) => drop(failure.get_or_insert(error)),
                Err(cause) => gathered.lost.push((share, cause)),
            }
        }
        match failure {
            // What was not found may be in a shard that did not answer.
            Some(Error::NotFound(message)) if !gathered.lost.is_empty() => {
                Err(Error::Failed([vec![message], sentences(&gathered.gaps())].concat().join("; ")))
            }
            Some(error) => Err(error),
            None => Ok(gathered),
        }
    }

    /// As [`Session::gather`] from the nodes, where `request` gets each shard's share of `projects`.
    pub fn gather_over<R: Ask>(
        &self,
        projects: &[String],
        cancel: &Cancel,
        request: impl Fn(Vec<String>) -> R,
    ) -> Result<Gathered<R::Answer>> {
        self.gather(self.shares(projects)?, Asking::nodes(cancel), |share| Ok(request(share.projects.clone())))
    }

    pub fn nothing_gathered<T>(&self, shares: &[Share]) -> Gathered<T> {
        let is_asked = |name: &String| shares.iter().any(|share| share.projects.contains(name));
        let shadowed = self.listing.shadowed.iter().filter(|(_, name)| is_asked(name)).map(|(shard, name)| {
            format!(
                "shard {} has a project {name} too, which was not searched; rename one of the two",
                self.map.shards[*shard].name
            )
        });
        let outdated = self.known.is_outdated().then(|| {
            "the newest commit of some shard cannot be read, so projects or changes may be missing".to_owned()
        });
        Gathered {
            answers: Vec::new(),
            lost: Vec::new(),
            remarks: shadowed.chain(outdated).map(Warning::Remark).collect(),
        }
    }
}

pub fn typed<R: Ask>(answer: Answer) -> Result<R::Answer> {
    R::answer_from(answer).ok_or_else(|| Error::Failed("a shard answered another request".to_owned()))
}
