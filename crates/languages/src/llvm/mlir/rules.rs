//! What a name in MLIR refers to.

use std::cell::OnceCell;

use symtrail_frontend::{Document, Resolution, Rules, Session, Site, What};
use symtrail_outline::{Kind, Span};

use super::lexer::{Class, is_operation_name};
use super::module::Module;
use crate::llvm::trail::{follow_bare_operation, follow_operation};

pub(super) struct MlirRules<'a> {
    session: &'a Session<'a>,
    document: &'a Document,
    module: OnceCell<Module<'a>>,
}

impl<'a> MlirRules<'a> {
    pub fn new(session: &'a Session<'a>, document: &'a Document) -> Self {
        MlirRules { session, document, module: OnceCell::new() }
    }

    fn module(&self) -> &Module<'a> {
        self.module.get_or_init(|| Module::read(self.session.text(self.document)))
    }

    /// The token that holds the byte at `offset`, if it can be a name.
    fn token_at(&self, offset: u32) -> Option<(usize, Class)> {
        let tokens = &self.module().tokens;
        let at = tokens.partition_point(|token| token.whole.end <= offset);
        let token = tokens.get(at).filter(|it| it.whole.contains(offset) && !it.name.is_empty())?;
        (!matches!(token.class, Class::Mark | Class::Number)).then_some((at, token.class))
    }

    /// The token that defines the name at `offset`, if the file does.
    fn definition(&self, offset: u32) -> Option<usize> {
        let (at, class) = self.token_at(offset).filter(|(_, class)| *class != Class::Word)?;
        self.module().definition(at).filter(|&definition| class != Class::String || definition == at)
    }
}

impl Rules for MlirRules<'_> {
    fn name_at(&self, offset: u32) -> Option<Span> {
        let (at, class) = self.token_at(offset)?;
        let is_name = class != Class::String || is_operation_name(self.module().word(at));
        is_name.then(|| self.module().tokens[at].name)
    }

    fn resolve(&self, name: Span) -> Resolution {
        let (session, document, module) = (self.session, self.document, self.module());
        if let Some(at) = self.definition(name.start) {
            let (name, class) = (module.tokens[at].name, module.tokens[at].class);
            let kind = match class {
                Class::Block => Kind::Label,
                _ if module.is_argument(at) => Kind::Parameter,
                _ => Kind::Variable,
            };
            let symbol =
                document.outline.symbol_at(name.start).filter(|_| !matches!(class, Class::Value | Class::Block));
            return Resolution::settled(symbol.map_or(Site::local(document.file, name, kind), |it| document.site(&it)));
        }
        let Some((at, class)) = self.token_at(name.start) else { return Resolution::none() };
        let word = module.word(at);
        match class {
            Class::Word | Class::String if is_operation_name(word) => {
                follow_operation(session, &document.path, "", word)
            }
            Class::Type if is_operation_name(word) => follow_operation(session, &document.path, "!", word),
            Class::Attribute if is_operation_name(word) => follow_operation(session, &document.path, "#", word),
            Class::Word if let Some(around) = module.operations_around(at) => {
                follow_bare_operation(session, &document.path, around, word)
            }
            _ => Resolution::none(),
        }
    }

    fn uses(&self, name: Span) -> Option<Vec<Span>> {
        let (definition, module) = (self.definition(name.start)?, self.module());
        let namesakes = module.tokens.iter().enumerate().filter(|(at, _)| module.word(*at) == module.word(definition));
        Some(namesakes.map(|(_, it)| it.name).filter(|it| self.definition(it.start) == Some(definition)).collect())
    }

    fn could_mean(&self, _name: Span, site: Site) -> bool {
        matches!(site.what, What::Made(_))
    }

    fn is_call(&self, name: Span) -> Option<bool> {
        Some(self.token_at(name.start).is_some_and(|(at, _)| self.module().is_call(at)))
    }
}
