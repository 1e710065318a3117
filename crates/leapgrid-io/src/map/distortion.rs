//! A map's frame, and the warnings about its projection: scale distortion, and the seam of a map
//! that circles the globe.

use leapgrid::Cell;

use super::loaded::Map;
use crate::geo::{Frame, GeodeticFrame, Georef, Length, Transform};
use crate::wording::{Setting, Wording, rounded};
use crate::{Result, Warning, WarningKind};

/// How far the scale may be off without a warning.
const SCALE_TOLERANCE: f64 = 0.05;

impl Map {
    /// The map with these coordinates in place of any that it had. `crs` is `EPSG:32617`,
    /// well-known text or a PROJ string. The cell size follows from the two, unless it is given.
    ///
    /// ```
    /// use leapgrid::{Kind, Terrain};
    /// use leapgrid_io::{Map, Transform};
    ///
    /// let map = Map::from_terrain(Terrain::from_fn(2, 2, |_| Kind::Ground)?);
    /// let transform = Transform::new([500_000.0, 30.0, 0.0, 4_000_000.0, 0.0, -30.0]);
    /// assert_eq!(map.placed(transform, Some("EPSG:32617"), None)?.cell_size()?, 30.0);
    /// # Ok::<(), leapgrid_io::Error>(())
    /// ```
    pub fn placed(
        self,
        transform: Option<Transform>,
        crs: Option<&str>,
        cell_size: Option<Length>,
    ) -> Result<Self> {
        let georef = Georef::given(transform, crs)?;
        let scale = georef.scale(cell_size.map(Length::as_cell_size).transpose()?);
        let mut map = Self { scale, georef, stored: None, origin: None, ..self };
        map.warnings.retain(|warning| warning.kind() != WarningKind::Distortion);
        map.warnings.extend(map.distortion_warnings(cell_size.is_some()));
        Ok(map)
    }

    pub(crate) fn frame(&self) -> Result<Option<Frame>> {
        let frame = self.georef.frame(self.terrain.rows(), self.terrain.cols());
        frame.map_err(|error| error.in_file(self.name.as_deref().unwrap_or("the map")))
    }

    /// The frame with no system. Without coordinates, x is the column and y the row.
    pub(crate) fn own_frame(&self) -> Frame {
        let transform = self.xy();
        Frame { rows: self.terrain.rows(), cols: self.terrain.cols(), transform, crs: None }
    }

    pub(crate) fn frame_or_cells(&self) -> Result<Frame> {
        Ok(self.frame()?.unwrap_or_else(|| self.own_frame()))
    }

    /// The warnings about the projection. The scale is not checked if the user chose the cell size.
    pub(super) fn distortion_warnings(&self, is_size_chosen: bool) -> Vec<Warning> {
        let Ok(Some(frame)) = self.frame() else { return Vec::new() };
        let Some(Ok(earth)) = frame.crs.as_ref().map(|crs| GeodeticFrame::new(&frame, crs)) else {
            return Vec::new();
        };
        let size = self.scale.0.filter(|_| !is_size_chosen);
        let scale = size.and_then(|size| scale_warning(&frame, &earth, size));
        scale.into_iter().chain(self.seam_warning(&earth)).collect()
    }

    fn seam_warning(&self, earth: &GeodeticFrame<'_>) -> Option<Warning> {
        let longitude = earth.seam()?;
        let ground = self.terrain.ground();
        let has_ground = |col| (0..ground.rows()).any(|row| ground.contains(Cell::new(row, col)));
        let message = format!(
            "the map goes round the globe, and has ground at both the edges that meet at {}°. No \
             move crosses there, so a region may be counted as two",
            rounded(if longitude < -179.999 { 180.0 } else { longitude + 0.0 })
        );
        (has_ground(0) && has_ground(ground.cols() - 1))
            .then(|| Warning::new(WarningKind::Distortion, message))
    }
}

fn scale_warning(frame: &Frame, earth: &GeodeticFrame<'_>, cell_size: f64) -> Option<Warning> {
    let error = |factor: f64| (factor - 1.0).abs();
    let at = |cell, place| {
        let ground_size = earth.ground_size(cell)?;
        let [least, most] = ground_size.extremes.map(|metres| metres / cell_size);
        let factor = if error(least) > error(most) { least } else { most };
        (error(factor) > SCALE_TOLERANCE).then_some((factor, ground_size, place))
    };
    let inwards = |corner: [f64; 2]| corner.map(|side| if side == 0.0 { 0.5 } else { side - 0.5 });
    let corners = frame.corners().into_iter().filter_map(|corner| at(inwards(corner), "a corner"));
    let worst_corner = || corners.max_by(|a, b| error(a.0).total_cmp(&error(b.0)));
    let (factor, ground_size, place) = at(frame.middle(), "its centre").or_else(worst_corner)?;
    let [along_row, along_col] =
        [ground_size.along_row, ground_size.along_col].map(|m| 1000.0 * m / cell_size);
    let message = Wording::of(|say| {
        format!(
            "the map's scale is off by a factor of {factor:.2} at {place}, where 1000 m on the map \
             is {along_row:.0} m on the ground along a row, and {along_col:.0} m along a column. \
             Lengths are measured on the map; {} makes them true near its centre",
            say.given(Setting::REPROJECT, "auto")
        )
    });
    Some(Warning::new(WarningKind::Distortion, message))
}
