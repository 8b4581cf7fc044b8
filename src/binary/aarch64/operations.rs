//! What each mnemonic does, apart from loads, stores and branches.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::binary::instruction::Operation;

/// A mnemonic that ends in `+` also reads the register that it writes. One that ends in `!` sets the flags, and one that
/// ends in `?` reads them.
const MNEMONICS: [(Operation, &str); 16] = [
    (
        Operation::Nothing,
        "nop hint bti yield paciasp autiasp pacibsp autibsp xpaclri csdb prfm prfum prfb prfh prfw prfd",
    ),
    (
        Operation::Move,
        "mov movz movn movk+ movi mvni fmov fdup dupm movprfx ptrue ptrues! pfalse sxtb sxth sxtw uxtb uxth uxtw \
         cntb cnth cntw cntd rdvl",
    ),
    (Operation::Address, "adr adrp"),
    (
        Operation::Add,
        "add adds! sub subs! subr adc? adcs?! sbc? sbcs?! neg negs! ngc? addvl addpl addp addv saddv uaddv saddlv uaddlv \
         incb+ inch+ incw+ incd+ incp+ decb+ dech+ decw+ decd+ decp+ index sqadd uqadd sqsub uqsub sabd uabd saba+ uaba+ \
         sqincb+ sqinch+ sqincw+ sqincd+ uqincb+ uqinch+ uqincw+ uqincd+ sqdecb+ sqdech+ sqdecw+ sqdecd+ uqdecb+ uqdech+ \
         uqdecw+ uqdecd+ saddl uaddl ssubl usubl saddw uaddw ssubw usubw sabdl uabdl sabal+ uabal+ saddlp uaddlp sadalp+ \
         uadalp+ shadd uhadd srhadd urhadd ssra+ usra+ srsra+ ursra+ \
         fadd fsub fsubr fabd faddp faddv fadda fcadd",
    ),
    (
        Operation::Multiply,
        "mul mneg smull umull smnegl umnegl smulh umulh sqdmulh sqrdmulh pmul pmull fmul fmulx fnmul",
    ),
    (
        Operation::MultiplyAdd,
        "madd msub smaddl umaddl smsubl umsubl mla+ mls+ mad+ msb+ smlal+ umlal+ smlsl+ umlsl+ sdot+ udot+ \
         fmadd fmsub fnmadd fnmsub fmla+ fmls+ fnmla+ fnmls+ fmad+ fmsb+ fnmad+ fnmsb+ fcmla+ fmlal+ fmlsl+ frecps frsqrts",
    ),
    (Operation::Divide, "sdiv udiv sdivr udivr fdiv fdivr"),
    (Operation::SquareRoot, "fsqrt"),
    (Operation::Estimate, "frecpe frsqrte frecpx"),
    (
        Operation::MinMax,
        "smax smin umax umin smaxp sminp umaxp uminp smaxv sminv umaxv uminv fmax fmin fmaxnm fminnm fmaxp fminp fmaxnmp \
         fminnmp fmaxv fminv fmaxnmv fminnmv",
    ),
    (
        Operation::Compare,
        "cmp! cmn! tst! ccmp?! ccmn?! fcmp! fcmpe! fccmp?! fccmpe?! ptest! cmeq cmge cmgt cmhi cmhs cmle cmlt cmtst \
         cmpeq! cmpne! cmpge! cmpgt! cmple! cmplt! cmphi! cmphs! cmplo! cmpls! fcmeq fcmne fcmge fcmgt fcmle fcmlt fcmuo \
         facge facgt facle faclt whilelo! whilels! whilelt! whilele! whilege! whilegt! whilehi! whilehs! whilewr! whilerw!",
    ),
    (
        Operation::Logic,
        "and ands! orr orrs! orn orns! eor eors! eon eor3 bcax bic bics! nor nors! nand nands! not nots! movs! mvn cnot abs \
         lsl lsr asr ror lslv lsrv asrv rorv lslr lsrr asrr asrd shl sshl ushl sshr ushr srshr urshr sli+ sri+ extr \
         ubfm sbfm ubfx sbfx ubfiz sbfiz bfm+ bfi+ bfxil+ bfc+ clz cls cnt cntp rbit rev rev16 rev32 revb revh revw \
         orv andv eorv brka brkb brkas! brkbs! fabs fneg",
    ),
    (
        Operation::Select,
        "csel? csinc? csinv? csneg? cset? csetm? cinc? cinv? cneg? fcsel? sel cpy fcpy bsl+ bit+ bif+ bsl1n bsl2n nbsl",
    ),
    (
        Operation::Shuffle,
        "dup ins umov smov ext zip1 zip2 uzp1 uzp2 trn1 trn2 rev64 tbl tbx+ insr+ splice compact lasta lastb clasta clastb \
         punpklo punpkhi",
    ),
    (
        Operation::Convert,
        "scvtf ucvtf fcvtzs fcvtzu fcvtas fcvtau fcvtms fcvtmu fcvtns fcvtnu fcvtps fcvtpu frinta frinti frintm frintn \
         frintp frintx frintz sxtl uxtl sshll ushll shll xtn sqxtn uqxtn sqxtun shrn rshrn sunpklo sunpkhi uunpklo \
         uunpkhi",
    ),
    (Operation::ChangePrecision, "fcvt fcvtl fcvtn fcvtxn"),
];

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Behaviour {
    pub operation: Operation,
    pub accumulates: bool,
    pub reads_flags: bool,
    pub sets_flags: bool,
}

static BEHAVIOURS: LazyLock<FxHashMap<&str, Behaviour>> = LazyLock::new(|| {
    let marked = MNEMONICS.iter().flat_map(|(operation, all)| all.split_whitespace().map(move |one| (one, *operation)));
    let behaviour = |(marked, operation): (&'static str, Operation)| {
        let (accumulates, reads_flags, sets_flags) = (marked.contains('+'), marked.contains('?'), marked.contains('!'));
        (marked.trim_end_matches(['+', '?', '!']), Behaviour { operation, accumulates, reads_flags, sets_flags })
    };
    marked.map(behaviour).collect()
});

impl Behaviour {
    pub(crate) fn of(mnemonic: &str) -> Self {
        // Widening and narrowing come in halves: `fcvtl2` takes the upper lanes, `smlalb` and `smlalt` the even and odd.
        let of_half = || {
            let whole = mnemonic.strip_suffix(['2', 'b', 't'])?;
            let behaviour = *BEHAVIOURS.get(whole)?;
            Some(Self { accumulates: behaviour.accumulates || whole.ends_with('n'), ..behaviour })
        };
        BEHAVIOURS.get(mnemonic).copied().or_else(of_half).unwrap_or_default()
    }
}
