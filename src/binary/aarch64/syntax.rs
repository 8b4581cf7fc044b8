//! Splits one line of assembly, in lower case, into its mnemonic and operands.

use smallvec::SmallVec;

use crate::binary::instruction::Source;
use crate::binary::register::{Register, Registers};

pub(crate) type Operands<'a> = SmallVec<[Operand<'a>; 5]>;

#[derive(Debug, Default)]
pub(crate) struct Statement<'a> {
    pub mnemonic: &'a str,
    /// Those before the address or the label. Each register of a list stands by itself.
    pub operands: Operands<'a>,
    /// What stands between the brackets of an address.
    pub address: Operands<'a>,
    /// The address ends in `!`.
    pub moves_base_before: bool,
    /// The operand after the address.
    pub moves_base_after: Option<Operand<'a>>,
    pub label: Option<u64>,
    pub vector_bytes: u8,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Operand<'a> {
    pub text: &'a str,
    /// The zero register is the constant 0. `None` for a condition, a pattern or a number with a fraction.
    pub value: Option<Source>,
    /// In bytes; 0 unless it is a register.
    pub element: u8,
    pub lanes: u8,
    /// The one lane that is meant, as in `v0.d[1]`.
    pub lane: Option<u8>,
    pub modifier: Modifier,
    /// The bits that the modifier shifts by.
    pub shift: u8,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Modifier {
    /// Also for no modifier at all, and for one that extends with zeros.
    #[default]
    ShiftLeft,
    ExtendSign,
    /// A shift to the right, or a rotation.
    Other,
    /// `mul vl`: the number counts whole vectors.
    Vectors,
}

impl Operand<'_> {
    pub(crate) fn register(&self) -> Option<Register> {
        if let Some(Source::Register(register)) = self.value { Some(register) } else { None }
    }

    /// With its shift applied.
    pub(crate) fn constant(&self) -> Option<i64> {
        if let Some(Source::Constant(constant)) = self.value { Some(constant << self.shift) } else { None }
    }

    pub(crate) fn is_vector(&self) -> bool {
        self.register().is_some_and(Register::is_vector)
    }

    pub(crate) fn is_predicate(&self) -> bool {
        self.register().is_some_and(|register| Registers::MASKS.contains(register))
    }

    pub(crate) fn bytes(&self) -> u16 {
        u16::from(self.element) * u16::from(self.lanes)
    }
}

pub(crate) fn registers<'a, 'text: 'a>(operands: impl IntoIterator<Item = &'a Operand<'text>>) -> Registers {
    operands.into_iter().filter_map(Operand::register).collect()
}

impl<'a> Statement<'a> {
    pub(crate) fn parse(text: &'a str, vector_bytes: u8) -> Self {
        // A symbol in angle brackets, or a comment, may follow.
        let text = text.split(['<', ';']).next().and_then(|text| text.split("//").next()).unwrap_or_default().trim();
        let (mnemonic, mut rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let mut statement = Self { mnemonic, vector_bytes, ..Self::default() };
        // Other brackets pick a lane.
        let opening = rest.match_indices('[').map(|(at, _)| at).find(|&at| rest[..at].trim_end().ends_with(','));
        if let Some((address, after)) = opening.and_then(|at| rest[at + 1..].split_once(']')) {
            statement.address = operands(address, vector_bytes);
            statement.moves_base_before = after.starts_with('!');
            statement.moves_base_after = operands(after.trim_start_matches('!'), vector_bytes).pop();
            rest = &rest[..opening.unwrap_or_default()];
        } else if takes_label(mnemonic) {
            let (before, label) = rest.rsplit_once(',').unwrap_or(("", rest));
            statement.label = u64::from_str_radix(label.trim().trim_start_matches("0x"), 16).ok();
            rest = before;
        }
        statement.operands = operands(rest, vector_bytes);
        statement
    }
}

fn takes_label(mnemonic: &str) -> bool {
    matches!(mnemonic, "b" | "bl" | "cbz" | "cbnz" | "tbz" | "tbnz" | "adr" | "adrp" | "ldr" | "ldrsw" | "prfm")
        || mnemonic.starts_with("b.")
}

fn operands(text: &str, vector_bytes: u8) -> Operands<'_> {
    let mut operands = Operands::new();
    for piece in
        text.split(',').map(|piece| piece.trim_matches([' ', '\t', '{', '}'])).filter(|it| !it.is_empty()).take(8)
    {
        let (word, amount) = piece.split_once(' ').unwrap_or((piece, ""));
        match (modifier(word, amount), operands.last_mut()) {
            (Some(modifier), Some(last)) => {
                last.modifier = modifier;
                last.shift = number(amount).map_or(0, |bits| bits as u8 % 64);
            }
            _ => match range_of_registers(piece, vector_bytes) {
                Some(range) => operands.extend(range),
                None => operands.push(register(piece, vector_bytes).unwrap_or_else(|| immediate(piece))),
            },
        }
    }
    // In `{v0.d, v1.d}[1]` the lane is that of every register.
    if let Some(lane) = operands.last().filter(|_| text.contains("}[")).map(|last| last.lane) {
        operands.iter_mut().for_each(|operand| operand.lane = lane);
    }
    operands
}

fn modifier(word: &str, amount: &str) -> Option<Modifier> {
    match word {
        "lsl" | "uxtb" | "uxth" | "uxtw" | "uxtx" => Some(Modifier::ShiftLeft),
        "sxtb" | "sxth" | "sxtw" | "sxtx" => Some(Modifier::ExtendSign),
        "lsr" | "asr" | "ror" | "msl" => Some(Modifier::Other),
        "mul" if amount == "vl" => Some(Modifier::Vectors),
        _ => None,
    }
}

/// `z0.d-z2.d`.
fn range_of_registers(text: &str, vector_bytes: u8) -> Option<impl Iterator<Item = Operand<'_>>> {
    let (first, last) = text.split_once('-')?;
    let (first, last) = (register(first.trim(), vector_bytes)?.register()?, register(last.trim(), vector_bytes)?);
    let count = (last.register()?.index().wrapping_sub(first.index()) % 32).min(3) as u8;
    let numbered = move |step| Some(Source::Register(Register::vector(first.index() as u8 + step)));
    Some((0..=count).map(move |step| Operand { value: numbered(step), ..last }))
}

fn immediate(text: &str) -> Operand<'_> {
    Operand { text, value: number(text.trim_start_matches("mul")).map(Source::Constant), ..Operand::default() }
}

fn register(text: &str, vector_bytes: u8) -> Option<Operand<'_>> {
    let scalar = |value, element| Operand { text, value: Some(value), element, lanes: 1, ..Operand::default() };
    match text {
        "sp" | "wsp" => return Some(scalar(Source::Register(Register::STACK), 8)),
        "xzr" => return Some(scalar(Source::ZERO, 8)),
        "wzr" => return Some(scalar(Source::ZERO, 4)),
        _ => {}
    }
    let (kind, rest) = text.split_at_checked(1)?;
    let (number, shape) = rest.split_at(rest.find(['.', '/']).unwrap_or(rest.len()));
    let number = number.parse().ok().filter(|&number: &u8| number < 32)?;
    let (shape, lane) = shape.split_once('[').map_or((shape, None), |(shape, lane)| (shape, Some(lane)));
    let lane = lane.and_then(|lane| lane.trim_end_matches(']').parse().ok());
    let shape = shape.trim_end_matches([' ', '}']).strip_prefix('.').unwrap_or_default();
    let element = shape.chars().last().and_then(size_of_letter);
    let (register, element, lanes) = match kind {
        "x" => (Register::general(number), 8, 1),
        "w" => (Register::general(number), 4, 1),
        "v" => {
            let lanes = shape.trim_end_matches(char::is_alphabetic).parse().unwrap_or(1);
            (Register::vector(number), element?, lanes.clamp(1, 16 / element?))
        }
        "z" => (Register::vector(number), element.unwrap_or(1), vector_bytes / element.unwrap_or(1)),
        "p" => (Register::mask(number), 1, 1),
        _ => (Register::vector(number), size_of_letter(kind.chars().next()?)?, 1),
    };
    Some(Operand { lanes: if lane.is_some() { 1 } else { lanes }, lane, ..scalar(Source::Register(register), element) })
}

/// In bytes. Registers say `s` for four, and mnemonics `w`.
pub(crate) fn size_of_letter(letter: char) -> Option<u8> {
    match letter {
        'b' => Some(1),
        'h' => Some(2),
        's' | 'w' => Some(4),
        'd' => Some(8),
        'q' => Some(16),
        _ => None,
    }
}

/// `#-0x10`, `+8`.
pub(crate) fn number(text: &str) -> Option<i64> {
    let text = text.trim_start_matches([' ', '#', '+']);
    let digits = text.trim_start_matches('-');
    let size =
        digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16)).ok()?;
    Some(if text.starts_with('-') { size.wrapping_neg() } else { size } as i64)
}
