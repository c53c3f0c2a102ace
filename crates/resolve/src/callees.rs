//! The calls that one function makes.

use foldhash::HashSet;
use symtrail_frontend::{
    Answer, Document, Resolution, ResolveTarget, Rules, Session, Site, WantedSites, describe, finish, redeclarations,
    rules_for,
};
use symtrail_outline::{Role, Span};

use crate::by_rules::{is_call, names_in, resolve};
use crate::definitions::{definitions_of, meaning, resolve_or_guess};
use crate::sought::undeclared;

/// The definition of a function or a macro, with the rules of its file.
pub(crate) struct Body<'a> {
    pub session: &'a Session<'a>,
    pub document: &'a Document,
    pub rules: Box<dyn Rules + 'a>,
    /// The offset of its name.
    start: u32,
    extent: Span,
}

impl<'a> Body<'a> {
    pub fn at(session: &'a Session<'a>, site: Site) -> Option<Body<'a>> {
        let (document, function) =
            session.symbol(site).filter(|(_, it)| it.role == Role::Definition && !it.kind.is_type())?;
        let rules = rules_for(session, document);
        Some(Body { session, document, rules, start: function.offset, extent: function.extent })
    }

    /// The bodies of all that `meaning` stands for.
    pub fn all_of(session: &'a Session<'a>, meaning: &Resolution) -> impl Iterator<Item = Body<'a>> {
        let mut seen = HashSet::default();
        let sites = meaning.sites.iter().take_while(|_| !session.is_out_of_time());
        let definitions = sites.flat_map(|&site| redeclarations(session, site, WantedSites::Definitions));
        definitions.filter(move |&site| seen.insert(site)).filter_map(|site| Body::at(session, site))
    }

    /// The names that it calls. With `by_value`, also those that it calls as in `(*pot->boil)()`, or through a macro.
    pub fn calls(&self, by_value: bool) -> impl Iterator<Item = Span> {
        let text = self.session.text(self.document);
        let names = names_in(self.session, self.document, self.extent).filter(|name| name.start > self.start);
        names.take_while(|_| !self.session.is_out_of_time()).filter(move |&name| {
            let may_be_value = || by_value && text[name.end as usize..].trim_ascii_start().starts_with([')', '[', ',']);
            is_call(&*self.rules, text, name)
                || (may_be_value() && self.rules.values().is_some_and(|it| it.destination(name).is_called))
        })
    }

    /// What a called name means by the rules. `None` for `Type name(arguments)`, which declares and does not call.
    pub fn callee(&self, name: Span) -> Option<Resolution> {
        let is_own = |site: &Site| (site.file, site.offset) == (self.document.file, name.start);
        Some(resolve(self.document, &*self.rules, name)).filter(|it| !it.sites.first().is_some_and(is_own))
    }
}

pub(crate) fn callees(session: &Session, target: ResolveTarget) -> Answer {
    let meaning = meaning(session, target);
    let (mut found, mut seen, mut seen_undeclared) = (Vec::new(), HashSet::default(), HashSet::default());
    for body in Body::all_of(session, &meaning) {
        let (document, text) = (body.document, session.text(body.document));
        for (name, mut resolution) in body.calls(false).filter_map(|name| Some((name, body.callee(name)?))) {
            if resolution.sites.is_empty() {
                if !seen_undeclared.insert(name.of(text)) {
                    continue;
                }
                resolution = resolve_or_guess(session, document, &*body.rules, name);
            }
            match resolution.sites.first() {
                None => found.push(undeclared(document.file, name.start, name.of(text))),
                Some(&site) => {
                    let callee = definitions_of(session, site).first().copied().filter(|&it| seen.insert(it));
                    found.extend(callee.map(|callee| describe(session, callee, resolution.precision())));
                }
            }
        }
    }
    finish(session, found, meaning.notes)
}
