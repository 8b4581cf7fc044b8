//! The functions, loops and stacks of all ranks, each once, and where a sample on each stack is charged.

use std::collections::HashMap;

use super::format::{CodeAddress, Recording};
use crate::profile::library::Library;
use crate::profile::{CallChain, Caller, CategoryKind, Function, FunctionId, Loop, LoopId, Place, Subject};

const MOST_CALLERS: usize = 40;

#[derive(Default)]
pub(crate) struct Code {
    pub functions: Vec<Function>,
    pub loops: Vec<Loop>,
    pub stacks: Vec<Stack>,
    function_ids: HashMap<(Option<String>, String, u64), FunctionId>,
    loop_ids: HashMap<(FunctionId, u64), LoopId>,
    stack_ids: HashMap<(Option<usize>, CodeAddress), usize>,
}

pub(crate) struct Stack {
    pub callers: Option<usize>,
    /// Its positions are those of [`Code`].
    pub site: CodeAddress,
    /// Code that a library calls for its own ends counts as that library's.
    pub category: CategoryKind,
    /// Itself, or in a library the function through which that was entered.
    pub entry: FunctionId,
    /// The nearest stack that ends in the program's own code, which may be this one.
    pub own: Option<usize>,
    /// The nearest that ends in one of the program's loops.
    pub in_loop: Option<usize>,
}

impl Stack {
    pub(crate) fn function(&self) -> FunctionId {
        FunctionId(self.site.function)
    }

    pub(crate) fn code(&self) -> Option<LoopId> {
        self.site.code.map(LoopId)
    }

    pub(crate) fn subject(&self) -> Subject {
        self.code().map_or(self.function().into(), Subject::Loop)
    }
}

/// Where the loops and the stacks of one recording went.
pub(crate) struct Positions {
    pub loops: Vec<LoopId>,
    pub stacks: Vec<usize>,
}

impl Code {
    /// Takes the code out of `recording`.
    pub(crate) fn add(&mut self, recording: &mut Recording) -> Positions {
        let functions: Vec<FunctionId> = recording.functions.drain(..).map(|it| self.add_function(it)).collect();
        let mut positions = Positions { loops: Vec::new(), stacks: Vec::new() };
        for (address, code) in recording.loops.drain(..) {
            let parent = code.parent.map(|parent| positions.loops[parent.0]);
            positions.loops.push(self.add_loop(address, Loop { function: functions[code.function.0], parent, ..code }));
        }
        for &(callers, site) in &recording.stacks {
            let site = &recording.sites[site];
            let code = site.code.map(|code| positions.loops[code].0);
            let site = CodeAddress { function: functions[site.function].0, code, ..site.clone() };
            positions.stacks.push(self.add_stack(callers.map(|callers| positions.stacks[callers]), site));
        }
        positions
    }

    fn add_function(&mut self, (address, function): (u64, Function)) -> FunctionId {
        let key = (function.module.clone(), function.name.clone(), address);
        let id = *self.function_ids.entry(key).or_insert(FunctionId(self.functions.len()));
        match self.functions.get_mut(id.0) {
            // A rank keeps the text of the code that was hot on it.
            Some(known) if known.listing.assembly.is_empty() => known.listing = function.listing,
            Some(_) => {}
            None => self.functions.push(function),
        }
        id
    }

    fn add_loop(&mut self, address: u64, code: Loop) -> LoopId {
        let id = *self.loop_ids.entry((code.function, address)).or_insert(LoopId(self.loops.len()));
        match self.loops.get_mut(id.0) {
            Some(known) if known.listing.assembly.is_empty() => known.listing = code.listing,
            Some(_) => {}
            None => self.loops.push(code),
        }
        id
    }

    fn add_stack(&mut self, callers: Option<usize>, site: CodeAddress) -> usize {
        let id = *self.stack_ids.entry((callers, site.clone())).or_insert(self.stacks.len());
        if id < self.stacks.len() {
            return id;
        }
        let (function, caller) = (FunctionId(site.function), callers.map(|callers| &self.stacks[callers]));
        let in_library = caller.filter(|caller| caller.category != CategoryKind::Program);
        let category = category(&self.functions[function.0], in_library.map(|caller| caller.category));
        let (own, in_loop) = (caller.and_then(|it| it.own), caller.and_then(|it| it.in_loop));
        self.stacks.push(if category == CategoryKind::Program {
            // What a runtime calls, such as the body of a parallel region, is no work of the loop that entered it.
            let in_loop = site.code.map(|_| id).or(in_loop.filter(|_| in_library.is_none()));
            Stack { callers, site, category, entry: function, own: Some(id), in_loop }
        } else {
            Stack { callers, site, category, entry: in_library.map_or(function, |it| it.entry), own, in_loop }
        });
        id
    }

    /// The loop and those around it, the innermost first.
    pub(crate) fn nest(&self, code: Option<LoopId>) -> impl Iterator<Item = LoopId> {
        std::iter::successors(code, |id| self.loops[id.0].parent)
    }

    pub(crate) fn chain(&self, callers: usize, share: f64) -> CallChain {
        let stacks = std::iter::successors(Some(&self.stacks[callers]), |stack| Some(&self.stacks[stack.callers?]));
        let caller = |stack: &Stack| {
            let Function { name, module, .. } = &self.functions[stack.site.function];
            let place = stack.site.line.clone().map(|(file, line)| Place { file, first: line, last: line });
            Caller { name: name.clone(), module: module.clone(), place }
        };
        CallChain { share: Some(share), callers: stacks.take(MOST_CALLERS).map(caller).collect() }
    }
}

/// `caller` is the category of the library that called it, if one did.
fn category(function: &Function, caller: Option<CategoryKind>) -> CategoryKind {
    use CategoryKind::{Allocator, Math, Mpi, OpenMp, Program, Strings, System};
    let module = function.module.as_deref().unwrap_or_default();
    let own = match Library::of(function, None) {
        None => Program,
        Some(Library::Mpi) => Mpi,
        Some(Library::Waiting) if ["libc.", "libc-", "libpthread"].iter().any(|it| module.starts_with(it)) => System,
        Some(Library::Atomic | Library::Waiting) => OpenMp,
        Some(Library::Math | Library::Tuned) => Math,
        Some(Library::Allocator) => Allocator,
        Some(Library::Copy) => Strings,
        Some(Library::Interpreter | Library::System) => System,
    };
    match (caller, own) {
        // MPI stands on many libraries that no list names.
        (Some(Mpi), _) => Mpi,
        (Some(caller), System | Strings | Allocator) if caller != System => caller,
        _ => own,
    }
}
