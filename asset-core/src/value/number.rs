//! Numbers that stay exact, whatever their size.

use std::cmp::Ordering;
use std::fmt;

/// An integer, a float, or a decimal too long for either.
///
/// Equality is by value: `1` equals `1.0` and NaN equals NaN, while `-0.0` differs from `0.0`.
#[derive(Clone)]
pub struct Number(pub(super) Repr);

#[derive(Clone)]
pub(super) enum Repr {
    Negative(i64),
    Natural(u64),
    Float(f64),
    /// Valid JSON number text that the other forms would round.
    Long(Box<str>),
}

/// Every decimal of this many digits survives a trip through `f64`.
const SAFE_DIGITS: usize = 15;

impl Number {
    /// Reads the text of a JSON number.
    pub(crate) fn parse(text: &str) -> Option<Number> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        if let Ok(natural) = text.parse() {
            return Some(Number(Repr::Natural(natural)));
        }
        if let Ok(negative @ ..0) = text.parse() {
            return Some(Number(Repr::Negative(negative)));
        }
        let float: f64 = text.parse().ok()?;
        let is_long_integer = float != 0.0 && unsigned.bytes().all(|byte| byte.is_ascii_digit());
        let is_exact = (text.len() <= SAFE_DIGITS && float.is_normal())
            || (float.is_finite()
                && Decimal::of(text) == Decimal::of(zmij::Buffer::new().format(float)));
        let fits = is_exact && !is_long_integer;
        Some(Number(if fits { Repr::Float(float) } else { Repr::Long(text.into()) }))
    }

    /// The number as a signed integer, if it is whole and fits.
    pub fn as_i128(&self) -> Option<i128> {
        match self.whole()? {
            (true, magnitude) => 0i128.checked_sub_unsigned(magnitude),
            (false, magnitude) => magnitude.try_into().ok(),
        }
    }

    /// The number as an unsigned integer, if it is whole and fits.
    pub fn as_u128(&self) -> Option<u128> {
        self.whole().filter(|&(negative, size)| !negative || size == 0).map(|(_, size)| size)
    }

    /// The nearest `f64`.
    pub fn as_f64(&self) -> f64 {
        match &self.0 {
            Repr::Negative(integer) => *integer as f64,
            Repr::Natural(integer) => *integer as f64,
            Repr::Float(float) => *float,
            Repr::Long(text) => text.parse().unwrap_or(f64::NAN),
        }
    }

    /// False for NaN and the infinities, which JSON has no words for.
    pub fn is_finite(&self) -> bool {
        !matches!(self.0, Repr::Float(float) if !float.is_finite())
    }

    /// The sign and magnitude of a whole number.
    fn whole(&self) -> Option<(bool, u128)> {
        match self.0 {
            Repr::Negative(integer) => Some((true, integer.unsigned_abs().into())),
            Repr::Natural(integer) => Some((false, integer.into())),
            _ if !self.is_finite() => None,
            _ => Decimal::of(&self.to_string()).whole(),
        }
    }

    /// Orders by value, exactly for integers. `None` if either is NaN.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match self.as_f64().partial_cmp(&other.as_f64())? {
            Ordering::Equal => Some(match (self.whole(), other.whole()) {
                (Some((true, left)), Some((_, right))) => right.cmp(&left),
                (Some((_, left)), Some((_, right))) => left.cmp(&right),
                _ => Ordering::Equal,
            }),
            unequal => Some(unequal),
        }
    }
}

/// `digits × 10^exponent`, without zeros at either end of `digits`.
#[derive(PartialEq)]
struct Decimal {
    negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    fn of(text: &str) -> Decimal {
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let overflow = if power.starts_with('-') { i64::MIN } else { i64::MAX };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole.trim_start_matches('-'), fraction].concat();
        let trimmed = all.trim_end_matches('0');
        let shift = (all.len() - trimmed.len()) as i64 - fraction.len() as i64;
        let digits = trimmed.trim_start_matches('0').to_owned();
        let exponent = power.parse().unwrap_or(overflow).saturating_add(shift);
        Decimal {
            negative: text.starts_with('-'),
            exponent: if digits.is_empty() { 0 } else { exponent },
            digits,
        }
    }

    fn whole(&self) -> Option<(bool, u128)> {
        let digits: u128 = if self.digits.is_empty() { 0 } else { self.digits.parse().ok()? };
        let scale = 10u128.checked_pow(self.exponent.try_into().ok()?)?;
        Some((self.negative, digits.checked_mul(scale)?))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        match (&self.0, &other.0) {
            (Repr::Natural(left), Repr::Natural(right)) => left == right,
            (Repr::Negative(left), Repr::Negative(right)) => left == right,
            (Repr::Float(left), Repr::Float(right)) => same_float(*left, *right),
            _ => {
                self.as_f64() == other.as_f64()
                    && self.is_finite() == other.is_finite()
                    && Decimal::of(&self.to_string()) == Decimal::of(&other.to_string())
            }
        }
    }
}

impl Eq for Number {}

/// Whether storing one in place of the other would be no edit.
pub(crate) fn same_float(left: f64, right: f64) -> bool {
    left.to_bits() == right.to_bits() || (left.is_nan() && right.is_nan())
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Negative(integer) => write!(formatter, "{integer}"),
            Repr::Natural(integer) => write!(formatter, "{integer}"),
            Repr::Float(float) if float.is_nan() => formatter.write_str("nan"),
            Repr::Float(float) => formatter.write_str(zmij::Buffer::new().format(*float)),
            Repr::Long(text) => formatter.write_str(text),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl From<f64> for Number {
    fn from(float: f64) -> Number {
        Number(Repr::Float(float))
    }
}

impl From<f32> for Number {
    /// Goes by the shortest decimal, so that `0.1f32` is saved as `0.1`.
    fn from(float: f32) -> Number {
        let shortest = zmij::Buffer::new().format(float).parse::<f64>().ok();
        // Rounding twice moves a few values, and those keep all their digits.
        Number::from(shortest.filter(|wide| *wide as f32 == float).unwrap_or(float.into()))
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Number {
            fn from(integer: $integer) -> Number {
                Number(match (u64::try_from(integer), i64::try_from(integer)) {
                    (Ok(natural), _) => Repr::Natural(natural),
                    (_, Ok(negative)) => Repr::Negative(negative),
                    _ => Repr::Long(integer.to_string().into()),
                })
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[cfg(test)]
mod tests {
    use super::Number;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn long_numbers_keep_their_digits() {
        for text in ["0.1000000000000000000001", "1e999", "1e-999", "18446744073709551616"] {
            assert_eq!(number(text).to_string(), text);
        }
    }

    #[test]
    fn whole_numbers_are_integers_however_they_are_spelt() {
        assert_eq!(number("1.0").as_i128(), Some(1));
        assert_eq!(number("-12e2").as_i128(), Some(-1200));
        assert_eq!(number("9007199254740993.0").as_u128(), Some(9_007_199_254_740_993));
        assert_eq!(number(&i128::MIN.to_string()).as_i128(), Some(i128::MIN));
        assert_eq!(number("1.5").as_i128(), None);
        assert_eq!(number("-1").as_u128(), None);
        assert_eq!(number("1e99999999999999999999").as_u128(), None);
    }

    #[test]
    fn equality_is_by_value() {
        assert_eq!(number("1"), number("1.0"));
        assert_eq!(Number::from(f64::NAN), Number::from(f32::NAN));
        assert_ne!(number("0.0"), number("-0.0"));
        assert_ne!(number("9007199254740993"), number("9007199254740992.0"));
        assert_ne!(number("1e999"), Number::from(f64::INFINITY));
    }

    #[test]
    fn an_f32_that_double_rounding_moves_comes_back() {
        let float = 7.038531e-26_f32;
        assert_eq!(number(&Number::from(float).to_string()).as_f64() as f32, float);
        assert_eq!(Number::from(0.1_f32).to_string(), "0.1");
    }
}
