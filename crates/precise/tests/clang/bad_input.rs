//! Broken units, broken databases, and flags that would do more than parse.

use std::fs;
use std::time::Duration;

use serde_json::json;
use symtrail_precise::Role::Definition;
use symtrail_precise::clang::Error;

use crate::project::Project;

/// Expands to 10¹² empty macros, in little memory.
pub const ENDLESS: &str = "#define A\n#define B A A A A A A A A A A\n#define C B B B B B B B B B B\n\
    #define D C C C C C C C C C C\n#define E D D D D D D D D D D\n#define F E E E E E E E E E E\n\
    #define G F F F F F F F F F F\n#define H G G G G G G G G G G\n#define I H H H H H H H H H H\n\
    #define J I I I I I I I I I I\n#define K J J J J J J J J J J\n#define L K K K K K K K K K K\n\
    L L L L L L L L L L\n";

#[test]
fn errors_and_crashes_cost_only_their_unit() {
    let files = [
        ("crash.c", "#pragma clang __debug crash\n"),
        ("error.c", "int kept;\nint wrong = unknown;\nint worse = ;\n"),
        ("fine.c", "int fine;\n"),
    ];
    let Some(project) = Project::new(&files) else { return };
    let run = project.run();
    let [crash, error] = &run.failures()[..] else { panic!("{:?}", run.failures()) };
    assert!(crash.starts_with("crash.c: clang crashed"), "{crash}");
    assert_eq!(error, "error.c: error.c:2:13: use of undeclared identifier 'unknown'");
    assert_eq!(run.lines("error.c:1:kept", Definition), ["error.c:1"]);
    assert_eq!(run.lines("fine.c:1:fine", Definition), ["fine.c:1"]);

    let rerun = project.run();
    assert_eq!((rerun.summary.parsed, rerun.failures()), (0, run.failures()));
}

#[test]
fn a_slow_unit_is_stopped() {
    let Some(mut project) = Project::new(&[("endless.c", ENDLESS), ("fine.c", "int fine;\n")]) else { return };
    project.limits.time = Duration::from_secs(2);
    let run = project.run();
    assert_eq!(run.failures(), ["endless.c: clang was stopped after 2 s"]);
    assert_eq!(run.lines("fine.c:1:fine", Definition), ["fine.c:1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_unit_that_fills_memory_is_stopped() {
    let huge = ENDLESS.replace("#define A\n", "#define A 1,\n").replace("\nL ", "\nint all[] = { L ");
    let Some(mut project) = Project::new(&[("huge.c", &huge), ("fine.c", "int fine;\n")]) else { return };
    project.limits.memory_bytes = 400 << 20;
    let run = project.run();
    assert_eq!(run.failures(), ["huge.c: clang was stopped at 400 MiB of memory"]);
    assert_eq!(run.lines("fine.c:1:fine", Definition), ["fine.c:1"]);
}

#[test]
fn flags_load_nothing_and_write_nothing() {
    let files = [("a.c", "int a = FORCED;\n"), ("all.h", "#define FORCED 1\n"), ("all.h.pch", "not a PCH")];
    let Some(project) = Project::new(&files) else { return };
    let command = "cc -fplugin=absent.so -Xclang -load -Xclang absent.so --config=absent.cfg -o a.o -MD -MF a.d \
        -Wp,-MD,b.d -MJ a.json -Xclang -dependency-file -Xclang c.d --serialize-diagnostics a.dia -ftime-trace \
        -fmodules -fmodules-cache-path=cache -save-temps -include all.h -include-pch absent.pch -c a.c";
    project.set_database(json!([{"directory": ".", "file": "a.c", "command": command}]));
    assert_eq!(project.run().failures(), [""; 0]);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), files.len() + 1);
}

#[test]
fn a_missing_libclang_says_what_to_install() {
    let mut project = Project::with(&[("a.c", "")]);
    project.hides_libclang = true;
    assert!(matches!(project.try_run(), Err(Error::NoLibclang(message)) if message.contains("libclang-19-dev")));
}

#[test]
fn a_malformed_database_is_refused() {
    let project = Project::with(&[("a.c", "")]);
    for database in ["", "{}", r#"[{"file": "a.c"}]"#, r#"[{"directory": ".", "file": "a.c"}]"#] {
        project.write("compile_commands.json", database);
        assert!(matches!(project.try_run(), Err(Error::Database { .. })), "{database}");
    }
}
