//! Resamples a map's bit planes as it is read: to another CRS, or onto the grid of another map.

use leapgrid::{Kind, Mask};

use super::loaded::{Map, SourceGrid};
use super::other_raster::off_the_map;
use crate::geo::{Frame, GeodeticFrame, Georef, Length, Reprojection};
use crate::layers::{FIRST_PLACE, GROUND, NODATA, WALLS, Warp};
use crate::settings::{ReadOptions, Values};
use crate::wording::count;
use crate::{Error, Result, Warning, WarningKind};

/// A file's bit planes and where they lie.
pub(super) struct Layers {
    pub planes: Vec<Option<Mask>>,
    pub rows: usize,
    pub cols: usize,
    pub georef: Georef,
    /// The grid of the file, once the planes have left it.
    pub stored: Option<SourceGrid>,
    pub warnings: Vec<Warning>,
}

impl Layers {
    pub fn reproject(&mut self, to: &Reprojection, options: &ReadOptions) -> Result<()> {
        let frame = self.georef.frame(self.rows, self.cols)?;
        let Some((frame, crs)) = frame.and_then(|frame| Some((frame.clone(), frame.crs?))) else {
            return Err(Error::invalid(
                "the map does not say where on the earth it lies; it needs \
                coordinates and a coordinate system, which a world file and a .prj beside it can give",
            ));
        };
        let cell_size = options.cell_size.map(Length::as_cell_size).transpose()?;
        let target = GeodeticFrame::new(&frame, &crs)?.reprojected(to, cell_size)?;
        self.resample(frame, &target, options)?;
        self.georef = Georef::given(Some(target.transform), target.crs.as_deref())?;
        Ok(())
    }

    /// Moves the planes onto the grid of `map`, so that the two can be compared cell by cell.
    pub fn move_onto(&mut self, map: &Map, options: &ReadOptions) -> Result<()> {
        if let Some(frame) = map.frame_of_other(self.rows, self.cols, &self.georef)? {
            let target = map.frame_or_cells()?;
            let uncovered = Warp::new(&frame, &target, &options.watch)?.planes(&[(None, true)])?;
            if uncovered[0].count() == target.rows as u64 * target.cols as u64 {
                return Err(off_the_map(&frame, &target));
            }
            let has_data = |&cell: &_| map.nodata().is_none_or(|nodata| !nodata.contains(cell));
            let missed = uncovered[0].iter().filter(has_data).count();
            let message = format!(
                "it does not cover {} of the first map, so any habitat there counts as lost",
                count(missed, "cell")
            );
            self.warnings
                .extend((missed > 0).then(|| Warning::new(WarningKind::Resampled, message)));
            self.resample(frame, &target, options)?;
        }
        self.georef = map.georef.clone();
        Ok(())
    }

    /// Cells of `target` that the file's own `frame` does not cover become nodata.
    fn resample(&mut self, frame: Frame, target: &Frame, options: &ReadOptions) -> Result<()> {
        let planes = &mut self.planes;
        let names_nodata = |values: &str| Values::parse(values).is_ok_and(|values| values.nodata);
        let holds_nodata = |plane| match plane {
            GROUND => options.named(Kind::Ground).any(names_nodata),
            WALLS => options.named(Kind::Wall).any(names_nodata),
            NODATA => true,
            _ => names_nodata(&options.value_places[plane - FIRST_PLACE]),
        };
        let warp = Warp::new(&frame, target, &options.watch)?;
        self.warnings.extend(target.shift_warning(frame.crs.as_deref())?);
        let is_needed = |&plane: &usize| planes[plane].is_some() || holds_nodata(plane);
        let needed = Vec::from_iter((0..planes.len()).filter(is_needed));
        let sources = Vec::from_iter(
            needed.iter().map(|&plane| (planes[plane].as_ref(), holds_nodata(plane))),
        );
        for (plane, cells) in needed.into_iter().zip(warp.planes(&sources)?) {
            planes[plane] = Some(cells).filter(|cells| !cells.is_empty());
        }
        self.rows = target.rows;
        self.cols = target.cols;
        self.stored = Some(SourceGrid { frame, epsg: self.georef.epsg() });
        Ok(())
    }
}
