//! The commands that change or check the index.

use std::io::Write;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::json;
use symtrail_protocol::figures::{bytes, counted};
use symtrail_protocol::{Refresh, RemoveProjects, UpdateIndex, VerifyIndex};

use super::Context;
use super::status::say_problems;
use crate::ExitReason;
use crate::args::SourceArgs;
use crate::output::{Output, say};

pub fn index(context: &Context, args: SourceArgs, output: &mut Output) -> Result<ExitReason> {
    let began = Instant::now();
    context.catch_interrupts()?;
    let (client, bar) = context.open_with_bar();
    let report = client.ask(UpdateIndex::from(args))?;
    drop(bar);
    for status in &report.status.projects {
        say_problems(status);
        if output.is_json {
            output.json(&status)?;
        }
    }
    let (read, size) = (counted(report.read_files, "file"), bytes(report.read_bytes));
    let (seconds, total) = (began.elapsed().as_secs_f64(), bytes(report.status.index.unwrap_or_default().bytes));
    let parsed = match report.parsed_units {
        0 => String::new(),
        units => format!(" and parsed {}", counted(units, "unit")),
    };
    say(&format!("read {read} ({size}){parsed} in {seconds:.1} s; the index takes {total}"));
    Ok(if report.is_complete { ExitReason::Done } else { ExitReason::Trouble })
}

pub fn verify(context: &Context, output: &mut Output) -> Result<ExitReason> {
    let faults = context.open(Refresh::Never).0.ask(VerifyIndex {})?;
    faults.iter().for_each(|fault| say(&format!("damaged: {fault}")));
    if output.is_json {
        output.json(&json!({ "sound": faults.is_empty(), "damage": faults }))?;
    } else if faults.is_empty() {
        writeln!(output, "The index is sound.")?;
    }
    if !faults.is_empty() {
        bail!("run `symtrail index` to repair the index");
    }
    Ok(ExitReason::Done)
}

pub fn remove(context: &Context, names: Vec<String>, output: &mut Output) -> Result<ExitReason> {
    context.catch_interrupts()?;
    let (client, _bar) = context.open_with_bar();
    client.ask(RemoveProjects { names: names.clone() })?;
    for name in names {
        if output.is_json { output.json(&json!({ "removed": name }))? } else { say(&format!("removed {name}")) }
    }
    Ok(ExitReason::Done)
}
