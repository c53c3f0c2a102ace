//! Bounds the work that runs at once, so that no client and no heavy query starves the rest.
//!
//! What a request costs is not known beforehand. So each starts in one of a few quick places, and one that is still at
//! work after [`QUICK_TIME`] must move to a slow place or end. Quick places thus keep turning over, whatever is asked.
//! One client gets only a share of either kind.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use symtrail_lanes::Lanes;
use symtrail_protocol::Cancel;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::failure::Failure;

const QUICK_TIME: Duration = Duration::from_millis(250);

/// A request that would wait longer for a place, or behind more others, is refused.
const MAX_WAIT: Duration = Duration::from_secs(2);
const MAX_UNDER_WAY: usize = 1024;
const MAX_UNDER_WAY_FOR_ONE: usize = 256;

/// Whom work is counted against: a user, or else an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requester(pub String);

pub struct Gate {
    all: Arc<Places>,
    clients: Mutex<HashMap<Requester, Weak<Places>>>,
    quick: usize,
    slow: usize,
    lanes: Arc<Lanes>,
}

struct Places {
    under_way: Arc<Semaphore>,
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

impl Places {
    fn new(under_way: usize, quick: usize, slow: usize) -> Arc<Places> {
        let [under_way, quick, slow] = [under_way, quick, slow].map(|places| Arc::new(Semaphore::new(places)));
        Arc::new(Places { under_way, quick, slow })
    }
}

/// A place among the client's own, and one among all.
type Permits = [OwnedSemaphorePermit; 2];

/// The place of one request at work.
struct Turn {
    places: [Arc<Places>; 2],
    began: Instant,
    quick: Mutex<Option<Permits>>,
    /// `None` if it needed a slow place and there was none.
    slow: OnceLock<Option<Permits>>,
}

impl Turn {
    fn must_end(&self) -> bool {
        let move_over = || {
            let slow = take_both(self.places.each_ref().map(|places| &places.slow))?;
            self.quick.lock().take();
            Some(slow)
        };
        self.began.elapsed() > QUICK_TIME && self.slow.get_or_init(move_over).is_none()
    }
}

fn take_both([own, all]: [&Arc<Semaphore>; 2]) -> Option<Permits> {
    Some([own.clone().try_acquire_owned().ok()?, all.clone().try_acquire_owned().ok()?])
}

impl Gate {
    pub fn new() -> Gate {
        let cores = rayon::current_num_threads();
        let (quick, slow) = ((2 * cores).max(8), cores.max(16));
        let all = Places::new(MAX_UNDER_WAY, quick, slow);
        Gate { all, clients: Mutex::default(), quick, slow, lanes: Arc::new(Lanes::new(cores)) }
    }

    /// Runs `work` on other threads. It must end soon after its `Cancel` says so, which happens when this future is
    /// dropped or when it has become slow and there is no room for that.
    pub async fn run<T: Send + 'static>(
        &self,
        client: &Requester,
        work: impl FnOnce(Cancel) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let own = self.places_of(client);
        let _under_way = take_both([&own.under_way, &self.all.under_way]).ok_or_else(Failure::overload)?;
        let in_turn = async {
            Some([own.quick.clone().acquire_owned().await.ok()?, self.all.quick.clone().acquire_owned().await.ok()?])
        };
        let quick = tokio::time::timeout(MAX_WAIT, in_turn).await.ok().flatten().ok_or_else(Failure::overload)?;
        let places = [own, self.all.clone()];
        let turn =
            Arc::new(Turn { places, began: Instant::now(), quick: Mutex::new(Some(quick)), slow: OnceLock::new() });

        let wanted = Arc::new(());
        let (asker, watched) = (Arc::downgrade(&wanted), Arc::downgrade(&turn));
        let must_end = move || asker.strong_count() == 0 || watched.upgrade().is_some_and(|turn| turn.must_end());
        let outcome = self.lanes.run(move || {
            let answer = work(Cancel::when(must_end));
            if matches!(turn.slow.get(), Some(None)) { Err(Failure::overload()) } else { Ok(answer) }
        });
        outcome.await.unwrap_or_else(|| Err(Failure::internal("the server failed at this request")))
    }

    /// How many requests are waiting or at work, and how many of those are slow.
    pub fn load(&self) -> (usize, usize) {
        (MAX_UNDER_WAY - self.all.under_way.available_permits(), self.slow - self.all.slow.available_permits())
    }

    fn places_of(&self, client: &Requester) -> Arc<Places> {
        let mut clients = self.clients.lock();
        if let Some(known) = clients.get(client).and_then(Weak::upgrade) {
            return known;
        }
        clients.retain(|_, places| places.strong_count() > 0);
        let share = |places: usize| places * 3 / 4;
        let new = Places::new(MAX_UNDER_WAY_FOR_ONE, share(self.quick), share(self.slow));
        clients.insert(client.clone(), Arc::downgrade(&new));
        new
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;
    use tokio::sync::mpsc;
    use tokio::task::JoinSet;

    use super::*;

    #[tokio::test]
    async fn endless_work_takes_only_its_clients_share_and_ends_when_the_client_leaves() {
        let gate = Arc::new(Gate::new());
        let share = gate.slow * 3 / 4;
        let (mut crowd, (ended, mut endings)) = (JoinSet::new(), mpsc::unbounded_channel());
        for _ in 0..share + 3 {
            let (gate, ended) = (gate.clone(), ended.clone());
            let endless = move |cancel: Cancel| {
                while !cancel.is_cancelled() {
                    std::thread::sleep(Duration::from_millis(5));
                }
                ended.send(()).unwrap();
            };
            crowd.spawn(async move { gate.run(&Requester("crawler".into()), endless).await });
        }
        for _ in 0..3 {
            let refusal = crowd.join_next().await.unwrap().unwrap().unwrap_err();
            assert_eq!(refusal.status, StatusCode::SERVICE_UNAVAILABLE);
        }

        let slow = |cancel: Cancel| {
            std::thread::sleep(2 * QUICK_TIME);
            cancel.is_cancelled()
        };
        assert_eq!(gate.run(&Requester("reader".into()), slow).await.ok(), Some(false));
        assert_eq!(gate.run(&Requester("crawler".into()), |_| 7).await.ok(), Some(7));
        assert_eq!(gate.load(), (share, share));

        drop((crowd, ended));
        while endings.recv().await.is_some() {}
    }

    #[tokio::test]
    async fn a_panic_fails_one_request_and_frees_its_place() {
        let (gate, client) = (Gate::new(), Requester("reader".into()));
        for _ in 0..gate.quick + 1 {
            let failure = gate.run::<()>(&client, |_| panic!("on purpose")).await.unwrap_err();
            assert_eq!(failure.status, StatusCode::INTERNAL_SERVER_ERROR);
        }
        assert_eq!(gate.run(&client, |_| 7).await.ok(), Some(7));
    }
}
