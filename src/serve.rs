//! `serve`: starts a live index or the front of a cluster, and the site on top of it.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde_json::json;
use symtrail_cli::{ExitReason, Output, ProgressBar, ServeArgs, new_token, say, say_problems};
use symtrail_cluster::Front;
use symtrail_engine::{Config, Engine, Live, Registration, Report, Selection, Settings, SiteRules};
use symtrail_platform::{AccountLookup, Hangups};
use symtrail_web::{Server, ServerOptions};

use crate::daemon::Hosted;
use crate::reload::{Content, Reloader, Serving};

const DEFAULT_ADDRESS: &str = "127.0.0.1:7878";

/// The address is held back this long for the first scan, so that a script's first answers are usually complete.
const FIRST_SCAN: Duration = Duration::from_millis(1000);

pub fn serve(engine: &Engine, args: ServeArgs, output: &mut Output) -> Result<ExitReason> {
    let reloader = Reloader::new(engine, &args, Hangups::catch());
    let mut notice = None;
    let registration = engine.registration(args.sources.clone().into(), |it| notice = Some(it))?;
    let is_front = registration.config.cluster.is_some();
    notice.iter().filter(|_| !is_front).for_each(|notice| say(&notice.to_string()));
    if is_front && args.sources.sources.len() + args.sources.source_root.len() > 0 {
        bail!("with a [cluster] table the projects come from the shards; give this source to `symtrail publish`");
    }
    let accounts = AccountLookup::detect();
    let options = server_options(&args, &registration.config, accounts.is_none().then(new_token).transpose()?);
    let server = Server::bind(&options).map_err(|message| anyhow!(message))?;
    ctrlc::set_handler(server.stopper())?;
    // That handler took SIGHUP too.
    Hangups::catch();

    let (content, connector, selection, local) = if is_front {
        let front = Front::start(crate::cluster::join(&registration.config)?, SiteRules::of(&registration.config))?;
        say_how_to_log_in(&options);
        (Content::Cluster(front.clone()), front.connector(), Selection::default(), None)
    } else {
        let (sources, settings) = (engine.register(&registration)?, engine.settings()?);
        let selection = selection(&registration, &settings, &sources, &options);
        let (daemon, with_daemon) = Hosted::start(engine)?;
        let live = Arc::new(Live::start(&with_daemon, selection.clone(), report)?);
        say_what_is_withheld(&settings, &sources, &options);
        live.wait_until_current(FIRST_SCAN);
        (Content::Index(live.clone()), live.connector(), selection, Some((daemon, live)))
    };

    let url = server.url();
    if output.is_json { output.json(&json!({ "url": url })) } else { writeln!(output, "{url}") }?;
    output.flush()?;
    if (args.open || registration.config.open)
        && let Err(error) = open::that_detached(&url)
    {
        say(&format!("cannot open a browser: {error}"));
    }
    let watched = local.as_ref().map(|(_, live)| live.clone());
    let _bar = watched.map(|live| ProgressBar::follow(move || Some(live.build_progress())));
    let serving = Serving { registration, options, selection };
    server.run(connector, accounts, |controls| reloader.follow(serving, content, Some(controls)))?;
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
    say_how_to_log_in(options);
}

fn say_how_to_log_in(options: &ServerOptions) {
    if let Some(token) = options.owner_token.as_ref().filter(|_| !options.is_shared()) {
        let cause = "this system does not tell which account is connecting";
        say(&format!("{cause}, so log in with any name and this password, or send it as a bearer token: {token}"));
    }
}

pub fn report(report: Report) {
    match report {
        Report::Status(status) => say_problems(&status),
        Report::Warning(warning) => say(&warning),
    }
}
