//! C, C++, Objective-C and CUDA. They share a reader and rules of their own, since macros keep them from being parsed
//! into a tree.

mod detect;
mod macros;
mod outline;
mod rules;
mod syntax;

use symtrail_frontend::{Document, Frontend, Locals, Profile, Rules, Session, SourceFile};
use symtrail_lang::Language;
use symtrail_outline::{Builder, MacroTable};

const FAMILY: Profile = Profile {
    version: 1,
    is_built_source: true,
    searched_locals: Locals::Declarators,
    family: Some(Language::C),
    marks_virtual_methods: true,
    ..Profile::new(&syntax::C)
};

pub(crate) static C: CFrontend = CFrontend(Profile {
    extension_beats_stem: true,
    macro_rows: || macros::built_in_rows().collect(),
    claim: Some(detect::claim),
    sniff: Some(detect::sniff),
    filter_languages: &[Language::D],
    filter_extensions: &["h"],
    superset: Some(Language::Cpp),
    has_explicit_members: true,
    ..FAMILY
});

pub(crate) static CPP: CFrontend = CFrontend(Profile {
    syntax: &syntax::CPP,
    extension_beats_stem: true,
    filter_languages: &[Language::Cuda],
    filter_extensions: &["h"],
    generated_files: &["*.pb.cc", "*.pb.h"],
    ..FAMILY
});

pub(crate) static OBJECTIVE_C: CFrontend = CFrontend(FAMILY);
pub(crate) static CUDA: CFrontend = CFrontend(Profile { syntax: &syntax::CPP, ..FAMILY });

pub(crate) struct CFrontend(Profile);

impl Frontend for CFrontend {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn outline<'a>(&self, file: SourceFile<'a>, macros: &MacroTable, builder: &mut Builder<'a>) {
        outline::read(builder, file.language, file.text, macros);
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(rules::CRules::new(session, document)))
    }
}
