//! The [`Files`] trait and its two implementations.

use std::ffi::OsString;
use std::fmt::Debug;
use std::io::{self, Read};
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::location::{FileId, Location, disk_id, is_stdin};
use super::tree::{Tree, normalise};

/// Seals [`Files`]: other crates cannot name this trait.
pub trait Locate {
    /// What `path` refers to.
    #[doc(hidden)]
    fn locate<'a>(&'a self, path: &'a Path) -> Location<'a>;
}

/// A set of named files: [`Disk`] or [`Memory`]. The trait is sealed.
///
/// Give one to [`ReadOptions::in_files`](crate::ReadOptions::in_files) and
/// [`Outputs::in_files`](crate::Outputs::in_files).
pub trait Files: Locate + Send + Sync + RefUnwindSafe + Debug {
    /// Whether `path` is a regular file, or a symbolic link to one.
    fn is_file(&self, path: &Path) -> bool {
        self.locate(path).is_file()
    }

    /// Whether `path` is a file, a folder, a pipe or a device.
    fn exists(&self, path: &Path) -> bool {
        !path.as_os_str().is_empty() && self.locate(path).check_exists().is_ok()
    }

    /// The whole content of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.locate(path).read()
    }

    /// Each name in `folder`, in sorted order, and whether it is a folder. A symbolic link is not
    /// one. The empty path is the base folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        self.locate(if folder.as_os_str().is_empty() { Path::new(".") } else { folder }).list()
    }
}

impl dyn Files + '_ {
    pub(crate) fn is_in_memory(&self) -> bool {
        matches!(self.locate(Path::new("")), Location::Memory(..))
    }

    /// Reads standard input to its end.
    pub(crate) fn read_stdin(&self) -> io::Result<Vec<u8>> {
        if self.is_in_memory() {
            let message = "files in memory have no standard input; name a file";
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        }
        let mut bytes = Vec::new();
        io::stdin().lock().read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The identity of an input, where `-` is the file that standard input is redirected from.
    pub(crate) fn input_id(&self, path: &Path) -> Option<FileId> {
        match is_stdin(path) {
            true if self.is_in_memory() => None,
            true => disk_id(None),
            false => self.locate(path).id(),
        }
    }
}

/// The operating system's files.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    folder: Option<PathBuf>,
}

impl Disk {
    /// Takes relative paths from the working directory.
    pub const fn new() -> Self {
        Self { folder: None }
    }

    /// Takes relative paths from `folder`. Messages and names still show each path as it was given.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }
}

impl Locate for Disk {
    fn locate<'a>(&'a self, path: &'a Path) -> Location<'a> {
        Location::Disk(match &self.folder {
            Some(folder) if !path.as_os_str().is_empty() => folder.join(path).into(),
            _ => path.into(),
        })
    }
}

impl Files for Disk {}

/// Files held in memory.
///
/// Names are normalised lexically, so `a/./b/../c` is `a/c`. Folders need not be made: one exists
/// wherever a file's name passes through it. There is no standard input.
#[derive(Debug, Default)]
pub struct Memory(Tree);

impl Memory {
    /// No files yet.
    pub const fn new() -> Self {
        Self(Tree::new())
    }

    /// Adds a file, or replaces the one of that name.
    pub fn insert(&self, name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(normalise(name.as_ref()), bytes.into(), false);
    }

    /// A copy of a file, whether it was inserted or is a committed output.
    pub fn get(&self, name: impl AsRef<Path>) -> Option<Vec<u8>> {
        self.0.get(&normalise(name.as_ref())).map(|bytes| bytes.to_vec())
    }

    /// A copy of each file that [`Outputs`](crate::Outputs) committed here, in order of name.
    pub fn written(&self) -> Vec<(PathBuf, Vec<u8>)> {
        self.0.outputs()
    }

    /// As [`written`](Self::written), and forgets them.
    #[cfg(feature = "pictures")]
    pub(crate) fn take_written(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let written = self.written();
        written.iter().for_each(|(name, _)| self.0.remove(name));
        written
    }
}

impl Locate for Memory {
    fn locate<'a>(&'a self, path: &'a Path) -> Location<'a> {
        Location::Memory(&self.0, normalise(path))
    }
}

impl Files for Memory {}

/// Shared [`Files`] that default to the disk.
#[derive(Clone, Debug)]
pub(crate) struct Storage(pub Arc<dyn Files>);

impl Default for Storage {
    fn default() -> Self {
        Self(Arc::new(Disk::new()))
    }
}

impl Deref for Storage {
    type Target = dyn Files;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}
