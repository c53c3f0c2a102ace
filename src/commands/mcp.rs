use anyhow::Result;
use symtrail_engine::Engine;
use symtrail_mcp::{StdioOptions, serve_stdio};

use super::index::interruptible;
use crate::Outcome;
use crate::args::McpArgs;
use crate::output::say;

pub fn mcp(engine: &Engine, args: McpArgs) -> Result<Outcome> {
    let options =
        StdioOptions { projects: args.project, looks_for_edits: !args.no_refresh, time_limit: args.timeout, say };
    interruptible(|progress| serve_stdio(engine, options, progress))?;
    Ok(Outcome::Done)
}
