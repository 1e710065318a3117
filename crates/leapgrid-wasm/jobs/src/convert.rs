//! Errors, bytes and files, as JavaScript has them.

use std::path::PathBuf;

use js_sys::{Array, Reflect, Uint8Array};
use leapgrid::memory;
use leapgrid_io::{Dialect, Error};
use wasm_bindgen::prelude::*;

/// An `Error` with the library's message, the `option` at fault and the `missingFile`.
pub fn thrown(error: Error, dialect: Dialect) -> JsValue {
    let thrown = js_sys::Error::new(&error.spelled(dialect));
    let option = error.option().map(|key| key.replace('_', "-"));
    for (name, value) in [("option", option.as_deref()), ("missingFile", error.missing_file())] {
        if let Some(value) = value {
            // It fails only on what is no object.
            drop(Reflect::set(&thrown, &name.into(), &value.into()));
        }
    }
    thrown.into()
}

/// A copy of the file `name`, or the library's error if there is no room for it.
pub fn content(name: &str, bytes: &Uint8Array) -> Result<Vec<u8>, Error> {
    let copy = memory::zeroed(bytes.length() as usize);
    let mut copy = copy.map_err(|error| Error::from(error).in_file(name))?;
    bytes.copy_to(&mut copy);
    Ok(copy)
}

/// Pairs of a name and a `Uint8Array`.
pub fn named_files(files: Vec<(PathBuf, Vec<u8>)>) -> Array {
    let pair = |(name, bytes): (PathBuf, Vec<u8>)| {
        Array::of2(&name.to_string_lossy().as_ref().into(), &Uint8Array::from(&bytes[..]))
    };
    files.into_iter().map(pair).collect()
}
