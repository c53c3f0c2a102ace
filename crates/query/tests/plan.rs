use symtrail_query::{Pattern, PatternOptions};

fn plan(regex: &str) -> String {
    format!("{:?}", Pattern::new(&[regex], PatternOptions { multiline: true, ..Default::default() }).unwrap().plan())
}

#[test]
fn regexes_are_planned_as_printed() {
    for (regex, expected) in [
        ("getOpcode", "*getOpcode*"),
        (r"\bEXP\b", "EXP"),
        (r"^int main$", "int main"),
        (r"a\s+b", "*a b*"),
        (r"get(Reg|Op)\w*\(\)", "(*getReg* | *getOp*) *()*"),
        (r"colou?r", "(*color* | *colour*)"),
        (r"TODO.*(leak|race)", "*TODO* (*leak* | *race*)"),
        ("[A-Z]{2}_[0-9]{2}", "*[A-Z][A-Z]_[0-9][0-9]*"),
        ("(?i)ab", "*[Aa][Bb]*"),
        ("(?i)ok", r"(*[Oo][Kk]* | *\xe2\x84\xaa* *[Oo]*)"),
        ("aé", r"*a \xc3\xa9*"),
        (r"x\ny", "*x y*"),
        (r"\S\s{3,}$", "anything"),
        ("a|.", "anything"),
    ] {
        assert_eq!(plan(regex), expected, "{regex}");
    }
}

#[test]
fn multiplied_repetitions_are_planned_within_bounds() {
    assert!(plan("((((a|bc)+d)+e)+f){20}").contains("def"));
    assert!(plan(&format!("{}x{}", "(".repeat(40), ")+".repeat(40))).contains('x'));
}

#[test]
fn bad_patterns_name_their_cause() {
    let refusal = |regex: &str| Pattern::new(&[regex], PatternOptions::default()).err().unwrap().to_string();
    assert_eq!(refusal("a(b"), "bad regex: unclosed group\n    a(b\n     ^");
    assert!(refusal(r"a\nb").contains("-U"));
    assert!(refusal(&"(".repeat(200)).contains("bad regex"));
    assert!(refusal("((a{1000}){1000}){1000}").contains("too big"));
}
