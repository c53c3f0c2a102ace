//! A record's card.

pub use symtrail_tablegen::Field;

use super::made_at;
use crate::definitions::{describe, meaning};
use crate::session::Session;
use crate::{Occurrence, Precision, Target};

/// An evaluated TableGen record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub name: String,
    /// Nearest first.
    pub superclasses: Vec<String>,
    /// Its own first, and then those of each superclass.
    pub fields: Vec<Field>,
    /// Its outermost defm first, and its def last.
    pub chain: Vec<Occurrence>,
    /// The other records that the target stands for, when it is a defm or a def in a loop or multiclass.
    pub siblings: Vec<String>,
    /// What the reader should know before trusting it, in words.
    pub notes: Vec<String>,
}

pub(crate) fn record(session: &Session, target: Target) -> Option<Record> {
    let sites = meaning(session, target).sites;
    let records = sites.into_iter().map(|site| made_at(session, site)).find(|records| !records.is_empty())?;
    let (made, others) = records.split_first()?;
    // A register tuple has no fields of its own, so it shows those of the def that makes the series.
    let place = *made.entry.chain().last()?;
    let series = || made.root.catalog.made_at(place).into_iter().find(|it| it.category != made.entry.category);
    let card = made.root.card(session, made.entry.name).or_else(|| made.root.card(session, series()?.name))?;
    let mut notes = made.root.notes();
    notes.extend(card.limit_met.map(|limit| format!("Some fields met the limit on {}.", limit.word())));
    Some(Record {
        name: made.entry.name.to_owned(),
        superclasses: card.superclasses,
        fields: card.fields,
        chain: made.sites(session).into_iter().map(|site| describe(session, site, Precision::Scope)).collect(),
        siblings: others.iter().map(|other| other.entry.name.to_owned()).collect(),
        notes,
    })
}
