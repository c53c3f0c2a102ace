//! A flipped bit in, a cut to and the loss of each file of an index. An answer is right or says that it is not, and the
//! next `index` repairs it.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::harness::{Scratch, copy_folder, eventually, skip};

const HARMS: [fn(&Path); 3] = [flip_a_bit, cut_short, |file| fs::remove_file(file).unwrap()];

fn flip_a_bit(file: &Path) {
    use std::io::Write;
    let mut bytes = fs::read(file).unwrap();
    let at = bytes.len() / 3;
    bytes[at] ^= 4;
    fs::File::options().write(true).open(file).unwrap().write_all(&bytes).unwrap();
}

fn cut_short(file: &Path) {
    let file = fs::File::options().write(true).open(file).unwrap();
    file.set_len(file.metadata().unwrap().len() / 3).unwrap();
}

/// Does each harm to each file of the index whose path there has one of the `kinds` in it.
fn assert_survives(p: &Scratch, kinds: &[&str], questions: &[&[&str]]) {
    let ask = || questions.iter().map(|question| p.run(&[question, &["--json"][..]].concat()));
    let answers = || ask().map(|ran| ran.ok().out).collect::<Vec<_>>();
    let (right, sound) = (answers(), p.root.join("sound"));
    copy_folder(&p.index, &sound);
    let files = p.index_files();
    for kind in kinds {
        let is_of_kind =
            |file: &&std::path::PathBuf| file.strip_prefix(&p.index).unwrap().to_str().unwrap().contains(kind);
        assert!(files.iter().any(|file| is_of_kind(&file)), "no {kind} in {files:?}");
        for (victim, harm) in files.iter().filter(is_of_kind).flat_map(|file| HARMS.map(|harm| (file, harm))) {
            copy_folder(&sound, &p.index);
            harm(victim);
            // These are made again whenever they fail their check.
            let is_spare = ["cache", "units"].contains(kind);
            if !is_spare {
                p.run(&["verify"]).fails_with(victim.file_name().unwrap().to_str().unwrap());
            }
            for (ran, right) in ask().zip(&right) {
                let is_admitted = !is_spare && ran.status == Some(2) && ran.err.contains("damaged");
                assert!(is_admitted || (ran.status, &ran.out) == (Some(0), right), "{victim:?}: {ran:?}");
            }
            assert!(p.run(&["index"]).ok().err.contains("repaired") || is_spare, "{victim:?}");
            p.run(&["verify"]).ok();
            assert_eq!(answers(), right, "{victim:?}");
        }
    }
}

#[test]
fn damage_to_settings_and_tables_is_reported_and_repaired() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "int needle;\n"), ("left-out.c", "int needle;\n")]);
    (0..20).for_each(|number| p.write(format!("{number}.txt"), ""));
    p.run(&["index", ".", "--exclude", "left-out.c"]).ok();
    p.write("copy.c", "int needle;\n");
    p.run(&["index"]).ok();
    let kinds = ["manifest", "settings", ".text", ".terms", ".analyses", ".catalogue"];
    assert_survives(&p, &kinds, &[&["search", "--no-refresh", "refs:needle"], &["def", "needle"]]);
}

#[test]
fn damaged_caches_change_no_answer() {
    let p = Scratch::repository();
    p.commit_files(
        "Add a pot",
        &[("a.td", "class Pot { int size = 2; }\ndefvar stem = \"U\";\nforeach n = [1] in def Urn#n : Pot;\n")],
    );
    p.run(&["index", "."]).ok();
    assert_survives(&p, &["cache"], &[&["search", "hist:pot"], &["record", "a.td:3:Urn"]]);
}

#[test]
fn damaged_compiler_facts_are_made_again() {
    let p = Scratch::new();
    p.write("a.c", "int boil(void) { return 1; }\nint cook(void) { return boil(); }\n");
    p.write(
        "../out/compile_commands.json",
        json!([{"directory": p.tree, "file": "a.c", "command": "cc -c a.c"}]).to_string(),
    );
    let ran = p.run(&["index", ".", "--compile-commands", "../out/compile_commands.json"]);
    if ran.err.contains("libclang-19-dev") {
        return skip("libclang");
    }
    assert_eq!(p.labelled(&["def", "a.c:2:boil"]), ["a.c:1 compiler"]);
    assert_survives(&p, &[".facts", "units"], &[&["def", "a.c:2:boil"]]);
}

#[test]
fn without_its_settings_an_index_serves_nothing() {
    let p = Scratch::indexed(&[("a.c", "needle\n")]);
    ["settings", "settings.copy"].iter().for_each(|name| fs::write(p.index.join(name), "junk").unwrap());
    p.run(&["grep", "needle"]).fails_with("settings cannot be read");
    p.run(&["serve", "--listen", "0"]).fails_with("settings cannot be read");
}

fn text_table(p: &Scratch) -> std::path::PathBuf {
    p.index_files().into_iter().find(|file| file.extension() == Some("text".as_ref())).unwrap()
}

#[test]
fn a_server_repairs_the_damage_that_it_meets() {
    let p = Scratch::indexed(&[("a.c", "needle\n")]);
    fs::remove_file(text_table(&p)).unwrap();
    let server = p.serve(&[]);
    eventually(|| server.found("needle"), ["a.c"]);
}

/// Windows lets nobody write to a mapped file.
#[cfg(unix)]
#[test]
fn a_server_notices_harm_to_a_table_that_it_has_read_already() {
    let empty: fn(&Path) = |file| fs::write(file, "").unwrap();
    for harm in [flip_a_bit, empty] {
        let p = Scratch::indexed(&[("a.c", "needle\n")]);
        let server = p.serve(&[]).settled();
        assert_eq!(server.found("needle"), ["a.c"]);
        let victim = text_table(&p);
        harm(&victim);
        eventually(|| victim.exists(), false);
        eventually(|| server.found("needle"), ["a.c"]);
        assert!(server.said().contains("changed while in use"));
    }
}

#[cfg(unix)]
#[test]
fn a_table_that_is_cut_in_the_middle_of_a_search_ends_it_with_a_message() {
    use std::io::Read;
    use std::process::Stdio;
    let p = Scratch::new();
    // More files than one wave of a search takes, and more output than a pipe holds.
    (0..1200).for_each(|number| p.write(format!("{number}.txt"), format!("needle {number:0>500}\n").repeat(10)));
    p.run(&["index", "."]).ok();
    let mut grep = p.program(crate::harness::BINARY);
    let mut grep =
        grep.args(["grep", "--no-refresh", "needle"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    grep.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    fs::write(text_table(&p), "").unwrap();
    let output = grep.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cut short while in use"));
}
