//! Everything about one record.

use crate::eval::evaluate;
use crate::{Catalog, Category, Limit, Limits, Sources};

/// The classes and evaluated fields of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    /// Every class that it derives from, nearest first.
    pub superclasses: Vec<String>,
    /// Its own fields first, and then those of each superclass.
    pub fields: Vec<CardField>,
    /// The limit that cut the evaluation short, if one did.
    pub limit_met: Option<Limit>,
}

/// One evaluated field of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardField {
    /// The field's name.
    pub name: String,
    /// As declared: `bits<32>`, `list<Register>`.
    pub type_name: String,
    /// As TableGen writes values, with bits as `0b01??`. What could not be worked out is `<unknown>`, and a value of
    /// over 2,000 bytes ends in `…`.
    pub value: String,
}

impl Card {
    /// Evaluates the record called `name`, if `root` makes one. This runs `root` again, since a catalog keeps no
    /// fields.
    pub fn evaluate(sources: &dyn Sources, root: &[u8], name: &str, limits: Limits) -> Option<Card> {
        evaluate(sources, root, limits, |evaluator| {
            let record = evaluator.record_named(name)?;
            let (classes, fields) = evaluator.members(record);
            let fields = fields.into_iter().map(|(name, declared)| CardField {
                name: name.to_owned(),
                type_name: declared.written.text.to_owned(),
                value: evaluator.field(record, name).shown(),
            });
            let (superclasses, fields) = (classes.into_iter().map(str::to_owned).collect(), fields.collect());
            Some(Card { superclasses, fields, limit_met: evaluator.budget.met })
        })?
    }
}

/// The names of the instructions in the `catalog` of `root` that have the bit `field` set.
pub fn instructions_with_bit(
    sources: &dyn Sources,
    root: &[u8],
    catalog: &Catalog,
    field: &'static str,
) -> Vec<String> {
    let instructions = catalog.records().filter(|entry| entry.category == Category::Instruction);
    let mut names: Vec<String> = instructions.map(|entry| entry.name.to_owned()).collect();
    let kept = evaluate(sources, root, Limits::default(), |evaluator| {
        names.retain(|name| evaluator.record_named(name).is_some_and(|it| evaluator.field(it, field).shown() == "1"));
        names
    });
    kept.unwrap_or_default()
}
