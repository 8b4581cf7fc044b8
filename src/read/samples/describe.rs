//! Turns counts and binaries into a recording: addresses become functions, loops and lines.

use std::collections::{BTreeMap, HashMap};

use super::analysed::{Analysed, Placed};
use super::binaries::Binaries;
use super::collector::Counts;
use super::frame::{BinaryId, Frame};
use super::observe::{LEAST_SAMPLES, observe};
use super::program::{Program, Symbol};
use super::reservoir::Reservoir;
use super::stacks::{StackId, Stacks};
use super::text::{add_text, remove_private};
use super::tracks::{Slot, Track};
use crate::profile::{Function, FunctionId, FunctionKind, Loop, LoopId, Observed};
use crate::read::recording::{CodeAddress, RecordedRun, RecordedThread, Recording};

const NAMELESS: &str = "Unknown function";

/// Collects the runs of one command.
#[derive(Default)]
pub(crate) struct Describer {
    pub binaries: Binaries,
    /// The samples name the slow instruction itself, as precise hardware events do.
    pub has_no_skid: bool,
    program: Program,
    tables: Tables,
}

/// A recording, and the position of everything in it.
#[derive(Default)]
struct Tables {
    recording: Recording,
    /// The binary of each function.
    homes: Vec<BinaryId>,
    functions: HashMap<(BinaryId, u64, String), usize>,
    loops: HashMap<(Symbol, usize), usize>,
    sites: HashMap<CodeAddress, usize>,
    stacks: HashMap<(Option<usize>, usize), usize>,
}

impl Describer {
    /// `recording` says what was run and where.
    pub(crate) fn new(recording: Recording) -> Self {
        let mut describer = Self::default();
        describer.program.cpu = recording.machine.microarchitecture.clone().or_else(|| recording.machine.cpu.clone());
        describer.tables.recording = recording;
        describer
    }

    pub(crate) fn recording(&mut self) -> &mut Recording {
        &mut self.tables.recording
    }

    /// `run` has all but what `counts` tells. Their times are multiplied by `scale`.
    pub(crate) fn add(&mut self, run: RecordedRun, counts: Counts, scale: f64) {
        let Counts { stacks, reservoir, tracks, samples, lost } = counts;
        self.program.learn(&self.binaries, stacks.nodes.iter().map(|&(_, frame)| frame));
        let (positions, slot_ns) = (self.add_stacks(&stacks), tracks.slot_ns as f64);
        let mut processes = HashMap::new();
        let thread = |track: Track| {
            let mut by_stack: BTreeMap<usize, f64> = BTreeMap::new();
            let position = |stack: StackId| positions[stack.0 as usize];
            track
                .nanoseconds
                .iter()
                .for_each(|(&stack, &ns)| *by_stack.entry(position(stack)).or_default() += ns as f64);
            let percent = |slot: &Slot| (100.0 * slot.busy_ns as f64 * scale / slot_ns).round().clamp(1.0, 100.0) as u8;
            let next = processes.len() as u32;
            RecordedThread {
                rank: track.rank,
                joined: track.joined,
                process: *processes.entry(track.process).or_insert(next),
                microseconds: by_stack
                    .into_iter()
                    .map(|(stack, ns)| (stack, (ns * scale / 1e3).round() as u64))
                    .collect(),
                timeline: track.slots.iter().map(|slot| Some((position(slot.stack?), percent(slot)))).collect(),
            }
        };
        let threads = tracks.finish(self.tables.recording.machine.cores).into_iter().map(thread).collect();
        let observed = self.observe(&reservoir, run.period_ns);
        self.tables.recording.runs.push(RecordedRun { samples, lost, slot_s: slot_ns / 1e9, threads, observed, ..run });
    }

    pub(crate) fn finish(self) -> Recording {
        let Tables { mut recording, homes, .. } = self.tables;
        add_text(&mut recording, &homes, &self.program, &self.binaries);
        remove_private(&mut recording);
        recording
    }

    /// Gives the position of each in the recording.
    fn add_stacks(&mut self, stacks: &Stacks) -> Vec<usize> {
        let mut positions: Vec<usize> = Vec::with_capacity(stacks.nodes.len());
        for &(callers, frame) in &stacks.nodes {
            let caller = callers.map(|callers| stacks.nodes[callers.0 as usize].1);
            let callers = callers.map(|callers| positions[callers.0 as usize]);
            positions.push(match (self.site(frame, caller), callers) {
                (Some(site), _) => self.tables.stack(callers, site),
                (None, Some(callers)) => callers,
                (None, None) => unreachable!("only a frame with a caller is left out"),
            });
        }
        positions
    }

    /// `None` for code without a name that counts as its caller in the same file: a stub, or the inside of a library.
    fn site(&mut self, frame: Frame, caller: Option<Frame>) -> Option<CodeAddress> {
        let (program, tables) = (&self.program, &mut self.tables);
        let Some(((symbol, analysed), elf)) = program.own(frame).zip(program.elf(frame.binary)) else {
            let (file, is_inside) = (&program.files[&frame.binary], caller.is_some_and(|it| it.binary == frame.binary));
            let function = match program.name(frame, caller.filter(|_| !is_inside)) {
                Some(name) => file.function(name),
                None if is_inside => return None,
                None => Function { kind: FunctionKind::Unresolved, ..file.function(NAMELESS) },
            };
            return Some(CodeAddress {
                function: tables.function(frame.binary, 0, &function),
                ..CodeAddress::default()
            });
        };
        let address =
            if frame.is_caller || self.has_no_skid { frame.address } else { analysed.without_skid(frame.address) };
        let (address, code) = analysed.at(address).map_or((address, None), |it| (it.address, it.code()));
        let function = tables.function(frame.binary, elf.functions()[symbol.1].entry(), &analysed.function);
        let line = elf.line(address).map(|line| (line.file.rsplit('/').next().unwrap_or_default().into(), line.line));
        Some(CodeAddress {
            function,
            code: code.map(|code| tables.code(symbol, analysed, function, code)),
            address: Some(address),
            line,
        })
    }

    fn observe(&self, reservoir: &Reservoir, period_ns: u64) -> Vec<(usize, Observed)> {
        let mut by_loop = BTreeMap::new();
        for sample in &reservoir.kept {
            let Some((symbol, analysed)) = self.program.own(sample.frame) else { continue };
            let Some(code) = analysed.at(sample.frame.address).and_then(Placed::code) else { continue };
            if let Some(&position) = self.tables.loops.get(&(symbol, code)) {
                by_loop.entry(position).or_insert((symbol, analysed, code, Vec::new())).3.push(sample);
            }
        }
        by_loop.retain(|_, (.., samples)| samples.len() >= LEAST_SAMPLES);
        let mut bodies = HashMap::new();
        let observed = by_loop.into_iter().filter_map(|(position, (symbol, analysed, code, samples))| {
            let elf = self.program.elf(symbol.0)?;
            let body = &bodies.entry(symbol).or_insert_with(|| analysed.bodies(elf))[code];
            let is_innermost = analysed.loops.iter().all(|(facts, _)| facts.parent != Some(code));
            Some((position, observe(&analysed.loops[code].0, body, is_innermost, &samples, (reservoir, period_ns))?))
        });
        observed.collect()
    }
}

impl Tables {
    fn function(&mut self, binary: BinaryId, entry: u64, function: &Function) -> usize {
        *self.functions.entry((binary, entry, function.name.clone())).or_insert_with(|| {
            self.recording.functions.push((entry, function.clone()));
            self.homes.push(binary);
            self.homes.len() - 1
        })
    }

    fn code(&mut self, symbol: Symbol, analysed: &Analysed, function: usize, index: usize) -> usize {
        if let Some(&position) = self.loops.get(&(symbol, index)) {
            return position;
        }
        let (facts, code) = &analysed.loops[index];
        let parent = facts.parent.map(|parent| LoopId(self.code(symbol, analysed, function, parent)));
        self.recording.loops.push((facts.address, Loop { function: FunctionId(function), parent, ..code.clone() }));
        *self.loops.entry((symbol, index)).or_insert(self.recording.loops.len() - 1)
    }

    fn stack(&mut self, callers: Option<usize>, site: CodeAddress) -> usize {
        let Recording { sites, stacks, .. } = &mut self.recording;
        let site = *self.sites.entry(site).or_insert_with_key(|site| {
            sites.push(site.clone());
            sites.len() - 1
        });
        *self.stacks.entry((callers, site)).or_insert_with(|| {
            stacks.push((callers, site));
            stacks.len() - 1
        })
    }
}
