//! The rules that make symbols and locals.

use tree_sitter::Node;

use super::bodies::{Binding, ValueSource};
use super::rule::{Action, Part, Reach};
use super::table::Row;
use super::walk::{ScopeKind, Walk, span};
use crate::{Kind, Role, Span, Symbol, SymbolId, base_name};

/// Bases and qualifiers are copied into the outline. Longer ones are expressions, which may nest.
const MAX_COPIED: usize = 400;

/// One name of a declaration of variables.
struct Variable<'w> {
    name: Span,
    declared_type: Span,
    value: ValueSource,
    /// The expression on the right, even if the name takes only a part of it.
    source: Option<Node<'w>>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn define(&mut self, row: &Row, node: Node<'w>, kind: Kind) {
        let names = self.all(row, Part::Name, node);
        let is_anonymous = row.part(Part::Name).is_empty();
        let mut last = is_anonymous.then(|| self.add_symbol(row, node, None, kind));
        for name in names {
            if self.claimed.insert(self.name_span(name).start) {
                last = Some(self.add_symbol(row, node, Some(name), kind));
            }
        }
        let scope_kind = match kind {
            Kind::Function | Kind::Method | Kind::Macro => ScopeKind::Function,
            Kind::Namespace | Kind::Module => ScopeKind::Module,
            _ => ScopeKind::Type,
        };
        if last.is_some() {
            self.open(scope_kind, span(node), last);
        }
    }

    pub fn open_package(&mut self, row: &Row, node: Node<'w>) {
        let Some(name) = self.first(row, Part::Name, node) else { return };
        if let Some(previous) = self.scopes.pop_if(|scope| scope.kind == ScopeKind::Package).and_then(|it| it.holder) {
            self.builder.close(previous, node.start_byte() as u32);
        }
        let id = self.add_symbol(row, node, Some(name), Kind::Namespace);
        let rest = Span::new(node.start_byte() as u32, self.scope().span.end);
        self.builder.close(id, rest.end);
        let depth = self.scope().depth;
        self.open(ScopeKind::Package, rest, Some(id));
        self.scopes.last_mut().into_iter().for_each(|package| package.depth = depth);
    }

    fn add_symbol(&mut self, row: &Row, node: Node<'w>, name: Option<Node>, kind: Kind) -> SymbolId {
        let (mut qualifier, name) = match name {
            Some(name) => self.split_name(name, kind),
            None => ("", self.span_within("", node)),
        };
        if let Some(owner) = self.first(row, Part::Owner, node) {
            qualifier = base_name(span(owner).of(self.text));
        }
        let is_method = kind == Kind::Function && (self.scope().kind == ScopeKind::Type || !qualifier.is_empty());
        let bases = self.all(row, Part::Bases, node).into_iter().map(|base| span(base).of(self.text));
        let bases: Vec<_> = bases.filter(|base| base.len() <= MAX_COPIED).map(|base| base.replace('\n', " ")).collect();
        // An anonymous class needs some name to be listed among the descendants of its base.
        let made_up = bases
            .first()
            .filter(|_| name.is_empty() && kind == Kind::Class)
            .map(|base| format!("anonymous {}", base_name(base)));
        let symbol = Symbol {
            role: if matches!(row.action, Action::Declare(_)) { Role::Declaration } else { Role::Definition },
            parent: self.scope().holder,
            qualifier: if qualifier.len() <= MAX_COPIED { qualifier } else { "" },
            extent: span(node),
            signature: self.signature(span(node), name, self.first(row, Part::Body, node)),
            declared_type: self.span_of(row, Part::Type, node),
            base_list: &bases.join("\n"),
            ..Symbol::new(
                made_up.as_deref().unwrap_or(name.of(self.text)),
                if is_method { Kind::Method } else { kind },
                name.start,
            )
        };
        let id = self.builder.add(symbol);
        let is_member = matches!(symbol.kind, Kind::Method | Kind::Field | Kind::Enumerator | Kind::Extension);
        if self.scope().kind.is_local() && !is_member {
            let scope = self.scope().span;
            let declared_type = Span::default();
            self.bind(Binding { name, kind, scope, visible_from: scope.start, declared_type, symbol: Some(id) });
        }
        id
    }

    /// The qualifier and the last word of a name such as `a.b.c`.
    fn split_name(&self, node: Node, kind: Kind) -> (&'a str, Span) {
        let whole = self.name_span(node);
        let written = whole.of(self.text);
        if node.child_count() == 0 {
            return ("", whole);
        }
        let name = self.span_within(base_name(written), node);
        let qualifier = Span::new(whole.start, name.start).of(self.text).trim_end_matches(['.', ':', '\\']);
        // The path before the type of an `impl` says where the type is, and not where the block is.
        (if kind == Kind::Extension { "" } else { qualifier }, name)
    }

    /// From the start of a declaration to its body, or else to the end of the name's line.
    fn signature(&self, extent: Span, name: Span, body: Option<Node>) -> Span {
        let end = body.map_or_else(
            || {
                let rest = Span::new(name.end, extent.end).of(self.text).bytes().take(MAX_COPIED);
                name.end as usize + rest.take_while(|&byte| byte != b'\n').count()
            },
            |body| body.start_byte(),
        );
        let head = Span::new(extent.start, self.text.floor_char_boundary(end) as u32).of(self.text);
        let length = head.trim_end_matches([' ', '\t', '\n', '=', ':', ';', '{']).len() as u32;
        Span::new(extent.start, (extent.start + length).max(name.end))
    }

    pub fn declare_variables(&mut self, row: &Row, node: Node<'w>) {
        let targets = self.all(row, Part::Name, node);
        let values = self.all(row, Part::Value, node);
        let elements = self.first(row, Part::Elements, node);
        let declared_type = self.span_of(row, Part::Type, node);
        for (index, &target) in targets.iter().enumerate() {
            let source = values.get(index).or(values.last()).copied().or(elements);
            let value = match (values.get(index), elements) {
                (Some(&value), _) => ValueSource::Of(span(value)),
                (None, Some(elements)) => ValueSource::ElementOf(span(elements)),
                (None, None) => ValueSource::Unknown,
            };
            if self.table.is_name(target) {
                let variable = Variable { name: self.name_span(target), declared_type, value, source };
                let symbol = self.declare_variable(row, node, &variable);
                // The methods of an object, or the classes in a lambda, are the variable's.
                if symbol.is_some() && targets.len() == 1 && row.action != Action::ParameterField {
                    self.hold_value(symbol, source);
                }
                continue;
            }
            for name in self.names_in_pattern(target) {
                let variable = Variable { name, declared_type: Span::default(), value: ValueSource::Unknown, source };
                self.declare_variable(row, node, &variable);
            }
        }
    }

    fn hold_value(&mut self, holder: Option<SymbolId>, value: Option<Node>) {
        if let Some(value) = value.filter(|value| value.child_count() > 0) {
            self.open(ScopeKind::Block, span(value), holder);
        }
    }

    fn names_in_pattern(&self, pattern: Node<'w>) -> Vec<Span> {
        let (mut names, mut pending) = (Vec::new(), vec![pattern]);
        while let Some(node) = pending.pop() {
            if self.table.is_name(node) {
                names.push(self.name_span(node));
            }
            for row in self.table.rows(node).iter().filter(|row| row.action == Action::Pattern) {
                pending.extend(row.part(Part::Name).all(node, &[], self.text).into_iter().rev());
            }
        }
        names
    }

    /// Returns its symbol, if it is new and belongs in the outline.
    fn declare_variable(&mut self, row: &Row, node: Node<'w>, variable: &Variable<'w>) -> Option<SymbolId> {
        let Variable { name, declared_type, value, source } = *variable;
        let spelling = name.of(self.text);
        let home = self.home(row)?;
        let is_constant = row.reach.contains(Reach::UNLESS_CAPITALIZED) && spelling.starts_with(char::is_uppercase);
        if matches!(spelling, "" | "_") || is_constant || !self.claimed.insert(name.start) {
            return None;
        }
        let earlier = self.earlier_declaration(row, home, spelling);
        if self.wants_bodies {
            self.bodies.values.entry(earlier.unwrap_or(name.start)).or_default().push(value);
        }
        if earlier.is_some() {
            return None;
        }
        self.scopes[home].variables.insert(spelling, name.start);

        let is_local = matches!(row.action, Action::Local(_)) || self.scopes[home].kind.is_local();
        let symbol = (!is_local).then(|| self.add_variable(node, variable, home));
        if is_local || row.action == Action::ParameterField {
            let scope = if is_local { self.scopes[home].span } else { self.scope().span };
            let after = name.end.max(declared_type.end).max(source.map_or(0, |source| source.end_byte() as u32));
            let visible_from = if row.reach.contains(Reach::HOISTED) { scope.start } else { after };
            let kind = if let Action::Local(kind) = row.action { kind } else { Kind::Variable };
            self.bind(Binding { name, kind, scope, visible_from, declared_type, symbol });
        }
        symbol
    }

    /// The index of the scope that a rule's variables belong to.
    fn home(&self, row: &Row) -> Option<usize> {
        let mut kinds = self.scopes.iter().map(|scope| scope.kind);
        match row.action {
            Action::Global => Some(0),
            Action::Field | Action::ParameterField => kinds.rposition(|kind| kind == ScopeKind::Type),
            _ if row.reach.contains(Reach::FUNCTION_WIDE) => kinds.rposition(|kind| kind != ScopeKind::Block),
            _ => Some(self.scopes.len() - 1),
        }
    }

    /// The variable that a rule only assigns to.
    fn earlier_declaration(&self, row: &Row, home: usize, name: &str) -> Option<u32> {
        let searched = match row.action {
            Action::Global => &self.scopes[..],
            _ if row.reach.contains(Reach::UNLESS_VISIBLE) => {
                &self.scopes[self.scopes.iter().rposition(|scope| scope.kind != ScopeKind::Block)?..]
            }
            _ if row.action == Action::Field || row.reach.contains(Reach::ONCE) => &self.scopes[home..=home],
            _ => &[],
        };
        searched.iter().rev().find_map(|scope| scope.variables.get(name).copied())
    }

    fn add_variable(&mut self, node: Node<'w>, variable: &Variable<'w>, home: usize) -> SymbolId {
        let Variable { name, declared_type, value, source } = *variable;
        let is_lambda = |source: &Node| self.table.rows(*source).iter().any(|row| row.action == Action::Lambda);
        let lambda = source.filter(|source| matches!(value, ValueSource::Of(_)) && is_lambda(source));
        let kind = match (self.scopes[home].kind, lambda) {
            (ScopeKind::Type, Some(_)) => Kind::Method,
            (ScopeKind::Type, None) => Kind::Field,
            (_, Some(_)) => Kind::Function,
            (_, None) => Kind::Variable,
        };
        let mut extent = span(node);
        if !declared_type.is_empty() {
            extent.start = extent.start.min(declared_type.start);
        }
        let body = lambda.and_then(|lambda| lambda.child_by_field_name("body")).or(source);
        let result = lambda.and_then(|lambda| lambda.child_by_field_name("return_type")?.named_child(0));
        self.builder.add(Symbol {
            parent: self.scopes[home].holder,
            extent,
            signature: self.signature(extent, name, body),
            declared_type: if lambda.is_some() { result.map(span).unwrap_or_default() } else { declared_type },
            ..Symbol::new(name.of(self.text), kind, name.start)
        })
    }

    pub fn declare_outer(&mut self, row: &Row, node: Node<'w>) {
        for name in self.all(row, Part::Name, node) {
            let name = self.name_span(name);
            let innermost = self.scopes.len() - 1;
            self.scopes[innermost].variables.insert(name.of(self.text), name.start);
        }
    }

    fn bind(&mut self, binding: Binding) {
        if self.wants_bodies {
            self.bodies.bind(binding.name.of(self.text), binding);
        }
    }
}
