//! Whatever makes git ignore a file keeps it out of the index, and rules that cannot be read open nothing.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::harness::{BINARY, Ran, Scratch, eventually};

type Environment<'a> = &'a [(&'a str, &'a str)];

/// Every file that holds `needle`, by symtrail and then by git.
fn listed(p: &Scratch, folder: &str, environment: Environment) -> [BTreeSet<String>; 2] {
    let run = |program: &str, args: &[&str]| {
        Ran::of(p.program(program).current_dir(p.tree.join(folder)).envs(environment.iter().copied()).args(args))
    };
    let ours = run(BINARY, &["grep", "-l", "needle"]);
    assert!(ours.status == Some(ours.out.is_empty().into()), "{ours:?}");
    let of_git = run("git", &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).ok().out;
    let has_needle = |path: &&str| std::fs::read(p.tree.join(folder).join(path)).is_ok_and(|text| text == b"needle");
    [ours.out.lines().map(str::to_owned).collect(), of_git.split('\0').filter(has_needle).map(str::to_owned).collect()]
}

#[track_caller]
fn assert_lists(p: &Scratch, folder: &str, environment: Environment, expected: &[&str]) {
    let expected: BTreeSet<String> = expected.iter().map(|path| path.to_string()).collect();
    assert_eq!(listed(p, folder, environment), [expected.clone(), expected]);
}

/// A repository with `a.c` committed and `key.env` untracked. `~/on` is a config file that would ignore that.
fn with_secret() -> Scratch {
    let p = Scratch::repository();
    p.commit_files("Start", &[("a.c", "needle")]);
    p.write_all(&[("key.env", "needle"), ("../mine", "*.env\n"), ("../on", "[core]\n\texcludesFile = ~/mine\n")]);
    p
}

#[test]
fn conditional_includes_count_as_in_git() {
    let p = with_secret();
    p.write("../remotes", "[remote \"origin\"]\n\turl = https://example.invalid/team/p.git\n");
    p.git(&["config", "include.path", "../../remotes"]);
    for (section, applies) in [
        ("include", true),
        (r#"includeIf "hasconfig:remote.*.url:https://example.invalid/**""#, true),
        (r#"includeIf "hasconfig:remote.*.url:https://example.invalid/*""#, false),
        (r#"includeif "onbranch:ma*""#, true),
        (r#"includeIf "onbranch:main/""#, false),
        (r#"includeIf "gitdir:~/p/""#, true),
        (r#"includeIf "gitdir:~/p""#, false),
        (r#"includeIf "gitdir:./p/.git""#, true),
        (r#"includeIf "gitdir:P/""#, false),
        (r#"includeIf "gitdir/i:P/""#, true),
    ] {
        p.write("../.gitconfig", format!("[{section}]\n\tpath = absent\n\tpath = on\n"));
        println!("{section}");
        assert_lists(&p, ".", &[], if applies { &["a.c"] } else { &["a.c", "key.env"] });
    }
}

#[test]
fn the_environment_and_each_work_tree_have_their_say() {
    let p = with_secret();
    let [on, mine] = ["on", "mine"].map(|name| p.root.join(name).to_str().unwrap().to_owned());
    let given = format!("'core.ignorecase'='true' 'core.excludesfile'='{mine}'");
    for environment in [
        &[("GIT_CONFIG_GLOBAL", &*on)][..],
        &[("GIT_CONFIG_SYSTEM", &on), ("GIT_CONFIG_NOSYSTEM", "0")],
        &[("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "core.excludesFile"), ("GIT_CONFIG_VALUE_0", &mine)],
        &[("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "include.path"), ("GIT_CONFIG_VALUE_0", &on)],
        &[("GIT_CONFIG_PARAMETERS", &given)],
    ] {
        assert_lists(&p, ".", &[], &["a.c", "key.env"]);
        assert_lists(&p, ".", environment, &["a.c"]);
    }

    p.git(&["worktree", "add", "../linked"]);
    p.write_all(&[("../linked/key.env", "needle"), ("../linked/KEY2.ENV", "needle")]);
    p.git(&["config", "extensions.worktreeConfig", "true"]);
    p.git(&["-C", "../linked", "config", "--worktree", "core.excludesFile", "~/mine"]);
    assert_lists(&p, ".", &[], &["a.c", "key.env"]);
    assert_lists(&p, "../linked", &[], &["KEY2.ENV", "a.c"]);
    p.write("../fold", "[core]\n\tignoreCase\n");
    p.write("../.gitconfig", "[includeIf \"gitdir:worktrees/linked\"]\n\tpath = fold\n");
    assert_lists(&p, "../linked", &[], &["a.c"]);
}

#[test]
fn a_server_follows_the_branch_that_a_setting_depends_on() {
    let p = with_secret();
    p.git(&["config", "includeIf.onbranch:work/.path", "~/on"]);
    let server = p.serve(&[]).settled();
    assert_eq!(server.found("needle"), ["a.c", "key.env"]);
    p.git(&["symbolic-ref", "HEAD", "refs/heads/work/x"]);
    eventually(|| server.found("needle"), ["a.c"]);
}

#[test]
fn random_rules_list_what_git_lists() {
    const NAMES: [&str; 6] = ["a", "B", "a.o", "b.O", "c d", "#e"];
    const PIECES: [&str; 14] = ["a", "b", "B", "*", "**", "*.o", "?", "[ab]", "x", "Y", "c d", "c\\ d", "\\#e", "#e"];
    const RULE_FILES: [&str; 6] =
        [".gitignore", "x/.gitignore", "x/y/.gitignore", ".git/info/exclude", "../mine", "../.config/git/ignore"];
    let p = Scratch::repository();
    let paths: Vec<String> =
        ["", "x/", "x/y/", "y/"].iter().flat_map(|folder| NAMES.map(|name| format!("{folder}{name}"))).collect();
    paths.iter().for_each(|path| p.write(path, "needle"));
    let mut random = Rng::with_seed(13);
    let mut outcomes = BTreeSet::new();
    for round in 0..60 {
        let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
        let mut text = pick(&["", "", "\u{feff}"]).to_owned();
        let end = pick(&["\n", "\r\n"]);
        for _ in 0..3 {
            let (sign, first) = (pick(&["", "", "", "!", "/", "!/"]), pick(&PIECES));
            let second = if pick(&["", "", "/"]).is_empty() { String::new() } else { format!("/{}", pick(&PIECES)) };
            text += &format!("{end}{sign}{first}{second}{}", pick(&["", "", "/", " "]));
        }
        let (file, text) = (pick(&RULE_FILES), text + pick(&["", "\r", end]));
        p.write(file, &text);
        p.git(&["config", "core.ignoreCase", pick(&["true", "false"])]);
        p.write("../.gitconfig", pick(&["", "[core]\nexcludesFile = ~/mine\n", "[core]\nexcludesFile =\n"]));
        let path = random.choice(&paths).unwrap();
        p.git(&["update-index", if random.u8(..3) == 0 { "--add" } else { "--force-remove" }, "--", path]);
        let [ours, of_git] = listed(&p, ".", &[]);
        assert_eq!(ours, of_git, "in round {round}, after {file} became {text:?}");
        outcomes.insert(ours);
    }
    assert!(outcomes.len() > 20, "the rules hardly mattered");
}

#[test]
fn a_gitignore_counts_however_it_was_saved() {
    let p = with_secret();
    let wide: Vec<u8> = "\u{feff}*.o\r\n*.env\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [&b"*.o\r\n*.env\r"[..], b"*.o\r*.env\r", b"\xef\xbb\xbf*.env", b"# caf\xe9\n*.env  \n", &wide] {
        p.write(".gitignore", saved);
        assert_eq!(p.places(&["grep", "-l", "needle"]), ["a.c"], "{}", saved.escape_ascii());
    }
    p.write(".gitignore", [b"*.o\n", &wide[2..]].concat());
    assert_eq!(p.run(&["grep", "-l", "needle"]).fails_with(".gitignore: it holds NUL bytes").out, "a.c\n");
}

#[test]
fn a_copied_submodule_stays_under_the_outer_rules() {
    let p = with_secret();
    p.write_all(&[(".gitignore", "*.env\n"), ("lib/.git", "gitdir: ../.git/modules/lib\n")]);
    p.write_all(&[("lib/b.c", "needle"), ("lib/key.env", "needle")]);
    assert_lists(&p, ".", &[], &["a.c", "lib/b.c"]);
}

#[test]
fn a_sparse_checkout_has_its_tracked_files_and_its_rules() {
    let p = Scratch::repository();
    p.write_all(&[("in/a.c", "needle"), ("out/deep/kept.log", "needle"), ("out/.gitignore", "*.env\n")]);
    p.git(&["add", "."]);
    p.commit_files("Start", &[(".gitignore", "*.log\n")]);
    p.git(&["sparse-checkout", "set", "--sparse-index", "in"]);
    p.write_all(&["out/deep/kept.log", "out/deep/junk.log", "out/key.env"].map(|path| (path, "needle")));
    assert_lists(&p, ".", &[], &["in/a.c", "out/deep/kept.log"]);

    // Without cones, even the top `.gitignore` is left off the disk.
    std::fs::remove_dir_all(p.tree.join("out")).unwrap();
    p.git(&["sparse-checkout", "set", "--no-cone", "--no-sparse-index", "/in/"]);
    p.write("in/junk.log", "needle");
    assert!(!p.tree.join(".gitignore").exists());
    assert_lists(&p, ".", &[], &["in/a.c"]);
}

#[test]
fn rules_that_are_damaged_or_too_big_open_nothing() {
    for (file, content, cause) in [
        (".git/config", "[core\n".to_owned(), "it is not a valid git config file"),
        (".git/info/exclude", "#".repeat(17 << 20), "it is over the limit of 16 MiB"),
    ] {
        let p = with_secret();
        p.write(file, content);
        assert_eq!(p.run(&["grep", "-l", "needle"]).fails_with(&format!("{file}: {cause}")).out, "a.c\n");
    }
}

#[cfg(unix)]
#[test]
fn rules_that_cannot_be_read_open_nothing_and_are_named() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let p = Scratch::repository();
    let set_mode = |path: &str, mode| fs::set_permissions(p.tree.join(path), Permissions::from_mode(mode)).unwrap();
    p.commit_files("Start", &[("sub/a.c", "needle"), ("sub/deep/.gitignore", "4.env\n"), (".gitignore", "1.env\n")]);
    p.write_all(&[
        (".git/info/exclude", "2.env\n"),
        ("../mine", "3.env\n"),
        ("../on", "[core]\nexcludesFile = ~/mine\n"),
    ]);
    p.write("../.gitconfig", "[include]\npath = on\n");
    p.write_all(
        &["sub/1.env", "sub/2.env", "sub/3.env", "sub/deep/4.env", "sub/deep/new.c"].map(|path| (path, "needle")),
    );
    fs::copy(BINARY, p.root.join("symtrail")).unwrap();
    fs::create_dir(&p.index).unwrap();
    set_mode("..", 0o755);
    set_mode("../index", 0o777);
    // Permissions do not bind root.
    let run = |args: &[&str]| {
        let mut command = p.program(p.root.join("symtrail").to_str().unwrap());
        if p.root.metadata().unwrap().uid() == 0 {
            command.uid(65_534).gid(65_534);
        }
        Ran::of(command.current_dir(p.tree.join("sub")).args(args))
    };
    run(&["index", "."]).ok();
    for (closed, still_found) in [
        (".git", ""),
        (".git/index", "a.c\ndeep/new.c\n"),
        (".git/config", "a.c\n"),
        (".git/info/exclude", "a.c\n"),
        (".gitignore", "a.c\n"),
        ("sub/deep/.gitignore", "a.c\n"),
        ("../.gitconfig", "a.c\n"),
        ("../on", "a.c\n"),
        ("../mine", "a.c\n"),
    ] {
        let mode = p.tree.join(closed).metadata().unwrap().mode();
        set_mode(closed, 0);
        let named = format!("{}: Permission denied", closed.trim_start_matches(".."));
        assert_eq!(run(&["grep", "-l", "needle"]).fails_with(&named).out, still_found, "{closed}");
        run(&["index"]).fails_with(&named);
        set_mode(closed, mode);
        assert_eq!(run(&["grep", "-l", "needle"]).ok().out, "a.c\ndeep/new.c\n", "{closed}");
    }
}
