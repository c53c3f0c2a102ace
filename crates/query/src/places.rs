//! Finds the places in pasted text: a compiler's `a.c:3:5`, or the frames of a stack trace.

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use serde::{Deserialize, Serialize};

/// A line of a file, as some tool printed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// With `/` between its parts. It may be relative to any folder, or from another machine.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: Option<u32>,
    /// Where it stands in the pasted text.
    pub span: Range<usize>,
}

/// A trace may have lost its line ends in a search box, so none of these relies on them.
const FORMS: [&str; 3] = [
    r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)"#,
    // The JVM names a file without its folder, which follows from the package.
    r"(?-u)(?<package>[\w$.]+)\.[\w$]+\.[\w$<>-]+\((?<path>[\w$]+\.java):(?<line>[0-9]+)\)",
    r#"(?<path>[^\x00-\x20"'`()<>,:=\#]+)(?<mark>:|:line |\(|#L| line | on line )(?<line>[0-9]+)(?:[:,](?<column>[0-9]+))?(?-u:\b)"#,
];

/// Every place that `text` names, in order.
pub fn places_in(text: &str) -> Vec<Place> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new_many(&FORMS).expect("the forms are valid"));
    // Compiling the forms takes longer than many searches do.
    let has_number = text.as_bytes().windows(2).any(|pair| b":( L".contains(&pair[0]) && pair[1].is_ascii_digit());
    if !has_number {
        return Vec::new();
    }
    let places = PATTERN.captures_iter(text).filter_map(|found| {
        let group = |name| found.get_group_by_name(name).map(|span| &text[span.range()]);
        let path = group("path")?.trim_start_matches('[').replace('\\', "/");
        let path = group("package").map_or(path.clone(), |package| format!("{}/{path}", package.replace('.', "/")));
        let line = group("line")?.parse().ok().filter(|line| *line > 0)?;
        let place = Place {
            path,
            line,
            column: group("column").and_then(|it| it.parse().ok()),
            span: found.get_match()?.range(),
        };
        // `Makefile:3` is a place, and `boil(3)` is not.
        (place.has_extension() || group("mark").is_none_or(|mark| mark == ":")).then_some(place)
    });
    places.collect()
}

impl Place {
    /// The last part of its path.
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it looks like a file even if no such file is known, unlike `12:30` or `localhost:80`.
    pub fn has_extension(&self) -> bool {
        self.file_name().rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_tool_s_form_is_read() {
        for (text, expected) in [
            ("lib/pot.c:2", "lib/pot.c:2"),
            ("../pot.c:2:5: error: too hot", "../pot.c:2:5"),
            (r"C:\src\pot.cpp(12,5): error C2065", "/src/pot.cpp:12:5"),
            (r#"  File "/my app/pot.py", line 7, in boil  File "lid.py", line 9"#, "/my app/pot.py:7 lid.py:9"),
            (
                "at app//org.home.Pot$1.lambda$boil$0(Pot.java:31) at Main.run(Main.java:4)",
                "org/home/Pot.java:31 Main.java:4",
            ),
            ("at org.home.PotKt.boil(Pot.kt:8)", "Pot.kt:8"),
            ("main.boil(0x1)\n\t/go/src/pot/main.go:18 +0x1d", "/go/src/pot/main.go:18"),
            ("thread 'main' panicked at src/main.rs:2:5:", "src/main.rs:2:5"),
            ("#1  0x0000555 in boil (n=1) at pot.c:44", "pot.c:44"),
            ("#0 0x4c in Pot::boil(int) /build/pot.cc:12:3", "/build/pot.cc:12:3"),
            ("at boil (file:///srv/app/[id]/pot.js:1:20)", "///srv/app/[id]/pot.js:1:20"),
            (r"at Pot.Boil() in D:\Pot.cs:line 6", "/Pot.cs:6"),
            ("died at pot.pl line 3. In pot.php on line 4", "pot.pl:3 pot.php:4"),
            ("https://example.org/blob/main/pot.c#L12", "//example.org/blob/main/pot.c:12"),
            ("Makefile:3", "Makefile:3"),
            ("boil(3) on line 4 a.c:0 a.c:12x a.c:99999999999", ""),
        ] {
            let shown = super::places_in(text).into_iter().map(|it| {
                format!("{}:{}{}", it.path, it.line, it.column.map(|column| format!(":{column}")).unwrap_or_default())
            });
            assert_eq!(Vec::from_iter(shown).join(" "), expected, "{text}");
        }
    }
}
