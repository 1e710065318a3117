//! The engine as a WebAssembly module. `js/src/terrain.ts` checks the arguments and names them.
//!
//! Cells cross over as flat arrays of rows and columns, and rasters as flat arrays in reading order.

#![cfg(target_arch = "wasm32")]

mod convert;
mod terrain;
