//! What code does with the value of a name: where it is written, where it goes, and where it is called.

use symtrail_outline::{Span, Symbol};

use crate::{Resolution, Site};

/// What a language knows about the flow of values in one file.
pub trait ValueRules {
    /// What the use or the declaration at `name` does to the variable or field at `site`.
    fn access(&self, name: Span, site: Option<Site>) -> Access;

    /// Where the value of `name` goes.
    fn destination(&self, name: Span) -> Destination;

    /// The value that is assigned at `name`. For the use of a macro, its arguments.
    fn assigned_value(&self, name: Span) -> Option<Span>;

    /// The values that the file gives to `field` by their position, in initialisers that do not name it.
    fn positional_values(&self, field: Site) -> Vec<Span>;

    /// The names of the types whose initialisers can give `field`, which is in this file, a value by position.
    fn positional_types(&self, field: &Symbol) -> Vec<String>;

    /// Whether the type of the variable or field at `site` allows it to hold a function.
    fn may_hold_function(&self, site: Site) -> bool;

    /// Whether a call of the method at `name` can reach an override. `super.boil()` cannot.
    fn is_dispatched(&self, name: Span) -> bool;
}

/// What one mention does to a variable or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It leaves it as it is.
    Read,
    /// It assigns to it, or initialises it.
    Write,
    /// It reads and writes it, or writes a part of it.
    Update,
    /// It takes its address, or may write to it in some other way.
    Exposure,
}

impl Access {
    /// What the operator at the start of `text` does to the operand before it, if it is one that writes.
    pub fn by_operator(text: &str) -> Option<Access> {
        const COMPOUND: &str = "+= -= *= /= %= &= |= ^= <<= >>= >>>= &^= **= //= .= ??= ||= &&=";
        let operator = text.trim_ascii_start();
        match operator.as_bytes() {
            [b'=', b'=' | b'>' | b'~', ..] => None,
            [b'=', ..] | [b':', b'=', ..] => Some(Access::Write),
            // After a space, these may start a comment or another operand.
            _ if text.starts_with("++") || text.starts_with("--") => Some(Access::Update),
            [first, ..] if b"+-*/%&|^<>.?".contains(first) => {
                COMPOUND.split(' ').any(|compound| operator.starts_with(compound)).then_some(Access::Update)
            }
            _ => None,
        }
    }
}

/// Where a value goes. A macro may do several things with it.
#[derive(Clone, Debug)]
pub struct Destination {
    /// Whether it is called, as in `(*pot->boil)()` and `table[i]()` too.
    pub is_called: bool,
    /// The variables and fields that it is stored in.
    pub holders: Resolution,
    /// Whether it is an argument or a result, or is stored in something that could not be followed.
    pub is_passed_on: bool,
}

impl Default for Destination {
    fn default() -> Self {
        Destination { is_called: false, holders: Resolution::none(), is_passed_on: false }
    }
}

impl Destination {
    /// It is called.
    pub fn called() -> Self {
        Destination { is_called: true, ..Destination::default() }
    }

    /// It is handed to other code.
    pub fn passed_on() -> Self {
        Destination { is_passed_on: true, ..Destination::default() }
    }

    /// It is stored in `holders`. With none, it is not known where.
    pub fn stored_in(holders: Resolution) -> Self {
        Destination { is_called: false, is_passed_on: holders.sites.is_empty(), holders }
    }

    /// Adds what another use of the same value does.
    pub fn join(&mut self, other: Destination) {
        self.is_called |= other.is_called;
        self.is_passed_on |= other.is_passed_on;
        if !other.holders.sites.is_empty() {
            self.holders.certainty = self.holders.certainty.max(other.holders.certainty);
            self.holders.sites.extend(other.holders.sites);
        }
    }

    /// Whether the value is only looked at.
    pub fn is_nowhere(&self) -> bool {
        !self.is_called && !self.is_passed_on && self.holders.sites.is_empty()
    }
}
