//! Chooses one sample type that holds the values of every tile.

use super::tile::{DecodeFile, Tile};
use crate::formats::bits;
use crate::formats::float32_text::fits_f32;
use crate::formats::sample_type::{NumberKind, SampleType};
use crate::{Error, Result, Warning, WarningKind};

/// The narrowest such type, and a warning if it changes what a legend matches.
pub(super) fn common_type(
    tiles: &[Tile],
    decode: &DecodeFile<'_>,
) -> Result<(SampleType, Option<Warning>)> {
    let single = SampleType::of::<f32>();
    let common = promoted(tiles)?;
    let singles = tiles.iter().find(|tile| tile.sample_type == single);
    let Some(singles) = singles.filter(|_| common != single) else { return Ok((common, None)) };
    // A legend's 0.1 does not match the 32-bit 0.1 once that is widened, so stay with 32 bits if no
    // value needs more. That is the rule for a single text grid too.
    for tile in tiles.iter().filter(|tile| tile.sample_type != single) {
        if !all_fit_f32(tile, decode)? {
            let message = format!(
                "{}, so all are read as 64-bit floats, in which a 32-bit 0.1 is 0.10000000149",
                contrast(singles, tile)
            );
            return Ok((common, Some(Warning::new(WarningKind::MixedTypes, message))));
        }
    }
    Ok((single, None))
}

/// The narrowest type that holds every value of each tile's type.
fn promoted(tiles: &[Tile]) -> Result<SampleType> {
    use NumberKind::{Float, Signed, Unsigned};
    let widest = |kind| {
        let of_kind = tiles.iter().filter(|tile| tile.sample_type.kind == kind);
        of_kind.max_by_key(|tile| tile.sample_type.bits)
    };
    let mut kinds = [Float, Signed, Unsigned].into_iter().filter_map(widest);
    let leader = kinds.next().expect("a mosaic has a tile");
    let mut common = leader.sample_type;
    for tile in kinds {
        // A float or a signed integer needs twice the bits of an integer of a later kind.
        common.bits = common.bits.max(2 * tile.sample_type.bits);
        if common.bits > 64 {
            return Err(Error::invalid(format!(
                "{}, and no one type holds both exactly; convert them with gdal_translate -ot",
                contrast(leader, tile)
            )));
        }
    }
    Ok(common)
}

fn contrast(first: &Tile, second: &Tile) -> String {
    let [first, second] =
        [first, second].map(|tile| format!("{} holds {}", tile.name(), tile.sample_type));
    format!("{first} and {second}")
}

fn all_fit_f32(tile: &Tile, decode: &DecodeFile<'_>) -> Result<bool> {
    let mut all_fit = true;
    tile.read::<f64>(&tile.window.rows, true, decode, &mut |piece| {
        let fits = |(index, &value)| bits::get(piece.masked, index) || fits_f32(value);
        all_fit = all_fit && piece.values.iter().enumerate().all(fits);
        Ok(())
    })?;
    Ok(all_fit)
}
