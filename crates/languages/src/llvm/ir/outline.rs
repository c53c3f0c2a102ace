//! The top level of LLVM IR and MIR.
//!
//! [`items`] looks at the start of each line and lexes only those that may begin something, so it passes over
//! function bodies and checks at the speed of finding line ends. It never matches braces: whatever begins the next
//! item also ends a function, so one broken function does not hide the rest.

use std::ops::Range;

use symtrail_lang::{Language, lines};
use symtrail_outline::{Builder, Flags, Kind, Span, Symbol};

use crate::llvm::ir::{Class, IrDialect, Lexeme, lexemes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Function,
    Declaration,
    /// A variable, a constant, an alias or an ifunc.
    Global,
    Type,
    Attributes,
    Metadata,
    Comdat,
    Summary,
    /// A YAML document of a MIR file.
    MachineFunction,
}

#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub kind: ItemKind,
    /// Without the sigil and the quotes.
    pub name: &'a str,
    pub offset: usize,
    /// The line that holds the name.
    pub line: Range<usize>,
    /// All of a function, and the first line of anything else.
    pub extent: Range<usize>,
}

/// Lists what people look up by name. Declarations are left out, since every test repeats the ones it needs.
pub(crate) fn read<'a>(language: Language, text: &'a str, builder: &mut Builder<'a>) {
    for item in items(language, text) {
        let kind = match item.kind {
            ItemKind::Function | ItemKind::MachineFunction => Kind::Function,
            ItemKind::Global => Kind::Variable,
            ItemKind::Type => Kind::Type,
            _ => continue,
        };
        if !item.name.bytes().all(|byte| byte.is_ascii_digit()) {
            let signature = text[item.line.clone()].trim_ascii_end().trim_end_matches(['{', ' ']);
            builder.add(Symbol {
                flags: Flags::STATIC,
                signature: Span::from(item.line.start..item.line.start + signature.len()),
                extent: item.extent.into(),
                ..Symbol::new(item.name, kind, item.offset as u32)
            });
        }
    }
}

/// Everything at the top level, in order and without overlaps.
pub fn items(language: Language, text: &str) -> Vec<Item<'_>> {
    // The first document needs no `---`.
    let document = (language == Language::Mir).then_some(0);
    let mut reader = IrReader { text, items: Vec::new(), is_open: false, header: None, document };
    for whole in lines(text) {
        let content = text[whole.clone()].trim_ascii_start();
        let line = whole.end - content.len()..whole.end;
        if language == Language::Mir
            && let Some(dialect) = IrDialect::after_marker(&text[whole.clone()])
        {
            (reader.is_open, reader.header) = (false, None);
            reader.document = (dialect == IrDialect::Machine).then_some(whole.end);
        } else if !matches!(content.as_bytes(), [] | [b';' | b'#', ..]) {
            reader.read_line(line);
        }
    }
    reader.items
}

struct IrReader<'a> {
    text: &'a str,
    items: Vec<Item<'a>>,
    /// Whether the last item is a function that has not ended.
    is_open: bool,
    /// A `define` or `declare` whose name has not come yet, and where it starts.
    header: Option<(ItemKind, usize)>,
    /// Where the current machine function starts.
    document: Option<usize>,
}

impl<'a> IrReader<'a> {
    fn read_line(&mut self, line: Range<usize>) {
        let content = &self.text[line.clone()];
        let item = match self.document {
            Some(start) if !self.is_open => self.machine_function(start, line.clone()),
            Some(_) => None,
            None => self.function(line.clone()).or_else(|| self.assignment(line.clone())),
        };
        if let Some(item) = item {
            let is_one_liner = item.kind == ItemKind::Function && content.ends_with('}') && !content.contains(';');
            self.is_open = matches!(item.kind, ItemKind::Function | ItemKind::MachineFunction) && !is_one_liner;
            self.header = None;
            self.items.push(item);
        } else if self.is_open
            && let Some(function) = self.items.last_mut()
        {
            function.extent.end = line.end;
            let closes = |rest: &str| matches!(rest.trim_ascii_start().as_bytes(), [] | [b';', ..]);
            self.is_open = self.document.is_some() || !content.strip_prefix('}').is_some_and(closes);
        }
    }

    fn machine_function(&self, start: usize, line: Range<usize>) -> Option<Item<'a>> {
        let value = self.text[line.clone()].strip_prefix("name:")?.trim_ascii_start();
        let unquoted = value.trim_start_matches(['\'', '"']);
        let ends: &[char] = if unquoted.len() < value.len() { &['\'', '"'] } else { &[' ', '\t'] };
        let name = unquoted.split(ends).next()?;
        let (offset, extent) = (line.end - unquoted.len(), start..line.end);
        Some(Item { kind: ItemKind::MachineFunction, name, offset, line, extent })
    }

    fn function(&mut self, line: Range<usize>) -> Option<Item<'a>> {
        match self.text.as_bytes()[line.clone()] {
            [b'd', b'e', b'f', b'i', b'n', b'e', ref rest @ ..] if starts_apart(rest) => {
                (self.header, self.is_open) = (Some((ItemKind::Function, line.start)), false);
            }
            [b'd', b'e', b'c', b'l', b'a', b'r', b'e', ref rest @ ..] if starts_apart(rest) => {
                (self.header, self.is_open) = (Some((ItemKind::Declaration, line.start)), false);
            }
            _ => {}
        }
        let (kind, start) = self.header?;
        let name = self.lexemes(line.clone()).find(|lexeme| lexeme.class == Class::Name(b'@'))?;
        Some(Item { kind, name: name.text, offset: name.start, extent: start..line.end, line })
    }

    /// `@a = …` and its like.
    fn assignment(&self, line: Range<usize>) -> Option<Item<'a>> {
        let content = &self.text[line.clone()];
        let kind = match content.as_bytes()[0] {
            b'@' => ItemKind::Global,
            b'!' => ItemKind::Metadata,
            b'$' => ItemKind::Comdat,
            b'^' => ItemKind::Summary,
            b'%' if assigns_type(content) => ItemKind::Type,
            b'a' if content.starts_with("attributes") => ItemKind::Attributes,
            _ => return None,
        };
        let mut lexemes = self.lexemes(line.clone()).skip(usize::from(kind == ItemKind::Attributes));
        let name = lexemes.next().filter(|name| matches!(name.class, Class::Name(_)))?;
        lexemes.next().filter(|next| next.is(b'='))?;
        Some(Item { kind, name: name.text, offset: name.start, extent: line.clone(), line })
    }

    fn lexemes(&self, line: Range<usize>) -> impl Iterator<Item = Lexeme<'a>> + use<'a> {
        lexemes(self.text, line, IrDialect::Ir)
    }
}

fn starts_apart(rest: &[u8]) -> bool {
    rest.first().is_none_or(u8::is_ascii_whitespace)
}

/// Asked of most instructions, so it does not lex.
fn assigns_type(line: &str) -> bool {
    let after_name = line.strip_prefix("%\"").and_then(|name| name.split_once('"')).map_or(line, |(_, rest)| rest);
    let bytes = after_name.as_bytes();
    memchr::memchr(b'=', bytes).is_some_and(|equals| bytes[equals + 1..].trim_ascii_start().starts_with(b"type"))
}
