#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| symtrail_fuzz::index::check(bytes));
