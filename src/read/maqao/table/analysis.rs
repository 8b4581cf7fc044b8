//! What CQA says of a loop, from any table that has its columns.

use super::columns::{Field, Operation};
use crate::profile::{Analysis, Strides};
use crate::read::maqao::number::Range;
use crate::support::error::{Error, Result};

pub(crate) fn build<'a>(
    number: impl Fn(Field) -> Result<Option<f64>>,
    text: impl Fn(Field) -> Option<&'a str>,
) -> Result<Analysis> {
    let cycles = number(Field::Cycles)?;
    let speedup = |stated, cycles_after| Ok::<_, Error>(number(stated)?.or(ratio(cycles, number(cycles_after)?)));
    let strides = match (
        number(Field::Stride0)?,
        number(Field::Stride1)?,
        number(Field::StrideN)?,
        number(Field::StrideUnknown)?,
        number(Field::StrideIndirect)?,
    ) {
        (Some(constant), Some(unit), Some(fixed), Some(unknown), Some(indirect)) => {
            Some(Strides { constant, unit, fixed, unknown, indirect })
        }
        _ => None,
    };
    Ok(Analysis {
        vectorization_ratio: number(Field::VectorizationRatio)?,
        vector_length_use: number(Field::VectorLengthUse)?,
        no_scalar_integer_speedup: speedup(Field::NoScalarIntegerSpeedup, Field::CyclesIfNoScalarInteger)?,
        fp_vectorized_speedup: speedup(Field::FpVectorizedSpeedup, Field::CyclesIfFpVectorized)?,
        fully_vectorized_speedup: speedup(Field::FullyVectorizedSpeedup, Field::CyclesIfFullyVectorized)?,
        fp_only_speedup: speedup(Field::FpOnlySpeedup, Field::CyclesIfFpOnly)?,
        strides,
        // Without strides, MAQAO writes 0 for what it has not computed.
        array_access_efficiency: number(Field::ArrayAccess)?.filter(|&percent| percent > 0.0 || strides.is_some()),
        paths: number(Field::Paths)?,
        cycles,
        divider_cycles: number(Field::DividerCycles)?,
        recurrence_cycles: number(Field::RecurrenceCycles)?,
        instructions: number(Field::Instructions)?,
        calls: number(Field::Calls)?,
        flop: number(Field::Flop)?.or(sum_of_flop(&number)?),
        bytes_loaded: number(Field::BytesLoaded)?,
        bytes_stored: number(Field::BytesStored)?,
        bottlenecks: text(Field::Bottlenecks).map(|list| list.trim_end_matches([',', ' ']).to_owned()),
        role_label: text(Field::Version).map(str::to_owned),
        ..Analysis::default()
    })
}

pub(crate) fn ratio(before: Option<f64>, after: Option<f64>) -> Option<f64> {
    Some(before? / after?).filter(|&ratio| ratio <= Range::Ratio.largest())
}

fn sum_of_flop(number: impl Fn(Field) -> Result<Option<f64>>) -> Result<Option<f64>> {
    use Operation::*;
    let Some(mut sum) = number(Field::FlopOf(Add))? else { return Ok(None) };
    // A fused multiply-add counts twice.
    for operation in
        [Multiply, FusedMultiplyAdd, FusedMultiplyAdd, Divide, SquareRoot, Reciprocal, ReciprocalSquareRoot]
    {
        sum += number(Field::FlopOf(operation))?.unwrap_or(0.0);
    }
    Ok(Some(sum))
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
