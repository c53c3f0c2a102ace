use proptest::prelude::*;
use proptest::sample::select;
use symtrail_cancel::Cancel;
use symtrail_resolve::{FileId, MemoryProject, Project, ResolveTarget, Resolver};

use crate::{DEF, check};

#[test]
fn a_name_means_what_its_root_includes() {
    check(
        DEF,
        r#"
--- include/lib/Base.td
«base»class Later;
class «shape»Shape { int «sides»Sides = 0; }
class «later»Later : Shape;
--- toy/New.td
include "«base?»lib/Base.td"
include "Formats.td"
include "Uses.td"
--- toy/Old.td
include "lib/Base.td"
class Format : Shape;
--- toy/Formats.td
class «format»Format : «shape?»Shape;
--- toy/Uses.td
def A : «format?»Format, «later?»Later { let «sides?»Sides = 3; }
def B : «none?»Elsewhere;
--- other/Other.td
class Format;
class Elsewhere;"#,
    );
}

#[test]
fn classes_multiclasses_fields_and_defs_are_named_apart() {
    check(
        DEF,
        "
--- a.td
class «class»Op { bit «field»Op = 0; }
multiclass «multi»Op { def _a : «class?»Op; }
def «def»Op : Op { let «field?»Op = 1; }
let «field?»Op = 1 in defm X : «multi?»Op;
def Y { list<«class?»Op> all = [«def?»Op]; }",
    );
}

#[test]
fn locals_follow_their_scopes() {
    check(
        DEF,
        "
--- a.td
class Base<int n> { int «field»size = n; }
class A<int «param»size, int «other»other = «param?»size> : Base<«param?»size> { int twice = «field?»size; }
def B : A<1, «other?»other = 2>;
foreach «first»i = [1] in def P#«first?»i;
foreach «second»i = [2] in {
  defvar «text»text = !foreach(«inner»i, [«second?»i], «inner?»i);
  def Q#i { string s = \"a\" # «text?»text # «none?»B; }
}",
    );
}

#[test]
fn a_field_is_looked_up_in_the_type_before_the_dot() {
    check(
        DEF,
        r#"
--- a.td
class Other { int Size; }
class Type { int «size»Size; }
class Info { list<Type> Types; Type First; }
multiclass Pair { def _lo : Type; }
defm P : Pair;
def i32 : Type;
class User<Info info> {
  int a = info.First.«size?»Size;
  int b = !head(info.Types).«size?»Size;
  list<int> c = !foreach(t, info.Types, t.«size?»Size);
  defvar found = !cast<Type>("i32");
  int d = !add(found.«size?»Size, i32.«size?»Size, P_lo.«size?»Size, Type<>.«size?»Size);
}"#,
    );
}

#[test]
fn a_made_name_leads_along_its_defm_chain() {
    check(
        DEF,
        r#"
--- a.td
multiclass Inner { def «made»_hi; def _lo; }
multiclass Outer { defm «made»NAME : Inner; }
foreach i = 0...3 in defm «made»R#i : Outer;
def User { dag a = (ins «made?»R2_hi); int b = !cast<int>("«made?»R0_hi"); }"#,
    );
}

#[test]
fn derived_lists_subclasses_and_records() {
    check(
        |resolver, target| resolver.derived(target),
        "
--- a.td
class «d?»Base;
class «d»Sub : Base;
def «d»Plain : Sub;
«d»def : Base;
multiclass «m?»Forms { def «d»_a : Sub; }
defm «d m»X : Forms;
def Unrelated;
--- b.td
class Base;
def Namesake : Base;",
    );
}

#[test]
fn refs_stay_in_the_include_tree() {
    check(
        |resolver, target| resolver.refs(target),
        r#"
--- t/Shared.td
class «c? c»Feature;
def «f? f»Fast : «c»Feature;
--- t/A.td
include "Shared.td"
def Cpu { list<«c»Feature> all = [«f»Fast]; } // Fast
--- t/B.td
class Feature;
def Fast : Feature;
def Cpu { list<Feature> all = [Fast]; }"#,
    );
}

#[test]
fn a_card_has_fields_classes_and_the_chain() {
    let text = "class Base { int Size = 1; } class Op<int n> : Base { bits<4> Code = n; }
                multiclass Forms { def _a : Op<5>; def _b : Op<6>; }
                let Size = 2 in defm ADD : Forms;";
    let project = MemoryProject::from_iter([("a.td", text)]);
    let record = Resolver::new(&project, Cancel::NEVER).record(ResolveTarget::Name("ADD")).unwrap();
    assert_eq!((&*record.name, &record.siblings[..]), ("ADD_a", &["ADD_b".to_owned()][..]));
    assert_eq!(record.superclasses, ["Op", "Base"]);
    let fields: Vec<_> =
        record.fields.iter().map(|it| format!("{} {} = {}", it.type_name, it.name, it.value)).collect();
    assert_eq!(fields, ["bits<4> Code = 0b0101", "int Size = 2"]);
    let chain: Vec<usize> = record.chain.iter().map(|step| step.offset as usize).collect();
    assert_eq!(chain, ["ADD", "_a"].map(|name| text.find(name).unwrap()));
}

#[test]
fn a_cached_root_serves_until_an_input_changes() {
    let project = |shared| {
        let root = "include \"b.td\"\ndefm X : M;\ndef User { dag d = (X_new); }";
        MemoryProject::from_iter([("a.td", root), ("b.td", shared)])
    };
    let finds = |project: &MemoryProject| {
        !Resolver::new(project, Cancel::NEVER).def(ResolveTarget::Name("X_new")).occurrences.is_empty()
    };
    let (old, new) = (project("multiclass M { def _old; }"), project("multiclass M { def _new; }"));
    let entry = format!("tablegen-{}:a.td", symtrail_tablegen::Catalog::VERSION).into_bytes();
    assert!(!finds(&old));
    for left_over in [old.cached(&entry).unwrap(), b"damaged".to_vec()] {
        new.cache(&entry, left_over);
        assert!(finds(&new) && finds(&new));
    }
}

#[test]
fn an_answer_says_why_it_may_be_incomplete() {
    let text = "include \"gone.td\"\nmulticlass M { def _a; defm _b : M; }\ndefm X : M;\ndef U { dag d = (X_c); }";
    let project = MemoryProject::from_iter([("a.td", text)]);
    let offset = text.find("X_c").unwrap() as u32;
    let notes = Resolver::new(&project, Cancel::NEVER).def(ResolveTarget::Position { file: FileId(0), offset }).notes;
    assert!(notes[0].contains("limit on depth") && notes[1].contains("gone.td"), "{notes:?}");
}

#[test]
fn a_root_that_ran_out_of_time_says_so_and_is_not_kept() {
    let text = "foreach i = [0] in def R#i;\ndef U { dag d = (R0); }";
    let project = MemoryProject::from_iter([("a.td", text)]);
    let target = ResolveTarget::Position { file: FileId(0), offset: text.find("R0").unwrap() as u32 };
    let late = Resolver::new(&project, Cancel::when(|| true)).def(target);
    assert!(late.is_cut_short && late.notes[0].contains("limit on time"), "{late:?}");
    let answer = Resolver::new(&project, Cancel::NEVER).def(target);
    assert_eq!((&*answer.occurrences[0].name, answer.notes), ("R0", vec![]));
}

#[test]
fn cycles_end() {
    check(
        DEF,
        r#"
--- a.td
include "b.td"
class A : B { let «none?»Missing = 1; }
defvar x = x.f;
def User { dag d = («made?»R0); }
--- b.td
include "a.td"
class B : A;
foreach i = [0] in def «made»R#i;"#,
    );
}

const PIECES: &str = "class multiclass def defm let in foreach defvar include if then : ; , = # . < > { } [ ] ( ) \
                      \" [{ !cast !foreach 1 a a a B B NAME é B<a> a::B \"a.td\"";

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_position_in_any_text_has_an_answer(
        pieces in prop::collection::vec(select(PIECES.split_whitespace().collect::<Vec<_>>()), 0..40),
    ) {
        let text = pieces.join(" ");
        let project = MemoryProject::from_iter([("a.td", text.as_str())]);
        let resolver = Resolver::new(&project, Cancel::NEVER);
        for offset in 0..text.len() as u32 {
            let target = ResolveTarget::Position { file: FileId(0), offset };
            resolver.refs(target);
            resolver.derived(target);
            resolver.record(target);
        }
    }
}
