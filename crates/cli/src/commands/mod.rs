//! One module for each command, or for a few that are alike.

mod grep;
mod help;
mod index;
mod mcp;
mod navigate;
mod scope;
mod search;
mod status;
mod token;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};
use symtrail_protocol::{Canceller, Client, Connector, Question, Refresh, SessionOptions, Warning};

pub use self::status::say_problems;
pub use self::token::new_token;
use crate::ExitReason;
use crate::args::Command;
use crate::output::{Output, ProgressBar, say};

/// How long an interrupted command may take to clear up. It may be stuck waiting for another writer.
const PATIENCE: Duration = Duration::from_secs(1);

/// A bar costs a thread, so a session that checks no files starts one only if it has to index a new project.
type LazyBar = Arc<OnceLock<ProgressBar>>;

/// What a command reaches the index through.
struct Context<'a> {
    connect: &'a Connector,
    /// Stops all work of this process.
    interrupt: &'a Canceller,
}

/// Runs any command except `serve` and `daemon`. A command that changes the index has Ctrl-C cancel `interrupt`.
pub fn run(command: Command, connect: &Connector, interrupt: &Canceller, output: &mut Output) -> Result<ExitReason> {
    let context = &Context { connect, interrupt };
    match command {
        Command::Serve(_) | Command::Daemon(_) => bail!("this command needs an index of its own"),
        Command::Index(args) => index::index(context, args, output),
        Command::Search(args) => search::search(context, &args, output),
        Command::Grep(args) => grep::grep(context, args, output),
        Command::Def(args) => navigate::navigate(context, Question::Def, &args, output),
        Command::Decls(args) => navigate::navigate(context, Question::Decls, &args, output),
        Command::Refs(args) => navigate::navigate(context, Question::Refs, &args, output),
        Command::Derived(args) => navigate::navigate(context, Question::Derived, &args, output),
        Command::Overrides(args) => navigate::navigate(context, Question::Overrides, &args, output),
        Command::Callers(args) => navigate::navigate(context, Question::Callers, &args, output),
        Command::Callees(args) => navigate::navigate(context, Question::Callees, &args, output),
        Command::Record(args) => navigate::record(context, &args, output),
        Command::Outline(args) => navigate::outline(context, &args, output),
        Command::Status(args) => status::status(context, &args, output),
        Command::Mcp(args) => mcp::mcp(context, args),
        Command::Verify => index::verify(context, output),
        Command::Remove { names } => index::remove(context, names, output),
        Command::Token { user } => token::token(&user, output),
        Command::Completions { shell } => help::completions(shell, output),
        Command::Manual { folder } => help::manual(&folder),
    }
}

impl Context<'_> {
    /// Opens a session. Its progress shows for as long as the bar is kept.
    fn open(&self, refresh: Refresh) -> (Client, LazyBar) {
        let working_folder = std::env::current_dir().ok().map(Into::into);
        let service = (self.connect)(SessionOptions { working_folder, refresh, ..SessionOptions::default() });
        let client = Client::new(service, self.interrupt.token());
        let bar = LazyBar::default();
        if refresh.checks_files() {
            bar.get_or_init(|| ProgressBar::of_session(&client));
        }
        let (late_bar, follower) = (LazyBar::downgrade(&bar), client.clone());
        let on_notice = move |notice: &Warning| {
            say(&notice.to_string());
            if let (Warning::ProjectAdded { .. }, Some(bar)) = (notice, late_bar.upgrade()) {
                bar.get_or_init(|| ProgressBar::of_session(&follower));
            }
        };
        (client.with_notices(on_notice), bar)
    }

    /// From now on, Ctrl-C makes a writer stop and take back what it wrote.
    fn catch_interrupts(&self) -> Result<()> {
        let interrupt = self.interrupt.clone();
        Ok(ctrlc::set_handler(move || {
            interrupt.cancel();
            std::thread::sleep(PATIENCE);
            std::process::exit(ExitReason::Interrupted as i32);
        })?)
    }
}

fn refresh_unless(no_refresh: bool) -> Refresh {
    if no_refresh { Refresh::Never } else { Refresh::Always }
}
