//! Dates as OpenGrok's listings write them.

use jiff::Timestamp;

/// In UTC, such as `31-Dec-2025`.
pub fn date(seconds: i64) -> String {
    Timestamp::from_second(seconds).map_or_else(|_| String::new(), |time| time.strftime("%d-%b-%Y").to_string())
}

pub fn date_and_time(seconds: i64) -> String {
    Timestamp::from_second(seconds)
        .map_or_else(|_| String::new(), |time| time.strftime("%d-%b-%Y %H:%M UTC").to_string())
}
