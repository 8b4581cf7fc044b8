//! The processors' round figures. Each lists how it differs from another.
//!
//! Only those of Zen 5 have been timed. The others have not been checked against their makers' guides.

use super::cpu::Cpu;

pub(crate) const SKYLAKE: Cpu = Cpu {
    name: "Skylake",
    is_guess: false,
    vector_bytes: 32,
    unit_bytes: 32,
    load_bytes: 32.0,
    store_bytes: 32.0,
    divider_bytes: 16,
    width: 4.0,
    fuses_branches: true,
    converts_in_two: true,
    integer_units: 4.0,
    integer_multipliers: 1.0,
    vector_units: 3.0,
    vector_units_at_512_bits: 2.0,
    float_units: 2.0,
    adders: 2.0,
    multipliers: 2.0,
    shufflers: 1.0,
    loads: [2.0, 2.0],
    stores: [1.0, 1.0],
    gather_operations: 1.0,
    estimate_operations: 1.0,
    divide: [3.0, 4.0],
    square_root: [3.0, 5.0],
    integer_divide: [6.0, 26.0],
    atomic_cycles: 18.0,
    add_latency: 4.0,
    multiply_latency: 4.0,
    multiply_add_latency: 4.0,
    vector_latency: 1.0,
    divide_latency: [11.0, 14.0],
    square_root_latency: [12.0, 18.0],
    forwarding: [4.5, 5.0],
};

pub(crate) const HASWELL: Cpu = Cpu {
    name: "Haswell",
    adders: 1.0,
    gather_operations: 3.0,
    divide: [7.0, 14.0],
    square_root: [7.0, 14.0],
    integer_divide: [9.0, 26.0],
    add_latency: 3.0,
    multiply_latency: 5.0,
    multiply_add_latency: 5.0,
    divide_latency: [13.0, 20.0],
    ..SKYLAKE
};

pub(crate) const SKYLAKE_SERVER: Cpu =
    Cpu { name: "Skylake server", vector_bytes: 64, unit_bytes: 64, load_bytes: 64.0, store_bytes: 64.0, ..SKYLAKE };

pub(crate) const ICE_LAKE_SERVER: Cpu = Cpu {
    name: "Ice Lake server",
    store_bytes: 32.0,
    width: 5.0,
    shufflers: 1.5,
    stores: [2.0, 2.0],
    integer_divide: [6.0, 10.0],
    ..SKYLAKE_SERVER
};

pub(crate) const TIGER_LAKE: Cpu =
    Cpu { name: "Tiger Lake", unit_bytes: 32, vector_units_at_512_bits: 4.0, ..ICE_LAKE_SERVER };

pub(crate) const SAPPHIRE_RAPIDS: Cpu = Cpu {
    name: "Sapphire Rapids",
    // Its three ports load 128 bytes between them.
    load_bytes: 128.0 / 3.0,
    width: 6.0,
    integer_units: 5.0,
    float_units: 3.0,
    loads: [3.0, 3.0],
    add_latency: 2.0,
    forwarding: [1.0, 5.0],
    ..ICE_LAKE_SERVER
};

pub(crate) const ALDER_LAKE: Cpu = Cpu { name: "Alder Lake", vector_bytes: 32, ..SAPPHIRE_RAPIDS };

pub(crate) const KNIGHTS_LANDING: Cpu = Cpu {
    name: "Knights Landing",
    divider_bytes: 64,
    width: 2.0,
    fuses_branches: false,
    integer_units: 2.0,
    vector_units: 2.0,
    estimate_operations: 6.0,
    divide: [17.0, 32.0],
    square_root: [17.0, 32.0],
    integer_divide: [30.0, 90.0],
    add_latency: 6.0,
    multiply_latency: 6.0,
    multiply_add_latency: 6.0,
    vector_latency: 2.0,
    divide_latency: [27.0, 42.0],
    square_root_latency: [28.0, 43.0],
    ..SKYLAKE_SERVER
};

pub(crate) const ZEN_2: Cpu = Cpu {
    name: "Zen 2",
    divider_bytes: 32,
    width: 5.0,
    converts_in_two: false,
    vector_units: 4.0,
    vector_units_at_512_bits: 4.0,
    float_units: 4.0,
    shufflers: 2.0,
    gather_operations: 8.0,
    divide: [3.5, 5.0],
    square_root: [5.5, 8.5],
    integer_divide: [20.0, 30.0],
    add_latency: 3.0,
    multiply_latency: 3.0,
    multiply_add_latency: 5.0,
    divide_latency: [10.0, 13.0],
    square_root_latency: [14.0, 20.0],
    forwarding: [1.0, 8.0],
    ..SKYLAKE
};

pub(crate) const ZEN_3: Cpu = Cpu {
    name: "Zen 3",
    width: 6.0,
    loads: [3.0, 2.0],
    stores: [2.0, 1.0],
    gather_operations: 6.0,
    divide: [3.5, 4.5],
    integer_divide: [6.0, 8.0],
    atomic_cycles: 8.0,
    multiply_add_latency: 4.0,
    ..ZEN_2
};

pub(crate) const ZEN_4: Cpu =
    Cpu { name: "Zen 4", vector_bytes: 64, divide: [3.0, 5.0], square_root: [4.5, 8.5], ..ZEN_3 };

pub(crate) const ZEN_5: Cpu = Cpu {
    name: "Zen 5",
    unit_bytes: 64,
    load_bytes: 64.0,
    store_bytes: 64.0,
    divider_bytes: 64,
    width: 8.0,
    integer_units: 6.0,
    integer_multipliers: 3.0,
    loads: [4.0, 2.0],
    stores: [2.0, 2.0],
    add_latency: 2.0,
    vector_latency: 2.0,
    ..ZEN_4
};

pub(crate) const NEOVERSE_N1: Cpu = Cpu {
    name: "Neoverse N1",
    vector_bytes: 16,
    unit_bytes: 16,
    load_bytes: 16.0,
    store_bytes: 16.0,
    divider_bytes: 8,
    converts_in_two: false,
    integer_units: 3.0,
    vector_units: 2.0,
    shufflers: 2.0,
    divide: [5.0, 7.0],
    square_root: [5.0, 8.0],
    integer_divide: [8.0, 12.0],
    add_latency: 2.0,
    multiply_latency: 3.0,
    // From the addend, which is where a sum's chain runs.
    multiply_add_latency: 2.0,
    vector_latency: 2.0,
    divide_latency: [10.0, 15.0],
    square_root_latency: [10.0, 17.0],
    ..SKYLAKE
};

pub(crate) const NEOVERSE_V2: Cpu = Cpu {
    name: "Neoverse V2",
    divider_bytes: 16,
    width: 8.0,
    integer_units: 6.0,
    integer_multipliers: 2.0,
    vector_units: 4.0,
    float_units: 4.0,
    adders: 4.0,
    multipliers: 4.0,
    shufflers: 4.0,
    loads: [3.0, 3.0],
    stores: [2.0, 2.0],
    gather_operations: 2.0,
    ..NEOVERSE_N1
};

pub(crate) const NEOVERSE_V1: Cpu = Cpu {
    name: "Neoverse V1",
    // Its three ports load 64 bytes between them.
    load_bytes: 64.0 / 3.0,
    vector_bytes: 32,
    integer_units: 4.0,
    ..NEOVERSE_V2
};
