//! Walks a statement from the left until it is clear what it declares.

use symtrail_outline::{Flags, Span};

use super::keywords::Keyword::*;
use super::keywords::is_capitals;
use super::lexer::CppTokenKind::{self, Block, Ellipsis, End, Keyword, Mark, Name, Pair};
use super::reader::{CppReader, Ending, OpenScope, Opening, ScopeKind};
use super::statement::Path;

/// How many attribute macros in a row are looked past to see whether a declaration goes on.
const MAX_LOOKAHEAD: usize = 8;

/// What the start of a declaration says about every name in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Head {
    pub start: u32,
    pub flags: Flags,
    pub is_typedef: bool,
    pub is_extern: bool,
    pub is_inline: bool,
    pub is_friend: bool,
    /// The pointers read so far.
    pub stars: u8,
}

/// A type, a macro or the declared name. Which it is depends on what follows.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub path: Path,
    pub shape: Shape,
    pub follows_star: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// `int`, `struct pot`, `decltype(x)`.
    Type,
    Plain,
    MacroLike,
}

/// What a name followed by parentheses turns out to be.
enum Call {
    Declarator,
    /// The name is a type, as in `result (*callback)(int)`.
    TypeBeforeDeclarator,
    /// A macro inside the declaration.
    Attribute,
    /// A macro before it, which may be a statement of its own with no semicolon.
    Prefix,
}

impl<'a> CppReader<'a, '_> {
    /// Adds what the statement declares. The result matters only when it ends with a brace.
    pub(super) fn declaration(&mut self, ending: Ending) -> Opening<'a> {
        if self.scope().kind == ScopeKind::ObjectiveC
            && let Some(opening) = self.objc_member(ending)
        {
            return opening;
        }
        self.walk(ending).unwrap_or(Opening::Unknown)
    }

    fn walk(&mut self, ending: Ending) -> Option<Opening<'a>> {
        let mut at = 0;
        let mut head = self.restart(0);
        if let Some(defined) = self.just_defined {
            head = defined.head;
            at = self.push_word(Path::single(0), Shape::Type);
        }
        let mut follows_star = false;
        loop {
            let statement = &self.statement;
            let words_before = self.words.len();
            at = match statement.kind(at) {
                Keyword(Template) if statement.kind(at + 1) == Mark(b'<') => {
                    let end = statement.after_angles(at + 1)?;
                    if !head.flags.contains(Flags::TEMPLATE) {
                        head = self.restart(at);
                    }
                    head.flags |= Flags::TEMPLATE;
                    end
                }
                Keyword(Namespace) => return self.namespace(at, head, ending),
                Keyword(Using) => return self.using(at, head, ending),
                Keyword(Concept) => return self.concept(at, head, ending),
                Keyword(Requires) => self.after_constraint(at)?,
                Keyword(Class | Struct | Union | Enum) => match self.type_head(at, head, ending) {
                    Some(opening) => return Some(opening),
                    None => {
                        let name = self.statement.path(self.statement.after_attributes(at + 1))?;
                        self.push_word(Path { first: at, ..name }, Shape::Type)
                    }
                },
                Keyword(Extern) if statement.kind(at + 1) == CppTokenKind::String => {
                    if statement.kind(at + 2) == End {
                        return Some(Opening::OpenScope(OpenScope {
                            symbol: self.scope().symbol,
                            ..OpenScope::default()
                        }));
                    }
                    head.is_extern = true;
                    at + 2
                }
                Keyword(keyword @ (Static | Extern | Inline | Typedef | Friend | Virtual)) => {
                    match keyword {
                        Static => head.flags |= Flags::STATIC,
                        Virtual => head.flags |= Flags::VIRTUAL,
                        Extern => head.is_extern = true,
                        Inline => head.is_inline = true,
                        Typedef => head.is_typedef = true,
                        _ => head.is_friend = true,
                    }
                    at + 1
                }
                Keyword(Const | Modifier | Typename) | Ellipsis => at + 1,
                Keyword(Attribute) => statement.after_call(at),
                Mark(b'[') if statement.kind(at + 1) == Mark(b'[') => statement.after(at),
                Keyword(Builtin | Auto) => {
                    let end = (at..).find(|&end| !matches!(statement.kind(end), Keyword(Builtin | Auto)))?;
                    self.push_word(Path { first: at, last: at, end }, Shape::Type)
                }
                Keyword(Decltype) => {
                    let end = statement.after_call(at);
                    let end = if statement.kind(end) == CppTokenKind::SCOPE { statement.path(end)?.end } else { end };
                    self.push_word(Path { first: at, last: at, end }, Shape::Type)
                }
                Mark(b'*' | b'^' | b'&') | Pair(b'&', b'&') if !self.words.is_empty() => {
                    head.stars = head.stars.saturating_add(u8::from(statement.kind(at) == Mark(b'*')));
                    follows_star = true;
                    at + 1
                }
                CppTokenKind::SCOPE if statement.kind(at + 1) == Mark(b'*') => {
                    self.words.pop();
                    at + 1
                }
                Name | CppTokenKind::SCOPE | Mark(b'~') | Keyword(Operator) => {
                    let path = statement.path(at)?;
                    if statement.kind(path.end) != Mark(b'(') {
                        self.name_or_type(path, &mut head)
                    } else if let Some(opening) = self.macro_made(path, head, ending) {
                        if self.statement.after(path.end) >= self.statement.len() {
                            return Some(opening);
                        }
                        at = self.statement.after(path.end);
                        head = self.restart(at);
                        continue;
                    } else {
                        let end = self.statement.after(path.end);
                        match self.classify_call(path, ending) {
                            Call::Declarator => return self.function(path, path.end, head, ending),
                            Call::TypeBeforeDeclarator => self.name_or_type(path, &mut head),
                            Call::Attribute => end,
                            Call::Prefix if self.ends_own_line(end, head) => {
                                head = self.restart(end);
                                end
                            }
                            Call::Prefix => self.push_word(Path { end, ..path }, Shape::MacroLike),
                        }
                    }
                }
                Mark(b'(') => return self.nested_declarator(at, head, ending),
                Mark(b'=' | b'[' | b':' | b',') | Block | End => return self.variables(at, head, ending),
                _ => return None,
            };
            if self.words.len() > words_before {
                self.words[words_before].follows_star = follows_star;
            }
        }
    }

    /// Forgets all before `at`, which was no part of this declaration.
    fn restart(&mut self, at: usize) -> Head {
        self.words.clear();
        Head { start: self.statement.start(at), ..Head::default() }
    }

    fn push_word(&mut self, path: Path, shape: Shape) -> usize {
        self.words.push(Word { path, shape, follows_star: false });
        path.end
    }

    fn name_or_type(&mut self, path: Path, head: &mut Head) -> usize {
        let is_macro_like = path.end == path.first + 1 && self.statement.is_macro_like(path.first);
        if is_macro_like && self.words.is_empty() && self.statement.gap_before(path.end).contains("\n\n") {
            *head = self.restart(path.end);
            return path.end;
        }
        self.push_word(path, if is_macro_like { Shape::MacroLike } else { Shape::Plain })
    }

    /// Whether a macro call that ends at `end` stands apart from what follows.
    fn ends_own_line(&self, end: usize, head: Head) -> bool {
        let is_bare = head.flags.is_empty() && !head.is_typedef && !head.is_extern && !head.is_friend;
        is_bare && (end >= self.statement.len() || self.statement.gap_before(end).contains('\n'))
    }

    fn classify_call(&self, path: Path, ending: Ending) -> Call {
        let statement = &self.statement;
        let (open, end) = (path.end, statement.after(path.end));
        let name = statement.word(path.last);
        if statement.kind(path.last) != Name {
            return Call::Declarator;
        }
        if self.is_declarator_group(open) {
            return Call::TypeBeforeDeclarator;
        }
        if path.is_qualified() || (self.is_cpp && self.is_in_class() && name == self.scope().name) {
            return Call::Declarator;
        }
        let has_type = self.words.iter().rev().take(MAX_LOOKAHEAD).any(|word| word.shape != Shape::MacroLike);
        let is_last = statement.kind(end) == End;
        if !has_type {
            let is_function = if self.words.is_empty() {
                !is_capitals(name) && ((is_last && ending == Ending::Brace) || self.is_old_style(open))
            } else {
                (self.has_evident_parameters(open) || !statement.is_macro_like(path.last)) && !self.goes_on(end)
                    || self.is_old_style(open)
            };
            // `const RGB RED(255, 0, 0);` has a type and a name that are both spelled like macros.
            let follows_const = |word: Word| statement.kind(word.path.first.wrapping_sub(1)) == Keyword(Const);
            let is_constant = matches!(self.words[..], [only] if follows_const(only))
                && is_last
                && self.is_cpp
                && self.holds_values(open);
            return if is_function || is_constant { Call::Declarator } else { Call::Prefix };
        }
        let follows_body = self.just_defined.is_some() && self.words.len() == 1;
        if follows_body && self.goes_on(end) && !self.is_old_style(open) {
            return Call::Attribute;
        }
        if !statement.is_macro_like(path.last) || self.has_evident_parameters(open) {
            return Call::Declarator;
        }
        let follows_name = matches!(self.words[..], [.., before, last] if last.shape == Shape::Plain
            && (before.shape != Shape::MacroLike || last.follows_star || self.is_reserved_type(before)));
        if (follows_name && !(is_last && ending == Ending::Brace)) || (self.goes_on(end) && !self.is_old_style(open)) {
            return Call::Attribute;
        }
        if follows_body { Call::Attribute } else { Call::Declarator }
    }

    /// `__u32` and `__le16` are spelled like attribute macros, and are types.
    pub(super) fn is_reserved_type(&self, word: Word) -> bool {
        let text = self.statement.word(word.path.last);
        text.starts_with("__") && (text.ends_with(|last: char| last.is_ascii_digit()) || text.ends_with("_t"))
    }

    /// Whether more of a type or a name comes at `at`, and not just what may follow a parameter list.
    fn goes_on(&self, mut at: usize) -> bool {
        let statement = &self.statement;
        for _ in 0..MAX_LOOKAHEAD {
            at = match statement.kind(at) {
                Name if matches!(statement.word(at), "override" | "final") => return false,
                Name if statement.is_macro_like(at) => {
                    let has_parameters = statement.kind(at + 1) == Mark(b'(') && self.has_evident_parameters(at + 1);
                    if has_parameters && statement.kind(at + 2) != Mark(b')') {
                        return true;
                    }
                    statement.after_call(at)
                }
                Keyword(Attribute | Const | Modifier) => statement.after_call(at),
                Keyword(Try | Requires | Action) => return false,
                Name | Keyword(_) | Mark(b'*' | b'~') => return true,
                _ => return false,
            };
        }
        false
    }

    /// The index after a `requires` clause.
    fn after_constraint(&self, mut at: usize) -> Option<usize> {
        loop {
            at += 1;
            at = match self.statement.kind(at) {
                Mark(b'(') | Keyword(Boolean) => self.statement.after(at),
                _ => self.statement.path(at)?.end,
            };
            if !matches!(self.statement.kind(at), Pair(b'&', b'&') | Pair(b'|', b'|')) {
                return Some(at);
            }
        }
    }

    /// The type among the first `count` words: the last that comes before any star and is not spelled like a macro.
    pub(super) fn type_among(&self, count: usize) -> Option<Word> {
        let before_stars = || self.words[..count].iter().rev().filter(|word| !word.follows_star);
        let certain = before_stars().find(|word| word.shape == Shape::Type);
        // Lower-case attribute macros such as `noinline` may stand on either side of a type that is plainly one.
        let likely = || before_stars().find(|word| word.shape == Shape::Plain || self.is_reserved_type(**word));
        let in_capitals = || before_stars().find(|word| is_capitals(self.statement.word(word.path.last)));
        certain.or_else(likely).or_else(in_capitals).or_else(|| before_stars().next()).copied()
    }

    /// The text of a type, with the `const` before it.
    pub(super) fn type_span(&self, word: Option<Word>) -> Span {
        let Some(Word { path, .. }) = word else { return Span::default() };
        let is_const = |at| self.statement.kind(at) == Keyword(Const);
        let first = path.first - usize::from(is_const(path.first.wrapping_sub(1)));
        self.statement.span(first, path.end + usize::from(is_const(path.end)))
    }
}
