//! What a type inherits from, and where else it is added to.

use std::rc::Rc;

use symtrail_frontend::{FileId, Site, by_name};
use symtrail_lang::paths::folder;
use symtrail_outline::{Kind, Span, base_name, name_parts};

use super::{Engine, Entity, Found, Place};

/// No real class has so many.
const MAX_ANCESTORS: usize = 200;

/// A type and all its bases, in the order in which members are looked for.
pub(crate) type Lineage = Vec<Ancestor>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ancestor {
    Known { site: Site, is_sure: bool },
    Missing(String),
}

/// Bases that give a class no members worth doubting an answer for.
const EMPTY_BASES: [&str; 9] =
    ["object", "Object", "Any", "Generic", "Protocol", "ABC", "Serializable", "Send", "Sync"];

impl<'a> Engine<'a> {
    /// Whether it has members and bases.
    pub(crate) fn is_type(&self, site: Site) -> bool {
        self.symbol(site).is_some_and(|symbol| {
            symbol.kind.is_class_like()
                || symbol.kind == Kind::Enum
                || (symbol.kind == Kind::Module && self.dialect.modules_are_types)
        })
    }

    pub(crate) fn lineage(&self, class: Site) -> Rc<Lineage> {
        if let Some(lineage) = self.lineages.borrow().get(&class) {
            return lineage.clone();
        }
        let mut lineage = vec![Ancestor::Known { site: class, is_sure: true }];
        // A class that turns out to be its own base finds this, and stops.
        self.lineages.borrow_mut().insert(class, Rc::new(lineage.clone()));
        for part in self.parts(class) {
            for base in self.symbol(part).into_iter().flat_map(|part| part.bases()) {
                let inherited = self.inherited_through(part, base);
                // A base that two others share comes after both.
                lineage.retain(|ancestor| !inherited.contains(ancestor));
                lineage.extend(
                    inherited.into_iter().filter(|it| !matches!(it, Ancestor::Known { site, .. } if *site == class)),
                );
                lineage.truncate(MAX_ANCESTORS);
            }
        }
        let own = Ancestor::Known { site: class, is_sure: true };
        if lineage.first() != Some(&own) {
            lineage.insert(0, own);
        }
        let lineage = Rc::new(lineage);
        self.lineages.borrow_mut().insert(class, lineage.clone());
        lineage
    }

    fn inherited_through(&self, class: Site, base: &str) -> Lineage {
        let found = self.base_of(class, base);
        let lineage = found.sites().next().and_then(|site| self.step(|| Some(self.lineage(site))));
        let Some(lineage) = lineage else {
            let is_harmless = EMPTY_BASES.contains(&base_name(base)) || self.dialect.bases_never_hide;
            return if is_harmless { Vec::new() } else { vec![Ancestor::Missing(base.to_owned())] };
        };
        let through_link = |ancestor: &Ancestor| match *ancestor {
            Ancestor::Known { site, is_sure } => Ancestor::Known { site, is_sure: is_sure && found.is_settled() },
            _ => ancestor.clone(),
        };
        lineage.iter().map(through_link).collect()
    }

    /// What one of the bases of `class` refers to. It is looked up outside the class.
    pub(crate) fn base_of(&self, class: Site, base: &str) -> Found {
        let Some(symbol) = self.symbol(class) else { return Found::default() };
        let place = Place { file: class.file, offset: symbol.extent.start, sees_locals: false };
        if base.starts_with('\\') {
            return self.import_path(place, base);
        }
        let path = base.split(['<', '(', '[']).next().unwrap_or(base).trim_start_matches(['*', '&']).trim();
        let holders = self.document(class.file).outline.ancestors(&symbol).collect();
        let found = self.step(|| self.path_from(name_parts(path), |head| self.look_up_from(place, holders, head)));
        found.then(|entity| match *entity {
            Entity::Site(site) if site == class => Found::default(),
            Entity::Site(site) if !self.is_type(site) => self.value_of(entity).scope,
            _ => entity.clone().into(),
        })
    }

    /// The type that a Rust `impl` is for.
    pub(crate) fn extended_type(&self, extension: Site) -> Found {
        let written = self.symbol(extension).map_or(Span::default(), |symbol| symbol.declared_type);
        self.step(|| {
            let place = Place { file: extension.file, offset: written.start, sees_locals: false };
            self.written_type(place, written.of(self.text(extension.file))).scope
        })
    }

    /// A type, and the blocks elsewhere that add to it.
    fn parts(&self, class: Site) -> Vec<Site> {
        let mut parts = vec![class];
        if self.dialect.reopens_types || self.dialect.has_extension_blocks {
            parts.extend(self.namesakes(class).filter(|&other| other != class && self.adds_to(other, class)));
        }
        parts
    }

    /// Each definition of a type that is written in several pieces, the one in the file of its own name first.
    pub(crate) fn reopenings(&self, class: Site) -> Vec<Site> {
        let mut parts = if self.dialect.reopens_types { self.parts(class) } else { vec![class] };
        let name = self.symbol(class).map_or("", |class| class.name).to_lowercase();
        parts.sort_by_cached_key(|part| {
            let path = String::from_utf8_lossy(&self.document(part.file).path).to_lowercase().replace('_', "");
            (path.rsplit(['/', '.']).nth(1) != Some(&name), path, part.offset)
        });
        parts
    }

    /// Every symbol that is spelled like the one at `site`, in the files that could add to it.
    fn namesakes(&self, site: Site) -> impl Iterator<Item = Site> {
        let name = self.symbol(site).map_or("", |symbol| symbol.name);
        let files = by_name::files_naming(self.session, name).into_iter().filter(move |&it| self.may_add_to(it, site));
        files.map(|file| self.document(file)).flat_map(move |it| it.outline.named(name).map(|symbol| it.site(&symbol)))
    }

    /// A quick test that spares opening files which could not hold members of `class`.
    pub(crate) fn may_add_to(&self, file: FileId, class: Site) -> bool {
        let (project, home) = (self.session.project, self.document(class.file));
        by_name::can_refer(self.session, project.language(file), home.language)
            && (!self.dialect.packages_are_folders || folder(&project.path(file)) == folder(&home.path))
    }

    /// Whether `part`, which is spelled like `class`, is more of it.
    pub(crate) fn adds_to(&self, part: Site, class: Site) -> bool {
        let (Some(part_symbol), Some(symbol)) = (self.symbol(part), self.symbol(class)) else { return false };
        if part_symbol.kind == Kind::Extension {
            return self.extended_type(part).sites().any(|extended| extended == class);
        }
        let mark = self.dialect.reopening_mark;
        let is_open = || mark.is_empty() || symbol.signature.of(self.text(class.file)).contains(mark);
        self.dialect.reopens_types
            && part_symbol.kind == symbol.kind
            && self.document(part.file).outline.scope_parts(&part_symbol)
                == self.document(class.file).outline.scope_parts(&symbol)
            && is_open()
    }

    /// The fields of related classes that are one attribute with `field`, because each of them assigns it.
    pub(crate) fn same_field(&self, field: Site) -> Vec<Site> {
        let name = self.symbol(field).map_or("", |field| field.name);
        let first_definition = |field: Site| {
            let lineage = self.lineage(self.parent(field)?);
            let classes = lineage.iter().rev().filter_map(Ancestor::site);
            classes.flat_map(|class| self.own_members(class, name)).next()
        };
        let Some(first) = first_definition(field) else { return Vec::new() };
        let fields = self.namesakes(field).filter(|&it| self.symbol(it).is_some_and(|it| it.kind == Kind::Field));
        fields
            .take_while(|_| !self.session.is_out_of_time())
            .filter(|&it| first_definition(it) == Some(first))
            .collect()
    }
}

impl Ancestor {
    pub fn site(&self) -> Option<Site> {
        if let Ancestor::Known { site, .. } = *self { Some(site) } else { None }
    }
}
