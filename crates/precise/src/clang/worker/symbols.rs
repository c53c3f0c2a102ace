//! The symbols of one unit: an id, a name, a kind and a scope for each declaration that is mentioned.

// Libclang's constants keep their C names.
#![allow(non_upper_case_globals)]

use clang_sys::*;
use foldhash::HashMap;

use super::api::Cursor;
use super::source::Paths;
use crate::{FactSymbol, GlobalId, Kind};

/// An index into [`Symbols::known`].
pub type SymbolIndex = u32;

pub struct Known {
    pub symbol: FactSymbol,
    /// A variable or parameter of a function.
    pub is_local: bool,
}

#[derive(Default)]
pub struct Symbols {
    known: Vec<Known>,
    by_address: HashMap<usize, Option<SymbolIndex>>,
    scopes: HashMap<usize, String>,
    functions: HashMap<usize, Option<SymbolIndex>>,
}

impl Symbols {
    pub fn get(&self, index: SymbolIndex) -> &Known {
        &self.known[index as usize]
    }

    pub fn has_met(&self, cursor: Cursor) -> bool {
        self.by_address.contains_key(&cursor.address())
    }

    /// `None` for what has no name.
    pub fn of(&mut self, cursor: Cursor, paths: &mut Paths) -> Option<SymbolIndex> {
        if let Some(&index) = self.by_address.get(&cursor.address()) {
            return index;
        }
        let index = self.describe(cursor.first_declaration(), paths).map(|known| {
            self.known.push(known);
            self.known.len() as SymbolIndex - 1
        });
        self.by_address.insert(cursor.address(), index);
        index
    }

    /// The innermost named function that is or holds the container.
    pub fn function_round(&mut self, container: Cursor, paths: &mut Paths) -> Option<SymbolIndex> {
        if let Some(&function) = self.functions.get(&container.address()) {
            return function;
        }
        let function = match kind_of(container).is_callable() && !is_lambda(container) {
            true => self.of(container, paths),
            false => container.parent().and_then(|parent| self.function_round(parent, paths)),
        };
        self.functions.insert(container.address(), function);
        function
    }

    fn describe(&mut self, cursor: Cursor, paths: &mut Paths) -> Option<Known> {
        let (name, kind) = (name_of(cursor)?, kind_of(cursor));
        let parent = cursor.parent();
        let is_variable = matches!(kind, Kind::Variable | Kind::Parameter);
        let usr = cursor.usr();
        let is_local = is_variable && !usr.starts_with("c:@") && parent.is_some_and(|it| kind_of(it).is_callable());
        let id = id_of(cursor, usr, is_local, paths)?;
        let scope = parent.map(|parent| self.qualified_name(parent)).unwrap_or_default();
        Some(Known { symbol: FactSymbol { id, name, kind, scope }, is_local })
    }

    /// Nameless scopes are left out.
    fn qualified_name(&mut self, cursor: Cursor) -> String {
        if let Some(name) = self.scopes.get(&cursor.address()) {
            return name.clone();
        }
        let mut qualified = cursor.parent().map(|parent| self.qualified_name(parent)).unwrap_or_default();
        if let Some(name) = name_of(cursor).filter(|_| !is_lambda(cursor)) {
            qualified = if qualified.is_empty() { name } else { format!("{qualified}::{name}") };
        }
        self.scopes.insert(cursor.address(), qualified.clone());
        qualified
    }
}

fn id_of(cursor: Cursor, mut usr: String, is_local: bool, paths: &mut Paths) -> Option<GlobalId> {
    if usr.is_empty() {
        return None;
    }
    if usr.starts_with("c:@") || usr.starts_with("c:objc") {
        return Some(GlobalId::global(usr.as_bytes()));
    }
    let location = cursor.location();
    // A USR places all that one use of a macro declares at that use, so two locals of one name would be one.
    if let Some((_, offset)) = location.spelled().filter(|_| is_local) {
        usr.push_str(&format!("@{offset}"));
    }
    // The USR of a thing without linkage holds its file's name, but not the folder.
    let path = location.used().and_then(|(file, _)| paths.in_project(file));
    Some(GlobalId::local(path.unwrap_or_default(), usr.as_bytes()))
}

fn name_of(cursor: Cursor) -> Option<String> {
    let mut name = cursor.name();
    if !name.starts_with("operator") {
        // A class template's constructor is spelled with the template's parameters.
        name.truncate(name.find('<').unwrap_or(name.len()));
        // Clang describes what has no name, as in `(unnamed struct at a.c:1:1)`.
        if name.is_empty() || name.contains('(') {
            return None;
        }
    }
    Some(name)
}

fn is_lambda(cursor: Cursor) -> bool {
    cursor.name() == "operator()" && cursor.parent().is_some_and(|class| name_of(class).is_none())
}

fn kind_of(cursor: Cursor) -> Kind {
    let kind = match cursor.kind() {
        CXCursor_FunctionTemplate | CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization => {
            cursor.templated_kind()
        }
        kind => kind,
    };
    match kind {
        CXCursor_FunctionDecl => Kind::Function,
        CXCursor_CXXMethod | CXCursor_Constructor | CXCursor_Destructor | CXCursor_ConversionFunction => Kind::Method,
        CXCursor_ObjCInstanceMethodDecl | CXCursor_ObjCClassMethodDecl => Kind::Method,
        CXCursor_ClassDecl | CXCursor_ObjCInterfaceDecl | CXCursor_ObjCImplementationDecl => Kind::Class,
        CXCursor_StructDecl => Kind::Struct,
        CXCursor_UnionDecl => Kind::Union,
        CXCursor_EnumDecl => Kind::Enum,
        CXCursor_EnumConstantDecl => Kind::Enumerator,
        CXCursor_ConceptDecl | CXCursor_ObjCProtocolDecl => Kind::Interface,
        CXCursor_ObjCCategoryDecl | CXCursor_ObjCCategoryImplDecl => Kind::Extension,
        CXCursor_TypedefDecl | CXCursor_TypeAliasDecl | CXCursor_TypeAliasTemplateDecl => Kind::Type,
        CXCursor_TemplateTypeParameter | CXCursor_TemplateTemplateParameter => Kind::Type,
        CXCursor_FieldDecl | CXCursor_ObjCIvarDecl | CXCursor_ObjCPropertyDecl => Kind::Field,
        CXCursor_VarDecl if cursor.parent().is_some_and(|parent| kind_of(parent).is_class_like()) => Kind::Field,
        CXCursor_ParmDecl | CXCursor_NonTypeTemplateParameter => Kind::Parameter,
        CXCursor_Namespace | CXCursor_NamespaceAlias => Kind::Namespace,
        CXCursor_UsingDeclaration => Kind::Alias,
        CXCursor_MacroDefinition => Kind::Macro,
        CXCursor_LabelStmt => Kind::Label,
        _ => Kind::Variable,
    }
}
