use crate::{DEF, REFS, check};

#[test]
fn closures_payloads_and_associated_types() {
    check(
        DEF,
        "
--- src/lib.rs
use std::{collections::HashMap, ops::Deref, sync::Arc};
struct Lid { «lid»size: u8 }
struct Cup { «cup»size: u8 }
enum Ware<T> { Pot(T), Pan { lid: Lid } }
struct Shelf(Arc<Cup>);
impl Iterator for Shelf { type Item = Lid; fn next(&mut self) -> Option<Self::Item> { None } }
impl Deref for Lid { type Target = Shelf; fn deref(&self) -> &Self::Target { todo!() } }
fn first<I: Iterator>(all: I) -> I::Item { todo!() }
fn f(ware: Ware<Cup>, shelf: Shelf, lids: HashMap<u8, Lid>) where for<'a> &'a Lid: Send {
    match ware { Ware::Pot(cup) => cup.«cup?»size, Ware::Pan { lid } => lid.«lid?»size };
    shelf.0.«cup?»size;
    lids.values().map(|it| (it.«lid?»size, &it.0)).collect::<Vec<_>>()[0].1.«cup?»size;
    first(shelf).«lid?»size;
    let mut later = Vec::new();
    later.push(Cup { size: 1 });
    for r#type in later { r#type.«cup?»size; }
}",
    );
}

#[test]
fn traits_add_methods_to_types_of_the_library() {
    check(
        DEF,
        "
--- src/lib.rs
mod ext {
    pub trait Loud { fn shout(&self); fn «twice»twice(&self) {} }
    impl Loud for str { fn «shout»shout(&self) {} }
    pub trait Quiet { fn len(&self) {} }
    impl<T> Quiet for T {}
}
use ext::Loud as _;
fn f(text: String) { text.«shout?»shout(); text.«twice?»twice(); text.«outside?»len(); }",
    );
}

#[test]
fn modules_follow_the_manifest_and_attributes() {
    check(
        DEF,
        r#"
--- Cargo.toml
[workspace.dependencies]
hob = { package = "tea-stove", path = "stove" }
[package]
name = "app"
[lib]
name = "kitchen"
path = "code/root.rs"
[dependencies]
hob.workspace = true
--- stove/Cargo.toml
[package]
name = "tea-stove"
--- stove/src/lib.rs
pub fn «light»light() {}
--- code/root.rs
#[path = "odd/name.rs"] pub mod pots;
pub mod «inline»inline { pub mod deep; }
cfg_if! { if #[cfg(unix)] { pub fn «both»both() {} } else { pub fn «both»both() {} } }
--- code/odd/name.rs
pub fn «boil»boil() { hob::«light?»light(); super::«both?»both(); crate::inline::deep::«dive?»dive() }
--- code/inline/deep.rs
use crate::«inline?»inline::{self};
pub fn «dive»dive() {}
--- src/main.rs
mod cli;
fn «own»both() { kitchen::pots::«boil?»boil() }
--- src/cli.rs
fn f() { crate::«own?»both() }"#,
    );
}

#[test]
fn a_call_that_reaches_an_implementation_is_a_use_of_the_trait() {
    check(
        REFS,
        "
--- a.rs
trait Heat { fn «x? x»boil(&self); }
struct Pot { boil: u8 }
impl Heat for Pot { fn «x»boil(&self) {} }
fn f(pot: Pot) { pot.«x»boil(); pot.boil; }",
    );
}

#[test]
fn a_type_that_only_later_code_gives_may_be_ours() {
    check(
        REFS,
        "
--- Cargo.toml
[package]
name = \"a\"
[dependencies]
serde_json = \"1\"
--- src/lib.rs
pub struct Pot;
impl Pot { pub fn «x? x»boil(&self) {} }
fn take(pot: &Pot) {}
fn f(text: &str) { let it = serde_json::from_str(text).unwrap(); take(&it); it.«x~»boil(); }",
    );
}

#[test]
fn a_macro_may_give_its_argument_members() {
    check(
        DEF,
        "
--- src/lib.rs
macro_rules! index_type {
    ($name:ident, $error:ident) => {
        impl $name {
            pub const «zero»ZERO: $name = $name(0);
            pub fn «x»get(&self) -> usize { self.0 }
        }
        impl $error { pub fn get(&self) {} }
    };
}
struct Id(usize);
struct Other;
impl Other { fn get(&self) {} }
index_type!(Id, IdError);
fn f(id: Id) { id.«x?»get(); Id::«zero?»ZERO; }",
    );
}
