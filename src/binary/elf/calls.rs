//! What a call leads to: a function of this file, or one of another library through the PLT and the GOT.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use object::read::elf::{Rela, SectionHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolIndex};
use rustc_hash::FxHashMap;

use super::functions::Symbol;
use super::memory::{holding, stub_sections};
use super::{Architecture, Elf, File};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Callee<'a> {
    pub symbol: &'a Symbol,
    /// Its position in [`Elf::functions`], if it is in this file.
    pub function: Option<usize>,
    pub returns: bool,
}

pub(crate) struct Calls {
    stubs: Vec<Range<u64>>,
    /// The places that the loader fills with an address.
    slots: FxHashMap<u64, Slot>,
    /// The entry points of this file's functions that never return.
    dead_ends: OnceLock<HashSet<u64>>,
}

enum Slot {
    Here(u64),
    Elsewhere(Symbol),
}

impl Calls {
    pub(crate) fn of(file: &File) -> Self {
        let tables = file.sections().filter(|section| matches!(section.name(), Ok(".rela.dyn" | ".rela.plt")));
        let tables =
            tables.take(2).filter_map(|table| table.elf_section_header().rela(LittleEndian, file.data()).ok()?);
        let symbols = file.dynamic_symbol_table();
        let slot = |relocation: &object::elf::Rela64<LittleEndian>| {
            let addend = relocation.r_addend(LittleEndian) as u64;
            let slot = match relocation.r_sym(LittleEndian, false) {
                0 => Slot::Here(addend),
                index => {
                    match object::ObjectSymbolTable::symbol_by_index(symbols.as_ref()?, SymbolIndex(index as usize))
                        .ok()?
                    {
                        symbol if symbol.is_undefined() => Slot::Elsewhere(Symbol::new(symbol.name_bytes().ok()?)),
                        symbol => Slot::Here(symbol.address().wrapping_add(addend)),
                    }
                }
            };
            Some((relocation.r_offset(LittleEndian), slot))
        };
        let slots = tables.flat_map(|(relocations, _)| relocations).filter_map(slot).collect();
        Self { stubs: stub_sections(file), slots, dead_ends: OnceLock::new() }
    }
}

impl Elf {
    /// What a call or a jump enters, given the address of a function, of a stub in the PLT or of a slot in the GOT.
    pub(crate) fn callee(&self, target: u64) -> Option<Callee<'_>> {
        match holding(&self.calls.stubs, target, |stubs| stubs) {
            Some(_) => self.callee_in_slot(self.slot_of_stub(target)?),
            None if self.function_at(target).is_some() => self.own_callee(target),
            None => self.callee_in_slot(target),
        }
    }

    fn callee_in_slot(&self, slot: u64) -> Option<Callee<'_>> {
        match self.calls.slots.get(&slot) {
            Some(Slot::Elsewhere(symbol)) => {
                Some(Callee { symbol, function: None, returns: !never_returns(&symbol.mangled) })
            }
            _ => self.own_callee(self.pointer_at(slot)?),
        }
    }

    /// The address in this file that the eight bytes at `address` hold once the program is loaded.
    pub(crate) fn pointer_at(&self, address: u64) -> Option<u64> {
        match self.calls.slots.get(&address) {
            Some(Slot::Here(target)) => Some(*target),
            Some(Slot::Elsewhere(_)) => None,
            None => Some(u64::from_le_bytes(*self.memory.rest(address)?.1.first_chunk()?)),
        }
    }

    fn own_callee(&self, entry: u64) -> Option<Callee<'_>> {
        let function = self.function_starting_at(entry)?;
        let returns = !self.calls.dead_ends.get_or_init(|| self.dead_ends()).contains(&entry);
        Some(Callee { symbol: &self.functions()[function].symbol, function: Some(function), returns })
    }

    fn function_starting_at(&self, entry: u64) -> Option<usize> {
        self.function_at(entry).filter(|&function| self.functions()[function].entry() == entry)
    }

    fn slot_of_stub(&self, stub: u64) -> Option<u64> {
        let code = self.memory.rest(stub)?.1;
        match self.architecture {
            Architecture::X86_64 => {
                // `jmp [rip + ...]`, after whichever of `endbr64`, `mov r11d, ...` and `bnd` the linker adds.
                let jump = code.windows(2).take(12).position(|bytes| bytes == [0xff, 0x25])?;
                let distance = i32::from_le_bytes(*code[jump + 2..].first_chunk()?);
                Some(stub.wrapping_add(jump as u64 + 6).wrapping_add_signed(distance.into()))
            }
            Architecture::Aarch64 => {
                // `adrp x16, ...` and `ldr x17, [x16, ...]`, perhaps after `bti c`.
                let mut words = code.as_chunks().0.iter().take(3).map(|&word| u32::from_le_bytes(word));
                let (page, load) = (words.find(|word| word & 0x9f00_001f == 0x9000_0010)?, words.next()?);
                let pages = i64::from((page << 8) as i32 >> 13) << 2 | i64::from(page >> 29 & 3);
                Some((stub & !0xfff).wrapping_add_signed(pages << 12) + u64::from(load >> 10 & 0xfff) * 8)
            }
        }
    }

    /// Compilers put nothing after a call that never returns, so such calls are found at the very end of functions.
    /// The callee must end that way too, since `__builtin_unreachable` can follow any call.
    fn dead_ends(&self) -> HashSet<u64> {
        let named = self.functions().iter().filter(|it| never_returns(&it.symbol.mangled)).map(|it| it.entry());
        let called_last = self.functions().iter().flat_map(|it| &it.parts).filter_map(|part| self.closing_call(part));
        let ends_in_call = |&entry: &u64| {
            let function = self.function_starting_at(entry).map(|function| &self.functions()[function]);
            function.is_some_and(|function| self.closing_call(&function.parts[0]).is_some())
        };
        called_last.filter(ends_in_call).chain(named).collect()
    }

    /// The target of the call that is the last instruction of `part`, traps aside.
    fn closing_call(&self, part: &Range<u64>) -> Option<u64> {
        let code = self.memory.read(part)?;
        let traps: &[&[u8]] = match self.architecture {
            Architecture::X86_64 => &[&[0x0f, 0x0b], &[0xcc], &[]],
            Architecture::Aarch64 => &[&[0x20, 0, 0x20, 0xd4], &[]],
        };
        let mut endings = traps.iter().filter_map(|trap| code.strip_suffix(*trap));
        endings.find_map(|code| {
            let (opcode, last) = code.split_last_chunk().map(|(opcode, last)| (opcode, i32::from_le_bytes(*last)))?;
            let after = |distance: i32| (part.start + code.len() as u64).wrapping_add_signed(distance.into());
            let target = match (self.architecture, opcode) {
                (Architecture::X86_64, [.., 0xe8]) => after(last),
                (Architecture::X86_64, [.., 0xff, 0x15]) => return Some(self.pointer_at(after(last)).unwrap_or(0)),
                (Architecture::Aarch64, _) if last as u32 >> 26 == 0b10_0101 => after((last << 6 >> 4) - 4),
                _ => return None,
            };
            self.memory.rest(target).filter(|(segment, _)| segment.is_code).map(|_| target)
        })
    }
}

/// Whether a function of the C, C++, Fortran or Rust runtime never returns, by its symbol or its demangled name.
pub(crate) fn never_returns(name: &str) -> bool {
    const NAMES: &str = "abort exit _exit _Exit quick_exit pthread_exit err errx verr verrx longjmp _longjmp siglongjmp \
        __longjmp_chk __assert_fail __assert_perror_fail __stack_chk_fail __chk_fail __fortify_fail _Unwind_Resume \
        __cxa_throw __cxa_rethrow __cxa_bad_cast __cxa_bad_typeid __cxa_pure_virtual __cxa_call_unexpected \
        __cxa_call_terminate __cxa_throw_bad_array_new_length __clang_call_terminate _ZSt9terminatev std::terminate() \
        _gfortran_runtime_error _gfortran_runtime_error_at _gfortran_os_error _gfortran_os_error_at _gfortran_abort";
    const STARTS: [&str; 8] = [
        "_gfortran_stop_",
        "_gfortran_error_stop_",
        "_gfortran_exit_",
        "std::__throw_",
        "_ZSt21__glibcxx_assert_fail",
        "_ZSt17rethrow_exception",
        "_ZN4core9panicking",
        "core::panicking::",
    ];
    static KNOWN: OnceLock<HashSet<&str>> = OnceLock::new();
    KNOWN.get_or_init(|| NAMES.split_whitespace().collect()).contains(name)
        || STARTS.iter().any(|start| name.starts_with(start))
        || (name.starts_with("_ZSt") || name.starts_with("_ZNSt")) && name.contains("__throw_")
}
