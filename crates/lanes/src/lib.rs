//! Threads for requests. Each request has a thread pool to itself, so its parallel work never queues behind that of a
//! heavy request or of indexing, and the system shares out the cores.

#![warn(missing_docs)]

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// As deep as a command's main thread.
const STACK_BYTES: usize = 8 << 20;

/// The threads of further lanes end with their work, so that a burst leaves none behind.
const LANES_KEPT: usize = 128;

/// Thread pools, each lent to one piece of work at a time. More are made when all are in use.
pub struct Lanes {
    cores: usize,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    made: usize,
    /// By number. `None` for one whose threads have been let go.
    idle: BTreeMap<usize, Option<Arc<ThreadPool>>>,
}

impl Lanes {
    /// Starts no thread yet.
    pub fn new(cores: usize) -> Lanes {
        Lanes { cores, stock: Mutex::default() }
    }

    /// `None` if the work panicked, or no thread could be started.
    pub async fn run<T: Send + 'static>(self: &Arc<Self>, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (number, pool) = self.take()?;
        let (lanes, (done, outcome)) = (self.clone(), tokio::sync::oneshot::channel());
        pool.clone().spawn(move || {
            let answer = catch_unwind(AssertUnwindSafe(work)).ok();
            lanes.stock.lock().idle.insert(number, Some(pool).filter(|_| number <= LANES_KEPT));
            drop(done.send(answer));
        });
        outcome.await.ok()?
    }

    /// The widest idle lane. The first has every core and the nth an nth of them, since it is used only under load.
    fn take(&self) -> Option<(usize, Arc<ThreadPool>)> {
        let mut stock = self.stock.lock();
        let (number, pool) = stock.idle.pop_first().unwrap_or_else(|| {
            stock.made += 1;
            (stock.made, None)
        });
        let builder = ThreadPoolBuilder::new().num_threads((self.cores / number).max(1)).stack_size(STACK_BYTES);
        Some((number, pool.or_else(|| Some(Arc::new(builder.build().ok()?)))?))
    }
}
