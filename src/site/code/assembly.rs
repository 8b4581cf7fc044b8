//! Assembly with its scalar, vector, gather and divide instructions marked, for x86 and Arm.

use std::fmt::Write;

use serde::Serialize;
use tera::Value;

use super::{Excerpt, LISTING_BYTES};
use crate::profile::Instruction;
use crate::text::escape_html;

const KINDS: [&str; 4] = ["scalar", "vector", "gather", "divide"];

#[derive(Serialize)]
pub struct Assembly {
    html: Value,
    /// How many instructions of each kind there are.
    kinds: Vec<Count>,
    /// Instructions that the page has no room for.
    more: usize,
}

#[derive(Serialize)]
struct Count {
    kind: &'static str,
    count: usize,
}

impl Assembly {
    pub fn new(instructions: &[Instruction], source: &[Excerpt<'_>]) -> Option<Self> {
        let kinds: Vec<_> = instructions.iter().map(|instruction| kind(&instruction.text)).collect();
        let mut html = String::new();
        let mut rest = instructions.iter().zip(&kinds);
        while html.len() < LISTING_BYTES
            && let Some((instruction, kind)) = rest.next()
        {
            write_line(&mut html, instruction, kind.unwrap_or(""), source).expect("a string takes any text");
        }
        let counts =
            KINDS.map(|kind| Count { kind, count: kinds.iter().filter(|&&found| found == Some(kind)).count() });
        let kinds = counts.into_iter().filter(|kind| kind.count > 0).collect();
        (!instructions.is_empty()).then(|| Self { html: Value::safe_string(&html), kinds, more: rest.len() })
    }
}

fn write_line(html: &mut String, instruction: &Instruction, kind: &str, source: &[Excerpt<'_>]) -> std::fmt::Result {
    write!(html, "<span class=\"line {kind}\"><i>")?;
    if let Some(line) = instruction.line {
        match source.iter().find_map(|excerpt| excerpt.anchor(instruction.file.as_deref(), line)) {
            Some(anchor) => write!(html, "<a href=\"#{anchor}\">{line}</a>")?,
            None => write!(html, "{line}")?,
        }
    }
    write!(html, "</i><i>{:x}</i>", instruction.address)?;
    escape_html(html, &instruction.text);
    write!(html, "\n</span>")
}

/// `None` for integer, branch and address instructions.
fn kind(instruction: &str) -> Option<&'static str> {
    let text = instruction.to_ascii_lowercase();
    let (mnemonic, operands) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
    // On Arm, a register such as `v0.2d` or `z1.d` is a vector and `d0` or `s1` a scalar.
    let has_register = |operands: &str, letters: &[char]| {
        let is_numbered = |rest: &str| rest.parse::<u8>().is_ok();
        operands.split(|c: char| !c.is_alphanumeric()).any(|word| word.strip_prefix(letters).is_some_and(is_numbered))
    };
    let has_vector_address = operands.split_once('[').is_some_and(|(_, address)| has_register(address, &['z']));
    let is_x86_simd = ["xmm", "ymm", "zmm"].iter().any(|register| operands.contains(register));
    let stem = mnemonic.strip_prefix('v').unwrap_or(mnemonic);
    let works_on_one_lane = matches!(stem, "movd" | "movq")
        || (!stem.starts_with('p')
            && !stem.starts_with("broadcast")
            && ["ss", "sd"].iter().any(|end| stem.ends_with(end)))
        || ["ss2", "sd2", "2ss", "2sd"].iter().any(|conversion| stem.contains(conversion));

    if mnemonic.contains("div") || (mnemonic.contains("sqrt") && !mnemonic.contains("rsqrt")) {
        Some("divide")
    } else if mnemonic.contains("gather") || mnemonic.contains("scatter") || has_vector_address {
        Some("gather")
    } else if is_x86_simd {
        Some(if works_on_one_lane { "scalar" } else { "vector" })
    } else if has_register(operands, &['v', 'z', 'q']) {
        Some("vector")
    } else {
        has_register(operands, &['d', 's', 'h']).then_some("scalar")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn instructions_are_classed_on_both_architectures() {
        for (instruction, kind) in [
            ("VFMADD231SD (%RAX,%RDX,8),%XMM1,%XMM0", Some("scalar")),
            ("CVTSI2SDQ %RAX,%XMM0", Some("scalar")),
            ("VMULPD %ZMM1,%ZMM2,%ZMM3", Some("vector")),
            ("VBROADCASTSD %XMM0,%YMM1", Some("vector")),
            ("VPMAXSD %YMM0,%YMM1,%YMM1", Some("vector")),
            ("VGATHERQPD (%RAX,%ZMM1,8),%ZMM0{%K1}", Some("gather")),
            ("VSQRTPD %YMM0,%YMM0", Some("divide")),
            ("VRSQRT14PS %ZMM0,%ZMM0", Some("vector")),
            ("ADD $0x8,%R8D", None),
            ("FMLA V0.2D, V1.2D, V2.2D", Some("vector")),
            ("LD1D {Z0.D}, P0/Z, [X1, Z2.D, LSL #3]", Some("gather")),
            ("FADD D0, D0, D1", Some("scalar")),
            ("FDIV D0, D0, D1", Some("divide")),
            ("B.NE 400d10", None),
        ] {
            assert_eq!(super::kind(instruction), kind, "{instruction}");
        }
    }
}
