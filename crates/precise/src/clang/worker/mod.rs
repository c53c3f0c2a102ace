//! The worker process: the only code that touches libclang.
//!
//! - `library` finds and loads libclang, and `api` wraps the calls that are used.
//! - `indexer` runs a parse, and passes clang's reports to a `collector`.
//! - `symbols` names what a cursor means, `macros` finds names in the bodies of macros, and `source` turns offsets
//!   into lines and columns.
//! - `lookups` notes where headers were looked for.
//! - `supported` finds out which flags libclang accepts. `conditions` reads the `#if` lines of a file, and `uncertain`
//!   finds those that libclang may decide differently from the build's compiler.

mod api;
mod collector;
mod conditions;
mod indexer;
mod library;
mod lookups;
mod macros;
mod source;
mod supported;
mod symbols;
mod uncertain;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{env, fs, panic, process, thread};

use self::collector::{Collector, FileCaches};
use self::indexer::{IndexSession, Purpose};
use self::supported::FlagSupport;
use self::uncertain::UncertainNames;
use super::directives::{directive, names};
use super::flags::Flags;
use super::protocol::{self, GREETING, Setup, Sharing, Task, WorkerReply, WorkerRequest};
use super::record::{Input, ParsedUnit};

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
    let support = FlagSupport::new(&base_arguments, &setup.scratch)?;
    let (caches, uncertain_in_preamble) = Default::default();
    let mut server = Server { setup, base_arguments, session: None, support, caches, uncertain_in_preamble };
    // If the driver has gone, the reader of requests cleans up and ends the process.
    requests.into_iter().for_each(|request| _ = protocol::send(&mut output, &server.answer(&request)));
    Ok(())
}

/// Reads on a thread of its own, so that the driver's death ends the process even in the middle of a parse.
fn read_requests(scratch: PathBuf) -> mpsc::Receiver<WorkerRequest> {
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
    session: Option<(IndexSession, Flags)>,
    support: FlagSupport,
    caches: FileCaches,
    /// The uncertain names of the current preamble, which its units inherit.
    uncertain_in_preamble: UncertainNames,
}

impl Server {
    fn answer(&mut self, WorkerRequest { flags, task }: &WorkerRequest) -> WorkerReply {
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
                self.session.take_if(|(_, first)| *sharing == Sharing::Nothing || !first.agrees_with(flags));
                let preamble = (*sharing == Sharing::BodiesAndPreamble).then_some(precompiled.as_path());
                self.parse(file, flags, Purpose::Unit { preamble })
            }
        }
    }

    fn parse(&mut self, file: &Path, flags: &Flags, purpose: Purpose) -> WorkerReply {
        if !file.is_file() {
            return failure(file, "the file does not exist".to_owned());
        }
        let is_first = self.session.is_none();
        let (session, _) = self.session.get_or_insert_with(|| (IndexSession::new(), flags.clone()));
        let (mut flags, refused_flags) = self.support.adapt(flags);
        let wrappers = replace_cmake_pch_wrappers(&mut flags, &self.setup.scratch);
        let mut uncertain = match purpose {
            Purpose::Unit { preamble: Some(_) } => self.uncertain_in_preamble.clone(),
            _ => UncertainNames::new(&flags),
        };
        let mut collector = Collector::new(&self.setup, &flags, &mut self.caches);
        let arguments = [self.base_arguments.clone(), flags.arguments()].concat();
        let mut reply = match session.index(file, &flags.dialect.language, arguments, purpose, &mut collector) {
            Ok(unit) => collector.finish(&unit, is_first, &mut uncertain),
            Err(error) => {
                let mut reply = failure(file, error);
                reply.record.probes = collector.lookups.take_probes();
                reply
            }
        };
        if matches!(purpose, Purpose::Precompile(_)) {
            self.uncertain_in_preamble = uncertain;
        }
        // The copies of the wrappers go with the worker, so the originals stand for them.
        reply.record.probes.retain(|probe| !probe.path.starts_with(&self.setup.scratch));
        reply.record.inputs.retain(|input| !input.file.starts_with(&self.setup.scratch));
        reply.record.inputs.extend(wrappers);
        reply.record.refused_flags = refused_flags;
        // Bodies that were parsed amid errors may have lost names, so later units must not skip them.
        self.session.take_if(|_| reply.record.first_error.is_some());
        reply
    }
}

/// CMake includes a target's precompiled headers through a wrapper that marks them as system headers, in which clang
/// reports no references. This points the flags at copies without that mark, and returns the originals.
fn replace_cmake_pch_wrappers(flags: &mut Flags, scratch: &Path) -> Vec<Input> {
    let is_mark = |line: &str| {
        directive(line)
            .is_some_and(|(keyword, rest)| keyword == "pragma" && names(rest).any(|it| it == "system_header"))
    };
    let mut originals = Vec::new();
    for (_, value) in flags.preprocessor.iter_mut().filter(|(option, _)| option == "-include") {
        let file = flags.directory.join(&*value);
        let is_wrapper = file.file_stem().is_some_and(|stem| stem.to_string_lossy().starts_with("cmake_pch"));
        let Some(Ok(text)) = (is_wrapper && file.is_file()).then(|| fs::read_to_string(&file)) else { continue };
        let content = blake3::hash(text.as_bytes());
        let copy = scratch.join(format!("{content}.h"));
        let unmarked: String = text.split_inclusive('\n').filter(|line| !is_mark(line)).collect();
        // Writing the copy again would invalidate a preamble that was made with it.
        if copy.exists() || fs::write(&copy, unmarked).is_ok() {
            *value = copy.display().to_string();
            originals.push(Input { file, content: Some(content.into()) });
        }
    }
    originals
}

fn failure(file: &Path, error: String) -> WorkerReply {
    let record =
        ParsedUnit { inputs: vec![Input::as_on_disk(file)], first_error: Some(error), ..ParsedUnit::default() };
    WorkerReply { record, chunks: Vec::new() }
}
