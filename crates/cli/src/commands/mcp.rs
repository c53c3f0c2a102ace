//! `mcp`.

use anyhow::Result;
use symtrail_mcp::{Tools, serve_stdio};
use symtrail_protocol::{Refresh, SessionOptions};

use super::Context;
use crate::ExitReason;
use crate::args::McpArgs;
use crate::output::say;

pub fn mcp(context: &Context, args: McpArgs) -> Result<ExitReason> {
    context.catch_interrupts()?;
    let _progress = context.open_with_bar();
    let session = SessionOptions {
        working_folder: Some(std::env::current_dir()?.into()),
        only_projects: args.project,
        refresh: if args.no_refresh { Refresh::IfUnindexed(args.timeout) } else { Refresh::Within(args.timeout) },
        ..SessionOptions::default()
    };
    let connect = context.connect.clone();
    let outcome =
        serve_stdio(Tools { connect, session, time_limit: args.timeout, on_notice: |it| say(&it.to_string()) });
    // A build that is under way is taken back.
    context.interrupt.cancel();
    Ok(outcome.map(|()| ExitReason::Done)?)
}
