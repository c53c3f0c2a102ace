//! The real binary, run on scratch trees.

mod faults;
mod files;
mod git;
mod grep;
mod harness;
mod llvm;
mod navigation;
mod projects;
mod search;
mod site;
mod watching;
