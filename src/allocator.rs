//! The program's allocator and its settings.

/// Resolving names makes many small allocations on all cores, which this does a tenth faster than the system.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A freed block over this size goes back to the system at once. Held for reuse, such blocks add a quarter to a build's peak.
const RETURNED_AT_ONCE_KIB: std::ffi::c_long = 4 << 10;

pub fn tune() {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, RETURNED_AT_ONCE_KIB);
}

/// Gives the first part of the heap small pages. Huge ones make a big build a twentieth faster, but in a virtual machine the
/// first touch of one can take longer than a whole search.
#[cfg(target_os = "linux")]
extern "C" fn start_with_small_pages() {
    use mimalloc::sys::{mi_option_allow_thp, mi_option_arena_reserve};

    const FIRST_ARENA_KIB: std::ffi::c_long = 128 << 10;
    let changes = [(mi_option_allow_thp, 0), (mi_option_arena_reserve, FIRST_ARENA_KIB)];
    let before = changes.map(|(option, _)| (option, mimalloc::option_get(option)));
    changes.into_iter().for_each(|(option, value)| mimalloc::option_set(option, value));
    // The first block makes the first arena.
    std::hint::black_box(Box::new(0u8));
    before.into_iter().for_each(|(option, value)| mimalloc::option_set(option, value));
}

// Rust allocates before `main`, which is therefore too late. mimalloc's own constructor has a priority, and so comes first.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = start_with_small_pages;
