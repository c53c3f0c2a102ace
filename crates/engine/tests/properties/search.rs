use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use regex::RegexBuilder;
use symtrail_lang::{Language, TokenKind};
use symtrail_languages::LANGUAGES;
use symtrail_protocol::{
    Case, Client, FileMatch, Grep, GrepOutput, GrepPlace, GrepRequest, Location, PageRequest, PatternOptions, Search,
    parse_query,
};

use crate::{collect, current, indexed, projects, search};

/// Pieces of every kind of term, with the characters whose case or class reaches outside ASCII.
const PIECES: [&str; 32] = [
    "get", "Op", "k", "K", "\u{212a}", "s", "ſ", "é", "É", "中", "_", "0", "42", "٣", "x", "Zq", " ", " ", "\t",
    "\u{a0}", "->", ".", "(", ")", "::", "“", "\n", "\n", "\"", "//", "/*", "*/",
];

struct Corpus {
    files: Vec<(String, String)>,
    client: Client,
    _folder: tempfile::TempDir,
}

/// Most of each file is filler, so that a wrong plan loses blocks and is not saved by chance.
static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(1);
    let files: Vec<(String, String)> = (0..24)
        .map(|number| {
            let mut text = String::new();
            for _ in 0..number % 4 {
                (0..random.usize(5..40)).for_each(|_| text += PIECES[random.usize(..PIECES.len())]);
                if random.u8(..4) == 0 {
                    (0..200).for_each(|_| text += ["get", "Op", "42", "x"][random.usize(..4)]);
                }
                text += &format!("\n{}\n", "~".repeat(600)).repeat(random.usize(0..22));
            }
            (
                format!("{}/f{number:02}.{}", ["src", "test"][number % 3 / 2], ["c", "txt"][number % 5 / 4]),
                text + PIECES[number],
            )
        })
        .collect();
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in &files {
        let path = folder.path().join("p").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let client = current(&indexed(&folder.path().join("index"), &folder.path().join("p")));
    Corpus { files, client, _folder: folder }
});

type Places = BTreeSet<(String, u32)>;

fn places(files: &[FileMatch]) -> Places {
    let of_file = |file: &FileMatch| {
        Vec::from_iter(file.lines.iter().map(|line| (String::from_utf8(file.path.clone()).unwrap(), line.number)))
    };
    files.iter().flat_map(of_file).collect()
}

fn line_of(text: &str, offset: usize) -> u32 {
    text.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() as u32 + 1
}

fn grep(pattern: &str, options: PatternOptions) -> Places {
    let request = GrepRequest {
        patterns: vec![pattern.to_owned()],
        options,
        within: vec![GrepPlace { location: Location::new("p", b""), globs: Vec::new() }],
        is_inverted: false,
        globs_base: None,
        types: Vec::new(),
        excluded_types: Vec::new(),
        max_lines: usize::MAX,
        lines_before: 0,
        lines_after: 0,
        output: GrepOutput::Matches,
        is_ranked: false,
    };
    places(&collect(&CORPUS.client, Grep { request }))
}

fn scan(pattern: &str, options: PatternOptions) -> Places {
    let pattern =
        if options.whole_word { format!(r"\b{{start-half}}(?:{pattern})\b{{end-half}}") } else { pattern.to_owned() };
    let regex = RegexBuilder::new(&pattern)
        .multi_line(true)
        .case_insensitive(options.case == Case::Insensitive)
        .build()
        .unwrap();
    let mut found = Places::new();
    for (path, text) in &CORPUS.files {
        if options.multiline {
            for span in regex.find_iter(text).filter(|span| span.start() < text.len() || !text.ends_with('\n')) {
                let lines = line_of(text, span.start())..=line_of(text, span.end().saturating_sub(1).max(span.start()));
                found.extend(lines.map(|line| (path.clone(), line)));
            }
        } else {
            found.extend(
                (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line)).map(|(line, _)| (path.clone(), line)),
            );
        }
    }
    found
}

/// Up to `most` characters from somewhere in the corpus, so that most patterns match something.
fn excerpt(most: usize) -> impl Strategy<Value = String> {
    let lines =
        CORPUS.files.iter().flat_map(|(_, text)| text.lines()).filter(|line| !line.is_empty() && !line.contains('~'));
    (prop::sample::select(lines.collect::<Vec<_>>()), any::<prop::sample::Index>(), 1..=most)
        .prop_map(|(line, start, len)| line.chars().skip(start.index(line.chars().count())).take(len).collect())
}

fn pattern() -> impl Strategy<Value = String> {
    let classes = [
        r"\w", r"\d", r"\s", r"\W", r"\S", ".", "[a-z]", "[0-9_]", "[.(]", "[é中]", "[^x]", r"\b", r"\B", "^", "$",
        r"\pL",
    ];
    let leaf = prop_oneof![
        4 => excerpt(5).prop_map(|text| regex::escape(&text)),
        2 => prop::sample::select(classes.to_vec()).prop_map(str::to_owned),
    ];
    let built = leaf.prop_recursive(3, 10, 3, |inner| {
        let repeats = prop::sample::select(vec!["?", "*", "+", "{2}", "{1,3}"]);
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            1 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| format!("(?:{})", parts.join("|"))),
            1 => (inner, repeats).prop_map(|(part, repeat)| format!("(?:{part}){repeat}")),
        ]
    });
    // An excerpt in which some characters are replaced by a class that holds them.
    let loosened = (excerpt(120), any::<u64>()).prop_map(move |(text, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let part = |c: char| {
            let class = classes[random.usize(..11)];
            let fits = random.u8(..3) == 0 && regex::Regex::new(class).unwrap().is_match(&c.to_string());
            if fits { class.to_owned() } else { regex::escape(&c.to_string()) }
        };
        text.chars().map(part).collect()
    });
    prop_oneof![built, loosened]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn grep_equals_a_scan(pattern in pattern(), ignores_case: bool, whole_word in prop::bool::weighted(0.2)) {
        let case = if ignores_case { Case::Insensitive } else { Case::Sensitive };
        let options = PatternOptions { case, whole_word, ..Default::default() };
        prop_assert_eq!(grep(&pattern, options), scan(&pattern, options));
    }

    #[test]
    fn a_match_across_lines_and_blocks_is_found(first in excerpt(4), gap in prop::sample::select(vec![r".*\n.*", r"(?s:.*?)", r"[^z]+?"]), second in excerpt(4)) {
        let pattern = format!("{}{gap}{}", regex::escape(&first), regex::escape(&second));
        let options = PatternOptions { multiline: true, ..Default::default() };
        prop_assert_eq!(grep(&pattern, options), scan(&pattern, options));
    }

    #[test]
    fn pages_add_up_to_the_whole_answer(a in excerpt(3), b in excerpt(2), form in 0..3usize, size in 1..6usize) {
        let [a, b] = [a, b].map(|text| symtrail_protocol::Value::Quoted(text).to_string());
        let query = [format!("{a} {b}"), format!("{a} OR {b}"), format!("{a} -{b}")][form].clone();
        let files_of = |query: &str| BTreeSet::from_iter(search(&CORPUS.client, query).into_iter().map(|file| file.path));
        let (with_a, with_b) = (files_of(&a), files_of(&b));
        prop_assert_eq!(files_of(&query), [&with_a & &with_b, &with_a | &with_b, &with_a - &with_b][form].clone());

        let whole: Vec<_> = search(&CORPUS.client, &query).into_iter().map(|file| (file.path, file.lines.len())).collect();
        let mut paged = Vec::new();
        for start in (0..=whole.len()).step_by(size) {
            let request = PageRequest { start, files: size, lines_per_file: 1, blocks_to_count: start % 2 * 1000,  files_to_count: 3, ..Default::default() };
            let page = CORPUS.client.ask(Search { query: parse_query(&query).unwrap().query, projects: projects(), page: request }).unwrap();
            let is_count_honest = if page.total_is_exact { page.total_files == whole.len() } else { page.total_files <= whole.len() };
            prop_assert!(is_count_honest);
            paged.extend(page.files.into_iter().map(|file| (file.path, file.lines.len() + file.more_lines)));
        }
        prop_assert_eq!(paged, whole);
    }
}

/// Comments here outlast blocks, so this fails if a block is lexed from a wrong state.
#[test]
fn refs_equal_a_lexer_run_over_whole_files() {
    let mut names = std::collections::BTreeMap::<&str, Places>::new();
    for (path, text) in CORPUS.files.iter().filter(|(path, _)| path.ends_with(".c")) {
        for token in LANGUAGES.tokens(Language::C, text).filter(|token| token.kind == TokenKind::Name) {
            names
                .entry(&text[token.range.clone()])
                .or_default()
                .insert((path.clone(), line_of(text, token.range.start)));
        }
    }
    assert!(names.len() > 30);
    assert_eq!(places(&search(&CORPUS.client, "refs:* lang:c")), names.values().flatten().cloned().collect());
    for (name, expected) in names {
        assert_eq!(places(&search(&CORPUS.client, &format!("refs:{name} lang:c"))), expected, "{name}");
    }
}
