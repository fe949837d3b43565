//! Exponentials and powers to eleven digits, with no branch and no table, so that a loop over them can be vectorised.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: u64 = f64::MAX_EXP as u64 - 1;
/// A number of this size has no fraction, and a whole number that is added to it stands in its lowest bits.
const WHOLE: f64 = (3_u64 << (FRACTION_BITS - 1)) as f64;

/// Of a positive, normal number.
#[inline(always)]
fn ln(value: f64) -> f64 {
    // It is a power of 2 times a number from √½ to √2.
    let bits = value.to_bits().wrapping_add(const { 1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits() });
    let twos = f64::from_bits(bits >> FRACTION_BITS | WHOLE.to_bits()) - (WHOLE + BIAS as f64);
    let rest = f64::from_bits((bits & const { (1 << FRACTION_BITS) - 1 }).wrapping_add(FRAC_1_SQRT_2.to_bits()));
    let s = (rest - 1.0) / (rest + 1.0);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let high = (2.0 / 9.0 + s2 * (2.0 / 11.0)) + s4 * (2.0 / 13.0);
    twos * LN_2 + s * ((2.0 + s2 * (2.0 / 3.0)) + s4 * (2.0 / 5.0 + s2 * (2.0 / 7.0)) + (s4 * s4) * high)
}

/// It stops changing beyond ±700.
#[inline(always)]
pub fn exp(value: f64) -> f64 {
    let value = value.clamp(-700.0, 700.0);
    let twos = value * LOG2_E + WHOLE;
    let r = value - (twos - WHOLE) * LN_2;
    let (r2, r4) = (r * r, (r * r) * (r * r));
    let low = (1.0 + r) + r2 * (1.0 / 2.0 + r * (1.0 / 6.0));
    let middle = (1.0 / 24.0 + r * (1.0 / 120.0)) + r2 * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let high = (1.0 / 40_320.0 + r * (1.0 / 362_880.0)) + r2 * (1.0 / 3_628_800.0);
    (low + r4 * (middle + r4 * high)) * f64::from_bits(twos.to_bits().wrapping_add(BIAS) << FRACTION_BITS)
}

/// A positive number to a power. Any other gives a finite number that means nothing.
#[inline(always)]
pub fn raised(base: f64, exponent: f64) -> f64 {
    exp(exponent * ln(base))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_have_eleven_digits() {
        for (step, exponent) in (-2000..2000).zip([0.0, 0.13, 0.5, 1.0, 1.1, 2.0].into_iter().cycle()) {
            let base = libm::exp(f64::from(step) / 77.0);
            assert!((exp(f64::from(step) / 77.0) / base - 1.0).abs() < 1e-11);
            assert!((raised(base, exponent) / libm::pow(base, exponent) - 1.0).abs() < 1e-11);
        }
        assert_eq!([exp(0.0), raised(1.0, 0.7)], [1.0; 2]);
        assert!(raised(0.0, 1.1).is_finite() && raised(-1.0, 1.1).is_finite());
    }
}
