use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::json;
use symtrail_engine::{Config, Engine, Live, LiveEvent, Progress, View};
use symtrail_web::{Server, ServerOptions};

use super::index::registration;
use super::reload::{Reloader, Serving};
use super::status::say_problems;
use crate::Outcome;
use crate::args::ServeArgs;
use crate::output::{Output, ProgressBar, say};

const DEFAULT_ADDRESS: &str = "127.0.0.1:7878";

/// The address is held back this long for the first look, so that a script's first answers are usually complete.
const FIRST_LOOK: Duration = Duration::from_millis(1000);

pub fn serve(engine: &Engine, args: ServeArgs, output: &mut Output) -> Result<Outcome> {
    let reloader = Reloader::new(engine, &args);
    let registration = registration(engine, args.sources.clone())?;
    let options = server_options(&args, &registration.config);
    let server = Server::bind(&options).map_err(|message| anyhow!(message))?;
    ctrlc::set_handler(server.stopper())?;

    let projects = engine.register(&registration)?;
    let progress = Arc::new(Progress::default());
    let settings = engine.settings()?;
    let sources = registration.names_sources().then(|| settings.sources_of(&projects));
    let live = Arc::new(Live::start(engine, sources.clone(), progress.clone(), report)?);
    for name in projects.iter().filter(|name| options.access.is_none() && settings.readers_of(name).is_some()) {
        say(&format!("{name} has readers and there is no [access] table, so nobody can read it here"));
    }
    live.wait_until_current(FIRST_LOOK);

    let url = server.url();
    if output.is_json { output.json(&json!({ "url": url })) } else { writeln!(output, "{url}") }?;
    output.flush()?;
    if (args.open || registration.config.open)
        && let Err(error) = open::that_detached(&url)
    {
        say(&format!("cannot open a browser: {error}"));
    }
    let _bar = ProgressBar::follow(progress);
    let serving = Serving { registration, options, sources };
    server.run(live.clone(), |controls| reloader.follow(serving, live, controls))?;
    Ok(Outcome::Done)
}

/// The command line wins over the config file.
pub fn server_options(args: &ServeArgs, config: &Config) -> ServerOptions {
    let is_public = args.public || config.public;
    ServerOptions {
        listen: args.listen.clone().or(config.listen.clone()).unwrap_or_else(|| DEFAULT_ADDRESS.to_owned()),
        base_path: args.base_path.clone().or(config.base_path.clone()).unwrap_or_default(),
        is_public,
        hosts: [&args.host[..], &config.hosts.0].concat(),
        cors_origins: config.cors_origins.0.clone(),
        access: config.access.clone(),
        logs_requests: args.log_requests || config.log_requests.unwrap_or(is_public || config.access.is_some()),
    }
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
