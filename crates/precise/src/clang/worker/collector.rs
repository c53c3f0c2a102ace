//! Gathers what clang reports during one parse, and turns it into a record and a chunk for each file.

use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::api::{ClangFile, ClangLocation, ClangPlace, Cursor, Diagnostic, TranslationUnit};
use super::conditions::Conditions;
use super::lookups::Lookups;
use super::macros::MacroBodies;
use super::source::{Paths, SourceLines};
use super::symbols::{SymbolIndex, Symbols};
use super::uncertain::{ScannedFile, UncertainNames, covers};
use crate::clang::chunk::{self, ALL_LINES};
use crate::clang::flags::Flags;
use crate::clang::protocol::{Setup, WorkerReply};
use crate::clang::record::{self, BodyCoverage, FilePart, Input, Presence, ReadingHash};
use crate::{ContentHash, FactOccurrence, FileFacts, GlobalId, Include, Kind, Relation, RelationKind, Role};

/// A declaration or a reference, as clang reports it.
#[derive(Clone, Copy)]
pub struct ClangMention {
    pub target: Cursor,
    pub location: ClangLocation,
    pub role: Role,
    pub is_call: bool,
    pub container: Option<Cursor>,
    /// For a reference, the declaration that it is part of.
    pub parent: Option<Cursor>,
}

/// A mention in a file of the project, before it is checked against the text.
#[derive(Clone, Copy)]
struct Sighting {
    offset: u32,
    symbol: SymbolIndex,
    role: Role,
    is_call: bool,
    enclosing: Option<SymbolIndex>,
    /// The declaration whose type, signature or initialiser holds it. `None` in the statements of a function.
    declaration: Option<SymbolIndex>,
    /// The offset is that of the macro which made the name.
    is_made_by_macro: bool,
}

#[derive(Default)]
struct UnitFacts {
    sightings: Vec<Sighting>,
    includes: Vec<(u32, String)>,
    relations: Vec<(u32, Relation)>,
    has_skipped_body: bool,
    times_entered: i32,
    skipped_ranges: Vec<Range<u32>>,
}

/// What a worker remembers about files from one unit to the next.
#[derive(Default)]
pub struct FileCaches {
    presence: Presence,
    conditions: HashMap<ContentHash, Rc<Conditions>>,
}

pub struct Collector<'a> {
    pub lookups: Lookups<'a>,
    paths: Paths<'a>,
    symbols: Symbols,
    files: HashMap<ClangFile, UnitFacts>,
    conditions: &'a mut HashMap<ContentHash, Rc<Conditions>>,
    /// The place of each `#include` that leads to a file.
    include_sites: HashMap<ClangFile, Vec<ClangPlace>>,
    has_missing_header: bool,
}

impl<'a> Collector<'a> {
    pub fn new(setup: &'a Setup, flags: &'a Flags, caches: &'a mut FileCaches) -> Self {
        let paths = Paths::new(&setup.mounts, &flags.directory, &setup.scratch);
        Collector {
            lookups: Lookups::new(flags, &mut caches.presence),
            paths,
            symbols: Symbols::default(),
            files: HashMap::default(),
            conditions: &mut caches.conditions,
            include_sites: HashMap::default(),
            has_missing_header: false,
        }
    }

    pub fn project_file_at(&mut self, location: ClangLocation) -> Option<ClangFile> {
        location.used().map(|(file, _)| file).filter(|&file| self.paths.in_project(file).is_some())
    }

    pub fn mention(&mut self, mention: ClangMention) {
        let ClangMention { target, location, role, is_call, container, parent } = mention;
        let (used, spelled) = (location.used(), location.spelled());
        let mut in_project = |place: &ClangPlace| self.paths.in_project(place.0).is_some();
        // A pasted name is spelled nowhere, so the macro's use stands for its declaration.
        let stand_in = used.filter(|_| role != Role::Reference);
        let Some(place) = spelled.filter(&mut in_project).or_else(|| stand_in.filter(in_project)) else { return };

        let is_new = !self.symbols.has_met(target);
        let Some(symbol) = self.symbols.of(target, &mut self.paths) else { return };
        // A name in a macro's body belongs to none of the functions that use the macro.
        let container = container.filter(|_| Some(place) == used);
        let enclosing = container.and_then(|container| self.symbols.function_round(container, &mut self.paths));
        let declaration = parent.and_then(|it| self.symbols.of(it, &mut self.paths));
        let declaration = declaration.filter(|&it| Some(place) == used && Some(it) != enclosing);
        let is_made_by_macro = Some(place) != spelled;
        let sighting = Sighting { offset: place.1, symbol, role, is_call, enclosing, declaration, is_made_by_macro };
        self.findings(place.0).sightings.push(sighting);

        // Clang reports the uses of a structured binding or of a capture with an initializer, but no definition.
        if is_new && role == Role::Reference && self.symbols.get(symbol).is_local {
            self.mention(ClangMention {
                location: target.location(),
                role: Role::Definition,
                is_call: false,
                ..mention
            });
        }
    }

    pub fn relation(&mut self, file: ClangFile, subject: Cursor, kind: RelationKind, target: Cursor) {
        let offset = subject.location().used().filter(|place| place.0 == file).map_or(0, |place| place.1);
        let mut id = |cursor| self.symbols.of(cursor, &mut self.paths).map(|index| self.symbols.get(index).symbol.id);
        if let (Some(subject), Some(target)) = (id(subject), id(target)) {
            self.findings(file).relations.push((offset, Relation { subject, kind, target }));
        }
    }

    pub fn skipped_body(&mut self, file: ClangFile) {
        self.findings(file).has_skipped_body = true;
    }

    /// `included` is `None` if the name was not found.
    pub fn include(
        &mut self,
        (includer, offset): ClangPlace,
        name: &str,
        is_angled: bool,
        included: Option<ClangFile>,
    ) {
        if let Some(path) = included.and_then(|file| self.paths.in_project(file)).map(String::from) {
            self.findings(includer).includes.push((offset, path));
        }
        match included {
            Some(file) => self.include_sites.entry(file).or_default().push((includer, offset)),
            None => self.has_missing_header = true,
        }
        let includer = self.paths.on_disk(includer).unwrap_or_else(|| includer.name().into());
        let found = included.and_then(|file| self.paths.on_disk(file));
        self.lookups.search(&includer, name, is_angled, found.as_deref());
    }

    /// `is_first` says that the session had seen no body before, so that no parse could skip fewer.
    pub fn finish(mut self, unit: &TranslationUnit, is_first: bool, uncertain: &mut UncertainNames) -> WorkerReply {
        self.mention_macros(unit);
        for file in unit.files_entered() {
            self.findings(file).times_entered += 1;
        }
        for (file, range) in unit.skipped_ranges() {
            self.findings(file).skipped_ranges.push(range);
        }

        let mut reply = WorkerReply::default();
        let first_error = unit.diagnostics().find(|diagnostic| diagnostic.is_error);
        // A file that `-include` names is missing without a report from the preprocessor.
        if self.has_missing_header || first_error.as_ref().is_some_and(|it| it.message.ends_with("file not found")) {
            uncertain.include_all_macros();
        }
        reply.record.first_error = first_error.map(|error| self.describe(unit, error));
        let hash_of = |&file| Some((file, blake3::hash(unit.contents(file)?).into()));
        let hashes: HashMap<ClangFile, ContentHash> = self.files.keys().filter_map(hash_of).collect();
        let mut uncertain_ranges = self.uncertain_ranges(unit, &hashes, uncertain);
        self.drop_uses_of_uncertain_types(&uncertain_ranges, &mut uncertain.symbols);
        for (file, findings) in std::mem::take(&mut self.files) {
            let (Some(on_disk), Some(bytes)) = (self.paths.on_disk(file), unit.contents(file)) else { continue };
            let content = hashes[&file];
            self.lookups.search_tested_headers(&on_disk, bytes);
            reply.record.inputs.push(Input { file: on_disk, content: Some(content) });
            let Some(path) = self.paths.in_project(file).map(String::from) else { continue };

            let (is_read, lacks_bodies) = (findings.times_entered > 0, findings.has_skipped_body && !is_first);
            let ranges = uncertain_ranges.remove(&file).unwrap_or_default();
            let facts = self.facts(findings, &SourceLines::new(bytes), &ranges, uncertain);
            let hash = record::key_of(&(&path, content, &facts.unseen_lines, &facts.uncertain_lines));
            let reading = ReadingHash::from_le_bytes(std::array::from_fn(|at| hash[at]));
            let bodies = match (is_read, lacks_bodies) {
                (false, _) => BodyCoverage::Unread,
                (true, false) => BodyCoverage::Parsed(reading),
                (true, true) => BodyCoverage::Skipped(reading),
            };
            let bytes = chunk::encode(facts);
            reply.record.parts.push(FilePart { path, content, chunk: chunk::key(&bytes), bodies });
            reply.chunks.push(bytes);
        }
        reply.record.probes = self.lookups.take_probes();
        reply
    }

    /// The offsets in each file whose `#if` libclang may have decided differently from the build's compiler.
    fn uncertain_ranges(
        &mut self,
        unit: &TranslationUnit,
        hashes: &HashMap<ClangFile, ContentHash>,
        uncertain: &mut UncertainNames,
    ) -> HashMap<ClangFile, Vec<Range<u32>>> {
        let mut files = HashMap::default();
        for (&file, hash) in hashes {
            if uncertain.needs_system_headers() || self.paths.in_project(file).is_some() {
                let scan = || Rc::new(Conditions::scan(unit.contents(file).unwrap_or_default()));
                let conditions = self.conditions.entry(*hash).or_insert_with(scan).clone();
                let included_at = self.include_sites.remove(&file).unwrap_or_default();
                files.insert(file, ScannedFile { conditions, included_at });
            }
        }
        uncertain.spread(&files)
    }

    /// What uncertain code declares may have another type for the build's compiler, and so may every declaration that
    /// mentions it. Types choose overloads and members, so code that uses such a symbol loses its references to
    /// functions and fields. `symbols` starts as those of the preamble.
    fn drop_uses_of_uncertain_types(
        &mut self,
        ranges: &HashMap<ClangFile, Vec<Range<u32>>>,
        symbols: &mut HashSet<GlobalId>,
    ) {
        let symbol_at = |index| &self.symbols.get(index).symbol;
        for (findings, ranges) in ranges.iter().filter_map(|(file, ranges)| self.files.get(file).zip(Some(ranges))) {
            let declared =
                findings.sightings.iter().filter(|it| it.role != Role::Reference && covers(ranges, it.offset));
            // A class is represented by its members, since it may only be declared here.
            let has_type = |kind: Kind| !kind.is_class_like() && !matches!(kind, Kind::Macro | Kind::Namespace);
            symbols.extend(declared.map(|it| symbol_at(it.symbol)).filter(|it| has_type(it.kind)).map(|it| it.id));
        }
        let (mut functions, mut known) = (HashSet::default(), 0);
        while std::mem::replace(&mut known, symbols.len()) < symbols.len() {
            for sighting in self.files.values().flat_map(|findings| &findings.sightings) {
                if symbols.contains(&symbol_at(sighting.symbol).id) {
                    symbols.extend(sighting.declaration.map(|it| symbol_at(it).id));
                    functions.extend(sighting.enclosing);
                }
            }
        }
        let is_affected = |index| functions.contains(&index) || symbols.contains(&symbol_at(index).id);
        let may_differ = |it: &Sighting| {
            it.role == Role::Reference
                && matches!(symbol_at(it.symbol).kind, Kind::Function | Kind::Method | Kind::Field)
                && it.enclosing.or(it.declaration).is_some_and(is_affected)
        };
        self.files.values_mut().for_each(|findings| findings.sightings.retain(|it| !may_differ(it)));
    }

    fn findings(&mut self, file: ClangFile) -> &mut UnitFacts {
        self.files.entry(file).or_default()
    }

    fn mention_macros(&mut self, unit: &TranslationUnit) {
        let mut bodies = MacroBodies::new(unit);
        let mut expansions = HashMap::default();
        let mut pending = unit.macro_cursors();
        while let Some(cursor) = pending.pop() {
            let location = cursor.location();
            if self.project_file_at(location).is_none() {
                continue;
            }
            let mention =
                |target, role| ClangMention { target, location, role, is_call: false, container: None, parent: None };
            if cursor.kind() == clang_sys::CXCursor_MacroDefinition {
                self.mention(mention(cursor, Role::Definition));
                pending.extend(bodies.macros_used_in(cursor));
            } else if let Some(definition) = cursor.referenced() {
                self.mention(mention(definition, Role::Reference));
                if self.project_file_at(definition.location()).is_some() {
                    expansions.extend(location.used().map(|place| (place, definition)));
                }
            }
        }
        self.trace_into_macros(&expansions, &mut bodies);
    }

    /// Finds the references that clang placed at the use of a macro in that macro's body.
    fn trace_into_macros(&mut self, expansions: &HashMap<ClangPlace, Cursor>, bodies: &mut MacroBodies) {
        let mut traced = Vec::new();
        for (&file, findings) in &self.files {
            for &sighting in findings.sightings.iter().filter(|sighting| sighting.role == Role::Reference) {
                let Some(&definition) = expansions.get(&(file, sighting.offset)) else { continue };
                let places = bodies.places_of(&self.symbols.get(sighting.symbol).symbol.name, definition);
                traced.extend(places.into_iter().map(|place| (place, sighting)));
            }
        }
        for ((file, offset), sighting) in traced {
            self.findings(file).sightings.push(Sighting { offset, enclosing: None, declaration: None, ..sighting });
        }
    }

    fn describe(&mut self, unit: &TranslationUnit, Diagnostic { place, message, .. }: Diagnostic) -> String {
        let Some((file, offset)) = place else { return message };
        let (line, column) = SourceLines::new(unit.contents(file).unwrap_or_default()).line_and_column(offset);
        let path = self.paths.in_project(file).map_or_else(|| file.name(), String::from);
        format!("{path}:{line}:{column}: {message}")
    }

    /// All but the path and the content, which a chunk does not hold.
    fn facts(
        &self,
        findings: UnitFacts,
        text: &SourceLines,
        uncertain_ranges: &[Range<u32>],
        uncertain: &UncertainNames,
    ) -> FileFacts {
        let uncertain_lines =
            Vec::from_iter(uncertain_ranges.iter().map(|it| text.line(it.start)..text.line(it.end) + 1));
        let is_uncertain = |line| uncertain_lines.iter().any(|lines| lines.contains(&line));
        let mut facts = FileFacts { unseen_lines: unseen_lines(&findings, text), ..FileFacts::default() };
        let symbol_at = |index| &self.symbols.get(index).symbol;
        let mut named = HashSet::default();
        for Sighting { offset, symbol, role, is_call, enclosing, is_made_by_macro, .. } in findings.sightings {
            let length = match is_made_by_macro {
                true => text.word_length(offset),
                false => text.spelled_length(offset, &symbol_at(symbol).name),
            };
            let Some(length) = length else { continue };
            let (line, column) = text.line_and_column(offset);
            if is_uncertain(line) || uncertain.may_be_redefined(&symbol_at(symbol).name) {
                continue;
            }
            named.extend(enclosing.into_iter().chain([symbol]));
            let (symbol, enclosing) = (symbol_at(symbol).id, enclosing.map(|function| symbol_at(function).id));
            facts.occurrences.push(FactOccurrence { line, column, length, symbol, role, is_call, enclosing });
        }
        facts.symbols = named.into_iter().map(|index| symbol_at(index).clone()).collect();
        facts.includes =
            findings.includes.into_iter().map(|(at, path)| Include { line: text.line(at), path }).collect();
        facts.includes.retain(|include| !is_uncertain(include.line));
        let certain_relations = findings.relations.into_iter().filter(|(at, _)| !is_uncertain(text.line(*at)));
        facts.relations = certain_relations.map(|(_, relation)| relation).collect();
        FileFacts { uncertain_lines, ..facts }
    }
}

/// The lines that were skipped every time that the file was entered.
fn unseen_lines(findings: &UnitFacts, text: &SourceLines) -> Vec<Range<u32>> {
    if findings.times_entered == 0 {
        return vec![ALL_LINES];
    }
    // The directives at both ends of a range were read.
    let skipped = findings.skipped_ranges.iter().map(|range| text.line(range.start) + 1..text.line(range.end));
    let mut edges: Vec<_> = skipped.filter(|it| !it.is_empty()).flat_map(|it| [(it.start, 1), (it.end, -1)]).collect();
    edges.sort_unstable();
    let mut depth = 0;
    let stretches = edges.windows(2).filter_map(|pair| {
        depth += pair[0].1;
        (depth >= findings.times_entered).then_some(pair[0].0..pair[1].0)
    });
    stretches.collect()
}
