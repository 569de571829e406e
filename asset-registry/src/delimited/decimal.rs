//! Numbers as spreadsheets write them, in any country.

use crate::Value;

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

/// What is known about how one table writes its numbers.
#[derive(Clone, Copy)]
pub enum Convention {
    Certain(DecimalMark),
    /// Enough to read this mark as a fraction, but not to read the other as thousands.
    Likely(DecimalMark),
    Mixed,
}

impl Convention {
    /// From the mark that goes with the delimiter, and the cells that only one mark explains.
    pub fn of<'a>(delimiter: u8, cells: impl Iterator<Item = &'a str>) -> Convention {
        let usual = DecimalMark::usual_with(delimiter);
        let mut shown = [false; 2];
        for [point, comma] in cells.map(|cell| MARKS.map(|mark| read_with(cell, mark).is_some())) {
            shown = [shown[0] || (point && !comma), shown[1] || (comma && !point)];
        }
        let mark = match shown {
            [true, true] => return Convention::Mixed,
            [false, false] => return Convention::Likely(usual),
            [true, false] => DecimalMark::Point,
            [false, true] => DecimalMark::Comma,
        };
        if mark == usual { Convention::Certain(mark) } else { Convention::Likely(mark) }
    }

    /// Whether only one mark explains this cell.
    pub fn is_shown_by(cell: &str) -> bool {
        let [point, comma] = MARKS.map(|mark| read_with(cell, mark));
        point.is_some() != comma.is_some()
    }

    /// `None` if the text is no number, and an error if it may be either of two.
    pub fn read(self, text: &str) -> Result<Option<Value>, String> {
        match (MARKS.map(|mark| read_with(text, mark)), self) {
            ([point, comma], _) if point.is_none() || comma.is_none() || point == comma => {
                Ok(point.or(comma))
            }
            (_, Convention::Certain(mark)) => Ok(read_with(text, mark)),
            (_, Convention::Likely(mark)) if text.contains(mark.signs().0) => {
                Ok(read_with(text, mark))
            }
            ([point, comma], _) => Err(format!(
                "`{text}` may be {} or {}",
                point.unwrap_or_default(),
                comma.unwrap_or_default()
            )),
        }
    }
}

impl DecimalMark {
    /// The one that goes with a delimiter of cells.
    fn usual_with(delimiter: u8) -> DecimalMark {
        if delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point }
    }

    /// The signs before the fraction and between thousands.
    pub(crate) fn signs(self) -> (char, char) {
        if self == DecimalMark::Point { ('.', ',') } else { (',', '.') }
    }
}

fn read_with(text: &str, mark: DecimalMark) -> Option<Value> {
    let (decimal, thousands) = mark.signs();
    let text = text.trim().trim_start_matches('\'');
    let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> =
        whole.split([thousands, ' ', '\u{A0}', '\u{202F}', '\'', '’']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let are_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let has_digits = !(whole.is_empty() && fraction.is_empty());
    let has_plain_exponent = exponent.bytes().all(|byte| b"eE+-0123456789".contains(&byte));
    (are_digits && has_digits && has_plain_exponent && (groups.len() == 1 || is_grouped))
        .then_some(())?;
    let whole =
        Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{whole}{point}{fraction}{exponent}").parse().ok()
}
