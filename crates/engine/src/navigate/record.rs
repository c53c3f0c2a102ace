//! The card of a TableGen record.

use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Occurrence, OccurrenceRow, Target};
use crate::{Result, View};

#[derive(Clone, Debug)]
pub struct RecordCard {
    pub name: String,
    /// Nearest first.
    pub superclasses: Vec<String>,
    pub fields: Vec<RecordField>,
    /// Its outermost `defm` first, and its `def` last.
    pub chain: Vec<Occurrence>,
    /// The other records that the target stands for, such as the rest of a `defm`'s.
    pub siblings: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RecordField {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub value: String,
}

#[derive(Serialize, ToSchema)]
pub struct RecordRow<'a> {
    name: &'a str,
    superclasses: &'a [String],
    fields: &'a [RecordField],
    chain: Vec<OccurrenceRow<'a>>,
    siblings: &'a [String],
    notes: &'a [String],
}

impl RecordCard {
    pub fn row(&self) -> RecordRow<'_> {
        let RecordCard { name, superclasses, fields, chain, siblings, notes } = self;
        RecordRow { name, superclasses, fields, chain: chain.iter().map(Occurrence::row).collect(), siblings, notes }
    }
}

impl View {
    /// The record that the target names in the first project that has one, and what was not searched.
    pub fn record(
        &self,
        target: &Target,
        projects: &[String],
        time_limit: Duration,
    ) -> Result<(Option<RecordCard>, Vec<String>)> {
        let (mut card, mut is_late, mut cut_short) = (None, false, Vec::new());
        let mut incomplete = self.ask_each(target, projects, time_limit, |asking| {
            let Some(record) = card.is_none().then(|| asking.resolver.record(asking.target)).flatten() else {
                is_late |= asking.resolver.is_out_of_time();
                cut_short.extend(asking.resolver.evaluations_cut_short());
                return Ok(());
            };
            let fields = record.fields.into_iter().map(|field| RecordField {
                name: field.name,
                type_name: field.type_name,
                value: field.value,
            });
            card = Some(RecordCard {
                name: record.name,
                superclasses: record.superclasses,
                fields: fields.collect(),
                chain: self.occurrences(asking.project, record.chain)?,
                siblings: record.siblings,
                notes: record.notes,
            });
            Ok(())
        })?;
        if is_late && card.is_none() {
            incomplete.push("time ran out before the records were evaluated".to_owned());
        }
        incomplete.extend(cut_short);
        Ok((card, incomplete))
    }
}
