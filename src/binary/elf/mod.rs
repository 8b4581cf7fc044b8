//! An ELF executable or library: its functions, their bytes, what they call, and where they come from.
//!
//! The file is only read. Addresses are the file's own virtual addresses, as `objdump` prints them. Opening lists the
//! functions; names and debug information are worked out on first use, from any thread.

mod calls;
mod debug_file;
mod dwarf;
mod functions;
mod lines;
mod memory;
mod origin;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod unit;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use object::{Object, ObjectSection};
use xxhash_rust::xxh3::Xxh3;

use self::calls::Calls;
pub(crate) use self::calls::never_returns;
use self::dwarf::DebugInfo;
pub(crate) use self::functions::Function;
use self::functions::Functions;
pub(crate) use self::lines::Lines;
use self::memory::Memory;
use super::image::Image;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

type File<'a> = object::read::elf::ElfFile64<'a, object::LittleEndian>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    Aarch64,
}

impl Architecture {
    /// As `uname -m` prints it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Aarch64 => "aarch64",
        }
    }
}

pub struct Elf {
    path: PathBuf,
    architecture: Architecture,
    build_id: Option<Vec<u8>>,
    memory: Memory,
    functions: Functions,
    calls: Calls,
    /// The separate file that holds the debug information, with its path.
    debug_file: Option<(PathBuf, Vec<u8>)>,
    debug_info: OnceLock<Result<DebugInfo>>,
}

impl Elf {
    pub(crate) const MAGIC: &[u8] = b"\x7fELF";

    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path, files::read_bytes(path)?)
    }

    /// `path` names the file in errors, and says where to look for separate debug information.
    pub(crate) fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let (file, architecture) = supported(&bytes).in_file(path)?;
        let segments = memory::segments(&file).in_file(path)?;
        let debug_file = debug_file::find(path, &file);
        let separate = debug_file.as_ref().and_then(|(_, bytes)| File::parse(bytes.as_slice()).ok());
        let functions = Functions::of(&file, separate.as_ref(), &segments).in_file(path)?;
        let calls = Calls::of(&file);
        let build_id = file.build_id().ok().flatten().map(<[u8]>::to_vec);
        let memory = Memory { bytes, segments };
        Ok(Self {
            path: path.into(),
            architecture,
            build_id,
            memory,
            functions,
            calls,
            debug_file,
            debug_info: OnceLock::new(),
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// In hexadecimal, as `readelf` and `perf buildid-list` print it.
    pub(crate) fn build_id(&self) -> Option<String> {
        self.build_id.as_deref().map(hexadecimal)
    }

    /// Of the instructions, the constants and the first values of variables, without debug information.
    pub(crate) fn code_hash(&self) -> Option<String> {
        let (file, mut hash) = (File::parse(self.memory.bytes.as_slice()).ok()?, Xxh3::new());
        file.section_by_name(".text")?;
        let sections = [".text", ".rodata", ".data"].into_iter().filter_map(|name| file.section_by_name(name));
        sections.for_each(|section| hash.update(section.data().unwrap_or_default()));
        Some(format!("{:016x}", hash.digest()))
    }

    /// In the order of their entry points. Stubs that lead to other libraries are not among them.
    pub fn functions(&self) -> &[Function] {
        &self.functions.list
    }

    /// The position in [`Self::functions`] of the function that holds `address` in one of its parts.
    pub(crate) fn function_at(&self, address: u64) -> Option<usize> {
        self.functions.at(address)
    }

    /// The start and the bytes of each part of a function, the one with the entry point first.
    pub(crate) fn code(&self, function: &Function) -> impl Iterator<Item = (u64, &[u8])> {
        function.parts.iter().filter_map(|part| Some((part.start, self.memory.read(part)?)))
    }
}

impl Image for Elf {
    fn constants(&self, address: u64) -> Option<&[u8]> {
        self.memory.rest(address).filter(|(segment, _)| !segment.is_writable).map(|(_, bytes)| bytes)
    }

    fn callee(&self, address: u64) -> Option<&str> {
        Some(self.callee(address)?.symbol.name())
    }

    fn returns(&self, address: u64) -> bool {
        self.callee(address).is_none_or(|callee| callee.returns)
    }

    fn pointer(&self, address: u64) -> Option<u64> {
        self.pointer_at(address)
    }

    fn line(&self, address: u64) -> Option<u64> {
        self.line_key(address)
    }
}

fn supported(bytes: &[u8]) -> Result<(File<'_>, Architecture)> {
    let only = |kind: &str| Error::new(format!("the file is {kind}; loopbook reads x86-64 and AArch64 code"));
    match bytes.strip_prefix(Elf::MAGIC) {
        None => return Err(Error::new("this is not an ELF file")),
        Some([1, ..]) => return Err(only("a 32-bit program")),
        Some([_, 2, ..]) => return Err(only("a big-endian program")),
        Some(_) => {}
    }
    let file = File::parse(bytes).map_err(damaged)?;
    let architecture = match file.architecture() {
        object::Architecture::X86_64 => Architecture::X86_64,
        object::Architecture::Aarch64 => Architecture::Aarch64,
        object::Architecture::Unknown => return Err(only("built for an unknown processor")),
        other => return Err(only(&format!("built for {other:?}"))),
    };
    match file.kind() {
        object::ObjectKind::Executable | object::ObjectKind::Dynamic => Ok((file, architecture)),
        object::ObjectKind::Relocatable => Err(Error::new("this is an object file, whose code has no addresses yet")
            .help("link it, and give the executable or the library")),
        _ => Err(Error::new("this ELF file is neither an executable nor a library")),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the ELF file is cut short or damaged ({cause})")).help("copy or build it again")
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
