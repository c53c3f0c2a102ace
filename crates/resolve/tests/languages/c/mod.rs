//! C, C++, Objective-C and CUDA.

mod bad_input;
mod expressions;
mod names;
mod questions;
