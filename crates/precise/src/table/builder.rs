use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use symtrail_outline::{Kind, Role};

use super::{Entity, File, FileNumber, Headers, Heir, Key, Mention, PAGE_BYTES, Place, Reference, encode};
use crate::lines::Lines;
use crate::{FileFacts, Occurrence, Symbol, SymbolId};

/// The text that a file's facts came from, with LF line ends and no byte-order mark.
pub struct Text<'a> {
    pub text: &'a str,
    /// Whatever will later tell the caller that the file is still this text.
    pub version: [u8; 32],
    /// False if decoding may have moved a line or a column. A name is then kept only where the text spells it.
    pub is_verbatim: bool,
}

type Emit<'a> = Box<dyn FnMut(u64, &[u8]) + 'a>;

/// Merges files' facts into records.
pub struct Builder<'a> {
    emit: Emit<'a>,
    paths: HashSet<String>,
    symbols: HashMap<SymbolId, Gathered>,
    heirs: HashMap<SymbolId, Vec<Heir>>,
}

struct Gathered {
    entity: Entity,
    references: Vec<Reference>,
}

impl<'a> Builder<'a> {
    /// `emit` is given each record with its key, in no order.
    pub fn new(emit: impl FnMut(u64, &[u8]) + 'a) -> Builder<'a> {
        Builder {
            emit: Box::new(emit),
            paths: HashSet::default(),
            symbols: HashMap::default(),
            heirs: HashMap::default(),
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
            let heir = Heir { symbol: relation.subject, relation: relation.kind, stated_in: file };
            self.heirs.entry(relation.target).or_default().push(heir);
        }
        let start = |line| lines.offset(line, 1).unwrap_or(text.text.len()) as u32;
        let includes = facts.includes.into_iter().map(|it| (start(it.line)..start(it.line + 1), it.path));
        let skipped = facts.unseen_lines.iter().map(|lines| start(lines.start)..start(lines.end));
        let (includes, skipped) =
            if text.is_verbatim { (includes.collect(), skipped.collect()) } else { Default::default() };
        self.put(Key::Path(&facts.path), &file);
        self.put(Key::File(file), &File { path: facts.path, version: text.version, includes, skipped });
    }

    /// To be called at most once.
    pub fn set_headers(&mut self, headers: &Headers) {
        self.put(Key::Headers, headers);
    }

    pub fn finish(mut self) {
        let mut names: HashMap<String, Vec<SymbolId>> = HashMap::default();
        for (id, Gathered { mut entity, references }) in std::mem::take(&mut self.symbols) {
            entity.heirs = self.heirs.remove(&id).unwrap_or_default();
            self.put(Key::Symbol(id), &entity);
            if !references.is_empty() {
                self.put(Key::References(id), &references);
            }
            if !entity.is_local {
                names.entry(entity.name).or_default().push(id);
            }
        }
        for (name, mut ids) in names {
            ids.sort_unstable();
            self.put(Key::Name(&name), &ids);
        }
    }

    /// The file that defines a symbol describes it best.
    fn add_symbols(&mut self, symbols: Vec<Symbol>, occurrences: &[Occurrence]) {
        let defined: HashSet<SymbolId> =
            occurrences.iter().filter(|it| it.role == Role::Definition).map(|it| it.symbol).collect();
        for Symbol { id, name, kind, scope } in symbols {
            match self.symbols.get_mut(&id) {
                Some(Gathered { entity, .. }) if defined.contains(&id) => {
                    (entity.name, entity.kind, entity.scope) = (name, kind, scope)
                }
                Some(_) => {}
                None => {
                    let (definitions, declarations, callees, heirs) = Default::default();
                    let is_local = kind == Kind::Parameter;
                    let entity = Entity { name, kind, scope, is_local, definitions, declarations, callees, heirs };
                    self.symbols.insert(id, Gathered { entity, references: Vec::new() });
                }
            }
        }
    }

    fn add_occurrences(&mut self, file: FileNumber, occurrences: &[Occurrence], text: &Text, lines: &Lines) {
        let mut pages: BTreeMap<u32, Vec<Mention>> = BTreeMap::new();
        let mut calls = HashSet::default();
        for &Occurrence { line, column, length, symbol, role, is_call, enclosing } in occurrences {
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
            self.put(Key::Page(file, page), &mentions);
        }
    }

    fn put(&mut self, key: Key, value: &impl Serialize) {
        (self.emit)(key.hash(), &encode(value));
    }
}
