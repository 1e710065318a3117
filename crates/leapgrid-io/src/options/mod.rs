//! Options: how one is declared, and those that several questions share.
//!
//! An option is a field of a struct that [`options!`] declares. The command's flags and help, a
//! job's keys and schema, and Python's keywords are all made from those declarations.

mod declare;
mod parse;
mod play;
mod shared;
mod spec;
mod value;

pub(crate) use declare::{Field, Given, Needs, Options, Reader, blame, options};
pub use parse::METRIC_NAMES;
pub(crate) use parse::{
    CellValue, CoreSource, Export, List, Output, Prefix, Probability, Queries, Reals,
};
pub(crate) use play::Play;
pub(crate) use shared::{
    COSTS, Cores, Costs, Ends, LIMITS_COST, OUTPUT, Shared, measuring_gaps, paints,
};
pub use spec::{Audience, OptionSpec, Repeats, ValueKind};
pub(crate) use spec::{OptionTable, flag, takes};
pub use value::Value;
