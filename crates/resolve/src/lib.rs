//! From a position or a name to what it names, without a build.
//!
//! A [`Resolver`] answers the navigation questions about one [`Project`], which gives it outlines, texts and the
//! files listed under a key. It keeps nothing on disk and opens few files, so it can start cold for every question.
//!
//! ```
//! use symtrail_resolve::{MemoryProject, Precision, Project, Resolver, ResolveTarget};
//!
//! let user = "#include \"pot.h\"\nvoid cook(Pot *pot) { pot->boil(); }\n";
//! let header = "struct Kettle { void boil(); };\nstruct Pot { void boil(); };\n";
//! let project = MemoryProject::from_iter([("cook.cpp", user), ("pot.h", header)]);
//!
//! let file = project.file_at(b"cook.cpp").unwrap();
//! let offset = user.find("boil").unwrap() as u32;
//! let answer = Resolver::new(&project, Default::default()).def(ResolveTarget::Position { file, offset });
//! assert_eq!(answer.occurrences[0].scope, "Pot");
//! assert_eq!(answer.occurrences[0].precision, Precision::Scope);
//! ```
//!
//! The questions are the same in every language, and name none. They ask a file's `Rules` what one name means, and
//! each `LanguageLayer` what it adds; `symtrail-frontend` declares both. Where the rules have no answer, or a language
//! has no rules, every symbol of the same spelling is offered, and the answer says so.
//!
//! `definitions` works out what a target means. `references`, `callees`, `includers` and `hierarchy` build on it, and
//! `links` and `type_graph` on those. `stores` follows functions into fields and `dispatch` methods to those that they
//! override; `indirect` joins both with calls, and `paths` searches all calls.

#![warn(missing_docs)]

mod aliases;
mod by_rules;
mod callees;
mod default_imports;
mod definitions;
mod dependants;
mod dispatch;
mod empty;
mod hierarchy;
mod includers;
mod indirect;
mod links;
mod memory;
mod paths;
mod reference_scan;
mod references;
mod sought;
mod stores;
mod type_graph;

use symtrail_cancel::Cancel;
use symtrail_frontend::{Document, Session, describe, host_rules};
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Role, Span};

pub use links::Links;
pub use memory::MemoryProject;
pub use paths::{CallChain, CallChains};
pub use reference_scan::Enough;
pub use symtrail_frontend::{
    Answer, AnswerRow, BasicBlock, ControlFlowGraph, EvaluatedField, EvaluatedRecord, FileId, PathFilter, Precision,
    Project, QuestionSettings, ResolveTarget, Uses, prefer,
};
pub use type_graph::{BaseEdge, HierarchyNode, TypeGraph};

/// Answers questions about one unchanging view of a project. It keeps what it has read, so drop it after a request.
pub struct Resolver<'a> {
    session: Session<'a>,
}

impl<'a> Resolver<'a> {
    /// Long work stops when `cancel` says so, and the answer then says that it is incomplete.
    pub fn new(project: &'a dyn Project, cancel: Cancel) -> Self {
        Resolver { session: Session::new(project, &LANGUAGES, cancel) }
    }

    /// Applies `settings` to all its questions.
    pub fn with_settings(mut self, settings: QuestionSettings) -> Self {
        self.session.settings = settings;
        self
    }

    /// Whether rows of `file` pass the filter of the settings.
    pub fn admits(&self, file: FileId) -> bool {
        self.session.admits(file)
    }

    /// The name at a position, if it is more than a word, as a `compatible` string is.
    pub fn long_name_at(&self, file: FileId, offset: u32) -> Option<Span> {
        let document = self.session.document(file);
        LANGUAGES.layers.iter().find_map(|layer| layer.name_at(&self.session, document, offset))
    }

    /// Whether the work was cancelled. If so, a record that was not found may still exist.
    pub fn is_out_of_time(&self) -> bool {
        self.session.is_out_of_time()
    }

    /// What a file defines, in the order of its text. Unlike a bare outline, it has whole scopes: `llvm::Value` for
    /// a `Value::getName` that follows `using namespace llvm`.
    pub fn outline(&self, file: FileId) -> Vec<AnswerRow> {
        definitions::outline(&self.session, file)
    }

    /// Those of these names in a file at which a parameter or a local is declared.
    pub fn local_declarations(&self, file: FileId, mut names: Vec<Span>) -> Vec<Span> {
        let rules = host_rules(&self.session, self.session.document(file));
        names.retain(|name| rules.declares_local(*name));
        names
    }

    /// What a page needs in order to show the names in a part of a file differently.
    pub fn links(&self, file: FileId, part: Span) -> Links {
        links::links(&self.session, file, part)
    }

    /// The definitions, in every `#if` arm. For something that is only declared, its declarations.
    pub fn def(&self, target: ResolveTarget) -> Answer {
        definitions::def(&self.session, target)
    }

    /// The declarations. For something that is declared only by its definition, that.
    pub fn decls(&self, target: ResolveTarget) -> Answer {
        definitions::decls(&self.session, target)
    }

    /// The definition of the target's type.
    pub fn type_def(&self, target: ResolveTarget) -> Answer {
        definitions::type_def(&self.session, target)
    }

    /// Whether the rules could work out all of the target's type.
    pub fn knows_type(&self, target: ResolveTarget) -> bool {
        definitions::type_meant(&self.session, target).certainty != symtrail_frontend::Certainty::Guess
    }

    /// Each import of a file that leads to a file, with that file.
    pub fn imported_files(&self, file: FileId) -> Vec<(Span, FileId)> {
        definitions::imported_files(&self.session, file)
    }

    /// The rows of [`Resolver::refs`] for a position that lie in its own file. No other file is searched.
    pub fn refs_in_file(&self, file: FileId, offset: u32) -> Vec<AnswerRow> {
        references::in_file(&self.session, file, offset)
    }

    /// Definitions, declarations and uses, less those that are known to name something else.
    pub fn refs(&self, target: ResolveTarget) -> Answer {
        references::search(&self.session, target, Uses::All, None)
    }

    /// The uses that are calls.
    pub fn callers(&self, target: ResolveTarget) -> Answer {
        self.uses(target, Uses::Calls, None)
    }

    /// Those references that are `uses`. With `enough`, it may be only the start of them, unless little is left to read.
    pub fn uses(&self, target: ResolveTarget, uses: Uses, enough: Option<Enough>) -> Answer {
        references::search(&self.session, target, uses, enough)
    }

    /// The calls that may reach the target through a field, a variable, a virtual method, an interface or a trait. A
    /// note says where it is only passed on.
    pub fn indirect_callers(&self, target: ResolveTarget) -> Answer {
        indirect::callers(&self.session, target)
    }

    /// The definition of each function that the target calls, in the order of the calls. A callee that is not in
    /// the project is listed at its first call.
    pub fn callees(&self, target: ResolveTarget) -> Answer {
        callees::callees(&self.session, target)
    }

    /// The definitions of the functions that the target's calls may reach in the ways of [`Resolver::indirect_callers`].
    pub fn indirect_callees(&self, target: ResolveTarget) -> Answer {
        indirect::callees(&self.session, target)
    }

    /// Whether the row declares a variable or a field whose type lets it hold a function.
    pub fn holds_function(&self, row: &AnswerRow) -> bool {
        let is_holder = |document: &Document| {
            document
                .outline
                .symbol_at(row.offset)
                .is_some_and(|it| stores::is_holder(&self.session, document.site(&it)))
        };
        row.role != Role::Reference && is_holder(self.session.document(row.file))
    }

    /// The shortest chains of calls from one function to another.
    pub fn paths(&self, from: ResolveTarget, to: ResolveTarget, is_direct: bool) -> CallChains {
        paths::search(&self.session, from, to, is_direct)
    }

    /// The files that the import at a position leads to, or else the one on its line.
    pub fn files_imported_at(&self, file: FileId, offset: u32, on_line: bool) -> Vec<FileId> {
        includers::files_imported_at(&self.session, file, offset, on_line)
    }

    /// The lines that include, import or build one of `files`.
    pub fn includers(&self, files: &[FileId]) -> Answer {
        includers::includers(&self.session, files)
    }

    /// The types that extend or implement the target, direct ones first.
    pub fn derived(&self, target: ResolveTarget) -> Answer {
        hierarchy::derived(&self.session, target)
    }

    /// The methods that override the target, or the functions that are stored in it, each at its definition.
    pub fn overrides(&self, target: ResolveTarget) -> Answer {
        indirect::overrides(&self.session, target)
    }

    /// Why a question about `target`, which is spelled `subject`, has no rows.
    pub fn why_empty(&self, target: ResolveTarget, subject: &str) -> symtrail_lang::EmptyReason {
        empty::reason(&self.session, target, subject)
    }

    /// The bases and descendants of the type at a position. A name is taken for a base from outside the project.
    pub fn type_hierarchy(&self, target: ResolveTarget) -> TypeGraph {
        type_graph::type_hierarchy(&self.session, target)
    }

    /// The function or macro whose definition holds `offset`.
    pub fn function_around(&self, file: FileId, offset: u32) -> Option<AnswerRow> {
        Some(describe(&self.session, definitions::function_around(&self.session, file, offset)?, Precision::Scope))
    }

    /// The control flow of the function that is named at `offset`, or else of the one that holds it.
    pub fn flow(&self, file: FileId, offset: u32) -> Option<ControlFlowGraph> {
        let document = self.session.document(file);
        LANGUAGES.frontend(document.language).control_flow(&self.session, document, offset as usize)
    }

    /// The evaluated record that the target names, in any language. This evaluates its source again.
    pub fn record(&self, target: ResolveTarget) -> Option<EvaluatedRecord> {
        let sites = definitions::meaning(&self.session, target).sites;
        LANGUAGES.layers.iter().find_map(|layer| layer.record(&self.session, &sites))
    }

    /// In words, each evaluation so far that met a limit, and so may lack a record that was not found.
    pub fn evaluations_cut_short(&self) -> Vec<String> {
        LANGUAGES.layers.iter().flat_map(|layer| layer.limits_met(&self.session)).collect()
    }
}
