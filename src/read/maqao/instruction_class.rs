//! Tells the class of an instruction from its text, for x86 and Arm.

use crate::profile::InstructionClass::{self, Divide, Gather, Scalar, Vector};

pub(crate) fn of(instruction: &str) -> Option<InstructionClass> {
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
        Some(Divide)
    } else if mnemonic.contains("gather") || mnemonic.contains("scatter") || has_vector_address {
        Some(Gather)
    } else if is_x86_simd {
        Some(if works_on_one_lane { Scalar } else { Vector })
    } else if has_register(operands, &['v', 'z', 'q']) {
        Some(Vector)
    } else {
        has_register(operands, &['d', 's', 'h']).then_some(Scalar)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_are_classed_on_both_architectures() {
        for (instruction, class) in [
            ("VFMADD231SD (%RAX,%RDX,8),%XMM1,%XMM0", Some(Scalar)),
            ("CVTSI2SDQ %RAX,%XMM0", Some(Scalar)),
            ("VMULPD %ZMM1,%ZMM2,%ZMM3", Some(Vector)),
            ("VBROADCASTSD %XMM0,%YMM1", Some(Vector)),
            ("VPMAXSD %YMM0,%YMM1,%YMM1", Some(Vector)),
            ("VGATHERQPD (%RAX,%ZMM1,8),%ZMM0{%K1}", Some(Gather)),
            ("VSQRTPD %YMM0,%YMM0", Some(Divide)),
            ("VRSQRT14PS %ZMM0,%ZMM0", Some(Vector)),
            ("ADD $0x8,%R8D", None),
            ("FMLA V0.2D, V1.2D, V2.2D", Some(Vector)),
            ("LD1D {Z0.D}, P0/Z, [X1, Z2.D, LSL #3]", Some(Gather)),
            ("FADD D0, D0, D1", Some(Scalar)),
            ("FDIV D0, D0, D1", Some(Divide)),
            ("B.NE 400d10", None),
        ] {
            assert_eq!(of(instruction), class, "{instruction}");
        }
    }
}
