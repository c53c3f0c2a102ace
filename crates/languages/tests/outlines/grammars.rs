use crate::{check, read};

#[test]
fn rust() {
    check(
        "a.rs",
        "use a::{self, b::{C as D, *}}; //> Name a as a, Name a::b::C as D, Everything a::b
        mod far; //> declared module far
        struct Pot<T> { lid: T } //> struct Pot, field Pot.lid: T
        enum Heat { Low, High { watts: u8 } } //> enum Heat, enumerator Heat.Low, enumerator Heat.High, field Heat.High.watts: u8
        trait Boil: Warm + 'static { fn boil(&self); } //> interface Boil < Warm, method Boil.boil
        impl<T> Boil for a::Pot<T> { //> extension Pot: a::Pot<T> < Boil
            fn boil(&self) -> u8 { let local = 1; fn inner() {} } //> method Pot.boil: u8, function Pot.boil.inner
        }
        extern \"C\" { fn abs(n: i32); } //> declared function abs
        macro_rules! stir { () => {} } //> macro stir",
    );
}

#[test]
fn go() {
    check(
        "a.go",
        "package tea //> namespace tea
        import k \"a/kettle\" //> Module a/kettle as k
        type Pot struct { *k.Base; a, b int } //> struct tea.Pot < k.Base, field tea.Pot.a: int, field tea.Pot.b: int
        type Boiler interface { Boil() error } //> interface tea.Boiler, method tea.Boiler.Boil: error
        func (p *Pot[T]) Boil() (*Cup, error) { var local int } //> method tea.Pot.Boil: Cup
        const Low, High = 1, 2 //> constant tea.Low, constant tea.High
        func sum(a int) //> declared function tea.sum",
    );
}

#[test]
fn java() {
    check(
        "A.java",
        "package a.b; //> namespace a.b
        import static c.D.*; //> Everything c.D
        class Pot extends Pan implements Hot { //> class a.b.Pot < Pan Hot
            int x, y; //> field a.b.Pot.x: int, field a.b.Pot.y: int
            native void hiss(); //> declared method a.b.Pot.hiss: void
            Pot(int size) { int local; } //> method a.b.Pot.Pot
            { new Hot() {}; } //> class a.b.Pot.anonymous Hot < Hot
        }
        record Cup(int size) {} //> class a.b.Cup, field a.b.Cup.size: int",
    );
}

#[test]
fn kotlin() {
    check(
        "a.kt",
        "import a.B as C //> Name a.B as C
@Note(Tea::class)
        open class Pot(val lid: Lid, size: Int) : Pan(size) { fun boil() {} } //> class Pot < Pan, field Pot.lid: Lid, method Pot.boil
        fun Pot.pour(): Cup { val local = 1 } //> method Pot.pour: Cup
        class Cup //> class Cup
        // Only pots make cups.
        internal constructor(val size: Int) //> field Cup.size: Int
        enum class Heat { LOW } //> enum Heat, enumerator Heat.LOW
        expect fun now(): Long //> declared function now: Long",
    );
}

#[test]
fn csharp() {
    check(
        "a.cs",
        "using A.B; using C = A.D; //> Everything A.B, Name A.D as C
        namespace Tea; //> namespace Tea
        class Pot : Pan { //> class Tea.Pot < Pan
            Lid Top { get { var local = 1; } } //> field Tea.Pot.Top: Lid
            int Boil(int n) => n; //> method Tea.Pot.Boil: int
        }",
    );
}

#[test]
fn python() {
    check(
        "a.py",
        "from .a import b as c //> File .a, Name .a.b as c
LIMIT = 1 //> variable LIMIT
LIMIT = 2
class Pot(Pan, metaclass=Meta): //> class Pot < Pan
    def boil(self, n) -> Cup: //> method Pot.boil: Cup
        local = self.heat = 1 //> field Pot.heat
        self.heat = 2
        def inner(): pass //> function Pot.boil.inner",
    );
}

#[test]
fn javascript() {
    check(
        "a.jsx",
        "const { a, b: c } = require('./m'); //> File ./m, Name ./m.a as a, Name ./m.b as c
        function Pot() { const local = () => <a/>; } //> function Pot
        Pot.prototype.boil = function () {}; //> method Pot.boil
        exports.pour = () => 1; //> function pour
        const shelf = { take() {} }; //> variable shelf, method shelf.take
        class Cup extends Pot { #size = 1; } //> class Cup < Pot, field Cup.size",
    );
}

#[test]
fn typescript() {
    let source = "import Tea, * as all from './m'; //> File ./m, File ./m as Tea, Module ./m as all
        export interface Cup extends Mug { size: number } //> interface Cup < Mug, field Cup.size: number
        export const pour = (): Cup => 1; //> function pour: Cup
        function fill(n: number): void; //> declared function fill: void
        class Pot { constructor(private lid: Lid, n) {} } //> class Pot, method Pot.constructor, field Pot.lid: Lid
        namespace N { enum E { A, B = 1 } } //> namespace N, enum N.E, enumerator N.E.A, enumerator N.E.B";
    check("a.ts", source);
    check("a.tsx", source);
}

#[test]
fn ruby() {
    check(
        "a.rb",
        "class Tea::Pot < Pan //> class Tea.Pot < Warm Pan
          include Warm
          attr_reader :lid //> method Tea.Pot.lid
          def hot?(n); @heat = local = 1; end //> method Tea.Pot.hot, field Tea.Pot.heat
        end",
    );
}

#[test]
fn php() {
    check(
        "a.php",
        "<?php namespace A; //> namespace A
        use B\\{C, D as E}; //> Name B\\C as C, Name B\\D as E
        class Pot extends Pan { private Lid $lid; } //> class A.Pot < Pan, field A.Pot.lid: Lid
        namespace F; //> namespace F
        function pour($n) { $local = 1; } //> function F.pour",
    );
}

#[test]
fn lua() {
    check(
        "a.lua",
        "local pan = require 'a.pan' //> File a.pan as pan
        local M = { size = 1 } //> variable M, field M.size
        function M:boil(n) local x; x = 1; total = 2 end //> method M.boil, variable total",
    );
}

#[test]
fn shell() {
    check(
        "a.sh",
        ". ./lib.sh //> Everything ./lib.sh
        steep() { local n; n=1; TOTAL=2; ONCE=3 run; } //> function steep, variable TOTAL",
    );
}

#[test]
fn a_signature_stops_at_the_body() {
    for (path, text, signature) in [
        ("a.py", "def f(a,\n      b) -> int:\n    pass\n", "def f(a,\n      b) -> int"),
        ("a.rs", "pub fn f(a: u8) {\n}\n", "pub fn f(a: u8)"),
        ("a.go", "type T struct {\n}\n", "T struct"),
    ] {
        assert_eq!(read(path, text).1.symbols().next().unwrap().signature.of(text), signature);
    }
}
