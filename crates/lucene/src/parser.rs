//! Operators and groups.
//!
//! Lucene has no operator precedence: an OR makes its two neighbours optional, so `a b OR c` matches whatever `a` does.
//! Here AND binds tighter than OR. Queries in which Lucene ignores no term, such as `a OR b -c`, keep Lucene's meaning.

use symtrail_query::{MAX_NESTING, MAX_TERMS, Query, QueryError};

use crate::LuceneField;
use crate::clause::Clause;
use crate::lexer::{LuceneLexer, SyntaxRules};
use crate::terms::{Diagnostics, ParsedTerm};

const AND: &[&str] = &["AND", "&&"];
const OR: &[&str] = &["OR", "||"];
const NOT: &[&str] = &["NOT"];

/// Parses one field's value. Returns `None` if every term was dropped.
pub fn parse(field: LuceneField, text: &str, diagnostics: &mut Diagnostics) -> Result<Option<Clause>, QueryError> {
    let mut parser = LuceneParser { lexer: LuceneLexer { text, at: 0 }, parameter: field, diagnostics, depth: 0 };
    let clause = parser.group(Ok(field)).and_then(|clause| match parser.lexer.peek() {
        Some(_) => Err(parser.lexer.unexpected()),
        None => Ok(clause),
    });
    clause.map_err(|mut error| {
        error.message = format!("in `{}`: {}", field.name(), error.message);
        error
    })
}

/// The field that terms are in, or the name that was written if there is no such field.
type FieldOrUnknown<'a> = Result<LuceneField, &'a str>;

struct LuceneParser<'a> {
    lexer: LuceneLexer<'a>,
    parameter: LuceneField,
    diagnostics: &'a mut Diagnostics,
    depth: usize,
}

/// An operand, and what came before it.
struct GroupOperand {
    clause: Option<Clause>,
    follows_or: bool,
    follows_and: bool,
}

impl<'a> LuceneParser<'a> {
    /// Everything up to the next `)` or the end.
    fn group(&mut self, in_field: FieldOrUnknown<'a>) -> Result<Option<Clause>, QueryError> {
        let mut operands =
            vec![GroupOperand { clause: self.operand(in_field)?, follows_or: false, follows_and: false }];
        while self.lexer.peek().is_some_and(|next| next != ')') {
            let follows_or = self.lexer.eat_operator(OR);
            let follows_and = !follows_or && self.lexer.eat_operator(AND);
            operands.push(GroupOperand { clause: self.operand(in_field)?, follows_or, follows_and });
        }
        Ok(joined(operands))
    }

    fn operand(&mut self, in_field: FieldOrUnknown<'a>) -> Result<Option<Clause>, QueryError> {
        let is_excluded = self.lexer.eat_operator(NOT) || self.lexer.eat_sign(&['-', '!']);
        if !is_excluded {
            self.lexer.eat_sign(&['+']);
        }
        self.lexer.peek();
        let start = self.lexer.at;
        if [AND, OR, NOT].iter().any(|spellings| self.lexer.eat_operator(spellings)) {
            let message = "something to search for is missing here; in lower case, the word is searched for";
            return Err(self.lexer.fault(message, start..self.lexer.at));
        }
        let clause = self.boosted(in_field)?;
        if self.diagnostics.terms > MAX_TERMS {
            let message = format!("the query has more than {MAX_TERMS} terms, which is the limit");
            return Err(self.lexer.fault(&message, start..self.lexer.at));
        }
        Ok(clause.map(|clause| if is_excluded { Clause::Not(Box::new(clause)) } else { clause }))
    }

    fn boosted(&mut self, mut in_field: FieldOrUnknown<'a>) -> Result<Option<Clause>, QueryError> {
        if self.lexer.eat_operator(&["*:*"]) {
            self.diagnostics.terms += 1;
            return Ok(with_boost(Some(Clause::Term(Query::And(Vec::new()), "*:*".to_owned())), self.boost()?));
        }
        let has_fields = self.parameter == LuceneField::Full;
        if let Some(name) = has_fields.then(|| self.lexer.eat_field_name()).flatten() {
            in_field = LuceneField::named(name).ok_or(name);
        }
        if self.lexer.peek() == Some('(') {
            return Ok(with_boost(self.parenthesised(in_field)?, self.boost()?));
        }
        let (text, start) = (self.lexer.text, self.lexer.at);
        let has_regexes = self.parameter != LuceneField::Path || (text.starts_with('/') && text.ends_with('/'));
        let written = self.lexer.term(SyntaxRules {
            has_fields,
            has_regexes,
            has_plain_slashes: in_field == Ok(LuceneField::Path),
        })?;
        let boost = self.boost()?;
        let tilde = self.lexer.eat("~").then(|| self.lexer.number()).transpose()?;
        let term = ParsedTerm { written, tilde, text, span: start..self.lexer.at };
        let clause = match in_field {
            Ok(field) => term.read(field, self.diagnostics)?,
            Err(name) => Some(term.in_unknown_field(name, self.diagnostics)),
        };
        Ok(with_boost(clause, if boost.is_some() { boost } else { self.boost()? }))
    }

    fn boost(&mut self) -> Result<Option<f32>, QueryError> {
        if !self.lexer.eat("^") {
            return Ok(None);
        }
        let mark = self.lexer.at - 1..self.lexer.at;
        let missing = "a number must follow `^`; put `\\` before it to search for it";
        self.lexer.number()?.map(Some).ok_or_else(|| self.lexer.fault(missing, mark))
    }

    fn parenthesised(&mut self, in_field: FieldOrUnknown<'a>) -> Result<Option<Clause>, QueryError> {
        let open = self.lexer.at..self.lexer.at + 1;
        if self.depth == MAX_NESTING {
            return Err(self
                .lexer
                .fault(&format!("groups nest more than {MAX_NESTING} deep, which is the limit"), open));
        }
        self.lexer.eat("(");
        self.depth += 1;
        let is_empty = self.lexer.peek().is_none_or(|next| next == ')');
        let clause = if is_empty { None } else { self.group(in_field)? };
        self.depth -= 1;
        let fault = match (self.lexer.eat(")"), is_empty) {
            (true, false) => return Ok(clause),
            (true, true) => "is empty",
            (false, _) => "is never closed",
        };
        Err(self.lexer.fault(&format!("this group {fault}; put text in quotes to search for a `(`"), open))
    }
}

fn with_boost(clause: Option<Clause>, boost: Option<f32>) -> Option<Clause> {
    match boost {
        Some(weight) => Some(Clause::Boosted(Box::new(clause?), weight)),
        None => clause,
    }
}

fn joined(operands: Vec<GroupOperand>) -> Option<Clause> {
    let is_wanted = |operand: &GroupOperand| operand.clause.as_ref().is_some_and(|clause| !clause.is_exclusion());
    let is_optional = |at: usize| match operands.get(at + 1) {
        Some(next) if next.follows_or || next.follows_and => next.follows_or,
        _ => operands[at].follows_or,
    };
    let is_plain_choice = (0..operands.len()).all(|at| !is_wanted(&operands[at]) || is_optional(at));
    let mut alternatives: Vec<Vec<Clause>> = vec![Vec::new()];
    for GroupOperand { clause, follows_or, .. } in operands {
        alternatives.extend(follows_or.then(Vec::new));
        alternatives.last_mut()?.extend(clause);
    }
    if alternatives.len() == 1 {
        return Clause::all(alternatives.remove(0));
    }
    // As an alternative of its own, an exclusion would admit nearly every file. So it narrows the whole group instead.
    let mut exclusions = Vec::new();
    for parts in &mut alternatives {
        if is_plain_choice || parts.iter().all(Clause::is_exclusion) {
            exclusions.extend(parts.extract_if(.., |part| part.is_exclusion()));
        }
    }
    let choice = Clause::any(alternatives.into_iter().filter_map(Clause::all).collect());
    Clause::all(choice.into_iter().chain(exclusions).collect())
}
