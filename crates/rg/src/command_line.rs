//! What one call asks for, with what ripgrep's config file adds to it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use clap::{Arg, ArgAction, Command, value_parser};
use symtrail_protocol::ByteLookup;

use crate::flags::{Flag, Flags, parse};
use crate::hand_over::Ripgrep;

pub struct CommandLine {
    pub flags: Flags,
    pub patterns: Vec<String>,
    pub paths: Vec<PathBuf>,
    /// No path was given, so the working folder is searched, and its `./` is not printed.
    pub has_default_path: bool,
}

/// What `--sort` and its like order files by.
#[derive(Clone, Copy, PartialEq)]
pub enum SortKey {
    Path,
    Modified,
    Accessed,
    Created,
}

impl CommandLine {
    pub fn read(arguments: &[OsString], ripgrep: &Ripgrep) -> Result<CommandLine> {
        let (mut flags, mut operands) = split(arguments)?;
        // A pipe can be read only once, so ripgrep must get it unread.
        let leave_if_pipe = |path: &OsStr| match (path == "-" || !Path::new(path).is_file()) && ripgrep.exists() {
            true => bail!("{} may be a pipe", path.display()),
            false => Ok(()),
        };
        let config = std::env::var_os("RIPGREP_CONFIG_PATH").filter(|it| !it.is_empty() && !flags.has(Flag::NoConfig));
        if let Some(config) = config {
            leave_if_pipe(&config)?;
            (flags, operands) = split(&[config_arguments(Path::new(&config))?, arguments.to_vec()].concat())?;
        }
        flags.each(&[Flag::File, Flag::IgnoreFile]).filter_map(|(_, path)| path).try_for_each(leave_if_pipe)?;
        if !matches!(flags.value::<String>(Flag::Engine)?.as_deref(), None | Some("default" | "auto")) {
            bail!("only ripgrep has another regex engine");
        }
        let mut patterns = flags.patterns(&mut operands)?;
        let mut seen = foldhash::HashSet::default();
        patterns.retain(|pattern| seen.insert(pattern.clone()));

        let has_default_path = operands.is_empty();
        let may_search_input = flags.mode() != Some(Flag::Files) && !flags.reads_patterns_from_input();
        if operands.iter().any(|it| it == "-")
            || (has_default_path && may_search_input && grep_cli::is_readable_stdin())
        {
            bail!("an index cannot search standard input");
        }
        let paths =
            if has_default_path { vec!["./".into()] } else { operands.into_iter().map(PathBuf::from).collect() };
        Ok(CommandLine { flags, patterns, paths, has_default_path })
    }

    /// What to ask the index. `None` if a file without a match has output too, or bytes are read in a way of their own.
    pub fn lookup(&self) -> Result<Option<ByteLookup>> {
        use Flag::*;
        let flags = &self.flags;
        let needs_every_file = matches!(flags.mode(), Some(Files | FilesWithoutMatch))
            || [InvertMatch, IncludeZero, NoUnicode, NullData].iter().any(|it| flags.has(*it))
            || flags.choice(&[Text, Binary]).is_some()
            // Bringing the index up to date would change those times.
            || matches!(self.sort()?, Some((SortKey::Accessed, _)))
            || flags.context()?.is_none()
            || flags.value::<String>(Encoding)?.is_some_and(|it| it != "auto");
        Ok((!needs_every_file).then(|| ByteLookup {
            patterns: self.patterns.clone(),
            options: flags.pattern_options(),
            ends_lines_at_cr: flags.has(Crlf),
            follows_links: flags.has(Follow),
        }))
    }

    pub fn is_one_file(&self) -> bool {
        matches!(&self.paths[..], [only] if !only.is_dir())
    }

    /// The key, and whether the order is reversed.
    pub fn sort(&self) -> Result<Option<(SortKey, bool)>> {
        let Some((flag, value)) = self.flags.last(&[Flag::Sort, Flag::Sortr, Flag::SortFiles]) else { return Ok(None) };
        let key = match &*parse::<String>(flag, value)? {
            "none" => return Ok(None),
            _ if flag == Flag::SortFiles => SortKey::Path,
            "path" => SortKey::Path,
            "modified" => SortKey::Modified,
            "accessed" => SortKey::Accessed,
            "created" => SortKey::Created,
            other => bail!("files cannot be sorted by `{other}`"),
        };
        Ok(Some((key, flag == Flag::Sortr)))
    }

    /// A number of bytes, such as `10M`.
    pub fn size(&self, flag: Flag) -> Result<Option<u64>> {
        Ok(self.flags.value::<String>(flag)?.map(|it| grep_cli::parse_human_readable_size(&it)).transpose()?)
    }
}

fn split(arguments: &[OsString]) -> Result<(Flags, Vec<OsString>)> {
    let operands = Arg::new("operands").action(ArgAction::Append).value_parser(value_parser!(OsString));
    let command = Command::new("rg").no_binary_name(true).disable_help_flag(true).args(Flags::arguments(false));
    let command =
        command.mut_arg("max-depth", |it| it.alias("maxdepth")).mut_arg("passthru", |it| it.alias("passthrough"));
    let mut matches = match command.arg(operands).try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(error) => match error.get(clap::error::ContextKind::InvalidArg) {
            Some(flag) if error.kind() == clap::error::ErrorKind::UnknownArgument => {
                bail!("an index cannot answer {flag}")
            }
            _ => return Err(error.into()),
        },
    };
    Ok((Flags::of(&matches, false), matches.remove_many("operands").into_iter().flatten().collect()))
}

/// The file has one argument on each line.
fn config_arguments(path: &Path) -> Result<Vec<OsString>> {
    let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let lines = text.lines().map(ByteSlice::trim).filter(|line| !line.is_empty() && !line.starts_with(b"#"));
    lines.map(|line| Ok(line.to_os_str()?.to_owned())).collect()
}
