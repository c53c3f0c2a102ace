//! A long list of references starts before it is finished, and its pages join into the whole.

use serde_json::json;

use crate::harness::Scratch;
use crate::mcp_session::{Piped, Session};

/// Each of 400 files calls `Pot::boil` twice, and another `boil` once. Some are tests, and some calls are in doubt.
fn many_callers() -> Scratch {
    let p = Scratch::new();
    p.write("pot.h", "struct Pot { void boil(); };\nstruct Kettle { void boil(); };\n");
    p.write("z.cpp", "#include \"pot.h\"\nvoid Pot::boil() {}\n");
    for number in 0..400 {
        let (folder, doubt) = (["lib", "a/test"][number % 2], if number % 7 == 0 { "unknown().boil();" } else { "" });
        let body = "  pot.boil(); // once for the pot\n  kettle.boil();\n  pot.boil(); // and once more for luck";
        let text = format!("#include \"pot.h\"\nvoid cook{number}(Pot pot, Kettle kettle) {{\n{body}\n{doubt}}}\n");
        p.write(format!("{folder}/{number}.cpp"), text);
    }
    p.run(&["index", "."]).ok();
    p
}

/// The `PATH:LINE` of each row in what an agent is given.
fn places(rows: &str) -> Vec<String> {
    let mut path = "";
    let place = |row| match str::split_once(row, ':') {
        Some((line, _)) => Some(format!("{}:{line}", path.rsplit("p/").next().unwrap())),
        None => {
            path = row;
            None
        }
    };
    rows.lines().filter_map(place).collect()
}

#[test]
fn an_agents_pages_join_into_the_commands_answer() {
    let p = many_callers();
    let agent = &mut Piped::start(&p, ".", &[]);
    for (tool, target) in [("refs", "Pot::boil"), ("callers", "pot.h:1:boil"), ("refs", "boil")] {
        let arguments = json!({ "target": target, "max_bytes": 4000 });
        assert!(agent.call(tool, arguments.clone()).contains(": at least "), "{target}");
        assert_eq!(places(&agent.whole(tool, arguments)), p.places(&[tool, target]), "{target}");
    }
}

#[test]
fn what_is_remembered_does_not_outlive_an_edit() {
    let p = many_callers();
    let (agent, arguments) = (&mut Piped::start(&p, ".", &[]), json!({ "target": "Pot::boil" }));
    let before = places(&agent.whole("callers", arguments.clone()));
    p.write("lib/0.cpp", "#include \"pot.h\"\nvoid cook(Kettle pot) { pot.boil(); }\n");
    let after = places(&agent.whole("callers", arguments));
    assert_eq!((before.len() - after.len(), after), (3, p.places(&["callers", "Pot::boil"])));
}

#[test]
fn the_site_says_that_a_first_page_is_one() {
    let p = many_callers();
    let server = p.serve(&[]).settled();
    let first = server.get("/refs?target=Pot::boil");
    first.has("The first ").has("Show all results").has("pot.h");
    assert!(!first.body.contains("Complete"));
    server.get("/refs?target=Pot::boil&all=true").has("860 results, 58 by name only");
}
