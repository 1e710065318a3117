//! A finished picture, and the files that it can be.

use std::io::{self, Write};
use std::path::Path;

use leapgrid::memory;

use super::drawing::{Drawing, Heading};
use super::window::{Layers, Parts};
use super::{png, svg};
use crate::Error;

/// The memory that the largest picture needs in libraries that abort if they cannot allocate.
pub(super) const WORKING_BYTES: usize = 40 << 20;

/// A file format for pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Pixels.
    Png,
    /// Shapes and text. The cells of a large map are an embedded image.
    Svg,
}

impl PictureFormat {
    /// The format that `path`'s extension names, in either letter case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }

    /// As [`from_path`](Self::from_path), with an error for any other name.
    pub fn of(path: &Path) -> crate::Result<Self> {
        let fault = || Error::invalid("a picture must end in .png or .svg").in_file(path.display());
        Self::from_path(path).ok_or_else(fault)
    }
}

/// A finished picture, from [`MapView::draw`](super::MapView::draw) or
/// [`SweepPlot::draw`](super::SweepPlot::draw).
#[derive(Clone, Debug)]
pub struct Picture {
    /// All but the heading, for which it leaves room.
    pub(super) body: Drawing,
    pub(super) heading: Heading,
    /// Set for a window of a map, whose `body` has only the marks.
    pub(super) parts: Option<Box<Parts>>,
}

impl Picture {
    /// The picture under this title. Its own moves to a smaller line below.
    #[must_use]
    pub fn titled(mut self, title: impl Into<String>) -> Self {
        let bottom = |picture: &Self| picture.heading.lay_out(picture.body.width as f32).1 as usize;
        let before = bottom(&self);
        let own = std::mem::replace(&mut self.heading.title, title.into());
        if self.heading.subtitle.is_empty() {
            self.heading.subtitle = own;
        }
        self.body.move_down(bottom(&self).saturating_sub(before));
        self
    }

    /// Writes the picture. The same picture always gives the same bytes.
    pub fn write(&self, format: PictureFormat, mut out: impl Write) -> io::Result<()> {
        memory::room_for(WORKING_BYTES).map_err(Error::from)?;
        let mut drawing = self.body.clone();
        drawing.shapes.extend(self.heading.lay_out(drawing.width as f32).0);
        match format {
            PictureFormat::Png => png::encode(&png::render(&drawing), &mut out),
            PictureFormat::Svg => out.write_all(svg::document(&drawing)?.as_bytes()),
        }
    }

    pub(crate) fn into_layers(self) -> crate::Result<Layers> {
        let Self { mut body, heading, parts } = self;
        let Some(Parts { cells, legend }) = parts.map(|parts| *parts) else {
            body.shapes.extend(heading.lay_out(body.width as f32).0);
            let marks = svg::document(&body)?;
            let (title, caption) = (heading.title, heading.caption);
            return Ok(Layers { title, caption, cells: None, marks, legend: Vec::new() });
        };
        let entry = |(sample, name): (Drawing, String)| Ok((svg::overlay(&sample)?, name));
        Ok(Layers {
            title: heading.title,
            caption: heading.caption,
            cells: Some(cells),
            marks: svg::overlay(&body)?,
            legend: legend.into_iter().map(entry).collect::<crate::Result<_>>()?,
        })
    }
}
