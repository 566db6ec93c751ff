//! The permanent of a small matrix, and those of its minors.
//!
//! The permanent is the total weight of the ways to choose one entry in each row and each column.
//! An entry, times the permanent of its minor, over the whole permanent, is that entry's chance.

use super::Lanes;

/// The work doubles with each order.
pub(super) const MAX_ORDER: usize = 9;
const SUBSETS: usize = 1 << MAX_ORDER;
/// Stands in for a permanent of 0.
const TINY: Lanes = Lanes::all(1e-30);

/// Scratch space. By set of columns: the weight of matching them to the first rows, and that of
/// matching the other columns to the other rows.
pub(super) struct Permanents(Box<[[Lanes; SUBSETS]; 2]>);

impl Permanents {
    pub(super) fn new() -> Self {
        Self(vec![[Lanes::ZERO; SUBSETS]; 2].try_into().expect("there are two tables"))
    }

    /// Returns the permanent, and sets `minors` to each minor's permanent divided by it. Both
    /// matrices are listed row by row.
    #[inline(always)]
    pub(super) fn of(&mut self, order: usize, matrix: &[Lanes], minors: &mut [Lanes]) -> Lanes {
        match order {
            1 => scaled::<1>(matrix, minors, [[Lanes::ONE]]),
            2 => scaled(matrix, minors, [[matrix[3], matrix[2]], [matrix[1], matrix[0]]]),
            3 => scaled(matrix, minors, minors_of_three(&matrix[..9])),
            4 => scaled(matrix, minors, minors_of_four(&matrix[..16])),
            _ => self.by_subsets(order, matrix, minors),
        }
    }

    #[inline(always)]
    fn by_subsets(&mut self, order: usize, matrix: &[Lanes], minors: &mut [Lanes]) -> Lanes {
        let ([first, rest], all) = (&mut *self.0, (1usize << order) - 1);
        first[0] = Lanes::ONE;
        for set in 1..=all {
            let row = &matrix[(set.count_ones() as usize - 1) * order..][..order];
            let (mut sum, mut columns) = (Lanes::ZERO, set);
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                sum += first[(set ^ 1 << column) % SUBSETS] * row[column];
                columns &= columns - 1;
            }
            first[set % SUBSETS] = sum;
        }
        let permanent = first[all].at_least(TINY);
        rest[all] = Lanes::ONE / permanent;
        minors[..order * order].fill(Lanes::ZERO);
        for set in (0..all).rev() {
            let start = set.count_ones() as usize * order;
            let (row, minors) = (&matrix[start..][..order], &mut minors[start..][..order]);
            let (before, mut sum, mut columns) = (first[set % SUBSETS], Lanes::ZERO, all ^ set);
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                let after = rest[(set | 1 << column) % SUBSETS];
                sum += after * row[column];
                minors[column] += before * after;
                columns &= columns - 1;
            }
            rest[set % SUBSETS] = sum;
        }
        permanent
    }
}

/// [`Permanents::of`], given the permanents of the minors.
#[inline(always)]
fn scaled<const N: usize>(matrix: &[Lanes], minors: &mut [Lanes], raw: [[Lanes; N]; N]) -> Lanes {
    let mut permanent = matrix[0] * raw[0][0];
    for column in 1..N {
        permanent += matrix[column] * raw[0][column];
    }
    let permanent = permanent.at_least(TINY);
    let inverse = Lanes::ONE / permanent;
    for (minor, &raw) in minors[..N * N].iter_mut().zip(raw.as_flattened()) {
        *minor = raw * inverse;
    }
    permanent
}

/// The permanent of two rows and two columns of a matrix of order `N`.
#[inline(always)]
fn pair<const N: usize>(matrix: &[Lanes], [a, b]: [usize; 2], [x, y]: [usize; 2]) -> Lanes {
    matrix[a * N + x] * matrix[b * N + y] + matrix[a * N + y] * matrix[b * N + x]
}

#[inline(always)]
fn minors_of_three(matrix: &[Lanes]) -> [[Lanes; 3]; 3] {
    #[inline(always)]
    fn row(matrix: &[Lanes], others: [usize; 2]) -> [Lanes; 3] {
        let m = matrix;
        [pair::<3>(m, others, [1, 2]), pair::<3>(m, others, [0, 2]), pair::<3>(m, others, [0, 1])]
    }
    [row(matrix, [1, 2]), row(matrix, [0, 2]), row(matrix, [0, 1])]
}

#[inline(always)]
fn minors_of_four(matrix: &[Lanes]) -> [[Lanes; 4]; 4] {
    /// The permanent of three columns, expanded along the row `along`.
    #[inline(always)]
    fn triple(matrix: &[Lanes], along: usize, others: [usize; 2], [x, y, z]: [usize; 3]) -> Lanes {
        matrix[4 * along + x] * pair::<4>(matrix, others, [y, z])
            + matrix[4 * along + y] * pair::<4>(matrix, others, [x, z])
            + matrix[4 * along + z] * pair::<4>(matrix, others, [x, y])
    }
    #[inline(always)]
    fn row(matrix: &[Lanes], along: usize, others: [usize; 2]) -> [Lanes; 4] {
        [
            triple(matrix, along, others, [1, 2, 3]),
            triple(matrix, along, others, [0, 2, 3]),
            triple(matrix, along, others, [0, 1, 3]),
            triple(matrix, along, others, [0, 1, 2]),
        ]
    }
    [row(matrix, 1, [2, 3]), row(matrix, 0, [2, 3]), row(matrix, 3, [0, 1]), row(matrix, 2, [0, 1])]
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::Rng;

    #[test]
    fn every_order_agrees_with_the_sum_over_permutations() {
        let (mut rng, mut permanents) = (Rng::new(1), Permanents::new());
        for order in 1..=7 {
            let random = |_| Lanes(std::array::from_fn(|_| rng.unit() as f32));
            let matrix = Vec::from_iter((0..order * order).map(random));
            let (mut total, mut through) = (0.0, vec![0.0; order * order]);
            for columns in (0..order).permutations(order) {
                let entries = columns.iter().enumerate().map(|(row, column)| row * order + column);
                let weight: f64 = entries.clone().map(|at| f64::from(matrix[at].0[5])).product();
                total += weight;
                entries.for_each(|at| through[at] += weight);
            }
            let mut minors = vec![Lanes::ONE; order * order];
            let permanent = permanents.of(order, &matrix, &mut minors).0[5];
            assert!((f64::from(permanent) / total - 1.0).abs() < 1e-5, "order {order}");
            for ((&entry, minor), through) in matrix.iter().zip(minors).zip(through) {
                assert!((f64::from((entry * minor).0[5]) - through / total).abs() < 1e-5);
            }
        }
    }
}
