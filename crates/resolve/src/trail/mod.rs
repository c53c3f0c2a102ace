//! Names that live in TableGen and are spelled in other languages.
//!
//! For the references of a record, each file that holds one of its spellings is asked through `Rules::resolve`, with
//! a span that starts where the spelling does, after any sigil. The rules should answer with what [`follow`] gives.

use crate::rules::Resolution;
use crate::session::{Document, Session};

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

/// The places that make `spelling`, best first; unknown if there are none.
///
/// `target` is a folder under `lib/Target`, in any case. `origin` is the file that asks, which picks the nearest of
/// several copies of LLVM.
pub(crate) fn follow(
    _session: &Session,
    _origin: &Document,
    _target: Option<&str>,
    _sort: Sort,
    _spelling: &str,
) -> Resolution {
    Resolution::unknown()
}
