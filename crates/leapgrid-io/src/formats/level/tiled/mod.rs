//! Tiled's maps, tilesets and templates, each as XML or as JSON, and its worlds and projects.

mod data;
mod document;
mod figure;
mod folder;
mod map;
mod objects;
mod project;
mod projection;
mod properties;
mod read;
mod resources;
mod stitch;
mod tileset;
mod tmx;
mod world;

pub(super) use folder::holds_map;
pub(super) use read::{read, read_folder};
