//! Matching declarations with their definitions.

use std::cmp::Reverse;

use foldhash::HashSet;
use symtrail_frontend::by_name::{can_refer, files_under, shared_folders, sort_nearest_first};
use symtrail_frontend::{FileId, WantedSites, prefer};
use symtrail_lang::{Language, is_test};
use symtrail_outline::{Flags, Key, Kind, Role};
use symtrail_sema::Budgeted;

use super::code::ParsedCode;
use super::conditions::Likelihood;
use super::evaluator::CEvaluator;
use super::includes::is_source_file;
use super::library;
use super::model::Decl;
use super::syntax::{Parameter, SpecifierKind};
use crate::cpp::outline::CppTokenKind::{self, Mark, Name};
use crate::cpp::outline::{has_cpp_keywords, looks_like_macro};

/// `def` on a namespace lists only this many of the files that open it; `decls` lists all.
const MAX_NAMESPACE_FILES: usize = 20;

/// A function's parameter types in a normalised spelling, and whether it is a `const` method.
pub(super) type ParameterSpellings = (Vec<String>, bool);

impl<'a> CEvaluator<'a> {
    /// Every declaration and definition of what `decl` declares, best first.
    pub fn redeclarations(&self, decl: Decl<'a>, wanted: WantedSites) -> Vec<Decl<'a>> {
        let symbol = decl.symbol;
        let mut decls = match symbol.kind {
            Kind::Namespace => return self.namespace_blocks(decl, wanted),
            Kind::Function | Kind::Method | Kind::Variable | Kind::Field => self.value_redeclarations(decl, wanted),
            kind if kind.is_type() && kind != Kind::Type => self.type_redeclarations(decl, wanted),
            // Each `#define` is a macro of its own, and lookup has put those of other `#if` arms in order.
            Kind::Macro if wanted == WantedSites::Definitions => vec![decl],
            _ => self
                .with_same_qualified_name(decl, [decl.document.file])
                .filter(|other| other.symbol.kind == symbol.kind)
                .collect(),
        };
        if wanted == WantedSites::Definitions && symbol.role == Role::Definition {
            // A prototype in another `#if` arm leads to a definition of its own, and must not count as dealt with.
            decls.retain(|other| other.symbol.role == Role::Definition);
        }
        if decls.iter().all(|other| other.id() != decl.id()) {
            decls.insert(0, decl);
        }
        // Lookup has chosen among the `#if` arms already, with the macros of the file that asked.
        if let Some(own) = decls.iter().position(|other| other.id() == decl.id())
            && symbol.role == Role::Definition
        {
            decls[..=own].rotate_right(1);
        }
        decls
    }

    /// The symbols in `files` with the name and scope of `decl`.
    fn with_same_qualified_name(
        &self,
        decl: Decl<'a>,
        files: impl IntoIterator<Item = FileId>,
    ) -> impl Iterator<Item = Decl<'a>> {
        let scope = self.qualified_scope(decl);
        let decls = files.into_iter().flat_map(move |file| Decl::all_named(self.document(file), decl.symbol.name));
        decls.filter(move |other| other.id() == decl.id() || self.qualified_scope(*other) == scope)
    }

    /// The file of `decl`, followed by the files that the index lists under `keys`, nearest first.
    fn files_for(&self, decl: Decl<'a>, keys: &[Key]) -> Vec<FileId> {
        let project = self.session.project;
        let mut files = files_under(self.session, keys);
        files.retain(|&file| {
            file != decl.document.file && can_refer(self.session, decl.document.language, project.language(file))
        });
        sort_nearest_first(self.session, &decl.document.path, &mut files);
        files.insert(0, decl.document.file);
        files
    }

    fn namespace_blocks(&self, decl: Decl<'a>, wanted: WantedSites) -> Vec<Decl<'a>> {
        // In `namespace LIB_NAMESPACE {`, the name is a macro.
        if wanted == WantedSites::Definitions && looks_like_macro(decl.symbol.name) {
            let macros = self.visible_macros(decl.symbol.name, decl.symbol.offset, false);
            if !macros.is_empty() {
                return macros;
            }
        }
        let files = self.files_for(decl, &[Key::namespace(key_scope(decl), decl.symbol.name)]);
        let limit = if wanted == WantedSites::All { usize::MAX } else { MAX_NAMESPACE_FILES };
        let files = files.into_iter().take(limit).take_while(|_| !self.session.is_out_of_time());
        self.with_same_qualified_name(decl, files).filter(|other| other.symbol.kind == Kind::Namespace).collect()
    }

    fn type_redeclarations(&self, decl: Decl<'a>, wanted: WantedSites) -> Vec<Decl<'a>> {
        if decl.symbol.flags.contains(Flags::SPECIALIZATION) {
            return vec![decl];
        }
        let mut decls = self.type_definitions(decl);
        if wanted == WantedSites::All {
            let keys = if has_internal_linkage(decl) { vec![] } else { vec![Key::forward(decl.symbol.name)] };
            let declared = self
                .with_same_qualified_name(decl, self.files_for(decl, &keys))
                .filter(|other| is_tag(other) && other.symbol.role == Role::Declaration);
            decls.extend(
                declared.filter(|other| other.document.file == decl.document.file || !has_internal_linkage(*other)),
            );
        }
        decls
    }

    /// The definitions of the class or enum that `decl` declares or defines.
    pub fn type_definitions(&self, decl: Decl<'a>) -> Vec<Decl<'a>> {
        self.memoized(&self.type_definitions, decl.id(), || self.find_type_definitions(decl))
    }

    fn find_type_definitions(&self, decl: Decl<'a>) -> Vec<Decl<'a>> {
        let in_files = |files| -> Vec<Decl<'a>> {
            self.with_same_qualified_name(decl, files)
                .filter(|other| is_tag(other) && other.symbol.role == Role::Definition)
                .collect()
        };
        let mut own = in_files(vec![decl.document.file]);
        if !own.is_empty() || has_internal_linkage(decl) {
            self.sort_arms(&mut own);
            return own;
        }
        let mut others = in_files(self.files_for(decl, &[Key::member(key_scope(decl), decl.symbol.name)]));
        if others.is_empty() && !key_scope(decl).is_empty() {
            let files = self.files_for(decl, &[Key::member("", decl.symbol.name)]).into_iter();
            let all = files.flat_map(|file| Decl::all_named(self.document(file), decl.symbol.name));
            let global = all.filter(|it| is_tag(it) && it.symbol.role == Role::Definition && key_scope(*it).is_empty());
            others.extend(global.filter(|&other| self.follows_namespace_macro(other)));
        }
        others.retain(|other| !has_internal_linkage(*other));
        if others.len() > 1 {
            let visible = self.visible_among(self.origin, others.iter().copied());
            if !visible.is_empty() {
                return visible;
            }
            prefer(&mut others, |other| !is_test(&other.document.path));
            prefer(&mut others, |other| !is_source_file(&other.document.path));
        }
        others
    }

    fn value_redeclarations(&self, decl: Decl<'a>, wanted: WantedSites) -> Vec<Decl<'a>> {
        let symbol = decl.symbol;
        let is_plain_field =
            symbol.kind == Kind::Field && symbol.qualifier.is_empty() && !symbol.flags.contains(Flags::STATIC);
        if is_plain_field {
            return Decl::all_named(decl.document, symbol.name)
                .filter(|other| other.symbol.parent == symbol.parent)
                .collect();
        }
        let stays_here =
            has_internal_linkage(decl) || (wanted == WantedSites::Definitions && symbol.role == Role::Definition);
        let keys = if stays_here { vec![] } else { vec![Key::member(key_scope(decl), symbol.name)] };
        let files = self.files_for(decl, &keys).into_iter().take_while(|_| !self.session.is_out_of_time());
        let is_here = |other: &Decl| other.document.file == decl.document.file;
        let is_same_kind = |other: &Decl| match other.symbol.kind {
            Kind::Variable | Kind::Field => !symbol.kind.is_callable(),
            kind => kind.is_callable() && symbol.kind.is_callable(),
        };
        let mut decls: Vec<Decl> = self
            .with_same_qualified_name(decl, files)
            .filter(|other| is_same_kind(other) && (is_here(other) || !has_internal_linkage(*other)))
            .collect();
        // Two classes with the same name in different files are unrelated, and so are the members that they declare.
        decls.retain(|other| {
            is_here(other)
                || !(is_in_class(*other) && is_in_class(decl))
                || !has_cpp_keywords(decl.document.language)
                || decl.document.language == Language::ObjectiveC
        });
        if symbol.kind.is_callable() {
            self.keep_same_signature(decl, &mut decls);
        }
        // Definitions in different files are one function only if some header declares it.
        let is_shared =
            decls.iter().any(|other| other.symbol.role == Role::Declaration && !is_source_file(&other.document.path));
        if symbol.role == Role::Definition && !is_shared {
            decls.retain(|other| is_here(other) || other.symbol.role == Role::Declaration);
        }
        if decls.iter().filter(|other| other.symbol.role == Role::Definition).count() < 2 {
            let is_in_test = |other: &Decl| is_test(&other.document.path) && !is_here(other);
            let is_local_prototype =
                |it: &Decl| it.symbol.role == Role::Declaration && is_source_file(&it.document.path);
            decls.sort_by_cached_key(|other| (is_in_test(other), is_local_prototype(other)));
        } else {
            decls.sort_by_cached_key(|&other| self.redeclaration_order(decl, other));
        }
        decls
    }

    /// A sort key that puts first the one of `decl`'s redeclarations that a program with `decl` in it most likely has.
    fn redeclaration_order(&self, decl: Decl<'a>, other: Decl<'a>) -> impl Ord + use<> {
        let (path, is_here) = (&other.document.path, other.document.file == decl.document.file);
        let is_definition = other.symbol.role == Role::Definition;
        // A `static` function beside a prototype is what the header has for builds without the real one.
        let is_stand_in = has_internal_linkage(other) && !has_internal_linkage(decl);
        let is_weak = is_definition && other.symbol.signature.of(self.session.text(other.document)).contains("weak");
        let is_foreign = !is_here && self.session.is_foreign_source(path, &decl.document.path);
        let is_unlikely = is_definition && !is_foreign && self.likelihood(other) < Likelihood::Even;
        (
            is_test(path) && !is_here,
            !is_definition && is_source_file(path),
            (is_stand_in, is_foreign, is_unlikely),
            is_definition && !is_foreign && self.is_stub(other),
            is_weak,
            is_definition && !is_here && !is_source_file(path),
            is_definition && !is_here && !is_foreign && !self.includes_file(other.document, decl.document.file),
            Reverse(shared_folders(&decl.document.path, path)),
            // Of two implementations, the smaller is more often the one for a special case.
            Reverse(if is_definition && !is_here { other.document.outline.symbols().count() } else { 0 }),
        )
    }

    fn keep_same_signature(&self, decl: Decl<'a>, decls: &mut Vec<Decl<'a>>) {
        // Only C++ has overloads. A header with no sign of C++ is detected as C, so one C++ file or method is enough.
        let is_cpp = |decl: &Decl| matches!(decl.document.language, Language::Cpp | Language::Cuda);
        let can_overload = |decl: &Decl<'a>| self.signature(*decl).own_parameter_list().is_some();
        if decls.len() < 2 || !(decl.symbol.kind == Kind::Method || decls.iter().any(is_cpp)) || !can_overload(&decl) {
            return;
        }
        let ours = self.parameter_spellings(decl);
        let spellings: Vec<ParameterSpellings> = decls
            .iter()
            .map(|&other| if can_overload(&other) { self.parameter_spellings(other) } else { ours.clone() })
            .collect();
        let is_definition = |role| role == Role::Definition;
        let written: HashSet<_> = spellings.iter().zip(decls.iter().map(|it| is_definition(it.symbol.role))).collect();
        let has_exact_match =
            |spelling: &ParameterSpellings, role: Role| written.contains(&(spelling, !is_definition(role)));
        // A typedef may spell a parameter differently. So a declaration and a definition that both lack an exact match
        // are paired if they agree in their number of parameters and in `const`.
        let is_unmatched = !has_exact_match(&ours, decl.symbol.role);
        let keep: Vec<bool> = (decls.iter().zip(&spellings))
            .map(|(other, theirs)| {
                let is_similar =
                    theirs.0.len() == ours.0.len() && theirs.1 == ours.1 && other.symbol.role != decl.symbol.role;
                let is_same_signature = *theirs == ours
                    && (other.symbol.role != decl.symbol.role || self.has_same_constraints(decl, *other));
                is_same_signature || (is_unmatched && is_similar && !has_exact_match(theirs, other.symbol.role))
            })
            .collect();
        let mut keep = keep.into_iter();
        decls.retain(|_| keep.next() == Some(true));
    }

    /// Two templates with the same function parameters are different functions if the text before their names differs.
    fn has_same_constraints(&self, left: Decl<'a>, right: Decl<'a>) -> bool {
        let head = |decl: Decl<'a>| {
            let code = self.signature(decl);
            (0..code.index_at(decl.symbol.offset)).map(move |at| code.word(at))
        };
        !(left.symbol.flags | right.symbol.flags).contains(Flags::TEMPLATE) || head(left).eq(head(right))
    }

    pub fn parameter_spellings(&self, function: Decl<'a>) -> ParameterSpellings {
        let code = self.signature(function);
        let parameters = code.own_parameters();
        (parameters.iter().map(|parameter| spelling(&code, parameter)).collect(), code.is_const_method())
    }
}

/// A parameter's type without its name, its scopes, or a `const` that makes no difference to a caller.
fn spelling(code: &ParsedCode, parameter: &Parameter) -> String {
    let Parameter { specifier: Some(specifier), declarator, .. } = parameter else { return String::new() };
    let mut spelled = match specifier.core {
        SpecifierKind::Builtin(name) => name.to_owned(),
        SpecifierKind::Named(path) | SpecifierKind::Tagged(path) => {
            let is_kept = |&at: &usize| match code.kind(at) {
                Name => {
                    code.kind(at + 1) != CppTokenKind::SCOPE && !matches!(code.before(at), Name | Mark(b'*' | b'&'))
                        || at == path.last
                }
                other => other != CppTokenKind::SCOPE,
            };
            let words = (path.last..path.end).filter(is_kept).map(|at| code.word(at));
            words.map(|word| library::arithmetic_typedef(word).unwrap_or(word)).collect()
        }
        _ => "auto".to_owned(),
    };
    spelled.extend(std::iter::repeat_n('*', declarator.pointers.into()));
    if declarator.is_reference {
        spelled.push_str(if code.kind(specifier.end) == CppTokenKind::Pair(b'&', b'&') { "&&" } else { "&" });
    }
    if specifier.is_const && (declarator.pointers > 0 || declarator.is_reference) {
        spelled.push_str(" const");
    }
    spelled
}

/// Whether only its own file, and those that include it, can name `decl`.
pub(super) fn has_internal_linkage(decl: Decl) -> bool {
    let is_static =
        decl.symbol.flags.contains(Flags::STATIC) && matches!(decl.symbol.kind, Kind::Function | Kind::Variable);
    is_static
        || decl
            .document
            .outline
            .ancestors(&decl.symbol)
            .any(|scope| scope.kind == Kind::Namespace && scope.name.is_empty())
}

fn is_in_class(decl: Decl) -> bool {
    decl.parent().is_some_and(|parent| parent.symbol.kind.is_class_like())
}

fn is_tag(decl: &Decl) -> bool {
    (decl.symbol.kind.is_class_like() || decl.symbol.kind == Kind::Enum)
        && !decl.symbol.flags.contains(Flags::SPECIALIZATION)
}

/// The scope under which the index lists `decl`.
pub(super) fn key_scope<'a>(decl: Decl<'a>) -> &'a str {
    let mut scopes = decl.document.outline.scopes_outward(&decl.symbol);
    scopes.find(|&(_, is_transparent)| !is_transparent).map_or("", |(name, _)| name)
}
