//! Matching declarations with their definitions.

use foldhash::HashSet;
use symtrail_lang::{Language, is_test};
use symtrail_outline::c::TokenKind::{self, Mark, Name};
use symtrail_outline::c::has_cpp_keywords;
use symtrail_outline::{Flags, Key, Kind, Role};

use super::analysis::Analysis;
use super::code::Code;
use super::includes::is_source_file;
use super::library;
use super::model::Item;
use super::syntax::{Core, Parameter};
use crate::FileId;
use crate::by_name::{can_refer, files_under, sort_nearest_first};
use crate::rules::Wanted;

/// `def` on a namespace lists only this many of the files that open it; `decls` lists all.
const MAX_NAMESPACE_FILES: usize = 20;

/// A function's parameter types in a normal form, and whether it is `const`.
pub(super) type Spellings = (Vec<String>, bool);

impl<'a> Analysis<'a> {
    /// Every declaration and definition of what `item` declares, best first.
    pub fn counterparts(&self, item: Item<'a>, wanted: Wanted) -> Vec<Item<'a>> {
        let symbol = item.symbol;
        let mut items = match symbol.kind {
            Kind::Namespace => return self.namespace_blocks(item, wanted),
            Kind::Function | Kind::Method | Kind::Variable | Kind::Field => self.same_value(item, wanted),
            kind if kind.is_type() && kind != Kind::Type => self.same_type(item, wanted),
            _ => self.namesakes(item, [item.document.file]).filter(|other| other.symbol.kind == symbol.kind).collect(),
        };
        if items.iter().all(|other| other.id() != item.id()) {
            items.insert(0, item);
        }
        items
    }

    /// The symbols in `files` with the name and scope of `item`.
    fn namesakes(&self, item: Item<'a>, files: impl IntoIterator<Item = FileId>) -> impl Iterator<Item = Item<'a>> {
        let scope = self.whole_scope(item);
        let items = files.into_iter().flat_map(move |file| Item::all_named(self.document(file), item.symbol.name));
        items.filter(move |other| other.id() == item.id() || self.whole_scope(*other) == scope)
    }

    /// The files under `keys`, and that of `item`, which comes first.
    fn files_for(&self, item: Item<'a>, keys: &[Key]) -> Vec<FileId> {
        let project = self.session.project;
        let mut files = files_under(self.session, keys);
        files.retain(|&file| file != item.document.file && can_refer(item.document.language, project.language(file)));
        sort_nearest_first(self.session, &item.document.path, &mut files);
        files.insert(0, item.document.file);
        files
    }

    fn namespace_blocks(&self, item: Item<'a>, wanted: Wanted) -> Vec<Item<'a>> {
        let files = self.files_for(item, &[Key::namespace(key_scope(item), item.symbol.name)]);
        let limit = if wanted == Wanted::All { usize::MAX } else { MAX_NAMESPACE_FILES };
        let files = files.into_iter().take(limit).take_while(|_| !self.session.is_out_of_time());
        self.namesakes(item, files).filter(|other| other.symbol.kind == Kind::Namespace).collect()
    }

    fn same_type(&self, item: Item<'a>, wanted: Wanted) -> Vec<Item<'a>> {
        if item.symbol.flags.contains(Flags::SPECIALIZATION) {
            return vec![item];
        }
        let mut items = self.type_definitions(item);
        if wanted == Wanted::All {
            let keys = if is_private(item) { vec![] } else { vec![Key::forward(item.symbol.name)] };
            let declared = self
                .namesakes(item, self.files_for(item, &keys))
                .filter(|other| is_tag(other) && other.symbol.role == Role::Declaration);
            items.extend(declared.filter(|other| other.document.file == item.document.file || !is_private(*other)));
        }
        items
    }

    /// The definitions of the class or enum that `item` declares or defines.
    pub fn type_definitions(&self, item: Item<'a>) -> Vec<Item<'a>> {
        self.remembered(&self.type_definitions, item.id(), || self.find_type_definitions(item))
    }

    fn find_type_definitions(&self, item: Item<'a>) -> Vec<Item<'a>> {
        let in_files = |files| -> Vec<Item<'a>> {
            self.namesakes(item, files).filter(|other| is_tag(other) && other.symbol.role == Role::Definition).collect()
        };
        let own = in_files(vec![item.document.file]);
        if !own.is_empty() || is_private(item) {
            return own;
        }
        let mut others = in_files(self.files_for(item, &[Key::member(key_scope(item), item.symbol.name)]));
        others.retain(|other| !is_private(*other));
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

    fn same_value(&self, item: Item<'a>, wanted: Wanted) -> Vec<Item<'a>> {
        let symbol = item.symbol;
        let is_plain_field =
            symbol.kind == Kind::Field && symbol.qualifier.is_empty() && !symbol.flags.contains(Flags::STATIC);
        if is_plain_field {
            return Item::all_named(item.document, symbol.name)
                .filter(|other| other.symbol.parent == symbol.parent)
                .collect();
        }
        let stays_here = is_private(item) || (wanted == Wanted::Definitions && symbol.role == Role::Definition);
        let keys = if stays_here { vec![] } else { vec![Key::member(key_scope(item), symbol.name)] };
        let files = self.files_for(item, &keys).into_iter().take_while(|_| !self.session.is_out_of_time());
        let is_here = |other: &Item| other.document.file == item.document.file;
        let is_same_kind = |other: &Item| match other.symbol.kind {
            Kind::Variable | Kind::Field => !symbol.kind.is_callable(),
            kind => kind.is_callable() && symbol.kind.is_callable(),
        };
        let mut items: Vec<Item> = self
            .namesakes(item, files)
            .filter(|other| is_same_kind(other) && (is_here(other) || !is_private(*other)))
            .collect();
        // Classes of one name in unrelated programs each declare their own members.
        items.retain(|other| {
            is_here(other)
                || !(is_in_class(*other) && is_in_class(item))
                || !has_cpp_keywords(item.document.language)
                || item.document.language == Language::ObjectiveC
        });
        if symbol.kind.is_callable() {
            self.keep_same_signature(item, &mut items);
        }
        // Definitions in different files are one function only if some header declares it.
        let is_shared =
            items.iter().any(|other| other.symbol.role == Role::Declaration && !is_source_file(&other.document.path));
        if symbol.role == Role::Definition && !is_shared {
            items.retain(|other| is_here(other) || other.symbol.role == Role::Declaration);
        }
        items.sort_by_key(|other| {
            (
                is_test(&other.document.path) && !is_here(other),
                other.symbol.role == Role::Declaration && is_source_file(&other.document.path),
            )
        });
        items
    }

    fn keep_same_signature(&self, item: Item<'a>, items: &mut Vec<Item<'a>>) {
        // A header that shows no sign of C++ passes for C, so any one C++ file or method is enough.
        let is_cpp = |item: &Item| matches!(item.document.language, Language::Cpp | Language::Cuda);
        let can_overload = |item: &Item<'a>| self.signature(*item).own_parameter_list().is_some();
        if items.len() < 2 || !(item.symbol.kind == Kind::Method || items.iter().any(is_cpp)) || !can_overload(&item) {
            return;
        }
        let ours = self.parameter_spellings(item);
        let spellings: Vec<Spellings> = items
            .iter()
            .map(|&other| if can_overload(&other) { self.parameter_spellings(other) } else { ours.clone() })
            .collect();
        let is_definition = |role| role == Role::Definition;
        let written: HashSet<_> = spellings.iter().zip(items.iter().map(|it| is_definition(it.symbol.role))).collect();
        let has_partner = |spelling: &Spellings, role: Role| written.contains(&(spelling, !is_definition(role)));
        // A typedef may spell a parameter differently. Then what has no exact partner is matched by its shape.
        let is_alone = !has_partner(&ours, item.symbol.role);
        let keep: Vec<bool> = (items.iter().zip(&spellings))
            .map(|(other, theirs)| {
                let is_alike =
                    theirs.0.len() == ours.0.len() && theirs.1 == ours.1 && other.symbol.role != item.symbol.role;
                let is_twin = *theirs == ours
                    && (other.symbol.role != item.symbol.role || self.has_same_constraints(item, *other));
                is_twin || (is_alone && is_alike && !has_partner(theirs, other.symbol.role))
            })
            .collect();
        let mut keep = keep.into_iter();
        items.retain(|_| keep.next() == Some(true));
    }

    /// Templates with the same parameters are still different functions if their heads differ.
    fn has_same_constraints(&self, left: Item<'a>, right: Item<'a>) -> bool {
        let head = |item: Item<'a>| {
            let code = self.signature(item);
            (0..code.index_at(item.symbol.offset)).map(move |at| code.word(at))
        };
        !(left.symbol.flags | right.symbol.flags).contains(Flags::TEMPLATE) || head(left).eq(head(right))
    }

    pub fn parameter_spellings(&self, function: Item<'a>) -> Spellings {
        let code = self.signature(function);
        let parameters = code.own_parameters();
        (parameters.iter().map(|parameter| spelling(&code, parameter)).collect(), code.is_const_method())
    }
}

/// A parameter's type without its name, its scopes, or a `const` that makes no difference to a caller.
fn spelling(code: &Code, parameter: &Parameter) -> String {
    let Parameter { specifier: Some(specifier), declarator, .. } = parameter else { return String::new() };
    let mut spelled = match specifier.core {
        Core::Builtin(name) => name.to_owned(),
        Core::Named(path) | Core::Tagged(path) => {
            let is_kept = |&at: &usize| match code.kind(at) {
                Name => {
                    code.kind(at + 1) != TokenKind::SCOPE && !matches!(code.before(at), Name | Mark(b'*' | b'&'))
                        || at == path.last
                }
                other => other != TokenKind::SCOPE,
            };
            let words = (path.last..path.end).filter(is_kept).map(|at| code.word(at));
            words.map(|word| library::arithmetic_typedef(word).unwrap_or(word)).collect()
        }
        _ => "auto".to_owned(),
    };
    spelled.extend(std::iter::repeat_n('*', declarator.pointers.into()));
    if declarator.is_reference {
        spelled.push_str(if code.kind(specifier.end) == TokenKind::Pair(b'&', b'&') { "&&" } else { "&" });
    }
    if specifier.is_const && (declarator.pointers > 0 || declarator.is_reference) {
        spelled.push_str(" const");
    }
    spelled
}

/// Whether only its own file, and those that include it, can name `item`.
pub(super) fn is_private(item: Item) -> bool {
    let is_static =
        item.symbol.flags.contains(Flags::STATIC) && matches!(item.symbol.kind, Kind::Function | Kind::Variable);
    is_static
        || item
            .document
            .outline
            .ancestors(&item.symbol)
            .any(|scope| scope.kind == Kind::Namespace && scope.name.is_empty())
}

fn is_in_class(item: Item) -> bool {
    item.parent().is_some_and(|parent| parent.symbol.kind.is_class_like())
}

fn is_tag(item: &Item) -> bool {
    (item.symbol.kind.is_class_like() || item.symbol.kind == Kind::Enum)
        && !item.symbol.flags.contains(Flags::SPECIALIZATION)
}

/// The scope under which the index lists `item`.
pub(super) fn key_scope<'a>(item: Item<'a>) -> &'a str {
    let mut scopes = item.document.outline.scopes_outward(&item.symbol);
    scopes.find(|&(_, is_transparent)| !is_transparent).map_or("", |(name, _)| name)
}

/// Keeps only the items that pass, if any do.
fn prefer<T>(items: &mut Vec<T>, is_better: impl Fn(&T) -> bool) {
    if items.iter().any(&is_better) {
        items.retain(is_better);
    }
}
