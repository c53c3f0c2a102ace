//! The edges of a control-flow graph, which pass unchanged from a language to a front end.

use serde::{Deserialize, Serialize};

/// A branch from one basic block to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlowEdge {
    /// The index of the block that it leaves.
    pub from: usize,
    /// The index of the block that it enters.
    pub to: usize,
    /// When it is taken, such as `true` or the values of a switch.
    pub labels: Vec<String>,
    /// Whether the text leaves it open that this edge exists.
    pub is_doubtful: bool,
}
