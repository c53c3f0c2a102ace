//! MLIR's values, blocks and symbols, and the records of its operations.

use crate::{CALLERS, DEF, REFS, check};

#[test]
fn a_value_is_found_in_the_regions_around_it() {
    check(
        DEF,
        "
--- a.mlir
#«map»map = affine_map<(d0) -> (d0)>
func.func private @«other»other(%n: index)
func.func @first(%«n»n: index, %«flag»flag: i1)
    -> index attributes {a.b = 1} {
  %«pair»pair:2, %«one»one = a.three : index
  %sum = a.loop %«i»i = %«n?»n to %«pair?»pair#1
      carrying(%«acc»acc = %«one?»one) {
    %«inner»sum = a.add %«i?»i, %«acc?»acc {map = #«map?»map}
    a.yield %«inner?»sum
  }
  a.grid (%«x»x, %y) in (%n, %n) {
    a.use %«x?»x, %«gone?»i
  }
  a.branch %«flag?»flag, ^«next?»next(%n : index),
    ^last
^«next»next(%«given»given: index):
  a.use %«given?»given, %«late?»late
^last:
  %«late»late = func.call @«other?»other(%n) : (index) -> index
}
module @outer {
  a.func @«nested»other() { a.launch @outer::@«nested?»other }
}
// -----
func.func @first(%«again»n: index) {
  \"a.op\"(%«again?»n) { callee = @«split?»other } : (index) -> ()
}
",
    );
}

#[test]
fn references_stay_in_their_scope() {
    let fixture = "
--- a.fir
func.func @«f? f»f(%«a? a»a: i32) {
  %0 = a.add %«a»a, %«a»a
  fir.call @«f call»f(%0)
  %1 = fir.address_of(@«f»f)
}
func.func @g(%a: i32) { a.use %a }
";
    check(REFS, fixture);
    check(CALLERS, &fixture.replace("f?", "call?").replace("a? ", ""));
}

const DIALECTS: &str = "
--- include/OpBase.td
class Dialect { string name = ?; string cppNamespace = name; }
class Op<Dialect dialect, string mnemonic> {
  Dialect opDialect = dialect; string opName = mnemonic; string cppNamespace = dialect.cppNamespace;
}
class AttrOrTypeDef { string mnemonic = ?; }
class TypeDef<Dialect d, string name> : AttrOrTypeDef { Dialect dialect = d; string cppClassName = name # \"Type\"; }
--- include/Pot.td
include \"OpBase.td\"
def Pot_Dialect : Dialect { let name = \"pot\"; let cppNamespace = \"::mlir::pot\"; }
class Pot_Op<string mnemonic> : Op<Pot_Dialect, mnemonic>;
def «boil»Pot_BoilOp : Pot_Op<\"boil\">;
def «func»Pot_FuncOp : Pot_Op<\"func\">;
def «pasted»Pot_HotLidOp : Pot_Op<\"lid.\" # \"h\" # \"ot\">;
def «type»Pot_Water : TypeDef<Pot_Dialect, \"Water\"> { let mnemonic = \"water\"; }
--- include/Pan.td
include \"OpBase.td\"
def Pan_Dialect : Dialect { let name = \"pan\"; let cppNamespace = \"::mlir::pan\"; }
def «pan»BoilOp : Op<Pan_Dialect, \"boil\">;
--- lib/Use.cpp
namespace mlir::pot { class «boil?»BoilOp; }
using namespace mlir::pan;
void f(mlir::pot::«boil?»BoilOp a, «pan?»BoilOp b, pot::«type?»WaterType c) {}
--- test/a.mlir
// RUN: opt %s | FileCheck %s
«func?»pot.func @f(%w: !«type?»pot.water) {
  // CHECK: «boil?»pot.boil
  %0 = «boil?»pot.boil %w
  %1 = \"«boil?»pot.boil\"(%w) : () -> ()
  «pan?»pan.boil %w
  «pasted?»pot.lid.hot
  «boil?»boil %w
  «none?»pot.fry
}
";

#[test]
fn an_operation_and_its_class_lead_to_the_record() {
    check(DEF, &DIALECTS.replace("class «boil?»", "class "));
}

#[test]
fn a_record_lists_its_operations_and_its_class() {
    let marked =
        DIALECTS.replace("?»", "»").replace("def «boil»", "def «boil? boil»").replace("def «type»", "def «type? type»");
    check(REFS, &marked.replace("class «boil»", "class «boil~»"));
}
