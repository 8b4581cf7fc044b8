//! The buffer that the kernel fills with one processor's records.

use std::fs::File;
use std::io;
use std::mem::offset_of;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::atomic::{AtomicU64, Ordering};

use linux_perf_event_reader::RecordParseInfo;
use memmap2::{MmapOptions, MmapRaw};
use perf_event_open_sys::bindings::perf_event_mmap_page as Header;

use crate::read::samples::Record;

pub(crate) struct Ring {
    event: File,
    /// A page of header, and then the records.
    memory: MmapRaw,
    size: usize,
}

impl Ring {
    /// `size` is a power of two, and at least a page.
    pub(crate) fn map(event: File, size: usize) -> io::Result<Self> {
        // SAFETY: it takes no pointer.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        Ok(Self { memory: MmapOptions::new().len(page + size).map_raw(&event)?, event, size })
    }

    pub(crate) fn file(&self) -> RawFd {
        self.event.as_raw_fd()
    }

    /// Takes out all records that are there.
    pub(crate) fn drain(&mut self, layout: RecordParseInfo, mut take: impl FnMut(Record)) {
        let (head, tail) = (self.counter(offset_of!(Header, data_head)), self.counter(offset_of!(Header, data_tail)));
        let (end, mut at) = (head.load(Ordering::Acquire), tail.load(Ordering::Relaxed));
        while at < end {
            let mut header = [0; 8];
            self.copy(at, &mut header);
            let Some((kind, misc, length)) = Record::header(header) else { break };
            let mut body = vec![0; length];
            self.copy(at + 8, &mut body);
            take(Record { kind, misc, body, layout });
            at += 8 + length as u64;
        }
        tail.store(end, Ordering::Release);
    }

    fn counter(&self, offset: usize) -> &AtomicU64 {
        // SAFETY: the header holds an aligned counter there, for as long as the mapping lasts.
        unsafe { AtomicU64::from_ptr(self.memory.as_mut_ptr().add(offset).cast()) }
    }

    fn copy(&self, position: u64, to: &mut [u8]) {
        let start = position as usize % self.size;
        let (before_wrap, after_wrap) = to.split_at_mut(to.len().min(self.size - start));
        // SAFETY: a record is shorter than the buffer, so both parts lie in it, and the kernel leaves them alone
        // until the tail has passed them.
        unsafe {
            let records = self.memory.as_ptr().add(self.memory.len() - self.size);
            records.add(start).copy_to_nonoverlapping(before_wrap.as_mut_ptr(), before_wrap.len());
            records.copy_to_nonoverlapping(after_wrap.as_mut_ptr(), after_wrap.len());
        }
    }
}
