use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::json;
use symtrail_engine::{Engine, Live, LiveEvent, Progress, View};
use symtrail_web::{Server, ServerOptions};

use super::index::registration;
use super::status::say_problems;
use crate::Outcome;
use crate::args::ServeArgs;
use crate::output::{Output, ProgressBar, say};

const DEFAULT_ADDRESS: &str = "127.0.0.1:7878";

/// The address is held back this long for the first look, so that a script's first answers are usually complete.
const FIRST_LOOK: Duration = Duration::from_millis(1000);

pub fn serve(engine: &Engine, args: ServeArgs, output: &mut Output) -> Result<Outcome> {
    let registration = registration(engine, args.sources)?;
    let config = &registration.config;
    let options = ServerOptions {
        listen: args.listen.or(config.listen.clone()).unwrap_or_else(|| DEFAULT_ADDRESS.to_owned()),
        base_path: args.base_path.or(config.base_path.clone()).unwrap_or_default(),
        is_public: args.public || config.public,
        hosts: [&args.host[..], &config.hosts.0].concat(),
        cors_origins: config.cors_origins.0.clone(),
    };
    let server = Server::bind(&options).map_err(|message| anyhow!(message))?;
    ctrlc::set_handler(server.stopper())?;

    let projects = engine.register(&registration)?;
    let progress = Arc::new(Progress::default());
    let live = Live::start(engine, registration.names_sources().then_some(projects), progress.clone(), report)?;
    live.wait_until_current(FIRST_LOOK);

    let url = server.url();
    if output.is_json { output.json(&json!({ "url": url })) } else { writeln!(output, "{url}") }?;
    output.flush()?;
    if (args.open || config.open)
        && let Err(error) = open::that_detached(&url)
    {
        say(&format!("cannot open a browser: {error}"));
    }
    let _bar = ProgressBar::follow(progress);
    server.run(live)?;
    Ok(Outcome::Done)
}

fn report(event: LiveEvent, view: &View) {
    match event {
        LiveEvent::Indexed(names) => {
            names.iter().flat_map(|name| view.project_status(name)).for_each(|status| say_problems(&status))
        }
        LiveEvent::Compiled(name) => view.project_status(&name).iter().for_each(say_problems),
        LiveEvent::Warning(warning) => say(&warning),
    }
}
