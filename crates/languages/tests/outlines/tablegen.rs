use crate::check;

#[test]
fn definitions_are_listed_and_locals_are_not() {
    check(
        "a.td",
        "include \"lib/Base.td\" //> File lib/Base.td
class Op<int size> : Base, Sized<size> { //> class Op < Base Sized
  bits<4> Code = 0; //> field Op.Code: bits<4>
  let Size = size;
  defvar half = !div(size, 2);
}
multiclass Forms<string text> { //> multiclass Forms
  def _rr : Op<2>; //> record Forms._rr < Op
  def text : Op<2>; //> record Forms. < Op
}
let Size = 1 in defm ADD : Forms<\"add\">; //> record ADD < Forms
defvar Sizes = [1, 2]; //> variable Sizes
defset list<Op> All = { //> variable All: list<Op>
  def NOP : Op<1>; //> record NOP < Op
}
deftype Ops = list<Op>; //> type Ops: list<Op>
foreach i = Sizes in def R#i : Op<i>;
def : Op<8>;",
    );
}
