//! Names the design of an x86 processor by its numbers, since a virtual machine may call it just "AMD EPYC".

/// `vendor`, `family` and `model` are as `/proc/cpuinfo` and `perf` give them.
pub(crate) fn microarchitecture(vendor: &str, family: &str, model: &str) -> Option<String> {
    let name = match (vendor, family.parse::<u32>().ok()?, model.parse::<u32>().ok()?) {
        ("AuthenticAMD", 23, 0x30..) => "Zen 2",
        ("AuthenticAMD", 25, 0x10..=0x1f | 0x60..=0x7f | 0xa0..=0xaf) => "Zen 4",
        ("AuthenticAMD", 25, _) => "Zen 3",
        ("AuthenticAMD", 26, _) => "Zen 5",
        ("GenuineIntel", 6, 0x55) => "Skylake-SP",
        ("GenuineIntel", 6, 0x6a | 0x6c) => "Ice Lake-SP",
        ("GenuineIntel", 6, 0x8f) => "Sapphire Rapids",
        ("GenuineIntel", 6, 0xcf) => "Emerald Rapids",
        ("GenuineIntel", 6, 0xad | 0xae) => "Granite Rapids",
        _ => return None,
    };
    Some(name.into())
}
