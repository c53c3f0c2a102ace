//! Neovim, set up as the manual says.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::harness::{BINARY, Ran, Scratch, tool};

fn set_up_from_manual() -> String {
    let mut events = Parser::new(include_str!("../../docs/editors.md"));
    events.find(|event| *event == Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced("lua".into()))));
    events.map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None }).collect()
}

#[test]
fn its_keys_navigate_a_fresh_clone() {
    let Some(neovim) = tool("nvim") else { return };
    let p = Scratch::repository();
    p.write_all(&[
        ("pot.h", "/// Heats the water.\nint boil(void);\n"),
        ("pot.c", "#include \"pot.h\"\nint boil(void) { return 1; }\n"),
        ("my cook.c", "#include \"pot.h\"\nint cook(void) { /* 🍵 */ return boil(); }\n"),
        ("../init.lua", &set_up_from_manual()),
    ]);
    let folders = std::env::var_os("PATH").unwrap();
    let path = [Path::new(BINARY).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&folders));
    let mut command = p.program(neovim.to_str().unwrap());
    command.env("PATH", std::env::join_paths(path).unwrap()).args([
        "--headless",
        "-n",
        "-i",
        "NONE",
        "-u",
        "../init.lua",
    ]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/neovim.lua");
    let ran = Ran::of(command.args(["-l", script])).ok();
    let expected = "definition pot.c:2\nhover true\nreferences 3\nunsaved my cook.c:2\ngrep my cook.c:2\n";
    assert_eq!(ran.out, expected, "{ran:?}");
}
