//! What each name in one file is, as far as that file can tell.
//!
//! Locals are resolved here. Classes, records and inherited fields may be in other files, so for those a
//! [`NameMention`] says what to look for and where.

use std::ops::Range;

use foldhash::HashMap;

use crate::syntax::{
    Arena, Assignment, Block, ClassRef, Declaration, DeclaredType, Definition, Expr, FieldPart, Form, Operation,
    Statement, Word, parse,
};

/// The names, strings and code blocks of one file.
#[derive(Default)]
pub struct Names {
    uses: Vec<NameMention>,
    /// The offset of every class or multiclass that is named as a parent.
    parents: Vec<u32>,
}

/// One occurrence of a name, a string or a code block.
#[derive(Clone, Debug)]
pub struct NameMention {
    /// Its bytes in the file.
    pub range: Range<u32>,
    /// What it refers to.
    pub meaning: Meaning,
}

/// What an occurrence refers to, as far as its own file can tell.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// A local where it is declared, or where nothing can hide it.
    Local(Local),
    /// A class, or a `deftype`.
    Class,
    /// A multiclass, or else a class that a defm adds to its records.
    Multiclass,
    /// A field of one of `parents`, or else the `local`, or else a record or global variable. After `#`, a global is
    /// only text, unless it is a list.
    Value {
        /// The parents of the enclosing class or def.
        parents: Parents,
        /// A variable of that name outside its body, which an inherited field would hide.
        local: Option<Local>,
        /// Whether the name follows a `#`.
        is_pasted: bool,
    },
    /// The field that a `let` sets, which one of the parents declares.
    Assigned(Parents),
    /// The field after a dot. The offset, if any, is that of a name with the same type as what is before the dot.
    Member(Option<u32>),
    /// A parameter, given by name, of the class or multiclass that is named at this offset.
    Parameter(u32),
    /// Text in the name of a def or defm, or the keyword of an anonymous one. This is the range of the whole name.
    RecordName(Range<u32>),
    /// A string that `!cast` takes as the name of a record.
    CastString,
    /// Any other string.
    String,
    /// A `[{ … }]` block.
    Code,
}

/// A run of the parent classes that the file names. [`Names::parents`] gives their offsets.
pub type Parents = Range<u32>;

/// A template parameter, a variable, or a field in the body that declares it.
#[derive(Clone, Debug)]
pub struct Local {
    /// Its name, where it is declared.
    pub range: Range<u32>,
    /// Whether it is a template parameter.
    pub is_parameter: bool,
    /// The offset of a name that has the same type. A list counts as having the type of its elements.
    pub typed_like: Option<u32>,
}

impl Names {
    /// Parses `text` and classifies its names.
    pub fn read(text: &str) -> Names {
        let arena = Arena::new();
        let mut collector = NameCollector::default();
        collector.statements(parse(&arena, text).statements);
        collector.names.uses.sort_by_key(|found| found.range.start);
        collector.names
    }

    /// The occurrence at an offset. There is none in a comment, a keyword, a number or the `$name` in a dag.
    pub fn at(&self, offset: u32) -> Option<&NameMention> {
        let after = self.uses.partition_point(|found| found.range.start <= offset);
        self.uses[..after].last().filter(|found| found.range.contains(&offset))
    }

    /// The offsets at which these parents are named.
    pub fn parents(&self, parents: &Parents) -> &[u32] {
        &self.parents[parents.start as usize..parents.end as usize]
    }

    /// The parameter `name` among those declared in `header`.
    pub fn parameter(&self, text: &str, header: Range<u32>, name: &str) -> Option<&Local> {
        let first = self.uses.partition_point(|found| found.range.start < header.start);
        let mut inside = self.uses[first..].iter().take_while(|found| found.range.start < header.end);
        inside.find_map(|found| match &found.meaning {
            Meaning::Local(local) if local.is_parameter => {
                (text.get(local.range.start as usize..local.range.end as usize) == Some(name)).then_some(local)
            }
            _ => None,
        })
    }
}

#[derive(Default)]
struct NameCollector<'a> {
    names: Names,
    /// For each name its bindings, innermost last, each with whether an inherited field would hide it.
    bindings: HashMap<&'a str, Vec<(Local, bool)>>,
    /// The names that are bound, in order, so that a block can unbind its own.
    bound: Vec<&'a str>,
    /// The parents of the class or def that is being read, so far.
    owner: Option<Parents>,
}

impl<'a> NameCollector<'a> {
    fn statements(&mut self, block: Block<'a>) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn scoped(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        read(self);
        for name in self.bound.drain(outer..) {
            self.bindings.get_mut(name).and_then(Vec::pop);
        }
    }

    fn statement(&mut self, statement: &'a Statement<'a>) {
        match *statement {
            Statement::Definition(definition) => self.scoped(|this| this.definition(definition)),
            Statement::Field(field) => self.declaration(field, false),
            Statement::Assignment(assignment) => {
                let meaning = match self.binding(assignment.name) {
                    Some((field, false)) => Meaning::Local(field),
                    _ => Meaning::Assigned(self.owner.clone().unwrap_or_default()),
                };
                self.add(assignment.name, meaning);
                self.assigned_value(assignment);
            }
            Statement::Let(assignments, body) => {
                assignments.iter().for_each(|assignment| self.assigned_value(assignment));
                let first = self.parent_count();
                self.scoped(|this| this.statements(body));
                let parents = first..self.parent_count();
                assignments.iter().for_each(|it| self.add(it.name, Meaning::Assigned(parents.clone())));
            }
            Statement::Defvar(name, value) => {
                self.expr(value);
                self.bind(name, false, typed_like(value));
            }
            Statement::Defset(set, body) => {
                self.written_type(&set.declared_type);
                self.statements(body);
            }
            Statement::Deftype(alias) => self.written_type(&alias.declared_type),
            Statement::Foreach(name, values, body) => self.scoped(|this| {
                this.expr(values);
                this.bind(name, false, typed_like(values));
                this.statements(body);
            }),
            Statement::If(condition, then, otherwise) => {
                self.expr(condition);
                [then, otherwise].into_iter().for_each(|arm| self.scoped(|this| this.statements(arm)));
            }
            Statement::Diagnostic(values) => values.iter().for_each(|value| self.expr(value)),
            Statement::Include(_) | Statement::Directive(_) => {}
        }
    }

    fn definition(&mut self, definition: &'a Definition<'a>) {
        let Definition { form, label, .. } = *definition;
        match (form, &definition.name) {
            (Form::Class | Form::Multiclass, _) => {}
            (_, Some(name)) => self.record_name(name, label),
            (_, None) => self.add(label, Meaning::RecordName(label.range())),
        }
        definition.parameters.iter().for_each(|parameter| self.declaration(parameter, true));
        let has_fields = matches!(form, Form::Class | Form::Def);
        let first = self.parent_count();
        for parent in definition.parents {
            self.reference(parent, if has_fields { Meaning::Class } else { Meaning::Multiclass });
            self.names.parents.push(parent.name.offset);
            self.owner = has_fields.then_some(first..self.parent_count());
        }
        self.owner = has_fields.then_some(first..self.parent_count());
        self.statements(definition.body);
        self.owner = None;
    }

    fn record_name(&mut self, name: &'a Expr<'a>, whole: Word) {
        match *name {
            Expr::Paste(parts) => parts.iter().for_each(|part| self.record_name(part, whole)),
            Expr::Name(word) if self.binding(word).is_none() => self.add(word, Meaning::RecordName(whole.range())),
            Expr::String(word) => self.add(word, Meaning::RecordName(whole.range())),
            _ => self.expr(name),
        }
    }

    fn declaration(&mut self, declaration: &'a Declaration<'a>, is_parameter: bool) {
        self.written_type(&declaration.declared_type);
        declaration.value.iter().for_each(|value| self.expr(value));
        self.bind(declaration.name, is_parameter, declaration.declared_type.class.map(|class| class.offset));
    }

    fn assigned_value(&mut self, assignment: &'a Assignment<'a>) {
        if let FieldPart::Bits(bits) = assignment.part {
            bits.iter().flat_map(|piece| piece.ends()).for_each(|end| self.expr(end));
        }
        self.expr(&assignment.value);
    }

    fn reference(&mut self, reference: &'a ClassRef<'a>, meaning: Meaning) {
        self.add(reference.name, meaning);
        for argument in reference.arguments {
            argument.parameter.into_iter().for_each(|&name| self.add(name, Meaning::Parameter(reference.name.offset)));
            self.expr(&argument.value);
        }
    }

    fn written_type(&mut self, written: &DeclaredType) {
        written.class.into_iter().for_each(|class| self.add(class, Meaning::Class));
    }

    fn expr(&mut self, expr: &'a Expr<'a>) {
        match *expr {
            Expr::Name(name) => self.value_name(name, false),
            Expr::String(text) => self.add(text, Meaning::String),
            Expr::Code(text) => self.add(text, Meaning::Code),
            Expr::Instance(reference) => self.reference(reference, Meaning::Class),
            Expr::Operation(operation) => self.operation(operation),
            Expr::Field(owner, &name) => {
                self.expr(owner);
                self.add(name, Meaning::Member(typed_like(owner)));
            }
            Expr::List(items, Some(element)) => {
                items.iter().for_each(|item| self.expr(item));
                self.written_type(element);
            }
            Expr::Paste([first, rest @ ..]) => {
                self.expr(first);
                for part in rest {
                    if let Expr::Name(name) = *part { self.value_name(name, true) } else { self.expr(part) }
                }
            }
            _ => expr.for_each_child(|child| self.expr(child)),
        }
    }

    fn operation(&mut self, operation: &'a Operation<'a>) {
        operation.type_argument.into_iter().for_each(|written| self.written_type(written));
        match (operation.operator, operation.operands) {
            ("foreach" | "filter", [Expr::Name(name), over, body]) => self.scoped(|this| {
                this.expr(over);
                this.bind_innermost(*name, typed_like(over));
                this.expr(body);
            }),
            ("foldl", [start, over, Expr::Name(so_far), Expr::Name(name), body]) => self.scoped(|this| {
                this.expr(start);
                this.expr(over);
                this.bind_innermost(*so_far, typed_like(start));
                this.bind_innermost(*name, typed_like(over));
                this.expr(body);
            }),
            ("cast" | "exists", [Expr::String(name)]) => self.add(*name, Meaning::CastString),
            (_, operands) => operands.iter().for_each(|operand| self.expr(operand)),
        }
    }

    fn value_name(&mut self, name: Word<'a>, is_pasted: bool) {
        let meaning = match (self.binding(name), self.owner.clone()) {
            (Some((local, false)), _) | (Some((local, true)), None) => Meaning::Local(local),
            (binding, owner) => {
                Meaning::Value { parents: owner.unwrap_or_default(), local: binding.map(|it| it.0), is_pasted }
            }
        };
        self.add(name, meaning);
    }

    fn binding(&self, name: Word<'a>) -> Option<(Local, bool)> {
        self.bindings.get(name.text)?.last().cloned()
    }

    /// Inherited fields hide whatever is bound outside the body.
    fn bind(&mut self, name: Word<'a>, is_parameter: bool, typed_like: Option<u32>) {
        self.push_binding(name, Local { range: name.range(), is_parameter, typed_like }, self.owner.is_none());
    }

    fn bind_innermost(&mut self, name: Word<'a>, typed_like: Option<u32>) {
        self.push_binding(name, Local { range: name.range(), is_parameter: false, typed_like }, false);
    }

    fn push_binding(&mut self, name: Word<'a>, local: Local, can_be_hidden: bool) {
        self.add(name, Meaning::Local(local.clone()));
        self.bindings.entry(name.text).or_default().push((local, can_be_hidden));
        self.bound.push(name.text);
    }

    fn add(&mut self, word: Word, meaning: Meaning) {
        self.names.uses.push(NameMention { range: word.range(), meaning });
    }

    fn parent_count(&self) -> u32 {
        self.names.parents.len() as u32
    }
}

/// The offset of a name that has the type of `expr`, or of its elements.
fn typed_like(expr: &Expr) -> Option<u32> {
    match *expr {
        Expr::Name(name) | Expr::Field(_, &name) | Expr::Instance(&ClassRef { name, .. }) => Some(name.offset),
        Expr::List(_, Some(element)) => Some(element.class?.offset),
        Expr::List([first, ..], _) | Expr::Paste([first, ..]) => typed_like(first),
        Expr::Element(list, _) | Expr::ListSlice(list, _) => typed_like(list),
        Expr::Operation(Operation { type_argument: Some(written), .. }) => Some(written.class?.offset),
        Expr::Operation(operation) => typed_like(operation.operands.get(match operation.operator {
            "if" | "cond" | "filter" => 1,
            "foreach" | "subst" => 2,
            _ => 0,
        })?),
        _ => None,
    }
}
