//! Keeps a spreadsheet from running or converting a cell's text, with an apostrophe before it.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The words that a cell may have for true and false, in the commonest languages of spreadsheets.
pub(super) const TRUTHS: [[&str; 2]; 7] = [
    ["true", "false"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
    ["verdadeiro", "falso"],
    ["vero", "falso"],
    ["waar", "onwaar"],
];

/// Whether a spreadsheet, or our own import, would take `text` for something else.
fn is_at_risk(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_one_of = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    text.starts_with(['=', '+', '-', '@', '#'])
        || text.trim() != text
        || is_one_of(TRUTHS.as_flattened())
        || is_one_of(&["null", "\"\""])
        || looks_like_number_or_date(text)
}

fn looks_like_number_or_date(text: &str) -> bool {
    let is_part = |word: &str| {
        let word = word.to_ascii_lowercase();
        let is_month = word.len() <= 9 && MONTHS.iter().any(|month| word.starts_with(month));
        is_month || ["", "e", "am", "pm", "t", "z"].contains(&&*word)
    };
    text.contains(|letter: char| letter.is_ascii_digit())
        && text
            .split(|letter: char| letter.is_ascii_digit() || " .,:/-+%()$€£".contains(letter))
            .all(is_part)
}

pub(super) fn shielded(text: &str) -> String {
    if is_at_risk(text) { format!("'{text}") } else { text.to_owned() }
}

/// The text that [`shielded`] made `cell` from, or else the cell as it is.
pub(super) fn unshielded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_at_risk(text)).unwrap_or(cell)
}

/// Like `unshielded`, for an id or a name, around which typed spaces mean nothing.
pub(super) fn unshielded_name(cell: &str) -> &str {
    Some(unshielded(cell)).filter(|text| text.len() < cell.len()).unwrap_or(cell.trim())
}
