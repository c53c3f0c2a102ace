//! One answer from a compiler's facts and the resolver's.
//!
//! The compiler says which symbols a target means, and gives its rows for them. The resolver is then asked about the
//! same symbols, and a row of its own stays unless the compiler has read that very name as something else. So it
//! covers inactive `#if` arms, files that no unit reads, edited files, and names that a template leaves open.

use std::collections::{HashSet, VecDeque};

use symtrail_lang::is_test;
use symtrail_outline::{Kind, Role};
use symtrail_precise::{GlobalId, RelationKind};
use symtrail_protocol::Question;
use symtrail_protocol::figures::counted;
use symtrail_resolve::{Answer, AnswerRow, Enough, FileId, Precision, Project, ResolveTarget, prefer};

use super::Asking;
use super::facts::{CurrentFacts, KnownSymbol};

pub fn answer(question: Question, asking: &Asking) -> Answer {
    first_of_answer(question, asking, None)
}

/// It may stop at `enough` rows. One that has a compiler's rows to merge is whole.
pub fn first_of_answer(question: Question, asking: &Asking, enough: Option<Enough>) -> Answer {
    let alone = || asking.ask_resolver(question, asking.target, enough);
    let Some(facts) = &CurrentFacts::of(asking.project) else { return alone() };
    let is_about_sites = matches!(question, Question::Def | Question::Decls);
    let mut merge = Merge { asking, facts, symbols: Vec::new(), is_at_fact: false, answer: Answer::default() };
    if let ResolveTarget::Position { file, offset } = asking.target {
        merge.symbols = meant_at(facts, file, offset, &asking.subject);
        merge.is_at_fact = !merge.symbols.is_empty();
        if is_about_sites && !merge.is_at_fact {
            let included = facts.included_at(file, offset);
            return included.map_or_else(alone, |file| Answer { occurrences: vec![file], ..Answer::default() });
        }
    }
    if !merge.is_at_fact {
        merge.symbols = meant_by_resolver(facts, asking);
    }
    if merge.symbols.is_empty() {
        return alone();
    }
    let mut occurrences = match question {
        Question::Def => merge.sites(question, Role::Definition),
        Question::Decls => merge.sites(question, Role::Declaration),
        Question::Refs if asking.options.reads => merge.accesses(question),
        Question::Writers => merge.accesses(question),
        Question::Refs | Question::Callers => merge.references(question),
        Question::Derived => merge.subtypes(question, RelationKind::Base),
        Question::Overrides if merge.symbols[0].kind.is_callable() => merge.subtypes(question, RelationKind::Override),
        Question::Callees => merge.callees(),
        // The facts do not say what type a name has, or what a field holds.
        Question::Type | Question::Overrides | Question::Includers => return alone(),
    };
    keep_first_at_each_place(&mut occurrences);
    Answer { occurrences, ..merge.answer }
}

/// A place can also hold names that it does not spell, such as the constructor that a variable's declaration calls.
/// A type comes before its constructor.
fn meant_at(facts: &CurrentFacts, file: FileId, offset: u32, spelling: &str) -> Vec<KnownSymbol> {
    let mut symbols = facts.symbols_at(file, offset);
    prefer(&mut symbols, |symbol| symbol.name == spelling);
    prefer(&mut symbols, |symbol| {
        let is_here = |site: &AnswerRow| {
            site.file == file && (site.offset..site.offset + site.name.len() as u32).contains(&offset)
        };
        [Role::Definition, Role::Declaration].into_iter().any(|role| facts.sites(symbol, role).iter().any(is_here))
    });
    symbols.sort_by_key(KnownSymbol::is_constructor);
    symbols
}

/// The symbols of a typed name, or of a position that the resolver settles and the compiler has not seen.
fn meant_by_resolver(facts: &CurrentFacts, asking: &Asking) -> Vec<KnownSymbol> {
    let typed = if let ResolveTarget::Name(written) = asking.target { Some(written) } else { None };
    let sites = [Question::Def, Question::Decls].map(|question| asking.ask_resolver(question, asking.target, None));
    let sites = sites.iter().flat_map(|answer| &answer.occurrences);
    let at_sites = sites.filter(|site| typed.is_some() || site.precision != Precision::Name).flat_map(|site| {
        meant_at(facts, site.file, site.offset, &site.name).into_iter().filter(|it| it.name == site.name)
    });
    let mut seen = HashSet::new();
    at_sites
        .chain(typed.into_iter().flat_map(|name| facts.symbols_named(name)))
        .filter(|it| seen.insert(it.id))
        .collect()
}

struct Merge<'m, 'p, 'a> {
    asking: &'m Asking<'p, 'a>,
    facts: &'m CurrentFacts<'p, 'a>,
    /// What the target means.
    symbols: Vec<KnownSymbol>,
    /// Whether it was the compiler that said so.
    is_at_fact: bool,
    /// Gathers the notes.
    answer: Answer,
}

impl Merge<'_, '_, '_> {
    fn sites(&mut self, question: Question, role: Role) -> Vec<AnswerRow> {
        let symbols = self.symbols.clone();
        let ResolveTarget::Position { file, .. } = self.asking.target else {
            return self.sites_of_name(question, role);
        };
        let mut rows = Vec::new();
        for symbol in &symbols {
            let mut sites = self.sites_of(symbol, role, Some(self.asking.target));
            sites.sort_by_key(|site| (site.precision, site.precision == Precision::Compiler && site.file != file));
            rows.extend(sites);
        }
        if symbols.iter().all(KnownSymbol::is_external) && rows.iter().all(|row| row.precision == Precision::Name) {
            self.answer.note(format!("The compiler knows no declaration of `{}` in the project.", symbols[0].name));
        }
        rows
    }

    /// In the resolver's order, which puts the likeliest of the namesakes first.
    fn sites_of_name(&mut self, question: Question, role: Role) -> Vec<AnswerRow> {
        let mut rows = self.ask(question, self.asking.target);
        let known = self.symbols.iter().flat_map(|it| [role, other_role(role)].map(|role| self.facts.sites(it, role)));
        let mut known: Vec<AnswerRow> = known.flatten().collect();
        for row in &mut rows {
            if let Some(at) = known.iter().position(|it| (it.file, it.offset) == (row.file, row.offset)) {
                *row = known.remove(at);
            }
        }
        let has_role = rows.iter().chain(&known).any(|row| row.role == role);
        rows.extend(known.into_iter().filter(|row| row.role == role || !has_role));
        rows
    }

    /// The sites with `role`, or else its others. `used_at` is for when no declaration of it can be put to the
    /// resolver.
    fn sites_of(&mut self, symbol: &KnownSymbol, role: Role, used_at: Option<ResolveTarget>) -> Vec<AnswerRow> {
        let question = if role == Role::Definition { Question::Def } else { Question::Decls };
        let (mut rows, others) = (self.facts.sites(symbol, role), self.facts.sites(symbol, other_role(role)));
        let anchor = self.anchor(symbol);
        let target = anchor.or(used_at.filter(|_| rows.is_empty()));
        let mut resolved = target.map(|target| self.ask(question, target)).unwrap_or_default();
        resolved.retain(|row| self.may_declare(row, symbol));
        for row in resolved.iter_mut().filter(|row| !is_record(row)) {
            if anchor.is_some() && row.precision != Precision::Name {
                row.scope.clone_from(&symbol.scope);
            } else if !others.is_empty() {
                row.precision = Precision::Name;
            }
        }
        let is_sure = |row: &mut AnswerRow| row.role == role && row.precision != Precision::Name;
        rows.extend(resolved.extract_if(.., is_sure));
        if rows.iter().all(is_record) {
            rows.extend(others.into_iter().chain(resolved));
        }
        rows
    }

    fn references(&mut self, question: Question) -> Vec<AnswerRow> {
        let mut rows = Vec::new();
        for symbol in &self.symbols {
            if question == Question::Refs {
                rows.extend(
                    [Role::Definition, Role::Declaration].into_iter().flat_map(|role| self.facts.sites(symbol, role)),
                );
            }
            rows.extend(self.facts.references(symbol, question == Question::Callers));
        }
        let ours = self.symbols.iter().map(|symbol| symbol.id).collect();
        let mut resolved = self.ask_about_symbols(question);
        resolved.retain(|row| !self.is_contradicted(row, &ours));
        self.drop_unused_generated_code(&mut resolved);
        rows.extend(resolved);
        rows.sort_by_cached_key(|row| {
            let path = self.asking.project.path(row.file);
            (row.precision, row.role, is_test(&path), path, row.offset)
        });
        rows
    }

    /// The facts do not tell reads from writes, so they only rule out the resolver's rows, or confirm them.
    fn accesses(&mut self, question: Question) -> Vec<AnswerRow> {
        let ours = self.symbols.iter().map(|symbol| symbol.id).collect();
        let mut rows = self.ask_about_symbols(question);
        rows.retain(|row| !self.is_contradicted(row, &ours));
        for row in rows.iter_mut().filter(|row| row.precision == Precision::Scope) {
            if self.facts.symbols_at(row.file, row.offset).iter().any(|it| ours.contains(&it.id)) {
                row.precision = Precision::Compiler;
            }
        }
        rows.sort_by_key(|row| row.precision);
        rows
    }

    /// A generator writes every section that some program might ask for, so one that no unit selects is not this
    /// program's code, as the other arm of a written `#if` is.
    fn drop_unused_generated_code(&mut self, rows: &mut Vec<AnswerRow>) {
        let is_unused = |file, offset| self.facts.is_never_compiled(file, offset) && self.asking.project.is_built(file);
        if matches!(self.asking.target, ResolveTarget::Position { file, offset } if is_unused(file, offset)) {
            return;
        }
        let dropped = rows.extract_if(.., |row| is_unused(row.file, row.offset)).count();
        if dropped > 0 {
            let (mentions, name) = (counted(dropped, "mention"), &self.symbols[0].name);
            self.answer.note(format!(
                "This leaves out {mentions} in generated code that no unit compiles; search for `refs:{name}` to see all."
            ));
        }
    }

    fn subtypes(&mut self, question: Question, relation: RelationKind) -> Vec<AnswerRow> {
        let mut family: HashSet<GlobalId> = self.symbols.iter().map(|symbol| symbol.id).collect();
        let (mut queue, mut rows) = (VecDeque::from(self.symbols.clone()), Vec::new());
        let mut listed = HashSet::new();
        while let Some(symbol) = queue.pop_front() {
            for subtype in
                self.facts.subtypes(&symbol, relation).into_iter().filter(|subtype| listed.insert(subtype.id))
            {
                rows.extend(self.definitions_of(&subtype));
                queue.extend(family.insert(subtype.id).then_some(subtype));
            }
        }
        // The compiler cannot rule out a descent that passes through something it has not seen.
        let resolved = self.ask_about_symbols(question);
        let has_gap = resolved.iter().any(|row| self.facts.symbols_at(row.file, row.offset).is_empty());
        let may_descend =
            |row: &AnswerRow| (has_gap && row.precision != Precision::Name) || !self.facts.has_relations(row.file);
        rows.extend(resolved.into_iter().filter(|row| may_descend(row) || !self.is_contradicted(row, &family)));
        rows
    }

    fn callees(&mut self) -> Vec<AnswerRow> {
        let (mut rows, mut names) = (Vec::new(), HashSet::new());
        for (callee, first_call) in self.symbols.iter().flat_map(|it| self.facts.callees(it)).collect::<Vec<_>>() {
            rows.push(self.definitions_of(&callee).into_iter().next().unwrap_or(first_call));
            names.insert(callee.name.clone());
        }
        rows.extend(self.ask_about_symbols(Question::Callees).into_iter().filter(|row| !names.contains(&row.name)));
        rows
    }

    /// As [`Merge::sites_of`], but content with the compiler's if it has any.
    fn definitions_of(&mut self, symbol: &KnownSymbol) -> Vec<AnswerRow> {
        let known = Some(self.facts.sites(symbol, Role::Definition)).filter(|known| !known.is_empty());
        known.unwrap_or_else(|| self.sites_of(symbol, Role::Definition, None))
    }

    /// The resolver's answer about what the compiler says that the target means, which may not be what it would think.
    fn ask_about_symbols(&mut self, question: Question) -> Vec<AnswerRow> {
        let (target, symbol) = (self.asking.target, self.symbols[0].clone());
        if !self.is_at_fact || !self.symbols[1..].iter().all(KnownSymbol::is_constructor) {
            return self.ask(question, target);
        }
        if let Some(anchor) = self.anchor(&symbol) {
            let mut rows = self.ask(question, anchor);
            let is_near = |row: &AnswerRow| matches!(anchor, ResolveTarget::Position { file, .. } if file == row.file);
            rows.retain(|row| !symbol.is_local || is_near(row));
            return rows;
        }
        if self.asking.resolver.def(target).occurrences.iter().all(|row| self.may_declare(row, &symbol)) {
            return self.ask(question, target);
        }
        let namesakes = self.ask(question, ResolveTarget::Name(&symbol.name));
        namesakes.into_iter().map(|row| AnswerRow { precision: Precision::Name, ..row }).collect()
    }

    /// A place that declares the symbol for the resolver too.
    fn anchor(&self, symbol: &KnownSymbol) -> Option<ResolveTarget<'static>> {
        let is_outlined = |site: &AnswerRow| {
            let outline = self.asking.project.outline(site.file).unwrap_or_default();
            outline.symbol_at(site.offset).is_some_and(|outlined| outlined.name == symbol.name)
        };
        let mut sites =
            [Role::Definition, Role::Declaration].into_iter().flat_map(|role| self.facts.sites(symbol, role));
        let site = sites.find(|site| symbol.is_local || is_outlined(site))?;
        Some(ResolveTarget::Position { file: site.file, offset: site.offset })
    }

    fn may_declare(&self, row: &AnswerRow, symbol: &KnownSymbol) -> bool {
        is_record(row) || (row.name == symbol.name && !self.is_contradicted(row, &HashSet::from([symbol.id])))
    }

    /// Whether the compiler read the row's name as none of `ours`. To name a constructor is to name its class.
    fn is_contradicted(&self, row: &AnswerRow, ours: &HashSet<GlobalId>) -> bool {
        let there = self.facts.symbols_at(row.file, row.offset);
        let is_class = row.role == Role::Reference && row.kind.is_some_and(Kind::is_class_like);
        let constructs_it = |symbol: &KnownSymbol| {
            let mut classes =
                self.symbols.iter().filter(|class| class.kind.is_class_like() && class.name == symbol.name);
            is_class && symbol.is_constructor() && classes.any(|class| symbol.scope.starts_with(&class.scope))
        };
        there.iter().any(|it| it.name == row.name) && !there.iter().any(|it| ours.contains(&it.id) || constructs_it(it))
    }

    fn ask(&mut self, question: Question, target: ResolveTarget) -> Vec<AnswerRow> {
        let Answer { occurrences, notes, is_cut_short, .. } = self.asking.ask_resolver(question, target, None);
        self.answer.is_cut_short |= is_cut_short;
        notes.into_iter().for_each(|note| self.answer.note(note));
        occurrences
    }
}

fn other_role(role: Role) -> Role {
    if role == Role::Definition { Role::Declaration } else { Role::Definition }
}

/// Whether it is the TableGen line behind a generated name.
fn is_record(row: &AnswerRow) -> bool {
    row.kind == Some(Kind::Record)
}

/// One macro can define several things at one place, so the name counts too.
fn keep_first_at_each_place(rows: &mut Vec<AnswerRow>) {
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert((row.file, row.offset, row.name.clone())));
}
