//! The sampled binaries, read once the program has ended. Only the functions that samples reach are analysed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use super::analysed::Analysed;
use super::binaries::Binaries;
use super::frame::{BinaryId, Frame};
use crate::binary::elf::Elf;
use crate::profile::Function;
use crate::profile::library::Library;
use crate::read::machine_code::ReadFunction;
use crate::support::error::Result;

/// A binary, and a position among its functions.
pub(crate) type Symbol = (BinaryId, usize);

#[derive(Default)]
pub(crate) struct Program {
    /// Whose costs the analysis is to assume.
    pub cpu: Option<String>,
    pub files: BTreeMap<BinaryId, File>,
    /// `None` for a function of a runtime library, whose loops nobody is going to change.
    functions: HashMap<Symbol, Option<Analysed>>,
}

pub(crate) struct File {
    pub module: String,
    pub elf: Result<Elf>,
}

impl File {
    pub(crate) fn function(&self, name: &str) -> Function {
        let in_kernel = self.module == "[vdso]";
        let key = format!("{}:{name}", self.module);
        Function {
            key,
            name: name.into(),
            module: Some(self.module.clone()),
            listed: true,
            in_kernel,
            ..Function::default()
        }
    }
}

impl Program {
    /// Reads what `frames` need and is not yet known.
    pub(crate) fn learn(&mut self, binaries: &Binaries, frames: impl Iterator<Item = Frame> + Clone) {
        let new: BTreeSet<BinaryId> =
            frames.clone().map(|it| it.binary).filter(|id| !self.files.contains_key(id)).collect();
        let new: Vec<_> = new.into_iter().map(|id| (id, binaries.get(id))).collect();
        self.files.par_extend(
            new.into_par_iter().map(|(id, binary)| (id, File { module: binary.source.module(), elf: binary.read() })),
        );
        let new: BTreeSet<Symbol> =
            frames.filter_map(|it| self.symbol(it)).filter(|it| !self.functions.contains_key(it)).collect();
        let analysed: Vec<_> = new.into_par_iter().map(|symbol| (symbol, self.analyse(symbol))).collect();
        self.functions.extend(analysed);
    }

    fn analyse(&self, (binary, index): Symbol) -> Option<Analysed> {
        let (file, elf) = (&self.files[&binary], self.elf(binary)?);
        let function = file.function(elf.functions()[index].name());
        Library::of(&function, None).is_none().then(|| {
            Analysed::new(index, ReadFunction::without_assembly(elf, index, &file.module, self.cpu.as_deref()))
        })
    }

    pub(crate) fn elf(&self, binary: BinaryId) -> Option<&Elf> {
        self.files.get(&binary)?.elf.as_ref().ok()
    }

    pub(crate) fn symbol(&self, frame: Frame) -> Option<Symbol> {
        Some((frame.binary, self.elf(frame.binary)?.function_at(frame.address)?))
    }

    /// `None` outside the program's own functions.
    pub(crate) fn own(&self, frame: Frame) -> Option<(Symbol, &Analysed)> {
        let symbol = self.symbol(frame)?;
        Some((symbol, self.functions.get(&symbol)?.as_ref()?))
    }

    /// The name of a library's function. A stripped library hides some, such as the `memcpy` for this processor,
    /// but the caller still says what it called.
    pub(crate) fn name(&self, frame: Frame, caller: Option<Frame>) -> Option<&str> {
        let own = self.symbol(frame).and_then(|(binary, index)| Some(self.elf(binary)?.functions()[index].name()));
        let called = || self.own(caller?)?.1.imported_callee(caller?.address, self.elf(caller?.binary)?);
        own.filter(|name| !name.starts_with("fn_0x")).or_else(called)
    }
}
