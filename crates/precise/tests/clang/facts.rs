//! What is recorded.

use serde_json::json;
use symtrail_precise::Role::{Declaration, Definition, Reference};
use symtrail_precise::{Include, Kind, Relation, RelationKind};

use crate::project::Project;

#[test]
fn overloads_calls_and_their_callers() {
    let source = "#include <stddef.h>\n#include \"api.h\"\nsize_t caller() {\n\
        auto call = [] { int n = lib::pick(1.0); return n; };\n auto address = &lib::only;\n return call(); }\n\
        int lib::pick(double) { return 0; }\n";
    let header = "namespace lib {\nint pick(int);\nint pick(double);\nvoid only(); }\n";
    let Some(project) = Project::new(&[("a.cpp", source), ("build/api.h", header), ("unwanted.cpp", "?")]) else {
        return;
    };
    let run = project.run();
    assert_eq!(run.failures(), [""; 0]);
    assert_eq!(run.files.iter().map(|file| &file.path).collect::<Vec<_>>(), ["a.cpp", "gen/api.h"]);
    assert_eq!(run.lines("a.cpp:4:pick", Declaration), ["gen/api.h:3"]);
    assert_eq!(run.lines("a.cpp:4:pick", Definition), ["a.cpp:7"]);
    let (call, symbol) = run.at("a.cpp:4:pick");
    assert_eq!((call.is_call, call.enclosing), (true, Some(run.id("a.cpp:3:caller"))));
    assert_eq!((symbol.kind, &*symbol.scope), (Kind::Function, "lib"));
    assert!(!run.at("a.cpp:5:only").0.is_call);
    assert_eq!(run.file("a.cpp").includes, [Include { line: 2, path: "gen/api.h".into() }]);
    assert_eq!(run.file("a.cpp").content, *blake3::hash(source.as_bytes()).as_bytes());
}

#[test]
fn templates_map_to_their_pattern_in_uses_and_relations() {
    let source = "template <class T> struct Box {\n T item;\n virtual T get() { return item; } };\n\
        using Ints = Box<int>;\nstruct Crate : Ints {\n int get() override { return item; } };\n\
        int open(Box<char> box) { return box.get(); }\n";
    let Some(project) = Project::new(&[("a.cpp", source)]) else { return };
    let run = project.run();
    assert_eq!(run.lines("a.cpp:6:item", Definition), ["a.cpp:2"]);
    assert_eq!(run.lines("a.cpp:7:get", Definition), ["a.cpp:3"]);
    let relations = &run.file("a.cpp").relations;
    for (subject, kind, target) in
        [("a.cpp:5:Crate", RelationKind::Base, "a.cpp:1:Box"), ("a.cpp:6:get", RelationKind::Override, "a.cpp:3:get")]
    {
        assert!(relations.contains(&Relation { subject: run.id(subject), kind, target: run.id(target) }), "{kind:?}");
    }
}

#[test]
fn names_in_macros_are_found_where_they_are_spelled() {
    let source = "int total;\n#define ONE 1\n#define ADD(x) total += ONE + x\n#define MAKE(n) int made_##n;\n\
        MAKE(here)\n#define RUN(code) code\nvoid f(int step) {\n ADD(\n step);\n made_here = 0;\n\
        RUN({ { int i = 0; i++; }\n { int i = 1; i++; } }) }\n";
    let Some(project) = Project::new(&[("a.c", source)]) else { return };
    let run = project.run();
    assert_eq!(run.lines("a.c:1:total", Reference), ["a.c:3"]);
    assert_eq!(run.lines("a.c:2:ONE", Reference), ["a.c:3"]);
    assert_eq!(run.lines("a.c:8:ADD", Definition), ["a.c:3"]);
    assert_eq!(run.lines("a.c:7:step", Reference), ["a.c:9"]);
    assert_eq!(run.lines("a.c:10:made_here", Definition), ["a.c:5"]);
    assert_ne!(run.id("a.c:11:i"), run.id("a.c:12:i"));
}

#[test]
fn types_and_declarations_in_the_body_of_a_macro_are_found_too() {
    let header = "#pragma once\nstruct Lock {};\n#define HOLD Lock held;\n#define GUARD HOLD\n";
    let Some(project) = sharing_a_header(header, "#include \"shared.h\"\nvoid f() { GUARD\n (void)held; }\n") else {
        return;
    };
    let run = project.run();
    assert_eq!(run.lines("shared.h:2:Lock", Reference), ["shared.h:3"]);
    assert_eq!(run.lines("last.cpp:3:held", Definition), ["shared.h:3"]);
}

#[test]
fn bindings_and_captures_have_definitions() {
    let source = "struct Pair { int a, b; };\nint f(Pair pair) {\n auto [left, right] = pair;\n\
        return [copy = left] {\n return copy; }(); }\n";
    let Some(project) = Project::new(&[("a.cpp", source)]) else { return };
    let run = project.run();
    assert_eq!(run.lines("a.cpp:4:left", Definition), ["a.cpp:3"]);
    assert_eq!(run.lines("a.cpp:5:copy", Definition), ["a.cpp:4"]);
}

#[test]
fn file_local_names_stay_apart() {
    let source = "static int hidden;\nextern int shared;\n";
    let Some(project) = Project::new(&[("one/a.c", source), ("two/a.c", source)]) else { return };
    let run = project.run();
    assert_ne!(run.id("one/a.c:1:hidden"), run.id("two/a.c:1:hidden"));
    assert_eq!(run.id("one/a.c:2:shared"), run.id("two/a.c:2:shared"));
}

#[test]
fn positions_are_those_of_the_decoded_text() {
    let Some(project) = Project::new(&[("a.c", "")]) else { return };
    project.write("a.c", b"\xef\xbb\xbfint first;\r\n/* \r \xe9 */ int second;\r\n");
    let run = project.run();
    assert_eq!(run.at("a.c:1:first").0.column, 5);
    assert_eq!(run.at("a.c:2:second").0.column as usize, "/* \r \u{fffd} */ int ".len() + 1);
}

#[test]
fn a_file_read_under_different_macros_gives_all_its_sections() {
    let table = "#ifdef FIRST\ninline int first() { return value; }\n#endif\n\
        #ifdef SECOND\ninline int second() { return value; }\n#endif\n#ifdef NEVER\nint never;\n#endif\n";
    let unit = |section| format!("extern int value;\n#define {section}\n#include \"table.inc\"\n");
    let (a, b) = (unit("FIRST"), unit("SECOND"));
    let Some(project) = Project::new(&[("a.cpp", &a), ("b.cpp", &b), ("table.inc", table)]) else { return };
    let run = project.run();
    assert_eq!(run.lines("a.cpp:1:value", Reference), ["table.inc:2", "table.inc:5"]);
    assert_eq!(run.file("table.inc").unseen_lines.iter().cloned().flatten().collect::<Vec<_>>(), [8]);
}

#[test]
fn commands_response_files_and_system_folders_are_understood() {
    let source = "#include <lib.h>\n#if FROM_FILE && defined QUOTED\nint seen;\n#endif\n";
    let header = "extern int value;\ninline int get() { return value; }\n";
    let files = [("a.cpp", source), ("the lib/lib.h", header), ("flags.rsp", "-DFROM_FILE=1\n@flags.rsp")];
    let Some(project) = Project::new(&files) else { return };
    let command = r#"ccache g++ @flags.rsp -DQUOTED=\"x\" -isystem "the lib" -fconserve-stack -Werror -c a.cpp"#;
    project.set_database(json!([{"directory": project.path(""), "file": "a.cpp", "command": command}]));
    let run = project.run();
    assert_eq!(run.failures(), [""; 0]);
    assert_eq!(run.lines("a.cpp:3:seen", Definition), ["a.cpp:3"]);
    assert_eq!(run.lines("the lib/lib.h:1:value", Reference), ["the lib/lib.h:2"]);
}

/// Enough units for a preamble, and one more with the given text.
fn sharing_a_header(header: &str, last_unit: &str) -> Option<Project> {
    let unit = "#include \"shared.h\"\n";
    let units = [("a.cpp", unit), ("b.cpp", unit), ("c.cpp", unit), ("d.cpp", unit), ("last.cpp", last_unit)];
    Project::new(&[&units[..], &[("shared.h", header)]].concat())
}

#[test]
fn a_preamble_changes_no_fact() {
    let header = "#pragma once\n#define LIMIT 3\n#define GET() get()\nextern int value;\n\
        inline int get() { return value; }\n#if 0\nint never;\n#endif\n";
    let unit = "#include \"shared.h\"\nint limit = LIMIT + GET();\n";
    let (Some(batch), Some(single)) = (sharing_a_header(header, unit), sharing_a_header(header, unit)) else { return };
    single.set_units(&["last.cpp"]);
    let (batch, single) = (batch.run(), single.run());
    assert_eq!(batch.lines("last.cpp:2:LIMIT", Definition), ["shared.h:2"]);
    assert_eq!(batch.file("shared.h"), single.file("shared.h"));
    assert_eq!(batch.file("last.cpp"), single.file("last.cpp"));
}

#[test]
fn a_unit_that_configures_a_shared_header_reads_it_itself() {
    let header = "#pragma once\n#ifdef WIDE\nlong size(long);\n#else\nint size(int);\n#endif\n";
    for first_line in ["#define WIDE", "#include \"config.h\""] {
        let unit = format!("{first_line}\n#include \"shared.h\"\nlong n = size(1);\n");
        let Some(project) = sharing_a_header(header, &unit) else { return };
        project.write("config.h", "#pragma once\n#define WIDE\n");
        assert_eq!(project.run().lines("last.cpp:3:size", Declaration), ["shared.h:3"]);
    }
}

#[test]
fn a_header_that_needs_another_before_it_fails_no_unit() {
    let Some(project) = sharing_a_header("#pragma once\nNumber count();\n", "") else { return };
    for unit in ["a", "b", "c", "d"] {
        project.write(&format!("{unit}.h"), "#pragma once\ntypedef int Number;\n");
        project.write(&format!("{unit}.cpp"), format!("#include \"{unit}.h\"\n#include \"shared.h\"\n"));
    }
    assert_eq!(project.run().failures(), [""; 0]);
}
