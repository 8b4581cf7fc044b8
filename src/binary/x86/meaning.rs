//! What a mnemonic says of its instruction, and the mnemonics that work on general registers.

use crate::binary::instruction::{Condition, Operation};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Meaning {
    pub operation: Operation,
    pub form: Form,
    pub formula: Formula,
    pub shape: Shape,
    pub float: bool,
    /// 0 where the operands tell.
    pub element: u8,
    pub reads_flags: bool,
    pub writes_flags: bool,
    pub extends_sign: bool,
    /// With the same register twice, the result does not depend on it.
    pub cancels: bool,
}

/// Which operands it reads and writes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form {
    /// Writes the first from the others. With no more than two operands, it reads the first too.
    #[default]
    Binary,
    /// Writes the first from the last.
    Unary,
    /// Reads all, and writes the first.
    Update,
    /// As `Update`, and adds the operand at this position.
    MultiplyAdd(u8),
    /// Only reads.
    Test,
    /// Reads and writes all.
    Exchange,
    /// Works on `rdx:rax` if it has one operand.
    Wide,
    /// Writes `rdx` from `rax`, or else `rax` from itself.
    Extend {
        into_rdx: bool,
    },
    /// Works on `rsi`, `rdi`, `rcx` and `rax`.
    String,
    Push,
    Pop,
    Jump,
    Branch(Condition),
    Call,
    Stop,
    /// Its operands do not count.
    Hint,
}

/// The arithmetic that can take part in an address.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Formula {
    #[default]
    None,
    Copy,
    Address,
    Add,
    Subtract,
    Step(i8),
    Negate,
    Complement,
    Multiply,
    ShiftLeft,
    ShiftRight,
    Or,
    Compare,
    Test,
}

/// How many elements it works on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Scalar,
    /// All that its widest register holds.
    Packed,
    /// One, if its registers have 128 bits.
    Halves,
    /// All that this many bytes hold.
    Part(u8),
    /// As many as fit the widest register, before or after they change to this size.
    Resized(u8),
    /// One for each index of this size.
    Gather(u8),
}

impl Meaning {
    pub(crate) fn new(operation: Operation, form: Form, formula: Formula) -> Self {
        Self { operation, form, formula, ..Self::default() }
    }

    /// Of an instruction without vector registers, by its name in lower case and without a suffix for its size.
    pub(crate) fn integer(name: &str) -> Option<Self> {
        use {Form::*, Formula as F, Operation::*};
        let plain = Self::new;
        let flagged = |operation, form, formula| Self { writes_flags: true, ..plain(operation, form, formula) };
        let conditional = |operation, form| Self { reads_flags: true, ..plain(operation, form, F::None) };
        let signed = |form| Self { extends_sign: true, ..plain(Other, form, F::Copy) };
        let has_condition = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| CONDITIONS.contains(&rest));
        Some(match name {
            "mov" | "movabs" | "movzx" | "movnti" => plain(Move, Unary, F::Copy),
            "movsx" | "movsxd" => Self { operation: Move, ..signed(Unary) },
            "cdqe" | "cltq" | "cwde" | "cwtl" | "cbw" | "cbtw" => signed(Extend { into_rdx: false }),
            "cqo" | "cqto" | "cdq" | "cltd" | "cwd" | "cwtd" => plain(Other, Extend { into_rdx: true }, F::None),
            "lea" => plain(Address, Unary, F::Address),
            "add" => flagged(Add, Binary, F::Add),
            "sub" => Self { cancels: true, ..flagged(Add, Binary, F::Subtract) },
            "inc" => flagged(Add, Binary, F::Step(1)),
            "dec" => flagged(Add, Binary, F::Step(-1)),
            "neg" => flagged(Add, Binary, F::Negate),
            "adc" | "sbb" | "adcx" | "adox" => Self { reads_flags: true, ..flagged(Add, Binary, F::None) },
            "imul" | "mul" => flagged(Multiply, Wide, F::Multiply),
            "mulx" => plain(Multiply, Exchange, F::None),
            "div" | "idiv" => flagged(Divide, Wide, F::None),
            "shl" | "sal" => flagged(Logic, Binary, F::ShiftLeft),
            "shr" | "sar" => flagged(Logic, Binary, F::ShiftRight),
            "or" => flagged(Logic, Binary, F::Or),
            "xor" => Self { cancels: true, ..flagged(Logic, Binary, F::None) },
            "not" => plain(Logic, Binary, F::Complement),
            "and" | "andn" | "rol" | "ror" | "rcl" | "rcr" | "btc" | "btr" | "bts" | "bextr" | "bzhi" => {
                flagged(Logic, Binary, F::None)
            }
            "shld" | "shrd" => flagged(Logic, Update, F::None),
            "shlx" | "shrx" | "sarx" | "rorx" | "pdep" | "pext" | "bswap" => plain(Logic, Binary, F::None),
            "bsf" | "bsr" | "lzcnt" | "tzcnt" | "popcnt" | "blsi" | "blsr" | "blsmsk" => flagged(Logic, Unary, F::None),
            "movbe" => plain(Move, Unary, F::None),
            "cmp" => flagged(Compare, Test, F::Compare),
            "test" => flagged(Compare, Test, F::Test),
            "bt" => flagged(Compare, Test, F::None),
            "xchg" => plain(Other, Exchange, F::Copy),
            "xadd" | "cmpxchg" | "cmpxchg8b" | "cmpxchg16b" => flagged(Other, Exchange, F::None),
            "push" => plain(Stack, Push, F::None),
            "pop" => plain(Stack, Pop, F::None),
            "jmp" => plain(Control, Jump, F::None),
            "je" | "jz" => conditional(Control, Branch(Condition::Equal)),
            "jne" | "jnz" => conditional(Control, Branch(Condition::NotEqual)),
            "jecxz" | "jrcxz" | "loop" | "loope" | "loopne" => conditional(Control, Branch(Condition::Other)),
            "call" => plain(Control, Call, F::None),
            "ret" | "retf" | "ud0" | "ud1" | "ud2" | "hlt" | "int3" | "invalid" | "(bad)" => {
                plain(Control, Stop, F::None)
            }
            "nop" | "reservednop" | "endbr64" | "pause" | "vzeroupper" => plain(Nothing, Hint, F::None),
            _ if name.starts_with("prefetch") => plain(Nothing, Hint, F::None),
            _ if has_condition("j") => conditional(Control, Branch(Condition::Other)),
            _ if has_condition("cmov") => conditional(Select, Binary),
            _ if has_condition("set") => Self { element: 1, ..conditional(Select, Unary) },
            _ if ["movs", "stos", "lods", "scas", "cmps"].iter().any(|stem| name.starts_with(stem)) => {
                flagged(Other, String, F::None)
            }
            _ => return Self::x87(name),
        })
    }

    /// The x87 unit's registers are not followed, so only its arithmetic and its use of memory count.
    fn x87(name: &str) -> Option<Self> {
        let (operation, form) = match name.strip_prefix('f')?.trim_start_matches('i').get(..2)? {
            "ad" | "su" => (Operation::Add, Form::Test),
            "mu" => (Operation::Multiply, Form::Test),
            "di" => (Operation::Divide, Form::Test),
            "sq" => (Operation::SquareRoot, Form::Test),
            "st" => (Operation::Move, Form::Unary),
            _ => (Operation::Other, Form::Test),
        };
        let writes_flags = name.contains("comi");
        Some(Self { float: true, element: 8, writes_flags, ..Self::new(operation, form, Formula::None) })
    }
}

const CONDITIONS: [&str; 18] =
    ["a", "ae", "b", "be", "e", "ne", "g", "ge", "l", "le", "o", "no", "p", "np", "s", "ns", "z", "nz"];
