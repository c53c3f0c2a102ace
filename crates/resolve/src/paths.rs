//! The shortest chains of calls between two functions, by a breadth-first search from both ends.
//!
//! Each call is two hops: from a function to what it calls, and from that to a function which it reaches. So the ends can
//! meet at a field, and the thousands of functions that a field may hold are listed only if there is no cheaper way on.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, FileId, Precision, ResolveTarget, Session, Site, Uses, describe, finish,
};
use symtrail_outline::Kind;

use crate::callees::Body;
use crate::definitions::{definitions_of, function_around, meaning};
use crate::dispatch::{Member, overridden};
use crate::indirect::Slot;
use crate::references;
use crate::stores::{flows, holders, is_local, kind_of, via};

const MAX_CHAINS: usize = 20;

/// The search stops before a step that would take it past this many functions, since it keeps their files open.
const MAX_FUNCTIONS: usize = 40_000;

/// Resolving the calls of one function takes about as long as searching this many files for a name.
const FILES_PER_BODY: usize = 30;

/// The cost of a step is estimated from this many of its nodes.
const NODES_SAMPLED: usize = 32;

/// The answer to `path`.
#[derive(Debug, Default)]
pub struct CallChains {
    /// All have the same length. The surest is first.
    pub chains: Vec<CallChain>,
    /// It has no rows.
    pub remarks: Answer,
    /// If the search was stopped, how far it had come, in words.
    pub progress: Option<String>,
}

/// Each of its `calls` leads from one of its `functions` to the next.
#[derive(Debug)]
pub struct CallChain {
    /// Their definitions.
    pub functions: Vec<AnswerRow>,
    /// Each is at the call, and describes the function that it reaches.
    pub calls: Vec<AnswerRow>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Function(Site),
    /// The calls of a function by its name.
    Name(Site),
    Slot(Slot),
}

#[derive(Clone, Copy)]
struct Hop {
    to: Node,
    /// Where the call is, if this hop is one.
    call: Option<(FileId, u32)>,
    precision: Precision,
}

/// The nodes at one distance from an end, each with the hops that lead back towards that end.
type Level = IndexMap<Node, Vec<Hop>>;

struct Side {
    is_forward: bool,
    levels: Vec<Level>,
    seen: HashSet<Node>,
    cost: Option<usize>,
}

struct Search<'a> {
    session: &'a Session<'a>,
    is_direct: bool,
    ends: HashSet<Site>,
    hops: HashMap<(Node, bool), Vec<Hop>>,
    has_skipped_doubts: bool,
    progress: Option<String>,
}

pub(crate) fn search(session: &Session, from: ResolveTarget, to: ResolveTarget, is_direct: bool) -> CallChains {
    let [from, to] = [from, to].map(|target| functions_meant(session, target));
    let ends = from.iter().chain(&to).copied().collect();
    let mut search =
        Search { session, is_direct, ends, hops: HashMap::default(), has_skipped_doubts: false, progress: None };
    // A short chain of guesses must not hide a longer one that is sure.
    let mut chains = search.run(&from, &to, Precision::Scope);
    if chains.is_empty() && search.has_skipped_doubts && search.progress.is_none() {
        chains = search.run(&from, &to, Precision::Name);
    }
    let has_more = chains.len() > MAX_CHAINS;
    let mut chains: Vec<CallChain> = chains.iter().take(MAX_CHAINS).map(|hops| chain(session, hops)).collect();
    chains.sort_by_key(|chain| chain.calls.iter().filter(|call| call.via.is_some()).count());
    let notes =
        has_more.then(|| format!("There are more chains of this length than the {MAX_CHAINS} that are listed."));
    CallChains { chains, remarks: finish(session, Vec::new(), Vec::from_iter(notes)), progress: search.progress }
}

fn functions_meant(session: &Session, target: ResolveTarget) -> Vec<Site> {
    let mut sites = meaning(session, target).sites;
    sites.retain(|&site| is_function(session, site));
    sites.into_iter().take_while(|_| !session.is_out_of_time()).flat_map(|site| definitions_of(session, site)).collect()
}

fn is_function(session: &Session, site: Site) -> bool {
    kind_of(session, site).is_some_and(|kind| kind.is_callable() || kind == Kind::Macro)
}

impl Side {
    fn new(functions: &[Site], is_forward: bool) -> Side {
        let first = functions.iter().map(|&site| (Node::Function(site), Vec::new())).collect();
        Side { is_forward, levels: vec![first], seen: HashSet::default(), cost: None }
    }

    fn frontier(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    /// The ways from `node`, which is in the frontier, back to the end. Each starts with a hop from `node`.
    fn ways_back(&self, node: Node) -> Vec<Vec<Hop>> {
        let mut ways = vec![(node, Vec::new())];
        for level in self.levels[1..].iter().rev() {
            let longer = ways.iter().flat_map(|(last, way): &(Node, Vec<Hop>)| {
                level[last].iter().map(move |&hop| (hop.to, [&way[..], &[hop]].concat()))
            });
            ways = longer.take(MAX_CHAINS + 1).collect();
        }
        ways.into_iter().map(|(_, way)| way).collect()
    }
}

impl Search<'_> {
    /// Each chain is its first function and then all its hops, of which none is less sure than `worst`.
    fn run(&mut self, from: &[Site], to: &[Site], worst: Precision) -> Vec<Vec<Hop>> {
        let mut sides = [Side::new(from, true), Side::new(to, false)];
        let most_hops = self.session.settings.depth.map_or(usize::MAX, |calls| 2 * calls);
        for hops in 0..most_hops {
            if sides.iter().any(|side| side.frontier().is_empty()) {
                break;
            }
            let [forward, backward] = sides.each_mut().map(|side| self.cost(side));
            let functions = self.hops.keys().filter(|(node, _)| matches!(node, Node::Function(_))).count();
            let side = &mut sides[usize::from(backward < forward)];
            let is_too_big = functions + side.frontier().len() > MAX_FUNCTIONS;
            if !is_too_big {
                self.step(side, worst);
            }
            let chains = if is_too_big { Vec::new() } else { meet(&sides) };
            if !chains.is_empty() {
                return chains;
            }
            if is_too_big || self.session.is_out_of_time() {
                let (calls, limit) = (hops / 2, if is_too_big { "size" } else { "time" });
                self.progress = Some(format!(
                    "The search met its limit on {limit} after {functions} functions. No chain of up to {calls} calls was \
                     found, and there may be a longer one."
                ));
                break;
            }
        }
        Vec::new()
    }

    /// About how many files the next step of `side` reads.
    fn cost(&self, side: &mut Side) -> usize {
        let mentions = |site| {
            let name = describe(self.session, site, Precision::Name).name;
            if is_local(site) { 1 } else { self.session.project.files_mentioning(&name).len() }
        };
        let cost_of = |node: &Node| match (*node, side.is_forward) {
            _ if self.hops.contains_key(&(*node, side.is_forward)) => 0,
            (Node::Function(_), true) => FILES_PER_BODY,
            (Node::Name(_), true) => 0,
            (Node::Function(_), false) if self.is_direct => 0,
            (Node::Function(site) | Node::Name(site), false) => mentions(site),
            (Node::Slot(slot), _) => mentions(slot.site()),
        };
        let estimate = || {
            let nodes = side.frontier().keys();
            let step = nodes.len().div_ceil(NODES_SAMPLED).max(1);
            nodes.step_by(step).map(cost_of).sum::<usize>() * step
        };
        let cost = side.cost.unwrap_or_else(estimate);
        side.cost = Some(cost);
        cost
    }

    fn step(&mut self, side: &mut Side, worst: Precision) {
        let (session, is_forward) = (self.session, side.is_forward);
        let new: Vec<Node> =
            side.frontier().keys().copied().filter(|&it| !self.hops.contains_key(&(it, is_forward))).collect();
        let follow = |node| if is_forward { self.hops_from(node) } else { self.hops_to(node) };
        let in_time = new.into_par_iter().filter(|_| !session.is_out_of_time());
        let found: Vec<_> = in_time.map(|node| ((node, is_forward), follow(node))).collect();
        self.hops.extend(found);

        let mut next = Level::new();
        for &node in side.frontier().keys() {
            for hop in self.hops.get(&(node, is_forward)).into_iter().flatten() {
                let is_left_out =
                    matches!(hop.to, Node::Function(site) if !session.admits(site.file) && !self.ends.contains(&site));
                self.has_skipped_doubts |= hop.precision > worst;
                if !is_left_out && hop.precision <= worst && !side.seen.contains(&hop.to) {
                    let back = next.entry(hop.to).or_default();
                    // Of several calls between the same two nodes, the first will do.
                    if back.last().is_none_or(|last| last.to != node) {
                        back.push(Hop { to: node, ..*hop });
                    }
                }
            }
        }
        side.seen.extend(next.keys());
        side.levels.push(next);
        side.cost = None;
    }

    fn hops_from(&self, node: Node) -> Vec<Hop> {
        let session = self.session;
        let reached = |site, precision| Hop { to: Node::Function(site), call: None, precision };
        let body = match node {
            Node::Name(site) => return vec![reached(site, Precision::Scope)],
            Node::Slot(slot) => {
                return slot
                    .functions(session, &mut Vec::new())
                    .into_iter()
                    .map(|it| reached(it.site, it.precision))
                    .collect();
            }
            Node::Function(site) => Body::at(session, site),
        };
        let (Some(body), mut hops) = (body, Vec::new()) else { return Vec::new() };
        for (name, callee) in body.calls(true).filter_map(|name| Some((name, body.callee(name)?))) {
            let hop = |to| Hop { to, call: Some((body.document.file, name.start)), precision: callee.precision() };
            let most = if callee.certainty == Certainty::Guess { 1 } else { usize::MAX };
            for &site in callee.sites.iter().take(most) {
                if is_function(session, site) {
                    hops.extend(definitions_of(session, site).into_iter().map(Node::Name).map(hop));
                }
                hops.extend(
                    (!self.is_direct).then(|| Slot::of_call(&body, name, site)).flatten().map(Node::Slot).map(hop),
                );
            }
        }
        hops
    }

    fn hops_to(&self, node: Node) -> Vec<Hop> {
        let session = self.session;
        let calls = match node {
            Node::Function(site) => {
                let hop = |to, precision| Hop { to, call: None, precision };
                let mut hops = vec![hop(Node::Name(site), Precision::Scope)];
                if !self.is_direct {
                    let held = holders(session, site).0.into_iter().map(|it| (Slot::Holder(it.site), it.precision));
                    let inherited = overridden(session, site).into_iter().map(|it| (Slot::Method(it.0.site), it.1));
                    hops.extend(held.chain(inherited).map(|(slot, precision)| hop(Node::Slot(slot), precision)));
                }
                return hops;
            }
            Node::Name(site) => {
                let mut calls = references::of_site(session, site, Uses::Calls);
                calls.extend((!self.is_direct).then(|| flows(session, site).calls.clone()).into_iter().flatten());
                calls
            }
            Node::Slot(Slot::Holder(site)) => flows(session, site).calls.clone(),
            Node::Slot(Slot::Method(site)) => {
                Member::of(session, site).into_iter().flat_map(|it| it.calls(session)).map(|it| it.0).collect()
            }
        };
        let hop = |call: AnswerRow| {
            let caller = function_around(session, call.file, call.offset)?;
            Some(Hop { to: Node::Function(caller), call: Some((call.file, call.offset)), precision: call.precision })
        };
        calls.into_iter().filter_map(hop).collect()
    }
}

/// The chains through the nodes that both frontiers have.
fn meet([forward, backward]: &[Side; 2]) -> Vec<Vec<Hop>> {
    let shared = forward.frontier().keys().filter(|node| backward.frontier().contains_key(*node));
    let chains = shared.flat_map(|&node| {
        let tails = backward.ways_back(node);
        forward.ways_back(node).into_iter().flat_map(move |back| {
            let head = reversed(node, &back);
            Vec::from_iter(tails.iter().map(|tail| [&head[..], tail].concat()))
        })
    });
    chains.take(MAX_CHAINS + 1).collect()
}

/// The way to `node` that `back` takes from it, led by a hop to its start.
fn reversed(node: Node, back: &[Hop]) -> Vec<Hop> {
    let nodes = Vec::from_iter([node].into_iter().chain(back.iter().map(|hop| hop.to)));
    let start = Hop { to: nodes[back.len()], call: None, precision: Precision::Scope };
    [start].into_iter().chain(back.iter().zip(nodes).rev().map(|(hop, to)| Hop { to, ..*hop })).collect()
}

fn chain(session: &Session, hops: &[Hop]) -> CallChain {
    let definition = |hop: &Hop| {
        if let Node::Function(site) = hop.to { Some(describe(session, site, Precision::Scope)) } else { None }
    };
    let calls = hops[1..].chunks_exact(2).filter_map(|pair| {
        let ((file, offset), precision) = (pair[0].call?, pair[0].precision.max(pair[1].precision));
        let via = if let Node::Slot(slot) = pair[0].to { Some(via(session, slot.site())) } else { None };
        Some(AnswerRow { via, ..definition(&pair[1])?.used_at(file, offset, precision) })
    });
    CallChain { calls: calls.collect(), functions: hops.iter().filter_map(definition).collect() }
}
