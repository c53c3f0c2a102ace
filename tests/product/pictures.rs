//! Hierarchies, trees of calls and control-flow graphs.

use crate::harness::{Scratch, Server};

/// What lies between each `start` and the next `end`.
pub fn each_between<'a>(html: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    html.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// What each arrow of a page's drawing says, in sorted order.
fn arrows(server: &Server, address: &str) -> Vec<String> {
    let page = server.get(address);
    let titles = each_between(&page.has("<svg").body, "aria-hidden=\"true\"><title>", "</title>");
    let mut arrows: Vec<String> = titles.into_iter().map(|title| title.trim().to_owned()).collect();
    arrows.sort();
    arrows
}

const SHAPES: &str = "namespace geo {
struct Base : std::exception {};
struct Left : Base {};
struct Right : Base {};
using Side = Right;
struct Both : Left, Side {};
struct Last : Both {};
}
namespace other { struct Base {}; struct Stranger : Base {}; }
";

#[test]
fn a_hierarchy_has_every_base_and_descendant_once() {
    let records = "class Op;\nclass Commutes;\nclass Binary : Op;\nclass Sum : Binary, Commutes;\ndef ADD : Sum;\ndef NOP : Op;\n";
    let python = "class Pot: pass\nclass Kettle(Pot): pass\nclass Hen(Egg): pass\nclass Egg(Hen): pass\n";
    let p =
        Scratch::indexed(&[("a.cpp", SHAPES), ("a.td", records), ("a.py", python), ("b.td", "class Alien : Base;\n")]);
    let server = p.serve(&[]).settled();
    let family = [
        "Base derives from std::exception",
        "Both derives from Left",
        "Both derives from Right",
        "Last derives from Both",
        "Left derives from Base",
        "Right derives from Base",
    ];
    for target in ["geo::Base", "Both", "p/a.cpp:7:Both", "Last"] {
        assert_eq!(arrows(&server, &format!("/hierarchy?target={target}")), family, "{target}");
    }
    let page = server.get("/hierarchy/p/a.cpp?at=2:8");
    page.has("also derives from Right").has("href=\"/xref/p/a.cpp#6\"").has("not defined in the project");
    assert!(!page.body.contains("Alien"), "no TableGen class extends a C++ one");
    assert_eq!(page.body.matches("</span>Both</a>").count(), 1);
    server.get("/hierarchy?target=Base").has("href=\"/hierarchy/p/a.cpp?at=9:26\"><code>other::Base</code>");
    server.get("/hierarchy?target=std::exception").has("</span>Last</a>");

    let sum =
        ["ADD derives from Sum", "Binary derives from Op", "Sum derives from Binary", "Sum derives from Commutes"];
    assert_eq!(arrows(&server, "/hierarchy?target=Sum"), sum);
    assert_eq!(arrows(&server, "/hierarchy?target=ADD"), sum);
    assert_eq!(arrows(&server, "/hierarchy?target=Pot"), ["Kettle derives from Pot"]);
    assert_eq!(arrows(&server, "/hierarchy?target=Hen"), ["Egg derives from Hen", "Hen derives from Egg"]);
    for (address, status) in [("?target=nothing", 404), ("", 400), ("/p/a.cpp?at=x", 400), ("/q/a.cpp?at=1:1", 404)] {
        assert_eq!(server.get(&format!("/hierarchy{address}")).status, status, "{address}");
    }
}

#[test]
fn a_big_hierarchy_is_folded_and_says_so() {
    let branches = (0..8).map(|number| format!("class Branch{number} : Root;\n"));
    let leaves = (0..3100).map(|number| format!("def Leaf{number} : Branch7;\n"));
    let text: String = ["class Root;\n".to_owned()].into_iter().chain(branches).chain(leaves).collect();
    let p = Scratch::indexed(&[("a.td", &text)]);
    let server = p.serve(&[]).settled();
    let page = server.get("/hierarchy?target=Root");
    page.has("3,100 are folded away").has(">2 more<").has("href=\"/hierarchy/p/a.td?at=9:7\"").has(">+3,100<");
    assert!(!page.body.contains("Leaf"));
    server.get("/hierarchy/p/a.td?at=9:7").has(">100 are folded away").has("href=\"/xref/p/a.td?derived=9:7\"");
}

const CALLS: &str = "int leaf(void) { return puts(\"\"); }
int even(int n);
int odd(int n) { return even(n - 1) + leaf()
  + leaf(); }
int even(int n) { return odd(n - 1); }
int start = leaf();
#define TWICE() (leaf() * 2)
";

#[test]
fn a_tree_of_calls_unfolds_by_links_and_stops_at_recursion() {
    let p = Scratch::indexed(&[("a.cpp", CALLS)]);
    let server = p.serve(&[]).settled();
    let names = |html: &str| each_between(html, "<span class=\"quiet\"></span>", "<").join(" ");
    let unfold_last = |html: &str| {
        let links = each_between(html, "class=\"twisty\" href=\"", "\" aria-expanded");
        let folded = links.iter().zip(each_between(html, "aria-expanded=\"", "\"")).find(|(_, open)| *open == "false");
        server.get(&format!("/calls{}", folded.unwrap().0.replace("&#38;", "&").split('#').next().unwrap()))
    };
    let first = server.get("/calls?target=leaf");
    assert_eq!(names(&first.body), "odd (outside any function) TWICE");
    first.has(">:3</a>").has(">:4</a>").has("<span class=\"precision by-scope\">scope</span>\n");
    let second = unfold_last(&first.body);
    assert_eq!(names(&second.body), "odd even (outside any function) TWICE");
    assert!(!second.body.contains("recursive"));
    let third = unfold_last(&second.body);
    assert_eq!(names(&third.has("recursive").body), "odd even odd (outside any function) TWICE");

    assert_eq!(names(&server.get("/calls?target=odd&show=callees").body), "even leaf");
    let outside = server.get("/calls/p/a.cpp?at=1:5&show=callees");
    assert_eq!(names(&outside.has("by-name\">name</span>\n").body), "puts");
    assert_eq!(names(&server.get("/calls?target=puts").body), "leaf");
    assert_eq!(server.get("/calls?target=odd&show=refs").status, 400);
}

const BRANCHES: &str = r#"define void @f(i32, i1 %c) personality ptr @p {
  ; CHECK: br label %ghost
  switch i32 %0, label %"a <b>" [
    i32 1, label %loop
    i32 -2, label %loop
  ]
loop:
  br i1 %c, label %loop, label %2 ; br label %ghost
  invoke void @g(label %loop)
      to label %"a <b>" unwind label %pad
"a <b>":
  callbr void asm "ret", "!i"() to label %jump [label %loop]
jump:
  indirectbr ptr blockaddress(@f, %pad), [label %end]
pad:
  %s = catchswitch within none [label %catch] unwind label %clean
catch:
  %t = catchpad within %s []
  catchret from %t to label %end
clean:
  %u = cleanuppad within none []
  cleanupret from %u unwind to caller
dead:
  br label %end
end:
  call void @h()
  ret void
}
define void @h() { ret void }
declare void @g(label)
define void @quoted() {
  br label %"0"
"0":
  br label %1
  ret void
}
"#;

#[test]
fn control_flow_follows_every_terminator_of_ir() {
    let p = Scratch::indexed(&[("a.ll", BRANCHES), ("a.c", "int x;\n")]);
    let server = p.serve(&[]).settled();
    let expected = [
        "1 → a &#60;b&#62; (default)",
        "1 → loop (1, -2)",
        "2 → a &#60;b&#62; (normal, back edge)",
        "2 → pad (unwind)",
        "a &#60;b&#62; → jump (normal)",
        "a &#60;b&#62; → loop (indirect)",
        "catch → end (catchret)",
        "dead → end",
        "jump → end (indirect)",
        "loop → 2 (false)",
        "loop → loop (true, back edge)",
        "pad → catch (catch)",
        "pad → clean (unwind)",
    ];
    for target in ["f", "@f", "p/a.ll:1:14", "p/a.ll:8:3"] {
        assert_eq!(arrows(&server, &format!("/flow?target={target}")), expected, "{target}");
    }
    let page = server.get("/flow?target=p/a.ll:8:3");
    page.has("class=\"node current\" data-node=\"1\"").has("<tspan class=\"k\">switch</tspan>").has("a.ll#7\"");
    page.has("dead</a> <span class=\"quiet\">(unreachable)");
    assert!(!page.body.contains("ghost"));
    server.get("/flow?target=p/a.ll:26:h").has("<code>h</code>").has("1 block, 0 edges");
    assert_eq!(arrows(&server, "/flow?target=quoted"), ["&#34;0&#34; → 1", "0 → &#34;0&#34;"]);
    for target in ["g", "x", "p/a.c:1:5"] {
        assert_eq!(server.get(&format!("/flow?target={target}")).has("no function of LLVM IR or MIR").status, 404);
    }
}

const BACK_END: &str = "class Target;
class Instruction { bit isBarrier = 0; }
def Ant : Target;
def MOV : Instruction;
def JCC : Instruction;
let isBarrier = 1 in { def JMP : Instruction; def RET : Instruction; }
";

const MACHINE: &str = "# RUN: llc -mtriple=ant %s
--- |
  define void @f() { ret void }
...
---
name: f
body: |
  bb.0.entry:
    successors: %bb.1(0x60000000), %bb.3(0x20000000)
    JCC %bb.3
  bb.1 (align 4):
    %0 = PHI %1, %bb.0, %2, %bb.2
    JCC %bb.4
  bb.2:
    JMP %bb.1
    DBG_VALUE 0
  bb.3:
  bb.4:
    BUNDLE {
      RET
      MOV
    }
  bb.5:
    MYSTERY
  bb.6:
    successors:
    MOV
  bb.7:
    RET
...
";

#[test]
fn a_machine_block_falls_through_unless_tablegen_says_that_it_stops() {
    let p = Scratch::indexed(&[("lib/Target/Ant/Ant.td", BACK_END), ("test/CodeGen/Ant/a.mir", MACHINE)]);
    let server = p.serve(&[]).settled();
    let mut expected = vec![
        "bb.0.entry → bb.1 (falls through 75%)",
        "bb.0.entry → bb.3 (JCC 25%)",
        "bb.1 → bb.2 (falls through)",
        "bb.1 → bb.4 (JCC)",
        "bb.2 → bb.1 (JMP, back edge)",
        "bb.3 → bb.4 (falls through)",
        "bb.5 → bb.6 (may fall through)",
    ];
    assert_eq!(arrows(&server, "/flow?target=f"), expected);
    server.get("/flow?target=f").has("no TableGen record for `MYSTERY`");
    drop(server);

    p.write("lib/Target/Ant/Ant.td", BACK_END.replace("def JMP : Instruction;", "") + "def JMP : Instruction;\n");
    expected.insert(5, "bb.2 → bb.3 (falls through)");
    p.run(&["index"]).ok();
    assert_eq!(arrows(&p.serve(&[]).settled(), "/flow?target=f"), expected);
}

#[test]
fn a_function_past_a_limit_is_listed_and_not_drawn() {
    let function = |name: &str, blocks: usize| {
        let body =
            (0..blocks).map(|block| format!("b{block}:\n  br i1 true, label %b{}, label %b{blocks}\n", block + 1));
        format!("define void @{name}() {{\n{}b{blocks}:\n  ret void\n}}\n", body.collect::<String>())
    };
    let p = Scratch::indexed(&[("a.ll", &(function("long", 12_000) + &function("tangled", 300)))]);
    let server = p.serve(&[]).settled();
    server.get("/flow?target=long").has("it has 12,001 boxes, and the limit is").has("only the first 10,000 blocks");
    server.get("/flow?target=tangled").has("rows for its arrows to cross, and the limit is").has(">b299</a>");
}
