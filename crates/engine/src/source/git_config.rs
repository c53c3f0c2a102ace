//! The settings of git that decide which files a work tree has, from every place where git looks for them.
//!
//! gix parses each file. Includes are followed here, because gix passes over an included file that it may not read,
//! and tests `hasconfig:` against only some of the remotes.

use std::env;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use gix_config::file::{Metadata, init};
use gix_config::{Boolean, File, Source};
use gix_ignore::glob::wildmatch::Mode;
use symtrail_platform::{os_bytes, path_from_bytes};

use super::rule_file::{self, RuleError, SymlinkPolicy, unreadable};
use crate::error::Result;

/// git's own limit.
const MAX_INCLUDE_DEPTH: usize = 10;

/// What errors call the settings that come from `GIT_CONFIG_COUNT` and `git -c`.
const ENVIRONMENT: &str = "git's settings in the environment";

/// The values in force. A relative path starts from the top of the work tree.
#[derive(Clone, Default, PartialEq)]
pub struct GitConfig {
    pub excludes_file: Option<PathBuf>,
    pub attributes_file: Option<PathBuf>,
    pub ignores_case: bool,
    pub precomposes_unicode: bool,
    pub is_sparse: bool,
    pub is_sha256: bool,
    has_worktree_config: bool,
}

impl GitConfig {
    /// Also returns the files that were looked at, whether or not they exist.
    pub fn read(git_folder: &Path, common_folder: &Path) -> (Result<GitConfig, RuleError>, Vec<PathBuf>) {
        let mut loader = ConfigLoader::new(git_folder, None);
        let mut outcome = loader.load_all(common_folder);
        // A condition on remotes counts those that are set later too, so git also reads everything twice.
        if outcome.is_ok() && loader.needs_urls {
            loader = ConfigLoader::new(git_folder, Some(loader.urls));
            outcome = loader.load_all(common_folder);
        }
        (outcome.map(|()| loader.config), loader.files)
    }
}

struct ConfigLoader<'a> {
    git_folder: &'a Path,
    config: GitConfig,
    files: Vec<PathBuf>,
    /// The addresses of the remotes that have been read so far.
    urls: Vec<BString>,
    /// Those of all remotes, on a second reading.
    all_urls: Option<Vec<BString>>,
    needs_urls: bool,
}

impl<'a> ConfigLoader<'a> {
    fn new(git_folder: &'a Path, all_urls: Option<Vec<BString>>) -> ConfigLoader<'a> {
        let default_file = |name: &str| {
            let own = env::var_os("XDG_CONFIG_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
            Some(own.or_else(|| Some(env::home_dir()?.join(".config")))?.join("git").join(name))
        };
        let config = GitConfig {
            excludes_file: default_file("ignore"),
            attributes_file: default_file("attributes"),
            ..GitConfig::default()
        };
        ConfigLoader { git_folder, config, files: Vec::new(), urls: Vec::new(), all_urls, needs_urls: false }
    }

    fn load_all(&mut self, common_folder: &Path) -> Result<(), RuleError> {
        // An empty XDG_CONFIG_HOME counts as unset.
        let mut variable = |name: &str| env::var_os(name).filter(|it| name != "XDG_CONFIG_HOME" || !it.is_empty());
        for source in [Source::System, Source::Git, Source::User] {
            source.storage_location(&mut variable).map_or(Ok(()), |path| self.load(&path, 0))?;
        }
        self.load(&common_folder.join("config"), 0)?;
        if self.config.has_worktree_config {
            self.load(&self.git_folder.join("config.worktree"), 0)?;
        }
        let origin = Path::new(ENVIRONMENT);
        let counted = File::from_env(init::Options::default()).map_err(|error| unreadable(origin, error))?;
        let given = command_line_settings().map_err(|cause| unreadable(origin, cause))?;
        counted.iter().chain(&given).try_for_each(|file| self.apply(file, origin, 0))
    }

    fn load(&mut self, path: &Path, depth: usize) -> Result<(), RuleError> {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(unreadable(path, format!("it is included through more than {MAX_INCLUDE_DEPTH} files")));
        }
        self.files.push(path.to_owned());
        let Some(bytes) = rule_file::read(path, SymlinkPolicy::Followed)? else { return Ok(()) };
        let options = init::Options { lossy: true, ..Default::default() };
        let file = File::from_bytes_no_includes(&bytes, Metadata::api(), options);
        self.apply(&file.map_err(|_| unreadable(path, "it is not a valid git config file"))?, path, depth)
    }

    /// Takes the sections in order, so that the last value wins.
    fn apply(&mut self, file: &File, origin: &Path, depth: usize) -> Result<(), RuleError> {
        for section in file.sections() {
            let invalid = |key: &str| unreadable(origin, format!("the value of {key} is not valid"));
            let set_flag = |key: &str, flag: &mut bool| {
                if let Some(value) = section.value_implicit(key) {
                    *flag = value.map_or(Ok(Boolean(true)), Boolean::try_from).map_err(|_| invalid(key))?.0;
                }
                Ok::<_, RuleError>(())
            };
            let set_path = |key: &str, path: &mut Option<PathBuf>| {
                if let Some(value) = section.value(key) {
                    *path = (!value.is_empty()).then(|| expand(&value).ok_or_else(|| invalid(key))).transpose()?;
                }
                Ok::<_, RuleError>(())
            };
            let include = |loader: &mut Self| {
                section.values("path").iter().try_for_each(|written| {
                    let path = expand(written).ok_or_else(|| invalid("include.path"))?;
                    loader.load(&origin.parent().unwrap_or(origin).join(path), depth + 1)
                })
            };
            match (&section.header().name().to_ascii_lowercase()[..], section.header().subsection_name()) {
                (b"core", None) => {
                    set_path("excludesFile", &mut self.config.excludes_file)?;
                    set_path("attributesFile", &mut self.config.attributes_file)?;
                    set_flag("ignoreCase", &mut self.config.ignores_case)?;
                    set_flag("precomposeUnicode", &mut self.config.precomposes_unicode)?;
                    set_flag("sparseCheckout", &mut self.config.is_sparse)?;
                }
                (b"extensions", None) => {
                    set_flag("worktreeConfig", &mut self.config.has_worktree_config)?;
                    self.config.is_sha256 |= section.value("objectFormat").is_some_and(|format| format == "sha256");
                }
                (b"remote", Some(_)) => self.urls.extend(section.values("url")),
                (b"include", None) => include(self)?,
                (b"includeif", Some(condition)) => match self.holds(condition, origin) {
                    Ok(true) => include(self)?,
                    Ok(false) => {}
                    // A condition that cannot be tested matters only if its file changes one of our settings.
                    Err(error) => {
                        let before = self.config.clone();
                        include(self)?;
                        if self.config != before {
                            return Err(error);
                        }
                    }
                },
                _ => {}
            }
        }
        Ok(())
    }

    /// Tests the condition of an `includeIf` in the file `origin`.
    fn holds(&mut self, condition: &[u8], origin: &Path) -> Result<bool, RuleError> {
        Ok(match condition.split_once_str(":") {
            Some((b"gitdir", pattern)) => self.is_git_folder(pattern, origin, Mode::empty()),
            Some((b"gitdir/i", pattern)) => self.is_git_folder(pattern, origin, Mode::IGNORE_CASE),
            Some((b"onbranch", pattern)) => {
                self.branch()?.is_some_and(|branch| matches(&with_all_below(pattern), &branch, Mode::empty()))
            }
            Some((b"hasconfig", rest)) if let Some(pattern) = rest.strip_prefix(b"remote.*.url:") => {
                self.needs_urls = true;
                self.all_urls.iter().flatten().any(|url| matches(pattern, url, Mode::empty()))
            }
            _ => false,
        })
    }

    fn branch(&mut self) -> Result<Option<Vec<u8>>, RuleError> {
        let path = self.git_folder.join("HEAD");
        self.files.push(path.clone());
        let head = match path.read_link() {
            Ok(target) if target.starts_with("refs") => os_bytes(target.as_os_str()).into_owned(),
            _ => rule_file::read(&path, SymlinkPolicy::Followed)?.unwrap_or_default(),
        };
        match head.strip_prefix(b"ref:").unwrap_or(&head).trim_ascii().strip_prefix(b"refs/heads/") {
            Some(b".invalid") => {
                Err(unreadable(&path, "`includeIf onbranch:` needs its branch, which is in a reftable"))
            }
            branch => Ok(branch.map(<[u8]>::to_vec)),
        }
    }

    fn is_git_folder(&self, written: &[u8], origin: &Path, mode: Mode) -> bool {
        let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let pattern = match written.strip_prefix(b"./") {
            Some(rest) => real(origin).with_file_name(path_from_bytes(rest).as_os_str()),
            None => Path::new("**").join(expand(written).unwrap_or_default()),
        };
        // git also tries the path by which the user came, which may lead through a link that the pattern names.
        let resolved = pattern.ancestors().filter(|start| start.is_absolute()).find_map(|start| {
            let rest = pattern.strip_prefix(start).ok()?;
            Some(dunce::canonicalize(start).ok()?.iter().chain(rest).collect::<PathBuf>())
        });
        let folder = with_slashes(&real(self.git_folder));
        resolved.iter().chain([&pattern]).map(|pattern| with_slashes(pattern)).any(|pattern| {
            let end: &[u8] = if written.ends_with(b"/") { b"/**" } else { b"" };
            matches(&[pattern.strip_suffix(b"/").unwrap_or(&pattern), end].concat(), &folder, mode)
        })
    }
}

/// The settings of `git -c`, which it passes on to aliases and hooks as words quoted for a shell.
fn command_line_settings() -> Result<Option<File>, &'static str> {
    const INVALID: &str = "GIT_CONFIG_PARAMETERS is not valid";
    let Some(quoted) = env::var_os("GIT_CONFIG_PARAMETERS") else { return Ok(None) };
    let mut file = File::new(Metadata::api());
    for setting in shlex::bytes::split(&os_bytes(&quoted)).ok_or(INVALID)? {
        let (key, value) = setting.split_once_str("=").unwrap_or((&setting, b"true"));
        let key = gix_config::KeyRef::parse_unvalidated(key.as_bstr()).ok_or(INVALID)?;
        let section = file.new_section(key.section_name, key.subsection_name.map(BString::from));
        section.map_err(|_| INVALID)?.push(key.value_name, Some(value.as_bstr())).map_err(|_| INVALID)?;
    }
    Ok(Some(file))
}

/// Replaces a leading `~` or `~user`.
fn expand(written: &[u8]) -> Option<PathBuf> {
    let home = env::home_dir();
    let context = gix_config::path::interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
    gix_config::Path::from(written.as_bstr()).interpolate(context).ok()
}

fn with_all_below(pattern: &[u8]) -> Vec<u8> {
    [pattern, if pattern.ends_with(b"/") { b"**" } else { b"" }].concat()
}

fn with_slashes(path: &Path) -> Vec<u8> {
    os_bytes(path.as_os_str()).replace(std::path::MAIN_SEPARATOR_STR, "/")
}

fn matches(pattern: &[u8], text: &[u8], mode: Mode) -> bool {
    gix_ignore::glob::wildmatch(pattern.into(), text.into(), mode | Mode::NO_MATCH_SLASH_LITERAL)
}
