//! Where a recording goes. It is made ready before the run, so that no run is wasted, and it overwrites nothing.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::read::recording::{self, Rank, Recording};
use crate::support::error::{Error, InFile, Result};

/// Room for most recordings, taken before the program can fill the disk.
const RESERVED_BYTES: usize = 256 << 10;

pub(crate) struct Destination {
    path: PathBuf,
    draft: NamedTempFile,
}

impl Destination {
    /// Whether `folder` holds a recording, other than the files that the other ranks of this job may have left by now.
    fn is_taken(folder: &Path, rank: Option<Rank>) -> bool {
        let is_sibling = |file: &PathBuf| {
            recording::rank_of(file).zip(rank).is_some_and(|(other, own)| other.count == own.count && other != own)
        };
        !recording::files_in(folder).iter().all(is_sibling)
    }

    pub(crate) fn prepare(folder: &Path, rank: Option<Rank>) -> Result<Self> {
        if Self::is_taken(folder, rank) {
            let help = "name another folder with -o, or remove this one";
            return Err(Error::new("this folder already holds a recording").in_file(folder).help(help));
        }
        let draft = fs::create_dir_all(folder).and_then(|()| {
            let mut draft = readable(Builder::new().prefix(".recording-")).tempfile_in(folder)?;
            draft.write_all(&vec![0; RESERVED_BYTES]).map(|()| draft)
        });
        let draft =
            draft.map_err(|error| cannot_write(&error).help("name a folder with room that you may write to, with -o"));
        Ok(Self { path: folder.join(recording::file_name(rank)), draft: draft.in_file(folder)? })
    }

    /// Gives the file. If it cannot go where it should, it goes to the system's folder for temporary files.
    pub(crate) fn save(self, recording: &Recording) -> Result<PathBuf> {
        let (bytes, path) = (recording.to_bytes(), self.path.clone());
        let Err(error) = self.write(&bytes) else { return Ok(path) };
        let rescued = Builder::new().prefix("loopbook-").tempdir().and_then(|folder| {
            fs::write(folder.path().join(recording::file_name(recording.rank)), &bytes).map(|()| folder.keep())
        });
        Err(cannot_write(&error).in_file(path).help(match rescued {
            Ok(folder) => format!("nothing is lost: the recording is in {}", folder.display()),
            Err(_) => "make room, or name another folder with -o, and record again".into(),
        }))
    }

    fn write(mut self, bytes: &[u8]) -> io::Result<()> {
        self.draft.rewind()?;
        self.draft.write_all(bytes)?;
        self.draft.as_file().set_len(bytes.len() as u64)?;
        // A network file system reports a full disk only now.
        self.draft.as_file().sync_data()?;
        self.draft.persist_noclobber(&self.path).map(drop).map_err(|error| error.error)
    }
}

/// As any new file is, and not to its owner alone.
fn readable<'a, 'b, 'c>(builder: &'a mut Builder<'b, 'c>) -> &'a mut Builder<'b, 'c> {
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder
}

fn cannot_write(error: &io::Error) -> Error {
    Error::new(format!("cannot write the recording: {error}"))
}
