//! What a language tells the checker about itself.

use std::sync::Arc;

use symtrail_ast::{Builtin, LiteralKind, Node, Tree};
use symtrail_frontend::{Document, FileId, Session};
use symtrail_lang::Language;
use symtrail_outline::{Kind, Symbol};

use crate::names::{Found, Want};
use crate::types::{Bound, Fit, Ty};
use crate::{Checker, LibraryModel};

/// The traits of a language that need no code. Start from [`Conventions::COMMON`].
pub struct Conventions {
    /// What joins the parts of an import's path.
    pub separator: &'static str,
    /// The names that the library gives every file, with spaces between them. Those in the model need not be listed.
    pub prelude: &'static str,
    /// The members of the library's types that are used most, with spaces between them. Those in the model count too.
    pub common_members: &'static str,
    /// Whether a word that the parser makes no node of is a keyword or a label.
    pub parses_every_name: bool,
    /// What goes before a variable to let other code change it, such as `&mut`.
    pub address_operator: Option<&'static str>,
    /// Whether a field usually holds an object itself, so that a write to a member of that changes the field.
    pub has_value_types: bool,
    /// Whether a record may list the values of a struct in order, without their names.
    pub has_positional_records: bool,
    /// Whether a dot reaches only fields and the methods that are called, and a path reaches the rest.
    pub dots_mean_fields: bool,
    /// Whether a method can name the other members of its class with no receiver.
    pub has_implicit_this: bool,
    /// Whether a class body sees its own names, although its methods do not.
    pub class_body_sees_members: bool,
    /// Whether defaults, annotations and bases are evaluated outside the definition that they belong to.
    pub signatures_are_outside: bool,
    /// Whether code in a nested module cannot see the names around that module.
    pub modules_are_closed: bool,
    /// Whether types and values share their names, so that a variable may stand for a type.
    pub types_are_values: bool,
    /// Whether a method and a variable may share a name, so that a call means the method and nothing else does.
    pub calls_mean_methods: bool,
    /// Whether methods of one name are different methods, which a call chooses between by their parameters.
    pub has_overloads: bool,
    /// Whether calling a class makes an object of it.
    pub classes_are_called: bool,
    /// Whether a variable has the type of its latest value, and conditions narrow it.
    pub narrows: bool,
    /// Whether a function without a written result type has the type of what it returns.
    pub infers_results: bool,
    /// Whether the later uses of a variable may settle its type.
    pub infers_from_uses: bool,
    /// Whether one type fits another by having its members.
    pub is_structural: bool,
    /// Whether a library may hand back one of the project's objects under a type that does not show it.
    pub is_dynamic: bool,
    /// Whether an interface with one abstract method is the type of a function.
    pub has_functional_interfaces: bool,
    /// Whether the types that an interface declares are arguments of it, which each implementation gives.
    pub has_associated_types: bool,
    /// Whether the members of the nearest base hide all others, and not those of the first base.
    pub shallowest_base_wins: bool,
    /// The method that gets the arguments when a class is called.
    pub initializer: Option<&'static str>,
    /// The method that runs when an object is called.
    pub call_method: Option<&'static str>,
    /// The method that gives `object[key]`.
    pub index_method: Option<&'static str>,
    /// The methods that, each called on the result of the one before, give the element that a loop takes.
    pub element_methods: &'static [&'static str],
    /// The method that gives what awaiting an object does.
    pub await_method: &'static str,
    /// The method that gives the value inside an option, a channel or a context manager.
    pub unwrap_method: &'static str,
    /// The method whose result has further members of an object.
    pub deref_method: Option<&'static str>,
}

impl Conventions {
    /// What a language starts from. The methods are ones that its library's model can declare.
    pub const COMMON: Conventions = Conventions {
        separator: ".",
        prelude: "",
        common_members: "",
        parses_every_name: false,
        address_operator: None,
        has_value_types: false,
        has_positional_records: false,
        dots_mean_fields: false,
        has_implicit_this: false,
        class_body_sees_members: false,
        signatures_are_outside: false,
        modules_are_closed: false,
        types_are_values: false,
        calls_mean_methods: false,
        has_overloads: false,
        classes_are_called: false,
        narrows: false,
        infers_results: false,
        infers_from_uses: false,
        is_structural: false,
        is_dynamic: false,
        has_functional_interfaces: false,
        has_associated_types: false,
        shallowest_base_wins: false,
        initializer: None,
        call_method: None,
        index_method: None,
        element_methods: &["__element"],
        await_method: "__awaited",
        unwrap_method: "__unwrapped",
        deref_method: None,
    };
}

/// One language's syntax, modules and library. A hook that returns `None` or nothing leaves it to the common rules.
pub trait Dialect: Sync {
    /// Its traits.
    fn conventions(&self) -> &Conventions;

    /// The tree of a file. Only the extension of `path` may count.
    fn parse(&self, language: Language, path: &[u8], text: Arc<str>) -> Tree;

    /// The model of its standard library.
    fn library(&self) -> &'static LibraryModel;

    /// The name of the library's class for a type that has syntax of its own.
    fn builtin(&self, builtin: Builtin) -> &'static str;

    /// The name of the library's class for the constant that is written as `text`.
    fn literal_class(&self, kind: LiteralKind, text: &str) -> &'static str;

    /// The dialect of another language whose files this one can use.
    fn relative(&self, _language: Language) -> Option<&'static dyn Dialect> {
        None
    }

    /// What the first word of an import's path means, or the module that a `ModulePath` names.
    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a>;

    /// What a name means that no scope around `at` has. If this finds nothing, the library's model is searched.
    fn global<'a>(&self, _c: &Checker<'a>, _at: Node<'a>, _name: &'a str, _want: Want) -> Found<'a> {
        Found::default()
    }

    /// What a name means that is found nowhere at all.
    fn undeclared<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, _want: Want) -> Found<'a> {
        c.outside_unless_declared(at, name)
    }

    /// What a word means that the parser made no node of, given the text `before` it.
    fn unparsed_word<'a>(&self, _c: &Checker<'a>, _before: &str, _word: &'a str) -> Option<Found<'a>> {
        None
    }

    /// Whether `word` calls something, although no call is written.
    fn is_call<'a>(&self, _c: &Checker<'a>, _word: Node<'a>) -> bool {
        false
    }

    /// Whether `word`, which leads into a library, may come back from there to the project's `member`.
    fn may_reach<'a>(&self, _c: &Checker<'a>, _word: Node<'a>, _member: Node<'a>) -> bool {
        false
    }

    /// Whether a name that is used as `want` can mean `declaration`.
    fn accepts(&self, _declaration: Node, _want: Want) -> Option<bool> {
        None
    }

    /// Whether code outside its module can see `declaration`.
    fn is_exported(&self, _declaration: Node) -> bool {
        true
    }

    /// Whether the wildcard import `import` brings in what the imported module has found under `name`.
    fn wildcard_takes<'a>(&self, _c: &Checker<'a>, _import: Node<'a>, _module: &Ty<'a>, _name: &str) -> bool {
        true
    }

    /// What `module` has under `name` that its own text does not declare, such as what its other files do.
    fn module_member<'a>(&self, _c: &Checker<'a>, _module: Node<'a>, _name: &'a str, _want: Want) -> Found<'a> {
        Found::default()
    }

    /// What `module` has under `name` only for those who import it, besides what it exports by name.
    fn exported_member<'a>(&self, _c: &Checker<'a>, _module: Node<'a>, _name: &'a str, _want: Want) -> Found<'a> {
        Found::default()
    }

    /// What a package has under `name`. `home` is a file of the project that it is in.
    fn package_member<'a>(
        &self,
        _c: &Checker<'a>,
        _home: FileId,
        _path: &str,
        _name: &'a str,
        _want: Want,
    ) -> Found<'a> {
        Found::default()
    }

    /// The name by which other projects import the package that the file `root` is in.
    fn package_name<'a>(&self, _c: &Checker<'a>, root: Node<'a>) -> Option<String> {
        Some(root.children().find(|it| it.is(Kind::Namespace))?.name().to_owned())
    }

    /// How well the project of `provider` is the version that the project of `from` asks for. Greater is better.
    fn version_fit(&self, _c: &Checker, _from: FileId, _provider: FileId) -> u32 {
        0
    }

    /// The interface in the model that a user means by `written`, if types implement it without naming it.
    fn library_interface<'w>(&self, _written: &'w str) -> Option<&'w str> {
        None
    }

    /// The file to show for a package.
    fn package_file(&self, _c: &Checker, _home: FileId, _path: &str) -> Option<FileId> {
        None
    }

    /// The file of a module that `declaration` only names.
    fn module_file<'a>(&self, _c: &Checker<'a>, _declaration: Node<'a>) -> Option<Node<'a>> {
        None
    }

    /// What `word` means, where the language has a rule of its own for its place.
    fn special_word<'a>(&self, _c: &Checker<'a>, _word: Node<'a>) -> Option<Found<'a>> {
        None
    }

    /// The other declarations that are parts of `class`, with members and bases of their own.
    fn other_parts<'a>(&self, _c: &Checker<'a>, _class: Node<'a>) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// The members called `name` that are added to `class` from outside its parts.
    fn added_members<'a>(&self, _c: &Checker<'a>, _class: Node<'a>, _name: &'a str) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// The blocks that give `class` further bases.
    fn extensions<'a>(&self, _c: &Checker<'a>, _class: Node<'a>) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// What `access`, a member access, finds where `owner` itself has only what was `found` in a library, if that.
    fn extension_member<'a>(
        &self,
        _c: &Checker<'a>,
        _access: Node<'a>,
        _owner: &Ty<'a>,
        _found: &Found<'a>,
        _want: Want,
    ) -> Found<'a> {
        Found::default()
    }

    /// The type parameters that `owner` has without a list that declares them.
    fn implicit_generics<'a>(&self, _c: &Checker<'a>, _owner: Node<'a>) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// The type that is written at `node`, where that is a form of the language's own.
    fn special_type<'a>(&self, _c: &Checker<'a>, _node: Node<'a>) -> Option<Ty<'a>> {
        None
    }

    /// The type of a variable or a parameter, where the language has a rule of its own for it.
    fn special_declaration<'a>(&self, _c: &Checker<'a>, _declaration: Node<'a>) -> Option<Ty<'a>> {
        None
    }

    /// What a loop takes from a value of the type `ty`, if not the `common` result of the element methods.
    fn element<'a>(&self, _c: &Checker<'a>, _ty: &Ty<'a>, _common: &Ty<'a>) -> Option<Ty<'a>> {
        None
    }

    /// The type of an expression or a function, where the language has a rule of its own for it.
    fn special_value<'a>(&self, _c: &Checker<'a>, _node: Node<'a>) -> Option<Ty<'a>> {
        None
    }

    /// The expression whose type `call` tests, and the type that it has if the call is true.
    fn type_test<'a>(&self, _c: &Checker<'a>, _call: Node<'a>) -> Option<(Node<'a>, Ty<'a>)> {
        None
    }

    /// How well one of the library's classes converts to another that is not its ancestor.
    fn conversion(&self, _from: &str, _to: &str) -> Option<Fit> {
        None
    }

    /// The members that a use of `member` also counts as a use of.
    fn also_used<'a>(&self, _c: &Checker<'a>, _member: &Bound<'a>) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// See [`Frontend::implicit_implementers`](symtrail_frontend::Frontend::implicit_implementers).
    fn implicit_implementers<'a>(&self, _c: &Checker<'a>, _declaration: Node<'a>) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// See [`Frontend::implicitly_implemented`](symtrail_frontend::Frontend::implicitly_implemented).
    fn implicitly_implemented<'a>(&self, _c: &Checker<'a>, _method: Node<'a>) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// See [`Frontend::other_spellings`](symtrail_frontend::Frontend::other_spellings).
    fn other_spellings(&self, _session: &Session, _document: &Document, _symbol: &Symbol) -> Vec<(Language, String)> {
        Vec::new()
    }

    /// See [`Frontend::is_module`](symtrail_frontend::Frontend::is_module).
    fn is_module(&self, _path: &str, _written: &[&str]) -> bool {
        false
    }

    /// See [`Frontend::has_default_exports`](symtrail_frontend::Frontend::has_default_exports).
    fn has_default_exports(&self) -> bool {
        false
    }
}
