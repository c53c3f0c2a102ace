//! Standard input and output.

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use symtrail_protocol::{Cancel, Error, GetFreshness, Result, SelectProjects};

use crate::handler::{Job, ToolHandler, Tools};

/// As deep as a command's main thread.
const STACK_BYTES: usize = 8 << 20;

/// Returns once the input has closed.
pub fn serve_stdio(tools: Tools) -> Result<()> {
    let client = tools.open(Cancel::NEVER);
    let projects = client.ask(SelectProjects { names: Vec::new(), query: None })?;
    if tools.session.refresh.checks_files() {
        // A first index is built while the agent reads the list of tools.
        std::thread::spawn(move || client.ask(GetFreshness { projects }));
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()
        .map_err(failed)?;
    let run = |job: Job| async { tokio::task::spawn_blocking(|| job(Cancel::NEVER)).await.map_err(failed)? };
    let outcome = runtime.block_on(async {
        match (ToolHandler { tools: Arc::new(tools), run }).serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(failed),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(error)),
        }
    });
    runtime.shutdown_background();
    outcome
}

fn failed(error: impl ToString) -> Error {
    Error::Failed(error.to_string())
}
