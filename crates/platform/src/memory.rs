//! How this process gets its memory, and how much another holds.

/// Asks Linux to back `addresses` with small pages, from the next huge page on. What is not mapped is skipped.
pub fn prefer_small_pages(addresses: std::ops::Range<usize>) {
    #[cfg(target_os = "linux")]
    {
        let start = addresses.start.next_multiple_of(2 << 20);
        let (pointer, size) = (std::ptr::without_provenance_mut(start), addresses.end.saturating_sub(start));
        // SAFETY: this advice changes neither the contents of any page nor whether it is mapped.
        let _ = unsafe { rustix::mm::madvise(pointer, size, rustix::mm::Advice::LinuxNoHugepage) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = addresses;
}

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
