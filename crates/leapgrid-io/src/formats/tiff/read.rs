//! Reads GeoTIFF. Cells are the stored numbers: a palette is not applied, and WhiteIsZero is not
//! inverted.

use leapgrid::Watch;

use super::decode::Band;
use super::directory::Directory;
use super::layout::Layout;
use super::mask::{self, NodataMask};
use super::tags;
use crate::formats::sample::{Number, Sample};
use crate::formats::sample_type::{NumberKind, with_sample_type};
use crate::formats::sink::{AnyRaster, Decoded, DynSink, Meaning, Raster, Rows, Scaling};
use crate::formats::source::Source;
use crate::geo::{GeoTags, Georef};
use crate::text::xml;
use crate::wording::{Setting, Wording, excerpt};
use crate::{Error, Result, Warning, WarningKind};

/// The bits of the subfile type.
const OVERVIEW: usize = 1;
const MASK: usize = 4;
/// Masks follow at most a few dozen overviews. The bound also ends a chain that loops.
const MOST_DIRECTORIES: usize = 64;

/// Reads the `chosen` band, or else the first. A sidecar's `nodata` comes before the file's.
pub(crate) fn read(
    source: &Source<'_>,
    chosen: Option<usize>,
    nodata: Option<Number>,
    watch: &Watch,
    sink: &dyn DynSink,
) -> Result<Decoded> {
    let (image, mask) = image_and_mask(source)?;
    let band = chosen.unwrap_or(1);
    let layout = Layout::new(&image, band, source.len())?;
    let georef = Georef::from_tags(geo_tags(&image)?);
    let nodata = if nodata.is_some() { nodata } else { own_nodata(&image)? };

    let has_alpha = matches!(image.integers(tags::EXTRA_SAMPLES)?.last(), Some(1 | 2));
    let mask = match mask {
        Some(mask) => Some(Layout::new(&mask, 1, source.len())?),
        None if has_alpha && band < layout.bands && nodata.is_none() => {
            Some(Layout::new(&image, layout.bands, source.len())?)
        }
        None => None,
    };
    let mut masked = Vec::new();
    if let Some(mask) = mask.filter(|mask| (mask.rows, mask.cols) == (layout.rows, layout.cols)) {
        masked = zeros(source, &mask, watch)?;
    }
    watch.stage(layout.rows as u64 * layout.cols as u64);
    with_sample_type!(layout, T => {
        let sparse_value = sparse_value::<T>(nodata);
        let band = Band { source, layout: &layout, sparse_value, masked: &masked, watch };
        hand_over(&band, nodata, sink)?
    });
    let bands = layout.bands;
    let scaling = scaling(&image, band);
    let has_others = chosen.is_none() && bands > 1 + usize::from(has_alpha);
    let warnings = Vec::from_iter(has_others.then(|| unused_bands(bands)));
    let has_mask = !masked.is_empty();
    Ok(Decoded { georef, bands, scaling, has_mask, warnings, ..Decoded::default() })
}

pub(crate) fn has_mask(source: &Source<'_>) -> Result<bool> {
    Ok(image_and_mask(source)?.1.is_some())
}

/// Reads a `.msk`, which has one band for all of its raster's, or one for each.
pub(crate) fn read_mask(source: &Source<'_>, band: usize, watch: &Watch) -> Result<NodataMask> {
    let image = Directory::first(source)?;
    let mut layout = Layout::new(&image, 1, source.len())?;
    if (2..=layout.bands).contains(&band) {
        layout = Layout::new(&image, band, source.len())?;
    }
    watch.stage(layout.rows as u64 * layout.cols as u64);
    Ok(NodataMask { rows: layout.rows, cols: layout.cols, words: zeros(source, &layout, watch)? })
}

fn zeros(source: &Source<'_>, layout: &Layout, watch: &Watch) -> Result<Vec<u64>> {
    with_sample_type!(layout, T => {
        mask::zeros(&Band { source, layout, sparse_value: 0 as T, masked: &[], watch })
    })
}

fn unused_bands(bands: usize) -> Warning {
    let message = Wording::of(|say| {
        let band = say.name(Setting::BAND);
        format!("only the first of the file's {bands} bands is read; {band} chooses a map's band")
    });
    Warning::new(WarningKind::Unused, message)
}

/// The band's scale and offset from GDAL's metadata. They serve only a warning, so faulty metadata
/// is ignored.
fn scaling(image: &Directory<'_>, band: usize) -> Option<Scaling> {
    let text = String::from_utf8(image.text(tags::GDAL_METADATA).ok()?).ok()?;
    let document = xml::parse(&text).ok()?;
    let sample = (band - 1).to_string();
    let [scale, offset] = ["scale", "offset"].map(|role| {
        let mut items = xml::children(document.root_element(), "Item");
        let wanted = [Some(role), Some(sample.as_str())];
        items.find(|item| ["role", "sample"].map(|name| item.attribute(name)) == wanted)?.text()
    });
    Scaling::parse(scale, offset)
}

fn hand_over<T: Sample>(
    band: &Band<'_, T>,
    nodata: Option<Number>,
    sink: &dyn DynSink,
) -> Result<()>
where
    for<'a> Raster<'a, T>: Into<AnyRaster<'a>>,
{
    let rows = band.layout.rows;
    let cols = band.layout.cols;
    let strip_rows = band.rows();
    let rows = Rows::Strips { rows, strip_rows, decode: &|rows, emit| band.decode(rows, emit) };
    sink.take_numbers(Raster { cols, meaning: Meaning::Numbers, nodata, rows }.into())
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

fn own_nodata(image: &Directory<'_>) -> Result<Option<Number>> {
    let bytes = image.text(tags::GDAL_NODATA)?;
    let text = String::from_utf8_lossy(&bytes);
    match text.trim_matches(['\0', ' ']) {
        "" => Ok(None),
        text => Number::parse_nodata(text).map(Some).ok_or_else(|| {
            Error::malformed(format!("the nodata value {:?} is not a number", excerpt(text)))
        }),
    }
}

/// What a sparse chunk holds.
fn sparse_value<T: Sample>(nodata: Option<Number>) -> T {
    match nodata.and_then(T::nodata) {
        Some((low, _)) => low,
        // A float of all ones is NaN.
        None if nodata.is_some() && T::NUMBERS.is_some() => T::from_raw(u64::MAX),
        None => T::zeroed(),
    }
}
