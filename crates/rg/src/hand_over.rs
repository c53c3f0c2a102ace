//! Runs the real ripgrep, and never this program under its name.

use std::cell::OnceCell;
use std::env::{self, consts};
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A digest of the arguments, and then the programs that have been given them, as a list of paths. A script or a copy
/// that is called `rg` may start this program again, which then tries the next one.
const TRIED: &str = "SYMTRAIL_RG_TRIED";

pub struct Ripgrep<'a> {
    arguments: &'a [OsString],
    tried: Vec<PathBuf>,
    program: OnceCell<Option<PathBuf>>,
}

impl<'a> Ripgrep<'a> {
    pub fn new(arguments: &'a [OsString]) -> Ripgrep<'a> {
        let digest = PathBuf::from(BuildHasherDefault::<DefaultHasher>::new().hash_one(arguments).to_string());
        let inherited = Vec::from_iter(env::split_paths(&env::var_os(TRIED).unwrap_or_default()));
        // Another question may come from a program that ripgrep runs, as with `--pre`.
        let tried = if inherited.first() == Some(&digest) { inherited } else { vec![digest] };
        Ripgrep { arguments, tried, program: OnceCell::new() }
    }

    pub fn has_come_back(&self) -> bool {
        self.tried.len() > 1
    }

    pub fn exists(&self) -> bool {
        self.program().is_some()
    }

    /// Puts ripgrep in this process's place. It returns only to say why it could not.
    pub fn take_over(&self) -> String {
        let Some(program) = self.program() else {
            return "symtrail would pass this to ripgrep, but there is none on the PATH.".to_owned();
        };
        let tried = env::join_paths(self.tried.iter().chain([program])).unwrap_or_default();
        let error = replace_process(Command::new(program).args(self.arguments).env(TRIED, tried));
        format!("cannot run {}: {error}", program.display())
    }

    fn program(&self) -> Option<&PathBuf> {
        let find = || {
            let (folders, this) = (env::var_os("PATH")?, env::current_exe().ok()?);
            let mut programs = env::split_paths(&folders).map(|it| it.join("rg").with_extension(consts::EXE_EXTENSION));
            programs.find(|it| {
                is_program(it) && !self.tried.contains(it) && same_file::is_same_file(it, &this).ok() != Some(true)
            })
        };
        self.program.get_or_init(find).as_ref()
    }
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    path.is_file()
}

#[cfg(unix)]
fn replace_process(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(command: &mut Command) -> std::io::Error {
    command.status().map_or_else(|error| error, |status| std::process::exit(status.code().unwrap_or(2)))
}
