//! The assembly text of one loop, as a report without its binary holds it.

use rustc_hash::FxHashMap;

use super::cost::Cpu;
use super::elf::never_returns;
use super::image::Image;
use super::instruction::Instruction;
use super::loops::analyse;
use crate::profile::facts::LoopFacts;
use crate::profile::symbol::source_name;

/// The loops of a listing, parents first. `code` is what a front end made of `lines`, one instruction for each.
pub(crate) fn analyse_listing(lines: &[(u64, &str)], code: &[Instruction], cpu: &Cpu) -> Vec<LoopFacts> {
    let callee = |((_, text), it): (&(u64, &str), &Instruction)| Some((it.callee()?, callee_name(text)?));
    let callees = Callees(lines.iter().zip(code).filter_map(callee).collect());
    analyse(code, &callees, cpu).unwrap_or_default()
}

/// From `CALL 1040 <expf@plt>`. An offset from another symbol names nothing.
fn callee_name(text: &str) -> Option<String> {
    let target = text.split_once('<')?.1.rsplit_once('>')?.0;
    let symbol = target.split('@').next().filter(|_| !target.contains("+0x") && !target.starts_with('.'))?;
    Some(source_name(symbol).into())
}

struct Callees(FxHashMap<u64, String>);

impl Image for Callees {
    fn callee(&self, address: u64) -> Option<&str> {
        self.0.get(&address).map(String::as_str)
    }

    fn returns(&self, address: u64) -> bool {
        !self.callee(address).is_some_and(never_returns)
    }
}
