//! A display list that is rasterised whenever it holds too many vertices. That keeps an SVG small,
//! and bounds memory by the picture's size.

use leapgrid::{Result, memory};

use super::drawing::{Drawing, Shape};
use super::file::WORKING_BYTES;
use super::png::Page;

const MOST_VECTOR_POINTS: usize = 20_000;

pub(super) struct DisplayList {
    /// The shapes that are not yet on `page`.
    drawing: Drawing,
    points: usize,
    most_points: usize,
    page: Option<Page>,
}

impl DisplayList {
    pub fn new(width: usize, height: usize) -> Self {
        let drawing = Drawing { width, height, shapes: Vec::new() };
        Self { drawing, points: 0, most_points: MOST_VECTOR_POINTS, page: None }
    }

    /// A list that is never rasterised, since its shapes are to go over something else.
    pub fn of_vectors(width: usize, height: usize) -> Self {
        Self { most_points: usize::MAX, ..Self::new(width, height) }
    }

    pub fn extend(&mut self, shapes: impl IntoIterator<Item = Shape>) -> Result<()> {
        for shape in shapes {
            self.points += shape.points().max(1);
            memory::push(&mut self.drawing.shapes, shape)?;
        }
        if self.points > self.most_points {
            self.flatten()?;
        }
        Ok(())
    }

    fn flatten(&mut self) -> Result<()> {
        memory::room_for(WORKING_BYTES)?;
        let Drawing { width, height, shapes } = &mut self.drawing;
        let page = self.page.get_or_insert_with(|| Page::new(*width, *height));
        shapes.drain(..).for_each(|shape| page.draw(&shape));
        self.points = 0;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Drawing> {
        if self.page.is_some() {
            self.flatten()?;
        }
        let pixels =
            |page: Page| Shape::Bitmap { bitmap: page.bitmap(), at: (0, 0), scale: (1, 1) };
        self.drawing.shapes.extend(self.page.map(pixels));
        Ok(self.drawing)
    }
}
