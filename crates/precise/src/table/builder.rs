use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use symtrail_outline::{Kind, Outline, Role};

use super::{
    Dependencies, Entity, FileNumber, FileRecord, INPUTS_PER_PAGE, Mention, PAGE_BYTES, Place, RecordKey, Reference,
    Subtype, UNITS_PER_PAGE, encode,
};
use crate::lines::Lines;
use crate::{FactOccurrence, FactSymbol, FileFacts, GlobalId};

/// The text that a file's facts came from, with LF line ends and no byte-order mark.
pub struct Text<'a> {
    /// The text as the index stores it.
    pub text: &'a str,
    /// Whatever will later tell the caller that the file is still this text.
    pub version: [u8; 32],
    /// False if decoding may have moved a line or a column. A name is then kept only where the text spells it.
    pub is_verbatim: bool,
    /// Tells which functions the uncertain lines declare.
    pub outline: &'a Outline,
}

type Emit<'a> = Box<dyn FnMut(u64, &[u8]) + 'a>;

/// Merges files' facts into records.
pub struct FactTableBuilder<'a> {
    emit: Emit<'a>,
    paths: HashSet<String>,
    files: Vec<FileRecord>,
    /// The functions that each file declares in its uncertain lines.
    uncertain_functions: HashMap<FileNumber, HashSet<String>>,
    symbols: HashMap<GlobalId, Gathered>,
    subtypes: HashMap<GlobalId, Vec<Subtype>>,
}

struct Gathered {
    entity: Entity,
    references: Vec<Reference>,
}

impl<'a> FactTableBuilder<'a> {
    /// `emit` is given each record with its key, in no order.
    pub fn new(emit: impl FnMut(u64, &[u8]) + 'a) -> FactTableBuilder<'a> {
        FactTableBuilder {
            emit: Box::new(emit),
            paths: HashSet::default(),
            files: Vec::new(),
            uncertain_functions: HashMap::default(),
            symbols: HashMap::default(),
            subtypes: HashMap::default(),
        }
    }

    /// The first facts for a path are the ones that count.
    pub fn add(&mut self, facts: FileFacts, text: &Text) {
        let file = self.paths.len() as FileNumber;
        if !self.paths.insert(facts.path.clone()) {
            return;
        }
        self.add_symbols(facts.symbols, &facts.occurrences);
        let lines = Lines::new(text.text);
        self.add_occurrences(file, &facts.occurrences, text, &lines);
        for relation in facts.relations {
            let subtype = Subtype { symbol: relation.subject, relation: relation.kind, stated_in: file };
            self.subtypes.entry(relation.target).or_default().push(subtype);
        }
        let start = |line| lines.offset(line, 1).unwrap_or(text.text.len()) as u32;
        let includes = facts.includes.into_iter().map(|it| (start(it.line)..start(it.line + 1), it.path));
        let is_uncertain = |line| facts.uncertain_lines.iter().any(|lines| lines.contains(&line));
        if !facts.uncertain_lines.is_empty() {
            let functions = text.outline.symbols().filter(|it| it.kind.is_callable() && is_uncertain(it.line));
            self.uncertain_functions.insert(file, functions.map(|it| it.name.to_owned()).collect());
        }
        let skipped = facts.unseen_lines.iter().filter(|lines| !is_uncertain(lines.start) && !is_uncertain(lines.end));
        let skipped = skipped.map(|lines| start(lines.start)..start(lines.end));
        let (includes, skipped) =
            if text.is_verbatim { (includes.collect(), skipped.collect()) } else { Default::default() };
        self.put(RecordKey::Path(&facts.path), &file);
        let (path, lacks_relations) = (facts.path, facts.lacks_relations);
        self.files.push(FileRecord {
            path,
            version: text.version,
            includes,
            skipped,
            lacks_relations,
            readers: Vec::new(),
        });
    }

    /// Emits the records that span files.
    pub fn finish(mut self, mut dependencies: Dependencies) {
        for (number, mut file) in (0..).zip(std::mem::take(&mut self.files)) {
            file.readers = dependencies.readers.remove(&file.path).unwrap_or_default();
            self.put(RecordKey::File(number), &file);
        }
        for (page, units) in (0..).zip(dependencies.units.chunks(UNITS_PER_PAGE as usize)) {
            self.put(RecordKey::Units(page), &units);
        }
        for (page, inputs) in (0..).zip(dependencies.inputs.chunks(INPUTS_PER_PAGE as usize)) {
            self.put(RecordKey::Inputs(page), &inputs);
        }
        if let Some(stamp) = dependencies.database_stamp {
            self.put(RecordKey::DatabaseStamp, &stamp);
        }

        let mut names: HashMap<String, Vec<GlobalId>> = HashMap::default();
        for (id, Gathered { mut entity, references }) in std::mem::take(&mut self.symbols) {
            if self.may_have_unseen_overload(&entity) {
                continue;
            }
            entity.subtypes = self.subtypes.remove(&id).unwrap_or_default();
            self.put(RecordKey::Symbol(id), &entity);
            if !references.is_empty() {
                self.put(RecordKey::References(id), &references);
            }
            if !entity.is_local {
                names.entry(entity.name).or_default().push(id);
            }
        }
        for (name, mut ids) in names {
            ids.sort_unstable();
            self.put(RecordKey::Name(&name), &ids);
        }
    }

    /// Whether uncertain lines beside its declaration declare another function of its name, which the build's compiler
    /// may prefer. In C they can only declare the same function again, which is harmless but cannot be told here.
    fn may_have_unseen_overload(&self, entity: &Entity) -> bool {
        let mut sites = entity.definitions.iter().chain(&entity.declarations);
        sites.any(|site| self.uncertain_functions.get(&site.file).is_some_and(|names| names.contains(&entity.name)))
    }

    /// The file that defines a symbol describes it best.
    fn add_symbols(&mut self, symbols: Vec<FactSymbol>, occurrences: &[FactOccurrence]) {
        let defined: HashSet<GlobalId> =
            occurrences.iter().filter(|it| it.role == Role::Definition).map(|it| it.symbol).collect();
        for FactSymbol { id, name, kind, scope } in symbols {
            match self.symbols.get_mut(&id) {
                Some(Gathered { entity, .. }) if defined.contains(&id) => {
                    (entity.name, entity.kind, entity.scope) = (name, kind, scope)
                }
                Some(_) => {}
                None => {
                    let (definitions, declarations, callees, subtypes) = Default::default();
                    let is_local = kind == Kind::Parameter;
                    let entity = Entity { name, kind, scope, is_local, definitions, declarations, callees, subtypes };
                    self.symbols.insert(id, Gathered { entity, references: Vec::new() });
                }
            }
        }
    }

    fn add_occurrences(&mut self, file: FileNumber, occurrences: &[FactOccurrence], text: &Text, lines: &Lines) {
        let mut pages: BTreeMap<u32, Vec<Mention>> = BTreeMap::new();
        let mut calls = HashSet::default();
        for &FactOccurrence { line, column, length, symbol, role, is_call, enclosing } in occurrences {
            let Some((gathered, offset)) = self.symbols.get_mut(&symbol).zip(lines.offset(line, column)) else {
                continue;
            };
            if !text.is_verbatim && !text.text[offset..].starts_with(&gathered.entity.name) {
                continue;
            }
            let place = Place { file, offset: offset as u32 };
            match role {
                Role::Definition => gathered.entity.definitions.push(place),
                Role::Declaration => gathered.entity.declarations.push(place),
                Role::Reference => gathered.references.push(Reference { place, is_call }),
            }
            gathered.entity.is_local |= role == Role::Definition
                && enclosing.is_some()
                && matches!(gathered.entity.kind, Kind::Variable | Kind::Constant | Kind::Label);
            if let Some(caller) = enclosing.filter(|&caller| is_call && calls.insert((caller, symbol))) {
                self.symbols.entry(caller).and_modify(|caller| caller.entity.callees.push((symbol, place)));
            }
            let mention =
                Mention { offset: place.offset, length: length.min((text.text.len() - offset) as u32), symbol };
            for page in mention.offset / PAGE_BYTES..(mention.offset + mention.length).div_ceil(PAGE_BYTES) {
                pages.entry(page).or_default().push(mention);
            }
        }
        for (page, mut mentions) in pages {
            mentions.dedup();
            self.put(RecordKey::Page(file, page), &mentions);
        }
    }

    fn put(&mut self, key: RecordKey, value: &impl Serialize) {
        (self.emit)(key.hash(), &encode(value));
    }
}
