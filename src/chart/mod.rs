//! Line charts and dot plots with intervals, and heat maps, as SVG and PNG. This module knows no Sudoku.
//!
//! ```
//! use montedoku::chart::{Axis, Chart, Mark, Point, Series};
//!
//! let anneal = [
//!     Point::new(20.0, 900.0).interval(810.0, 1_020.0),
//!     Point::new(24.0, 7_400.0).interval(6_100.0, 9_300.0).mark(Mark::Censored),
//!     Point::new(28.0, 1e4).interval(1e4, f64::INFINITY).mark(Mark::LowerBound),
//! ];
//! let chart = Chart::new("Difficulty", Axis::integer("Clues"), Axis::log("Median steps"))
//!     .series(Series::new("anneal", anneal))
//!     .caption("400 puzzles a point, with 95% intervals.");
//!
//! assert!(chart.svg()?.starts_with("<svg"));
//! assert!(chart.png()?.starts_with(b"\x89PNG"));
//! # Ok::<(), montedoku::Error>(())
//! ```

mod curves;
mod dots;
mod frame;
mod heat;
mod layout;
mod legend;
mod markers;
pub(crate) mod raster;
mod scale;
mod style;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod ticks;

use std::path::Path;

use crate::stats::Curve;
use crate::{Estimate, Result, files};
use heat::Heat;
pub(crate) use heat::Tile;
use style::Style;

/// A titled plot of any number of series, with a legend and a caption under it.
///
/// Any data can be drawn, none included, and the same chart always gives the same bytes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    title: String,
    caption: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    /// The names of the rows, if it is a dot plot.
    rows: Option<Vec<String>>,
    heat: Option<Heat>,
}

impl Chart {
    /// A chart with no series yet. An empty title takes no room.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        let (title, caption) = (title.into(), String::new());
        Self { title, caption, x, y, series: Vec::new(), rows: None, heat: None }
    }

    /// A chart with a row for each of `names`, from the top down, and `values` along the bottom.
    ///
    /// The x of a point is its row, counted from 0, and its y is its value. Nothing joins the points.
    pub fn dots(
        title: impl Into<String>,
        names: impl IntoIterator<Item = impl Into<String>>,
        values: Axis,
    ) -> Self {
        let rows = Some(names.into_iter().map(Into::into).collect());
        Self { rows, ..Self::new(title, Axis::linear(""), values) }
    }

    /// A heat map. `sides` are the label and the names of its columns, and then of its rows.
    pub(crate) fn heat_map(sides: [(&str, &[&str]); 2], values: Axis, tiles: Vec<Tile>) -> Self {
        let names = sides.map(|(_, names)| names.iter().map(|&name| name.to_owned()).collect());
        let [x, y] = sides.map(|(label, _)| Axis::linear(label));
        Self { heat: Some(Heat { names, values, tiles }), ..Self::new("", x, y) }
    }

    /// Replaces the title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the text under the plot. It wraps, `\n` starts a new line, and the image grows to fit.
    pub fn caption(mut self, text: impl Into<String>) -> Self {
        self.caption = text.into();
        self
    }

    /// Adds a series, drawn over those before it.
    ///
    /// Where series coincide, their markers take turns. If one cannot be left out, as when it
    /// has a [`Mark`], they stand slightly apart instead.
    pub fn series(mut self, mut series: Series) -> Self {
        series.style.get_or_insert(self.series.len());
        self.series.push(series);
        self
    }

    /// Each point that is drawn: its series, its x or the name of its row, and its y.
    pub(crate) fn data(&self) -> impl Iterator<Item = (&str, Result<f64, &str>, Estimate)> {
        self.series.iter().flat_map(move |series| {
            series.runs().flatten().filter_map(move |point| {
                let x = match &self.rows {
                    Some(names) => Err(names[dots::row(point, names.len())?].as_str()),
                    None => Ok(point.x),
                };
                let (low, high) = point.interval.unwrap_or((f64::NAN, f64::NAN));
                let is_lower_bound = point.mark == Some(Mark::LowerBound);
                Some((&*series.label, x, Estimate { value: point.y, low, high, is_lower_bound }))
            })
        })
    }

    /// The chart as an SVG file. It has no prolog and no ids, so an HTML page can inline many.
    pub fn svg(&self) -> Result<String> {
        svg::document(self)
    }

    /// The chart as a 300 dpi PNG, at least 2,160 pixels wide.
    ///
    /// Its only font is DejaVu Sans. Characters that this lacks, such as Chinese, show as boxes.
    pub fn png(&self) -> Result<Vec<u8>> {
        raster::png(&self.svg()?)
    }

    /// Writes the chart to `stem` with `.svg` added, and with `.png` added.
    pub fn save(&self, stem: impl AsRef<Path>) -> Result<()> {
        let svg = self.svg()?;
        for (suffix, bytes) in [(".svg", svg.as_bytes()), (".png", &raster::png(&svg)?)] {
            let mut path = stem.as_ref().as_os_str().to_owned();
            path.push(suffix);
            files::replace(path.as_ref(), bytes)?;
        }
        Ok(())
    }
}

/// The label and kind of an axis. Its range comes from the data.
#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Linear,
    Integer,
    Log,
    Share,
}

impl Axis {
    /// An evenly spaced axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear }
    }

    /// An evenly spaced axis with ticks only at whole numbers.
    pub fn integer(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Integer }
    }

    /// A logarithmic axis. Zero and below get a row of their own, beyond a break in the axis.
    pub fn log(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Log }
    }

    /// An axis that shows 0 to 1 as 0% to 100%, and grows for values outside them.
    pub fn share(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Share }
    }
}

/// Points joined by a line.
#[derive(Clone, Debug)]
#[must_use]
pub struct Series {
    label: String,
    /// In order of x, which is finite.
    points: Vec<Point>,
    style: Option<usize>,
}

impl Series {
    /// A series of points in any order. An empty label keeps it out of the legend.
    pub fn new(label: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        let mut points: Vec<_> = points.into_iter().filter(|point| point.x.is_finite()).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        Self { label: label.into(), points, style: None }
    }

    /// The estimates of a curve, each with its interval.
    pub fn of(label: impl Into<String>, curve: &Curve) -> Self {
        Self::new(label, curve.points().iter().map(|&(x, y)| Point::estimate(x, y)))
    }

    /// For a dot plot: an estimate for each row in turn.
    pub fn in_rows(label: impl Into<String>, values: impl IntoIterator<Item = Estimate>) -> Self {
        Self::new(label, (0u32..).zip(values).map(|(row, y)| Point::estimate(row.into(), y)))
    }

    /// Chooses the colour, marker and dash, so that one thing looks the same on every chart.
    ///
    /// The default is the position of the series in its chart, from 0. Any 30 consecutive styles
    /// differ even in greyscale.
    pub fn style(mut self, index: usize) -> Self {
        self.style = Some(index);
        self
    }

    fn look(&self) -> Style {
        Style::new(self.style.unwrap_or_default())
    }

    /// The stretches of points between gaps.
    fn runs(&self) -> impl Iterator<Item = &[Point]> {
        self.points.split(|point| !point.y.is_finite()).filter(|run| !run.is_empty())
    }

    /// Whether there are too few points to read as a curve.
    fn is_sparse(&self) -> bool {
        self.runs().flatten().count() <= 3
    }
}

/// One value of a series.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Point {
    x: f64,
    y: f64,
    interval: Option<(f64, f64)>,
    mark: Option<Mark>,
}

impl Point {
    /// A point. If `y` is NaN or infinite it is a gap in the line; if `x` is, it is left out.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, interval: None, mark: None }
    }

    /// A point with the interval of `y`, which is marked if it is a lower bound.
    pub fn estimate(x: f64, y: Estimate) -> Self {
        let point = Self::new(x, y.value).interval(y.low, y.high);
        if y.is_lower_bound { point.mark(Mark::LowerBound) } else { point }
    }

    /// Sets the interval around y: a band between neighbours, or an error bar where the series has
    /// at most three points or no neighbour has an interval.
    ///
    /// `high` may be infinity, and `low` zero or minus infinity. Such ends never set the range of
    /// the axis: the band runs as far as the plot does. A NaN at either end means no interval.
    pub fn interval(mut self, low: f64, high: f64) -> Self {
        self.interval = (!low.is_nan() && !high.is_nan()).then(|| (low.min(high), low.max(high)));
        self
    }

    /// Qualifies y. The legend explains the mark, and a marked point always keeps its marker.
    pub fn mark(mut self, mark: Mark) -> Self {
        self.mark = Some(mark);
        self
    }
}

/// A warning about the y of a [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// Some runs here exhausted their budget, but y is no mere bound: a hollow marker.
    Censored,
    /// y is only a lower bound: an arrow that rises from it.
    LowerBound,
    /// y leaves out the cases for which it is undefined: a hollow marker.
    Partial,
}
