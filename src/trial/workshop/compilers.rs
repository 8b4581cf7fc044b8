//! Scripts that stand in for the compilers, so that flags and `-g` reach them through any build system.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh3::xxh3_64;

const NAMES: &str = "cc c++ CC gcc g++ gfortran f77 f95 ftn clang clang++ flang flang-new armclang armclang++ \
    armflang amdclang amdclang++ amdflang icx icpx ifx icc icpc ifort nvc nvc++ nvfortran mpicc mpiCC mpicxx mpic++ \
    mpif77 mpif90 mpifort mpifc mpiicc mpiicpc mpiifort mpiicx mpiicpx mpiifx h5cc h5c++ h5fc h5pcc h5pfc rustc";

/// The variables that carry the flags to the scripts.
const FLAGS: &str = "LOOPBOOK_FLAGS";
const RUST_FLAGS: &str = "LOOPBOOK_RUST_FLAGS";

/// The scripts leave the PATH, so that a compiler which calls another reaches the real one.
const OPENING: &str = r#"case :$PATH in *:"$scripts":*) PATH=${PATH%%"$scripts":*}${PATH#*"$scripts":} ;; esac
case $#$1 in 0 | 1-*) exec "$compiler" "$@" ;; esac
: >"$scripts/.called"
"#;

/// A stripped binary cannot be recorded, and a library is a fault to Clang where nothing is linked.
const NATIVE: &str = r#"links=yes
for word; do
  shift
  case $word in -s | -Wl,-s | -Wl,--strip-all) continue ;; -c | -S | -E) links= ;; esac
  set -- "$@" "$word"
done
for flag in $LOOPBOOK_FLAGS; do
  case $links$flag in -l*) ;; *) set -- "$@" "$flag" ;; esac
done
exec "$compiler" $level "$@" $debug
"#;

const RUST: &str = r#"debug="-C debuginfo=1"
for word; do case $word in -g | *debuginfo=[12f]*) debug= ;; esac; done
exec "$compiler" "$@" $debug -C strip=none $LOOPBOOK_RUST_FLAGS
"#;

#[derive(Clone)]
pub(super) struct StandIns {
    folder: PathBuf,
}

impl StandIns {
    /// Makes one for each compiler on the PATH.
    pub(super) fn new(folder: PathBuf) -> io::Result<Self> {
        let stand_ins = Self { folder };
        let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
        for folder in on_path.iter().filter(|folder| folder.is_absolute()) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let script = stand_ins.on_path().join(entry.file_name());
                if let Some(name) = compiler_name(&entry.path()).filter(|_| !script.exists()) {
                    stand_ins.write(&script, &assignment("compiler", &entry.path()), name)?;
                }
            }
        }
        stand_ins.write(&stand_ins.for_cargo(), b"compiler=$1; shift\n", "rustc")?;
        Ok(stand_ins)
    }

    /// The script for a compiler that is named by its whole path; `None` for any other file.
    pub(super) fn for_path(&self, compiler: &Path) -> Option<PathBuf> {
        let name = compiler_name(compiler)?;
        let folder = format!("{:x}", xxh3_64(compiler.as_os_str().as_bytes()));
        let script = self.folder.join(folder).join(compiler.file_name()?);
        self.write(&script, &assignment("compiler", compiler), name).ok().map(|()| script)
    }

    /// Whether any build has gone through one.
    pub(super) fn were_called(&self) -> bool {
        self.on_path().join(".called").exists()
    }

    /// The variables under which each call of a compiler gets `flags`.
    pub(super) fn environment(&self, path: &OsStr, flags: &[String]) -> [(&'static str, OsString); 5] {
        let (flags, none) = (OsString::from(flags.join(" ")), OsString::new());
        let (native, rust) = if flags.as_bytes().starts_with(b"-C ") { (none, flags) } else { (flags, none) };
        [
            ("PATH", [self.on_path().as_os_str(), path].join(OsStr::new(":"))),
            (FLAGS, native),
            (RUST_FLAGS, rust),
            // Unlike RUSTFLAGS, it adds to the flags in Cargo's configuration.
            ("RUSTC_WRAPPER", self.for_cargo().into()),
            // A cache in front of a script cannot see the flags.
            ("CCACHE_DISABLE", "1".into()),
        ]
    }

    fn on_path(&self) -> PathBuf {
        self.folder.join("path")
    }

    fn for_cargo(&self) -> PathBuf {
        self.on_path().join(".rustc-wrapper")
    }

    fn write(&self, script: &Path, compiler: &[u8], name: &str) -> io::Result<()> {
        let is_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        // `-g` lowers Intel's default level to `-O0`.
        let level = if is_any(&["icx", "icpx", "ifx", "iicc", "icpc", "iifort"]) || ["icc", "ifort"].contains(&name) {
            "-O2"
        } else {
            ""
        };
        let debug = if is_any(&["clang", "icx", "icpx"]) { "-g -grecord-gcc-switches" } else { "-g" };
        let rest = if name == "rustc" { RUST.into() } else { format!("level='{level}' debug='{debug}'\n{NATIVE}") };
        let scripts = assignment("scripts", &self.on_path());
        fs::create_dir_all(script.parent().unwrap_or(script))?;
        fs::write(script, [b"#!/bin/sh\n", compiler, &scripts, OPENING.as_bytes(), rest.as_bytes()].concat())?;
        fs::set_permissions(script, fs::Permissions::from_mode(0o755))
    }
}

fn assignment(variable: &str, path: &Path) -> Vec<u8> {
    let quoted = shlex::bytes::try_quote(path.as_os_str().as_bytes()).expect("a path holds no zero byte");
    [variable.as_bytes(), b"=", &quoted, b"\n"].concat()
}

fn compiler_name(file: &Path) -> Option<&'static str> {
    let name = plain_name(file.file_name()?.to_str()?)?;
    fs::metadata(file).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0).then_some(name)
}

/// Without its target, its version or its kind of MPI.
fn plain_name(name: &str) -> Option<&'static str> {
    let name = name.split('.').next()?;
    let name = name.rsplit_once('-').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(name, |(rest, _)| rest);
    let is_for_a_target = |known| name.strip_suffix(known).is_some_and(|it| it.contains("linux") && it.ends_with('-'));
    NAMES.split_whitespace().find(|&known| name == known || is_for_a_target(known))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn compilers_are_told_from_the_tools_beside_them() {
        let names = ["gcc-12", "x86_64-linux-gnu-g++-12", "mpicc.openmpi", "flang-new", "gcc-ar-12", "clang-format"];
        assert_eq!(names.map(plain_name), [Some("gcc"), Some("g++"), Some("mpicc"), Some("flang-new"), None, None]);
    }

    #[test]
    fn a_script_adds_the_flags_and_debug_information_to_all_but_questions() {
        let folder = tempfile::tempdir().unwrap();
        let stand_ins = StandIns::new(folder.path().join("it's here")).unwrap();
        let call = |name: &str, flags: &str, arguments: &[&str]| {
            let echo = folder.path().join(name);
            _ = std::os::unix::fs::symlink("/bin/echo", &echo);
            let flags: Vec<String> = flags.split(' ').map(String::from).collect();
            let mut command = Command::new("/bin/sh");
            command.arg(stand_ins.for_path(&echo).unwrap()).args(arguments);
            let output = command.envs(stand_ins.environment("/bin".as_ref(), &flags)).output().unwrap();
            String::from_utf8(output.stdout).unwrap()
        };
        assert_eq!(call("gcc", "-O3 -lm", &["-dumpmachine"]), "-dumpmachine\n");
        assert!(!stand_ins.were_called());
        assert_eq!(call("gcc", "-O3 -lm", &["a  b.c", "-s"]), "a  b.c -O3 -lm -g\n");
        assert_eq!(call("ifort", "-O3 -lm", &["-c", "a.f"]), "-O2 -c a.f -O3 -g\n");
        assert_eq!(call("gcc", "-C lto", &["a.o"]), "a.o -g\n");
        assert_eq!(call("rustc", "-C lto", &["a.rs", "-g"]), "a.rs -g -C strip=none -C lto\n");
        assert!(stand_ins.were_called());
    }
}
