//! Jobs, files and pictures as a WebAssembly module. `js/src/run.ts` and `js/src/session.ts` give it
//! its types.
//!
//! Whatever has a structure crosses over as the text of JSON, and files as bytes.

#![cfg(target_arch = "wasm32")]

mod asks;
mod contest;
mod convert;
mod declarations;
mod front;
mod run;
mod session;
