//! The types that satisfy a Go interface, which they do without naming it.

use symtrail_frontend::{Site, by_name};
use symtrail_lang::Language;
use symtrail_outline::Kind;

use crate::grammar::{Engine, Entity, Sought, Usage};

/// For an interface, the types that have each of its methods, by name and number of parameters. For one of those
/// methods, its namesakes in those types.
pub(super) fn implementers(rules: &Engine, site: Site) -> Vec<Site> {
    let Some(symbol) = rules.symbol(site) else { return Vec::new() };
    if symbol.kind != Kind::Method {
        return rules.implementers(site);
    }
    let types = rules.parent(site).map(|interface| rules.implementers(interface)).unwrap_or_default();
    types.into_iter().flat_map(|implementer| rules.own_members(implementer, symbol.name)).collect()
}

impl Engine<'_> {
    fn implementers(&self, interface: Site) -> Vec<Site> {
        if self.symbol(interface).is_none_or(|symbol| symbol.kind != Kind::Interface) {
            return Vec::new();
        }
        let mut methods: Vec<(&str, Site)> = Vec::new();
        for part in self.lineage(interface).iter().filter_map(|ancestor| ancestor.site()) {
            let document = self.document(part.file);
            let children = self.symbol(part).into_iter().flat_map(|part| document.outline.children(part.id));
            methods.extend(children.map(|method| (method.name, document.site(&method))));
        }
        let files_of_each = methods.iter().map(|&(name, _)| (name, by_name::files_naming(self.session, name)));
        let Some((rarest, files)) = files_of_each.min_by_key(|(_, files)| files.len()) else { return Vec::new() };
        let has_all = |&candidate: &Site| {
            methods.iter().all(|&(name, wanted)| {
                let found = self.member(&Entity::Site(candidate), Sought::new(name, Usage::Call(None)));
                found.sites().any(|method| self.takes_as_many(method, wanted))
            })
        };
        let documents = files.into_iter().take_while(|_| !self.session.is_out_of_time()).map(|it| self.document(it));
        let namesakes = documents
            .filter(|document| document.language == Language::Go)
            .flat_map(|document| document.outline.named(rarest).map(|method| document.site(&method)));
        namesakes.filter_map(|method| self.qualifier_of(method).sites().next()).filter(has_all).collect()
    }
}
