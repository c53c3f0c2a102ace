//! What holds each definition, and where it ends. Few parsers of ctags say, so brackets and indentation decide.

use symtrail_lang::name_parts;
use symtrail_outline::{Builder, Kind, Role, Span, Symbol, SymbolId};

use super::Tagged;
use super::places::{Code, Definition};

/// Deeper definitions are put at this level, which keeps the search for a parent short.
const MAX_NESTING: usize = 64;

/// A definition whose end has not been reached.
struct Open<'a> {
    definition: &'a Definition<'a>,
    /// `None` for a local, which is in no outline.
    id: Option<SymbolId>,
    indent: usize,
    /// How many brackets are open at the start of its line.
    depth: usize,
    is_flat: bool,
}

struct Writer<'a, 'b, 't> {
    language: &'a Tagged,
    code: &'a Code<'a>,
    builder: &'b mut Builder<'t>,
    open: Vec<Open<'a>>,
    /// The end of the last line that has code.
    code_end: usize,
}

pub(super) fn write(language: &Tagged, code: &Code, definitions: &[Definition], builder: &mut Builder) {
    let mut writer = Writer { language, code, builder, open: Vec::new(), code_end: 0 };
    let (mut pending, mut depth) = (definitions.iter().peekable(), 0usize);
    for (number, line) in (1..).zip(&code.lines) {
        let content = code.masked[line.clone()].trim_ascii_end();
        let indent = content.len() - content.trim_ascii_start().len();
        let Some(&first) = content.get(indent) else { continue };
        let continues_string = line.start > 0 && code.masked[line.start - 1] == b'"';
        let is_clause = |open: &Open| {
            let rest = content[indent..].strip_prefix(&code.masked[open.definition.name.clone()]);
            language.has_clauses && rest.is_some_and(|rest| rest.first().is_none_or(|next| b" (".contains(next)))
        };
        let goes_on = |open: &Open| match open.definition.tag.end {
            _ if is_clause(open) => true,
            Some(end) => number <= end,
            None => {
                open.is_flat || depth > open.depth || indent > open.indent || continues_string || b"{)".contains(&first)
            }
        };
        writer.close_from(writer.open.iter().rposition(goes_on).map_or(0, |at| at + 1));
        // A bracket in a regex may have upset the count, and a function holds no other at its own indentation.
        let is_sibling = |open: &Open| open.definition.kind.is_callable() && indent <= open.indent;
        if pending.peek().is_some_and(|next| next.name.start < line.end && next.kind.is_callable())
            && let Some(level) = writer.open.iter().position(is_sibling)
        {
            depth = writer.open[level].depth;
            writer.close_from(level);
        }
        let (start, line_depth) = (line.start + indent, depth);
        let mut counted = start;
        while let Some(definition) = pending.next_if(|definition| definition.name.start < line.end) {
            let name = definition.name.start.max(counted);
            depth = depth_after(depth, &code.masked[counted..name]);
            counted = name;
            writer.add(definition, Span::from(start..line.start + content.len()), indent, line_depth, depth);
        }
        depth = depth_after(depth, &code.masked[counted..line.end]);
        writer.code_end = line.start + content.len();
    }
    writer.close_from(0);
}

fn depth_after(depth: usize, code: &[u8]) -> usize {
    code.iter().fold(depth, |depth, byte| match byte {
        b'(' | b'[' | b'{' => depth + 1,
        b')' | b']' | b'}' => depth.saturating_sub(1),
        _ => depth,
    })
}

impl<'a> Writer<'a, '_, '_> {
    /// `line` is the code of its line, at whose start `depth` brackets are open, and `name_depth` at its name.
    fn add(&mut self, definition: &'a Definition, line: Span, indent: usize, depth: usize, name_depth: usize) {
        let (text, scope) = (self.code.text, definition.tag.scope.as_deref().unwrap_or_default());
        let is_named = |open: &Open| {
            name_parts(scope).next_back().is_some_and(|it| it.eq_ignore_ascii_case(&text[open.definition.name.clone()]))
        };
        let holds = |open: &Open| match open.definition.kind {
            Kind::Enumerator if definition.kind == Kind::Enumerator => false,
            _ if open.definition.name.start >= line.start as usize => {
                name_depth > depth + 1 || is_wider(open, definition)
            }
            _ if !open.is_flat => true,
            Kind::Namespace => definition.kind != Kind::Namespace,
            _ => indent > open.indent,
        };
        let named = self.open.iter().rposition(is_named);
        let parent = named.or_else(|| self.open.iter().rposition(holds)).map(|at| at.min(MAX_NESTING));
        let is_on_same_line = self.open.last().is_some_and(|open| open.definition.name.start >= line.start as usize);
        if is_on_same_line {
            self.code_end = definition.name.start;
        }
        self.close_from(parent.map_or(0, |at| at + 1));

        let parent = self.open.last();
        let holder = parent.map(|open| open.definition.kind);
        let is_in_type = holder.is_some_and(|kind| kind.is_type() || kind == Kind::Extension);
        let is_variable = matches!(definition.kind, Kind::Variable | Kind::Constant);
        let is_in_block = depth > parent.map_or(0, |open| open.depth + 1);
        let is_local = parent.is_some_and(|open| open.id.is_none())
            || (is_variable && is_in_block)
            || (is_variable
                && holder.is_some_and(|kind| !is_in_type && !matches!(kind, Kind::Module | Kind::Namespace)));
        let kind = match definition.kind {
            Kind::Function
                if is_in_type || !definition.qualifier.is_empty() && self.language.declarations_end_at.is_some() =>
            {
                Kind::Method
            }
            Kind::Function if holder == Some(Kind::Enumerator) => Kind::Field,
            Kind::Variable if is_in_type => Kind::Field,
            kind => kind,
        };
        let start = if is_on_same_line { definition.name.start as u32 } else { line.start };
        let symbol = Symbol {
            role: definition.role,
            parent: parent.and_then(|open| open.id),
            qualifier: if definition.qualifier.is_empty() && parent.is_none() {
                scope.trim_start_matches(':')
            } else {
                definition.qualifier
            },
            extent: Span::new(start, line.end),
            signature: Span::new(
                start,
                start + Span::new(start, line.end).of(text).trim_end_matches(['{', ' ']).len() as u32,
            ),
            ..Symbol::new(&text[definition.name.clone()], kind, definition.name.start as u32)
        };
        let id = (!is_local).then(|| self.builder.add(symbol));
        let has_body = definition.role == Role::Definition
            && (kind.is_callable() || kind.is_class_like() || matches!(kind, Kind::Module | Kind::Namespace));
        // Perl's `package Pot;` lasts until the next one.
        let is_statement = kind == Kind::Namespace && line.of(text).ends_with(';');
        let is_flat = is_statement || (self.language.has_flat_bodies && has_body);
        self.open.push(Open { definition, id, indent, depth, is_flat });
    }

    fn close_from(&mut self, level: usize) {
        for open in self.open.drain(level..) {
            open.id.inspect(|&id| self.builder.close(id, self.code_end.max(open.definition.name.end) as u32));
        }
    }
}

/// Whether the first of two definitions on one line holds the second, as an enum does its cases.
fn is_wider(first: &Open, second: &Definition) -> bool {
    first.definition.kind.is_type() && !second.kind.is_type()
}
