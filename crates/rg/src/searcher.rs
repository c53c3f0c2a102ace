//! Reads one file, and writes what ripgrep would print for it.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, bail};
use bstr::ByteVec;
use grep_matcher::LineTerminator;
use grep_printer::{
    ColorSpecs, HyperlinkConfig, HyperlinkEnvironment, JSONBuilder, PathPrinterBuilder, StandardBuilder, Stats,
    SummaryBuilder, SummaryKind,
};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, MmapChoice, SearcherBuilder};
use symtrail_protocol::Case;
use termcolor::Buffer;
use thread_local::ThreadLocal;

use crate::command_line::CommandLine;
use crate::flags::Flag::{self, *};
use crate::flags::{Flags, parse};

/// ripgrep maps files if it is given no more than this many, and no folder. That changes how it finds binary data.
const MOST_MAPPED_FILES: usize = 10;

pub struct FileSearcher {
    matcher: RegexMatcher,
    reader: SearcherBuilder,
    /// Threads that share a matcher wait for each other.
    own_matcher: ThreadLocal<RegexMatcher>,
    format: Format,
    /// For a file that the walk came upon, and for one that was named.
    binary: [BinaryDetection; 2],
    /// The line between the output of two files.
    pub separator: Option<Vec<u8>>,
}

enum Format {
    Lines(StandardBuilder),
    Summary(SummaryBuilder),
    Json(JSONBuilder),
    Path(PathPrinterBuilder),
}

/// Whether a file counts as found, and its figures if they are printed.
pub type Outcome = (bool, Option<Stats>);

impl FileSearcher {
    pub fn new(line: &CommandLine) -> Result<FileSearcher> {
        let flags = &line.flags;
        let line_end = match flags.each(&[Crlf, NullData]).rfind(|(flag, _)| flags.has(*flag)) {
            Some((Crlf, _)) => LineTerminator::crlf(),
            Some(_) => LineTerminator::byte(0),
            None => LineTerminator::byte(b'\n'),
        };
        let handling = flags.choice(&[Text, Binary]);
        let reads_nul = handling == Some(Text) || line_end.as_byte() == 0;
        let named = if reads_nul { BinaryDetection::none() } else { BinaryDetection::convert(0) };
        let walked = if reads_nul || handling.is_some() { named.clone() } else { BinaryDetection::quit(0) };

        let layout = Layout::of(line)?;
        let has_context = flags.context()?.is_some_and(|lines| lines != (0, 0));
        let separator = if layout.has_headings { Some(Vec::new()) } else { layout.gap.clone().filter(|_| has_context) };
        // On several threads, ripgrep ends this line with LF whatever the other lines end with.
        let is_serial = line.sort()?.is_some() || line.is_one_file() || flags.value(Threads)? == Some(1usize);
        let separator_end = if is_serial { line_end.as_bytes() } else { b"\n" };
        Ok(FileSearcher {
            matcher: matcher(line, line_end, reads_nul)?,
            reader: reader(line, line_end, layout.has_line_numbers)?,
            own_matcher: ThreadLocal::new(),
            format: format(flags, &layout)?,
            binary: [walked, named],
            separator: separator.filter(|_| flags.mode().is_none()).map(|it| [&it, separator_end].concat()),
        })
    }

    pub fn search(&self, path: &Path, is_named: bool, output: &mut Buffer) -> io::Result<Outcome> {
        // A reader keeps the buffer that a long line gave it, and would then meet a later file's NUL before its matches.
        let (matcher, mut reader) = (self.own_matcher.get_or(|| self.matcher.clone()), self.reader.build());
        reader.set_binary_detection(self.binary[usize::from(is_named)].clone());
        // The printers have no trait in common.
        macro_rules! search {
            ($builder:expr, $sink:ident => $stats:expr) => {{
                let mut printer = $builder.build(output);
                let mut $sink = printer.sink_with_path(matcher, path);
                reader.search_path(matcher, path, &mut $sink)?;
                Ok(($sink.has_match(), $stats.cloned()))
            }};
        }
        match &self.format {
            Format::Lines(builder) => search!(builder, sink => sink.stats()),
            Format::Summary(builder) => search!(builder, sink => sink.stats()),
            Format::Json(builder) => search!(builder, sink => Some(sink.stats())),
            Format::Path(builder) => builder.build(output).write(path).map(|()| (true, None)),
        }
    }
}

/// What depends on several flags, and on whether the output is a terminal.
struct Layout {
    has_headings: bool,
    has_paths: bool,
    has_line_numbers: bool,
    has_columns: bool,
    /// The line between two groups of context.
    gap: Option<Vec<u8>>,
}

impl Layout {
    fn of(line: &CommandLine) -> Result<Layout> {
        let (flags, is_terminal) = (&line.flags, io::stdout().is_terminal());
        let has_columns = flags.has_columns();
        let usually_has_numbers = match flags.mode() {
            None => is_terminal || has_columns || flags.has(Vimgrep),
            mode => mode == Some(Json),
        };
        Ok(Layout {
            has_headings: flags.has_headings(is_terminal),
            has_paths: flags
                .choice(&[WithFilename, NoFilename])
                .map_or(flags.has(Vimgrep) || !line.is_one_file(), |it| it == WithFilename),
            has_line_numbers: flags
                .choice(&[LineNumber, NoLineNumber, Pretty])
                .map_or(usually_has_numbers, |it| it != NoLineNumber),
            has_columns,
            gap: Some(unescaped(flags, ContextSeparator, "--")?)
                .filter(|_| flags.setting(&[ContextSeparator]) != Some(false)),
        })
    }
}

fn unescaped(flags: &Flags, flag: Flag, default: &str) -> Result<Vec<u8>> {
    Ok(Vec::unescape_bytes(flags.value::<String>(flag)?.as_deref().unwrap_or(default)))
}

fn matcher(line: &CommandLine, line_end: LineTerminator, reads_nul: bool) -> Result<RegexMatcher> {
    let (options, mut builder) = (line.flags.pattern_options(), RegexMatcherBuilder::new());
    builder.case_insensitive(options.case == Case::Insensitive).case_smart(options.case == Case::Smart);
    builder.fixed_strings(options.fixed).word(options.whole_word).whole_line(options.whole_line);
    builder.multi_line(true).unicode(!line.flags.has(NoUnicode)).ban_byte((!reads_nul).then_some(0));
    builder.dot_matches_new_line(options.multiline && line.flags.has(MultilineDotall)).crlf(line_end.is_crlf());
    if options.multiline || !line_end.is_crlf() {
        builder.line_terminator((!options.multiline).then_some(line_end.as_byte()));
    }
    if let Some(bytes) = line.size(RegexSizeLimit)? {
        builder.size_limit(bytes.try_into()?);
    }
    if let Some(bytes) = line.size(DfaSizeLimit)? {
        builder.dfa_size_limit(bytes.try_into()?);
    }
    Ok(builder.build_many(&line.patterns)?)
}

fn reader(line: &CommandLine, line_end: LineTerminator, counts_lines: bool) -> Result<SearcherBuilder> {
    let (flags, mut builder) = (&line.flags, SearcherBuilder::new());
    builder.line_terminator(line_end).line_number(counts_lines).multi_line(flags.pattern_options().multiline);
    builder.invert_match(flags.has(InvertMatch)).max_matches(flags.value(MaxCount)?);
    builder.stop_on_nonmatch(flags.choice(&[Multiline, StopOnNonmatch]) == Some(StopOnNonmatch));
    match flags.context()? {
        Some((before, after)) => builder.before_context(before as usize).after_context(after as usize),
        None => builder.passthru(true),
    };
    match flags.value::<String>(Flag::Encoding)?.as_deref() {
        None | Some("auto") => &mut builder,
        Some("none") => builder.bom_sniffing(false),
        Some(label) => builder.encoding(Some(grep_searcher::Encoding::new(label)?)),
    };
    let has_few_files = || line.paths.len() <= MOST_MAPPED_FILES && line.paths.iter().all(|path| path.is_file());
    if flags.setting(&[Mmap]).unwrap_or_else(has_few_files) {
        // SAFETY: a file that is cut while it is mapped ends the process, as it ends ripgrep.
        builder.memory_map(unsafe { MmapChoice::auto() });
    }
    Ok(builder)
}

fn format(flags: &Flags, layout: &Layout) -> Result<Format> {
    let mut styles = grep_printer::default_color_specs();
    for (flag, style) in flags.each(&[Colors]) {
        styles.push(parse(flag, style.unwrap_or_default())?);
    }
    let (colours, links, path_end) = (ColorSpecs::new(&styles), links(flags)?, flags.has(Null).then_some(0));
    let replacement = flags.value::<String>(Replace)?.map(String::into_bytes);
    let slash = match unescaped(flags, PathSeparator, "")?[..] {
        [] => None,
        [byte] => Some(byte),
        _ => bail!("--path-separator takes one byte"),
    };
    let kind = match (flags.mode(), flags.has(Quiet)) {
        (Some(Files), _) => {
            let mut paths = PathPrinterBuilder::new();
            paths.color_specs(colours).hyperlink(links).separator(slash).terminator(path_end.unwrap_or(b'\n'));
            return Ok(Format::Path(paths));
        }
        (Some(FilesWithoutMatch), true) => SummaryKind::QuietWithoutMatch,
        (_, true) => SummaryKind::QuietWithMatch,
        (Some(FilesWithoutMatch), _) => SummaryKind::PathWithoutMatch,
        (Some(FilesWithMatches), _) => SummaryKind::PathWithMatch,
        (Some(Count), _) => SummaryKind::Count,
        (Some(CountMatches), _) => SummaryKind::CountMatches,
        (Some(_), _) => return Ok(Format::Json(JSONBuilder::new().replacement(replacement).clone())),
        (None, _) => {
            let mut lines = StandardBuilder::new();
            lines.color_specs(colours).hyperlink(links).separator_path(slash).path_terminator(path_end);
            lines.path(layout.has_paths).heading(layout.has_headings).column(layout.has_columns);
            lines.byte_offset(flags.has(ByteOffset)).trim_ascii(flags.has(Trim)).replacement(replacement);
            lines.only_matching(flags.has(OnlyMatching)).per_match(flags.has(Vimgrep)).per_match_one_line(true);
            lines.max_columns(flags.value(MaxColumns)?.filter(|most| *most > 0));
            lines.max_columns_preview(flags.has(MaxColumnsPreview)).separator_context(layout.gap.clone());
            lines.separator_field_match(unescaped(flags, FieldMatchSeparator, ":")?);
            lines.separator_field_context(unescaped(flags, FieldContextSeparator, "-")?);
            return Ok(Format::Lines(lines));
        }
    };
    let mut summary = SummaryBuilder::new();
    summary.color_specs(colours).hyperlink(links).separator_path(slash).path_terminator(path_end);
    summary.kind(kind).path(layout.has_paths).exclude_zero(!flags.has(IncludeZero)).stats(flags.mode() == Some(Json));
    Ok(Format::Summary(summary))
}

fn links(flags: &Flags) -> Result<HyperlinkConfig> {
    let Some(format) = flags.value(HyperlinkFormat)? else { return Ok(HyperlinkConfig::default()) };
    let mut environment = HyperlinkEnvironment::new();
    environment.host(grep_cli::hostname().ok().and_then(|name| name.into_string().ok()));
    environment.wsl_prefix(std::env::var("WSL_DISTRO_NAME").ok().map(|name| format!("wsl$/{name}")));
    Ok(HyperlinkConfig::new(environment, format))
}
