//! Reads assembly in AT&T's syntax, as MAQAO prints it: `VADDPD 0x8(%RAX,%RCX,8),%YMM1,%YMM0`.

use super::meaning::Meaning;
use super::operand::{Operand, Written, general};
use super::{semantics, vector};
use crate::binary::instruction::{Access, Flow, Instruction};
use crate::binary::register::Register;

const LONGEST_INSTRUCTION: u64 = 15;

const PREFIXES: [&str; 9] = ["lock", "rep", "repe", "repz", "repne", "repnz", "notrack", "bnd", "data16"];

/// `None` if a line is not x86-64 assembly. Lines may leave gaps, as the listing of a loop does.
pub(crate) fn lower_text(lines: &[(u64, &str)]) -> Option<Vec<Instruction>> {
    let lower = |(position, &(address, text)): (usize, &(u64, &str))| {
        let distance = lines.get(position + 1).and_then(|(next, _)| next.checked_sub(address));
        let length = distance.filter(|distance| (1..=LONGEST_INSTRUCTION).contains(distance)).unwrap_or(1) as u8;
        let instruction = parse(&text.to_ascii_lowercase(), address, length)?;
        // A branch takes two bytes if its target is near and six if not, and perhaps a prefix.
        let longest = |target: u64| if target.abs_diff(address) < 120 { 3 } else { 7 };
        let is_before_gap = matches!(instruction.flow, Flow::Branch(target, _) if length > longest(target));
        Some(Instruction { length: if is_before_gap { 1 } else { length }, ..instruction })
    };
    lines.iter().enumerate().map(lower).collect()
}

fn parse(text: &str, address: u64, length: u8) -> Option<Instruction> {
    let mut written = Written { address, length, ..Written::default() };
    // What follows `<` names a target, and what follows `[` is a note.
    let mut words = text.split(['<', '[']).next()?.split([' ', '\t', '_']).filter(|word| !word.is_empty());
    let name = words.find(|word| {
        written.locked |= *word == "lock";
        !PREFIXES.contains(word)
    });
    let name = name.unwrap_or("nop");
    let is_control = ["j", "call", "loop"].iter().any(|stem| name.starts_with(stem));
    let operands: String = words.collect();
    let mut depth = 0_i32;
    let ends_operand = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    };
    for text in operands.split(ends_operand).filter(|text| !text.is_empty() && !text.starts_with('{')) {
        let operand = operand(text.trim_start_matches('*'), is_control, &mut written)?;
        written.operands.insert(0, operand);
    }
    written.is_legacy = !name.starts_with('v');
    let (meaning, bytes) = meaning(name, written.is_vector());
    written.memory.bytes = if written.broadcast { 0 } else { bytes };
    // MAQAO leaves out the size of what an integer is widened from.
    match name {
        "movsxd" => written.memory.bytes = 4,
        "movsx" | "movzx" => written.memory.bytes = if written.memory.scale == 2 { 2 } else { 1 },
        _ => {}
    }
    Some(semantics::instruction(&meaning, &written))
}

/// With the size of the operand in memory that a suffix states, or 0.
fn meaning(name: &str, is_vector: bool) -> (Meaning, u16) {
    let size = |suffix: &str| Some(1 << ["b", "w", "l", "q", "x", "y", "z"].iter().position(|it| *it == suffix)?);
    let (stem, suffix) = name.split_at_checked(name.len() - 1).unwrap_or((name, ""));
    if is_vector {
        let has_suffix = name.contains("cvt") && ["sd", "ss", "ps", "dq"].iter().any(|end| stem.ends_with(end));
        return (vector::meaning(name), size(suffix).filter(|_| has_suffix).unwrap_or(0));
    }
    // `movzbl` and `movslq` state two sizes.
    if let Some((kind @ ("movz" | "movs"), from)) = stem.split_at_checked(4)
        && let (Some(bytes), Some(meaning)) =
            (size(from).filter(|_| from != "x"), Meaning::integer(&format!("{kind}x")))
    {
        return (meaning, bytes);
    }
    let suffixed = || Meaning::integer(stem).zip(size(suffix));
    Meaning::integer(name).map(|meaning| (meaning, 0)).or_else(suffixed).unwrap_or_default()
}

fn operand(text: &str, is_control: bool, written: &mut Written) -> Option<Operand> {
    let mut parts = text.split('{');
    let text = parts.next()?;
    for note in parts.map(|note| note.trim_end_matches('}')) {
        written.zeroing |= note == "z";
        written.broadcast |= note.starts_with("1to");
        written.mask = written.mask.or(register(note).and_then(Operand::register));
    }
    if let Some(value) = text.strip_prefix('$') {
        return number(value).map(Operand::Constant);
    }
    if text.starts_with("%st") || (text.starts_with('%') && !text.contains(':')) {
        return register(text);
    }
    if is_control && !text.contains(['(', ':']) {
        return Some(Operand::Constant(u64::from_str_radix(text.trim_start_matches("0x"), 16).ok()? as i64));
    }
    let text = text.rsplit(':').next()?;
    let (offset, registers) = text.split_once('(').unwrap_or((text, ""));
    let mut offset = if offset.is_empty() { 0 } else { number(offset)? };
    let mut registers = registers.trim_end_matches(')').split(',');
    let (base, index) = (registers.next()?, registers.next().and_then(register));
    if base == "%rip" {
        offset = offset.wrapping_add(written.address as i64).wrapping_add(written.length.into());
    }
    if let Some(Operand::Register(_, bytes)) = index {
        written.index_bytes = bytes;
    }
    let (base, index) = (register(base).and_then(Operand::register), index.and_then(Operand::register));
    let scale = registers.next().map_or(Some(1), |scale| scale.parse().ok())?;
    written.memory = Access { base, index, scale, offset, ..Access::default() };
    Some(Operand::Memory)
}

fn number(text: &str) -> Option<i64> {
    let digits = text.trim_start_matches('-');
    let value =
        digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16)).ok()?;
    Some(if text.starts_with('-') { (value as i64).wrapping_neg() } else { value as i64 })
}

fn register(text: &str) -> Option<Operand> {
    const WORDS: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
    const BYTES: [&str; 12] = ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "ah", "ch", "dh", "bh"];
    let name = text.strip_prefix('%')?;
    let named = |prefix: &str, names: &[&str], bytes| {
        let number = names.iter().position(|it| Some(*it) == name.strip_prefix(prefix))?;
        Some(Operand::Register(general(number as u8 % 8), bytes))
    };
    let numbered = |prefix: &str, suffix: &str, kind: fn(u8) -> Register, bytes| {
        Some(Operand::Register(kind(name.strip_prefix(prefix)?.strip_suffix(suffix)?.parse().ok()?), bytes))
    };
    let known = (named("r", &WORDS, 8).or_else(|| named("e", &WORDS, 4)).or_else(|| named("", &WORDS, 2)))
        .or_else(|| named("", &BYTES, 1))
        .or_else(|| [("", 8), ("d", 4), ("w", 2), ("b", 1)].iter().find_map(|it| numbered("r", it.0, general, it.1)))
        .or_else(|| {
            [("xmm", 16), ("ymm", 32), ("zmm", 64)].iter().find_map(|it| numbered(it.0, "", Register::vector, it.1))
        })
        .or_else(|| numbered("k", "", Register::mask, 8));
    Some(known.unwrap_or(Operand::Unknown))
}
