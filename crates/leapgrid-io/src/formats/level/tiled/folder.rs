//! Lists the Tiled maps in a folder.

use std::ffi::OsString;
use std::path::Path;

use leapgrid::memory;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::stitch::Member;
use crate::files::Files;
use crate::formats::level::external::{ExternalFiles, text_of};
use crate::formats::level::json;
use crate::formats::source::Source;
use crate::formats::unsupported::extension;
use crate::{Error, Result};

/// The maps in order of name.
pub(super) fn members(folder: &Path, external: &ExternalFiles<'_>) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for name in candidates(external.storage, folder)? {
        let file = external.find_at("map", &name.to_string_lossy(), folder.join(&name))?;
        let is_map = is_map(external.storage, &file.path);
        if is_map.map_err(|error| error.in_file(file.path.display()))? {
            memory::push(&mut members, Member { file, position: None })?;
        }
    }
    if members.is_empty() {
        return Err(Error::unsupported(
            "this folder holds no Tiled map (.tmx, .tmj or .json) and no raster with coordinates, \
             and inner folders are not searched; for any other map, name its file",
        ));
    }
    Ok(members)
}

/// Whether any file in `folder` is plainly a map.
pub(crate) fn holds_map(files: &dyn Files, folder: &Path) -> bool {
    let is_map = |name| is_map(files, &folder.join(name)).unwrap_or(false);
    candidates(files, folder).is_ok_and(|mut names| names.any(is_map))
}

/// The names that may be maps. Hidden files and inner folders are left out.
fn candidates(files: &dyn Files, folder: &Path) -> Result<impl Iterator<Item = OsString>> {
    let names = files.list(folder)?.into_iter().filter(|(name, is_folder)| {
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        let extension = extension(Some(Path::new(name)));
        !is_folder && !is_hidden && ["tmx", "tmj", "json"].contains(&extension.as_str())
    });
    Ok(names.map(|(name, _)| name))
}

/// Tilesets, templates and a game's own data are `.json` files too. A faulty one may be a map, so it
/// is an error and is not silently left out.
fn is_map(files: &dyn Files, path: &Path) -> Result<bool> {
    #[derive(Deserialize)]
    struct Keys {
        layers: Option<IgnoredAny>,
        tilewidth: Option<IgnoredAny>,
    }

    if extension(Some(path)) != "json" {
        return Ok(true);
    }
    let text = text_of(&Source::open(files, path)?)?;
    if text.trim_start().starts_with('[') {
        return Ok(false);
    }
    let keys: Keys = json::parse(&text)?;
    Ok(keys.layers.is_some() && keys.tilewidth.is_some())
}
