//! The curves that there is room for, in a chart or a terminal, when a study has very many.

use std::collections::HashMap;

use crate::analysis::curve::Curve;
use crate::analysis::numbers::whole;
use crate::analysis::{Row, Summary};
use crate::setting::base_name;

/// A solver with more settings than this is shown at only its [`BEST_SETTINGS`].
const MOST_SETTINGS: usize = 8;
const BEST_SETTINGS: usize = 4;
/// The most curves on a chart. So many can be told apart, even in greyscale.
pub(super) const MOST_CURVES: usize = 30;

/// Some of a summary's curves, in their order.
pub(super) struct Selection<'a> {
    pub(super) curves: Vec<Curve<'a>>,
    /// Says which are left out, after a space; empty if none is.
    pub(super) note: String,
}

/// Lower is better: the share of runs that did not finish, and then the mean logarithm of the medians.
fn cost(curve: &Curve<'_>) -> (f64, f64) {
    let mean = |of: fn(&Row) -> f64| {
        curve.rows.iter().map(|row| of(row)).sum::<f64>() / curve.rows.len() as f64
    };
    (mean(|row| 1.0 - row.success_rate.value), mean(|row| row.median_steps.value.max(1.0).ln()))
}

/// How many of a solver's settings are shown, if it has so many.
pub(super) fn room(settings: usize) -> usize {
    if settings > MOST_SETTINGS { BEST_SETTINGS } else { settings }
}

/// The note for a chart that has room for only the first [`MOST_CURVES`] of `count`.
pub(super) fn overflow(count: usize, file: &str) -> String {
    match count {
        ..=MOST_CURVES => String::new(),
        _ => format!(
            " The first {MOST_CURVES} of {} curves are shown; {file} has all.",
            whole(count as f64)
        ),
    }
}

impl Summary {
    pub(super) fn selected_curves(&self) -> Selection<'_> {
        let all = self.curves();
        let mut settings: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
        for (index, curve) in all.iter().enumerate() {
            settings.entry((base_name(curve.solver), &curve.family)).or_default().push(index);
        }
        let (costs, mut is_shown) = (Vec::from_iter(all.iter().map(cost)), vec![true; all.len()]);
        for mut grid in settings.into_values() {
            grid.sort_by(|&a, &b| {
                costs[a].0.total_cmp(&costs[b].0).then(costs[a].1.total_cmp(&costs[b].1))
            });
            grid[room(grid.len())..].iter().for_each(|&index| is_shown[index] = false);
        }
        let mut note = String::new();
        if is_shown.contains(&false) {
            note = format!(
                " A solver with over {MOST_SETTINGS} settings is shown at the {BEST_SETTINGS} that \
                 took the fewest steps, which flatters them; summary.csv has all."
            );
        }
        let mut curves =
            Vec::from_iter(all.into_iter().zip(is_shown).filter_map(|(c, is)| is.then_some(c)));
        note += &overflow(curves.len(), "summary.csv");
        curves.truncate(MOST_CURVES);
        Selection { curves, note }
    }
}
