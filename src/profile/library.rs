//! Tells the code of well-known runtimes and libraries from the program's own. No other name matters to a rule.

use super::{CategoryKind, Function, Row, Subject, Timing};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {
    Atomic,
    Mpi,
    Waiting,
    Allocator,
    Math,
    /// `memcpy` and `memmove`.
    Copy,
    /// BLAS, LAPACK and FFT kernels.
    Tuned,
    /// Python's own code, as against the script that it runs.
    Interpreter,
    /// The rest of the C library, the runtimes of languages, the loader and the kernel.
    System,
}

pub(crate) const MISNAMED: &str =
    "Names in a library without symbols are those of the nearest export, and can be wrong.";

const ATOMIC_NAMES: [&str; 4] = ["kmpc_atomic", "kmpc_critical", "gomp_atomic", "gomp_critical"];
const MPI_MODULES: [&str; 3] = ["libmpi", "mca_", "libopen-"];
const NETWORK_MODULES: [&str; 3] = ["libfabric", "libucp", "libuct"];
const OPENMP_MODULES: [&str; 3] = ["libomp", "libiomp", "libgomp"];
const WAITING_NAMES: [&str; 7] =
    ["sched_yield", "futex", "pthread_cond_wait", "pthread_cond_timedwait", "pthread_barrier_wait", "kmp_", "gomp_"];
const ALLOCATOR_NAMES: [&str; 11] =
    ["malloc", "calloc", "realloc", "free", "cfree", "memalign", "mmap", "mmap64", "munmap", "brk", "sbrk"];
/// Parts of the names of the routines that make a vector longer, in libstdc++, libc++ and Rust.
const GROWTH_NAMES: [&str; 3] = ["::_m_realloc_", "_back_slow_path", "alloc::raw_vec::"];
const MATH_MODULES: [&str; 6] = ["libm", "libmvec", "libimf", "libsvml", "libamath", "libalm"];
const TUNED_WORDS: [&str; 5] = ["gemm", "blas", "lapack", "fft", "mkl_"];
const TUNED_MODULES: [&str; 7] = ["libmkl", "libopenblas", "libblas", "liblapack", "libblis", "libfftw", "libarmpl"];
const INTERPRETER_MODULES: [&str; 4] = ["python", "libpython", "pypy", "libpypy"];
const SYSTEM_MODULES: [&str; 6] = ["libc", "ld", "libpthread", "libstdc++", "libgfortran", "libgcc_s"];
/// The runtimes of other compilers than GCC, and of its quadruple precision.
const COMPILER_MODULES: [&str; 8] =
    ["libifcore", "libifport", "libintlc", "libirc", "libflang", "libFortranRuntime", "libc++", "libquadmath"];
/// How the routines of Fortran runtimes start, which are often linked into the program.
const FORTRAN_NAMES: [&str; 5] = ["_gfortran", "_FortranA", "Fortran::runtime::", "for__", "f90io_"];

impl Library {
    /// The first class that fits. Stripped libraries show wrong names, so modules and categories count for more.
    pub(crate) fn of(function: &Function, timing: Option<&Timing>) -> Option<Self> {
        let module = function.module.as_deref().and_then(Self::of_module);
        let in_category = |kind: CategoryKind| {
            let mut categories = timing.iter().flat_map(|timing| &timing.categories);
            categories.any(|category| category.percent > 50.0 && category.kind == kind)
        };
        let lower_case = function.name.to_ascii_lowercase();
        let name = without_decoration(&lower_case);
        let name_starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let is_math = in_category(CategoryKind::Math) || module == Some(Self::Math) || name_starts(&["svml_", "libm_"]);

        Some(if name_starts(&ATOMIC_NAMES) {
            Self::Atomic
        } else if in_category(CategoryKind::Mpi) || module == Some(Self::Mpi) {
            Self::Mpi
        } else if module == Some(Self::Waiting)
            || name_starts(&WAITING_NAMES)
            || (function.in_kernel && name.contains("futex"))
        {
            Self::Waiting
        } else if ALLOCATOR_NAMES.contains(&name)
            || name_starts(&["operator new", "operator delete", "malloc_consolidate"])
            || GROWTH_NAMES.iter().any(|part| name.contains(part))
            || (function.in_kernel && (name.starts_with("clear_page") || name.contains("page_fault")))
        {
            Self::Allocator
        } else if module == Some(Self::Tuned) || (is_math && TUNED_WORDS.iter().any(|word| name.contains(word))) {
            Self::Tuned
        } else if is_math {
            Self::Math
        } else if is_copy(function) {
            Self::Copy
        } else {
            let is_of_fortran = FORTRAN_NAMES.iter().any(|prefix| function.name.starts_with(prefix));
            return module.or((function.in_kernel || is_of_fortran).then_some(Self::System));
        })
    }

    /// What most of a module's code is.
    fn of_module(module: &str) -> Option<Self> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| module.starts_with(prefix));
        let classes = [
            (Self::Mpi, starts(&MPI_MODULES) || starts(&NETWORK_MODULES)),
            (Self::Waiting, starts(&OPENMP_MODULES)),
            (Self::Tuned, starts(&TUNED_MODULES)),
            (Self::Math, MATH_MODULES.contains(&stem(module))),
            (Self::Interpreter, INTERPRETER_MODULES.contains(&stem(module).trim_end_matches(char::is_numeric))),
            (Self::System, SYSTEM_MODULES.contains(&stem(module)) || starts(&COMPILER_MODULES)),
        ];
        classes.into_iter().find_map(|(library, fits)| fits.then_some(library))
    }

    pub(crate) fn has_rule(self) -> bool {
        !matches!(self, Self::Copy | Self::Tuned | Self::System)
    }

    /// Its threads do none of the program's work.
    pub(crate) fn is_idle(self) -> bool {
        matches!(self, Self::Mpi | Self::Waiting)
    }
}

/// The module belongs to the system or to a runtime, which any two programs may share.
/// A network's library or a vendor's math library is a choice, and tells one build from another.
pub(crate) fn is_runtime(module: &str) -> bool {
    MPI_MODULES.iter().chain(&OPENMP_MODULES).any(|prefix| module.starts_with(prefix))
        || SYSTEM_MODULES.contains(&stem(module))
        || stem(module) == "libm"
}

/// `OpenMP runtime (libgomp)`, for all the code of a module that has no symbol.
pub(super) fn owner_of_unnamed(function: &Function) -> Option<String> {
    let module = function.module.as_deref().filter(|module| !module.is_empty())?;
    let name = module.split(".so").next().unwrap_or(module);
    Some(match Library::of_module(module) {
        _ if function.in_kernel => "unnamed code in the kernel".to_owned(),
        Some(Library::Waiting) => format!("OpenMP runtime ({name})"),
        Some(Library::Mpi) => format!("MPI library ({name})"),
        _ => format!("unnamed code in {name}"),
    })
}

/// The row adds up code without symbols, or the linker's stubs, so there is no one function to change.
pub(crate) fn is_nameless(row: Row) -> bool {
    matches!(row.subject, Subject::Function(id) if row.report[id].is_unresolved() || row.report[id].is_stub())
}

/// `memcpy` or `memmove` in any of its builds, whoever calls it.
pub(crate) fn is_copy(function: &Function) -> bool {
    let name = without_decoration(&function.name);
    let name = ["intel_fast_", "intel_avx_rep_", "intel_"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
    name.starts_with("memcpy") || name.starts_with("memmove")
}

/// The row is time that threads spend waiting for each other.
pub(crate) fn is_waiting(row: &Row) -> bool {
    let function = row.report.function_of(row.subject);
    Library::of(&row.report[function], row.run.timing(function)) == Some(Library::Waiting)
}

/// `libm` of `libm-2.31.so` and of `libm.so.6`.
fn stem(module: &str) -> &str {
    module.split(['.', '-']).next().unwrap_or(module)
}

/// `malloc` of `__GI___libc_malloc`, of `_int_malloc` and of `malloc@@GLIBC_2.2.5`.
fn without_decoration(name: &str) -> &str {
    let mut name = name.split(['@', '#']).next().unwrap_or(name).trim_start_matches('_');
    for prefix in ["GI_", "gi_", "libc_", "int_"] {
        name = name.strip_prefix(prefix).unwrap_or(name).trim_start_matches('_');
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_a_program_chooses_is_no_runtime() {
        for module in ["libc-2.31.so", "ld-linux-x86-64.so.2", "libm.so.6", "libiomp5.so", "libopen-rte.so.40"] {
            assert!(is_runtime(module), "{module}");
        }
        for module in ["libopenblas.so.0", "libimf.so", "libuct.so.0", "python3.10", "libcore.so", "libmesh.so", "ldl"]
        {
            assert!(!is_runtime(module), "{module}");
        }
    }

    #[test]
    fn modules_and_well_known_names_decide() {
        for (name, module, library) in [
            ("__kmpc_atomic_float8_add", "libiomp5.so", Some(Library::Atomic)),
            ("omp_get_num_procs", "libgomp.so.1", Some(Library::Waiting)),
            ("__sched_yield", "libc.so.6", Some(Library::Waiting)),
            ("opal_progress", "libopen-pal.so.40", Some(Library::Mpi)),
            ("__GI___libc_malloc", "libc-2.31.so", Some(Library::Allocator)),
            ("operator new(unsigned long)", "libstdc++.so.6", Some(Library::Allocator)),
            ("std::vector<int>::_M_realloc_insert<int>(int&&)", "app", Some(Library::Allocator)),
            ("alloc::raw_vec::RawVec<T,A>::grow_one", "app", Some(Library::Allocator)),
            ("f64xsubf128", "libm-2.31.so", Some(Library::Math)),
            ("__svml_i64div8_z0", "app", Some(Library::Math)),
            ("mkl_blas_avx512_sgemm_kernel", "libmkl_avx512.so.2", Some(Library::Tuned)),
            ("__libm_tanh_l9", "app", Some(Library::Math)),
            ("PyObject_Size", "python3.10", Some(Library::Interpreter)),
            ("pypy_g_collect", "libpypy3.10-c.so", Some(Library::Interpreter)),
            ("step", "solver.cpython-310-x86_64-linux-gnu.so", None),
            ("do_futex", "vmlinux", Some(Library::Waiting)),
            ("do_syscall_64", "vmlinux", Some(Library::System)),
            ("__memmove_avx_unaligned_erms", "libc.so.6", Some(Library::Copy)),
            ("__memset_avx2", "libc.so.6", Some(Library::System)),
            ("free_surface", "libmesh.so", None),
            ("fft_forward", "libcore.so", None),
        ] {
            let (in_kernel, module) = (module == "vmlinux", Some(module.into()));
            let function = Function { name: name.into(), module, in_kernel, ..Function::default() };
            assert_eq!(Library::of(&function, None), library, "{name}");
        }
    }
}
