//! The state behind one file's rules: what has been parsed, and how much more work a name may cost.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;
use symtrail_outline::{Kind, Span};

use super::code::{Code, Owner};
use super::expressions::Operand;
use super::includes::Reach;
use super::model::{Context, Found, Instance, InstanceId, Item, ItemId, Type, Want};
use super::namespaces::Directive;
use super::scopes::Scope;
use crate::FileId;
use crate::session::{Document, Session};

/// How deep evaluation may recurse. It bounds the stack, and ends cycles of bases, typedefs and initializers.
const MAX_DEPTH: u32 = 128;
/// How many steps one name may take. Depth alone would let branching cycles take exponential time.
const MAX_STEPS: u32 = 20_000;
/// A step can take as long as a pass over the file. Ordinary names take fewer, and are resolved even when time is up.
const STEPS_BETWEEN_CLOCKS: u32 = 64;

pub(super) struct Analysis<'a> {
    pub session: &'a Session<'a>,
    /// The file that questions are about.
    pub origin: &'a Document,
    pub scopes: Memo<ItemId, Rc<[Scope<'a>]>>,
    pub bases: Memo<InstanceId<'a>, Rc<[(Type<'a>, &'a str)]>>,
    pub declared_types: Memo<InstanceId<'a>, Type<'a>>,
    pub type_definitions: Memo<ItemId, Vec<Item<'a>>>,
    pub directives: Memo<FileId, Rc<[Directive]>>,
    /// What namespace lookup found: by file, where the code or its last `using namespace` starts, and name.
    pub outer_names: Memo<(FileId, u32, &'a str, Want), Found<'a>>,
    /// By file and the offset of the name.
    pub local_types: Memo<(FileId, u32), Type<'a>>,
    /// By file and where a chain starts: how far it has been evaluated, and the offset of the access that comes next.
    pub chains: Memo<(FileId, u32), (Operand<'a>, u32)>,
    pub reaches: RefCell<HashMap<FileId, Reach<'a>>>,
    codes: RefCell<HashMap<(FileId, Span), Rc<Code<'a>>>>,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// How often a limit has stopped some work.
    refusals: Cell<u32>,
}

pub(super) type Memo<Key, Value> = RefCell<HashMap<Key, Value>>;

impl<'a> Analysis<'a> {
    pub fn new(session: &'a Session<'a>, origin: &'a Document) -> Self {
        Analysis {
            session,
            origin,
            scopes: Memo::default(),
            bases: Memo::default(),
            declared_types: Memo::default(),
            type_definitions: Memo::default(),
            directives: Memo::default(),
            outer_names: Memo::default(),
            local_types: Memo::default(),
            chains: Memo::default(),
            reaches: Memo::default(),
            codes: Memo::default(),
            depth: Cell::new(0),
            steps: Cell::new(0),
            refusals: Cell::new(0),
        }
    }

    /// Starts on a new name, with a full allowance of steps.
    pub fn begin(&self) {
        self.steps.set(0);
    }

    /// Every recursion goes through here. Past a limit the result is the default, which means "unknown".
    pub fn bounded<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        if (self.steps.get() + 1).is_multiple_of(STEPS_BETWEEN_CLOCKS) && self.session.is_out_of_time() {
            self.steps.set(MAX_STEPS);
        }
        if self.depth.get() >= MAX_DEPTH || self.steps.get() >= MAX_STEPS {
            self.refusals.set(self.refusals.get().wrapping_add(1));
            return T::default();
        }
        self.steps.set(self.steps.get() + 1);
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// Does `work` once for each key. Asked again meanwhile, which is a cycle, it gives the default. A result that
    /// a limit spoiled is not kept, since the next name may reach it with more to spare.
    pub fn remembered<Key: Hash + Eq + Clone, T: Default + Clone>(
        &self,
        memo: &Memo<Key, T>,
        key: Key,
        work: impl FnOnce() -> T,
    ) -> T {
        if let Some(known) = memo.borrow().get(&key) {
            return known.clone();
        }
        memo.borrow_mut().insert(key.clone(), T::default());
        let refusals = self.refusals.get();
        let result = self.bounded(work);
        if refusals == self.refusals.get() {
            memo.borrow_mut().insert(key, result.clone());
        } else {
            memo.borrow_mut().remove(&key);
        }
        result
    }

    pub fn document(&self, file: FileId) -> &'a Document {
        if file == self.origin.file { self.origin } else { self.session.document(file) }
    }

    pub fn item(&self, (file, id): ItemId) -> Option<Item<'a>> {
        let document = self.document(file);
        Some(Item { document, symbol: document.outline.symbol(id)? })
    }

    pub fn reach<T>(&self, from: &'a Document, ask: impl FnOnce(&mut Reach<'a>) -> T) -> T {
        ask(self.reaches.borrow_mut().entry(from.file).or_insert_with(|| Reach::new(from)))
    }

    /// Whether `file` is `viewer` or is included by it, directly or not.
    pub fn sees(&self, viewer: &'a Document, file: FileId) -> bool {
        self.reach(viewer, |reach| reach.meets_any(self.session, &[file]))
    }

    pub fn signature(&self, item: Item<'a>) -> Rc<Code<'a>> {
        self.code(item.document, item.symbol.signature, Owner::Declares(item.symbol))
    }

    pub fn signature_context(&self, instance: &Instance<'a>) -> Context<'a> {
        Context { code: self.signature(instance.item), bindings: instance.bindings.clone() }
    }

    pub fn whole_context(&self, instance: &Instance<'a>) -> Context<'a> {
        let Item { document, symbol } = instance.item;
        Context {
            code: self.code(document, symbol.extent, Owner::Declares(symbol)),
            bindings: instance.bindings.clone(),
        }
    }

    /// The smallest stretch round `offset` that can be read by itself.
    pub fn code_at(&self, document: &'a Document, offset: u32) -> Rc<Code<'a>> {
        let enclosing = document.outline.enclosing(offset);
        let mut gap = Span::new(0, u32::MAX);
        if let Some(symbol) = enclosing {
            let has_members =
                symbol.kind.is_class_like() || matches!(symbol.kind, Kind::Namespace | Kind::Enum | Kind::Extension);
            if !has_members || symbol.signature.contains(offset) {
                let span = if has_members { symbol.signature } else { symbol.extent };
                return self.code(document, span, Owner::Declares(symbol));
            }
            gap = Span::new(symbol.signature.end, symbol.extent.end);
        }
        for extent in document.outline.symbols().map(|symbol| symbol.extent) {
            if extent.end <= offset {
                gap.start = gap.start.max(extent.end);
            } else if extent.start > offset {
                gap.end = gap.end.min(extent.start);
            }
        }
        self.code(document, gap, Owner::Within(enclosing))
    }

    fn code(&self, document: &'a Document, span: Span, owner: Owner<'a>) -> Rc<Code<'a>> {
        let read = || Rc::new(Code::new(document, self.session.text(document), span, owner));
        self.codes.borrow_mut().entry((document.file, span)).or_insert_with(read).clone()
    }
}
