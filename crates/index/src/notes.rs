//! What the caller keeps with a project.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

/// JSON that is parsed on first need, and once: an index may have thousands of projects, and a search asks about each.
#[derive(Clone, Debug, Default)]
pub struct Notes(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    json: Box<RawValue>,
    parsed: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Notes {
    fn new(json: Box<RawValue>) -> Notes {
        Notes(Arc::new(Shared { json, parsed: OnceLock::new() }))
    }

    pub(crate) fn of(value: &impl Serialize) -> Notes {
        Notes::new(to_raw_value(value).unwrap_or_default())
    }

    /// `None` if they are not a `T`, or have been read as another type.
    pub fn read<T: DeserializeOwned + Send + Sync + 'static>(&self) -> Option<&T> {
        let Shared { json, parsed } = &*self.0;
        parsed
            .get_or_init(|| Box::new(serde_json::from_str::<T>(json.get()).ok()))
            .downcast_ref::<Option<T>>()?
            .as_ref()
    }
}

impl PartialEq for Notes {
    fn eq(&self, other: &Notes) -> bool {
        self.0.json.get() == other.0.json.get()
    }
}

impl Serialize for Notes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Notes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Notes, D::Error> {
        Deserialize::deserialize(deserializer).map(Notes::new)
    }
}
