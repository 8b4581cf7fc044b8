//! Decodes machine code with iced-x86.

use std::sync::LazyLock;

use iced_x86::{Decoder, DecoderOptions, Formatter, GasFormatter, Mnemonic, OpKind, Register as Named};

use super::meaning::Meaning;
use super::operand::{Operand, Written, general};
use super::{semantics, vector};
use crate::binary::instruction::{Access, Instruction};
use crate::binary::register::Register;

/// For each mnemonic: whether it has a `v` in front, and its meaning without and with vector registers.
static MEANINGS: LazyLock<Vec<(bool, [Meaning; 2])>> = LazyLock::new(|| {
    let meanings =
        |name: String| (name.starts_with('v'), [Meaning::integer(&name).unwrap_or_default(), vector::meaning(&name)]);
    Mnemonic::values().map(|mnemonic| meanings(format!("{mnemonic:?}").to_ascii_lowercase())).collect()
});

pub(crate) fn lower(code: &[u8], address: u64) -> Vec<Instruction> {
    let meanings = &*MEANINGS;
    let mut instructions = Vec::with_capacity(code.len() / 4);
    instructions.extend(decode(code, address).map(|decoded| {
        let (is_avx, meanings) = &meanings[decoded.mnemonic() as usize];
        let written = Written { is_legacy: !is_avx, ..written(&decoded) };
        semantics::instruction(&meanings[usize::from(written.is_vector())], &written)
    }));
    instructions
}

/// The address and the text of each instruction, in the GNU assembler's syntax.
pub(crate) fn listing(code: &[u8], address: u64) -> Vec<(u64, String)> {
    let mut formatter = GasFormatter::new();
    formatter.options_mut().set_uppercase_hex(false);
    formatter.options_mut().set_branch_leading_zeros(false);
    let line = |decoded: iced_x86::Instruction| {
        let mut text = String::new();
        formatter.format(&decoded, &mut text);
        (decoded.ip(), text)
    };
    decode(code, address).map(line).collect()
}

fn decode(code: &[u8], address: u64) -> impl Iterator<Item = iced_x86::Instruction> {
    Decoder::with_ip(64, code, address, DecoderOptions::NONE).into_iter()
}

fn written(decoded: &iced_x86::Instruction) -> Written {
    let mut written = Written {
        address: decoded.ip(),
        length: decoded.len() as u8,
        mask: operand(decoded.op_mask()).register(),
        zeroing: decoded.zeroing_masking(),
        locked: decoded.has_lock_prefix(),
        ..Written::default()
    };
    for position in 0..decoded.op_count() {
        written.operands.push(match decoded.op_kind(position) {
            OpKind::Register => operand(decoded.op_register(position)),
            OpKind::NearBranch64 => Operand::Constant(decoded.near_branch64() as i64),
            OpKind::Immediate32 => Operand::Constant(decoded.immediate32().cast_signed().into()),
            OpKind::Memory => {
                let index = operand(decoded.memory_index());
                written.memory = Access {
                    base: operand(decoded.memory_base()).register(),
                    index: index.register(),
                    scale: decoded.memory_index_scale() as u8,
                    offset: decoded.memory_displacement64() as i64,
                    bytes: decoded.memory_size().size() as u16,
                    ..Access::default()
                };
                written.broadcast = decoded.is_broadcast();
                written.index_bytes = if let Operand::Register(_, bytes) = index { bytes } else { 0 };
                Operand::Memory
            }
            _ => decoded.try_immediate(position).map_or(Operand::Unknown, |value| Operand::Constant(value as i64)),
        });
    }
    written
}

fn operand(register: Named) -> Operand {
    let (number, bytes) = (register.full_register().number() as u8, register.size() as u8);
    match register {
        _ if register.is_gpr() => Operand::Register(general(number), bytes),
        _ if register.is_vector_register() => Operand::Register(Register::vector(number), bytes),
        _ if register.is_k() => Operand::Register(Register::mask(number), bytes),
        _ => Operand::Unknown,
    }
}
