//! SVG to PNG, with the embedded font and no other.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::layout::WIDTH;
use super::text;
use crate::{Error, Result};

/// PNG pixels to an SVG pixel. At 300 dpi a chart then spans a two-column page.
const ZOOM: f32 = 3.0;

/// A `pHYs` chunk that says 300 dpi: length, name, 11,811 pixels a metre each way, and checksum.
const RESOLUTION: &[u8] = b"\0\0\0\x09pHYs\0\0\x2E\x23\0\0\x2E\x23\x01\x78\xA5\x3F\x76";
/// The signature and the header chunk, which must come first.
const HEADER_LENGTH: usize = 33;

/// Answers every request with the embedded face, so there is no font database to build.
struct Embedded;

impl FontResolver for Embedded {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(text::face(), 0))
    }
}

pub(super) fn parse(svg: &str) -> Result<Tree, usvg::Error> {
    Tree::from_str(svg, &Options::default(), &Resolvers { font: &Embedded, ..Resolvers::default() })
}

/// Whether a file starts as those of [`png`] do: at least as wide, and with the same resolution.
pub(crate) fn is_chart(file: &[u8]) -> bool {
    let width = file.get(16..20).and_then(|bytes| bytes.try_into().ok()).map(u32::from_be_bytes);
    width >= Some((WIDTH as f32 * ZOOM) as u32)
        && file.get(HEADER_LENGTH..).is_some_and(|chunks| chunks.starts_with(RESOLUTION))
}

pub(crate) fn png(svg: &str) -> Result<Vec<u8>> {
    let failure = |cause: String| Error::failure(format!("cannot draw the chart as PNG: {cause}"));
    let tree = parse(svg).map_err(|cause| failure(cause.to_string()))?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|n| (n * ZOOM) as u32);
    let mut pixmap = Pixmap::new(width, height)
        .ok_or_else(|| failure(format!("{width}×{height} pixels is too large")))?;
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(ZOOM, ZOOM), &mut pixmap.as_mut());
    let mut png = pixmap.encode_png().map_err(|cause| failure(cause.to_string()))?;
    png.splice(HEADER_LENGTH..HEADER_LENGTH, RESOLUTION.iter().copied());
    Ok(png)
}
