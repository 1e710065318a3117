//! The files of the Tiled and LDtk level editors. A level has several layers and objects, so it is
//! read whole and does not go through a sink.

#![cfg_attr(not(feature = "levels"), allow(dead_code, reason = "only the readers make levels"))]

mod detect;
#[cfg(feature = "levels")]
mod external;
#[cfg(feature = "levels")]
mod json;
#[cfg(feature = "levels")]
mod ldtk;
mod model;
mod outline;
mod read;
#[cfg(feature = "levels")]
mod tiled;

pub(crate) use detect::{Editor, editor_of};
pub(crate) use model::{Field, LayerKind, Level, LevelLayer, Object, Room, Run, TileShapes};
pub(crate) use outline::Outline;
pub(crate) use read::{holds_tiled_map, read};
