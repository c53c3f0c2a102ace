//! A project's compiler facts, less those about files that have changed since.
//!
//! A changed header can also alter what a name means in a file that has not changed, as a new overload does. So a
//! symbol is withheld, in every file, while a changed header spells its name or used to declare it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use bstr::ByteSlice;
use symtrail_outline::{Key, Kind, Role, name_parts};
use symtrail_precise::table::{Entity, File, FileNumber, Headers, Place, Table};
use symtrail_precise::{RelationKind, SymbolId};
use symtrail_resolve::{FileId, Occurrence, Precision, Project};

use super::project::{IndexedProject, OUTSIDE};

/// For a name that more files may spell, only those that declare it are looked at, so that a question stays quick.
const MAX_MENTIONING_FILES: usize = 500;

pub struct CurrentFacts<'a> {
    project: &'a IndexedProject<'a>,
    table: Table<'a>,
    headers: Headers,
    files: Memo<FileNumber, Rc<(FileId, File)>>,
    numbers: Memo<FileId, FileNumber>,
    symbols: Memo<SymbolId, Symbol>,
    unsettled_names: RefCell<HashMap<String, bool>>,
}

type Memo<K, V> = RefCell<HashMap<K, Option<V>>>;

#[derive(Clone)]
pub struct Symbol {
    pub id: SymbolId,
    entity: Rc<Entity>,
}

impl std::ops::Deref for Symbol {
    type Target = Entity;

    fn deref(&self) -> &Entity {
        &self.entity
    }
}

impl Symbol {
    pub fn is_constructor(&self) -> bool {
        self.kind.is_callable() && name_parts(&self.scope).next_back() == Some(&self.name)
    }

    /// Whether no file with facts declares it.
    pub fn is_external(&self) -> bool {
        self.definitions.is_empty() && self.declarations.is_empty()
    }
}

impl<'a> CurrentFacts<'a> {
    pub fn of(project: &'a IndexedProject<'a>) -> Option<CurrentFacts<'a>> {
        let (files, numbers, symbols, unsettled_names) = Default::default();
        let table = project.facts()?;
        Some(CurrentFacts { project, headers: table.headers(), table, files, numbers, symbols, unsettled_names })
    }

    /// What the compiler says that the name there means.
    pub fn symbols_at(&self, file: FileId, offset: u32) -> Vec<Symbol> {
        let mentions = self.place(file, offset).map(|place| self.table.mentions_at(place)).unwrap_or_default();
        mentions.into_iter().filter_map(|mention| self.symbol(mention.symbol)).collect()
    }

    /// What `getOpcode` or `MachineInstr::getOpcode` stands for.
    pub fn symbols_named(&self, written: &str) -> Vec<Symbol> {
        let mut scopes: Vec<&str> = name_parts(written).collect();
        let name = scopes.pop().unwrap_or(written);
        let namesakes = self.table.symbols_named(name).into_iter().filter_map(|id| self.symbol(id));
        namesakes.filter(|it| it.name == name && name_parts(&it.scope).collect::<Vec<_>>().ends_with(&scopes)).collect()
    }

    /// The file that the line round `offset` includes.
    pub fn included_at(&self, file: FileId, offset: u32) -> Option<Occurrence> {
        let includer = self.file(self.place(file, offset)?.file)?;
        let (_, path) = includer.1.includes.iter().find(|(line, _)| line.contains(&offset))?;
        Some(Occurrence {
            file: self.project.file_at(path.as_bytes())?,
            offset: 0,
            name: path.rsplit('/').next()?.to_owned(),
            kind: Some(Kind::File),
            scope: String::new(),
            role: Role::Definition,
            precision: Precision::Compiler,
        })
    }

    /// Whether the compiler read the file, and skipped this part in every unit.
    pub fn is_never_compiled(&self, file: FileId, offset: u32) -> bool {
        let file = self.place(file, offset).and_then(|place| self.file(place.file));
        file.is_some_and(|file| file.1.skipped.iter().any(|part| part.contains(&offset)))
    }

    /// Its definitions or its declarations.
    pub fn sites(&self, symbol: &Symbol, role: Role) -> Vec<Occurrence> {
        let places = if role == Role::Definition { &symbol.definitions } else { &symbol.declarations };
        places.iter().filter_map(|&place| self.occurrence(symbol, place, role)).collect()
    }

    pub fn references(&self, symbol: &Symbol, calls_only: bool) -> Vec<Occurrence> {
        let references = self.table.references(symbol.id).into_iter().filter(|it| it.is_call || !calls_only);
        references.filter_map(|it| self.occurrence(symbol, it.place, Role::Reference)).collect()
    }

    /// Each with its first call.
    pub fn callees(&self, caller: &Symbol) -> Vec<(Symbol, Occurrence)> {
        let callee = |&(id, place)| {
            let callee = self.symbol(id)?;
            self.occurrence(&callee, place, Role::Reference).map(|call| (callee, call))
        };
        caller.callees.iter().filter_map(callee).collect()
    }

    /// What directly derives from it, or overrides it.
    pub fn heirs(&self, symbol: &Symbol, relation: RelationKind) -> Vec<Symbol> {
        let heirs = symbol.heirs.iter().filter(|it| it.relation == relation && self.file(it.stated_in).is_some());
        heirs.filter_map(|heir| self.symbol(heir.symbol)).collect()
    }

    fn occurrence(&self, symbol: &Symbol, place: Place, role: Role) -> Option<Occurrence> {
        let (file, name, scope) = (self.file(place.file)?.0, symbol.name.clone(), symbol.scope.clone());
        let (kind, precision) = (Some(symbol.kind), Precision::Compiler);
        Some(Occurrence { file, offset: place.offset, name, kind, scope, role, precision })
    }

    fn symbol(&self, id: SymbolId) -> Option<Symbol> {
        let read = || Some(Symbol { id, entity: self.table.entity(id).filter(|it| !self.is_in_doubt(it))?.into() });
        self.symbols.borrow_mut().entry(id).or_insert_with(read).clone()
    }

    /// No header can come between a local and its uses.
    fn is_in_doubt(&self, entity: &Entity) -> bool {
        if entity.is_local || self.headers.is_empty() {
            return false;
        }
        let mut homes = entity.definitions.iter().chain(&entity.declarations).map(|place| place.file);
        let is_changed_header = |number| {
            let outdated = self.file(number).is_none().then(|| self.table.file(number)).flatten();
            outdated.is_some_and(|file| self.headers.has_changed(file.path.as_bytes(), || None))
        };
        homes.any(is_changed_header) || self.is_in_changed_header(&entity.name)
    }

    fn is_in_changed_header(&self, name: &str) -> bool {
        let project = self.project;
        // A name that is no word, such as `operator+`, can be spelled in many ways.
        let is_word = name.bytes().all(is_word_byte);
        let look = || {
            let mentioning = is_word.then(|| project.files_mentioning(name));
            let declaring = || Key::named(name).into_iter().flat_map(|key| project.files_with_key(key)).collect();
            let files = mentioning.filter(|files| files.len() <= MAX_MENTIONING_FILES).unwrap_or_else(declaring);
            files.into_iter().any(|file| {
                self.headers.has_changed(&project.path(file), || Some(project.content_hash(file)))
                    && (!is_word || project.text(file).is_some_and(|text| spells(text.as_bytes(), name)))
            })
        };
        !name.is_empty() && *self.unsettled_names.borrow_mut().entry(name.to_owned()).or_insert_with(look)
    }

    /// `None` if the project's text is no longer the one that the facts came from.
    fn file(&self, number: FileNumber) -> Option<Rc<(FileId, File)>> {
        let read = || {
            let file = self.table.file(number)?;
            let id = self.project.file_at(file.path.as_bytes())?;
            (self.project.content_hash(id) == file.version).then(|| Rc::new((id, file)))
        };
        self.files.borrow_mut().entry(number).or_insert_with(read).clone()
    }

    fn place(&self, file: FileId, offset: u32) -> Option<Place> {
        let read = || {
            let number = self.table.file_number(str::from_utf8(&self.project.path(file)).ok()?)?;
            (file != OUTSIDE && self.file(number).is_some()).then_some(number)
        };
        self.numbers.borrow_mut().entry(file).or_insert_with(read).map(|file| Place { file, offset })
    }
}

fn spells(text: &[u8], word: &str) -> bool {
    let is_edge = |byte: Option<&u8>| !byte.is_some_and(|&byte| is_word_byte(byte));
    text.find_iter(word).any(|at| is_edge(text[..at].last()) && is_edge(text.get(at + word.len())))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}
