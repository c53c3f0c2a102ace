//! `serve`: starts a live index, and the site on top of it.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::json;
use symtrail_cli::{ExitReason, Output, ProgressBar, ServeArgs, new_token, say, say_problems};
use symtrail_engine::{Config, Engine, Live, Registration, Report, Selection, Settings};
use symtrail_platform::{AccountLookup, Hangups};
use symtrail_web::{Server, ServerOptions};

use crate::daemon::Hosted;
use crate::reload::{Reloader, Serving};

const DEFAULT_ADDRESS: &str = "127.0.0.1:7878";

/// The address is held back this long for the first scan, so that a script's first answers are usually complete.
const FIRST_SCAN: Duration = Duration::from_millis(1000);

pub fn serve(engine: &Engine, args: ServeArgs, output: &mut Output) -> Result<ExitReason> {
    let reloader = Reloader::new(engine, &args, Hangups::catch());
    let registration = engine.registration(args.sources.clone().into(), |notice| say(&notice.to_string()))?;
    let accounts = AccountLookup::detect();
    let options = server_options(&args, &registration.config, accounts.is_none().then(new_token).transpose()?);
    let server = Server::bind(&options).map_err(|message| anyhow!(message))?;
    ctrlc::set_handler(server.stopper())?;
    // That handler took SIGHUP too.
    Hangups::catch();

    let sources = engine.register(&registration)?;

    let settings = engine.settings()?;
    let selection = selection(&registration, &settings, &sources, &options);
    let (_daemon, with_daemon) = Hosted::start(engine)?;
    let live = Arc::new(Live::start(&with_daemon, selection.clone(), report)?);
    say_what_is_withheld(&settings, &sources, &options);
    live.wait_until_current(FIRST_SCAN);

    let url = server.url();
    if output.is_json { output.json(&json!({ "url": url })) } else { writeln!(output, "{url}") }?;
    output.flush()?;
    if (args.open || registration.config.open)
        && let Err(error) = open::that_detached(&url)
    {
        say(&format!("cannot open a browser: {error}"));
    }
    let watched = live.clone();
    let _bar = ProgressBar::follow(move || Some(watched.build_progress()));
    let serving = Serving { registration, options, selection };
    server.run(live.connector(), accounts, |controls| reloader.follow(serving, live, controls))?;
    Ok(ExitReason::Done)
}

/// The command line wins over the config file.
pub fn server_options(args: &ServeArgs, config: &Config, owner_token: Option<String>) -> ServerOptions {
    let is_public = args.public || config.public;
    ServerOptions {
        listen: args.listen.clone().or(config.listen.clone()).unwrap_or_else(|| DEFAULT_ADDRESS.to_owned()),
        base_path: args.base_path.clone().or(config.base_path.clone()).unwrap_or_default(),
        is_public,
        hosts: [&args.host[..], &config.hosts.0].concat(),
        cors_origins: config.cors_origins.0.clone(),
        access: config.access.clone(),
        owner_token,
        logs_requests: args.log_requests || config.log_requests.unwrap_or(is_public || config.access.is_some()),
    }
}

/// What to serve, given the `sources` that the registration stands for.
pub fn selection(
    registration: &Registration,
    settings: &Settings,
    sources: &[String],
    options: &ServerOptions,
) -> Selection {
    let sources = registration.names_sources().then(|| sources.to_vec());
    Selection { sources, remotes: registration.remotes(settings), is_shared: options.is_shared() }
}

/// Tells the owner what they might expect to see on the site and will not, and what to do about it.
pub fn say_what_is_withheld(settings: &Settings, sources: &[String], options: &ServerOptions) {
    for name in &settings.projects_of(sources) {
        if options.access.is_none() && settings.readers_of(name).is_some() {
            say(&format!("{name} has readers and there is no [access] table, so nobody can read it here"));
        }
        for owner in settings.closed_by(name) {
            let cure = format!("`opens = \"{owner}\"` in a table for {name} lifts that");
            say(&format!("{name} holds files of {owner}, so only its readers see it; {cure}"));
        }
        if options.is_shared() && settings.is_adopted(name) {
            say(&format!(
                "{name} was added by a query, so it is not served; add it with `symtrail index DIR` if it should be"
            ));
        }
    }
    if let Some(token) = options.owner_token.as_ref().filter(|_| !options.is_shared()) {
        let cause = "this system does not tell which account is connecting";
        say(&format!("{cause}, so log in with any name and this password, or send it as a bearer token: {token}"));
    }
}

fn report(report: Report) {
    match report {
        Report::Status(status) => say_problems(&status),
        Report::Warning(warning) => say(&warning),
    }
}
