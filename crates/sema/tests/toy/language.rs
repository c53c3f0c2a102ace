//! A toy language of generic classes with fields, and a front end for it.
//!
//! Each line declares a class: `Map(K, V = K) : List(Pair(K, V)) { size: int }`. The names `int` and `text` are
//! primitive, names that start with `lib` are external, and any other name that is not declared is unknown.

use std::cell::Cell;
use std::convert::Infallible;
use std::iter::Peekable;
use std::marker::PhantomData;
use std::rc::Rc;

use symtrail_sema::*;

#[derive(Clone, Default)]
pub struct Toy<'a>(PhantomData<&'a ()>);

/// A class by its name, or one of its fields.
pub type Decl<'a> = (&'a str, Option<&'a str>);

impl<'a> TypeSystem for Toy<'a> {
    type Decl = Decl<'a>;
    type DeclId = Decl<'a>;
    type Name = &'a str;
    type Qualifiers = ();
    type SpecialType = Infallible;
    type Local = Infallible;
    type Location = Infallible;

    fn id(decl: &Decl<'a>) -> Decl<'a> {
        *decl
    }

    fn is_same_special(special: &Infallible, _: &Infallible) -> bool {
        match *special {}
    }

    fn captured_by(special: &Infallible) -> Option<&Substitution<Self>> {
        match *special {}
    }
}

/// `name(arguments)`, which `= value` or `: value` may follow.
pub struct Term<'a> {
    name: &'a str,
    arguments: Vec<Term<'a>>,
    value: Option<Box<Term<'a>>>,
}

fn tokens(text: &str) -> Peekable<impl Iterator<Item = &str>> {
    let pieces = text.split_inclusive(|mark: char| !mark.is_alphanumeric());
    let split = pieces.flat_map(|piece| {
        <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|mark: char| !mark.is_alphanumeric()).len()))
    });
    split.filter(|token| !token.trim().is_empty()).peekable()
}

fn terms<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>) -> Vec<Term<'a>> {
    let mut list = Vec::new();
    while let Some(first) = term(tokens) {
        list.push(first);
        tokens.next_if_eq(&",");
    }
    tokens.next_if_eq(&")");
    list
}

fn term<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>) -> Option<Term<'a>> {
    let name = tokens.next_if(|token| token.starts_with(char::is_alphanumeric))?;
    let arguments = tokens.next_if_eq(&"(").map_or_else(Vec::new, |_| terms(tokens));
    let value = tokens.next_if(|&token| token == "=" || token == ":").and_then(|_| term(tokens)).map(Box::new);
    Some(Term { name, arguments, value })
}

struct Class<'a> {
    head: Term<'a>,
    bases: Vec<Term<'a>>,
    fields: Vec<Term<'a>>,
}

#[derive(Default)]
pub struct Program<'a> {
    classes: Vec<Class<'a>>,
    budget: Budget,
    /// How many classes have been searched for a member.
    pub visits: Cell<u32>,
    pub is_late: bool,
}

impl<'a> Program<'a> {
    pub fn parse(text: &'a str) -> Self {
        let class = |line: &'a str| {
            let (head, fields) = line.split_once('{').unwrap_or((line, ""));
            let (head, bases) = head.split_once(':').unwrap_or((head, ""));
            let (bases, fields) = (terms(&mut tokens(bases)), terms(&mut tokens(fields)));
            Some(Class { head: term(&mut tokens(head))?, bases, fields })
        };
        Program { classes: text.lines().filter_map(class).collect(), ..Program::default() }
    }

    fn class(&self, name: &str) -> Option<&Class<'a>> {
        self.classes.iter().find(|class| class.head.name == name)
    }

    fn parameter_position(&self, class: &str, name: &str) -> Option<usize> {
        self.class(class)?.head.arguments.iter().position(|parameter| parameter.name == name)
    }

    /// The type that `text` spells outside any class.
    pub fn type_of(&self, text: &'a str) -> Type<Toy<'a>> {
        self.evaluate(&term(&mut tokens(text)).unwrap(), "", &Substitution::default())
    }

    fn evaluate(&self, written: &Term<'a>, within: &'a str, substitution: &Substitution<Toy<'a>>) -> Type<Toy<'a>> {
        if let Some(position) = self.parameter_position(within, written.name) {
            return substitution.argument((within, None), position);
        }
        let arguments = written.arguments.iter().map(|it| self.evaluate(it, within, substitution)).collect();
        match (written.name, self.class(written.name)) {
            (_, Some(class)) => self.apply(class, arguments),
            ("int", _) => Type::primitive("int"),
            ("text", _) => Type::primitive("text"),
            (name, _) if name.starts_with("lib") => Type::external(name, arguments),
            _ => Type::default(),
        }
    }

    fn apply(&self, Class { head, .. }: &Class<'a>, arguments: Vec<Type<Toy<'a>>>) -> Type<Toy<'a>> {
        let defaults = head.arguments.iter().map(|parameter| parameter.value.as_deref());
        let evaluate = |default, so_far| self.bounded(|| self.evaluate(default, head.name, &so_far));
        Instance::plain((head.name, None)).bind(arguments, defaults, evaluate).into()
    }

    /// Looks a member up with a fresh budget.
    pub fn lookup(&self, owner: &Type<Toy<'a>>, name: &'a str) -> LookupResult<Toy<'a>> {
        self.budget.reset();
        self.visits.set(0);
        self.find_member(owner, name, ())
    }

    /// The type of the field `name` of `owner`.
    pub fn field_type(&self, owner: &Type<Toy<'a>>, name: &'a str) -> Type<Toy<'a>> {
        let found = self.lookup(owner, name);
        let Some(Instance { decl: (class, _), substitution }) = found.instances().next() else {
            return Type::default();
        };
        let field = self.class(class).unwrap().fields.iter().find(|field| field.name == name).unwrap();
        self.evaluate(field.value.as_ref().unwrap(), class, substitution)
    }

    /// The type that `class` has when it is constructed from `values`, one for each of its fields.
    pub fn construct(&self, class: &'a str, values: &[Type<Toy<'a>>]) -> Option<Type<Toy<'a>>> {
        let class = self.class(class).unwrap();
        let mut inference = Inference::new(Vec::new(), class.head.arguments.len());
        let fields = class.fields.iter().map(|field| field.value.as_deref().unwrap());
        let verdict = self.match_all(&mut inference, class.head.name, fields, values);
        (verdict != Some(false)).then(|| self.apply(class, inference.into_known_arguments()))
    }

    fn match_all<'t>(
        &self,
        inference: &mut Inference<Toy<'a>>,
        within: &'a str,
        written: impl ExactSizeIterator<Item = &'t Term<'a>>,
        actual: &[Type<Toy<'a>>],
    ) -> Option<bool>
    where
        'a: 't,
    {
        inference.match_arguments(self, written.map(ArgumentPattern::Required), actual, |inference, written, actual| {
            if let Some(position) = self.parameter_position(within, written.name) {
                inference.infer(position, actual.clone());
                return Some(true);
            }
            match self.find_ancestor(actual, &self.type_of(written.name)) {
                Ancestry::Inherits { ancestor, .. } => {
                    self.match_all(inference, within, written.arguments.iter(), ancestor.arguments())
                }
                Ancestry::Unrelated => Some(false),
                Ancestry::Unknown => None,
            }
        })
    }
}

impl Budgeted for Program<'_> {
    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn is_out_of_time(&self) -> bool {
        self.is_late
    }
}

impl<'a> Hierarchy<Toy<'a>> for Program<'a> {
    type Filter = ();

    fn direct_bases(&self, class: &Instance<Toy<'a>>) -> Rc<[BaseType<Toy<'a>>]> {
        let (name, _) = class.decl;
        let base_type =
            |base: &Term<'a>| BaseType { name: base.name, resolved: self.evaluate(base, name, &class.substitution) };
        self.bounded(|| self.class(name).unwrap().bases.iter().map(base_type).collect())
    }

    fn own_members(&self, class: &Instance<Toy<'a>>, name: &'a str, _: ()) -> Option<LookupResult<Toy<'a>>> {
        self.visits.set(self.visits.get() + 1);
        self.class(class.decl.0)?.fields.iter().find(|field| field.name == name)?;
        Some(LookupResult::decls([(class.decl.0, Some(name))], &class.substitution))
    }

    fn may_inherit_external(&self, _: &Type<Toy<'a>>, _: &'a str) -> bool {
        true
    }
}

/// A type as the language spells it, with `unknown` for one that is not known.
pub fn spell(evaluated: &Type<Toy>) -> String {
    let name = match &evaluated.kind {
        TypeKind::Primitive(name) => name,
        TypeKind::External(name, _) => *name,
        TypeKind::Declared(class) => class.decl.0,
        _ => "unknown",
    };
    let arguments: Vec<String> = evaluated.arguments().iter().map(spell).collect();
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}
