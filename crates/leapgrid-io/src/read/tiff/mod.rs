//! GeoTIFF. Cells are the stored numbers: a palette's indices, and no inverting of WhiteIsZero.
//!
//! The `tiff` crate refuses palette images, misreads sparse tiles and decodes only whole strips,
//! so the container is read here.

mod codec;
mod decode;
mod directory;
mod layout;
mod unpack;

use self::decode::Band;
use self::directory::Directory;
use self::layout::{Layout, NumberKind};
use super::legend::{Legend, Meaning};
use super::planes::GROUND;
use super::sample::Sample;
use super::values::Number;
use super::{Grid, Source};
use crate::georef::{GeoTags, Georef};
use crate::{Error, ReadOptions, Result, tags};

/// The bits of the subfile type.
const OVERVIEW: usize = 1;
const MASK: usize = 4;
/// Masks follow at most a few dozen overviews. The bound also ends a chain that loops.
const MOST_DIRECTORIES: usize = 64;

pub(super) fn read(source: &Source<'_>, options: &ReadOptions) -> Result<Grid> {
    let (image, mask) = image_and_mask(source)?;
    let band = options.band.unwrap_or(1);
    let layout = Layout::new(&image, band, source.len())?;
    let georef = Georef::from_tags(geo_tags(&image)?);
    let nodata = String::from_utf8_lossy(&image.text(tags::GDAL_NODATA)?).replace(',', ".");
    let nodata = nodata.trim_matches(['\0', ' ']);

    let has_alpha = matches!(image.integers(tags::EXTRA_SAMPLES)?.last(), Some(1 | 2));
    let mask = match mask {
        Some(mask) => Some(Layout::new(&mask, 1, source.len())?),
        None if has_alpha && band < layout.bands && nodata.is_empty() => {
            Some(Layout::new(&image, layout.bands, source.len())?)
        }
        None => None,
    };
    let mut hidden = Vec::new();
    if let Some(mask) = mask.filter(|mask| (mask.rows, mask.cols) == (layout.rows, layout.cols)) {
        let zeros = ReadOptions::new().ground("0").watch(&options.watch);
        hidden = decode(source, &mask, &zeros, "", &[])?.planes.words.swap_remove(GROUND);
    }
    let grid = decode(source, &layout, options, nodata, &hidden)?;
    Ok(Grid { georef, bands: Some(layout.bands), ..grid })
}

/// The first image at full size, and the mask that GDAL stores after it, if any.
fn image_and_mask<'a>(source: &'a Source<'a>) -> Result<(Directory<'a>, Option<Directory<'a>>)> {
    let mut image = None;
    let mut next = Some(Directory::first(source)?);
    for _ in 0..MOST_DIRECTORIES {
        let Some(directory) = next else { break };
        next = directory.next()?;
        let role = directory.number(tags::SUBFILE_TYPE)?.unwrap_or(0) & (OVERVIEW | MASK);
        image = match (image, role) {
            (None, 0) => Some(directory),
            (Some(image), 0) => return Ok((image, None)),
            (Some(image), MASK) => return Ok((image, Some(directory))),
            (image, _) => image,
        };
    }
    // An `.ovr` file holds nothing but overviews.
    Ok((image.map_or_else(|| Directory::first(source), Ok)?, None))
}

fn geo_tags(image: &Directory<'_>) -> Result<GeoTags> {
    Ok(GeoTags {
        pixel_scale: image.doubles(tags::PIXEL_SCALE)?,
        tie_points: image.doubles(tags::TIE_POINTS)?,
        matrix: image.doubles(tags::TRANSFORMATION)?,
        keys: image.integers(tags::GEO_KEYS)?.into_iter().map(|key| key as u16).collect(),
        doubles: image.doubles(tags::GEO_DOUBLES)?,
        ascii: image.text(tags::GEO_ASCII)?,
    })
}

fn decode(
    source: &Source<'_>,
    layout: &Layout,
    options: &ReadOptions,
    nodata: &str,
    hidden: &[u64],
) -> Result<Grid> {
    let decode = match (layout.kind, layout.bits) {
        (NumberKind::Unsigned, ..=8) => decode_as::<u8>,
        (NumberKind::Unsigned, ..=16) => decode_as::<u16>,
        (NumberKind::Unsigned, ..=32) => decode_as::<u32>,
        (NumberKind::Unsigned, _) => decode_as::<u64>,
        (NumberKind::Signed, 8) => decode_as::<i8>,
        (NumberKind::Signed, 16) => decode_as::<i16>,
        (NumberKind::Signed, 32) => decode_as::<i32>,
        (NumberKind::Signed, _) => decode_as::<i64>,
        (NumberKind::Float, ..=32) => decode_as::<f32>,
        (NumberKind::Float, _) => decode_as::<f64>,
    };
    decode(source, layout, options, nodata, hidden)
}

fn decode_as<T: Sample>(
    source: &Source<'_>,
    layout: &Layout,
    options: &ReadOptions,
    nodata: &str,
    hidden: &[u64],
) -> Result<Grid> {
    // Microsoft's C library prints NaN as `-1.#IND` or `1.#QNAN`.
    let is_nan = ["nan", "#ind"].iter().any(|word| nodata.to_lowercase().contains(word));
    let number = Number::parse(&nodata.replace("1.#INF", "inf"));
    if number.is_none() && !is_nan && !nodata.is_empty() {
        return Err(Error::malformed(format!("the nodata value {nodata:?} is not a number")));
    }
    let legend = Legend::<T>::new(options, Meaning::Numbers, number)?;
    let sparse_value = match legend.nodata {
        Some((low, _)) => low,
        // A float of all ones is NaN.
        None if is_nan && T::NUMBERS.is_some() => T::from_raw(u64::MAX),
        None => T::zeroed(),
    };
    Band { source, layout, legend: &legend, sparse_value, hidden, watch: &options.watch }.decode()
}
