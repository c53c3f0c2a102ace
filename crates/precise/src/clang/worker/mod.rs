//! The worker process: the only code that touches libclang.
//!
//! - `library` finds and loads libclang, and `api` wraps the calls that are used.
//! - `indexer` runs a parse, and passes clang's reports to a `collector`.
//! - `symbols` names what a cursor means, `macros` finds names in the bodies of macros, and `source` turns offsets
//!   into lines and columns.
//! - `lookups` notes where headers were looked for.

mod api;
mod collector;
mod indexer;
mod library;
mod lookups;
mod macros;
mod source;
mod symbols;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{env, fs, panic, process, thread};

use self::collector::Collector;
use self::indexer::{Purpose, Session};
use super::flags::Flags;
use super::protocol::{self, GREETING, Reply, Request, Setup, Sharing, Task};
use super::record::{Input, Presence, Record};

/// Clang recurses on nested expressions, and generated code nests deeply.
const STACK_SIZE: usize = 256 << 20;

/// Serves [`update`](super::update) on standard input and output, and ends the process when the input ends.
pub fn run_worker() -> ! {
    let served = thread::Builder::new().stack_size(STACK_SIZE).spawn(serve).map(|thread| thread.join());
    process::exit(if matches!(served, Ok(Ok(Ok(())))) { 0 } else { 2 })
}

fn serve() -> io::Result<()> {
    // A panic must end the process wherever it happens, or the driver would wait out its time limit.
    panic::set_hook(Box::new(|_| process::abort()));
    let mut output = io::stdout().lock();
    let library = library::load();
    output.write_all(GREETING.as_bytes())?;
    protocol::send(&mut output, &library.as_ref().map(|_| ()))?;
    let (Ok(base_arguments), Some(setup)) = (library, protocol::receive::<Setup>(&mut io::stdin())) else {
        return Ok(());
    };

    let requests = read_requests(setup.scratch.clone());
    let mut server = Server { setup, base_arguments, session: None, presence: Presence::default() };
    // If the driver has gone, the reader of requests cleans up and ends the process.
    requests.into_iter().for_each(|request| _ = protocol::send(&mut output, &server.answer(&request)));
    Ok(())
}

/// Reads on a thread of its own, so that the driver's death ends the process even in the middle of a parse.
fn read_requests(scratch: PathBuf) -> mpsc::Receiver<Request> {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        while let Some(request) = protocol::receive(&mut io::stdin()) {
            _ = sender.send(request);
        }
        _ = fs::remove_dir_all(scratch);
        process::exit(0)
    });
    requests
}

struct Server {
    setup: Setup,
    base_arguments: Vec<String>,
    /// With the flags of its first unit.
    session: Option<(Session, Flags)>,
    presence: Presence,
}

impl Server {
    fn answer(&mut self, Request { flags, task }: &Request) -> Reply {
        // A build folder that has been removed matters only to relative paths.
        _ = env::set_current_dir(&flags.directory);
        let precompiled = self.setup.scratch.join("preamble.pch");
        match task {
            Task::Precompile(text) => {
                let file = self.setup.scratch.join("preamble.h");
                if let Err(error) = fs::write(&file, text) {
                    return failure(&file, error.to_string());
                }
                self.session = None;
                self.parse(&file, flags, Purpose::Precompile(&precompiled))
            }
            Task::Parse(file, sharing) => {
                // Clang skips a body that it has seen, whatever the macros were then.
                self.session.take_if(|(_, first)| {
                    *sharing == Sharing::Nothing || first.settings != flags.settings || first.language != flags.language
                });
                let preamble = (*sharing == Sharing::BodiesAndPreamble).then_some(precompiled.as_path());
                self.parse(file, flags, Purpose::Unit { preamble })
            }
        }
    }

    fn parse(&mut self, file: &Path, flags: &Flags, purpose: Purpose) -> Reply {
        if !file.is_file() {
            return failure(file, "the file does not exist".to_owned());
        }
        let is_first = self.session.is_none();
        let (session, _) = self.session.get_or_insert_with(|| (Session::new(), flags.clone()));
        let mut collector = Collector::new(&self.setup, flags, &mut self.presence);
        let arguments = [self.base_arguments.clone(), flags.arguments()].concat();
        let reply = match session.index(file, &flags.language, arguments, purpose, &mut collector) {
            Ok(unit) => collector.finish(&unit, is_first),
            Err(error) => {
                let mut reply = failure(file, error);
                reply.record.probes = collector.lookups.take_probes();
                reply
            }
        };
        // Bodies that were parsed amid errors may have lost names, so later units must not skip them.
        self.session.take_if(|_| reply.record.first_error.is_some());
        reply
    }
}

fn failure(file: &Path, error: String) -> Reply {
    let record = Record { inputs: vec![Input::as_on_disk(file)], first_error: Some(error), ..Record::default() };
    Reply { record, chunks: Vec::new() }
}
