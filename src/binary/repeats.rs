//! Counts the accesses that straight code repeats only because its pointers might lead to the same memory.

use rustc_hash::FxHashMap;

use super::instruction::{Flow, Instruction};
use super::register::Register;

/// The last access to an address.
#[derive(Clone, Copy)]
struct Seen {
    /// How many stores had gone through other pointers by then.
    foreign_stores: usize,
    /// The same for all accesses.
    foreign_accesses: usize,
    was_stored: bool,
}

/// What has gone through one pointer since it was set.
#[derive(Default)]
struct Pointer {
    stores: usize,
    accesses: usize,
    seen: FxHashMap<i64, Seen>,
}

/// Loads that follow a store through another pointer and fetch a value again, and stores that overwrite a value which
/// was written only so that another pointer could see it.
pub(super) fn count(code: &[Instruction]) -> usize {
    let mut pointers: FxHashMap<Register, Pointer> = FxHashMap::default();
    let (mut stores, mut accesses, mut repeats) = (0, 0, 0);
    for it in code {
        let plain = it.memory.filter(|access| access.index.is_none() && (access.loads || access.stores));
        if let Some((access, base)) = plain.and_then(|it| Some((it, it.base?))).filter(|it| !is_frame(it.1)) {
            let pointer = pointers.entry(base).or_default();
            let (foreign_stores, foreign_accesses) = (stores - pointer.stores, accesses - pointer.accesses);
            let last = pointer.seen.get(&access.offset).copied();
            let is_reload = access.loads && last.is_some_and(|it| it.foreign_stores < foreign_stores);
            let is_rewrite =
                access.stores && last.is_some_and(|it| it.was_stored && it.foreign_accesses < foreign_accesses);
            repeats += usize::from(is_reload || is_rewrite);
            let was_stored = access.stores || last.is_some_and(|it| it.was_stored);
            let foreign_accesses = last.filter(|_| !access.stores).map_or(foreign_accesses, |it| it.foreign_accesses);
            pointer.seen.insert(access.offset, Seen { foreign_stores, foreign_accesses, was_stored });
            (pointer.stores, stores) =
                (pointer.stores + usize::from(access.stores), stores + usize::from(access.stores));
            (pointer.accesses, accesses) = (pointer.accesses + 1, accesses + 1);
        }
        // What follows a jump or a call may find other values.
        pointers.retain(|&base, _| it.flow == Flow::Next && !it.writes.contains(base));
    }
    repeats
}

fn is_frame(base: Register) -> bool {
    base == Register::STACK || base == Register::FRAME
}

#[cfg(test)]
mod tests {
    use crate::binary::repeated_accesses;

    fn repeats(assembly: &str) -> usize {
        repeated_accesses(&(0..).zip(assembly.split("; ")).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn counts_what_a_store_through_another_pointer_forces() {
        assert_eq!(repeats("movsd (%rdi),%xmm0; movsd %xmm0,(%rsi); mulsd (%rdi),%xmm0"), 1);
        assert_eq!(repeats("movsd %xmm0,(%rsi); addsd (%rdi),%xmm0; movsd %xmm0,(%rsi)"), 1);
    }

    #[test]
    fn spares_repeats_that_have_another_cause() {
        let between = |middle| repeats(&format!("movsd (%rdi),%xmm0; {middle}; mulsd (%rdi),%xmm0"));
        for middle in ["movsd %xmm0,0x8(%rdi)", "movsd %xmm0,0x8(%rsp)", "movsd %xmm0,(%rsi); add $0x8,%rdi"] {
            assert_eq!(between(middle), 0, "{middle}");
        }
    }
}
