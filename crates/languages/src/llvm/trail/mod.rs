//! Names that live in TableGen and are spelled in other languages.
//!
//! [`follow`] leads from a name in IR, MIR, assembly or a test to its record, and `cpp` does so for the names in
//! generated headers. `back_ends` says which roots to ask. Outside the back ends, `operations` does the same for MLIR,
//! `generated` for classes and enumerators, `options` for a program's flags, and `diagnostics` for the messages that tests
//! expect, which `message` matches with their templates. `references` goes the other way: it finds the files that
//! hold a spelling of a record, and asks their own rules whether each one leads back to it.

mod back_ends;
mod cpp;
mod diagnostics;
mod generated;
mod message;
mod operations;
mod options;
mod references;
mod typed;

use std::sync::OnceLock;

use symtrail_frontend::SessionMap;
use symtrail_frontend::{Document, FileId, Resolution, Session};
use symtrail_tablegen::{Alias, Category};

use crate::llvm::tablegen::{Made, Root, resolution_of, root};
use back_ends::{BackEnds, back_ends};
pub(crate) use cpp::{computed_mentions, follow_qualified, qualifier_before, with_record, with_records_behind};
pub(crate) use diagnostics::{expectation_at, expectations, follow_expectation};
pub(crate) use generated::keys;
pub(crate) use operations::{follow_bare_operation, follow_operation};
pub(crate) use options::Flag;
pub(crate) use references::record_references;
pub(crate) use typed::or_made;

/// How a name is used, which decides the records that it can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    /// `V_ADD_F32_e32` or `COPY` in MIR.
    Opcode,
    /// `vgpr0` in `$vgpr0`, or `SGPR0_SGPR1` in the constraint `~{SGPR0_SGPR1}`. Case does not matter.
    Register,
    /// `vgpr_32` in `%0:vgpr_32`, or a register bank.
    RegisterClass,
    /// `sub0` in `%0.sub0` or `%subreg.sub0`.
    SubregisterIndex,
    /// `llvm.amdgcn.raw.buffer.load.v4f32`, overload suffixes included.
    Intrinsic,
    /// `v_med3_f32` or `ld.param.u8`.
    Mnemonic,
    /// `gfx900` in `-mcpu=gfx900`.
    Cpu,
    /// `flat-for-global` in `-mattr=-flat-for-global`.
    Feature,
}

/// What is worth keeping from one file to the next.
#[derive(Default)]
struct TrailState {
    back_ends: OnceLock<BackEnds>,
    /// Tests repeat the same few names thousands of times.
    answers: SessionMap<(Vec<FileId>, Question, String), Box<Resolution>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Spelled(Sort),
    /// A C++ name in this namespace.
    Qualified(String),
}

/// The places that make `spelling`, best first; unknown if there are none.
///
/// `target` is a folder under `lib/Target`, in any case. `origin` is the file that asks, which picks the nearest of
/// several copies of LLVM.
pub(crate) fn follow(
    session: &Session,
    origin: &Document,
    target: Option<&str>,
    sort: Sort,
    spelling: &str,
) -> Resolution {
    let back_ends = back_ends(session);
    let ask =
        |roots| remembered(session, roots, Question::Spelled(sort), spelling, |root| spelled(root, sort, spelling));
    // What all targets share is quicker to evaluate than any of them.
    let shared = match sort {
        Sort::Opcode => ask(back_ends.generic_roots(session, origin)),
        Sort::Intrinsic => ask(back_ends.intrinsic_roots(session, origin)),
        _ => Resolution::unknown(),
    };
    match target.or_else(|| back_ends.of_path(&origin.path)).filter(|_| shared.sites.is_empty()) {
        Some(target) => ask(back_ends.roots(session, origin, target)),
        None => shared,
    }
}

fn spelled<'s>(root: &'s Root, sort: Sort, spelling: &str) -> Vec<Made<'s>> {
    let aliased = |alias| root.aliased(alias, spelling);
    match sort {
        Sort::Opcode => {
            // The number of an anonymous record is not the one that LLVM gave it.
            let is_opcode = |it: &Made| it.entry.category == Category::Instruction && !it.entry.is_anonymous();
            root.record(spelling).filter(is_opcode).into_iter().collect()
        }
        Sort::Register => Some(aliased(Alias::Register))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| aliased(Alias::AssemblyRegister)),
        Sort::RegisterClass => {
            // As in LLVM's own reader of MIR, a class hides a bank of the same name.
            let mut records = aliased(Alias::RegisterClass);
            records.sort_by_key(|made| made.entry.category != Category::RegisterClass);
            records.truncate(1);
            records
        }
        Sort::SubregisterIndex => aliased(Alias::SubregisterIndex),
        Sort::Intrinsic => aliased(Alias::Intrinsic),
        Sort::Mnemonic => {
            let mut records = aliased(Alias::Mnemonic);
            records.sort_by_cached_key(|made| {
                let place = made.entry.chain().first().map(|place| (place.path, place.offset));
                (made.entry.category != Category::Instruction, place)
            });
            records
        }
        Sort::Cpu => aliased(Alias::Cpu),
        Sort::Feature => aliased(Alias::Feature),
    }
}

/// What `find` finds in the first of `roots` that has anything. It must depend on nothing but `question` and
/// `spelling`.
fn remembered<'s>(
    session: &'s Session,
    roots: Vec<FileId>,
    question: Question,
    spelling: &str,
    find: impl Fn(&'s Root) -> Vec<Made<'s>>,
) -> Resolution {
    let (answers, key) = (&session.state::<TrailState>().answers, (roots, question, spelling.to_owned()));
    let answer = answers.get(&key).unwrap_or_else(|| {
        let mut answer = Resolution::unknown();
        for &file in &key.0 {
            if answer.sites.is_empty() {
                answer = resolution_of(session, &[root(session, file)], &find);
            }
        }
        answers.insert(key, Box::new(answer))
    });
    answer.clone()
}
