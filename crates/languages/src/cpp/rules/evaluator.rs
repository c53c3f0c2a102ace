//! The state for resolving the names of one file: the code parsed so far, memoized results, and the budget.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use symtrail_frontend::{Document, FileId, Session};
use symtrail_lang::Language;
use symtrail_outline::{Kind, Span};
use symtrail_sema::{BaseType, Budget, Budgeted, MemoTable};

use super::closure::{IncludeClosure, Reach};
use super::code::{CodeOwner, ParsedCode};
use super::conditions::Likelihood;
use super::expressions::ChainOperand;
use super::includes::is_source_file;
use super::model::{CodeContext, Cpp, Decl, DeclId, Instance, LookupKind, LookupResult, Substitution, Type};
use super::scopes::EnclosingScope;
use super::using_directives::UsingDirective;

pub(super) struct CEvaluator<'a> {
    pub session: &'a Session<'a>,
    /// The file that questions are about.
    pub origin: &'a Document,
    pub scopes: MemoTable<DeclId, Rc<[EnclosingScope<'a>]>>,
    pub bases: MemoTable<InstanceId<'a>, Rc<[BaseType<Cpp<'a>>]>>,
    pub declared_types: MemoTable<InstanceId<'a>, Type<'a>>,
    pub type_definitions: MemoTable<DeclId, Vec<Decl<'a>>>,
    pub directives: MemoTable<FileId, Rc<[UsingDirective]>>,
    /// The results of namespace lookup.
    pub outer_names: MemoTable<OuterName<'a>, LookupResult<'a>>,
    /// For a tag, the struct of that name if the origin can see no other.
    pub sole_structs: MemoTable<&'a str, Option<Decl<'a>>>,
    /// The types of locals, by where their names are declared.
    pub local_types: MemoTable<FileOffset, Type<'a>>,
    /// The macros of a name that the origin's headers define, for a use that is called and for one that is not.
    pub header_macros: MemoTable<(&'a str, bool), Vec<Decl<'a>>>,
    /// How likely each `#if` test is to hold.
    pub tests: MemoTable<FileOffset, Likelihood>,
    /// For the start of each long chain, its value so far and the offset of the next access.
    pub chains: RefCell<HashMap<FileOffset, (ChainOperand<'a>, u32)>>,
    pub include_closures: RefCell<HashMap<FileId, IncludeClosure<'a>>>,
    /// The origin, and the session's documents that it has used. Threads would queue for those of popular headers.
    documents: RefCell<HashMap<FileId, &'a Document>>,
    codes: RefCell<HashMap<(FileId, Span), Rc<ParsedCode<'a>>>>,
    budget: Budget,
}

type InstanceId<'a> = (DeclId, Substitution<'a>);
/// A file, the offset of the last thing before the name that bears on it, the namespace around it, and the name.
type OuterName<'a> = (FileId, Option<u32>, Rc<str>, &'a str, LookupKind);
/// A file, and a byte offset in it.
type FileOffset = (FileId, u32);

impl Budgeted for CEvaluator<'_> {
    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn is_out_of_time(&self) -> bool {
        self.session.is_out_of_time()
    }
}

impl<'a> CEvaluator<'a> {
    pub fn new(session: &'a Session<'a>, origin: &'a Document) -> Self {
        CEvaluator {
            session,
            origin,
            scopes: MemoTable::default(),
            bases: MemoTable::default(),
            declared_types: MemoTable::default(),
            type_definitions: MemoTable::default(),
            directives: MemoTable::default(),
            outer_names: MemoTable::default(),
            sole_structs: MemoTable::default(),
            local_types: MemoTable::default(),
            header_macros: MemoTable::default(),
            tests: MemoTable::default(),
            chains: RefCell::default(),
            include_closures: RefCell::default(),
            documents: RefCell::new(HashMap::from_iter([(origin.file, origin)])),
            codes: RefCell::default(),
            budget: Budget::default(),
        }
    }

    pub fn document(&self, file: FileId) -> &'a Document {
        self.documents.borrow_mut().entry(file).or_insert_with(|| self.session.document(file))
    }

    pub fn decl(&self, (file, id): DeclId) -> Option<Decl<'a>> {
        let document = self.document(file);
        Some(Decl { document, symbol: document.outline.symbol(id)? })
    }

    pub fn with_include_closure<T>(&self, from: &'a Document, ask: impl FnOnce(&mut IncludeClosure<'a>) -> T) -> T {
        ask(self
            .include_closures
            .borrow_mut()
            .entry(from.file)
            .or_insert_with(|| IncludeClosure::new(self.session, from)))
    }

    /// Whether `file` is `viewer` or is included by it, directly or not.
    pub fn includes_file(&self, viewer: &'a Document, file: FileId) -> bool {
        self.with_include_closure(viewer, |closure| closure.expand_until_any(self.session, &[file], Reach::Foreign))
    }

    /// Whether the origin is surely compiled as C. A header that looks like C may be for C++ too.
    pub fn is_plain_c(&self) -> bool {
        self.origin.language == Language::C && is_source_file(&self.origin.path)
    }

    /// Whether the origin is built against a standard library that is not in the project.
    pub fn has_system_header(&self) -> bool {
        self.with_include_closure(self.origin, |closure| closure.has_system_header(self.session))
    }

    pub fn signature(&self, decl: Decl<'a>) -> Rc<ParsedCode<'a>> {
        self.code(decl.document, decl.symbol.signature, CodeOwner::Declares(decl.symbol))
    }

    pub fn signature_context(&self, instance: &Instance<'a>) -> CodeContext<'a> {
        CodeContext { code: self.signature(instance.decl), substitution: instance.substitution.clone() }
    }

    pub fn definition_context(&self, instance: &Instance<'a>) -> CodeContext<'a> {
        let Decl { document, symbol } = instance.decl;
        CodeContext {
            code: self.code(document, symbol.extent, CodeOwner::Declares(symbol)),
            substitution: instance.substitution.clone(),
        }
    }

    /// The smallest range around `offset` that can be parsed by itself.
    pub fn code_at(&self, document: &'a Document, offset: u32) -> Rc<ParsedCode<'a>> {
        let enclosing = document.outline.enclosing(offset);
        let mut gap = Span::new(0, u32::MAX);
        if let Some(symbol) = enclosing {
            let has_members =
                symbol.kind.is_class_like() || matches!(symbol.kind, Kind::Namespace | Kind::Enum | Kind::Extension);
            if !has_members || symbol.signature.contains(offset) {
                let span = if has_members { symbol.signature } else { symbol.extent };
                return self.code(document, span, CodeOwner::Declares(symbol));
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
        self.code(document, gap, CodeOwner::Within(enclosing))
    }

    fn code(&self, document: &'a Document, span: Span, owner: CodeOwner<'a>) -> Rc<ParsedCode<'a>> {
        let read = || Rc::new(ParsedCode::new(document, self.session.text(document), span, owner));
        self.codes.borrow_mut().entry((document.file, span)).or_insert_with(read).clone()
    }
}
