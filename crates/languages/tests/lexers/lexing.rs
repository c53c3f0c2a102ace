//! Marked-up source: `«…»` is a reference, `‹…›` a comment and `⟦…⟧` a string.

use symtrail_lang::Language::{self, *};
use symtrail_lang::{Context, TokenKind, restart_points};
use symtrail_languages::LANGUAGES;

#[track_caller]
fn check(language: Language, cases: &[&str]) {
    for expected in cases {
        let text = expected.replace(['«', '»', '‹', '›', '⟦', '⟧'], "");
        assert_eq!(marked_up(language, &text), *expected);
    }
}

fn marked_up(language: Language, text: &str) -> String {
    let brackets = |context| match context {
        Context::Code => ("", ""),
        Context::Comment => ("‹", "›"),
        Context::String => ("⟦", "⟧"),
    };
    let mut scanner = LANGUAGES.scanner(language, text);
    let (mut marked, mut current) = (String::new(), Context::Code);
    for (at, letter) in text.char_indices() {
        let context = scanner.context_at(at);
        if context != current {
            marked.extend([brackets(current).1, brackets(context).0]);
            current = context;
        }
        let reference = scanner.reference_at(at);
        marked.extend(reference.as_ref().filter(|range| range.start == at).map(|_| '«'));
        marked.push(letter);
        marked.extend(reference.filter(|range| range.end == at + letter.len_utf8()).map(|_| '»'));
    }
    marked + brackets(current).1
}

#[test]
fn c_family() {
    check(
        C,
        &[
            "int «new» = «class»->«private»; ‹/* a */› ‹// b \\\n c›\n«d»",
            "# include ⟦<a//b.h>⟧\n#include ⟦\"c.h\"⟧\n#include «NAME»",
            "#define «S»(«x») \\\n #«x» «a»##«b»",
            "#error «don»⟦'t⟧\n«x» = ⟦'\"'⟧ + ⟦L'\\''⟧ + ⟦\"a\\\nb\"⟧;",
            "1.f + 0x1.ap3 + 1e5 + «a1».«f» + «größe» ‹/*/ x›",
        ],
    );
    check(
        Cpp,
        &[
            "class «A» «final» { void «f»() «override»; }; «a».«default»",
            "⟦u8R\"x(a)\"\nb)x\"⟧ «c» «FOOR»⟦\"(\"⟧ «d»",
            "0xAB'CD + 1'000 + «x» + ⟦u8'a'⟧",
            "void «f»(«Ts»...this)",
        ],
    );
}

#[test]
fn run_and_check_lines_follow_the_plain_rule() {
    check(
        Cpp,
        &[
            "‹// «RUN»: %«cc1» -«o»›",
            "«a»; ‹// «GFX9»: %«rs»[0-9] 0«x1» «int»›",
            "‹/* «a»-«NEXT»: «b» */› «c»",
            "‹// TODO: a›\n‹// NOTE: a›\n‹// Note: a›\n‹// see CHECK: a›\n‹/* CPU: a */›\n‹// LLVM::a›",
            "⟦\"// CHECK: a\"⟧",
        ],
    );
    check(Assembly, &["‹# «CHECK»: «mov»›\n«FOO»: «ret»", "# «RUN»: ⟦\"«a»\"⟧ \\"]);
}

#[test]
fn rust() {
    check(
        Rust,
        &[
            "fn «f»<'«a»>(«x»: &'«a» «str») { ⟦'é'⟧; ⟦b'\"'⟧; ⟦'\\''⟧ }",
            "‹/* a /* b */ c */› ⟦br#\"a\"\nb\"#⟧ r#«type» ⟦r\"\\\"⟧ 1.«max»(«t».0.«f»)",
            "«println»!(\n⟦\"{⟧«x»⟦} {{y}} {0} \\u{a} {⟧«z»⟦:>⟧«w»⟦$.⟧«p»⟦$} a.b$\"⟧, «f»(⟦\"{x}\"⟧)); ⟦\"{x}\"⟧",
            "«write»!(«f», ⟦r#\"\"{⟧«x»⟦:?}\"\"#⟧, ⟦b\"{x}\"⟧); «concat»!(⟦\"{x}\"⟧)",
        ],
    );
}

#[test]
fn go_java_and_kotlin() {
    check(Go, &["var «a» = ⟦`x\\\n\"`⟧ + «string»(⟦'`'⟧)"]);
    check(Java, &["«a$b» = ⟦\"\"\"\n \"x\" \\\"\"\"\n\"\"\"⟧ + «X».«class»;"]);
    check(
        Kotlin,
        &["val «a» = ⟦\"$⟧«b»⟦ ${⟧«c»(⟦\"}\"⟧)⟦} \\$d\"⟧", "⟦\"\"\"\\$⟧«a»⟦\"\"\"\"⟧ fun `«it»'«s»`() «get»"],
    );
}

#[test]
fn csharp() {
    check(
        CSharp,
        &[
            "⟦$\"{{a}} {⟧«b»⟦:N2} {⟧(«c» ? «d» : «e»)⟦}\"⟧ ⟦@\"\\\"\"\n\"⟧ @«class»",
            "⟦$$\"\"\"{a} {{⟧«b»⟦}}\"\"\"⟧\n#region‹ don't›\n«x»",
        ],
    );
}

#[test]
fn python() {
    check(
        Python,
        &[
            "«match» = ⟦rb'\\''⟧ ‹# it's›\n⟦'''a\n'b'''⟧ if⟦\"x\"⟧",
            "⟦f\"{{a}} {⟧«b»[1:«c»]⟦!r:#>{⟧«w»⟦}x} {⟧«d»[⟦\"k\"⟧] != «e»⟦}\\N{DASH}\"⟧ «g»",
        ],
    );
}

#[test]
fn javascript() {
    check(
        JavaScript,
        &[
            "⟦`a ${⟧«$b» + ⟦`${⟧{«c»}⟦}`} d`⟧",
            "«a» = ⟦/['/]\\//gi⟧; «b» = «c» / «d» / «e»; return ⟦/\"/⟧",
            "<«p»>«Don»'«t» {«a»} «or» «won»'«t»</«p»><«b» «class»=⟦\"x\"⟧/>{«c»}</«b»>",
            "<«p»>'«tis» {«a»} «http»://«x» {«b»}</«p»>",
            "«x» = {«default»: 1, «delete»() {}}; case⟦'a'⟧: «y».«new»",
        ],
    );
    check(TypeScript, &["«type» «A» = <«T»>(«x»! / «y» / 2)"]);
}

#[test]
fn ruby() {
    check(
        Ruby,
        &[
            "@«a» = ⟦\"#{⟧$«b»⟦} #@⟧«c»⟦\"⟧ + ⟦'#{d}'⟧ ‹# e›",
            "«f»(⟦<<~A⟧, ⟦<<'B'⟧)\n⟦ it's #{⟧«x»⟦}\n A\n#{y}\nB⟧\n«z» << «w»",
            "⟦%w[a [b]]⟧ + «a» % «b» + ⟦?'⟧ + $' + «c» / «d» / «e» =~ ⟦/'#{⟧«f»⟦}/⟧",
            "‹=begin\n'\n=end›\ndef «class»; :«if» end",
        ],
    );
}

#[test]
fn shell() {
    check(
        Shell,
        &[
            "«echo» ⟦\"$⟧«a»⟦ ${⟧«b»#«c»⟦} $(⟧«d» ⟦\"e\") \\$f\"⟧ ⟦'$g'⟧ $# \\' ‹# h›",
            "«cat» ⟦<<EOF⟧ | «x»\n⟦it's $⟧«a»⟦\nEOF⟧\n«cat» ⟦<<-'E'⟧\n⟦$b\n\tE⟧\n«c»",
            "$((«a»<<«b»)) ((«c» << «d»)) ⟦\"$(⟧(«e»<<«f»)⟦)\"⟧ <<<«g»\n«h»",
            "if «done»=1; then ⟦\"${⟧«x»:-«don»'«t»⟦}\"⟧ ⟦$'\\''⟧; fi",
        ],
    );
}

#[test]
fn cmake() {
    check(
        CMake,
        &[
            "if(«A»)\n«set»(«B» ⟦\"x ${⟧«C_»${«D»}⟦}\n$ENV{⟧«E»⟦} \\${F}\"⟧) ‹# g›",
            "‹#[=[ a ]]\n]=]› «f»(⟦[[\"]]⟧ \\\" «if»)",
        ],
    );
}

#[test]
fn assembly() {
    check(
        Assembly,
        &[
            "«mov» «r0», #«FOO» ‹@ it's›\n«call» «foo»@«PLT»; «ret» ‹# done›",
            "#include ⟦<a.h>⟧\n#define «X»(«a») «a» ## «b»\n‹# prose›\n‹; prose›\n«mov» $«A», %«eax»; «jmp» 1f",
            "«cmp» «r0», #⟦'\"'⟧ ; «don»'«t» «x»",
        ],
    );
}

#[test]
fn plain_rule() {
    check(Plain, &["%«rs»[0-9]+ %«rs1» 0«x1F» 12 «naïve» «使用»«foo»«函数»"]);
    check(LlvmIr, &["«ret» ⟦\"\\\"⟧ ‹; «CHECK»: %«rs»›"]);
    check(Mir, &["‹# «RUN»›\n«f»() #0 ‹; «a»›"]);
    check(TableGen, &["«def» «A» ‹/* /* */ «b» */›"]);
    check(Lua, &["‹--[[\n]]› ⟦[=[«a»]=]⟧ ‹-- «b»›"]);
    check(Yaml, &["«a»: «it»'«s»#«b» ‹# «c»›"]);
}

#[test]
fn token_kinds() {
    use TokenKind::*;
    let text = "#if A\nreturn 1.5f; // b";
    let found: Vec<_> = LANGUAGES.tokens(C, text).map(|token| (&text[token.range], token.kind)).collect();
    assert_eq!(found, [("#if", Directive), ("A", Name), ("return", Keyword), ("1.5f", Number), ("// b", Comment)]);
}

#[test]
fn scans_restart_outside_constructs() {
    assert_eq!(
        restart_points(LANGUAGES.profile(C).syntax, "a\n/*\n*/\n// b\nc\n", &[0, 2, 5, 8, 13, 15]),
        [true, true, false, true, true, true]
    );
    assert_eq!(
        restart_points(LANGUAGES.profile(Shell).syntax, "a <<E\nb\nE\nc", &[0, 6, 8, 10]),
        [true, false, false, true]
    );
}
