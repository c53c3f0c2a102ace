//! One test program, since each takes longer to link than to run.

mod files;
mod lexing;
mod llvm;
mod properties;
