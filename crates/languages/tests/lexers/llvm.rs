//! IR, MIR and lit tests, as marked-up source: `«…»` is a name and `‹…›` a keyword.

use symtrail_lang::Language::{self, *};
use symtrail_lang::TokenKind;
use symtrail_languages::LANGUAGES;
use symtrail_languages::lit::Test;

#[track_caller]
fn check(language: Language, expected: &str) {
    let text = expected.replace(['«', '»', '‹', '›'], "");
    let (mut marked, mut end) = (String::new(), 0);
    for token in LANGUAGES.tokens(language, &text) {
        let (open, close) = match token.kind {
            TokenKind::Name => ("«", "»"),
            TokenKind::Keyword => ("‹", "›"),
            _ => ("", ""),
        };
        marked.extend([&text[end..token.range.start], open, &text[token.range.clone()], close]);
        end = token.range.end;
    }
    assert_eq!(marked + &text[end..], expected);
}

#[test]
fn ir() {
    check(LlvmIr, "«a.b»:\n %«x.1» = ‹call› <2 ‹x› ‹i7›> @\"«a b»\"(‹float› 1.0e+3) #«0», !‹dbg› !«1» ; %x");
    check(LlvmIr, r#"‹asm› "«mov.u8» $0", "=r,~{«r0»},~{memory}"() "target-features"="+«a-b»,-«c»""#);
}

#[test]
fn mir() {
    check(
        Mir,
        "--- |\n  %«a.b» = ‹add›\n...\n‹name›: «f» # g\n  «bb.0»:\n  %«0».«lo»:«gpr» = «ADD» ‹killed› $«r0», %«ir.a.b»",
    );
}

#[test]
fn run_and_check_lines() {
    check(
        C,
        "// RUN: «cc» -«fast-math» %s -«o» %t/a | «FileCheck» --«check-prefix»=«X-1» -D«N»=2
         // TODO: not this
         ‹int› «a»; // «X-1»-NEXT: «ld.u8» [[«R»:r[0-9]]], {{a|b}} [[#«N»+1]] 0x1f @«f.1»
         /* «X-1»-«LABEL»: «g»
            more */ «b»",
    );
    check(C, "// CHECK: not a test");
}

#[test]
fn a_page_learns_which_checks_run() {
    let text = r"; RUN: a | FileCheck %s \
                 ; RUN:   --check-prefixes=ALL,A
                 ; RUN: b | FileCheck %s --check-prefix=ALL --check-prefix=OS-%os
                 ; ARM: has no such instruction
                 ; ALL: x
                 ; NOTE: a remark
                 ; A-NEXT: x
                 ; B: [[X]]
                 ; OS-LINUX: x
                 ; COM: A: x
                 ; CHECK: x";
    let test = Test::read(text);
    assert_eq!(test.runs.iter().map(|run| run.lines.len()).collect::<Vec<_>>(), [2, 1]);
    let running = |prefix| test.runs.iter().map(|run| if run.enables(prefix) { '+' } else { '-' }).collect::<String>();
    let checks = test.checks.iter().map(|check| format!("{} {} {}", check.line, check.prefix, running(check.prefix)));
    assert_eq!(checks.collect::<Vec<_>>(), ["5 ALL ++", "7 A +-", "8 B --", "9 OS-LINUX -+", "11 CHECK --"]);
}
