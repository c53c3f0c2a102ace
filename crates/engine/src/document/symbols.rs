//! What a file defines and declares, as a reader's table of contents.

use symtrail_outline::{Role, Symbol, scope_separator};
use symtrail_protocol::OutlineRow;

use super::ViewedFile;
use crate::error::Result;

impl ViewedFile<'_> {
    /// The first `most`, in the order of the text.
    pub fn outline_rows(&self, most: usize) -> Result<Vec<OutlineRow>> {
        let mut symbols: Vec<Symbol> = self.outline.symbols().filter(Symbol::is_named).take(most).collect();
        if symbols.is_empty() {
            return Ok(Vec::new());
        }
        symbols.sort_by_key(|symbol| symbol.line);
        let line_ends: Vec<u32> = memchr::memchr_iter(b'\n', self.text()?.as_bytes()).map(|at| at as u32).collect();
        let row = |symbol: &Symbol| OutlineRow {
            name: match symbol.qualifier {
                "" => symbol.name.to_owned(),
                qualifier => [qualifier, scope_separator(self.language), symbol.name].concat(),
            },
            kind: symbol.kind,
            is_definition: symbol.role == Role::Definition,
            depth: self.outline.ancestors(symbol).filter(Symbol::is_named).count(),
            line: symbol.line,
            last_line: symbol.line.max(line_ends.partition_point(|end| end + 1 < symbol.extent.end) as u32 + 1),
        };
        Ok(symbols.iter().map(row).collect())
    }
}
