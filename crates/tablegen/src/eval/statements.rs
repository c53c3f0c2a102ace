//! Running statements, which makes and names the records.

use super::model::{Defm, EvalScope, Expansion, Instantiation, Lets, Template, ValueCache};
use super::{Evaluator, Include, Record, Value};
use crate::Limit;
use crate::syntax::{Block, ClassRef, Definition, Directive, Expr, Form, Statement, parse};

/// How many defms may lead to one record. Each record lists them all, so this is far below the limit on depth.
const MAX_DEFM_CHAIN: usize = 64;

/// How many parents one definition may name, for the same reason.
const MAX_PARENTS: usize = 64;

/// The file, scope and `let` blocks that enclose a statement.
#[derive(Clone, Copy)]
struct StatementContext<'a> {
    file: u32,
    scope: EvalScope<'a>,
    lets: Option<&'a Lets<'a>>,
    defm: Option<&'a Defm<'a>>,
    /// The value of `NAME`, inside a multiclass.
    prefix: Option<&'a str>,
    /// Whether a `defvar` here is global.
    is_top_level: bool,
}

/// For each open `#ifdef`, whether its lines are read.
#[derive(Default)]
struct Conditions {
    arms: Vec<bool>,
    skipping: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn run_root(&mut self, path: &[u8]) {
        let context = StatementContext {
            file: 0,
            scope: EvalScope::Global,
            lets: None,
            defm: None,
            prefix: None,
            is_top_level: true,
        };
        self.run_file(path.to_vec(), context);
    }

    /// Runs a file unless it has been run before. That stops include cycles, and a second run could only redefine its
    /// names.
    fn run_file(&mut self, path: Vec<u8>, context: StatementContext<'a>) -> u32 {
        if let Some(file) = self.files.iter().position(|known| *known == path) {
            return file as u32;
        }
        let file = self.files.len() as u32;
        let text = self.sources.text(&path).unwrap_or_default();
        self.files.push(path);
        if self.spend(text.len() / 4).is_some() {
            let tree = parse(self.arena, self.arena.alloc_str(&text));
            self.run_block(tree.statements, StatementContext { file, ..context });
        }
        file
    }

    fn run_block(&mut self, block: Block<'a>, mut context: StatementContext<'a>) -> Option<()> {
        self.deeper(|this| {
            let mut conditions = Conditions::default();
            for statement in block {
                this.spend(1)?;
                if let Statement::Directive(directive) = *statement {
                    this.obey(directive, &mut conditions);
                } else if conditions.skipping == 0 {
                    this.run_statement(statement, &mut context);
                }
            }
            Some(())
        })
    }

    fn obey(&mut self, directive: Directive<'a>, conditions: &mut Conditions) {
        let mut close = || conditions.arms.pop().inspect(|&was_read| conditions.skipping -= usize::from(!was_read));
        let opened = match directive {
            Directive::IfDefined(name) => Some(self.macros.contains(name)),
            Directive::IfNotDefined(name) => Some(!self.macros.contains(name)),
            Directive::Else => close().map(|was_read| !was_read),
            Directive::EndIf => close().and(None),
            Directive::Define(name) => {
                self.macros.extend((conditions.skipping == 0).then_some(name));
                None
            }
        };
        conditions.arms.extend(opened);
        conditions.skipping += usize::from(opened == Some(false));
    }

    fn run_statement(&mut self, statement: &'a Statement<'a>, context: &mut StatementContext<'a>) -> Option<()> {
        let inner = StatementContext { is_top_level: false, ..*context };
        match *statement {
            Statement::Include(path) => {
                self.spend(self.files.len())?;
                let found = self.sources.locate(&self.files[context.file as usize], path.text);
                let found = found.map(|found| self.run_file(found, *context));
                self.includes.push(Include { includer: context.file, written: path.text, found });
            }
            Statement::Definition(definition) => self.define(definition, *context)?,
            Statement::Let(assignments, body) => {
                let lets = self.arena.alloc(Lets { assignments, scope: context.scope, outer: context.lets });
                self.run_block(body, StatementContext { lets: Some(lets), ..inner });
            }
            Statement::Defvar(name, value) => {
                let variable = self.defer(name.text, value, context.scope);
                if context.is_top_level {
                    self.globals.entry(name.text).or_insert(variable);
                } else {
                    context.scope = EvalScope::Variable(variable);
                }
            }
            Statement::Defset(set, body) => {
                let first = self.records.len();
                self.run_block(body, *context);
                self.spend(self.records.len() - first)?;
                let members = self.records[first..].iter().map(|&record| Value::Record(record));
                let members = Value::List(self.arena.alloc_slice_fill_iter(members));
                self.globals.insert(set.name.text, self.bind(set.name.text, members, EvalScope::Global));
            }
            Statement::Foreach(name, values, body) => {
                let values = self.value(values, context.scope);
                for &value in values.list().or(values.integer().map(|_| std::slice::from_ref(&values)))? {
                    let scope = EvalScope::Variable(self.bind(name.text, value, context.scope));
                    self.run_block(body, StatementContext { scope, ..inner })?;
                }
            }
            Statement::If(condition, then, otherwise) => {
                let is_true = self.value(condition, context.scope).integer()? != 0;
                self.run_block(if is_true { then } else { otherwise }, inner);
            }
            _ => {}
        }
        Some(())
    }

    fn define(&mut self, definition: &'a Definition<'a>, context: StatementContext<'a>) -> Option<()> {
        if definition.parents.len() > MAX_PARENTS {
            return self.budget.refuse(Limit::Depth);
        }
        // A defm lists multiclasses and then classes. One name may be both.
        let multiclass_count = match definition.form {
            Form::Class | Form::Def => 0,
            Form::Multiclass => definition.parents.len(),
            Form::Defm => {
                let is_class = |parent: &ClassRef| self.classes.contains_key(parent.name.text);
                let later = definition.parents.iter().skip(1).take_while(|parent| !is_class(parent));
                definition.parents.len().min(1 + later.count())
            }
        };
        let (multiclasses, classes) = definition.parents.split_at(multiclass_count);
        let classes: Vec<_> =
            classes.iter().filter_map(|parent| Some((*self.classes.get(parent.name.text)?, parent))).collect();
        let StatementContext { file, scope, lets, .. } = context;
        let classes = self.arena.alloc_slice_copy(&classes);
        let template = &*self.arena.alloc(Template { definition, file, scope, lets, classes });
        let layer = Instantiation::new(template, &[], EvalScope::Global);
        match definition.form {
            Form::Class => _ = self.classes.insert(template.name(), template),
            Form::Multiclass => _ = self.multiclasses.insert(template.name(), template),
            Form::Def => {
                let name = self.record_name(definition, context)?;
                if !name.is_empty() && !self.records_by_name.contains_key(name) {
                    self.budget.add_record()?;
                    let record =
                        self.arena.alloc(Record { name, layer, defm: context.defm, fields: ValueCache::default() });
                    self.records_by_name.insert(name, record);
                    self.records.push(record);
                }
            }
            Form::Defm => {
                if std::iter::successors(context.defm, |defm| defm.outer).count() >= MAX_DEFM_CHAIN {
                    return self.budget.refuse(Limit::Depth);
                }
                let name = self.record_name(definition, context)?;
                let defm = self.arena.alloc(Defm { layer, outer: context.defm });
                for multiclass in multiclasses {
                    self.expand(multiclass, scope, name, defm);
                }
            }
        }
        Some(())
    }

    fn expand(
        &mut self,
        call: &'a ClassRef<'a>,
        caller: EvalScope<'a>,
        name: &'a str,
        defm: &'a Defm<'a>,
    ) -> Option<()> {
        let template = *self.multiclasses.get(call.name.text)?;
        let layer = Instantiation::new(template, call.arguments, caller);
        let scope = EvalScope::Multiclass(self.arena.alloc(Expansion { layer, name }));
        for parent in template.definition.parents {
            self.deeper(|this| this.expand(parent, scope, name, defm));
        }
        let Template { file, lets, definition, .. } = *template;
        let context = StatementContext { file, scope, lets, defm: Some(defm), prefix: Some(name), is_top_level: false };
        self.run_block(definition.body, context)
    }

    /// In a multiclass, a name that is not made from `NAME` gets it as a prefix.
    fn record_name(&mut self, definition: &'a Definition<'a>, context: StatementContext<'a>) -> Option<&'a str> {
        let (own, takes_prefix) = match &definition.name {
            None | Some(Expr::Unset) => {
                self.anonymous_count += 1;
                let name = self.arena.alloc_str(&format!("anonymous_{}", self.anonymous_count));
                (&*name, definition.form == Form::Defm)
            }
            Some(name) => {
                let value = self.name_part(name, context.scope);
                (self.text_of(value)?, context.prefix.is_some() && !self.mentions_name(name, context.scope))
            }
        };
        match context.prefix.filter(|_| takes_prefix) {
            Some(prefix) => self.join(&[prefix, own], ""),
            None => Some(own),
        }
    }
}
