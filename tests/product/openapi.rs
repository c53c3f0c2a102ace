//! `/api/openapi.json`, held against the server by schemathesis.

use crate::access::{ACCESS, serve_configured};
use crate::harness::{Ran, Scratch, tool};

#[test]
fn every_reply_fits_the_description() {
    let Some(schemathesis) = tool("schemathesis") else { return };
    let p = Scratch::repository();
    // The description's examples must find something, or only errors would be checked.
    let main = format!("int getOp(void);\nint main(void) {{ return getOp() + main(); }} // {}\n", "x".repeat(3000));
    p.commit_files("Start", &[("main.c", &main), ("main.td", "class Base { int size = 1; }\ndef main : Base;\n")]);
    p.write("../config.toml", format!("{ACCESS}[projects.app]\npath = \"p\"\n"));
    let server = serve_configured(&p, &["--base-path", "/source"]);
    let mut command = p.program(schemathesis.to_str().unwrap());
    command.current_dir(&p.root).args(["run", &format!("{}api/openapi.json", server.url)]);
    command.args(["--header", "Authorization: Bearer test", "--seed", "1", "--max-examples", "5"]);
    // No schema can say which strings are queries. A blank parameter, as a form sends it, counts as absent.
    command.args(["--checks", "all", "--exclude-checks", "positive_data_acceptance,negative_data_rejection"]);
    let ran = Ran::of(command.args([
        "--phases",
        "examples,coverage,fuzzing",
        "--suppress-health-check",
        "all",
        "--no-color",
    ]));
    assert_eq!(ran.status, Some(0), "{}{}", ran.out, ran.err);
}
