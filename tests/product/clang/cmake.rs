//! CMake's precompiled headers and unity builds, as it writes them for GCC and for clang.

use serde_json::json;

use super::{DATABASE, configure, has_libclang};
use crate::harness::{NOTHING, Scratch};

const FILES: [(&str, &str); 3] = [
    ("pot.h", "#pragma once\nvoid boil(int);\nvoid boil(double);\ninline void warm() { boil(sizeof(int) * 0.5); }\n"),
    ("cook.cpp", "#include \"pot.h\"\nvoid cook() { boil(sizeof(int) * 0.5); }\n"),
    ("pot.cpp", "#include \"pot.h\"\nvoid boil(int) {}\nvoid boil(double) {}\n"),
];

const PRECOMPILED: &str = "target_precompile_headers(kitchen PRIVATE pot.h <stddef.h>)\n";
const UNITY: &str = "set_target_properties(kitchen PROPERTIES UNITY_BUILD ON)\n";

fn indexed(compiler: &str, settings: &str, options: &[&str]) -> Option<Scratch> {
    let p = Scratch::new();
    p.write_all(&FILES);
    // With enough units, they share a preamble of our own as well.
    let spares: Vec<String> = (0..6).map(|number| format!("spare{number}.cpp")).collect();
    spares.iter().for_each(|spare| p.write(spare, "#include \"pot.h\"\n"));
    let project = "cmake_minimum_required(VERSION 3.16)\nproject(kitchen CXX)";
    p.write(
        "CMakeLists.txt",
        format!("{project}\nadd_library(kitchen cook.cpp pot.cpp {})\n{settings}", spares.join(" ")),
    );
    configure(&p, &[&format!("-DCMAKE_CXX_COMPILER={compiler}")])?;
    has_libclang(p.run(&[&["index", ".", "--compile-commands", DATABASE], options].concat())).then_some(p)
}

#[test]
fn precompiled_headers_and_unity_builds_lose_no_facts() {
    for compiler in ["g++", "clang++-19"] {
        for settings in [PRECOMPILED, UNITY, &[PRECOMPILED, UNITY].concat()] {
            let Some(p) = indexed(compiler, settings, &[]) else { return };
            let callers = p.labelled(&["callers", "pot.cpp:3:boil"]);
            assert_eq!(callers, ["cook.cpp:2 compiler", "pot.h:4 compiler"], "{compiler} {settings}");
            let status = p.compiler_status();
            let actual =
                json!([status["units"], status["units_done"], status["absent_files"], status["dropped_flags"]]);
            assert_eq!(actual, json!([8, 8, [], []]), "{compiler} {settings}");

            p.write("pot.h", format!("{}void boil(float);\n", FILES[0].1));
            assert_eq!(p.compiler_status()["units_done"], 0, "{compiler} {settings}");
        }
    }
}

#[test]
fn a_unity_build_is_chosen_by_its_sources() {
    let Some(p) = indexed("g++", UNITY, &["--units", "cook.cpp"]) else { return };
    assert_eq!(p.labelled(&["def", "cook.cpp:2:boil"]), ["pot.cpp:3 compiler"]);
    assert_eq!(p.compiler_status()["units"], 1);
    assert_eq!(p.search("path:CMakeFiles"), NOTHING);
}
