//! Software prefetch. The hardware's own stops at every 4 KiB page and cannot follow an index.

/// Asks for the cache line of `items[index]`, which may lie beyond the slice. Only x86-64 acts on it.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, whatever the address, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Asks for `LINES` cache lines, from that of `items[index]` on.
#[inline(always)]
pub(crate) fn prefetch_lines<const LINES: usize, T>(items: &[T], index: usize) {
    for line in 0..LINES {
        prefetch(items, index + line * 64 / size_of::<T>());
    }
}
