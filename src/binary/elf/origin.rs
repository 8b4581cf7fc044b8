//! Whose a source file is, judging by its path.

use crate::profile::is_header;

/// Where Rust's releases say that their standard library was built.
pub(crate) const RUST_LIBRARY: [&str; 2] = ["/rustc/", "/rust/deps/"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    OwnSource,
    OwnHeader,
    /// Of the compiler, the system, or an installed package.
    Library,
}

impl Origin {
    pub(crate) fn of(path: &str) -> Self {
        const STARTS: [&str; 2] = ["library/core/", "/usr/lib/"];
        const FOLDERS: [&str; 13] = [
            "/usr/include/",
            "/usr/local/include/",
            "-linux-gnu/include/",
            "/include/c++/",
            "/lib/gcc/",
            "/lib/clang/",
            "/intel/oneapi/",
            "/opt/spack/",
            "/site-packages/",
            "/rustlib/src/",
            "/registry/src/",
            "/.cargo/git/",
            "/_deps/",
        ];
        if STARTS.iter().chain(&RUST_LIBRARY).any(|start| path.starts_with(start))
            || FOLDERS.iter().any(|folder| path.contains(folder))
            || path.ends_with("intrin.h")
            || path.ends_with("<built-in>")
        {
            Self::Library
        } else if is_header(path) {
            Self::OwnHeader
        } else {
            Self::OwnSource
        }
    }
}
