//! Tells whether the units of a table are still up to date.
//!
//! A query checks only the units behind the files that it touches. That costs one `stat` for each file that they read,
//! and one for each folder in which they looked for a header. A file is read only if its stamp has changed.

use std::ffi::OsString;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use symtrail_platform::Metadata;

use super::dependencies::{Expected, InputNumber, InputRecord, UnitNumber, UnitRecord};
use super::{FactTable, FileRecord, INPUTS_PER_PAGE, RecordKey, UNITS_PER_PAGE};

/// Checks the units of one table, and remembers the outcomes. It is meant to last for one question.
#[derive(Default)]
pub struct FreshnessCheck {
    /// The keys of the database's present commands, if the database has changed since the table was made.
    commands: Option<HashSet<[u8; 32]>>,
    unit_pages: HashMap<u32, Rc<Vec<UnitRecord>>>,
    input_pages: HashMap<u32, Vec<InputRecord>>,
    units: HashMap<UnitNumber, bool>,
    inputs: HashMap<InputNumber, bool>,
    stamps: Stamps,
    /// The units that are not known to be outdated are up to date.
    is_settled: bool,
}

/// Asks the disk once for each path's stamp.
#[derive(Default)]
struct Stamps(HashMap<OsString, Option<u64>>);

impl Stamps {
    fn vouch_for(&mut self, input: &InputRecord) -> bool {
        let path = input.stamped_path();
        let now = self.0.entry(path.into()).or_insert_with(|| Some(Metadata::of(path).ok()?.stamp().0));
        *now == Some(input.stamp)
    }
}

impl FreshnessCheck {
    /// `commands` are the keys of the units that the compilation database has now, or `None` if it has not changed.
    pub fn new(commands: Option<Vec<[u8; 32]>>) -> FreshnessCheck {
        FreshnessCheck { commands: commands.map(HashSet::from_iter), ..FreshnessCheck::default() }
    }

    /// For a table away from its files. `outdated` is what [`FreshnessCheck::outdated_units`] gave beside them.
    pub fn settled(outdated: &[UnitNumber]) -> FreshnessCheck {
        let units = outdated.iter().map(|unit| (*unit, false)).collect();
        FreshnessCheck { units, is_settled: true, ..FreshnessCheck::default() }
    }

    /// Checks every unit, and gives those that are not up to date.
    pub fn outdated_units(&mut self, table: &FactTable) -> Vec<UnitNumber> {
        (0..).zip(table.units()).map(|(unit, _)| unit).filter(|unit| !self.is_unit_current(table, *unit)).collect()
    }

    /// Whether each way in which the file was read still has a unit that is up to date.
    pub fn is_file_current(&mut self, table: &FactTable, file: &FileRecord) -> bool {
        file.readers.iter().all(|units| units.iter().any(|&unit| self.is_unit_current(table, unit)))
    }

    /// Whether the unit's command and inputs are unchanged, and those of every unit that it imports.
    pub fn is_unit_current(&mut self, table: &FactTable, unit: UnitNumber) -> bool {
        let mut importers: HashMap<UnitNumber, Option<UnitNumber>> = HashMap::from_iter([(unit, None)]);
        let mut pending = vec![unit];
        while let Some(number) = pending.pop() {
            let imports = match self.units.get(&number) {
                Some(&is_current) => is_current.then(Vec::new),
                None if self.is_settled => Some(Vec::new()),
                None => self.imports_if_unchanged(table, number),
            };
            let Some(imports) = imports else {
                self.units.extend(std::iter::successors(Some(number), |it| importers[it]).map(|it| (it, false)));
                return false;
            };
            for import in imports {
                importers.entry(import).or_insert_with(|| {
                    pending.push(import);
                    Some(number)
                });
            }
        }
        self.units.extend(importers.into_keys().map(|number| (number, true)));
        true
    }

    fn imports_if_unchanged(&mut self, table: &FactTable, number: UnitNumber) -> Option<Vec<UnitNumber>> {
        let page = number / UNITS_PER_PAGE;
        let read = || Rc::new(table.get(RecordKey::Units(page)).unwrap_or_default());
        let page = self.unit_pages.entry(page).or_insert_with(read).clone();
        let unit = page.get((number % UNITS_PER_PAGE) as usize)?;
        let has_same_command = self.commands.as_ref().zip(unit.command).is_none_or(|(now, key)| now.contains(&key));
        // One changed header is usually behind many units, so the inputs that are already known come first.
        let is_unchanged = has_same_command
            && unit.inputs.iter().all(|input| self.inputs.get(input) != Some(&false))
            && unit.inputs.iter().all(|&input| self.is_input_unchanged(table, input));
        is_unchanged.then(|| unit.imports.clone())
    }

    fn is_input_unchanged(&mut self, table: &FactTable, number: InputNumber) -> bool {
        *self.inputs.entry(number).or_insert_with(|| {
            let page = number / INPUTS_PER_PAGE;
            let page =
                self.input_pages.entry(page).or_insert_with(|| table.get(RecordKey::Inputs(page)).unwrap_or_default());
            let input = page.get((number % INPUTS_PER_PAGE) as usize);
            input.is_some_and(|input| self.stamps.vouch_for(input) || input.is_as_expected())
        })
    }
}

impl FactTable<'_> {
    /// Whether a table that is made again would record the same inputs. A file that was only touched counts as a
    /// difference, since every query would have to read it. A folder's stamp changes too often for that.
    pub fn has_current_inputs(&self) -> bool {
        let mut stamps = Stamps::default();
        let mut inputs = (0..).map_while(|page| self.get::<Vec<InputRecord>>(RecordKey::Inputs(page))).flatten();
        inputs.all(|input| match input.expected {
            Expected::Outdated => true,
            Expected::Content(Some(_)) => stamps.vouch_for(&input),
            _ => stamps.vouch_for(&input) || input.is_as_expected(),
        })
    }
}
