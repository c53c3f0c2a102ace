//! Config files as editors and web pages leave them.

use crate::harness::Scratch;

fn scratch(config: &str) -> Scratch {
    let p = Scratch::new();
    p.write_all(&[("a.c", "needle\n"), ("secret/b.c", "needle\n"), ("../config.toml", config)]);
    p
}

#[test]
fn any_space_between_values_is_a_space() {
    let clean = "  [projects.p] # note\n  path = \"p\" \nexclude = [ 'secret/', \"a b\" ]\n";
    for space in ["\u{a0}", "\u{202f}", "\u{3000}", "\u{200b} ", " \u{feff}"] {
        let p = scratch(&clean.replace(' ', space).replace(&format!("a{space}b"), "a b"));
        p.run(&["index", "--config", "../config.toml"]).ok();
        assert_eq!(p.search("needle"), ["a.c:1"], "{space:?}");
    }
}

#[test]
fn a_character_that_would_change_a_value_is_named() {
    for (line, message) in [
        ("exclude = 'secret/\u{a0}'", "line 3: 'secret/\u{a0}' has a no-break space (U+00A0)"),
        ("readers = ['\u{200b}ana']", "an invisible character (U+200B)"),
        ("exclude = “secret/”", "a typographic quotation mark"),
        ("compile–commands = 'x'", "a typographic dash"),
        ("exclude = ['a'， 'b']", "write , in its place"),
    ] {
        scratch(&format!("[projects.p]\npath = 'p'\n{line}\n"))
            .run(&["index", "--config", "../config.toml"])
            .fails_with(message);
    }
}

#[test]
fn a_folder_may_have_a_no_break_space_in_its_name() {
    let p = scratch("[projects.p]\npath\u{a0}=\u{a0}'my\u{a0}tree'\u{a0}\n");
    p.write("../my\u{a0}tree/c.c", "needle\n");
    p.run(&["index", "--config", "../config.toml"]).ok();
    assert_eq!(p.search("needle"), ["c.c:1"]);
}
