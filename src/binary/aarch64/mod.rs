//! The front end for AArch64, with NEON and SVE.
//!
//! Bytes are disassembled first, so that a binary and the listing in a report get their meaning from the same code.

mod effects;
mod memory;
mod operations;
mod semantics;
mod sve;
mod syntax;
#[cfg(test)]
mod tests;

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

use self::syntax::Statement;
use super::instruction::Instruction;

/// Lowers the code that starts at `address`, for a processor whose SVE registers have `vector_bytes`.
pub(crate) fn lower(code: &[u8], address: u64, vector_bytes: u8) -> Vec<Instruction> {
    lower_text(listing(code, address).iter().map(|(address, text)| (*address, text.as_str())), vector_bytes)
}

/// Lowers assembly as GNU's tools, LLVM's or MAQAO print it.
pub(crate) fn lower_text<'a>(lines: impl IntoIterator<Item = (u64, &'a str)>, vector_bytes: u8) -> Vec<Instruction> {
    let mut instructions: Vec<Instruction> = Vec::new();
    for (address, text) in lines {
        let text = text.to_ascii_lowercase();
        let statement = Statement::parse(&text, vector_bytes.max(16));
        instructions.push(Instruction { address, length: 4, ..semantics::lower(&statement, &instructions) });
    }
    instructions
}

/// The address and the text of each instruction.
pub(crate) fn listing(code: &[u8], address: u64) -> Vec<(u64, String)> {
    let words = code.as_chunks().0.iter().enumerate();
    let words = words.map(|(index, &word)| (address.wrapping_add(4 * index as u64), u32::from_le_bytes(word)));
    words
        .map(|(address, word)| (address, disassemble(word, address).unwrap_or_else(|| format!(".inst {word:#010x}"))))
        .collect()
}

fn disassemble(word: u32, address: u64) -> Option<String> {
    if word >> 25 & 0b1111 == 0b0010 {
        return sve::disassemble(word);
    }
    let text = InstDecoder::default().decode(&mut U8Reader::new(&word.to_le_bytes())).ok()?.to_string();
    // The decoder writes a target as `$+0x10`.
    let Some((start, distance)) = text.split_once('$') else { return Some(text) };
    let origin = if start.starts_with("adrp") { address & !0xfff } else { address };
    Some(format!("{start}{:#x}", origin.wrapping_add_signed(syntax::number(distance)?)))
}
