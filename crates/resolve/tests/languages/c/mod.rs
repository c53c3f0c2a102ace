//! C, C++, Objective-C and CUDA.

mod bad_input;
mod builds;
mod expressions;
mod guesses;
mod macros;
mod names;
mod pointer_uses;
mod questions;
mod subtypes;
