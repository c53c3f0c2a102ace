//! What another process holds in memory.

/// Its resident size, where the system is Linux and the process still runs.
pub fn resident_bytes(process_id: u32) -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        let sizes = std::fs::read_to_string(format!("/proc/{process_id}/statm")).ok()?;
        Some(sizes.split(' ').nth(1)?.parse::<u64>().ok()? * rustix::param::page_size() as u64)
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = process_id;
        None
    }
}
