//! Colours that differ in lightness as well as hue, most of them from Okabe and Ito's palette for
//! colour-blind readers. Marks differ in shape too.

pub(super) type Rgb = [u8; 3];

pub(super) const fn hex(code: u32) -> Rgb {
    [(code >> 16) as u8, (code >> 8) as u8, code as u8]
}

pub(super) const PAGE: Rgb = hex(0xffffff);
pub(super) const INK: Rgb = hex(0x1d2129);
pub(super) const FAINT: Rgb = hex(0x5d6470);
pub(super) const RULE: Rgb = hex(0xd5d8dd);

pub(super) const GROUND: Rgb = hex(0xf0e6c8);
pub(super) const GAP: Rgb = hex(0x9fcbe8);
pub(super) const WALL: Rgb = hex(0x3c414b);
/// Ground and gap are muted when an answer is painted over the map.
pub(super) const MUTED_GROUND: Rgb = hex(0xc4c2bc);
pub(super) const MUTED_GAP: Rgb = hex(0xe6edf3);
pub(super) const ZONE: Rgb = hex(0xd68fb6);
pub(super) const ZONE_OVER_GAP: Rgb = hex(0xb985b4);
pub(super) const TOO_NARROW: Rgb = hex(0x8b8f98);
pub(super) const TOO_SMALL: Rgb = hex(0xcfc39c);
pub(super) const REACHED: Rgb = hex(0xf2b93b);

pub(super) const CORE: Rgb = hex(0x2f8451);

/// From the least important cores to the most.
pub(super) const IMPORTANCE: [Rgb; 5] =
    [hex(0xf8cc46), hex(0xee8e2d), hex(0xcf4a3e), hex(0x8c2572), hex(0x351260)];

pub(super) const START: Rgb = hex(0x009e73);
pub(super) const GOAL: Rgb = hex(0xd55e00);
pub(super) const GUARD: Rgb = hex(0x6a1b4d);
pub(super) const ROUTE: Rgb = hex(0x0b4f8a);
pub(super) const CRITICAL: Rgb = hex(0xd55e00);
pub(super) const STUCK: Rgb = hex(0xd7261e);
pub(super) const STUCK_PLAY: Rgb = hex(0x8f1410);
pub(super) const WOOD: Rgb = hex(0x7a4a1e);
pub(super) const FENCE: Rgb = hex(0x1d2129);
pub(super) const PORTAL: Rgb = hex(0x8a2be2);
pub(super) const BLUE: Rgb = hex(0x0072b2);

/// The first is kept for the largest region.
pub(super) const REGIONS: [Rgb; 7] = [
    BLUE,
    hex(0xe69f00),
    hex(0x009e73),
    hex(0xf0e442),
    hex(0xd55e00),
    hex(0x56b4e9),
    hex(0x7a5c1e),
];

/// As for regions, without the green that a start is marked in.
pub(super) const ZONES: [Rgb; 6] =
    [REGIONS[0], REGIONS[1], REGIONS[3], REGIONS[4], REGIONS[5], REGIONS[6]];

/// Viridis, from yellow at 0 to indigo at 1. Its darkest part is left out, since that looks like a
/// wall.
pub(super) fn ramp(share: f64) -> Rgb {
    let colour = colorous::VIRIDIS.eval_continuous(1.0 - 0.85 * share);
    [colour.r, colour.g, colour.b]
}

/// Plasma, from indigo at 0 to yellow at 1, for pictures in which green already means a core.
pub(super) fn warm_ramp(share: f64) -> Rgb {
    let colour = colorous::PLASMA.eval_continuous(0.15 + 0.75 * share);
    [colour.r, colour.g, colour.b]
}

/// Ground from its cheapest at 0 to its dearest at 1. It stays lighter than walls, and plain
/// enough for an answer to show on it.
pub(super) fn cost(share: f64) -> Rgb {
    blend(hex(0xfaf5e4), hex(0x8a6240), share as f32)
}

/// As [`cost`], in greys.
pub(super) fn grey_cost(share: f64) -> Rgb {
    blend(hex(0xf7f7f5), hex(0x7d8088), share as f32)
}

/// `over` laid on `under` with an opacity from 0 to 1.
pub(super) fn blend(under: Rgb, over: Rgb, opacity: f32) -> Rgb {
    let mix = |under: f32, over: f32| (under + (over - under) * opacity).round() as u8;
    std::array::from_fn(|channel| mix(under[channel].into(), over[channel].into()))
}
