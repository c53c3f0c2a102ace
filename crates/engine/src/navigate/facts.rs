//! A project's compiler facts, without those that are out of date.
//!
//! A file's facts count only while its text is the one that the compiler saw, and the units that read it are up to
//! date. Any change to a header or a command can alter what a name means, even in a file that has not changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use symtrail_outline::{Kind, Role, name_parts};
use symtrail_precise::table::{Entity, FactTable, FileNumber, FileRecord, FreshnessCheck, Place};
use symtrail_precise::{GlobalId, RelationKind};
use symtrail_resolve::{AnswerRow, FileId, Precision, Project};

use crate::resolver_input::IndexedProject;

pub struct CurrentFacts<'a, 'v> {
    project: &'a IndexedProject<'v>,
    table: FactTable<'a>,
    freshness: RefCell<FreshnessCheck>,
    files: Memo<FileNumber, Rc<(FileId, FileRecord)>>,
    numbers: Memo<FileId, FileNumber>,
    symbols: Memo<GlobalId, KnownSymbol>,
}

type Memo<K, V> = RefCell<HashMap<K, Option<V>>>;

#[derive(Clone)]
pub struct KnownSymbol {
    pub id: GlobalId,
    entity: Rc<Entity>,
}

impl std::ops::Deref for KnownSymbol {
    type Target = Entity;

    fn deref(&self) -> &Entity {
        &self.entity
    }
}

impl KnownSymbol {
    pub fn is_constructor(&self) -> bool {
        self.kind.is_callable() && name_parts(&self.scope).next_back() == Some(&self.name)
    }

    /// Whether no file with facts declares it.
    pub fn is_external(&self) -> bool {
        self.definitions.is_empty() && self.declarations.is_empty()
    }
}

impl<'a, 'v> CurrentFacts<'a, 'v> {
    pub fn of(project: &'a IndexedProject<'v>) -> Option<Self> {
        let (files, numbers, symbols) = Default::default();
        let table = project.facts()?;
        let freshness = project.unit_freshness(&table).into();
        Some(CurrentFacts { project, table, freshness, files, numbers, symbols })
    }

    /// What the compiler says that the name there means.
    pub fn symbols_at(&self, file: FileId, offset: u32) -> Vec<KnownSymbol> {
        let mentions = self.place(file, offset).map(|place| self.table.mentions_at(place)).unwrap_or_default();
        mentions.into_iter().filter_map(|mention| self.symbol(mention.symbol)).collect()
    }

    /// What `getOpcode` or `MachineInstr::getOpcode` stands for.
    pub fn symbols_named(&self, written: &str) -> Vec<KnownSymbol> {
        let mut scopes: Vec<&str> = name_parts(written).collect();
        let name = scopes.pop().unwrap_or(written);
        let namesakes = self.table.symbols_named(name).into_iter().filter_map(|id| self.symbol(id));
        namesakes.filter(|it| it.name == name && name_parts(&it.scope).collect::<Vec<_>>().ends_with(&scopes)).collect()
    }

    /// The file that the line around `offset` includes.
    pub fn included_at(&self, file: FileId, offset: u32) -> Option<AnswerRow> {
        let includer = self.file(self.place(file, offset)?.file)?;
        let (_, path) = includer.1.includes.iter().find(|(line, _)| line.contains(&offset))?;
        let (file, name) = (self.project.file_at(path.as_bytes())?, path.rsplit('/').next()?);
        Some(AnswerRow {
            precision: Precision::Compiler,
            ..AnswerRow::new(file, 0, name, Some(Kind::File), Role::Definition)
        })
    }

    /// Whether the compiler read the file, and skipped this part in every unit.
    pub fn is_never_compiled(&self, file: FileId, offset: u32) -> bool {
        let file = self.place(file, offset).and_then(|place| self.file(place.file));
        file.is_some_and(|file| file.1.skipped.iter().any(|part| part.contains(&offset)))
    }

    /// Whether the file has facts that would say so if something in it had a base or overrode a method.
    pub fn has_relations(&self, file: FileId) -> bool {
        self.place(file, 0).and_then(|place| self.file(place.file)).is_some_and(|file| !file.1.lacks_relations)
    }

    /// Its definitions or its declarations.
    pub fn sites(&self, symbol: &KnownSymbol, role: Role) -> Vec<AnswerRow> {
        let places = if role == Role::Definition { &symbol.definitions } else { &symbol.declarations };
        places.iter().filter_map(|&place| self.occurrence(symbol, place, role)).collect()
    }

    pub fn references(&self, symbol: &KnownSymbol, calls_only: bool) -> Vec<AnswerRow> {
        let references = self.table.references(symbol.id).into_iter().filter(|it| it.is_call || !calls_only);
        references.filter_map(|it| self.occurrence(symbol, it.place, Role::Reference)).collect()
    }

    /// Each with its first call.
    pub fn callees(&self, caller: &KnownSymbol) -> Vec<(KnownSymbol, AnswerRow)> {
        let callee = |&(id, place)| {
            let callee = self.symbol(id)?;
            self.occurrence(&callee, place, Role::Reference).map(|call| (callee, call))
        };
        caller.callees.iter().filter_map(callee).collect()
    }

    /// What directly derives from it, or overrides it.
    pub fn subtypes(&self, symbol: &KnownSymbol, relation: RelationKind) -> Vec<KnownSymbol> {
        let subtypes = symbol.subtypes.iter().filter(|it| it.relation == relation && self.file(it.stated_in).is_some());
        subtypes.filter_map(|subtype| self.symbol(subtype.symbol)).collect()
    }

    fn occurrence(&self, symbol: &KnownSymbol, place: Place, role: Role) -> Option<AnswerRow> {
        let (file, name, scope) = (self.file(place.file)?.0, symbol.name.clone(), symbol.scope.clone());
        let (kind, precision) = (Some(symbol.kind), Precision::Compiler);
        Some(AnswerRow { file, offset: place.offset, name, kind, scope, role, precision, via: None })
    }

    fn symbol(&self, id: GlobalId) -> Option<KnownSymbol> {
        let read = || Some(KnownSymbol { id, entity: self.table.entity(id)?.into() });
        self.symbols.borrow_mut().entry(id).or_insert_with(read).clone()
    }

    /// `None` if the file's facts are out of date.
    fn file(&self, number: FileNumber) -> Option<Rc<(FileId, FileRecord)>> {
        let read = || {
            let file = self.table.file(number)?;
            let id = self.project.file_at(file.path.as_bytes())?;
            let is_current = self.project.content_hash(id) == file.version
                && self.freshness.borrow_mut().is_file_current(&self.table, &file);
            is_current.then(|| Rc::new((id, file)))
        };
        self.files.borrow_mut().entry(number).or_insert_with(read).clone()
    }

    fn place(&self, file: FileId, offset: u32) -> Option<Place> {
        let read = || {
            let number = self.table.file_number(str::from_utf8(&self.project.path(file)).ok()?)?;
            (self.project.holds(file) && self.file(number).is_some()).then_some(number)
        };
        self.numbers.borrow_mut().entry(file).or_insert_with(read).map(|file| Place { file, offset })
    }
}
