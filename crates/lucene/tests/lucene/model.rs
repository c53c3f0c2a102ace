//! The index and the matchers, against a plain reading of every token of every file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;
use symtrail_engine::{Engine, LocalIndex, Registration, Source};
use symtrail_lucene::{LuceneField, parse};
use symtrail_protocol::{Cancel, Client, Refresh, SearchAll, SessionOptions};

const PIECES: [&str; 40] = [
    "get",
    "Get",
    "Op",
    "code",
    "lock",
    "kelvin",
    "\u{212a}elvin",
    "größe",
    "É",
    "中",
    "_",
    "x",
    "0",
    "12",
    "0xFF",
    "1.5",
    "٣",
    ".",
    ".",
    "->",
    "(",
    "=",
    "::",
    "\"",
    "\\",
    "'",
    "“",
    "\u{a0}",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    "\t",
    "\n",
    "\n",
    "\n\n",
    "\n  ",
];

struct Token {
    text: String,
    line: u32,
}

struct Corpus {
    files: BTreeMap<String, Vec<Token>>,
    client: Client,
    _folder: tempfile::TempDir,
}

fn tokens(text: &str) -> Vec<Token> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[\pL_][\pL\pN_]*|[0-9]+(\.[0-9]+)?|[[:punct:]--["'`\\]]"#).unwrap());
    let of_line = |(line, text)| TOKEN.find_iter(text).map(move |it| Token { text: it.as_str().to_lowercase(), line });
    (1..).zip(text.lines()).flat_map(of_line).collect()
}

/// Bursts of tokens lie between long stretches with none, so that neighbours are often in different blocks, and a
/// wrong plan loses blocks and is not saved by chance.
static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let (mut random, folder) = (Rng::with_seed(1), tempfile::tempdir().unwrap());
    let tree = folder.path().join("p");
    std::fs::create_dir(&tree).unwrap();
    let mut files = BTreeMap::new();
    for number in 0..24 {
        let mut text = String::new();
        for _ in 0..1 + number % 5 {
            (0..random.usize(1..30)).for_each(|_| text += random.choice(PIECES).unwrap());
            text += &format!("\n{}", " ".repeat(2000)).repeat(random.choice([0, 9, 9, 20]).unwrap());
        }
        std::fs::write(tree.join(format!("f{number}.txt")), &text).unwrap();
        files.insert(format!("f{number}.txt"), tokens(&text));
    }
    let engine = Engine::new(&folder.path().join("index"));
    engine.register(&Registration { sources: vec![Source::unnamed(tree)], ..Default::default() }).unwrap();
    let connect = LocalIndex::new(engine, Cancel::NEVER).connector();
    let client =
        Client::new(connect(SessionOptions { refresh: Refresh::Always, ..SessionOptions::default() }), Cancel::NEVER);
    client.ask(symtrail_protocol::GetFreshness { projects: vec!["p".to_owned()] }).unwrap();
    Corpus { files, client, _folder: folder }
});

type Lines = BTreeMap<String, BTreeSet<u32>>;
type Accepts = Box<dyn Fn(&str) -> bool>;

fn search(value: &str) -> Lines {
    let (query, mut found) = (parse(&[(LuceneField::Full, value)]).unwrap().query, Lines::new());
    let ending =
        CORPUS.client.stream(SearchAll { query, projects: vec!["p".to_owned()], ranks_lines: false }, |file| {
            found.insert(String::from_utf8(file.path).unwrap(), file.lines.iter().map(|line| line.number).collect());
            ControlFlow::Continue(())
        });
    assert_eq!(ending.unwrap().incomplete, []);
    found
}

fn scan(matching: impl Fn(&[Token]) -> Vec<&Token>) -> Lines {
    let lines = |tokens| BTreeSet::from_iter(matching(tokens).iter().map(|token| token.line));
    let each = CORPUS.files.iter().map(|(path, tokens)| (path.clone(), lines(tokens)));
    each.filter(|(_, lines)| !lines.is_empty()).collect()
}

/// Up to `most` neighbours from somewhere in the corpus, so that most queries match something.
fn excerpt(random: &mut Rng, most: usize) -> Vec<&'static str> {
    let tokens = random.choice(Vec::from_iter(CORPUS.files.values().filter(|tokens| !tokens.is_empty()))).unwrap();
    tokens[random.usize(..tokens.len())..].iter().take(most).map(|token| token.text.as_str()).collect()
}

fn escaped(letters: impl IntoIterator<Item = char>) -> String {
    letters.into_iter().map(|c| if c.is_ascii_punctuation() { format!("\\{c}") } else { c.to_string() }).collect()
}

/// Every way to give each word a token of its own, with no two more than `slop` out of step.
fn arrangements(words: &[&str], tokens: &[Token], slop: usize, chosen: &mut Vec<usize>, found: &mut Vec<usize>) {
    let shifts = || chosen.iter().enumerate().map(|(place, at)| at + words.len() - place);
    if shifts().max().unwrap_or(0) - shifts().min().unwrap_or(0) > slop {
        return;
    }
    let Some(word) = words.get(chosen.len()) else { return found.extend(chosen.iter()) };
    for at in (0..tokens.len()).filter(|at| tokens[*at].text == *word) {
        if !chosen.contains(&at) {
            chosen.push(at);
            arrangements(words, tokens, slop, chosen, found);
            chosen.pop();
        }
    }
}

#[test]
fn phrases_equal_a_scan_across_lines_and_blocks() {
    let (mut random, mut far_apart) = (Rng::with_seed(2), 0);
    for _ in 0..250 {
        let (length, slop) = (random.usize(2..6), random.choice([0, 0, 1, 2, 3, 7]).unwrap());
        let mut words = excerpt(&mut random, length);
        if slop > 0 {
            random.shuffle(&mut words);
            words.truncate(random.usize(2..5));
        }
        let expected = scan(|tokens| {
            let mut found = Vec::new();
            arrangements(&words, tokens, slop, &mut Vec::new(), &mut found);
            found.into_iter().map(|at| &tokens[at]).collect()
        });
        let value = format!("\"{}\"~{slop}", words.join(" "));
        let found = search(&value);
        // Of the loose arrangements that end at one token, only one is shown.
        let agrees = |(path, lines): (&String, &BTreeSet<u32>)| !lines.is_empty() && lines.is_subset(&expected[path]);
        assert!(found.keys().eq(expected.keys()) && found.iter().all(agrees), "{value}: {found:?} {expected:?}");
        assert!(slop > 0 || found == expected, "{value}: {found:?} {expected:?}");
        let is_far = |lines: &BTreeSet<u32>| lines.len() == 2 && lines.last().unwrap() - lines.first().unwrap() >= 9;
        far_apart += usize::from(slop == 0 && found.values().any(is_far));
    }
    assert!(far_apart >= 5, "only {far_apart} phrases crossed a block");
}

#[test]
fn single_tokens_equal_a_scan() {
    let mut random = Rng::with_seed(3);
    for round in 0..300 {
        let word = excerpt(&mut random, 1)[0];
        let mut letters: Vec<char> = word.chars().collect();
        let (value, accepts): (String, Accepts) = match round % 5 {
            0 => (escaped(letters), Box::new(move |token| token == word)),
            form @ (1 | 2) => {
                let (mut wildcard, mut regex) = (String::new(), String::new());
                for letter in letters {
                    let plain = (escaped([letter]), regex::escape(&letter.to_string()));
                    let (ours, theirs) = [("*", ".*"), ("?", ".")]
                        .get(random.usize(..6))
                        .map_or(plain, |(a, b)| (a.to_string(), b.to_string()));
                    wildcard += if form == 1 || ours.starts_with('\\') { &ours } else { &theirs };
                    regex += &theirs;
                }
                let regex = Regex::new(&format!("^{regex}$")).unwrap();
                (
                    if form == 1 { wildcard } else { format!("/{wildcard}/") },
                    Box::new(move |token| regex.is_match(token)),
                )
            }
            3 => {
                for _ in 0..random.usize(..3) {
                    let (at, other) = (random.usize(..letters.len()), random.choice(['q', '7', 'é']).unwrap());
                    match random.u8(..4) {
                        0 => letters.insert(at, other),
                        1 if letters.len() > 1 => drop(letters.remove(at)),
                        2 if at > 0 => letters.swap(at - 1, at),
                        _ => letters[at] = other,
                    }
                }
                let (edits, near) = (random.usize(..3), String::from_iter(&letters));
                (
                    format!("{}~{edits}", escaped(letters)),
                    Box::new(move |token| strsim::osa_distance(token, &near) <= edits),
                )
            }
            _ => {
                let last = String::from_iter(&letters[..random.usize(..letters.len())])
                    + random.choice(["p", "é", "5"]).unwrap();
                (format!("[\"{word}\" TO \"{last}\"}}"), Box::new(move |token| word <= token && *token < *last))
            }
        };
        assert_eq!(
            search(&value),
            scan(|tokens| tokens.iter().filter(|token| accepts(&token.text)).collect()),
            "{value}"
        );
    }
}

#[test]
fn any_text_is_read_or_refused_and_can_be_searched() {
    let marks = r#"( ) [ ] { } " \ / ~ ^ : * ? - + ! & | < > @ # . , TO OR AND NOT path: type: a é 1 *:*"#;
    let parts: Vec<&str> = marks.split(' ').chain([" ", " ", "a", "/"]).collect();
    let (mut random, mut read) = (Rng::with_seed(4), 0);
    for _ in 0..3000 {
        let value: String = (0..random.usize(1..8)).map(|_| *random.choice(&parts).unwrap()).collect();
        match parse(&[(random.choice(LuceneField::ALL).unwrap(), &value)]) {
            Ok(reading) => {
                CORPUS
                    .client
                    .ask(symtrail_protocol::CheckQuery { query: reading.query })
                    .unwrap_or_else(|error| panic!("{value}: {error}"));
                read += 1;
            }
            Err(error) => assert!(value.trim().is_empty() || error.to_string().contains('^'), "{value}"),
        }
    }
    assert!(read > 300);
}
