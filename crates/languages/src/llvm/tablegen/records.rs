//! Between evaluated records and the sites that answers are made of.
//!
//! A record's site is its outermost defm, since that is the line that someone wrote in order to have it. One line
//! makes many records, so the site also carries the record's name.

use foldhash::HashSet;
use symtrail_frontend::{Certainty, MadeName, Resolution, Session, Site, What};
use symtrail_lang::Language;
use symtrail_outline::{Flags, Kind};
use symtrail_tablegen::{CatalogRecord, DefSite};

use super::{Root, home_roots, root};

/// A record, and the root that makes it.
#[derive(Clone, Copy)]
pub(crate) struct Made<'s> {
    pub root: &'s Root,
    pub entry: CatalogRecord<'s>,
}

impl Made<'_> {
    /// Its outermost defm first, and its def last.
    pub fn sites(&self, session: &Session) -> Vec<Site> {
        let chain = self.entry.chain();
        let site = |place: &DefSite| {
            let file = self.root.file_at(session, place.path)?;
            let document = session.document(file);
            let plain_def = (chain.len() == 1).then(|| document.outline.symbol_at(place.offset)).flatten();
            Some(match plain_def.filter(|symbol| symbol.name == self.entry.name) {
                Some(symbol) => document.site(&symbol),
                None => {
                    let name = MadeName { name: self.entry.name.to_owned(), kind: Kind::Record, scope: String::new() };
                    session.made(file, place.offset, name)
                }
            })
        };
        chain.iter().filter_map(site).collect()
    }

    pub fn site(&self, session: &Session) -> Option<Site> {
        self.sites(session).first().copied()
    }

    /// The same in every root that includes the line that makes it.
    fn identity(&self) -> (Option<DefSite<'_>>, &str) {
        (self.entry.chain().first().copied(), if self.entry.is_anonymous() { "" } else { self.entry.name })
    }
}

/// What `find` finds in any of `roots`. One record gives its whole chain, and several give a site each.
pub(crate) fn resolution_of<'s>(
    session: &Session,
    roots: &[&'s Root],
    find: impl Fn(&'s Root) -> Vec<Made<'s>>,
) -> Resolution {
    let mut resolution = match &distinct(roots.iter().flat_map(|root| find(root)).collect())[..] {
        [] => Resolution::unknown(),
        [only] => Resolution::new(only.sites(session), Certainty::Settled),
        several => Resolution::one_of(several.iter().filter_map(|made| made.site(session)).collect()),
    };
    let may_lack_it = |root: &&&Root| resolution.sites.is_empty() || root.catalog.limit_met().is_some();
    resolution.notes = roots.iter().filter(may_lack_it).flat_map(|root| root.notes()).collect();
    resolution
}

/// The record that a site names. The site of a defm, or of a def in a loop or multiclass, names all that it makes.
pub(crate) fn made_at<'s>(session: &'s Session, site: Site) -> Vec<Made<'s>> {
    let document = session.document(site.file);
    let name = match (site.what, session.symbol(site)) {
        _ if document.language != Language::TableGen => return Vec::new(),
        (What::Made(number), _) => Some(session.made_name(number).name),
        (_, Some((_, symbol))) if symbol.kind == Kind::Record => {
            (!symbol.flags.contains(Flags::MACRO_MADE)).then(|| symbol.name.to_owned())
        }
        _ => return Vec::new(),
    };
    let place = DefSite { path: &document.path, offset: site.offset };
    let roots = || home_roots(session, site.file).iter().map(|&file| root(session, file));
    let named = |root: &'s Root| root.record(name.as_ref()?).filter(|made| made.entry.chain().contains(&place));
    let all = |root: &'s Root| root.catalog.made_at(place).into_iter().map(move |entry| Made { root, entry });
    match roots().find_map(named) {
        Some(made) => vec![made],
        None => distinct(roots().flat_map(all).collect()),
    }
}

fn distinct(records: Vec<Made>) -> Vec<Made> {
    let mut seen = HashSet::default();
    records.iter().filter(|made| seen.insert(made.identity())).copied().collect()
}
