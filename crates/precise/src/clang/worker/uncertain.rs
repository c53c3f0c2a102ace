//! Finds the code that libclang may have preprocessed differently from the build's own compiler.
//!
//! A unit's [`Uncertainty`] names the macros that may differ. An `#if` that tests one is uncertain in all its arms. So
//! are the macros that those arms define and the files that only they include, which makes further conditions
//! uncertain. Uncertain code gets no facts, so the resolver answers for it.

use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::api::{ClangFile, ClangPlace};
use super::conditions::{Conditions, INDIRECT_HAS_INCLUDE, MacroUse};
use crate::GlobalId;
use crate::clang::directives::first_name;
use crate::clang::flag_tables::lists;
use crate::clang::flags::{Flags, Uncertainty};

/// Every version of clang defines these, with its own values.
const CLANG_VERSION: &str = "__clang_major__ __clang_minor__ __clang_patchlevel__";

/// Clang defines these, and GCC does not, or only some versions of it do.
const CLANG_ONLY: &str = "__clang* __llvm__ __has_feature __has_extension __has_warning __is_identifier";

/// Both compilers define these, with different values.
const VALUE_DIFFERS_IN_GCC: &str = "__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __GNUG__ __GNUC_PREREQ \
    __GXX_ABI_VERSION _OPENMP __has_builtin __has_attribute __has_c_attribute __has_cpp_attribute";

/// No flag or target changes these while C or C++ is compiled with a given standard.
const ALWAYS_CERTAIN: &str = "__cplusplus __STDC__ __STDC_VERSION__ __OBJC__ __ASSEMBLER__ __ASSEMBLY__ __CHECKER__";

/// These depend on the target, though their names are not reserved for the compiler.
const TARGET_MACROS: &str = "linux unix i386 mips sparc AVR MSP430 WIN32 WIN64";

/// A file of the unit.
pub struct ScannedFile {
    pub conditions: Rc<Conditions>,
    /// The places of the `#include` lines that lead to it.
    pub included_at: Vec<ClangPlace>,
}

/// The macros and symbols of one unit that may differ from the build's.
#[derive(Clone, Default)]
pub struct UncertainNames {
    /// The symbols whose type may differ.
    pub symbols: HashSet<GlobalId>,
    level: Uncertainty,
    /// Those that the command defines or undefines, which are therefore known.
    set_by_command: HashSet<String>,
    /// Those that uncertain code defines or undefines.
    redefined: HashSet<String>,
    /// Those whose body uses an uncertain macro.
    with_uncertain_value: HashSet<String>,
}

impl UncertainNames {
    /// Starts from what the flags leave uncertain.
    pub fn new(flags: &Flags) -> UncertainNames {
        let set_by_command = flags.values_of(&["-D", "-U"]).map(|value| first_name(value).to_owned()).collect();
        UncertainNames { level: flags.uncertainty, set_by_command, ..UncertainNames::default() }
    }

    /// For a unit with a missing header, which could have defined anything.
    pub fn include_all_macros(&mut self) {
        self.level = Uncertainty::AllMacros;
    }

    /// Whether headers outside the project must be scanned too. They test the compiler's identity only to offer the
    /// same interface on each compiler, but what they define does depend on the target.
    pub fn needs_system_headers(&self) -> bool {
        self.level >= Uncertainty::PredefinedMacros
    }

    /// Whether the name may be another macro, or none, for the build's compiler.
    pub fn may_be_redefined(&self, name: &str) -> bool {
        self.redefined.contains(name)
    }

    /// Follows the uncertainty through the files until it spreads no further. Returns the uncertain offsets of each
    /// file that has any, in order and without overlaps.
    pub fn spread(&mut self, files: &HashMap<ClangFile, ScannedFile>) -> HashMap<ClangFile, Vec<Range<u32>>> {
        let mut ranges: HashMap<ClangFile, Vec<Range<u32>>> = HashMap::default();
        let mut has_spread = true;
        while std::mem::take(&mut has_spread) {
            for (&file, scanned) in files {
                let uncertain = self.uncertain_ranges(scanned, &ranges);
                for definition in &scanned.conditions.definitions {
                    if covers(&uncertain, definition.offset) {
                        has_spread |= self.redefined.insert(definition.name.clone());
                    } else if definition.uses.iter().any(|it| self.is_uncertain(it)) {
                        has_spread |= self.with_uncertain_value.insert(definition.name.clone());
                    }
                }
                if !uncertain.is_empty() && ranges.get(&file) != Some(&uncertain) {
                    ranges.insert(file, uncertain);
                    has_spread = true;
                }
            }
        }
        ranges
    }

    fn uncertain_ranges(&self, file: &ScannedFile, known: &HashMap<ClangFile, Vec<Range<u32>>>) -> Vec<Range<u32>> {
        let is_uncertain = |(includer, offset): &ClangPlace| known.get(includer).is_some_and(|it| covers(it, *offset));
        if !file.included_at.is_empty() && file.included_at.iter().all(is_uncertain) {
            return Vec::from_iter(Some(0..u32::MAX));
        }
        let uncertain = file.conditions.conditionals.iter().filter(|it| it.uses.iter().any(|it| self.is_uncertain(it)));
        let mut ranges: Vec<_> = uncertain.map(|conditional| conditional.extent.clone()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|inner, outer| inner.start < outer.end);
        ranges
    }

    fn is_uncertain(&self, MacroUse { name, reads_value }: &MacroUse) -> bool {
        if self.redefined.contains(name) || (*reads_value && self.with_uncertain_value.contains(name)) {
            return true;
        }
        let is_reserved = matches!(name.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]);
        let may_differ = match self.level {
            Uncertainty::AllMacros => *reads_value || !lists(ALWAYS_CERTAIN, name),
            Uncertainty::PredefinedMacros if is_reserved => !lists(ALWAYS_CERTAIN, name),
            Uncertainty::PredefinedMacros => lists(TARGET_MACROS, name),
            _ if !is_reserved => false,
            Uncertainty::CompilerIdentity => {
                lists(CLANG_ONLY, name) || (*reads_value && lists(VALUE_DIFFERS_IN_GCC, name))
            }
            Uncertainty::ClangVersion => *reads_value && lists(CLANG_VERSION, name),
        };
        name == INDIRECT_HAS_INCLUDE || (may_differ && !self.set_by_command.contains(name))
    }
}

/// The ranges are in order and do not overlap.
pub fn covers(ranges: &[Range<u32>], offset: u32) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).is_some_and(|range| range.start <= offset)
}
