//! The grammar of statements, and of the bodies of records.

use super::lexer::TokenClass;
use super::parser::Parser;
use super::{Assignment, Block, Declaration, Definition, Expr, FieldPart, Form, ParsedFile, Statement};

#[derive(Clone, Copy, PartialEq)]
enum BlockContext {
    File,
    Braces,
    RecordBody,
}

impl<'a> Parser<'a> {
    pub fn file(mut self) -> ParsedFile<'a> {
        let statements = self.statements(BlockContext::File);
        ParsedFile { statements, is_partial: self.is_partial }
    }

    fn statements(&mut self, within: BlockContext) -> Block<'a> {
        let mut statements = Vec::new();
        loop {
            statements.extend(self.lexer.directives.drain(..).map(Statement::Directive));
            // A definition inside a record means that a brace is missing.
            let is_cut_off =
                within == BlockContext::RecordBody && matches!(self.word(), "class" | "def" | "defm" | "multiclass");
            if self.token.kind == TokenClass::End || is_cut_off || (within != BlockContext::File && self.is_at(b'}')) {
                return self.arena.alloc_slice_copy(&statements);
            }
            let start = self.token.start;
            statements.extend(if within == BlockContext::RecordBody { self.body_item() } else { self.statement() });
            if self.token.start == start && !self.eat(b';') {
                self.is_partial = true;
                self.advance();
            }
        }
    }

    fn statement(&mut self) -> Option<Statement<'a>> {
        let read: fn(&mut Self) -> Option<Statement<'a>> = match self.word() {
            "class" => return self.definition(Form::Class),
            "multiclass" => return self.definition(Form::Multiclass),
            "def" => return self.definition(Form::Def),
            "defm" => return self.definition(Form::Defm),
            "include" => |parser| parser.take(TokenClass::String).map(Statement::Include),
            "let" => Self::let_block,
            "defvar" => Self::defvar,
            "defset" => Self::defset,
            "deftype" => Self::deftype,
            "foreach" => Self::foreach,
            "if" => Self::conditional,
            "assert" | "dump" => Self::diagnostic,
            _ => return None,
        };
        self.advance();
        let statement = read(self);
        self.is_partial |= statement.is_none();
        statement
    }

    fn body_item(&mut self) -> Option<Statement<'a>> {
        let item = match self.word() {
            "defvar" | "assert" | "dump" => return self.statement(),
            "" => return None,
            "let" => {
                self.advance();
                Statement::Assignment(self.arena.alloc(self.assignment()?))
            }
            _ => Statement::Field(self.arena.alloc(self.declaration()?)),
        };
        self.expect(b';');
        Some(item)
    }

    /// Statements in braces, or a single one.
    fn block(&mut self) -> Block<'a> {
        let read = |parser: &mut Self| -> Block<'a> {
            if parser.is_at(b'{') {
                return parser.braces(BlockContext::Braces);
            }
            parser.statement().map_or(&[], |statement| std::slice::from_ref(parser.arena.alloc(statement)))
        };
        self.nested(read).unwrap_or_default()
    }

    fn braces(&mut self, within: BlockContext) -> Block<'a> {
        self.expect(b'{');
        let statements = self.statements(within);
        self.expect(b'}');
        statements
    }

    fn definition(&mut self, form: Form) -> Option<Statement<'a>> {
        let keyword = self.advance();
        let name_start = self.token.start;
        let name = match form {
            Form::Class | Form::Multiclass => Some(Expr::Name(self.name()?)),
            Form::Def | Form::Defm if matches!(self.token.kind, TokenClass::Mark(b':' | b';' | b'{')) => None,
            Form::Def | Form::Defm => Some(self.record_name()).filter(|name| !matches!(name, Expr::Error)),
        };
        let label = if name.is_some() { self.text_from(name_start) } else { keyword };
        let parameters = if self.eat(b'<') { self.closed_by(b'>', Self::declaration) } else { &[] };
        let parents = if self.eat(b':') { self.separated(Self::parent) } else { &[] };
        let header_end = self.previous_end;
        let body = if self.is_at(b'{') {
            let within = if form == Form::Multiclass { BlockContext::Braces } else { BlockContext::RecordBody };
            self.nested(|parser| parser.braces(within)).unwrap_or_default()
        } else {
            self.expect(b';');
            &[]
        };
        let (start, end) = (keyword.offset, self.previous_end);
        let definition = Definition { form, start, name, label, parameters, parents, header_end, body, end };
        Some(Statement::Definition(self.arena.alloc(definition)))
    }

    fn declaration(&mut self) -> Option<Declaration<'a>> {
        self.eat_word("field");
        let (declared_type, name) = (self.written_type()?, self.name()?);
        let value = self.eat(b'=').then(|| self.value());
        Some(Declaration { declared_type, name, value, end: self.previous_end })
    }

    fn assignment(&mut self) -> Option<Assignment<'a>> {
        let first = self.name()?;
        let (name, part) = match (first.text, self.token.kind) {
            ("prepend", TokenClass::Name) => (self.advance(), FieldPart::Start),
            ("append", TokenClass::Name) => (self.advance(), FieldPart::End),
            _ if self.eat(b'{') => (first, FieldPart::Bits(self.pieces(b'}'))),
            _ if self.eat(b'<') => (first, FieldPart::Bits(self.pieces(b'>'))),
            _ => (first, FieldPart::Whole),
        };
        self.expect(b'=');
        Some(Assignment { name, part, value: self.value() })
    }

    fn let_block(&mut self) -> Option<Statement<'a>> {
        let assignments = self.separated(Self::assignment);
        self.expect_word("in");
        Some(Statement::Let(assignments, self.block()))
    }

    fn defvar(&mut self) -> Option<Statement<'a>> {
        let name = self.name()?;
        self.expect(b'=');
        let value = self.arena.alloc(self.value());
        self.expect(b';');
        Some(Statement::Defvar(name, value))
    }

    fn defset(&mut self) -> Option<Statement<'a>> {
        let (declared_type, name) = (self.written_type()?, self.name()?);
        self.expect(b'=');
        let body = self.block();
        let set = Declaration { declared_type, name, value: None, end: self.previous_end };
        Some(Statement::Defset(self.arena.alloc(set), body))
    }

    fn deftype(&mut self) -> Option<Statement<'a>> {
        let name = self.name()?;
        self.expect(b'=');
        let declared_type = self.written_type()?;
        self.expect(b';');
        let alias = Declaration { declared_type, name, value: None, end: self.previous_end };
        Some(Statement::Deftype(self.arena.alloc(alias)))
    }

    fn foreach(&mut self) -> Option<Statement<'a>> {
        let variable = self.name()?;
        self.expect(b'=');
        let values = if self.eat(b'{') {
            Expr::Range(self.pieces(b'}'))
        } else {
            let piece = self.piece();
            if piece.last.is_some() { Expr::Range(self.arena.alloc([piece])) } else { piece.first }
        };
        self.expect_word("in");
        Some(Statement::Foreach(variable, self.arena.alloc(values), self.block()))
    }

    fn conditional(&mut self) -> Option<Statement<'a>> {
        let condition = self.arena.alloc(self.value());
        self.expect_word("then");
        let then = self.block();
        let otherwise = if self.eat_word("else") { self.block() } else { &[] };
        Some(Statement::If(condition, then, otherwise))
    }

    fn diagnostic(&mut self) -> Option<Statement<'a>> {
        Some(Statement::Diagnostic(self.closed_by(b';', |parser| Some(parser.value()))))
    }
}
