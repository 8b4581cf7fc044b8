//! The system's allocator, but for how small blocks grow.
//!
//! glibc's `realloc` passes over the thread's cache of free blocks, so each string that grows leaves a hole in the
//! heap. With 100,000 loops, searching those holes takes a tenth of a build.

use std::alloc::{GlobalAlloc, Layout, System};

/// The largest block that glibc caches for each thread.
const SMALL_BYTES: usize = 1024;

pub struct Allocator;

// SAFETY: every block comes from `System`, and goes back to it with the layout that it was made with.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `block` has `layout`, and that `new_size` makes a valid one with its
        // alignment. The new block is another one, and both hold the bytes that are copied.
        unsafe {
            if new_size > SMALL_BYTES {
                return System.realloc(block, layout, new_size);
            }
            let moved = System.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                System.dealloc(block, layout);
            }
            moved
        }
    }
}

#[test]
fn a_block_keeps_its_bytes_as_it_grows_and_shrinks() {
    let mut numbers = Vec::new();
    (0..2000_u32).for_each(|number| numbers.push(number));
    for length in [2000, 300, 200, 1] {
        numbers.truncate(length);
        numbers.shrink_to_fit();
        assert!(numbers.iter().copied().eq(0..length as u32));
    }
}
