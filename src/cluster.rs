//! `publish` and `node`, and the way into a cluster that they share with `serve`.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use symtrail_cli::{Command, ExitReason, NodeArgs, Output, PublishArgs, ServeArgs, SourceArgs, say};
use symtrail_cluster::{Cluster, Node, Published, Publisher, check_shard_name};
use symtrail_engine::{Config, Engine, Live, LocalIndex};
use symtrail_platform::Hangups;
use symtrail_protocol::figures::{bytes, counted};
use symtrail_protocol::{Cancel, Canceller};

use crate::reload::{Content, Reloader, Serving};
use crate::serve::{report, selection, server_options};

pub fn join(config: &Config) -> Result<Cluster> {
    let table = config.cluster.as_ref().context("the config file needs a [cluster] table, with `store` and `nats`")?;
    Cluster::join(table, Arc::new(say))
}

pub fn publish(
    index: &Engine,
    PublishArgs { shard, config, watch }: PublishArgs,
    output: &mut Output,
) -> Result<ExitReason> {
    check_shard_name(&shard)?;
    // Projects share their tables, so any other project in the same index would be uploaded with the shard.
    let engine = Engine::new(&index.folder().join("published").join(&shard));
    let sources = SourceArgs { config: Some(config), ..SourceArgs::default() };
    let args = ServeArgs { sources: sources.clone(), public: true, ..ServeArgs::default() };
    let reloader = watch.then(|| Reloader::new(&engine, &args, Hangups::catch()));
    let registration = engine.registration(sources.clone().into(), |_| {})?;
    ensure!(registration.names_sources(), "the config file names no project to publish");
    let publisher = Publisher::new(join(&registration.config)?, &shard)?;
    let names = engine.register_only(&registration)?;

    // The first commit waits for the whole index.
    let interrupt = Canceller::default();
    let local = LocalIndex::new(engine.clone(), interrupt.token());
    let indexed = symtrail_cli::run(Command::Index(sources), &local.connector(), &interrupt, output)?;
    local.close();

    let (options, settings) = (server_options(&args, &registration.config, None), engine.settings()?);
    let selection = selection(&registration, &settings, &names, &options);
    // `index` has just said what is wrong with each project.
    let live = Arc::new(Live::start(&engine, selection.clone(), if watch { report } else { drop })?);
    ensure!(live.scan_now(&settings.project_names(), &Cancel::NEVER), "the index cannot be read");
    let mut tell = |published: Published| {
        let Published { commit, is_new, tables, bytes: size } = published;
        if output.is_json {
            output
                .json(&json!({ "shard": shard, "commit": commit, "new": is_new, "tables": tables, "bytes": size }))?;
        } else if is_new {
            say(&format!(
                "published shard {shard} as commit {commit}, with {} ({}) uploaded",
                counted(tables, "table"),
                bytes(size)
            ));
        } else {
            say(&format!("shard {shard} has not changed since commit {commit}"));
        }
        output.flush()
    };
    match reloader {
        Some(reloader) => {
            Hangups::catch();
            reloader.follow(Serving { registration, options, selection }, Content::Shard(live.clone()), None);
            publisher.watch(live, |published| drop(tell(published)))?;
        }
        None => tell(publisher.publish(&live)?)?,
    }
    Ok(indexed)
}

pub fn node(index: &Engine, NodeArgs { mut shards, config }: NodeArgs) -> Result<ExitReason> {
    shards.sort();
    shards.dedup();
    shards.iter().try_for_each(|shard| check_shard_name(shard))?;
    let cluster = join(&Config::load(&config)?)?;
    let nodes = shards.iter().map(|shard| Node::start(&cluster, shard, index.folder())).collect::<Result<Vec<_>>>()?;
    // A copy is never left half changed, so there is nothing to clear up.
    ctrlc::set_handler(|| std::process::exit(ExitReason::Done as i32))?;
    while nodes.iter().all(Node::is_running) {
        std::thread::sleep(Duration::from_secs(1));
    }
    bail!("stopping, since a shard is no longer kept up to date")
}
