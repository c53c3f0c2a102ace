//! The real binary, run on scratch trees.

mod access;
mod browser;
mod clang;
mod commit_search;
mod faults;
mod files;
mod git;
mod grep;
mod harness;
mod history;
mod llvm;
mod navigation;
mod operations;
mod projects;
mod revisions;
mod scip;
mod search;
mod site;
mod suggestions;
mod watching;
