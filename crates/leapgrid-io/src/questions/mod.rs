//! The questions that a job can ask. Each has one file, which declares its options, calls the
//! [`Study`](crate::study::Study), writes its files, and prints its answer as JSON and as text.

mod check;
mod context;
mod corridor;
mod ends;
mod field;
mod frontend;
mod gaps;
mod info;
mod json;
mod level_info;
mod min_guard;
mod min_range;
mod parts;
mod question;
mod rank;
mod rank_report;
mod regions;
mod route;
mod sweep;
mod text;

pub use context::Purpose;
pub(crate) use context::{Context, Drawn};
pub(crate) use frontend::during;
pub use frontend::{Frontend, Transcript};
pub use question::Question;
pub(crate) use question::{Report, Request};
pub use route::Routes;
pub use text::headline;
#[cfg(feature = "pictures")]
pub(crate) use {context::Redraw, info::kind_name};

/// The questions of the command and of jobs, in the order of the help.
pub static QUESTIONS: [&Question; 11] = [
    &info::QUESTION,
    &route::QUESTION,
    &field::QUESTION,
    &corridor::QUESTION,
    &check::QUESTION,
    &min_range::QUESTION,
    &min_guard::QUESTION,
    &regions::QUESTION,
    &gaps::QUESTION,
    &sweep::QUESTION,
    &rank::QUESTION,
];

/// What only a program can ask, since the answer is an object or an array and has no printed form.
pub(crate) static PARTS: [&Question; 3] = [&parts::TERRAIN, &parts::ALLOCATION, &parts::CORES];
