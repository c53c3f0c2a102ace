//! A model of the standard library's types and functions, whose source is seldom in the project.
//!
//! Only enough is modelled to follow a chain through it and out again. An iterator is a pointer to its element.

use super::model::{Qualified, SpecialType, Type, TypeKind};

const POINTERS: &[&str] =
    &["unique_ptr", "shared_ptr", "weak_ptr", "auto_ptr", "optional", "expected", "reference_wrapper", "atomic"];
const SEQUENCES: &[&str] = &[
    "vector",
    "array",
    "deque",
    "list",
    "forward_list",
    "span",
    "initializer_list",
    "set",
    "multiset",
    "unordered_set",
    "unordered_multiset",
    "queue",
    "priority_queue",
    "stack",
];
const MAPS: &[&str] = &["map", "multimap", "unordered_map", "unordered_multimap"];
const OTHER_NAMES: &str = "pair tuple string string_view wstring function move forward swap make_unique make_shared \
    make_pair min max sort find find_if copy fill to_string istream ostream ifstream ofstream fstream stringstream \
    istringstream ostringstream cin cout cerr endl exception runtime_error bitset mutex lock_guard unique_lock thread";

/// Whether `name`, written after `using namespace std`, is taken to be the library's.
pub(super) fn is_well_known(name: &str) -> bool {
    [POINTERS, SEQUENCES, MAPS].iter().any(|group| group.contains(&name))
        || OTHER_NAMES.split_ascii_whitespace().any(|known| known == name)
}

/// The arithmetic type behind a standard typedef, as on a 64-bit Unix.
pub(super) fn arithmetic_typedef(name: &str) -> Option<&'static str> {
    Some(match name {
        "int8_t" => "char",
        "uint8_t" => "unsigned char",
        "int16_t" => "short",
        "uint16_t" => "unsigned short",
        "int32_t" | "pid_t" => "int",
        "uint32_t" | "uid_t" | "gid_t" | "mode_t" | "socklen_t" => "unsigned",
        "int64_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" | "intmax_t" | "off_t" | "time_t" => "long",
        "uint64_t" | "size_t" | "uintptr_t" | "uintmax_t" => "unsigned long",
        _ => return None,
    })
}

/// `std::name<arguments>`.
pub(super) fn named_type<'a>(name: &'a str, arguments: Vec<Type<'a>>) -> Type<'a> {
    match name.strip_suffix("_t") {
        Some(transform) if !arguments.is_empty() => member(&Type::external(transform, arguments), "type"),
        _ if matches!(name, "reverse_iterator" | "move_iterator") => arguments.into_iter().next().unwrap_or_default(),
        _ => Type::external(name, arguments),
    }
}

/// The type of a field, the result of a method, or a member type.
pub(super) fn member<'a>(owner: &Type<'a>, name: &str) -> Type<'a> {
    let TypeKind::External(template, _) = owner.kind else { return Type::default() };
    let first = || owner.argument(0);
    let is_container = SEQUENCES.contains(&template) || MAPS.contains(&template);
    let iterator = || element(owner).pointed_to(1);
    match (template, name) {
        (_, "type") => trait_result(template, owner),
        ("pair", "first" | "first_type") => first().const_if(owner.is_const()),
        ("pair", "second" | "second_type") => owner.argument(1).const_if(owner.is_const()),
        ("function", "operator()") | ("reference_wrapper", "get") | ("atomic", "load") => first(),
        ("iterator_traits", "pointer") => first(),
        ("iterator_traits", "value_type" | "reference") if first().pointers() > 0 => {
            first().with_pointers(first().pointers() - 1)
        }
        ("weak_ptr", "lock") => first().pointed_to(1),
        (_, "get" | "release" | "operator->") if POINTERS.contains(&template) => first().pointed_to(1),
        (_, "operator*" | "value" | "value_or" | "operator[]" | "element_type") if POINTERS.contains(&template) => {
            first()
        }
        (_, "operator[]" | "at" | "mapped_type") if MAPS.contains(&template) => {
            owner.argument(1).const_if(owner.is_const())
        }
        ("string" | "string_view", "c_str" | "data") => Type::primitive("char").const_if(true).pointed_to(1),
        ("string" | "string_view", "substr") => owner.clone(),
        ("stringstream" | "ostringstream" | "istringstream", "str") => Type::external("string", Vec::new()),
        (_, "size" | "length" | "count" | "size_type") => Type::primitive("unsigned long"),
        (_, "empty") => Type::primitive("bool"),
        _ if !is_container => Type::default(),
        (_, "operator[]" | "at" | "front" | "back" | "top" | "emplace_back" | "value_type" | "reference") => {
            element(owner)
        }
        (_, "const_reference") => element(owner).const_if(true),
        (_, "begin" | "end" | "rbegin" | "rend" | "find" | "lower_bound" | "upper_bound" | "erase" | "data") => {
            iterator()
        }
        (_, "iterator" | "reverse_iterator") => iterator(),
        (_, "cbegin" | "cend" | "const_iterator" | "const_reverse_iterator") => {
            element(owner).const_if(true).pointed_to(1)
        }
        (_, "insert" | "emplace" | "try_emplace") if template.ends_with("map") || template.ends_with("set") => {
            pair(iterator(), Type::primitive("bool"))
        }
        (_, "insert" | "emplace") => iterator(),
        _ => Type::default(),
    }
}

fn element<'a>(container: &Type<'a>) -> Type<'a> {
    let is_map = matches!(container.kind, TypeKind::External(template, _) if MAPS.contains(&template));
    let element = if is_map { pair(container.argument(0), container.argument(1)) } else { container.argument(0) };
    element.const_if(container.is_const())
}

fn pair<'a>(first: Type<'a>, second: Type<'a>) -> Type<'a> {
    Type::external("pair", vec![first, second])
}

/// The `type` of a type trait.
fn trait_result<'a>(template: &str, owner: &Type<'a>) -> Type<'a> {
    let first = owner.argument(0);
    match (template, &first.kind) {
        ("conditional", TypeKind::Special(SpecialType::Bool(condition))) => {
            owner.argument(if *condition { 1 } else { 2 })
        }
        ("conditional", _) => {
            let (yes, no) = (owner.argument(1), owner.argument(2));
            let is_guess = yes.has_constructor_of(&no) != Some(true);
            no.or_else(|| yes).guess_if(is_guess)
        }
        ("enable_if", _) => owner.argument(1),
        ("add_pointer", _) => first.pointed_to(1),
        ("add_const", _) => first.const_if(true),
        ("remove_pointer", _) => first.clone().with_pointers(first.pointers().saturating_sub(1)),
        ("remove_const" | "remove_cv" | "remove_cvref" | "decay", _) => {
            first.clone().qualified(first.pointers(), first.is_const() && first.pointers() > 0)
        }
        ("remove_reference" | "add_lvalue_reference" | "add_rvalue_reference", _) => first,
        _ => Type::default(),
    }
}

/// The result of `std::name<explicit>(arguments)`, where `argument` gives the type of each on demand.
pub(super) fn call<'a>(name: &'a str, explicit: Vec<Type<'a>>, argument: impl Fn(usize) -> Type<'a>) -> Type<'a> {
    match name {
        "make_unique" => named_type("unique_ptr", explicit),
        "make_shared" | "static_pointer_cast" | "dynamic_pointer_cast" => named_type("shared_ptr", explicit),
        "make_pair" => pair(argument(0), argument(1)),
        "declval" | "get" | "any_cast" => explicit.into_iter().next().unwrap_or_default(),
        "addressof" => argument(0).pointed_to(1),
        "move"
        | "forward"
        | "min"
        | "max"
        | "exchange"
        | "ref"
        | "next"
        | "prev"
        | "find"
        | "find_if"
        | "lower_bound"
        | "upper_bound"
        | "min_element"
        | "max_element"
        | "make_reverse_iterator" => argument(0),
        "to_string" => named_type("string", Vec::new()),
        "swap" | "sort" | "copy" | "fill" => Type::default(),
        _ if is_well_known(name) => named_type(name, explicit),
        _ => Type::default(),
    }
}
