//! What the names in the code of an IR or MIR file stand for, where they are defined, and where they are used.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use symtrail_frontend::{Certainty, Resolution, Site};
use symtrail_lang::line_around;
use symtrail_outline::Kind;

use super::machine::{self, MachineFunction, Operand, Table};
use super::module::{ItemId, MACHINE, Module};
use super::values::{self, Values};
use super::{Source, exactly, is_number};
use crate::llvm::ir::outline::ItemKind;
use crate::llvm::ir::{Class, IrDialect, Lexeme, Quoted, lexemes, names_in_string};
use crate::llvm::trail::Sort;

/// What a name stands for. Two names mean the same thing exactly when these are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entity<'a> {
    Item(ItemId),
    /// An argument, block or value of an IR function.
    Value(ItemId, &'a str),
    /// A register, block or stack object of a machine function.
    Entry(ItemId, Table, &'a str),
    /// Something that a back end defines.
    Target(Sort, &'a str),
    /// A keyword, or a name that the file fails to define.
    Nothing,
}

pub(super) struct Code<'a> {
    source: Rc<Source<'a>>,
    pub module: Module<'a>,
    /// The inside of each item, read on first use.
    bodies: Vec<OnceCell<Box<Body<'a>>>>,
    /// Kept because a line may hold thousands of mentions.
    last_line: RefCell<Rc<Line<'a>>>,
}

#[derive(Default)]
struct Body<'a> {
    values: Values<'a>,
    machine: MachineFunction<'a>,
}

#[derive(Default)]
struct Line<'a> {
    range: Range<usize>,
    lexemes: Vec<Lexeme<'a>>,
    /// The names inside its strings.
    quoted: Vec<(Range<usize>, Quoted)>,
}

impl<'a> Code<'a> {
    pub fn read(source: Rc<Source<'a>>) -> Self {
        let module = Module::read(source.document.language, source.text());
        let bodies = module.items.iter().map(|_| OnceCell::new()).collect();
        Code { source, module, bodies, last_line: RefCell::default() }
    }

    /// The name that holds `offset`, or whose sigil does. Comments, and constants that C++ may define, have none.
    pub fn name_at(&self, offset: usize) -> Option<(Range<usize>, Entity<'a>)> {
        let holder = self.module.item_at(offset);
        let machine = holder.filter(|&id| self.module.items[id].kind == ItemKind::MachineFunction);
        if let Some(id) = machine.filter(|&id| self.name_of(id).contains(&offset)) {
            return Some((self.name_of(id), Entity::Item(self.module.twin(id).unwrap_or(id))));
        }
        let line = self.line_at(offset, if machine.is_some() { IrDialect::Machine } else { IrDialect::Ir });
        let quoted = line.quoted.get(line.quoted.partition_point(|(name, _)| name.end <= offset));
        if let Some((name, sort)) = quoted.filter(|(name, _)| name.contains(&offset)) {
            return Some((name.clone(), Entity::Target(sort_of(*sort), &self.source.text()[name.clone()])));
        }
        let index = line.lexemes.partition_point(|lexeme| lexeme.range().end <= offset);
        let lexeme = line.lexemes.get(index)?;
        if offset + usize::from(matches!(lexeme.class, Class::Name(_))) < lexeme.start {
            return None;
        }
        let entity = match machine {
            Some(function) => self.in_machine_function(function, &line.lexemes, index),
            None => self.in_ir(holder, &line.lexemes, index),
        };
        Some((lexeme.range(), entity?))
    }

    fn in_ir(&self, holder: Option<ItemId>, line: &[Lexeme<'a>], index: usize) -> Option<Entity<'a>> {
        let lexeme = &line[index];
        let value = |function: Option<ItemId>| function.and_then(|function| self.value(function, lexeme.text));
        let entity = match lexeme.class {
            Class::Comment | Class::Punctuation(_) => return None,
            Class::Name(b'%') => {
                let named_type = self.module.find(lexeme.start, b'%', lexeme.text).map(Entity::Item);
                let value = || value(self.addressed_function(&line[..index]).or(holder));
                named_type.filter(|_| values::is_type_position(line, index)).or_else(value).or(named_type)
            }
            Class::Name(sigil) => Some(self.global(lexeme.start, sigil, lexeme.text)),
            _ if lexeme.has_colon => value(holder).filter(|_| index == 0 || line[index - 1].is(b'{')),
            Class::String => return None,
            Class::Word if lexeme.text.bytes().any(|byte| byte.is_ascii_uppercase()) => return None,
            Class::Word | Class::Number => None,
        };
        Some(entity.unwrap_or(Entity::Nothing))
    }

    fn in_machine_function(&self, function: ItemId, line: &[Lexeme<'a>], index: usize) -> Option<Entity<'a>> {
        let lexeme = &line[index];
        let body = || &self.body(function).machine;
        let is_own_metadata = || !body().definitions(Table::Metadata, lexeme.text, lexeme.start).is_empty();
        let entity = match (machine::operand(line, index), lexeme.class) {
            (Some(Operand::Entry(Table::Register, name)), _) if self.is_old_physical_register(function, name) => {
                Some(Entity::Target(Sort::Register, name))
            }
            (Some(Operand::Entry(table, name)), _) => Some(Entity::Entry(function, table, name)),
            (Some(Operand::Ir(name)), _) => {
                let owner = self.addressed_function(&line[..index]).or_else(|| self.module.twin(function));
                owner.and_then(|owner| self.value(owner, name))
            }
            (Some(Operand::Target(sort, name)), _) => Some(Entity::Target(sort, name)),
            (None, Class::Name(b'!')) if is_own_metadata() => {
                Some(Entity::Entry(function, Table::Metadata, lexeme.text))
            }
            (None, Class::Name(sigil)) => Some(self.global(lexeme.start, sigil, lexeme.text)),
            (None, Class::Number) => {
                body().table_of_id(lexeme.start).map(|table| Entity::Entry(function, table, lexeme.text))
            }
            (None, Class::Word) => None,
            (None, _) => return None,
        };
        Some(entity.unwrap_or(Entity::Nothing))
    }

    /// The function in `blockaddress(@f,`, whose block comes next.
    fn addressed_function(&self, before: &[Lexeme]) -> Option<ItemId> {
        let [.., keyword, _, function, _] = before else { return None };
        keyword.is_word("blockaddress").then(|| self.module.find(function.start, b'@', function.text))?
    }

    fn is_old_physical_register(&self, function: ItemId, name: &str) -> bool {
        !is_number(name)
            && !self.body(function).machine.has_dollar_registers
            && !self.source.follow(Sort::Register, name).sites.is_empty()
    }

    /// What `name` means after `sigil` at the top level.
    pub fn global(&self, offset: usize, sigil: u8, name: &'a str) -> Entity<'a> {
        let find = |sigil| self.module.find(offset, sigil, name);
        let item = find(sigil).or_else(|| find(MACHINE).filter(|_| sigil == b'@'));
        let is_defined = item.is_some_and(|id| self.module.items[id].kind != ItemKind::Declaration);
        if sigil == b'@' && !is_defined && name.starts_with("llvm.") {
            return Entity::Target(Sort::Intrinsic, name);
        }
        item.map_or(Entity::Nothing, Entity::Item)
    }

    pub fn value(&self, function: ItemId, name: &'a str) -> Option<Entity<'a>> {
        self.body(function).values.contains_key(name).then_some(Entity::Value(function, name))
    }

    /// Where `entity` is defined, best first for someone at `offset`.
    pub fn resolve(&self, entity: Entity, offset: usize) -> Resolution {
        match entity {
            Entity::Item(id) => exactly(vec![self.item_site(id)]),
            Entity::Value(function, name) => exactly(Vec::from_iter(self.value_site(function, name))),
            Entity::Entry(function, table, name) => {
                let places = self.body(function).machine.definitions(table, name, offset);
                exactly(places.into_iter().map(|place| self.source.site(place, table.kind())).collect())
            }
            Entity::Target(sort, name) => {
                let mut resolution = self.source.follow(sort, name);
                if resolution.sites.is_empty() {
                    let declaration = self.module.find(offset, b'@', name).filter(|_| sort == Sort::Intrinsic);
                    resolution.sites.extend(declaration.map(|id| self.item_site(id)));
                    resolution.certainty = Certainty::Settled;
                }
                resolution
            }
            Entity::Nothing => exactly(Vec::new()),
        }
    }

    pub fn item_site(&self, id: ItemId) -> Site {
        let item = &self.module.items[id];
        let kind = match item.kind {
            ItemKind::Function | ItemKind::MachineFunction | ItemKind::Declaration => Kind::Function,
            ItemKind::Global => Kind::Variable,
            ItemKind::Type => Kind::Type,
            ItemKind::Attributes | ItemKind::Metadata | ItemKind::Comdat | ItemKind::Summary => Kind::Constant,
        };
        let document = self.source.document;
        let is_outlined = kind != Kind::Constant && item.kind != ItemKind::Declaration;
        let symbol = is_outlined.then(|| document.outline.symbol_at(item.offset as u32)).flatten();
        symbol.map_or_else(|| self.source.site(self.name_of(id), kind), |symbol| document.site(&symbol))
    }

    fn value_site(&self, function: ItemId, name: &str) -> Option<Site> {
        let value = self.body(function).values.get(name)?;
        Some(match value.is_spelled {
            true => self.source.site(value.offset..value.offset + name.len(), value.kind),
            false => self.source.implied_site(value.offset, name, value.kind),
        })
    }

    /// The offsets at which `entity` may be mentioned, by its spelling and its scope.
    pub fn candidates(&self, entity: Entity<'a>, offset: usize) -> Vec<usize> {
        let extent = |id: ItemId| self.module.items[id].extent.clone();
        let module = self.module.extent_around(offset);
        let (name, scopes) = match entity {
            Entity::Item(id) => (self.module.items[id].name, vec![module]),
            Entity::Target(_, name) => (name, vec![module]),
            Entity::Entry(function, _, name) => (name, vec![extent(function)]),
            Entity::Value(function, name) => {
                let mut scopes = vec![extent(function)];
                scopes.extend(self.module.twin(function).map(extent));
                for at in self.find_all("blockaddress", module) {
                    if !scopes.last().is_some_and(|scope| scope.contains(&at)) {
                        scopes.push(line_around(self.source.text(), at));
                    }
                }
                (name, scopes)
            }
            Entity::Nothing => return Vec::new(),
        };
        scopes.into_iter().flat_map(|scope| self.find_all(name, scope)).collect()
    }

    /// Where `word` is in `scope`, with no letter or digit touching it.
    fn find_all(&self, word: &'a str, scope: Range<usize>) -> impl Iterator<Item = usize> + use<'a> {
        let text = self.source.text().as_bytes();
        let is_apart = move |at: usize| text.get(at).is_none_or(|byte| !byte.is_ascii_alphanumeric());
        let starts = memchr::memmem::find_iter(&text[scope.clone()], word).map(move |at| scope.start + at);
        starts.filter(move |&at| is_apart(at.wrapping_sub(1)) && is_apart(at + word.len()))
    }

    pub fn name_of(&self, id: ItemId) -> Range<usize> {
        let item = &self.module.items[id];
        item.offset..item.offset + item.name.len()
    }

    fn body(&self, id: ItemId) -> &Body<'a> {
        let (text, item) = (self.source.text(), &self.module.items[id]);
        self.bodies[id].get_or_init(|| {
            Box::new(match item.kind {
                ItemKind::Function | ItemKind::Declaration => {
                    Body { values: values::read(text, item), ..Body::default() }
                }
                ItemKind::MachineFunction => {
                    Body { machine: MachineFunction::read(text, item.extent.clone()), ..Body::default() }
                }
                _ => Body::default(),
            })
        })
    }

    fn line_at(&self, offset: usize, dialect: IrDialect) -> Rc<Line<'a>> {
        if !self.last_line.borrow().range.contains(&offset) {
            let range = line_around(self.source.text(), offset);
            let lexemes: Vec<Lexeme> = lexemes(self.source.text(), range.clone(), dialect).collect();
            let strings = lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.class == Class::String);
            let quoted = strings.flat_map(|(index, string)| names_in_string(&lexemes[..index], string)).collect();
            self.last_line.replace(Rc::new(Line { range, lexemes, quoted }));
        }
        self.last_line.borrow().clone()
    }
}

fn sort_of(quoted: Quoted) -> Sort {
    match quoted {
        Quoted::Mnemonic => Sort::Mnemonic,
        Quoted::Register => Sort::Register,
        Quoted::Cpu => Sort::Cpu,
        Quoted::Feature => Sort::Feature,
    }
}
