//! `def` in Kotlin. `Decoy` has members of the same names, so that no answer comes from spelling alone.

use crate::{DEF, check};

const DECOY: &str = "
--- Decoy.kt
package other
class Decoy { val size = 1; fun boil() {}; fun lift() {} }";

#[test]
fn lambdas_get_their_parameters_and_receivers() {
    let fixture = "
--- a.kt
class Lid { fun «lift»lift() {} }
class Pot(val «lid»lid: Lid) { fun «boil»boil() {} }
fun build(name: String = \"\", setUp: Pot.() -> Unit) {}
fun f(pots: List<Pot>, shelf: Map<String, Pot>, pot: Pot?) {
    pots.map { it.«lid?»lid }.first().«lift?»lift()
    pots.forEachIndexed { _, each -> each.«boil?»boil() }
    for ((_, each) in shelf) each.«boil?»boil()
    shelf.forEach { (_, each) -> each.«boil?»boil() }
    shelf[\"a\"]!!.«boil?»boil()
    pot?.let { run { it.«boil?»boil() } }
    pot?.apply { «boil?»boil(); this.«lid?»lid }?.«boil?»boil()
    with(Lid()) { «lift?»lift() }
    build { «boil?»boil() }
    val late by lazy { Lid() }
    late.«lift?»lift()
}";
    check(DEF, &format!("{DECOY}{fixture}"));
}

#[test]
fn extensions_and_overloads_go_by_type() {
    check(
        DEF,
        "
--- a/Pot.kt
package a
open class Pan
class Pot : Pan() { fun «member»fill() {} }
fun Pan.«pan»warm() {}
fun «number»mix(n: Int) {}
--- a/More.kt
package a
fun Pot.«pot»warm() {}
fun Pot.«extension»fill(amount: Int) {}
fun String.«text»warm() {}
fun «string»mix(s: String) {}
val <T> List<T>.«second»second: T get() = this[1]
--- b/Main.kt
package b
import a.*
fun Pot.f(pan: Pan, all: List<Pot>) {
    pan.«pan?»warm(); «pot?»warm(); \"\".«text?»warm()
    «member?»fill(); «extension?»fill(1); «number?»mix(1); «string?»mix(\"\")
    all.«second?»second.«member?»fill()
}",
    );
}

#[test]
fn objects_companions_and_smart_casts() {
    let fixture = "
--- a.kt
sealed interface Ware
data class Pot(val «size»size: Int) : Ware {
    fun «boil»boil() {}
    companion object Maker : Base() { fun «make»make() = Pot(1) }
}
open class Base { fun «inherited»reset() {} }
object Lid : Ware { fun «lift»lift() {} }
fun Lid.«drop»drop() {}
class Shelf(«parameter»size: Int) { val «own»size = «parameter?»size; fun f() = «own?»size }
fun Ware.f(other: Ware) {
    Pot.«make?»make().copy(«size?»size = 2).«boil?»boil()
    Pot.Maker.«make?»make(); Pot.«inherited?»reset(); Lid.«lift?»lift(); Lid.«drop?»drop()
    when (other) { is Pot -> other.«boil?»boil(); is Lid -> other.«lift?»lift() }
    if (this is Pot) «boil?»boil()
    if (other !is Pot) return
    other.«size?»size
}";
    check(DEF, &format!("{DECOY}{fixture}"));
}

#[test]
fn kotlin_and_java_use_each_other() {
    check(
        DEF,
        "
--- Tank.java
package a;
import java.util.List;
public class «tank»Tank {
    private int level;
    public int «get»getLevel() { return new «valve?»Valve().«open?»open(); }
    public void «set»setLevel(int level) {}
    public boolean «full»isFull() {}
    public List<Valve> getValves() {}
    public void «text»fill(String s) {}
    public void «number»fill(int n) {}
}
--- Valve.kt
package a
class «valve»Valve { fun «open»open() = 1 }
fun f() {
    val tank = «tank?»Tank()
    tank.«set?»level = tank.«get?»level
    tank.«full?»isFull; tank.«text?»fill(\"\"); tank.«number?»fill(1)
    tank.valves.forEach { it.«open?»open() }
}",
    );
}

#[test]
fn what_cannot_be_followed_is_not_outside() {
    check(
        DEF,
        "
--- a.kt
class Pot { fun «guess~»boil() {}; fun trim() {} }
fun f(text: String) {
    text.«outside?»trim()
    Pot().missing().apply { «guess?»boil() }
}",
    );
}
