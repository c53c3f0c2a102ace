//! The statements and regions of a file, and what each name in it refers to.
//!
//! Results, block arguments and symbols are defined in the region around their statement. Any other value that an
//! operation with a region introduces, such as a loop's counter, is defined in that statement alone.

use foldhash::HashMap;
use symtrail_outline::{Kind, Span};

use super::lexer::{Class, MlirToken, is_operation_name, tokens};

/// Braces that are nested deeper than this open no region.
const MAX_NESTING: usize = 128;

/// A linkage and a visibility may stand between an operation and the symbol that it defines.
const MAX_WORDS_BEFORE_SYMBOL: usize = 4;

/// Words in the name of an operation that defines a symbol, with the kind of that symbol.
const DEFINING_WORDS: [(&str, Kind); 6] = [
    ("func", Kind::Function),
    ("module", Kind::Module),
    ("global", Kind::Variable),
    ("variable", Kind::Variable),
    ("constant", Kind::Constant),
    ("table", Kind::Variable),
];

/// Words in the name of one that only refers to a symbol.
const CALLING_WORDS: [&str; 3] = ["call", "launch", "invoke"];

type ScopeId = usize;

pub(super) struct Module<'a> {
    text: &'a str,
    /// Without the comments.
    pub tokens: Vec<MlirToken>,
    /// For each token, the statement that it is in.
    statement_of: Vec<usize>,
    statements: Vec<Statement>,
    /// For each scope, the one around it.
    outer: Vec<Option<ScopeId>>,
    /// The token of each definition.
    definitions: HashMap<(ScopeId, Class, &'a str), usize>,
    /// The symbols and aliases, in the order of the text.
    pub items: Vec<Item>,
}

pub(super) struct Item {
    pub name: Span,
    pub kind: Kind,
    pub extent: Span,
    /// Where its first region starts.
    pub header_end: Option<u32>,
}

struct Statement {
    first: usize,
    last: usize,
    /// The token of its operation's name. Its results come before that.
    operation: usize,
    region: ScopeId,
    own: ScopeId,
    /// The statement whose region it is in.
    parent: Option<usize>,
    /// Its first region that has statements on lines of their own, and the brace that opens it.
    body: Option<(ScopeId, usize)>,
    has_braces: bool,
    defines_symbol: bool,
}

/// A region that is being read.
struct Frame {
    region: ScopeId,
    statement: Option<usize>,
    parent: Option<usize>,
    open_brackets: usize,
}

impl<'a> Module<'a> {
    pub fn read(text: &'a str) -> Module<'a> {
        let (mut all, mut splits) = (Vec::new(), Vec::new());
        for token in tokens(text) {
            match token.class {
                // A test may hold several files.
                Class::Comment if token.name.of(text).trim_ascii_end() == "// -----" => splits.push(all.len()),
                Class::Comment => {}
                _ => all.push(token),
            }
        }
        let (statement_of, statements, outer, definitions, items) = Default::default();
        let mut module = Module { text, tokens: all, statement_of, statements, outer, definitions, items };
        module.find_statements(&splits);
        (0..module.statements.len()).for_each(|statement| module.define_results_and_symbol(statement));
        (0..module.tokens.len()).for_each(|at| module.define_argument(at));
        module.items.sort_by_key(|item| item.name.start);
        module
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.name.of(self.text))
    }

    fn class(&self, at: usize) -> Option<Class> {
        self.tokens.get(at).map(|token| token.class)
    }

    fn is_mark(&self, at: usize, mark: &str) -> bool {
        self.class(at) == Some(Class::Mark) && self.word(at) == mark
    }

    fn new_scope(&mut self, outer: Option<ScopeId>) -> ScopeId {
        self.outer.push(outer);
        self.outer.len() - 1
    }

    fn find_statements(&mut self, splits: &[usize]) {
        let (mut frames, mut too_deep) = (Vec::<Frame>::new(), 0usize);
        for at in 0..self.tokens.len() {
            if at == 0 || splits.binary_search(&at).is_ok() {
                frames = vec![Frame { region: self.new_scope(None), statement: None, parent: None, open_brackets: 0 }];
                too_deep = 0;
            }
            if self.is_mark(at, "}") && too_deep > 0 {
                too_deep -= 1;
            } else if self.is_mark(at, "}") && frames.len() > 1 {
                frames.pop();
            }
            let depth = frames.len();
            let Some(frame) = frames.last_mut() else { break };
            let current = frame.statement.filter(|&it| frame.open_brackets > 0 || !self.starts_statement(at, it));
            let statement = current.unwrap_or_else(|| {
                let (region, parent, operation) = (frame.region, frame.parent, self.after_results(at));
                let own = self.new_scope(Some(region));
                let (body, has_braces, defines_symbol) = Default::default();
                self.statements.push(Statement {
                    first: at,
                    last: at,
                    operation,
                    region,
                    own,
                    parent,
                    body,
                    has_braces,
                    defines_symbol,
                });
                self.statements.len() - 1
            });
            frame.statement = Some(statement);
            self.statement_of.push(statement);
            self.statements[statement].last = at;
            match self.word(at) {
                _ if self.class(at) != Some(Class::Mark) => {}
                "(" | "[" => frame.open_brackets += 1,
                ")" | "]" => frame.open_brackets = frame.open_brackets.saturating_sub(1),
                "{" if depth == MAX_NESTING => too_deep += 1,
                "{" => {
                    let region = self.new_scope(Some(self.statements[statement].own));
                    let is_body = self.tokens.get(at + 1).is_some_and(|next| next.starts_line) && !self.is_key(at + 1);
                    let own = &mut self.statements[statement];
                    (own.has_braces, own.body) = (true, own.body.or(is_body.then_some((region, at))));
                    frames.push(Frame { region, statement: None, parent: Some(statement), open_brackets: 0 });
                }
                _ => {}
            }
        }
    }

    /// Whether the token at `at` is the name in an entry of a dictionary.
    fn is_key(&self, at: usize) -> bool {
        matches!(self.class(at), Some(Class::Word | Class::String)) && self.is_mark(at + 1, "=")
    }

    fn starts_statement(&self, at: usize, current: usize) -> bool {
        let token = self.tokens[at];
        let follows_label = self.is_label(self.statements[current].first) && self.is_mark(at - 1, ":");
        follows_label
            || token.starts_line
                && match token.class {
                    Class::Value => self.after_results(at) > at,
                    Class::Block => self.is_label(at),
                    Class::Attribute | Class::Type => self.is_mark(at + 1, "="),
                    Class::Word | Class::String if is_operation_name(self.word(at)) => true,
                    // The lines that continue a statement are indented further.
                    Class::Word => {
                        self.word(at) != "attributes"
                            && token.margin <= self.tokens[self.statements[current].first].margin
                    }
                    _ => false,
                }
    }

    /// The index after `%a, %b:2 =`, or else `first`.
    fn after_results(&self, first: usize) -> usize {
        let mut at = first;
        while self.class(at) == Some(Class::Value) {
            at += if self.is_mark(at + 1, ":") && self.class(at + 2) == Some(Class::Number) { 3 } else { 1 };
            if self.is_mark(at, "=") {
                return at + 1;
            }
            // A list that goes on over lines is tried at each, which would be quadratic.
            if !self.is_mark(at, ",") || at - first > MAX_NESTING {
                break;
            }
            at += 1;
        }
        first
    }

    /// Whether a block starts at `at`. Its arguments each have a type, unlike the operands of a branch.
    fn is_label(&self, at: usize) -> bool {
        let has_arguments = || {
            let mut depth = 0;
            let mut rest = (at + 1..self.tokens.len()).take(MAX_NESTING * MAX_NESTING);
            let close = rest.find(|&at| {
                depth += i32::from(self.is_mark(at, "(")) - i32::from(self.is_mark(at, ")"));
                depth == 0 || self.class(at) == Some(Class::Block)
            });
            close.is_some_and(|close| self.is_mark(close, ")") && self.is_mark(close + 1, ":"))
        };
        self.class(at) == Some(Class::Block)
            && (self.is_mark(at + 1, ":") || (self.is_mark(at + 1, "(") && has_arguments()))
    }

    /// The first definition of a name stays. Returns whether this is it.
    fn define(&mut self, scope: ScopeId, class: Class, at: usize) -> bool {
        *self.definitions.entry((scope, class, self.word(at))).or_insert(at) == at
    }

    fn define_results_and_symbol(&mut self, id: usize) {
        let Statement { first, last, operation, region, body, parent, .. } = self.statements[id];
        (first..operation)
            .for_each(|at| _ = self.class(at) == Some(Class::Value) && self.define(region, Class::Value, at));
        let item = |module: &Module, at: usize, kind, statement: &Statement| Item {
            name: module.tokens[at].name,
            kind,
            extent: Span::new(module.tokens[statement.first].whole.start, module.tokens[statement.last].whole.end),
            header_end: statement.body.map(|(_, brace)| module.tokens[brace].whole.start),
        };
        let (at, class, kind, owner) = match self.tokens[first].class {
            Class::Block if self.is_label(first) => {
                self.define(region, Class::Block, first);
                let arguments = (first..last).filter(|&at| self.class(at) == Some(Class::Value));
                return Vec::from_iter(arguments).into_iter().for_each(|at| _ = self.define(region, Class::Value, at));
            }
            class @ Class::Attribute if self.is_mark(first + 1, "=") => (first, class, Kind::Constant, id),
            class @ Class::Type if self.is_mark(first + 1, "=") => (first, class, Kind::Type, id),
            _ if let Some((name, owner)) = self.symbol_name_attribute(id).zip(parent) => (
                name,
                Class::Symbol,
                self.kind_defined_by(self.statements[owner].operation).unwrap_or(Kind::Variable),
                owner,
            ),
            _ if operation == first
                && let Some(name) = self.leading_symbol(id) =>
            {
                let Some(kind) = self.kind_defined_by(operation).or(body.map(|_| Kind::Variable)) else { return };
                (name, Class::Symbol, kind, id)
            }
            _ => return,
        };
        if self.define(self.statements[owner].region, class, at) {
            self.statements[owner].defines_symbol = class == Class::Symbol;
            self.items.push(item(self, at, kind, &self.statements[owner]));
        }
    }

    /// The string in `sym_name = "boil"`, by which an operation in its generic form defines a symbol.
    fn symbol_name_attribute(&self, id: usize) -> Option<usize> {
        let Statement { first, last, .. } = self.statements[id];
        let entries = (first..last).take(MAX_NESTING).filter(|_| self.is_key(first));
        let mut keys =
            entries.filter(|&at| self.statement_of[at] == id && self.is_key(at) && self.word(at) == "sym_name");
        keys.next().map(|key| key + 2).filter(|&at| self.class(at) == Some(Class::String))
    }

    /// The symbol that directly follows the name of a statement's operation, unless that only calls it.
    fn leading_symbol(&self, id: usize) -> Option<usize> {
        let Statement { operation, last, .. } = self.statements[id];
        let mut following = (operation + 1..=last).take(MAX_WORDS_BEFORE_SYMBOL + 1);
        let name = following.find(|&at| !matches!(self.class(at), Some(Class::Word | Class::String)))?;
        (self.class(name) == Some(Class::Symbol) && !self.is_call(name) && !self.is_qualifier(name)).then_some(name)
    }

    fn kind_defined_by(&self, operation: usize) -> Option<Kind> {
        let name = self.word(operation).rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        DEFINING_WORDS.iter().find(|(word, _)| name.contains(word)).map(|&(_, kind)| kind)
    }

    /// Defines a value that is neither a result nor a block's argument, if its statement introduces it.
    fn define_argument(&mut self, at: usize) {
        let statement = &self.statements[self.statement_of[at]];
        if self.class(at) != Some(Class::Value)
            || at < statement.operation
            || self.class(statement.first) == Some(Class::Block)
        {
            return;
        }
        let is_surely_new = self.is_mark(at + 1, "=") || (statement.defines_symbol && self.is_mark(at + 1, ":"));
        if is_surely_new || (statement.has_braces && self.definition(at).is_none()) {
            self.define(statement.own, Class::Value, at);
        }
    }

    /// Whether `::` follows the symbol at `at`.
    fn is_qualifier(&self, at: usize) -> bool {
        self.is_mark(at + 1, ":") && self.is_mark(at + 2, ":") && self.class(at + 3) == Some(Class::Symbol)
    }

    /// The token that defines the value, block, symbol or alias at `at`.
    pub fn definition(&self, at: usize) -> Option<usize> {
        let path = (0..=at).rev().step_by(3).take(MAX_NESTING).take_while(|&it| it == at || self.is_qualifier(it));
        let first = path.last().filter(|_| self.class(at) == Some(Class::Symbol)).unwrap_or(at);
        let class = self.class(at).map(|class| if class == Class::String { Class::Symbol } else { class })?;
        let mut scopes =
            std::iter::successors(Some(self.statements[self.statement_of[first]].own), |&it| self.outer[it]);
        let outermost = *scopes.find_map(|scope| self.definitions.get(&(scope, class, self.word(first))))?;
        (first + 3..=at).step_by(3).try_fold(outermost, |holder, inner| {
            let (region, _) = self.statements[self.statement_of[holder]].body?;
            self.definitions.get(&(region, class, self.word(inner))).copied()
        })
    }

    /// Whether the token at `at` is a symbol that its statement calls.
    pub fn is_call(&self, at: usize) -> bool {
        let operation = self.word(self.statements[self.statement_of[at]].operation).to_ascii_lowercase();
        self.class(at) == Some(Class::Symbol)
            && !self.is_qualifier(at)
            && CALLING_WORDS.iter().any(|it| operation.contains(it))
    }

    /// Whether the value that is defined at `at` is an argument, and not a result.
    pub fn is_argument(&self, at: usize) -> bool {
        at >= self.statements[self.statement_of[at]].operation
    }

    /// If the token at `at` names the operation of its statement, the operations around that, innermost first.
    pub fn operations_around(&self, at: usize) -> Option<impl Iterator<Item = &'a str>> {
        let statement = &self.statements[self.statement_of[at]];
        let parents = std::iter::successors(statement.parent, |&it| self.statements[it].parent);
        (statement.operation == at && !self.is_key(at))
            .then(|| parents.map(|it| self.word(self.statements[it].operation)))
    }
}
