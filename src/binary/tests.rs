//! Small loops in assembly, with what the analysis must say of them.

use proptest::prelude::*;

use super::elf::Architecture;
use super::image::Image;
use super::listing::analyse_listing;
use super::{Cpu, analyse, x86};
use crate::profile::facts::*;
use crate::support::testing::{damaged, seeded};

fn cpu(name: &str) -> &'static Cpu {
    Cpu::nearest(Architecture::X86_64, Some(name))
}

/// Instructions are separated by `;` and lie at 0, 2, 4 and so on. `@3` is the address of the fourth.
fn lines(assembly: &str) -> Vec<(u64, String)> {
    let resolve = |word: &str| match word.strip_prefix('@').and_then(|number| number.parse::<u32>().ok()) {
        Some(number) => format!("{:x}", 2 * u64::from(number)),
        None => word.to_owned(),
    };
    let text = |line: &str| line.split_whitespace().map(resolve).collect::<Vec<_>>().join(" ");
    (0..).step_by(2).zip(assembly.split(';').map(text)).collect()
}

fn try_loops(assembly: &str) -> Option<Vec<LoopFacts>> {
    let lines = lines(assembly);
    let lines: Vec<_> = lines.iter().map(|(address, text)| (*address, text.as_str())).collect();
    Some(analyse_listing(&lines, &x86::lower_text(&lines)?, cpu("SKYLAKE")))
}

fn loops(assembly: &str) -> Vec<LoopFacts> {
    try_loops(assembly).unwrap()
}

fn innermost(assembly: &str) -> LoopFacts {
    loops(assembly).pop().unwrap()
}

fn strides(looped: &LoopFacts) -> Vec<(StreamKind, Option<i64>)> {
    looped.streams.iter().map(|stream| (stream.kind, stream.stride)).collect()
}

struct Constants(Vec<u8>);

impl Image for Constants {
    fn constants(&self, address: u64) -> Option<&[u8]> {
        self.0.get(usize::try_from(address.checked_sub(0x1000)?).ok()?..)
    }
}

const TRIAD: &str = "VMOVUPD (%RSI,%RAX,8),%YMM0; VFMADD213PD (%RDX,%RAX,8),%YMM1,%YMM0; VMOVUPD %YMM0,(%RDI,%RAX,8);
    ADD $0x4,%RAX; CMP %RCX,%RAX; JNE @0";

#[test]
fn figures_follow_maqaos_definitions() {
    let figures = innermost(TRIAD).figures;
    assert_eq!((figures.paths, figures.flop, figures.bytes_loaded, figures.bytes_stored), (Some(1.0), 8.0, 64.0, 32.0));
    assert_eq!((figures.vectorization_ratio, figures.vector_length_use), (Some(100.0), Some(100.0)));
    assert_eq!((figures.cycles, figures.bottleneck), (1.25, Bottleneck::FrontEnd));
}

#[test]
fn bytes_and_text_are_read_alike() {
    let code = [
        &[0xc5, 0xfd, 0x10, 0x04, 0xc6][..],
        &[0xc4, 0xe2, 0xf5, 0xa8, 0x04, 0xc2],
        &[0xc5, 0xfd, 0x11, 0x04, 0xc7],
        &[0x48, 0x83, 0xc0, 0x04, 0x48, 0x39, 0xc8, 0x75, 0xe7],
    ];
    let from_bytes = analyse(&x86::lower(&code.concat(), 0), &Constants(Vec::new()), cpu("SKYLAKE")).unwrap();
    let from_text = innermost(TRIAD);
    assert_eq!((from_bytes[0].figures, strides(&from_bytes[0])), (from_text.figures, strides(&from_text)));
}

#[test]
fn figures_are_means_over_paths() {
    let looped = innermost("CMPL $0,(%RDI); JE @3; MULSD %XMM1,%XMM0; ADD $0x4,%RDI; CMP %RSI,%RDI; JNE @0");
    assert_eq!((looped.figures.paths, looped.figures.flop), (Some(2.0), 0.5));
    assert_eq!(
        looped.branches,
        [Branch { instruction: 2, depends_on: Dependence::Data, exits: false, ways: vec![4, 6] }]
    );
}

#[test]
fn a_pointer_stepped_by_lea_and_an_unrolled_loop_are_contiguous() {
    let looped = innermost(
        "MOVUPS (%RBX),%XMM0; LEA 0x20(%RBX),%RBX; MULPS %XMM1,%XMM0; MOVUPS %XMM0,-0x20(%RBX);
         MOVUPS -0x10(%RBX),%XMM0; MULPS %XMM1,%XMM0; MOVUPS %XMM0,-0x10(%RBX); CMP %R13,%RBX; JNE @0",
    );
    assert_eq!((looped.unroll, strides(&looped)), (Some(8), vec![(StreamKind::Contiguous, Some(4))]));
}

#[test]
fn a_reloaded_base_is_not_indirect_but_an_index_array_is() {
    let reloaded = innermost("MOV (%R12),%RDX; MOVSS %XMM0,(%RDX,%RBX,4); INC %RBX; CMP %RBX,%R13; JNE @0");
    assert_eq!(strides(&reloaded), [(StreamKind::Invariant, Some(0)), (StreamKind::Contiguous, Some(4))]);
    let indexed = innermost("MOVSXD (%RSI,%RAX,4),%RDX; ADDSD (%RDI,%RDX,8),%XMM0; INC %RAX; CMP %RAX,%RCX; JNE @0");
    assert_eq!(strides(&indexed), [(StreamKind::Contiguous, Some(4)), (StreamKind::Indirect, None)]);
}

#[test]
fn the_fields_of_a_struct_are_listed() {
    let looped = innermost(
        "MOVSS (%RDI),%XMM0; MULSS 0xc(%RDI),%XMM0; MOVSS %XMM0,(%RDI); ADD $0x18,%RDI; CMP %RSI,%RDI; JNE @0",
    );
    let stream = &looped.streams[0];
    assert_eq!((stream.stride, &stream.fields[..], stream.is_dense()), (Some(24), &[0, 12][..], false));
}

#[test]
fn gathers_are_told_from_emulated_ones() {
    let gather = innermost(
        "VMOVDQU (%RSI),%XMM1; VGATHERDPD %YMM3,(%RDI,%XMM1,8),%YMM2; VADDPD %YMM2,%YMM0,%YMM0;
         ADD $0x10,%RSI; CMP %RSI,%RCX; JNE @0",
    );
    assert_eq!((gather.streams[1].kind, gather.streams[1].gather), (StreamKind::Indirect, Some(Gather::Hardware)));
    let emulated =
        innermost("MOVSD (%RDI),%XMM1; MOVHPD 0x40(%RDI),%XMM1; ADDPD %XMM1,%XMM0; SUB $-0x80,%RDI; DEC %RCX; JNE @0");
    assert_eq!((emulated.streams[0].stride, emulated.streams[0].gather), (Some(64), Some(Gather::Emulated)));
}

#[test]
fn addresses_that_are_computed_in_vectors_keep_their_stride() {
    let looped = innermost(
        "MOVQ %RAX,%XMM7; PSHUFD $0x44,%XMM7,%XMM7; MOVDQA %XMM7,%XMM8; PSRLQ $0x20,%XMM7; PSLLQ $0x26,%XMM7;
         POR %XMM2,%XMM8; PSLLQ $0x6,%XMM8; PADDQ %XMM8,%XMM7; PADDQ %XMM3,%XMM7; PSHUFD $0xee,%XMM7,%XMM8;
         MOVQ %XMM7,%R11; MOVQ %XMM8,%RBX; MOVSD (%R11),%XMM7; MOVHPD (%RBX),%XMM7; ADDPD %XMM7,%XMM4;
         ADD $0x2,%RAX; CMP %RDI,%RAX; JB @0",
    );
    assert_eq!(strides(&looped), [(StreamKind::Strided, Some(64))]);
    assert_eq!(looped.streams[0].gather, Some(Gather::Emulated));
}

#[test]
fn a_walk_down_columns_names_the_outer_loop_and_where_its_step_is_kept() {
    let looped = innermost(
        "MOV %RDI,%RAX; XOR %ECX,%ECX; ADDSD (%RAX),%XMM0; ADD 0x8(%RSP),%RAX; INC %RCX; CMP %RDX,%RCX; JNE @2;
         ADD $0x8,%RDI; CMP %RSI,%RDI; JNE @0",
    );
    let slot = Location::Stack { base: 31, offset: 8, bytes: 8 };
    assert_eq!(looped.streams[0].step, Step::RunTime(Some(Held { location: slot, factor: 1, offset: 0 })));
    assert_eq!((looped.parent, looped.streams[0].outer_steps[0], looped.reloads), (Some(0), Step::Bytes(8), 1));
    let counter = looped.counter.unwrap();
    assert_eq!((counter.location, counter.start), (Location::Register(1), Some(Quantity::Constant(0))));
    assert_eq!(counter.bound, Some(Quantity::Held(Held { location: Location::Register(2), factor: 1, offset: 0 })));
}

#[test]
fn a_counter_on_the_stack_is_followed() {
    let looped = innermost(
        "MOVL $0,-0x4(%RBP); MOV -0x4(%RBP),%EAX; CLTQ; MOVSD %XMM0,(%RDI,%RAX,8); ADDL $0x1,-0x4(%RBP);
         CMPL $0x64,-0x4(%RBP); JNE @1",
    );
    assert_eq!((strides(&looped), looped.spills), (vec![(StreamKind::Contiguous, Some(8))], 1));
    assert_eq!(looped.counter.unwrap().trips, Some(100));
}

#[test]
fn only_what_merely_accumulates_is_a_reduction() {
    let with = |body: &str| innermost(&format!("{body}; ADD $0x8,%RDI; CMP %RSI,%RDI; JNE @0"));
    let kinds = |body| with(body).reductions.iter().map(|it| (it.kind, it.in_memory)).collect::<Vec<_>>();
    assert_eq!(kinds("ADDSD (%RDI),%XMM0"), [(ReductionKind::Sum, false)]);
    assert_eq!(kinds("ADD (%RDI),%RAX"), [(ReductionKind::Sum, false)]);
    assert_eq!(kinds("MAXSD (%RDI),%XMM0"), [(ReductionKind::MinMax, false)]);
    assert_eq!(kinds("VFMADD231SD (%RDI),%XMM1,%XMM0"), [(ReductionKind::Sum, false)]);
    assert_eq!(kinds("MOVSD (%RDX),%XMM0; ADDSD (%RDI),%XMM0; MOVSD %XMM0,(%RDX)"), [(ReductionKind::Sum, true)]);
    assert_eq!(kinds("VFMADD213SD (%RDI),%XMM1,%XMM0"), [], "Horner's rule multiplies what it carries");
    assert_eq!(kinds("ADDSD (%RDI),%XMM0; MOVSD %XMM0,(%RDI)"), [], "a running sum is read");
    let logistic = "VSUBSD %XMM0,%XMM3,%XMM1; VMULSD %XMM2,%XMM0,%XMM0; VMULSD %XMM1,%XMM0,%XMM0";
    assert_eq!(kinds(logistic), [], "both factors come from what it carries");
    let figures = with("ADDSD (%RDI),%XMM0").figures;
    assert_eq!((figures.recurrence_cycles, figures.bottleneck), (4.0, Bottleneck::Chain));
}

#[test]
fn a_chain_can_run_through_an_array() {
    let looped =
        innermost("MOVSD -0x8(%RDI),%XMM0; MULSD %XMM1,%XMM0; MOVSD %XMM0,(%RDI); ADD $0x8,%RDI; DEC %RCX; JNE @0");
    assert_eq!(looped.figures.recurrence_cycles, 9.0);
}

#[test]
fn a_divisor_is_placed_in_the_loops_that_leave_it_alone() {
    let looped = innermost(
        "XOR %EAX,%EAX; MOVSD (%RDI,%RAX,8),%XMM0; DIVSD (%RSI,%RAX,8),%XMM0; DIVSD (%RDI),%XMM0; DIVSD %XMM1,%XMM0;
         INC %RAX; CMP %RAX,%RCX; JNE @1; ADD $0x400,%RDI; DEC %RDX; JNE @0",
    );
    let unchanged: Vec<_> = looped.divisions.iter().map(|it| &it.unchanged_in[..]).collect();
    assert_eq!(unchanged, [&[1][..], &[0], &[0, 1]]);
    assert_eq!((looped.figures.divider_cycles, looped.figures.bottleneck), (12.0, Bottleneck::Divider));
}

#[test]
fn a_sum_is_followed_through_the_stack_around_a_call() {
    let looped = innermost(
        "VMOVSD (%RBX),%XMM0; VUCOMISD %XMM0,%XMM4; JA @9; ADD $0x8,%RBX; VSQRTSD %XMM0,%XMM0,%XMM0;
         VADDSD %XMM0,%XMM1,%XMM1; CMP %R12,%RBX; JNE @0; RET; VMOVSD %XMM1,(%RSP); CALL 900 <sqrt@plt>;
         VMOVSD (%RSP),%XMM1; ADD $0x8,%RBX; CMP %R12,%RBX; VADDSD %XMM0,%XMM1,%XMM1; JNE @0; JMP @8",
    );
    let sums: Vec<_> = looped.reductions.iter().map(|it| (it.kind, it.in_memory)).collect();
    assert_eq!((looped.errno_path, sums), (true, vec![(ReductionKind::Sum, false)]));
}

#[test]
fn only_a_loop_that_keeps_nothing_in_a_register_is_unoptimized() {
    let is_unoptimized = |array: &str| {
        let count = "MOV -0x8(%RBP),%RAX; ADD $0x1,%RAX; MOV %RAX,-0x8(%RBP); CMP -0x18(%RBP),%RAX; JL @0";
        innermost(&format!("MOV -0x8(%RBP),%RCX; {array}; MOVSD %XMM0,(%RDX,%RCX,8); {count}")).unoptimized
    };
    assert!(is_unoptimized("MOV -0x10(%RBP),%RDX") && is_unoptimized("MOV -0x10(%RBP),%RDX; CALL 900; MOV %RAX,%RDX"));
    assert!(!is_unoptimized("MOV %RBX,%RDX") && !innermost(TRIAD).unoptimized);
}

#[test]
fn errno_conversions_and_locks_are_found() {
    let looped = innermost(
        "CVTSS2SD (%RBX),%XMM0; UCOMISD %XMM0,%XMM2; JA @9; SQRTSD %XMM0,%XMM0; LOCK ADDL $0x1,(%R12);
         ADD $0x4,%RBX; CMP %RBX,%R13; JNE @0; RET; CALL 900 <sqrt@plt>; JMP @4",
    );
    assert!(looped.errno_path && looped.branches.is_empty());
    assert_eq!((&looped.conversions[..], &looped.atomics[..]), (&[0][..], &[8][..]));
    assert_eq!(looped.calls, [Call { instruction: 18, name: Some("sqrt".into()) }]);
}

#[test]
fn versions_and_the_test_for_overlap_are_found() {
    let scalar = |start| {
        format!("MOVSS (%RSI,%RAX,4),%XMM0; MOVSS %XMM0,(%RDI,%RAX,4); INC %RAX; CMP %RAX,%RCX; JNE @{start}; RET")
    };
    let loops = loops(&format!(
        "XOR %EAX,%EAX; MOV %RDI,%RDX; SUB %RSI,%RDX; CMP $0x10,%RDX; JB @16;
         MOVUPS (%RSI,%RAX,4),%XMM0; MOVUPS %XMM0,(%RDI,%RAX,4); ADD $0x4,%RAX; CMP %RAX,%R8; JNE @5; {}; {}",
        scalar(10),
        scalar(16)
    ));
    let version = |address| loops.iter().find(|it| it.address == address).unwrap().version.unwrap();
    assert_eq!([10, 20, 32].map(version), [Version::Main, Version::Remainder, Version::Fallback]);
    assert!(loops.iter().all(|it| it.overlap_check) && !innermost(TRIAD).overlap_check);
}

#[test]
fn a_loop_with_two_entries_is_found() {
    let looped =
        innermost("TEST %EAX,%EAX; JE @3; MOVSD %XMM0,(%RDI); MOVSD %XMM0,0x8(%RDI); ADD $0x10,%RDI; DEC %RCX; JNE @2");
    assert!(looped.irreducible);
    assert_eq!(strides(&looped), [(StreamKind::Contiguous, Some(8))]);
}

#[test]
fn a_jump_table_keeps_its_cases_in_the_loop() {
    let lines = lines(
        "LEA 0xffe(%RIP),%R8; MOVZX (%RDI),%EAX; CMP $0x1,%EAX; JA @9; MOVSXD (%R8,%RAX,4),%RAX; ADD %R8,%RAX; JMP %RAX;
         ADDSD %XMM1,%XMM0; MULSD %XMM1,%XMM0; INC %RDI; CMP %RDI,%RSI; JNE @1",
    );
    let lines: Vec<_> = lines.iter().map(|(address, text)| (*address, text.as_str())).collect();
    // The third entry lies past the table's end.
    let table = Constants([14, 16, 20].iter().flat_map(|case: &i32| (case - 0x1000).to_le_bytes()).collect());
    let loops = analyse(&x86::lower_text(&lines).unwrap(), &table, cpu("SKYLAKE")).unwrap();
    assert_eq!((loops[0].figures.paths, &loops[0].ranges[..], loops[0].streams.len()), (Some(3.0), &[(2, 23)][..], 1));
}

#[test]
fn a_hundred_thousand_blocks_have_paths_beyond_counting() {
    let mut code = [0x74, 0x01, 0x90].repeat(50_000);
    code.push(0xe9);
    code.extend((-150_005_i32).to_le_bytes());
    let loops = analyse(&x86::lower(&code, 0), &Constants(Vec::new()), cpu("SKYLAKE")).unwrap();
    assert_eq!((loops.len(), loops[0].figures.paths, loops[0].figures.instructions), (1, None, 100_001.0));
}

#[test]
fn a_nest_past_the_limit_is_refused() {
    let back = |depth: i32| [[0x0f, 0x85].as_slice(), &(-7 - 7 * depth).to_le_bytes()].concat();
    let code: Vec<_> = [0x90; 300].into_iter().chain((0..300).flat_map(back)).collect();
    let error = analyse(&x86::lower(&code, 0), &Constants(Vec::new()), cpu("SKYLAKE")).unwrap_err();
    assert_eq!(error.cause, "its loops are nested over 200 deep");
}

#[test]
fn an_unknown_processor_gets_the_nearest() {
    for (description, name) in [
        ("ZEN_V4 AMD EPYC 9654", "Zen 4"),
        ("ZEN_V1", "Zen 2"),
        ("AMD Ryzen 5 3500U", "Zen 4"),
        ("KABY_LAKE Intel(R) Core(TM) i5-8250U", "Skylake"),
        ("SKYLAKE Intel(R) Xeon(R) Gold 6130", "Skylake server"),
        ("GRANITE_RAPIDS", "Sapphire Rapids"),
        ("ARM_NEOVERSE_V1", "Ice Lake server"),
    ] {
        assert_eq!(cpu(description).name, name, "{description}");
    }
    assert_eq!(Cpu::nearest(Architecture::Aarch64, Some("ARM_NEOVERSE_V1")).name, "Neoverse V1");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_stride_and_unrolling_is_recovered(elements in -40..40_i64, unroll in 1..9_i64, by_index: bool) {
        prop_assume!(elements != 0);
        let (address, step) = if by_index { ("%RDI,%RAX,8", elements * unroll) } else { ("%RAX", 8 * elements * unroll) };
        let body: String = (0..unroll).map(|copy| format!("ADDSD {}({address}),%XMM0;", 8 * elements * copy)).collect();
        let looped = innermost(&format!("{body} ADD ${step},%RAX; DEC %RCX; JNE @0"));
        prop_assert_eq!((looped.unroll, looped.streams.len()), (Some(unroll as u32), 1));
        prop_assert_eq!(looped.streams[0].stride, Some(8 * elements));
    }

    #[test]
    fn damaged_text_gives_finite_figures_or_nothing(text in damaged(TRIAD)) {
        for looped in try_loops(&text).unwrap_or_default() {
            prop_assert!(looped.figures.cycles.is_finite() && looped.figures.cycles >= 1.0);
        }
    }
}
