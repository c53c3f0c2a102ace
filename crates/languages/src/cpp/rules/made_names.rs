//! Looking a name up among those that macro calls declare, after the outlines have failed to give it.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use symtrail_frontend::SessionMap;
use symtrail_frontend::by_name::{can_refer, files_naming};
use symtrail_frontend::{Document, FileId, MadeName};
use symtrail_outline::{Flags, Import, ImportKind, Key, Kind, Role, Span, Symbol, SymbolId, name_parts};

use super::evaluator::CEvaluator;
use super::expansions::{MadeSymbol, PlacedCall};
use super::includes::is_source_file;
use super::macro_calls::MacroCall;
use super::model::{CodeContext, Decl, Instance, LookupKind, LookupResult, Qualified, Referent, Substitution, Type};
use super::namespaces::{is_member_of, namespace_path};
use super::preprocessor::has_parameters;
use super::redeclarations::has_internal_linkage;
use super::{CState, c_library};

/// How many calls of one file are expanded for one name, of those that have a part of the name as an argument.
const MAX_CALLS_WITH_STEM: usize = 12;
/// The same for the other calls, which are tried only in the body of a class or an enum.
const MAX_OTHER_CALLS: usize = 64;
/// How many of the tables that one scope includes are searched.
const MAX_TABLES: usize = 64;
/// How many of the included headers that spell a name are searched for a call that makes it.
const MAX_FURTHER_HEADERS: usize = 16;

/// For each name that no outline has, the headers that mention it. All files in a session share it.
pub(crate) type HeadersSpelling = SessionMap<String, Vec<FileId>>;

/// For each file, the includes that may be of tables. All files in a session share it.
pub(crate) type TableIncludes = SessionMap<FileId, Vec<TableInclude>>;

/// The searches that found nothing, each as 128 bits of hash. All files in a session share it.
#[derive(Default)]
pub(crate) struct NotMade {
    hashers: [foldhash::quality::RandomState; 2],
    keys: SessionMap<[u64; 2], Box<()>>,
}

pub(crate) struct TableInclude {
    /// Its place among the file's imports.
    index: usize,
    scope: Option<SymbolId>,
    /// The text since the previous include.
    before: Span,
}

/// The name that is looked for.
#[derive(Clone, Copy)]
struct Wanted<'a, 's> {
    name: &'a str,
    kind: LookupKind,
    substitution: &'s Substitution<'a>,
}

impl<'a> CEvaluator<'a> {
    /// The member `name` of one of `namespaces`, if a call makes it in `viewer`, in a header that `viewer` includes
    /// directly, in an enum that includes a table, or in a further header that spells the whole name.
    pub fn made_in_namespaces(
        &self,
        viewer: &'a Document,
        namespaces: &[&str],
        name: &'a str,
        kind: LookupKind,
    ) -> Option<LookupResult<'a>> {
        let is_macro = || self.headers_with(Key::macro_named(name)).next().is_some();
        if kind == LookupKind::Scope || c_library::has_name(name) || (namespaces.contains(&"") && is_macro()) {
            return None;
        }
        let scope = &namespaces.join(" ");
        let in_file = |file: FileId| {
            let document = self.document(file);
            let is_there = |scope: Option<Symbol<'a>>| match scope.map(|symbol| Decl { document, symbol }) {
                None => namespaces.contains(&""),
                Some(scope) if scope.symbol.kind == Kind::Namespace => namespaces.contains(&&*namespace_path(scope)),
                Some(scope) => {
                    scope.symbol.flags.contains(Flags::TRANSPARENT)
                        && namespaces.iter().any(|namespace| is_member_of(scope, namespace))
                }
            };
            self.made_in(document, scope, is_there, Wanted { name, kind, substitution: &Substitution::default() })
        };
        let near = self.with_include_closure(viewer, |closure| closure.nearest(self.session).to_vec());
        let key_of = |namespace: &&str| Key::table(name_parts(namespace).next_back().unwrap_or(""));
        let mut with_tables = namespaces.iter().flat_map(|it| self.session.files_with_key(key_of(it))).copied();
        let in_tables = || with_tables.find_map(|file| in_file(file).filter(|_| self.includes_file(self.origin, file)));
        let in_further_header = || {
            let included = self.headers_spelling(name).iter().filter(|&&file| self.includes_file(viewer, file));
            included.take(MAX_FURTHER_HEADERS).find_map(|&file| in_file(file))
        };
        near.into_iter().find_map(in_file).or_else(in_tables).or_else(in_further_header)
    }

    /// The headers that mention `name`, if no outline has it.
    fn headers_spelling(&self, name: &str) -> &'a [FileId] {
        let project = self.session.project;
        let search = || match files_naming(self.session, name).is_empty() {
            true => {
                project.files_mentioning(name).into_iter().filter(|&it| !is_source_file(&project.path(it))).collect()
            }
            false => Vec::new(),
        };
        let memo = &self.session.state::<CState>().headers_spelling;
        memo.get(name).unwrap_or_else(|| memo.insert(name.to_owned(), search()))
    }

    /// The member `name` of `class`, if a call in its body or in a table that it includes makes it.
    pub fn made_in_class(&self, class: &Instance<'a>, name: &'a str, kind: LookupKind) -> Option<LookupResult<'a>> {
        let Decl { document, symbol } = class.decl;
        let is_there = |scope: Option<Symbol<'a>>| {
            let mut outward = scope.into_iter().flat_map(|it| [it].into_iter().chain(document.outline.ancestors(&it)));
            let holder = outward.find(|scope| scope.id == symbol.id || !scope.flags.contains(Flags::TRANSPARENT));
            holder.is_some_and(|holder| holder.id == symbol.id)
        };
        self.made_in(document, symbol.id, is_there, Wanted { name, kind, substitution: &class.substitution })
    }

    /// `scope` is anything that tells this `is_there` from others.
    fn made_in(
        &self,
        host: &'a Document,
        scope: impl Hash,
        is_there: impl Fn(Option<Symbol<'a>>) -> bool,
        wanted: Wanted<'a, '_>,
    ) -> Option<LookupResult<'a>> {
        let not_made = &self.session.state::<CState>().not_made;
        let key =
            not_made.hashers.each_ref().map(|hasher| hasher.hash_one((host.file, &scope, wanted.name, wanted.kind)));
        if not_made.keys.get(&key).is_some() {
            return None;
        }
        let found = self.search_calls(host, is_there, wanted);
        // Only headers are asked about again.
        if found.is_none() && !is_source_file(&host.path) {
            not_made.keys.insert(key, Box::new(()));
        }
        found
    }

    fn search_calls(
        &self,
        host: &'a Document,
        is_there: impl Fn(Option<Symbol<'a>>) -> bool,
        wanted: Wanted<'a, '_>,
    ) -> Option<LookupResult<'a>> {
        let scope_of = |id: Option<SymbolId>| id.and_then(|id| host.outline.symbol(id));
        let in_host = |call: MacroCall| {
            let before = Span::new(0, call.span.start);
            PlacedCall { document: host, call, host, scope: scope_of(call.scope), before }
        };
        let own =
            self.calls_with_stem(host, wanted.name).into_iter().filter(|(_, call)| is_there(scope_of(call.scope)));
        let mut with_stem: Vec<(Span, PlacedCall)> = own.map(|(stem, call)| (stem, in_host(call))).collect();
        let tables = self.table_includes(host).iter().filter(|table| is_there(scope_of(table.scope)));
        for &TableInclude { index, before, .. } in tables.take(MAX_TABLES) {
            let include = host.outline.imports().nth(index)?;
            let targets = self.session.state::<CState>().includes.targets(self.session, &host.path, &include);
            if let Some(document) = targets.first().map(|&file| self.document(file)) {
                let (rows, scope) = (self.calls_with_stem(document, wanted.name).into_iter(), scope_of(include.parent));
                with_stem.extend(rows.map(|(stem, call)| (stem, PlacedCall { document, call, host, scope, before })));
            }
        }
        with_stem.sort_by_key(|(stem, _)| Reverse(stem.end - stem.start));

        let is_body = |scope: Option<Symbol<'a>>| scope.is_some_and(|it| it.kind != Kind::Namespace) && is_there(scope);
        let runs = self.macro_calls(host).chunk_by(|left, right| left.scope == right.scope);
        let in_bodies = runs.filter(|run| is_body(scope_of(run[0].scope))).flatten();
        let others = in_bodies.map(|&call| (call.span, in_host(call))).take(MAX_OTHER_CALLS);
        with_stem.into_iter().take(MAX_CALLS_WITH_STEM).chain(others).find_map(|(shown, placed)| {
            let is_wanted = |made: &&MadeSymbol| made.name == wanted.name && wanted.kind.accepts(made.kind);
            let made = self.made_symbols(placed).iter().find(is_wanted)?;
            Some(self.found_made(placed, made, made.offset.unwrap_or(shown.start), wanted))
        })
    }

    /// The includes of `host` that may be of tables, since it defines a macro with parameters just before them.
    fn table_includes(&self, host: &'a Document) -> &'a [TableInclude] {
        let read = || {
            let macros = host.outline.symbols().filter(|symbol| symbol.kind == Kind::Macro);
            let with_parameters = macros.filter(|&symbol| has_parameters(Decl { document: host, symbol }));
            let offsets: Vec<u32> = with_parameters.map(|symbol| symbol.offset).collect();
            let count_before = |offset| offsets.partition_point(|&defined| defined < offset);
            let mut previous_end = 0;
            let includes = host.outline.imports().enumerate().filter(|(_, it)| it.kind != ImportKind::Everything);
            let tables = includes.filter_map(|(index, Import { span, parent: scope, .. })| {
                let before = Span::new(std::mem::replace(&mut previous_end, span.end), span.start);
                (count_before(before.start) < count_before(before.end)).then_some(TableInclude { index, scope, before })
            });
            tables.collect()
        };
        let memo = &self.session.state::<CState>().table_includes;
        memo.get(&host.file).unwrap_or_else(|| memo.insert(host.file, read()))
    }

    fn found_made(
        &self,
        placed: PlacedCall<'a>,
        made: &MadeSymbol,
        offset: u32,
        wanted: Wanted<'a, '_>,
    ) -> LookupResult<'a> {
        let holder = placed.scope.map(|symbol| Decl { document: placed.host, symbol });
        let scope = holder.map_or_else(String::new, |holder| {
            let outer = self.qualified_scope(holder);
            name_parts(&outer).chain(name_parts(holder.symbol.name)).collect::<Vec<_>>().join("::")
        });
        if made.role == Role::Declaration {
            let written = self.written_definitions(&scope, wanted.name);
            if !written.is_empty() {
                return LookupResult::decls(written, wanted.substitution);
            }
        }
        let value = match (holder, made.declared_type) {
            (Some(holder), _) if holder.symbol.kind == Kind::Enum => Type::from(Instance::plain(holder)),
            (_, Some(written)) => {
                let code = self.code_at(self.document(FileId(written.source)), written.span.start);
                let tokens = code.tokens_in(written.span);
                let context = CodeContext { code, substitution: wanted.substitution.clone() };
                self.written_type(&context, tokens).pointed_to(made.indirection)
            }
            (_, None) => Type::default(),
        };
        let name = MadeName { name: made.name.clone(), kind: made.kind, scope };
        LookupResult::one(Referent::Generated(self.session.made(placed.document.file, offset, name), value))
    }

    /// The definitions that some source file writes out for a function or a variable that a call only declares.
    fn written_definitions(&self, scope: &str, name: &'a str) -> Vec<Decl<'a>> {
        let key = Key::member(name_parts(scope).next_back().unwrap_or(""), name);
        let files = self.session.files_with_key(key).iter().copied();
        let is_match = |decl: &Decl<'a>| {
            decl.symbol.role == Role::Definition
                && matches!(decl.symbol.kind, Kind::Function | Kind::Method | Kind::Variable | Kind::Field)
                && can_refer(self.session, self.origin.language, decl.document.language)
                && !has_internal_linkage(*decl)
                && self.qualified_scope(*decl) == scope
        };
        files.flat_map(|file| Decl::all_named(self.document(file), name)).filter(is_match).collect()
    }
}
