//! What a second run parses, and that its facts are whole.

use std::ops::ControlFlow;

use serde_json::json;
use symtrail_precise::Role::{Definition, Reference};
use symtrail_precise::clang::Error;

use crate::project::Project;

const HEADER: &str = "#pragma once\nextern int value;\ninline int get() { return value; }\n";
const USER: &str = "#include \"shared.h\"\n";

fn two_users_and_a_bystander() -> Option<Project> {
    Project::new(&[("a.cpp", USER), ("b.cpp", USER), ("other.cpp", "int other;\n"), ("shared.h", HEADER)])
}

#[test]
fn with_nothing_changed_libclang_is_not_needed() {
    let Some(mut project) = two_users_and_a_bystander() else { return };
    project.threads = 2;
    let first = project.run();
    project.hides_libclang = true;
    let second = project.run();
    assert_eq!((first.summary.parsed, second.summary.parsed, second.summary.sources().count()), (3, 0, 3));
    assert_eq!(first.summary.fingerprint, second.summary.fingerprint);
    assert_eq!(first.files, second.files);
}

#[test]
fn only_units_whose_inputs_changed_are_parsed() {
    let Some(project) = two_users_and_a_bystander() else { return };
    let first = project.run();
    let stored = project.store.0.lock().unwrap().len();
    project.write("a.cpp", format!("{USER}int added;\n"));
    let second = project.run();
    assert_eq!(second.summary.parsed, 1);
    assert_ne!(first.summary.fingerprint, second.summary.fingerprint);

    project.write("shared.h", format!("\n{HEADER}"));
    let third = project.run();
    assert_eq!(third.summary.parsed, 2);
    assert_eq!(third.lines("shared.h:3:value", Reference), ["shared.h:4"]);
    assert!(project.store.0.lock().unwrap().len() <= stored + 1, "old chunks are dropped");
}

#[test]
fn a_header_in_a_preamble_is_an_input_of_each_unit() {
    let files = [("a.c", USER), ("b.c", USER), ("c.c", USER), ("d.c", USER), ("shared.h", HEADER)];
    let Some(project) = Project::new(&files) else { return };
    project.run();
    project.set_units(&["c.c"]);
    let run = project.run();
    assert_eq!((run.summary.parsed, run.lines("shared.h:2:value", Reference).len()), (0, 1));
    project.write("shared.h", "int replaced;\n");
    assert_eq!(project.run().lines("shared.h:1:replaced", Definition), ["shared.h:1"]);
}

#[test]
fn a_header_keeps_its_facts_when_their_supplier_changes_or_goes() {
    let changes: [fn(&Project); 2] = [|it| it.write("a.cpp", "int alone;\n"), |it| it.set_units(&["b.cpp"])];
    for (change, parsed) in changes.into_iter().zip([2, 1]) {
        let Some(project) = two_users_and_a_bystander() else { return };
        project.run();
        change(&project);
        let run = project.run();
        assert_eq!(run.summary.parsed, parsed, "the unit that had skipped the body is parsed again");
        assert_eq!(run.lines("shared.h:2:value", Reference), ["shared.h:3"]);
    }
}

#[test]
fn an_interrupted_run_resumes() {
    let Some(project) = Project::new(&[("a.c", "int a;\n"), ("b.c", crate::bad_input::ENDLESS)]) else { return };
    let stopped = project.run_watched(&mut |progress| match progress.done {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(matches!(stopped, Err(Error::Interrupted)));
    project.write("b.c", "int b;\n");
    let run = project.run();
    assert_eq!((run.summary.parsed, run.files.len()), (1, 2));
}

#[test]
fn a_missing_header_is_noticed_when_it_appears() {
    let Some(project) = Project::new(&[("a.c", "#include \"made.h\"\n")]) else { return };
    assert_eq!(project.run().failures(), ["a.c: a.c:1:10: 'made.h' file not found"]);
    assert_eq!(project.run().summary.parsed, 0);
    project.write("build/made.h", "int made;\n");
    assert_eq!(project.run().failures(), [""; 0]);
}

#[test]
fn a_file_that_a_flag_includes_is_noticed_when_it_appears() {
    for (flag, path) in [("-include", "cfg.h"), ("-imacros", "cfg.h"), ("-include", "inc/cfg.h")] {
        let Some(project) = Project::new(&[("a.c", "int a = SIZE;\n"), ("inc/other.h", "")]) else { return };
        project.set_database(json!([{"directory": ".", "file": "a.c", "arguments": ["cc", "-Iinc", flag, "cfg.h"]}]));
        assert_eq!((project.run().failures().len(), project.run().summary.parsed), (1, 0));
        project.write(path, "#define SIZE 1\n");
        assert_eq!(project.run().failures(), [""; 0], "{flag} {path}");
    }
}

#[test]
fn a_header_that_shadows_another_is_noticed() {
    let units = ["a.c", "b.c", "c.c", "d.c", "e.c"];
    // One unit has no preamble, and five share one.
    for (count, shadow) in [(1, "inc0/h.h"), (5, "inc0/h.h"), (5, "inc0/sub/deep.h"), (1, "h.h")] {
        let headers = [
            ("inc/h.h", "#pragma once\n#include <sub/deep.h>\n"),
            ("inc/sub/deep.h", "#pragma once\n"),
            ("inc0/other.h", ""),
            ("inc2/other.h", ""),
        ];
        let Some(project) = Project::new(&headers) else { return };
        units.iter().for_each(|unit| project.write(unit, "#include \"h.h\"\n"));
        let entry = |unit| json!({"directory": ".", "file": unit, "command": "cc -Iinc0 -Iinc -Iinc2"});
        project.set_database(units[..count].iter().map(entry).collect());
        project.run();
        project.write("inc0/unrelated.h", "");
        project.write("inc2/h.h", "");
        assert_eq!(project.run().summary.parsed, 0);
        project.write(shadow, "#pragma once\nint nearer;\n");
        let run = project.run();
        assert_eq!((run.summary.parsed, run.file(shadow).occurrences.len()), (count, 1), "{shadow}");
    }
}

#[test]
fn a_file_that_a_condition_asks_for_is_noticed_when_it_comes_or_goes() {
    let text = "#if __has_include ( <opt.h> )\nint with;\n#else\nint without;\n#endif\n";
    let Some(project) = Project::new(&[("a.c", text), ("build/other.h", "")]) else { return };
    assert_eq!((project.run().summary.parsed, project.run().summary.parsed), (1, 0));
    project.write("build/opt.h", "");
    assert_eq!(project.run().lines("a.c:2:with", Definition), ["a.c:2"]);
    std::fs::remove_file(project.path("build/opt.h")).unwrap();
    assert_eq!(project.run().lines("a.c:4:without", Definition), ["a.c:4"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_unit_whose_worker_was_killed_is_tried_again() {
    let Some(mut project) = Project::new(&[("a.c", crate::bad_input::ENDLESS)]) else { return };
    project.kills_workers = true;
    for _ in 0..2 {
        let run = project.run();
        assert_eq!(run.summary.parsed, 1);
        assert_eq!(run.failures(), ["a.c: clang was killed (signal: 9 (SIGKILL))"]);
    }
}

#[test]
fn anything_that_the_store_damages_is_made_again() {
    let Some(project) = two_users_and_a_bystander() else { return };
    let expected = project.run().files;
    let whole = project.store.0.lock().unwrap().clone();
    for key in whole.keys() {
        let mut damaged = whole.clone();
        damaged.get_mut(key).unwrap().pop();
        *project.store.0.lock().unwrap() = damaged;
        let run = project.try_run().unwrap_or_else(|_| project.run());
        assert_eq!(run.files, expected);
    }
}
