//! `def` in the statically typed languages.

use crate::{DEF, check};

#[test]
fn rust_modules_and_methods() {
    check(
        DEF,
        r#"
--- Cargo.toml
[package]
name    = "tea-set"
[dependencies]
other-set = "1"
--- src/lib.rs
pub mod pot;
mod other;
pub use «file?»pot::{«pot?»Pot as Kettle};
--- src/other.rs
pub struct Pot { lid: u8 }
impl Pot { fn boil(&self) {} }
impl crate::pot::Pot { pub fn «pour»pour(&self) { self.«boil?»boil(); super::pot::«free?»free() } }
--- src/pot.rs
«file»pub struct «pot»Pot { «lid»lid: Option<Box<Lid>> }
pub struct Lid;
pub trait Hot { fn «cool»cool(&self) {} }
impl Hot for Lid {}
impl Pot {
    pub fn new() -> Result<Self, ()> { Ok(Self { «lid?»lid: None }) }
    fn «boil»boil(&self) { if let Some(lid) = &self.«lid?»lid { lid.«cool?»cool() } }
    fn «getter»lid(&self) { println!("{}", self.«getter?»lid()); vec![Pot { «lid?»lid: None }]; }
}
pub fn «free»free() {}
mod tests { use super::*; fn f() { «free?»free() } }
--- tests/a.rs
use tea_set::Kettle;
fn f() { «pot?»Kettle::new()?.«pour?»pour(); other_set::Pot::«outside?»new(); }"#,
    );
}

#[test]
fn rust_locals() {
    check(
        DEF,
        "
--- a.rs
fn f<«t»T>(«a»x: «t?»T) {
    let «b»x = «a?»x;
    if let Some(«c»x) = «b?»x { «c?»x } else { «b?»x };
    match «b?»x { (_, «d»x) => «d?»x, None => «b?»x };
    |«e»x| «e?»x;
}",
    );
}

#[test]
fn rust_variants_in_patterns_are_not_locals() {
    check(
        DEF,
        "
--- a.rs
enum Heat { «low»Low }
use Heat::*;
fn f(heat: Heat) { match heat { «low?»Low => {} } }",
    );
}

#[test]
fn go() {
    check(
        DEF,
        r#"
--- go.mod
module a.org/tea
--- pot/pot.go
«file»package pot
type Base struct { «size»Size int }
type Pot struct { *Base; «cups»Cups []*Cup }
func «new»New() (*Pot, error) { return &Pot{«cups?»Cups: nil}, nil }
--- pot/cup.go
package pot
type Cup struct{}
func (c *Cup) «fill»Fill() { «new?»New() }
--- old/pot/pot.go
package pot
type Cup struct{}
func New() {}
func (c *Cup) Fill() {}
--- main.go
package main
import ("fmt"; "a.org/tea/«file?»pot")
func main() {
    p, «err»err := pot.«new?»New()
    q, «err?»err := p.«size?»Size, fmt.«outside?»New()
    for _, cup := range p.Cups { cup.«fill?»Fill() }
}"#,
    );
}

#[test]
fn java() {
    check(
        DEF,
        "
--- a/Pan.java
package a;
public class «pan»Pan {
    int «field»heat;
    public «maker»Pan(int size) {}
    Pan «none»heat() {}
    void «one»heat(int n) {}
    static void «two»mix(int n) {}
    static void mix(char c) {}
}
--- b/Pan.java
package b;
class Pan {}
--- b/Pot.java
package b;
import a.«pan?»Pan;
import static a.Pan.mix;
class Pot extends «pan?»Pan {
    void f(java.util.List<a.«pan?»Pan> pans, int «parameter»heat) {
        «none?»heat().«one?»heat(«parameter?»heat + this.«field?»heat);
        var pan = new «maker?»Pan(1);
        pan.«none?»heat();
        pans.get(0).«none?»heat();
        «two?»mix(1);
    }
}",
    );
}

#[test]
fn a_missing_base_leaves_doubt() {
    check(
        DEF,
        "
--- A.java
class A { void «run~»run() {} class B extends Unknown { void f() { «run?»run(); } } }",
    );
}

#[test]
fn kotlin() {
    check(
        DEF,
        "
--- a/Pot.kt
package a
class Pot(val «lid»lid: Lid) { fun «boil»boil(«n»n: Int = 1) {} }
class Lid { fun «lift»lift() {} }
fun Pot.«pour»pour() { «lid?»lid.«lift?»lift() }
--- b/Main.kt
package b
import a.Pot as Kettle
import a.pour
fun main() {
    val pot = Kettle(«lid?»lid = x)
    pot.«boil?»boil()
    pot.boil(«n?»n = 2)
    pot?.«pour?»pour()
}",
    );
}

#[test]
fn csharp() {
    check(
        DEF,
        "
--- Pot.cs
namespace Tea { partial class Pot { public Lid «lid»Lid { get; } } class «type»Lid { public void «lift»Lift() {} } }
--- More.cs
namespace Tea.Set { class Cup : Pot { void F() { var pot = new Pot { «lid?»Lid = null }; base.«boil?»Boil(); } } }
namespace Tea { partial class Pot { void «boil»Boil() { «type?»Lid other = null; «lid?»Lid?.«lift?»Lift(); } } }",
    );
}

#[test]
fn typescript() {
    check(
        DEF,
        "
--- src/pot.ts
«file»export default class «pot»Pot { constructor(public «lid»lid: Lid | null) {} }
export interface Lid { «lift»lift(): void }
export function make(n: number): Promise<Pot>;
export function «make»make(n): Promise<Pot> {}
--- src/index.ts
export * from './«file?»pot.js';
export { default as Kettle } from './pot';
--- src/main.ts
import { make as create, Kettle } from '.';
import * as all from './pot';
async function f() {
    (await «make?»create(1)).«lid?»lid!.«lift?»lift();
    new «pot?»Kettle(all.«make?»make);
}",
    );
}
