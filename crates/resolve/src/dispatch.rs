//! The way up from a method to those that it overrides, and which calls of those can come down to it.

use foldhash::HashSet;
use indexmap::IndexMap;
use symtrail_frontend::{
    AnswerRow, Certainty, Document, Precision, Rules, Session, SessionMap, Site, WantedSites, redeclarations, rules_for,
};
use symtrail_lang::bytes::{may_be_word, run_start};
use symtrail_outline::{Flags, Kind, Span};

use crate::by_rules::is_call;
use crate::definitions::function_around;
use crate::sought::Sought;
use crate::stores::scan;

/// How far back from a method's name its receiver is looked for.
const MAX_RECEIVER_BYTES: usize = 400;

/// A class and its ancestors, nearest first, each with how sure the way there is.
type Lineage = IndexMap<Site, Precision>;

#[derive(Default)]
struct DispatchState {
    lineages: SessionMap<Site, Box<Lineage>>,
}

/// A method where its class declares it.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub site: Site,
    pub class: Site,
}

impl Member {
    /// `None` unless `site` declares or defines a method.
    pub fn of(session: &Session, site: Site) -> Option<Member> {
        let in_class = |site| {
            let (document, method) = session.symbol(site).filter(|(_, it)| it.kind.is_callable())?;
            let class = document
                .outline
                .ancestors(&method)
                .next()
                .filter(|it| it.kind.is_type() || it.kind == Kind::Extension)?;
            Some(Member { site, class: document.site(&class) })
        };
        let is_qualified =
            session.symbol(site).is_some_and(|(_, it)| it.kind.is_callable() && !it.qualifier.is_empty());
        in_class(site).or_else(|| {
            is_qualified.then(|| redeclarations(session, site, WantedSites::All))?.into_iter().find_map(in_class)
        })
    }

    /// Whether a call of it may reach another method.
    pub fn is_virtual(self, session: &Session) -> bool {
        let (Some((document, method)), Some((_, class))) = (session.symbol(self.site), session.symbol(self.class))
        else {
            return false;
        };
        match session.languages.profile(document.language).marks_virtual_methods {
            true => method.flags.contains(Flags::VIRTUAL) || !overridden(session, self.site).is_empty(),
            false => {
                class.kind == Kind::Interface || (!method.flags.contains(Flags::STATIC) && method.name != class.name)
            }
        }
    }

    /// Whether a call of this method on an object of the class `receiver` can reach `overrider`.
    pub fn reaches(self, session: &Session, receiver: Option<Site>, overrider: Site) -> bool {
        let is_class = |site: &Site| session.symbol(*site).is_some_and(|(_, it)| it.kind != Kind::Interface);
        let subclass = receiver.filter(|it| is_class(it) && lineage(session, *it).contains_key(&self.class));
        subclass.is_none_or(|it| {
            Member::of(session, overrider).is_none_or(|own| lineage(session, own.class).contains_key(&it))
        })
    }

    /// Its calls that can reach an override, each with the class of its receiver if that is known.
    pub fn calls(self, session: &Session) -> Vec<(AnswerRow, Option<Site>)> {
        let sought = Sought::at(session, self.site);
        let mut files = sought.files(session);
        files.retain(|&file| session.admits(file));
        scan(session, files, |document, rules| {
            let is_dispatched = |name| is_call(rules, session.text(document), name) && is_dispatched(rules, name);
            let pick = |name, is_declared: bool| (!is_declared && is_dispatched(name)).then_some(name);
            let calls = sought.mentions(session, document, rules, |_| true, pick).into_iter();
            // A call that could not be resolved is among the direct ones of every method of that name.
            let settled = calls.filter(|(row, _)| row.precision != Precision::Name);
            settled.map(|(row, name)| (row, receiver_class(session, document, rules, name))).collect()
        })
    }
}

pub(crate) fn is_dispatched(rules: &dyn Rules, name: Span) -> bool {
    rules.values().is_some_and(|values| values.is_dispatched(name))
}

/// The methods that the one at `site` overrides or implements, nearest first.
pub(crate) fn overridden(session: &Session, site: Site) -> Vec<(Member, Precision)> {
    let implicit =
        session.languages.frontend(session.project.language(site.file)).implicitly_implemented(session, site);
    let mut found =
        Vec::from_iter(implicit.into_iter().filter_map(|it| Some((Member::of(session, it)?, Precision::Scope))));
    let Some((own, (document, method))) = Member::of(session, site).and_then(|it| Some((it, session.symbol(it.site)?)))
    else {
        return found;
    };
    let rules = rules_for(session, document);
    for (&class, &precision) in lineage(session, own.class) {
        let Some((home, base)) = session.symbol(class) else { continue };
        let namesakes =
            home.outline.named(method.name).filter(|it| it.kind.is_callable() && it.parent == Some(base.id));
        let is_inherited = |flags: Flags| base.kind == Kind::Interface || !flags.contains(Flags::STATIC);
        let inherited = namesakes.filter(|it| class != own.class && is_inherited(it.flags)).map(|it| home.site(&it));
        found.extend(
            inherited.filter(|&it| rules.overrides(&method, it)).map(|site| (Member { site, class }, precision)),
        );
    }
    found
}

fn lineage<'s>(session: &'s Session, class: Site) -> &'s Lineage {
    let known = &session.state::<DispatchState>().lineages;
    known.get(&class).unwrap_or_else(|| {
        let (mut all, mut followed) = (Lineage::from([(class, Precision::Scope)]), HashSet::default());
        let mut next = 0;
        while let Some((&site, &so_far)) = all.get_index(next).filter(|_| !session.is_out_of_time()) {
            // A class may be written in several parts, each with bases.
            let is_whole = session.symbol(site).is_some_and(|(_, it)| it.kind == Kind::Extension);
            let parts = if is_whole { vec![site] } else { redeclarations(session, site, WantedSites::Definitions) };
            for (document, part) in
                parts.into_iter().filter(|&it| followed.insert(it)).filter_map(|it| session.symbol(it))
            {
                let rules = rules_for(session, document);
                for base in (0..part.bases().count()).map(|index| rules.base(&part, index)) {
                    base.sites.iter().for_each(|&site| _ = all.entry(site).or_insert(so_far.max(base.precision())));
                }
            }
            next += 1;
        }
        known.insert(class, Box::new(all))
    })
}

/// The class of the object that the method at `name` is called on, if the rules settle it.
pub(crate) fn receiver_class(session: &Session, document: &Document, rules: &dyn Rules, name: Span) -> Option<Site> {
    let own_class = || Some(Member::of(session, function_around(session, document.file, name.start)?)?.class);
    let before = session.text(document)[..name.start as usize].trim_ascii_end();
    let Some(object) = ["->", "?.", "."].iter().find_map(|link| before.strip_suffix(link)) else { return own_class() };
    let object = object.trim_ascii_end().as_bytes();
    let mut depth = 0;
    let is_past_arguments = |&at: &usize| {
        depth += i32::from(object[at] == b')') - i32::from(object[at] == b'(');
        depth == 0
    };
    let last = (0..object.len()).rev().take(MAX_RECEIVER_BYTES).find(is_past_arguments)?;
    let end = last + usize::from(object[last] != b'(');
    let word = run_start(object, end, may_be_word)..end;
    if matches!(&object[word.clone()], b"this" | b"self") {
        return own_class();
    }
    let ty = (!word.is_empty()).then(|| rules.type_of(word.into())).filter(|it| it.certainty == Certainty::Settled)?;
    ty.sites.first().copied().filter(|_| ty.sites.len() == 1)
}
