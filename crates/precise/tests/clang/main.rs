//! The clang driver, against real libclang on small sources.

mod bad_input;
mod facts;
mod project;
mod reruns;

/// The other tests start this binary again, and have it run only this.
#[test]
fn worker() {
    if std::env::var_os(project::WORKER_VARIABLE).is_some() {
        symtrail_precise::clang::run_worker()
    }
}
