//! Ordered sets of registers, which are written as dags: `(decimate (sequence "R%u", 0, 31), 2)`.
//!
//! A `RegisterTuples` zips several such sets, and names each new register by joining its parts with `_`.

use foldhash::{HashMap, HashSet};

use crate::eval::{Evaluator, Record, Value};

/// Registers by name, since a tuple has no record.
type Set<'a> = Vec<&'a str>;

#[derive(Default)]
pub(super) struct RegisterSets<'a> {
    members: HashMap<*const Record<'a>, &'a [&'a str]>,
}

impl<'a> RegisterSets<'a> {
    /// What a record stands for in a set: the members of a class, a series of tuples, or itself.
    pub fn members(&mut self, evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> Option<&'a [&'a str]> {
        let address = std::ptr::from_ref(record);
        if let Some(known) = self.members.get(&address) {
            return Some(known);
        }
        // A set that names itself finds nothing there.
        self.members.insert(address, &[]);
        let members = if evaluator.is_a(record, "RegisterTuples") {
            self.tuples(evaluator, record)?
        } else if evaluator.is_a(record, "RegisterClass") {
            let list = evaluator.field(record, "MemberList");
            self.set(evaluator, list)?
        } else {
            vec![record.name]
        };
        let members = &*evaluator.arena.alloc_slice_copy(&members);
        self.members.insert(address, members);
        Some(members)
    }

    fn tuples(&mut self, evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> Option<Set<'a>> {
        let columns = evaluator.field(record, "SubRegs").list()?;
        let columns = self.sets(evaluator, columns.iter().copied())?;
        let rows = 0..columns.iter().map(Vec::len).min()?;
        rows.map(|row| evaluator.join(&columns.iter().map(|column| column[row]).collect::<Vec<_>>(), "_")).collect()
    }

    fn sets(&mut self, evaluator: &mut Evaluator<'a>, values: impl Iterator<Item = Value<'a>>) -> Option<Vec<Set<'a>>> {
        values.map(|value| self.set(evaluator, value)).collect()
    }

    fn set(&mut self, evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<Set<'a>> {
        let mut set = evaluator.deeper(|evaluator| match value {
            Value::Record(record) => Some(self.members(evaluator, record)?.to_vec()),
            Value::List(items) => Some(self.sets(evaluator, items.iter().copied())?.concat()),
            _ => {
                let ((operator, _), arguments) = value.dag()?;
                let arguments: Vec<Value> = arguments.iter().map(|&(argument, _)| argument).collect();
                self.apply(evaluator, operator.record()?.name, &arguments)
            }
        })?;
        evaluator.spend(set.len())?;
        let mut seen = HashSet::default();
        set.retain(|&register| seen.insert(register));
        Some(set)
    }

    fn apply(&mut self, evaluator: &mut Evaluator<'a>, operator: &str, arguments: &[Value<'a>]) -> Option<Set<'a>> {
        match (operator, arguments) {
            ("sequence", &[Value::String(format), first, last, ref step @ ..]) => {
                let step = step.first().map_or(Some(1), |step| step.integer())?;
                self.sequence(evaluator, format, first.integer()?, last.integer()?, step)
            }
            ("shl" | "trunc" | "rotl" | "rotr" | "decimate", &[set, count]) => {
                Some(rearranged(operator, self.set(evaluator, set)?, count.integer()?))
            }
            _ => combined(operator, &self.sets(evaluator, arguments.iter().copied())?),
        }
    }

    fn sequence(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        format: &str,
        from: i64,
        to: i64,
        step: i64,
    ) -> Option<Set<'a>> {
        let (before, after) = format.split_once("%u").or_else(|| format.split_once("%d"))?;
        let step = if from <= to { step.checked_abs()? } else { -step.checked_abs()? };
        let mut set = Vec::new();
        for count in 0..=to.checked_sub(from)?.checked_div(step)? {
            let record = evaluator.record_named(&format!("{before}{}{after}", from + count * step))?;
            let members = self.members(evaluator, record)?;
            evaluator.spend(1 + members.len())?;
            set.extend(members);
        }
        Some(set)
    }
}

fn rearranged<'a>(operator: &str, mut set: Set<'a>, count: i64) -> Set<'a> {
    let within = usize::try_from(count).unwrap_or(0).min(set.len());
    let turn = count.rem_euclid(set.len().max(1) as i64) as usize;
    match operator {
        "shl" => _ = set.drain(..within),
        "trunc" => set.truncate(within),
        "rotl" => set.rotate_left(turn),
        "rotr" => set.rotate_right(turn),
        _ => set = set.into_iter().step_by(within.max(1)).collect(),
    }
    set
}

fn combined<'a>(operator: &str, sets: &[Set<'a>]) -> Option<Set<'a>> {
    match operator {
        "add" => Some(sets.concat()),
        "interleave" => {
            let mut ranked: Vec<_> = sets.iter().flat_map(|set| set.iter().copied().enumerate()).collect();
            ranked.sort_by_key(|&(rank, _)| rank);
            Some(ranked.into_iter().map(|(_, register)| register).collect())
        }
        "sub" | "and" => {
            let (first, others) = sets.split_first()?;
            let others: HashSet<&str> = others.iter().flatten().copied().collect();
            Some(first.iter().copied().filter(|register| others.contains(register) == (operator == "and")).collect())
        }
        _ => None,
    }
}
