//! Macros that define names, which a reader without a preprocessor has to be told about.

use std::collections::HashMap;

use symtrail_lang::MacroRow;

/// The built-in rows, and any that a user adds. Outlines depend on it, so a change calls for making them again.
#[derive(Clone, Debug)]
pub struct MacroTable {
    exact: HashMap<String, MacroRow>,
    /// Longest first, so that the most specific one matches.
    by_prefix: Vec<MacroRow>,
}

/// A new row replaces one for the same macro.
impl Extend<MacroRow> for MacroTable {
    fn extend<Rows: IntoIterator<Item = MacroRow>>(&mut self, rows: Rows) {
        for row in rows {
            if row.pattern.ends_with('*') {
                self.by_prefix.insert(0, row);
            } else {
                self.exact.insert(row.pattern.clone(), row);
            }
        }
        self.by_prefix.sort_by_key(|row| std::cmp::Reverse(row.pattern.len()));
    }
}

impl MacroTable {
    /// A table without rows. The front ends supply the built-in ones.
    pub fn empty() -> Self {
        MacroTable { exact: HashMap::new(), by_prefix: Vec::new() }
    }

    /// The row for a macro.
    #[inline]
    pub fn row(&self, name: &str) -> Option<&MacroRow> {
        let matches = |row: &&MacroRow| name.starts_with(&row.pattern[..row.pattern.len() - 1]);
        self.exact.get(name).or_else(|| self.by_prefix.iter().find(matches))
    }
}
