//! Tells what sort of name is at a position, and hands it to the part that knows about that sort.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use symtrail_frontend::{Certainty, Document, Resolution, Session, Site};
use symtrail_lang::Language;
use symtrail_outline::{Kind, Span};

use super::assembly::mnemonic_at;
use super::checks::{may_name_symbol, source_names};
use super::code::{Code, Entity};
use super::variables::Variable;
use super::{Source, exactly};
use crate::llvm::ir::outline::ItemKind;
use crate::llvm::lit::{Check, LitWord, Run, Usage, check_words, run_words};
use crate::llvm::trail::{Sort, follow_operation};

pub(super) enum Subject<'s, 'a> {
    Prefix(&'a str),
    Variable(&'a str),
    /// The `LABEL` of a check.
    Label(&'s Check<'a>),
    /// Any other word of a check, by its place among them.
    Expected(&'s Check<'a>, usize),
    /// Any other word of a RUN line.
    Argument(&'s Run<'a>),
    Code(Entity<'a>),
    Mnemonic,
}

pub(super) struct Names<'a> {
    source: Rc<Source<'a>>,
    code: OnceCell<Code<'a>>,
    /// A search for references asks about one variable, and perhaps one line, many times over.
    last_variable: RefCell<Option<(&'a str, Rc<Variable>)>>,
    last_words: RefCell<Option<(usize, Rc<[LitWord]>)>>,
}

impl<'a> Names<'a> {
    pub fn new(session: &'a Session<'a>, document: &'a Document) -> Self {
        let source = Rc::new(Source::new(session, document));
        Names { source, code: OnceCell::new(), last_variable: RefCell::default(), last_words: RefCell::default() }
    }

    pub fn is_in_directive(&self, offset: usize) -> bool {
        let test = self.source.test();
        test.check_at(offset).is_some() || test.run_at(offset).is_some()
    }

    /// The name that holds the byte at `offset`, unless it is the host language's.
    pub fn at(&self, offset: usize) -> Option<(Range<usize>, Subject<'_, 'a>)> {
        let test = self.source.test();
        if let Some(check) = test.check_at(offset) {
            return self.in_check(check, offset);
        }
        if let Some((run, line)) = test.run_at(offset) {
            return self.in_run(run, line, offset);
        }
        if self.source.document.language == Language::Assembly {
            return mnemonic_at(self.source.text(), offset).map(|name| (name, Subject::Mnemonic));
        }
        self.code()?.name_at(offset).map(|(name, entity)| (name, Subject::Code(entity)))
    }

    fn in_check<'s>(&self, check: &'s Check<'a>, offset: usize) -> Option<(Range<usize>, Subject<'s, 'a>)> {
        let words = self.words_of(check);
        let is_in_head = offset < check.range.start + check.prefix.len() + check.suffix.len();
        let index = word_at(&words, offset).or(is_in_head.then_some(0))?;
        let name = words[index].range.clone();
        let subject = match words[index].usage {
            Usage::Prefix => Subject::Prefix(check.prefix),
            Usage::Label => Subject::Label(check),
            Usage::Binding | Usage::Variable => Subject::Variable(&self.source.text()[name.clone()]),
            Usage::Text => Subject::Expected(check, index),
        };
        Some((name, subject))
    }

    fn in_run<'s>(&self, run: &'s Run<'a>, line: Range<usize>, at: usize) -> Option<(Range<usize>, Subject<'s, 'a>)> {
        let text = self.source.text();
        if let Some(prefix) = run.prefixes().find(|it| it.place.contains(&at) && text[it.place.clone()] == *it.name) {
            return Some((prefix.place.clone(), Subject::Prefix(prefix.name)));
        }
        if let Some(name) = run.checkers.iter().flat_map(|checker| &checker.variables).find(|name| name.contains(&at)) {
            return Some((name.clone(), Subject::Variable(&text[name.clone()])));
        }
        let words = self.cached_words(line.start, || run_words(text, line.clone()));
        word_at(&words, at).map(|index| (words[index].range.clone(), Subject::Argument(run)))
    }

    /// Whether the name at `offset` is an argument on a RUN line.
    pub fn is_argument(&self, offset: usize) -> bool {
        self.source.test().run_at(offset).is_some() && matches!(self.at(offset), Some((_, Subject::Argument(_))))
    }

    /// What the name at `offset` refers to, unless it is the host language's.
    pub fn resolve(&self, offset: usize) -> Option<Resolution> {
        let Some((name, subject)) = self.at(offset) else {
            return self.is_in_directive(offset).then(Resolution::unknown);
        };
        Some(match subject {
            Subject::Prefix(prefix) => exactly(self.enablers(prefix)),
            Subject::Variable(variable) => {
                let site = |start| self.source.site(start..start + variable.len(), Kind::Variable);
                exactly(self.variable(variable).bindings(name.start).into_iter().map(site).collect())
            }
            Subject::Label(check) => exactly(self.labelled(check).map(|(_, sites)| sites).unwrap_or_default()),
            Subject::Expected(check, index) => self.expected(check, index),
            Subject::Argument(run) => self.source.resolve_argument(run, name),
            Subject::Code(entity) => self.code()?.resolve(entity, name.start),
            Subject::Mnemonic => return self.mnemonic(&self.source.text()[name]),
        })
    }

    /// Every mention of what the name at `offset` means, if other files cannot mention it.
    pub fn uses(&self, offset: usize) -> Option<Vec<Range<usize>>> {
        let (name, subject) = self.at(offset)?;
        let entity = match subject {
            Subject::Prefix(prefix) => {
                let checks = self.source.test().checks.iter().filter(|check| check.prefix == prefix);
                return Some(checks.map(|check| check.range.start..check.range.start + prefix.len()).collect());
            }
            Subject::Variable(variable) => return Some(self.variable(variable).uses(name.start).collect()),
            Subject::Label(check) => self.printed_entity(&self.labelled(check)?.0)?,
            _ => self.entity_at(offset)?.1,
        };
        if matches!(entity, Entity::Target(sort, name) if !self.source.follow(sort, name).sites.is_empty()) {
            return None;
        }
        let found = self.code()?.candidates(entity, offset).into_iter().filter_map(|at| self.entity_at(at));
        let mut uses: Vec<Range<usize>> = found.filter(|(_, found)| *found == entity).map(|(name, _)| name).collect();
        uses.sort_by_key(|name| name.start);
        uses.dedup();
        Some(uses)
    }

    /// Checks only quote calls, and in IR a quote may come between the name and its bracket.
    pub fn is_call(&self, name: Span) -> Option<bool> {
        if self.is_in_directive(name.start as usize) {
            return Some(false);
        }
        let is_global = |before: &str| before.trim_end_matches('"').ends_with('@');
        let (before, after) = self.source.text().split_at_checked(name.start as usize)?;
        let after = after.get((name.end - name.start) as usize..)?.trim_start_matches(['"', ' ']);
        self.source.is_ir().then(|| is_global(before) && after.starts_with('('))
    }

    /// Where RUN lines enable `prefix`.
    fn enablers(&self, prefix: &str) -> Vec<Site> {
        let enabling = self.source.test().runs.iter().flat_map(Run::prefixes).filter(|it| it.matches(prefix));
        let mut sites: Vec<Site> = enabling
            .map(|enabled| match self.source.text()[enabled.place.clone()] == *prefix {
                true => self.source.site(enabled.place.clone(), Kind::Label),
                false => self.source.implied_site(enabled.place.start, prefix, Kind::Label),
            })
            .collect();
        sites.dedup();
        sites
    }

    /// The word of a label that names a symbol of the file, and that symbol.
    fn labelled(&self, check: &Check) -> Option<(Range<usize>, Vec<Site>)> {
        let words = self.words_of(check);
        let expected = words.iter().filter(|word| word.usage == Usage::Text).map(|word| word.range.clone());
        let mut names = expected.filter(|name| may_name_symbol(self.source.text(), check, name));
        names.find_map(|name| Some((name.clone(), self.printed(check, &name)?)))
    }

    fn expected(&self, check: &Check, index: usize) -> Resolution {
        let (text, words) = (self.source.text(), self.words_of(check));
        let name = &words[index].range;
        if let Some(sites) = may_name_symbol(text, check, name).then(|| self.printed(check, name)).flatten() {
            return exactly(sites);
        }
        let in_back_end = self.source.follow_expected(check, &words, index);
        if !in_back_end.sites.is_empty() {
            return in_back_end;
        }
        let sigil = text[..name.start].strip_suffix(['!', '#']).map_or("", |before| &text[before.len()..name.start]);
        let operation = follow_operation(self.source.session, &self.source.document.path, sigil, &text[name.clone()]);
        if !operation.sites.is_empty() && !text[..name.start].ends_with(['@', '%']) {
            return operation;
        }
        // The output is not the input, so a shared spelling is only a hint.
        let (before, spelling) = (&text[..name.start], &text[name.clone()]);
        let likely = if before.ends_with('%') { self.input_value(name) } else { self.printed(check, name) };
        let is_distinctive = before.ends_with('@') || spelling.contains(|it: char| it == '_' || it.is_uppercase());
        match likely {
            Some(sites) => Resolution::new(sites, Certainty::Guess),
            None if is_distinctive && !before.ends_with('%') => Resolution::unknown(),
            None => exactly(Vec::new()),
        }
    }

    /// The function or variable of the file that is printed as the word at `name`.
    fn printed(&self, check: &Check, name: &Range<usize>) -> Option<Vec<Site>> {
        let Some(code) = self.code() else {
            let spelling = &self.source.text()[name.clone()];
            let header = || check.is_label().then(|| self.source.function_header(spelling))?;
            return self.source.printed_symbol(spelling, name.start).or_else(header).map(|site| vec![site]);
        };
        let Entity::Item(id) = self.printed_entity(name)? else { return None };
        // In MIR, the machine function is what gets checked.
        let machine = code.module.twin(id).filter(|&twin| code.module.items[twin].kind == ItemKind::MachineFunction);
        let machine = machine.map(|twin| self.source.site(code.name_of(twin), Kind::Function));
        Some(machine.into_iter().chain([code.item_site(id)]).collect())
    }

    fn printed_entity(&self, name: &Range<usize>) -> Option<Entity<'a>> {
        let code = self.code()?;
        let spellings = source_names(&self.source.text()[name.clone()]).take(2);
        spellings.map(|spelling| code.global(name.start, b'@', spelling)).find(|entity| *entity != Entity::Nothing)
    }

    /// The type or value called `%name` in the function that a check is in or above.
    fn input_value(&self, name: &Range<usize>) -> Option<Vec<Site>> {
        let (code, spelling) = (self.code()?, &self.source.text()[name.clone()]);
        let value = code.module.item_from(name.start).and_then(|function| code.value(function, spelling));
        let entity = value.or_else(|| code.module.find(name.start, b'%', spelling).map(Entity::Item))?;
        Some(code.resolve(entity, name.start).sites)
    }

    /// What is named at `offset`, in code or as a symbol that a check expects.
    fn entity_at(&self, offset: usize) -> Option<(Range<usize>, Entity<'a>)> {
        match self.at(offset)? {
            (name, Subject::Code(entity)) => Some((name, entity)),
            (name, Subject::Expected(check, _)) if may_name_symbol(self.source.text(), check, &name) => {
                self.printed_entity(&name).map(|entity| (name, entity))
            }
            _ => None,
        }
    }

    /// A macro of the file hides an instruction of the same name.
    fn mnemonic(&self, spelling: &str) -> Option<Resolution> {
        let is_macro = || self.source.document.outline.named(spelling).any(|symbol| symbol.kind == Kind::Macro);
        let resolution = (!self.source.targets().is_empty()).then(|| self.source.follow(Sort::Mnemonic, spelling))?;
        (!resolution.sites.is_empty() && !is_macro()).then_some(resolution)
    }

    fn code(&self) -> Option<&Code<'a>> {
        self.source.is_ir().then(|| self.code.get_or_init(|| Code::read(self.source.clone())))
    }

    fn variable(&self, name: &'a str) -> Rc<Variable> {
        remembered(&self.last_variable, name, || Rc::new(Variable::read(self.source.text(), self.source.test(), name)))
    }

    fn words_of(&self, check: &Check) -> Rc<[LitWord]> {
        self.cached_words(check.range.start, || check_words(self.source.text(), check))
    }

    fn cached_words(&self, line_start: usize, read: impl FnOnce() -> Vec<LitWord>) -> Rc<[LitWord]> {
        remembered(&self.last_words, line_start, || read().into())
    }
}

fn word_at(words: &[LitWord], offset: usize) -> Option<usize> {
    let index = words.partition_point(|word| word.range.end <= offset);
    words.get(index).filter(|word| word.range.contains(&offset)).map(|_| index)
}

fn remembered<Key: PartialEq, Value: Clone>(
    last: &RefCell<Option<(Key, Value)>>,
    key: Key,
    make: impl FnOnce() -> Value,
) -> Value {
    let kept = last.take().filter(|(known, _)| *known == key);
    let value = kept.map_or_else(make, |(_, value)| value);
    last.replace(Some((key, value.clone())));
    value
}
