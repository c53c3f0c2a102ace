//! The card of a TableGen record.

use symtrail_protocol::{RecordCard, RecordField, Target, Warning};

use crate::error::Result;
use crate::view::View;

impl View {
    /// The record that the target names in the first project that has one, and what was not searched.
    pub fn record(&self, target: &Target, projects: &[String]) -> Result<(Option<RecordCard>, Vec<Warning>)> {
        let (mut card, mut is_late, mut cut_short) = (None, false, Vec::new());
        let mut incomplete = self.ask_each(target, projects, |asking| {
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
                notes: record.notes.into_iter().map(Warning::Remark).collect(),
            });
            Ok(())
        })?;
        if is_late && card.is_none() {
            incomplete.push(Warning::EvaluationTimedOut);
        }
        incomplete.extend(cut_short.into_iter().map(Warning::Remark));
        Ok((card, incomplete))
    }
}
