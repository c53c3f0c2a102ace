//! The thread that keeps compiler facts current. It reads the published views and commits like any other writer, so
//! nothing else waits for it.

use std::collections::HashMap;
use std::time::Duration;

use symtrail_platform::{Metadata, Stamp};
use symtrail_protocol::{Options, Phase};

use super::panics::caught;
use super::{LiveEvent, Shared};
use crate::view::View;

const TICK: Duration = Duration::from_millis(200);

/// After a change, a project must rest for this many ticks, so that a burst of edits is compiled once.
const QUIET_TICKS: u32 = 15;

/// All that can call for new facts.
#[derive(PartialEq)]
struct Inputs {
    options: Options,
    catalogue: String,
    files: [Option<Stamp>; 2],
    /// A repair drops damaged facts.
    has_facts: bool,
}

struct Seen {
    inputs: Inputs,
    ticks_until_due: Option<u32>,
}

pub fn run(shared: &Shared, report: impl Fn(LiveEvent, &View)) {
    let progress = &shared.compiler_progress;
    let mut projects: HashMap<String, Seen> = HashMap::new();
    while !progress.cancel.is_cancelled() {
        std::thread::sleep(TICK);
        let view = shared.view();
        let engine = view.engine.clone();
        let mut due = Vec::new();
        for name in view.settings.projects.keys() {
            let Some(inputs) = inputs(&view, name) else { continue };
            let ticks_until_due = match projects.get(name) {
                None => Some(0),
                Some(seen) if seen.inputs == inputs => seen.ticks_until_due.and_then(|ticks| ticks.checked_sub(1)),
                Some(_) => Some(QUIET_TICKS),
            };
            due.extend((ticks_until_due == Some(0)).then(|| name.clone()));
            projects.insert(name.clone(), Seen { inputs, ticks_until_due });
        }
        // A view keeps its tables on disk, and a run may take hours.
        drop(view);
        for name in due {
            let (known, names) = (engine.compiler_problems(&name), std::slice::from_ref(&name));
            let outcome = caught(|| engine.compile(names, progress)).and_then(|compiled| {
                let view = engine.stored_view(&engine.settings()?, names)?;
                Ok((compiled, view))
            });
            progress.enter(Phase::Idle);
            match outcome {
                Ok((compiled, view)) if compiled.has_new_facts || compiled.problems != known => {
                    report(LiveEvent::Compiled(name), &view)
                }
                Err(error) if !error.is_interruption() => report(LiveEvent::Warning(error.to_string()), &shared.view()),
                _ => {}
            }
        }
    }
}

/// `None` while the project's text is not ready, and if it neither has facts nor wants them.
fn inputs(view: &View, name: &str) -> Option<Inputs> {
    let options = &view.settings.projects.get(name)?.options;
    let state = view.snapshot.project(name).filter(|_| !view.updating.contains(name))?;
    let has_facts = state.has_facts();
    (has_facts || options.names_compiler_input()).then(|| Inputs {
        options: options.clone(),
        catalogue: state.catalogue_version().to_owned(),
        files: [options.database(), options.scip_index()].map(|path| Some(Metadata::of(path?).ok()?.stamp())),
        has_facts,
    })
}
