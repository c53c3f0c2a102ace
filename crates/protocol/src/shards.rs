//! What the shards of a cluster ask of each other, and how they stand.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Language, Location, Result, Warning};

/// Puts a [`Lookup`] to all the projects that the request at hand may lead into, whichever shards hold them.
pub type OtherShards = Arc<dyn Fn(Lookup) -> Result<Found> + Send + Sync>;

/// A small question about some projects, which one shard needs answered to finish a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Lookup {
    /// Each indexed project, with none of its files.
    Projects,
    /// The projects that have such files, with those.
    Files(FileLookup),
    /// The outlines of some files. One that has changed is left out, with a warning.
    Contents {
        /// They are all of one project.
        files: Vec<FileVersion>,
        /// Whether their texts are wanted too.
        with_text: bool,
    },
    /// The files that a target may be the path of.
    FilesEndingIn(String),
    /// Whether a name is defined.
    Definitions {
        /// As a target is written.
        name: String,
        /// Whether only a function counts.
        as_function: bool,
    },
    /// What the index has at each place.
    Places(Vec<Location>),
}

/// The ways in which the resolver finds files.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FileLookup {
    /// By a key of their outlines.
    WithKey(u32),
    /// By a word in their text.
    Mentioning(String),
    /// The same in any case, in the languages that ignore case.
    MentioningCaseless(String),
    /// By their path.
    At(Vec<u8>),
    /// By the last parts of their path.
    EndingWith(Vec<u8>),
}

/// The answer to a [`Lookup`], which fills only the fields that it is about.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Found {
    /// For `Projects` and `Files`.
    pub projects: Vec<StoredProject>,
    /// For the same: the sum of a hash of each project that was looked at, with its version.
    pub versions: u64,
    /// For `Contents`.
    pub contents: Vec<(Location, StoredContent)>,
    /// For `FilesEndingIn`.
    pub files: Vec<Location>,
    /// For `Definitions`.
    pub is_defined: bool,
    /// For `Places`.
    pub places: Vec<StoredPlace>,
    /// What was not looked at.
    pub incomplete: Vec<Warning>,
}

impl Found {
    /// Adds the answer of another shard.
    pub fn add(&mut self, other: Found) {
        self.projects.extend(other.projects);
        self.versions = self.versions.wrapping_add(other.versions);
        self.contents.extend(other.contents);
        self.files.extend(other.files);
        self.is_defined |= other.is_defined;
        self.places.extend(other.places);
        Warning::add_new(&mut self.incomplete, other.incomplete);
    }
}

/// A project as one shard holds it now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredProject {
    /// Its name.
    pub name: String,
    /// It changes with any file that the caller sees.
    pub version: String,
    /// Its files have positions below this.
    pub positions: u32,
    /// The tag, branch or commit that it is a copy of, unless it is a working tree.
    pub revision: Option<String>,
    /// Those that were looked for.
    pub files: Vec<StoredFile>,
}

/// A text file of a [`StoredProject`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredFile {
    /// Its place in the project, in path order.
    pub position: u32,
    /// The path from the project's root.
    pub path: Vec<u8>,
    /// The language that it is read as.
    pub language: Language,
    /// The hash of its text.
    #[serde(with = "hex")]
    pub hash: [u8; 32],
}

/// A text file as a lookup found it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileVersion {
    /// Where it is.
    pub location: Location,
    /// The language that it is read as.
    pub language: Language,
    /// The hash of its text.
    #[serde(with = "hex")]
    pub hash: [u8; 32],
}

/// What the resolver reads of a file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredContent {
    /// Its outline, as the index stores that.
    #[serde(with = "hex")]
    pub outline: Vec<u8>,
    /// Empty unless it was asked for.
    pub text: Arc<str>,
}

/// What the index has at a typed place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredPlace {
    /// The place, with its accents as the index has them.
    pub location: Location,
    /// Whether there is a file or folder.
    pub exists: bool,
    /// If there is none, why the project leaves it out.
    pub reason: Option<Warning>,
}

/// How a cluster stands, as its front sees it. An index on one machine has no shards.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClusterStatus {
    /// Those of which the caller may read some project, in name order.
    pub shards: Vec<ShardStatus>,
    /// Why the store could not be read at the last try.
    pub store_problem: Option<String>,
}

/// How one shard stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardStatus {
    /// The shard's name.
    pub name: String,
    /// How many of its projects the caller may read.
    pub projects: usize,
    /// The number of its newest commit.
    pub commit: u64,
    /// When that was made, in seconds since 1970.
    pub published: u64,
    /// How many nodes answer for it.
    pub replicas: usize,
    /// For how long the last of them has lacked some commit.
    pub lag_seconds: u64,
    /// Whether a `publish --watch` answers for its history.
    pub has_publisher: bool,
    /// Why changes to its projects are not being published.
    pub problem: Option<String>,
}
