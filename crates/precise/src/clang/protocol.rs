//! What the driver and a worker say to each other.
//!
//! The worker writes [`GREETING`], and then a `Result<(), String>` that tells whether it has libclang. The driver sends
//! a [`Setup`], and from then on gets a [`WorkerReply`] to each [`WorkerRequest`]. A message is its length in 4
//! little-endian bytes, and then its packed form.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::flags::Flags;
use super::mounts::Mounts;
use super::record::{self, ParsedUnit};

/// Ends a line. Whatever the program printed before it is ignored.
pub const GREETING: &str = "symtrail clang worker\n";

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub mounts: Mounts,
    /// For the precompiled preamble. Whichever process outlives the other removes it.
    pub scratch: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct WorkerRequest {
    pub flags: Flags,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Parse this text, and keep it for the units that follow.
    Precompile(String),
    Parse(PathBuf, Sharing),
}

/// How much of the worker's earlier work a unit may lean on.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sharing {
    Nothing,
    Bodies,
    BodiesAndPreamble,
}

#[derive(Default, Serialize, Deserialize)]
pub struct WorkerReply {
    pub record: ParsedUnit,
    /// One for each of the record's parts.
    pub chunks: Vec<Vec<u8>>,
}

pub fn send(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let packed = record::pack(message);
    output.write_all(&u32::try_from(packed.len()).map_err(io::Error::other)?.to_le_bytes())?;
    output.write_all(&packed)?;
    output.flush()
}

/// `None` once the other side has gone.
pub fn receive<T: DeserializeOwned>(input: &mut impl Read) -> Option<T> {
    let mut length = [0; 4];
    input.read_exact(&mut length).ok()?;
    let mut packed = Vec::new();
    input.take(u32::from_le_bytes(length).into()).read_to_end(&mut packed).ok()?;
    record::unpack(&packed)
}
