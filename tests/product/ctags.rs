//! The languages whose definitions Universal Ctags finds.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::harness::{BINARY, NOTHING, Ran, Scratch, eventually, installed};

/// A file, its outline, and the lines with a reference to `boil`. Each also has that word in a comment.
const SAMPLES: &[(&str, &str, &str, &[u32])] = &[
    (
        "a.adb",
        "package body Pots is\n   -- boil\n   procedure Boil is\n   begin\n      Put ('\"'); BOIL;\n   end Boil;\nend Pots;\n",
        "module Pots, function Pots.Boil",
        &[3, 5, 6],
    ),
    ("a.awk", "# boil\nfunction boil(x) { return x }\n/\"/ { boil(1) }\n", "function boil", &[2, 3]),
    (
        "a.clj",
        "(ns pots.core)\n; boil\n(defn- boil [x] x)\n(def ^:private *heat* 3)\n(defn boil-over? [] (boil \\;) boil)\n",
        "namespace pots.core, function boil, variable *heat*, function boil-over?",
        &[3, 5],
    ),
    (
        "a.cbl",
        "       IDENTIFICATION DIVISION.\n       PROGRAM-ID. POT.\n      * BOIL\n       DATA DIVISION.\n       WORKING-STORAGE SECTION.\n       01 WS-BOIL PIC 9.\n       PROCEDURE DIVISION.\n       0100-START.\n           PERFORM BOIL.\n       BOIL.\n           STOP RUN.\n",
        "module POT, field WS-BOIL, function 0100-START, function BOIL",
        &[9, 10],
    ),
    ("a.d", "/+ boil +/\nclass Pot {\n  void boil() {}\n}\n", "class Pot, method Pot.boil", &[3]),
    (
        "a.e",
        "class POT\nfeature\n  -- boil\n  boil\n    do\n      Boil\n    end\nend\n",
        "class POT, method POT.boil",
        &[4, 6],
    ),
    (
        "a.erl",
        "-module(pots).\n% boil\n-record(pot, {a}).\nboil(0) -> $%, 'boil';\nboil(N) -> N.\n",
        "module pots, struct pot, function pots.boil",
        &[4, 5],
    ),
    (
        "a.f",
        "C     boil\n      SUBROUTINE BOIL(N)\n      END\n      PROGRAM COOK\n      CALL Boil(1)\n      END\n",
        "function BOIL, function COOK",
        &[2, 5],
    ),
    (
        "a.f90",
        "module pots\ntype :: pot\ninteger :: level\nend type\ncontains\nsubroutine boil ! boil\ninteger c\nc = 1; call boil\nend subroutine\nend module\n",
        "module pots, struct pots.pot, field pots.pot.level, function pots.boil",
        &[6, 8],
    ),
    (
        "a.groovy",
        "// boil\nclass Pot {\n  int level\n  def boil(x) {\n    def local = \"${boil(1)}\"\n  }\n}\n",
        "class Pot, field Pot.level, method Pot.boil",
        &[4, 5],
    ),
    (
        "a.hs",
        "module Pots where\n{- boil -}\ndata Pot = Pot\n  | Urn Int\nboil :: Int\nboil = 1\nboil' x = x --> boil\n",
        "module Pots, type Pot, enumerator Pot.Pot, enumerator Pot.Urn, function boil, function boil'",
        &[5, 6, 7],
    ),
    (
        "a.tf",
        "# boil\nlocals {\n  boil = 1\n}\nresource \"pot\" \"main\" {\n  name = \"a-${local.boil}\"\n}\nvariable \"heat\" {}\n",
        "namespace locals, variable locals.boil, record main, variable heat",
        &[3, 6],
    ),
    (
        "a.lisp",
        "#| boil |#\n(defun boil (x) x)\n(defmacro with-boil () (BOIL 1))\n(defvar *heat*)\n",
        "function boil, macro with-boil, variable *heat*",
        &[2, 3],
    ),
    (
        "a.ml",
        "(* boil *)\ntype 'a pot = Urn of 'a\nlet boil x = x\nlet cook y = boil '\"'\n",
        "type pot, enumerator pot.Urn, function boil, function cook",
        &[3, 4],
    ),
    (
        "a.pas",
        "unit Pots;\ninterface\ntype\n  TPot = class\n    procedure Boil; { boil }\n  end;\nimplementation\nprocedure TPot.Boil;\nbegin\n  boil;\nend;\nend.\n",
        "module Pots, class Pots.TPot, method TPot.Boil",
        &[5, 8, 10],
    ),
    (
        "a.pl",
        "package My::Pot;\n\n=head1 boil\n\n=cut\nsub boil { # boil\n  s#a#b#; print $#x, \"$boil\";\n}\n",
        "namespace My.Pot, function My::Pot.boil",
        &[6, 7],
    ),
    (
        "a.ps1",
        "<# boil #>\nfunction Boil { $x = 1 }\nfunction Start-Boil {\n  \"$(boil)\"\n}\n",
        "function Boil, function Start-Boil",
        &[2, 4],
    ),
    (
        "a.proto",
        "// boil\nmessage Pot {\n  optional int32 level = 1;\n}\nservice Stove {\n  rpc boil(Pot) returns (Pot);\n}\n",
        "struct Pot, field Pot.level, interface Stove, method Stove.boil",
        &[6],
    ),
    (
        "a.R",
        "# boil\nboil <- function(x) x\nprint.pot <- function(x) boil(x)\n",
        "function boil, function print.pot",
        &[2, 3],
    ),
    (
        "a.scala",
        "/* /* */\ndef boil */\nobject Pot {\n  val level = 1\n  def boil(): Int = {\n    val local = s\"${boil()}\"\n  }\n}\n",
        "class Pot, field Pot.level, method Pot.boil",
        &[5, 6],
    ),
    (
        "a.sql",
        "-- boil\nCREATE TABLE pot (level int);\nCREATE FUNCTION k.boil() RETURNS int AS $$\n  SELECT BOIL() $$;\ncreate type heat as enum ('a');\n",
        "struct pot, field pot.level, function k.boil, type heat",
        &[3, 4],
    ),
    (
        "a.swift",
        "// func boil()\nenum Heat {\n  case low, high\n}\nclass Pot {\n  init() {}\n  class func boil() {\n    let local = \"\\(boil())\"\n  }\n}\n",
        "enum Heat, enumerator Heat.low, enumerator Heat.high, class Pot, method Pot.init, method Pot.boil",
        &[7, 8],
    ),
    (
        "a.tcl",
        "# boil\nnamespace eval pot {\n  proc boil {} {\n    puts \"( #[boil]\"\n  }\n  proc pour {} {}\n}\n",
        "namespace pot, function pot.boil, function pot.pour",
        &[3, 4],
    ),
    (
        "a.sv",
        "// boil\nmodule pot(input heat);\ntask boil;\nendtask\nassign x = 8'hFF; initial boil;\nendmodule\n",
        "module pot, variable pot.heat, function pot.boil",
        &[3, 5],
    ),
    (
        "a.vb",
        "REM boil\nPublic Class Pot\n  Private level As Integer\n  Public Sub Boil() ' boil\n    Dim x As Integer\n    BOIL\n  End Sub\nEnd Class\n",
        "class Pot, field Pot.level, method Pot.Boil",
        &[4, 6],
    ),
];

const FORTRAN: &str = "SUBROUTINE STEP\nEND SUBROUTINE\nprogram walk\ncall step\nend program\n";

#[test]
fn each_language_has_an_outline_and_references_outside_comments() {
    let Some(_) = installed("ctags") else { return };
    let p = Scratch::indexed(&Vec::from_iter(SAMPLES.iter().map(|(path, text, ..)| (*path, *text))));
    let describe = |row: &serde_json::Value| {
        let [kind, scope, name] = ["kind", "scope", "name"].map(|field| row[field].as_str().unwrap_or_default());
        format!("{kind} {scope}{}{name}", if scope.is_empty() { "" } else { "." })
    };
    let references = p.search("refs:boil");
    let mut wrong = Vec::new();
    for (path, _, outline, lines) in SAMPLES {
        let found = Vec::from_iter(p.rows(&["outline", path]).iter().map(describe)).join(", ");
        let own = references.iter().filter_map(|place| place.strip_prefix(path)?.strip_prefix(':')?.parse().ok());
        let mut own: Vec<u32> = own.collect();
        own.sort();
        wrong.extend((found != *outline || own != *lines).then(|| format!("{path}: {found}; {own:?}")));
    }
    assert_eq!(wrong, NOTHING);
}

#[test]
fn names_ignore_case_only_where_the_language_does() {
    let Some(_) = installed("ctags") else { return };
    let p = Scratch::indexed(&[("s.f90", FORTRAN), ("t.f90", "call Step\n"), ("a.c", "int Step;\nint step;\n")]);
    assert_eq!(p.places(&["def", "s.f90:4:step"]), ["s.f90:1"]);
    assert_eq!(p.places(&["def", "step"]), ["a.c:2", "s.f90:1"]);
    assert_eq!(p.places(&["callers", "s.f90:1:STEP"]), ["s.f90:4", "t.f90:1"]);
    assert_eq!(p.places(&["callees", "walk"]), ["s.f90:1"]);
    assert_eq!(p.places(&["refs", "step"]), ["a.c:2", "s.f90:1", "s.f90:4", "t.f90:1"]);
    assert_eq!(p.search("defs:sTep"), ["s.f90:1"]);
    assert_eq!(p.search("refs:STEP case:yes"), ["s.f90:1"]);
}

#[test]
fn a_name_with_punctuation_is_one_name() {
    let Some(_) = installed("ctags") else { return };
    let p = Scratch::indexed(&[("a.clj", "(defn hot? [])\n(defn boil-it [] (hot?) hot)\n(boil-it) (boil-it-now)\n")]);
    assert_eq!(p.places(&["def", "a.clj:3:8"]), ["a.clj:2"]);
    assert_eq!(p.rows(&["refs", "boil-it"]).len(), 2);
    assert_eq!(p.places(&["callers", "hot?"]), ["a.clj:2"]);
    assert_eq!(p.search("refs:boil-it-now"), ["a.clj:3"]);
}

/// Runs with only the folder `bin` on the `PATH`.
fn run_with_own_path(p: &Scratch, args: &[&str]) -> Ran {
    Ran::of(p.program(BINARY).env("PATH", p.root.join("bin")).args(args))
}

fn install(p: &Scratch, script: &str) {
    p.write("../bin/new", format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n"));
    std::fs::set_permissions(p.root.join("bin/new"), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::rename(p.root.join("bin/new"), p.root.join("bin/ctags")).unwrap();
}

#[test]
fn without_ctags_answers_say_what_to_install_and_installing_it_is_enough() {
    let Some(ctags) = installed("ctags") else { return };
    let p = Scratch::new();
    p.write_all(&[("s.f90", FORTRAN), ("a.c", "int a;\n")]);
    // Another program of that name does not count.
    install(&p, "echo 'Exuberant Ctags'");
    run_with_own_path(&p, &["index", "."]).ok();
    for args in
        [&["status"][..], &["def", "step"], &["def", "s.f90:4:step"], &["search", "defs:step"], &["outline", "s.f90"]]
    {
        let ran = run_with_own_path(&p, args);
        assert!(format!("{}{}", ran.out, ran.err).contains("universal-ctags"), "{args:?}: {ran:?}");
    }
    assert_eq!(run_with_own_path(&p, &["search", "absent"]).err, "");

    let server = crate::harness::Server::start(p.program(BINARY).env("PATH", p.root.join("bin")).args([
        "serve",
        "--listen",
        "127.0.0.1:0",
    ]))
    .settled();
    install(&p, &format!("exec {} \"$@\"", ctags.display()));
    eventually(|| server.found("defs:step"), ["s.f90"]);
    assert!(run_with_own_path(&p, &["def", "step"]).ok().out.starts_with("s.f90:1:"));

    drop(server);
    std::fs::remove_file(p.root.join("bin/ctags")).unwrap();
    assert!(run_with_own_path(&p, &["def", "step"]).ok().out.starts_with("s.f90:1:"));
}

#[test]
fn a_helper_that_crashes_or_hangs_costs_one_file_and_option_files_are_not_read() {
    let Some(ctags) = installed("ctags") else { return };
    let p = Scratch::new();
    p.write_all(&[
        ("a.pl", "sub first {}\n"),
        ("b.pl", "sub crash {}\n"),
        ("c.pl", "sub hang {}\n"),
        ("d.pl", "sub last_one {}\n"),
    ]);
    p.write_all(&[(".ctags.d/own.ctags", "--kinds-Perl=-s\n"), ("../.ctags.d/own.ctags", "--kinds-Perl=-s\n")]);
    let filter =
        r#"while read -r line; do case $line in *crash*) exit 9;; *hang*) cat >/dev/null;; esac; echo "$line"; done"#;
    install(&p, &format!("exec 3<&0\n{} \"$@\" <&3 | {{ {filter}; }} &\nexec >&-; wait", ctags.display()));
    run_with_own_path(&p, &["index", "."]).ok();
    assert_eq!(p.places(&["outline", "--no-refresh", "."]), ["a.pl:1", "d.pl:1"]);
    assert_eq!(p.rows(&["status", "--no-refresh"])[0]["partly_parsed"], json!(["b.pl", "c.pl"]));
}
