//! The mnemonics of SSE, AVX and AVX-512, which are regular enough to be read as a stem and a suffix.

use super::meaning::{Form, Formula, Meaning, Shape};
use crate::binary::instruction::Operation::*;

/// Of an instruction with a vector or mask register, by its name in lower case.
pub(crate) fn meaning(name: &str) -> Meaning {
    let name = name.strip_prefix('v').unwrap_or(name);
    let meaning = (conversion(name).or_else(|| gather(name)).or_else(|| movement(name)))
        .or_else(|| mask(name))
        .or_else(|| packed_integer(name))
        .unwrap_or_else(|| float(name));
    let sets_flags =
        ["comis", "ucomis", "ptest", "testp", "kortest", "ktest"].iter().any(|stem| name.starts_with(stem));
    if sets_flags && !name.starts_with("ptestm") && !name.starts_with("ptestnm") {
        return Meaning { operation: Compare, form: Form::Test, writes_flags: true, ..meaning };
    }
    meaning
}

/// Whether a suffix stands for floating point, and the bytes of its element.
fn element(suffix: &str) -> Option<(bool, u8)> {
    Some(match suffix {
        "ps" | "ss" => (true, 4),
        "pd" | "sd" => (true, 8),
        "ph" | "sh" => (true, 2),
        "b" => (false, 1),
        "w" => (false, 2),
        "d" => (false, 4),
        "q" => (false, 8),
        _ => return None,
    })
}

fn last(name: &str, letters: usize) -> &str {
    name.get(name.len().saturating_sub(letters)..).unwrap_or("")
}

fn element_at_end(name: &str) -> (bool, u8) {
    element(last(name, 2)).or_else(|| element(last(name, 1))).unwrap_or((false, 4))
}

/// `cvtps2pd`, `cvttsd2si`, `pmovsxdq`, `pmovqd`.
fn conversion(name: &str) -> Option<Meaning> {
    let unary = |operation, formula| Meaning::new(operation, Form::Unary, formula);
    if let Some(sizes) = name.strip_prefix("pmov").filter(|rest| !rest.contains(['2', 'm'])) {
        let size = |letter| Some(element(last(sizes, 2).get(letter..=letter)?)?.1);
        return Some(Meaning { element: size(0)?, shape: Shape::Resized(size(1)?), ..unary(Shuffle, Formula::Copy) });
    }
    let (from, to) = name.strip_prefix("cvt")?.trim_start_matches('t').split_once('2')?;
    let kind = |part: &str| match part.trim_start_matches('u').get(..2) {
        Some("si") => (false, 0),
        Some("qq") => (false, 8),
        suffix => suffix.and_then(element).unwrap_or((false, 4)),
    };
    let ((float, element), (to_float, to_element)) = (kind(from), kind(to));
    let shape = if from.trim_start_matches('u').starts_with('s') { Shape::Scalar } else { Shape::Resized(to_element) };
    let operation = if float && to_float { ChangePrecision } else { Convert };
    Some(Meaning { float, element, shape, ..unary(operation, Formula::None) })
}

/// `gatherqpd`, `pscatterdd`.
fn gather(name: &str) -> Option<Meaning> {
    let (_, sizes) = name.split_once("gather").or_else(|| name.split_once("scatter"))?;
    let (index, data) = sizes.split_at_checked(1)?;
    let ((_, index), (float, element)) = (element(index)?, element(data)?);
    Some(Meaning { float, element, shape: Shape::Gather(index), ..Meaning::new(Move, Form::Unary, Formula::None) })
}

/// Moves, broadcasts, inserts and extracts.
fn movement(name: &str) -> Option<Meaning> {
    let copy =
        |(float, element), shape| Meaning { float, element, shape, ..Meaning::new(Move, Form::Unary, Formula::Copy) };
    let shuffle =
        |(float, element), shape, form| Meaning { float, element, shape, ..Meaning::new(Shuffle, form, Formula::None) };
    let of_name = element_at_end(name);
    // `f128`, `i64x4`: a part of a wider register.
    let part = |stem: &str| {
        let (kind, size) = name.strip_prefix(stem)?.split_at_checked(1)?;
        let (bits, count) = size.split_once('x').unwrap_or(("64", "2"));
        let element = bits.parse::<u8>().ok()? / 8;
        let bytes = element.checked_mul(count.parse().ok()?)?;
        matches!(kind, "f" | "i").then_some(((kind == "f", element), Shape::Part(bytes)))
    };
    if let Some((kind, shape)) = part("insert") {
        return Some(shuffle(kind, shape, Form::Binary));
    }
    if let Some((kind, shape)) = part("extract").or_else(|| part("broadcast")) {
        return Some(shuffle(kind, shape, Form::Unary));
    }
    Some(match name {
        "movss" | "movsd" | "movsh" | "movd" | "movq" | "movw" | "broadcastss" | "broadcastsd" => {
            copy(of_name, Shape::Scalar)
        }
        "movddup" => copy((true, 8), Shape::Halves),
        "movhps" | "movlps" | "movhpd" | "movlpd" | "movhlps" | "movlhps" => {
            shuffle((true, 8), Shape::Scalar, Form::Binary)
        }
        "unpcklpd" | "unpckhpd" | "punpcklqdq" | "punpckhqdq" => shuffle((of_name.0, 8), Shape::Halves, Form::Binary),
        "movshdup" | "movsldup" => shuffle((true, 4), Shape::Packed, Form::Unary),
        "movmskps" | "movmskpd" | "pmovmskb" => {
            Meaning { operation: Other, ..shuffle(of_name, Shape::Packed, Form::Unary) }
        }
        _ if name.starts_with("pbroadcast") => copy(of_name, Shape::Scalar),
        _ if name.starts_with("pinsr") || name == "insertps" => shuffle(of_name, Shape::Scalar, Form::Binary),
        _ if name.starts_with("pextr") || name == "extractps" => shuffle(of_name, Shape::Scalar, Form::Unary),
        _ if name.contains("maskmov") => Meaning { operation: Move, ..shuffle(of_name, Shape::Packed, Form::Binary) },
        _ if name.starts_with("movdq") || name.starts_with("movntdq") || name == "lddqu" => {
            let bits = name.trim_start_matches(char::is_alphabetic).parse::<u8>().unwrap_or(32);
            copy((false, (bits / 8).max(1)), Shape::Packed)
        }
        _ if name.starts_with("mov") => copy(of_name, Shape::Packed),
        _ => return None,
    })
}

/// `kmovw`, `kxnorb`.
fn mask(name: &str) -> Option<Meaning> {
    let stem = name.strip_prefix('k')?;
    let form = if stem.starts_with("mov") || stem.starts_with("not") { Form::Unary } else { Form::Binary };
    let element = element(last(name, 1))?.1;
    Some(Meaning { element, cancels: stem.starts_with('x'), ..Meaning::new(Logic, form, Formula::None) })
}

fn packed_integer(name: &str) -> Option<Meaning> {
    let stem = name.strip_prefix('p').filter(|stem| !stem.starts_with("erm"))?;
    let has = |stems: &[&str]| stems.iter().any(|start| stem.starts_with(start));
    let (operation, form, formula) = match stem {
        "addd" | "addq" => (Add, Form::Binary, Formula::Add),
        "subd" | "subq" => (Add, Form::Binary, Formula::Subtract),
        "mulld" | "mullq" | "muldq" | "muludq" => (Multiply, Form::Binary, Formula::Multiply),
        "slld" | "sllq" => (Logic, Form::Binary, Formula::ShiftLeft),
        "srlq" => (Logic, Form::Binary, Formula::ShiftRight),
        // In an address, these add the numbers of the lanes, and pick a lane, which moves as the first one does.
        "or" | "ord" | "orq" => (Logic, Form::Binary, Formula::Add),
        "shufd" => (Shuffle, Form::Unary, Formula::Copy),
        "shufhw" | "shuflw" => (Shuffle, Form::Unary, Formula::None),
        _ if has(&["add", "sub", "avg", "hadd", "hsub", "sad"]) => (Add, Form::Binary, Formula::None),
        _ if has(&["mul", "madd"]) => (Multiply, Form::Binary, Formula::None),
        _ if has(&["dp"]) => (MultiplyAdd, Form::MultiplyAdd(0), Formula::None),
        _ if has(&["min", "max"]) => (MinMax, Form::Binary, Formula::None),
        _ if has(&["cmp", "test"]) => (Compare, Form::Binary, Formula::None),
        _ if has(&["blend"]) => (Select, Form::Binary, Formula::None),
        _ if has(&["shuf", "unpck", "ack", "alignr", "slldq", "srldq"]) => (Shuffle, Form::Binary, Formula::None),
        _ if has(&["compress", "expand"]) => (Shuffle, Form::Unary, Formula::None),
        _ if has(&["abs", "opcnt", "lzcnt", "conflict", "mov"]) => (Logic, Form::Unary, Formula::None),
        _ if has(&["ternlog"]) => (Logic, Form::Update, Formula::None),
        _ => (Logic, Form::Binary, Formula::None),
    };
    let suffix = match stem {
        "and" | "andn" => "d",
        // These name their source and then their result.
        _ if has(&["unpck", "ack"]) => last(name, 2).get(..1).unwrap_or(""),
        _ => last(name, 1),
    };
    let element = element(suffix).map_or(4, |(_, bytes)| bytes);
    let cancels = has(&["xor", "sub", "cmpeq", "cmpgt"]);
    Some(Meaning { element, shape: Shape::Packed, cancels, ..Meaning::new(operation, form, formula) })
}

fn float(name: &str) -> Meaning {
    let has = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
    let (operation, form) = match name {
        _ if has(&["fmadd", "fmsub", "fnmadd", "fnmsub"]) => {
            let addend = ["231", "132", "213"].iter().position(|order| name.contains(order));
            (MultiplyAdd, addend.map_or(Form::Binary, |position| Form::MultiplyAdd(position as u8)))
        }
        _ if has(&["add", "sub", "hadd", "hsub"]) => (Add, Form::Binary),
        _ if has(&["mul", "dp"]) => (Multiply, Form::Binary),
        _ if has(&["div"]) => (Divide, Form::Binary),
        _ if has(&["sqrt"]) => (SquareRoot, Form::Unary),
        _ if has(&["rcp", "rsqrt"]) => (Estimate, Form::Unary),
        _ if has(&["min", "max"]) => (MinMax, Form::Binary),
        _ if has(&["cmp", "fpclass"]) => (Compare, Form::Binary),
        _ if has(&["and", "or", "xor"]) => (Logic, Form::Binary),
        _ if has(&["blend"]) => (Select, Form::Binary),
        _ if has(&["round", "rndscale", "getexp", "getmant", "reduce"]) => (Convert, Form::Unary),
        _ if has(&["permi2", "permt2"]) => (Shuffle, Form::Update),
        _ if has(&["compress", "expand"]) => (Shuffle, Form::Unary),
        _ if has(&["shuf", "unpck", "perm", "align"]) => (Shuffle, Form::Binary),
        _ => (Other, Form::Binary),
    };
    let (float, element) =
        if has(&["perm2", "shuff", "shufi"]) { (name.contains("f1"), 8) } else { element_at_end(name) };
    let shape = if float && last(name, 2).starts_with('s') { Shape::Scalar } else { Shape::Packed };
    Meaning { float, element, shape, cancels: has(&["xor"]), ..Meaning::new(operation, form, Formula::None) }
}
