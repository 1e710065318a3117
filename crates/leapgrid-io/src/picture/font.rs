//! The embedded font. It measures text for both formats, and draws it for PNG.

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};

/// For SVG: the same font where it is installed, or else one about as wide.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

fn font() -> FontRef<'static> {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid")
}

/// Each character's glyph, and the x at which it ends, from an origin at 0, 0.
fn glyphs<'a>(
    font: &'a FontRef<'static>,
    text: &'a str,
    size: f32,
) -> impl Iterator<Item = (Glyph, f32)> + 'a {
    // `size` is the em, as in SVG, but ab_glyph scales by the height of a line.
    let em = font.units_per_em().unwrap_or(font.height_unscaled());
    let scaled = font.as_scaled(size * font.height_unscaled() / em);
    text.chars().scan(0.0, move |x, character| {
        let mut glyph = scaled.scaled_glyph(character);
        glyph.position = point(*x, 0.0);
        *x += scaled.h_advance(glyph.id);
        Some((glyph, *x))
    })
}

pub(super) fn width(text: &str, size: f32) -> f32 {
    glyphs(&font(), text, size).last().map_or(0.0, |(_, end)| end)
}

/// `text` as one line of printable characters, cut with an ellipsis if it is wider than `room`.
pub(super) fn fit(text: &str, size: f32, room: f32) -> String {
    // XML has no way to write these.
    let unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(unprintable, " ");
    if width(&text, size) <= room {
        return text;
    }
    let kept = glyphs(&font(), &text, size).take_while(|&(_, end)| end <= room - size).count();
    text.chars().take(kept).chain(['…']).collect()
}

/// Calls `cover` with each pixel that the text touches and how much of it is covered.
pub(super) fn draw(
    text: &str,
    size: f32,
    (x, y): (f32, f32),
    mut cover: impl FnMut(i64, i64, f32),
) {
    let font = font();
    for (mut glyph, _) in glyphs(&font, text, size) {
        // A baseline on a whole pixel keeps small text sharp.
        glyph.position = point(glyph.position.x + x, y.round());
        if let Some(outline) = font.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, share| {
                cover(corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y), share);
            });
        }
    }
}
