use proptest::prelude::*;

use super::*;
use crate::binary::instruction::{Access, Condition, Data, Effect, Flow, Operation, Source, Target};
use crate::binary::register::{Register, Registers};

fn lowered(lines: &[&str]) -> Vec<Instruction> {
    lower_text(lines.iter().zip((0x1000..).step_by(4)).map(|(text, address)| (address, *text)), 32)
}

fn one(text: &str) -> Instruction {
    lowered(&[text])[0]
}

fn x(number: u8) -> Source {
    Source::Register(Register::general(number))
}

fn to(number: u8) -> Target {
    Target::Register(Register::general(number))
}

#[test]
fn maqao_and_binutils_spell_the_same_instructions() {
    let spellings = [
        ("ORR X2, XZR, X21", "mov x2, x21"),
        ("ORR V0.16B, V27.16B, V27.16B", "mov v0.16b, v27.16b"),
        ("MOVZ W1, #16", "mov w1, #0x10"),
        ("MOVN W1, #0", "mov w1, #0xffffffff"),
        ("UBFM X1, X0, #60, #59", "lsl x1, x0, #4"),
        ("UBFM X1, X0, #3, #63", "lsr x1, x0, #3"),
        ("SBFM X1, X0, #61, #31", "sbfiz x1, x0, #3, #32"),
        ("MADD X27, X19, X20, XZR", "mul x27, x19, x20"),
        ("SSHLL V1.2D, V0.2S, #32", "sshll v1.2d, v0.2s, #0"),
        ("STR D0, [X20, X28,LSL #3]", "str d0, [x20, x28, lsl #3]"),
        ("B.NE 404488 <f(int, a[2])+0x200>", "b.ne 0x404488"),
        ("LD3D {Z0.D, Z1.D, Z2.D}, P0/Z, [X1]", "ld3d {z0.d-z2.d}, p0/z, [x1]"),
        ("INCD X3, ALL", "incd x3"),
    ];
    for (maqao, binutils) in spellings {
        assert_eq!(one(maqao), one(binutils), "{maqao}");
    }
}

#[test]
fn bytes_get_absolute_targets() {
    let code: Vec<u8> =
        [0x54ffffc1_u32, 0xb0000001, 0x94000004, 0x00000000].iter().flat_map(|word| word.to_le_bytes()).collect();
    let lowered = lower(&code, 0x4008, 16);
    let flows: Vec<_> = lowered.iter().map(|instruction| instruction.flow).collect();
    assert_eq!(flows, [Flow::Branch(0x4000, Condition::NotEqual), Flow::Next, Flow::Call(Some(0x4020)), Flow::Stop]);
    assert_eq!(lowered[1].effects[0], Some(Effect::copy(to(1), Source::Constant(0x5000))));
}

#[test]
fn an_access_that_moves_its_base_is_given_by_the_old_base() {
    let (after, before) = (one("ldr d0, [x1], #8"), one("stp x2, x3, [x1, #-16]!"));
    assert_eq!((after.memory.unwrap().offset, after.effects[2]), (0, Some(Effect::add(to(1), x(1), 8))));
    assert_eq!((before.memory.unwrap().offset, before.memory.unwrap().bytes), (-16, 16));
    assert_eq!(before.effects[1..], [Some(Effect::copy(Target::Memory(8), x(3))), Some(Effect::add(to(1), x(1), -16))]);
}

#[test]
fn scalable_vectors_count_at_the_given_length() {
    assert_eq!(one("incw x3, all, mul #2").effects[0], Some(Effect::add(to(3), x(3), 16)));
    assert_eq!(one("addvl x0, x1, #-2").effects[0], Some(Effect::add(to(0), x(1), -64)));
    let widening = one("ld1sw {z0.d}, p0/z, [x1, #3, mul vl]").memory.unwrap();
    assert_eq!((widening.element, widening.bytes, widening.offset), (4, 16, 48));
    assert_eq!(one("ld1rd {z0.d}, p0/z, [x1]").memory.unwrap().bytes, 8);
    let gather = one("ld1d {z0.d}, p0/z, [x1, z2.d, lsl #3]").memory.unwrap();
    assert!(matches!(gather, Access { scale: 8, bytes: 32, .. }) && gather.is_gather());
}

#[test]
fn what_widens_is_described_by_its_source() {
    assert_eq!(one("fcvtl2 v1.2d, v0.4s").data, Data { float: true, element: 4, lanes: 2 });
    assert_eq!(one("saddw v1.4s, v1.4s, v0.4h").data, Data { float: false, element: 2, lanes: 4 });
    assert_eq!(one("ld1sh {z0.s}, p0/z, [x0]").operation, Operation::Convert);
    assert_eq!(one("faddv d0, p0, z1.d").data, Data { float: true, element: 8, lanes: 4 });
}

#[test]
fn knows_addends_and_divisors() {
    let vector = |number| Some(Target::Register(Register::vector(number)));
    assert_eq!(one("fmadd d0, d1, d2, d3").addend, vector(3));
    assert_eq!(one("fmla v0.2d, v1.2d, v2.d[0]").addend, vector(0));
    assert_eq!(one("fmad z0.d, p0/m, z1.d, z2.d").addend, vector(2));
    assert_eq!(one("fdiv d0, d1, d2").divisor, vector(2));
    assert_eq!(one("fdivr z0.d, p0/m, z0.d, z1.d").divisor, vector(0));
}

#[test]
fn a_constant_is_built_from_its_pieces() {
    let lowered = lowered(&["mov x0, #-0x3880", "nop", "movk x0, #0xfffe, lsl #16"]);
    assert_eq!(lowered[2].effects[0], Some(Effect::copy(to(0), Source::Constant(-80_000))));
}

#[test]
fn atomics_are_told_from_ordered_accesses() {
    for (text, atomic) in [
        ("ldaddal w0, w1, [x2]", true),
        ("stlxr w3, x1, [x2]", true),
        ("cas x0, x1, [x2]", true),
        ("ldar x0, [x2]", false),
    ] {
        assert_eq!(one(text).atomic, atomic, "{text}");
    }
    assert_eq!(one("stlxr w3, x1, [x2]").writes, Registers::from(Register::general(3)));
}

#[test]
fn a_word_of_an_unknown_extension_does_not_end_a_loop() {
    let unknown = one(".inst 0x6e42ec20");
    assert_eq!(
        (unknown.flow, unknown.operation, unknown.writes),
        (Flow::Next, Operation::Other, Register::vector(0).into())
    );
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(256))]

    #[test]
    fn any_bytes_give_one_instruction_for_each_word(code in prop::collection::vec(any::<u8>(), 0..200), address: u64) {
        prop_assert_eq!(lower(&code, address, 32).len(), code.len() / 4);
    }
}
