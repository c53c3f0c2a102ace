//! Diagnostics, options and other names that TableGen writes outside the back ends.

use crate::{DEF, REFS, check};

/// The questions of `fixture` become answers, and the marks of `records` ask.
fn reversed(fixture: &str, records: &str) -> String {
    let asked = |text: String, label| text.replacen(&format!("«{label}»"), &format!("«{label}? {label}»"), 1);
    records.split(' ').fold(fixture.replace("?»", "»"), asked)
}

const DIAGNOSTICS: &str = "
--- cc/include/Diagnostic.td
class Diagnostic<string text> { string Text = text; int DefaultSeverity = 0; }
class Error<string text> : Diagnostic<text>;
class Note<string text> : Diagnostic<text>;
class TextSubstitution<string text> { string Substitution = text; }
include \"DiagnosticKinds.td\"
--- cc/include/DiagnosticKinds.td
def vessel : TextSubstitution<\"%select{kettle|frying pan}0\">;
def «short»err_bad_option : Error<\"unsupported option '%0'\">;
def «long»err_bad_option_for_target : Error<\"unsupported option '%0' \" \"for target '%1'\">;
def «count»err_lids : Error<\"too %select{few|many}0 lid%s1 on this %sub{vessel}2\">;
def «note»note_lids : Note<\"too many lids on this kettle\">;
--- cc/include/Ids.h
namespace diag { enum {
#include \"DiagnosticKinds.inc\"
}; }
--- cc/lib/Check.cpp
#include \"Ids.h\"
void check() { report(diag::«count?»err_lids); report(diag::«long?»err_bad_option_for_target); }
--- cc/test/a.c
// RUN: cc -verify %s | FileCheck %s
int a; // expected-error {{«count?»too many lids on this kettle}} expected-note@+1 2 {{«note?»many lids on}}
int b; // new-error-re {{«count?»too few lid{{s?}} on this frying pan}}
int c; // expected-error {{«short?»unsupported option '-G'}}
// CHECK: error: «long?»unsupported option '-G' for target 'x' [-Wall]
int d; // expected-error {{«none?»entirely different words}}
";

#[test]
fn an_expected_message_leads_to_its_diagnostic_and_back() {
    check(DEF, DIAGNOSTICS);
    check(REFS, &reversed(DIAGNOSTICS, "count long note"));
}

const OPTIONS: &str = "
--- llvm/include/OptParser.td
class OptionKind; def KIND_FLAG : OptionKind; def KIND_JOINED : OptionKind;
class Option<string name, OptionKind kind> { string EnumName = ?; string Name = name; OptionKind Kind = kind; }
class Flag<string name> : Option<name, KIND_FLAG>;
class Joined<string name> : Option<name, KIND_JOINED>;
--- link/ELF/Options.td
include \"OptParser.td\"
def «elf»strip_all : Flag<\"strip-all\">;
def «level»O : Joined<\"O\">;
def «joined»entry_eq : Joined<\"entry=\">;
--- link/wasm/Options.td
include \"OptParser.td\"
def «wasm»strip_all : Flag<\"strip-all\">;
--- llvm/tools/llvm-copy/CopyOpts.td
include \"OptParser.td\"
def «copy»strip_all : Flag<\"strip-all\">;
--- llvm/tools/llvm-copy/main.cpp
enum {
#define OPTION(ID) COPY_##ID,
#include \"CopyOpts.inc\"
};
bool f() { return has(«copy?»COPY_strip_all); }
--- link/ELF/Driver.cpp
bool f() { return has(«elf?»OPT_strip_all); }
--- link/wasm/Driver.cpp
bool f() { return has(«wasm?»OPT_strip_all); }
--- link/test/ELF/a.s
# RUN: ld.link --«elf?»strip-all -«level?»O2 --«joined?»entry=main %s
# RUN: llvm-copy --«copy?»strip-all %t
--- link/test/wasm/a.s
# RUN: wasm-ld --«wasm?»strip-all %s
";

#[test]
fn an_option_leads_to_the_table_of_its_own_tool_and_back() {
    check(DEF, OPTIONS);
    check(REFS, &reversed(OPTIONS, "elf wasm copy joined"));
}

#[test]
fn an_enumerator_of_an_included_list_leads_to_its_def() {
    let fixture = "
--- ir/include/Attributes.td
def «own»NoUnwind;
def «affixed»Cold;
--- other/Things.td
def NoUnwind;
--- ir/include/Attributes.h
class Attribute {
public:
  enum Kind { None,
#include \"Attributes.inc\"
  };
  bool throws() { return has(«own?»NoUnwind); }
};
--- ir/lib/a.cpp
#include \"Attributes.h\"
int kinds[] = { Attribute::«own?»NoUnwind, Attribute::«affixed?»AT_Cold };
";
    check(DEF, fixture);
    check(REFS, &reversed(fixture, "own affixed"));
}

#[test]
fn an_instruction_lists_the_encodings_that_are_defined_from_it() {
    check(
        REFS,
        "
--- lib/Target/Toy/Toy.td
class Instruction { string AsmString = \"\"; }
class Pseudo<string name> : Instruction { string Mnemonic = name; }
class Real<Pseudo pseudo> : Instruction { let AsmString = pseudo.Mnemonic; }
multiclass Operation<string name> { def _e64 : Pseudo<name>; }
multiclass Encoding { defvar pseudo = !cast<Pseudo>(NAME # \"_e64\"); def _old : Real<pseudo>; def _new : Real<pseudo>; }
defm «add? add»ADD : Operation<\"add\">;
defm SUB : Operation<\"sub\">;
defm «add»ADD : Encoding;
defm SUB : Encoding;
def ADD_spelled : Real<«add»ADD_e64>;
",
    );
}
