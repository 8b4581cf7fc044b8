//! A site as one zip file. Equal sites give equal bytes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipFileBuilder};
use zip::{PreparedZipFile, System, ZipArchive, ZipWriter};

use crate::support::error::{Error, InFile, Result};

/// The date is fixed, and the same system is named wherever the archive is made.
const OPTIONS: SimpleFileOptions = SimpleFileOptions::DEFAULT.system(System::Unix).unix_permissions(0o644);

pub(crate) struct Archive {
    path: PathBuf,
    files: Mutex<BTreeMap<String, PreparedZipFile>>,
}

impl Archive {
    /// Checks that `path` is free, or holds an earlier archive of a site. Nothing is written yet.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        refuse_other_files(path)?;
        if !path.to_string_lossy().to_lowercase().ends_with(".zip") {
            return Err(Error::new("an archive is a zip file").in_file(path).help("end its name with .zip"));
        }
        Ok(Self { path: path.to_owned(), files: Mutex::default() })
    }

    /// Compresses a file of the site, on the thread that rendered it.
    pub(crate) fn add(&self, address: &str, contents: &[u8]) -> Result<()> {
        let compress = || -> ZipResult<_> {
            let mut builder = ZipFileBuilder::new(address, OPTIONS)?;
            builder.write_all(contents)?;
            builder.finish()
        };
        let file = compress().map_err(Error::new).in_file(&self.path)?;
        self.files.lock().expect("no writer panics").insert(address.to_owned(), file);
        Ok(())
    }

    /// The file appears whole, or not at all.
    pub(crate) fn save(self) -> Result<()> {
        refuse_other_files(&self.path)?;
        let files = self.files.into_inner().expect("no writer panics");
        let save = || -> ZipResult<()> {
            let folder = self.path.parent().unwrap_or(&self.path);
            fs::create_dir_all(folder)?;
            // Unlike a temporary file's own, these permissions follow the umask.
            let staged = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            let mut zip = ZipWriter::new(BufWriter::new(staged.as_file()));
            zip.set_comment(comment(files.len()))?;
            zip.add_prepared_files(files.into_values())?;
            zip.finish()?.flush()?;
            Ok(staged.into_temp_path().persist(&self.path).map_err(|failure| failure.error)?)
        };
        save().map_err(Error::new).in_file(&self.path)
    }
}

/// Marks an archive as ours. With the count, one that someone has added to no longer is.
fn comment(files: usize) -> String {
    format!("A loopbook site of {files} files. Unpack it, then open index.html.")
}

fn refuse_other_files(path: &Path) -> Result<()> {
    let is_ours = || {
        let zip = File::open(path).ok().and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
        zip.is_some_and(|zip| zip.comment() == comment(zip.len()).as_bytes())
    };
    if path.symlink_metadata().is_ok_and(|found| !found.is_file() || !is_ours()) {
        let error = Error::new("this exists, and is not an archive as loopbook wrote it");
        return Err(error.in_file(path).help("give --archive another name"));
    }
    Ok(())
}
