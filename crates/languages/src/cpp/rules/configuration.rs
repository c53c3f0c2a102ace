//! How likely a declaration is to be compiled, going by the `#if` arms around it and the macros that the origin sees.

use symtrail_frontend::SessionMap;
use symtrail_frontend::{Document, FileId, Session};
use symtrail_outline::{Flags, Key, Kind, Role, Span};
use symtrail_sema::Budgeted;

use super::closure::Reach;
use super::conditions::{ConstantValue, Likelihood, MacroQuestion, evaluate};
use super::evaluator::CEvaluator;
use super::model::Decl;
use super::preprocessor::has_parameters;
use super::{CState, c_library, platform};
use crate::cpp::outline::CppTokenKind::{Keyword, Mark, Name};
use crate::cpp::outline::{ArmTest, Arms, CppLexer, CppTokenKind, has_cpp_keywords};

/// How many definitions of one macro are weighed.
const MAX_DEFINITIONS: usize = 32;
/// A body with more tokens than this does real work.
const MAX_STUB_TOKENS: usize = 12;

/// The conditionals of each file that has been asked about. They are shared by all files in a session.
pub(crate) type ArmsByFile = SessionMap<FileId, Box<Arms>>;

impl<'a> CEvaluator<'a> {
    pub fn arms(&self, document: &'a Document) -> &'a Arms {
        let memo = &self.session.state::<CState>().arms;
        let read = || Box::new(Arms::read(self.session.text(document)));
        memo.get(&document.file).unwrap_or_else(|| memo.insert(document.file, read()))
    }

    /// How likely `decl` is to be compiled, if its file is.
    pub fn likelihood(&self, decl: Decl<'a>) -> Likelihood {
        if !decl.symbol.flags.contains(Flags::CONDITIONAL) {
            return Likelihood::Always;
        }
        self.likelihood_at(decl.document, decl.symbol.offset)
    }

    pub fn likelihood_at(&self, document: &'a Document, offset: u32) -> Likelihood {
        let tests = self.arms(document).tests_at(offset).map(|test| {
            let key = (document.file, test.expression.start);
            let holds = self.memoized(&self.tests, key, || self.test_value(document, test).truth());
            if test.is_negated { !holds } else { holds }
        });
        tests.min().unwrap_or(Likelihood::Always)
    }

    fn test_value(&self, document: &'a Document, test: ArmTest) -> ConstantValue {
        let text = self.session.text(document);
        let ask = |name, question: MacroQuestion| self.macro_value(name, question, document, test.expression.start);
        match test.is_name {
            true => ask(test.expression.of(text), MacroQuestion::IsDefined),
            false => evaluate(text, test.expression, &ask),
        }
    }

    /// Answers `question` about the macro `name`, for a test at `offset` in `document`.
    fn macro_value(
        &self,
        name: &'a str,
        question: MacroQuestion,
        document: &'a Document,
        offset: u32,
    ) -> ConstantValue {
        if let Some(value) = predefined_value(self.session, name, question, has_cpp_keywords(self.origin.language)) {
            return value;
        }
        let in_file = |document| Decl::all_named(document, name).filter(|decl| decl.symbol.kind == Kind::Macro);
        let is_in_force = |decl: &Decl<'a>| decl.symbol.offset < offset && !self.is_undefined(*decl, offset);
        let mut definitions: Vec<Decl> = in_file(document).filter(is_in_force).take(MAX_DEFINITIONS).collect();
        if self.origin.file != document.file {
            // A source file sets the options of a header before it includes it.
            let last_include = self.origin.outline.imports().last().map_or(0, |import| import.span.start);
            definitions.extend(in_file(self.origin).filter(|decl| decl.symbol.offset < last_include));
        }
        if definitions.iter().all(|decl| decl.symbol.flags.contains(Flags::CONDITIONAL)) {
            let is_other = |file: &FileId| *file != document.file && *file != self.origin.file;
            let mut files: Vec<FileId> = self.headers_with(Key::macro_named(name)).filter(is_other).collect();
            self.with_include_closure(self.origin, |closure| {
                closure.expand_until_all(self.session, &files, Reach::Plausible);
                files.retain(|&file| closure.reach(file) == Some(Reach::Plausible));
            });
            definitions.extend(files.into_iter().flat_map(|file| in_file(self.document(file))));
        }
        let is_set_by_source = !definitions.is_empty();
        let weighed = definitions.into_iter().take(MAX_DEFINITIONS).map(|decl| (self.likelihood(decl), decl));
        match weighed.min_by_key(|&(likelihood, _)| !likelihood).filter(|&(best, _)| best >= Likelihood::Even) {
            // A build may still have set the macro otherwise.
            Some((likelihood, decl)) => match question {
                MacroQuestion::IsDefined => likelihood.min(Likelihood::Likely).into(),
                MacroQuestion::Value(arguments) => {
                    self.body_value(decl, arguments).trusted_at_most(likelihood.min(Likelihood::Likely))
                }
            },
            None if question.is_call() => ConstantValue::UNKNOWN,
            None if name == "assert"
                && self.origin.outline.imports().any(|it| matches!(it.path, "assert.h" | "cassert")) =>
            {
                ConstantValue::likely(1)
            }
            None if is_set_by_source && !c_library::has_name(name) => ConstantValue::likely(0),
            None if c_library::has_name(name) && is_constant_name(name) => match question {
                MacroQuestion::IsDefined => ConstantValue::likely(1),
                MacroQuestion::Value(_) => ConstantValue::UNKNOWN,
            },
            // `#ifndef X` around `#define X` gives a default, which is seldom overridden.
            None if in_file(document).any(|decl| decl.symbol.offset > offset) => ConstantValue::likely(0),
            None => platform::option_value(name, self.session.architecture()),
        }
    }

    fn body_value(&self, Decl { document, symbol }: Decl<'a>, arguments: &[ConstantValue]) -> ConstantValue {
        let text = self.session.text(document);
        let parameters = Span::new(symbol.offset, symbol.signature.end).of(text).split(['(', ',', ')']).skip(1);
        let ask = |name, question: MacroQuestion| {
            let given = parameters.clone().zip(arguments).find(|(parameter, _)| parameter.trim() == name);
            given.map_or_else(|| self.macro_value(name, question, document, symbol.offset), |(_, &value)| value)
        };
        self.bounded(|| evaluate(text, Span::new(symbol.signature.end, symbol.extent.end), &ask))
    }

    /// Whether an `#undef` that is likely to be compiled lies between the macro `decl` and `offset` in its file.
    pub fn is_undefined(&self, decl: Decl<'a>, offset: u32) -> bool {
        let text = self.session.text(decl.document);
        let between = Span::new(decl.symbol.extent.end, offset.min(text.len() as u32));
        if memchr::memmem::find(between.of(text).as_bytes(), b"undef").is_none() {
            return false;
        }
        let mut names = self.arms(decl.document).undefined.iter();
        names.any(|name| {
            between.contains(name.start)
                && name.of(text) == decl.symbol.name
                && self.likelihood_at(decl.document, name.start) > Likelihood::Even
        })
    }

    /// Whether `decl` stands in for a feature that is turned off: it is in an `#if` arm, and does next to nothing.
    pub fn is_stub(&self, Decl { document, symbol }: Decl<'a>) -> bool {
        let has_body = symbol.kind == Kind::Macro || (symbol.kind.is_callable() && symbol.role == Role::Definition);
        if !has_body || !symbol.flags.contains(Flags::CONDITIONAL) || symbol.flags.contains(Flags::MACRO_MADE) {
            return false;
        }
        let text = self.session.text(document);
        let is_constant = symbol.kind == Kind::Macro && !has_parameters(Decl { document, symbol });
        let mut lexer = CppLexer::new(text, Span::new(symbol.signature.end, symbol.extent.end), false);
        let mut tokens = std::iter::from_fn(|| Some(lexer.next_token()).filter(|it| it.kind != CppTokenKind::End));
        let is_idle = tokens.by_ref().take(MAX_STUB_TOKENS).all(|token| match token.kind {
            Name => {
                matches!(token.span.of(text), "true" | "false" | "nullptr") || is_constant_name(token.span.of(text))
            }
            other => matches!(other, Mark(_) | Keyword(_) | CppTokenKind::Number),
        });
        !is_constant && is_idle && tokens.next().is_none()
    }
}

fn is_constant_name(name: &str) -> bool {
    !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// The answer to `question`, if `name` is set by the compiler or by the kind of build, and not by the source.
pub(super) fn predefined_value(
    session: &Session,
    name: &str,
    question: MacroQuestion,
    is_cpp: bool,
) -> Option<ConstantValue> {
    let value = platform::predefined(name, is_cpp, session.architecture())
        .or_else(|| is_set_by_makefile(session, name).then_some(Some(1)))?;
    let number =
        if matches!(question, MacroQuestion::IsDefined) { i64::from(value.is_some()) } else { value.unwrap_or(0) };
    Some(ConstantValue::likely(number))
}

/// Whether `name` is spelled like a compiler's own macros, and the top makefile passes it with `-D`. Such a name says
/// what kind of program this is. Other options there are mostly under conditions, which are not evaluated.
fn is_set_by_makefile(session: &Session, name: &str) -> bool {
    let is_reserved = name.starts_with("__") && name.ends_with("__");
    let makefile = is_reserved.then(|| session.project.file_at(b"Makefile")).flatten();
    makefile.is_some_and(|file| session.text(session.document(file)).contains(&format!("-D{name}")))
}
