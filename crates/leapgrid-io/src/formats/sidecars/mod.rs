//! Sidecar files, which lie beside a raster and add to it: `.prj`, world files, `.aux.xml` and
//! `.msk`.

mod aux_xml;
mod filter;
mod names;
mod precedence;

pub(crate) use names::describing;
pub(super) use names::{with_extension, with_suffix, world_file};
pub(super) use precedence::Sidecars;
