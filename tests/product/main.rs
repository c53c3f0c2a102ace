//! The real binary, run on scratch trees.

mod clang;
mod faults;
mod files;
mod git;
mod grep;
mod harness;
mod llvm;
mod navigation;
mod projects;
mod scip;
mod search;
mod site;
mod watching;
