//! Eight numbers that are worked on alike.
//!
//! This is plain code, which the compiler turns into vector instructions. It uses only operations
//! that IEEE 754 defines to the last bit, so every processor gives the same result.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

pub(crate) const LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub(crate) struct Lanes(pub(crate) [f32; LANES]);

impl Lanes {
    pub(crate) const ZERO: Self = Self::all(0.0);
    pub(crate) const ONE: Self = Self::all(1.0);

    #[inline(always)]
    pub(crate) const fn all(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(crate) fn sum(terms: &[Self]) -> Self {
        let mut sum = Self::ZERO;
        for &term in terms {
            sum += term;
        }
        sum
    }

    #[inline(always)]
    pub(crate) fn at_least(self, floor: Self) -> Self {
        self.zip(floor, |value, floor| if value > floor { value } else { floor })
    }

    #[inline(always)]
    pub(crate) fn at_most(self, ceiling: Self) -> Self {
        self.zip(ceiling, |value, ceiling| if value < ceiling { value } else { ceiling })
    }

    /// Itself where `test` is positive, and 0 elsewhere.
    #[inline(always)]
    pub(crate) fn only_where(self, test: Self) -> Self {
        self.zip(test, |value, test| if test > 0.0 { value } else { 0.0 })
    }

    /// 1 where it is above `limit`, and 0 elsewhere.
    #[inline(always)]
    pub(crate) fn above(self, limit: f32) -> Self {
        Self::ONE.only_where(self - Self::all(limit))
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// A product of positive numbers, whose powers of 2 are kept apart so that it cannot overflow.
pub(super) struct Product {
    fractions: Lanes,
    exponents: [i32; LANES],
}

impl Product {
    pub(super) const ONE: Self = Self { fractions: Lanes::ONE, exponents: [0; LANES] };

    #[inline(always)]
    pub(super) fn times(&mut self, factor: Lanes) {
        let product = self.fractions * factor;
        for lane in 0..LANES {
            let bits = product.0[lane].to_bits();
            self.exponents[lane] += (bits >> 23 & 0xff) as i32 - 127;
            self.fractions.0[lane] = f32::from_bits(bits & 0x7f_ffff | 127 << 23);
        }
    }

    pub(super) fn ln(&self) -> Lanes {
        let powers = Lanes(self.exponents.map(|exponent| exponent as f32));
        powers * Lanes::all(std::f32::consts::LN_2) + Lanes(self.fractions.0.map(libm::logf))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_goes_far_past_the_range_of_its_factors() {
        let (factors, mut product) = ([1e-9, 0.3, 1.0, 1.5, 2.0, 7.0, 1e4, 1e20], Product::ONE);
        (0..1000).for_each(|_| product.times(Lanes(factors)));
        for (log, factor) in product.ln().0.into_iter().zip(factors) {
            assert!((log - 1000.0 * factor.ln()).abs() <= 1e-5 * log.abs(), "{factor}: {log}");
        }
    }
}
