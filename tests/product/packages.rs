//! What is shipped beside the binary.

use std::fs;

use crate::harness::Scratch;

#[test]
fn every_command_has_a_manual_page_and_completions() {
    let p = Scratch::new();
    p.run(&["manual", "man"]).ok();
    let help = p.run(&["--help"]).ok().out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"serve"));
    let completions = p.run(&["completions", "fish"]).ok().out;
    for command in commands.into_iter().filter(|command| !["", "help"].contains(command)) {
        let page = fs::read_to_string(p.tree.join(format!("man/symtrail-{command}.1"))).unwrap();
        assert!(
            page.contains(r"\-\-index") && completions.contains(&format!("using_subcommand {command}")),
            "{command}"
        );
    }
    assert!(!p.tree.join("man/symtrail-clang-worker.1").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_debian_package_holds_a_binary_that_works_and_all_that_goes_with_it() {
    use std::process::Command;

    use crate::harness::{BINARY, Ran, files_below, skip};
    if ["dpkg-shlibdeps", "python3"].iter().any(|tool| Command::new(tool).arg("--version").output().is_err()) {
        return skip("dpkg-dev and Python 3");
    }
    let p = Scratch::new();
    let mut script = Command::new("python3");
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/package.py")).env("DPKG_DEB_COMPRESSOR_TYPE", "none");
    let package = Ran::of(script.args(["deb", "--binary", BINARY, "--output"]).arg(&p.root)).ok().out;
    assert!(
        Ran::of(p.program("dpkg-deb").args(["--field", package.trim(), "Depends"]))
            .ok()
            .out
            .contains("universal-ctags")
    );
    Ran::of(p.program("dpkg-deb").args(["--extract", package.trim(), "."])).ok();
    let files = files_below(&p.tree);
    for expected in [
        "share/man/man1/symtrail.1.gz",
        "share/man/man1/symtrail-grep.1.gz",
        "share/bash-completion/completions/symtrail",
        "share/zsh/vendor-completions/_symtrail",
        "share/fish/vendor_completions.d/symtrail.fish",
        "share/doc/symtrail/docs/queries.md",
        "share/doc/symtrail/copyright",
        "lib/systemd/system/symtrail.service",
        "lib/systemd/system/symtrail-mirror.timer",
        "lib/systemd/system/symtrail-node@.service",
        "libexec/symtrail-mirror",
    ] {
        assert!(files.contains(&p.tree.join("usr").join(expected)), "no {expected} in {files:?}");
    }
    let notices = fs::read_to_string(p.tree.join("usr/share/doc/symtrail/THIRD-PARTY-LICENSES")).unwrap();
    assert!(notices.contains("memchr") && notices.contains("Permission is hereby granted"));
    p.write("../q/a.c", "needle\n");
    Ran::of(p.program(p.tree.join("usr/bin/symtrail").to_str().unwrap()).args(["index", "../q"])).ok();
    assert_eq!(p.search("needle"), ["a.c:1"]);
}

#[test]
fn systemd_accepts_the_units() {
    use crate::harness::{BINARY, Ran, files_below, installed};
    let (Some(_), p) = (installed("systemd-analyze"), Scratch::new()) else { return };
    let contrib = concat!(env!("CARGO_MANIFEST_DIR"), "/contrib");
    let mut units = Vec::new();
    for file in files_below(contrib.as_ref())
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "service" || it == "timer"))
    {
        let text =
            fs::read_to_string(file).unwrap().replace("/usr/local/bin", contrib).replace("/usr/bin/symtrail", BINARY);
        units.push(format!("./{}", file.file_name().unwrap().to_str().unwrap().replace('@', "@east")));
        p.write(units.last().unwrap(), text);
    }
    let said = Ran::of(p.program("systemd-analyze").args(["verify", "--man=no"]).args(&units)).ok().err;
    assert!(units.len() == 5 && !said.contains("symtrail"), "{units:?}: {said}");
}
