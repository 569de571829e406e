//! Sums that are typed in place of a number, such as `1200*2` or `*1.1`.

#![allow(missing_docs)]

use super::DecimalMark;
use super::cell::without_noise;
use crate::delimited::Convention;
use crate::{Number, Value, ValueError};

const SIGNS: [char; 6] = ['+', '-', '*', '/', '(', ')'];
const DEEPEST: usize = 32;
/// Past this, a float no longer has every whole number.
const LARGEST_EXACT: f64 = 1e15;

/// What a person has typed for a number that was `old`: a number as a table has it, or a sum.
pub fn typed_number(text: &str, old: &Number) -> Result<Value, ValueError> {
    let numbers = Convention::Likely(DecimalMark::Point);
    let text = text.trim();
    if text.contains(['\n', '\r', '\t']) {
        return Err(ValueError::new("these are several values; paste them into the table"));
    }
    match as_sum(text, Some(old)) {
        Some(sum) => evaluate(&sum, numbers).map(as_value),
        None => numbers.read(text).map_err(unclear)?.ok_or_else(|| no_number(text)),
    }
}

pub(super) fn unclear(doubt: String) -> ValueError {
    ValueError::new(format!("{doubt}; write it without a mark between the thousands"))
}

fn no_number(text: &str) -> ValueError {
    ValueError::new(format!("`{}` is no number, and no sum such as `2*8` or `*1.1`", text.trim()))
}

pub(super) fn is_relative(text: &str) -> bool {
    ["*", "/", "+=", "-="].iter().any(|sign| text.trim_start().starts_with(sign))
}

/// The text as a sum that needs no old value, or `None` if it is no sum.
pub(super) fn as_sum(text: &str, old: Option<&Number>) -> Option<String> {
    let text = text.trim();
    if let Some(old) = old.filter(|_| is_relative(text)) {
        let (sign, operand) = text.split_at(1);
        // In exponent form no convention can take the point for a mark between thousands.
        let old = format!("{:.17e}", old.to_string().parse().unwrap_or(f64::NAN));
        return Some(match operand.strip_prefix('=') {
            Some(operand) => format!("({old}){sign}({operand})"),
            None => format!("({old}){sign}{operand}"),
        });
    }
    let is_sum = text.starts_with('=') || tokens(text.trim_start_matches(['-', '+'])).len() > 1;
    (is_sum && !text.starts_with('{')).then(|| text.trim_start_matches('=').to_owned())
}

pub(super) fn as_value(result: f64) -> Value {
    if result.fract() == 0.0 && result.abs() < LARGEST_EXACT {
        (result as i64).into()
    } else {
        result.into()
    }
}

pub(super) fn evaluate(sum: &str, numbers: Convention) -> Result<f64, ValueError> {
    let tokens = tokens(sum);
    let mut calculator = Calculator { sum, rest: &tokens, numbers };
    let result = calculator.terms(0)?;
    if !calculator.rest.is_empty() {
        return Err(no_number(sum));
    }
    if !result.is_finite() {
        return Err(ValueError::new("this sum divides by zero, or its result is too large"));
    }
    Ok(without_noise(result))
}

/// The signs, and the text between them.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut start = 0;
    for (offset, sign) in text.match_indices(SIGNS) {
        let before = &text[start..offset];
        let is_of_exponent = ["+", "-"].contains(&sign)
            && before.strip_suffix(['e', 'E']).is_some_and(|rest| rest.ends_with(char::is_numeric));
        if !is_of_exponent {
            tokens.extend([before.trim(), sign]);
            start = offset + sign.len();
        }
    }
    tokens.push(text[start..].trim());
    tokens.retain(|token| !token.is_empty());
    tokens
}

struct Calculator<'a> {
    sum: &'a str,
    rest: &'a [&'a str],
    numbers: Convention,
}

impl<'a> Calculator<'a> {
    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        let (next, rest) = self.rest.split_first().filter(|(next, _)| wanted.contains(next))?;
        self.rest = rest;
        Some(next)
    }

    fn terms(&mut self, depth: usize) -> Result<f64, ValueError> {
        let mut total = self.factors(depth)?;
        while let Some(sign) = self.take(&["+", "-"]) {
            let term = self.factors(depth)?;
            total = if sign == "+" { total + term } else { total - term };
        }
        Ok(total)
    }

    fn factors(&mut self, depth: usize) -> Result<f64, ValueError> {
        let mut product = self.operand(depth)?;
        while let Some(sign) = self.take(&["*", "/"]) {
            let factor = self.operand(depth)?;
            product = if sign == "*" { product * factor } else { product / factor };
        }
        Ok(product)
    }

    fn operand(&mut self, depth: usize) -> Result<f64, ValueError> {
        if depth > DEEPEST {
            return Err(ValueError::new(format!("a sum nests at most {DEEPEST} levels deep")));
        }
        let next = self.rest.split_off_first().ok_or_else(|| no_number(self.sum))?;
        match *next {
            "-" => Ok(-self.operand(depth + 1)?),
            "+" => self.operand(depth + 1),
            "(" => {
                let inner = self.terms(depth + 1)?;
                self.take(&[")"]).map(|_| inner).ok_or_else(|| no_number(self.sum))
            }
            text => {
                let number = self.numbers.read(text).map_err(unclear)?;
                number.and_then(|number| number.as_f64()).ok_or_else(|| no_number(text))
            }
        }
    }
}

/// The nearest whole number to the result of a sum.
pub(super) fn rounded(result: f64) -> Result<Value, ValueError> {
    if result.abs() >= LARGEST_EXACT {
        return Err(ValueError::new("a sum with numbers this large is not exact; type its result"));
    }
    Ok((result.round() as i64).into())
}
