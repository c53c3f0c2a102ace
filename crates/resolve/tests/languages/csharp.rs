//! `def` in C#. `Decoy` has members of the same names, so that no answer comes from spelling alone.

use crate::{DEF, check};

const DECOY: &str = "
--- Decoy.cs
namespace Other { class Decoy { int Size; void Boil() {} void Lift() {} } }";

#[test]
fn linq_tasks_and_collections_pass_types_on() {
    let fixture = "
--- a.cs
using System.Collections.Generic;
class Lid { public void «lift»Lift() {} }
class Pot { public Lid «lid»Top { get; set; } public void «boil»Boil() {} public Lid this[int at] => null; }
class Cook {
    async Task<Pot> Fetch() => new() { «lid?»Top = null };
    async void F(List<Pot> pots, Dictionary<string, Pot> shelf, Func<Pot> make, object any, params Lid[] lids) {
        pots.Where(p => p.«lid?»Top != null).Select((p, i) => p.Top).First().«lift?»Lift();
        (await Fetch().ConfigureAwait(false)).«boil?»Boil();
        foreach (var (name, pot) in shelf) pot.«boil?»Boil();
        if (shelf.TryGetValue(\"a\", out var found)) found[0].«lift?»Lift();
        (from p in pots select p.Top).Last().«lift?»Lift();
        make().«boil?»Boil(); make?.Invoke().«boil?»Boil(); lids[0].«lift?»Lift();
        if (any is Pot { «lid?»Top: var top } whole) { top.«lift?»Lift(); whole.«boil?»Boil(); }
        (int, Pot «element~»Held) pair = default; pair.«element?»Held.ToString(); pair.Item2.«boil?»Boil();
        new { «anonymous»Mine = pots[0] }.«anonymous?»Mine.«boil?»Boil();
    }
}";
    check(DEF, &format!("{DECOY}{fixture}"));
}

#[test]
fn extensions_and_overloads_go_by_type() {
    check(
        DEF,
        "
--- Tools.cs
namespace Tea.Tools;
static class Tools {
    public static T «each»Pick<T>(this IEnumerable<T> all) => default;
    public static void «text»Warm(this string text) {}
    public static void «pot»Warm(this Pot pot, int degrees = 0) { «pot?»Warm(pot, 1); }
    extension(Pot «receiver»pot) { public bool «block»IsHot => «receiver?»pot != null; }
}
--- Unused.cs
namespace Unused { static class More { public static void Warm(this Tea.Pot pot) {} } }
--- Usings.cs
global using Tea.Tools;
--- Pot.cs
namespace Tea;
class Pot {
    void «int»Mix(int n) {} void «long»Mix(long n) {} void «string»Mix(string s) {} void «self»Mix(Pot other) {}
    void F(Pot[] all, short small) {
        «int?»Mix(small); «long?»Mix(1L); «string?»Mix(\"\"); «self?»Mix(this);
        all.«each?»Pick().«pot?»Warm(); \"\".«text?»Warm(); var hot = this.«block?»IsHot;
    }
}",
    );
}

#[test]
fn namespaces_arity_and_attributes() {
    check(
        DEF,
        "
--- a.cs
namespace Tea.Set.Deep {
    class «plain»Box { public static void «make»Make() {} }
    class «attribute»HotAttribute { public int «degrees»Degrees; }
    enum «type»Heat { «low»Low }
}
--- b.cs
namespace Tea.Set.Deep { class «generic»Box<T> : «plain?»Box {} }
--- c.cs
using Crate = Tea.Set.Deep.Box;
namespace Tea {
    using Set.Deep;
    [«attribute?»Hot(«degrees?»Degrees = 1)]
    class Pot {
        «generic?»Box<int> a; Set.Deep.«plain?»Box b; global::Tea.Set.Deep.«plain?»Box c; System.IO.«outside?»Box d;
        Heat «property»Heat { set { Crate.«make?»Make(); «property?»Heat = «type?»Heat.«low?»Low; } }
    }
}",
    );
}

#[test]
fn the_parts_of_a_class_are_one_type() {
    check(
        DEF,
        "
--- a.cs
partial class Pot { void F() { Cook.«pot?»Take(this); } }
--- b.cs
partial class Pot { void G() { Cook.«pot?»Take(this); } }
--- c.cs
class Cook { public static void «pot»Take(Pot pot) {} public static void Take(object any) {} }",
    );
}

#[test]
fn a_listing_of_the_api_is_no_part_of_a_class() {
    check(
        DEF,
        "
--- src/Pot.cs
partial class Pot { void «boil»Boil() {} void Fill() {} void Stir() { «boil?»Boil(); «pour?»Pour(); } }
--- src/unix/Pot.cs
partial class Pot { void «pour»Pour() {} void Fill(int cups) {} }
--- ref/Api.cs
partial class Pot { void Boil() {} void Fill() {} void Stir() {} void Pour() {} }",
    );
}

#[test]
fn what_cannot_be_followed_is_not_outside() {
    check(
        DEF,
        "
--- a.cs
namespace Far { class «guess~»Kettle { public void «member~»Boil() {} } }
--- b.cs
class Cook { void F(«guess?»Kettle kettle, dynamic any, string text) { any.«member?»Boil(); text.«outside?»Boil(); } }",
    );
}
