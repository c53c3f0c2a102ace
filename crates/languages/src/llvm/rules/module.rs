//! The names whose scope is a whole file of IR or MIR.

use std::ops::Range;

use foldhash::HashMap;
use symtrail_lang::Language;

use crate::llvm::ir::outline::{Item, ItemKind, items};

/// A place in [`Module::items`].
pub(super) type ItemId = usize;

/// Stands in for a sigil in the names of machine functions, which have none.
pub(super) const MACHINE: u8 = b':';

pub(super) struct Module<'a> {
    pub items: Vec<Item<'a>>,
    /// The first item for each part of the file, sigil and name.
    by_name: HashMap<(usize, u8, &'a str), ItemId>,
    /// Where `split-file` cuts the text into modules that do not see each other.
    cuts: Vec<usize>,
    length: usize,
}

impl<'a> Module<'a> {
    pub fn read(language: Language, text: &'a str) -> Self {
        let is_cut = |&at: &usize| ["\n;", "\n#", "\n//"].iter().any(|sign| text[..at].ends_with(sign));
        let cuts = memchr::memmem::find_iter(text.as_bytes(), "--- ").filter(is_cut).collect();
        let mut module = Module { items: items(language, text), by_name: HashMap::default(), cuts, length: text.len() };
        module.by_name.reserve(module.items.len());
        for (id, item) in module.items.iter().enumerate() {
            let first =
                module.by_name.entry((part_of(&module.cuts, item.offset), sigil(item), item.name)).or_insert(id);
            if module.items[*first].kind == ItemKind::Declaration && item.kind == ItemKind::Function {
                *first = id;
            }
        }
        module
    }

    /// What `name` means after `sigil` at `offset`.
    pub fn find(&self, offset: usize, sigil: u8, name: &str) -> Option<ItemId> {
        self.by_name.get(&(part_of(&self.cuts, offset), sigil, name)).copied()
    }

    /// The item whose extent holds `offset`.
    pub fn item_at(&self, offset: usize) -> Option<ItemId> {
        self.item_from(offset).filter(|&id| self.items[id].extent.start <= offset)
    }

    /// The item that holds `offset`, or else the next one.
    pub fn item_from(&self, offset: usize) -> Option<ItemId> {
        Some(self.items.partition_point(|item| item.extent.end <= offset)).filter(|&id| id < self.items.len())
    }

    /// The machine function made from a function, or the reverse.
    pub fn twin(&self, id: ItemId) -> Option<ItemId> {
        let item = &self.items[id];
        match item.kind {
            ItemKind::Function => self.find(item.offset, MACHINE, item.name),
            ItemKind::MachineFunction => self.find(item.offset, b'@', item.name),
            _ => None,
        }
    }

    /// The bytes of the module that holds `offset`.
    pub fn extent_around(&self, offset: usize) -> Range<usize> {
        let part = part_of(&self.cuts, offset);
        let start = part.checked_sub(1).map_or(0, |cut| self.cuts[cut]);
        start..self.cuts.get(part).copied().unwrap_or(self.length)
    }
}

fn part_of(cuts: &[usize], offset: usize) -> usize {
    cuts.partition_point(|&cut| cut <= offset)
}

fn sigil(item: &Item) -> u8 {
    match item.kind {
        ItemKind::Function | ItemKind::Declaration | ItemKind::Global => b'@',
        ItemKind::Type => b'%',
        ItemKind::Attributes => b'#',
        ItemKind::Metadata => b'!',
        ItemKind::Comdat => b'$',
        ItemKind::Summary => b'^',
        ItemKind::MachineFunction => MACHINE,
    }
}
