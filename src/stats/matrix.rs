//! The transition matrix of a small Markov chain, and what follows from it exactly.

/// Squaring a matrix this often raises it to a power past every time that rounding can resolve.
const SQUARINGS: i32 = 50;

/// By state, the chance of each next state.
#[derive(Clone)]
pub(crate) struct Matrix(pub(crate) Vec<Vec<f64>>);

impl Matrix {
    fn with(&self, entry: impl Fn(usize, usize) -> f64) -> Self {
        let states = 0..self.0.len();
        Self(states.clone().map(|a| states.clone().map(|b| entry(a, b)).collect()).collect())
    }

    fn squared(&self) -> Self {
        self.with(|a, b| self.0[a].iter().zip(&self.0).map(|(first, row)| first * row[b]).sum())
    }

    /// The limit of the chain that stays put half the time, which has the same stationary laws.
    fn limit(&self) -> Self {
        let lazy = self.with(|a, b| (self.0[a][b] + f64::from(a == b)) / 2.0);
        (0..SQUARINGS).fold(lazy, |power, _| {
            let square = power.squared();
            // Rounding in a row's total would be squared too.
            square.with(|a, b| square.0[a][b] / square.0[a].iter().sum::<f64>())
        })
    }

    /// The number of sets of states that communicate and cannot be left.
    pub(crate) fn closed_classes(&self) -> usize {
        let steps = self.with(|a, b| f64::from(a == b || self.0[a][b] > 0.0));
        let reach = (0..=self.0.len().ilog2()).fold(steps, |reach, _| {
            let square = reach.squared();
            square.with(|a, b| square.0[a][b].min(1.0))
        });
        let leads = |a: usize, b: usize| reach.0[a][b] > 0.0;
        let heads_one =
            |&a: &usize| (0..self.0.len()).all(|b| !leads(a, b) || (leads(b, a) && a <= b));
        (0..self.0.len()).filter(heads_one).count()
    }

    /// The stationary law, if there is only one.
    pub(crate) fn stationary(&self) -> Option<Vec<f64>> {
        (self.closed_classes() == 1).then(|| self.limit().0.swap_remove(0))
    }

    /// 1 less the second largest modulus of an eigenvalue, by Gelfand's formula.
    pub(crate) fn gap(&self) -> f64 {
        let Some(law) = self.stationary() else { return 0.0 };
        let (mut power, mut log_radius) = (self.with(|a, b| self.0[a][b] - law[b]), 0.0);
        for squarings in 0..SQUARINGS {
            let norm = power.0.iter().flatten().fold(0.0, |most: f64, each| most.max(each.abs()));
            if norm < 1e-12 {
                return 1.0;
            }
            log_radius += libm::log(norm) / 2f64.powi(squarings);
            power = power.with(|a, b| power.0[a][b] / norm).squared();
        }
        (1.0 - libm::exp(log_radius)).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matrix<const N: usize>(rows: [[f64; N]; N]) -> Matrix {
        Matrix(rows.map(Vec::from).into())
    }

    #[test]
    fn two_states_have_their_textbook_law_and_gap() {
        let chain = matrix([[0.9, 0.1], [0.3, 0.7]]);
        assert!((chain.stationary().unwrap()[0] - 0.75).abs() < 1e-12);
        assert!((chain.gap() - 0.4).abs() < 1e-9);
        assert_eq!(matrix([[0.5, 0.5], [0.5, 0.5]]).gap(), 1.0);
    }

    #[test]
    fn a_cycle_has_one_law_and_no_gap_and_a_lazy_one_has_complex_eigenvalues() {
        let cycle = matrix([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
        assert!((cycle.stationary().unwrap()[1] - 1.0 / 3.0).abs() < 1e-12 && cycle.gap() < 1e-9);
        let lazy = matrix([[0.5, 0.5, 0.0], [0.0, 0.5, 0.5], [0.5, 0.0, 0.5]]);
        assert!((lazy.gap() - 0.5).abs() < 1e-9);
    }

    #[test]
    fn a_passing_state_is_no_class() {
        let traps = matrix([[0.2, 0.4, 0.4], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
        assert_eq!((traps.closed_classes(), traps.stationary(), traps.gap()), (2, None, 0.0));
        assert_eq!(matrix([[0.5, 0.5], [0.0, 1.0]]).stationary(), Some(vec![0.0, 1.0]));
    }
}
