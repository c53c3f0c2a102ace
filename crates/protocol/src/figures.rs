//! Numbers as every front end writes them.

/// Such as `121,118`.
pub fn count(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Such as `1 file` or `2 files`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Such as `574 B` or `1.2 KiB`.
pub fn bytes(size: u64) -> String {
    match size.checked_ilog(1024).unwrap_or(0).min(4) {
        0 => format!("{size} B"),
        power => {
            format!("{:.1} {}iB", size as f64 / 1024f64.powi(power as i32), ["K", "M", "G", "T"][power as usize - 1])
        }
    }
}

/// A time in seconds since 1970, to the minute.
pub fn date_and_time(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().strftime("%d-%b-%Y %H:%M UTC").to_string()
}
