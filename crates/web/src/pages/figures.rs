//! Dates as OpenGrok's listings write them.

use jiff::Timestamp;

/// In UTC, such as `31-Dec-2025`.
pub fn date(seconds: i64) -> String {
    written(seconds, "%d-%b-%Y")
}

pub use symtrail_protocol::figures::date_and_time;

pub fn year(seconds: i64) -> String {
    written(seconds, "%Y")
}

pub fn date_in_feed(seconds: i64) -> String {
    written(seconds, "%a, %d %b %Y %H:%M:%S +0000")
}

fn written(seconds: i64, format: &str) -> String {
    Timestamp::from_second(seconds).map_or_else(|_| String::new(), |time| time.strftime(format).to_string())
}
