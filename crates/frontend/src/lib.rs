//! The contract between a language and the rest of symtrail. This crate knows no language's rules.
//!
//! A language implements [`Frontend`]. Its [`Profile`] holds the facts about it, such as how its files are named, and
//! its methods read one file's outline and give that file's [`Rules`]. A [`LanguageLayer`] adds links between
//! languages. The [`Registry`] holds all of these, and is how everything else reaches a language.
//!
//! Rules work within a [`Session`], which opens the files of a [`Project`]. They answer with a [`Resolution`]: the
//! [`Site`]s that a name may mean, and how certain that is. [`by_name`] has the lookups by spelling that all share.

#![warn(missing_docs)]

mod answer;
pub mod by_name;
mod detect;
mod flow;
mod frontend;
pub mod hyphenated;
mod layer;
mod platform;
mod profile;
mod project;
mod registry;
mod rules;
mod session;
mod session_map;
mod settings;
mod sites;
mod values;

pub use answer::{Answer, AnswerRow, EvaluatedField, EvaluatedRecord, Precision, ResolveTarget, Uses};
pub use detect::FileName;
pub use flow::{BasicBlock, ControlFlowGraph};
pub use frontend::{Frontend, SourceFile, TokenStream};
pub use layer::{GeneratedBase, LanguageLayer};
pub use platform::{Architecture, Platform, PlatformFolder};
pub use profile::{Locals, Profile};
pub use project::{FileId, Project};
pub use registry::Registry;
pub use rules::{BuildStep, Certainty, Resolution, Rules, Site, WantedSites, What, host_rules, rules_for};
pub use session::{Document, MadeName, Session};
pub use session_map::SessionMap;
pub use settings::{PathFilter, QuestionSettings};
pub use sites::{describe, finish, prefer, preferring, redeclarations, scope_of};
pub use values::{Access, Destination, ValueRules};
