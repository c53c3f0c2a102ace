//! `rg` beside the real ripgrep.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::harness::{BINARY, Ran, Scratch, eventually, tool};

/// With only git and the folder `bin` on the `PATH`.
fn ours(p: &Scratch) -> Command {
    let bin = p.root.join("bin");
    if fs::create_dir(&bin).is_ok() {
        let git = Ran::of(Command::new("sh").args(["-c", "command -v git"])).ok().out;
        symlink(git.trim(), bin.join("git")).unwrap();
    }
    let mut command = p.program(BINARY);
    command.arg("rg").env("PATH", bin).env_remove("RIPGREP_CONFIG_PATH");
    command
}

fn write_script(path: PathBuf, text: &str) {
    // A child that another test forks while we hold the file open would make it too busy to run.
    Ran::of(Command::new("sh").args(["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\""]).arg(&path).arg(text)).ok();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn awkward_tree() -> Scratch {
    let p = Scratch::repository();
    let filler = "filler line\n".repeat(7000);
    let wide: Vec<u8> = "\u{feff}wide pot\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    p.write_all(&[
        ("src/a.c", "int pot;\nint Pot2(void) {\n  return pot + pot;\n}\n\n\n// no kettle\nint lid;"),
        ("src/crlf.py", "# crème pot\r\npot = 1\r\nlid = 2\r\n"),
        ("src/cr.txt", &format!("pot\r{}lid\r", filler.replace('\n', "\r"))),
        ("src/deep/with space.rs", "fn pot() {}\n"),
        ("src/.ignore", "deep/skipped.c\n!*.log\n"),
        ("src/deep/skipped.c", "pot\n"),
        ("src/kept.log", "pot\n"),
        ("src-b/c.c", "\u{feff}pot lid\n"),
        ("inner-cr.c", "bare\rkettle\rmore\n"),
        ("tracked.o", "pot\n"),
        (".hidden/a.c", "pot\n"),
        (".rgignore", "notes\n"),
        ("notes/a.txt", "pot\n"),
        ("late.bin", &format!("pot\n{}\0pot\n", filler.repeat(4))),
        ("early.bin", "pot\0\n"),
        ("short.bin", "x\n\0\n"),
        ("stray.c", "pot\n\0\n"),
    ]);
    p.write("latin.txt", b"caf\xe9 pot\n");
    p.write("wide.txt", wide);
    symlink("src/deep", p.tree.join("link")).unwrap();
    p.git(&["add", "--all"]);
    p.write_all(&[(".gitignore", "/build\n*.log\n*.o\n"), ("build/a.c", "pot\n"), ("run.log", "pot\n")]);
    p.run(&["index", "."]).ok();
    p
}

/// The exit status and the output, without the figures that differ from run to run.
fn outcome(command: &mut Command, args: &[&str]) -> (Option<i32>, Vec<String>) {
    let output = command.args(args).output().unwrap();
    let shown = |line: &[u8]| match serde_json::from_slice::<Value>(line) {
        Ok(event) if event["data"]["stats"].is_object() => {
            format!("{} {} {}", event["type"], event["data"]["path"], event["data"]["stats"]["matches"])
        }
        _ => format!("{} {}", line[..line.len().min(200)].escape_ascii(), crc32fast::hash(line)),
    };
    let mut lines = Vec::from_iter(output.stdout.split_inclusive(|byte| b"\n\0".contains(byte)).map(shown));
    if !args.iter().any(|it| it.starts_with("--sort")) {
        lines.sort();
    }
    (output.status.code(), lines)
}

#[test]
fn any_flags_give_what_ripgrep_gives_with_no_help_from_it() {
    const FLAGS: &str = "-i -S -s -w -x -F -U -v -m1 -n -N -H -I -l -c -o -q -b -p -0 -a -L -. -d1 -d2 -A1 -B2 -C1 -M9 -rX \
        -g*.c -g!src -g*.log -g!.git -tc -Tpy --iglob=*.C --count-matches --files-without-match --json --no-json --vimgrep \
        --column --no-column --heading --no-heading --color=always --colors=match:fg:blue --crlf --binary --trim --passthru \
        --include-zero --max-columns-preview --context-separator=== --no-context-separator --field-match-separator=\\t \
        --path-separator=| --max-filesize=1K --no-ignore-dot --no-ignore-parent --no-require-git --no-unicode \
        --multiline-dotall --stop-on-nonmatch -Elatin1 --engine=auto --no-messages --sort=path --sortr=path --sort=path";
    const PATTERNS: [&str; 12] = [
        "pot",
        "Pot",
        "pot.*lid",
        r"1\s$",
        r"\bx",
        r"(?-u:\xE9)",
        "crème",
        "^wide",
        r"lid\r",
        "absent",
        "^pot|kettle$",
        "bare",
    ];
    const PLACES: [(&str, &[&str]); 8] = [
        (".", &[]),
        (".", &[]),
        ("src", &[]),
        (".", &["./src/", "src-b"]),
        ("src/deep", &["../.."]),
        (".", &["build", "run.log", "missing"]),
        (".", &["early.bin"]),
        (".", &["link"]),
    ];
    let Some(ripgrep) = tool("rg") else { return };
    let (p, flags, mut random) = (awkward_tree(), Vec::from_iter(FLAGS.split(' ')), fastrand::Rng::with_seed(1));
    for _ in 0..400 {
        let (folder, paths) = random.choice(PLACES).unwrap();
        let mut args = Vec::from_iter((0..random.usize(..5)).map(|_| *random.choice(&flags).unwrap()));
        args.push(random.choice(PATTERNS).unwrap());
        args.extend(paths);
        // Without an order, which file is first decides where some marks go, and whether an error is met.
        if args.iter().any(|it| ["-q", "-0", "--json"].contains(it)) {
            args.insert(0, "--sort=path");
        }
        let mut real = p.program(ripgrep.to_str().unwrap());
        let expected = outcome(real.env_remove("RIPGREP_CONFIG_PATH").current_dir(p.tree.join(folder)), &args);
        let found = outcome(ours(&p).current_dir(p.tree.join(folder)), &args);
        let first_difference = found.1.iter().zip(&expected.1).find(|(ours, theirs)| ours != theirs);
        let sizes = [&found, &expected].map(|(status, lines)| (status, lines.len()));
        assert!(found == expected, "in {folder}: {args:?}: {sizes:?}, {first_difference:?}");
    }
}

#[test]
fn a_big_tree_keeps_up_with_files_that_the_index_does_not_hold() {
    let p = Scratch::repository();
    (0..1100).for_each(|number| p.write(format!("many/{number}.c"), "int pan;\n"));
    p.write_all(&[(".gitignore", "*.log\n"), ("a.log", "pot\n")]);
    let found = || Ran::of(ours(&p).args(["-l", "--sort=path", "-g*.log", "pot"])).out;
    assert_eq!(found(), "a.log\n");
    fs::rename(p.tree.join("a.log"), p.tree.join("many/b.log")).unwrap();
    assert_eq!(found(), "many/b.log\n");
    fs::rename(p.tree.join("many/b.log"), p.tree.join("a.log")).unwrap();
    assert_eq!(found(), "a.log\n");
}

#[test]
fn the_config_file_counts_unless_it_is_turned_off() {
    let p = Scratch::indexed(&[("a.c", "Pot\n")]);
    p.write("../config", "# A comment\r\n--smart-case\r\n\r\n  --column\n");
    let run = |args: &[&str]| Ran::of(ours(&p).env("RIPGREP_CONFIG_PATH", p.root.join("config")).args(args));
    assert_eq!(run(&["pot"]).ok().out, "a.c:1:1:Pot\n");
    assert_eq!([run(&["-s", "pot"]).status, run(&["--no-config", "pot"]).status], [Some(1); 2]);
}

#[test]
fn what_an_index_cannot_answer_goes_to_ripgrep_and_never_in_a_circle() {
    let p = Scratch::indexed(&[("a.c", "pot\n")]);
    let questions = [&["-P", "pot"][..], &["-uu", "pot"], &["-z", "pot"], &["pot", "-"], &["pot", "/usr"]];
    for args in questions {
        Ran::of(ours(&p).args(args)).fails_with("there is none on the PATH");
    }

    let folders = ["link", "wrapper", "real"].map(|name| p.root.join(name));
    folders.iter().for_each(|folder| fs::create_dir(folder).unwrap());
    symlink(BINARY, folders[0].join("rg")).unwrap();
    write_script(folders[1].join("rg"), &format!("'{BINARY}' rg \"$@\""));
    let by_name = |args: &[&str]| {
        let mut command = p.program(folders[0].join("rg").to_str().unwrap());
        Ran::of(command.env("PATH", std::env::join_paths(&folders).unwrap()).args(args))
    };
    by_name(questions[0]).fails_with("there is none on the PATH");
    write_script(folders[2].join("rg"), "echo real \"$@\"; exit 7");
    for args in questions {
        let ran = by_name(args);
        assert_eq!((ran.status, ran.out), (Some(7), format!("real {}\n", args.join(" "))));
    }
    for args in [["-f", "/dev/stdin", "."], ["-tzig", "pot", "--"]] {
        assert_eq!(by_name(&args).status, Some(7), "{args:?}");
    }
    assert_eq!(by_name(&["--json", "--no-json", "--", "pot"]).ok().out, "a.c:pot\n");
}

#[test]
#[cfg(target_os = "linux")]
fn ripgrep_answers_until_a_work_tree_has_been_indexed_in_the_background() {
    let p = Scratch::repository();
    p.write("a.c", "pot\n");
    let answer = || Ran::of(ours(&p).env_remove("SYMTRAIL_DAEMON").arg("pot")).ok().out;
    drop(ours(&p));
    write_script(p.root.join("bin/rg"), "echo real");
    assert_eq!(answer(), "real\n");
    eventually(answer, "a.c:pot\n");
}
