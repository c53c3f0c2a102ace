//! Which `#if` arm a command selects, and what is answered when libclang cannot know.

use serde_json::json;

use super::parsed;
use crate::harness::Scratch;

/// Defines `work` on lines 2 and 4, and calls it on line 6. `before` is a header that it includes first.
fn with_arms(command: &str, condition: &str, before: &str) -> Option<Scratch> {
    let source = format!(
        "#if {condition}\nint work(void) {{ return 1; }}\n#else\nint work(void) {{ return 0; }}\n#endif\n\
        int run(void) {{ return work(); }}\nint again(void) {{ return run(); }}\n"
    );
    parsed(&[("a.c", &source), ("before.h", before)], &format!("{command} -include before.h"), &["a.c"])
}

#[test]
fn a_flag_that_defines_a_macro_selects_its_arm() {
    for (command, condition) in [
        ("clang -fopenmp=libomp", "defined _OPENMP"),
        ("gcc -fopenmp", "defined _OPENMP"),
        ("clang -fsanitize=undefined,address", "__has_feature(address_sanitizer)"),
        ("gcc -fsanitize=address", "defined __SANITIZE_ADDRESS__"),
        ("gcc -fsanitize=address -fno-sanitize=all", "!defined __SANITIZE_ADDRESS__"),
        ("cc -fstack-protector-strong -fconserve-stack -mrecord-mcount", "defined __SSP_STRONG__"),
        ("x86_64-linux-gnu-gcc -mavxvnni -fcf-protection=full", "defined __AVXVNNI__ && defined __CET__"),
        ("aarch64-linux-gnu-gcc -mbig-endian", "__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__"),
        ("ccache arm-none-eabi-gcc -mthumb -mcpu=cortex-m4", "defined __ARM_ARCH_7EM__"),
        ("riscv-none-elf-gcc -mabi=lp64d -march=rv64gc", "__riscv_xlen == 64"),
        ("avr-gcc -mmcu=atmega328p", "defined __AVR_ATmega328P__"),
        ("xtensa-esp32-elf-gcc -mlongcalls", "defined __XTENSA__"),
        ("gcc", "defined __GNUC__"),
        ("clang-cl /DWIDE", "defined WIDE"),
    ] {
        let Some(p) = with_arms(command, condition, "") else { return };
        assert_eq!(p.labelled(&["def", "a.c:6:work"])[0], "a.c:2 compiler", "{command}");
    }
}

#[test]
fn an_arm_that_libclang_may_choose_wrongly_is_left_to_the_resolver() {
    for (command, condition, before) in [
        ("or1k-elf-gcc", "defined __or1k__", ""),
        ("gcc -march=future", "defined __AVX2__", ""),
        ("gcc -mfuture", "defined __FUTURE__", ""),
        ("gcc -fgnu-tm", "defined __cpp_transactional_memory", ""),
        ("gcc -specs=own.specs", "defined __PIE__", ""),
        ("iccarm", "defined __ICCARM__", ""),
        ("gcc", "!defined __clang__", ""),
        ("gcc", "GCC_VERSION >= 5", "#define GCC_VERSION \\\n  (__GNUC__ /* major */)\n"),
        ("gcc", "defined MODERN", "#ifndef H\n#define H\n#if __GNUC__ >= 5\n#define MODERN\n#endif\n#endif\n"),
        ("clang", "HAS(<later.h>)", "#define HAS(header) __has_include(header)\n"),
        ("clang @lost.rsp", "defined FROM_RESPONSE_FILE", ""),
        ("clang", "defined CONFIGURED", "#include \"not_generated_yet.h\"\n"),
    ] {
        let Some(p) = with_arms(command, condition, before) else { return };
        for question in [["def", "a.c:6:work"], ["def", "work"]] {
            let rows = p.labelled(&question);
            let mut places = p.places(&question);
            places.sort();
            assert_eq!(places, ["a.c:2", "a.c:4"], "{command}: {condition}");
            assert!(!rows.iter().any(|row| row.ends_with("compiler")), "{command}: {condition}: {rows:?}");
        }
        assert_eq!(p.labelled(&["def", "a.c:7:run"]), ["a.c:6 compiler"], "{command}: {condition}");
    }
}

#[test]
fn an_uncertain_arm_also_casts_doubt_on_its_headers_macros_and_overloads() {
    let source = "#ifdef __clang__\n#include \"for_clang.h\"\n#else\n#define stir() 0\nvoid put(double);\n#endif\n\
        void put(int);\nint (stir)();\nvoid go() { put(1.0); stir(); rest(); }\n";
    let files = [("a.cpp", source), ("for_clang.h", "inline void rest() {}\n")];
    let (Some(gcc), Some(clang)) = (parsed(&files, "g++", &["a.cpp"]), parsed(&files, "clang++", &["a.cpp"])) else {
        return;
    };
    for name in ["put", "stir", "rest"] {
        let claims = |p: &Scratch| p.labelled(&["def", &format!("a.cpp:9:{name}")])[0].ends_with("compiler");
        assert_eq!((claims(&gcc), claims(&clang)), (false, true), "{name}");
    }
}

#[test]
fn an_overload_that_an_uncertain_type_chooses_is_left_to_the_resolver() {
    let header = "#pragma once\n#ifdef __clang__\ntypedef int T;\n#else\ntypedef double T;\n#endif\n\
        using U = T;\nstruct S { U field; int plain; };\nU make();\nvoid put(int);\nvoid put(double);\n";
    let unit = "#include \"h.h\"\nstatic void a(T v) { put(v); }\nstatic void b(S s) { put(s.field); }\n\
        static void c() { put(make()); }\nstatic void d() { U v; put(v); }\nstatic void e(S s) { put(s.plain); }\n";
    let units = ["a.cpp", "b.cpp", "c.cpp", "d.cpp", "e.cpp", "f.cpp", "g.cpp", "h.cpp"];
    let files = [&units.map(|name| (name, unit))[..], &[("h.h", header)]].concat();
    // Eight units share a preamble, and one does not.
    for units in [&units[..], &units[..1]] {
        let Some(p) = parsed(&files, "g++", units) else { return };
        let claims = |line| p.labelled(&["def", &format!("a.cpp:{line}:put")])[0].ends_with("compiler");
        assert_eq!([2, 3, 4, 5, 6].map(claims), [false, false, false, false, true], "{units:?}");
    }
}

#[test]
fn units_that_share_a_preamble_inherit_its_doubts() {
    let unit = "#include \"h.h\"\n#ifdef OLD\nstatic int n;\n#else\nstatic long n;\n#endif\nvoid *p = &n;\n";
    let units = ["a.c", "b.c", "c.c", "d.c", "e.c", "f.c", "g.c", "h.c"];
    let header = ("h.h", "#pragma once\n#if __GNUC__ < 5\n#define OLD\n#endif\n");
    let Some(p) = parsed(&[&units.map(|name| (name, unit))[..], &[header]].concat(), "gcc", &units) else { return };
    assert_eq!(p.labelled(&["def", "a.c:7:n"]), ["a.c:3 scope", "a.c:5 scope"]);
}

#[test]
fn a_cross_compiler_s_own_headers_are_found() {
    let Some(p) = parsed(&[("a.c", "int a;\n")], "cc", &["a.c"]) else { return };
    p.write_all(&[
        ("../sdk/arm-none-eabi/include/newlib.h", "typedef int T;\n"),
        ("a.c", "#include <newlib.h>\nT a;\n"),
    ]);
    super::write_database(&p, &p.root.join("sdk/bin/arm-none-eabi-gcc").to_string_lossy(), &["a.c"]);
    assert!(p.run(&["index"]).ok().err.contains("1 of 1 unit done"));
}

#[test]
fn status_lists_the_flags_that_were_dropped() {
    let command = "or1k-elf-gcc -O2 -Wall -g -fplugin=p.so -std=c99x -o a.o";
    let Some(p) = parsed(&[("a.c", "int a;\n")], command, &["a.c"]) else { return };
    let dropped = [
        "--target=or1k-elf: libclang does not support it (1 unit)",
        "-fplugin=: not passed on (1 unit)",
        "-std=c99x: libclang does not support it (1 unit)",
    ];
    assert_eq!(p.compiler_status()["dropped_flags"], json!(dropped));
    let (text, page) = (p.run(&["status"]).ok().out, p.serve(&[]).settled().get("/status/p").body);
    assert!(dropped.iter().all(|flag| text.contains(flag) && page.contains(flag)), "{text}");
}
