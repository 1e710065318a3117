//! Turns a drawing into SVG.

use std::collections::BTreeMap;
use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::drawing::{Anchor, Bitmap, Drawing, Pen, Point, Shape};
use super::palette::{self, Rgb};
use super::{font, png};

/// A bitmap with more pixels than this is embedded as an image and not drawn as rectangles.
const MOST_VECTOR_CELLS: usize = 10_000;

pub(super) fn document(drawing: &Drawing) -> io::Result<String> {
    let Drawing { width, height, .. } = drawing;
    let fill = colour(palette::PAGE);
    over(&format!("<rect width=\"{width}\" height=\"{height}\" fill=\"{fill}\"/>\n"), drawing)
}

/// A document with no page behind its shapes.
pub(super) fn overlay(drawing: &Drawing) -> io::Result<String> {
    over("", drawing)
}

fn over(background: &str, drawing: &Drawing) -> io::Result<String> {
    let Drawing { width, height, shapes } = drawing;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"{}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n{background}",
        font::FAMILY,
    );
    for shape in shapes.iter().filter(|shape| shape.points() > 0) {
        svg += &element(shape)?;
        svg.push('\n');
    }
    Ok(svg + "</svg>\n")
}

fn element(shape: &Shape) -> io::Result<String> {
    Ok(match *shape {
        Shape::Bitmap { ref bitmap, at, scale } if bitmap.pixels.len() <= MOST_VECTOR_CELLS => {
            rectangles(bitmap, at, scale)
        }
        Shape::Bitmap { ref bitmap, at, scale } => image(bitmap, at, scale)?,
        Shape::Lines { ref lines, pen } => {
            let data: String = lines.iter().map(|line| format!("M{}", points(line))).collect();
            format!("<path d=\"{data}\"{}/>", style(None, Some(pen)))
        }
        Shape::Polygon { ref corners, fill, edge } => {
            format!("<polygon points=\"{}\"{}/>", points(corners), style(Some(fill), edge))
        }
        Shape::Circle { centre: (x, y), radius, fill, edge } => {
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"{}/>", style(fill, edge))
        }
        Shape::Text { ref text, at: (x, y), size, anchor, colour } => {
            let anchor = match anchor {
                Anchor::Start => "",
                Anchor::Middle => " text-anchor=\"middle\"",
                Anchor::End => " text-anchor=\"end\"",
            };
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            let fill = style(Some(colour), None);
            format!(
                "<text x=\"{x:.1}\" y=\"{y:.0}\" font-size=\"{size}\"{anchor}{fill}>{text}</text>"
            )
        }
    })
}

/// One path for each colour, with one rectangle for each run of it in a row.
fn rectangles(bitmap: &Bitmap, at: (usize, usize), scale: (usize, usize)) -> String {
    let mut paths = BTreeMap::<Rgb, String>::new();
    for (y, row) in bitmap.pixels.chunks(bitmap.width).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            let length = run.len();
            *paths.entry(run[0]).or_default() += &format!("M{x} {y}h{length}v1h-{length}z");
            x += length;
        }
    }
    let mut group = format!(
        "<g transform=\"translate({} {}) scale({} {})\" shape-rendering=\"crispEdges\">\n",
        at.0, at.1, scale.0, scale.1
    );
    for (fill, data) in paths {
        group += &format!("<path d=\"{data}\" fill=\"{}\"/>\n", colour(fill));
    }
    group + "</g>"
}

fn image(bitmap: &Bitmap, (x, y): (usize, usize), scale: (usize, usize)) -> io::Result<String> {
    // Enlarged here, because some viewers blur an image that they enlarge themselves.
    let (width, height) = (bitmap.width * scale.0, bitmap.height * scale.1);
    let shapes = vec![Shape::Bitmap { bitmap: bitmap.clone(), at: (0, 0), scale }];
    let mut file = Vec::new();
    png::encode(&png::render(&Drawing { width, height, shapes }), &mut file)?;
    Ok(format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
         style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>",
        BASE64_STANDARD.encode(file)
    ))
}

fn points(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

fn style(fill: Option<Rgb>, edge: Option<Pen>) -> String {
    let mut style = format!(" fill=\"{}\"", fill.map_or("none".into(), colour));
    if let Some(pen) = edge {
        style += &format!(" stroke=\"{}\" stroke-width=\"{:.1}\"", colour(pen.colour), pen.width);
        if let Some([dash, space]) = pen.dashes() {
            style += &format!(" stroke-dasharray=\"{dash:.1} {space:.1}\"");
        }
    }
    style
}

fn colour([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
