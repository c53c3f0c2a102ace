//! LLVM's own languages: IR, MIR, MLIR, TableGen, and the RUN and check lines of lit tests.
//!
//! `ir` and `lit` read text, and `rules` resolves the names in it; `mlir` does both for MLIR. `tablegen` resolves and evaluates TableGen, and
//! `trail` joins its records to their spellings in other languages. `layer` is how all this reaches those languages.

mod ir;
mod layer;
pub mod lit;
mod mlir;
mod rules;
mod syntax;
mod tablegen;
mod trail;

use symtrail_frontend::{ControlFlowGraph, Document, Frontend, Profile, Rules, Session, SourceFile, TokenStream};
use symtrail_lang::Language;
use symtrail_outline::{Builder, MacroTable};

pub(crate) use layer::LlvmLayer;
pub(crate) use mlir::MLIR;

pub(crate) static IR: IrFrontend = IrFrontend {
    language: Language::LlvmIr,
    profile: Profile {
        version: 0,
        mentions_any_language: true,
        has_control_flow: true,
        ..Profile::new(&syntax::LLVM_IR)
    },
};

pub(crate) static MIR: IrFrontend = IrFrontend {
    language: Language::Mir,
    profile: Profile {
        version: 0,
        mentions_any_language: true,
        has_control_flow: true,
        // A machine function follows the function of IR that it was made from.
        last_definition_wins: true,
        ..Profile::new(&syntax::MIR)
    },
};

pub(crate) static TABLEGEN: TableGenFrontend = TableGenFrontend(Profile {
    version: 1,
    is_built_source: true,
    mentions_any_language: true,
    has_computed_names: true,
    ..Profile::new(&syntax::TABLEGEN)
});

/// IR and MIR get their rules from the layer, since the check lines of any test may quote them.
pub(crate) struct IrFrontend {
    language: Language,
    profile: Profile,
}

impl Frontend for IrFrontend {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn tokens<'a>(&self, text: &'a str) -> TokenStream<'a> {
        Box::new(ir::tokens(self.language, text))
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        ir::outline::read(self.language, file.text, builder);
    }

    fn control_flow(&self, session: &Session, document: &Document, offset: usize) -> Option<ControlFlowGraph> {
        rules::flow(session, document, offset)
    }
}

pub(crate) struct TableGenFrontend(Profile);

impl Frontend for TableGenFrontend {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        tablegen::outline::read(file.text, builder);
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(tablegen::TableGenRules::new(session, document)))
    }
}
