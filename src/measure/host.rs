//! What the system tells of the hardware and of this process's limits. Linux tells most; elsewhere much is `None`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;

use super::cgroup;
use super::machine::{Caches, Testbed};
use super::system_files::{field, first_number, read};
use crate::kernels::simd;

/// A shared login node is no place to take more.
const THREADS_OUTSIDE_A_JOB: usize = 4;
const MEMORY_LIMIT: f64 = 2e9;

/// For Slurm, PBS, LSF and Grid Engine: a variable that shows that this process runs inside a job, and one that counts
/// the job's cores. Slurm's job id would not do, since `salloc` sets it and the cores on the login node too; only the
/// daemon of a compute node sets the node's name.
const JOB_CORES: [(&str, &str); 6] = [
    ("SLURMD_NODENAME", "SLURM_CPUS_PER_TASK"),
    ("SLURMD_NODENAME", "SLURM_CPUS_ON_NODE"),
    ("PBS_JOBID", "PBS_NUM_PPN"),
    ("PBS_JOBID", "NCPUS"),
    ("LSB_JOBID", "LSB_DJOB_NUMPROC"),
    ("JOB_ID", "NSLOTS"),
];

/// This machine, today, with its ceilings still to be measured.
pub(crate) fn testbed() -> Testbed {
    Testbed {
        cpu: Some(cpu_name().unwrap_or_else(|| format!("{} CPU", std::env::consts::ARCH))),
        simd: Some(simd::name(simd::best()).to_owned()),
        cores: Some(cores()),
        caches: caches(),
        compiler: Some(env!("LOOPBOOK_RUSTC").to_owned()),
        date: Some(jiff::Timestamp::now().strftime("%F").to_string()),
        ceilings: Vec::new(),
    }
}

/// The hardware threads that affinity and cgroup quotas leave to this process.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// How many threads to time on.
pub(crate) fn threads(asked: Option<NonZeroUsize>) -> usize {
    choose_threads(asked, cores(), |name| std::env::var(name).ok())
}

fn choose_threads(asked: Option<NonZeroUsize>, cores: usize, variable: impl Fn(&str) -> Option<String>) -> usize {
    let allocated = || JOB_CORES.iter().find_map(|(inside, count)| variable(inside).and(variable(count))?.parse().ok());
    asked.or_else(allocated).map_or(THREADS_OUTSIDE_A_JOB, NonZeroUsize::get).min(cores)
}

/// The bytes that a workload may take unasked: under the limit, and at most half of what is free.
pub(crate) fn memory_allowance() -> f64 {
    free_memory().map_or(MEMORY_LIMIT, |free| MEMORY_LIMIT.min(free / 2.0))
}

/// The least of the available memory, the room in this process's cgroups, and `ulimit -v`.
pub(crate) fn free_memory() -> Option<f64> {
    let available = field(&read("/proc/meminfo"), "MemAvailable:").and_then(first_number).map(|kib| kib * 1024.0);
    let address_space = field(&read("/proc/self/limits"), "Max address space").and_then(first_number);
    let in_cgroups = cgroup::room(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"));
    [available, in_cgroups, address_space].into_iter().flatten().min_by(f64::total_cmp)
}

pub(crate) fn cpu_name() -> Option<String> {
    parse_cpu_name(&read("/proc/cpuinfo"))
}

/// The vendor, the family and the model of an x86 processor.
pub(crate) fn cpu_numbers() -> Option<[String; 3]> {
    let cpuinfo = read("/proc/cpuinfo");
    let value = |key| Some(field(&cpuinfo, key)?.split_once(':')?.1.trim().to_owned());
    Some([value("vendor_id")?, value("cpu family")?, value("model\t")?])
}

/// Linux names x86 processors, but gives only part numbers for Arm's.
fn parse_cpu_name(cpuinfo: &str) -> Option<String> {
    let value = |key| Some(field(cpuinfo, key)?.split_once(':')?.1.trim());
    let arm_core = || match (value("CPU implementer")?, value("CPU part")?) {
        ("0x41", "0xd0c") => Some("Arm Neoverse N1"),
        ("0x41", "0xd40") => Some("Arm Neoverse V1"),
        ("0x41", "0xd49") => Some("Arm Neoverse N2"),
        ("0x41", "0xd4f") => Some("Arm Neoverse V2"),
        ("0x46", "0x001") => Some("Fujitsu A64FX"),
        _ => None,
    };
    value("model name").or_else(arm_core).map(str::to_owned)
}

/// The numbers of the CPUs that this process may run on.
pub(crate) fn allowed_cpus() -> BTreeSet<usize> {
    parse_cpu_list(field(&read("/proc/self/status"), "Cpus_allowed_list:").unwrap_or_default())
}

/// `0-3,8`
fn parse_cpu_list(list: &str) -> BTreeSet<usize> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    list.trim().split(',').filter_map(range).flatten().collect()
}

pub(crate) fn caches() -> Option<Caches> {
    read_caches(Path::new("/sys/devices/system/cpu"), &allowed_cpus())
}

/// The data cache of one core, which Linux lists first.
pub(crate) fn l1_bytes() -> Option<u64> {
    cache_bytes(&read(format!("/sys/devices/system/cpu/cpu{}/cache/index0/size", allowed_cpus().first()?)))
}

fn cache_bytes(size: &str) -> Option<u64> {
    Some(size.trim().strip_suffix('K')?.parse::<u64>().ok()? << 10)
}

fn read_caches(root: &Path, cpus: &BTreeSet<usize>) -> Option<Caches> {
    let first = *cpus.first()?;
    let entry = |cpu: usize, index: usize, name: &str| read(root.join(format!("cpu{cpu}/cache/index{index}/{name}")));
    let index_of = |level: &str| (0..8).find(|&index| entry(first, index, "level").trim() == level);
    let bytes = |index| cache_bytes(&entry(first, index, "size"));

    let l2 = index_of("2")?;
    let last = index_of("3").unwrap_or(l2);
    let instances: BTreeSet<String> = cpus.iter().map(|&cpu| entry(cpu, last, "shared_cpu_list")).collect();
    Some(Caches { l2_bytes: bytes(l2)?, last_bytes: bytes(last)?, last_count: instances.len() })
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(crate) fn tree(files: impl IntoIterator<Item = (String, String)>) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text + "\n").unwrap();
        }
        root
    }

    #[test]
    fn a_login_node_gives_four_threads_and_a_job_all_of_its_own() {
        let with = |set: &'static str| move |name: &str| set.split(' ').any(|it| it == name).then(|| "96".to_owned());
        for login in ["", "SLURM_JOB_ID SLURM_CPUS_PER_TASK SLURM_CPUS_ON_NODE", "NCPUS", "NSLOTS"] {
            assert_eq!(choose_threads(None, 192, with(login)), 4, "{login}");
        }
        for job in ["SLURMD_NODENAME SLURM_CPUS_PER_TASK", "SLURMD_NODENAME SLURM_CPUS_ON_NODE", "PBS_JOBID NCPUS"] {
            assert_eq!([192, 2].map(|cores| choose_threads(None, cores, with(job))), [96, 2], "{job}");
        }
        assert_eq!(choose_threads(NonZeroUsize::new(8), 192, with("JOB_ID NSLOTS")), 8);
        assert_eq!(choose_threads(NonZeroUsize::new(8), 1, with("")), 1);
    }

    #[test]
    fn counts_the_last_caches_of_the_allowed_cpus() {
        let root = tree((0..8).flat_map(|cpu| {
            let shared = format!("{}-{}", cpu / 2 * 2, cpu / 2 * 2 + 1);
            let l2 = [("index2/level", "2"), ("index2/size", "1024K")];
            let l3 = [("index3/level", "3"), ("index3/size", "98304K"), ("index3/shared_cpu_list", &shared)];
            let files = l2.iter().chain(&l3).map(|(path, text)| (format!("cpu{cpu}/cache/{path}"), text.to_string()));
            files.collect::<Vec<_>>()
        }));
        let caches = read_caches(root.path(), &parse_cpu_list("\t0-2,7\n"));
        assert_eq!(caches, Some(Caches { l2_bytes: 1 << 20, last_bytes: 96 << 20, last_count: 3 }));
        assert_eq!(read_caches(root.path(), &parse_cpu_list("")), None);
    }

    #[test]
    fn names_x86_and_arm_processors() {
        assert_eq!(parse_cpu_name("model\t\t: 17\nmodel name\t: AMD EPYC 9654\n").unwrap(), "AMD EPYC 9654");
        assert_eq!(parse_cpu_name("CPU implementer\t: 0x41\nCPU part\t: 0xd40\n").unwrap(), "Arm Neoverse V1");
        assert_eq!(parse_cpu_name(""), None);
    }
}
