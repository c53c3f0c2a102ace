//! Finds names in the bodies of macros.
//!
//! Libclang tells where an expression's name is spelled. A type or namespace that comes from a macro's body it places
//! at the macro's use, and a macro in a macro's body it does not report at all.

use clang_sys::CXCursor_MacroExpansion;
use foldhash::{HashMap, HashSet};

use super::api::{ClangLocation, ClangPlace, Cursor, TranslationUnit};

#[derive(Default)]
struct Body {
    names: Vec<(String, ClangLocation)>,
    macro_uses: Vec<Cursor>,
}

/// Reads each body once.
pub struct MacroBodies<'a> {
    unit: &'a TranslationUnit,
    by_address: HashMap<usize, Body>,
}

impl<'a> MacroBodies<'a> {
    pub fn new(unit: &'a TranslationUnit) -> Self {
        MacroBodies { unit, by_address: HashMap::default() }
    }

    pub fn macros_used_in(&mut self, definition: Cursor) -> &[Cursor] {
        &self.body(definition).macro_uses
    }

    /// Where the name stands in the macro's body, or in those of the macros that it uses.
    pub fn places_of(&mut self, name: &str, definition: Cursor) -> Vec<ClangPlace> {
        let (mut places, mut pending, mut seen) = (Vec::new(), vec![definition], HashSet::default());
        while let Some(definition) = pending.pop() {
            if seen.insert(definition.address()) {
                let body = self.body(definition);
                places.extend(body.names.iter().filter(|it| it.0 == name).filter_map(|it| it.1.spelled()));
                pending.extend(body.macro_uses.iter().filter_map(|cursor| cursor.referenced()));
            }
        }
        places
    }

    fn body(&mut self, definition: Cursor) -> &Body {
        self.by_address.entry(definition.address()).or_insert_with(|| {
            let names: Vec<_> = self.unit.identifiers_in(definition).into_iter().skip(1).collect();
            let cursors = names.iter().map(|&(_, location)| self.unit.cursor_at(location));
            Body { macro_uses: cursors.filter(|cursor| cursor.kind() == CXCursor_MacroExpansion).collect(), names }
        })
    }
}
