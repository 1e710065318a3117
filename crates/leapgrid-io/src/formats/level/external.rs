//! Finds and reads the external files that a level names: tilesets, templates, maps and the like.

use std::path::{Path, PathBuf};

use leapgrid::memory;

use crate::files::Files;
use crate::formats::source::Source;
use crate::text::encoding;
use crate::wording::excerpt;
use crate::{Error, Result};

pub(super) struct ExternalFiles<'a> {
    pub storage: &'a dyn Files,
    /// The files that have been read.
    pub files: Vec<PathBuf>,
}

/// An external file that exists.
pub(super) struct ExternalFile {
    pub path: PathBuf,
    /// Its canonical name, which is the same however the file was reached.
    pub identity: PathBuf,
}

impl<'a> ExternalFiles<'a> {
    pub fn new(storage: &'a dyn Files) -> Self {
        Self { storage, files: Vec::new() }
    }

    /// Finds a `what`, such as a tileset, by its name in the file `from`.
    pub fn find(&self, what: &str, name: &str, from: Option<&Path>) -> Result<ExternalFile> {
        let Some(from) = from else {
            return Err(Error::invalid(format!(
                "its {what} '{}' is another file, so give the level by its path",
                excerpt(name)
            )));
        };
        self.find_at(what, name, from.parent().unwrap_or(from).join(name.replace('\\', "/")))
    }

    /// As [`find`](Self::find), where the `name` has been resolved to a `path`.
    pub fn find_at(&self, what: &str, name: &str, path: PathBuf) -> Result<ExternalFile> {
        let fault = |cause: &str| format!("its {what} '{}' {cause}", excerpt(name));
        let identity = self.storage.locate(&path).canonical().map_err(|cause| {
            let kind = cause.kind();
            let cause = Error::from(cause);
            let message = fault(&format!("cannot be read: {}", cause.message()));
            Error::from(std::io::Error::new(kind, message)).looking_for(path.display())
        })?;
        // A pipe or a device might never end.
        if !self.storage.is_file(&path) {
            return Err(Error::malformed(fault("is not a file")));
        }
        Ok(ExternalFile { path, identity })
    }

    /// Reads a file's text and parses it. Errors name the file.
    pub fn read<T>(&mut self, path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        memory::push(&mut self.files, path.to_owned())?;
        let text = Source::open(self.storage, path).and_then(|source| text_of(&source));
        text.and_then(|text| parse(&text)).map_err(|error| error.in_file(path.display()))
    }
}

pub(super) fn text_of(source: &Source<'_>) -> Result<String> {
    if source.len() == 0 {
        return Err(Error::malformed("the file is empty"));
    }
    let bytes = source.read_all(usize::MAX)?;
    let text = encoding::decode(&bytes)?;
    memory::room_for(text.len())?;
    Ok(text.into_owned())
}
