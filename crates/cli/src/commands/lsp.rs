//! `lsp`.

use anyhow::Result;

use super::Context;
use crate::ExitReason;

pub fn lsp(context: &Context) -> Result<ExitReason> {
    context.catch_interrupts()?;
    let was_shut_down = symtrail_lsp::serve_stdio(context.connect.clone());
    // A build that is under way is taken back.
    context.interrupt.cancel();
    // The protocol asks for status 1 after an end without `shutdown`.
    Ok(if was_shut_down { ExitReason::Done } else { ExitReason::NothingFound })
}
