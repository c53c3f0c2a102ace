//! ripgrep's flags, defined once for `rg` and for `grep`.
//!
//! A flag that is missing here is one that an index cannot help with, so `rg` hands it over.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use symtrail_protocol::{Case, PatternOptions};

struct Definition {
    flag: Flag,
    long: &'static str,
    short: Option<char>,
    value: Option<&'static str>,
    opposite: Option<&'static str>,
    /// Only the flags that `grep` takes have one.
    help: Option<&'static str>,
}

macro_rules! optional {
    () => {
        None
    };
    ($it:literal) => {
        Some($it)
    };
}

/// A row is `Name "long" / 'short' = "VALUE" ! "opposite" : "help";`, and all after the long name is optional.
macro_rules! flags {
    ($($flag:ident $long:literal $(/ $short:literal)? $(= $value:literal)? $(! $opposite:literal)? $(: $help:literal)?;)*) => {
        /// One of ripgrep's flags.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Flag { $(#[doc = concat!("`--", $long, "`")] $flag,)* }

        const DEFINITIONS: &[Definition] = &[$(Definition {
            flag: Flag::$flag,
            long: $long,
            short: optional!($($short)?),
            value: optional!($($value)?),
            opposite: optional!($($opposite)?),
            help: optional!($($help)?),
        },)*];
    };
}

flags! {
    Regexp "regexp" / 'e' = "PATTERN": "A pattern, which may start with a dash. A line matches if any of them does";
    File "file" / 'f' = "FILE": "Read patterns from this file, one on each line. - is standard input";
    IgnoreCase "ignore-case" / 'i': "Ignore case";
    SmartCase "smart-case" / 'S': "Ignore case unless the pattern has a capital";
    CaseSensitive "case-sensitive" / 's': "Match case, which is the default";
    WordRegexp "word-regexp" / 'w': "Match whole words only";
    LineRegexp "line-regexp" / 'x': "Match whole lines only";
    FixedStrings "fixed-strings" / 'F' ! "no-fixed-strings": "Take the patterns as plain text";
    Multiline "multiline" / 'U' ! "no-multiline": "Let a match span lines";
    InvertMatch "invert-match" / 'v' ! "no-invert-match": "Take the lines that do not match";
    MaxCount "max-count" / 'm' = "NUM": "Take at most this many matching lines from each file";
    MultilineDotall "multiline-dotall" ! "no-multiline-dotall";
    StopOnNonmatch "stop-on-nonmatch";
    Crlf "crlf" ! "no-crlf";
    NullData "null-data";
    NoUnicode "no-unicode" ! "unicode";
    Encoding "encoding" / 'E' = "ENCODING" ! "no-encoding";
    Engine "engine" = "ENGINE";
    AutoHybridRegex "auto-hybrid-regex" ! "no-auto-hybrid-regex";
    RegexSizeLimit "regex-size-limit" = "NUM";
    DfaSizeLimit "dfa-size-limit" = "NUM";
    Text "text" / 'a' ! "no-text";
    Binary "binary" ! "no-binary";
    Mmap "mmap" ! "no-mmap";
    Threads "threads" / 'j' = "NUM";

    Glob "glob" / 'g' = "GLOB": "Search only files that match, or with ! those that do not";
    Type "type" / 't' = "TYPE": "Search only files of this type, such as cpp, py or tablegen";
    TypeNot "type-not" / 'T' = "TYPE": "Pass over files of this type";
    Hidden "hidden" / '.' ! "no-hidden": "Search dotfiles, which is the default";
    Iglob "iglob" = "GLOB";
    GlobCaseInsensitive "glob-case-insensitive" ! "no-glob-case-insensitive";
    TypeAdd "type-add" = "DEFINITION";
    TypeClear "type-clear" = "TYPE";
    Follow "follow" / 'L' ! "no-follow";
    MaxDepth "max-depth" / 'd' = "NUM";
    MaxFilesize "max-filesize" = "NUM";
    OneFileSystem "one-file-system" ! "no-one-file-system";
    IgnoreFile "ignore-file" = "FILE";
    IgnoreFileCaseInsensitive "ignore-file-case-insensitive" ! "no-ignore-file-case-insensitive";
    NoIgnoreDot "no-ignore-dot" ! "ignore-dot";
    NoIgnoreExclude "no-ignore-exclude" ! "ignore-exclude";
    NoIgnoreFiles "no-ignore-files" ! "ignore-files";
    NoIgnoreGlobal "no-ignore-global" ! "ignore-global";
    NoIgnoreParent "no-ignore-parent" ! "ignore-parent";
    NoRequireGit "no-require-git" ! "require-git";

    FilesWithMatches "files-with-matches" / 'l': "Print only the paths of matching files";
    FilesWithoutMatch "files-without-match": "Print only the paths of the other text files";
    Files "files": "Print the paths of all files. It takes no pattern";
    Count "count" / 'c': "Print how many lines match in each file";
    CountMatches "count-matches": "Print how many matches each file has";
    Quiet "quiet" / 'q': "Print nothing, and stop at the first match";
    OnlyMatching "only-matching" / 'o': "Print each match on a line of its own";
    Vimgrep "vimgrep": "Print path:line:column:text for each match";
    Column "column" ! "no-column": "Print the column of each line's first match";
    LineNumber "line-number" / 'n': "Print line numbers, which is the default";
    NoLineNumber "no-line-number" / 'N': "Print no line numbers";
    WithFilename "with-filename" / 'H': "Print paths, which is the default";
    NoFilename "no-filename" / 'I': "Print no paths before lines and counts";
    Heading "heading" ! "no-heading": "Group lines under their file's path, which is the default on a terminal";
    Null "null" / '0': "End each path with a NUL byte";
    AfterContext "after-context" / 'A' = "NUM": "Print this many lines after each match";
    BeforeContext "before-context" / 'B' = "NUM": "Print this many lines before each match";
    Context "context" / 'C' = "NUM": "Print this many lines before and after each match";
    LineBuffered "line-buffered" ! "no-line-buffered": "Write each file's lines as soon as they are found";
    NoConfig "no-config": "Read no config file of ripgrep's, which is never done";
    BlockBuffered "block-buffered" ! "no-block-buffered";
    Json "json" ! "no-json";
    Passthru "passthru";
    Pretty "pretty" / 'p';
    Color "color" = "WHEN";
    Colors "colors" = "STYLE";
    HyperlinkFormat "hyperlink-format" = "FORMAT";
    ByteOffset "byte-offset" / 'b' ! "no-byte-offset";
    IncludeZero "include-zero" ! "no-include-zero";
    MaxColumns "max-columns" / 'M' = "NUM";
    MaxColumnsPreview "max-columns-preview" ! "no-max-columns-preview";
    Replace "replace" / 'r' = "TEXT";
    Trim "trim" ! "no-trim";
    ContextSeparator "context-separator" = "TEXT" ! "no-context-separator";
    FieldContextSeparator "field-context-separator" = "TEXT";
    FieldMatchSeparator "field-match-separator" = "TEXT";
    PathSeparator "path-separator" = "BYTE";
    Sort "sort" = "ORDER";
    Sortr "sortr" = "ORDER";
    SortFiles "sort-files" ! "no-sort-files";
    NoMessages "no-messages" ! "messages";
    NoIgnoreMessages "no-ignore-messages" ! "ignore-messages";
}

/// The flags of a command line in their order, since a later one overrides an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Flags(Vec<Given>);

/// A flag with its value, which is empty for a switch. It has none if its opposite was given.
type Given = (Flag, Option<OsString>);

impl Flags {
    /// What clap needs to parse the flags: all of them, or those of `grep`.
    pub fn arguments(only_of_grep: bool) -> impl Iterator<Item = Arg> {
        definitions(only_of_grep).flat_map(|it| {
            // Only a value gets a position of its own each time that it is given, so a switch has an empty one.
            let named =
                |long| Arg::new(long).long(long).action(ArgAction::Append).value_parser(value_parser!(OsString));
            let switch = |long| named(long).num_args(0).default_missing_value("");
            let own = it
                .value
                .map_or_else(|| switch(it.long), |name| named(it.long).value_name(name).allow_hyphen_values(true));
            [own.short(it.short).help(it.help)].into_iter().chain(it.opposite.map(|long| switch(long).hide(true)))
        })
    }

    /// Reads what clap made of [`Flags::arguments`].
    pub fn of(matches: &ArgMatches, only_of_grep: bool) -> Flags {
        let mut given = Vec::new();
        for id in matches.ids().map(clap::Id::as_str) {
            let Some(it) = definitions(only_of_grep).find(|it| it.long == id || it.opposite == Some(id)) else {
                continue;
            };
            let places = matches.indices_of(id).into_iter().flatten().zip(matches.get_raw(id).into_iter().flatten());
            given.extend(places.map(|(place, value)| (place, (it.flag, (it.long == id).then(|| value.to_owned())))));
        }
        given.sort_by_key(|(place, _)| *place);
        Flags(given.into_iter().map(|(_, it)| it).collect())
    }

    /// Each time that one of `flags` or its opposite was given.
    pub fn each<'a>(&'a self, flags: &'a [Flag]) -> impl DoubleEndedIterator<Item = (Flag, Option<&'a OsStr>)> {
        self.0.iter().filter(|(flag, _)| flags.contains(flag)).map(|(flag, value)| (*flag, value.as_deref()))
    }

    /// The last of `flags`, which override each other, with its value. `None` if it was an opposite.
    pub fn last(&self, flags: &[Flag]) -> Option<(Flag, &OsStr)> {
        let (flag, value) = self.0.iter().rfind(|(flag, _)| flags.contains(flag))?;
        Some((*flag, value.as_deref()?))
    }

    /// As [`Flags::last`], without the value.
    pub fn choice(&self, flags: &[Flag]) -> Option<Flag> {
        self.last(flags).map(|(flag, _)| flag)
    }

    /// Whether the flag is in force.
    pub fn has(&self, flag: Flag) -> bool {
        self.last(&[flag]).is_some()
    }

    /// Whether the last of `flags` was given as itself or as its opposite, if at all.
    pub fn setting(&self, flags: &[Flag]) -> Option<bool> {
        self.each(flags).next_back().map(|(_, value)| value.is_some())
    }

    /// Every value of a flag.
    pub fn texts(&self, flag: Flag) -> Result<Vec<String>> {
        self.each(&[flag]).filter_map(|(_, value)| value).map(|value| parse(flag, value)).collect()
    }

    /// The last value of a flag. The earlier ones must be right too.
    pub fn value<T: FromStr<Err: std::fmt::Display>>(&self, flag: Flag) -> Result<Option<T>> {
        self.each(&[flag]).try_fold(None, |_, (_, value)| value.map(|value| parse(flag, value)).transpose())
    }

    /// The flag that says what is printed, if not lines.
    pub fn mode(&self) -> Option<Flag> {
        use Flag::*;
        let given = self.each(&[Files, FilesWithMatches, FilesWithoutMatch, Count, CountMatches, Json]);
        match given.fold(None, |mode, (flag, value)| value.map(|_| flag).or(mode.filter(|mode| *mode != flag))) {
            Some(CountMatches) if self.has(InvertMatch) => Some(Count),
            Some(Count) if self.has(OnlyMatching) => Some(CountMatches),
            mode => mode,
        }
    }

    /// The patterns. If no flag gives any, the first of `operands` is taken as the one.
    pub fn patterns(&self, operands: &mut Vec<OsString>) -> Result<Vec<String>> {
        if self.mode() == Some(Flag::Files) {
            return Ok(Vec::new());
        }
        if self.last(&[Flag::Regexp, Flag::File]).is_none() {
            let first = (!operands.is_empty()).then(|| operands.remove(0)).context("give a pattern")?;
            return Ok(vec![first.into_string().map_err(|_| anyhow!("the pattern is not UTF-8"))?]);
        }
        let mut patterns = Vec::new();
        for (flag, value) in self.each(&[Flag::Regexp, Flag::File]) {
            match (flag, value.unwrap_or_default()) {
                (Flag::Regexp, pattern) => patterns.push(parse(flag, pattern)?),
                (_, path) if path == "-" => patterns.extend(grep_cli::patterns_from_stdin()?),
                (_, path) => patterns.extend(grep_cli::patterns_from_path(Path::new(path))?),
            }
        }
        Ok(patterns)
    }

    /// Whether `-f -` takes the patterns from standard input.
    pub fn reads_patterns_from_input(&self) -> bool {
        self.each(&[Flag::File]).any(|(_, path)| path.is_some_and(|path| path == "-"))
    }

    /// How the patterns are read.
    pub fn pattern_options(&self) -> PatternOptions {
        use Flag::*;
        let bounds = self.choice(&[WordRegexp, LineRegexp]);
        PatternOptions {
            case: match self.choice(&[IgnoreCase, SmartCase, CaseSensitive]) {
                Some(IgnoreCase) => Case::Insensitive,
                Some(SmartCase) => Case::Smart,
                _ => Case::Sensitive,
            },
            fixed: self.has(FixedStrings),
            whole_word: bounds == Some(WordRegexp),
            whole_line: bounds == Some(LineRegexp),
            multiline: self.choice(&[Multiline, StopOnNonmatch]) == Some(Multiline),
        }
    }

    /// Whether lines are grouped under their file's path, as they are by default if the output `is_terminal`.
    pub fn has_headings(&self, is_terminal: bool) -> bool {
        self.setting(&[Flag::Heading, Flag::Pretty]).unwrap_or(is_terminal) && !self.has(Flag::Vimgrep)
    }

    /// Whether columns are printed.
    pub fn has_columns(&self) -> bool {
        self.setting(&[Flag::Column]).unwrap_or(self.has(Flag::Vimgrep))
    }

    /// How many lines to show before and after a match, or `None` for all of them.
    pub fn context(&self) -> Result<Option<(u32, u32)>> {
        let start = self.0.iter().rposition(|(flag, _)| *flag == Flag::Passthru).map(|place| place + 1);
        let later = Flags(self.0[start.unwrap_or(0)..].to_vec());
        let [both, before, after] = [Flag::Context, Flag::BeforeContext, Flag::AfterContext].map(|it| later.value(it));
        let (both, before, after) = (both?, before?, after?);
        let is_limited = start.is_none() || both.or(before).or(after).is_some();
        Ok(is_limited.then(|| (before.or(both).unwrap_or(0), after.or(both).unwrap_or(0))))
    }
}

fn definitions(only_of_grep: bool) -> impl Iterator<Item = &'static Definition> {
    DEFINITIONS.iter().filter(move |it| !only_of_grep || it.help.is_some())
}

pub(crate) fn parse<T: FromStr<Err: std::fmt::Display>>(flag: Flag, value: &OsStr) -> Result<T> {
    let long = DEFINITIONS[flag as usize].long;
    let text = value.to_str().with_context(|| format!("the value of --{long} is not UTF-8"))?;
    text.parse().map_err(|error| anyhow!("`{text}` is no value for --{long}: {error}"))
}
