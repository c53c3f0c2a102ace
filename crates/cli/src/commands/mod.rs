//! One module for each command, or for a few that are alike.

mod grep;
mod help;
mod history;
mod index;
mod lsp;
mod mcp;
mod navigate;
mod scope;
mod search;
mod status;
mod token;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};
use symtrail_protocol::{Cancel, Canceller, Client, Connector, Question, Refresh, SessionOptions};

pub use self::status::say_problems;
pub use self::token::new_token;
use crate::ExitReason;
use crate::args::Command;
use crate::output::{Output, ProgressBar, say};

/// How long an interrupted command may take to clear up. It may be stuck waiting for another writer.
const PATIENCE: Duration = Duration::from_secs(1);

/// A bar costs a thread, which is a quarter of a small query's time. So it starts when the work first asks whether to stop,
/// as only reading and waiting do.
type LazyBar = Arc<OnceLock<ProgressBar>>;

/// What a command reaches the index through.
struct Context<'a> {
    connect: &'a Connector,
    /// Stops all work of this process.
    interrupt: &'a Canceller,
}

/// Runs any command except `serve`, `publish`, `node`, `daemon` and `rg`. A command that changes the index has Ctrl-C cancel `interrupt`.
pub fn run(command: Command, connect: &Connector, interrupt: &Canceller, output: &mut Output) -> Result<ExitReason> {
    let context = &Context { connect, interrupt };
    match command {
        Command::Serve(_) | Command::Publish(_) | Command::Node(_) | Command::Daemon(_) | Command::Rg { .. } => {
            bail!("this command needs an index of its own")
        }
        Command::Index(args) => index::index(context, args, output),
        Command::Search(args) => search::search(context, &args, output),
        Command::Grep(args) => grep::grep(context, args, output),
        Command::Log(args) => history::log(context, &args, output),
        Command::Blame(args) => history::blame(context, &args, output),
        Command::Def(args) => navigate::navigate(context, Question::Def, &args, output),
        Command::Decls(args) => navigate::navigate(context, Question::Decls, &args, output),
        Command::Type(args) => navigate::navigate(context, Question::Type, &args, output),
        Command::Refs(args) => navigate::navigate(context, Question::Refs, &args, output),
        Command::Derived(args) => navigate::navigate(context, Question::Derived, &args, output),
        Command::Overrides(args) => navigate::navigate(context, Question::Overrides, &args, output),
        Command::Callers(args) => navigate::navigate(context, Question::Callers, &args, output),
        Command::Callees(args) => navigate::navigate(context, Question::Callees, &args, output),
        Command::Writers(args) => navigate::navigate(context, Question::Writers, &args, output),
        Command::Includers(args) => navigate::navigate(context, Question::Includers, &args, output),
        Command::Path(args) => navigate::path(context, &args, output),
        Command::Record(args) => navigate::record(context, &args, output),
        Command::Outline(args) => navigate::outline(context, &args, output),
        Command::Status(args) => status::status(context, &args, output),
        Command::Mcp(args) => mcp::mcp(context, args),
        Command::Lsp { .. } => lsp::lsp(context),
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
        let (bar, follower) = (LazyBar::default(), Client::new(service.clone(), Cancel::NEVER));
        let (late_bar, interrupt) = (LazyBar::downgrade(&bar), self.interrupt.token());
        let cancel = Cancel::when(move || {
            if let Some(bar) = late_bar.upgrade() {
                bar.get_or_init(|| ProgressBar::of_session(&follower));
            }
            interrupt.is_cancelled()
        });
        (Client::new(service, cancel).with_notices(|notice| say(&notice.to_string())), bar)
    }

    /// The same for a command that may wait for a lock, or for another session's work.
    fn open_with_bar(&self) -> (Client, LazyBar) {
        let (client, bar) = self.open(Refresh::Always);
        bar.get_or_init(|| ProgressBar::of_session(&client));
        (client, bar)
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
