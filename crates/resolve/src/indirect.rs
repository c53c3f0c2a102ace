//! Calls that do not name the function which they reach: through a field, a variable, or a method that is overridden.

use foldhash::HashSet;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Precision, Resolution, ResolveTarget, Session, Site, describe, finish,
};
use symtrail_lang::{is_test, is_vendored};
use symtrail_outline::{Kind, Role, Span};

use crate::callees::Body;
use crate::definitions::meaning;
use crate::dispatch::{Member, is_dispatched, overridden, receiver_class};
use crate::hierarchy::{self, all_sites, precision_of};
use crate::stores::{Reached, contents, find_flows, flows, holders, is_holder, is_local, kind_of, via};

/// A bare name may stand for thousands of functions, and each takes a search of its own.
const MAX_NAMESAKES: usize = 16;

const PLACES_NAMED: usize = 3;

pub(crate) fn callers(session: &Session, target: ResolveTarget) -> Answer {
    let meaning = meaning(session, target);
    let (mut found, mut passes, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let sites = distinct_values(session, &meaning, &mut notes);
    find_flows(session, &sites);
    for site in sites {
        let (function, first) = (describe(session, site, precision_of(&meaning, target)), found.len());
        let through = |call: &AnswerRow, via: &str, precision: Precision| AnswerRow {
            via: Some(via.to_owned()),
            ..function.used_at(call.file, call.offset, call.precision.max(precision).max(function.precision))
        };
        let is_function = function.kind.is_some_and(Kind::is_callable);
        let (all, has_more) = holders(session, site);
        if is_function {
            found.extend(flows(session, site).calls.iter().cloned());
            let own_locals = all.iter().take_while(|it| is_local(it.site)).map(|it| it.site);
            let passed = [site].into_iter().chain(own_locals).flat_map(|it| &flows(session, it).passes);
            passes.extend(
                passed
                    .filter(|it| it.precision != Precision::Name)
                    .map(|it| function.used_at(it.file, it.offset, it.precision)),
            );
        }
        for holder in &all {
            found.extend(flows(session, holder.site).calls.iter().map(|it| through(it, &holder.via, holder.precision)));
        }
        if let Some(holder) = all.iter().find(|it| !is_local(it.site)).filter(|_| is_function && found.len() == first) {
            notes.push(format!(
                "`{}` is stored in `{}`, and no call through that was found.",
                function.name, holder.via
            ));
        }
        notes.extend(has_more.then(|| {
            format!(
                "`{}` gets into more variables and fields than were followed, so calls may be missing.",
                function.name
            )
        }));
        for (method, precision) in overridden(session, site) {
            let (via, calls) = (via(session, method.site), method.calls(session).into_iter());
            let reaching = calls.filter(|(_, receiver)| method.reaches(session, *receiver, site));
            found.extend(reaching.map(|(call, _)| through(&call, &via, precision)));
        }
    }
    notes.extend(passes.first().map(|first| {
        format!(
            "The address of `{}` is passed on at {}. Calls that are made through it from there are not listed.",
            first.name,
            places(session, &passes)
        )
    }));
    sort_by_place(session, &mut found);
    let mut seen = HashSet::default();
    found.retain(|row| seen.insert((row.file, row.offset)));
    finish(session, found, notes)
}

/// One site for each function, variable or field that a target may stand for.
fn distinct_values(session: &Session, meaning: &Resolution, notes: &mut Vec<String>) -> Vec<Site> {
    let (mut seen, mut found) = (HashSet::default(), Vec::new());
    let is_value = |site: &Site| kind_of(session, *site).is_some_and(Kind::is_callable) || is_holder(session, *site);
    for site in meaning.sites.iter().copied().filter(is_value) {
        if seen.contains(&site) {
            continue;
        }
        if found.len() == MAX_NAMESAKES {
            notes.push(format!(
                "Indirect calls were followed only for the first {MAX_NAMESAKES} things of this name; ask about one of them."
            ));
            break;
        }
        seen.extend(all_sites(session, &Resolution::settled(site)));
        found.push(site);
    }
    found
}

/// A call whose callee is not all that it may reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    /// A variable or a field.
    Holder(Site),
    /// A method that can be overridden, where its class declares it.
    Method(Site),
}

impl Slot {
    /// The slot that the call at `name` goes through, if `callee` is one.
    pub fn of_call(body: &Body, name: Span, callee: Site) -> Option<Slot> {
        if is_holder(body.session, callee) {
            return Some(Slot::Holder(callee));
        }
        let method = Member::of(body.session, callee).filter(|it| it.is_virtual(body.session))?;
        is_dispatched(&*body.rules, name).then_some(Slot::Method(method.site))
    }

    pub fn site(self) -> Site {
        let (Slot::Holder(site) | Slot::Method(site)) = self;
        site
    }

    /// The definitions of the functions that a call through it may reach.
    pub fn functions(self, session: &Session, notes: &mut Vec<String>) -> Vec<Reached> {
        match self {
            Slot::Method(through) => {
                let overrides = hierarchy::overrides(session, through, Precision::Scope, None, notes);
                overrides.into_iter().map(|(site, precision)| Reached { site, precision, through }).collect()
            }
            Slot::Holder(site) => {
                let contents = contents(session, site);
                notes.extend((!contents.unknown.is_empty()).then(|| {
                    format!(
                        "`{}` is also given values that could not be followed, at {}.",
                        via(session, site),
                        places(session, &contents.unknown)
                    )
                }));
                contents.functions.clone()
            }
        }
    }
}

pub(crate) fn callees(session: &Session, target: ResolveTarget) -> Answer {
    let (mut found, mut notes) = (Vec::new(), Vec::new());
    let (mut followed, mut listed) = (HashSet::default(), HashSet::default());
    for body in Body::all_of(session, &meaning(session, target)) {
        for (name, callee) in body.calls(true).filter_map(|name| Some((name, body.callee(name)?))) {
            let is_followed = callee.certainty != Certainty::Guess;
            for slot in callee.sites.iter().filter(|_| is_followed).filter_map(|&it| Slot::of_call(&body, name, it)) {
                let method = Member::of(session, slot.site());
                let receiver = method.and_then(|_| receiver_class(session, body.document, &*body.rules, name));
                if !followed.insert((slot, receiver)) {
                    continue;
                }
                let mut functions = slot.functions(session, &mut notes);
                functions.retain(|it| method.is_none_or(|method| method.reaches(session, receiver, it.site)));
                functions.retain(|it| listed.insert((it.through, it.site)));
                let row = |Reached { site, precision, through }| AnswerRow {
                    via: Some(via(session, through)),
                    ..describe(session, site, precision.max(callee.precision()))
                };
                let mut rows: Vec<AnswerRow> = functions.into_iter().map(row).collect();
                sort_by_place(session, &mut rows);
                found.extend(rows);
            }
        }
    }
    finish(session, found, notes)
}

pub(crate) fn overrides(session: &Session, target: ResolveTarget) -> Answer {
    let mut meaning = meaning(session, target);
    let (precision, mut seen, mut found) = (precision_of(&meaning, target), HashSet::default(), Vec::new());
    for site in all_sites(session, &meaning).into_iter().take_while(|_| !session.is_out_of_time()) {
        let overriders = hierarchy::overrides(session, site, precision, session.settings.depth, &mut meaning.notes);
        found.extend(overriders.into_iter().filter(|it| seen.insert(it.0)).map(|it| describe(session, it.0, it.1)));
    }
    // A bare name that methods have is not also taken for every field of that name.
    let mut notes = std::mem::take(&mut meaning.notes);
    meaning.sites.retain(|&site| found.is_empty() && is_holder(session, site));
    let mut stored = Vec::new();
    for holder in distinct_values(session, &meaning, &mut notes) {
        let functions =
            Slot::Holder(holder).functions(session, &mut notes).into_iter().filter(|it| seen.insert(it.site));
        stored.extend(functions.map(|it| describe(session, it.site, it.precision.max(precision))));
    }
    stored.sort_by_key(|row| row.role != Role::Definition);
    sort_by_place(session, &mut stored);
    found.extend(stored);
    finish(session, found, notes)
}

pub(crate) fn sort_by_place(session: &Session, rows: &mut [AnswerRow]) {
    rows.sort_by_cached_key(|row| {
        let path = session.project.path(row.file);
        (row.precision, is_vendored(&path), is_test(&path), path, row.offset)
    });
}

/// The first few as `path:line`, and how many more there are.
fn places(session: &Session, rows: &[AnswerRow]) -> String {
    let place = |row: &AnswerRow| {
        let document = session.document(row.file);
        let before = Span::new(0, row.offset).of(session.text(document));
        format!(
            "{}:{}",
            String::from_utf8_lossy(&document.path),
            1 + memchr::memchr_iter(b'\n', before.as_bytes()).count()
        )
    };
    let named = Vec::from_iter(rows.iter().take(PLACES_NAMED).map(place)).join(", ");
    match rows.len().saturating_sub(PLACES_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
