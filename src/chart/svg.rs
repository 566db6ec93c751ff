//! The SVG document and its coordinates.
//!
//! plotters draws the frame. The data and the legend's keys are paths written over it, because
//! plotters has no dash attribute (each dash would be an element) and no filled, outlined shape.

use super::layout::Layout;
use super::{Chart, curves, dots, frame, markers, text};
use crate::{Error, Result};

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

pub(super) fn document(chart: &Chart) -> Result<String> {
    let layout = Layout::new(chart);
    let frame = frame::draw(&layout)
        .map_err(|cause| Error::failure(format!("cannot draw the chart: {cause}")))?;
    // plotters' root element, on its first and last lines, gives its size in units.
    let frame = frame.split_once('\n').map_or("", |(_, body)| body).trim_end_matches("</svg>\n");

    let (width, height) = (layout.width, layout.height);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {} {}\" role=\"img\" stroke-linejoin=\"round\">\n\
         <title>{}</title>\n<desc>{}</desc>\n{frame}",
        units(width),
        units(height),
        escape(&chart.title),
        escape(&chart.caption),
    );
    let (series, plot) = (&chart.series, &layout.plot);
    let data = match (&chart.heat, &chart.rows) {
        (Some(heat), _) => heat.draw(plot),
        (_, Some(names)) => dots::draw(series, names.len(), plot),
        _ => curves::draw(series, plot) + &markers::draw(series, plot),
    };
    svg += &format!(
        "<g class=\"data\">\n{data}</g>\n<g class=\"legend\">\n{}</g>\n</svg>\n",
        layout.keys
    );
    Ok(svg)
}

fn escape(raw: &str) -> String {
    text::clean(raw).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
