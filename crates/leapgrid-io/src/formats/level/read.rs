//! Runs the reader for a level's editor, or fails if the `levels` feature is off.

use std::path::Path;

use leapgrid::Watch;

use super::detect::Editor;
use super::model::Level;
use crate::Result;
use crate::files::Files;
use crate::formats::source::Source;

/// Reads a level, or the part of a world that `pick` names. Its other files lie beside `path`.
#[cfg(feature = "levels")]
pub(crate) fn read(
    source: &Source<'_>,
    editor: Editor,
    path: Option<&Path>,
    pick: Option<&str>,
    watch: &Watch,
) -> Result<Level> {
    let mut external = super::external::ExternalFiles::new(source.files());
    let text = || super::external::text_of(source);
    let level = match (path.filter(|_| source.is_folder()), editor) {
        (Some(folder), _) => super::tiled::read_folder(folder, pick, &mut external, watch)?,
        (_, Editor::Tiled) => super::tiled::read(&text()?, path, pick, &mut external, watch)?,
        (_, Editor::Ldtk) => super::ldtk::read(&text()?, path, pick, &mut external, watch)?,
    };
    Ok(Level { files: external.files, ..level })
}

#[cfg(not(feature = "levels"))]
pub(crate) fn read(
    _: &Source<'_>,
    _: Editor,
    _: Option<&Path>,
    _: Option<&str>,
    _: &Watch,
) -> Result<Level> {
    Err(crate::Error::unsupported(
        "this build reads no levels: it lacks the Cargo feature `levels`",
    ))
}

#[cfg(feature = "levels")]
pub(crate) fn holds_tiled_map(files: &dyn Files, folder: &Path) -> bool {
    super::tiled::holds_map(files, folder)
}

#[cfg(not(feature = "levels"))]
pub(crate) fn holds_tiled_map(_: &dyn Files, _: &Path) -> bool {
    false
}
