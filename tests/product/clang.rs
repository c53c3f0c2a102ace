//! A small CMake project, parsed by real libclang.

mod cmake;
mod flags;
mod outdated;

use std::fs;

use serde_json::json;

use crate::harness::{BINARY, NOTHING, Ran, Scratch, eventually, skip};

const DATABASE: &str = "../build/compile_commands.json";

const FILES: [(&str, &str); 6] = [
    (
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)
project(kitchen CXX)
configure_file(dishes.in Dishes.inc COPYONLY)
add_library(kitchen cook.cpp pot.cpp spare.cpp)
target_include_directories(kitchen PRIVATE ${CMAKE_BINARY_DIR})
",
    ),
    (
        "dishes.in",
        "#ifdef DISH_NAMES
enum Dish { Soup, Stew };
#endif
#ifdef DISH_MENU
const Dish menu[] = {Soup, Stew};
#endif
#ifdef DISH_PRICES
const Dish cheapest = Soup;
#endif
",
    ),
    (
        "pot.h",
        "#define DISH_NAMES
#include \"Dishes.inc\"
#undef DISH_NAMES
struct Pot {
  virtual void boil(int minutes);
  void boil(double hours);
};
struct Urn : Pot {
  void boil(int minutes) override;
};
void scrub(Pot &pot);
#define TIMER(dish) dish##_timer
",
    ),
    (
        "pot.cpp",
        "#include \"pot.h\"
#define DISH_MENU
#include \"Dishes.inc\"
void Pot::boil(int minutes) {}
void Pot::boil(double hours) {}
void Urn::boil(int minutes) {}
",
    ),
    (
        "cook.cpp",
        "#include \"pot.h\"
int soup_timer;
void cook(Pot &pot, Dish dish) {
  pot.boil(sizeof(Pot) * 0.5);
  pot.boil(TIMER(soup));
#ifdef CAMPING
  pot.boil(3);
#endif
  if (dish == Soup) scrub(pot);
}
",
    ),
    (
        "spare.cpp",
        "#include \"pot.h\"
struct Samovar : Urn {
  void boil(int minutes) override {}
};
void scrub(Pot &pot) { pot.boil(1); }
",
    ),
];

/// Runs CMake, and writes the build folder beside the tree. `None` if the test must be skipped.
fn configure(p: &Scratch, options: &[&str]) -> Option<()> {
    let mut cmake = p.program("cmake");
    cmake.args(["-S.", "-B../build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]).args(options);
    if !cmake.output().is_ok_and(|cmake| cmake.status.success()) {
        skip("cmake, g++ and clang++-19");
        return None;
    }
    Some(())
}

/// Checks that an `index` succeeded, unless the test must be skipped.
fn has_libclang(index: Ran) -> bool {
    if index.err.contains("libclang-19-dev") {
        skip("libclang");
        return false;
    }
    index.ok();
    true
}

/// With every unit parsed but `spare.cpp`.
fn kitchen() -> Option<Scratch> {
    let p = Scratch::new();
    p.write_all(&FILES);
    configure(&p, &[])?;
    let index = p.run(&["index", ".", "--compile-commands", DATABASE, "--units", "cook.cpp", "--units", "pot.cpp"]);
    has_libclang(index).then_some(p).inspect(|p| assert_eq!(p.compiler_status()["units_done"], 2))
}

fn write_database(p: &Scratch, command: &str, units: &[&str]) {
    let entries = units.iter().map(|file| json!({"directory": p.tree, "file": file, "command": command}));
    p.write("compile_commands.json", json!(Vec::from_iter(entries)).to_string());
}

/// The files, indexed with a database that gives each of the units the same command.
fn parsed(files: &[(&str, &str)], command: &str, units: &[&str]) -> Option<Scratch> {
    let p = Scratch::new();
    p.write_all(files);
    write_database(&p, command, units);
    has_libclang(p.run(&["index", ".", "--compile-commands", "compile_commands.json"])).then_some(p)
}

/// An `index` of every unit, whose clang waits at a pipe for as long as the file is held.
#[cfg(unix)]
fn stuck_in_clang(p: &Scratch) -> (std::process::Child, fs::File) {
    let gate = p.root.join("gate.h");
    Ran::of(p.program("mkfifo").arg(&gate)).ok();
    p.write("spare.cpp", "void rinse() {}\n#include \"../gate.h\"\n");
    let index = p.program(BINARY).args(["index", "--units", ""]).stderr(std::process::Stdio::piped()).spawn().unwrap();
    (index, fs::File::create(&gate).unwrap())
}

#[test]
fn a_hierarchy_has_the_bases_that_only_the_compiler_sees() {
    let Some(p) = kitchen() else { return };
    p.write("cook.cpp", "#include \"pot.h\"\n#define KIND(rest) U##rest\nstruct Samovar : KIND(rn) {};\n");
    p.run(&["index"]).ok();
    let page = p.serve(&[]).settled().get("/hierarchy?target=Pot");
    page.has("Urn derives from Pot<").has("Samovar derives from Urn<");
}

#[test]
fn the_compiler_answers_and_the_resolver_covers_the_rest() {
    let Some(p) = kitchen() else { return };
    for (question, target, expected) in [
        ("def", "cook.cpp:4:boil", &["pot.cpp:5 compiler"][..]),
        ("def", "cook.cpp:5:boil", &["pot.cpp:4 compiler"]),
        ("decls", "cook.cpp:5:boil", &["pot.h:5 compiler"]),
        ("def", "cook.cpp:4:pot", &["cook.cpp:3 compiler"]),
        ("def", "cook.cpp:5:TIMER", &["pot.h:12 compiler"]),
        ("def", "cook.cpp:1:12", &["pot.h:1 compiler"]),
        ("def", "Urn::boil", &["pot.cpp:6 compiler"]),
        // An inactive arm, and a definition in a unit that was not parsed.
        ("def", "cook.cpp:7:boil", &["pot.cpp:4 scope"]),
        ("def", "cook.cpp:9:scrub", &["spare.cpp:5 scope"]),
        ("callers", "pot.h:5:boil", &["cook.cpp:5 compiler", "cook.cpp:7 scope", "spare.cpp:5 scope"]),
        ("refs", "pot.h:6:boil", &["pot.cpp:5 compiler", "pot.h:6 compiler", "cook.cpp:4 compiler"]),
        ("refs", "TIMER", &["pot.h:12 compiler", "cook.cpp:5 compiler"]),
        ("derived", "Pot", &["pot.h:8 compiler", "spare.cpp:2 scope"]),
        ("overrides", "pot.h:5:boil", &["pot.cpp:6 compiler", "spare.cpp:3 scope"]),
    ] {
        assert_eq!(p.labelled(&[question, target]), expected, "{question} {target}");
    }
    let callees = ["pot.cpp:5 compiler", "pot.cpp:4 compiler", "spare.cpp:5 scope", "pot.h:12 scope"];
    assert_eq!(p.labelled(&["callees", "cook", "--direct"]), callees);
    assert_eq!(p.places(&["callees", "cook"])[callees.len()..], ["pot.cpp:6", "spare.cpp:3"]);
    assert_eq!(p.serve(&[]).settled().get("/refs?target=Soup").body.matches("by the compiler").count(), 3);
    let compiled = ["gen/Dishes.inc:2 compiler", "cook.cpp:9 compiler", "gen/Dishes.inc:5 compiler"];
    assert_eq!(p.labelled(&["refs", "cook.cpp:9:Soup"]), compiled);
    assert!(p.run(&["refs", "Soup"]).ok().err.contains("1 mention in generated code that no unit compiles"));
}

#[test]
fn an_edited_file_falls_back_until_its_units_are_parsed_again() {
    let Some(p) = kitchen() else { return };
    assert!(!p.run(&["index"]).ok().err.contains("parsed"));

    p.write("pot.cpp", format!("\n\n{}", FILES[3].1));
    assert_eq!(p.labelled(&["def", "cook.cpp:4:boil"]), ["pot.cpp:7 scope"]);
    assert_eq!(p.labelled(&["refs", "pot.cpp:7:boil"]), ["pot.h:6 compiler", "cook.cpp:4 compiler", "pot.cpp:7 scope"]);
    let status = p.compiler_status();
    assert_eq!((&status["units_done"], &status["outdated_units"]), (&json!(1), &json!(["pot.cpp"])));
    assert!(p.run(&["index"]).ok().err.contains("parsed 1 unit "));
    assert_eq!(p.labelled(&["def", "cook.cpp:4:boil"]), ["pot.cpp:7 compiler"]);

    p.write("pot.h", format!("\n{}", FILES[2].1));
    assert_eq!(p.compiler_status()["outdated_units"], json!(["cook.cpp", "pot.cpp"]));
    assert_eq!(p.labelled(&["decls", "cook.cpp:4:boil"]), ["pot.h:6 name", "pot.h:7 name"]);

    p.run(&["index", "--compile-commands", ""]).ok();
    assert_eq!(p.labelled(&["def", "cook.cpp:4:pot"]), ["cook.cpp:3 scope"]);
    assert!(p.index_files().iter().all(|file| file.extension() != Some("facts".as_ref())));
}

#[test]
fn positions_survive_marks_line_ends_and_legacy_encodings() {
    let Some(p) = kitchen() else { return };
    p.write("pot.cpp", "\u{feff}int heat;\r\n/* é */ int warm = heat;\r\n");
    p.write("cook.cpp", b"static int salt;\n/* \xe9\xe9 */ int a = salt;\nint b = salt;\n");
    p.run(&["index", "--encoding", "cook.cpp=latin1"]).ok();
    let columns = |name| p.rows(&["refs", name]).iter().map(|row| row["column"].as_u64().unwrap()).collect::<Vec<_>>();
    assert_eq!(p.labelled(&["refs", "heat"]), ["pot.cpp:1 compiler", "pot.cpp:2 compiler"]);
    assert_eq!(columns("heat"), [5, 21]);
    assert_eq!(columns("salt"), [12, 9, 20]);
}

#[test]
fn a_failed_unit_costs_only_itself() {
    let Some(p) = kitchen() else { return };
    p.write("spare.cpp", "#include \"lost.h\"\nvoid rinse() {}\n");
    p.run(&["index", "--units", ""]).ok();
    let status = p.run(&["status"]).ok().out;
    assert!(
        status.contains("2 of 3 units done") && status.contains("spare.cpp: ") && status.contains("lost.h"),
        "{status}"
    );
    assert_eq!(p.labelled(&["def", "cook.cpp:4:boil"]), ["pot.cpp:5 compiler"]);
    assert_eq!(p.places(&["def", "rinse"]), ["spare.cpp:2"]);

    p.run(&["index", "--units", "*.java"]).fails_with("matches --units");
    fs::write(p.tree.join(DATABASE), "[{").unwrap();
    p.run(&["index"]).fails_with("compile_commands.json");
    assert_eq!(p.labelled(&["def", "cook.cpp:4:boil"]), ["pot.cpp:5 compiler"]);
}

#[test]
#[cfg(unix)]
fn search_works_while_clang_does_and_ctrl_c_loses_nothing() {
    let Some(p) = kitchen() else { return };
    let (mut index, held) = stuck_in_clang(&p);
    assert_eq!(p.labelled(&["def", "--no-refresh", "spare.cpp:1:rinse"]), ["spare.cpp:1 scope"]);
    drop(p.hold_write_lock());
    Ran::of(p.program("kill").args(["-INT", &index.id().to_string()])).ok();
    assert_eq!(index.wait().unwrap().code(), Some(130));
    assert_eq!(p.labelled(&["def", "cook.cpp:4:boil"]), ["pot.cpp:5 compiler"]);

    drop(held);
    p.write("spare.cpp", "void rinse() {}\n");
    assert!(p.run(&["index"]).ok().err.contains("parsed 1 unit "));
    assert_eq!(p.labelled(&["def", "rinse"]), ["spare.cpp:1 compiler"]);
}

#[test]
#[cfg(unix)]
fn new_options_stop_the_run_that_they_would_wait_for() {
    let Some(p) = kitchen() else { return };
    let (index, _held) = stuck_in_clang(&p);
    p.run(&["index", "--units", "pot.cpp"]).ok();
    assert!(String::from_utf8_lossy(&index.wait_with_output().unwrap().stderr).contains("clang was stopped"));
    assert_eq!(p.compiler_status()["units"], 1);
}

#[test]
fn damaged_facts_are_found_and_made_again() {
    let Some(p) = kitchen() else { return };
    let facts = p.index_files().into_iter().find(|file| file.extension() == Some("facts".as_ref())).unwrap();
    let mut bytes = fs::read(&facts).unwrap();
    bytes[40] ^= 1;
    fs::write(&facts, bytes).unwrap();
    p.run(&["verify"]).fails_with(".facts");
    p.run(&["def", "cook.cpp:4:boil"]).fails_with("damaged");
    assert_eq!(p.search("defs:cook"), ["cook.cpp:3"]);

    let said = p.run(&["index"]).ok().err;
    assert!(said.contains("repaired") && said.contains("read 0 files") && !said.contains("parsed"), "{said}");
    assert_eq!(p.labelled(&["def", "cook.cpp:4:boil"]), ["pot.cpp:5 compiler"]);
    p.run(&["verify"]).ok();
}

#[test]
fn a_server_compiles_in_the_background_and_after_edits() {
    let Some(p) = kitchen() else { return };
    p.run(&["remove", "p"]).ok();
    let config = "[projects.p]\npath = 'p'\ncompile_commands = 'build/compile_commands.json'\nunits = '*.cpp'\n";
    fs::write(p.root.join("symtrail.toml"), config).unwrap();
    let server = p.serve(&["--config", "../symtrail.toml"]);
    let definition = || {
        let row = &server.get("/api/def?target=p/cook.cpp:9:scrub").json()["results"][0];
        json!([row["line"], row["precision"]])
    };
    eventually(definition, json!([5, "compiler"]));
    p.write("spare.cpp", format!("\n{}", FILES[5].1));
    eventually(definition, json!([6, "compiler"]));
}

#[test]
fn without_libclang_the_text_is_indexed_and_the_message_says_what_to_install() {
    let p = Scratch::new();
    p.write("a.c", "int boil(void) { return 1; }\n");
    write_database(&p, "cc", &["a.c"]);
    let mut index = p.program(BINARY);
    index.args(["index", ".", "--compile-commands", "compile_commands.json"]).env("LIBCLANG_PATH", p.root.join("none"));
    Ran::of(&mut index).fails_with("libclang-19-dev");
    assert_eq!(p.labelled(&["def", "a.c:1:boil"]), ["a.c:1 scope"]);
    assert!(p.run(&["status"]).ok().out.contains("libclang-19-dev"));
    assert_eq!(p.search("path:gen/"), NOTHING);
}

#[test]
fn options_that_cannot_work_are_refused_and_not_remembered() {
    let p = Scratch::indexed(&[("a.c", "int a;\n")]);
    p.run(&["index", "--compile-commands", "lost.json"]).fails_with("lost.json");
    p.run(&["index", "--compile-commands", "."]).fails_with("not a file");
    p.run(&["index", "--units", "{a"]).fails_with("{a");
    p.run(&["index"]).ok();
    assert!(p.compiler_status().is_null());
}
