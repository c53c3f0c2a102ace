//! How a user describes a macro that defines a name, or that writes to one.

use serde::{Deserialize, Serialize};

use crate::Kind;

/// One macro and the name that a call of it defines.
///
/// ```toml
/// macro = "SYSCALL_DEFINE*"
/// name = "sys_$1"
/// kind = "function"
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MacroRow {
    /// The macro's name. A final `*` matches any ending.
    #[serde(rename = "macro")]
    pub pattern: String,
    /// The name it defines, where `$1` to `$9` stand for the arguments.
    pub name: String,
    /// With `namespace`, the macro takes no arguments and opens a namespace, or closes one if `name` is empty.
    pub kind: Kind,
    /// The argument that holds the type of what is defined, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub type_argument: Option<u8>,
    /// Whether the call only declares the name.
    #[serde(default)]
    pub declaration: bool,
}

/// A macro or a function that writes to one of its arguments, or to what that argument is the address of.
///
/// ```toml
/// macro = "STORE_*"
/// argument = 2
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WriterRow {
    /// Its name. A final `*` matches any ending.
    #[serde(rename = "macro")]
    pub pattern: String,
    /// The argument that it writes to, counted from 1.
    pub argument: std::num::NonZeroU8,
}
