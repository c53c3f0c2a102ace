//! What the index writer and the query planner must agree on.
//!
//! [`split()`] cuts text into terms, and the index lists the blocks that hold each one. A [`Plan`] is a
//! formula over [`Fragment`]s of terms that is true of every block in which a pattern can match.
//!
//! ```
//! let text = b"p->getParent(), \xc3\xa9";
//! let mut terms = Vec::new();
//! symtrail_terms::split(text, |term| terms.push(std::str::from_utf8(&text[term]).unwrap()));
//! assert_eq!(terms, ["p", "->", "getParent", "(),", "é"]);
//! ```

#![warn(missing_docs)]

mod byte_set;
mod plan;
mod similar;
mod split;

pub use byte_set::ByteSet;
pub use plan::{Fragment, Plan};
pub use similar::{Similar, is_within_edits, surviving_pieces};
pub use split::{MAX_FRAGMENT_LEN, MAX_TERM_LEN, TermKind, split};
