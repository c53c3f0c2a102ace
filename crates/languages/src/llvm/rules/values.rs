//! The arguments, blocks and values of one IR function.
//!
//! What has no name takes the next number, even where the text does not spell it: an argument that is only a type, a
//! block without a label, or an instruction without `%n =`.

use std::borrow::Cow;

use foldhash::HashMap;
use symtrail_lang::lines;
use symtrail_outline::Kind;

use crate::llvm::ir::outline::Item;
use crate::llvm::ir::{Class, IrDialect, Lexeme, lexemes};

pub(super) const TERMINATORS: [&str; 11] = [
    "ret",
    "br",
    "switch",
    "indirectbr",
    "invoke",
    "callbr",
    "resume",
    "catchswitch",
    "catchret",
    "cleanupret",
    "unreachable",
];
const CALLS: &str = "call tail musttail notail invoke callbr";
const WITHOUT_RESULT: &str = "ret br switch indirectbr resume catchret cleanupret unreachable store fence";
const WITH_RESULT: &str = "fneg add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor \
    extractelement insertelement shufflevector extractvalue insertvalue alloca load cmpxchg atomicrmw getelementptr \
    trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast icmp \
    fcmp phi select freeze va_arg landingpad catchpad cleanuppad catchswitch";

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub offset: usize,
    pub kind: Kind,
    pub is_spelled: bool,
}

/// Values and labels share one name space.
pub(super) type Values<'a> = HashMap<Cow<'a, str>, Value>;

pub(super) fn read<'a>(text: &'a str, function: &Item) -> Values<'a> {
    read_all(text, function).values
}

/// The offset and the [`identity`] of each block, in order.
pub(super) fn blocks<'a>(text: &'a str, function: &Item) -> Vec<(usize, Cow<'a, str>)> {
    read_all(text, function).blocks
}

/// A number in quotes is a name, and not the value of that number, so it keeps them.
pub(super) fn identity<'a>(text: &str, name: &Lexeme<'a>) -> Cow<'a, str> {
    let is_quoted_number = super::is_number(name.text) && text[..name.start].ends_with('"');
    if is_quoted_number { format!("\"{}\"", name.text).into() } else { name.text.into() }
}

fn read_all<'a>(text: &'a str, function: &Item) -> ValueReader<'a> {
    let mut reader = ValueReader { text, needs_block: true, ..ValueReader::default() };
    let is_wanted = |lexeme: &Lexeme| {
        lexeme.start > function.offset && (lexeme.class != Class::Comment || is_label_comment(lexeme))
    };
    // A statement is a line, joined with the next while a bracket is open.
    let (mut statement, mut depth) = (Vec::new(), 0);
    let start = function.extent.start;
    for line in lines(&text[function.extent.clone()]) {
        let mut earlier = statement.len();
        statement.extend(lexemes(text, start + line.start..start + line.end, IrDialect::Ir).filter(is_wanted));
        // An assignment or a label starts afresh, even if a bracket was never closed.
        if earlier > 0 && matches!(&statement[earlier..], [first, second, ..] if second.is(b'=') || first.has_colon) {
            reader.read(&statement[..earlier]);
            statement.drain(..earlier);
            (earlier, depth) = (0, 0);
        }
        depth += statement[earlier..].iter().filter(|it| !it.is(b'{') && !it.is(b'}')).map(nesting).sum::<isize>();
        if depth <= 0 {
            reader.read(&statement);
            statement.clear();
            depth = 0;
        }
    }
    reader.read(&statement);
    reader
}

#[derive(Default)]
struct ValueReader<'a> {
    text: &'a str,
    values: Values<'a>,
    blocks: Vec<(usize, Cow<'a, str>)>,
    next_number: u64,
    has_header: bool,
    /// Whether the next instruction starts a block.
    needs_block: bool,
}

impl<'a> ValueReader<'a> {
    fn read(&mut self, lexemes: &[Lexeme<'a>]) {
        if self.has_header {
            return self.statement(lexemes);
        }
        self.has_header = !lexemes.is_empty();
        let rest = &lexemes[self.arguments(lexemes)..];
        if let Some(brace) = rest.iter().position(|lexeme| lexeme.is(b'{')) {
            self.statement(&rest[brace + 1..]);
        }
    }

    /// Reads the list that `lexemes` starts with, and says how long it is.
    fn arguments(&mut self, lexemes: &[Lexeme<'a>]) -> usize {
        let (mut depth, mut start) = (0, 1);
        for (index, lexeme) in lexemes.iter().enumerate() {
            depth += nesting(lexeme);
            if depth <= 0 || (depth == 1 && lexeme.is(b',')) {
                match lexemes.get(start..index).unwrap_or_default() {
                    [_, .., name] if name.class == Class::Name(b'%') => self.spelled(name, Kind::Parameter),
                    [first, ..] if first.text != "..." => self.unnamed(first.start, Kind::Parameter),
                    _ => {}
                }
                start = index + 1;
            }
            if depth <= 0 {
                return index;
            }
        }
        lexemes.len()
    }

    fn statement(&mut self, mut statement: &[Lexeme<'a>]) {
        if let [label, _, rest @ ..] = statement
            && label.has_colon
        {
            self.blocks.push((label.start, identity(self.text, label)));
            self.spelled(label, Kind::Label);
            (statement, self.needs_block) = (rest, false);
        }
        let (result, instruction) = match statement {
            [comment] if comment.class == Class::Comment => return self.start_block(comment.start),
            [name, equals, rest @ ..] if equals.is(b'=') => (Some(name), rest),
            _ => (None, statement),
        };
        let opcode = instruction.first().map_or("", |first| first.text);
        let is_in = |list: &str| list.split(' ').any(|word| word == opcode);
        if let Some(name) = result {
            self.start_block(name.start);
            self.spelled(name, Kind::Variable);
        } else if is_in(WITHOUT_RESULT) || (is_in(CALLS) && returns_void(instruction)) {
            self.start_block(instruction[0].start);
        } else if is_in(CALLS) || is_in(WITH_RESULT) {
            self.start_block(instruction[0].start);
            self.unnamed(instruction[0].start, Kind::Variable);
        }
        self.needs_block |= TERMINATORS.contains(&opcode);
        // Generated tests sometimes put several instructions on a line.
        for pair in instruction.windows(2).filter(|pair| pair[0].class == Class::Name(b'%') && pair[1].is(b'=')) {
            self.spelled(&pair[0], Kind::Variable);
        }
    }

    fn start_block(&mut self, offset: usize) {
        if std::mem::take(&mut self.needs_block) {
            self.blocks.push((offset, self.next_number.to_string().into()));
            self.unnamed(offset, Kind::Label);
        }
    }

    fn spelled(&mut self, name: &Lexeme<'a>, kind: Kind) {
        if let Ok(number) = identity(self.text, name).parse::<u64>() {
            self.next_number = number.saturating_add(1);
        }
        let value = Value { offset: name.start, kind, is_spelled: true };
        let known = self.values.entry(name.text.into()).or_insert(value);
        if !known.is_spelled {
            *known = value;
        }
    }

    fn unnamed(&mut self, offset: usize, kind: Kind) {
        self.values.entry(self.next_number.to_string().into()).or_insert(Value { offset, kind, is_spelled: false });
        self.next_number = self.next_number.saturating_add(1);
    }
}

/// Before LLVM 9, an unnamed block was printed as `; <label>:3`.
fn is_label_comment(comment: &Lexeme) -> bool {
    comment.text.starts_with("; <label>")
}

/// Whether `void` comes before the callee, and is not what a returned function pointer returns.
fn returns_void(call: &[Lexeme]) -> bool {
    let is_callee = |lexeme: &&Lexeme| matches!(lexeme.class, Class::Name(_)) || lexeme.is_word("asm");
    let first_type = call.iter().take_while(|lexeme| !is_callee(lexeme)).find(|lexeme| {
        let is_integer = lexeme.text.strip_prefix('i').is_some_and(super::is_number);
        is_integer || matches!(lexeme.text, "void" | "ptr" | "half" | "float" | "double" | "{" | "<" | "[")
    });
    first_type.is_some_and(|first| first.is_word("void"))
}

fn nesting(lexeme: &Lexeme) -> isize {
    match lexeme.class {
        Class::Punctuation(b'(' | b'[' | b'{' | b'<') => 1,
        Class::Punctuation(b')' | b']' | b'}' | b'>') => -1,
        _ => 0,
    }
}

/// Whether the `%name` at `index` stands where a type does. This matters only if a type and a value share the name.
pub(super) fn is_type_position(line: &[Lexeme], index: usize) -> bool {
    let text_before = |distance: usize| index.checked_sub(distance).map_or("", |at| line[at].text);
    let starts_operand = |next: &Lexeme| match next.class {
        Class::Name(b'%' | b'@') | Class::Punctuation(b'*' | b'{' | b'<') => true,
        Class::Word => matches!(next.text, "addrspace" | "zeroinitializer" | "undef" | "poison" | "noundef"),
        _ => false,
    };
    line.get(index + 1).is_some_and(starts_operand)
        || matches!(text_before(1), "alloca" | "load" | "volatile" | "getelementptr" | "inbounds" | "x" | "phi" | "to")
        || matches!(text_before(2), "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype")
}
