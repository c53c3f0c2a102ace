//! Functions as values: which variables and fields hold a function, and which functions one of those holds.
//!
//! Both directions go by fields, and not by objects: whatever is stored in a field of any object may be what a call
//! through that field reaches.

use std::collections::VecDeque;

use foldhash::HashSet;
use indexmap::IndexMap;
use rayon::prelude::*;
use symtrail_frontend::{
    Access, AnswerRow, Certainty, Destination, Document, FileId, Precision, Rules, Session, SessionMap, Site, What,
    describe, rules_for,
};
use symtrail_outline::{Kind, Span};

use crate::by_rules::{is_call, names_in, resolve};
use crate::definitions::{definitions_of, qualified_name};
use crate::sought::Sought;

/// How many variables and fields a value is followed through. Each may take a search of the whole project.
const MAX_HOLDERS: usize = 48;

/// What becomes of the value of a function, a variable or a field.
#[derive(Default)]
pub(crate) struct Flows {
    /// Where it is called. For a function, these are only the calls that do not look like one.
    pub calls: Vec<AnswerRow>,
    /// The variables and fields that it is stored in, surest first.
    stores: Vec<(Site, Precision)>,
    /// Where it is handed to other code.
    pub passes: Vec<AnswerRow>,
}

impl Flows {
    fn add(
        &mut self,
        session: &Session,
        row: AnswerRow,
        Destination { is_called, holders, mut is_passed_on }: Destination,
    ) {
        for &holder in &holders.sites {
            let is_usable = is_holder(session, holder);
            self.stores.extend(is_usable.then_some((holder, row.precision.max(holders.precision()))));
            is_passed_on |= !is_usable;
        }
        self.passes.extend((is_passed_on && holders.sites.len() <= 1 && !is_called).then(|| row.clone()));
        self.calls.extend(is_called.then_some(row));
    }
}

/// A variable or a field that may hold a function.
pub(crate) struct Holder {
    pub site: Site,
    /// Its qualified name. A local goes by the name of the field that it is a copy of.
    pub via: String,
    pub precision: Precision,
}

/// A function that an indirect call may reach.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    /// Its definition.
    pub site: Site,
    pub precision: Precision,
    /// The method, variable or field that the call goes through. A local stands for the field that it is a copy of.
    pub through: Site,
}

/// The functions that a variable or a field may hold.
#[derive(Default)]
pub(crate) struct Contents {
    pub functions: Vec<Reached>,
    /// Where it is given a value that could not be followed, such as a parameter.
    pub unknown: Vec<AnswerRow>,
}

#[derive(Default)]
struct StoreState {
    flows: SessionMap<Site, Box<Flows>>,
    contents: SessionMap<Site, Box<Contents>>,
}

pub(crate) fn kind_of(session: &Session, site: Site) -> Option<Kind> {
    match site.what {
        What::Symbol(_) => session.symbol(site).map(|(_, symbol)| symbol.kind),
        What::Local { kind, .. } => Some(kind),
        What::Made(number) => Some(session.made_name(number).kind),
        What::File => None,
    }
}

/// Whether `site` is a variable or a field whose type lets it hold a function.
pub(crate) fn is_holder(session: &Session, site: Site) -> bool {
    matches!(kind_of(session, site), Some(Kind::Field | Kind::Variable | Kind::Constant))
        && rules_for(session, session.document(site.file)).values().is_some_and(|it| it.may_hold_function(site))
}

/// The name under which a call through `site` is listed.
pub(crate) fn via(session: &Session, site: Site) -> String {
    let row = describe(session, site, Precision::Scope);
    if is_local(site) { row.name } else { qualified_name(session, &row) }
}

pub(crate) fn is_local(site: Site) -> bool {
    matches!(site.what, What::Local { .. })
}

/// The variables and fields that the value of `site` gets into, and whether there may be more.
pub(crate) fn holders(session: &Session, site: Site) -> (Vec<Holder>, bool) {
    let (mut found, mut seen) = (Vec::<Holder>::new(), HashSet::from_iter([site]));
    let mut pending = VecDeque::from([(site, None, Precision::Scope)]);
    while let Some((source, source_via, so_far)) = pending.pop_front().filter(|_| !session.is_out_of_time()) {
        // A doubt about a copy would spread to whatever else is stored there.
        let stores = flows(session, source).stores.iter().filter(|it| source == site || it.1 != Precision::Name);
        for &(holder, precision) in stores.filter(|it| seen.insert(it.0)) {
            if found.iter().filter(|it| !is_local(it.site)).count() == MAX_HOLDERS {
                return (found, true);
            }
            let via = source_via.clone().filter(|_| is_local(holder)).unwrap_or_else(|| via(session, holder));
            pending.push_back((holder, Some(via.clone()), precision.max(so_far)));
            found.push(Holder { site: holder, via, precision: precision.max(so_far) });
        }
    }
    (found, false)
}

pub(crate) fn flows<'s>(session: &'s Session, site: Site) -> &'s Flows {
    find_flows(session, &[site]);
    session.state::<StoreState>().flows.get(&site).expect("it has just been found")
}

/// Prepares the [`flows`] of `sites` in one pass, since namesakes are mentioned in the same files.
pub(crate) fn find_flows(session: &Session, sites: &[Site]) {
    let known = &session.state::<StoreState>().flows;
    let new = sites.iter().filter(|site| known.get(site).is_none());
    let sought = Vec::from_iter(new.map(|&site| (site, Sought::at(session, site))));
    let mut sought_in = IndexMap::<FileId, Vec<usize>>::new();
    for (number, (_, sought)) in sought.iter().enumerate() {
        sought.files(session).into_iter().for_each(|file| sought_in.entry(file).or_default().push(number));
    }
    let found = scan(session, sought_in.keys().copied().collect(), |document, rules| {
        let destinations = |&number: &usize| {
            destinations_in(session, &sought[number].1, document, rules).into_iter().map(move |it| (number, it))
        };
        sought_in[&document.file].iter().flat_map(destinations).collect()
    });
    let mut flows = Vec::from_iter(sought.iter().map(|_| Flows::default()));
    found.into_iter().for_each(|(number, (row, destination))| flows[number].add(session, row, destination));
    for ((site, sought), mut all) in sought.into_iter().zip(flows) {
        sought.drop_far_guesses(session, &mut all.calls);
        all.stores.sort_by_key(|store| store.1);
        known.insert(site, Box::new(all));
    }
}

fn destinations_in(
    session: &Session,
    sought: &Sought,
    document: &Document,
    rules: &dyn Rules,
) -> Vec<(AnswerRow, Destination)> {
    let (text, Some(values)) = (session.text(document), rules.values()) else { return Vec::new() };
    let is_function = sought.description.kind.is_some_and(Kind::is_callable);
    let glance = |name: Span| {
        let after = &text[name.end as usize..];
        let is_plain_call = is_function && after.trim_ascii_start().starts_with('(');
        !is_plain_call && Access::by_operator(after).is_none() && may_name(session, sought, document, name)
    };
    let pick = |name, is_declared: bool| match () {
        () if is_declared => None,
        () if is_call(rules, text, name) => (!is_function).then(Destination::called),
        () => Some(values.destination(name)).filter(|it| !it.is_nowhere()),
    };
    sought.mentions(session, document, rules, glance, pick)
}

/// False if the sought thing is a field, and the text around `name` shows that no field is named there.
fn may_name(session: &Session, sought: &Sought, document: &Document, name: Span) -> bool {
    let text = session.text(document);
    let (before, after) = (text[..name.start as usize].trim_ascii_end(), text[name.end as usize..].trim_ascii_start());
    // A macro may make a member of an argument, as in `CALL_OP(pot, boil)`.
    let is_argument = before.ends_with([',', '(']) && after.starts_with([',', ')']);
    sought.description.kind != Some(Kind::Field)
        || !session.languages.profile(document.language).has_explicit_members
        || before.ends_with(['.', '>', '\\', '/'])
        || is_argument
}

/// What `read` finds in each of `files`, in their order.
pub(crate) fn scan<T: Send>(
    session: &Session,
    files: Vec<FileId>,
    read: impl Fn(&Document, &dyn Rules) -> Vec<T> + Sync,
) -> Vec<T> {
    let in_time = files.into_par_iter().filter(|_| !session.is_out_of_time());
    let found = in_time.flat_map_iter(|file| {
        let document = session.visit(file);
        read(&document, &*rules_for(session, &document))
    });
    found.collect()
}

/// A name whose value is given to a holder.
enum Source {
    Function(Site),
    /// Another holder, or a macro that stores one of its arguments.
    Indirect(Site),
    Unknown,
}

pub(crate) fn contents<'s>(session: &'s Session, holder: Site) -> &'s Contents {
    let known = &session.state::<StoreState>().contents;
    known.get(&holder).unwrap_or_else(|| {
        let (mut all, mut seen) = (Contents::default(), HashSet::from_iter([holder]));
        let mut pending = VecDeque::from([(holder, holder, holder)]);
        let mut searches = 0;
        while let Some((written, target, through)) = pending.pop_front() {
            searches += usize::from(!is_local(written));
            for (row, source) in sources(session, written, target) {
                match source {
                    Source::Function(site) if seen.insert(site) => {
                        all.functions.push(Reached { site, precision: row.precision, through })
                    }
                    Source::Indirect(site) if searches + pending.len() < MAX_HOLDERS => {
                        let is_macro = kind_of(session, site) == Some(Kind::Macro);
                        // A macro's body is seldom settled, but each use of it is checked in turn.
                        let target = if is_macro { target } else { site };
                        let next = (site, target, if is_local(through) { target } else { through });
                        pending.extend(
                            ((is_macro || row.precision != Precision::Name) && seen.insert(site)).then_some(next),
                        );
                    }
                    Source::Function(_) => {}
                    _ => all.unknown.extend((row.precision != Precision::Name).then_some(row)),
                }
            }
        }
        known.insert(holder, Box::new(all))
    })
}

/// The values that get into `holder` where `written` is named. That is the holder itself, or a macro.
fn sources(session: &Session, written: Site, holder: Site) -> Vec<(AnswerRow, Source)> {
    let (sought, holders) = (Sought::at(session, written), Sought::at(session, holder).sites);
    scan(session, sought.files_writing(session), |document, rules| {
        let (text, Some(values)) = (session.text(document), rules.values()) else { return Vec::new() };
        let glance = |name: Span| {
            let after = text[name.end as usize..].trim_ascii_start();
            !after.starts_with([';', '.', '-']) && (written != holder || may_name(session, &sought, document, name))
        };
        let is_written = |name| written != holder || values.access(name, Some(holder)) != Access::Read;
        let pick = |name, _| is_written(name).then(|| values.assigned_value(name))?;
        let mut given = sought.mentions(session, document, rules, glance, pick);
        let positional = (sought.description.kind == Some(Kind::Field)).then(|| values.positional_values(written));
        let row_at = |value: Span| sought.description.used_at(document.file, value.start, Precision::Scope);
        given.extend(positional.into_iter().flatten().map(|value| (row_at(value), value)));

        let mut found = Vec::new();
        for (row, value) in given {
            for name in names_in(session, document, value).take_while(|_| !session.is_out_of_time()) {
                let stored_in = values.destination(name).holders;
                let is_ours = stored_in.sites.iter().any(|site| holders.contains_key(&(site.file, site.offset)));
                let around = document.outline.enclosing(name.start).filter(|it| it.kind == Kind::Macro);
                if !is_ours && around.is_none() {
                    continue;
                }
                let resolution = resolve(document, rules, name);
                let precision = stored_in.precision().max(resolution.precision());
                let row = row.used_at(document.file, name.start, if is_ours { precision } else { Precision::Name });
                let is_guess = resolution.certainty == Certainty::Guess && resolution.sites.len() > 1;
                for &site in resolution.sites.iter().filter(|_| !is_guess) {
                    match (kind_of(session, site), around) {
                        (Some(Kind::Parameter), Some(around)) => {
                            found.push((row.clone(), Source::Indirect(document.site(&around))))
                        }
                        _ if !is_ours => {}
                        (Some(Kind::Function | Kind::Method), _) => {
                            found.extend(
                                definitions_of(session, site).into_iter().map(|it| (row.clone(), Source::Function(it))),
                            );
                        }
                        (Some(Kind::Parameter), None) => found.push((row.clone(), Source::Unknown)),
                        _ if is_holder(session, site) => found.push((row.clone(), Source::Indirect(site))),
                        _ => {}
                    }
                }
            }
        }
        found
    })
}
