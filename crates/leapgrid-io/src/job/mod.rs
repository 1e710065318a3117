//! Jobs: questions with their options, as data.
//!
//! A [`Job`] asks any number of questions of any number of maps. Its keys are the command's long
//! options, and its files are on disk or in memory.
//!
//! ```
//! use std::sync::Arc;
//! use leapgrid_io::files::Memory;
//! use leapgrid_io::job::{Job, Transcript};
//!
//! let files = Arc::new(Memory::new());
//! files.insert("moat.txt", b"V~H".to_vec());
//! let job = Job::from_toml(
//!     r#"
//!     map = "*.txt"
//!     from = "V"
//!     to = "H"
//!
//!     [[ask]]
//!     question = "min-range"
//!
//!     [[ask]]
//!     question = "route"
//!     expect = "fail"
//!     "#,
//! )?;
//! let mut transcript = Transcript::default();
//! assert!(job.run_as_json(files, &mut transcript)?);
//! let output = String::from_utf8_lossy(transcript.output());
//! assert!(output.lines().next().unwrap().contains(r#""answer":{"range":2.0,"#));
//! # Ok::<(), leapgrid_io::Error>(())
//! ```

pub(crate) mod ask;
mod document;
mod patterns;
mod print_job;
mod resolve;
mod run;
mod schema;
#[cfg(feature = "pictures")]
pub(crate) mod session;

pub use crate::questions::{Frontend, Transcript};
pub use resolve::Job;
pub use schema::schema;
