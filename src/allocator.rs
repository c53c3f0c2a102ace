//! The program's allocator and its settings.

/// Resolving names makes many small allocations on all cores, which this does a tenth faster than the system.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A freed block over this size goes back to the system at once. Held for reuse, such blocks add a quarter to a build's peak.
const RETURNED_AT_ONCE_KIB: std::ffi::c_long = 4 << 10;

/// The heap has small pages up to this size. Huge ones make a big build a twentieth faster, but in a virtual machine the
/// first touch of one can take longer than a whole search.
const SMALL_PAGE_BYTES: usize = 128 << 20;

/// Must run before much is allocated, so that a new block still marks the start of the heap.
pub fn tune() {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, RETURNED_AT_ONCE_KIB);
    let start = std::ptr::from_ref(&*std::hint::black_box(Box::new(0u8))).addr();
    symtrail_platform::prefer_small_pages(start..start + SMALL_PAGE_BYTES);
}
