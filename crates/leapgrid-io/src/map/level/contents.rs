//! What a level holds, by the names that places use.

use leapgrid::{Cell, memory};

use super::lookup::path_of;
use super::objects::middle;
use crate::Result;
use crate::formats::Format;
use crate::formats::level::{Field, LayerKind, Level, LevelLayer, Run};
use crate::map::loaded::Map;

/// What a Tiled or LDtk file holds. Made by [`Map::level_contents`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelContents {
    /// The x and y of the map's top left corner, in pixels.
    pub corner: [f64; 2],
    /// A cell's width and height, in pixels.
    pub cell: [f64; 2],
    /// The LDtk levels, or the several Tiled maps, that it is stitched from, each with its top left
    /// cell.
    pub levels: Vec<(String, Cell)>,
    /// The layers, in the file's order.
    pub layers: Vec<LayerContents>,
    /// Each property and value that some tile has, sorted.
    pub tile_properties: Vec<(String, String)>,
    /// The objects, in the file's order.
    pub objects: Vec<ObjectContents>,
}

/// One layer of a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerContents {
    /// Its name after those of its groups, as in `house/roof`.
    pub path: String,
    /// Its values, commonest first: each with its name, if it has one, and its count of cells.
    pub values: Vec<(u32, Option<String>, u64)>,
    /// How many objects it holds.
    pub objects: usize,
    /// How many of its tiles have collision shapes.
    pub tiles_with_shapes: u64,
}

/// One object of a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ObjectContents {
    /// Its name, which may be empty.
    pub name: String,
    /// Its class in Tiled, or its tags in LDtk.
    pub classes: Vec<String>,
    /// Its middle cell, unless it is off the map.
    pub cell: Option<Cell>,
    /// Its fields and their values. An array gives one for each item.
    pub fields: Vec<(String, String)>,
}

impl Map {
    /// The layers, tiles and objects, if the map is a level.
    pub fn level_contents(&self) -> Result<Option<LevelContents>> {
        let Some(level) = self.level.as_deref() else { return Ok(None) };
        let mut objects = Vec::new();
        let mut counts = memory::zeroed::<usize>(level.layers.len())?;
        for object in &level.objects {
            counts[object.layer] += 1;
            let name = object.name.clone();
            let classes = object.classes.clone();
            let cell = middle(&self.cells_of(level, object)?);
            let fields = pairs(&object.fields)?;
            memory::push(&mut objects, ObjectContents { name, classes, cell, fields })?;
        }
        let mut shaped = memory::zeroed::<u64>(level.layers.len())?;
        level.shapes.iter().for_each(|tile| shaped[tile.layer] += cell_count(&tile.cells));
        let mut layers = Vec::new();
        for (index, layer) in level.layers.iter().enumerate() {
            if layer.kind != LayerKind::Group {
                memory::push(
                    &mut layers,
                    layer_contents(level, layer, counts[index], shaped[index])?,
                )?;
            }
        }
        let mut tile_properties = pairs(level.tiles.iter().flatten())?;
        tile_properties.sort_unstable();
        tile_properties.dedup();
        let rooms = level.rooms.iter().map(|room| (room.name.clone(), room.area.top_left()));
        let corner = level.corner;
        let cell = level.cell;
        let levels = match self.format == Format::Ldtk || level.has_separate_rooms {
            true => memory::collect(rooms)?,
            false => Vec::new(),
        };
        Ok(Some(LevelContents { corner, cell, levels, layers, tile_properties, objects }))
    }

    /// The name and the value of each layer that has one at `cell`, and then its tiles' properties.
    #[cfg(feature = "pictures")]
    pub(crate) fn level_values_at(&self, level: &Level, cell: Cell) -> Vec<(String, String)> {
        let (row, col) = (cell.row as i32, cell.col as i32);
        let holds = |run: &&Run| run.row == row && (run.cols[0]..run.cols[1]).contains(&col);
        let of_layer = |layer: &LevelLayer| {
            let value = layer.runs.iter().find(holds)?.value;
            let name = layer.value_names.iter().find(|named| named.0 == value);
            let text = name.map_or(value.to_string(), |(_, name)| format!("{value} {name}"));
            Some((path_of(level, layer), text))
        };
        let tiles = level.tile_runs.iter().filter(holds);
        let properties = tiles.flat_map(|run| &level.tiles[run.value as usize]);
        let properties = properties.map(|field| (field.name.clone(), field.value.clone()));
        level.layers.iter().filter_map(of_layer).chain(properties).collect()
    }
}

fn pairs<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for Field { name, value, .. } in fields {
        memory::room_for(name.len() + value.len())?;
        memory::push(&mut pairs, (name.clone(), value.clone()))?;
    }
    Ok(pairs)
}

fn layer_contents(
    level: &Level,
    layer: &LevelLayer,
    objects: usize,
    tiles_with_shapes: u64,
) -> Result<LayerContents> {
    let mut values = memory::collect(layer.runs.chunk_by(|a, b| a.value == b.value).map(|runs| {
        let name = layer.value_names.iter().find(|named| named.0 == runs[0].value);
        (runs[0].value, name.map(|named| named.1.clone()), cell_count(runs))
    }))?;
    values.sort_unstable_by_key(|&(value, _, cells)| (std::cmp::Reverse(cells), value));
    Ok(LayerContents { path: path_of(level, layer), values, objects, tiles_with_shapes })
}

fn cell_count(runs: &[Run]) -> u64 {
    runs.iter().map(|run| u64::from(run.cols[1].abs_diff(run.cols[0]))).sum()
}
