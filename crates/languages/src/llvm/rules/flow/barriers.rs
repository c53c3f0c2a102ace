//! Whether control stops at a machine instruction. Only the back end's TableGen says so.

use foldhash::HashMap;
use symtrail_frontend::{Document, FileId, Rules, Session, rules_for};
use symtrail_outline::Span;

use crate::llvm::ir::Lexeme;
use crate::llvm::tablegen::made_at;

pub(super) struct Barriers<'a> {
    session: &'a Session<'a>,
    rules: Box<dyn Rules + 'a>,
    of_opcode: HashMap<&'a str, Option<bool>>,
    of_root: HashMap<FileId, Vec<String>>,
}

impl<'a> Barriers<'a> {
    pub fn new(session: &'a Session<'a>, document: &'a Document) -> Self {
        let (of_opcode, of_root) = Default::default();
        Barriers { session, rules: rules_for(session, document), of_opcode, of_root }
    }

    /// `None` if the project has no record of that instruction.
    pub fn is_barrier(&mut self, opcode: &Lexeme<'a>) -> Option<bool> {
        let session = self.session;
        *self.of_opcode.entry(opcode.text).or_insert_with(|| {
            let sites = (!session.is_out_of_time()).then(|| self.rules.resolve(Span::from(opcode.range())).sites)?;
            let made = made_at(session, *sites.first()?).into_iter().find(|made| made.entry.name == opcode.text)?;
            let barriers = self.of_root.entry(made.root.file).or_insert_with(|| made.root.barriers(session));
            Some(barriers.iter().any(|name| name == opcode.text))
        })
    }
}
