//! From what one file can tell about a name to the place that it names.

use std::ops::Range;

use symtrail_frontend::{Certainty, MadeName, Resolution, Site, What};
use symtrail_outline::{Kind, Span, base_name};
use symtrail_tablegen::{Local, Meaning, NameMention, Names, Parents};

use super::lookup::Want;
use super::{TableGenRules, home_roots, made_at, resolution_of, root};

/// How many names are followed to find the type before a dot.
pub(super) const MAX_TYPE_STEPS: usize = 32;

/// A `let` may hold thousands of defs, and all of them have the field that it sets.
const MAX_PARENTS_TRIED: usize = 64;

impl TableGenRules<'_> {
    pub(super) fn resolve_use(&self, found: &NameMention, steps: usize) -> Resolution {
        let (file, name) = (self.document.file, span(&found.range).of(self.text()));
        let field = match &found.meaning {
            Meaning::Local(local) => return Resolution::settled(self.local_site(local)),
            Meaning::Class => return Resolution::one_of(self.lookup.global(file, name, Want::Class)),
            Meaning::Multiclass => return Resolution::one_of(self.lookup.multiclass_or_class(file, name)),
            Meaning::Value { parents, local, is_pasted } => {
                let near = self.inherited(parents, name).or_else(|| local.as_ref().map(|local| self.local_site(local)));
                return near.map_or_else(|| self.global_value(name, *is_pasted), Resolution::settled);
            }
            Meaning::CastString => return self.global_value(name, false),
            Meaning::RecordName(whole) => return Resolution::settled(self.computed_name(span(whole))),
            Meaning::Parameter(template) => self.parameter(*template, name),
            Meaning::Assigned(parents) => self.inherited(parents, name),
            Meaning::Member(owner) => {
                let holders = owner.map(|owner| self.holders(owner, steps)).unwrap_or_default();
                holders.into_iter().find_map(|holder| self.lookup.field(holder, name))
            }
            Meaning::String | Meaning::Code => None,
        };
        field.map_or_else(Resolution::unknown, Resolution::settled)
    }

    fn resolve_at(&self, offset: u32, steps: usize) -> Vec<Site> {
        self.names().at(offset).map(|found| self.resolve_use(found, steps).sites).unwrap_or_default()
    }

    /// Fields and global variables are in the outline.
    fn local_site(&self, local: &Local) -> Site {
        let symbol = (!local.is_parameter).then(|| self.document.outline.symbol_at(local.range.start)).flatten();
        let kind = if local.is_parameter { Kind::Parameter } else { Kind::Variable };
        symbol.map_or(Site::local(self.document.file, span(&local.range), kind), |symbol| self.document.site(&symbol))
    }

    fn inherited(&self, parents: &Parents, name: &str) -> Option<Site> {
        let parents = self.names().parents(parents).iter().take(MAX_PARENTS_TRIED).rev();
        parents.flat_map(|&parent| self.resolve_at(parent, 0)).find_map(|parent| self.lookup.field(parent, name))
    }

    /// Only a name that no def spells is worth an evaluation.
    pub(super) fn global_value(&self, name: &str, is_pasted: bool) -> Resolution {
        let mut sites = self.lookup.global(self.document.file, name, Want::Value);
        if is_pasted {
            sites.retain(|&site| self.session.symbol(site).is_some_and(|(_, symbol)| symbol.kind == Kind::Variable));
        }
        if !sites.is_empty() || is_pasted {
            return Resolution::one_of(sites);
        }
        if matches!(name, "NAME" | "true" | "false") {
            return Resolution::new(Vec::new(), Certainty::OneOf);
        }
        let roots: Vec<_> =
            home_roots(self.session, self.document.file).iter().map(|&it| root(self.session, it)).collect();
        resolution_of(self.session, &roots, |root| root.record(name).into_iter().collect())
    }

    /// It stands for every record that is made there.
    fn computed_name(&self, name: Span) -> Site {
        let made = MadeName { name: name.of(self.text()).to_owned(), kind: Kind::Record, scope: String::new() };
        self.session.made(self.document.file, name.start, made)
    }

    fn parameter(&self, template: u32, name: &str) -> Option<Site> {
        let (document, template) = self.session.symbol(*self.resolve_at(template, 0).first()?)?;
        let (text, header) = (self.session.text(document), template.signature);
        let parameter = Names::read(text).parameter(text, header.start..header.end, name)?.range.clone();
        Some(Site::local(document.file, span(&parameter), Kind::Parameter))
    }

    /// The classes or def in which to look for the fields of the name at `offset`.
    fn holders(&self, offset: u32, steps: usize) -> Vec<Site> {
        let Some(steps) = steps.checked_sub(1) else { return Vec::new() };
        let sites = self.resolve_at(offset, steps);
        let Some(&site) = sites.first() else { return sites };
        let in_this_file = (site.file == self.document.file).then(|| self.names().at(site.offset)).flatten();
        if let Some(NameMention { meaning: Meaning::Local(local), .. }) = in_this_file {
            return local.typed_like.map(|like| self.holders(like, steps)).unwrap_or_default();
        }
        let class = |name| self.lookup.global(site.file, name, Want::Class);
        match (site.what, self.session.symbol(site)) {
            (What::Made(_), _) => {
                let records = made_at(self.session, site);
                records.iter().take(1).flat_map(|made| made.entry.classes()).flat_map(class).collect()
            }
            (_, Some((document, symbol))) if !symbol.declared_type.is_empty() => {
                let written = symbol.declared_type.of(self.session.text(document));
                class(base_name(written.rsplit('<').next().unwrap_or(written)))
            }
            _ => sites,
        }
    }
}

pub(super) fn span(range: &Range<u32>) -> Span {
    Span::new(range.start, range.end)
}
