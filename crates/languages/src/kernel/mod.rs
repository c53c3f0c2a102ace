//! The languages that configure a kernel and describe its hardware, as Linux, U-Boot and Zephyr use them.
//!
//! `kconfig` and `device_tree` are front ends. `options` links a Kconfig symbol with its `CONFIG_` name in any file, and
//! `compatibles` a `compatible` string with its driver and its binding; `layer` is how both reach those files. The
//! object files of Kbuild are `make`'s.

mod bindings;
mod compatibles;
mod device_tree;
mod kconfig;
mod layer;
mod options;

pub(crate) use device_tree::DEVICE_TREE;
pub(crate) use kconfig::KCONFIG;
pub(crate) use layer::KernelLayer;
