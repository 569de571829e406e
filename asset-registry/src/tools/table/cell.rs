//! From a value to the text of a cell, and back.

use std::time::Duration;

use super::arithmetic::{as_value, evaluate, rounded, unclear};
use super::heading::loosely;
use super::sheet::{Cell, Kind};
use super::shield::{TRUTHS, shielded, unshielded, unshielded_name};
use crate::delimited::{Convention, DecimalMark};
use crate::inherit::{Content, Guide};
use crate::metadata::Shape;
use crate::{Number, Value, ValueError, reflect};

/// Excel shows no more of a number than this, and saves a CSV as it is shown.
const LONGEST_PLAIN_NUMBER: usize = 11;
/// A spreadsheet computes with this many digits, and what follows them is noise.
const SPREADSHEET_DIGITS: usize = 15;

type Outcome = Result<Value, ValueError>;

pub(super) fn without_noise(exact: f64) -> f64 {
    format!("{exact:.*e}", SPREADSHEET_DIGITS - 1).parse().unwrap_or(exact)
}

pub(super) fn written(value: &Value, guide: Guide<'_>, mark: DecimalMark) -> String {
    let guide = guide.bare();
    let number = |text: String| {
        let text = text.replace('.', &mark.signs().0.to_string());
        let is_safe = text.trim_start_matches('-').len() <= LONGEST_PLAIN_NUMBER && text != "-inf";
        if is_safe { text } else { format!("'{text}") }
    };
    match value {
        Value::Null => String::new(),
        Value::Bool(flag) => flag.to_string().to_uppercase(),
        Value::Number(own) => number(own.to_string()),
        Value::String(text) if text.is_empty() && guide.is_nullable => "\"\"".to_owned(),
        Value::String(text) => shielded(text),
        Value::Id(id) => shielded(id.as_str()),
        _ => match (guide.shape, reflect::from_value::<Duration>(value)) {
            (Shape::Duration, Ok(time)) => number(Number::from(time.as_secs_f64()).to_string()),
            _ => value.to_string(),
        },
    }
}

/// The value that a cell gives a place. Where its type is not known, it is taken to be like `sample`.
pub(super) fn read(cell: &Cell, guide: Guide<'_>, sample: &Value, numbers: Convention) -> Outcome {
    let guide = guide.bare();
    let text = cell.text.trim();
    let reader = Reader { cell, text, guide, numbers };
    if cell.kind == Kind::Unusable {
        return Err(ValueError::new(text));
    }
    let is_untyped =
        matches!(guide.content(&Value::Null), Content::Whole | Content::Other(Shape::Value));
    if text.eq_ignore_ascii_case("null") && (guide.is_nullable || is_untyped) {
        return Ok(Value::Null);
    } else if text.starts_with("{\"$some\"") && guide.is_nullable {
        return reader.json();
    }
    match (guide.content(&Value::Null), guide.shape, sample) {
        (_, Shape::Duration, _) => reader.duration(),
        (_, Shape::Polymorphic { .. }, _) | (Content::Enum(_), ..) if !text.starts_with('{') => {
            Ok(reader.name())
        }
        (_, Shape::Bool, _) => reader.flag(),
        (_, Shape::F32 | Shape::F64, _) => reader.number(),
        (_, shape, _) if shape.integer_limits().is_some() => reader.integer(),
        (_, Shape::Text | Shape::Path | Shape::Char | Shape::Uuid | Shape::Bytes, _) => {
            Ok(reader.words())
        }
        (_, Shape::Id | Shape::Reference { .. }, _) => Ok(reader.reference()),
        (.., Value::String(_)) if is_untyped => Ok(reader.words()),
        (.., Value::Bool(_)) if is_untyped => reader.flag(),
        (.., Value::Number(_)) if is_untyped => reader.number(),
        (.., Value::Id(_)) if is_untyped => Ok(reader.reference()),
        (.., Value::Null) if is_untyped && !text.starts_with(['[', '{']) => reader.anything(),
        _ => reader.json(),
    }
}

struct Reader<'a> {
    cell: &'a Cell,
    /// Without the space around it.
    text: &'a str,
    guide: Guide<'a>,
    numbers: Convention,
}

impl Reader<'_> {
    fn expected(&self, what: &str) -> ValueError {
        ValueError::expected(what, &self.text.into())
    }

    fn words(&self) -> Value {
        if self.text == "\"\"" { "".into() } else { unshielded(&self.cell.text).into() }
    }

    fn reference(&self) -> Value {
        let marked = self.text.parse::<Value>().ok().filter(|value| value.as_id().is_some());
        marked.unwrap_or_else(|| Value::Id(unshielded_name(&self.cell.text).into()))
    }

    /// A variant or a type, under its stored name if it is known.
    fn name(&self) -> Value {
        let typed = unshielded_name(&self.cell.text);
        let names: Vec<(&str, &str)> = match self.guide.content(&Value::Null) {
            Content::Enum(info) => info
                .variants
                .iter()
                .map(|variant| (&*variant.name, &*variant.display_name))
                .collect(),
            _ => {
                self.guide.registry.types().map(|info| (&*info.name, &*info.display_name)).collect()
            }
        };
        let is_it = |(name, label): &&(&str, &str)| {
            [name, label].iter().any(|text| loosely(text) == loosely(typed))
        };
        match names.iter().filter(is_it).collect::<Vec<_>>()[..] {
            [(name, _)] => (*name).into(),
            _ => typed.into(),
        }
    }

    fn flag(&self) -> Outcome {
        let pairs = TRUTHS.iter().chain(&[["yes", "no"], ["1", "0"]]);
        let mut places = pairs
            .filter_map(|pair| pair.iter().position(|word| self.text.eq_ignore_ascii_case(word)));
        places.next().map(|place| (place == 0).into()).ok_or_else(|| self.expected("TRUE or FALSE"))
    }

    fn number(&self) -> Outcome {
        if self.cell.kind == Kind::Sum {
            return evaluate(self.text, self.numbers).map(as_value);
        } else if self.cell.kind == Kind::Number {
            let exact: f64 = self.text.parse().map_err(|_| self.expected("a number"))?;
            return Ok(as_value(without_noise(exact)));
        }
        let unit = self.guide.field.and_then(|field| field.unit.as_deref()).unwrap_or_default();
        let text = self.text.strip_suffix(unit).unwrap_or(self.text).trim_start_matches('\'');
        if ["nan", "inf", "-inf"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(text.parse::<f64>().unwrap_or(f64::NAN).into());
        }
        let digits = text.strip_suffix('%').unwrap_or(text);
        let numbers = match self.cell.kind {
            Kind::Percentage => Convention::Certain(DecimalMark::Point),
            _ => self.numbers,
        };
        let number = numbers.read(digits).map_err(|doubt| {
            if self.cell.kind == Kind::Typed {
                return unclear(doubt);
            }
            let options = "`--decimal point` or `--decimal comma`";
            ValueError::new(format!("{doubt}; say which mark is the decimal one, with {options}"))
        })?;
        let scaled = |number: Value| {
            if digits == text { Some(number) } else { format!("{number}e-2").parse().ok() }
        };
        number.and_then(scaled).ok_or_else(|| self.expected("a number"))
    }

    fn integer(&self) -> Outcome {
        if self.cell.kind == Kind::Sum {
            return rounded(evaluate(self.text, self.numbers)?);
        }
        let number = self.number()?;
        let size = number.as_f64().unwrap_or_default().abs();
        let is_shortened =
            self.text.contains("E+") && self.text.contains(['.', ',']) && size >= 1e11;
        if is_shortened || (self.cell.kind == Kind::Number && size >= 1e15) {
            let message = format!(
                "the spreadsheet has rounded `{}`; type the whole number after an apostrophe",
                self.text
            );
            return Err(ValueError::new(message));
        }
        Ok(number.as_integer::<i128>().map_or(number, Value::from))
    }

    fn duration(&self) -> Outcome {
        if self.text.starts_with('{') {
            return self.json();
        }
        let time =
            self.number()?.as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        reflect::to_value(&time.ok_or_else(|| self.expected("a number of seconds"))?)
    }

    fn anything(&self) -> Outcome {
        let is_shielded = self.text.starts_with('\'');
        match self.text.to_lowercase().parse::<bool>() {
            Ok(flag) => Ok(flag.into()),
            _ if self.cell.kind == Kind::Percentage => self.number(),
            _ if !is_shielded && self.numbers.read(self.text) != Ok(None) => self.number(),
            _ => Ok(self.words()),
        }
    }

    fn json(&self) -> Outcome {
        self.text.parse().map_err(|error: crate::SyntaxError| {
            ValueError::new(format!(
                "expected JSON for a `{}`: {}",
                self.guide.shape,
                error.message()
            ))
        })
    }
}
