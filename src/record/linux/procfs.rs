//! What `/proc` tells of the program's processes. Any of them may be gone by the time that it is read.

use std::ffi::OsStr;
use std::fs;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;

use crate::read::samples::Source;
use crate::record::rank::rank_in;

fn read(thread: i32, file: &str) -> Vec<u8> {
    fs::read(format!("/proc/{thread}/task/{thread}/{file}")).unwrap_or_default()
}

fn status(thread: i32, key: &str) -> Option<i32> {
    String::from_utf8_lossy(&read(thread, "status"))
        .lines()
        .find_map(|line| line.strip_prefix(key)?.trim().parse().ok())
}

pub(crate) fn process_of(thread: i32) -> Option<i32> {
    status(thread, "Tgid:")
}

pub(crate) fn parent(process: i32) -> Option<i32> {
    status(process, "PPid:").filter(|&parent| parent > 0)
}

/// Whether it is running or ready to, and its time in the kernel.
pub(crate) fn activity(thread: i32) -> Option<(bool, u64)> {
    const TICK_NS: u64 = 10_000_000;
    let line = read(thread, "stat");
    // The fields follow the name, which may hold anything.
    let mut fields = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?.split_whitespace();
    Some((fields.next()? == "R", fields.nth(11)?.parse::<u64>().ok()? * TICK_NS))
}

/// Its time on a processor. It is exact while the thread is stopped.
pub(crate) fn run_time_ns(thread: i32) -> Option<u64> {
    String::from_utf8_lossy(&read(thread, "schedstat")).split(' ').next()?.parse().ok().filter(|&time| time > 0)
}

/// Nothing else of the environment is kept.
pub(crate) fn rank(process: i32) -> Option<u32> {
    let environment = read(process, "environ");
    let settings = || environment.split(|&byte| byte == 0).filter_map(|setting| str::from_utf8(setting).ok());
    let variable = |name: &str| settings().find_map(|it| it.strip_prefix(name)?.strip_prefix('=')).map(str::to_owned);
    rank_in(variable).map(|rank| rank.index)
}

/// Its mappings of code, one a line.
pub(crate) fn code_maps(thread: i32) -> Vec<Vec<u8>> {
    let is_code = |line: &&[u8]| line.split(|&byte| byte == b' ').nth(1).is_some_and(|rights| rights.contains(&b'x'));
    read(thread, "maps").split(|&byte| byte == b'\n').filter(is_code).map(<[u8]>::to_vec).collect()
}

/// The addresses, the file and the position in it.
pub(crate) fn parse_map(line: &[u8]) -> Option<(Range<u64>, Source, u64)> {
    let fields: Vec<&[u8]> = line.splitn(6, |&byte| byte == b' ').collect();
    let number = |text: &str| u64::from_str_radix(text, 16).ok();
    let (start, end) = str::from_utf8(fields[0]).ok()?.split_once('-')?;
    let path = fields.get(5).map(|path| path.trim_ascii_start()).filter(|path| !path.is_empty()).unwrap_or(b"//anon");
    Some((
        number(start)?..number(end)?,
        Source::at(OsStr::from_bytes(path)),
        number(str::from_utf8(fields.get(2)?).ok()?)?,
    ))
}
