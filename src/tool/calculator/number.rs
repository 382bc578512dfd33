//! Exact fractions where possible; otherwise floats that carry a bound on their own error.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

/// About 10,000 digits, above and below the line together.
pub(super) const MAX_BITS: u64 = 33_300;
pub(super) const TOO_LARGE: &str =
    "the number is too large (the limit is about 10,000 digits, or 1e308 when inexact)";
pub(super) const IMPRECISE: &str = "the result cannot be worked out with enough precision";
const BY_ZERO: &str = "division by zero";
const SHOWN_DIGITS: i32 = 12;

pub(super) type Outcome<T = Number> = Result<T, String>;

#[derive(Clone, Debug)]
pub(super) enum Number {
    Exact(BigRational),
    Near(Near),
}

/// The true number is within `error` of `value`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Near {
    pub(super) value: f64,
    pub(super) error: f64,
}

impl Near {
    /// Adds the rounding error of the operation that gave `value`.
    pub(super) fn rounded(value: f64, error: f64) -> Outcome {
        if !value.is_finite() {
            return Err(TOO_LARGE.into());
        }
        let error = error + value.abs() * 2.0 * f64::EPSILON + f64::MIN_POSITIVE;
        if error.is_finite() {
            Ok(Number::Near(Self { value, error }))
        } else {
            Err(IMPRECISE.into())
        }
    }

    /// Applies a function that only rises, or only falls, across the number's range.
    pub(super) fn through(self, function: impl Fn(f64) -> f64) -> Outcome {
        let value = function(self.value);
        let low = function(self.value - self.error);
        let high = function(self.value + self.error);
        if low.is_nan() || high.is_nan() {
            return Err(IMPRECISE.into());
        }
        Self::rounded(value, (low - value).abs().max((high - value).abs()))
    }
}

impl Number {
    pub(super) fn exact(value: impl Into<BigRational>) -> Outcome {
        let value = value.into();
        if bits(&value) > MAX_BITS {
            Err(TOO_LARGE.into())
        } else {
            Ok(Self::Exact(value))
        }
    }

    pub(super) fn of(value: i64) -> Self {
        Self::Exact(BigInt::from(value).into())
    }

    pub(super) fn near(&self) -> Outcome<Near> {
        match self {
            Self::Near(near) => Ok(*near),
            Self::Exact(exact) => {
                let value = exact
                    .to_f64()
                    .filter(|value| value.is_finite())
                    .ok_or(TOO_LARGE)?;
                let is_lossless = BigRational::from_float(value).as_ref() == Some(exact);
                Ok(Near {
                    value,
                    error: if is_lossless {
                        0.0
                    } else {
                        value.abs() * f64::EPSILON + f64::MIN_POSITIVE
                    },
                })
            }
        }
    }

    pub(super) fn whole(&self, purpose: &str) -> Outcome<BigInt> {
        match self {
            Self::Exact(exact) if exact.is_integer() => Ok(exact.to_integer()),
            _ => Err(format!("{purpose} takes whole numbers")),
        }
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Exact(exact) => Self::Exact(-exact),
            Self::Near(near) => Self::Near(Near {
                value: -near.value,
                ..*near
            }),
        }
    }

    pub(super) fn plus(&self, other: &Self) -> Outcome {
        if let (Self::Exact(a), Self::Exact(b)) = (self, other) {
            return Self::exact(a + b);
        }
        let a = self.near()?;
        let b = other.near()?;
        Near::rounded(a.value + b.value, a.error + b.error)
    }

    pub(super) fn times(&self, other: &Self) -> Outcome {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Self::exact(a * b),
            (Self::Exact(zero), _) | (_, Self::Exact(zero)) if zero.is_zero() => Ok(Self::of(0)),
            _ => {
                let a = self.near()?;
                let b = other.near()?;
                Near::rounded(
                    a.value * b.value,
                    a.error * b.value.abs() + b.error * a.value.abs() + a.error * b.error,
                )
            }
        }
    }

    pub(super) fn over(&self, other: &Self) -> Outcome {
        self.times(&match other {
            _ if other.sign()? == Ordering::Equal => return Err(BY_ZERO.into()),
            Self::Exact(exact) => Self::Exact(exact.recip()),
            Self::Near(near) => near.through(f64::recip)?,
        })
    }

    /// Refuses when the error is large enough to hide the sign.
    pub(super) fn sign(&self) -> Outcome<Ordering> {
        match self {
            Self::Exact(exact) => Ok(exact.numer().cmp(&BigInt::ZERO)),
            Self::Near(near) if near.value.abs() > near.error => Ok(near.value.total_cmp(&0.0)),
            Self::Near(_) => Err(IMPRECISE.into()),
        }
    }

    pub(super) fn compare(&self, other: &Self) -> Outcome<Ordering> {
        self.plus(&other.negated())?.sign()
    }

    /// Applies a step function such as `floor`, which must give the same across the number's range.
    pub(super) fn stepped(&self, step: fn(&BigRational) -> BigRational) -> Outcome {
        match self {
            Self::Exact(exact) => Self::exact(step(exact)),
            Self::Near(near) => match [-near.error, near.error]
                .map(|by| BigRational::from_float(near.value + by).map(|end| step(&end)))
            {
                [Some(low), Some(high)] if low == high => Self::exact(low),
                _ => Err(IMPRECISE.into()),
            },
        }
    }

    pub(super) fn power(&self, exponent: &Self) -> Outcome {
        if let (Self::Exact(base), Self::Exact(exponent)) = (self, exponent)
            && let Some(root) = exact_root(base, exponent.denom())
        {
            return whole_power(root, exponent.numer());
        }
        match (self.sign()?, exponent) {
            (Ordering::Less, Self::Exact(fraction)) if fraction.denom().is_odd() => {
                let size = self.negated().power(exponent)?;
                Ok(if fraction.numer().is_odd() {
                    size.negated()
                } else {
                    size
                })
            }
            (Ordering::Less, _) => Err("a negative number has no real root of that order".into()),
            (Ordering::Equal, _) if exponent.sign()? == Ordering::Greater => Ok(Self::of(0)),
            (Ordering::Equal, _) => Err(BY_ZERO.into()),
            (Ordering::Greater, _) => self.logarithm()?.times(exponent)?.near()?.through(f64::exp),
        }
    }

    pub(super) fn logarithm(&self) -> Outcome {
        match self {
            _ if self.sign()? != Ordering::Greater => {
                Err("a logarithm takes a positive number".into())
            }
            Self::Exact(exact) if exact.is_one() => Ok(Self::of(0)),
            // Scaling by a power of two brings any fraction into a float's range.
            Self::Exact(exact) if bits(exact) > 1000 => {
                let shift = exact.numer().bits() as i64 - exact.denom().bits() as i64;
                let scaled =
                    Self::Exact(exact / BigRational::from(BigInt::from(2)).pow(shift as i32))
                        .near()?
                        .through(f64::ln)?;
                scaled.plus(&Self::of(shift).times(&Self::of(2).logarithm()?)?)
            }
            _ => self.near()?.through(f64::ln),
        }
    }

    /// An exact number in full. An inexact one has `≈`, and only the digits that are sure.
    pub(super) fn shown(&self) -> Outcome<String> {
        match self {
            Self::Exact(exact) if exact.is_integer() => Ok(exact.to_string()),
            Self::Exact(exact) => Ok(decimal(exact).unwrap_or_else(|| {
                match exact.to_f64().filter(|value| value.is_normal()) {
                    Some(value) => format!("{exact} ≈ {}", to_digits(value, SHOWN_DIGITS)),
                    None => exact.to_string(),
                }
            })),
            Self::Near(Near { value, error }) if value.abs() <= *error && *error < 1e-12 => {
                Ok("≈ 0".into())
            }
            Self::Near(Near { value, error }) => {
                match ((value.abs() / error).log10() - 1.0).floor() as i32 {
                    ..6 => Err(IMPRECISE.into()),
                    sure => Ok(format!("≈ {}", to_digits(*value, sure.min(SHOWN_DIGITS)))),
                }
            }
        }
    }
}

pub(super) fn bits(number: &BigRational) -> u64 {
    number.numer().bits() + number.denom().bits()
}

fn exact_root(base: &BigRational, order: &BigInt) -> Option<BigRational> {
    let order = order
        .to_u32()
        .filter(|order| *order <= 1000 && (order.is_odd() || !base.is_negative()))?;
    let root =
        |part: &BigInt| Some(part.nth_root(order)).filter(|root| Pow::pow(root, order) == *part);
    Some(BigRational::new_raw(
        root(base.numer())?,
        root(base.denom())?,
    ))
}

fn whole_power(base: BigRational, exponent: &BigInt) -> Outcome {
    if base.is_zero() && exponent.is_negative() {
        return Err(BY_ZERO.into());
    }
    if base.is_zero() || base.abs().is_one() {
        return Number::exact(base.pow(if exponent.is_zero() {
            0
        } else {
            2 - i32::from(exponent.is_odd())
        }));
    }
    let exponent = exponent
        .to_i32()
        .filter(|exponent| (bits(&base) - 2) * u64::from(exponent.unsigned_abs()) <= MAX_BITS);
    Number::exact(base.pow(exponent.ok_or(TOO_LARGE)?))
}

/// The fraction as a decimal, if that ends within 40 places.
fn decimal(fraction: &BigRational) -> Option<String> {
    const PLACES: usize = 40;
    let scaled =
        Some(fraction * BigInt::from(10).pow(PLACES as u32)).filter(BigRational::is_integer)?;
    let digits = format!(
        "{:0>width$}",
        scaled.numer().magnitude(),
        width = PLACES + 1
    );
    let (whole, places) = digits.split_at(digits.len() - PLACES);
    Some(format!(
        "{}{whole}.{}",
        if fraction.is_negative() { "-" } else { "" },
        places.trim_end_matches('0')
    ))
}

fn to_digits(value: f64, digits: i32) -> String {
    let rounded: f64 = format!("{value:.*e}", digits as usize - 1)
        .parse()
        .unwrap_or(value);
    if (1e-6..10_f64.powi(digits)).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}
