//! A map that a session's threads share.

use std::borrow::Borrow;
use std::hash::Hash;

use once_map::OnceMap;
use stable_deref_trait::StableDeref;

/// It only grows, so a value can be borrowed for as long as the map. No lock is held while a value is worked out, since
/// that may need the same map: two threads may both do the work, and the first result stays.
pub struct SessionMap<K, V>(OnceMap<K, V, foldhash::fast::RandomState>);

impl<K, V> Default for SessionMap<K, V> {
    fn default() -> Self {
        SessionMap(OnceMap::default())
    }
}

impl<K: Eq + Hash + Clone, V: StableDeref> SessionMap<K, V> {
    /// The value of `key`, if it has one yet.
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&V::Target>
    where
        K: Borrow<Q>,
    {
        self.0.get(key)
    }

    /// Gives `key` this value unless it has one, and returns the one that it has.
    pub fn insert(&self, key: K, value: V) -> &V::Target {
        self.0.insert(key, |_| value)
    }

    /// In no particular order.
    pub fn keys(&self) -> Vec<K> {
        self.0.read_only_view().keys().cloned().collect()
    }
}
