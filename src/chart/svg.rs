//! Coordinates and paths in SVG.

/// A place in pixels from the top left corner.
pub(super) type Spot = (f64, f64);

/// plotters' coordinates are whole numbers, so the `viewBox` is this much finer than a pixel.
pub(super) const UNITS_PER_PIXEL: f64 = 8.0;

/// Pixels as units of the `viewBox`.
pub(super) fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL).round() as i32
}

/// Path data that joins the spots.
pub(super) fn path(spots: &[Spot]) -> String {
    let pairs: Vec<_> = spots.iter().map(|&(x, y)| format!("{},{}", units(x), units(y))).collect();
    format!("M{}", pairs.join(" "))
}
