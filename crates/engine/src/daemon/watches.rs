//! Which folders each watch stands for. There are several where projects overlap.

use std::collections::HashMap;
use std::sync::Arc;

use symtrail_platform::daemon::{ChangeQueue, WatchId};

#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub project: Arc<str>,
    pub folder: Box<[u8]>,
}

#[derive(Default)]
pub struct Watches {
    /// Each place comes with the round of scans that last saw it.
    places: HashMap<WatchId, Vec<(Place, u64)>>,
    pub round: u64,
    /// How many watches there may be.
    pub budget: usize,
}

impl Watches {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn places(&self, watch: WatchId) -> impl Iterator<Item = &Place> {
        self.places.get(&watch).into_iter().flatten().map(|(place, _)| place)
    }

    /// Returns false if that would take one watch too many.
    pub fn add(&mut self, watch: WatchId, place: Place) -> bool {
        if self.places.len() >= self.budget && !self.places.contains_key(&watch) {
            return false;
        }
        let places = self.places.entry(watch).or_insert_with(|| Vec::with_capacity(1));
        places.retain(|(known, _)| *known != place);
        places.push((place, self.round));
        true
    }

    pub fn forget(&mut self, watch: WatchId) {
        self.places.remove(&watch);
    }

    /// Gives back the watches that this round has not seen, of the projects that it `covered` in full.
    pub fn drop_unseen(&mut self, queue: &ChangeQueue, covered: impl Fn(&str) -> bool) {
        self.places.retain(|watch, places| {
            places.retain(|(place, round)| *round == self.round || !covered(&place.project));
            if places.is_empty() {
                queue.unwatch(*watch);
            }
            !places.is_empty()
        });
    }
}
