use super::*;
use crate::kernels::simd;

#[test]
fn every_kernel_passes_its_check() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let pools = [pool(3), pool(1)];
    let sizes = |kernel: &'static Kernel| [(kernel, kernel.scale.least_accepted()), (kernel, kernel.scale.smallest())];
    for (kernel, size) in all().flat_map(sizes) {
        let mut workload = pools[0].install(|| (kernel.prepare)(size, simd::best()));
        let prepared: Vec<_> = workload.prepared_variants().iter().map(|prepared| prepared.name).collect();
        let described: Vec<_> = kernel.variants.iter().map(|variant| variant.name).collect();
        assert_eq!(prepared, described, "{}", kernel.name);
        for pool in &pools {
            assert_eq!(pool.install(|| workload.check()), Ok(()), "{}", kernel.name);
        }
    }
}

#[test]
fn every_kernel_is_well_described() {
    for kernel in all() {
        let name = kernel.name;
        assert_eq!(all().filter(|other| other.name == name).count(), 1, "{name}");
        assert!(name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'_')), "{name}");
        assert_eq!(kernel.variants[0].role, Role::Profiled, "{name}");
        assert!(kernel.scale.working_set <= kernel.scale.memory, "{name}");
        for source in kernel.variants.iter().flat_map(|variant| variant.sources) {
            assert!(source.excerpt().is_some(), "{} lacks one of {:?}", source.path, source.functions);
        }
        if let Kind::Program(parts) = kernel.kind {
            assert!(parts.iter().all(|part| find(part).is_some()), "{name}");
        }
    }
}
