use std::io::Read;
use std::process::Stdio;

use crate::harness::{BINARY, Ran, Scratch};

#[test]
fn flags_print_what_ripgrep_prints() {
    let p = Scratch::indexed(&[("a.c", "one\ntwo one one\nthree\nfour\nfive\nOne\n"), ("lib/b.py", "-x done\n")]);
    for (args, expected) in [
        (&["one"][..], "a.c:1:one\na.c:2:two one one\nlib/b.py:1:-x done\n"),
        (&["-wi", "-c", "one"], "a.c:3\n"),
        (&["-v", "o", "a.c"], "a.c:3:three\na.c:5:five\na.c:6:One\n"),
        (&["-vc", "o"], "a.c:3\n"),
        (&["-v", "-m1", "-A1", "o"], "a.c:3:three\na.c-4-four\n"),
        (&["-x", "one"], "a.c:1:one\n"),
        (&["-q", "one"], ""),
        (&["-0l", "one"], "a.c\0lib/b.py\0"),
        (&["--column", "--no-heading", "-H", "--hidden", " one"], "a.c:2:4:two one one\n"),
        (&["--heading", "-N", "^one|done"], "a.c\none\n\nlib/b.py\n-x done\n"),
        (&["-IN", "five"], "five\n"),
        (&["--count-matches", "one", "a.c"], "a.c:3\n"),
        (&["--files-without-match", "five"], "lib/b.py\n"),
        (&["--files", "-g", "*.c"], "a.c\n"),
        (&["-F", "-f", "lib/b.py"], "lib/b.py:1:-x done\n"),
        (&["-S", "One"], "a.c:6:One\n"),
        (&["-i", "-s", "-c", "One"], "a.c:1\n"),
        (&["-l", "one"], "a.c\nlib/b.py\n"),
        (&["-o", "-w", "o.e"], "a.c:1:one\na.c:2:one\na.c:2:one\n"),
        (&["--vimgrep", " one"], "a.c:2:4:two one one\na.c:2:8:two one one\n"),
        (&["-m1", "one", "a.c"], "a.c:1:one\n"),
        (&["-F", "-e", "-x", "-e", "f.ve"], "lib/b.py:1:-x done\n"),
        (&["--", "-x", "lib"], "lib/b.py:1:-x done\n"),
        (&["-e", "one", "p/lib"], "lib/b.py:1:-x done\n"),
        (&["-t", "py", "one"], "lib/b.py:1:-x done\n"),
        (&["-l", "-g", "*.py", "-g", "*.c", "-g", "!lib", "one"], "a.c\n"),
        (&["-U", r"one\n\w+"], "a.c:1:one\na.c:2:two one one\na.c:3:three\n"),
        (&["-U", r"three\n"], "a.c:3:three\n"),
        (&["-cU", "one", "a.c"], "a.c:2\n"),
        (&["-co", "one", "a.c"], "a.c:3\n"),
        (&["-l", "-g", "!lib", "one", "lib"], "lib/b.py\n"),
        (&["-l", "-g", "*.c", "-t", "py", "one"], "a.c\n"),
        (&["-c", "^"], "a.c:6\nlib/b.py:1\n"),
        (&["-A1", "^one|One|done"], "a.c:1:one\na.c-2-two one one\n--\na.c:6:One\n--\nlib/b.py:1:-x done\n"),
        (&["-C1", "-B2", "four"], "a.c-2-two one one\na.c-3-three\na.c:4:four\na.c-5-five\n"),
    ] {
        assert_eq!(p.run(&[&["grep"], args].concat()).ok().out, expected, "{args:?}");
    }
    p.run(&["grep", r"a\nb"]).fails_with("add -U");
    p.run(&["grep", "one", "absent"]).fails_with("has no absent");
    p.run(&["grep", "-g", "[", "one"]).fails_with("bad glob");
}

#[test]
fn paths_open_from_the_working_directory() {
    let p = Scratch::indexed(&[("a/x.c", "needle\n"), ("b/y.c", "needle\n")]);
    assert_eq!(p.run_in("a", &["grep", "-l", "needle"]).out, "x.c\n../b/y.c\n");
    assert_eq!(p.run_in("..", &["grep", "-l", "needle", "p/b"]).out, "p/b/y.c\n");
}

#[cfg(unix)]
#[test]
fn control_characters_are_spelled_out() {
    let p = Scratch::indexed(&[("e\x1b[2J\n.c", "needle \x1b]0;x\x07 \u{9b}1m \u{202e}\t.\n")]);
    assert_eq!(p.run(&["grep", "needle"]).out, "e\\x1b[2J\\x0a.c:1:needle \\x1b]0;x\\x07 \\x9b1m \\u{202e}\t.\n");
    let json = p.run(&["--json", "search", "needle"]).out;
    assert!(json.trim_end().bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{json}");
    assert_eq!(p.rows(&["search", "needle"])[0]["text"], "needle \x1b]0;x\x07 \u{9b}1m \u{202e}\t.");
    assert!(!p.run(&["search", "/\x1b(/"]).err.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_a_normal_end() {
    let p = Scratch::indexed(&[("a.txt", &"needle\n".repeat(100_000))]);
    for format in [&["grep"][..], &["--json", "search"]] {
        let mut child =
            p.program(BINARY).args(format).arg("needle").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn context_runs_across_the_blocks_of_a_big_file() {
    let line = |number: usize| format!("{number:06} {}", if number.is_multiple_of(1000) { "tea" } else { "pot" });
    let text: String = (1..=9000).map(|number| line(number) + "\n").collect();
    let p = Scratch::indexed(&[("a.txt", &text), ("b.txt", "pot\n")]);
    let shown: Vec<String> = p.run(&["grep", "-B700", "-A100", "tea"]).ok().out.lines().map(str::to_owned).collect();
    let row = |number: usize| {
        let mark = if number.is_multiple_of(1000) { ':' } else { '-' };
        format!("a.txt{mark}{number}{mark}{}", line(number))
    };
    let groups = (1..=9).map(|at| Vec::from_iter((at * 1000 - 700..=9000.min(at * 1000 + 100)).map(row)));
    assert_eq!(shown, Vec::from_iter(groups).join(&"--".to_owned()));
}

#[test]
fn piped_input_is_said_to_be_unread_unless_it_holds_the_patterns() {
    let p = Scratch::indexed(&[("a.c", "one\ntwo\n")]);
    p.write("../input", "\u{feff}two\r\n");
    let piped = |args: &[&str]| {
        let input = std::fs::File::open(p.root.join("input")).unwrap();
        Ran::of(p.program(BINARY).args(args).stdin(input)).ok()
    };
    let ran = piped(&["grep", "one"]);
    assert!(ran.out == "a.c:1:one\n" && ran.err.contains("standard input is not searched"), "{ran:?}");
    let ran = piped(&["grep", "-f", "-"]);
    assert_eq!((&*ran.out, &*ran.err), ("a.c:2:two\n", ""));
}
