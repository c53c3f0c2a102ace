//! The names that LLVM's backends give to records.

use crate::check;

#[test]
fn mnemonics_follow_dialects_and_operands() {
    check(
        r#"class Instruction<string text> { string AsmString = text; string Mnemonic = ""; }
           def ADD32 : Instruction<"add{l}\t{$a, $b|$b, $a}">;
           def CVT : Instruction<"{cltq|cdqe}">;
           def JCC : Instruction<"j${cond}\t$to">;
           def JMP : Instruction<"jmp $to">;
           def MUL_e32 : Instruction<"mul$dst, $a">;
           def MUL_e64 : Instruction<""> { let Mnemonic = "mul"; }
           def ASSIGN : Instruction<"$a = $b">;
           //> Mnemonic addl: ADD32
           //> Mnemonic ADD: ADD32
           //> Mnemonic cdqe: CVT
           //> Mnemonic jne: JCC
           //> Mnemonic jmp: JMP
           //> Mnemonic mul: MUL_e32 MUL_e64
           //> Mnemonic mul_e64: MUL_e64
           //> Mnemonic sub:"#,
    );
}

#[test]
fn the_longest_intrinsic_wins() {
    check(
        r#"class Intrinsic<string name = ""> { string LLVMName = name; }
           def int_a_load : Intrinsic;
           def int_a_load_v4 : Intrinsic;
           def int_a_other : Intrinsic<"llvm.a.with_underscore">;
           //> Intrinsic llvm.a.load.v2.p0: int_a_load
           //> Intrinsic llvm.a.load.v4.p0: int_a_load_v4
           //> Intrinsic llvm.a.with_underscore: int_a_other
           //> Intrinsic llvm.a.loader:"#,
    );
}

#[test]
fn tuples_zip_sets_of_registers() {
    check(
        r#"class Register;
           class RegisterClass<dag members> { dag MemberList = members; }
           class RegisterTuples<list<dag> parts, list<string> names = []> {
             list<dag> SubRegs = parts;
             list<string> RegAsmNames = names;
           }
           foreach op = ["add", "sub", "and", "shl", "trunc", "rotr", "decimate", "interleave", "sequence"] in def op;
           foreach i = 0...5 in def R#i : Register;
           def GPR : RegisterClass<(sequence "R%u", 0, 5)>;
           def Even : RegisterTuples<[(decimate GPR, 2), (decimate (shl GPR, 1), 2)], ["low"]>;
           def Odd : RegisterTuples<[(trunc (rotr GPR, 1), 2), (interleave (sub GPR, R0, R1), (and GPR, R1))]>;
           //> Register r4_r5: R4_R5
           //> Register r1_r2:
           //> Register r5_r2: R5_R2
           //> AssemblyRegister low: R0_R1"#,
    );
}
