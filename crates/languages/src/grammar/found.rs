//! What a lookup is given, and what it gives back.

use symtrail_frontend::{Certainty, FileId, Resolution, Site};

/// Where a name is looked up from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub file: FileId,
    pub offset: u32,
    /// Seeing locals takes a parse of the file, which a type in another file's signature can do without.
    pub sees_locals: bool,
}

/// A name, and what its use says about its meaning.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sought<'n> {
    pub name: &'n str,
    pub usage: Usage,
    /// The `$` or `@` before it.
    pub sigil: Option<u8>,
    /// The `?` or `!` after it.
    pub suffix: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Usage {
    #[default]
    Any,
    Value,
    /// With the number of arguments, if that is evident.
    Call(Option<usize>),
    /// A type, or the scope before a name.
    Type,
}

impl<'n> Sought<'n> {
    pub fn new(name: &'n str, usage: Usage) -> Self {
        Sought { name, usage, ..Sought::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Entity {
    /// A symbol, a local, or a file as a module.
    Site(Site),
    /// A module that spans files: a dotted name, or in Go a folder. It may turn out to hold nothing.
    Package(String),
    /// Something that is known not to be in the project.
    Outside,
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// Best first. With none, nothing is known.
    pub entities: Vec<Entity>,
    pub certainty: Certainty,
    /// A base that could not be searched, and might have changed the answer.
    pub missing_base: Option<String>,
}

impl Default for Found {
    fn default() -> Self {
        Found { entities: Vec::new(), certainty: Certainty::Guess, missing_base: None }
    }
}

impl From<Entity> for Found {
    fn from(entity: Entity) -> Self {
        Found { entities: vec![entity], certainty: Certainty::Settled, missing_base: None }
    }
}

impl From<Site> for Found {
    fn from(site: Site) -> Self {
        Entity::Site(site).into()
    }
}

/// The files that an import leads to. A settled answer without any means a library.
impl From<Resolution> for Found {
    fn from(files: Resolution) -> Self {
        let is_sure = files.certainty == Certainty::Settled;
        if is_sure && files.sites.is_empty() {
            Entity::Outside.into()
        } else {
            Found::one_of(files.sites).sure_if(is_sure)
        }
    }
}

impl Found {
    pub fn one_of(sites: impl IntoIterator<Item = Site>) -> Found {
        let entities: Vec<Entity> = sites.into_iter().map(Entity::Site).collect();
        let certainty = match entities.len() {
            0 => Certainty::Guess,
            1 => Certainty::Settled,
            _ => Certainty::OneOf,
        };
        Found { entities, certainty, missing_base: None }
    }

    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    pub fn is_settled(&self) -> bool {
        self.certainty == Certainty::Settled
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.entities.iter().filter_map(|entity| if let Entity::Site(site) = entity { Some(*site) } else { None })
    }

    /// This, or if it is empty, the next place to look.
    pub fn or(self, next: impl FnOnce() -> Found) -> Found {
        if !self.is_empty() {
            return self;
        }
        let next = next();
        if next.is_empty() && next.missing_base.is_none() { self } else { next }
    }

    /// Makes it a guess, if what it rests on is not certain.
    pub fn sure_if(mut self, is_sure: bool) -> Found {
        if !is_sure {
            self.certainty = Certainty::Guess;
        }
        self
    }

    /// Goes on from the best entity.
    pub fn then(self, next: impl FnOnce(&Entity) -> Found) -> Found {
        self.entities.first().map(|best| next(best).sure_if(self.is_settled())).unwrap_or_default()
    }
}
