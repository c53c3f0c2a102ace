//! Refuses a git that is too old to be run safely.
//!
//! git 2.32 added `GIT_CONFIG_GLOBAL`. An older one ignores that variable, and would obey the user's own settings.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{Cancel, Error, Process, Result, RunLimits};

const OLDEST: [u32; 2] = [2, 32];

/// Only a success is cached, so that upgrading git needs no restart.
static IS_CHECKED: AtomicBool = AtomicBool::new(false);

/// Runs `git version`, unless this process has already seen a git that is new enough.
pub(crate) fn check(limits: RunLimits, cancel: &Cancel) -> Result<()> {
    if IS_CHECKED.load(Relaxed) {
        return Ok(());
    }
    let mut program = crate::command::isolated_git();
    program.arg("version");
    let printed = std::io::read_to_string(Process::start(
        program,
        None,
        limits,
        cancel.clone(),
        Some(&symtrail_vcs::PROCESSES),
    )?)?;
    if !is_new_enough(&printed) {
        return Err(Error::OldProgram { needed: "git 2.32", found: printed.trim().to_owned() });
    }
    IS_CHECKED.store(true, Relaxed);
    Ok(())
}

fn is_new_enough(printed: &str) -> bool {
    let number = printed.strip_prefix("git version ").unwrap_or_default();
    number.split(|c: char| !c.is_ascii_digit()).map_while(|part| part.parse::<u32>().ok()).ge(OLDEST)
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_compare_as_numbers() {
        let is_new_enough = |number| super::is_new_enough(&format!("git version {number}\n"));
        assert_eq!(["2.32.0", "2.39.5 (Apple Git-154)", "2.100.0.windows.1", "3.0.0"].map(is_new_enough), [true; 4]);
        assert_eq!(["2.31.8", "2.4.0", "1.99.0", "unknown"].map(is_new_enough), [false; 4]);
    }
}
