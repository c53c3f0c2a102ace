//! A record's card.

use symtrail_frontend::{EvaluatedField, EvaluatedRecord, Precision, Session, Site, describe};

use super::made_at;

pub(crate) fn record(session: &Session, sites: &[Site]) -> Option<EvaluatedRecord> {
    let records = sites.iter().map(|&site| made_at(session, site)).find(|records| !records.is_empty())?;
    let (made, others) = records.split_first()?;
    // A register tuple has no fields of its own, so it shows those of the def that makes the series.
    let place = *made.entry.chain().last()?;
    let series = || made.root.catalog.made_at(place).into_iter().find(|it| it.category != made.entry.category);
    let card = made.root.card(session, made.entry.name).or_else(|| made.root.card(session, series()?.name))?;
    let mut notes = made.root.notes();
    notes.extend(card.limit_met.map(|limit| format!("Some fields met the limit on {}.", limit.word())));
    Some(EvaluatedRecord {
        name: made.entry.name.to_owned(),
        superclasses: card.superclasses,
        fields: card
            .fields
            .into_iter()
            .map(|it| EvaluatedField { name: it.name, type_name: it.type_name, value: it.value })
            .collect(),
        chain: made.sites(session).into_iter().map(|site| describe(session, site, Precision::Scope)).collect(),
        siblings: others.iter().map(|other| other.entry.name.to_owned()).collect(),
        notes,
    })
}
