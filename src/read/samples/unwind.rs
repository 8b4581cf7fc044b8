//! Finds a sample's callers in the copy of its stack, through `.eh_frame` and so without frame pointers.

use std::fs::File;

use framehop::aarch64::{CacheAarch64, PtrAuthMask, UnwindRegsAarch64, UnwinderAarch64};
use framehop::x86_64::{CacheX86_64, Reg, UnwindRegsX86_64, UnwinderX86_64};
use framehop::{ExplicitModuleSectionInfo, FrameAddress, Module, Unwinder as _};
use object::{Object, ObjectSection, ReadCache};

use super::frame::{BinaryId, Frame};
use super::state::State;
use crate::binary::elf::Architecture;
use crate::binary::register::Register;

/// Each file gets this much of one made-up address space, so that all processes share one unwinder and its cache.
const ROOM: u64 = 1 << 32;

#[derive(Default)]
pub(crate) struct Unwinder {
    x86: (UnwinderX86_64<Vec<u8>>, CacheX86_64),
    arm: (UnwinderAarch64<Vec<u8>>, CacheAarch64),
}

/// The registers of one frame.
pub(crate) enum Cursor {
    X86(UnwindRegsX86_64),
    Arm(UnwindRegsAarch64),
}

impl Cursor {
    pub(crate) fn at(state: &State) -> Self {
        let (stack, frame) = (state.get(Register::STACK), state.get(Register::FRAME));
        match state.architecture {
            Architecture::X86_64 => {
                let mut registers = UnwindRegsX86_64::new(state.instruction, stack, frame);
                // Code that aligns its stack for vectors finds its frame through one of these.
                for (name, number) in [(Reg::RBX, 3), (Reg::R10, 10), (Reg::R13, 13)] {
                    registers.set(name, state.get(Register::general(number)));
                }
                Self::X86(registers)
            }
            Architecture::Aarch64 => {
                let (mask, link) = (PtrAuthMask(u64::MAX >> 16), state.get(Register::general(30)));
                Self::Arm(UnwindRegsAarch64::new_with_ptr_auth_mask(mask, link, stack, frame))
            }
        }
    }
}

impl Unwinder {
    pub(crate) fn add<'a>(&mut self, id: BinaryId, file: &object::File<'a, &'a ReadCache<&File>>) {
        let addresses =
            |name| file.section_by_name(name).map(|it| it.address()..it.address().saturating_add(it.size()));
        let bytes = |name| Some(file.section_by_name(name)?.data().ok()?.to_vec());
        let sections = ExplicitModuleSectionInfo {
            text_svma: addresses(".text"),
            got_svma: addresses(".got"),
            eh_frame_svma: addresses(".eh_frame"),
            eh_frame: bytes(".eh_frame"),
            eh_frame_hdr_svma: addresses(".eh_frame_hdr"),
            eh_frame_hdr: bytes(".eh_frame_hdr"),
            ..ExplicitModuleSectionInfo::default()
        };
        let module = Module::new(String::new(), base(id)..base(id) + ROOM, base(id), sections);
        match file.architecture() {
            object::Architecture::Aarch64 => self.arm.0.add_module(module),
            _ => self.x86.0.add_module(module),
        }
    }

    /// Moves `cursor` from `frame` to its caller, and gives the address that it will return to.
    pub(crate) fn step(&mut self, frame: Frame, cursor: &mut Cursor, state: &State) -> Option<u64> {
        let address = base(frame.binary) + frame.address % ROOM;
        let address = match frame.is_caller {
            true => FrameAddress::from_return_address(address + 1)?,
            false => FrameAddress::from_instruction_pointer(address),
        };
        let top = state.get(Register::STACK);
        let mut read = |address: u64| match state.read(address) {
            Some(word) => Ok(u64::from_le_bytes(word)),
            // In an epilogue, the tables still place a register that was just popped below the top of the stack.
            None if !frame.is_caller && top.wrapping_sub(address) <= 128 => Ok(state.get(Register::FRAME)),
            None => Err(()),
        };
        let caller = match cursor {
            Cursor::X86(registers) => self.x86.0.unwind_frame(address, registers, &mut self.x86.1, &mut read),
            Cursor::Arm(registers) => self.arm.0.unwind_frame(address, registers, &mut self.arm.1, &mut read),
        };
        caller.ok()?
    }
}

fn base(id: BinaryId) -> u64 {
    id.0 as u64 * ROOM
}
