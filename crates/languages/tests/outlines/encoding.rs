//! What an index stores: the bytes and the keys.

use proptest::prelude::*;
use symtrail_outline::{Key, Outline};

use crate::read;

const SAMPLE: &str = "#include \"é.h\"
#define SIZE 1
namespace home {
class Lid;
enum Heat { Low,
#include \"heats.def\"
};
struct Pot : ware::Base<int> { void boil(); };
void Pot::boil() {}
}
int cups;";

#[test]
fn keys_say_what_is_where() {
    let (_, outline) = read("a.cpp", SAMPLE);
    let keys = outline.keys();
    let present = [
        Key::macro_named("SIZE"),
        Key::namespace("", "home"),
        Key::forward("Lid"),
        Key::member("home", "Low"),
        Key::member("Pot", "boil"),
        Key::member("", "cups"),
        Key::base("Base"),
        Key::table("home"),
    ];
    assert!(present.iter().all(|key| keys.contains(key)));
    assert!(!keys.contains(&Key::member("home", "Lid")) && !keys.contains(&Key::member("", "boil")));
    assert!(outline.symbols().all(|symbol| Key::named(symbol.name).iter().any(|key| keys.contains(key))));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2_000))]

    #[test]
    fn damaged_bytes_never_panic(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4), cut in 0..20usize) {
        let mut bytes = read("a.cpp", SAMPLE).1.encode();
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Some(outline) = Outline::decode(&bytes[..bytes.len() - cut]) {
            outline.keys();
            outline.encode();
            outline.symbols().for_each(|symbol| _ = outline.scope_parts(&symbol));
        }
    }
}
