//! Disassembles SVE from the table in `sve.txt`, since no decoder written in Rust gives its operands.

use std::sync::LazyLock;

/// What the capital letters of the table stand for. Each may use those after it.
const SHORTHANDS: [(&str, &str); 10] = [
    ("D", "z<d>.T"),
    ("N", "z<n>.T"),
    ("M", "z<m>.T"),
    ("A", "z<a>.T"),
    ("G", "p<g>"),
    ("X", "<base n>"),
    ("T", "<s:b|h|s|d>"),
    ("W", "<s:b|h|w|d>"),
    ("R", "<s:w|w|w|x>"),
    ("S", "<t:-|b|h|h|s|s|s|s|d|d|d|d|d|d|d|d>"),
];

static ENCODINGS: LazyLock<Vec<Encoding>> = LazyLock::new(|| {
    let rows = include_str!("sve.txt").lines().filter(|row| !row.starts_with('#'));
    rows.filter_map(|row| row.split_once(" = ")).map(|(bits, text)| Encoding::new(bits, text)).collect()
});

struct Encoding {
    /// The highest bit first: `0`, `1`, or the letter of a field.
    bits: Vec<u8>,
    fixed: u32,
    ones: u32,
    text: String,
}

pub(crate) fn disassemble(word: u32) -> Option<String> {
    ENCODINGS.iter().filter(|encoding| word & encoding.fixed == encoding.ones).find_map(|encoding| encoding.text(word))
}

impl Encoding {
    fn new(bits: &str, text: &str) -> Self {
        let bits: Vec<u8> = bits.bytes().filter(|&bit| bit != b' ').collect();
        let mask = |holds: fn(&u8) -> bool| bits.iter().fold(0, |mask, bit| mask << 1 | u32::from(holds(bit)));
        let text = SHORTHANDS.iter().fold(text.to_owned(), |text, (short, long)| text.replace(short, long));
        Self { fixed: mask(u8::is_ascii_digit), ones: mask(|&bit| bit == b'1'), bits, text }
    }

    fn text(&self, word: u32) -> Option<String> {
        let mut pieces = self.text.split(['<', '>']);
        let mut text = pieces.next()?.to_owned();
        while let Some((escape, plain)) = pieces.next().zip(pieces.next()) {
            text += &self.expand(escape, word)?;
            text += plain;
        }
        let spellings = [("x31", "xzr"), ("w31", "wzr"), (", #0, mul vl", ""), (", lsl #0", ""), (", #0]", "]")];
        Some(spellings.iter().fold(text, |text, (literal, usual)| text.replace(literal, usual)))
    }

    fn expand(&self, escape: &str, word: u32) -> Option<String> {
        if let Some((fields, choices)) = escape.split_once(':') {
            let choice = choices.split('|').nth(self.field(fields, word).0 as usize);
            return choice.filter(|&choice| choice != "-").map(str::to_owned);
        }
        if let Some((kind, fields)) = escape.split_once(' ') {
            return special(kind, self.field(fields, word).0);
        }
        let (field, arithmetic) = escape.split_at(escape.find(['+', '*', '^']).unwrap_or(escape.len()));
        let (value, width) = self.field(field.trim_start_matches('-'), word);
        let value = if field.starts_with('-') { value << (64 - width) >> (64 - width) } else { value };
        let value = match arithmetic.split_at_checked(1) {
            // A list of registers goes round from z31 to z0.
            Some(("+", term)) => (value + term.parse::<i64>().ok()?) % 32,
            Some(("*", factor)) => value * factor.parse::<i64>().ok()?,
            Some((_, power)) => value << self.field(power, word).0,
            None => value,
        };
        Some(value.to_string())
    }

    /// The value and the width of the named fields, joined.
    fn field(&self, names: &str, word: u32) -> (i64, u32) {
        let places = names.bytes().flat_map(|name| (0..32).filter(move |&place| self.bits[place] == name));
        places.fold((0, 0), |(value, width), place| (value << 1 | i64::from(word >> (31 - place) & 1), width + 1))
    }
}

fn special(kind: &str, value: i64) -> Option<String> {
    Some(match (kind, value) {
        ("base", 31) => "sp".into(),
        ("base", _) => format!("x{value}"),
        ("left", _) => (value - (1 << value.checked_ilog2()?)).to_string(),
        ("right", _) => ((2 << value.checked_ilog2()?) - value).to_string(),
        ("mask", _) => format!("{:#x}", repeated_ones(value as u32)?),
        ("float", _) => {
            let size = (16 + (value & 15)) as f64 / 16.0 * 2_f64.powi((((value >> 4 & 7) ^ 4) - 3) as i32);
            format!("{:?}", if value >> 7 == 1 { -size } else { size })
        }
        ("pattern", 0) => "pow2".into(),
        ("pattern", 1..=8) => format!("vl{value}"),
        ("pattern", 9..=13) => format!("vl{}", 16 << (value - 9)),
        ("pattern", 29..=31) => ["mul4", "mul3", "all"][value as usize - 29].into(),
        _ => return None,
    })
}

/// The immediate of a logical instruction: a run of ones, rotated within an element, repeated over 64 bits.
fn repeated_ones(encoded: u32) -> Option<u64> {
    let size = 1 << ((encoded >> 6 & 64) | (!encoded & 63)).checked_ilog2()?;
    let (ones, rotation) = ((encoded & (size - 1)) + 1, encoded >> 6 & (size - 1));
    let run = (ones < size).then(|| (1_u64 << ones) - 1)?;
    Some((0..64).step_by(size as usize).fold(0, |all, place| all | run << place).rotate_right(rotation))
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn every_row_has_32_bits() {
        assert!(ENCODINGS.len() > 100 && ENCODINGS.iter().all(|encoding| encoding.bits.len() == 32));
    }

    #[test]
    fn disassembles_a_vector_loop() {
        let expected = [
            (0xa5e34020, "ld1d {z0.d}, p0/z, [x1, x3, lsl #3]"),
            (0xc5e0c041, "ld1d {z1.d}, p0/z, [x2, z0.d, lsl #3]"),
            (0x65e20020, "fmla z0.d, p0/m, z1.d, z2.d"),
            (0xe5efe000, "st1d {z0.d}, p0, [x0, #-1, mul vl]"),
            (0x04f0e3e3, "incd x3"),
            (0x25e21fe0, "whilelo p0.d, xzr, x2"),
        ];
        for (word, text) in expected {
            assert_eq!(disassemble(word).as_deref(), Some(text));
        }
    }

    /// What `objdump` makes of each line, once assembled.
    fn through_binutils(lines: impl Iterator<Item = String>) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let object = folder.path().join("lines.o");
        let mut assembler = Command::new("aarch64-linux-gnu-as");
        let mut assembler =
            assembler.args(["-march=armv9-a", "-W", "-o"]).arg(&object).stdin(Stdio::piped()).spawn().unwrap();
        assembler
            .stdin
            .take()
            .unwrap()
            .write_all(lines.map(|line| line + "\n").collect::<String>().as_bytes())
            .unwrap();
        assert!(assembler.wait().unwrap().success());
        let listing = Command::new("aarch64-linux-gnu-objdump").arg("-dz").arg(&object).output().unwrap().stdout;
        String::from_utf8(listing)
            .unwrap()
            .lines()
            .filter_map(|line| Some(line.splitn(3, '\t').nth(2)?.into()))
            .collect()
    }

    #[test]
    #[ignore = "needs binutils for AArch64"]
    fn binutils_agree_with_every_row() {
        let mut state = 1_u64;
        let mut random = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 32) as u32
        };
        let words = ENCODINGS.iter().flat_map(|row| [row; 300]).map(|row| (row, row.ones | random() & !row.fixed));
        let words: Vec<_> = words.filter(|(row, word)| row.text(*word).is_some()).collect();
        let theirs = through_binutils(words.iter().map(|(_, word)| format!(".inst {word}")));
        // The table is lenient with sizes that an instruction does not have, since no compiler emits them.
        let valid: Vec<_> = words.iter().zip(theirs).filter(|(_, text)| !text.contains("undefined")).collect();
        let ours = through_binutils(valid.iter().map(|((_, word), _)| disassemble(*word).unwrap()));
        for (((_, word), theirs), ours) in valid.iter().zip(&ours) {
            assert_eq!(ours, theirs, "{word:#x}");
        }
        for encoding in ENCODINGS.iter() {
            assert!(valid.iter().any(|((row, _), _)| row.text == encoding.text), "{}", encoding.text);
        }
    }
}
